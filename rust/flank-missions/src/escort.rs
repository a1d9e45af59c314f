//! Has those who are escorted follow the players.

use flank_ai::{Goal, Perception, Walker, halt, walk_with};
use flank_combat_ai::Combatant;
use flank_core::{Invalid, Key};
use flank_sim::{Component, register};
use flank_world::Gait;
use serde::{Deserialize, Serialize};

use crate::mission::Run;
use crate::objective::is_in_area;
use crate::{Objective, Status};

/// A ward sets out with a player who comes this near, keeps this far behind, and stops for one who is this far ahead, in metres.
const MEETING: f32 = 3.0;
const HEEL: f32 = 2.0;
const LOST: f32 = 25.0;

/// What an actor keeps while it is escorted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Ward {
    walker: Walker,
    is_following: bool,
}

impl Component for Ward {
    const NAME: &'static str = "ward";
    const IS_PASSIVE: bool = true;

    type Tuning = ();
    type Visible = ();

    fn visible(&self) {}

    fn mimic(&mut self, (): ()) {}

    fn validate(&self) -> Result<(), Invalid> {
        self.walker.check_stored()
    }
}

register!(component Ward);

impl Run<'_> {
    pub fn lead_wards(&mut self) {
        for &at in &self.layout.escorts {
            let objective = &self.layout.objectives[at];
            for key in &objective.targets {
                match self.status(at) {
                    Status::Waiting => {}
                    status => _ = self.lead(key, objective, status == Status::Active),
                }
            }
        }
    }

    /// One who fights or keeps watch has a mind of their own, and is left to that.
    fn lead(&mut self, key: &Key, objective: &Objective, is_active: bool) -> Option<()> {
        let (id, actor) = self.sim.find_actor(key)?;
        let definition = actor.definition();
        let was_following = actor
            .component::<Ward>()
            .is_some_and(|ward| ward.is_following);
        let is_free = definition.motor.is_some()
            && !definition.has::<Combatant>()
            && !definition.has::<Perception>();
        let is_led_on = || {
            self.layout.escorts.iter().any(|at| {
                self.status(*at) == Status::Active
                    && self.layout.objectives[*at].targets.contains(key)
            })
        };
        if !is_free || (!is_active && (!was_following || is_led_on())) {
            return None;
        }
        let feet = actor.position();
        let reach = if was_following { LOST } else { MEETING };
        let nearest = self
            .players
            .standing(objective.team)
            .min_by_key(|player| player.feet.distance(feet).to_bits());
        let escort = nearest
            .filter(|player| is_active && player.feet.distance(feet) < reach && !actor.is_down());

        let actor = self.sim.actors.get_mut(id)?;
        let mut ward = std::mem::take(actor.component_mut::<Ward>());
        ward.is_following = escort.is_some();
        match escort {
            Some(player) => {
                let has_arrived = is_in_area(objective.position, objective.radius, player.feet);
                let goal = if has_arrived {
                    Goal::toward(objective.position, 0.0)
                } else {
                    Goal::toward(player.feet, HEEL)
                };
                self.sim.begin_decisions();
                // One who finds no way waits for the player to take another.
                _ = walk_with(self.sim, &mut ward.walker, id, goal, Gait::Run);
            }
            None if was_following => halt(actor),
            None => {}
        }
        *self.sim.actors.get_mut(id)?.component_mut() = ward;
        Some(())
    }
}
