//! Rooms on a local network, with no backend. Nothing is sent before the first request.

mod discovery;
mod room_host;

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use discovery::Sighting;
use room_host::{RoomHost, Update};
use tokio::sync::oneshot;

use crate::peer::{Mode, Peer, SERVER};
use crate::problem::ensure;
use crate::quic::{self, Fingerprint, Identity, JoinCode};
use crate::rooms::{MOST_MEMBERS, Query, Request, Room, RoomEvent, RoomId, Service};
use crate::{PlayerId, Problem, Reason, text};

/// The first of the UDP ports that searches call.
pub const DISCOVERY_PORT: u16 = 24_690;
/// The most rooms whose codes are remembered.
const MOST_KNOWN: usize = 1024;

/// Who can be found, and who can join.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Other programs on this machine.
    Loopback,
    /// Every machine on this one's IPv4 networks.
    Network,
}

impl Reach {
    fn address(self) -> Ipv4Addr {
        match self {
            Self::Loopback => Ipv4Addr::LOCALHOST,
            Self::Network => Ipv4Addr::UNSPECIFIED,
        }
    }
}

/// A room that another machine keeps.
struct Visit {
    code: JoinCode,
    peer: Peer,
    room: Option<Room>,
    addresses: Vec<(PlayerId, IpAddr)>,
}

impl Visit {
    /// Whether it goes on.
    fn update(&mut self, id: RoomId, now: Duration, room_events: &mut Vec<RoomEvent>) -> bool {
        self.peer.poll(now);
        while let Some(packet) = self.peer.inbox().pop_front() {
            match text::decode(&packet.bytes) {
                Some(Update::Room(mut room, addresses)) => {
                    room.members.truncate(MOST_MEMBERS);
                    self.addresses = addresses;
                    let is_first = self.room.replace(Room { id, ..room }).is_none();
                    room_events.push(if is_first {
                        RoomEvent::Entered(id)
                    } else {
                        RoomEvent::Changed(id)
                    });
                }
                Some(Update::Said(player, line)) => {
                    room_events.push(RoomEvent::Said(id, player, line))
                }
                None => _ = self.peer.disconnect(SERVER, Reason::Version.into(), true),
            }
        }
        let ending = self.peer.ending().map(|why| match why.reason {
            Reason::Closed => Reason::Gone.because("the player who made the lobby has left"),
            _ => why.clone(),
        });
        ending
            .map(|why| room_events.push(RoomEvent::Barred(id, why)))
            .is_none()
    }
}

/// The LAN, for one player.
pub struct Lan {
    reach: Reach,
    discovery_port: u16,
    identity: Identity,
    kept: BTreeMap<RoomId, RoomHost>,
    visits: BTreeMap<RoomId, Visit>,
    known: BTreeMap<RoomId, JoinCode>,
    search: Option<(u32, Query, oneshot::Receiver<Vec<Sighting>>)>,
    room_events: Vec<RoomEvent>,
}

impl Lan {
    /// Makes up a key for the player. It opens no socket.
    pub fn new(reach: Reach, discovery_port: u16) -> Result<Self, Problem> {
        Ok(Self::with_identity(
            reach,
            discovery_port,
            Identity::random()?,
        ))
    }

    /// The same for a player who has a key, and so is known again when they come back.
    pub fn with_identity(reach: Reach, discovery_port: u16, identity: Identity) -> Self {
        Self {
            reach,
            discovery_port,
            identity,
            kept: BTreeMap::new(),
            visits: BTreeMap::new(),
            known: BTreeMap::new(),
            search: None,
            room_events: Vec::new(),
        }
    }

    fn connect(&self, code: JoinCode) -> Result<Peer, Problem> {
        let is_in_reach = self.reach == Reach::Network || code.address.ip().is_loopback();
        ensure(
            is_in_reach,
            Reason::NotAllowed
                .because("that lobby is on the network, and only this computer is open"),
        )?;
        quic::dial(code, &self.identity)
    }

    fn finish_search(&mut self) -> Option<RoomEvent> {
        let sightings = self.search.as_mut()?.2.try_recv().ok()?;
        let (number, query, _) = self.search.take()?;
        if self.known.len() > MOST_KNOWN {
            self.known.clear();
        }
        self.known
            .extend(sightings.iter().map(|(code, room)| (room.id, *code)));
        let mut rooms = sightings.into_iter().map(|(_, room)| room).collect();
        query.sift(&mut rooms);
        Some(RoomEvent::Found(number, Ok(rooms)))
    }
}

