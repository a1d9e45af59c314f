//! The nodes and resources of enemies, companions and spawners.

mod combatant;
mod plugin;
mod spawner;
mod style;
mod wave_entry;

pub use combatant::FlankCombatant;
pub use wave_entry::FlankWaveEntry;
