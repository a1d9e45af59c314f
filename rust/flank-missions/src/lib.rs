//! Internal to Flank: objectives, triggers and the director. Games use the `flank` crate.
//!
//! Objectives and triggers are fixtures, and their progress is the state of the [`Mission`] plug-in.

mod actions;
mod check;
mod directive;
mod director;
mod escort;
mod event;
mod goals;
mod layout;
mod mission;
mod objective;
mod players;
mod plugin;
mod queries;
mod report;
mod tree;
mod trigger;

pub use actions::{Action, ActionKind, Cutscene};
pub use check::Fault;
pub use directive::Directive;
pub use director::{Director, DirectorEvent, DirectorState, Directors, Pace};
pub use event::MissionEvent;
pub use mission::{Mission, Operation};
pub use objective::{Objective, ObjectiveKind, ObjectiveState, Status};
pub use queries::MissionQueries;
pub use report::Report;
pub use trigger::{Condition, Trigger};
