//! Internal to Flank: ladders, ledges, slides, water and falls. Games use the `flank` crate.
//!
//! All of it is one component, so it is predicted and saved with its actor. Every move goes through the motor, which
//! is why none can end inside the level, however it is cut short.

mod definition;
mod event;
mod ladder;
mod ledge;
mod plugin;
mod slide;
mod traversal;
mod water;

pub use definition::TraversalDefinition;
pub use event::TraversalEvent;
pub use ladder::Ladder;
pub use ledge::{HIGHEST_BANK, ledge_limits};
pub use plugin::TraversalPlugin;
pub use traversal::{Traversal, TraversalMode, TraversalQueries};
pub use water::Water;
