//! What can be asked of stealth from outside.

use flank_ai::{Disguise, Stimulus};
use flank_core::{Checked, Key, Name};
use flank_sim::Command;
use flank_world::Pose;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::StealthState;

/// A change to stealth from outside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Directive {
    /// Switches a lamp. Switching it on also mends it.
    SwitchLight(Key, bool),
    /// Releases smoke at a place, with a radius, for some seconds.
    MakeSmoke(Vec3, f32, f32),
    /// Alerts a team about a place.
    RaiseAlarm(i32, Vec3),
    /// Ends a team's alarm.
    EndAlarm(i32),
    /// Sends the schedules that have a branch of this name to it.
    Announce(Name),
    /// Starts a wave of panic.
    StartPanic(Vec3),
    /// Gives a watcher something to notice.
    Stimulate(Key, Stimulus),
    /// Makes a watcher forget everything.
    Calm(Key),
    /// Puts a watcher's eyes at a pose in the space of its body, or with `None` in its head.
    PlaceEyes(Key, Option<Pose>),
    /// Knocks an actor out for some seconds, or with 0 for good.
    KnockOut(Key, f32),
    /// Brings an actor round.
    Wake(Key),
    /// Sends a guard to a place, at a run or not. `None` lets him go.
    Send(Key, Option<Vec3>, bool),
    /// Changes an actor's clothes at once.
    Wear(Key, Option<Checked<Disguise>>),
}

impl From<Directive> for Command {
    fn from(directive: Directive) -> Self {
        Self::for_plugin::<StealthState>(directive)
    }
}
