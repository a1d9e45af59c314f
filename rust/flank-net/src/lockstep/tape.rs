//! The inputs of a match.

use flank_core::envelope::{self, FileError};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Input;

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
    #[doc(hidden)]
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

    /// The state that a guest began with.
    pub(super) fn start(&self) -> Option<&[u8]> {
        self.start.as_deref().map(Vec::as_slice)
    }

    /// The hash that was noted after so many ticks.
    pub(super) fn hash_at(&self, tick: u32) -> Option<u64> {
        let at = self.hashes.binary_search_by_key(&tick, |(tick, _)| *tick);
        at.ok().map(|at| self.hashes[at].1)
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
