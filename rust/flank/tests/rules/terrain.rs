//! The motor on stairs, steps and slopes, along walls and in corners.

use flank::kit::Scenario;
use flank::*;

use flank_testing::support::*;

const PACES: [(Stance, Gait); 7] = [
    (Stance::Standing, Gait::Walk),
    (Stance::Standing, Gait::Run),
    (Stance::Standing, Gait::Sprint),
    (Stance::Crouched, Gait::Walk),
    (Stance::Crouched, Gait::Run),
    (Stance::Prone, Gait::Walk),
    (Stance::Prone, Gait::Run),
];

/// Every build and tick rate, square to the axes at the origin, and turned far from it.
fn settings() -> impl Iterator<Item = (Build, u32, Pose)> {
    let poses = [Pose::default(), Pose::at([130.3, 0.0, -71.7]).turned(37.0)];
    BUILDS
        .into_iter()
        .flat_map(move |build| RATES.map(|rate| poses.map(|pose| (build, rate, pose))))
        .flatten()
}

/// Ten steps of 0.2 m that rise toward -Z, and a landing.
fn stairs(tread: f32) -> Vec<[[f32; 3]; 2]> {
    let step = |n: u8| {
        let (n, depth) = (f32::from(n), if n == 9 { 9.0 } else { tread });
        [
            [-20.0, 0.0, -n * tread],
            [20.0, 0.2 * (n + 1.0), -n * tread - depth],
        ]
    };
    (0..10).map(step).collect()
}

/// Goes for a distance, and names the first thing that a player would feel.
fn cross(
    scene: &mut Scenario,
    id: ActorId,
    metres: f32,
    speed: f32,
    slope: f32,
) -> Result<(), String> {
    let dt = dt(scene);
    scene.run(0.2);
    let mut last_rise = 0.0;
    for _ in 0..(metres / speed / dt) as u32 {
        let before = scene[id].figure();
        scene.step(1);
        let now = scene[id].figure();
        let (pace, rise) = (
            flat(now.feet - before.feet) / dt,
            (now.eye().y - before.eye().y) / dt,
        );
        let problem = if !scene[id].is_on_floor() {
            "airborne".into()
        } else if !scene
            .sim
            .is_line_clear(now.eye() - Vec3::Y * 0.05, now.eye() + Vec3::Y * 0.05)
        {
            "the eye is in the ceiling".into()
        } else if (pace - speed).abs() > speed * 0.02 {
            format!("{pace} m/s")
        } else if rise * slope.signum() < -0.02 {
            format!("the eye went the wrong way at {rise} m/s")
        } else if rise.abs() > speed * slope.abs() + 1.0
            || (rise - last_rise).abs() > 1.0 + 30.0 * dt
        {
            format!("the eye went from {last_rise} to {rise} m/s")
        } else {
            last_rise = rise;
            continue;
        };
        return Err(format!("{problem} at {}", now.feet));
    }
    Ok(())
}

