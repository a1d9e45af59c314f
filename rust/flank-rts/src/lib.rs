//! Internal to Flank: the fixed-point RTS. Use the `flank` crate.

#![deny(clippy::float_arithmetic)]

mod battle;
mod data;
mod nav;
mod number;
mod order;
mod replay;
mod sample;
mod tables;
mod world;

pub use battle::{Battle, Rule};
pub use data::{
    Action, Condition, Faction, Map, Placement, PlayerSetup, Rules, Setup, Stat, Technology,
    Trigger, UnitType, Upgrade,
};
pub use number::{Cell, Fixed, Point};
pub use order::{Order, OrderKind, UnitId, refusal};
pub use replay::Replay;
pub use tables::{Kind, RESOURCES, Stats, Tech};
pub use world::{Activity, Event, Item, Player, Sight, Unit, World};

/// The ticks in a second.
pub const TICK_RATE: u32 = 25;
