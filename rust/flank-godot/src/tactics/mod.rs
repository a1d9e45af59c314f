//! The nodes of squad tactics.

pub mod events;
mod order;
mod party;
mod preview;
mod showdown;
mod specialist;

pub use order::FlankOrder;
pub use party::FlankParty;
pub use showdown::FlankShowdown;
pub use specialist::FlankSpecialist;
