//! The navigation mesh.

use proptest::prelude::*;

use super::*;

fn length(scene: &mut Scenario, from: [f32; 3], to: [f32; 3]) -> Option<f32> {
    let corners = scene.sim.find_path(from.into(), to.into()).unwrap()?;
    Some(
        [&[from.into()], &corners[..]]
            .concat()
            .windows(2)
            .map(|leg| leg[0].distance(leg[1]))
            .sum(),
    )
}

#[test]
fn doors_and_holes_change_the_way() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    flank_testing::paths::yard(&mut scene, Vec3::ZERO, 100.0);
    let (door, from, to) = (door(&mut scene), [6.0, 0.0, 4.0], [6.0, 0.0, -4.0]);
    close(length(&mut scene, from, to).unwrap(), 14.4, 0.6);
    scene.apply(Command::LockMover(door, true));
    assert_eq!(length(&mut scene, from, to), None);

    scene.apply(Command::SetBody(
        "body2".into(),
        Some(BodyDefinition::block([0.6, 0.0, -0.15], [5.0, 3.0, 0.15])),
    ));
    let panel = scene.wall([5.0, 0.0, -0.15], [200.0, 3.0, 0.15], "wood");
    scene.apply(Command::SetProp(panel.clone(), Some(Checked::default())));
    assert_eq!(length(&mut scene, from, to), None);
    scene.apply(Command::SetPropHealth(panel, 0.0));
    assert_eq!(length(&mut scene, from, to), Some(8.0));
}

#[test]
fn a_guard_climbs_stairs_to_the_floor_above_him() {
    let mut scene = Scenario::new();
    scene.wall([-4.0, 2.8, -4.0], [4.0, 3.0, 4.0], "wood");
    for step in 0..15 {
        let x = 4.0 + step as f32 * 0.3;
        scene.wall(
            [x, 0.0, -1.0],
            [x + 0.3, 3.0 - step as f32 * 0.2, 1.0],
            "wood",
        );
    }
    let guard = sentry(&mut scene, [0.0; 3], |guard| guard.is_autonomous = false);
    let key = scene.key(guard);
    direct(
        &mut scene,
        Directive::Send(key.clone(), Some(Vec3::Y * 3.0), true),
    );
    until(&mut scene, 15.0, |scene| {
        incidents(scene).any(|incident| *incident == StealthEvent::Arrived(key.clone(), true))
    });
    assert!(scene[guard].position().distance(Vec3::Y * 3.0) < 0.5);
}

proptest! {
    #![proptest_config(flank_testing::support::seeded(24))]

    /// A copy with nothing baked must agree, since a save carries no mesh.
    #[test]
    fn a_route_can_be_walked_and_does_not_depend_on_the_cache(seed: u64) {
        let (mut scene, mut random) = (Scenario::new(), Random::keyed(seed, &[]));
        let mut point = || Vec3::new(random.unit() * 30.0 - 15.0, 0.0, random.unit() * 30.0 - 15.0);
        for _ in 0..40 {
            let size = point().abs().with_y(10.0) * 0.25 + 0.2;
            scene.body(BodyDefinition::new(Shape::Box(size), Pose::at(point() + Vec3::Y).turned(point().x * 12.0)));
            scene.sim.find_path(point(), point()).unwrap();
        }
        let (from, to) = (Vec3::new(-19.0, 0.0, point().z), Vec3::new(19.0, 0.0, point().z));
        let route = scene.sim.find_path(from, to).unwrap();
        prop_assert_eq!(&route, &Sim::from_level(&scene.sim.save_level()).unwrap().find_path(from, to).unwrap());
        let metres = length(&mut scene, from.into(), to.into()).unwrap();
        prop_assert!(metres < from.distance(to) * 1.5);

        let guard = sentry(&mut scene, from.into(), |guard| guard.is_autonomous = false);
        let key = scene.key(guard);
        direct(&mut scene, Directive::Send(key, Some(to), true));
        until(&mut scene, metres / 4.6 * 1.3 + 3.0, |scene| scene[guard].position().distance(to) < 0.5);
    }
}
