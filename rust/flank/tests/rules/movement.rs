//! Gaits, stances, jumps, stamina and footsteps, and actors in each other's way.

use flank::kit::Scenario;
use flank::*;

use flank_testing::support::*;

fn stamina(scene: &Scenario, id: ActorId) -> f32 {
    scene[id].attribute(attribute::STAMINA).unwrap()
}

fn sprinter(rate: u32) -> (Scenario, ActorId) {
    let mut scene = Scenario::at_rate(rate);
    let id = settled(&mut scene, [0.0; 3]);
    scene.intent(id).gait = Gait::Sprint;
    head(&mut scene, id, 0.0);
    (scene, id)
}

#[test]
fn each_gait_and_stance_has_its_speed_and_eye_height_at_every_rate() {
    for rate in RATES {
        for (stance, gait, speed, eye) in [
            (Stance::Standing, Gait::Walk, 2.2, 1.65),
            (Stance::Standing, Gait::Run, 4.6, 1.65),
            (Stance::Standing, Gait::Sprint, 7.0, 1.65),
            (Stance::Crouched, Gait::Run, 4.6 * 0.7, 1.05),
            (Stance::Crouched, Gait::Sprint, 4.6 * 0.7, 1.05),
            (Stance::Prone, Gait::Run, 4.6 * 0.45, 0.42),
        ] {
            let mut scene = Scenario::at_rate(rate);
            let id = settled(&mut scene, [0.0; 3]);
            take_stance(&mut scene, id, stance);
            scene.intent(id).gait = gait;
            head(&mut scene, id, 90.0);
            scene.run(2.0);
            let metres = speed * 2.0 - speed * speed / (2.0 * 50.0);
            assert_near!(
                scene[id].figure().eye(),
                [-metres, eye, 0.0],
                0.01,
                "{rate} Hz {stance:?} {gait:?}"
            );
        }
    }
}

#[test]
fn a_diagonal_is_no_faster_and_half_a_stick_is_half_as_fast() {
    for (stick, speed) in [([1.0, -1.0], 4.6), ([0.5, 0.0], 2.3)] {
        let mut scene = Scenario::new();
        let id = settled(&mut scene, [0.0; 3]);
        scene.steer(id, stick);
        scene.run(0.5);
        assert_near!(scene[id].velocity().length(), speed, 0.01);
        assert!(scene[id].velocity().x > 0.0);
    }
}

#[test]
fn a_jump_is_one_metre_high_at_every_rate() {
    for rate in RATES {
        let mut scene = Scenario::at_rate(rate);
        let id = settled(&mut scene, [0.0; 3]);
        scene.intent(id).jump();
        let (mut highest, mut ticks) = (0.0_f32, 0.0);
        while ticks == 0.0 || !scene[id].is_on_floor() {
            scene.step(1);
            (highest, ticks) = (highest.max(scene[id].position().y), ticks + 1.0);
        }
        assert_near!(highest, 1.0, 0.02);
        assert_near!(ticks * dt(&scene), 0.632, dt(&scene));
        assert_eq!(count(&scene, |event| matches!(event, Event::Jumped(..))), 1);
        assert_eq!(
            count(
                &scene,
                |event| matches!(event, Event::Landed(_, step) if step.speed > 6.0)
            ),
            1
        );
    }
}

#[test]
fn a_jump_in_the_air_is_refused_except_just_after_an_edge() {
    let mut scene = void(60);
    scene.wall([-5.0, -1.0, 0.0], [5.0, 0.0, 5.0], "concrete");
    let id = settled(&mut scene, [0.0, 0.0, 1.0]);
    head(&mut scene, id, 0.0);
    time_until(&mut scene, |scene| !scene[id].is_on_floor());
    scene.run(0.05);
    let mut late = scene.clone();
    late.run(0.1);
    assert_refused(&late, id, "airborne", Intent::jump);
    scene.intent(id).jump();
    scene.step(1);
    assert!(scene[id].velocity().y > 5.0);
    assert_refused(&scene, id, "airborne", Intent::jump);
}

#[test]
fn the_air_keeps_momentum_and_gives_a_quarter_of_the_control() {
    for (stick, speed) in [([0.0, 0.0], 4.6), ([0.0, 1.0], 4.6 - 12.5 * 0.2)] {
        let mut scene = Scenario::new();
        let id = settled(&mut scene, [0.0; 3]);
        head(&mut scene, id, 0.0);
        scene.run(0.5);
        scene.intent(id).jump();
        scene.step(1);
        scene.steer(id, stick);
        scene.run(0.2);
        assert_near!(-scene[id].velocity().z, speed, 0.01);
    }
}

