//! The way out of deep water, for one who did not enter it along a path.

use flank_sim::{Actor, Kernel};
use flank_traversal::{Ladder, TraversalMode, TraversalQueries, Water};
use flank_world::turn;
use glam::Vec3;

use crate::Paths;

/// The share of the way from the bank to the goal that counts, beside the swim.
const WALK_SHARE: f32 = 0.4;
/// A ladder whose foot is this near to a point of the water reaches into that, in metres.
const LADDER_REACH: f32 = 0.5;

/// Whether an actor is in water that is too deep to stand in.
pub fn is_swimming(actor: &Actor) -> bool {
    matches!(
        actor.traversal_mode(),
        TraversalMode::Swimming | TraversalMode::Diving
    )
}

/// The place to push toward: a low bank or a ladder, where a goal is not much out of the way.
pub(super) fn way_out(sim: &Kernel, actor: &Actor, goal: Vec3, paths: &Paths) -> Option<Vec3> {
    let feet = actor.position();
    let surface = Water::surface_over(&sim.fixtures, feet)?;
    let banks = sim
        .fixtures
        .all::<Water>()
        .flat_map(|(_, water)| water.banks(feet));
    let floors = banks.filter_map(|bank| paths.ways.nearest(bank + Vec3::Y * 0.5, 0.5, 1.5));
    let floors = floors.filter(|floor| floor.y < surface + flank_traversal::HIGHEST_BANK);
    let ladders = sim.fixtures.all::<Ladder>().filter_map(|(_, ladder)| {
        let outward = turn(Vec3::Z, ladder.pose.yaw());
        let rungs = ladder.pose.position.with_y(feet.y);
        let before = rungs + outward * LADDER_REACH;
        let is_wet = ladder.pose.position.y < surface
            && Water::surface_over(&sim.fixtures, before).is_some();
        // One takes hold of a ladder only from the front.
        let is_in_front = (feet - rungs).normalize_or_zero().dot(outward) > 0.9;
        is_wet.then_some(if is_in_front {
            rungs - outward
        } else {
            before + outward
        })
    });
    let cost = |place: &Vec3| place.distance(feet) + place.distance(goal) * WALK_SHARE;
    floors
        .chain(ladders)
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// The place to push toward, to go up the nearest ladder.
pub(super) fn up_the_ladder(sim: &Kernel, actor: &Actor) -> Option<Vec3> {
    let feet = actor.position();
    let poses = sim.fixtures.all::<Ladder>().map(|(_, ladder)| ladder.pose);
    let pose = poses.min_by_key(|pose| pose.position.with_y(feet.y).distance(feet).to_bits())?;
    Some(feet + turn(Vec3::NEG_Z, pose.yaw()) * 2.0)
}
