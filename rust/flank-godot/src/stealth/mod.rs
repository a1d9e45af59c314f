//! The nodes of stealth.

mod cone;
mod crowd;
pub mod debug_lines;
mod enums;
pub mod events;
mod guard;
mod heat_map;
mod infiltrator;
mod light;
mod paint;
mod perception;
mod places;
mod resources;
mod route;
mod schedule;
mod signals;
pub mod world;

pub use crowd::FlankCrowd;
pub use guard::FlankGuard;
pub use light::FlankLight;
pub use perception::{FlankPerception, eyes_of};
pub use resources::{FlankDisguise, FlankTakedown};
pub use route::entry_of;
