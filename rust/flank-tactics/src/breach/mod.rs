//! Plan and breach: two squads follow waypoints through a building, and clear its rooms.
//!
//! A room is an [`Area`](flank_stealth::Area). The members of a squad need a motor and gear.

use flank_core::{Key, Name};
use flank_sim::DryRun;
use flank_sim::{Command, CommandError, Kernel};
use serde::{Deserialize, Serialize};

mod check;
mod drills;
mod entries;
mod lanes;
mod mission;
mod plan;
mod plugin;
mod queries;
mod rooms;
mod threats;

pub use mission::{BreachEvent, Hazard, HazardKind, Mark, Mission, RoomPhase, Status};
pub use plan::{Fault, Plan, Squad, SquadPlan, Waypoint, WaypointKind};
pub use plugin::BreachState;
pub use queries::BreachQueries;

/// The longest rehearsal.
const REHEARSAL_SECONDS: f32 = 300.0;
/// How long it goes on once neither squad has anything left to do.
const AFTERMATH_SECONDS: f32 = 5.0;

/// A change to the mission from outside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Directive {
    /// Starts a mission. It is refused unless [`Kernel::check_plan`] finds nothing.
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
    pub events: Vec<BreachEvent>,
}

pub(crate) fn due_code(sim: &Kernel) -> Option<&Name> {
    let mission = sim.mission()?;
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

pub(crate) fn rehearse(sim: &Kernel, plan: &Plan) -> Result<Rehearsal, CommandError> {
    let mut run = DryRun::new(sim, REHEARSAL_SECONDS);
    let mut events = Vec::new();
    let mut done_at = None;
    run.apply(Directive::Start(plan.clone()))?;
    while !run.is_over(done_at, AFTERMATH_SECONDS) {
        if let Some(code) = run.sim.due_code().cloned() {
            run.apply(Directive::Go(code))?;
        }
        events.extend(
            run.sim
                .step()
                .filter_map(|event| event.get::<BreachEvent>().cloned()),
        );
        let Some(mission) = run
            .sim
            .mission()
            .filter(|mission| mission.status == Status::Running)
        else {
            break;
        };
        let is_done = |squad: Squad| {
            mission.progress[squad as usize].is_stuck
                || mission.waypoint(squad) >= plan.squad(squad).waypoints.len()
        };
        if Squad::ALL.into_iter().all(is_done) {
            done_at.get_or_insert(run.seconds());
        }
    }
    Ok(Rehearsal {
        seconds: run.seconds(),
        mission: run.sim.mission().cloned().unwrap_or_default(),
        events,
    })
}

impl From<Directive> for Command {
    fn from(directive: Directive) -> Self {
        Self::for_plugin::<BreachState>(directive)
    }
}
