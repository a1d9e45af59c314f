//! Internal to Flank: networking that does no I/O and reads no clock. Games use the `flank` crate.

mod conditions;
mod link;

pub use conditions::Conditions;
pub use link::{Channel, DATAGRAM_BYTES, Link, Traffic};
