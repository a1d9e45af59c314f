//! Deterministic lockstep: only inputs travel, and every peer runs the same [`Game`].
//!
//! The host seals the inputs that are due into one bundle for each tick, and nobody steps without it.

mod guest;
mod host;
mod keyframes;
mod message;
mod playback;
mod rig;
mod state;
mod stream;
mod tape;

use std::collections::VecDeque;
use std::time::Duration;

use flank_core::{Invalid, limits};
use serde::{Deserialize, Serialize};

pub use keyframes::Keyframes;
pub use playback::Playback;
pub use rig::Rig;
pub use state::{Desync, Difference, Game, Parts, Snapshot, self_check, state_hash};
pub use tape::Tape;

use crate::{Channel, Content, PeerId};

/// Peers compare their hashes after each so many ticks.
pub const CHECK_TICKS: u32 = 100;
/// The largest input.
pub const INPUT_BYTES: usize = 64 << 10;
/// The most input of a guest that can wait for its tick.
const WAITING_BYTES: usize = 256 << 10;
/// The host's id, as in Godot.
pub const HOST: PeerId = 1;
/// The compared states that a peer keeps.
const CHECKPOINTS: usize = 8;

/// What one player asks for, in the game's own encoding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// Who sent it. The host fills this in.
    pub player: u8,
    /// Untrusted: the game must refuse bad ones in the same way on every peer.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// What an input counts for against a guest's limits.
fn weight(bytes: &[u8]) -> usize {
    bytes.len() + 64
}

/// Whether ticks are running, and why not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// The host has not started yet.
    #[default]
    Waiting,
    /// They are.
    Running,
    /// This player has paused.
    Paused(u8),
    /// This player is too far behind, and is waited for.
    Stalled(u8),
    /// This player's state differed, and is being replaced.
    Healing(u8),
    /// This peer has no host any more.
    Closed,
}

/// Something for the game to show.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// Someone of this name came, as this player or as a spectator.
    Joined(Option<u8>, String),
    /// Someone of this name went, for a reason.
    Left(Option<u8>, String, String),
    /// The status changed.
    Status(Status),
    /// A state differed. Every peer gets this, with its own state of that tick.
    Desync(Box<Desync>),
    /// The host turned away someone of this name, for a reason.
    Refused(String, String),
    /// This peer was turned away, was dropped or lost its host, for a reason.
    Closed(String),
    /// The state was replaced by the host's.
    Loaded,
}

/// How a guest asks to take part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wish {
    /// As the first player whom nobody has been yet.
    Play,
    /// As the player that it was, by its [`Session::token`].
    Return(u64),
    /// As a spectator.
    Watch,
    /// As one player of the match, whom nobody has been yet.
    PlayAs(u8),
}

/// What a host decides.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hosting {
    /// The players whom people can be. The host is the first.
    pub players: Vec<u8>,
    /// Keys the tokens of return. Make it random for each match.
    pub secret: u64,
    /// A guest who is silent or holds everyone up for this long is dropped.
    pub timeout: Duration,
}

impl Hosting {
    /// With a time-out of 15 s.
    pub fn new(players: Vec<u8>, secret: u64) -> Self {
        Self {
            players,
            secret,
            timeout: TIMEOUT,
        }
    }
}

const TIMEOUT: Duration = Duration::from_secs(15);

/// What the host and the guests have alike.
struct Core<G> {
    game: G,
    tick: u32,
    tape: Tape,
    /// The latest compared states, with their ticks and hashes.
    checkpoints: VecDeque<(u32, Vec<u64>, G)>,
    past: keyframes::PastStates<G>,
    player: Option<u8>,
    /// The names of the players who are there.
    roster: Vec<(u8, String)>,
    status: Status,
    is_flagged: bool,
    input_delay: u32,
    /// The time that has passed since the last tick was due.
    earned: Duration,
    now: Option<Duration>,
    notices: Vec<Notice>,
    packets: Vec<(PeerId, Channel, Vec<u8>)>,
}

impl<G: Game> Core<G> {
    const TICK: Duration = Duration::from_nanos(1_000_000_000 / G::TICKS_PER_SECOND as u64);

