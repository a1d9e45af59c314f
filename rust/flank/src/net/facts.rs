//! What clients are told in reliable messages. Only gadgets and dropped weapons differ from one client to the next.

use flank_core::{Checked, Key};
use flank_net::{FactKey, PeerId};
use flank_world::Mover;
use serde::{Deserialize, Serialize};

use crate::{ActorDefinition, Settings, Sim};

/// The kinds of fact, in the order in which a client takes them in. Tuning is numbered by its hash, an
/// actor by its number, and a game's own value by the hash of its name.
pub(super) const TUNING: u8 = 0;
pub(super) const ACTOR: u8 = 2;
pub(super) const VALUE: u8 = 3;
/// The people of a crowd, by the digest of its key.
pub(super) const CROWD: u8 = 4;
/// A gadget in the level by its id, and what was done to a panel by the digest of its key.
pub(super) const DEVICE: u8 = 5;
pub(super) const RUIN: u8 = 6;
/// A weapon on the floor, by its id.
pub(super) const DROPPED: u8 = 7;
/// A pickup that its floor has carried or dropped, by the digest of its key.
pub(super) const PICKUP: u8 = 8;
pub(super) const RULES: FactKey = (1, 0);
pub(super) const MOVERS: FactKey = (1, 1);
pub(super) const PROPS: FactKey = (1, 2);
pub(super) const SYSTEMS: FactKey = (1, 3);
pub(super) const AFFAIRS: FactKey = (1, 4);
pub(super) const WORKS: FactKey = (1, 5);
pub(super) const MISSION: FactKey = (1, 6);
pub(super) const RULESET: FactKey = (1, 7);
pub(super) const CONTEST: FactKey = (1, 8);

/// The settings, and what to add to the connection's tick to get the simulation's.
pub(super) type Rules = (Checked<Settings>, u64);

/// An actor's key, tuning and player.
pub(super) type Enlisted = (Key, Checked<ActorDefinition>, Option<PeerId>);

/// The health of each prop that is not whole, by the hash of its key.
pub(super) type Props = Vec<(u64, f32)>;

/// The movers at a tick. Both sides run them on from there, so nothing is sent until one is disturbed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Forecast {
    pub tick: u64,
    /// By the hash of each key.
    movers: Vec<(u64, Mover)>,
}

impl Forecast {
    /// The server sends a new one at least this often, in seconds, which bounds the work of joining.
    pub const LIFE: u64 = 10;

    pub fn of(sim: &Sim, tick: u64) -> Self {
        Self {
            tick,
            movers: sim
                .movers()
                .map(|(key, mover)| (key.digest(), mover.now))
                .collect(),
        }
    }

    pub fn run_to(&mut self, tick: u64, sim: &Sim) {
        let rate = sim.settings().tick_rate;
        let ticks = tick
            .saturating_sub(self.tick)
            .min(3 * Self::LIFE * u64::from(rate.per_second()));
        for (place, (key, mover)) in sim.movers().enumerate() {
            if let Some(place) = self.place(key, place) {
                (0..ticks).for_each(|_| _ = self.movers[place].1.step(&mover.definition, rate));
            }
        }
        self.tick = self.tick.max(tick);
    }

    fn place(&self, key: &Key, likely: usize) -> Option<usize> {
        let is_it = |place: &usize| {
            self.movers
                .get(*place)
                .is_some_and(|(digest, _)| *digest == key.digest())
        };
        std::iter::once(likely)
            .chain(0..self.movers.len())
            .find(is_it)
    }

    pub fn find(&self, key: &Key) -> Option<Mover> {
        self.place(key, 0).map(|place| self.movers[place].1)
    }

    /// Whether the movers that both have are alike.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.movers == other.movers
            || self.movers.iter().all(|mover| {
                other
                    .movers
                    .iter()
                    .all(|twin| twin.0 != mover.0 || twin == mover)
            })
    }
}
