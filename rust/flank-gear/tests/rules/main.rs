//! Gadgets, projectiles, pickups, panels and revival.

#[macro_use]
extern crate flank_testing;

mod arsenal;
mod attack;
mod clouds;
mod defence;
mod fairness;
mod items;
mod online;
mod panels;
mod people;
mod predicted;
mod presets;
mod reach;
mod riding;
mod state;
mod strikes;
mod traces;

use flank::ai::*;
use flank::gear::*;
use flank::kit::{Scenario, checked, tuned};
use flank::prelude::*;
use flank::*;
use flank_testing::gear::*;

use flank_testing::stealth::{door, mind, partition, place, sentry, until};
use flank_testing::support::*;

/// Uses the first gadget on a point, and waits until it has left the hands.
#[track_caller]
fn use_on(scene: &mut Scenario, id: ActorId, point: [f32; 3]) {
    scene.aim_at(id, point);
    scene.step(1);
    assert_eq!(press(scene, id, Act::Gadget(0)), None);
    until(scene, 5.0, |scene| scene[id].work(0).is_none());
}

/// A panel 4 m wide and 3 m high, across Z = 0.
fn panel(scene: &mut Scenario, surface: &str) -> Key {
    place(
        scene,
        "panel",
        Fixture::new(tuned(|panel: &mut Panel| {
            (panel.width, panel.surface) = (4.0, surface.into())
        })),
    )
}

/// The same, as the only weak part of a long wall.
fn weak_wall(scene: &mut Scenario, surface: &str) -> Key {
    scene.wall([-60.0, 0.0, -0.1], [-2.0, 3.0, 0.1], "concrete");
    scene.wall([2.0, 0.0, -0.1], [60.0, 3.0, 0.1], "concrete");
    panel(scene, surface)
}

fn lost(scene: &Scenario) -> u32 {
    scene.sim.panel(&"panel".into()).unwrap().1.lost_cells()
}

fn occurred(events: &[Event], kind: GearEventKind) -> Vec<&GearEvent> {
    events
        .iter()
        .filter_map(Event::get::<GearEvent>)
        .filter(|occurrence| occurrence.kind == kind)
        .collect()
}

fn device_place(scene: &Scenario, index: usize) -> Vec3 {
    scene
        .sim
        .device_pose(scene.sim.devices().nth(index).unwrap(), 0.0)
        .position
}

/// An enemy of team 0 fires one exact round at the oldest gadget.
fn shoot_down(scene: &mut Scenario, from: [f32; 3]) {
    let id = enlist(scene, 1, &[], from);
    scene.aim_at(id, device_place(scene, 0));
    tap(scene, id);
}

fn is_shown(scene: &Scenario, id: ActorId, team: i32) -> bool {
    scene.sim.is_revealed(&scene.key(id), team)
}

fn arm(scene: &mut Scenario, id: ActorId, preset: &str) {
    scene.retune(id, |actor| {
        actor.weapons[0].1 = WeaponDefinition::preset(preset).unwrap()
    });
}
