//! Navigation: keeps the meshes in step with the level, answers questions.

mod budget;
mod features;
mod queries;

pub use budget::SearchBudget;

use flank_world::{Features, Level, Navigation};

use crate::Authority;

/// What all walkers share.
#[derive(Clone, Default)]
#[doc(hidden)]
pub struct Pathfinding {
    /// A cache, and no part of the state.
    pub navigation: Navigation,
    pub budget: SearchBudget,
    /// Kept for its memory.
    features: Features,
    /// Whether it has been refreshed for those who decide in this tick.
    is_deciding: bool,
}

impl Pathfinding {
    pub(super) fn begin_tick(&mut self, level: &mut Level, authority: Authority) {
        self.navigation.follow(level);
        if authority == Authority::Server {
            self.budget.renew();
        }
    }
}