#[test]
fn an_impulse_throws_an_actor_and_a_thin_wall_stops_it() {
    for build in BUILDS {
        let mut scene = Scenario::at_rate(10);
        build.add(
            &mut scene,
            Pose::default(),
            &[[[5.0, 0.0, -9.0], [5.01, 30.0, 9.0]]],
        );
        let id = settled(&mut scene, [0.0; 3]);
        scene.change(id, Change::Impulse(Vec3::new(190.0, 8.0, 0.0)));
        scene.step(2);
        assert!(scene[id].position().y > 1.0);
        scene.run(2.0);
        assert_near!(scene[id].position(), [4.65, 0.0, 0.0], 1e-3);
    }
}

#[test]
fn a_change_of_stance_takes_its_time_at_every_rate() {
    for rate in RATES {
        let mut scene = Scenario::at_rate(rate);
        let id = settled(&mut scene, [0.0; 3]);
        scene.intent(id).request_stance(Stance::Prone);
        let took = time_until(&mut scene, |scene| scene[id].figure().posture == 2.0);
        assert_near!(took, 0.4, dt(&scene));
        assert_eq!(scene.events, [Event::StanceChanged(id, Stance::Prone)]);
        scene.intent(id).jump();
        scene.step(1);
        assert!(scene[id].stance() == Stance::Standing && scene[id].is_on_floor());
    }
}

#[test]
fn a_sprint_runs_out_of_stamina_and_returns_with_a_quarter_of_it() {
    for rate in RATES {
        let (mut scene, id) = sprinter(rate);
        let lasted = time_until(&mut scene, |scene| stamina(scene, id) == 0.0);
        assert_near!(lasted, 100.0 / 15.0, dt(&scene) * 1.01);
        scene.step(1);
        assert_eq!(scene[id].gait(), Gait::Run);
        let rested = time_until(&mut scene, |scene| scene[id].gait() == Gait::Sprint);
        assert_near!(rested, 2.0, dt(&scene) * 1.01);
        assert_eq!(scene.refusals(id), [refusal::NO_STAMINA]);
    }
}

#[test]
fn aiming_firing_and_backing_away_end_a_sprint() {
    let enders: [fn(&mut Intent); 3] = [
        |intent| intent.begin_aim(2.0).unwrap(),
        Intent::pull_trigger,
        |intent| intent.set_movement([0.0, 1.0]).unwrap(),
    ];
    for end in enders {
        let (mut scene, id) = sprinter(60);
        scene.run(0.5);
        assert!(scene[id].has_tag("state.sprinting"));
        end(scene.intent(id));
        scene.step(1);
        assert_eq!(scene[id].gait(), Gait::Run);
    }
}

#[test]
fn a_footstep_is_heard_as_far_as_stance_times_surface() {
    for (stance, radius) in [
        (Stance::Standing, 6.0),
        (Stance::Crouched, 6.0 * 0.65),
        (Stance::Prone, 6.0 * 0.35),
    ] {
        for (surface, loudness) in [
            ("concrete", 1.0),
            ("metal", 1.35),
            ("carpet", 0.55),
            ("moss", 0.1),
            ("unheard_of", 1.0),
        ] {
            let mut scene = void(60);
            let mut moss = Surface::new("moss");
            moss.loudness = 0.1;
            configure(&mut scene, |settings| settings.surfaces.push(moss));
            scene.wall([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0], surface);
            let id = settled(&mut scene, [0.0; 3]);
            scene.retune(id, |actor| {
                actor.motor.as_mut().unwrap().footsteps = Footsteps::TACTICAL
            });
            take_stance(&mut scene, id, stance);
            scene.events.clear();
            head(&mut scene, id, 0.0);
            time_until(&mut scene, |scene| !scene.events.is_empty());
            let [Event::Noise(noise), Event::Footstep(_, step)] = &scene.events[..] else {
                panic!("{:?}", scene.events);
            };
            assert_near!(noise.radius, radius * loudness, 1e-4);
            assert_eq!((noise.source, step.surface.as_str()), (Some(id), surface));
        }
    }
}

