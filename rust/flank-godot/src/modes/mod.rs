//! Matches, replays and telemetry.

mod context;
mod link;
mod loadout;
mod match_node;
mod methods;
mod places;
mod plugin;
mod readings;
mod replay;
mod ruleset;
mod telemetry;

pub use match_node::FlankMatch;

pub use link::FIGHTER;
pub use readings::FlankMatchEvent;
pub use ruleset::FlankRuleset;
