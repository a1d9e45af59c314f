//! The nodes of squad tactics and breach missions.

pub mod events;
mod link;
mod mission;
mod order;
mod party;
mod plan;
mod plugin;
mod preview;
mod showdown;
mod specialist;
mod verb;
mod watching;

pub use link::{ONLINE, SlowMotion, Tactics};
pub use order::FlankOrder;
pub use party::FlankParty;
pub use plan::FlankPlan;
pub use showdown::FlankShowdown;
pub use specialist::FlankSpecialist;
pub use verb::FlankVerb;
