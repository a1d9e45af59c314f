//! A match or a replay under way, with its clock.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use flank::lockstep::{Desync, Notice, Playback, Session, Status};
use flank::rts::{Battle, Event, Kind, TICK_RATE, UnitId, World};
use godot::classes::{ProjectSettings, Time};
use godot::prelude::*;

use super::connection::Connection;
use super::ground;
use super::picture::Picture;
use super::readings::DueSignal;
use super::rule::AnyRule;
use super::types::{FlankBattleRules, Looks};

pub type Match = Battle<AnyRule>;

/// The most of a frame that a replay takes to catch up.
const SEEK_TIME: Duration = Duration::from_millis(12);
/// A player is told of an attack after this many ticks without one.
const CALM_TICKS: u32 = 10 * TICK_RATE;

pub struct Viewing {
    pub playback: Playback<Match>,
    /// In ticks, with the fraction.
    pub time: f64,
    pub is_paused: bool,
    pub is_seeking: bool,
}

pub enum Source {
    Live(Box<Session<Match>>),
    Replay(Box<Viewing>),
}

/// What is kept of each tick as it passes.
#[derive(Default)]
pub struct Witness {
    pub picture: Picture,
    pub signals: Vec<DueSignal>,
    /// For each player, when they can be told of an attack again.
    calm_at: [u32; 8],
}

pub struct Run {
    /// No other run has it.
    pub serial: u64,
    pub source: Source,
    pub connection: Option<Connection>,
    pub witness: Witness,
    /// The time of the latest tick that it ran, with its picture.
    pub tick_cost: Duration,
    looks: BTreeMap<String, Looks>,
    clock: Duration,
    /// A guest has none until the host has sent it.
    pub has_state: bool,
    has_started: bool,
}

impl Witness {
    fn see(&mut self, battle: &Match) {
        let world = battle.world();
        let rules = &world.setup().rules;
        let tick = world.tick();
        let about = |signal, id: UnitId, kind: Kind, player, at| DueSignal {
            unit: Some(id),
            subject: rules.units[usize::from(kind.0)].name.clone(),
            position: ground(at),
            ..DueSignal::new(signal, player, "")
        };
        let living = |signal, id| {
            world
                .unit(id)
                .map(|unit| about(signal, id, unit.kind(), unit.owner(), unit.position()))
        };
        for event in world.events() {
            self.signals.extend(match event {
                Event::Refused(player, reason) => {
                    Some(DueSignal::new("order_refused", Some(*player), reason))
                }
                Event::Struck(_, id) => {
                    let calm_at = world
                        .unit(*id)
                        .and_then(|unit| self.calm_at.get_mut(usize::from(unit.owner()?)));
                    calm_at
                        .is_some_and(|calm_at| {
                            std::mem::replace(calm_at, tick.saturating_add(CALM_TICKS)) <= tick
                        })
                        .then(|| living("attacked", *id))
                        .flatten()
                }
                Event::Gone(id, kind, player, at) => {
                    Some(about("unit_gone", *id, *kind, *player, *at))
                }
                Event::Completed(id) => living("unit_completed", *id),
                Event::Researched(player, tech) => Some(DueSignal {
                    subject: rules.technologies[usize::from(tech.0)].name.clone(),
                    ..DueSignal::new("researched", Some(*player), "")
                }),
                Event::Defeated(player) => {
                    Some(DueSignal::new("player_defeated", Some(*player), ""))
                }
                Event::Ended(_) => Some(DueSignal::new("match_ended", None, "")),
                Event::Announced(text) => Some(DueSignal::new("announced", None, text)),
                _ => None,
            });
        }
        self.picture.advance(world);
    }
}

impl Run {
    pub fn new(
        source: Source,
        connection: Option<Connection>,
        catalog: Option<Gd<FlankBattleRules>>,
    ) -> Self {
        static RUNS: AtomicU64 = AtomicU64::new(1);
        let looks = catalog
            .map(|rules| rules.bind().looks().collect())
            .unwrap_or_default();
        let mut run = Self {
            serial: RUNS.fetch_add(1, Relaxed),
            source,
            connection,
            witness: Witness::default(),
            tick_cost: Duration::ZERO,
            looks,
            clock: Duration::ZERO,
            has_state: true,
            has_started: false,
        };
        run.view_as(run.player());
        run
    }

    pub fn battle(&self) -> &Match {
        self.source.battle()
    }

    pub fn world(&self) -> &World {
        self.battle().world()
    }

    pub fn session(&self) -> Option<&Session<Match>> {
        if let Source::Live(session) = &self.source {
            Some(session)
        } else {
            None
        }
    }

    pub fn player(&self) -> Option<u8> {
        self.session()?
            .player()
            .filter(|player| usize::from(*player) < self.world().players().len())
    }

    pub fn looks(&self, name: &str) -> Looks {
        let mut looks = self.looks.get(name).cloned().unwrap_or_default();
        if looks.title.is_empty() {
            looks.title = GString::from(name).capitalize();
        }
        looks
    }

    pub fn view_as(&mut self, viewer: Option<u8>) {
        self.witness
            .picture
            .restart(self.source.battle().world(), viewer);
    }

    pub fn status(&self) -> Status {
        match &self.source {
            Source::Live(session) => session.status(),
            Source::Replay(viewing) if viewing.is_paused => Status::Paused(u8::MAX),
            Source::Replay(_) => Status::Running,
        }
    }

    /// How far to draw from the tick before to the latest.
    pub fn fraction(&self) -> f32 {
        match &self.source {
            Source::Live(session) => session.fraction(),
            Source::Replay(viewing) => {
                (viewing.time - f64::from(viewing.playback.tick())).clamp(0.0, 1.0) as f32
            }
        }
    }