    fn new(game: G) -> Self {
        Self {
            game,
            tick: 0,
            tape: Tape::default(),
            checkpoints: VecDeque::new(),
            past: keyframes::PastStates::default(),
            player: None,
            roster: Vec::new(),
            status: Status::Waiting,
            is_flagged: false,
            input_delay: 0,
            earned: Duration::ZERO,
            now: None,
            notices: Vec::new(),
            packets: Vec::new(),
        }
    }

    /// Runs a tick. After one that is compared, it returns the hashes.
    fn step(&mut self, bundle: &[Input]) -> Option<Vec<u64>> {
        self.game.step(bundle);
        self.tape.add(self.tick, bundle);
        self.tick = self.tick.saturating_add(1);
        if !self.tick.is_multiple_of(CHECK_TICKS) {
            return None;
        }
        let hashes = state::hashes(&self.game);
        self.tape.note_hash(self.tick, &hashes);
        if self.checkpoints.len() >= CHECKPOINTS
            && let Some((tick, _, game)) = self.checkpoints.pop_front()
        {
            self.past.offer(tick, game);
        }
        self.checkpoints
            .push_back((self.tick, hashes.clone(), self.game.clone()));
        Some(hashes)
    }

    fn checkpoint(&self, tick: u32) -> Option<&(u32, Vec<u64>, G)> {
        self.checkpoints.iter().find(|kept| kept.0 == tick)
    }

    fn set_status(&mut self, status: Status) -> bool {
        let is_new = std::mem::replace(&mut self.status, status) != status;
        self.notices
            .extend(is_new.then_some(Notice::Status(status)));
        is_new
    }

    /// Moves the clock on, and returns by how much.
    fn pass_time(&mut self, now: Duration) -> Duration {
        now.saturating_sub(self.now.replace(now).unwrap_or(now))
    }
}

enum Role {
    Host(host::Host),
    Guest(Box<guest::Guest>),
}

/// One peer of a match. It does no I/O and reads no clock: hand it packets and the time, and send what it returns.
///
/// A game on one machine is a host with no guests.
pub struct Session<G> {
    core: Core<G>,
    role: Role,
}

impl<G: Game> Session<G> {
    /// Waits for guests, until [`Session::start`]. They must have the same `content`.
    pub fn host(game: G, content: Content, name: &str, hosting: Hosting) -> Self {
        let mut core = Core::new(game);
        core.player = hosting.players.first().copied();
        core.roster
            .extend(core.player.map(|player| (player, message::plain(name))));
        Self {
            core,
            role: Role::Host(host::Host::new(content, hosting)),
        }
    }

    /// Asks to join. The state of `game` will be replaced by the host's.
    pub fn join(game: G, content: Content, name: &str, wish: Wish) -> Self {
        Self {
            core: Core::new(game),
            role: Role::Guest(guest::Guest::new(content, name, wish).into()),
        }
    }

    /// The game, as of the latest tick.
    pub fn game(&self) -> &G {
        &self.core.game
    }

    /// The game, to plant a desync in a test.
    pub fn game_mut(&mut self) -> &mut G {
        &mut self.core.game
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u32 {
        self.core.tick
    }

    /// How much of the time to the next tick has passed, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.core.earned.div_duration_f32(Core::<G>::TICK).min(1.0)
    }

    /// Who this peer plays.
    pub fn player(&self) -> Option<u8> {
        self.core.player
    }

    /// The players who are there, with their names.
    pub fn roster(&self) -> &[(u8, String)] {
        &self.core.roster
    }

    /// Whether ticks are running.
    pub fn status(&self) -> Status {
        self.core.status
    }

    /// Whether a desync was not healed within 3 s.
    pub fn is_flagged(&self) -> bool {
        self.core.is_flagged
    }

    /// The ticks from an input to its effect. It is the same for all, and follows the worst link.
    pub fn input_delay(&self) -> u32 {
        self.core.input_delay
    }

    /// What lets a guest come back as the same player.
    pub fn token(&self) -> Option<u64> {
        match &self.role {
            Role::Host(_) => None,
            Role::Guest(guest) => guest.token,
        }
    }

