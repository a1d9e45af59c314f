//! Tuning of a server.

use std::time::Duration;

use flank_core::{Invalid, TickRate, Validate, check_fields};
use flank_net::{DATAGRAM_BYTES, Limits};
use serde::{Deserialize, Serialize};

/// Tuning of a [`Server`](super::Server). Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ServerOptions {
    /// The most clients at one time.
    pub max_clients: u32,
    /// A client that is silent for this long is dropped.
    pub timeout_seconds: f32,
    /// What snapshots to one client may take. Past it, far actors are updated less often.
    pub bytes_per_second: u32,
    /// Every actor within this of a client's own is sent.
    pub actor_range: f32,
    /// Every player within this is sent.
    pub player_range: f32,
    /// Up to here, a client is told roughly where each player is.
    pub ping_range: f32,
    /// Whether enemies, their gadgets and dropped weapons are left out while a client can neither see nor hear them, nor is about to.
    pub hides_unseen: bool,
    /// How far from the eye a player's camera can swing, for [`hides_unseen`](Self::hides_unseen). With 0 more is hidden, which suits a game that is first person only.
    pub camera_orbit: f32,
    /// Whether a client who looks on is sent everything: a spectator of a match, or without a match one that never had an actor.
    pub spectators_see_all: bool,
    /// A shot after a turn of more degrees than this in one tick is flagged.
    pub max_snap_degrees: f32,
    /// A shot that is aimed from a camera further than this from the eye is flagged.
    pub max_camera_distance: f32,
    /// Whether a shooter is sent the hitboxes that each of their shots was traced against. It is for
    /// debugging, and can show them an enemy who is hidden.
    pub traces_shots: bool,
    /// Whether a player of a match who asks for another team, or to look on, is refused as `locked`.
    pub locks_teams: bool,
}

impl Default for ServerOptions {
    fn default() -> Self {
        Self {
            max_clients: 32,
            timeout_seconds: 10.0,
            bytes_per_second: 60_000,
            actor_range: 200.0,
            player_range: 500.0,
            ping_range: 1500.0,
            hides_unseen: true,
            camera_orbit: 2.7,
            spectators_see_all: true,
            max_snap_degrees: 90.0,
            max_camera_distance: 6.0,
            traces_shots: false,
            locks_teams: false,
        }
    }
}

impl Validate for ServerOptions {
    fn validate(&self) -> Result<(), Invalid> {
        check_fields!(self, 1..=1000 => max_clients);
        check_fields!(self, 1.0..=120.0 => timeout_seconds);
        check_fields!(self, 4000..=2_000_000 => bytes_per_second);
        check_fields!(self, 0.0..=1e6 => actor_range, player_range, ping_range, max_camera_distance);
        check_fields!(self, 0.0..=50.0 => camera_orbit);
        check_fields!(self, 1.0..=360.0 => max_snap_degrees);
        Ok(())
    }
}

impl ServerOptions {
    pub(super) fn limits(&self, rate: TickRate) -> Limits {
        Limits {
            clients: self.max_clients as usize,
            snapshot_bytes: ((self.bytes_per_second / rate.per_second()) as usize)
                .clamp(64, DATAGRAM_BYTES),
            timeout: Duration::from_secs_f32(self.timeout_seconds),
        }
    }
}

/// How a level asks to be served. A playlist has one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NetworkOptions {
    /// For its [`Server`](super::Server).
    pub server: ServerOptions,
    /// For its [`Settings::rewind_seconds`](crate::Settings::rewind_seconds).
    pub rewind_seconds: f32,
}

impl Default for NetworkOptions {
    fn default() -> Self {
        Self {
            server: ServerOptions::default(),
            rewind_seconds: 0.3,
        }
    }
}

impl Validate for NetworkOptions {
    fn validate(&self) -> Result<(), Invalid> {
        check_fields!(self, 0.0..=1.0 => rewind_seconds);
        self.server.validate()
    }
}
