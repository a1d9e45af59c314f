//! Lifts, platforms and doors, and the actors on and beside them.

use flank::kit::{Scenario, checked, tuned};
use flank::*;

use flank_testing::support::*;

const DECK: [[f32; 3]; 2] = [[-3.0, -0.2, -3.0], [3.0, 0.0, 3.0]];

fn travelling(from: [f32; 3], travel: [f32; 3], seconds: f32) -> MoverDefinition {
    tuned(|mover: &mut MoverDefinition| {
        (mover.origin, mover.travel) = (Pose::at(from), travel.into());
        (mover.travel_seconds, mover.wait_seconds) = (seconds, 0.5);
    })
}

fn spinning(degrees_a_second: f32) -> MoverDefinition {
    tuned(|mover: &mut MoverDefinition| {
        (mover.mode, mover.turn_degrees, mover.travel_seconds) =
            (MoverMode::Spin, degrees_a_second, 1.0);
    })
}

fn pose(scene: &Scenario, key: &str) -> Pose {
    scene.sim.mover(&key.into()).unwrap().pose()
}

/// Asserts that an actor keeps its place on a mover, with a steady eye.
#[track_caller]
fn assert_rides(scene: &mut Scenario, id: ActorId, key: &str, seconds: f32) {
    let place = pose(scene, key).to_local(scene[id].position());
    for _ in 0..(seconds / dt(scene)).round() as u32 {
        scene.step(1);
        assert_near!(pose(scene, key).to_local(scene[id].position()), place, 2e-3);
        assert_near!(scene[id].figure().eye_height, 1.65, 1e-3);
        assert!(scene[id].is_on_floor());
    }
    assert_eq!(
        count(scene, |event| matches!(
            event,
            Event::Footstep(..) | Event::Landed(..)
        )),
        0
    );
}

#[test]
fn a_lift_carries_an_actor_up_down_and_sideways() {
    for rate in RATES {
        for travel in [
            [0.0, 3.0, 0.0],
            [0.0, 20.0, 0.0],
            [12.0, 4.0, 5.0],
            [6.0, -6.0, 0.0],
        ] {
            let mut scene = void(rate);
            mover(&mut scene, "lift", travelling([0.0; 3], travel, 2.0), DECK);
            let id = settled(&mut scene, [1.0, 0.0, 1.0]);
            assert_rides(&mut scene, id, "lift", 6.0);
            assert_eq!(
                count(&scene, |event| matches!(event, Event::MoverArrived(_))),
                2
            );
        }
    }
}

#[test]
fn a_lift_that_is_flush_with_the_floor_picks_an_actor_up_and_sets_it_down() {
    for rate in RATES {
        let mut scene = Scenario::at_rate(rate);
        mover(
            &mut scene,
            "lift",
            travelling([0.0; 3], [0.0, 3.0, 0.0], 2.0),
            DECK,
        );
        let id = settled(&mut scene, [1.0, 0.0, 1.0]);
        scene.run(1.0);
        for _ in 0..rate * 10 {
            scene.step(1);
            assert_near!(
                scene[id].figure().eye().y,
                pose(&scene, "lift").position.y + 1.65,
                0.05
            );
            assert!(scene[id].is_on_floor());
        }
    }
}

#[test]
fn a_lift_that_sinks_through_the_floor_leaves_its_rider_on_the_floor() {
    for rate in RATES {
        let mut scene = Scenario::at_rate(rate);
        mover(
            &mut scene,
            "lift",
            travelling([0.0, 1.0, 0.0], [0.0, -3.0, 0.0], 1.0),
            DECK,
        );
        let id = settled(&mut scene, [1.0, 1.0, 1.0]);
        scene.run(0.9);
        assert_near!(scene[id].position(), [1.0, 0.0, 1.0], 1e-3);
        assert_near!(pose(&scene, "lift").position.y, -2.0, 1e-3);
    }
}

#[test]
fn a_turning_platform_carries_an_actor_and_turns_its_look() {
    for rate in RATES {
        let mut scene = void(rate);
        mover(&mut scene, "disc", spinning(90.0), DECK);
        let id = settled(&mut scene, [2.0, 0.0, 0.0]);
        let yaw = scene[id].intent().look().x;
        assert_rides(&mut scene, id, "disc", 21.0);
        assert_near!(scene[id].intent().look().x, yaw + 90.0, 1.0);
    }
}

#[test]
fn a_mover_on_a_mover_carries_an_actor() {
    for rate in RATES {
        let mut scene = void(rate);
        // The child comes first in key order, and must still see where its parent is now.
        let mut child = travelling([2.0, 0.0, 0.0], [3.0, 2.0, 0.0], 2.0);
        child.parent = Some("turntable".into());
        scene.apply(Command::SetMover(
            "turntable".into(),
            Some(checked(spinning(45.0))),
        ));
        mover(&mut scene, "arm", child, DECK);
        let id = settled(&mut scene, [2.5, 0.0, 0.0]);
        scene.step(rate * 2 - scene.sim.tick() as u32);
        assert_near!(pose(&scene, "arm").position, [0.0, 2.0, -5.0], 1e-3);
        assert_rides(&mut scene, id, "arm", 5.0);
    }
}

