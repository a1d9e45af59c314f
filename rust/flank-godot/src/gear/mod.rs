//! The nodes of gadgets, pickups, breakable walls, revival and missions.

mod breakable;
mod events;
mod hands;
mod mission;
mod people;
mod pickup;
mod signals;
mod slab;
mod world;

pub use breakable::FlankBreakable;
pub use events::{FlankGearEvent, FlankMissionEvent};
pub use hands::FlankGear;
