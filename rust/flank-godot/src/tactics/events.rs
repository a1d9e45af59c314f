//! The objects that the signals and the queries of tactics give.

use godot::prelude::*;

use super::FlankOrder;
use crate::events::Handle;
use crate::nodes::FlankActor;

event! {
    /// An order began or ended.
    FlankOrderEvent {
        /// The order.
        order: Option<Gd<FlankOrder>>,
        /// Why it was blocked, failed or was cancelled. Otherwise it is empty.
        reason: StringName,
    }
    nodes {
        /// Whose order it is.
        actor: FlankActor,
    }
}

event! {
    /// A Showdown opened or closed.
    FlankShowdownChange {
        /// Whether it is open.
        active: bool,
        /// The speed of the world: [member FlankShowdown.time_scale], or 1.
        speed: f32,
    }
    nodes {}
}

event! {
    /// A verb that is in the air or still at work, from [method FlankParty.get_lures].
    FlankLure {
        /// Its [member FlankVerb.verb_name].
        verb: StringName,
        /// Where it is in this frame.
        position: Vector3,
        /// Its [member FlankVerb.radius].
        radius: f32,
        /// Whether its flight is over.
        has_landed: bool,
    }
    nodes {
        /// Who used it.
        actor: FlankActor,
        /// Whom it is aimed at, or null.
        target: FlankActor,
    }
}

event! {
    /// Someone who falls in a [FlankPreview].
    FlankFall {
        /// Whether they die. If not, they are knocked out.
        is_dead: bool,
        /// Where.
        position: Vector3,
        /// How long after the trigger.
        seconds: f32,
    }
    nodes {
        /// Who falls.
        actor: FlankActor,
        /// At whose hands, or null.
        attacker: FlankActor,
    }
}

event! {
    /// Something that raises a watcher's suspicion in a [FlankPreview].
    FlankNotice {
        /// What it is, as in [member FlankCause.label].
        label: StringName,
        /// The highest level that it takes him to, such as [constant FlankPerception.AWARENESS_ALERT]. A glimpse can leave him calm.
        awareness: i64,
        /// Where his eyes are at first.
        eye_position: Vector3,
        /// Where it is at first.
        position: Vector3,
        /// How long after the trigger it begins.
        seconds: f32,
    }
    nodes {
        /// Who notices.
        watcher: FlankActor,
        /// Who is noticed, or whose body, or null.
        subject: FlankActor,
    }
}

event! {
    /// Something about a [FlankMission]: an event, a fault of its plan or a dangerous lane. Each use says which members it fills in.
    FlankMissionEvent {
        /// Such as [constant FlankMission.SQUAD_RED], or -1.
        squad: i64,
        /// The index of the squad's waypoint, or -1.
        waypoint: i64,
        /// A status, a mark, a room's phase or a kind of hazard.
        state: i64,
        /// The name of a room, a reason, or a fault in a sentence.
        text: GString,
        /// For a hazard: the two ends of the lane, and the place of the danger.
        points: PackedVector3Array,
    }
    nodes {
        /// Whom it is about, or null.
        actor: FlankActor,
    }
}