#[test]
fn a_body_that_is_moved_from_outside_carries_an_actor_unless_it_teleports() {
    let mut scene = void(60);
    let deck = scene.wall([-3.0, -1.0, -3.0], [3.0, 0.0, 3.0], "metal");
    let id = settled(&mut scene, [0.0; 3]);
    for tick in 1..=60 {
        let at = Vec3::new(0.05, 0.02, 0.0) * tick as f32 - Vec3::Y * 0.5;
        scene.apply(Command::PlaceBody(deck.clone(), Pose::at(at)));
        scene.step(1);
    }
    assert_near!(scene[id].position(), [3.0, 1.2, 0.0], 1e-3);
    scene.apply(Command::PlaceBody(deck, Pose::at([90.0, 0.0, 0.0])));
    scene.run(0.2);
    assert!(!scene[id].is_on_floor());
    assert_near!(scene[id].position().x, 3.0, 1e-3);
}

#[test]
fn a_jump_on_a_moving_platform_lands_where_it_began() {
    for rate in RATES {
        for forward in [0.0, -0.2] {
            let mut scene = void(rate);
            mover(
                &mut scene,
                "train",
                travelling([0.0; 3], [80.0, 0.0, 0.0], 10.0),
                DECK,
            );
            let id = settled(&mut scene, [0.0; 3]);
            scene.steer(id, [0.0, forward]);
            scene.run(0.5);
            let place = |scene: &Scenario| pose(scene, "train").to_local(scene[id].position()).x;
            let before = place(&scene);
            scene.intent(id).jump();
            scene.run(1.2);
            assert_near!(place(&scene), before, 0.02, "{rate} Hz, forward {forward}");
        }
    }
}

#[test]
fn a_jump_on_a_lift_is_as_high_above_the_lift_as_on_the_ground() {
    for rate in RATES {
        for rise in [40.0, -20.0] {
            let mut scene = void(rate);
            mover(
                &mut scene,
                "lift",
                travelling([0.0; 3], [0.0, rise, 0.0], 10.0),
                DECK,
            );
            let id = settled(&mut scene, [0.0; 3]);
            scene.run(0.5);
            scene.intent(id).jump();
            let mut highest = 0.0_f32;
            for _ in 0..rate {
                scene.step(1);
                highest = highest.max(pose(&scene, "lift").to_local(scene[id].position()).y);
            }
            assert_near!(highest, 1.0, 0.02, "{rate} Hz, rise {rise}");
            assert_near!(
                pose(&scene, "lift").to_local(scene[id].position()),
                [0.0; 3],
                1e-3
            );
        }
    }
}

#[test]
fn a_moving_wall_pushes_an_actor_who_has_room() {
    for rate in RATES {
        let mut scene = Scenario::at_rate(rate);
        let wall = [[-0.1, 0.0, -3.0], [0.0, 3.0, 3.0]];
        mover(
            &mut scene,
            "wall",
            travelling([-1.0, 0.0, 0.0], [5.0, 0.0, 0.0], 1.0),
            wall,
        );
        let id = settled(&mut scene, [0.0; 3]);
        for _ in 0..rate {
            scene.step(1);
            assert!(scene[id].is_on_floor());
        }
        assert_near!(scene[id].position(), [4.35, 0.0, 0.0], 1e-2, "{rate} Hz");
    }
}

#[test]
fn a_mover_turns_back_rather_than_crush() {
    let side = [[-0.2, 0.0, -3.0], [0.0, 3.0, 3.0]];
    let (wall, roof) = (
        [[1.0, 0.0, -5.0], [1.05, 3.0, 5.0]],
        [[-5.0, 3.0, -5.0], [5.0, 3.05, 5.0]],
    );
    for (rate, build) in RATES
        .into_iter()
        .flat_map(|rate| BUILDS.map(|build| (rate, build)))
    {
        for (from, travel, block) in [
            ([0.0, 2.8, 0.0], [0.0, -2.6, 0.0], DECK),
            ([0.0, 0.0, 0.0], [0.0, 2.9, 0.0], DECK),
            ([-2.0, 0.0, 0.0], [3.0, 0.0, 0.0], side),
        ] {
            let mut scene = Scenario::at_rate(rate);
            build.add(&mut scene, Pose::default(), &[wall, roof]);
            mover(&mut scene, "press", travelling(from, travel, 1.0), block);
            let id = settled(&mut scene, [0.0; 3]);
            let mut progress = Vec::new();
            for _ in 0..rate * 4 {
                scene.step(1);
                let at = scene[id].position();
                assert!(
                    (-1e-3..1.21).contains(&at.y) && (-1e-3..0.66).contains(&at.x),
                    "{build:?} {rate} Hz {travel:?}: {at}"
                );
                progress.push(scene.sim.mover(&"press".into()).unwrap().progress());
            }
            assert!(
                progress.iter().all(|share| *share < 0.8),
                "{build:?} {rate} Hz {travel:?}"
            );
            assert!(progress.iter().any(|share| *share > 0.25) && progress.contains(&0.0));
        }
    }
}

