//! Ladders.

use proptest::prelude::*;

use super::*;

proptest! {
    #![proptest_config(seeded(96))]

    /// The ladder stands free, so no wall stops one who gets through it.
    #[test]
    fn strafing_on_a_ladder_never_passes_through_it(
        yaw in -180.0_f32..180.0,
        strokes in prop::collection::vec((-1.0_f32..1.0, -1.0_f32..0.3, -180.0_f32..180.0, 1..25_u32), 1..12),
    ) {
        let mut scene = Scenario::new();
        let pose = Pose::at([0.0; 3]).turned(yaw);
        let ladder = tuned(|ladder: &mut Ladder| (ladder.pose, ladder.height) = (pose, 40.0));
        scene.apply(Command::SetFixture("Ladder".into(), Some(Fixture::new(ladder))));
        let id = scene.spawn(athlete(), pose.to_world(Vec3::Z));
        head(&mut scene, id, yaw);
        time_until(&mut scene, |scene| scene[id].position().y > 14.0);
        for (aside, ahead, look, ticks) in strokes {
            scene.steer(id, [aside, ahead]);
            face(&mut scene, id, look);
            for _ in 0..ticks {
                scene.step(1);
                let local = pose.to_local(scene[id].position());
                prop_assert_eq!(scene[id].traversal_mode(), Climbing);
                prop_assert!(local.z >= MotorDefinition::HUMAN.radius && local.x.abs() <= 0.3, "{local}");
            }
        }
    }
}

#[test]
fn one_who_walks_off_the_top_climbs_down_unhurt() {
    let mut scene = lane(Climbing, 60);
    let id = scene.spawn(athlete(), [0.0, 3.0, -4.0]);
    scene.intent(id).set_look([180.0, -60.0]).unwrap();
    scene.steer(id, [0.0, -1.0]);
    time_until(&mut scene, |scene| scene[id].position().y < 2.8);
    let seconds = time_until(&mut scene, |scene| scene[id].position().y < 0.1);
    scene.run(0.5);
    assert_eq!(modes(&scene.events), [Climbing, Free]);
    assert_near!(seconds, 2.7 / 2.4, 0.05);
}

#[test]
fn a_climber_hangs_still_jumps_off_and_falls_when_the_ladder_goes() {
    let (mut scene, id) = on_lane(Climbing, 60);
    play_until(&mut scene, id, Climbing, |actor| actor.position().y > 1.5);
    scene.steer(id, [0.0; 2]);
    scene.run(2.0);
    assert_near!(scene[id].position().y, 1.5, 0.1);
    let mut robbed = scene.clone();
    robbed.apply(Command::SetFixture("Ladder0".into(), None));
    scene.intent(id).jump();
    for (mut scene, is_clear) in [(scene, true), (robbed, false)] {
        scene.run(1.5);
        assert!(scene[id].is_on_floor());
        assert_eq!(scene[id].position().z > -1.0, is_clear);
    }
}

#[test]
fn an_actor_with_no_tuning_climbs_and_one_who_may_not_stays_down() {
    let mut dog = athlete();
    dog.tuning_mut::<Traversal>().climbs_ladders = false;
    let heights = [ActorDefinition::soldier(), dog].map(|actor| {
        let mut scene = lane(Climbing, 60);
        let id = scene.spawn(actor, [0.0; 3]);
        head(&mut scene, id, 0.0);
        scene.run(3.5);
        scene[id].position().y.round()
    });
    assert_eq!(heights, [3.0, 0.0]);
}

#[test]
fn a_ladder_that_is_a_metre_too_tall_or_too_short_still_leads_to_the_top() {
    for height in [2.0, 4.0] {
        let (mut scene, id) = on_lane(Climbing, 60);
        let ladder = tuned(|ladder: &mut Ladder| {
            (ladder.pose, ladder.height) = (Pose::at([0.0, 0.0, -2.0]), height)
        });
        scene.apply(Command::SetFixture(
            "Ladder0".into(),
            Some(Fixture::new(ladder)),
        ));
        play_until(&mut scene, id, Climbing, |actor| actor.position().z < -10.0);
        assert_near!(scene[id].position().y, 3.0, 0.05);
    }
}
