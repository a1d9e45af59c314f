//! Lets each batch of events through once, and the lasting ones in order.

use std::collections::{BTreeMap, BTreeSet};

/// The most lasting batches that wait for an earlier one. A later one comes again as a message.
const WAITING: u32 = 256;

#[derive(Default)]
pub(super) struct Batches {
    pub ready: Vec<(u64, Vec<u8>)>,
    /// The ticks of the passing batches that have come, since the horizon.
    opened: BTreeSet<u64>,
    horizon: u64,
    /// The last lasting batch that was let through, and those that came too early.
    turn: u32,
    early: BTreeMap<u32, (u64, Vec<u8>)>,
}

impl Batches {
    /// A `turn` of 0 marks a passing batch.
    pub fn add(&mut self, tick: u64, turn: u32, bytes: Vec<u8>) {
        if turn == 0 && tick > self.horizon && self.opened.insert(tick) {
            self.ready.push((tick, bytes));
        } else if turn > self.turn && turn - self.turn <= WAITING {
            self.early.insert(turn, (tick, bytes));
            while let Some(batch) = self.early.remove(&(self.turn + 1)) {
                self.ready.push(batch);
                self.turn += 1;
            }
        }
    }

    pub fn forget_before(&mut self, horizon: u64) {
        self.horizon = horizon;
        self.opened.extract_if(..horizon, |_| true).for_each(drop);
    }
}
