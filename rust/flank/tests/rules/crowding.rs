//! Actors never end up inside each other.

use flank::kit::Scenario;
use flank::*;

use flank_testing::support::*;

/// How deep the two actors that overlap most are in each other.
fn deepest(scene: &Scenario) -> f32 {
    let figures: Vec<_> = scene
        .sim
        .actors()
        .map(|(.., actor)| actor.figure())
        .collect();
    let depth = |a: &Figure, b: &Figure| {
        let apart = (a.feet.y - b.feet.y - b.height).max(b.feet.y - a.feet.y - a.height) + 0.7;
        0.7 - (a.feet - b.feet).with_y(apart.max(0.0)).length()
    };
    let pairs = figures
        .iter()
        .enumerate()
        .flat_map(|(at, a)| figures[..at].iter().map(move |b| depth(a, b)));
    pairs.fold(0.0, f32::max)
}

fn nook(scene: &mut Scenario) {
    scene.wall([-1.36, 0.0, -2.0], [-0.36, 4.0, 9.0], "concrete");
    scene.wall([-2.0, 0.0, -1.36], [9.0, 4.0, -0.36], "concrete");
}

#[test]
fn actors_who_spawn_on_one_spot_come_apart_and_not_through_a_wall() {
    for rate in [10, 60, 128] {
        for (count, in_nook) in [(2, false), (2, true), (7, false), (5, true)] {
            let mut scene = Scenario::at_rate(rate);
            in_nook.then(|| nook(&mut scene));
            let actors: Vec<_> = (0..count).map(|_| scene.shooter(Vec3::ZERO)).collect();
            scene.run(4.0);
            assert!(
                deepest(&scene) < 0.03,
                "{rate} Hz, {count}, {in_nook}: {}",
                deepest(&scene)
            );
            assert!(
                !in_nook
                    || actors
                        .iter()
                        .all(|id| scene[*id].position().min_element() > -0.02)
            );
        }
    }
}

#[test]
fn an_actor_who_is_teleported_or_loaded_into_another_comes_out() {
    let mut scene = Scenario::new();
    let (dummy, id) = (scene.target(Vec3::ZERO), settled(&mut scene, Vec3::X * 5.0));
    scene.change(id, Change::Teleport(Vec3::new(0.0, 0.5, 0.0)));
    let save = scene.sim.save();
    for _ in 0..2 {
        assert!(deepest(&scene) > 0.6);
        scene.run(0.5);
        assert!(deepest(&scene) < 0.03);
        assert_eq!(scene[dummy].position(), Vec3::ZERO);
        scene.sim.load(&save).unwrap();
    }
}

#[test]
fn nobody_stands_up_into_one_who_rests_on_his_head() {
    let mut scene = Scenario::new();
    nook(&mut scene);
    let lower = settled(&mut scene, [0.15, 0.0, 0.15]);
    take_stance(&mut scene, lower, Stance::Crouched);
    let upper = scene.shooter([0.0, 1.5, 0.0]);
    scene.run(1.5);
    assert!(scene[upper].position().y > 0.9 && !scene.sim.has_room(lower, Stance::Standing));
    take_stance(&mut scene, lower, Stance::Standing);
    assert_eq!(scene.refusals(lower), [refusal::NO_ROOM]);
    assert!(deepest(&scene) < 0.03);
    head(&mut scene, lower, 225.0);
    scene.run(1.0);
    take_stance(&mut scene, lower, Stance::Standing);
    assert_eq!(scene[lower].stance(), Stance::Standing);
    assert_near!(scene[upper].position().y, 0.0, 0.01);
}
