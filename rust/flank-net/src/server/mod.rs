//! The server's side: who is connected, what they send, and what is sent to them.

mod inbox;
mod outbox;
mod sender;

pub use outbox::Batch;
pub use sender::Sender;

use std::collections::BTreeMap;
use std::time::Duration;

use flank_core::TickRate;

use crate::bits::Malformed;
use crate::facts::{FactKey, Facts};
use crate::message::{self, FAREWELL, HELLO, Hello, INPUT, REQUEST, WELCOME, Welcome};
use crate::{Channel, Content, Farewell, Layout, Token};
use inbox::Inbox;
use outbox::Outbox;

/// The transport's number for a client.
pub type PeerId = u32;

/// Ticks count from here, so that a little before the first is still a number.
const FIRST_TICK: u64 = 1 << 16;
/// A client may send this many packets a tick. It needs one.
const PACKETS_PER_TICK: f64 = 3.0;
/// A connection can join once in this time, after the first few. Joining is much work for a game.
const GREETING: Duration = Duration::from_secs(1);
const FIRST_GREETINGS: u32 = 4;
/// A request has up to this many bytes, and counts as this many packets.
const REQUEST_BYTES: usize = 2048;
const REQUEST_COST: f64 = 12.0;

/// What a server allows.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Clients at one time.
    pub clients: usize,
    /// The size that a snapshot is filled to.
    pub snapshot_bytes: usize,
    /// The silence after which a client is dropped.
    pub timeout: Duration,
}

/// Something for the transport to send.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packet {
    /// The client.
    pub peer: PeerId,
    /// How.
    pub channel: Channel,
    /// What.
    pub bytes: Vec<u8>,
}

/// A client came or went.
#[derive(Clone, Debug, PartialEq)]
pub enum Arrival {
    /// It was let in, under this name.
    Joined(PeerId, String),
    /// It had joined, and is gone.
    Left(PeerId, Farewell),
    /// It was not let in.
    Refused(PeerId, Farewell),
    /// It asks the game for something.
    Asked(PeerId, Vec<u8>),
}

/// How one client's connection is doing, as the server sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PeerStats {
    /// There and back, in seconds.
    pub round_trip: f32,
    /// The share of its latest datagrams that was lost.
    pub loss: f32,
    /// Bytes sent to it, without the transport's headers.
    pub bytes_sent: u64,
    /// Bytes received from it.
    pub bytes_received: u64,
    /// Ticks that ran without its input.
    pub missed_inputs: u64,
    /// Inputs for ticks too far ahead.
    pub refused_inputs: u64,
    /// How many ticks of its input wait.
    pub buffered_inputs: u32,
}

struct Peer {
    inbox: Inbox,
    outbox: Outbox,
    heard: Duration,
    /// The packets that it may still send.
    allowance: f64,
    has_facts: bool,
    /// The facts that only it has.
    private_facts: Facts,
    /// What its sender has written in this tick.
    written: Vec<Packet>,
    token: Option<Token>,
    stats: PeerStats,
}

/// Keeps a game's clients. The caller brings packets and the time, and takes packets away.
pub struct Server {
    /// They can be changed at any time.
    pub limits: Limits,
    rate: u32,
    layout: Layout,
    content: Content,
    tick: u64,
    sessions: u8,
    peers: BTreeMap<PeerId, Peer>,
    /// Those who are connected and have not said hello, and since when.
    strangers: BTreeMap<PeerId, Duration>,
    /// The time by which each connection has paid for its hellos. It outlives a session.
    greeted: BTreeMap<PeerId, Duration>,
    facts: Facts,
    packets: Vec<Packet>,
    arrivals: Vec<Arrival>,
}

impl Server {
    /// A server with no clients.
    pub fn new(rate: TickRate, layout: Layout, content: Content, limits: Limits) -> Self {
        Self {
            limits,
            rate: rate.per_second(),
            layout,
            content,
            tick: FIRST_TICK,
            sessions: 0,
            peers: BTreeMap::new(),
            strangers: BTreeMap::new(),
            greeted: BTreeMap::new(),
            facts: Facts::default(),
            packets: Vec::new(),
            arrivals: Vec::new(),
        }
    }