    /// Every input since this peer came.
    pub fn tape(&self) -> &Tape {
        &self.core.tape
    }

    /// Up to 19 states from along the match, the last of which is the present one. It writes them all, so call it when saving.
    pub fn keyframes(&self) -> Keyframes {
        let core = &self.core;
        let recent = core
            .checkpoints
            .iter()
            .map(|(tick, _, game)| (*tick, game))
            .filter(|(tick, _)| core.past.wants(*tick) && *tick < core.tick);
        Keyframes::of(
            core.past
                .iter()
                .chain(recent)
                .chain([(core.tick, &core.game)]),
        )
    }

    /// Starts the match, on a host. Players who are missing can join later.
    pub fn start(&mut self) {
        if let Role::Host(host) = &mut self.role {
            host.has_started = true;
            host.review(&mut self.core);
        }
    }

    /// Asks for something in a later tick. A guest is refused while 256 KiB of its input is waiting.
    pub fn submit(&mut self, bytes: Vec<u8>) -> Result<(), Invalid> {
        limits::count("the length of an input", bytes.len(), 0..=INPUT_BYTES)?;
        let player = self
            .core
            .player
            .filter(|_| self.core.status != Status::Closed);
        let player =
            player.ok_or_else(|| Invalid::new("this peer", "no player", "one to give input"))?;
        match &mut self.role {
            Role::Host(host) => host.schedule(&self.core, self.core.tick, Input { player, bytes }),
            Role::Guest(guest) => guest.submit(self.core.tick, bytes)?,
        }
        Ok(())
    }

    /// Pauses or resumes for everyone. Any player can.
    pub fn pause(&mut self, pauses: bool) {
        match &mut self.role {
            Role::Host(host) => {
                host.pauser = pauses.then_some(self.core.player.unwrap_or_default());
                host.review(&mut self.core);
            }
            Role::Guest(guest) => guest.tell(&message::ToHost::Pause(pauses)),
        }
    }

    /// Says goodbye. Send the last packets before closing the transport.
    pub fn leave(&mut self) {
        match &mut self.role {
            Role::Host(host) => host.close(&mut self.core),
            Role::Guest(guest) => guest.leave(&mut self.core),
        }
        self.core.set_status(Status::Closed);
    }

    /// Takes in a packet. One that makes no sense is ignored.
    pub fn receive(&mut self, peer: PeerId, bytes: &[u8]) {
        let Some(packet) = stream::Packet::decode(bytes) else {
            return;
        };
        match &mut self.role {
            _ if self.core.status == Status::Closed => {}
            Role::Host(host) => host.receive(&mut self.core, peer, packet),
            Role::Guest(guest) if peer == HOST => guest.receive(&mut self.core, packet),
            Role::Guest(_) => {}
        }
    }

    /// The transport has lost a peer.
    pub fn disconnect(&mut self, peer: PeerId) {
        match &mut self.role {
            Role::Host(host) => host.dismiss(&mut self.core, peer, "the connection was lost"),
            Role::Guest(guest) if peer == HOST => guest.end("the connection to the host was lost"),
            Role::Guest(_) => {}
        }
    }

    /// Runs the ticks that are due at a time, and calls `after_tick` after each.
    pub fn update(&mut self, now: Duration, mut after_tick: impl FnMut(&G)) {
        match &mut self.role {
            _ if self.core.status == Status::Closed => {}
            Role::Host(host) => host.update(&mut self.core, now, &mut after_tick),
            Role::Guest(guest) => guest.update(&mut self.core, now, &mut after_tick),
        }
    }

    /// Runs one tick now, on a host, whatever the time and the status. Returns whether it is a host.
    pub fn step(&mut self) -> bool {
        let Role::Host(host) = &mut self.role else {
            return false;
        };
        host.step(&mut self.core);
        true
    }

    /// What to send, and to whom.
    pub fn take_packets(&mut self) -> Vec<(PeerId, Channel, Vec<u8>)> {
        std::mem::take(&mut self.core.packets)
    }

    /// What has happened.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.core.notices)
    }
}
