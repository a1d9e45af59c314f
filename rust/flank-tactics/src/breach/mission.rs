//! A plan that is being carried out.

use flank_core::{Invalid, Key, Name, Validate, limits};
use flank_sim::{CustomEvent, register};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::breach::{Plan, Squad, WaypointKind};

/// How a mission stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// It is under way.
    #[default]
    Running,
    /// The level's objectives are done. In a level that has none, every hostile is down or cuffed, and every hostage is secured.
    Cleared,
    /// Those objectives have failed, or without any a hostage is dead. Or every member of the squads is down.
    Failed,
}

/// What the squads know of someone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mark {
    /// Not yet seen or revealed.
    #[default]
    Unknown,
    /// Of their own side.
    Friendly,
    /// A threat, or one that was.
    Hostile,
    /// To be secured.
    Hostage,
}

/// How far the clearing of a room has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RoomPhase {
    /// The way in is being opened.
    Breach,
    /// A squad is inside, and deals with threats.
    Assess,
    /// It secures hostages.
    Secure,
    /// It cuffs those who gave up.
    Cuff,
    /// Nothing is left to do.
    Cleared,
}

/// What is dangerous about a lane of fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HazardKind {
    /// It crosses a lane of the other squad.
    Crossfire,
    /// A member of a squad, or a hostage, is in it.
    FriendlyFire,
}

/// A dangerous lane of fire.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hazard {
    /// What is dangerous about it.
    pub kind: HazardKind,
    /// Whose lane it is.
    pub squad: Squad,
    /// The index of the waypoint that the squad was at.
    pub waypoint: usize,
    /// Its ends.
    pub lane: [Vec3; 2],
    /// Where on it the danger is.
    pub position: Vec3,
}

impl HazardKind {
    #[doc(hidden)]
    pub fn on(self, squad: Squad, waypoint: usize, lane: [Vec3; 2], position: Vec3) -> Hazard {
        Hazard {
            kind: self,
            squad,
            waypoint,
            lane,
            position,
        }
    }
}

/// An event of a mission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BreachEvent {
    /// A squad is done with the waypoint of this index.
    Passed(Squad, usize),
    /// A squad cannot carry out the waypoint of this index, for this reason. It holds until the plan is revised.
    Stuck(Squad, usize, Name),
    /// A room, by its name, reached a phase.
    Room(Name, RoomPhase),
    /// Someone is no longer unknown.
    Marked(Key, Mark),
    /// A lane of fire was found to be dangerous.
    Hazard(Hazard),
    /// The mission is over.
    Ended(Status),
}

/// The parts of a breach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Drill {
    /// The point man goes to work on the way in.
    #[default]
    Open,
    /// A door swings, or a charge burns.
    Await,
    /// He throws a flash.
    Flash,
    /// They look away until it has gone off.
    Avert,
    /// They go in.
    Enter,
    /// They deal with whoever is there.
    Clear,
}

/// Where a squad is in its plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The index of its waypoint.
    pub waypoint: usize,
    /// How far a breach has got.
    pub drill: Drill,
    /// The tick at which it reached that waypoint or drill.
    pub since: u64,
    /// Whether it holds until the plan is revised.
    pub is_stuck: bool,
    /// Whether the sound that it waits for has come.
    pub has_heard: bool,
}

/// A plan that is being carried out, or was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mission {
    /// The plan, as last revised.
    pub plan: Plan,
    /// How it stands.
    pub status: Status,
    /// The team of the squads.
    pub team: i32,
    /// Its first tick, and its last once it is over.
    pub ticks: [u64; 2],
    /// The go-codes that have been given.
    pub codes: Vec<Name>,
    /// The members whom a player leads, and the plan leaves alone.
    pub led: Vec<Key>,
    /// The people who are no longer unknown.
    pub known: Vec<Key>,
    /// The rooms that have been breached or entered.
    pub rooms: Vec<(Name, RoomPhase)>,
    /// The dangerous lanes so far: the first of each kind for each waypoint.
    pub hazards: Vec<Hazard>,
    #[doc(hidden)]
    pub progress: [Progress; 2],
}

impl Mission {
    /// The index of the waypoint that a squad is at. Past its last, it is done.
    pub fn waypoint(&self, squad: Squad) -> usize {
        self.progress[squad as usize].waypoint
    }

    /// The go-code that a squad is waiting for.
    pub fn awaited_code(&self, squad: Squad) -> Option<&Name> {
        let waypoint = self.plan.squad(squad).waypoints.get(self.waypoint(squad))?;
        (waypoint.kind == WaypointKind::GoCode && !self.codes.contains(&waypoint.code))
            .then_some(&waypoint.code)
    }

    /// How far a room has got, once it has been breached or entered.
    pub fn room(&self, name: &Name) -> Option<RoomPhase> {
        self.rooms
            .iter()
            .find(|room| room.0 == *name)
            .map(|room| room.1)
    }

    #[doc(hidden)]
    pub fn check_stored(&self) -> Result<(), Invalid> {
        let longest = [
            self.codes.len(),
            self.led.len(),
            self.known.len(),
            self.rooms.len(),
            self.hazards.len(),
        ]
        .into_iter()
        .max();
        limits::count("the length of a list", longest.unwrap_or_default(), 0..=256)?;
        Squad::ALL.into_iter().try_for_each(|squad| {
            limits::count("a waypoint", self.waypoint(squad), 0..=limits::LIST)
        })?;
        self.plan.validate()
    }
}

impl CustomEvent for BreachEvent {
    const NAME: &'static str = "breach";

    fn is_lasting(&self) -> bool {
        true
    }
}

register!(event BreachEvent);
