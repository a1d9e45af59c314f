//! Goals that lie on the floor ride it, and fall when it goes.

use super::*;
use flank_testing::support::*;

/// Puts a lift's deck, 0.2 m high, at a place.
fn lift_at(scene: &mut Scenario, place: Vec3) {
    let path = tuned(|lift: &mut MoverDefinition| {
        (lift.mode, lift.origin) = (MoverMode::Manual, Pose::at(place));
    });
    mover(scene, "lift", path, [[-3.0, 0.0, -3.0], [3.0, 0.2, 3.0]]);
}

fn assert_rides_and_falls(scene: &mut Scenario, is_it: impl Fn(&Goal) -> bool) {
    let height = |scene: &Scenario| {
        let mut goals = scene.game().goals.iter();
        goals.find(|goal| is_it(goal)).unwrap().position.y
    };
    assert_near!(height(scene), 0.2, 0.02);
    scene.apply(Command::SendMover("lift".into(), true));
    scene.run(3.1);
    assert_near!(height(scene), 3.2, 0.02);
    let deck = scene.sim.bodies().find(|body| body.1.mount.is_some());
    scene.apply(Command::SetBody(deck.unwrap().0.clone(), None));
    scene.run(0.5);
    assert_near!(height(scene), 0.0, 0.02);
}

#[test]
fn a_tag_rides_a_lift_and_falls_when_that_is_gone() {
    let mut scene = started("kill_confirmed", 2, |_| {});
    lift_at(&mut scene, A);
    scene.put(1, A + Vec3::Y * 0.2);
    scene.run(5.0);
    let mut damage = Damage::new(1e4);
    damage.source = Some(scene.key(scene.of(2)));
    scene.change(scene.of(1), Change::Damage(damage));
    scene.step(2);
    assert_rides_and_falls(&mut scene, |goal| goal.kind == GoalKind::Tag);
}

#[test]
fn a_planted_bomb_rides_a_lift_and_falls_when_that_is_gone() {
    let mut scene = started("search_and_destroy", 2, |rules| rules.work_seconds = 1.0);
    lift_at(&mut scene, A);
    scene.work(1, A + Vec3::Y * 0.2, true);
    scene.run(2.0);
    assert_rides_and_falls(&mut scene, |goal| goal.owner.is_some());
}
