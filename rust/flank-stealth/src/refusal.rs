//! Why an act of stealth did not happen.

use flank_core::Refusal;

/// The takedown must begin from further behind.
pub const WRONG_ANGLE: Refusal = Refusal::new("wrong-angle");
/// The enemy is hostile and sees the actor, so only a lethal takedown works.
pub const TARGET_AWARE: Refusal = Refusal::new("target-aware");
/// No body is in reach, or in tow.
pub const NO_BODY: Refusal = Refusal::new("no-body");
/// No container is in reach.
pub const NO_CONTAINER: Refusal = Refusal::new("no-container");
/// The container holds no more.
pub const CONTAINER_FULL: Refusal = Refusal::new("container-full");
/// Nobody in reach has clothes to take.
pub const NO_DISGUISE: Refusal = Refusal::new("no-disguise");
/// The wearer has not been dragged.
pub const NOT_DRAGGED: Refusal = Refusal::new("not-dragged");
/// The wearer has not been hidden.
pub const NOT_HIDDEN: Refusal = Refusal::new("not-hidden");
/// The actor has no mark to place, or has placed none.
pub const NO_MARKS: Refusal = Refusal::new("no-marks");

pub use flank_gear::refusal::*;
