//! The rules of stealth.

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

use flank::kit::{Scenario, checked, tuned};
use flank::stealth::*;
use flank::*;

/// Senses on team 1, with no mind of its own. Like every new actor, it faces -Z.
fn watcher(scene: &mut Scenario, at: [f32; 3]) -> ActorId {
    scene.spawn(
        tuned(|actor: &mut ActorDefinition| {
            (actor.team, actor.perception) = (1, Some(Default::default()))
        }),
        at,
    )
}

pub fn spy(scene: &mut Scenario, at: [f32; 3]) -> ActorId {
    scene.spawn(ActorDefinition::spy(), at)
}

pub fn sentry(
    scene: &mut Scenario,
    at: [f32; 3],
    tune: impl FnOnce(&mut GuardDefinition),
) -> ActorId {
    let mut definition = ActorDefinition::sentry();
    definition.guard = Some(tuned(tune));
    scene.spawn(definition, at)
}

pub fn place(scene: &mut Scenario, key: &str, fixture: Fixture) -> Key {
    scene.apply(Command::SetFixture(key.into(), Some(fixture)));
    key.into()
}

fn lamp(scene: &mut Scenario, key: &str, at: [f32; 3]) -> Key {
    place(
        scene,
        key,
        Fixture::Light(tuned(|light: &mut Light| light.position = at.into())),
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
        Fixture::Route(tuned(|route: &mut Route| route.waypoints = waypoints)),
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
        Fixture::Schedule(tuned(|schedule: &mut Schedule| {
            schedule.appointments = entries
        })),
    )
}

pub fn crowd(scene: &mut Scenario, tune: impl FnOnce(&mut CrowdDefinition)) -> Key {
    place(scene, "crowd", Fixture::Crowd(checked(tuned(tune))))
}

/// A wall across Z = 0 with a doorway 1.2 m wide at X = 0.
pub fn partition(scene: &mut Scenario) {
    scene.wall([-200.0, 0.0, -0.15], [-0.6, 3.0, 0.15], "concrete");
    scene.wall([0.6, 0.0, -0.15], [200.0, 3.0, 0.15], "concrete");
}

/// A door for the partition, which swings toward -Z.
pub fn door(scene: &mut Scenario) -> Key {
    let hinge = tuned(|door: &mut MoverDefinition| {
        (door.mode, door.origin, door.travel) =
            (MoverMode::Door, Pose::at([-0.6, 0.0, 0.0]), Vec3::ZERO);
        (door.turn_degrees, door.travel_seconds) = (100.0, 0.5);
    });
    scene.apply(Command::SetMover("door".into(), Some(checked(hinge))));
    let mut leaf = BodyDefinition::new(Shape::Box(Vec3::new(1.2, 2.4, 0.06)), Pose::default());
    leaf.mount = Some(Mount {
        mover: "door".into(),
        offset: Pose::at([0.6, 1.2, 0.0]),
    });
    scene.body(leaf);
    "door".into()
}

pub fn direct(scene: &mut Scenario, directive: Directive) {
    scene.apply(Command::Stealth(directive));
}

fn configure(scene: &mut Scenario, change: impl FnOnce(&mut StealthSettings)) {
    let mut settings = scene.sim.settings().clone();
    change(&mut settings.stealth);
    scene.apply(Command::Configure(checked(settings)));
}

pub fn mind(scene: &Scenario, id: ActorId) -> Perception {
    scene[id].perception().cloned().unwrap_or_default()
}

pub fn incidents(scene: &Scenario) -> impl Iterator<Item = &Incident> {
    scene.events.iter().filter_map(|event| {
        if let Event::Stealth(incident) = event {
            Some(incident)
        } else {
            None
        }
    })
}

/// The seconds until something holds, which it must within a limit.
#[track_caller]
pub fn until(scene: &mut Scenario, limit: f32, holds: impl Fn(&Scenario) -> bool) -> f32 {
    let dt = scene.sim.settings().tick_rate.dt();
    for tick in 0..(limit / dt) as u32 {
        if holds(scene) {
            return tick as f32 * dt;
        }
        scene.step(1);
    }
    panic!("it did not happen within {limit} s");
}

#[track_caller]
pub fn close(actual: f32, expected: f32, slack: f32) {
    assert!(
        (actual - expected).abs() <= slack,
        "{actual} is not within {slack} of {expected}"
    );
}
