//! The rules of the simulation, through its public API. One binary, so that it links once.

#[macro_use]
mod support;

mod abilities;
mod aim;
mod bullets;
mod cover;
mod movement;
mod movers;
mod terrain;
mod weapons;
