//! Internal to Flank: what all whom the computer controls have in common. Games use the `flank` crate.
//!
//! It has the senses and what bears on them (light, smoke and disguises), the conditions that an actor can be
//! put in, aiming, and walking along a path.

mod aim;
mod cloud;
mod condition;
mod detours;
mod disguise;
mod event;
mod light;
mod perception;
mod plugin;
mod queries;
mod settings;
mod sight;
mod steering;
mod walker;
mod weather;

pub use aim::{AimSkill, CHEST, Cadence, aim_along, chest, face, passes_near, use_sights};
pub use cloud::Cloud;
pub use cloud::step::{Sedation, knock_out_around, release_cloud, risen};
pub use condition::{Condition, ConditionQueries, KnockedOut, knock_out, wake};
pub use detours::{detours, is_exposed};
pub use disguise::{Conduct, Disguise};
pub use event::{AiEvent, Discovery};
pub use light::{Lamp, Light, LightKind, Lights};
pub use perception::check_perception;
pub use perception::watcher::{
    Machine, PlacedEyes, Watcher, WatcherQueries, is_hostile_to, is_machine,
};
pub use perception::{
    Awareness, Cause, Perceiver, Perception, PerceptionDefinition, Sense, Stimulus,
};
pub use plugin::{AiState, LightQuestion, scene};
pub use queries::AiQueries;
pub use settings::{Brightness, PerceptionSettings};
pub use sight::{Eyes, Scene, Sighting, Subject, head_of};
pub use steering::passages::{
    begin_leap, duck_if_low, feet_on_path, pace_toward, paths_for, paths_for_crowd, steer_crossing,
    steer_leap,
};
pub use steering::swimming::is_swimming;
pub use steering::{Stride, Walking, give_way, halt, head_toward, plan_stride, walk_with};
pub use walker::{
    Climber, Crossing, Footing, Goal, Paths, Walk, WalkFailure, Walker, floors_around,
};
pub use weather::{HOURS, Weather};
