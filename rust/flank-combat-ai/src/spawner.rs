//! A place that sends enemies in waves.

use easy_ext::ext;
use flank_core::limits::SECONDS;
use flank_core::{Invalid, Key};
use flank_sim::{CommandError, CustomEvent, CustomFixture, Kernel, register};
use flank_world::Pose;
use flank_world::tuning::{Any, Sound};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{CombatAiState, Reinforcements, WaveEntry, WaveQueue};

flank_world::tuning! {
    /// Sends waves of enemies, each when the one before has fallen.
    Spawner {
        /// Where they come out, unless it has points.
        pose: Pose = Pose::default(), Sound;
        /// Where they can come out. They take turns at those that no enemy of theirs sees.
        points: Vec<Pose> = Vec::new(), Sound;
        /// What the waves are made of.
        entries: Vec<WaveEntry> = Vec::new(), Sound;
        /// How many waves it sends. With 0 there is no end.
        waves: u32 = 3, 0..=100_000;
        /// The most of them who stand at once.
        max_alive: u32 = 10, 1..=4096;
        /// The time from one of a wave to the next.
        interval_seconds: f32 = 1.0, SECONDS;
        /// The time between two waves.
        break_seconds: f32 = 6.0, SECONDS;
        /// How long the dead lie before they are taken away.
        corpse_seconds: f32 = 10.0, SECONDS;
        /// Whether it begins by itself.
        starts_by_itself: bool = true, Any;
        /// Whether those whom it sends know where their enemies are. If not, they stand guard where they come out.
        hunts: bool = true, Any;
    }
}

impl CustomFixture for Spawner {
    const NAME: &'static str = "spawner";
}

register!(fixture Spawner);

/// What a spawner reports. Each has its key first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SpawnerEvent {
    /// The wave of this number has begun.
    WaveStarted(Key, u32),
    /// It has sent the actor of this key.
    Spawned(Key, Key),
    /// All of the wave of this number have fallen.
    WaveCleared(Key, u32),
    /// So has the last wave.
    Finished(Key),
    /// It has stopped, since none of its points has a floor with room to stand.
    Blocked(Key),
}

impl CustomEvent for SpawnerEvent {
    const NAME: &'static str = "spawner";

    fn is_lasting(&self) -> bool {
        !matches!(self, Self::Spawned(..))
    }
}

register!(event SpawnerEvent);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    /// It has never been started or stopped.
    #[default]
    New,
    Stopped,
    Sending,
    Break,
    Finished,
}

/// What clients are told of a spawner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    phase: Phase,
    wave: u32,
    enemies_left: u32,
}

/// How far a spawner has got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SpawnerState {
    pub(crate) progress: Progress,
    queue: WaveQueue,
    /// When the next of the wave comes, or the next wave.
    due: u64,
    sent: Reinforcements,
}

impl SpawnerState {
    /// The number of the latest wave, or 0 before the first.
    pub fn wave(&self) -> u32 {
        self.progress.wave
    }

    /// Those of that wave who stand, or have yet to come.
    pub fn enemies_left(&self) -> u32 {
        self.progress.enemies_left
    }

    /// Whether it is sending a wave, or waiting to send the next.
    pub fn is_running(&self) -> bool {
        matches!(self.progress.phase, Phase::Sending | Phase::Break)
    }

    /// Whether its last wave has fallen.
    pub fn is_finished(&self) -> bool {
        self.progress.phase == Phase::Finished
    }

    /// The keys of those whom it has sent and not yet taken away. A client is not told them.
    pub fn actors(&self) -> impl Iterator<Item = &Key> {
        self.sent.keys()
    }

    pub(crate) fn check_stored(&self) -> Result<(), Invalid> {
        self.sent.check_stored()?;
        self.queue.check_stored()
    }

    fn begin_wave(&mut self, sim: &mut Kernel, key: &Key, spawner: &Spawner) {
        self.progress.wave = self.progress.wave.saturating_add(1);
        self.progress.phase = Phase::Sending;
        self.queue = WaveQueue::new(&spawner.entries, self.progress.wave, sim.rules().wave_scale);
        sim.raise(SpawnerEvent::WaveStarted(key.clone(), self.progress.wave));
    }

    fn end_wave(&mut self, sim: &mut Kernel, key: &Key, spawner: &Spawner) {
        sim.raise(SpawnerEvent::WaveCleared(key.clone(), self.progress.wave));
        self.progress.phase = Phase::Break;
        self.due = sim.clock().after(spawner.break_seconds);
        let has_end = spawner.waves > 0 && !sim.rules().has_endless_waves;
        if has_end && self.progress.wave >= spawner.waves {
            self.progress.phase = Phase::Finished;
            sim.raise(SpawnerEvent::Finished(key.clone()));
        }
    }

    /// Sends the next of the wave, unless there is no room at the point.
    fn send(&mut self, sim: &mut Kernel, key: &Key, spawner: &Spawner) -> Option<()> {
        let mut queue = self.queue.clone();
        let enemy = spawner
            .entries
            .get(queue.pop()?)
            .map(|entry| entry.enemy.clone());
        let Some(enemy) = enemy else {
            // The spawner was retuned, and has that entry no more.
            self.queue = queue;
            return None;
        };
        let turn = self.sent.take_turn() as usize;
        let Some(point) = choose_point(sim, spawner, enemy.team, turn) else {
            self.progress.phase = Phase::Stopped;
            sim.raise(SpawnerEvent::Blocked(key.clone()));
            return None;
        };
        let feet = sim.room_near(point.position, None)?;
        let pose = Pose::at(feet).turned(point.yaw());
        let actor = self.sent.send(sim, key, enemy, pose, spawner.hunts)?;
        self.queue = queue;
        sim.raise(SpawnerEvent::Spawned(key.clone(), actor));
        Some(())
    }

