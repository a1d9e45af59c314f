//! Client-server play, with no I/O and no clock. The caller carries packets and says what time it is.
//!
//! A [`Server`] decides everything in its [`Kernel`]. A [`Client`] predicts its own actors in a
//! copy of the level, and shows the others a little in the past. The test kit's `Match` joins
//! them by a simulated [`Link`], for tests.

mod client;

mod events;
mod facts;
mod pings;
mod server;
mod sharing;

pub use client::{Client, ClientNotice, ClientStats};
pub use events::ShotView;
pub use flank_net::{
    Channel, Conditions, Content, DATAGRAM_BYTES, Farewell, Link, Packet, PeerId, PeerStats, Token,
    Traffic, is_flank_packet,
};
pub use server::{NetworkOptions, Notice, Server, ServerOptions, Suspicion, Target};
pub use sharing::{
    ClientRequest, FACT_KINDS, Fact, Item, Memory, Onlooker, PlayerSeat, Publisher, Request,
    Viewpoint,
};

use crate::Kernel;

/// The most actors that one client controls.
const SEATS: usize = 4;

/// Each actor is one of two entities of a snapshot.
#[derive(Clone, Copy)]
enum Aspect {
    /// What others see.
    Snapshot,

    /// All its state, for its own player.
    Own,
}

impl Aspect {
    fn of(self, number: u32) -> u32 {
        number << 1 | self as u32
    }
}

/// The words of [`Aspect::Own`] that count the times that the server has turned the look, and hold that look.
const TURNS: usize = 20;
/// The word of [`Aspect::Own`] that holds the tick of the latest fact about the movers, which the snapshot can overtake.
const FORECAST: usize = 19;

/// A body whose key begins with this may be on one machine and not on another, as terrain that is
/// streamed around each player is. [`content_of`] leaves it out.
pub const LOCAL_PREFIX: &str = "local:";

/// Moves the edges of rounding off the round numbers at which designers put things.
const OFF_GRID: f32 = 0.137;

/// A vector to 6 cm, since builds for different systems can place a body a hair apart.
pub(crate) fn roughly(vector: glam::Vec3) -> glam::IVec3 {
    (vector * 16.0 + OFF_GRID).floor().as_ivec3()
}

/// A question that [`content_of`] [asks](Kernel::ask): each plug-in adds hashes of what it needs to be alike on every machine.
#[derive(Default)]
pub struct SharedContent(pub Vec<u64>);

/// The tick rate and the level as it is now, which a server and its clients must share. Take it before
/// play has moved or removed anything, and add a game's own parts with [`Content::with`].
pub fn content_of(sim: &Kernel) -> Content {
    let bodies = sim
        .bodies()
        .filter(|(key, ..)| sim.is_shared_body(key))
        .map(|(key, body, _)| {
            let place = body
                .mount
                .as_ref()
                .map_or(body.pose, |mount| mount.offset)
                .position;
            (key, body.layers, body.parts.len(), roughly(place))
        });
    let bodies: Vec<_> = bodies.collect();
    let keys: Vec<_> = sim
        .movers()
        .map(|(key, _)| key)
        .chain(sim.anchors().map(|(key, _)| key))
        .collect();
    let own = sim.ask(SharedContent::default()).0;
    let digest = flank_core::envelope::hash(&(&bodies, sim.level_sizes(), keys, own)) as u32;
    Content::default()
        .with("the tick rate", sim.settings().tick_rate.per_second())
        .with(
            "the level",
            format!("{} bodies, hash {digest:08x}", bodies.len()),
        )
}
