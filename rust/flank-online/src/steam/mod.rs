//! One player's Steam, shared by their lobby, their peers and the rest of their game.

mod api;
pub mod fake;
mod lines;
mod names;
mod presence;
mod scores;

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::time::Duration;

pub use api::*;
use lines::{Lines, Socket};
use names::NameLookups;
use presence::Presence;
use scores::Scores;

use crate::peer::Peer;
use crate::rooms::{Limits, MOST_MEMBERS, Request, Room, RoomEvent, RoomId, Service};
use crate::{PlayerId, Problem, Reason};

/// The virtual port of the matches that lobbies start.
const MATCH_PORT: u16 = 777;
/// The most notices that are kept for nobody in particular.
const MOST_UNREAD: usize = 256;
const LIMITS: Limits = Limits {
    // Steam sends a batch only after a pause in the writes.
    write_interval: Duration::from_millis(250),
    data_bytes: LOBBY_DATA_BYTES,
    can_rejoin: true,
};

struct Client {
    api: Box<dyn Api>,
    /// When the callbacks last ran.
    now: Duration,
    lines: Lines,
    scores: Scores,
    names: NameLookups,
    presence: Presence,
    /// There is an inbox while a lobby is open.
    room_events: Option<Vec<RoomEvent>>,
    others: Vec<Notice>,
    invitation: Option<RoomId>,
}

impl Client {
    fn send_score(&mut self) {
        let failures = self.scores.send(&mut *self.api, self.now);
        self.others.extend(failures);
    }

    fn pump(&mut self, now: Duration) {
        self.now = now;
        for notice in self.api.notices(now) {
            if let Notice::Invited(room) = notice {
                self.invitation = Some(room);
            }
            match self.lines.take_in(&mut *self.api, notice) {
                Some(Notice::Lobby(room_events)) => match (&mut self.room_events, room_events) {
                    (Some(inbox), room_events) => inbox.push(room_events),
                    // The lobby that asked for this room was closed meanwhile.
                    (None, RoomEvent::Entered(room) | RoomEvent::Created(_, Ok(room))) => {
                        _ = self.api.call(Call::Lobby(Request::Leave(room)))
                    }
                    (None, _) => {}
                },
                Some(Notice::Scored(_, rank)) => self.others.extend(self.scores.finish(rank, now)),
                Some(Notice::Rows(board, Ok(rows))) => {
                    self.names.add(&mut *self.api, board, rows, now)
                }
                Some(Notice::Named(player)) => self.names.refresh(&mut *self.api, player),
                Some(other) if self.others.len() < MOST_UNREAD => self.others.push(other),
                _ => {}
            }
        }
        self.send_score();
        self.others
            .extend(std::iter::from_fn(|| self.names.take_ready(now)));
        self.lines.flush(&mut *self.api);
    }
}

/// A handle on it.
#[derive(Clone)]
pub struct Steam {
    client: Rc<RefCell<Client>>,
    me: Person,
}

impl Steam {
    /// Takes over a client that has started.
    pub fn new(api: impl Api + 'static) -> Result<Self, Problem> {
        let client = Client {
            api: Box::new(api),
            now: Duration::ZERO,
            lines: Lines::default(),
            scores: Scores::default(),
            names: NameLookups::default(),
            presence: Presence::default(),
            room_events: None,
            others: Vec::new(),
            invitation: None,
        };
        let mut steam = Self {
            client: Rc::new(client.into()),
            me: Person::default(),
        };
        steam.me = steam.people(Call::Me)?.pop().ok_or(Reason::Steam)?;
        Ok(steam)
    }

    /// The player.
    pub fn player(&self) -> &Person {
        &self.me
    }

    /// Checks a call, and makes it. A score waits until Steam would take it.
    pub fn call(&self, call: Call) -> Result<Reply, Problem> {
        call.check()?;
        let client = &mut *self.client.borrow_mut();
        match call {
            Call::Score(board, score, is_less_better) => {
                client.scores.add(board, score, is_less_better)?;
                client.send_score();
                Ok(Reply::Done)
            }
            Call::Presence(key, value) => client.presence.set(&mut *client.api, key, value),
            call => client.api.call(call),
        }
    }

