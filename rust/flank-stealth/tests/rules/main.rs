//! The rules of stealth.

#[macro_use]
extern crate flank_testing;

mod crowds;
mod dragging;
mod fights;
mod guards;
mod kit;
mod light;
mod navigation;
mod oracle;
mod senses;
mod state;
mod traces;

use flank::ai::*;
use flank::kit::{Scenario, checked, tuned};
use flank::prelude::*;
use flank::stealth::*;
use flank::*;
use flank_testing::stealth::*;

/// Senses on team 1, with no mind of its own. Like every new actor, it faces -Z.
fn watcher(scene: &mut Scenario, at: [f32; 3]) -> ActorId {
    scene.spawn(
        tuned(|actor: &mut ActorDefinition| {
            actor.team = 1;
            actor.set::<Perception>(Some(Default::default()));
        }),
        at,
    )
}

fn lamp(scene: &mut Scenario, key: &str, at: [f32; 3]) -> Key {
    place(
        scene,
        key,
        Fixture::new(tuned(|light: &mut Light| light.position = at.into())),
    )
}

fn route(scene: &mut Scenario, key: &str, stops: &[[f32; 3]]) -> Key {
    let waypoints = stops
        .iter()
        .map(|at| tuned(|stop: &mut Waypoint| stop.position = (*at).into()))
        .collect();
    place(
        scene,
        key,
        Fixture::new(tuned(|route: &mut Route| route.waypoints = waypoints)),
    )
}

fn appointment(task: Task, at: [f32; 3], radius: f32, seconds: f32) -> Appointment {
    tuned(|entry: &mut Appointment| {
        (entry.task, entry.position, entry.radius, entry.seconds) =
            (task, at.into(), radius, seconds)
    })
}

fn schedule(scene: &mut Scenario, key: &str, entries: Vec<Appointment>) -> Key {
    place(
        scene,
        key,
        Fixture::new(tuned(|schedule: &mut Schedule| {
            schedule.appointments = entries
        })),
    )
}

fn configure(scene: &mut Scenario, change: impl FnOnce(&mut PerceptionSettings)) {
    let mut settings = scene.sim.settings().clone();
    change(settings.custom_mut::<PerceptionSettings>());
    scene.apply(Command::Configure(checked(settings)));
}
