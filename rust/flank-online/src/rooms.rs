//! What the rules of a lobby need of Steam or the LAN: rooms with an owner, members and text.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::peer::Peer;
use crate::problem::ensure;
use crate::{PlayerId, Problem, Reason, text};

/// Never 0.
pub type RoomId = u64;

/// Steam's limit on a room's members.
pub const MOST_MEMBERS: usize = 250;
/// The longest key. Steam's 255 bytes include the NUL at its end.
pub const KEY_BYTES: usize = 254;
/// The longest value. Steam's 8,192 bytes include the NUL at its end.
pub const VALUE_BYTES: usize = 8191;
/// Steam's limit on a chat message.
pub const MESSAGE_BYTES: usize = 4096;
/// Steam's limit on the results of a search.
pub const MOST_RESULTS: usize = 50;
/// Our own limit on a room's keys.
pub const MOST_KEYS: usize = 80;

/// What a key and its value count toward the limit on a room's data. Each has a NUL at its end.
pub fn entry_bytes(key: &str, value: &str) -> usize {
    match value {
        "" => 0,
        _ => key.len() + value.len() + 2,
    }
}

/// Who can find a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visibility {
    /// Searches and friends.
    #[default]
    Public,
    /// Friends.
    Friends,
    /// Those who are invited.
    Private,
    /// Searches only. On Steam a player can be in two of these beside one other room.
    Unlisted,
}

/// How far away a room may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Distance {
    /// In the same region.
    Close,
    /// Or in one beside it.
    #[default]
    Near,
    /// Up to half way around the world.
    Far,
    /// Anywhere.
    Worldwide,
}

/// Who may come into a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Door {
    /// Who finds it.
    pub visibility: Visibility,
    /// The most members.
    pub limit: usize,
    /// Whether nobody can come in.
    pub is_shut: bool,
}

/// Someone in a room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Occupant {
    /// Who.
    pub id: PlayerId,
    /// What the service calls them.
    pub name: String,
    /// The one value that they write themselves.
    pub card: String,
}

/// A room as it was a moment ago. A search finds rooms without their owner and members.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Room {
    /// Which.
    pub id: RoomId,
    /// Who writes its data.
    pub owner: PlayerId,
    /// Text by key. An empty value is none.
    pub data: BTreeMap<String, String>,
    /// In the order that they came.
    pub members: Vec<Occupant>,
}

impl Room {
    /// A value, or the empty text.
    pub fn get(&self, key: &str) -> &str {
        self.data.get(key).map_or("", String::as_str)
    }

    /// A value as a number.
    pub fn number(&self, key: &str) -> Option<i32> {
        self.get(key).parse().ok()
    }

    /// Whether someone is in it.
    pub fn has(&self, player: PlayerId) -> bool {
        self.members.iter().any(|member| member.id == player)
    }
}

/// Which rooms a search wants. Those that are full or shut are never found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Query {
    /// Keys with their values.
    pub equal: Vec<(String, String)>,
    /// Keys with the least and the most of their numbers.
    pub between: Vec<(String, i32, i32)>,
    /// Rooms whose number is closest to this come first. After that, the closest in distance do.
    pub near: Option<(String, i32)>,
    /// The furthest.
    pub distance: Distance,
}

impl Query {
    /// Whether it keeps Steam's limits.
    pub fn check(&self) -> Result<(), Problem> {
        let mut keys = self
            .between
            .iter()
            .map(|(key, ..)| key)
            .chain(self.near.iter().map(|(key, _)| key));
        keys.try_for_each(|key| text::exact("a key", key, 1, KEY_BYTES))?;
        self.equal
            .iter()
            .try_for_each(|(key, value)| Edit::Data(key.clone(), value.clone()).check())
    }

    /// Keeps the best of some rooms, which are in the order of their distance.
    pub(crate) fn sift(&self, rooms: &mut Vec<Room>) {
        rooms.retain(|room| {
            let is_between = |(key, least, most): &(String, i32, i32)| {
                room.number(key)
                    .is_some_and(|number| (*least..=*most).contains(&number))
            };
            self.equal.iter().all(|(key, value)| room.get(key) == value)
                && self.between.iter().all(is_between)
        });
        if let Some((key, aim)) = &self.near {
            rooms.sort_by_key(|room| {
                room.number(key)
                    .map_or(u32::MAX, |number| number.abs_diff(*aim))
            });
        }
        rooms.truncate(MOST_RESULTS);
    }
}

/// A member's change to a room.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Edit {
    /// The owner sets a key, or with an empty value removes it.
    Data(String, String),
    /// The owner says who may come in.
    Door(Door),
    /// The owner hands the room over.
    Owner(PlayerId),
    /// Anyone writes their own card.
    Card(String),
    /// Anyone says something to all, themselves included.
    Say(String),
}

impl Edit {
    /// Whether it keeps Steam's limits.
    pub fn check(&self) -> Result<(), Problem> {
        match self {
            Self::Data(key, value) => text::exact("a key", key, 1, KEY_BYTES).and(text::exact(
                "a value",
                value,
                0,
                VALUE_BYTES,
            )),
            Self::Door(door) => ensure((1..=MOST_MEMBERS).contains(&door.limit), Reason::Invalid),
            Self::Owner(_) => Ok(()),
            Self::Card(card) => text::exact("a card", card, 0, VALUE_BYTES),
            Self::Say(line) => text::exact("a message", line, 1, MESSAGE_BYTES),
        }
    }
}

