//! A walker who cannot get on tries round, plans again, and then says so.

use super::*;

/// Somebody of another team, whom paths know nothing of, and whom the guard cannot squeeze past.
fn bystander(scene: &mut Scenario, at: [f32; 3]) -> ActorId {
    scene.spawn(ActorDefinition::default(), at)
}

#[test]
fn he_goes_round_somebody_who_stands_right_in_his_way() {
    let mut scene = Scenario::new();
    bystander(&mut scene, [0.0; 3]);
    let id = runner(&mut scene, [0.0, 0.0, 4.0]);
    assert!(walks(&mut scene, id, [0.0, 0.0, -4.0], 6.0));
}

#[test]
fn he_takes_another_doorway_when_somebody_fills_the_first() {
    let mut scene = Scenario::new();
    let spans = [[-600.0, -0.6], [0.6, 8.0], [9.2, 600.0]];
    blocks(
        &mut scene,
        Pose::default(),
        &spans.map(|[from, to]| [[from, 0.0, -0.5], [to, 3.0, 0.5]]),
    );
    bystander(&mut scene, [0.0; 3]);
    let id = runner(&mut scene, [0.0, 0.0, 4.0]);
    assert!(walks(&mut scene, id, [0.0, 0.0, -4.0], 20.0));
    assert_eq!(failures(&scene), []);
}

fn only_doorway() -> Scenario {
    let mut scene = Scenario::new();
    partition(&mut scene);
    yard(&mut scene, Vec3::ZERO, 20.0);
    scene
}

#[test]
fn he_says_that_he_is_blocked_when_there_is_no_other() {
    let mut scene = only_doorway();
    bystander(&mut scene, [0.0; 3]);
    let id = runner(&mut scene, [0.0, 0.0, 4.0]);
    assert!(!walks(&mut scene, id, [0.0, 0.0, -6.0], 20.0));
    assert_eq!(failures(&scene), [WalkFailure::Blocked]);
}

#[test]
fn he_goes_on_when_the_doorway_is_left_in_time() {
    let mut scene = only_doorway();
    let other = bystander(&mut scene, [0.0; 3]);
    let id = runner(&mut scene, [0.0, 0.0, 4.0]);
    send(&mut scene, id, [0.0, 0.0, -6.0]);
    scene.run(7.0);
    scene.change(other, Change::Teleport(Vec3::new(5.0, 0.0, -5.0)));
    until(&mut scene, 8.0, |scene| verdict(scene, id) == Some(true));
}

#[test]
fn a_goal_that_keeps_moving_does_not_keep_him_from_going_round() {
    let mut scene = Scenario::new();
    for x in [-0.5, 0.5] {
        bystander(&mut scene, [x, 0.0, 0.0]);
    }
    let id = runner(&mut scene, [0.0, 0.0, 3.0]);
    for round in (0..24_u8).map(f32::from) {
        send(&mut scene, id, [0.0, 0.0, -10.0 - round]);
        scene.run(0.5);
    }
    assert!(scene[id].position().z < -5.0, "{}", scene[id].position());
}

#[test]
fn he_walks_as_near_as_he_can_and_then_says_that_there_is_no_path() {
    let mut scene = Scenario::new();
    yard(&mut scene, Vec3::ZERO, 5.0);
    let id = runner(&mut scene, [-20.0, 0.0, 0.0]);
    assert!(!walks(&mut scene, id, [-2.0, 0.0, 0.0], 8.0));
    assert_near!(scene[id].position(), [-5.65, 0.0, 0.0], 0.7);
    assert_eq!(failures(&scene), [WalkFailure::NoPath]);
}

#[test]
fn a_guard_who_is_shut_out_of_his_post_says_so_once_and_returns_when_he_can() {
    let mut scene = Scenario::new();
    let id = sentry(&mut scene, [0.0; 3], |guard| guard.holds_post = true);
    scene.run(0.5);
    scene.change(id, Change::Teleport(Vec3::X * 10.0));
    yard(&mut scene, Vec3::ZERO, 5.0);
    scene.run(12.0);
    assert_eq!(failures(&scene), [WalkFailure::NoPath]);
    scene.apply(Command::SetBody("body2".into(), None));
    until(&mut scene, 12.0, |scene| {
        scene[id].position().length() < 0.5
    });
}

#[test]
fn a_guard_goes_to_look_at_a_noise_that_is_out_of_reach() {
    for (noise, size) in [
        ([0.0, 3.5, -7.8], [10.0, 6.0, 0.2]),
        ([0.0, 1.1, -8.0], [1.5, 1.0, 1.5]),
    ] {
        let mut scene = Scenario::new();
        scene.body(BodyDefinition::new(
            Shape::Box(size.into()),
            Pose::at([0.0, size[1] * 0.5, -8.0]),
        ));
        let id = sentry(&mut scene, [0.0; 3], |guard| guard.holds_post = true);
        scene.run(0.5);
        scene.apply(Command::MakeNoise(noise.into(), 30.0));
        until(&mut scene, 8.0, |scene| {
            scene[id].position().distance(Vec3::Z * -8.0) < 2.6
        });
    }
}

#[test]
fn the_cause_of_a_gap_is_named() {
    let cause = |build: &dyn Fn(&mut Scenario), to: [f32; 3]| {
        let mut scene = flank_testing::support::void(60);
        scene.wall([-5.0, -1.0, 0.0], [5.0, 0.0, 10.0], "concrete");
        build(&mut scene);
        let gap = scene
            .sim
            .find_gap(Vec3::Z * 5.0, to.into(), Agent::default())
            .unwrap();
        gap.map(|gap| gap.barrier)
    };
    let far = |z: f32, top: f32| {
        move |scene: &mut Scenario| _ = scene.wall([-5.0, -9.0, z], [5.0, top, -10.0], "concrete")
    };
    let wall = |half_gap: f32| {
        move |scene: &mut Scenario| {
            far(0.0, 0.0)(scene);
            for side in [-1.0, 1.0] {
                scene.wall(
                    [side * half_gap, 0.0, -0.1],
                    [side * 6.0, 3.0, 0.1],
                    "concrete",
                );
            }
        }
    };
    let goal = |height| [0.0, height, -6.0];
    assert_eq!(cause(&far(0.0, 0.0), goal(0.0)), None);
    assert_eq!(cause(&|_| {}, goal(0.0)), Some(Barrier::NoFloorAtGoal));
    assert_eq!(
        cause(&far(0.0, 0.75), goal(0.75)),
        Some(Barrier::Rise(0.75))
    );
    assert_eq!(cause(&far(0.0, -2.0), goal(-2.0)), Some(Barrier::Fall(2.0)));
    assert!(matches!(
        cause(&far(-2.0, 0.0), goal(0.0)),
        Some(Barrier::Void(2.0..3.0))
    ));
    assert_eq!(cause(&wall(0.0), goal(0.0)), Some(Barrier::Wall));
    assert_eq!(cause(&wall(0.3), goal(0.0)), Some(Barrier::Tight));
}
