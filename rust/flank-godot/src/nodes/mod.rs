//! The nodes that a designer places.

#[macro_use]
pub mod component;
#[macro_use]
pub mod fixture;

mod actor;
mod actor_methods;
mod aim;
mod anchor;
pub mod assembly;
mod camera;
pub mod component_table;
mod cover;
mod ghost;
mod hitbox;
mod motor;
mod mover;
mod network;
mod network_tuning;
mod of_actor;
mod prop;
mod respawner;
pub mod saves;
mod weapon;
mod world;
mod world_level;
mod world_rays;

pub use actor::FlankActor;
pub use anchor::FlankCoverAnchor;
pub use ghost::FlankGhost;
pub use motor::FlankMotor;
pub use mover::FlankMover;
pub use network::FlankNetwork;
pub use network_tuning::{Connection, NetworkTuning};
pub use of_actor::OfActor;
pub use prop::FlankProp;
pub use respawner::spawn_poses;
pub use weapon::FlankWeapon;
pub use world::FlankWorld;
