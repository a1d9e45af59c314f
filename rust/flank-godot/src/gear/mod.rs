//! The nodes of gadgets, pickups, breakable walls and revival.

mod breakable;
mod events;
mod gadget;
mod gear_node;
mod items;
mod people;
mod pickup;
mod plugin;
mod signals;
mod slab;
mod strike;
mod usable;
mod world;

pub use breakable::FlankBreakable;
pub use events::FlankGearEvent;
pub use gadget::FlankGadget;
pub use gear_node::FlankGear;
pub use pickup::FlankPickup;
