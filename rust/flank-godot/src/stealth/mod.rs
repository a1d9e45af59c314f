//! The nodes of stealth.

mod cone;
mod context;
mod crowd;
mod debug_lines;
mod events;
mod guard;
mod heat_map;
mod infiltrator;
mod light;
mod paint;
mod perception;
mod places;
mod plugin;
mod route;
mod schedule;
mod signals;
mod takedown;
mod world;

pub use guard::FlankGuard;
pub use light::FlankLight;
pub use perception::{FlankPerception, eyes_of};
pub use route::entry_of;
pub use takedown::FlankTakedown;