    /// How many scores have no answer yet.
    pub fn waiting_scores(&self) -> usize {
        self.client.borrow().scores.unanswered()
    }

    /// Lets the scores that Steam has yet to take outlast the run. `stored` is what `store` was last given for this player.
    pub fn keep_scores(&self, stored: &[u8], store: impl FnMut(&[u8]) + 'static) {
        self.client
            .borrow_mut()
            .scores
            .keep(stored, Box::new(store));
    }

    /// Makes a call that gives people, and tidies their names.
    pub fn people(&self, call: Call) -> Result<Vec<Person>, Problem> {
        let Reply::People(people) = self.call(call)? else {
            return Err(Reason::Steam.into());
        };
        Ok(people
            .into_iter()
            .map(|person| Person {
                name: crate::text::name(&person.name),
                ..person
            })
            .collect())
    }

    /// Runs the callbacks, and gives those that are for neither a lobby nor a peer.
    pub fn notices(&self, now: Duration) -> Vec<Notice> {
        let mut client = self.client.borrow_mut();
        client.pump(now);
        std::mem::take(&mut client.others)
    }

    /// Runs the callbacks.
    pub fn refresh(&self, now: Duration) {
        self.client.borrow_mut().pump(now);
    }

    /// The lobby that the player has asked to join, until the game takes it from here.
    pub fn invitation(&self) -> RefMut<'_, Option<RoomId>> {
        RefMut::map(self.client.borrow_mut(), |client| &mut client.invitation)
    }

    /// Starts a server on a virtual port. It checks each client's ticket.
    pub fn listen(&self, port: u16, max_clients: usize) -> Result<Peer, Problem> {
        Ok(Peer::server(
            Socket::open(self, |lines, api| lines.listen(api, port))?,
            max_clients,
        ))
    }

    /// Starts to connect to a player's server.
    pub fn dial(&self, host: PlayerId, port: u16) -> Result<Peer, Problem> {
        if host == self.me.id {
            return Err(Reason::Invalid.because("a player cannot connect to their own Steam id"));
        }
        Peer::client(Socket::open(self, |lines, api| {
            lines.dial(api, host, port)
        })?)
    }

    /// Its lobbies. Steam's callbacks do not say who asked, so only one of these can be open.
    pub fn rooms(&self) -> Result<Rooms, Problem> {
        let room_events = &mut self.client.borrow_mut().room_events;
        if room_events.is_some() {
            return Err(Reason::Busy.because("another lobby is using Steam"));
        }
        *room_events = Some(Vec::new());
        Ok(Rooms(self.clone()))
    }
}

/// Steam's lobbies.
pub struct Rooms(Steam);

impl Service for Rooms {
    fn me(&self) -> PlayerId {
        self.0.me.id
    }

    fn limits(&self) -> Limits {
        LIMITS
    }

    fn ask(&mut self, request: Request) -> Result<(), Problem> {
        self.0.call(Call::Lobby(request)).map(drop)
    }

    fn read(&mut self, room: RoomId) -> Option<Room> {
        match self.0.call(Call::Read(room)) {
            Ok(Reply::Room(room)) => Some(room),
            _ => None,
        }
    }

    fn room_events(&mut self, now: Duration) -> Vec<RoomEvent> {
        let mut client = self.0.client.borrow_mut();
        client.pump(now);
        client.room_events.replace(Vec::new()).unwrap_or_default()
    }

    fn code_of(&self, room: RoomId) -> String {
        room.to_string()
    }

    fn room_of(&mut self, code: &str) -> Result<RoomId, Problem> {
        let room = code.trim().parse().ok().filter(|room| *room != 0);
        room.ok_or_else(|| Reason::Invalid.because("the code of a Steam lobby is a number"))
    }

    fn serve(&mut self) -> Result<(Peer, Vec<u8>), Problem> {
        Ok((self.0.listen(MATCH_PORT, MOST_MEMBERS)?, Vec::new()))
    }

    fn dial(&mut self, _: RoomId, host: PlayerId, _: &[u8]) -> Result<Peer, Problem> {
        self.0.dial(host, MATCH_PORT)
    }
}

impl Drop for Rooms {
    fn drop(&mut self) {
        self.0.client.borrow_mut().room_events = None;
    }
}
