//! Internal to Flank: networking that does no I/O and reads no clock. Games use the `flank` crate.
//!
//! It knows a game only as numbers and bytes. A [`Server`] sends four things to each [`Client`]:
//!
//! - entities, in snapshots that are deltas against the last one that was acknowledged;
//! - facts, a table that changes seldom and travels in reliable messages, with some rows for one client only;
//! - a batch of events for each tick, which arrives at most once;
//! - how early the client's inputs came, which steers the client's clock.

mod bits;
mod client;
mod clock;
mod conditions;
mod delta;
mod facts;
mod input;
mod link;
pub mod lockstep;
mod message;
mod server;
mod snapshot;

pub use bits::Malformed;
pub use client::{Client, ClientStats, View};
pub use conditions::Conditions;
pub use facts::FactKey;
pub use input::INPUT_WORDS;
pub use link::{Channel, DATAGRAM_BYTES, Link, Traffic};
pub use message::{Content, Farewell, PLAYER_NAME_BYTES, Token, is_flank_packet};
pub use server::{Arrival, Batch, Limits, Packet, PeerId, PeerStats, Sender, Server};
pub use snapshot::{ENTITIES, Entry, Frame, Layout, Sample, WORDS, Wanted};
