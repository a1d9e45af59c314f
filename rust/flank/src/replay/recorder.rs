//! Makes a replay.

use flank_core::envelope::{append, deflate};

use super::{Reel, Replay, SIMULATION_VERSION};
use crate::{SaveLabel, Sim};

const KEYFRAME_SECONDS: u32 = 5;
/// A recording ends at this many bytes.
const MOST_BYTES: usize = 256 << 20;

/// Records a simulation that decides: one that is offline, or a server's.
pub struct Recorder {
    replay: Replay,
    /// Those of the last reel.
    inputs: Vec<u8>,
    has_new_level: bool,
    bytes: usize,
    tick: u64,
}

impl Recorder {
    /// Begins between two ticks.
    pub fn start(sim: &mut Sim, label: SaveLabel) -> Self {
        let replay = Replay {
            label,
            simulation_version: SIMULATION_VERSION,
            rate: sim.settings().tick_rate,
            reels: Vec::new(),
        };
        let mut recorder = Self {
            replay,
            inputs: Vec::new(),
            has_new_level: true,
            bytes: 0,
            tick: sim.tick(),
        };
        sim.turn_journal(true);
        recorder.add_keyframe(sim, false);
        recorder
    }

    /// Whether it has reached 256 MiB, and takes no more.
    pub fn is_full(&self) -> bool {
        self.bytes >= MOST_BYTES
    }

    /// Takes in what has happened. Call it after each tick.
    pub fn add(&mut self, sim: &mut Sim) {
        if self.is_full() || sim.is_mid_tick() {
            return;
        }
        let journal = sim.turn_journal(true).filter(|journal| !journal.is_cut);
        let ticks = sim
            .tick()
            .wrapping_sub(std::mem::replace(&mut self.tick, sim.tick()));
        let Some((journal, reel)) = journal
            .filter(|_| ticks < u64::from(super::REEL_TICKS / 2))
            .zip(self.replay.reels.last_mut())
        else {
            self.has_new_level = true;
            return self.add_keyframe(sim, true);
        };
        for input in &journal.inputs {
            self.has_new_level |= input.alters_level();
            append(input, &mut self.inputs);
        }
        reel.ticks += ticks as u32;
        if reel.ticks >= KEYFRAME_SECONDS * self.replay.rate.per_second() {
            self.add_keyframe(sim, false);
        }
    }

    fn add_keyframe(&mut self, sim: &mut Sim, is_cut: bool) {
        if let Some(reel) = self.replay.reels.last_mut() {
            reel.inputs = deflate(&std::mem::take(&mut self.inputs)).into();
            self.bytes += reel.inputs.len()
                + reel.save.len()
                + reel.level.as_ref().map_or(0, |level| level.len());
        }
        self.replay.reels.push(Reel {
            level: std::mem::take(&mut self.has_new_level)
                .then(|| deflate(&sim.save_level()).into()),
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
    pub fn finish(mut self, sim: &mut Sim) -> Replay {
        self.add(sim);
        if !self.is_full() && !self.inputs.is_empty() {
            self.add_keyframe(sim, false);
        }
        sim.turn_journal(false);
        self.replay
    }
}
