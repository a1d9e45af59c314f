//! Internal to Flank: the party and its orders, and breach plans. Games use the `flank` crate.

pub mod attribute;
pub mod breach;
pub mod party;
pub mod refusal;
