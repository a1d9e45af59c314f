//! Sights, recoil and spread.

use flank::kit::Scenario;
use flank::*;

use flank_testing::support::*;

fn curve() -> RecoilCurve {
    let mut curve = RecoilCurve::default();
    for (time, offset) in [(0.2, [3.0, 8.0]), (0.0, [0.0, 0.0]), (0.1, [2.0, 4.0])] {
        curve.add_key(time, offset);
    }
    curve
}

fn view(scene: &Scenario, id: ActorId) -> Vec2 {
    scene[id].intent().look() + scene[id].recoil()
}

fn burst(scene: &mut Scenario, id: ActorId, rounds: usize) -> Vec<Vec3> {
    scene.events.clear();
    scene.intent(id).pull_trigger();
    time_until(scene, |scene| scene.shots(id).count() == rounds);
    scene.intent(id).release_trigger();
    scene.shots(id).map(|shot| shot.direction).collect()
}

#[test]
fn the_sights_are_halfway_up_after_90_ms_and_reverse_from_there() {
    let (mut scene, id) = marksman(100, |_| {});
    scene.intent(id).begin_aim(2.0).unwrap();
    scene.run(0.09);
    assert_near!(scene[id].aim_alpha(), 0.5, 1e-5);
    scene.intent(id).end_aim();
    scene.run(0.03);
    assert_near!(scene[id].aim_alpha(), 0.25, 1e-5);
    assert_eq!(scene[id].aim_phase(), AimPhase::Exiting);
}

#[test]
fn the_sights_pass_through_each_phase_on_time_at_every_rate() {
    for rate in RATES {
        let (mut scene, id) = marksman(rate, |_| {});
        scene.intent(id).begin_aim(2.0).unwrap();
        assert_near!(
            time_until(&mut scene, |scene| scene[id].aim_alpha() == 1.0),
            0.18,
            dt(&scene)
        );
        scene.intent(id).end_aim();
        assert_near!(
            time_until(&mut scene, |scene| scene[id].aim_alpha() == 0.0),
            0.12,
            dt(&scene)
        );
        let phases = [
            AimPhase::Entering,
            AimPhase::Aimed,
            AimPhase::Exiting,
            AimPhase::Hip,
        ];
        assert_eq!(
            scene.events,
            phases.map(|phase| Event::AimChanged(id, phase))
        );
    }
}

#[test]
fn a_time_of_zero_snaps_and_zoom_is_clamped() {
    let (mut scene, id) = marksman(60, |_| {});
    scene.retune(id, |actor| {
        actor.aim.as_mut().unwrap().hip_to_ads_seconds = 0.0
    });
    for (asked, zoom) in [(20.0, 8.0), (-3.0, 1.0), (2.5, 2.5)] {
        scene.intent(id).begin_aim(asked).unwrap();
        scene.step(1);
        assert_eq!((scene[id].aim_alpha(), scene[id].zoom()), (1.0, zoom));
    }
}

#[test]
fn the_weapon_and_modifiers_scale_the_same_aim_time_and_aiming_slows() {
    let (mut scene, id) = marksman(100, |weapon| weapon.aim_time_scale = 2.0);
    scene.change(id, Change::SetAttribute(attribute::AIM_TIME, 1.5));
    scene.intent(id).begin_aim(2.0).unwrap();
    head(&mut scene, id, 0.0);
    assert_near!(
        time_until(&mut scene, |scene| scene[id].aim_alpha() == 1.0),
        0.54,
        1e-4
    );
    assert_near!(scene[id].velocity().length(), 4.6 * 0.65, 1e-3);
}

#[test]
fn a_recoil_curve_is_linear_clamped_and_scaled_by_stance_and_movement() {
    for (time, stance, moving, expected) in [
        (0.05, Stance::Standing, false, [1.0, 2.0]),
        (0.1, Stance::Crouched, true, [2.08, 4.16]),
        (1.0, Stance::Prone, false, [1.8, 4.8]),
        (-1.0, Stance::Standing, true, [0.0, 0.0]),
    ] {
        assert_near!(curve().sample(time, stance, moving), expected, 1e-5);
    }
}

#[test]
fn each_shot_of_a_burst_leaves_where_the_curve_says_at_every_rate() {
    for rate in RATES {
        for (stance, scale) in [
            (Stance::Standing, 1.0),
            (Stance::Crouched, 0.8),
            (Stance::Prone, 0.6),
        ] {
            let (mut scene, id) = marksman(rate, |weapon| {
                (weapon.recoil, weapon.primary.rounds_per_minute) = (curve(), 1200.0);
            });
            take_stance(&mut scene, id, stance);
            for (direction, pitch) in burst(&mut scene, id, 7)
                .into_iter()
                .zip([0.0, 2.0, 4.0, 6.0, 8.0, 8.0, 8.0])
            {
                assert_near!(
                    direction.y.asin().to_degrees(),
                    pitch * scale,
                    1e-3,
                    "{rate} Hz"
                );
            }
        }
    }
}