    /// The tick that the game's state is at. An input of this number leads to the next.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The clients that have joined.
    pub fn peers(&self) -> impl ExactSizeIterator<Item = PeerId> {
        self.peers.keys().copied()
    }

    /// How a client's connection is doing.
    pub fn stats(&self, peer: PeerId) -> Option<PeerStats> {
        self.peers.get(&peer).map(|peer| peer.stats)
    }

    /// The token that a client has shown.
    pub fn token(&self, peer: PeerId) -> Option<Token> {
        self.peers.get(&peer)?.token
    }

    /// The transport has a new connection, which must say hello before the time-out.
    pub fn connect(&mut self, peer: PeerId, now: Duration) {
        self.lose(peer);
        self.strangers.insert(peer, now);
    }

    /// Ends a connection with nothing more sent.
    fn lose(&mut self, peer: PeerId) {
        self.dismiss(peer, Farewell::Closed);
        self.packets.retain(|packet| packet.peer != peer);
    }

    /// Ends a connection, and tells the client why.
    pub fn dismiss(&mut self, peer: PeerId, reason: Farewell) {
        let has_joined = self.peers.remove(&peer).is_some();
        if !has_joined && self.strangers.remove(&peer).is_none() {
            return;
        }
        self.packets.retain(|packet| packet.peer != peer);
        self.packets.push(Packet {
            peer,
            channel: Channel::Reliable,
            bytes: message::write(FAREWELL, &reason),
        });
        self.arrivals.push(if has_joined {
            Arrival::Left(peer, reason)
        } else {
            Arrival::Refused(peer, reason)
        });
    }

    /// Takes in a packet. A client whose packet makes no sense is dropped.
    pub fn receive(&mut self, peer: PeerId, now: Duration, bytes: &[u8]) {
        let outcome = match bytes.split_first() {
            Some((&FAREWELL, _)) => return self.lose(peer),
            Some((&HELLO, body)) if !self.peers.contains_key(&peer) => self.admit(peer, now, body),
            _ => self.hear(peer, now, bytes),
        };
        if let Err(reason) = outcome {
            self.dismiss(peer, reason);
        }
    }

    /// After a stall, all that an honest client sent in it arrives at once.
    fn full_allowance(&self) -> f64 {
        self.limits.timeout.as_secs_f64().max(2.0) * f64::from(self.rate) * 1.5
    }

    fn admit(&mut self, id: PeerId, now: Duration, body: &[u8]) -> Result<(), Farewell> {
        let paid = self.greeted.entry(id).or_insert(now);
        if *paid >= now + GREETING * FIRST_GREETINGS {
            return Ok(());
        }
        *paid = now.max(*paid) + GREETING;
        self.strangers.entry(id).or_insert(now);
        let hello = Hello::read(body)?;
        if let Some(difference) = self.content.difference(&hello.content) {
            return Err(Farewell::Mismatch(difference));
        }
        // After a crash, a player can be back before their old connection has timed out.
        let is_same = |(_, peer): &(_, &Peer)| peer.token.is_some() && peer.token == hello.token;
        if let Some((&old, _)) = self.peers.iter().find(is_same) {
            self.dismiss(old, Farewell::Kicked("you connected again".into()));
        }
        if self.peers.len() >= self.limits.clients {
            return Err(Farewell::Full);
        }
        self.sessions = self.sessions.wrapping_add(1);
        let peer = Peer {
            inbox: Inbox::new(self.sessions, self.rate),
            outbox: Outbox::new(self.rate),
            heard: now,
            allowance: self.full_allowance(),
            has_facts: false,
            private_facts: Facts::default(),
            written: Vec::new(),
            token: hello.token,
            stats: PeerStats::default(),
        };
        let welcome = Welcome {
            session: self.sessions,
            tick: self.tick as u32,
        };
        self.packets.push(Packet {
            peer: id,
            channel: Channel::Reliable,
            bytes: message::write(WELCOME, &welcome),
        });
        self.strangers.remove(&id);
        self.peers.insert(id, peer);
        self.arrivals.push(Arrival::Joined(id, hello.name));
        Ok(())
    }

