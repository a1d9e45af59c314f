//! What a player tells units to do. Replays hold the encoding, so it only ever grows at the end of its enum.

use flank_core::envelope::{self, FileError};
use serde::{Deserialize, Serialize};

use crate::{Cell, Kind, Point, Tech};

/// Names a unit, a building or a deposit. One that is gone stays gone, though its place is used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UnitId(pub u32);

const SLOT_BITS: u32 = 18;

impl UnitId {
    #[inline]
    pub(crate) fn slot(self) -> usize {
        (self.0 & ((1 << SLOT_BITS) - 1)) as usize
    }

    /// The id of the next unit in its slot. It fits a signed 32-bit number.
    pub(crate) fn successor(self) -> Self {
        Self(self.0.wrapping_add(1 << SLOT_BITS) & i32::MAX as u32)
    }
}

/// What an order asks for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OrderKind {
    /// Go there, and ignore enemies.
    Move(Point),
    /// Go there, and fight enemies on the way.
    AttackMove(Point),
    /// Attack an enemy who can be seen.
    Attack(UnitId),
    /// Drop every order.
    Stop,
    /// Stay, and fight only what is in range.
    Hold,
    /// Go back and forth, and fight enemies on the way.
    Patrol(Point),
    /// Bring loads from a deposit to the nearest depot.
    Gather(UnitId),
    /// Pay for a building with its middle at a cell, lay it out and build it.
    Build(Kind, Cell),
    /// Help to finish a building.
    Construct(UnitId),
    /// Pay for a unit, in the building that has the shortest queue.
    Train(Kind),
    /// The same for a technology.
    Research(Tech),
    /// Take back an entry of a building's queue, or a building that is not finished, for a full refund.
    Cancel(u8),
    /// Where a building's new units go. Workers gather a deposit there.
    Rally(Point),
    /// Give up. It needs no units.
    Resign,
}

/// An order to some units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Order {
    /// Who gets it. Those who are gone or cannot do it are passed over.
    pub units: Vec<UnitId>,
    /// What it asks for.
    pub kind: OrderKind,
    /// Whether it comes after their other orders, and not in place of them.
    pub is_queued: bool,
}

impl Order {
    /// One that replaces their other orders.
    pub fn new(units: impl IntoIterator<Item = UnitId>, kind: OrderKind) -> Self {
        Self {
            units: units.into_iter().collect(),
            kind,
            is_queued: false,
        }
    }

    /// The same, after their other orders.
    pub fn queued(self) -> Self {
        Self {
            is_queued: true,
            ..self
        }
    }

    /// As an input of the lockstep.
    pub fn encode(&self) -> Vec<u8> {
        envelope::encode(self)
    }

    /// Reads an input.
    pub fn decode(bytes: &[u8]) -> Result<Self, FileError> {
        envelope::decode("order", bytes)
    }
}

/// Why an order changed nothing.
pub mod refusal {
    use flank_core::Refusal;

    /// The input is no order, or names a type that there is not.
    pub const MALFORMED: Refusal = Refusal::new("malformed");
    /// The player has lost, or the match is over.
    pub const OUT_OF_PLAY: Refusal = Refusal::new("out-of-play");
    /// One of the units is another player's.
    pub const NOT_YOURS: Refusal = Refusal::new("not-yours");
    /// None of the units can do that.
    pub const UNABLE: Refusal = Refusal::new("unable");
    /// The place is not on the map.
    pub const OFF_THE_MAP: Refusal = Refusal::new("off-the-map");
    /// The target is gone, cannot be seen, or is not one for this order.
    pub const NO_TARGET: Refusal = Refusal::new("no-target");
    /// The player cannot pay.
    pub const TOO_COSTLY: Refusal = Refusal::new("too-costly");
    /// The player has too little supply.
    pub const NO_SUPPLY: Refusal = Refusal::new("no-supply");
    /// The player lacks an age, a technology or a building.
    pub const LOCKED: Refusal = Refusal::new("locked");
    /// The technology is researched, or under way.
    pub const KNOWN: Refusal = Refusal::new("known");
    /// The queue holds no more.
    pub const QUEUE_FULL: Refusal = Refusal::new("queue-full");
    /// The ground is taken, unfit or unexplored.
    pub const NO_ROOM: Refusal = Refusal::new("no-room");
}
