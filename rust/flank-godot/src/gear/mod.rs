//! The nodes of gadgets, pickups, breakable walls and revival.

mod breakable;
mod enums;
mod events;
mod gadget;
mod hands;
mod people;
mod pickup;
mod signals;
mod slab;
mod world;

pub use breakable::FlankBreakable;
pub use events::{FlankGearEvent, FlankMissionEvent};
pub use gadget::FlankGadget;
pub use hands::FlankGear;