    fn hear(&mut self, id: PeerId, now: Duration, bytes: &[u8]) -> Result<(), Farewell> {
        let Some(peer) = self.peers.get_mut(&id) else {
            // A datagram of an earlier connection can still be on its way.
            return if bytes.first() == Some(&INPUT) {
                Ok(())
            } else {
                Err(Malformed("a hello must come first").into())
            };
        };
        peer.stats.bytes_received += bytes.len() as u64;
        peer.allowance -= 1.0;
        if peer.allowance < 0.0 {
            return Err(Farewell::Flood);
        }
        let body = match bytes.split_first() {
            Some((&INPUT, body)) => body,
            // It is repeated until the welcome arrives.
            Some((&HELLO, _)) => return Ok(()),
            Some((&REQUEST, body)) if body.len() <= REQUEST_BYTES => {
                peer.allowance -= REQUEST_COST;
                self.arrivals.push(Arrival::Asked(id, body.into()));
                return Ok(());
            }
            _ => return Err(Malformed("a packet is of no known kind").into()),
        };
        if let Some(header) = peer.inbox.receive(body, self.tick, now, &mut peer.stats)? {
            peer.heard = now;
            peer.outbox.acknowledge(&header, now, &mut peer.stats);
        }
        Ok(())
    }

    /// Hands over a client's inputs for the tick that is about to run, each with the ticks by which it is
    /// late. The one that is on time, if it has come, is the last. Each is handed over once.
    pub fn take_inputs(&mut self, peer: PeerId, take: impl FnMut(u32, &[i32])) {
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.inbox.take(self.tick, &mut peer.stats, take);
        }
    }

    /// Sets or removes a fact. It is sent with the next [`Server::advance`].
    pub fn set_fact(&mut self, key: FactKey, value: Option<&[u8]>) -> Result<(), Malformed> {
        self.facts.set(key, value)
    }

    /// The game has run a tick and set its facts. Sends them, and drops clients that have gone silent.
    pub fn advance(&mut self, now: Duration) {
        self.tick += 1;
        self.greeted.retain(|_, paid| *paid > now);
        let heard = self
            .peers
            .iter()
            .map(|(id, peer)| (id, &peer.heard))
            .chain(&self.strangers);
        let silent: Vec<_> = heard
            .filter(|(_, heard)| now.saturating_sub(**heard) > self.limits.timeout)
            .map(|(id, _)| *id)
            .collect();
        silent
            .into_iter()
            .for_each(|peer| self.dismiss(peer, Farewell::TimedOut));
        let changes = self.facts.write_changes();
        let full = self.full_allowance();
        for (id, peer) in &mut self.peers {
            peer.allowance = (peer.allowance + PACKETS_PER_TICK).min(full);
            let messages = if std::mem::replace(&mut peer.has_facts, true) {
                changes.clone()
            } else {
                self.facts.write_all()
            };
            for bytes in messages {
                peer.stats.bytes_sent += bytes.len() as u64;
                self.packets.push(Packet {
                    peer: *id,
                    channel: Channel::Reliable,
                    bytes,
                });
            }
        }
    }

    /// What writes to each client, in the order of their ids. They can be used side by side, and [`Server::post`] follows.
    pub fn senders(
        &mut self,
        now: Duration,
    ) -> impl DoubleEndedIterator<Item = Sender<'_>> + ExactSizeIterator {
        let (tick, layout, budget) = (self.tick, self.layout, self.limits.snapshot_bytes);
        self.peers.iter_mut().map(move |(id, peer)| Sender {
            id: *id,
            post: outbox::Post {
                tick,
                now,
                layout,
                budget,
                is_heard: now.saturating_sub(peer.heard) < outbox::SILENCE,
            },
            peer,
        })
    }

    /// Sends what the senders have written.
    pub fn post(&mut self) {
        for peer in self.peers.values_mut() {
            self.packets.append(&mut peer.written);
        }
    }

    /// What the transport has to send.
    pub fn drain_packets(&mut self) -> std::vec::Drain<'_, Packet> {
        self.packets.drain(..)
    }

    /// Who came and went.
    pub fn drain_arrivals(&mut self) -> std::vec::Drain<'_, Arrival> {
        self.arrivals.drain(..)
    }
}
