//! The rules of the kernel, through its public API. One binary, so that it links once.

#[macro_use]
extern crate flank_testing;

mod abilities;
mod aim;
mod bad_values;
mod bullets;
mod characters;
mod components;
mod cover;
mod crowding;
mod files;
mod geometry;
mod hooks;
mod level_edits;
mod movement;
mod movers;
mod online;
mod plugins;
mod props;
mod rays;
mod respawning;
mod rewind;
mod state;
mod systems;
mod table;
mod terrain;
mod threads;
mod traces;
mod weapon_hooks;
mod weapons;
