//! What stealth reports.

use flank_ai::{Awareness, WalkFailure};
use flank_core::{Key, Name};
use flank_sim::{Audience, CustomEvent, Kernel, register};
use flank_world::Pose;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Duty;

/// An event of stealth. The first key is whom it happened to, or who did it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum StealthEvent {
    /// A watcher went from one level to another.
    AwarenessChanged(Key, Awareness, Awareness),
    /// A guard took up a duty.
    DutyChanged(Key, Duty),
    /// A guard's schedule reached the entry of this index.
    AppointmentBegan(Key, u8),
    /// A guard who was sent somewhere got there, or with `false` found no way.
    Arrived(Key, bool),
    /// A team's alarm went on, about a place.
    AlarmRaised(i32, Vec3),
    /// A team's alarm went off.
    AlarmEnded(i32),
    /// A body was found, by an actor or else by a crowd.
    BodyFound(Key, Option<Key>),

    /// An attacker began a named takedown of a victim, with the poses of both.
    TakedownBegan(Key, Key, Name, [Pose; 2]),
    /// An attacker's takedown of a victim ended, and with `false` was broken off.
    TakedownEnded(Key, Key, bool),
    /// An actor took hold of a body, or let go.
    DragChanged(Key, Option<Key>),
    /// An actor put a body in a container.
    BodyHidden(Key, Key, Key),
    /// An actor now wears this.
    DisguiseChanged(Key, Option<Name>),
    /// An actor's marks or marked enemies changed.
    MarksChanged(Key),
    /// An actor fired at so many marked enemies.
    Executed(Key, u32),

    /// Panic began at a place.
    PanicStarted(Vec3),
    /// A guard gave up on walking to a place, for this reason.
    WalkFailed(Key, Vec3, WalkFailure),
    /// A guard began to leap along a link, to this place.
    LeapBegan(Key, Vec3),
    /// One of a crowd was shot, or caught in a blast.
    BystanderHurt {
        /// The crowd.
        crowd: Key,
        /// The person's number in it.
        seat: u32,
        /// Where the person stands.
        position: Vec3,
        /// Who did it.
        by: Option<Key>,
        /// Whether the person died of it.
        is_killed: bool,
    },
}

impl StealthEvent {
    /// The actor whom it happened to, or who did it.
    pub fn actor(&self) -> Option<&Key> {
        match self {
            Self::AlarmRaised(..)
            | Self::AlarmEnded(_)
            | Self::PanicStarted(_)
            | Self::BystanderHurt { .. } => None,
            Self::AwarenessChanged(key, ..)
            | Self::DutyChanged(key, _)
            | Self::AppointmentBegan(key, _)
            | Self::Arrived(key, _)
            | Self::WalkFailed(key, ..)
            | Self::LeapBegan(key, _)
            | Self::BodyFound(key, _)
            | Self::TakedownBegan(key, ..)
            | Self::TakedownEnded(key, ..)
            | Self::DragChanged(key, _)
            | Self::BodyHidden(key, ..)
            | Self::DisguiseChanged(key, _)
            | Self::MarksChanged(key)
            | Self::Executed(key, _) => Some(key),
        }
    }
}

impl CustomEvent for StealthEvent {
    const NAME: &'static str = "stealth";

    fn audience(&self, _: &Kernel) -> Audience<'_> {
        self.actor()
            .map_or(Audience::Usual, |actor| Audience::Watchers(actor, None))
    }
}

register!(event StealthEvent);
