//! Sight against a plain reckoning that has no tree, cache or early exit.

use proptest::prelude::*;

use super::*;

type Block = (Vec3, Vec3);

/// Whether a line meets a box that is grown by a margin.
fn meets(from: Vec3, to: Vec3, (min, max): Block, margin: f32) -> bool {
    let (from, to) = (from.as_dvec3(), to.as_dvec3());
    let (a, b) = (
        ((min - margin).as_dvec3() - from) / (to - from),
        ((max + margin).as_dvec3() - from) / (to - from),
    );
    a.min(b).max_element().max(0.0) < a.max(b).min_element().min(1.0)
}

/// The share of a standing person that is in view, with every limit made stricter by a margin.
fn exposure(
    blocks: &[Block],
    lamps: &[Vec3],
    eye: Vec3,
    facing: Vec3,
    feet: Vec3,
    margin: f32,
) -> f32 {
    let is_clear = |from, to| !blocks.iter().any(|block| meets(from, to, *block, margin));
    let axis = |to: Vec3| feet.with_y(to.y.clamp(0.1, 1.8));
    let lit = lamps
        .iter()
        .filter(|lamp| is_clear(lamp.move_towards(axis(**lamp), 0.2), axis(**lamp)));
    let light = 0.02
        + lit
            .map(|lamp| (1.0 - lamp.distance(axis(*lamp)) / 8.0).max(0.0).powi(2))
            .sum::<f32>();
    let range = if light < 0.3 + margin && !lamps.is_empty() {
        1.5
    } else {
        12.0
    };
    let points = [(0.92, 0.25), (0.65, 0.45), (0.25, 0.3)]
        .map(|(rise, share)| (feet + Vec3::Y * 1.8 * rise, share));
    let is_seen = |point: Vec3| {
        axis(eye).distance(eye) <= range - margin
            && (point - eye).angle_between(facing) <= 60_f32.to_radians() - margin
            && is_clear(eye, point)
    };
    points
        .into_iter()
        .filter(|(point, _)| is_seen(*point))
        .map(|(_, share)| share)
        .sum()
}

fn scatter(seed: u64) -> (Scenario, Vec<Block>, impl FnMut(f32) -> Vec3) {
    let (mut scene, mut random) = (Scenario::new(), Random::keyed(seed, &[]));
    let mut point = move |height: f32| {
        Vec3::new(
            random.unit() * 24.0 - 12.0,
            random.unit() * height,
            random.unit() * 24.0 - 12.0,
        )
    };
    let blocks: Vec<Block> = (0..25)
        .map(|_| {
            (
                point(0.0),
                point(3.0).abs() * Vec3::new(0.25, 1.0, 0.25) + 0.1,
            )
        })
        .map(|(min, size)| (min, min + size))
        .collect();
    blocks
        .iter()
        .for_each(|(min, max)| drop(scene.wall(*min, *max, "concrete")));
    (scene, blocks, point)
}

proptest! {
    #![proptest_config(flank_testing::support::seeded(40))]

    #[test]
    fn watchers_notice_whom_the_oracle_does(seed: u64, lamp_count in 0..8_usize) {
        let (mut scene, blocks, mut point) = scatter(seed);
        let lamps: Vec<_> = (0..lamp_count).map(|_| point(3.0) + Vec3::Y * 0.3).collect();
        lamps.iter().enumerate().for_each(|(number, at)| drop(lamp(&mut scene, &number.to_string(), at.to_array())));
        let feet = point(0.0);
        let thief = scene.spawn(ActorDefinition::default(), feet);
        let guards: Vec<_> = (0..60).map(|_| watcher(&mut scene, point(0.0).to_array())).collect();
        for guard in &guards {
            let pose = Pose::at(scene[*guard].position()).turned(point(0.0).x * 15.0);
            scene.change(*guard, Change::Follow(pose));
        }
        scene.step(6);
        for guard in guards {
            let (eye, facing) = scene[guard].eyes();
            let [least, most] = [3e-3, -3e-3].map(|margin| exposure(&blocks, &lamps, eye, facing, feet, margin));
            let found = scene.sim.sighting(guard, thief).map_or(0.0, |sighting| sighting.exposure);
            prop_assert!((least - 1e-4..=most + 1e-4).contains(&found), "{found} is not from {least} to {most}");
            prop_assert!(mind(&scene, guard).has_contact() == (found > 0.0) || eye.with_y(0.0).distance(feet) <= 0.8);
        }
    }
}

#[test]
fn the_drawn_cone_matches_sight_in_a_corner_and_against_a_wall() {
    for yaw in (0..360).step_by(30) {
        let mut scene = Scenario::new();
        scene.wall([-0.5, 0.0, -20.0], [-0.05, 3.0, 20.0], "concrete");
        scene.wall([-20.0, 0.0, 0.05], [20.0, 3.0, 0.5], "concrete");
        scene.wall([2.0, 0.0, -5.0], [4.0, 3.0, -4.0], "concrete");
        let guard = watcher(&mut scene, [0.0; 3]);
        scene.change(guard, Change::Follow(Pose::default().turned(yaw as f32)));
        let edge = scene.sim.cone_outline(guard, 0.0, 48);
        assert_eq!(edge.len(), 48);
        assert!(
            edge.windows(2).all(|pair| pair[0].cross(pair[1]).y <= 0.0),
            "the fan folds over at {yaw}"
        );
        for end in &edge[1..47] {
            assert!(
                end.x >= -0.06 && end.z <= 0.06 && end.length() <= 12.001,
                "{end} is beyond a wall"
            );
            assert!(
                end.length() < 1.0 || scene.sim.sighting_at(guard, *end * 0.97, 1.8).is_some(),
                "{end} is drawn and unseen"
            );
            assert!(
                end.length() < 1.0
                    || scene
                        .sim
                        .sighting_at(guard, *end + end.normalize() * 0.05, 1.8)
                        .is_none(),
                "{end} is seen and undrawn"
            );
        }
    }
}
