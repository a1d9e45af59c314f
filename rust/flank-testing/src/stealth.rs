//! Guards, spies and what they are placed among.

use crate::trace::first_sample;
use flank::ai::*;
use flank::kit::{Scenario, checked, tuned};
use flank::stealth::*;
use flank::*;

pub fn spy(scene: &mut Scenario, at: [f32; 3]) -> ActorId {
    scene.spawn(ActorDefinition::spy(), at)
}

pub fn sentry(
    scene: &mut Scenario,
    at: [f32; 3],
    tune: impl FnOnce(&mut GuardDefinition),
) -> ActorId {
    let mut definition = ActorDefinition::sentry();
    definition.set::<Guard>(Some(tuned(tune)));
    scene.spawn(definition, at)
}

pub fn place(scene: &mut Scenario, key: &str, fixture: Fixture) -> Key {
    scene.apply(Command::SetFixture(key.into(), Some(fixture)));
    key.into()
}

pub fn crowd(scene: &mut Scenario, tune: impl FnOnce(&mut CrowdDefinition)) -> Key {
    place(scene, "crowd", Fixture::new(tuned(tune)))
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
    scene.apply(Command::from(directive));
}

pub fn mind(scene: &Scenario, id: ActorId) -> Perception {
    scene[id].perception().cloned().unwrap_or_default()
}

pub fn incidents(scene: &Scenario) -> impl Iterator<Item = &StealthEvent> {
    scene.events.iter().filter_map(Event::get::<StealthEvent>)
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

/// The party of the sample, with sturdy spies among guards in uniform.
pub fn ballroom() -> Scenario {
    let mut scene = first_sample("party");
    for seat in 0..6_u8 {
        let x = f32::from(seat) * 2.0 - 5.0;
        let mut guard = ActorDefinition::sentry();
        guard.set::<Clothes>(Some(checked(Disguise::default())));
        scene.spawn(guard, [x, 0.0, 3.0]);
        let chest = tuned(|chest: &mut Container| chest.position = Vec3::new(x, 0.0, 2.0));
        let key = format!("chest{seat}").into();
        scene.apply(Command::SetFixture(key, Some(Fixture::new(chest))));
        let mut spy = ActorDefinition::spy()
            .with_gadgets(gear::Gadget::PRESETS)
            .unwrap();
        spy.max_health = 3000.0;
        spy.tuning_mut::<Infiltrator>().starting_marks = 2;
        scene.spawn(spy, [x, 0.0, 4.2]);
    }
    scene
}

pub fn is_spy(actor: &Actor) -> bool {
    actor.definition().team == 0
}
