//! What clients are told in reliable messages. Only the plug-ins' items differ from one client to the next.

use super::FACT_KINDS;
use flank_core::{Checked, Key};
use flank_net::{FactKey, PeerId};
use flank_world::Mover;
use serde::{Deserialize, Serialize};

use crate::{ActorDefinition, Kernel, Settings};

/// The kinds of fact, in the order in which a client takes them in. Tuning is numbered by its hash, an
/// actor by its number, and a game's own value by the hash of its name.
pub(super) const TUNING: u8 = 0;
pub(super) const ACTOR: u8 = 2;
pub(super) const VALUE: u8 = 3;
/// The whole state of a plug-in that shares it, by the hash of its name.
pub(super) const SHARED_STATE: u8 = 4;
/// The kinds from here on are those of the plug-ins that publish, in the order of [`PUBLISHERS`].
const FIRST_OF_PLUGINS: u8 = 8;
pub(super) const RULES: FactKey = (1, 0);
pub(super) const MOVERS: FactKey = (1, 1);
pub(super) const PROPS: FactKey = (1, 2);
/// The names of the plug-ins that publish.
pub(super) const PUBLISHERS: FactKey = (1, 3);

/// The first kind of fact of the publisher at a place in the list, if there is room for its kinds.
pub(super) fn first_kind_of(place: usize) -> Option<u8> {
    u8::try_from(place)
        .ok()?
        .checked_mul(FACT_KINDS)?
        .checked_add(FIRST_OF_PLUGINS)
}

/// The place of the publisher that a kind belongs to, and that publisher's own number for it.
pub(super) fn publisher_of(kind: u8) -> Option<(usize, u8)> {
    let offset = kind.checked_sub(FIRST_OF_PLUGINS)?;
    Some(((offset / FACT_KINDS).into(), offset % FACT_KINDS))
}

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

    pub fn of(sim: &Kernel, tick: u64) -> Self {
        Self {
            tick,
            movers: sim
                .movers()
                .map(|(key, mover)| (key.digest(), mover.now))
                .collect(),
        }
    }

    pub fn run_to(&mut self, tick: u64, sim: &Kernel) {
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
