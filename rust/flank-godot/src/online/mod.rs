//! Lobbies, Steam, and the peers that matches are played over.

mod backend;
mod fake;
mod lobby;
mod lobby_methods;
#[macro_use]
mod peer;
pub mod player_key;
mod quic_peer;
mod results;
mod steam;
mod steam_peer;

#[cfg(feature = "entry-point")]
pub use steam::release_steam_handlers;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use flank::Invalid;
use flank_online::{Problem, Reason};
use godot::classes::{MultiplayerPeer, SceneTree};
use godot::global::Error;
use godot::prelude::*;

/// Metadata of a lobby's peer: the name that this machine's player has in the lobby.
pub const LOBBY_NAME: &str = "_flank_player_name";

/// Who is behind a connection, on a transport that has them prove it: a Steam id, or the fingerprint of a QUIC key.
pub fn proven_player(transport: &Gd<MultiplayerPeer>, peer: i32) -> Option<u64> {
    match_class! { transport.clone(),
        quic @ quic_peer::FlankQuicPeer => quic.bind().player_behind(peer),
        steam @ steam_peer::FlankSteamPeer => steam.bind().player_behind(peer),
        _ => None,
    }
}

/// Real time, since other machines do not slow down with this one's game.
fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

fn error_of(problem: &Problem) -> Error {
    match problem.reason {
        Reason::Invalid => Error::ERR_INVALID_PARAMETER,
        Reason::Busy => Error::ERR_ALREADY_IN_USE,
        Reason::Offline | Reason::Version => Error::ERR_UNAVAILABLE,
        Reason::Network => Error::ERR_CANT_CREATE,
        _ => Error::ERR_CANT_CONNECT,
    }
}

fn invalid(invalid: Invalid) -> Problem {
    Reason::Invalid.because(invalid.to_string())
}

/// An argument as a narrower integer, from `least` to `most`.
fn within<T: TryFrom<i64>>(field: &str, value: i64, least: i64, most: i64) -> Result<T, Problem> {
    let narrow = T::try_from(value)
        .ok()
        .filter(|_| (least..=most).contains(&value));
    narrow.ok_or_else(|| {
        invalid(Invalid::new(
            field,
            value,
            format!("from {least} to {most}"),
        ))
    })
}

/// Calls a function with an object before each frame, paused or not, until it is dropped.
struct Ticker(InstanceId, Callable);

impl Ticker {
    fn start<T: GodotClass>(mut tree: Gd<SceneTree>, object: &Gd<T>, tick: fn(Gd<T>)) -> Self {
        let id = object.instance_id();
        let callable = Callable::from_fn("flank_online", move |_| {
            Gd::try_from_instance_id(id).into_iter().for_each(tick)
        });
        tree.connect("process_frame", &callable);
        Self(tree.instance_id(), callable)
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        if let Ok(mut tree) = Gd::<SceneTree>::try_from_instance_id(self.0) {
            tree.disconnect("process_frame", &self.1);
        }
    }
}
