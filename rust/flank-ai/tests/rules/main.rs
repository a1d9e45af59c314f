//! Paths for any body, at any distance, and walkers who arrive or say why not.

#[macro_use]
extern crate flank_testing;

mod areas;
mod bodies;
mod changes;
mod distance;
mod failure;
mod links;
mod rough;
mod state;

use flank::kit::{Scenario, checked, tuned};
use flank::paths::*;
use flank::prelude::*;
use flank::stealth::{Directive, StealthEvent};
use flank::*;
use flank_testing::paths::yard;
use flank_testing::stealth::{direct, incidents, partition, place, sentry, until};
use flank_testing::support::tune_motor;

/// A guard who goes only where he is sent.
fn runner(scene: &mut Scenario, at: impl Into<Vec3>) -> ActorId {
    sentry(scene, at.into().into(), |guard| guard.is_autonomous = false)
}

fn send(scene: &mut Scenario, id: ActorId, to: impl Into<Vec3>) {
    let key = scene.key(id);
    direct(scene, Directive::Send(key, Some(to.into()), true));
}

/// What a guard has said of his walk, once it is over.
pub fn verdict(scene: &Scenario, id: ActorId) -> Option<bool> {
    let key = scene.key(id);
    incidents(scene).find_map(|incident| match incident {
        StealthEvent::Arrived(who, found_way) if *who == key => Some(*found_way),
        _ => None,
    })
}

fn failures(scene: &Scenario) -> Vec<WalkFailure> {
    let failure = |incident: &StealthEvent| match incident {
        StealthEvent::WalkFailed(.., why) => Some(*why),
        _ => None,
    };
    incidents(scene).filter_map(failure).collect()
}

/// Sends a guard, and says whether he got there. He must say so himself within the time.
#[track_caller]
fn walks(scene: &mut Scenario, id: ActorId, to: impl Into<Vec3>, seconds: f32) -> bool {
    let to = to.into();
    scene.events.clear();
    send(scene, id, to);
    until(scene, seconds, |scene| verdict(scene, id).is_some());
    let is_there = scene[id].position().distance(to) < 0.8;
    assert!(
        is_there || verdict(scene, id) == Some(false),
        "he says so at {}",
        scene[id].position()
    );
    verdict(scene, id) == Some(true)
}

fn plan(scene: &mut Scenario, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Path {
    scene
        .sim
        .plan_path(from.into(), to.into(), Agent::default())
        .unwrap()
}

fn length(from: impl Into<Vec3>, path: &Path) -> f32 {
    let points = [&[from.into()], &path.corners[..]].concat();
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// Boxes by their opposite corners, in the space of a pose.
fn blocks(scene: &mut Scenario, pose: Pose, blocks: &[[[f32; 3]; 2]]) {
    for [from, to] in blocks {
        let mut block = BodyDefinition::block(*from, *to);
        block.pose = pose.then(&block.pose);
        scene.body(block);
    }
}

/// Poses at many angles to the grid, and at many places in its cells.
fn poses(count: u8) -> impl Iterator<Item = Pose> {
    (0..count)
        .map(f32::from)
        .map(move |at| Pose::at([at * 0.37, 0.0, at * -0.23]).turned(at * 180.0 / f32::from(count)))
}
