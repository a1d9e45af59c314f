//! What an actor on a path does besides walking: crouching under things, and leaping.

use flank_sim::{Actor, ActorId, Kernel, Pathfinding};
use flank_world::{Agent, Level, Ray, Stance};
use glam::{Vec3, Vec3Swizzles};

use crate::{Footing, Paths, Walking};

/// How high a leap goes above the higher of its ends: this many metres, and this share of its length.
const ARC: (f32, f32) = (0.4, 0.1);
/// To clear an obstacle, it goes higher by up to this many of the walker's radii.
const RAISES: u8 = 12;
/// The fastest that a leap carries anyone sideways, in metres a second.
const FASTEST_LEAP: f32 = 30.0;

/// The share of its speed with which an actor does not overshoot a corner in one tick.
pub fn pace_toward(actor: &Actor, corner: Vec3, dt: f32) -> f32 {
    let speed = actor
        .definition()
        .body()
        .speed(actor.stance(), actor.intent().gait);
    (corner.xz().distance(actor.position().xz()) / (speed * dt).max(1e-3)).min(1.0)
}

/// What an actor needs to search for paths and follow them.
pub fn paths_for<'a>(paths: &'a mut Pathfinding, actor: &Actor, level: &'a Level) -> Paths<'a> {
    let mover = actor
        .floor_body(level)
        .and_then(|body| body.definition().mount.as_ref());
    let is_lift = |digest: &u64| {
        paths
            .navigation
            .lifts
            .iter()
            .any(|lift| lift.mover == *digest)
    };
    let support = match mover.map(|mount| mount.mover.digest()).filter(is_lift) {
        Some(lift) => Footing::Lift(lift),
        None if actor.is_on_floor() || actor.definition().motor.is_none() => Footing::Ground,
        None => Footing::Air,
    };
    Paths {
        ways: paths.navigation.within(level, actor.agent()),
        budget: &mut paths.budget,
        support,
        is_crowd: false,
    }
}

/// The same for the people of a crowd.
pub fn paths_for_crowd<'a>(paths: &'a mut Pathfinding, level: &'a Level) -> Paths<'a> {
    Paths {
        ways: paths
            .navigation
            .within(level, Agent::default().only_walking()),
        budget: &mut paths.budget,
        support: Footing::Ground,
        is_crowd: true,
    }
}

/// Has an actor crouch before a low passage on his way to a corner, and stand up again after it.
pub fn duck_if_low(sim: &mut Kernel, id: ActorId, toward: Option<Vec3>) {
    let Some(actor) = sim.actors.get(id) else {
        return;
    };
    let feet = actor.position();
    let is_ducking = actor
        .component::<Walking>()
        .is_some_and(|walking| walking.ducks);
    if toward.is_none() && !is_ducking {
        return;
    }
    let heading = toward.map_or(Vec3::ZERO, |corner| {
        (corner - feet).with_y(0.0).normalize_or_zero()
    });
    let agent = actor.agent();
    let stands = actor.stance() == Stance::Standing;
    let stance = match sim.ways(agent).is_low(feet, heading) {
        true if stands => Stance::Crouched,
        false if is_ducking && sim.has_room(id, Stance::Standing) => Stance::Standing,
        _ => return,
    };
    if let Some(actor) = sim.actors.get_mut(id) {
        actor.component_mut::<Walking>().ducks = stance == Stance::Crouched;
        actor.intent.request_stance(stance);
    }
}

/// Whether the underside of a body meets nothing on a leap that rises so high.
fn is_arc_clear([from, to]: [Vec3; 2], height: f32, radius: f32, level: &Level, mask: u32) -> bool {
    const PIECES: u8 = 12;
    // Time is in units of the way up.
    let travel = to - from;
    let flight = 1.0 + (1.0 - (to.y - from.y) / height).sqrt();
    let feet = |piece: u8| {
        let share = f32::from(piece) / f32::from(PIECES);
        let time = share * flight;
        (from + travel * share).with_y(from.y + height * time * (2.0 - time))
    };
    let ahead = travel.with_y(0.0).normalize_or_zero() * radius * 0.9;
    let edges = [Vec3::ZERO, ahead, -ahead].map(|edge| edge + Vec3::Y * radius * 0.3);
    (0..PIECES).all(|piece| {
        let (along, length) = (feet(piece + 1) - feet(piece)).normalize_and_length();
        let is_clear = |edge: &Vec3| {
            level
                .cast(&Ray::new(feet(piece) + edge, along), length, mask)
                .is_none()
        };
        edges.iter().all(is_clear)
    })
}

/// Throws an actor up, high enough to clear what is in the way and come down on a place.
pub fn begin_leap(actor: &mut Actor, to: Vec3, level: &Level, mask: u32) {
    let from = actor.position();
    let body = actor.definition().body();
    let least =
        (to.y - from.y).max(0.0) + ARC.0 + ARC.1 * (to - from).xz().length().min(FASTEST_LEAP);
    let mut heights = (0..=RAISES).map(|raise| least + f32::from(raise) * body.radius);
    let clear = heights.find(|height| is_arc_clear([from, to], *height, body.radius, level, mask));
    actor.launch((2.0 * body.gravity * clear.unwrap_or(least)).sqrt());
}

/// In the air, gives an actor the pace that brings it down on a place.
pub fn steer_leap(actor: &mut Actor, to: Vec3, dt: f32) {
    let offset = to - actor.position();
    let body = actor.definition().body();
    let rise = actor.velocity().y;
    let landing = rise * rise - 2.0 * body.gravity * offset.y;
    let seconds = (rise + landing.max(0.0).sqrt()) / body.gravity.max(1e-3);
    // One who has fallen short is not pulled across.
    if !actor.is_on_floor() && seconds > 0.0 {
        actor.drive_once((offset.xz() / seconds.max(dt)).clamp_length_max(FASTEST_LEAP));
    }
}
