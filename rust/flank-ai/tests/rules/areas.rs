//! Costly and forbidden areas.

use super::*;

/// A strip across the way from +Z to -Z, 20 m long and 4 m deep.
fn strip(tune: impl FnOnce(&mut PathArea)) -> Scenario {
    let (mut scene, mut area) = (Scenario::new(), PathArea::default());
    area.size = Vec3::new(20.0, 3.0, 4.0);
    tune(&mut area);
    place(&mut scene, "area", Fixture::PathArea(area));
    scene
}

const FROM: [f32; 3] = [0.0, 0.0, 6.0];
const TO: [f32; 3] = [0.0, 0.0, -6.0];

#[test]
fn a_costly_area_is_crossed_only_when_that_saves_enough() {
    // The way round is 14 m longer.
    let metres = |cost| length(FROM, &plan(&mut strip(|area| area.cost = cost), FROM, TO));
    assert_near!(metres(2.0), 12.0, 1.0);
    assert_near!(metres(8.0), 26.5, 2.0);
}

#[test]
fn a_guard_keeps_out_of_a_forbidden_area_at_any_angle() {
    for pose in poses(8) {
        let mut scene = strip(|area| (area.pose, area.is_forbidden) = (pose, true));
        let id = runner(&mut scene, pose.to_world(FROM.into()));
        send(&mut scene, id, pose.to_world(TO.into()));
        until(&mut scene, 10.0, |scene| {
            let at = pose.to_local(scene[id].position()).abs();
            assert!(at.x > 9.9 || at.z > 1.9, "{pose:?}: at {at}");
            verdict(scene, id) == Some(true)
        });
    }
}

#[test]
fn one_who_is_inside_a_forbidden_area_walks_out_and_nobody_walks_in() {
    let mut scene = strip(|area| (area.size.z, area.is_forbidden) = (8.0, true));
    assert!(!plan(&mut scene, Vec3::ZERO, TO).is_partial);
    let path = plan(&mut scene, FROM, [0.0, 0.0, 0.5]);
    assert!(path.is_partial && path.corners.last().unwrap().z > 4.0);
    let gap = scene
        .sim
        .find_gap(FROM.into(), Vec3::ZERO, Agent::default())
        .unwrap();
    assert_eq!(gap.unwrap().barrier, Barrier::Forbidden);
}

#[test]
fn an_area_counts_at_once_and_is_kept_by_levels_and_saves() {
    let mut scene = strip(|area| area.is_forbidden = true);
    let (round, level, save) = (
        plan(&mut scene, FROM, TO),
        scene.sim.save_level(),
        scene.sim.save(),
    );
    scene.apply(Command::SetFixture("area".into(), None));
    assert_eq!(plan(&mut scene, FROM, TO).corners, [Vec3::from(TO)]);
    scene.sim.load(&save).unwrap();
    assert_eq!(plan(&mut scene, FROM, TO), round);
    assert_eq!(
        plan(&mut Sim::from_level(&level).unwrap().into(), FROM, TO),
        round
    );
}
