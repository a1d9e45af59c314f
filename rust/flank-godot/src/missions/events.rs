//! What a mission's signals carry.

use godot::prelude::*;

use super::objective::FlankObjective;
use crate::events::Handle;
use crate::nodes::FlankActor;

event! {
    /// A change to a [FlankObjective].
    FlankObjectiveEvent {
        /// Where it stands now, such as [constant FlankObjective.STATUS_DONE].
        status: i64,
    }
    nodes {
        /// The objective.
        objective: FlankObjective,
    }
}

event! {
    /// Something that a trigger has the players read.
    FlankLine {
        /// The words.
        text: GString,
        /// How long to show them. It is 0 for an announcement.
        seconds: f32,
    }
    nodes {
        /// Who says them, or null.
        speaker: FlankActor,
    }
}

event! {
    /// A change to one of a mission's flags.
    FlankFlagEvent {
        /// Its name.
        flag: StringName,
        /// Its value now.
        value: i64,
    }
    nodes {}
}

event! {
    /// The tally of a mission.
    FlankMissionReport {
        /// Whether it has succeeded.
        succeeded: bool,
        /// The time of play, without cutscenes.
        seconds: f32,
        /// The enemies whom the players' team has killed.
        kills: i64,
        /// The enemies who have died in a trap.
        accidents: i64,
        /// How often a player has died or gone down.
        deaths: i64,
        /// How often an enemy's alarm has gone on.
        alarms: i64,
        /// How often the players went from unseen to seen.
        times_seen: i64,
        /// The bodies that were found.
        bodies_found: i64,
        /// The optional objectives that were done. It is set at the end.
        optional_done: i64,
        /// The optional objectives that there were. It is set at the end.
        optional_count: i64,
        /// The highest wave that a spawner or a director has begun.
        waves: i64,
        /// From 1 to 5 after a success, and otherwise 0.
        rating: i64,
    }
    nodes {}
}

event! {
    /// Something that a [FlankDirector] has done.
    FlankDirectorEvent {
        /// Its pace, such as [constant FlankDirector.PACE_REST].
        pace: i64,
    }
    nodes {
        /// The enemy whom it has sent, or null.
        actor: FlankActor,
        /// The pickup that it has put out, or null.
        pickup: Node3D,
    }
}