impl Service for Lan {
    fn me(&self) -> PlayerId {
        self.identity.fingerprint.player()
    }

    fn ask(&mut self, request: Request) -> Result<(), Problem> {
        let me = self.me();
        match request {
            Request::Create(number, door) => {
                let room_host = RoomHost::open(self.reach, self.discovery_port, door, me)?;
                self.room_events
                    .push(RoomEvent::Created(number, Ok(room_host.record.room.id)));
                self.kept.insert(room_host.record.room.id, room_host);
            }
            Request::Search(number, query) => {
                self.search = Some((
                    number,
                    query,
                    discovery::search(self.reach, self.discovery_port)?,
                ))
            }
            Request::Join(room) => {
                let code = *self.known.get(&room).ok_or(Reason::Gone)?;
                self.visits.insert(
                    room,
                    Visit {
                        code,
                        peer: self.connect(code)?,
                        room: None,
                        addresses: Vec::new(),
                    },
                );
            }
            Request::Leave(room) => {
                self.kept.remove(&room);
                self.visits.remove(&room);
            }
            Request::Edit(room, edit) => match self.kept.get_mut(&room) {
                Some(room_host) => room_host.edit(me, edit, &mut self.room_events)?,
                None => self
                    .visits
                    .get_mut(&room)
                    .ok_or(Reason::NoLobby)?
                    .peer
                    .send(SERVER, 0, Mode::Reliable, &text::encode(&edit))?,
            },
            Request::Invite(..) => {
                return Err(Reason::NotAllowed
                    .because("a LAN has no friends to invite, so pass on the join code"));
            }
        }
        Ok(())
    }

    fn read(&mut self, room: RoomId) -> Option<Room> {
        self.kept
            .get(&room)
            .map(|room_host| room_host.record.room.clone())
            .or_else(|| self.visits.get(&room)?.room.clone())
    }

    fn room_events(&mut self, now: Duration) -> Vec<RoomEvent> {
        let mut room_events = std::mem::take(&mut self.room_events);
        self.kept
            .values_mut()
            .for_each(|room_host| room_host.update(now, &mut room_events));
        self.visits
            .retain(|id, visit| visit.update(*id, now, &mut room_events));
        room_events.extend(self.finish_search());
        room_events
    }

    fn code_of(&self, room: RoomId) -> String {
        let own = self
            .kept
            .get(&room)
            .map(|room_host| &room_host.code)
            .or_else(|| Some(&self.visits.get(&room)?.code));
        own.or(self.known.get(&room))
            .map(JoinCode::to_string)
            .unwrap_or_default()
    }

    fn room_of(&mut self, code: &str) -> Result<RoomId, Problem> {
        let code: JoinCode = code.parse()?;
        self.known.insert(code.fingerprint.player(), code);
        Ok(code.fingerprint.player())
    }

    fn serve(&mut self) -> Result<(Peer, Vec<u8>), Problem> {
        let (peer, code) = quic::listen(
            (self.reach.address(), 0).into(),
            &self.identity,
            MOST_MEMBERS,
        )?;
        Ok((peer, text::encode(&(code.address.port(), code.fingerprint))))
    }

    fn dial(&mut self, room: RoomId, host: PlayerId, address: &[u8]) -> Result<Peer, Problem> {
        let (port, fingerprint): (u16, Fingerprint) =
            text::decode(address).ok_or(Reason::Version)?;
        let (addresses, room_host) = match (self.kept.get(&room), self.visits.get(&room)) {
            (Some(room_host), _) => (room_host.addresses(), Ipv4Addr::LOCALHOST.into()),
            (_, Some(visit)) => (visit.addresses.clone(), visit.code.address.ip()),
            _ => return Err(Reason::Gone.into()),
        };
        let ip = addresses
            .iter()
            .find(|(player, _)| *player == host)
            .map_or(room_host, |(_, ip)| *ip);
        self.connect(JoinCode {
            address: (ip, port).into(),
            fingerprint,
        })
    }
}
