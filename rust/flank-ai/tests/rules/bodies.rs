//! A path suits the body that walks it.

use super::*;

/// A wall with an opening in its middle, and perhaps a gate of 6 m beside that.
fn wall(pose: Pose, width: f32, height: f32, has_gate: bool) -> Scenario {
    let (mut scene, edge) = (Scenario::new(), width * 0.5);
    let beyond_gate = if has_gate { 15.0 } else { 9.0 };
    let spans = [[-900.0, -edge], [edge, 9.0], [beyond_gate, 900.0]];
    blocks(
        &mut scene,
        pose,
        &spans.map(|[from, to]| [[from, 0.0, -0.1], [to, 6.0, 0.1]]),
    );
    blocks(
        &mut scene,
        pose,
        &[[[-edge, height, -0.1], [edge, 6.0, 0.1]]],
    );
    scene
}

/// How far to the side of the opening he crosses the wall, if he does, and whether he crouched.
fn crosses(
    mut scene: Scenario,
    pose: Pose,
    tune: impl FnOnce(&mut MotorDefinition),
) -> Option<(f32, bool)> {
    let id = runner(&mut scene, pose.to_world(Vec3::new(1.0, 0.0, 5.0)));
    tune_motor(&mut scene, id, tune);
    send(&mut scene, id, pose.to_world(Vec3::new(-1.0, 0.0, -5.0)));
    let place = |scene: &Scenario| pose.to_local(scene[id].position());
    until(&mut scene, 20.0, |scene| {
        place(scene).z < 0.0 || verdict(scene, id).is_some()
    });
    let crossing = (place(&scene).z < 0.0).then(|| {
        (
            place(&scene).x.abs(),
            scene[id].stance() == Stance::Crouched,
        )
    });
    until(&mut scene, 20.0, |scene| verdict(scene, id).is_some());
    assert_eq!(verdict(&scene, id), Some(crossing.is_some()));
    scene.run(0.5);
    assert_eq!(scene[id].stance(), Stance::Standing);
    crossing
}

#[test]
fn a_doorway_a_hand_wider_than_the_walker_is_a_way_at_any_angle() {
    for pose in poses(48) {
        let crossing = crosses(wall(pose, 0.74, 2.0, true), pose, |_| {});
        assert!(
            crossing.is_some_and(|(aside, crouches)| aside < 0.1 && !crouches),
            "{pose:?}: {crossing:?}"
        );
    }
}

#[test]
fn a_doorway_a_little_narrower_than_the_walker_is_a_wall_at_any_angle() {
    for pose in poses(48) {
        let [from, to] = [5.0, -5.0].map(|z| pose.to_world(Vec3::Z * z));
        let path = plan(&mut wall(pose, 0.66, 2.0, true), from, to);
        assert!(
            !path.is_partial && length(from, &path) > 20.0,
            "{pose:?}: {path:?}"
        );
    }
}

#[test]
fn a_giant_takes_the_gate_and_a_dog_the_hatch() {
    for pose in poses(8) {
        let giant = crosses(wall(pose, 1.2, 2.3, true), pose, |motor| {
            (motor.radius, motor.standing_height, motor.crouched_height) = (1.2, 4.0, 3.0)
        });
        assert!(giant.is_some_and(|(aside, _)| aside > 10.0), "{pose:?}");
        let dog = crosses(wall(pose, 0.5, 0.6, true), pose, |motor| {
            (motor.radius, motor.standing_height) = (0.2, 0.5)
        });
        assert!(dog.is_some_and(|(aside, _)| aside < 0.1), "{pose:?}");
    }
}

#[test]
fn a_walker_crouches_under_a_beam_and_stands_up_after_it() {
    for pose in poses(12) {
        for height in [1.25, 1.75] {
            let crossing = crosses(wall(pose, 2.0, height, false), pose, |_| {});
            assert!(
                crossing.is_some_and(|(_, crouches)| crouches),
                "{pose:?} {height}: {crossing:?}"
            );
        }
    }
    let pose = Pose::default();
    assert_eq!(crosses(wall(pose, 2.0, 1.1, false), pose, |_| {}), None);
}

fn climbs(pose: Pose, rise: f32, tread: f32, tune: impl FnOnce(&mut MotorDefinition)) -> bool {
    let mut scene = Scenario::new();
    let steps = (1..=12_u8).map(f32::from);
    let stairs: Vec<_> = steps
        .map(|step| [[-0.5, 0.0, -tread * step], [0.5, rise * step, -6.0]])
        .collect();
    blocks(&mut scene, pose, &stairs);
    let id = runner(&mut scene, pose.to_world(Vec3::new(2.0, 0.0, 2.0)));
    tune_motor(&mut scene, id, tune);
    walks(
        &mut scene,
        id,
        pose.to_world(Vec3::new(0.0, rise * 12.0, -5.5)),
        20.0,
    )
}

