//! Has those who are escorted follow the players.

use flank_ai::{Goal, Perception, Walker, halt, walk_with};
use flank_combat_ai::Combatant;
use flank_core::{Invalid, Key};
use flank_sim::{ActorId, Component, Kernel, register};
use flank_world::Gait;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::mission::Run;
use crate::objective::is_in_area;
use crate::{Objective, Status};

/// A ward sets out with a player who comes this near, and keeps this far behind, in metres.
const MEETING: f32 = 3.0;
const HEEL: f32 = 1.5;
/// One who is escorted stops for an escort who is this far ahead.
pub const ESCORT_RANGE: f32 = 20.0;

/// Has one who is escorted walk after their escort for a tick. Once that one is at their `destination`, they go all the way into it.
pub fn follow_escort(
    sim: &mut Kernel,
    walker: &mut Walker,
    ward: ActorId,
    escort: Vec3,
    destination: Option<Vec3>,
) {
    let goal = destination.map_or(Goal::toward(escort, HEEL), |place| Goal::toward(place, 0.0));
    // One who finds no way waits for the escort to take another.
    _ = walk_with(sim, walker, ward, goal, Gait::Run);
}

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
        let reach = if was_following { ESCORT_RANGE } else { MEETING };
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
                self.sim.begin_decisions();
                follow_escort(
                    self.sim,
                    &mut ward.walker,
                    id,
                    player.feet,
                    has_arrived.then_some(objective.position),
                );
            }
            None if was_following => halt(actor),
            None => {}
        }
        *self.sim.actors.get_mut(id)?.component_mut() = ward;
        Some(())
    }
}
