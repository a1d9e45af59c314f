//! Links and lifts.

use super::*;

fn link(scene: &mut Scenario, from: [f32; 3], to: [f32; 3], is_two_way: bool) {
    let link = tuned(|link: &mut PathLink| {
        (link.from, link.to, link.is_two_way) = (from.into(), to.into(), is_two_way)
    });
    place(scene, "link", Fixture::PathLink(link));
}

/// Two roofs, some metres apart, the second some metres higher.
fn roofs(rate: u32, apart: f32, higher: f32) -> (Scenario, [[f32; 3]; 2]) {
    let mut scene = Scenario::at_rate(rate);
    scene.wall([-4.0, 0.0, 0.0], [4.0, 8.0, 8.0], "concrete");
    scene.wall(
        [-4.0, 0.0, -apart],
        [4.0, 8.0 + higher, -apart - 8.0],
        "concrete",
    );
    link(
        &mut scene,
        [2.0, 8.0, 0.6],
        [2.0, 8.0 + higher, -apart - 0.6],
        true,
    );
    (
        scene,
        [[-2.0, 8.0, 5.0], [-2.0, 8.0 + higher, -apart - 5.0]],
    )
}

#[test]
fn a_guard_leaps_along_a_link_across_up_and_down() {
    for rate in [10, 60, 128] {
        for (apart, higher) in [(2.0, 0.0), (6.0, 1.0), (0.0, 3.0)] {
            let (mut scene, [near, far]) = roofs(rate, apart, higher);
            let id = runner(&mut scene, near);
            for goal in [far, near] {
                assert!(
                    walks(&mut scene, id, goal, 8.0),
                    "{rate} Hz, {apart} m across, {higher} m up, to {goal:?}"
                );
                assert_eq!(
                    incidents(&scene)
                        .filter(|it| matches!(it, StealthEvent::LeapBegan(..)))
                        .count(),
                    1
                );
            }
        }
    }
}

#[test]
fn a_one_way_link_does_not_lead_back_and_a_crowd_takes_none() {
    let (mut scene, [near, far]) = roofs(60, 2.0, 0.0);
    link(&mut scene, [2.0, 8.0, 0.6], [2.0, 8.0, -2.6], false);
    assert!(!plan(&mut scene, near, far).is_partial && plan(&mut scene, far, near).is_partial);
    let on_foot = scene
        .sim
        .plan_path(near.into(), far.into(), Agent::default().only_walking());
    assert!(on_foot.unwrap().is_partial);
}

#[test]
fn a_link_that_cannot_be_leapt_ends_in_a_report() {
    let (mut scene, [near, far]) = roofs(60, 0.0, 0.0);
    scene.wall([-5.0, 8.0, -0.1], [5.0, 20.0, 0.1], "concrete");
    let id = runner(&mut scene, near);
    assert!(!walks(&mut scene, id, far, 40.0));
    assert_eq!(failures(&scene), [WalkFailure::Blocked]);
}

/// A deck of 3 m that goes from the ground beside a tower to its top, or across to another tower.
fn lift(rate: u32, travel: [f32; 3]) -> (Scenario, [[f32; 3]; 2]) {
    let (mut scene, base) = (
        Scenario::at_rate(rate),
        if travel[1] == 0.0 { 5.0 } else { 0.0 },
    );
    let top = base + travel[1];
    scene.wall([-4.0, -1.0, 1.55], [4.0, base, 9.0], "concrete");
    scene.wall(
        [-4.0, 0.0, travel[2] - 1.55],
        [4.0, top, travel[2] - 9.0],
        "concrete",
    );
    let mover = tuned(|lift: &mut MoverDefinition| {
        (lift.origin, lift.travel) = (Pose::at([0.0, base + 0.05, 0.0]), travel.into())
    });
    scene.apply(Command::SetMover("lift".into(), Some(checked(mover))));
    let mut deck = BodyDefinition::block([-1.5, -0.2, -1.5], [1.5, 0.0, 1.5]);
    deck.mount = Some(Mount {
        mover: "lift".into(),
        offset: deck.pose,
    });
    scene.body(deck);
    (scene, [[2.0, base, 7.0], [-2.0, top, travel[2] - 7.0]])
}