#[test]
fn stairs_have_no_snag_no_airborne_tick_and_no_jolt() {
    let mut failures = Vec::new();
    for (build, rate, pose) in settings() {
        for tread in [0.25, 0.3, 0.5] {
            let mut level = Scenario::at_rate(rate);
            build.add(&mut level, pose, &stairs(tread));
            let length = 9.0 * tread;
            for (stance, gait) in PACES {
                for yaw in [0.0_f32, 45.0, 180.0, 225.0] {
                    let (start, end, slope) = match yaw < 90.0 {
                        true => (Vec3::new(0.0, 0.0, 1.5), 2.0, 0.2 / tread),
                        false => (Vec3::new(0.0, 2.0, -length - 1.5), 0.0, -0.2 / tread),
                    };
                    let mut scene = level.clone();
                    let id = settled(&mut scene, pose.to_world(start));
                    take_stance(&mut scene, id, stance);
                    scene.intent(id).gait = gait;
                    head(&mut scene, id, yaw + pose.yaw());
                    let share = yaw.to_radians().cos().abs();
                    let speed = MotorDefinition::HUMAN.speed(stance, gait);
                    match cross(&mut scene, id, (length + 2.5) / share, speed, slope * share) {
                        Ok(()) => assert_near!(scene[id].position().y, end, 1e-3),
                        Err(problem) => failures.push(format!(
                            "{build:?} {rate} Hz, tread {tread}, {stance:?} {gait:?}, yaw {yaw}: {problem}"
                        )),
                    }
                }
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn an_actor_who_stops_on_stairs_stays_and_the_eye_settles() {
    for (build, rate, pose) in settings() {
        let mut scene = Scenario::at_rate(rate);
        build.add(&mut scene, pose, &stairs(0.3));
        let id = settled(&mut scene, pose.to_world(Vec3::Z));
        for _ in 0..5 {
            head(&mut scene, id, pose.yaw());
            scene.run(0.13);
            scene.steer(id, [0.0, 0.0]);
            scene.run(0.2);
            let stopped = scene[id].position();
            scene.run(1.0);
            assert_near!(scene[id].position(), stopped, 1e-4, "{build:?}");
            assert_near!(scene[id].figure().eye_height, 1.65, 1e-3);
        }
        assert!(scene[id].position().y > 1.0);
    }
}

#[test]
fn a_step_of_35_cm_is_climbed_and_one_of_40_is_not() {
    let mut failures = Vec::new();
    for (build, rate, pose) in settings() {
        for (height, reached) in [(0.05, 0.05), (0.35, 0.35), (0.4, 0.0), (0.6, 0.0)] {
            for (stance, gait) in PACES {
                for yaw in [0.0, 45.0, 75.0] {
                    let mut scene = Scenario::at_rate(rate);
                    build.add(
                        &mut scene,
                        pose,
                        &[[[-40.0, 0.0, 0.0], [40.0, height, -40.0]]],
                    );
                    let id = settled(&mut scene, pose.to_world(Vec3::Z * 0.5));
                    take_stance(&mut scene, id, stance);
                    scene.intent(id).gait = gait;
                    head(&mut scene, id, yaw + pose.yaw());
                    let stays_down = (0..rate * 3).all(|_| {
                        scene.step(1);
                        scene[id].is_on_floor()
                    });
                    let at = pose.to_local(scene[id].position());
                    if !stays_down || (at.y - reached).abs() > 1e-3 {
                        failures.push(format!(
                            "{build:?} {rate} Hz, {height} m, {stance:?} {gait:?}, yaw {yaw}: {at}"
                        ));
                    }
                }
            }
        }
    }
    assert_none(&failures);
}

/// A slope that rises toward -Z from the origin of `pose`.
fn ramp(scene: &mut Scenario, build: Build, pose: Pose, degrees: f32) {
    let tilt = Pose {
        position: Vec3::ZERO,
        rotation: Quat::from_rotation_x(degrees.to_radians()),
    };
    build.add(
        scene,
        pose.then(&tilt),
        &[[[-30.0, -1.0, 1.0], [30.0, 0.0, -40.0]]],
    );
}

#[test]
fn a_slope_of_46_degrees_is_climbed_and_one_of_50_is_not() {
    let mut failures = Vec::new();
    for (build, rate, pose) in settings() {
        for (degrees, climbs) in [(20.0, true), (46.0, true), (50.0, false), (70.0, false)] {
            for (yaw, jumps) in [(0.0, false), (45.0, false), (0.0, true)] {
                let mut scene = Scenario::at_rate(rate);
                ramp(&mut scene, build, pose, degrees);
                let id = settled(&mut scene, pose.to_world(Vec3::Z));
                head(&mut scene, id, yaw + pose.yaw());
                let (mut highest, mut airborne) = (0.0_f32, false);
                for _ in 0..rate * 3 {
                    if jumps {
                        scene.intent(id).jump();
                    }
                    scene.step(1);
                    highest = highest.max(scene[id].position().y);
                    airborne |= !jumps && !scene[id].is_on_floor();
                }
                let is_right = if climbs {
                    highest > 3.0
                } else {
                    highest < if jumps { 1.2 } else { 0.01 }
                };
                if airborne || !is_right {
                    failures.push(format!("{build:?} {rate} Hz, {degrees}°, yaw {yaw}, jumps {jumps}: {highest} m, airborne {airborne}"));
                }
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn an_actor_rests_on_a_gentle_slope_and_sprints_down_it_on_the_ground() {
    for (build, rate, pose) in settings() {
        let mut scene = Scenario::at_rate(rate);
        ramp(&mut scene, build, pose, 45.0);
        let id = settled(&mut scene, pose.to_world(Vec3::new(0.0, 7.0, -6.0)));
        let landed = scene[id].position();
        assert_near!(pose.to_local(landed).z, -6.0, 1e-3, "{build:?} {rate} Hz");
        scene.run(1.0);
        assert_near!(scene[id].position(), landed, 1e-4);
        head(&mut scene, id, pose.yaw() + 180.0);
        scene.intent(id).gait = Gait::Sprint;
        for _ in 0..rate * 2 {
            scene.step(1);
            assert!(scene[id].is_on_floor(), "{build:?} {rate} Hz");
        }
        assert_near!(scene[id].position().y, 0.0, 1e-3);
    }
}

#[test]
fn an_actor_slides_off_a_steep_slope_even_when_pushing_up_it() {
    for (build, rate, pose) in settings() {
        for push in [0.0, -1.0] {
            let mut scene = Scenario::at_rate(rate);
            ramp(&mut scene, build, pose, 50.0);
            let id = scene.shooter(pose.to_world(Vec3::new(0.0, 4.0, -3.0)));
            face(&mut scene, id, pose.yaw());
            scene.steer(id, [0.0, push]);
            scene.run(3.0);
            assert_near!(
                scene[id].position().y,
                0.0,
                1e-3,
                "{build:?} {rate} Hz, push {push}"
            );
        }
    }
}

#[test]
fn an_inside_corner_holds_an_actor_still_and_lets_go_at_once() {
    let mut failures = Vec::new();
    for (build, rate, pose) in settings() {
        for opening in [20.0_f32, 60.0, 90.0, 135.0] {
            for aside in [0.0, 8.0] {
                let mut scene = Scenario::at_rate(rate);
                for side in [-1.0, 1.0] {
                    let wall = [[0.0, 0.0, -1.0], [side * 0.2, 3.0, 9.0]];
                    build.add(&mut scene, pose.turned(side * opening * 0.5), &[wall]);
                }
                let id = settled(&mut scene, pose.to_world(Vec3::Z * 4.0));
                scene.intent(id).gait = Gait::Sprint;
                head(&mut scene, id, pose.yaw() + aside);
                scene.run(2.5);
                let rest = scene[id].position();
                let expected = Vec3::Z * 0.35 / (opening * 0.5).to_radians().sin();
                let mut jitter = 0.0_f32;
                for _ in 0..rate {
                    scene.step(1);
                    jitter = jitter.max(scene[id].position().distance(rest));
                }
                let (speed, off) = (
                    scene[id].velocity().length(),
                    pose.to_local(rest).distance(expected),
                );
                head(&mut scene, id, pose.yaw() + 180.0);
                scene.run(0.2);
                let left = scene[id].position().distance(rest);
                if jitter > 1e-3 || speed > 0.05 || off > 0.01 || left < 0.85 {
                    failures.push(format!("{build:?} {rate} Hz, {opening}°, aside {aside}: jitter {jitter}, speed {speed}, off by {off}, left {left}"));
                }
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn seams_in_a_floor_cost_no_speed_and_shake_nothing() {
    let tile = |n: u16| {
        let (x, z) = (f32::from(n % 14) - 7.0, f32::from(n / 14) - 7.0);
        [[x, -0.5, z], [x + 1.0, 0.0, z + 1.0]]
    };
    let tiles: Vec<_> = (0..196).map(tile).collect();
    for (build, rate, pose) in settings() {
        let mut level = void(rate);
        build.add(&mut level, pose, &tiles);
        // Along a seam, along the diagonals of the triangles, and across them all.
        for yaw in [0.0, 45.0, 135.0, 17.0] {
            let mut scene = level.clone();
            let id = settled(&mut scene, pose.position);
            head(&mut scene, id, yaw + pose.yaw());
            scene.run(0.2);
            let velocity = scene[id].velocity();
            for _ in 0..rate {
                let before = scene[id].position();
                scene.step(1);
                assert_near!(
                    scene[id].position() - before,
                    velocity * dt(&scene),
                    1e-4,
                    "{build:?}"
                );
                assert_near!(scene[id].figure().eye().y, 1.65, 1e-4);
                assert!(scene[id].is_on_floor() && !scene[id].is_on_wall());
            }
            assert_near!(velocity.length(), 4.6, 1e-3);
        }
    }
}

#[test]
fn seams_in_a_wall_cost_no_speed_on_the_ground_or_in_a_jump() {
    let panel = |n: u8| {
        let (y, z) = (f32::from(n % 4), -f32::from(n / 4));
        [[-0.3, y, z], [0.0, y + 1.0, z - 1.0]]
    };
    let panels: Vec<_> = (0..64).map(panel).collect();
    for (build, rate, pose) in settings() {
        let mut scene = Scenario::at_rate(rate);
        build.add(&mut scene, pose, &panels);
        let id = settled(&mut scene, pose.to_world(Vec3::new(0.4, 0.0, -0.5)));
        head(&mut scene, id, pose.yaw() + 30.0);
        scene.run(1.0);
        let mut highest = 0.0_f32;
        for tick in 0..rate * 2 {
            if tick == rate {
                scene.intent(id).jump();
            }
            let before = pose.to_local(scene[id].position());
            scene.step(1);
            let now = pose.to_local(scene[id].position());
            assert_near!(
                (before.z - now.z) / dt(&scene),
                4.6 * 0.866,
                0.03,
                "{build:?} {rate} Hz at {now}"
            );
            assert_near!(now.x, 0.35, 1e-3);
            assert!(scene[id].is_on_wall());
            highest = highest.max(now.y);
        }
        assert_near!(highest, 1.0, 0.02, "{build:?} {rate} Hz");
    }
}

#[test]
fn a_slide_along_a_wall_reaches_its_speed_as_quickly_as_a_run_in_the_open() {
    for rate in RATES {
        for yaw in [30.0_f32, 60.0, 80.0] {
            let mut scene = Scenario::at_rate(rate);
            scene.wall([-1.0, 0.0, 9.0], [0.0, 3.0, -9.0], "concrete");
            let id = settled(&mut scene, [0.35, 0.0, 0.0]);
            head(&mut scene, id, yaw);
            scene.run(0.3);
            let along = 4.6 * yaw.to_radians().cos();
            assert_near!(
                -scene[id].velocity().z,
                along,
                along * 0.1,
                "{rate} Hz, yaw {yaw}"
            );
        }
    }
}

#[test]
fn a_doorway_barely_wider_than_an_actor_lets_it_through_and_a_narrower_one_does_not() {
    for (build, rate, pose) in settings() {
        for (half, passes) in [(0.36, true), (0.33, false)] {
            let mut scene = Scenario::at_rate(rate);
            let jambs = [-1.0, 1.0].map(|side| [[side * half, 0.0, 0.0], [side * 5.0, 3.0, -0.3]]);
            build.add(&mut scene, pose, &jambs);
            let id = settled(&mut scene, pose.to_world(Vec3::new(0.12, 0.0, 2.0)));
            head(&mut scene, id, pose.yaw());
            scene.run(1.5);
            let at = pose.to_local(scene[id].position());
            assert!(
                if passes { at.z < -3.0 } else { at.z > 0.0 },
                "{build:?} {rate} Hz: {at}"
            );
        }
    }
}

#[test]
fn a_low_ceiling_refuses_standing_up_until_the_actor_is_out() {
    for (build, rate, pose) in settings() {
        let mut scene = Scenario::at_rate(rate);
        build.add(&mut scene, pose, &[[[-5.0, 1.3, 0.0], [5.0, 1.5, -4.0]]]);
        let id = settled(&mut scene, pose.to_world(Vec3::Z));
        head(&mut scene, id, pose.yaw());
        scene.run(1.0);
        assert!(pose.to_local(scene[id].position()).z > 0.3);
        scene.intent(id).request_stance(Stance::Crouched);
        scene.run(1.0);
        assert!(!scene.sim.has_room(id, Stance::Standing));
        assert_refused(&scene, id, "no-room", |intent| {
            intent.request_stance(Stance::Standing)
        });
        assert_refused(&scene, id, "no-room", Intent::jump);
        scene.run(1.0);
        take_stance(&mut scene, id, Stance::Standing);
        assert_near!(scene[id].figure().eye().y, 1.65, 1e-3);
    }
}

#[test]
fn a_sloping_ceiling_stops_an_actor_without_jitter() {
    for (build, rate, pose) in settings() {
        for degrees in [3.0_f32, 20.0, 60.0] {
            let mut scene = Scenario::at_rate(rate);
            let tilt = Pose {
                position: Vec3::Y * 1.8,
                rotation: Quat::from_rotation_x(-degrees.to_radians()),
            };
            build.add(
                &mut scene,
                pose.then(&tilt),
                &[[[-30.0, 0.0, 9.0], [30.0, 0.5, -9.0]]],
            );
            let id = settled(&mut scene, pose.to_world(Vec3::Z * 2.0));
            head(&mut scene, id, pose.yaw() + 45.0);
            scene.run(1.5);
            for _ in 0..rate {
                let before = pose.to_local(scene[id].position());
                scene.step(1);
                let now = pose.to_local(scene[id].position());
                assert_near!(
                    now.with_x(0.0),
                    before.with_x(0.0),
                    3e-3,
                    "{build:?} {rate} Hz, {degrees}°"
                );
                assert!(
                    before.x - now.x > 3.0 * dt(&scene),
                    "{build:?} {rate} Hz, {degrees}°"
                );
            }
        }
    }
}

#[test]
fn a_jump_into_a_ceiling_falls_back_at_once() {
    for (build, rate, pose) in settings() {
        let mut scene = Scenario::at_rate(rate);
        build.add(&mut scene, pose, &[[[-5.0, 2.0, 5.0], [5.0, 2.1, -5.0]]]);
        let id = settled(&mut scene, pose.position);
        scene.intent(id).jump();
        scene.step(1);
        assert!(time_until(&mut scene, |scene| scene[id].is_on_floor()) < 0.22);
        assert_near!(scene[id].position(), pose.position, 1e-3);
    }
}

#[test]
fn a_jump_reaches_a_ledge_below_its_height_and_not_one_well_above() {
    for (build, rate, pose) in settings() {
        for (height, reached) in [(0.9, 0.9), (1.3, 0.0)] {
            let mut scene = Scenario::at_rate(rate);
            build.add(&mut scene, pose, &[[[-9.0, 0.0, 0.0], [9.0, height, -9.0]]]);
            let id = settled(&mut scene, pose.to_world(Vec3::Z));
            head(&mut scene, id, pose.yaw());
            scene.run(0.5);
            scene.intent(id).jump();
            scene.run(1.5);
            assert_near!(scene[id].position().y, reached, 1e-3, "{build:?} {rate} Hz");
        }
    }
}

#[test]
fn walking_off_a_ledge_keeps_the_speed_and_the_eye_falls_smoothly() {
    for (build, rate, pose) in settings() {
        for gait in [Gait::Walk, Gait::Sprint] {
            let mut scene = Scenario::at_rate(rate);
            build.add(&mut scene, pose, &[[[-9.0, 0.0, 0.0], [9.0, 2.0, 9.0]]]);
            let id = settled(&mut scene, pose.to_world(Vec3::new(0.0, 2.0, 2.0)));
            scene.intent(id).gait = gait;
            head(&mut scene, id, pose.yaw());
            scene.run(0.2);
            let (speed, mut fall) = (flat(scene[id].velocity()), 0.0);
            while scene[id].position().y > 0.5 {
                let before = scene[id].figure().eye().y;
                scene.step(1);
                let now = (before - scene[id].figure().eye().y) / dt(&scene);
                assert_near!(
                    now,
                    fall,
                    1.0 + 30.0 * dt(&scene),
                    "{build:?} {rate} Hz {gait:?}"
                );
                assert_near!(
                    flat(scene[id].velocity()),
                    speed,
                    0.3,
                    "{build:?} {rate} Hz {gait:?}"
                );
                fall = now;
            }
        }
    }
}

#[test]
fn an_actor_wedged_between_steep_slopes_can_jump() {
    for (build, rate, pose) in settings() {
        let mut scene = void(rate);
        ramp(&mut scene, build, pose, 60.0);
        ramp(&mut scene, build, pose.turned(180.0), 60.0);
        let id = scene.shooter(pose.to_world(Vec3::new(0.0, 3.0, 0.4)));
        scene.run(2.0);
        let rest = scene[id].position();
        assert_near!(
            pose.to_local(rest),
            [0.0, 0.35, 0.0],
            0.01,
            "{build:?} {rate} Hz"
        );
        scene.intent(id).jump();
        scene.run(0.3);
        assert!(scene[id].position().y > rest.y + 0.9, "{build:?} {rate} Hz");
    }
}

#[test]
fn an_actor_placed_in_the_floor_or_in_a_wall_comes_out() {
    for (build, rate, pose) in settings() {
        for (start, end) in [
            ([3.0, -0.3, 0.0], [3.0, 0.0, 0.0]),
            ([0.1, 0.0, 0.0], [0.35, 0.0, 0.0]),
        ] {
            let mut scene = void(rate);
            let (floor, wall) = (
                [[-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]],
                [[-2.0, 0.0, -9.0], [0.0, 3.0, 9.0]],
            );
            build.add(&mut scene, pose, &[floor, wall]);
            let id = scene.shooter(pose.to_world(start.into()));
            scene.run(0.5);
            assert_near!(
                pose.to_local(scene[id].position()),
                end,
                0.01,
                "{build:?} {rate} Hz"
            );
        }
    }
}

#[test]
fn open_stairs_under_a_ceiling_and_along_a_wall_do_not_snag() {
    let mut blocks = vec![
        [[-0.5, 0.0, 9.0], [-0.35, 9.0, -20.0]],
        [[-1.0, 1.95, -3.0], [2.0, 2.0, -20.0]],
    ];
    for n in (0..10_u8).map(f32::from) {
        let (y, z) = (0.2 * (n + 1.0), -0.3 * n);
        blocks.push([[-1.0, y - 0.04, z], [2.0, y, z - 0.32]]);
    }
    let soffit = Pose {
        position: Vec3::Y * 2.4,
        rotation: Quat::from_rotation_x((0.2_f32 / 0.3).atan()),
    };
    let mut failures = Vec::new();
    for (build, rate, pose) in settings() {
        let mut level = Scenario::at_rate(rate);
        build.add(&mut level, pose, &blocks);
        build.add(
            &mut level,
            pose.then(&soffit),
            &[[[-1.0, 0.0, 0.0], [2.0, 0.2, -4.0]]],
        );
        for (gait, speed) in [(Gait::Walk, 2.2), (Gait::Sprint, 7.0)] {
            for (start, yaw, slope) in [
                ([0.0, 0.0, 3.0], 20.0, 0.67),
                ([0.0, 2.0, -6.0], 160.0, -0.67),
            ] {
                let mut scene = level.clone();
                let id = settled(&mut scene, pose.to_world(start.into()));
                scene.intent(id).gait = gait;
                head(&mut scene, id, pose.yaw() + yaw);
                scene.run(0.15);
                let outcome = cross(&mut scene, id, 6.0, speed * 0.94, slope);
                failures.extend(
                    outcome.err().map(|problem| {
                        format!("{build:?} {rate} Hz {gait:?}, yaw {yaw}: {problem}")
                    }),
                );
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn rough_ground_of_small_triangles_costs_no_speed_and_no_contact() {
    let corner = |x: i16, z: i16| {
        let (x, z) = (f32::from(x) * 0.5, f32::from(z) * 0.5);
        Vec3::new(
            x,
            (x * 0.5).sin() * (z * 0.4).cos() + 0.04 * (x * 37.0 + z * 61.0).sin(),
            z,
        )
    };
    let cell = |(x, z)| {
        [
            [corner(x, z), corner(x, z + 1), corner(x + 1, z + 1)],
            [corner(x, z), corner(x + 1, z + 1), corner(x + 1, z)],
        ]
    };
    let cells = (-30..30).flat_map(|x| (-30..30).map(move |z| (x, z)));
    let ground = BodyDefinition::new(Shape::Mesh(cells.flat_map(cell).collect()), Pose::default());
    for rate in RATES {
        let mut level = void(rate);
        level.body(ground.clone());
        for yaw in (0..24_u8).map(|n| f32::from(n) * 15.0) {
            let mut scene = level.clone();
            let id = settled(&mut scene, [0.0, 0.5, 0.0]);
            scene.intent(id).gait = Gait::Sprint;
            head(&mut scene, id, yaw);
            scene.run(0.2);
            for _ in 0..rate * 3 / 2 {
                let before = scene[id].position();
                scene.step(1);
                assert_near!(
                    flat(scene[id].position() - before) / dt(&scene),
                    7.0,
                    0.01,
                    "{rate} Hz at {before}"
                );
                assert!(
                    scene[id].is_on_floor() && !scene[id].is_on_wall(),
                    "{rate} Hz at {before}"
                );
            }
        }
    }
}

#[test]
fn low_things_of_every_shape_are_walked_over() {
    let lying = Quat::from_rotation_z(90_f32.to_radians());
    let roof = [-2.0, 2.0].map(|x| {
        [
            Vec3::new(x, 0.0, 0.15),
            Vec3::new(x, 0.0, -0.15),
            Vec3::new(x, 0.25, 0.0),
        ]
    });
    let things = [
        ("pebble", Shape::Sphere(0.1), 0.1, Quat::IDENTITY),
        (
            "pipe",
            Shape::Capsule {
                radius: 0.15,
                height: 4.0,
            },
            0.15,
            lying,
        ),
        (
            "log",
            Shape::Cylinder {
                radius: 0.15,
                height: 4.0,
            },
            0.15,
            lying,
        ),
        (
            "disc",
            Shape::Cylinder {
                radius: 1.0,
                height: 0.3,
            },
            0.15,
            Quat::IDENTITY,
        ),
        (
            "plank",
            Shape::Box(Vec3::new(4.0, 0.3, 0.02)),
            0.15,
            Quat::IDENTITY,
        ),
        (
            "beam",
            Shape::Box(Vec3::new(4.0, 0.3, 0.3)),
            0.0,
            Quat::from_rotation_x(0.78),
        ),
        ("ridge", Shape::Convex(roof.concat()), 0.0, Quat::IDENTITY),
        (
            "sheet",
            Shape::Mesh(vec![[Vec3::X * 2.0, Vec3::NEG_X * 2.0, Vec3::Y * 0.3]]),
            0.0,
            Quat::IDENTITY,
        ),
    ];
    let mut failures = Vec::new();
    for (name, shape, y, rotation) in things {
        for rate in RATES {
            for (gait, speed) in [(Gait::Walk, 2.2), (Gait::Sprint, 7.0)] {
                let mut scene = Scenario::at_rate(rate);
                scene.body(BodyDefinition::new(
                    shape.clone(),
                    Pose {
                        position: Vec3::Y * y,
                        rotation,
                    },
                ));
                let id = settled(&mut scene, [0.02, 0.0, 3.0]);
                scene.intent(id).gait = gait;
                head(&mut scene, id, 0.0);
                let stays_down = (0..rate * 3).all(|_| {
                    scene.step(1);
                    scene[id].is_on_floor()
                });
                let at = scene[id].position();
                if !stays_down || at.z > 3.0 - speed * 2.85 || at.x.abs() > 0.1 {
                    failures.push(format!(
                        "{name} {rate} Hz {gait:?}: {at}, on the floor {stays_down}"
                    ));
                }
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn a_pillar_turns_an_actor_aside_without_stopping_it() {
    let (radius, height) = (0.5, 6.0);
    for shape in [
        Shape::Cylinder { radius, height },
        Shape::Capsule { radius, height },
    ] {
        for rate in RATES {
            let mut scene = Scenario::at_rate(rate);
            scene.body(BodyDefinition::new(shape.clone(), Pose::default()));
            let id = settled(&mut scene, [0.4, 0.0, 2.0]);
            head(&mut scene, id, 0.0);
            scene.run(0.2);
            for _ in 0..rate {
                scene.step(1);
                assert!(scene[id].velocity().length() > 1.7, "{shape:?} {rate} Hz");
            }
            assert!(scene[id].position().z < -2.0 && scene[id].position().x < 1.1);
        }
    }
}

#[test]
fn a_step_under_a_lintel_that_leaves_no_room_is_a_wall() {
    for (build, rate, pose) in settings() {
        let mut scene = Scenario::at_rate(rate);
        build.add(
            &mut scene,
            pose,
            &[
                [[-20.0, 0.0, 0.0], [20.0, 0.3, -5.0]],
                [[-20.0, 1.9, 5.0], [20.0, 2.2, -5.0]],
            ],
        );
        let id = settled(&mut scene, pose.to_world(Vec3::Z));
        head(&mut scene, id, pose.yaw() + 45.0);
        scene.run(1.0);
        let rest = pose.to_local(scene[id].position());
        for _ in 0..rate {
            scene.step(1);
            let now = pose.to_local(scene[id].position());
            assert_near!(
                now.with_x(0.0),
                rest.with_x(0.0),
                3e-3,
                "{build:?} {rate} Hz"
            );
        }
        assert!(
            rest.z > 0.3 && rest.x - pose.to_local(scene[id].position()).x > 3.0,
            "{build:?} {rate} Hz"
        );
    }
}

#[test]
fn a_boulder_too_high_to_step_on_holds_an_actor_still_or_turns_it_aside() {
    for rate in RATES {
        for sunk in [0.0, 0.2, 0.4] {
            for aside in [0.0, 0.3] {
                let mut scene = Scenario::at_rate(rate);
                scene.body(BodyDefinition::new(
                    Shape::Sphere(1.5),
                    Pose::at([0.0, -sunk, 0.0]),
                ));
                let id = settled(&mut scene, [aside, 0.0, 3.0]);
                head(&mut scene, id, 0.0);
                for _ in 0..rate * 3 {
                    let before = scene[id].position();
                    scene.step(1);
                    assert!(
                        scene[id].position().z < before.z + 1e-3,
                        "{rate} Hz, sunk {sunk}: thrown back from {before}"
                    );
                }
                assert_eq!(
                    scene[id].position().z < -2.0,
                    aside > 0.0,
                    "{rate} Hz, sunk {sunk}"
                );
            }
        }
    }
}

#[test]
fn a_steep_gully_is_not_climbed() {
    for (build, rate, pose) in settings() {
        for jumps in [false, true] {
            let mut scene = Scenario::at_rate(rate);
            // The groove between them rises at 54°.
            ramp(&mut scene, build, pose.turned(60.0), 70.0);
            ramp(&mut scene, build, pose.turned(-60.0), 70.0);
            let id = scene.shooter(pose.to_world(Vec3::Z * 3.0));
            head(&mut scene, id, pose.yaw());
            let mut highest = 0.0_f32;
            for _ in 0..rate * 6 {
                if jumps {
                    scene.intent(id).jump();
                }
                scene.step(1);
                highest = highest.max(scene[id].position().y);
            }
            assert!(
                highest < if jumps { 1.2 } else { 0.01 },
                "{build:?} {rate} Hz: {highest} m"
            );
        }
    }
}
