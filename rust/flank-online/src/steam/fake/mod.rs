//! A Steam in memory, for any number of players. It keeps Steam's limits, answers late and out of order, and fails when told to.

mod lobbies;
mod sockets;
mod stats;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

use super::{Api, Call, Notice, Person, Reply, UploadLimit};
use crate::rooms::{Edit, Record, Room, RoomId, Visibility};
use crate::{PlayerId, Problem, Reason};

/// As long as real ids, so that a game that cuts them short finds out.
const FIRST_PLAYER: PlayerId = 76_561_198_000_000_001;
const FIRST_ROOM: RoomId = 109_775_241_000_000_001;

/// How badly it behaves.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    /// Each trip to or from Steam, or between players, takes from half of this to one and a half times it.
    pub delay: Duration,
    /// The share of lobby and leaderboard calls that fail, and of datagrams that are lost.
    pub failure_rate: f32,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            delay: Duration::from_millis(40),
            failure_rate: 0.0,
        }
    }
}

/// What can be changed about a player.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// Any text at all, as on Steam.
    pub name: String,
    /// Regions lie in a row. The same one is close, the next is near, and up to three away is far.
    pub region: i32,
    /// Whether hosts are told that their tickets are no good.
    pub is_banned: bool,
    /// Whether they are nobody's friend. Others then learn their name only in a lobby, or by asking for it.
    pub is_stranger: bool,
}

#[derive(Default)]
struct Player {
    profile: Profile,
    is_cut_off: bool,
    /// Whether they have lost Steam's servers, but not other players.
    is_offline: bool,
    /// The strangers whose names the client has.
    known_names: BTreeSet<PlayerId>,
    /// For each room, the writes that the client has yet to send, and the serial number of the latest.
    unsent: BTreeMap<RoomId, (Vec<Edit>, u32)>,
    joins: lobbies::JoinLimit,
    join_count: u32,
    uploads: UploadLimit,
    is_uploading: bool,
    inbox: Vec<Notice>,
    /// When the latest message to Steam's servers, and from them, arrives. Neither kind overtakes.
    up: Duration,
    down: Duration,
    /// The client's copies of its rooms.
    rooms: BTreeMap<RoomId, Rc<Room>>,
    /// How often the client has left each room, and how often the servers have heard so.
    leaves: BTreeMap<RoomId, (u32, u32)>,
    search: u32,
    invitations: Vec<RoomId>,
    ports: BTreeSet<u16>,
    /// Whose tickets it checks.
    checks: BTreeMap<PlayerId, u32>,
    presence: BTreeMap<String, String>,
    achievements: BTreeSet<String>,
}

impl Player {
    fn reaches_servers(&self) -> bool {
        !self.is_cut_off && !self.is_offline
    }
}

type Task = Box<dyn FnOnce(&mut World)>;

struct World {
    now: Duration,
    random: Pcg32,
    conditions: Conditions,
    agenda: BTreeMap<(Duration, u32), Task>,
    serial: u32,
    players: BTreeMap<PlayerId, Player>,
    rooms: BTreeMap<RoomId, Record>,
    ends: BTreeMap<u32, sockets::End>,
    tickets: BTreeMap<u32, sockets::Ticket>,
    boards: BTreeMap<String, stats::Board>,
}

impl World {
    fn player(&mut self, id: PlayerId) -> &mut Player {
        self.players.entry(id).or_default()
    }

    fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    fn chance(&mut self) -> f32 {
        (self.random.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    fn fails(&mut self) -> bool {
        self.chance() < self.conditions.failure_rate
    }

    /// When something that is sent now arrives.
    fn arrival(&mut self) -> Duration {
        self.now + self.conditions.delay.mul_f32(0.5 + self.chance())
    }

    fn at(&mut self, time: Duration, task: impl FnOnce(&mut Self) + 'static) {
        let serial = self.next_serial();
        self.agenda.insert((time, serial), Box::new(task));
    }

    fn on_servers(&mut self, id: PlayerId, task: impl FnOnce(&mut Self) + 'static) {
        let time = self.arrival().max(self.player(id).up);
        self.player(id).up = time;
        self.at(time, task);
    }

    fn on_client(&mut self, id: PlayerId, task: impl FnOnce(&mut Self) + 'static) {
        let time = self.arrival().max(self.player(id).down);
        self.player(id).down = time;
        self.at(time, task);
    }

    /// A callback comes after the data that it is about, and then takes its own time.
    fn tell(&mut self, id: PlayerId, notice: Notice) {
        self.on_client(id, move |world| {
            let time = world.now + world.conditions.delay.mul_f32(world.chance());
            world.at(time, move |world| world.player(id).inbox.push(notice));
        });
    }

    fn are_friends(&self, pair: [PlayerId; 2]) -> bool {
        let has_friends = |id| {
            self.players
                .get(id)
                .is_some_and(|player| !player.profile.is_stranger)
        };
        pair[0] != pair[1] && pair.iter().all(has_friends)
    }

    /// A player's name, if the client of `me` has it.
    fn name(&self, me: PlayerId, id: PlayerId) -> Option<String> {
        let is_known = me == id
            || self.are_friends([me, id])
            || self.players.get(&me)?.known_names.contains(&id);
        Some(
            self.players
                .get(&id)
                .filter(|_| is_known)?
                .profile
                .name
                .clone(),
        )
    }

    fn request_name(&mut self, me: PlayerId, id: PlayerId) -> Reply {
        if let Some(name) = self.name(me, id) {
            return Reply::Text(name);
        }
        // Steam reports no failure of this call. The answer just never comes.
        if self.player(me).reaches_servers() && !self.fails() {
            self.on_servers(me, move |world| {
                world.on_client(me, move |world| _ = world.player(me).known_names.insert(id));
                world.tell(me, Notice::Named(id));
            });
        }
        Reply::No
    }

    /// A player, as the client of `me` knows them.
    fn person(&self, me: PlayerId, id: PlayerId) -> Person {
        let player = self.players.get(&id);
        let is_shown = |record: &&Record| {
            record.room.has(id)
                && matches!(
                    record.door.visibility,
                    Visibility::Public | Visibility::Friends
                )
        };
        Person {
            id,
            name: self.name(me, id).unwrap_or_default(),
            is_online: player.is_some_and(Player::reaches_servers),
            room: self
                .rooms
                .values()
                .find(is_shown)
                .map(|record| record.room.id),
        }
    }
}

/// One player's client. Every other player of its Steam is their friend, unless one of the two is a stranger.
#[derive(Clone)]
pub struct FakeSteam {
    world: Rc<RefCell<World>>,
    id: PlayerId,
}

impl FakeSteam {
    /// A new Steam, and its first player. The same seed and calls give the same delays and failures.
    pub fn new(seed: u64, name: &str) -> Self {
        let world = World {
            now: Duration::ZERO,
            random: Pcg32::seed_from_u64(seed),
            conditions: Conditions::default(),
            agenda: BTreeMap::new(),
            serial: 0,
            players: BTreeMap::new(),
            rooms: BTreeMap::new(),
            ends: BTreeMap::new(),
            tickets: BTreeMap::new(),
            boards: BTreeMap::new(),
        };
        Self {
            world: Rc::new(world.into()),
            id: 0,
        }
        .add_player(name)
    }

    /// Another player of the same Steam.
    pub fn add_player(&self, name: &str) -> Self {
        let mut world = self.world.borrow_mut();
        let id = FIRST_PLAYER + world.players.len() as u64;
        world.player(id).profile.name = name.into();
        Self {
            world: self.world.clone(),
            id,
        }
    }

    /// The player's Steam id.
    pub fn id(&self) -> PlayerId {
        self.id
    }

    /// Reads or changes how the whole Steam behaves.
    pub fn conditions<R>(&self, work: impl FnOnce(&mut Conditions) -> R) -> R {
        work(&mut self.world.borrow_mut().conditions)
    }

    /// Reads or changes the player.
    pub fn profile<R>(&self, work: impl FnOnce(&mut Profile) -> R) -> R {
        work(&mut self.world.borrow_mut().player(self.id).profile)
    }

    /// Accepts the latest invitation, as in Steam's overlay, if there is one.
    pub fn accept_invitation(&self) -> bool {
        let mut world = self.world.borrow_mut();
        let player = world.player(self.id);
        player
            .invitations
            .pop()
            .map(|room| player.inbox.push(Notice::Invited(room)))
            .is_some()
    }

    /// Cuts the player off, as a crash or a pulled cable does, or lets them back.
    pub fn set_cut_off(&self, is_cut_off: bool) {
        let mut world = self.world.borrow_mut();
        world.player(self.id).is_cut_off = is_cut_off;
        if is_cut_off {
            world.lose_rooms(self.id);
            world.lose_connections(self.id);
        }
    }

    /// Whether the player is cut off.
    pub fn is_cut_off(&self) -> bool {
        self.world.borrow_mut().player(self.id).is_cut_off
    }

    /// Takes Steam's servers away from the player, or gives them back. They lose their lobbies, and keep their connections.
    pub fn set_offline(&self, is_offline: bool) {
        let mut world = self.world.borrow_mut();
        world.player(self.id).is_offline = is_offline;
        if is_offline {
            world.lose_rooms(self.id);
        }
    }

    /// Whether the player is without Steam's servers.
    pub fn is_offline(&self) -> bool {
        self.world.borrow_mut().player(self.id).is_offline
    }

    /// How often the player has asked to join a lobby.
    pub fn join_count(&self) -> u32 {
        self.world.borrow_mut().player(self.id).join_count
    }

    /// What friends read beside the player's name. A token of the game's own is given as it is.
    pub fn friends_list_text(&self) -> String {
        match self.presence(super::DISPLAY_KEY) {
            token if token == super::STATUS_TOKEN => self.presence(super::STATUS_KEY),
            token if token.starts_with('#') => token,
            _ => String::new(),
        }
    }

    /// A value of the player's rich presence.
    pub fn presence(&self, key: &str) -> String {
        self.world
            .borrow_mut()
            .player(self.id)
            .presence
            .get(key)
            .cloned()
            .unwrap_or_default()
    }

    /// The rooms that Steam's servers have the player in.
    pub fn rooms(&self) -> Vec<RoomId> {
        self.world.borrow().rooms_of(self.id)
    }
}

fn no_connection() -> Problem {
    Reason::Steam.because("Steam's servers did not answer")
}

impl Api for FakeSteam {
    fn call(&mut self, call: Call) -> Result<Reply, Problem> {
        call.check()?;
        let world = &mut *self.world.borrow_mut();
        let me = self.id;
        match call {
            Call::Me => return Ok(Reply::People(vec![world.person(me, me)])),
            Call::Friends => {
                return Ok(Reply::People(
                    world
                        .players
                        .keys()
                        .filter(|id| world.are_friends([me, **id]))
                        .map(|id| world.person(me, *id))
                        .collect(),
                ));
            }
            Call::Name(player) => return Ok(world.request_name(me, player)),
            Call::LaunchArguments => return Ok(Reply::Text(String::new())),
            Call::Read(room) => {
                return Ok(world
                    .player(me)
                    .rooms
                    .get(&room)
                    .map_or(Reply::No, |room| Reply::Room(Room::clone(room))));
            }
            Call::HasAchieved(name) if !world.player(me).achievements.contains(&name) => {
                return Ok(Reply::No);
            }
            Call::HasAchieved(_) => {}
            Call::Achieve(name, true) => _ = world.player(me).achievements.insert(name),
            Call::Achieve(name, false) => _ = world.player(me).achievements.remove(&name),
            Call::Presence(key, value) => world.set_presence(me, key, value)?,
            Call::Close(connection) => world.close(connection),
            Call::CancelTicket(ticket) => world.cancel_ticket(ticket),
            Call::EndCheck(player) => _ = world.player(me).checks.remove(&player),
            Call::Listen(port) => {
                crate::problem::ensure(world.player(me).ports.insert(port), Reason::Steam)?
            }
            _ if world.player(me).is_cut_off => return Err(no_connection()),
            Call::Lobby(_) | Call::Ticket(_) | Call::Score(..) | Call::Leaderboard(..)
                if world.player(me).is_offline =>
            {
                return Err(no_connection());
            }
            Call::Lobby(request) => world.ask(me, request)?,
            Call::Connect(host, port) => return Ok(Reply::Handle(world.connect(me, host, port))),
            Call::Accept(connection) => world.accept(connection)?,
            Call::Send(connection, is_reliable, bytes) => {
                return world.send(connection, is_reliable, bytes);
            }
            Call::Ticket(host) => return Ok(world.issue_ticket(me, host)),
            Call::BeginCheck(player, ticket) => world.begin_check(me, player, &ticket)?,
            Call::Score(board, score, is_less_better) => {
                world.score(me, board, score, is_less_better)
            }
            Call::Leaderboard(board, rows, count) => {
                world.fetch_rows(me, board, rows, count as usize)
            }
        }
        Ok(Reply::Done)
    }

    fn notices(&mut self, now: Duration) -> Vec<Notice> {
        let world = &mut *self.world.borrow_mut();
        while let Some(entry) = world
            .agenda
            .first_entry()
            .filter(|entry| entry.key().0 <= now)
        {
            let ((time, _), task) = entry.remove_entry();
            world.now = world.now.max(time);
            task(world);
        }
        world.now = world.now.max(now);
        std::mem::take(&mut world.player(self.id).inbox)
    }
}