#[test]
fn a_guard_waits_for_a_lift_and_rides_it_whenever_he_comes() {
    for rate in [20, 60] {
        for travel in [[0.0, 6.0, 0.0], [0.0, 0.0, -8.0]] {
            for delay in (0..16_u8).map(|halves| f32::from(halves) * 0.5) {
                let (mut scene, [near, far]) = lift(rate, travel);
                let id = runner(&mut scene, near);
                scene.run(delay);
                for goal in [far, near] {
                    assert!(
                        walks(&mut scene, id, goal, 17.0),
                        "{rate} Hz, {travel:?} after {delay} s, to {goal:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_guard_who_is_sent_back_during_a_ride_stays_on_the_lift_until_it_stops() {
    let (mut scene, [near, far]) = lift(60, [0.0, 6.0, 0.0]);
    let id = runner(&mut scene, near);
    send(&mut scene, id, far);
    until(&mut scene, 15.0, |scene| scene[id].position().y > 2.0);
    send(&mut scene, id, near);
    until(&mut scene, 25.0, |scene| {
        assert!(scene[id].is_on_floor());
        verdict(scene, id) == Some(true)
    });
    assert_near!(scene[id].position(), near, 0.5);
}

#[test]
fn a_save_in_a_ride_or_a_leap_plays_on_alike() {
    for (mut scene, [near, far]) in [lift(60, [0.0, 6.0, 0.0]), roofs(60, 4.0, 1.0)] {
        let id = runner(&mut scene, near);
        send(&mut scene, id, far);
        until(&mut scene, 15.0, |scene| {
            scene[id].position().y > near[1] + 0.7
        });
        let mut twin = Sim::from_level(&scene.sim.save_level()).unwrap();
        twin.load(&scene.sim.save()).unwrap();
        while verdict(&scene, id).is_none() {
            scene.step(1);
            twin.step();
            assert_eq!(twin.state_hash(), scene.sim.state_hash());
        }
        assert_eq!(verdict(&scene, id), Some(true));
    }
}

#[test]
fn a_leap_clears_a_fence_that_is_close_to_its_ends() {
    for rate in [10, 60] {
        for height in [0.8, 1.1, 2.0, 3.0] {
            let mut scene = Scenario::at_rate(rate);
            yard(&mut scene, Vec3::ZERO, 8.0);
            scene.wall([-0.15, 0.0, -8.0], [0.15, height, 8.0], "wood");
            link(&mut scene, [-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], true);
            let id = runner(&mut scene, [-5.0, 0.0, 0.0]);
            assert!(
                walks(&mut scene, id, [5.0, 0.0, 0.0], 4.5),
                "{height} m at {rate} Hz"
            );
        }
    }
}

#[test]
fn nobody_leaps_along_a_link_that_is_too_long_or_has_gone() {
    let (mut scene, [near, far]) = roofs(60, 45.0, 0.0);
    assert!(plan(&mut scene, near, far).is_partial);

    let (mut scene, [near, far]) = roofs(60, 4.0, 0.0);
    let id = runner(&mut scene, near);
    send(&mut scene, id, far);
    scene.run(0.3);
    scene.apply(Command::SetFixture("link".into(), None));
    until(&mut scene, 5.0, |scene| verdict(scene, id) == Some(false));
    assert!(scene[id].position().y > 7.9 && scene[id].position().z > -0.5);
}

#[test]
fn a_lift_that_never_stops_is_no_way() {
    let (mut scene, [near, far]) = lift(60, [0.0, 6.0, 0.0]);
    assert!(!plan(&mut scene, near, far).is_partial);
    let mover = tuned(|lift: &mut MoverDefinition| {
        (lift.origin, lift.travel) = (Pose::at([0.0, 0.05, 0.0]), Vec3::Y * 6.0);
        lift.wait_seconds = 0.0;
    });
    scene.apply(Command::SetMover("lift".into(), Some(checked(mover))));
    assert!(plan(&mut scene, near, far).is_partial);
}
