//! Internal to Flank: perception, light, sound, disguise, guards, schedules and crowds. Use the `flank` crate.

mod affairs;
mod cloud;
mod crowd;
mod disguise;
mod fixture;
mod guard;
mod incident;
mod infiltrator;
mod light;
mod perception;
mod routine;
mod schedule;
mod settings;
mod sight;
mod walker;

pub use affairs::{Affairs, Alarm, add};
pub use cloud::Cloud;
pub use crowd::{
    Activity, Bystander, CrowdDefinition, Finding, Grid, PEOPLE, STRIDES_PER_SECOND, Stride,
    Surround, Throng, Tier,
};
pub use disguise::{Area, Conduct, Disguise};
pub use fixture::{Container, Exit, Fixture, Fixtures, Route, Waypoint};
pub use flank_core::Clock;
pub use flank_world::tuning;
pub use guard::{
    Brain, Duty, Guard, GuardDefinition, Outcome, Situation, Wish, check_guard, mimic_guard,
};
pub use incident::Incident;
pub use infiltrator::{Act, Condition, Deed, InfiltratorDefinition, Kit, Takedown, embrace};
pub use light::{Lamp, Light, LightKind};
pub use perception::{
    Awareness, Cause, Mind, Perception, PerceptionDefinition, Sense, Stimulus, check_perception,
    mimic_perception,
};
pub use schedule::{ALARM, Appointment, ROUTINE, Schedule, Task};
pub use settings::{Brightness, StealthSettings};
pub use sight::{Eyes, Scene, Sighting, Subject};
pub use walker::{Goal, Paths, SearchBudget, Support, Walk, WalkFailure, Walker, floors_around};
