//! What a game can ask about missions and their plans.

use easy_ext::ext;
use flank_core::{Invalid, Key, Name};
use flank_sim::{CommandError, Kernel};
use glam::Vec3;

use super::{Rehearsal, Tile, check, entries, plugin, rooms};
use crate::breach::{BreachState, Fault, Mark, Mission, Plan, Squad};

/// The mission, and what would come of a plan.
#[ext(BreachQueries)]
pub impl Kernel {
    /// Why a plan cannot be started. It is empty for a sound one.
    fn check_plan(&self, plan: &Plan) -> Vec<Fault> {
        check::check_from(self, plan, Default::default())
    }

    /// Why a plan cannot take the place of the mission's, from where the squads are now.
    #[doc(hidden)]
    fn check_revision(&self, plan: &Plan) -> Vec<Fault> {
        check::check_from(
            self,
            plan,
            self.mission().map(|mission| {
                Squad::ALL.map(|squad| plugin::carry_on(self, mission, plan, squad))
            }),
        )
    }

    /// A storey from above, row by row, as cut 1 m over its floor. `corner` is its lowest x and z, on that floor.
    fn floor_plan(
        &self,
        corner: Vec3,
        tile_size: f32,
        tiles: [u32; 2],
    ) -> Result<Vec<Tile>, Invalid> {
        entries::floor_plan(self, corner, tile_size, tiles)
    }

    /// The go-code to give when nobody is there to: one that is awaited, once neither squad has anything else to do.
    #[doc(hidden)]
    fn due_code(&self) -> Option<&Name> {
        super::due_code(self)
    }

    /// Plays a plan on a copy, skipping hooks and giving each [due code](Kernel::due_code). It stops when
    /// the mission ends, when the squads have stood for 5 s with nothing left to do, or after 300 s.
    fn rehearse(&self, plan: &Plan) -> Result<Rehearsal, CommandError> {
        super::rehearse(self, plan)
    }

    /// The mission, from its start until it is aborted.
    fn mission(&self) -> Option<&Mission> {
        self.state::<BreachState>().mission.as_deref()
    }

    /// What a team knows of someone: from the mission so far, and from its gadgets now.
    fn mark_of(&self, key: &Key, team: i32) -> Mark {
        let is_known = self
            .mission()
            .is_some_and(|mission| mission.team == team && mission.known.contains(key))
            || self.is_revealed(key, team);
        match self
            .find_actor(key)
            .map(|(_, actor)| rooms::true_mark(self, team, actor))
        {
            Some(mark) if is_known || mark == Mark::Friendly => mark,
            _ => Mark::Unknown,
        }
    }
}
