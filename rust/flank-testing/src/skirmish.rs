//! A scripted fight that keeps every system busy. It uses no maths that differs between platforms.

use flank::kit::{Scenario, checked, tuned};
use flank::*;

pub use crate::random_controls::*;
use crate::support::*;

pub const NAMES: [&str; 6] = ["climber", "hider", "jumper", "rider", "shooter", "target"];

pub fn level(rate: u32) -> Scenario {
    let mut scene = Scenario::at_rate(rate);
    let step = |n: u8| {
        [
            [4.0, 0.0, -0.3 * f32::from(n)],
            [7.0, 0.2 * f32::from(n + 1), -4.0],
        ]
    };
    Build::Mesh.add(
        &mut scene,
        Pose::default(),
        &(0..5).map(step).collect::<Vec<_>>(),
    );
    scene.wall([-1.5, 0.0, 0.0], [1.5, 1.2, -0.05], "wood");
    let shapes = [
        Shape::Sphere(1.0),
        Shape::Capsule {
            radius: 0.4,
            height: 3.0,
        },
        Shape::Cylinder {
            radius: 0.6,
            height: 2.0,
        },
        Shape::Convex(vec![Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_ONE]),
        Shape::HalfSpace(Vec3::new(-1.0, 1.0, 0.0)),
    ];
    for (shape, x) in shapes.into_iter().zip([-4.0, -2.0, 2.0, 4.0, 9.0]) {
        scene.body(BodyDefinition::new(shape, Pose::at([x, 0.0, 6.0])).made_of("metal"));
    }
    let lift = tuned(|lift: &mut MoverDefinition| {
        (lift.origin, lift.turn_degrees) = (Pose::at([-6.0, 0.1, 0.0]), 70.0);
    });
    mover(
        &mut scene,
        "lift",
        lift,
        [[-2.0, -0.1, -2.0], [2.0, 0.0, 2.0]],
    );
    let anchor = tuned(|anchor: &mut Anchor| anchor.height = CoverHeight::Low);
    scene.apply(Command::SetAnchor("barrier".into(), Some(anchor)));
    scene
}

pub fn soldier() -> ActorDefinition {
    let mut regrow = effect(
        "regrow",
        EffectKind::Periodic,
        "health",
        Operation::Add,
        3.0,
    );
    (regrow.period_seconds, regrow.granted_tags) = (0.25, vec!["status.healing".into()]);
    let mut mend = AbilityDefinition::new("mend");
    (mend.cooldown_seconds, mend.effects) = (1.5, vec![checked(regrow)]);
    let shotgun = tuned(|weapon: &mut WeaponDefinition| {
        (weapon.primary.pellets, weapon.primary.trigger) = (6, Trigger::Burst);
    });
    let mut soldier = ActorDefinition::soldier();
    soldier.max_health = 5000.0;
    soldier.abilities.push(checked(mend));
    soldier.weapons.push(("shotgun".into(), checked(shotgun)));
    soldier
}

/// Spawns the actors, by their places in [`NAMES`], in this order.
pub fn populate(scene: &mut Scenario, order: [usize; 6]) {
    let places = [
        [5.5, 0.0, 2.0],
        [0.0, 0.0, 1.0],
        [2.5, 0.0, 3.0],
        [-5.0, 0.1, 0.0],
        [0.0, 0.0, -8.0],
        [0.0, 0.0, 3.0],
    ];
    for index in order {
        let definition = if NAMES[index] == "target" {
            ActorDefinition::default()
        } else {
            soldier()
        };
        scene.apply(Command::Spawn(
            NAMES[index].into(),
            checked(definition),
            Pose::at(places[index]),
        ));
    }
}

pub fn id(scene: &Scenario, name: &str) -> ActorId {
    scene.sim.actor_id(&name.into()).unwrap()
}

/// Half a second in: one is on the stairs, one leans from cover, one is in the air, one rides the
/// lift, and one has fired and is reloading.
pub fn opening(rate: u32, order: [usize; 6]) -> Scenario {
    let mut scene = level(rate);
    populate(&mut scene, order);
    let [climber, hider, jumper, rider, shooter, _] = NAMES.map(|name| id(&scene, name));
    head(&mut scene, climber, 0.0);
    scene.intent(hider).enter_cover();
    scene.intent(hider).lean = Lean::Right;
    scene.intent(rider).activate(0).unwrap();
    scene.intent(rider).begin_aim(2.0).unwrap();
    scene.change(rider, Change::SetTag("role.scout".into(), true));
    scene.aim_at(shooter, [0.0, 1.3, 3.0]);
    scene.intent(shooter).pull_trigger();
    scene.run(0.4);
    scene.intent(shooter).reload();
    scene.intent(jumper).jump();
    scene.run(0.1);
    scene
}

pub fn started() -> Scenario {
    opening(60, [0, 1, 2, 3, 4, 5])
}
