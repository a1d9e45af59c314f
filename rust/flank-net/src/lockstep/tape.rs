//! The inputs of a match, and playing them again.

use flank_core::envelope::{self, FileError};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{CHECK_TICKS, Game, Input, state};

/// The most states that are kept for rewinding, and the least ticks between them.
const KEYFRAMES: (usize, u32) = (48, 250);
/// The longest tape that is read: a day at 60 ticks a second.
const MOST_TICKS: u32 = 5_184_000;

/// Every input of a match, and a hash for each 100 ticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tape {
    /// A guest's starts with the state that it was sent.
    start: Option<ByteBuf>,
    first_tick: u32,
    last_tick: u32,
    /// With their ticks, in order.
    inputs: Vec<(u32, Input)>,
    hashes: Vec<(u32, u64)>,
}

impl Tape {
    /// The ticks that had run at its start, and at its end.
    pub fn span(&self) -> [u32; 2] {
        [self.first_tick, self.last_tick]
    }

    /// Each input with its tick.
    pub fn inputs(&self) -> &[(u32, Input)] {
        &self.inputs
    }

    /// The tape, compressed.
    pub fn pack(&self) -> Vec<u8> {
        envelope::deflate(&envelope::encode(self))
    }

    /// Reads what [`Tape::pack`] made.
    pub fn unpack(bytes: &[u8]) -> Result<Self, FileError> {
        let tape: Self = envelope::decode("tape", &envelope::inflate(bytes)?)?;
        let is_sound = tape.first_tick <= tape.last_tick
            && tape.last_tick <= MOST_TICKS
            && tape.inputs.is_sorted_by_key(|(tick, _)| *tick)
            && tape.hashes.is_sorted();
        is_sound
            .then_some(tape)
            .ok_or_else(|| FileError::Damaged("its ticks are out of order".into()))
    }

    pub(super) fn bundle(&self, tick: u32) -> Vec<Input> {
        let from = self.inputs.partition_point(|(at, _)| *at < tick);
        self.inputs[from..]
            .iter()
            .take_while(|(at, _)| *at == tick)
            .map(|(_, input)| input.clone())
            .collect()
    }

    pub(super) fn add(&mut self, tick: u32, bundle: &[Input]) {
        self.inputs
            .extend(bundle.iter().map(|input| (tick, input.clone())));
        self.last_tick = tick.saturating_add(1);
    }

    pub(super) fn note_hash(&mut self, tick: u32, hashes: &[u64]) {
        self.hashes.push((tick, envelope::hash(&hashes)));
    }

    pub(super) fn start_at(&mut self, tick: u32, state: Vec<u8>) {
        *self = Self {
            start: Some(state.into()),
            first_tick: tick,
            last_tick: tick,
            ..Self::default()
        };
    }

    /// Forgets what came after a tick whose state was wrong, and notes the right hashes.
    pub(super) fn rewind(&mut self, tick: u32, hashes: &[u64]) {
        self.inputs.retain(|(at, _)| *at < tick);
        self.hashes.retain(|(at, _)| *at < tick);
        self.note_hash(tick, hashes);
        self.last_tick = tick;
    }
}

/// Plays a tape, forward and back.
pub struct Playback<G> {
    tape: Tape,
    game: G,
    tick: u32,
    /// In the order of their ticks. The first is the start.
    keyframes: Vec<(u32, G)>,
    parted_at: Option<u32>,
}

impl<G: Game> Playback<G> {
    /// `game` is as the match was set up.
    pub fn new(mut game: G, tape: Tape) -> Result<Self, FileError> {
        tape.start
            .iter()
            .try_for_each(|start| state::load(&mut game, start))?;
        Ok(Self {
            tick: tape.first_tick,
            keyframes: vec![(tape.first_tick, game.clone())],
            tape,
            game,
            parted_at: None,
        })
    }

    /// The game, as far as it has been played.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// What it plays.
    pub fn tape(&self) -> &Tape {
        &self.tape
    }

    /// The first compared tick, so far, whose hash is not the recorded one. The rules have changed since.
    pub fn parted_at(&self) -> Option<u32> {
        self.parted_at
    }

    /// Runs a tick. At the end it returns false.
    pub fn step(&mut self) -> bool {
        if self.tick >= self.tape.last_tick {
            return false;
        }
        self.game.step(&self.tape.bundle(self.tick));
        self.tick += 1;
        if self.tick.is_multiple_of(CHECK_TICKS) && self.parted_at.is_none() {
            let recorded = self
                .tape
                .hashes
                .binary_search_by_key(&self.tick, |(tick, _)| *tick);
            self.parted_at = recorded
                .is_ok_and(|at| self.tape.hashes[at].1 != state::state_hash(&self.game))
                .then_some(self.tick);
        }
        let gap =
            ((self.tape.last_tick - self.tape.first_tick) / KEYFRAMES.0 as u32).max(KEYFRAMES.1);
        if self
            .keyframes
            .last()
            .is_some_and(|(tick, _)| self.tick >= tick + gap)
        {
            self.keyframes.push((self.tick, self.game.clone()));
        }
        true
    }

    /// Goes toward a tick, by at most so many steps. Returns whether it is there, or at the nearer end.
    pub fn seek(&mut self, tick: u32, most_steps: u32) -> bool {
        let tick = tick.clamp(self.tape.first_tick, self.tape.last_tick);
        if let Some((at, game)) = self
            .keyframes
            .iter()
            .rfind(|(at, _)| *at <= tick)
            .filter(|(at, _)| tick < self.tick || *at > self.tick)
        {
            (self.tick, self.game) = (*at, game.clone());
        }
        for _ in 0..(tick - self.tick).min(most_steps) {
            self.step();
        }
        self.tick == tick
    }
}