#[test]
fn a_manual_mover_waits_to_be_sent_and_then_for_the_way_to_clear() {
    let mut scene = Scenario::new();
    let mut gate = travelling([0.0, 3.0, 0.0], [0.0, -2.8, 0.0], 1.0);
    gate.mode = MoverMode::Manual;
    mover(&mut scene, "gate", gate, DECK);
    let id = settled(&mut scene, [0.0; 3]);
    scene.run(1.0);
    assert_eq!(pose(&scene, "gate").position.y, 3.0);
    scene.apply(Command::SendMover("gate".into(), true));
    scene.run(3.0);
    assert_near!(pose(&scene, "gate").position.y, 2.025, 0.03);
    head(&mut scene, id, 0.0);
    scene.run(3.0);
    assert_near!(pose(&scene, "gate").position.y, 0.2, 1e-4);
    assert_eq!(
        count(&scene, |event| matches!(event, Event::MoverArrived(_))),
        1
    );
}

#[test]
fn a_mover_keeps_its_timetable_at_every_rate() {
    for rate in RATES {
        let mut scene = void(rate);
        mover(
            &mut scene,
            "lift",
            travelling([0.0; 3], [0.0, 3.0, 0.0], 0.71),
            DECK,
        );
        let took = time_until(&mut scene, |scene| scene.events.len() == 20);
        assert_near!(took, 20.0 * 0.71 + 19.0 * 0.5, dt(&scene));
    }
}

#[test]
fn a_mounted_target_follows_its_mover() {
    let mut scene = void(60);
    mover(
        &mut scene,
        "rail",
        travelling([0.0; 3], [6.0, 0.0, 0.0], 2.0),
        DECK,
    );
    let id = scene.target([0.0; 3]);
    let mount = Mount {
        mover: "rail".into(),
        offset: Pose::at([0.0, 1.0, 0.0]),
    };
    scene.change(id, Change::Mount(Some(mount)));
    scene.run(1.0);
    assert_near!(scene[id].position(), [3.0, 1.0, 0.0], 1e-4);
    assert_near!(scene[id].velocity(), [3.0, 0.0, 0.0], 1e-2);
}

#[test]
fn movers_that_carry_each_other_in_a_ring_do_not_hang() {
    let mut scene = Scenario::new();
    for (key, parent) in [("a", "b"), ("b", "a")] {
        let mut definition = spinning(30.0);
        definition.parent = Some(parent.into());
        mover(&mut scene, key, definition, DECK);
    }
    scene.run(1.0);
    assert_eq!(pose(&scene, "a").validate(), Ok(()));
}

#[test]
fn an_actor_runs_and_jumps_in_a_moving_cabin_as_in_a_still_one() {
    let walls = [
        [[2.0, 0.0, -3.0], [2.1, 2.3, 3.0]],
        [[-2.1, 0.0, -3.0], [-2.0, 2.3, 3.0]],
        [[-3.0, 2.3, -3.0], [3.0, 2.4, 3.0]],
    ];
    let path = |rate: u32, travel: [f32; 3], yaw: f32| {
        let mut scene = void(rate);
        let mut cabin = travelling([0.0; 3], travel, 10.0);
        cabin.mode = MoverMode::Manual;
        [DECK]
            .into_iter()
            .chain(walls)
            .for_each(|block| mover(&mut scene, "cabin", cabin.clone(), block));
        let id = settled(&mut scene, [0.0; 3]);
        scene.apply(Command::SendMover("cabin".into(), true));
        head(&mut scene, id, yaw);
        let tick = |tick| {
            if tick == rate {
                scene.intent(id).jump();
            }
            scene.step(1);
            pose(&scene, "cabin").to_local(scene[id].position())
        };
        (0..rate * 2).map(tick).collect::<Vec<_>>()
    };
    for rate in RATES {
        for yaw in [80.0, -80.0] {
            for travel in [
                [80.0, 0.0, 0.0],
                [0.0, 0.0, 80.0],
                [0.0, 40.0, 0.0],
                [0.0, -40.0, 0.0],
            ] {
                for (moving, still) in path(rate, travel, yaw)
                    .into_iter()
                    .zip(path(rate, [0.0; 3], yaw))
                {
                    assert_near!(moving, still, 0.02, "{rate} Hz, yaw {yaw}, {travel:?}");
                }
            }
        }
    }
}
