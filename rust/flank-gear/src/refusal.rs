//! Why an act with gear did not happen.

use flank_core::Refusal;

/// The gadget is used up.
pub const NO_CHARGES: Refusal = Refusal::new("no-charges");
/// The gadget would change nothing, as a medkit at full health.
pub const NOT_NEEDED: Refusal = Refusal::new("not-needed");
/// Nothing in reach can hold the gadget.
pub const NO_SURFACE: Refusal = Refusal::new("no-surface");
/// The gadget needs a wall that it can work on.
pub const NO_WALL: Refusal = Refusal::new("no-wall");
/// Only the defending team can do this.
pub const DEFENDERS_ONLY: Refusal = Refusal::new("defenders-only");
/// This can be done only during setup.
pub const SETUP_ONLY: Refusal = Refusal::new("setup-only");
/// The gadget has no fuse to cook.
pub const NO_FUSE: Refusal = Refusal::new("no-fuse");
/// The team has no camera or drone that works.
pub const NO_VIEW: Refusal = Refusal::new("no-view");
/// The actor lacks the item, or has too few.
pub const MISSING_ITEM: Refusal = Refusal::new("missing-item");
/// Nothing usable is in reach.
pub const NOTHING_TO_USE: Refusal = Refusal::new("nothing-to-use");
/// It is for another team.
pub const WRONG_TEAM: Refusal = Refusal::new("wrong-team");
/// No weapon, attachment or item is in reach.
pub const NO_PICKUP: Refusal = Refusal::new("no-pickup");
/// Only hostiles can be suppressed.
pub const NOT_HOSTILE: Refusal = Refusal::new("not-hostile");
/// Only one who gave up can be cuffed.
pub const NOT_SURRENDERED: Refusal = Refusal::new("not-surrendered");
/// The actor is not at work.
pub const IDLE: Refusal = Refusal::new("idle");

pub use flank_sim::refusal::*;
