//! The rules of the simulation, through its public API. One binary, so that it links once.

#[macro_use]
mod support;

mod abilities;
mod aim;
mod bad_values;
mod bullets;
mod cover;
mod files;
mod geometry;
mod movement;
mod movers;
mod skirmish;
mod state;
mod terrain;
mod weapons;
