//! Navigation: paths for any body, and what a designer places to steer them.

pub use flank_ai::WalkFailure;
pub use flank_world::{
    Agent, Barrier, Gap, Ground, Passage, Path, PathArea, PathLink, Preparation,
};
