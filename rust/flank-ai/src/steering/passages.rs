//! What an actor on a path does besides walking: crouching under things, leaping, climbing and swimming.

use flank_sim::{Actor, ActorId, Kernel, Pathfinding};
use flank_traversal::{TraversalMode, TraversalQueries};
use flank_world::{Agent, Level, PathLink, Ray, Stance};
use glam::{Vec3, Vec3Swizzles};

use crate::{Climber, Crossing, Footing, Paths, Walker, Walking};

/// How high a leap goes above the higher of its ends: this many metres, and this share of its length.
const ARC: (f32, f32) = (0.4, 0.1);
/// To clear an obstacle, it goes higher by up to this many of the walker's radii.
const RAISES: u8 = 12;
/// The fastest that a leap carries anyone sideways, in metres a second.
const FASTEST_LEAP: f32 = 30.0;

/// One who lands this near to the end of a crossing walks the rest.
const NEARLY_ACROSS: f32 = 2.5;

/// The share of its speed with which an actor does not overshoot a corner in one tick.
pub fn pace_toward(actor: &Actor, corner: Vec3, dt: f32) -> f32 {
    let speed = actor
        .definition()
        .body()
        .speed(actor.stance(), actor.intent().gait);
    (corner.xz().distance(actor.position().xz()) / (speed * dt).max(1e-3)).min(1.0)
}

/// What an actor needs to search for paths and follow them.
pub fn paths_for<'a>(paths: &'a mut Pathfinding, actor: &'a Actor, sim: &'a Kernel) -> Paths<'a> {
    let level = &sim.level;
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
        None if actor.definition().motor.is_none() => Footing::Ground,
        None if actor.is_on_floor() && actor.traversal_mode() != TraversalMode::Climbing => {
            Footing::Ground
        }
        None => Footing::Air,
    };
    Paths {
        ways: paths.navigation.within(level, actor.agent()),
        budget: &mut paths.budget,
        support,
        is_crowd: false,
        climber: flank_traversal::ledge_limits(actor, 0.0).map(|_| Climber {
            actor,
            level,
            mask: sim.settings.movement_mask,
        }),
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
        climber: None,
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

/// Where an actor is on its path. The mesh runs along the bottom of water, so that is under a swimmer who is on no crossing.
pub fn feet_on_path(actor: &Actor, walker: &Walker, paths: &mut Paths) -> Vec3 {
    /// The deepest water that a path leads through, in metres.
    const DEEPEST: f32 = 30.0;
    let feet = actor.position();
    let swims = matches!(
        actor.traversal_mode(),
        TraversalMode::Swimming | TraversalMode::Diving
    );
    let bottom =
        (swims && walker.crossing().is_none()).then(|| paths.ways.nearest(feet, 0.5, DEEPEST));
    let Some(bottom) = bottom.flatten() else {
        return feet;
    };
    paths.support = Footing::Ground;
    feet.with_y(bottom.y)
}

/// Presses what a crossing needs in this tick, while the actor heads for its end.
pub fn steer_crossing(actor: &mut Actor, crossing: Crossing) {
    let is_afoot = actor.is_on_floor() && actor.traversal_mode() == TraversalMode::Free;
    if crossing.action == PathLink::TRAVERSE.digest() {
        // Ladders and water need no press, and a jump at a ledge mantles it.
        if is_afoot && actor.is_on_wall() {
            actor.intent.jump();
        }
        return;
    }
    let abilities = actor.definition().abilities.iter();
    let ability = abilities
        .into_iter()
        .find(|ability| ability.name.digest() == crossing.action);
    let Some(ability) = ability.cloned() else {
        return;
    };
    match actor.check_ability(ability.name.clone()) {
        _ if actor.is_ability_active(&ability.name) => {}
        // The index is one of the actor's own.
        Ok(index) if !ability.is_automatic => _ = actor.intent.activate(index),
        // A move that needs the air, such as a wall run, begins with a jump.
        _ if is_afoot && crossing.to.distance(actor.position()) > NEARLY_ACROSS => {
            actor.intent.jump()
        }
        _ => {}
    }
}
