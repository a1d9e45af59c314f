//! The objects that the signals of stealth carry.

use godot::prelude::*;

use crate::events::Handle;
use crate::nodes::FlankActor;

event! {
    /// A watcher went from one level of awareness to another.
    FlankAwarenessChange {
        /// The new level, such as [constant FlankPerception.AWARENESS_ALERT].
        awareness: i64,
        /// The level before.
        previous_awareness: i64,
    }
    nodes {
        /// The watcher.
        actor: FlankActor,
        /// Whom he suspects, or null.
        target: FlankActor,
    }
}

event! {
    /// A reason for a watcher's suspicion, from [method FlankPerception.get_causes].
    FlankCause {
        /// The sense, such as [constant FlankPerception.SENSE_HEARING].
        sense: i64,
        /// What it was: `enemy`, `disguise`, `trespass`, `recognized`, `touch`, `footstep`, `shot`, `noise`, `hurt`, `told`,
        /// `alarm`, `body`, or a script's own word.
        label: StringName,
        /// All the suspicion that it has added.
        amount: f32,
        /// Where it last came from.
        position: Vector3,
        /// How long ago that was.
        seconds_ago: f32,
    }
    nodes {
        /// Who caused it, or null.
        source: FlankActor,
    }
}

event! {
    /// A takedown begins. Flank holds both still, and draws the attacker into his pose.
    FlankTakedownStart {
        /// Its [member FlankTakedown.takedown_name].
        takedown_name: StringName,
        /// How long it lasts.
        seconds: f32,
        /// Where the attacker stands for it.
        attacker_pose: Transform3D,
        /// Where the victim stands for it.
        victim_pose: Transform3D,
    }
    nodes {
        /// Who does it.
        attacker: FlankActor,
        /// Who suffers it.
        victim: FlankActor,
    }
}
