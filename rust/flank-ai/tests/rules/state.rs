//! Walkers in saves and in the golden runs.

use flank::kit::RoughLevel;

use super::*;
use flank_testing::samples::GoldenRun;
use flank_testing::support::void;

const ROUGH: GoldenRun = GoldenRun {
    name: "rough",
    since: 2,
    has_level: true,
    stretches: 10,
    play: |scene| scene.run(1.0),
};

/// Guards of three sizes, half a second into walks over heights and meshes. One is sent into a shut yard.
fn under_way() -> Scenario {
    let (mut scene, mut plots) = (void(60), RoughLevel::new(1));
    let heights: Vec<_> = (0..41 * 41)
        .map(|at| (at * 7 % 11) as f32 * 0.006)
        .collect();
    let ground = Shape::HeightField(HeightField::new(41, &heights).unwrap());
    scene.body(BodyDefinition::new(ground, Pose::default()));
    for [x, z] in [[-6.0, -6.0], [6.0, -6.0], [-6.0, 6.0]] {
        plots
            .plot(Vec3::new(x, 0.0, z))
            .into_iter()
            .for_each(|body| _ = scene.body(body));
    }
    yard(&mut scene, [6.0, 0.0, 6.0], 2.0);
    for (at, radius) in [0.2, 0.35, 0.35, 0.7].into_iter().enumerate() {
        let x = at as f32 * 6.0 - 12.0;
        let id = runner(&mut scene, [x, 0.2, -15.0]);
        tune_motor(&mut scene, id, |motor| motor.radius = radius);
        send(
            &mut scene,
            id,
            if at == 2 {
                [6.0, 0.0, 6.0]
            } else {
                [-x, 0.0, 15.0]
            },
        );
    }
    scene.run(0.5);
    scene
}

#[test]
#[ignore = "writes into the repository"]
fn rewrite_the_samples() {
    let sim = under_way().sim;
    ROUGH.rewrite(&sim, &sim.save());
}

#[test]
fn the_samples_open_and_play_on_to_the_golden_hashes() {
    ROUGH.assert_plays_on(|scene| assert_eq!(scene.sim.actors().count(), 4));
}

#[test]
fn a_game_loaded_where_no_floor_is_baked_plays_on_as_the_one_that_was_saved() {
    let mut scene = under_way();
    for _ in 0..4 {
        let mut loaded = Scenario::from(Sim::from_level(&scene.sim.save_level()).unwrap());
        loaded.sim.load(&scene.sim.save()).unwrap();
        assert_eq!(ROUGH.hashes(loaded), ROUGH.hashes(scene.clone()));
        scene.run(1.7);
    }
}
