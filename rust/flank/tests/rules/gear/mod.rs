//! Gadgets, projectiles, pickups, panels and revival.

mod arsenal;
mod attack;
mod clouds;
mod defence;
mod fairness;
mod online;
mod panels;
mod people;
mod presets;
mod reach;
mod riding;
mod state;

use flank::gear::*;
use flank::kit::{Scenario, checked, tuned};
use flank::*;

use crate::stealth::{door, mind, partition, place, sentry, until};
use crate::support::*;

pub fn operator(team: i32, gadgets: &[&str]) -> ActorDefinition {
    let mut soldier = ActorDefinition::soldier().with_gadgets(gadgets).unwrap();
    soldier.team = team;
    soldier
}

/// One who has settled, and faces -Z.
pub fn enlist(scene: &mut Scenario, team: i32, gadgets: &[&str], at: [f32; 3]) -> ActorId {
    let id = scene.spawn(operator(team, gadgets), at);
    scene.step(2);
    id
}

/// Presses for one tick, and says why that was refused.
pub fn press(scene: &mut Scenario, id: ActorId, act: Act) -> Option<&'static str> {
    let before = scene.refusals(id).len();
    scene.intent(id).act(act);
    scene.step(1);
    scene.refusals(id).get(before).map(|reason| reason.as_str())
}

/// Uses the first gadget on a point, and waits until it has left the hands.
#[track_caller]
fn use_on(scene: &mut Scenario, id: ActorId, point: [f32; 3]) {
    scene.aim_at(id, point);
    scene.step(1);
    assert_eq!(press(scene, id, Act::Gadget(0)), None);
    until(scene, 5.0, |scene| scene[id].work(0).is_none());
}

/// Puts a preset on the floor for a team, facing -Z.
pub fn plant(scene: &mut Scenario, name: &str, team: i32, at: [f32; 3]) {
    scene.apply(Command::Gear(Directive::Place(
        checked(Gadget::preset(name).unwrap()),
        team,
        Pose::at(at),
    )));
}

/// A panel 4 m wide and 3 m high, across Z = 0.
fn panel(scene: &mut Scenario, surface: &str) -> Key {
    place(
        scene,
        "panel",
        Fixture::Panel(tuned(|panel: &mut Panel| {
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

fn occurred(events: &[Event], kind: OccurrenceKind) -> Vec<&Occurrence> {
    events
        .iter()
        .filter_map(|event| {
            if let Event::Gear(occurrence) = event {
                Some(occurrence)
            } else {
                None
            }
        })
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
