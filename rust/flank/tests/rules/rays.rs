//! A run of rays among many actors, which the kernel speeds up with a cache.

use flank::kit::{Scenario, tuned};
use flank::*;

#[test]
fn a_ray_in_a_run_meets_what_it_would_alone() {
    for seed in 0..8 {
        let mut random = Random::keyed(seed, &[]);
        let mut point = |height: f32| Vec3::new(random.unit() * 30.0, height, random.unit() * 30.0);
        let mut scene = Scenario::new();
        let runner = tuned(|runner: &mut ActorDefinition| runner.motor = Some(Default::default()));
        let mut actors: Vec<_> = (0..41)
            .map(|_| scene.spawn(runner.clone(), point(0.0)))
            .collect();
        let mut hits = 0;
        for round in 0..12 {
            match round % 4 {
                0 => scene.step(10),
                1 => actors.push(scene.target(point(0.0))),
                2 => scene.change(
                    actors[actors.len() - 1],
                    Change::Follow(Pose::at(point(0.0))),
                ),
                _ => scene.apply(Command::Despawn(scene.key(actors.remove(0)))),
            }
            for &id in &actors {
                scene.steer(id, [0.0, -1.0]);
                let (from, to) = (point(1.5), scene[id].position() + Vec3::Y);
                for to in [to, point(0.5)] {
                    let hit = scene.sim.trace_line(from, to, None);
                    // A copy starts without the cache.
                    assert_eq!(hit, scene.sim.clone().trace_line(from, to, None));
                    hits +=
                        usize::from(hit.is_some_and(|hit| matches!(hit.struck, Struck::Actor(..))));
                }
            }
        }
        assert!(hits > 12 * 40, "{hits}");
    }
}

#[test]
fn a_new_key_is_unused_whatever_gaps_there_are() {
    let mut scene = Scenario::new();
    let mut actors = Vec::new();
    for number in 0..100 {
        assert_eq!(scene.sim.actor_id(&scene.sim.unused_key()), None);
        actors.push(scene.target(Vec3::X * number as f32));
        if number % 3 == 2 {
            scene.apply(Command::Despawn(scene.key(actors.remove(number / 5))));
        }
    }
    assert_eq!(scene.sim.actors().count(), 67);
}
