//! What an actor on a path does besides walking: crouching under things, and leaping.

use flank_stealth::{Paths, Support};
use flank_world::{Agent, Level, Stance};
use glam::{Vec3, Vec3Swizzles};

use super::Pathfinding;
use crate::{Actor, ActorId, Sim};

/// How high a leap goes above the higher of its ends: this many metres, and this share of its length.
const ARC: (f32, f32) = (0.4, 0.1);
/// The fastest that a leap carries anyone sideways, in metres a second.
const FASTEST_LEAP: f32 = 30.0;

/// One who has no motor is moved by the game, which can be expected only to walk.
#[inline]
pub(in crate::sim) fn agent_of(actor: &Actor) -> Agent {
    let motor = actor.definition().motor.as_ref();
    motor.map_or_else(|| Agent::default().only_walking(), Agent::of)
}

/// The share of its speed with which an actor does not overshoot a corner in one tick.
pub(in crate::sim) fn pace_toward(actor: &Actor, corner: Vec3, dt: f32) -> f32 {
    let speed = actor
        .definition()
        .body()
        .speed(actor.stance(), actor.intent().gait);
    (corner.xz().distance(actor.position().xz()) / (speed * dt).max(1e-3)).min(1.0)
}

impl Pathfinding {
    pub fn for_actor<'a>(&'a mut self, actor: &Actor, level: &'a Level) -> Paths<'a> {
        let mover = actor
            .floor_body(level)
            .and_then(|body| body.definition().mount.as_ref());
        let is_lift = |digest: &u64| {
            self.navigation
                .lifts
                .iter()
                .any(|lift| lift.mover == *digest)
        };
        let support = match mover.map(|mount| mount.mover.digest()).filter(is_lift) {
            Some(lift) => Support::Lift(lift),
            None if actor.is_on_floor() || actor.definition().motor.is_none() => Support::Ground,
            None => Support::Air,
        };
        Paths {
            ways: self.navigation.within(level, agent_of(actor)),
            budget: &mut self.budget,
            support,
            is_crowd: false,
        }
    }

    pub fn for_crowd<'a>(&'a mut self, level: &'a Level) -> Paths<'a> {
        Paths {
            ways: self
                .navigation
                .within(level, Agent::default().only_walking()),
            budget: &mut self.budget,
            support: Support::Ground,
            is_crowd: true,
        }
    }
}

impl Sim {
    /// Has an actor crouch before a low passage on his way to a corner, and stand up again after it.
    pub(in crate::sim) fn duck_if_low(&mut self, id: ActorId, toward: Option<Vec3>) {
        let Some(actor) = self.actors.get(id) else {
            return;
        };
        let (feet, is_ducking) = (
            actor.position(),
            actor.covert().is_some_and(|covert| covert.ducks),
        );
        if toward.is_none() && !is_ducking {
            return;
        }
        let heading = toward.map_or(Vec3::ZERO, |corner| {
            (corner - feet).with_y(0.0).normalize_or_zero()
        });
        let (agent, stands) = (agent_of(actor), actor.stance() == Stance::Standing);
        let stance = match self.ways(agent).is_low(feet, heading) {
            true if stands => Stance::Crouched,
            false if is_ducking && self.has_room(id, Stance::Standing) => Stance::Standing,
            _ => return,
        };
        if let Some(actor) = self.actors.get_mut(id) {
            actor.covert_mut().ducks = stance == Stance::Crouched;
            actor.intent.request_stance(stance);
        }
    }
}

impl Actor {
    /// Throws it up, high enough to come down on a place.
    pub(in crate::sim) fn begin_leap(&mut self, to: Vec3) {
        let (offset, gravity) = (to - self.position(), self.definition().body().gravity);
        let height = offset.y.max(0.0) + ARC.0 + ARC.1 * offset.xz().length().min(FASTEST_LEAP);
        self.launch((2.0 * gravity * height).sqrt());
    }

    /// In the air, gives it the pace that brings it down on a place.
    pub(in crate::sim) fn steer_leap(&mut self, to: Vec3, dt: f32) {
        let (offset, body) = (to - self.position(), self.definition().body());
        let rise = self.velocity().y;
        let landing = rise * rise - 2.0 * body.gravity * offset.y;
        let seconds = (rise + landing.max(0.0).sqrt()) / body.gravity.max(1e-3);
        // One who has fallen short is not pulled across.
        if !self.is_on_floor() && seconds > 0.0 {
            self.drive_once((offset.xz() / seconds.max(dt)).clamp_length_max(FASTEST_LEAP));
        }
    }
}
