//! How a match or a breach mission is decided by the objectives of its level.

use flank_sim::Kernel;

use crate::mission::with_run;
use crate::{Mission, Objective, Status};

impl Mission {
    /// The team that plays the part of one that the level names. When the sides of a match change, team 0 and the attackers trade places.
    pub(crate) fn real_team(&self, team: i32) -> i32 {
        match self.attackers {
            Some(attackers) if team == 0 => attackers,
            Some(attackers) if team == attackers => 0,
            _ => team,
        }
    }
}

/// Undoes all progress. The objectives then wait for [`begin_round`], and those of team 0 are the attackers'.
pub fn reset_for_round(sim: &mut Kernel, attackers: i32) {
    with_run(sim, |run, _| run.end_cutscene());
    *sim.state_mut() = Mission {
        attackers: Some(attackers),
        ..Mission::default()
    };
}

/// Starts them.
pub fn begin_round(sim: &mut Kernel) {
    with_run(sim, |run, _| run.begin());
}

/// Where a level's objectives stand as a whole. `None` if it has none that must be done.
pub fn level_outcome(sim: &Kernel) -> Option<Status> {
    let has_goal = sim
        .fixtures
        .all::<Objective>()
        .any(|(_, it)| it.parent.is_none() && it.is_goal());
    has_goal.then(|| sim.state::<Mission>().status)
}
