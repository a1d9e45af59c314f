//! Blows in close combat.

use super::*;

/// Strikes from the origin toward -Z, and says who of those at some places is hurt.
fn struck<const N: usize>(scene: &mut Scenario, places: [[f32; 3]; N]) -> [bool; N] {
    let id = scene.shooter([0.0; 3]);
    let others = places.map(|at| enlist(scene, 1, &[], at));
    assert_eq!(press(scene, id, Act::Strike), None);
    scene.run(1.0);
    others.map(|other| scene[other].health() < 100.0)
}

#[test]
fn any_actor_strikes_all_who_are_in_its_arc_and_reach() {
    let places = [
        [0.0, 0.0, -1.2],
        [1.0, 0.0, -1.0],
        [-1.4, 0.0, 0.0],
        [0.0, 0.0, 1.0],
        [-0.9, 0.0, -2.2],
    ];
    assert_eq!(
        struck(&mut Scenario::new(), places),
        [true, true, false, false, false]
    );
}

#[test]
fn no_blow_goes_through_a_wall() {
    let mut scene = Scenario::new();
    scene.wall([-3.0, 0.0, -0.6], [3.0, 3.0, -0.7], "plywood");
    assert_eq!(struck(&mut scene, [[0.0, 0.0, -1.3]]), [false]);
}

#[test]
fn a_blow_falls_after_its_windup_throws_the_other_back_and_fills_the_hands() {
    let mut scene = Scenario::new();
    let ids = [(0, 0.0), (1, -1.2)].map(|(team, z)| enlist(&mut scene, team, &[], [0.0, 0.0, z]));
    press(&mut scene, ids[0], Act::Strike);
    scene.intent(ids[0]).pull_trigger();
    let windup = time_until(&mut scene, |scene| scene[ids[1]].health() < 100.0);
    assert_near!(windup, 0.15, 0.03);
    assert_eq!(
        (scene[ids[1]].health(), scene.shots(ids[0]).count()),
        (55.0, 0)
    );
    assert!(press(&mut scene, ids[0], Act::Strike).is_some());
    scene.intent(ids[0]).release_trigger();
    scene.run(0.4);
    assert!(scene[ids[1]].position().z < -1.35);
    assert_eq!(press(&mut scene, ids[0], Act::Strike), None);
}

#[test]
fn a_carried_shield_stops_what_comes_from_ahead_until_it_breaks() {
    let mut scene = Scenario::new();
    let bearer = enlist(&mut scene, 1, &[], [0.0; 3]);
    scene.retune(bearer, |actor| {
        actor.tuning_mut::<CarriedShield>().durability = 100.0
    });
    let shooter = enlist(&mut scene, 0, &[], [0.0, 0.0, -4.0]);
    let healths = [0; 4].map(|_| {
        scene.aim_at(shooter, [0.0, 1.25, 0.0]);
        tap(&mut scene, shooter);
        scene.run(1.0);
        scene[bearer].health()
    });
    assert_eq!(healths, [100.0, 100.0, 100.0, 65.0]);
}
