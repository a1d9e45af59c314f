//! Internal to Flank: whole matches, with their rulesets, players, bots, loadouts and rewards. Games use the `flank` crate.

mod directive;
mod loadout;
mod net;
mod playlist;
mod plugin;
mod presets;
mod queries;
mod referee;
pub mod refusal;
mod ruleset;
mod site;
mod state;
pub mod telemetry;

pub use directive::{Directive, MatchEvent, MatchEventKind, Request, Seat};
pub use loadout::{Loadout, Perk, Picks};
pub use playlist::Playlist;
pub use plugin::Matches;
pub use queries::MatchQueries;
pub use ruleset::{Objective, Reward, RewardKind, Ruleset, Skill};
pub use site::{GoalKind, Site};
pub use state::{Goal, Interlude, MatchState, Outcome, Phase, Player, PlayerKind, Team};
