//! A server or a client with Godot's notions of peer ids, channels and transfer modes.

mod frames;
mod sockets;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::IpAddr;
use std::time::Duration;

use frames::{Control, Framer, Heard};
pub use sockets::{BACKLOG_BYTES, FRAME_BYTES, LinkEvent, LinkId, Sockets};

use crate::problem::ensure;
use crate::{PlayerId, Problem, Reason, runtime, text};

/// The server's id.
pub const SERVER: i32 = 1;
/// The most bytes in a packet.
pub const PACKET_BYTES: usize = 16 << 20;
/// Changes when frames do.
const PROTOCOL: u32 = 1;
/// How long a link may take from opening to being let in. A client that dials and then loads its level says hello only after that.
const PATIENCE: Duration = Duration::from_secs(60);
/// So that a flood cannot hold up a frame of the game for long.
const EVENTS_PER_POLL: usize = 4096;

/// How a packet travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It may be lost or overtaken.
    Unreliable,
    /// It may be lost, and is dropped if it was overtaken on its channel.
    Ordered,
    /// It arrives, in order within its channel.
    Reliable,
}

/// A packet that has arrived.
#[derive(Debug, PartialEq)]
pub struct Packet {
    /// The sender's id.
    pub from: i32,
    /// As it was sent.
    pub channel: u8,
    /// As it was sent.
    pub mode: Mode,
    /// As they were sent.
    pub bytes: Vec<u8>,
}

/// A peer came or went.
#[derive(Debug, PartialEq)]
pub enum Change {
    /// Its packets follow.
    Connected(i32),
    /// All its packets were taken before.
    Disconnected(i32),
}

struct Link {
    player: PlayerId,
    address: Option<IpAddr>,
    opened: Duration,
    /// The id of the other side, once it has said hello.
    id: Option<i32>,
    is_in: bool,
    /// What it has shown, until [`Peer::judge_tickets`] is called.
    ticket: Option<Vec<u8>>,
    framer: Framer,
}

/// One machine's end of a match.
pub struct Peer {
    id: i32,
    /// What they end with, once they are dropped.
    sockets: Result<Box<dyn Sockets>, Problem>,
    links: BTreeMap<LinkId, Link>,
    /// The links that are in, by id, so that a send to one of hundreds need not search.
    admitted: BTreeMap<i32, LinkId>,
    inbox: VecDeque<Packet>,
    changes: Vec<Change>,
    /// An event that ends a link waits until the packets before it were taken.
    held: Option<LinkEvent>,
    goodbye: Option<Problem>,
    max_clients: usize,
    /// Whether a server turns newcomers away.
    pub is_refusing: bool,
    /// The only players whom a server lets in, or anyone.
    pub guests: Option<BTreeSet<PlayerId>>,
    /// What a client shows its server when its sockets have no ticket of their own. Set it before the first poll.
    pub ticket: Vec<u8>,
    /// Whether a server keeps each newcomer waiting for [`Peer::judge_tickets`], instead of asking its sockets.
    pub judges_tickets: bool,
}

impl Peer {
    /// A server on some listening sockets.
    pub fn server(sockets: impl Sockets + 'static, max_clients: usize) -> Self {
        Self {
            id: SERVER,
            sockets: Ok(Box::new(sockets)),
            links: BTreeMap::new(),
            admitted: BTreeMap::new(),
            inbox: VecDeque::new(),
            changes: Vec::new(),
            held: None,
            goodbye: None,
            max_clients,
            is_refusing: false,
            guests: None,
            ticket: Vec::new(),
            judges_tickets: false,
        }
    }

    /// A client on sockets that are dialling. It picks its own id, as ENet's clients do.
    pub fn client(sockets: impl Sockets + 'static) -> Result<Self, Problem> {
        let id = (i32::from_le_bytes(runtime::random()?) & i32::MAX).max(SERVER + 1);
        Ok(Self {
            id,
            ..Self::server(sockets, 0)
        })
    }

    /// Its own id.
    pub fn id(&self) -> i32 {
        self.id
    }

    /// Why it has closed, if it has.
    pub fn ending(&self) -> Option<&Problem> {
        self.sockets.as_ref().err()
    }

    /// Whether it is an open server, or a client that was let in.
    pub fn is_connected(&self) -> bool {
        self.ending().is_none() && (self.id == SERVER || self.find(SERVER).is_some())
    }

    /// Each connected peer's id, with who it is and, over UDP, where.
    pub fn others(&self) -> impl Iterator<Item = (i32, PlayerId, Option<IpAddr>)> {
        self.links
            .values()
            .filter(|link| link.is_in)
            .filter_map(|link| Some((link.id?, link.player, link.address)))
    }

