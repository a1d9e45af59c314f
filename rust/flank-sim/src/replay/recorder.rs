//! Makes a replay.

use crate::kernel::Journal;
use flank_core::envelope::{FileError, append, deflate};

use super::Ghost;
use super::level_changes::LevelChanges;
use super::track::{Columns, TrackWriter};
use super::{Reel, Replay, SIMULATION_VERSION};
use crate::{Event, Kernel, SaveLabel};
use flank_core::Key;

const KEYFRAME_SECONDS: u32 = 5;

/// Records a simulation. One that decides gets inputs and a track, and a client's gets a track of what it was told.
pub struct Recorder {
    replay: Replay,
    /// Those of the last reel.
    inputs: Vec<u8>,
    track: TrackWriter,
    /// Those that came since the last tick.
    events: Vec<Event>,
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
            columns: Columns::current(),
        };
        let mut recorder = Self {
            replay,
            inputs: Vec::new(),
            track: TrackWriter::default(),
            events: Vec::new(),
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
        self.add_with_events(sim, &[]);
    }

    /// The same for a client, after each [`Client::run`](crate::net::Client::run) and with the events that it gave.
    #[doc(hidden)]
    pub fn add_with_events(&mut self, sim: &mut Kernel, events: &[Event]) {
        if self.is_full() || sim.is_mid_tick() {
            return;
        }
        self.events.extend_from_slice(events);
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
        // A client corrects its state all the time. Its recording is cut only where its clock jumps.
        let follows = |journal: &Journal| {
            if sim.is_client() {
                ticks <= self.replay.rate.per_second().into()
            } else {
                !journal.is_cut
            }
        };
        let reel = self
            .replay
            .reels
            .last_mut()
            .filter(|reel| reel.is_from_client == sim.is_client());
        let Some((mut journal, reel)) = journal.filter(|journal| follows(journal)).zip(reel) else {
            self.events.clear();
            return self.add_keyframe(sim, true);
        };
        if !sim.is_client() {
            for input in &journal.inputs {
                append(input, &mut self.inputs);
            }
        }
        self.events.append(&mut journal.events);
        if ticks > 0 {
            self.track
                .add(sim, ticks as u32, std::mem::take(&mut self.events));
        }
        reel.ticks += ticks as u32;
        if reel.ticks >= KEYFRAME_SECONDS * self.replay.rate.per_second() {
            self.add_keyframe(sim, false);
        }
    }

    fn add_keyframe(&mut self, sim: &mut Kernel, is_cut: bool) {
        if let Some(reel) = self.replay.reels.last_mut() {
            reel.inputs = deflate(&std::mem::take(&mut self.inputs)).into();
            let track = reel.track.insert(deflate(self.track.bytes()).into()).len();
            self.bytes += track
                + reel.inputs.len()
                + reel.save.len()
                + reel.level.as_ref().map_or(0, |level| level.len())
                + reel
                    .level_changes
                    .as_ref()
                    .map_or(0, |changes| changes.len());
        }
        self.track = TrackWriter::new(sim);
        let changes = self.level_changes.replace(LevelChanges::default());
        self.replay.reels.push(Reel {
            level: changes.is_none().then(|| deflate(&sim.save_level()).into()),
            level_changes: changes.and_then(LevelChanges::finish).map(Into::into),
            save: deflate(&sim.save()).into(),
            hash: sim.state_hash(),
            is_cut,
            ticks: 0,
            inputs: deflate(&[]).into(),
            track: Some(deflate(self.track.bytes()).into()),
            is_from_client: sim.is_client(),
        });
        if self.is_full() {
            sim.turn_journal(false);
        }
    }

    /// The actor of this key in the latest seconds, as for a kill camera. The recording goes on.
    pub fn ghost(&self, key: &Key, seconds: f32) -> Result<Ghost, FileError> {
        let wanted = (seconds * self.replay.rate.per_second() as f32).round() as u64;
        let reels = &self.replay.reels;
        let mut covered = 0;
        let first = reels.iter().rposition(|reel| {
            covered += u64::from(reel.ticks);
            covered >= wanted
        });
        let finished = &reels[first.unwrap_or_default()..reels.len() - 1];
        let mut ghost = self.replay.ghost_in(finished, key)?;
        ghost.read(self.track.bytes(), &self.replay.columns, key)?;
        ghost.keep_last(wanted);
        Ok(ghost)
    }

    /// Ends it, between two ticks.
    pub fn finish(mut self, sim: &mut Kernel) -> Replay {
        self.add(sim);
        let has_ticks = self.replay.reels.last().is_some_and(|reel| reel.ticks > 0);
        if !self.is_full() && !self.events.is_empty() {
            self.track.add(sim, 0, std::mem::take(&mut self.events));
        }
        if !self.is_full() && (has_ticks || !self.inputs.is_empty()) {
            self.add_keyframe(sim, false);
        }
        sim.turn_journal(false);
        self.replay
    }
}