/// Something asked of a service. The numbers come back in the answers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Makes a room, and enters it.
    Create(u32, Door),
    /// Looks for rooms. An earlier search that is not yet answered may never be.
    Search(u32, Query),
    /// Enters a room.
    Join(RoomId),
    /// Leaves one at once.
    Leave(RoomId),
    /// Changes one.
    Edit(RoomId, Edit),
    /// Invites a friend, or lets the player pick some.
    Invite(RoomId, Option<PlayerId>),
}

/// Something heard from a service. These can be late, and in any order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum RoomEvent {
    /// The answer to [`Request::Create`].
    Created(u32, Result<RoomId, Problem>),
    /// The answer to [`Request::Search`].
    Found(u32, Result<Vec<Room>, Problem>),
    /// The player is in a room. Steam says so of their own too.
    Entered(RoomId),
    /// The player did not get into a room, or is no longer in it.
    Barred(RoomId, Problem),
    /// A room is worth reading again.
    Changed(RoomId),
    /// A member spoke.
    Said(RoomId, PlayerId, String),
}

/// Where services differ.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The least time between two rounds of writes to a room.
    pub write_interval: Duration,
    /// The most data of a room, by [`entry_bytes`].
    pub data_bytes: usize,
    /// Whether a room goes on while a player has lost the service, so that they can join it again.
    pub can_rejoin: bool,
}

/// Steam or the LAN, for one player.
pub trait Service {
    /// The player.
    fn me(&self) -> PlayerId;

    /// By default, those of a service that passes on each write at once.
    fn limits(&self) -> Limits {
        Limits {
            write_interval: Duration::from_millis(10),
            data_bytes: usize::MAX,
            can_rejoin: false,
        }
    }

    /// Sends a request. One that fails here has no answer.
    fn ask(&mut self, request: Request) -> Result<(), Problem>;

    /// A room that the player is in.
    fn read(&mut self, room: RoomId) -> Option<Room>;

    /// What has happened since the last call.
    fn room_events(&mut self, now: Duration) -> Vec<RoomEvent>;

    /// The text that lets someone else join a room.
    fn code_of(&self, room: RoomId) -> String;

    /// The room of such a text, which can then be joined.
    fn room_of(&mut self, code: &str) -> Result<RoomId, Problem>;

    /// Starts the server of a match. The bytes are what its clients need to know.
    fn serve(&mut self) -> Result<(Peer, Vec<u8>), Problem>;

    /// Connects to the match that a member of a room serves.
    fn dial(&mut self, room: RoomId, host: PlayerId, address: &[u8]) -> Result<Peer, Problem>;
}

/// A room where it is kept: on a LAN host, or in the fake Steam.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub room: Room,
    pub door: Door,
}

impl Record {
    pub fn new(id: RoomId, door: Door, owner: Occupant) -> Self {
        Self {
            room: Room {
                id,
                owner: owner.id,
                data: BTreeMap::new(),
                members: vec![owner],
            },
            door,
        }
    }

    pub fn admit(&mut self, newcomer: Occupant) -> Result<(), Problem> {
        if !self.room.has(newcomer.id) {
            ensure(
                !self.door.is_shut,
                Reason::NotAllowed.because("the lobby takes no more players"),
            )?;
            ensure(self.room.members.len() < self.door.limit, Reason::Full)?;
            self.room.members.push(newcomer);
        }
        Ok(())
    }

    /// The member who has been there longest inherits it.
    pub fn remove(&mut self, player: PlayerId) {
        self.room.members.retain(|member| member.id != player);
        if self.room.owner == player {
            self.room.owner = self.room.members.first().map_or(0, |member| member.id);
        }
    }

    pub fn edit(&mut self, player: PlayerId, edit: &Edit) -> Result<(), Problem> {
        edit.check()?;
        let room = &mut self.room;
        ensure(room.has(player), Reason::NoLobby)?;
        match edit {
            Edit::Card(card) => room
                .members
                .iter_mut()
                .filter(|member| member.id == player)
                .for_each(|member| member.card.clone_from(card)),
            Edit::Say(_) => {}
            _ if room.owner != player => return Err(Reason::NotOwner.into()),
            Edit::Data(key, value) if value.is_empty() => _ = room.data.remove(key),
            Edit::Data(key, value) => {
                ensure(
                    room.data.len() < MOST_KEYS || room.data.contains_key(key),
                    Reason::Invalid,
                )?;
                room.data.insert(key.clone(), value.clone());
            }
            Edit::Door(door) => self.door = *door,
            Edit::Owner(heir) => {
                room.owner = ensure(room.has(*heir), Reason::Invalid).map(|()| *heir)?
            }
        }
        Ok(())
    }

    /// What a search finds of it, if anything.
    pub fn listing(&self) -> Option<Room> {
        let is_found = matches!(
            self.door.visibility,
            Visibility::Public | Visibility::Unlisted
        );
        (is_found && !self.door.is_shut && self.room.members.len() < self.door.limit).then(|| {
            Room {
                id: self.room.id,
                data: self.room.data.clone(),
                ..Room::default()
            }
        })
    }
}
