//! Finding rooms: a search calls out on a few ports, and each host answers with its beacon.
//!
//! A host sends nothing unasked, and never more than it was sent.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::net::UdpSocket;
use tokio::sync::{oneshot, watch};

use super::Reach;
use crate::quic::{self, Fingerprint, JoinCode};
use crate::rooms::Room;
use crate::{Problem, Reason, runtime, text};

const CALL: &[u8] = b"FLANK?1";
const ANSWER: &[u8] = b"FLANK!1";
/// The length of a call, and the most of an answer.
const DATAGRAM_BYTES: usize = 1200;
/// Each room on a machine has a port of its own.
const PORTS: u16 = 8;
/// A search calls this often, since Wi-Fi loses broadcasts, and listens this long after each call.
const CALLS: (u32, Duration) = (3, Duration::from_millis(120));
const MOST_ANSWERS: usize = 256;

#[derive(Serialize, Deserialize)]
struct Beacon {
    port: u16,
    fingerprint: Fingerprint,
    data: BTreeMap<String, String>,
}

/// A room, and how to reach it.
pub type Sighting = (JoinCode, Room);

fn ports(first: u16) -> RangeInclusive<u16> {
    first..=first.saturating_add(PORTS - 1)
}

fn bind(ip: Ipv4Addr, port: u16) -> std::io::Result<UdpSocket> {
    let socket = std::net::UdpSocket::bind((ip, port))?;
    socket.set_nonblocking(true)?;
    UdpSocket::from_std(socket)
}

/// Answers searches for one room, until it is dropped.
pub struct Responder(watch::Sender<Option<Vec<u8>>>);

impl Responder {
    pub fn start(reach: Reach, first: u16) -> Result<Self, Problem> {
        let ((runtime, _), (sender, mut beacon)) =
            (runtime::handle()?, watch::channel(None::<Vec<u8>>));
        let _inside = runtime.enter();
        let socket = ports(first).find_map(|port| bind(reach.address(), port).ok());
        let socket = socket.ok_or_else(|| {
            Reason::Network.because(format!(
                "the UDP ports from {first} to {} are all in use",
                ports(first).end()
            ))
        })?;
        runtime.spawn(async move {
            let mut call = [0; DATAGRAM_BYTES];
            loop {
                tokio::select! {
                    changed = beacon.changed() => if changed.is_err() { return },
                    heard = socket.recv_from(&mut call) => {
                        let answer = beacon.borrow().clone().filter(|_| call.starts_with(CALL));
                        if let (Ok((DATAGRAM_BYTES, caller)), Some(answer)) = (heard, answer) {
                            let _ = socket.send_to(&answer, caller).await;
                        }
                    }
                }
            }
        });
        Ok(Self(sender))
    }

    /// Sets what searches find. If the data does not fit, its longest values are left out, the game's before ours.
    pub fn show(&self, code: JoinCode, listing: Option<Room>) {
        self.0.send_replace(listing.map(|room| {
            let mut entries: Vec<_> = room
                .data
                .into_iter()
                .filter(|(key, _)| key != crate::lobby::keys::PLAN)
                .collect();
            entries.sort_by_key(|(key, value)| {
                (
                    !key.starts_with(crate::lobby::keys::PREFIX),
                    key.len() + value.len(),
                )
            });
            let mut left = DATAGRAM_BYTES - ANSWER.len() - 24;
            entries.retain(|(key, value)| {
                left.checked_sub(key.len() + value.len() + 4)
                    .inspect(|rest| left = *rest)
                    .is_some()
            });
            let beacon = Beacon {
                port: code.address.port(),
                fingerprint: code.fingerprint,
                data: entries.into_iter().collect(),
            };
            [ANSWER, &text::encode(&beacon)].concat()
        }));
    }
}

fn sighting(answer: &[u8], host: SocketAddr) -> Option<Sighting> {
    let Beacon {
        port,
        fingerprint,
        data,
    } = text::decode(answer.strip_prefix(ANSWER)?)?;
    Some((
        JoinCode {
            address: (host.ip(), port).into(),
            fingerprint,
        },
        Room {
            id: fingerprint.player(),
            data,
            ..Room::default()
        },
    ))
}

/// Starts a search.
pub fn search(reach: Reach, first: u16) -> Result<oneshot::Receiver<Vec<Sighting>>, Problem> {
    let ((runtime, _), (sender, receiver)) = (runtime::handle()?, oneshot::channel());
    let _inside = runtime.enter();
    let socket = bind(reach.address(), 0)?;
    socket.set_broadcast(reach == Reach::Network)?;
    runtime.spawn(async move {
        let mut targets = vec![Ipv4Addr::LOCALHOST];
        if reach == Reach::Network {
            targets.extend(
                quic::networks()
                    .filter(|network| network.prefixlen < 31)
                    .map(|network| network.ip | !network.netmask),
            );
        }
        let (mut call, mut answer, mut found) = (
            CALL.to_vec(),
            [0; DATAGRAM_BYTES],
            BTreeMap::<_, Sighting>::new(),
        );
        call.resize(DATAGRAM_BYTES, 0);
        for _ in 0..CALLS.0 {
            for target in targets
                .iter()
                .flat_map(|ip| ports(first).map(|port| (*ip, port)))
            {
                // One network that is down does not spoil the search of the others.
                let _ = socket.send_to(&call, target).await;
            }
            let listen = async {
                loop {
                    let heard = socket
                        .recv_from(&mut answer)
                        .await
                        .ok()
                        .and_then(|(length, host)| sighting(&answer[..length], host));
                    // A room on this machine answers twice, and others can only use its address on the network.
                    if let Some(seen) = heard.filter(|_| found.len() < MOST_ANSWERS)
                        && found
                            .get(&seen.1.id)
                            .is_none_or(|(known, _)| known.address.ip().is_loopback())
                    {
                        found.insert(seen.1.id, seen);
                    }
                }
            };
            let _ = tokio::time::timeout(CALLS.1, listen).await;
        }
        let _ = sender.send(found.into_values().collect());
    });
    Ok(receiver)
}
