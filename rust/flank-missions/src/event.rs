//! What a mission reports.

use flank_core::{Key, Name};
use flank_sim::{CustomEvent, register};
use serde::{Deserialize, Serialize};

use crate::{Fault, Status};

/// An event of a mission. Every client is told of each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MissionEvent {
    /// The mission has begun.
    Started,
    /// An objective has another status.
    ObjectiveChanged(Key, Status),
    /// A trigger has begun its actions.
    TriggerFired(Key),
    /// A flag has another value.
    FlagChanged(Name, i64),
    /// There is something to tell the players.
    Announced(String),
    /// Someone says a line, which takes so many seconds.
    Said(Option<Key>, String, f32),
    /// This is a moment to return to.
    Checkpoint,
    /// The cutscene of a trigger's action has begun.
    CutsceneStarted(Key, u32),
    /// It has ended, or was skipped.
    CutsceneEnded(Key, u32),
    /// The mission is over, and with `true` has succeeded.
    Ended(bool),
    /// An objective or a trigger cannot work.
    Faulted(Fault),
}

impl CustomEvent for MissionEvent {
    const NAME: &'static str = "mission";

    fn is_lasting(&self) -> bool {
        true
    }
}

register!(event MissionEvent);
