//! Plan and breach: two squads follow waypoints through a building, and clear its rooms.
//!
//! A room is an [`Area`](crate::stealth::Area). The members of a squad need a motor and gear.

use flank_core::{Key, Name};
use serde::{Deserialize, Serialize};

pub use flank_tactics::{
    Bulletin, Fault, Hazard, HazardKind, Mark, Mission, Plan, RoomPhase, Squad, SquadPlan, Status,
    Waypoint, WaypointKind,
};

use crate::{Command, CommandError, Event, Sim};

/// The longest rehearsal.
const REHEARSAL_SECONDS: u32 = 300;

/// A change to the mission from outside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Directive {
    /// Starts a mission. It is refused unless [`Sim::check_plan`] finds nothing.
    Start(Plan),
    /// Changes the plan of a mission that is under way. Each squad carries on from the index that it is at.
    Revise(Plan),
    /// Gives a go-code. It holds from then on.
    Go(Name),
    /// Leaves a member to a player, or gives them back to the plan.
    Lead(Key, bool),
    /// Ends the mission and forgets it. The squads stand still.
    Abort,
}

/// What one square of a floor plan shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tile {
    /// No floor.
    Void,
    /// A floor.
    Floor,
    /// Something solid.
    Wall,
    /// A wall that a soft breach opens.
    SoftWall,
    /// A wall that takes a hard breach.
    HardWall,
    /// A door that opens.
    Door,
    /// A locked door.
    LockedDoor,
}

/// What came of a plan on a copy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rehearsal {
    /// The mission at its end, with its status and its hazards.
    pub mission: Mission,
    /// How long it ran.
    pub seconds: f32,
    /// Everything that it reported.
    pub bulletins: Vec<Bulletin>,
}

impl Sim {
    /// The go-code to give when nobody is there to: one that is awaited, once neither squad has anything else to do.
    pub fn due_code(&self) -> Option<&Name> {
        let mission = self.mission()?;
        let is_busy = |squad: Squad| {
            let waypoint = mission
                .plan
                .squad(squad)
                .waypoints
                .get(mission.waypoint(squad));
            !mission.progress[squad as usize].is_stuck
                && waypoint.is_some_and(|waypoint| {
                    !waypoint.kind.is_wait() || waypoint.kind == WaypointKind::WaitSeconds
                })
        };
        let codes = Squad::ALL
            .into_iter()
            .filter_map(|squad| mission.awaited_code(squad));
        codes.min().filter(|_| !Squad::ALL.into_iter().any(is_busy))
    }

    /// Plays a plan on a copy, skipping hooks and giving each [due code](Sim::due_code). It stops when
    /// the mission ends, when the squads have stood for 5 s with nothing left to do, or after 300 s.
    pub fn rehearse(&self, plan: &Plan) -> Result<Rehearsal, CommandError> {
        let (mut copy, mut bulletins, mut idle) = (self.clone(), Vec::new(), 0);
        let rate = self.settings().tick_rate.per_second();
        copy.set_client(false);
        copy.apply(Command::Breach(Directive::Start(plan.clone())))?;
        for _ in 0..REHEARSAL_SECONDS * rate {
            if let Some(code) = copy.due_code().cloned() {
                copy.apply(Command::Breach(Directive::Go(code)))?;
            }
            bulletins.extend(copy.step().filter_map(|event| {
                if let Event::Breach(bulletin) = event {
                    Some(bulletin)
                } else {
                    None
                }
            }));
            let Some(mission) = copy
                .mission()
                .filter(|mission| mission.status == Status::Running && idle < 5 * rate)
            else {
                break;
            };
            let is_done = |squad: Squad| {
                mission.progress[squad as usize].is_stuck
                    || mission.waypoint(squad) >= plan.squad(squad).waypoints.len()
            };
            idle += u32::from(Squad::ALL.into_iter().all(is_done));
        }
        Ok(Rehearsal {
            seconds: copy.clock().since(self.tick()),
            mission: copy.mission().cloned().unwrap_or_default(),
            bulletins,
        })
    }
}
