//! Where a director has an enemy appear: on the players' way, and out of their sight.

use flank_core::Random;
use flank_sim::{Actor, Kernel};
use flank_world::{Agent, Pose, turn};
use glam::Vec3;

use super::Director;
use crate::players::Players;
use crate::{MissionQueries, Objective, Status};

/// The places that it tries at each thought. It plans a walk to one at most.
const TRIES: usize = 8;
/// The share of enemies who come from ahead, where the players have somewhere to go, and how far from their route, in metres.
const AHEAD: (f32, f32) = (0.7, 8.0);
/// Where a player's camera can be, from the eye: there, and over each shoulder.
const CAMERAS: [Vec3; 3] = [
    Vec3::ZERO,
    Vec3::new(0.8, 0.4, 2.3),
    Vec3::new(-0.8, 0.4, 2.3),
];
/// The points of a body that must be hidden, aside and up from its feet.
const OUTLINE: [[f32; 2]; 6] = [
    [0.0, 1.0],
    [-0.7, 2.0],
    [0.7, 2.0],
    [0.0, 2.0],
    [-0.7, 0.2],
    [0.7, 0.2],
];

/// Whether a player could see one who stood at a place, whichever way they turned.
fn is_in_sight(sim: &Kernel, player: &Actor, feet: Vec3) -> bool {
    let eye = player.eye_position();
    let right = (feet - eye)
        .with_y(0.0)
        .normalize_or(Vec3::X)
        .cross(Vec3::Y);
    CAMERAS.into_iter().any(|offset| {
        let camera = eye + turn(offset, player.intent().look().x);
        let mut outline = OUTLINE
            .into_iter()
            .map(|[aside, up]| feet + right * aside + Vec3::Y * up);
        (offset == Vec3::ZERO || sim.is_line_clear(eye, camera))
            && outline.any(|point| sim.is_line_clear(camera, point))
    })
}

fn length(from: Vec3, corners: &[Vec3]) -> f32 {
    std::iter::once(&from)
        .chain(corners)
        .zip(corners)
        .map(|(a, b)| a.distance(*b))
        .sum()
}

/// The point so far along a walk, or its end.
fn along(from: Vec3, corners: &[Vec3], mut distance: f32) -> Vec3 {
    corners.iter().fold(from, |place, corner| {
        let step = distance.min(place.distance(*corner));
        distance -= step;
        place.move_towards(*corner, step)
    })
}

/// The corners of a player's way to the first objective that has a place.
fn route(sim: &mut Kernel, from: Vec3, team: i32) -> Option<Vec<Vec3>> {
    let mut objectives = sim.fixtures.all::<Objective>().filter(|(key, it)| {
        it.team == team && it.is_goal() && sim.objective_status(key) == Status::Active
    });
    let goal = objectives.find_map(|(key, _)| sim.objective_places(key).pop())?;
    drop(objectives);
    Some(sim.plan_path(from, goal, Agent::default()).ok()?.corners)
}

pub(super) fn find(
    sim: &mut Kernel,
    director: &Director,
    players: &Players,
    random: &mut Random,
) -> Option<Pose> {
    let standing: Vec<_> = players
        .standing(director.team)
        .map(|player| player.feet)
        .collect();
    let from = *standing.get(random.between(0, standing.len().max(1) as i64 - 1) as usize)?;
    let route = (random.unit() < AHEAD.0)
        .then(|| route(sim, from, director.team))
        .flatten();
    let route = route.filter(|corners| length(from, corners) > director.least_distance);
    let (least, most) = (director.least_distance, director.most_distance);
    let feet = (0..TRIES).find_map(|_| {
        let distance = least + (most - least) * random.unit();
        let aside = turn(Vec3::X, random.unit() * 360.0);
        let place = match &route {
            Some(corners) => along(from, corners, distance) + aside * AHEAD.1 * random.unit(),
            None => from + aside * distance * (0.5 + 0.5 * random.unit()),
        };
        let floor = sim.nearest_floor(place)?;
        let feet = sim.room_near(floor, None)?;
        let mut viewers = players
            .of(director.team)
            .filter_map(|player| sim.actor(player.id));
        viewers
            .all(|player| !is_in_sight(sim, player, feet))
            .then_some(feet)
    })?;

    // A walk is never shorter than the straight line, so only a player who is nearer than the least needs a path.
    let mut walk = |to: Vec3| Some(length(feet, &sim.find_path(feet, to).ok()??));
    let mut near = standing
        .iter()
        .filter(|other| **other != from && other.distance(feet) < least);
    let fits = (least..=most).contains(&walk(from)?)
        && near.all(|other| walk(*other).is_none_or(|walk| walk >= least));
    let toward = from - feet;
    fits.then(|| Pose::at(feet).turned(libm::atan2f(-toward.x, -toward.z).to_degrees()))
}
