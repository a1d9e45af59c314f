//! Internal to Flank: the party, its orders and their verbs, and breach plans. Use the `flank` crate.

mod mission;
mod order;
mod party;
mod plan;
mod report;
mod resolve;
mod verb;

pub use mission::{
    Bulletin, Drill, Hazard, HazardKind, Mark, Mission, Progress, RoomPhase, Status,
};
pub use order::{Errand, Order, OrderId, OrderKind, Phase};
pub use party::{Member, ORDERS, Party, PartyRules};
pub use plan::{Fault, Plan, Squad, SquadPlan, Waypoint, WaypointKind};
pub use report::{Report, refusal};
pub use resolve::{Resolution, resolve};
pub use verb::{Lure, SpecialistDefinition, Verb, VerbEffect};