#[test]
fn the_view_recovers_after_a_delay_and_as_soon_at_every_rate() {
    for rate in RATES {
        let (mut scene, id) = marksman(rate, |weapon| {
            (weapon.recoil, weapon.primary.rounds_per_minute) = (curve(), 600.0);
        });
        burst(&mut scene, id, 6);
        scene.run(0.06);
        assert_near!(view(&scene, id), [3.0, 8.0], 1e-3);
        let waited = (0.06 * rate as f32).round() * dt(&scene);
        let took = waited + time_until(&mut scene, |scene| view(scene, id) == Vec2::ZERO);
        assert_near!(took, 0.12 + 73.0_f32.sqrt() / 18.0, dt(&scene), "{rate} Hz");
    }
}

#[test]
fn recovery_leaves_out_what_the_player_pulled_down() {
    for (pull, ends_at) in [(-5.0, 0.0), (-8.0, 0.0), (-11.0, -3.0), (2.0, 2.0)] {
        let (mut scene, id) = marksman(60, |weapon| weapon.recoil = curve());
        burst(&mut scene, id, 4);
        scene.intent(id).set_look([0.0, pull]).unwrap();
        for _ in 0..60 {
            let before = view(&scene, id);
            scene.step(1);
            assert_near!(view(&scene, id), before, 0.301);
        }
        assert_near!(view(&scene, id), [0.0, ends_at], 1e-3);
        assert_eq!(scene[id].recoil(), Vec2::ZERO);
    }
}

fn scatterer(seed: i64, secret: i64, rate: u32) -> (Scenario, ActorId) {
    let mut scene = Scenario::at_rate(rate);
    let id = settled(&mut scene, [0.0; 3]);
    configure(&mut scene, |settings| settings.spread_secret = secret);
    tune_weapon(&mut scene, id, |weapon| {
        (weapon.recoil, weapon.spread.spread_seed) = (RecoilCurve::default(), seed);
    });
    (scene, id)
}

#[test]
fn spread_grows_with_heat_cools_and_narrows_when_aimed_or_still() {
    let (mut scene, id) = scatterer(0, 0, 60);
    let spread = |scene: &Scenario| scene[id].spread_degrees(&scene[id].weapons()[0]);
    assert_eq!(spread(&scene), 0.0);
    let shots = burst(&mut scene, id, 20);
    assert_eq!(shots[0], Vec3::NEG_Z);
    let widest = shots
        .iter()
        .map(|shot| shot.angle_between(Vec3::NEG_Z).to_degrees())
        .fold(0.0, f32::max);
    assert!((1.5..=3.5 * 0.6).contains(&widest), "{widest}");
    assert_near!(spread(&scene), 3.5 * 0.6, 1e-5);
    head(&mut scene, id, 0.0);
    scene.run(0.6);
    assert_near!(spread(&scene), 1.0, 1e-5);
    scene.intent(id).begin_aim(1.0).unwrap();
    scene.run(0.2);
    assert_near!(spread(&scene), 0.2, 1e-5);
}

#[test]
fn heat_is_gone_as_soon_at_every_rate() {
    for rate in RATES {
        let (mut scene, id) = scatterer(0, 0, rate);
        burst(&mut scene, id, 20);
        let took = time_until(&mut scene, |scene| scene[id].weapons()[0].heat() == 0.0);
        assert_near!(took, 0.15 + 0.4, dt(&scene), "{rate} Hz");
    }
}

#[test]
fn spread_depends_on_the_seed_the_secret_and_the_shot_and_not_on_time() {
    let pattern = |seed, secret, rate, wait| {
        let (mut scene, id) = scatterer(seed, secret, rate);
        scene.step(wait);
        burst(&mut scene, id, 10)
    };
    let usual = pattern(0, 0, 60, 0);
    assert_eq!(usual, pattern(0, 0, 60, 17));
    assert_eq!(usual, pattern(0, 0, 128, 0));
    for other in [pattern(1, 0, 60, 0), pattern(0, 1, 60, 0)] {
        assert!(usual.iter().zip(other).skip(1).all(|(a, b)| *a != b));
    }
}

#[test]
fn a_new_life_does_not_repeat_the_spread() {
    let (mut scene, id) = scatterer(0, 0, 60);
    let first = burst(&mut scene, id, 5);
    scene.change(id, Change::Respawn(Vec3::ZERO));
    assert_ne!(burst(&mut scene, id, 5)[1..], first[1..]);
}
