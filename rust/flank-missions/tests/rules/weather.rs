//! Rain, fog and the time of day.

use flank::ai::Weather;
use flank::combat_ai::Enemy;
use flank::stealth::{Appointment, Schedule};
use flank::{Noise, NoiseKind};
use flank_testing::stealth::{mind, sentry, spy};

use super::*;

fn under(change: impl FnOnce(&mut Weather)) -> Scenario {
    let mut scene = Scenario::new();
    place(&mut scene, "Weather", Fixture::new(tuned(change)));
    scene
}

#[test]
fn heavy_fog_leaves_nine_tenths_of_sight_also_after_a_load() {
    for (fog, share, is_seen) in [(0.0, 0.95, true), (1.0, 0.95, false), (1.0, 0.85, true)] {
        let mut scene = under(|it| it.fog = fog);
        let guard = sentry(&mut scene, [0.0; 3], |_| {});
        spy(&mut scene, [0.0, 0.0, -12.0 * share]);
        let fighter = scene.spawn(Enemy::Rifleman.definition(), [300.0, 0.0, 0.0]);
        enlist(&mut scene, 0, &[], [300.0, 0.0, -60.0 * share]);
        let saved = scene.sim.save();
        scene.sim.load(&saved).unwrap();
        scene.run(0.6);
        assert_eq!(
            [
                mind(&scene, guard).has_contact(),
                scene[fighter].combatant().unwrap().sees_enemy()
            ],
            [is_seen; 2]
        );
    }
}

#[test]
fn rain_dampens_footsteps_and_no_other_noise() {
    let hears = |rain: f32, share: f32| {
        let mut probe = Scenario::new();
        let id = spy(&mut probe, [0.0; 3]);
        probe.steer(id, [1.0, 0.0]);
        probe.run(1.0);
        let reach = probe
            .events
            .iter()
            .find_map(|it| {
                if let Event::Noise(noise) = it {
                    Some(noise.radius)
                } else {
                    None
                }
            })
            .unwrap();
        let mut scene = under(|it| it.rain = rain);
        let guard = sentry(&mut scene, [0.0; 3], |_| {});
        let fighter = scene.spawn(Enemy::Rifleman.definition(), [1.0, 0.0, 0.0]);
        let id = spy(&mut scene, [-2.0, 0.0, reach * share]);
        scene.steer(id, [1.0, 0.0]);
        scene.run(1.0);
        [
            mind(&scene, guard).suspicion() > 0.0,
            scene[fighter].combatant().unwrap().enemy().is_some(),
        ]
    };
    assert_eq!(
        [hears(0.0, 0.7), hears(1.0, 0.7), hears(1.0, 0.35)],
        [[true; 2], [false; 2], [true; 2]]
    );
    let mut shot = Noise::new(Vec3::ZERO, 40.0, None);
    shot.kind = NoiseKind::Shot;
    assert_eq!(
        tuned(|it: &mut Weather| it.rain = 1.0).dampen(shot).radius,
        40.0
    );
}

#[test]
fn the_hour_switches_a_schedule_across_midnight() {
    let mut scene = under(|it| (it.start_hour, it.day_seconds) = (16.0, 120.0));
    let entry = |x: f32, hours| {
        tuned(|it: &mut Appointment| (it.position.x, (it.from_hour, it.until_hour)) = (x, hours))
    };
    let schedule = tuned(|it: &mut Schedule| {
        it.appointments = vec![entry(-3.0, (6.0, 20.0)), entry(3.0, (20.0, 6.0))]
    });
    let key = place(&mut scene, "Shifts", Fixture::new(schedule));
    let guard = sentry(&mut scene, [0.0; 3], |it| it.schedule = Some(key));
    // An hour is 5 s, so these end at 19:00, 23:00, 5:00 and 9:00.
    for (seconds, x) in [(15.0, -3.0), (20.0, 3.0), (30.0, 3.0), (20.0, -3.0)] {
        scene.run(seconds);
        close(scene[guard].position().x, x, 0.6);
    }
}
