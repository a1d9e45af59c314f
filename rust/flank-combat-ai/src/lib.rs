//! Internal to Flank: how those whom the computer controls fight. Games use the `flank` crate.
//!
//! Guards, bots and squads keep their own senses and goals. When they meet an enemy they call [`think`] ten times a
//! second and [`act`] in every tick. An actor who has a [`Combatant`] and nothing else to drive it is driven from here.

mod combatant;
mod controls;
mod cover;
mod directive;
mod grenades;
mod plugin;
mod presets;
mod reinforcements;
mod roster;
mod senses;
mod solo;
mod spawner;
mod style;
mod tactics;
mod waves;
mod weapons;

pub use combatant::{
    CombatEvent, CombatQueries, Combatant, CombatantDefinition, Contact, Reason, Tactic,
};
pub use controls::{act, stand_down};
pub use directive::Directive;
pub use grenades::aim_throw;
pub use plugin::{CombatAiState, Unclaimed};
pub use presets::Enemy;
pub use reinforcements::{Reinforcements, lose_if_fallen};
pub use senses::visible_height;
pub use spawner::{Spawner, SpawnerEvent, SpawnerQueries, SpawnerState};
pub use style::CombatStyle;
pub use tactics::{Orders, THOUGHTS_PER_SECOND, think};
pub use waves::{WaveEntry, WaveQueue};
