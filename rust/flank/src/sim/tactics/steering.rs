//! Walks and turns a specialist, through their intent.

use flank_core::Refusal;
use flank_stealth::{Goal, Takedown, Walk, Walker, Wish};
use flank_world::{Gait, turn, wrap_degrees};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Sim;
use crate::sim::paths::pace_toward;
use crate::{Actor, ActorId, refusal};

const TURN_DEGREES_PER_SECOND: f32 = 900.0;
/// How far from a victim someone passes, on the way round to his back.
const BERTH: f32 = 1.2;

pub(in crate::sim) fn halt(actor: &mut Actor) {
    // Zero is a sound movement.
    let _ = actor.intent.set_movement(Vec2::ZERO);
    actor.covert_mut().squeezes = false;
}

/// Turns toward a direction, all the way if `at_once`.
pub(in crate::sim) fn face(
    actor: &mut Actor,
    direction: Vec3,
    dt: f32,
    at_once: bool,
) -> Option<()> {
    let mut wanted = actor.intent;
    wanted.look_along(direction).ok()?;
    let gap = wanted.look() - actor.intent.look();
    let most = if at_once {
        360.0
    } else {
        TURN_DEGREES_PER_SECOND * dt
    };
    actor
        .intent
        .turn(gap.with_x(wrap_degrees(gap.x)).clamp_length_max(most));
    Some(())
}

pub(in crate::sim) fn head_toward(
    actor: &mut Actor,
    corner: Vec3,
    gait: Gait,
    dt: f32,
) -> Option<()> {
    let heading = (corner - actor.position()).with_y(0.0).normalize_or_zero();
    (actor.intent.moves_in_world_space, actor.intent.gait) = (true, gait);
    let pace = pace_toward(actor, corner, dt);
    actor.intent.set_movement(heading.xz() * pace).ok()?;
    face(actor, heading, dt, false)
}

/// The next point on the way round to a victim's back, for one who is near and at too wide an angle.
pub(super) fn way_round(feet: Vec3, victim: &Actor, takedown: &Takedown) -> Option<Vec3> {
    let offset = (feet - victim.position()).with_y(0.0);
    let bearing = libm::atan2f(offset.x, offset.z).to_degrees();
    let gap = wrap_degrees(victim.figure().yaw - bearing);
    (offset.length() < 2.5 && gap.abs() > takedown.half_angle_degrees).then(|| {
        victim.position()
            + turn(Vec3::Z, bearing + gap.clamp(-50.0, 50.0)) * BERTH.min(takedown.reach * 0.9)
    })
}

impl Sim {
    /// One tick of the walk of the order at a place in the queue. Returns whether it is over.
    pub(super) fn walk(
        &mut self,
        at: usize,
        id: ActorId,
        goal: Vec3,
        within: f32,
        gait: Gait,
    ) -> Result<bool, Refusal> {
        let mut walker = std::mem::take(&mut self.party.errands[at].walker);
        let outcome = self.walk_with(&mut walker, id, Goal::at(goal, within), gait);
        self.party.errands[at].walker = walker;
        outcome
    }

    /// One tick of a walk. Returns whether it is over.
    pub(in crate::sim) fn walk_with(
        &mut self,
        walker: &mut Walker,
        id: ActorId,
        goal: Goal,
        gait: Gait,
    ) -> Result<bool, Refusal> {
        let (clock, actor) = (self.clock(), self.actors.get(id).ok_or(refusal::NO_ACTOR)?);
        let mut pathfinding = std::mem::take(&mut self.paths);
        let mut paths = pathfinding.for_actor(actor, &self.level);
        let earlier_leap = walker.leap();
        let stride = (actor.velocity().length() * clock.rate.dt() * 3.0).max(0.1);
        let walk = walker.head_for(goal, actor.position(), stride, &mut paths, clock);
        let mut wish = Wish::default();
        if let Walk::Toward(corner) = walk {
            wish.toward = Some(corner);
        }
        // An ally may be standing on a corner of the route, with no way round.
        let is_barred = walker.is_stuck()
            && walker.corners().len() > 1
            && self.actors.iter().any(|(other, _, ally)| {
                other != id
                    && ally.position().distance(actor.position())
                        < 1.3 * (actor.definition().body().radius + ally.definition().body().radius)
                    && !self.is_hostile_to(actor.definition().team, ally)
            });
        let squeezes = self.give_way(id, actor, &mut wish, &mut paths) || is_barred;
        let must_brake = gait != Gait::Walk && walker.must_brake(actor.position(), &paths.ways);
        self.paths = pathfinding;
        self.duck_if_low(id, wish.toward);
        let actor = self.actors.get_mut(id).ok_or(refusal::NO_ACTOR)?;
        halt(actor);
        actor.covert_mut().squeezes = squeezes;
        if let Some(to) = walker.leap() {
            if earlier_leap != Some(to) {
                actor.begin_leap(to, &self.level, self.settings.movement_mask);
            }
            actor.steer_leap(to, clock.rate.dt());
        }
        let gait = if walker.is_hurried() && gait == Gait::Walk {
            Gait::Run
        } else if must_brake {
            Gait::Walk
        } else {
            gait
        };
        wish.toward
            .and_then(|corner| head_toward(actor, corner, gait, clock.rate.dt()));
        if walk == Walk::NoWay {
            Err(refusal::NO_PATH)
        } else {
            Ok(walk == Walk::Arrived)
        }
    }
}
