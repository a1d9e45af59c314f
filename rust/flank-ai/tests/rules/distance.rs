//! Long ways, goals out of reach, and the work that searches share.

use super::*;

#[test]
fn a_way_is_found_however_long_the_detour() {
    for half in [20.0_f32, 80.0, 450.0] {
        let mut scene = Scenario::new();
        scene.wall([-half, 0.0, -0.25], [half, 3.0, 0.25], "concrete");
        let path = plan(&mut scene, [0.0, 0.0, 3.0], [0.0, 0.0, -3.0]);
        assert!(!path.is_partial);
        assert_near!(
            length([0.0, 0.0, 3.0], &path),
            2.0 * half.hypot(3.0) + 1.5,
            1.0 + half * 0.04
        );
    }
}

#[test]
fn a_guard_walks_a_winding_way_of_a_kilometre() {
    let mut scene = Scenario::at_rate(20);
    yard(&mut scene, Vec3::ZERO, 60.0);
    for row in (0..9_u8).map(f32::from) {
        let (z, side) = (row * 12.0 - 48.0, 1.0 - 2.0 * (row % 2.0));
        scene.wall(
            [-60.0 * side, 0.0, z],
            [57.0 * side, 3.0, z + 0.3],
            "concrete",
        );
    }
    let id = runner(&mut scene, [0.0, 0.0, -55.0]);
    assert!(walks(&mut scene, id, [0.0, 0.0, 55.0], 1100.0 / 4.6));
}

#[test]
fn a_goal_that_is_shut_in_gives_a_partial_path_to_the_nearest_wall() {
    for half in [3.0, 30.0, 150.0] {
        let mut scene = Scenario::new();
        yard(&mut scene, Vec3::ZERO, half);
        let (outside, inside) = (
            Vec3::new(-half - 20.0, 0.0, 0.0),
            Vec3::new(half * 0.3, 0.0, 0.0),
        );
        for (from, to, x) in [
            (outside, inside, half + 0.65),
            (inside, outside, 0.35 - half),
        ] {
            let path = plan(&mut scene, from, to);
            assert!(path.is_partial && scene.sim.find_path(from, to).unwrap().is_none());
            assert_near!(
                *path.corners.last().unwrap(),
                Vec3::X * x,
                0.6,
                "in a yard of {half}"
            );
        }
    }
}

#[test]
fn a_goal_in_the_void_or_in_the_sky_gives_the_nearest_floor() {
    let mut scene = flank_testing::support::void(60);
    scene.wall([-10.0, -1.0, -10.0], [10.0, 0.0, 10.0], "concrete");
    for (goal, end) in [([9e4, 0.0, 3.0], 10.0), ([4.0, 500.0, 3.0], 4.0)] {
        let path = plan(&mut scene, Vec3::ZERO, goal);
        assert!(path.is_partial);
        assert_near!(path.corners.last().unwrap().x, end, 0.6);
    }
    assert_eq!(plan(&mut scene, [50.0, 0.0, 0.0], Vec3::ZERO).corners, []);
}

#[test]
fn on_an_endless_floor_a_shut_yard_is_known_to_be_shut() {
    let mut scene = flank_testing::support::void(60);
    scene.body(BodyDefinition::new(
        Shape::HalfSpace(Vec3::Y),
        Pose::default(),
    ));
    yard(&mut scene, Vec3::ZERO, 10.0);
    let path = plan(&mut scene, [30.0, 0.0, 0.0], [5.0, 0.0, 0.0]);
    assert!(path.is_partial);
    assert_near!(*path.corners.last().unwrap(), [10.65, 0.0, 0.0], 0.6);
}

/// Guards on one side of a wall of 900 m, all sent to the other side in one tick.
fn rush() -> (Scenario, Vec<ActorId>) {
    let mut scene = Scenario::new();
    scene.wall([-450.0, 0.0, -0.25], [450.0, 3.0, 0.25], "concrete");
    let guards: Vec<_> = (0..60_u8)
        .map(|at| runner(&mut scene, [f32::from(at), 0.0, 3.0]))
        .collect();
    guards
        .iter()
        .for_each(|id| send(&mut scene, *id, [0.0, 0.0, -3.0]));
    (scene, guards)
}

#[test]
fn long_searches_take_turns_and_each_gets_its_own() {
    let (mut scene, guards) = rush();
    let under_way = |scene: &Scenario| {
        let has_path = |id: &&ActorId| {
            scene[**id]
                .guard()
                .is_some_and(|guard| guard.path().count() > 0)
        };
        guards.iter().filter(has_path).count()
    };
    for _ in 0..600 {
        let before = under_way(&scene);
        scene.step(1);
        assert!(under_way(&scene) - before <= 2);
    }
    assert_eq!(under_way(&scene), guards.len());
}

#[test]
fn a_save_among_waiting_searches_plays_on_alike_with_a_cold_or_a_prepared_mesh() {
    let (mut scene, _) = rush();
    scene.step(20);
    let mut twins = [(); 2].map(|()| Sim::from_level(&scene.sim.save_level()).unwrap());
    twins
        .iter_mut()
        .for_each(|twin| twin.load(&scene.sim.save()).unwrap());
    let preparation = twins[1].preparation().unwrap();
    assert!(twins[1].preparation().is_none() && !twins[1].needs_preparation());
    std::thread::scope(|threads| {
        threads.spawn(|| preparation.run());
        for _ in 0..120 {
            scene.step(1);
            for twin in &mut twins {
                twin.step();
                assert_eq!(twin.state_hash(), scene.sim.state_hash());
            }
        }
    });
}

#[test]
fn copies_of_a_simulation_do_not_see_each_others_walls() {
    let mut random = Random::keyed(3, &[]);
    let mut point = || {
        Vec3::new(
            random.unit() * 120.0 - 60.0,
            0.0,
            random.unit() * 120.0 - 60.0,
        )
    };
    let mut scenes = vec![Scenario::new()];
    for round in 0..40 {
        let mut scene = scenes[round * 7 % scenes.len()].clone();
        scene.body(BodyDefinition::new(
            Shape::Box(Vec3::new(50.0, 6.0, 0.3)),
            Pose::at(point()).turned(point().x * 3.0),
        ));
        scenes.push(scene);
        let (scene, from, to) = (&mut scenes[round * 5 % (round + 2)], point(), point());
        let mut cold = Scenario::from(Sim::from_level(&scene.sim.save_level()).unwrap());
        assert_eq!(plan(scene, from, to), plan(&mut cold, from, to));
    }
}