    /// How many links are open, and have yet to be let in.
    pub fn newcomers(&self) -> usize {
        self.links.len() - self.admitted.len()
    }

    /// The packets that wait, oldest first.
    pub fn inbox(&mut self) -> &mut VecDeque<Packet> {
        &mut self.inbox
    }

    /// Sends to one peer, with 0 to all, or with a negative id to all but that one.
    pub fn send(&mut self, to: i32, channel: u8, mode: Mode, bytes: &[u8]) -> Result<(), Problem> {
        if bytes.len() > PACKET_BYTES {
            return Err(Reason::Invalid.because(format!(
                "a packet has {} bytes, and the most is {PACKET_BYTES}",
                bytes.len()
            )));
        }
        if to > 0 && self.find(to).is_none() {
            return Err(Reason::Invalid.because(format!("peer {to} is not connected")));
        }
        let sockets = self.sockets.as_mut().map_err(|ending| ending.clone())?;
        let meant = if to > 0 { to..=to } else { SERVER..=i32::MAX };
        for (_, key) in self.admitted.range(meant).filter(|(id, _)| -**id != to) {
            if let Some(link) = self.links.get_mut(key) {
                link.framer.write(channel, mode, bytes, |lane, frame| {
                    sockets.send(*key, lane, frame)
                });
            }
        }
        Ok(())
    }

    /// Lets in or turns away each newcomer who waits, given their id, who they are and their ticket.
    /// Call it after each poll. The next poll says who came.
    pub fn judge_tickets(
        &mut self,
        mut judge: impl FnMut(i32, PlayerId, &[u8]) -> Result<(), Problem>,
    ) {
        let verdicts: Vec<_> = self
            .links
            .iter_mut()
            .filter_map(|(key, link)| {
                let ticket = link.ticket.take()?;
                Some((*key, judge(link.id?, link.player, &ticket)))
            })
            .collect();
        for (key, verdict) in verdicts {
            match verdict {
                Ok(()) => self.let_in(key),
                Err(why) => self.dismiss(key, why),
            }
        }
    }

    /// Sends a peer away, if there is one of that id. Unless it is `quiet`, the next poll says that it went.
    pub fn disconnect(&mut self, id: i32, why: Problem, quiet: bool) -> bool {
        let Some(link) = self.find(id) else {
            return false;
        };
        self.dismiss(link, why);
        self.changes.pop_if(|_| quiet);
        true
    }

    /// Hangs up on everyone. What was sent reliably still arrives.
    pub fn close(&mut self) {
        if self.sockets.is_ok() {
            self.sockets = Err(Reason::Left.into());
        }
        self.links.clear();
        self.admitted.clear();
        self.inbox.clear();
        self.changes.clear();
    }

    /// Fills the inbox, and says who came and went.
    pub fn poll(&mut self, now: Duration) -> Vec<Change> {
        self.sockets
            .iter_mut()
            .for_each(|sockets| sockets.refresh(now));
        for _ in 0..EVENTS_PER_POLL {
            let was_held = self.held.is_some();
            match self
                .held
                .take()
                .or_else(|| self.sockets.as_mut().ok()?.next_event())
            {
                Some(event @ LinkEvent::Closed(..))
                    if !was_held && self.inbox.len() + self.changes.len() > 0 =>
                {
                    self.held = Some(event);
                    break;
                }
                Some(event) => self.take_in(event, now),
                None => break,
            }
        }
        let is_late = |link: &Link| !link.is_in && now > link.opened + PATIENCE;
        while let Some((&link, _)) = self.links.iter().find(|(_, link)| is_late(link)) {
            self.dismiss(link, Reason::TimedOut.into());
        }
        std::mem::take(&mut self.changes)
    }

    fn find(&self, id: i32) -> Option<LinkId> {
        self.admitted.get(&id).copied()
    }

    fn tell(&mut self, link: LinkId, control: &Control) {
        self.sockets
            .iter_mut()
            .for_each(|sockets| sockets.send(link, Some(0), control.frame()));
    }

    fn take_in(&mut self, event: LinkEvent, now: Duration) {
        let (link, outcome) = match event {
            LinkEvent::Opened(link, player, address) => {
                let id = (self.id != SERVER).then_some(SERVER);
                self.links.insert(
                    link,
                    Link {
                        player,
                        address,
                        opened: now,
                        id,
                        is_in: false,
                        ticket: None,
                        framer: Framer::default(),
                    },
                );
                if let (Some(_), Ok(sockets)) = (id, &mut self.sockets) {
                    let ticket = Some(sockets.ticket())
                        .filter(|ticket| !ticket.is_empty())
                        .unwrap_or_else(|| self.ticket.clone());
                    self.tell(
                        link,
                        &Control::Hello {
                            protocol: PROTOCOL,
                            id: self.id,
                            ticket,
                        },
                    );
                }
                return;
            }
            LinkEvent::Closed(link, why) => {
                let why = self.goodbye.take().unwrap_or(why);
                return self.forget(link, why);
            }
            LinkEvent::Frame(link, frame) => (link, self.hear(link, &frame)),
            LinkEvent::Verdict(link, verdict) => (link, verdict.and_then(|()| self.admit(link))),
        };
        if let Err(why) = outcome {
            self.dismiss(link, why);
        }
    }

