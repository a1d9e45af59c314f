//! Plays a replay.

use super::outline::Outline;
use super::track::TrackPlayer;
use crate::Actor;
use crate::formats::FIRST_VERSION;
use flank_core::envelope::{FileError, decode_all, inflate};

use super::{Reel, Replay, SIMULATION_VERSION};
use crate::Kernel;
use crate::kernel::Input;

/// Keyframes can follow each other with no tick between. A step passes so many at most, so that no file can stall it.
const KEYFRAMES_A_STEP: usize = 8;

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
    /// With this, the reel is shown from its track, and its inputs are not run.
    track: Option<TrackPlayer>,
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
            track: None,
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

    /// Whether it was recorded under these rules. If not, it plays from its track. One of the first release has none, so its
    /// inputs are run under today's rules, and it is set right at each keyframe.
    pub fn has_same_rules(&self) -> bool {
        self.replay.simulation_version == SIMULATION_VERSION
    }

    /// The first keyframe that the ticks before did not lead to. It went on from that keyframe.
    ///
    /// Hashes of an earlier release mean nothing today, so its replay has parted when the actors differ in who is there,
    /// in health, or by more than half a metre.
    pub fn parted_at(&self) -> Option<u64> {
        self.parted_at
    }

    /// Whether it shows what was recorded, in place of running the inputs. It does so under other rules, after it has parted,
    /// and for what a client has recorded.
    pub fn is_on_track(&self) -> bool {
        self.track.is_some()
    }

    fn read_track(&self, reel: usize) -> Result<Option<TrackPlayer>, FileError> {
        let Reel {
            track,
            is_from_client,
            ..
        } = &self.replay.reels[reel];
        let is_end = reel + 1 == self.replay.reels.len();
        // The last keyframe is left exactly as it was saved.
        let is_needed =
            *is_from_client || (!is_end && (!self.has_same_rules() || self.parted_at.is_some()));
        let read = |bytes| TrackPlayer::new(&inflate(bytes)?, &self.replay.columns);
        track
            .as_deref()
            .filter(|_| is_needed)
            .map(|bytes| read(bytes))
            .transpose()
    }

    fn read_inputs(&self, reel: usize) -> Result<Vec<Input>, FileError> {
        let bytes = || inflate(&self.replay.reels[reel].inputs);
        let mut inputs = match (self.replay.simulation_version, *FIRST_VERSION) {
            (1, Some(first)) => (first.inputs)(&bytes()?)?,
            (SIMULATION_VERSION, _) => decode_all("inputs", &bytes()?)?,
            _ => Vec::new(),
        };
        inputs.reverse();
        Ok(inputs)
    }

    fn open(&mut self, sim: &mut Kernel, reel: usize) -> Result<(), FileError> {
        let reels = &self.replay.reels;
        let mut track = self.read_track(reel)?;
        let inputs = if track.is_some() {
            Vec::new()
        } else {
            self.read_inputs(reel)?
        };
        let mut next = sim.clone();
        let differs = |reel: &Reel| reel.level.is_some() || reel.level_changes.is_some();
        let level = reels[..=reel].iter().rposition(differs);
        next.seal(false);
        if level != self.level {
            build_level(&reels[..=reel], &mut next)?;
        }
        next.load(&inflate(&reels[reel].save)?)?;
        next.seal(true);
        if let Some(track) = &mut track {
            track.begin(&mut next);
        }
        *sim = next;
        self.reel = reel;
        self.played = 0;
        self.inputs = inputs;
        self.level = level;
        self.track = track;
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
        if self.played < self.replay.reels[self.reel].ticks {
            match &mut self.track {
                Some(track) => track.step(sim),
                None => self.redo(sim),
            }
            self.played += 1;
        }
        let mut has_jumped = false;
        for _ in 0..KEYFRAMES_A_STEP {
            if self.is_over() || self.played < self.replay.reels[self.reel].ticks {
                break;
            }
            has_jumped |= if self.is_on_track() {
                self.leave_track(sim)?
            } else {
                self.leave_inputs(sim)?
            };
        }
        Ok(has_jumped)
    }

    /// Goes on to the next keyframe, which the track has led up to. Says whether that is a jump.
    fn leave_track(&mut self, sim: &mut Kernel) -> Result<bool, FileError> {
        let events: Vec<_> = sim.drain_events().collect();
        self.open(sim, self.reel + 1)?;
        let is_cut = self.replay.reels[self.reel].is_cut;
        if !is_cut {
            sim.as_spectator(|_| events);
        }
        Ok(is_cut)
    }

    /// Goes on to the next reel, from its keyframe unless the inputs have led to that. Says whether it has jumped.
    fn leave_inputs(&mut self, sim: &mut Kernel) -> Result<bool, FileError> {
        self.redo(sim);
        let Reel { hash, is_cut, .. } = self.replay.reels[self.reel + 1];
        if self.has_same_rules() && !is_cut {
            if !sim.is_mid_tick() && sim.state_hash() == hash {
                self.inputs = self.read_inputs(self.reel + 1)?;
                self.reel += 1;
                self.played = 0;
                return Ok(false);
            }
            self.parted_at = self.parted_at.or(Some(self.position()));
        }
        let played = Outline::of(sim);
        self.open(sim, self.reel + 1)?;
        if self.replay.simulation_version < SIMULATION_VERSION
            && !is_cut
            && !played.is_like(&Outline::of(sim))
        {
            self.parted_at = self.parted_at.or(Some(self.position()));
        }
        Ok(true)
    }

    /// Goes to the state after so many ticks, or to the end. The events on the way are dropped.
    pub fn seek(&mut self, sim: &mut Kernel, position: u64) -> Result<(), FileError> {
        let (mut reel, mut left) = (0, position);
        while reel + 1 < self.replay.reels.len() && left >= self.replay.reels[reel].ticks.into() {
            (reel, left) = (reel + 1, left - u64::from(self.replay.reels[reel].ticks));
        }
        self.open(sim, reel)?;
        if self.is_over() {
            return Ok(());
        }
        for _ in 0..left {
            self.step(sim)?;
            sim.drain_events().for_each(drop);
        }
        Ok(())
    }

    /// Ends it, and leaves the simulation to be played on from here. In a match, every person's seat goes to a bot.
    pub fn take_over(self, sim: &mut Kernel) {
        sim.seal(false);
        if self.is_on_track() {
            for id in sim.actors().map(|(id, ..)| id).collect::<Vec<_>>() {
                sim.remake_actor(id, Actor::stop_being_replica);
            }
        }
        sim.call_each(|it| it.take_over, |sim, take_over| take_over(sim));
    }
}