    /// Runs one tick now. It is for a match on one machine, or a replay.
    pub fn step(&mut self) {
        let start = Instant::now();
        let has_run = match &mut self.source {
            Source::Live(session) => session.status() != Status::Closed && session.step(),
            Source::Replay(viewing) => viewing.playback.step(),
        };
        if has_run {
            self.witness.see(self.source.battle());
            self.tick_cost = start.elapsed();
        }
        if let Source::Replay(viewing) = &mut self.source {
            viewing.time = viewing.time.max(viewing.playback.tick().into());
        }
    }

    /// Lets time pass.
    pub fn update(&mut self, passed: Duration) {
        self.clock += passed;
        let start = Instant::now();
        match &mut self.source {
            Source::Live(session) => {
                let mut count = 0;
                self.connection
                    .iter_mut()
                    .for_each(|connection| connection.receive(session));
                session.update(self.clock, |battle| {
                    self.witness.see(battle);
                    count += 1;
                });
                self.tick_cost = start.elapsed().checked_div(count).unwrap_or(self.tick_cost);
                self.connection
                    .iter_mut()
                    .for_each(|connection| connection.send(session));
            }
            Source::Replay(viewing) if viewing.is_seeking => self.seek_on(Some(start + SEEK_TIME)),
            Source::Replay(viewing) if !viewing.is_paused => {
                let (tick, [_, last]) = (viewing.playback.tick(), viewing.playback.tape().span());
                let time = (viewing.time + passed.as_secs_f64() * f64::from(TICK_RATE))
                    .min(f64::from(last) + 0.999);
                // Time that a slow machine cannot play is dropped.
                let due = (time as u32).saturating_sub(tick);
                let mut played = 0;
                while played < due && (played == 0 || start.elapsed() < SEEK_TIME * 2) {
                    self.step();
                    played += 1;
                }
                if let Source::Replay(viewing) = &mut self.source {
                    viewing.time = time - f64::from(due - played);
                }
            }
            Source::Replay(_) => {}
        }
    }

    /// Goes on toward the time that a replay was sent to.
    pub fn seek_on(&mut self, until: Option<Instant>) {
        if let Source::Replay(viewing) = &mut self.source {
            while viewing.is_seeking && until.is_none_or(|until| Instant::now() < until) {
                viewing.is_seeking = !viewing.playback.seek(viewing.time as u32, 8);
            }
            self.witness.calm_at = Default::default();
            self.view_as(self.witness.picture.viewer);
        }
    }

    pub fn leave(&mut self) {
        if let Source::Live(session) = &mut self.source
            && session.status() != Status::Closed
        {
            session.leave();
            self.connection
                .iter_mut()
                .for_each(|connection| connection.send(session));
            self.witness.signals.push(DueSignal::new(
                "session_ended",
                session.player(),
                "you left",
            ));
        }
    }

    /// The signals that are due.
    pub fn take_signals(&mut self) -> Vec<DueSignal> {
        let notices = if let Source::Live(session) = &mut self.source {
            session.take_notices()
        } else {
            Vec::new()
        };
        let mut signals = Vec::new();
        for notice in notices {
            signals.extend(match notice {
                Notice::Joined(player, name) => Some(DueSignal::new("player_joined", player, name)),
                Notice::Left(player, name, reason) => Some(DueSignal::new(
                    "player_left",
                    player,
                    format!("{name}: {reason}"),
                )),
                Notice::Refused(name, reason) => Some(DueSignal::new(
                    "peer_refused",
                    None,
                    format!("{name}: {reason}"),
                )),
                Notice::Status(status) => Some(DueSignal::new("status_changed", cause(status), "")),
                Notice::Closed(reason) => {
                    Some(DueSignal::new("session_ended", self.player(), reason))
                }
                Notice::Desync(report) => Some(DueSignal::new(
                    "desynced",
                    report.player,
                    self.file(&report),
                )),
                Notice::Loaded => {
                    let is_first = !std::mem::replace(&mut self.has_state, true);
                    self.view_as(if is_first {
                        self.player()
                    } else {
                        self.witness.picture.viewer
                    });
                    None
                }
                _ => None,
            });
        }
        // A healed guest runs ticks again, unseen.
        if self.witness.picture.tick != self.world().tick() {
            self.view_as(self.witness.picture.viewer);
        }
        if self.has_state
            && !matches!(self.status(), Status::Waiting | Status::Closed)
            && !std::mem::replace(&mut self.has_started, true)
        {
            signals.push(DueSignal::new("match_started", self.player(), ""));
        }
        signals.append(&mut self.witness.signals);
        signals
    }

    /// Writes a report, and returns what to say of it.
    fn file(&self, report: &Desync) -> String {
        let now = Time::singleton().get_unix_time_from_system() as u64;
        let who = self
            .player()
            .map_or("spectator".into(), |player| format!("player{player}"));
        let path = ProjectSettings::singleton()
            .globalize_path(&format!(
                "user://desyncs/{now}-tick{}-{who}-{:08x}.desync",
                report.tick,
                RandomState::new().hash_one(0) as u32
            ))
            .to_string();
        match super::replays::write(&path, &report.save()) {
            Ok(()) => format!("{report}. The report is {path}"),
            Err(error) => format!("{report}. The report cannot be written to {path}: {error}"),
        }
    }
}

impl Source {
    fn battle(&self) -> &Match {
        match self {
            Self::Live(session) => session.game(),
            Self::Replay(viewing) => viewing.playback.game(),
        }
    }
}

/// The player whom everyone waits for.
pub fn cause(status: Status) -> Option<u8> {
    match status {
        Status::Paused(player) | Status::Stalled(player) | Status::Healing(player) => {
            Some(player).filter(|player| *player < 8)
        }
        _ => None,
    }
}
