//! Why a change to a match did not happen.

use flank_core::Refusal;

/// No match has been started.
pub const NO_MATCH: Refusal = Refusal::new("no-match");
/// No round is under way.
pub const NO_ROUND: Refusal = Refusal::new("no-round");
/// The match or the team has no free seat.
pub const FULL: Refusal = Refusal::new("full");
/// A player of this id is in the match.
pub const REPEATED_ID: Refusal = Refusal::new("repeated-id");
/// The ruleset has no such loadout or part for the player's side.
pub const NOT_OFFERED: Refusal = Refusal::new("not-offered");
/// An ally has the operator.
pub const TAKEN: Refusal = Refusal::new("taken");
/// The loadout costs too much.
pub const OVER_BUDGET: Refusal = Refusal::new("over-budget");
/// The loadout has no weapon or more than two, a part twice, or two attachments for one slot.
pub const BAD_LOADOUT: Refusal = Refusal::new("bad-loadout");
/// The player has earned none.
pub const NO_REWARD: Refusal = Refusal::new("no-reward");

pub use flank_gear::refusal::*;
