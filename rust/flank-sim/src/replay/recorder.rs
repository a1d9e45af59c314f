//! Makes a replay.

use flank_core::envelope::{append, deflate};

use super::level_changes::LevelChanges;
use super::{Reel, Replay, SIMULATION_VERSION};
use crate::{Kernel, SaveLabel};

const KEYFRAME_SECONDS: u32 = 5;

/// Records a simulation that decides: one that is offline, or a server's.
pub struct Recorder {
    replay: Replay,
    /// Those of the last reel.
    inputs: Vec<u8>,
    /// `None` when the inputs do not say what has become of the level.
    level_changes: Option<LevelChanges>,
    bytes: usize,
    most_bytes: usize,
    tick: u64,
}

impl Recorder {
    /// The size at which a recording ends, unless it is given a lower limit.
    pub const MOST_BYTES: usize = 256 << 20;

    /// Begins between two ticks.
    pub fn start(sim: &mut Kernel, label: SaveLabel) -> Self {
        let replay = Replay {
            label,
            simulation_version: SIMULATION_VERSION,
            rate: sim.settings().tick_rate,
            reels: Vec::new(),
        };
        let mut recorder = Self {
            replay,
            inputs: Vec::new(),
            level_changes: None,
            bytes: 0,
            most_bytes: Self::MOST_BYTES,
            tick: sim.tick(),
        };
        sim.turn_journal(true);
        recorder.add_keyframe(sim, false);
        recorder
    }

    /// Has it end at the first keyframe after so many bytes.
    pub fn with_limit(self, bytes: usize) -> Self {
        Self {
            most_bytes: bytes.clamp(1, Self::MOST_BYTES),
            ..self
        }
    }

    /// Whether it has reached its limit, and takes no more. What it has so far is still a whole replay.
    pub fn is_full(&self) -> bool {
        self.bytes >= self.most_bytes
    }

    /// Takes in what has happened. Call it after each tick.
    pub fn add(&mut self, sim: &mut Kernel) {
        if self.is_full() || sim.is_mid_tick() {
            return;
        }
        let journal = sim.turn_journal(true);
        let ticks = sim
            .tick()
            .wrapping_sub(std::mem::replace(&mut self.tick, sim.tick()));
        let has_jumped = ticks >= u64::from(super::REEL_TICKS / 2);
        // A load says that it has cut. Any other jump means that the simulation was swapped for another.
        let journal = journal.filter(|journal| journal.is_cut || !has_jumped);
        match journal.as_ref().zip(self.level_changes.as_mut()) {
            Some((journal, changes)) => journal.inputs.iter().for_each(|input| changes.add(input)),
            None => self.level_changes = None,
        }
        let Some((journal, reel)) = journal
            .filter(|journal| !journal.is_cut)
            .zip(self.replay.reels.last_mut())
        else {
            return self.add_keyframe(sim, true);
        };
        for input in &journal.inputs {
            append(input, &mut self.inputs);
        }
        reel.ticks += ticks as u32;
        if reel.ticks >= KEYFRAME_SECONDS * self.replay.rate.per_second() {
            self.add_keyframe(sim, false);
        }
    }

    fn add_keyframe(&mut self, sim: &mut Kernel, is_cut: bool) {
        if let Some(reel) = self.replay.reels.last_mut() {
            reel.inputs = deflate(&std::mem::take(&mut self.inputs)).into();
            self.bytes += reel.inputs.len()
                + reel.save.len()
                + reel.level.as_ref().map_or(0, |level| level.len())
                + reel
                    .level_changes
                    .as_ref()
                    .map_or(0, |changes| changes.len());
        }
        let changes = self.level_changes.replace(LevelChanges::default());
        self.replay.reels.push(Reel {
            level: changes.is_none().then(|| deflate(&sim.save_level()).into()),
            level_changes: changes.and_then(LevelChanges::finish).map(Into::into),
            save: deflate(&sim.save()).into(),
            hash: sim.state_hash(),
            is_cut,
            ticks: 0,
            inputs: deflate(&[]).into(),
        });
        if self.is_full() {
            sim.turn_journal(false);
        }
    }

    /// Ends it, between two ticks.
    pub fn finish(mut self, sim: &mut Kernel) -> Replay {
        self.add(sim);
        if !self.is_full() && !self.inputs.is_empty() {
            self.add_keyframe(sim, false);
        }
        sim.turn_journal(false);
        self.replay
    }
}
