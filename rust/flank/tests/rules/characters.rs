//! Baked hitboxes, root motion, and cameras that are not at the eye.

use flank::kit::{Scenario, checked};
use flank::*;

use flank_testing::support::{face, settled, take_stance, tap};

/// A head that is 2 m up when standing, sinks 0.5 m with each stance, and moves with the lean and the pitch.
fn tall_rig() -> HitboxRig {
    let head = Hitbox::new(
        HitboxShape::Sphere,
        Vec3::splat(0.2),
        Pose::default(),
        Zone::Head,
    );
    let pose = |figure: Figure| {
        Pose::at(figure.lean + Vec3::new(0.0, 2.0 - 0.5 * figure.posture, figure.pitch / 600.0))
    };
    HitboxRig::new(vec![head], HitboxRig::samples().map(pose).collect())
}

fn shoot_at(scene: &mut Scenario, shooter: ActorId, point: Vec3) -> Option<Struck> {
    scene.events.clear();
    scene.aim_at(shooter, point);
    tap(scene, shooter);
    scene.run(1.0);
    scene.hits(shooter).next().map(|hit| hit.struck.clone())
}

#[test]
fn a_rig_follows_stance_lean_and_pitch_with_no_skeleton_and_lives_in_the_level_file() {
    let mut level = Scenario::new();
    level.apply(Command::SetRig("tall".into(), Some(checked(tall_rig()))));
    let mut scene = Scenario::from(Sim::from_level(&level.sim.save_level()).unwrap());
    let (shooter, target) = (
        settled(&mut scene, [0.0, 0.0, 6.0]),
        settled(&mut scene, [0.0; 3]),
    );
    scene.retune(target, |actor| {
        (actor.rig, actor.max_health) = (Some("tall".into()), 1e6);
        actor.cover.as_mut().unwrap().lean_anywhere = true;
    });
    let saved = scene.sim.save();
    scene.sim.load(&saved).unwrap();
    scene.intent(target).set_look([180.0, 30.0]).unwrap();
    for (stance, height) in [
        (Stance::Standing, 2.0),
        (Stance::Crouched, 1.5),
        (Stance::Prone, 1.0),
    ] {
        for (lean, x) in [(Lean::None, 0.0), (Lean::Left, 0.5), (Lean::Right, -0.5)] {
            scene.intent(target).lean = lean;
            take_stance(&mut scene, target, stance);
            scene.run(0.5);
            scene.change(shooter, Change::SetAmmo("rifle".into(), 30));
            let (head, hit) = (
                Vec3::new(x, height, -0.05),
                Some(Struck::Actor(target, Zone::Head)),
            );
            assert_eq!(
                shoot_at(&mut scene, shooter, head + Vec3::X * 0.09),
                hit,
                "{stance:?} {lean:?}"
            );
            assert_ne!(
                shoot_at(&mut scene, shooter, head + Vec3::X * 0.11),
                hit,
                "{stance:?} {lean:?}"
            );
        }
    }
}

#[test]
fn root_motion_goes_its_length_at_any_rate_and_walls_stop_it() {
    let path = checked(RootMotion::new(
        vec![
            Vec3::ZERO,
            Vec3::NEG_Z * 2.5,
            Vec3::NEG_Z * 3.0,
            Vec3::NEG_Z * 3.0,
        ],
        0.75,
    ));
    for (rate, wall, end) in [
        (30, 9.0, 3.0),
        (60, 9.0, 3.0),
        (128, 9.0, 3.0),
        (60, 2.0, 1.65),
    ] {
        let mut scene = Scenario::at_rate(rate);
        scene.wall([wall, 0.0, -5.0], [wall + 1.0, 3.0, 5.0], "concrete");
        let id = settled(&mut scene, [0.0; 3]);
        scene.retune(id, |actor| {
            actor.abilities = vec![checked(AbilityDefinition::new("roll"))];
            actor.root_motions = vec![("roll".into(), path.clone())];
        });
        face(&mut scene, id, -90.0);
        scene.intent(id).activate(0).unwrap();
        scene.run(1.0);
        assert_near!(scene[id].position(), Vec3::X * end, 0.01);
    }
}

#[test]
fn a_shoulder_camera_s_shot_lands_under_its_crosshair_and_leaves_the_eye() {
    let mut scene = Scenario::new();
    let shooter = settled(&mut scene, [0.0; 3]);
    let target = scene.target([0.6, 0.0, -10.0]);
    // Between the camera and the actor, so it is behind the gun.
    scene.target([0.6, 0.0, 1.5]);
    scene
        .intent(shooter)
        .set_view_offset([0.6, 0.0, 3.0])
        .unwrap();
    let ahead = Vec3::new(0.0, 1.65, -10.0);
    assert_eq!(
        shoot_at(&mut scene, shooter, ahead),
        Some(Struck::Actor(target, Zone::Head))
    );
    assert_near!(scene.hits(shooter).next().unwrap().position.x, 0.6, 0.01);
    // The camera sees past this wall, and the eye does not.
    let wall = scene.wall([-2.0, 0.0, -2.0], [0.3, 3.0, -2.2], "concrete");
    assert_eq!(
        shoot_at(&mut scene, shooter, ahead),
        Some(Struck::Body(wall, "concrete".into()))
    );
}

#[test]
fn seen_from_above_an_actor_moves_in_world_space_and_aims_at_the_cursor() {
    let mut scene = Scenario::new();
    let id = settled(&mut scene, [0.0; 3]);
    scene.target([5.0, 0.0, 0.0]);
    assert_near!(
        scene
            .sim
            .point_under(id, Vec3::new(5.0, 20.0, 0.0), Vec3::NEG_Y)
            .unwrap()
            .y,
        1.79,
        0.01
    );
    assert_near!(
        scene
            .sim
            .point_under(id, Vec3::Y * 20.0, Vec3::NEG_Y)
            .unwrap()
            .y,
        0.0,
        0.01
    );
    face(&mut scene, id, 77.0);
    (scene.intent(id).moves_in_world_space, scene.intent(id).gait) = (true, Gait::Sprint);
    scene.steer(id, [0.0, 1.0]);
    scene.run(1.0);
    assert_near!(scene[id].velocity(), Vec3::Z * 7.0, 0.01);
}
