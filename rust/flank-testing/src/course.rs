//! One obstacle for each way of moving, and a course that has them all.

use flank::combat_ai::{Enemy, Spawner, WaveEntry};
use flank::gear::{Pickup, PickupKind, Usable};
use flank::kit::{Scenario, checked, tuned};
use flank::prelude::*;
use flank::traversal::*;
use flank::*;

use crate::gear::operator;
use crate::support::void;

/// The ways of moving that an obstacle calls for.
pub const MODES: [TraversalMode; 6] = [
    TraversalMode::Climbing,
    TraversalMode::Vaulting,
    TraversalMode::Mantling,
    TraversalMode::Sliding,
    TraversalMode::Swimming,
    TraversalMode::Diving,
];

/// A soldier of team 0 who does all of it.
pub fn athlete() -> ActorDefinition {
    let mut actor = operator(0, &["frag"]);
    actor.tuning_mut::<Traversal>();
    actor
}

fn fix(scene: &mut Scenario, key: String, fixture: Fixture) {
    scene.apply(Command::SetFixture(key.into(), Some(fixture)));
}

/// A lane 8 m wide around some X. It runs from Z = 6 to Z = -20, and its obstacle begins at Z = -2.
pub fn add_lane(scene: &mut Scenario, mode: TraversalMode, x: f32) {
    let mut block = |[near, far]: [f32; 2], [low, high]: [f32; 2]| {
        scene.wall([x - 4.0, low, near], [x + 4.0, high, far], "concrete");
    };
    if matches!(mode, TraversalMode::Swimming | TraversalMode::Diving) {
        block([6.0, -2.0], [-6.0, 0.0]);
        block([-2.0, -12.0], [-6.0, -5.0]);
        block([-12.0, -20.0], [-6.0, 0.0]);
        let water = tuned(|water: &mut Water| {
            (water.pose, water.size) = (Pose::at([x, -0.3, -7.0]), Vec3::new(8.0, 4.7, 10.0));
        });
        return fix(scene, format!("Water{x}"), Fixture::new(water));
    }
    block([6.0, -20.0], [-1.0, 0.0]);
    match mode {
        TraversalMode::Vaulting => block([-2.0, -2.4], [0.0, 1.1]),
        TraversalMode::Mantling => block([-2.0, -20.0], [0.0, 1.8]),
        TraversalMode::Climbing => {
            block([-2.0, -20.0], [0.0, 3.0]);
            let ladder = tuned(|ladder: &mut Ladder| ladder.pose = Pose::at([x, 0.0, -2.0]));
            fix(scene, format!("Ladder{x}"), Fixture::new(ladder));
        }
        _ => {}
    }
}

/// One lane, and nothing else.
pub fn lane(mode: TraversalMode, rate: u32) -> Scenario {
    let mut scene = void(rate);
    add_lane(&mut scene, mode, 0.0);
    scene
}

/// Works the controls as a player would, to get past the obstacle of a lane. It stops at Z = -14.
pub fn tackle(mode: TraversalMode, actor: &Actor, intent: &mut Intent) {
    let z = actor.position().z;
    intent
        .set_movement([0.0, if z > -14.0 { -1.0 } else { 0.0 }])
        .unwrap();
    let is_free = actor.traversal_mode() == TraversalMode::Free && actor.is_on_floor();
    match mode {
        TraversalMode::Vaulting | TraversalMode::Mantling
            if is_free && (-2.0..-1.3).contains(&z) =>
        {
            intent.jump()
        }
        TraversalMode::Sliding if z > -4.0 => intent.gait = Gait::Sprint,
        TraversalMode::Sliding if is_free && z > -5.0 => intent.request_stance(Stance::Crouched),
        TraversalMode::Diving => {
            let pitch = if (-6.0..-3.0).contains(&z) {
                -45.0
            } else {
                30.0
            };
            intent.set_look([0.0, pitch]).unwrap();
        }
        _ => {}
    }
}

/// All the lanes side by side, with two athletes, a locked switch and its key, and a spawner of every enemy.
pub fn course() -> Scenario {
    let mut scene = void(60);
    for (mode, lane) in MODES.into_iter().zip(0_u8..) {
        add_lane(&mut scene, mode, f32::from(lane) * 8.0 - 16.0);
    }
    scene.wall([-20.0, -1.0, 6.0], [28.0, 0.0, 30.0], "concrete");
    for x in [-12.0, -4.0, 4.0, 12.0] {
        scene.wall([x, 0.0, 12.0], [x + 2.0, 1.2, 12.6], "concrete");
    }
    let key = tuned(|pickup: &mut Pickup| {
        (pickup.kind, pickup.item) = (PickupKind::Item, Some("keycard".into()));
        pickup.is_taken_by_touch = true;
        pickup.position = Vec3::new(-8.0, 0.0, 1.0);
    });
    fix(&mut scene, "Keycard".into(), Fixture::new(key));
    let switch = tuned(|usable: &mut Usable| {
        (usable.position, usable.required_item) =
            (Vec3::new(-8.0, 1.0, -1.5), Some("keycard".into()));
    });
    fix(&mut scene, "Switch".into(), Fixture::new(switch));
    let entry = |enemy: Enemy| {
        tuned(|entry: &mut WaveEntry| (entry.enemy, entry.count) = (checked(enemy.definition()), 1))
    };
    let spawner = tuned(|spawner: &mut Spawner| {
        spawner.points = [-10.0, 0.0, 10.0]
            .map(|x| Pose::at([x, 0.0, 26.0]))
            .to_vec();
        spawner.entries = Enemy::ALL.map(entry).to_vec();
    });
    fix(&mut scene, "Spawner".into(), Fixture::new(spawner));
    for x in [-8.0, -16.0] {
        let mut hero = athlete();
        hero.max_health = 5000.0;
        scene.spawn(hero, [x, 0.0, 1.0]);
    }
    scene
}
