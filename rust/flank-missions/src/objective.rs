//! What an objective is, and how far one has got.

use flank_core::limits::SECONDS;
use flank_core::{Key, Name};
use flank_sim::{CustomFixture, register};
use flank_world::tuning::{Any, METRES, Sound};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What an objective asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ObjectiveKind {
    /// A player is in its area, for its seconds.
    #[default]
    Reach,
    /// Its targets are down: actors, props and spawners. With none, every enemy is, or its count of them have been killed.
    Eliminate,
    /// None of its targets dies or breaks.
    Protect,
    /// Its targets are in its area. They follow a player who comes near, and it fails if one dies.
    Escort,
    /// The players have so many of its item between them.
    Collect,
    /// Its targets, which are usable things, have been used. They can be used only while it is active.
    Use,
    /// Its seconds pass.
    Survive,
    /// No enemy sees a player for what they are, and no alarm goes on.
    StayUnseen,
    /// Every player who stands is in its area, for its seconds.
    Extract,
    /// A game or a trigger says that it is done.
    Custom,
    /// All of its parts are done.
    All,
    /// One of its parts is done.
    Any,
    /// Its parts are done, each starting when those before it are.
    InOrder,
    /// Its team has its area to itself, for its seconds in all. An enemy who is there stops the count, or undoes it when alone.
    Capture,
    /// No enemy can fight any more, each who gave up is cuffed, and every hostage is secured. It fails when a hostage dies.
    Clear,
}

impl ObjectiveKind {
    /// Whether it is made of other objectives.
    pub fn is_group(self) -> bool {
        matches!(self, Self::All | Self::Any | Self::InOrder)
    }

    /// Whether it is about its own place.
    pub fn has_area(self) -> bool {
        matches!(
            self,
            Self::Reach | Self::Escort | Self::Extract | Self::Capture
        )
    }
}

flank_world::tuning! {
    /// Something that a team has to do.
    Objective {
        /// What it asks for.
        kind: ObjectiveKind = ObjectiveKind::Reach, Any;
        /// What a HUD calls it.
        title: String = String::new(), Sound;
        /// The group that it is a part of.
        parent: Option<Key> = None, Sound;
        /// Its place among the parts of that.
        order: u32 = 0, Any;
        /// The middle of its area.
        position: Vec3 = Vec3::ZERO, Sound;
        /// The size of its area, which is an upright cylinder.
        radius: f32 = 2.0, METRES;
        /// The actors, props, spawners or usable things that it is about.
        targets: Vec<Key> = Vec::new(), Sound;
        /// Whose it is.
        team: i32 = 0, Any;
        /// What is to be collected.
        item: Option<Name> = None, Sound;
        /// How many of the item or of the targets are needed. With 0 that is one item, or all the targets.
        count: u32 = 0, 0..=1_000_000;
        /// How long to survive, protect, stay unseen, or stay in the area. With 0, protecting and staying unseen last until their group is done.
        seconds: f32 = 0.0, SECONDS;
        /// It fails this long after it has started. With 0 there is no limit.
        time_limit_seconds: f32 = 0.0, SECONDS;
        /// Whether its group can do without it.
        is_optional: bool = false, Any;
        /// Whether a HUD leaves it out until it is done.
        is_hidden: bool = false, Any;
        /// Whether it starts with the mission, if it is in no group.
        starts_by_itself: bool = true, Any;
    }
}

impl CustomFixture for Objective {
    const NAME: &'static str = "objective";
}

register!(fixture Objective);

impl Objective {
    /// Whether it can only fail, and is done once the rest of its group is.
    pub fn is_condition(&self) -> bool {
        matches!(
            self.kind,
            ObjectiveKind::Protect | ObjectiveKind::StayUnseen
        ) && self.seconds == 0.0
    }

    /// The field that its kind needs, and that is not set.
    pub fn lacks(&self) -> Option<&'static str> {
        use ObjectiveKind::*;
        match self.kind {
            Protect | Escort | Use if self.targets.is_empty() => Some("targets"),
            Collect if self.item.is_none() => Some("item"),
            Survive | Capture if self.seconds == 0.0 => Some("seconds"),
            _ => None,
        }
    }

    /// Whether its group waits for it.
    pub(crate) fn is_goal(&self) -> bool {
        !self.is_optional && !self.is_condition()
    }

    /// How many of its targets are needed.
    pub(crate) fn needed(&self, targets: usize) -> u32 {
        let all = targets as u32;
        if self.count == 0 {
            all
        } else {
            self.count.min(all)
        }
    }
}

/// Whether feet are in the area around a place. It reaches as far down as a person is tall, so that a node at the height of the eyes works.
#[inline]
pub(crate) fn is_in_area(middle: Vec3, radius: f32, feet: Vec3) -> bool {
    const HEIGHT: f32 = 2.0;
    crate::is_in_cylinder(middle, radius, [HEIGHT; 2], feet)
}

/// Where an objective or a mission stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// It has not started.
    #[default]
    Waiting,
    /// It is under way.
    Active,
    /// It has succeeded.
    Done,
    /// It has failed.
    Failed,
    /// Its group or the mission has ended without it.
    Skipped,
}

impl Status {
    /// Whether it can no longer change.
    pub fn is_over(self) -> bool {
        !matches!(self, Self::Waiting | Self::Active)
    }
}

/// How far an objective has got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ObjectiveState {
    /// Where it stands.
    pub status: Status,
    /// The things that it has so far: targets, items, players or parts.
    pub count: u32,
    /// The things that it needs.
    pub needed: u32,
    /// The mission's tick at which it started.
    pub(crate) since: u64,
    /// The mission's tick since which its area has been held.
    pub(crate) held_since: Option<u64>,
    /// The kills and accidents that the mission had when it started.
    pub(crate) earlier_kills: u32,
    /// How far its area has been captured.
    pub(crate) claim: crate::Claim,
    /// The targets who were down when it last saw them. One of those can be taken away.
    pub(crate) fallen: Vec<Key>,
    /// How often its targets had been used when it started, for those that had.
    pub(crate) earlier_uses: std::collections::BTreeMap<Key, u32>,
}