#[test]
fn stealth_footsteps_follow_the_gait_and_come_as_often_at_every_rate() {
    for (gait, radius, steps) in [
        (Gait::Walk, 5.0, 9),
        (Gait::Run, 9.0, 13),
        (Gait::Sprint, 12.0, 15),
    ] {
        for rate in RATES {
            let (mut scene, id) = sprinter(rate);
            tune_motor(&mut scene, id, |motor| motor.footsteps = Footsteps::STEALTH);
            scene.intent(id).gait = gait;
            scene.run(5.0);
            assert_eq!(
                count(
                    &scene,
                    |event| matches!(event, Event::Noise(noise) if noise.radius == radius)
                ),
                steps
            );
        }
    }
}

#[test]
fn pushing_against_a_wall_makes_no_footsteps() {
    let (mut scene, id) = sprinter(60);
    scene.wall([-5.0, 0.0, -0.35], [5.0, 3.0, -1.0], "concrete");
    scene.run(3.0);
    assert!(scene[id].is_on_wall() && !scene[id].has_tag("state.moving"));
    assert_eq!(scene.events, []);
}

#[test]
fn actors_block_each_other_and_push_nobody() {
    for rate in RATES {
        let (mut scene, id) = sprinter(rate);
        let other = scene.shooter([0.0, 0.0, -3.0]);
        scene.run(2.0);
        assert_near!(scene[id].position(), [0.0, 0.0, -2.3], 1e-3);
        assert_near!(scene[other].position(), [0.0, 0.0, -3.0], 1e-5);
        scene.change(other, Change::Damage(Damage::new(100.0)));
        scene.run(0.5);
        assert!(scene[id].position().z < -4.0, "the dead block nobody");
    }
}

#[test]
fn a_crowd_that_presses_to_one_point_never_overlaps() {
    let mut scene = Scenario::at_rate(30);
    let ids: Vec<_> = (0..25_u8)
        .map(|n| {
            scene.shooter([
                f32::from(n % 5) * 1.5 - 3.1,
                0.0,
                f32::from(n / 5) * 1.5 - 3.2,
            ])
        })
        .collect();
    for _ in 0..120 {
        for &id in &ids {
            scene.aim_at(id, [0.0; 3]);
            scene.steer(id, [0.0, -1.0]);
        }
        scene.step(1);
        for (at, &a) in ids.iter().enumerate() {
            for &b in &ids[..at] {
                assert!(scene[a].position().distance(scene[b].position()) > 0.69);
            }
        }
    }
    assert!(ids.iter().all(|id| scene[*id].position().length() < 2.6));
}

#[test]
fn actors_spawned_in_one_place_can_walk_apart() {
    for offset in [0.0, 0.2, 0.5] {
        let (mut scene, id) = sprinter(60);
        scene.shooter([0.0, 0.0, offset]);
        scene.run(1.0);
        assert!(scene[id].position().z < -6.0);
    }
}

#[test]
fn an_actor_that_does_not_block_walks_through_others() {
    let (mut scene, id) = sprinter(60);
    tune_motor(&mut scene, id, |motor| motor.blocks_actors = false);
    scene.target([0.0, 0.0, -2.0]);
    scene.run(1.0);
    assert!(scene[id].position().z < -6.0);
}

#[test]
fn each_mask_chooses_the_layers_that_it_meets() {
    let (mut scene, id) = sprinter(60);
    configure(&mut scene, |settings| {
        (
            settings.movement_mask,
            settings.bullet_mask,
            settings.sight_mask,
        ) = (1 | 2, 1 | 4, 1 | 8);
    });
    for (layers, z) in [(8, -2.0), (2, -4.0), (4, -6.0)] {
        let mut wall = BodyDefinition::block([-5.0, 0.0, z], [5.0, 3.0, z - 0.5]);
        wall.layers = layers;
        scene.body(wall);
    }
    scene.run(2.0);
    assert_near!(scene[id].position().z, -3.65, 1e-3);
    tap(&mut scene, id);
    assert_near!(scene.hits(id).next().unwrap().position.z, -6.0, 1e-3);
    let eye = scene[id].figure().eye();
    assert!(scene.sim.is_line_clear(eye, eye - Vec3::Z * 9.0));
    assert!(!scene.sim.is_line_clear(eye, eye + Vec3::Z * 9.0));
}
