//! What a `FlankLockstep` tells scripts.

use godot::classes::{Mesh, Texture2D};
use godot::prelude::*;

use super::types::FlankUnitType;

event! {
    /// Something that happened in an RTS match. Each signal of [FlankLockstep] says which properties it sets.
    FlankBattleEvent {
        /// The number of a player, or -1.
        player: i64,
        /// The id of a unit or a building, or -1.
        unit: i64,
        /// The name of a type or a technology.
        subject: StringName,
        /// On the ground.
        position: Vector3,
        /// A reason or a message. It can hold a player's name, so show it as plain text.
        text: GString,
    }
    nodes {}
}

event! {
    /// A unit, a building or a deposit, as it was when [method FlankLockstep.get_unit] was called.
    FlankUnit {
        /// No other unit takes it soon after.
        id: i64,
        /// The name of its type.
        type_name: StringName,
        /// Its type. It is null for one that the rules of this machine lack, such as those of the built-in game.
        unit_type: Option<Gd<FlankUnitType>>,
        /// Whose it is, or -1.
        player: i64,
        /// Its middle at the latest tick.
        position: Vector3,
        /// The side of a building or a deposit. It is 0 for a unit.
        footprint: i64,
        /// What it has left.
        health: i64,
        /// With its player's upgrades, as are the next three.
        max_health: i64,
        /// Taken off each blow.
        armor: i64,
        /// The damage of a blow.
        attack: i64,
        /// How much it can carry.
        carry: i64,
        /// What a worker has with it, or what is left of a deposit.
        cargo: i64,
        /// Such as [constant FlankLockstep.ACTIVITY_MOVING].
        activity: i64,
        /// What it attacks, gathers or builds, or -1.
        target: i64,
        /// Where its present and queued walks end, or a building's rally point.
        destinations: PackedVector3Array,
        /// How much of a building stands, from 0 to 1.
        built: f32,
        /// The names of what it can make.
        products: PackedStringArray,
        /// The names of what it is making, in order.
        queue: PackedStringArray,
        /// How far the first of those is, from 0 to 1.
        progress: f32,
    }
    nodes {}
}

event! {
    /// A player of an RTS match, as they were when [method FlankLockstep.get_side] was called.
    FlankSide {
        /// The name of the person who plays it and is there. Show it as plain text.
        player_name: GString,
        /// Such as [constant FlankBattlePlayer.CONTROL_COMPUTER].
        control: i64,
        /// The name of their faction.
        faction: StringName,
        /// From 0 to 7.
        team: i64,
        /// In the order of [member FlankLockstep.resource_names].
        stock: PackedInt64Array,
        /// All that their workers have brought in, in the same order.
        gathered: PackedInt64Array,
        /// With what is in their queues.
        supply_used: i64,
        /// What their buildings give.
        supply_given: i64,
        /// From 0.
        age: i64,
        /// The names of their technologies.
        researched: PackedStringArray,
        /// Whether they have lost.
        is_defeated: bool,
        /// How many more times triggers will spawn for them.
        waves_left: i64,
        /// The time until a wonder of theirs wins, or -1.
        wonder_seconds_left: f32,
    }
    nodes {}
}

event! {
    /// A unit type or a technology, for a button. See [method FlankLockstep.get_product].
    FlankProduct {
        /// Its display name, or failing that its name.
        title: GString,
        /// For a tooltip.
        description: GString,
        /// It can be null.
        icon: Option<Gd<Texture2D>>,
        /// For the outline of a building that is being placed. It can be null.
        mesh: Option<Gd<Mesh>>,
        /// The side of a building. It is 0 for a unit and a technology.
        footprint: i64,
        /// In the order of [member FlankLockstep.resource_names].
        cost: PackedInt64Array,
        /// The names of the technologies and the buildings that it needs.
        requires: PackedStringArray,
        /// The age that it needs.
        age: i64,
        /// Why this machine's player cannot have it now, such as `too-costly`. It is empty when they can.
        refusal: StringName,
    }
    nodes {}
}

/// A signal that is due.
#[derive(Default)]
pub struct DueSignal {
    pub signal: &'static str,
    pub player: Option<u8>,
    pub unit: Option<flank::rts::UnitId>,
    pub subject: String,
    pub position: Vector3,
    pub text: String,
}

impl DueSignal {
    pub fn new(signal: &'static str, player: Option<u8>, text: impl ToString) -> Self {
        Self {
            signal,
            player,
            text: text.to_string(),
            ..Self::default()
        }
    }

    /// Emits each, until a handler frees the node.
    pub fn emit(all: Vec<Self>, mut node: Gd<Node>) {
        for signals in all {
            if node.is_instance_valid() && node.has_connections(signals.signal) {
                let unit = signals.unit.map_or(-1, |id| id.0.into());
                let text = GString::from(&signals.text.replace('\0', " "));
                let event = FlankBattleEvent::of(
                    (
                        super::index(signals.player),
                        unit,
                        signals.subject.as_str().into(),
                        signals.position,
                        text,
                    ),
                    (),
                );
                node.emit_signal(signals.signal, &[event.to_variant()]);
            }
        }
    }
}
