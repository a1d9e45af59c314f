//! The objects that the signals and queries of gear carry.

use godot::prelude::*;

use crate::events::Handle;
use crate::gear::FlankGadget;
use crate::nodes::FlankActor;
use crate::resources::FlankWeaponDefinition;

event! {
    /// Something that happened with a gadget, a pickup, an item, a blow, a wall or a captive. Each signal says which members it fills in.
    FlankGearEvent {
        /// The name of the gadget, the weapon or the work.
        label: StringName,
        /// Where it happened.
        position: Vector3,
        /// A radius, a count or a state.
        amount: f32,
        /// The loaded gadget of that name, if it is about one.
        gadget: Option<Gd<FlankGadget>>,
    }
    nodes {
        /// Whom it happened to, or who did it.
        actor: FlankActor,
        /// The other party, or null.
        other: Node3D,
    }
}

event! {
    /// A gadget in the level, a round in the air or a weapon or an item on the floor, as it is in this frame.
    FlankItem {
        /// What tells it from the others of its list, for as long as it exists.
        id: i64,
        /// The name of the gadget or the item, or the id of the weapon.
        label: StringName,
        /// Where it is. +Y is the normal of what it rests on, and a round flies along -Z.
        transform: Transform3D,
        /// A gadget's team.
        team: i64,
        /// Whether it is in the air.
        is_flying: bool,
        /// Whether a gadget's counterplay window is over, and it is not disabled.
        is_armed: bool,
        /// Whether an EMP or a jammer has stopped a gadget.
        is_disabled: bool,
        /// The loaded gadget of that name, or null.
        gadget: Option<Gd<FlankGadget>>,
        /// The loaded weapon of that id, or null.
        weapon: Option<Gd<FlankWeaponDefinition>>,
    }
    nodes {}
}
