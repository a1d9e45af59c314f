//! The work that all searches for paths share.

use serde::{Deserialize, Serialize};

/// The work of one tick, in the units of [`Ways::find`](flank_world::Ways::find).
const ALLOWANCE: u32 = 4000;
/// One search makes the others wait for at most this many ticks.
const LONGEST_DEBT: u32 = 60;

/// A search that starts is finished. What it takes beyond the tick's allowance is paid for in the next
/// ticks, in which no other starts. Work is counted and not timed, so runs repeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchBudget {
    spent: u32,
}

impl SearchBudget {
    /// Begins a tick.
    pub fn renew(&mut self) {
        self.spent = self
            .spent
            .min(ALLOWANCE * LONGEST_DEBT)
            .saturating_sub(ALLOWANCE);
    }

    /// Whether a search may start. Crowds leave half to the actors, so that those never wait for a crowd.
    #[doc(hidden)]
    pub fn has_room(self, is_crowd: bool) -> bool {
        self.spent < if is_crowd { ALLOWANCE / 2 } else { ALLOWANCE }
    }

    #[doc(hidden)]
    pub fn spend(&mut self, work: u32) {
        self.spent = self.spent.saturating_add(work);
    }
}
