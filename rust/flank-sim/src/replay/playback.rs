//! Plays a replay.

use crate::formats::FIRST_VERSION;
use flank_core::envelope::{FileError, decode_all, inflate};

use super::{Reel, Replay, SIMULATION_VERSION};
use crate::Kernel;
use crate::kernel::Input;

/// Runs a simulation through a replay. Meanwhile nothing else changes that: see [`Kernel::is_replaying`].
///
/// Pausing is not calling [`Playback::step`], and speed is how often it is called.
pub struct Playback {
    replay: Replay,
    reel: usize,
    /// The ticks of that reel that have run, and its inputs that have not, the next one last.
    played: u32,
    inputs: Vec<Input>,
    /// The reel whose level the simulation has, unchanged.
    level: Option<usize>,
    parted_at: Option<u64>,
}

/// Gives a simulation the level of the last of these keyframes.
fn build_level(reels: &[Reel], sim: &mut Kernel) -> Result<(), FileError> {
    let whole = reels.iter().rposition(|reel| reel.level.is_some());
    for reel in &reels[whole.unwrap_or_default()..] {
        if let Some(bytes) = &reel.level {
            sim.take_level(&inflate(bytes)?)?;
        }
        if let Some(bytes) = &reel.level_changes {
            let inputs: Vec<Input> = decode_all("level_changes", &inflate(bytes)?)?;
            for input in inputs.iter().filter(|input| input.alters_level()) {
                sim.redo(input);
            }
        }
    }
    Ok(())
}

impl Playback {
    /// Puts a simulation at the start, in the recorded level. Add a game's own systems to it first.
    /// After an error it is as it was.
    pub fn new(replay: Replay, sim: &mut Kernel) -> Result<Self, FileError> {
        let mut playback = Self {
            replay,
            reel: 0,
            played: 0,
            inputs: Vec::new(),
            level: None,
            parted_at: None,
        };
        playback.open(sim, 0).map(|()| playback)
    }

    /// What it plays.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// How many ticks in it is.
    pub fn position(&self) -> u64 {
        self.replay.reels[..self.reel]
            .iter()
            .map(|reel| u64::from(reel.ticks))
            .sum::<u64>()
            + u64::from(self.played)
    }

    /// Whether it has reached the end.
    pub fn is_over(&self) -> bool {
        self.reel + 1 == self.replay.reels.len()
    }

    /// Whether it was recorded under these rules. One of an earlier release is played under today's, and
    /// set right at each keyframe. One of a later release shows only its keyframes, each until the next.
    pub fn has_same_rules(&self) -> bool {
        self.replay.simulation_version == SIMULATION_VERSION
    }

    /// The first keyframe that the ticks before did not lead to. It went on from that keyframe.
    pub fn parted_at(&self) -> Option<u64> {
        self.parted_at
    }

    fn read_inputs(&self, reel: usize) -> Result<Vec<Input>, FileError> {
        let bytes = || inflate(&self.replay.reels[reel].inputs);
        let mut inputs = match (self.replay.simulation_version, *FIRST_VERSION) {
            (1, Some(first)) => (first.inputs)(&bytes()?)?,
            (2..=SIMULATION_VERSION, _) => decode_all("inputs", &bytes()?)?,
            _ => Vec::new(),
        };
        inputs.reverse();
        Ok(inputs)
    }

    fn open(&mut self, sim: &mut Kernel, reel: usize) -> Result<(), FileError> {
        let (reels, inputs, mut next) = (&self.replay.reels, self.read_inputs(reel)?, sim.clone());
        let differs = |reel: &Reel| reel.level.is_some() || reel.level_changes.is_some();
        let level = reels[..=reel].iter().rposition(differs);
        next.seal(false);
        if level != self.level {
            build_level(&reels[..=reel], &mut next)?;
        }
        next.load(&inflate(&reels[reel].save)?)?;
        next.seal(true);
        (*sim, self.reel, self.played, self.inputs, self.level) = (next, reel, 0, inputs, level);
        Ok(())
    }

    /// Redoes inputs until a tick has ended, or none is left.
    fn redo(&mut self, sim: &mut Kernel) {
        sim.seal(false);
        while let Some(input) = self.inputs.pop() {
            self.level = self.level.filter(|_| !input.alters_level());
            if sim.redo(&input) {
                break;
            }
        }
        sim.seal(true);
    }

    /// Plays one tick, whose events are then in [`Kernel::drain_events`]. Says whether the state jumped to a keyframe.
    pub fn step(&mut self, sim: &mut Kernel) -> Result<bool, FileError> {
        let mut has_jumped = false;
        if self.played < self.replay.reels[self.reel].ticks {
            self.redo(sim);
            self.played += 1;
        }
        while !self.is_over() && self.played == self.replay.reels[self.reel].ticks {
            self.redo(sim);
            let next = &self.replay.reels[self.reel + 1];
            let should_agree = self.has_same_rules() && !next.is_cut;
            if should_agree && !sim.is_mid_tick() && sim.state_hash() == next.hash {
                (self.inputs, self.reel, self.played) =
                    (self.read_inputs(self.reel + 1)?, self.reel + 1, 0);
            } else {
                self.parted_at = self.parted_at.or(should_agree.then(|| self.position()));
                self.open(sim, self.reel + 1)?;
                has_jumped = true;
            }
        }
        Ok(has_jumped)
    }

    /// Goes to the state after so many ticks, or to the end. The events on the way are dropped.
    pub fn seek(&mut self, sim: &mut Kernel, position: u64) -> Result<(), FileError> {
        let (mut reel, mut left) = (0, position);
        while reel + 1 < self.replay.reels.len() && left >= self.replay.reels[reel].ticks.into() {
            (reel, left) = (reel + 1, left - u64::from(self.replay.reels[reel].ticks));
        }
        self.open(sim, reel)?;
        for _ in 0..if self.is_over() { 0 } else { left } {
            self.step(sim)?;
            sim.drain_events().for_each(drop);
        }
        Ok(())
    }

    /// Ends it, and leaves the simulation to be played on from here. In a match, every person's seat goes to a bot.
    pub fn take_over(self, sim: &mut Kernel) {
        sim.seal(false);
        sim.call_each(|it| it.take_over, |sim, take_over| take_over(sim));
    }
}
