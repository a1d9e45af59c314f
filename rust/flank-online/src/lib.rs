//! Internal to Flank: how players find each other, and the connections that they then play over.
//!
//! - [`lobby`] has the rules of lobbies and of quick match. It knows Steam and the LAN only as a [`rooms::Service`].
//! - [`peer`] is what a Godot `MultiplayerPeer` does, over any [`peer::Sockets`].
//! - [`steam`] provides both over a [`steam::Api`], which is the real client or [`steam::fake`].
//! - [`lan`] and [`quic`] provide them over UDP, on a thread of their own.
//! - [`telemetry`] carries telemetry to a file or a URL.
//!
//! No call blocks but [`shut_down`], dropping a uploader, and those of [`web`]. The caller passes the time, so that tests can run on a virtual clock.

pub mod lan;
pub mod lobby;
pub mod peer;
mod problem;
pub mod quic;
mod rate_limit;
pub mod rooms;
mod runtime;
pub mod steam;
pub mod telemetry;
pub mod text;
pub mod web;

pub use problem::{Problem, Reason};
pub use runtime::{random, sha256, shut_down, use_threads};

/// A Steam id, or the start of the hash of a player's public key. Either is proved on connecting.
pub type PlayerId = u64;