    /// Whether it has anything to do in this tick but count.
    fn is_due(&self, sim: &Kernel, spawner: &Spawner, standing: u32) -> bool {
        let has_waited = sim.tick >= self.due;
        match self.progress.phase {
            Phase::New => {
                let rules = sim.rules();
                (spawner.starts_by_itself || rules.has_endless_waves)
                    && !spawner.entries.is_empty()
                    && !rules.is_truce
            }
            Phase::Break => has_waited,
            Phase::Sending if self.queue.remaining() == 0 => standing == 0,
            Phase::Sending => has_waited && standing < spawner.max_alive,
            Phase::Stopped | Phase::Finished => false,
        }
    }

    fn step(&mut self, sim: &mut Kernel, key: &Key) -> Option<()> {
        let corpse_seconds = sim.fixtures.find::<Spawner>(key)?.corpse_seconds;
        let mut standing = self.sent.count_standing(sim, corpse_seconds);
        let spawner = sim.fixtures.find::<Spawner>(key)?;
        if self.is_due(sim, spawner, standing) {
            let spawner = spawner.clone();
            if self.progress.phase != Phase::Sending {
                self.begin_wave(sim, key, &spawner);
            } else if self.queue.remaining() == 0 {
                self.end_wave(sim, key, &spawner);
            } else {
                self.due = sim.clock().after(spawner.interval_seconds);
                standing += u32::from(self.send(sim, key, &spawner).is_some());
            }
        }
        self.progress.enemies_left = standing.saturating_add(self.queue.remaining());
        Some(())
    }
}

/// The floor of the point whose turn it is, or of the next that no enemy of a team sees. One that is buried or over nothing is passed over.
fn choose_point(sim: &mut Kernel, spawner: &Spawner, team: i32, turn: usize) -> Option<Pose> {
    let mut points = spawner.points.clone();
    points.extend(points.is_empty().then_some(spawner.pose));
    let first = turn % points.len();
    points.rotate_left(first);
    let on_floor = |point: Pose| {
        Some(Pose {
            position: sim.nearest_floor(point.position)?,
            ..point
        })
    };
    let points: Vec<_> = points.into_iter().filter_map(on_floor).collect();
    let is_unseen = |point: &&Pose| {
        let mut enemies = sim.actors().filter(|(.., it)| {
            !it.is_down() && sim.settings.is_hostile(team, it.definition().team)
        });
        enemies
            .all(|(.., enemy)| !sim.is_line_clear(enemy.eye_position(), point.position + Vec3::Y))
    };
    points.iter().find(is_unseen).or(points.first()).copied()
}

pub(crate) fn step_spawners(sim: &mut Kernel) {
    let mut spawners = std::mem::take(&mut sim.state_mut::<CombatAiState>().spawners);
    for (key, state) in &mut spawners {
        state.step(sim, key);
    }
    sim.state_mut::<CombatAiState>().spawners = spawners;
}

/// Makes the state fit a fixture that was just set or removed. Those whom a removed spawner has sent go with it.
pub(crate) fn refit(sim: &mut Kernel, key: &Key) {
    if sim.fixtures.find::<Spawner>(key).is_some() {
        sim.state_mut::<CombatAiState>()
            .spawners
            .entry(key.clone())
            .or_default();
    } else if stop(sim, key, true).is_ok() {
        sim.state_mut::<CombatAiState>().spawners.remove(key);
    }
}

fn state_of<'a>(sim: &'a mut Kernel, key: &Key) -> Result<&'a mut SpawnerState, CommandError> {
    let spawners = &mut sim.state_mut::<CombatAiState>().spawners;
    spawners
        .get_mut(key)
        .ok_or_else(|| CommandError::unknown("spawner", key))
}

pub(crate) fn start(sim: &mut Kernel, key: &Key) -> Result<(), CommandError> {
    if sim
        .fixtures
        .find::<Spawner>(key)
        .is_some_and(|it| it.entries.is_empty())
    {
        return Err(Invalid::new(
            "enemies",
            "empty",
            "at least one kind, for a spawner to start",
        )
        .into());
    }
    let state = state_of(sim, key)?;
    if !state.is_running() {
        (state.progress.phase, state.progress.wave, state.due) = (Phase::Break, 0, 0);
    }
    Ok(())
}

pub(crate) fn stop(sim: &mut Kernel, key: &Key, clears: bool) -> Result<(), CommandError> {
    let state = state_of(sim, key)?;
    (state.progress.phase, state.queue) = (Phase::Stopped, WaveQueue::default());
    if clears {
        let mut sent = std::mem::take(&mut state.sent);
        sent.recall(sim);
        state_of(sim, key)?.sent = sent;
    }
    Ok(())
}

/// The spawners of a level.
#[ext(SpawnerQueries)]
pub impl Kernel {
    /// How far one has got.
    fn spawner(&self, key: &Key) -> Option<&SpawnerState> {
        self.state::<CombatAiState>().spawners.get(key)
    }

    /// Each, in the order of their keys.
    fn spawners(&self) -> impl Iterator<Item = (&Key, &SpawnerState)> + Clone {
        self.state::<CombatAiState>().spawners.iter()
    }
}
