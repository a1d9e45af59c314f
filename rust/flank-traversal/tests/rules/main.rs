//! Ladders, ledges, slides, water and falls.

#[macro_use]
extern crate flank_testing;

mod ladders;
mod ledges;
mod moves;
mod water;

use flank::kit::{Scenario, tuned};
use flank::prelude::*;
use flank::traversal::TraversalMode::*;
use flank::traversal::*;
use flank::*;
use flank_testing::course::*;
use flank_testing::support::*;

fn on_lane(mode: TraversalMode, rate: u32) -> (Scenario, ActorId) {
    let mut scene = lane(mode, rate);
    let id = scene.spawn(athlete(), [0.0; 3]);
    scene.step(2);
    (scene, id)
}

/// One tick of tackling the obstacle.
fn play(scene: &mut Scenario, id: ActorId, mode: TraversalMode) {
    let mut intent = *scene[id].intent();
    tackle(mode, &scene[id], &mut intent);
    *scene.intent(id) = intent;
    scene.step(1);
}

#[track_caller]
fn play_until(
    scene: &mut Scenario,
    id: ActorId,
    mode: TraversalMode,
    done: impl Fn(&Actor) -> bool,
) {
    let limit = scene.sim.tick() + 3000;
    while !done(&scene[id]) {
        play(scene, id, mode);
        assert!(
            scene.sim.tick() < limit,
            "{mode:?} is stuck at {}",
            scene[id].position()
        );
    }
}

/// The modes that an actor has gone into, in order.
fn modes(events: &[Event]) -> Vec<TraversalMode> {
    events
        .iter()
        .filter_map(Event::get::<TraversalEvent>)
        .map(|event| event.now)
        .collect()
}
