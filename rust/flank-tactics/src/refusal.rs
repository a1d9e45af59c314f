//! Why an order did not happen.

use flank_core::Refusal;

/// The party has all the members that it can.
pub const PARTY_FULL: Refusal = Refusal::new("party-full");
/// The specialist has all the orders that they can.
pub const QUEUE_FULL: Refusal = Refusal::new("queue-full");
/// The Showdown has all the orders that it can.
pub const PLAN_FULL: Refusal = Refusal::new("plan-full");
/// The actor is no member of the party, and no member controls them.
pub const NOT_MEMBER: Refusal = Refusal::new("not-member");
/// The specialist is another player's.
pub const NOT_YOUR_TURN: Refusal = Refusal::new("not-your-turn");
/// The party has lost a member.
pub const MISSION_FAILED: Refusal = Refusal::new("mission-failed");
/// The specialist has no such verb.
pub const UNKNOWN_VERB: Refusal = Refusal::new("unknown-verb");
/// The target is too far away.
pub const OUT_OF_RANGE: Refusal = Refusal::new("out-of-range");
/// Something is in between.
pub const NO_LINE_OF_SIGHT: Refusal = Refusal::new("no-line-of-sight");
/// The order waits for itself, through others.
pub const CYCLE: Refusal = Refusal::new("cycle");
/// The order waits for one that is not queued.
pub const MISSING_DEPENDENCY: Refusal = Refusal::new("missing-dependency");
/// The order waits for one that is blocked, or has failed.
pub const BLOCKED_DEPENDENCY: Refusal = Refusal::new("blocked-dependency");
/// No such order is queued.
pub const NOT_QUEUED: Refusal = Refusal::new("not-queued");
/// The magazine is empty, and a Showdown has no time to reload.
pub const EMPTY_MAGAZINE: Refusal = Refusal::new("empty-magazine");
/// The shot did not hurt its target.
pub const NO_EFFECT: Refusal = Refusal::new("no-effect");
/// The order was taken back.
pub const CANCELLED: Refusal = Refusal::new("cancelled");

pub use flank_stealth::refusal::*;
