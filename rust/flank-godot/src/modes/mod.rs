//! Matches, replays and telemetry.

mod contest;
mod context;
mod enums;
mod link;
mod loadout;
mod methods;
mod places;
mod readings;
mod replay;
mod ruleset;
mod telemetry;

pub use contest::FlankMatch;
pub use context::FlankMatchContext;
pub use link::{FIGHTER, Matches, arguments};
pub use readings::FlankMatchEvent;
pub use ruleset::FlankRuleset;
pub use telemetry::FlankTelemetry;
