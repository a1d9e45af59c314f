//! Guards under fire, and short of rounds.

use super::*;
use flank_testing::support::{tap, tune_weapon};

fn tough(scene: &mut Scenario, id: ActorId) -> ActorId {
    scene.retune(id, |actor| actor.max_health = 1e6);
    id
}

/// A guard at his post, and an intruder in plain view who cannot die.
fn standoff() -> (Scenario, ActorId) {
    let mut scene = Scenario::new();
    let guard = sentry(&mut scene, [0.0; 3], |guard| guard.holds_post = true);
    let intruder = spy(&mut scene, [0.0, 0.0, -6.0]);
    tough(&mut scene, intruder);
    (scene, guard)
}

#[test]
fn a_guard_reloads_and_then_draws_his_other_weapon_until_every_round_is_fired() {
    let (mut scene, guard) = standoff();
    let weapon = |ammo_type: &str, reserve| {
        checked(tuned(|weapon: &mut WeaponDefinition| {
            (weapon.magazine_size, weapon.starting_reserve) = (5, reserve);
            (weapon.ammo_type, weapon.auto_reload) = (ammo_type.into(), false);
        }))
    };
    scene.retune(guard, |actor| {
        actor.weapons = vec![
            ("long".into(), weapon("long", 7)),
            ("short".into(), weapon("short", 3)),
        ]
    });
    scene.run(40.0);
    let fired = |name| {
        scene
            .shots(guard)
            .filter(|shot| shot.weapon.as_str() == name)
            .count()
    };
    assert_eq!([fired("long"), fired("short")], [12, 8]);
}

/// A sniper on a roof hits a guard once a second, for eight seconds.
fn snipe(scene: &mut Scenario, guard: ActorId, distance: f32) -> ActorId {
    scene.wall(
        [-10.0, 0.0, -distance - 9.5],
        [10.0, 3.0, 0.5 - distance],
        "concrete",
    );
    let sniper = spy(scene, [0.0, 3.0, -distance]);
    tune_weapon(scene, sniper, |weapon| {
        *weapon = WeaponDefinition::default();
        (
            weapon.spread.min_spread_degrees,
            weapon.spread.max_spread_degrees,
        ) = (0.0, 0.0);
        weapon.primary.noise_radius = 0.0;
    });
    _ = [guard, sniper].map(|id| tough(scene, id));
    for _ in 0..8 {
        scene.aim_at(sniper, scene[guard].position() + Vec3::Y * 1.2);
        tap(scene, sniper);
        scene.run(1.0);
    }
    sniper
}

#[test]
fn a_guard_fires_back_at_whoever_wounds_him_from_beyond_his_sight_or_from_the_dark() {
    for (distance, is_dark) in [(16.5, false), (45.0, false), (8.0, true)] {
        let mut scene = Scenario::new();
        let guard = sentry(&mut scene, [0.0; 3], |guard| {
            (guard.holds_post, guard.cover_radius) = (true, 0.0)
        });
        if is_dark {
            lamp(&mut scene, "far", [80.0, 2.0, 80.0]);
        }
        let sniper = snipe(&mut scene, guard, distance);
        let toward = (scene[sniper].position() - scene[guard].position()).normalize();
        let aimed = scene
            .shots(guard)
            .filter(|shot| shot.direction.dot(toward) > 0.95);
        assert!(aimed.count() >= 3, "from {distance} m");
    }
}

#[test]
fn a_guard_who_cannot_fire_back_gets_out_of_the_line_of_fire() {
    let disarm: [fn(&mut Scenario, ActorId); 2] = [
        |scene, id| scene.retune(id, |actor| actor.weapons.clear()),
        |scene, id| {
            tune_weapon(scene, id, |weapon| {
                let mode = &mut weapon.primary;
                (mode.falloff_start, mode.falloff_end, mode.max_range) = (5.0, 10.0, 10.0);
            })
        },
    ];
    for disarm in disarm {
        let mut scene = Scenario::new();
        scene.wall([2.0, 0.0, -1.5], [8.0, 3.0, -1.0], "metal");
        let guard = sentry(&mut scene, [0.0; 3], |guard| guard.holds_post = true);
        disarm(&mut scene, guard);
        let sniper = snipe(&mut scene, guard, 40.0);
        let is_wound = |hit: &&Hit| matches!(hit.struck, Struck::Actor(..));
        assert!((1..=4).contains(&scene.hits(sniper).filter(is_wound).count()));
    }
}

#[test]
fn an_unarmed_guard_with_nowhere_to_hide_runs_away() {
    let mut scene = Scenario::new();
    let guard = sentry(&mut scene, [0.0; 3], |guard| guard.holds_post = true);
    scene.retune(guard, |actor| actor.weapons.clear());
    snipe(&mut scene, guard, 30.0);
    assert!(scene[guard].position().z > 5.0);
}
