//! The level changes along a path that a walker already has.

use super::*;
use flank_testing::support::void;

/// Three floors in a row along X, a way round the middle one, and a guard who is on his way across.
fn crossing(rate: u32) -> (Scenario, ActorId) {
    let mut scene = void(rate);
    for [from, to] in [[-3.0, 3.0], [-20.0, -3.0], [3.0, 20.0]] {
        scene.body(BodyDefinition::block([from, -1.0, -3.0], [to, 0.0, 3.0]));
    }
    scene.body(BodyDefinition::block([-20.0, -1.0, 3.0], [20.0, 0.0, 7.0]));
    let id = runner(&mut scene, [-18.0, 0.0, 0.0]);
    send(&mut scene, id, [18.0, 0.0, 0.0]);
    scene.run(1.0);
    (scene, id)
}

/// He arrives without a pause, and keeps out of the middle floor.
#[track_caller]
fn assert_goes_round(mut scene: Scenario, id: ActorId) {
    until(&mut scene, 9.0, |scene| {
        let at = scene[id].position();
        assert!(at.y > -0.3 && (at.x.abs() > 2.7 || at.z > 2.7), "{at}");
        verdict(scene, id) == Some(true)
    });
}

#[test]
fn a_walker_goes_round_a_hole_a_wall_and_a_forbidden_area_that_came_after_he_set_out() {
    for rate in [10, 60, 128] {
        let (mut scene, id) = crossing(rate);
        scene.apply(Command::SetBody("body0".into(), None));
        assert_goes_round(scene, id);

        let (mut scene, id) = crossing(rate);
        scene.wall([-3.0, 0.0, -3.0], [3.0, 3.0, 3.0], "concrete");
        assert_goes_round(scene, id);

        let (mut scene, id) = crossing(rate);
        let area =
            tuned(|area: &mut PathArea| (area.size, area.is_forbidden) = (Vec3::splat(6.0), true));
        place(&mut scene, "area", Fixture::PathArea(area));
        assert_goes_round(scene, id);
    }
}