    fn hear(&mut self, key: LinkId, frame: &[u8]) -> Result<(), Problem> {
        let is_server = self.id == SERVER;
        let Some(link) = self.links.get_mut(&key) else {
            return Ok(());
        };
        match (link.framer.read(frame)?, link.id) {
            (
                Heard::Control(Control::Hello {
                    protocol,
                    id,
                    ticket,
                }),
                None,
            ) => {
                ensure(protocol == PROTOCOL, Reason::Version)?;
                let player = link.player;
                self.greet(key, player, id, &ticket)?;
            }
            (Heard::Control(Control::Goodbye(why)), _) if !is_server => {
                self.goodbye = Some(
                    why.reason
                        .because(text::line(&why.message, text::CHAT_BYTES)),
                )
            }
            (Heard::Control(Control::Goodbye(_)), _) => {}
            (Heard::Control(Control::Welcome), _) if !is_server => self.let_in(key),
            // A packet on another channel can overtake the welcome, and then says as much.
            (Heard::Packet(channel, mode, bytes), Some(from)) if link.is_in || !is_server => {
                self.let_in(key);
                self.inbox.push_back(Packet {
                    from,
                    channel,
                    mode,
                    bytes,
                });
            }
            (Heard::Nothing, _) if link.is_in || !is_server => {}
            _ => return Err(Reason::Rubbish.into()),
        }
        Ok(())
    }

    fn greet(
        &mut self,
        key: LinkId,
        player: PlayerId,
        id: i32,
        ticket: &[u8],
    ) -> Result<(), Problem> {
        ensure(
            id > SERVER && self.links.values().all(|link| link.id != Some(id)),
            Reason::Rubbish,
        )?;
        let is_expected = self
            .guests
            .as_ref()
            .is_none_or(|guests| guests.contains(&player));
        ensure(is_expected && !self.is_refusing, Reason::NotAllowed)?;
        // After a crash, a player can be back before their old link has timed out.
        while let Some((&old, _)) = self
            .links
            .iter()
            .find(|(other, link)| **other != key && link.player == player)
        {
            self.dismiss(old, Reason::Closed.because("you connected again"));
        }
        ensure(
            self.links.values().filter(|link| link.id.is_some()).count() < self.max_clients,
            Reason::Full,
        )?;
        self.links.entry(key).and_modify(|link| {
            (link.id, link.ticket) = (Some(id), self.judges_tickets.then(|| ticket.into()))
        });
        if let Some(verdict) = self
            .sockets
            .as_mut()
            .ok()
            .filter(|_| !self.judges_tickets)
            .and_then(|sockets| sockets.check(key, ticket))
        {
            verdict?;
            self.let_in(key);
        }
        Ok(())
    }

    /// A player can be struck off the guests while their ticket is checked.
    fn admit(&mut self, key: LinkId) -> Result<(), Problem> {
        let waiting = self.links.get(&key).filter(|link| !link.is_in);
        let is_expected = waiting
            .zip(self.guests.as_ref())
            .is_none_or(|(link, guests)| guests.contains(&link.player));
        ensure(is_expected, Reason::NotAllowed).map(|()| self.let_in(key))
    }

    fn let_in(&mut self, key: LinkId) {
        if let Some(link) = self.links.get_mut(&key).filter(|link| !link.is_in)
            && let Some(id) = link.id
        {
            link.is_in = true;
            self.admitted.insert(id, key);
            self.changes.push(Change::Connected(id));
            if self.id == SERVER {
                self.tell(key, &Control::Welcome);
            }
        }
    }

    fn dismiss(&mut self, link: LinkId, why: Problem) {
        self.tell(link, &Control::Goodbye(why.clone()));
        self.sockets
            .iter_mut()
            .for_each(|sockets| sockets.close(link));
        self.forget(link, why);
    }

    fn forget(&mut self, link: LinkId, why: Problem) {
        if let Some(id) = self
            .links
            .remove(&link)
            .filter(|link| link.is_in)
            .and_then(|link| link.id)
        {
            self.admitted.remove(&id);
            self.inbox.retain(|packet| packet.from != id);
            self.changes.push(Change::Disconnected(id));
        }
        if self.id != SERVER && self.sockets.is_ok() {
            self.sockets = Err(why);
        }
    }
}
