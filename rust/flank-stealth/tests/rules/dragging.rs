//! A body that is dragged follows the ground, and rides what moves under it.

use super::kit::{act, knock_out};
use super::*;
use flank_testing::support::*;

/// A thief who holds a body at the origin, from the side of -Z.
fn holding(scene: &mut Scenario, height: f32, has_motor: bool) -> [ActorId; 2] {
    let body = watcher(scene, [0.0, height, 0.0]);
    scene.retune(body, |body| body.motor = has_motor.then(Default::default));
    let thief = spy(scene, [0.0, height, -1.0]);
    scene.step(2);
    knock_out(scene, body);
    assert_eq!(act(scene, thief, Act::Drag), None);
    [thief, body]
}

#[test]
fn a_dragged_body_stays_on_the_stairs_up_and_down() {
    for has_motor in [true, false] {
        let mut scene = Scenario::new();
        for step in 0..12_u8 {
            let (top, inset) = (f32::from(step + 1) * 0.2, f32::from(step) * 0.3);
            scene.wall(
                [-3.0, 0.0, -12.0 + inset],
                [3.0, top, -3.0 - inset],
                "concrete",
            );
        }
        let [thief, body] = holding(&mut scene, 0.0, has_motor);
        scene.steer(thief, [0.0, -1.0]);
        for _ in 0..480 {
            scene.step(1);
            let feet = scene[body].position();
            let floor = scene
                .sim
                .cast_ray(feet + Vec3::Y * 5.0, feet - Vec3::Y * 5.0, 1);
            let gap = feet.y - floor.unwrap().position.y;
            assert!(
                (-0.01..0.3).contains(&gap),
                "{has_motor}: {gap} m at {feet}"
            );
        }
        assert!(scene[body].position().z < -13.0 && scene[thief].dragging().is_some());
        assert_eq!(
            count(
                &scene,
                |event| matches!(event, Event::Footstep(id, _) if *id == body)
            ),
            0
        );
    }
}

#[test]
fn a_body_rides_a_platform_while_it_is_dragged_and_after() {
    for travel in [[0.0, 30.0, 0.0], [0.0, -30.0, 0.0], [60.0, 0.0, 0.0]] {
        let mut scene = Scenario::new();
        let path = tuned(|lift: &mut MoverDefinition| {
            (lift.mode, lift.origin) = (MoverMode::Manual, Pose::at([0.0, 40.0, 0.0]));
            (lift.travel, lift.travel_seconds) = (travel.into(), 8.0);
        });
        mover(
            &mut scene,
            "lift",
            path,
            [[-9.0, -0.2, -9.0], [9.0, 0.0, 9.0]],
        );
        let [thief, body] = holding(&mut scene, 40.0, true);
        scene.apply(Command::SendMover("lift".into(), true));
        scene.steer(thief, [0.0, -1.0]);
        for tick in 0..240 {
            if tick == 120 {
                scene.intent(thief).act(Act::Drop);
                scene.steer(thief, [0.0; 2]);
            }
            scene.step(1);
            let deck = scene.sim.mover(&"lift".into()).unwrap().pose();
            let place = deck.to_local(scene[body].position());
            assert_near!(place.with_z(0.0), Vec3::ZERO, 0.02);
            assert!(tick < 120 || (-5.0..-3.5).contains(&place.z), "{place}");
        }
    }
}
