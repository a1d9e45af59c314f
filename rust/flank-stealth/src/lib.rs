//! Internal to Flank: guards, takedowns, disguises, schedules and crowds. Games use the `flank` crate.

mod actor;
mod acts;
mod alerts;
pub mod attribute;
mod bodies;
mod crowd;
mod directive;
mod directives;
mod event;
mod fixture;
mod guard;
mod infiltrator;
mod marks;
mod net;
mod noises;
mod plugin;
mod queries;
pub mod refusal;
mod review;
mod routine;
mod schedule;
mod takedowns;
mod watchers;

pub use actor::{Clothes, InfiltratorQueries};
pub use alerts::Alarm;
pub use bodies::haul_body;
pub use crowd::{Activity, Bystander, CrowdDefinition, Tier};
pub use directive::Directive;
pub use event::StealthEvent;
pub use fixture::{Area, Container, Exit, Route, Waypoint};
pub use guard::{Brain, Duty, Guard, GuardDefinition};
pub use infiltrator::{Infiltrator, InfiltratorDefinition, Struggle, Takedown};
pub use plugin::StealthState;
pub use queries::StealthQueries;
pub use review::Concern;
pub use schedule::{ALARM, Appointment, ROUTINE, Schedule, Task};
