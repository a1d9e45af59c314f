//! The RTS: a [`Battle`] in fixed point, which runs on [`lockstep`](crate::lockstep). It shares nothing with [`Sim`](crate::Sim).

pub use flank_rts::{
    Action, Activity, Battle, Cell, Condition, Event, Faction, Fixed, Item, Kind, Map, Order,
    OrderKind, Placement, Player, PlayerSetup, Point, RESOURCES, Replay, Rule, Rules, Setup, Sight,
    Stat, Stats, TICK_RATE, Tech, Technology, Trigger, Unit, UnitId, UnitType, Upgrade, World,
    refusal,
};
