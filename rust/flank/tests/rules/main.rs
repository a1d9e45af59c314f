//! The rules of the simulation, through its public API. One binary, so that it links once.

#[macro_use]
mod support;

mod abilities;
mod aim;
mod bad_values;
mod breach;
mod bullets;
mod characters;
mod cover;
mod crowding;
mod files;
mod gear;
mod geometry;
mod hooks;
mod level_edits;
mod modes;
mod movement;
mod movers;
mod online;
mod paths;
mod props;
mod rewind;
mod samples;
mod skirmish;
mod state;
mod stealth;
mod systems;
mod table;
mod tactics;
mod terrain;
mod trace;
mod traces;
mod weapons;
mod whims;
