//! Matches, replays and telemetry.

mod contest;
mod context;
mod link;
mod loadout;
mod methods;
mod places;
mod plugin;
mod readings;
mod replay;
mod ruleset;
mod telemetry;

pub use contest::FlankMatch;

pub use link::FIGHTER;
pub use readings::FlankMatchEvent;
pub use ruleset::FlankRuleset;