#[test]
fn stairs_are_a_way_for_whoever_can_climb_them() {
    for pose in poses(12) {
        for (rise, tread) in [(0.2, 0.22), (0.17, 0.3), (0.34, 0.4), (0.25, 0.18)] {
            assert!(climbs(pose, rise, tread, |_| {}), "{pose:?} {rise} {tread}");
        }
        assert!(!climbs(pose, 0.45, 0.4, |_| {}), "{pose:?}");
        assert!(
            climbs(pose, 0.45, 0.4, |motor| motor.step_height = 0.5),
            "{pose:?}"
        );
    }
}

#[test]
fn a_slope_is_a_way_up_to_the_walkers_own_limit() {
    for pose in poses(6) {
        for (degrees, limit, is_way) in [
            (44.0, 46.0, true),
            (50.0, 46.0, false),
            (58.0, 60.0, true),
            (35.0, 30.0, false),
        ] {
            let (mut scene, run) = (Scenario::new(), 4.0 / f32::tan(f32::to_radians(degrees)));
            let profile = [[0.0, 0.0], [4.0, -run], [4.0, -12.0], [0.0, -12.0]];
            let corners = [-2.0, 2.0].map(|x| profile.map(|[y, z]| Vec3::new(x, y, z)));
            scene.body(BodyDefinition::new(Shape::Convex(corners.concat()), pose));
            let id = runner(&mut scene, pose.to_world(Vec3::Z * 2.0));
            tune_motor(&mut scene, id, |motor| motor.max_slope_degrees = limit);
            let top = pose.to_world(Vec3::new(0.0, 4.0, -10.0));
            assert_eq!(
                walks(&mut scene, id, top, 20.0),
                is_way,
                "{pose:?} {degrees}"
            );
        }
    }
}

#[test]
fn a_plank_is_a_bridge() {
    for pose in poses(12) {
        let mut scene = Scenario::new();
        let banks = [
            [[-3.0, 0.0, 2.0], [3.0, 4.0, 6.0]],
            [[-3.0, 0.0, -2.0], [3.0, 4.0, -6.0]],
        ];
        blocks(&mut scene, pose, &banks);
        blocks(&mut scene, pose, &[[[-0.12, 3.95, -2.0], [0.12, 4.0, 2.0]]]);
        let id = runner(&mut scene, pose.to_world(Vec3::new(2.0, 4.0, 4.0)));
        assert!(
            walks(
                &mut scene,
                id,
                pose.to_world(Vec3::new(2.0, 4.0, -4.0)),
                15.0
            ),
            "{pose:?}"
        );
    }
}

#[test]
fn a_knee_high_rock_is_walked_round_without_a_pause() {
    for pose in poses(24) {
        let mut scene = Scenario::new();
        let base =
            [[-0.4, -0.4], [0.4, -0.4], [0.4, 0.4], [-0.4, 0.4]].map(|[x, z]| Vec3::new(x, 0.0, z));
        scene.body(BodyDefinition::new(
            Shape::Convex([&base[..], &[Vec3::Y * 0.45]].concat()),
            pose,
        ));
        let id = runner(&mut scene, pose.to_world(Vec3::Z * 4.0));
        assert!(
            walks(&mut scene, id, pose.to_world(Vec3::Z * -4.0), 3.2),
            "{pose:?}"
        );
    }
}

#[test]
fn a_walker_steps_off_a_low_ledge_and_not_off_a_high_one() {
    for pose in poses(8) {
        for (height, is_way) in [(0.6, true), (1.2, true), (2.0, false)] {
            let mut scene = Scenario::new();
            blocks(&mut scene, pose, &[[[-2.0, 0.0, -2.0], [2.0, height, 2.0]]]);
            let (top, below) = (
                pose.to_world(Vec3::Y * height),
                pose.to_world(Vec3::X * 6.0),
            );
            let id = runner(&mut scene, top);
            assert_eq!(
                walks(&mut scene, id, below, 6.0),
                is_way,
                "{pose:?} {height}"
            );
            assert_eq!(scene[id].position().y < 0.1, is_way, "{pose:?} {height}");
            assert!(plan(&mut scene, below, top).is_partial);
        }
    }
}
