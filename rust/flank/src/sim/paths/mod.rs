//! Navigation: keeps the meshes in step with the level, answers questions, and moves actors along paths.

mod features;
mod moves;
mod queries;

pub(super) use moves::{agent_of, pace_toward};

use flank_stealth::SearchBudget;
use flank_world::{Features, Navigation};

/// What all walkers share.
#[derive(Clone, Default)]
pub(super) struct Pathfinding {
    /// A cache, and no part of the state.
    pub navigation: Navigation,
    pub budget: SearchBudget,
    /// Kept for its memory.
    features: Features,
}
