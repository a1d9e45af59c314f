//! A breach plan: two squads, and the waypoints of each.

use std::fmt;

use flank_core::envelope::{FileError, Format, Reader, Writer};
use flank_core::limits::SECONDS;
use flank_core::{Key, Name, Validate};
use flank_world::tuning::{Any, Sound};
use glam::Vec3;
use serde::{Deserialize, Serialize};

const PLAN: Format = Format {
    title: "plan",
    kind: *b"PLAN",
    migrations: &[],
};

/// One of the two squads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Squad {
    /// The first.
    #[default]
    Red,
    /// The second.
    Gold,
}

impl Squad {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Red, Self::Gold];
    /// The most members of a squad, and so of a stack.
    pub const SIZE: usize = 3;
}

/// What a squad does at a waypoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WaypointKind {
    /// Walks there.
    #[default]
    Move,
    /// Lines up by the nearest door or breakable wall, with the point man there.
    Stack,
    /// Opens what it is stacked on, and clears the room that the waypoint is in.
    Breach,
    /// Waits for `seconds`.
    WaitSeconds,
    /// Waits until its point man hears a shot, a blast or a kick.
    WaitSound,
    /// Waits until a hostage is secured.
    WaitHostage,
    /// Waits until `code` is given.
    GoCode,
}

impl WaypointKind {
    /// Whether the squad stays where it is.
    #[doc(hidden)]
    pub fn is_wait(self) -> bool {
        !matches!(self, Self::Move | Self::Stack | Self::Breach)
    }
}

flank_world::tuning! {
    /// One step of a squad.
    Waypoint {
        /// What it does.
        kind: WaypointKind = WaypointKind::Move, Any;
        /// Where. A wait has no place of its own.
        position: Vec3 = Vec3::ZERO, Sound;
        /// How long it waits.
        seconds: f32 = 3.0, SECONDS;
        /// The go-code that it waits for.
        code: Name = Name::fixed("alpha"), Sound;
        /// Whether a flash goes in before the squad.
        flashes: bool = true, Any;
    }
}

impl Waypoint {
    /// A waypoint of a kind at a place.
    pub fn new(kind: WaypointKind, position: impl Into<Vec3>) -> Self {
        Self {
            kind,
            position: position.into(),
            ..Self::default()
        }
    }
}

flank_world::tuning! {
    /// One squad's part of a plan.
    SquadPlan {
        /// Up to three actors, the point man first.
        members: Vec<Key> = Vec::new(), Sound;
        /// Up to 64 waypoints.
        waypoints: Vec<Waypoint> = Vec::new(), Sound;
    }
}

impl SquadPlan {
    /// The stack that the waypoint of this index follows, with only waits between.
    #[doc(hidden)]
    pub fn stack_before(&self, index: usize) -> Option<&Waypoint> {
        self.waypoints
            .iter()
            .take(index)
            .rfind(|waypoint| !waypoint.kind.is_wait())
            .filter(|waypoint| waypoint.kind == WaypointKind::Stack)
    }
}

flank_world::tuning! {
    /// What the squads are to do.
    Plan {
        /// The red squad.
        red: SquadPlan = SquadPlan::default(), Sound;
        /// The gold squad.
        gold: SquadPlan = SquadPlan::default(), Sound;
    }
}

impl Plan {
    /// One squad's part.
    pub fn squad(&self, squad: Squad) -> &SquadPlan {
        [&self.red, &self.gold][squad as usize]
    }

    /// The members of both squads.
    pub fn members(&self) -> impl Iterator<Item = &Key> + Clone {
        self.red.members.iter().chain(&self.gold.members)
    }

    /// The plan in the versioned plan format.
    pub fn save(&self) -> Vec<u8> {
        Writer::default().section("plan", self).seal(PLAN)
    }

    /// Reads a plan. Whether it can be carried out depends on a level, and is not checked.
    pub fn load(bytes: &[u8]) -> Result<Self, FileError> {
        let plan: Self = Reader::open(bytes, PLAN)?.section("plan")?;
        plan.validate()?;
        Ok(plan)
    }
}

/// Why a plan cannot be carried out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// Whose part is wrong.
    pub squad: Squad,
    /// The index of the waypoint, unless it is about the members.
    pub waypoint: Option<usize>,
    /// What is wrong, and the fix.
    pub problem: String,
}

impl Squad {
    #[doc(hidden)]
    pub fn fault(self, waypoint: Option<usize>, problem: impl Into<String>) -> Fault {
        Fault {
            squad: self,
            waypoint,
            problem: problem.into(),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.waypoint {
            Some(index) => write!(
                f,
                "{:?} waypoint {}: {}",
                self.squad,
                index + 1,
                self.problem
            ),
            None => write!(f, "{:?} squad: {}", self.squad, self.problem),
        }
    }
}
