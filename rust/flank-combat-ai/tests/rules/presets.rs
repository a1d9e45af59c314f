//! What makes each enemy different.

use super::*;

#[test]
fn a_rifleman_fights_from_cover_where_no_anchor_is_placed() {
    let (mut scene, id, target) = facing(Enemy::Rifleman, 22.0);
    low_wall(&mut scene, [4.0, -2.0]);
    until(&mut scene, 8.0, |scene| tactic(scene, id) == Tactic::Hide);
    scene.run(0.5);
    let chest = scene[id].position() + Vec3::Y * 0.8;
    assert!(!scene.sim.is_line_clear(scene[target].eye_position(), chest));
    let before = lost_health(&scene, target);
    until(&mut scene, 6.0, |scene| {
        tactic(scene, id) == Tactic::Peek && lost_health(scene, target) > before
    });
}

#[test]
fn a_rusher_sprints_in_where_a_rifleman_keeps_his_distance() {
    let [rusher, rifleman] = [Enemy::Rusher, Enemy::Rifleman].map(|enemy| {
        let (mut scene, id, target) = facing(enemy, 26.0);
        scene.run(7.0);
        assert!(lost_health(&scene, target) > 0.0, "{enemy:?}");
        distance(&scene, [id, target])
    });
    assert!(rusher < 6.0 && rifleman > 15.0, "{rusher} {rifleman}");
}

#[test]
fn a_sniper_hits_from_beyond_a_riflemans_sight_and_backs_away_from_one_who_is_near() {
    let [sniper, rifleman] = [Enemy::Sniper, Enemy::Rifleman].map(|enemy| {
        let (mut scene, _, target) = facing(enemy, 90.0);
        scene.run(15.0);
        lost_health(&scene, target)
    });
    assert!(sniper > 100.0 && rifleman == 0.0, "{sniper} {rifleman}");
    let (mut scene, id, target) = facing(Enemy::Sniper, 6.0);
    until(&mut scene, 6.0, |scene| {
        distance(scene, [id, target]) > 11.0
    });
}

/// What one rifle round at the chest takes from an enemy who does not act.
fn damage_from(enemy: Enemy, z: f32) -> f32 {
    let (mut scene, id, shooter) = facing(enemy, -z);
    scene.retune(id, |actor| {
        actor.tuning_mut::<Combatant>().is_autonomous = false
    });
    scene.step(2);
    scene.aim_at(shooter, [0.0, 1.25, 0.0]);
    tap(&mut scene, shooter);
    lost_health(&scene, id)
}

#[test]
fn a_shield_bearer_is_hurt_only_from_behind_and_walks_up() {
    assert_eq!(
        [-5.0, 5.0].map(|z| damage_from(Enemy::ShieldBearer, z) > 0.0),
        [false, true]
    );
    let (mut scene, id, target) = facing(Enemy::ShieldBearer, 15.0);
    let seconds = until(&mut scene, 15.0, |scene| {
        distance(scene, [id, target]) < 5.0
    });
    assert!(
        seconds > 3.0 && lost_health(&scene, target) > 0.0,
        "{seconds}"
    );
}

#[test]
fn a_heavy_shrugs_off_rounds_takes_no_cover_and_fires_the_most() {
    assert!(damage_from(Enemy::Heavy, -5.0) < damage_from(Enemy::Rifleman, -5.0));
    let [heavy, rifleman] = [Enemy::Heavy, Enemy::Rifleman].map(|enemy| {
        let (mut scene, id, _) = facing(enemy, 22.0);
        low_wall(&mut scene, [4.0, -2.0]);
        scene.run(10.0);
        (
            has_tried(&scene, id, Tactic::TakeCover),
            scene.shots(id).count(),
        )
    });
    assert_eq!((heavy.0, rifleman.0), (false, true));
    assert!(heavy.1 > rifleman.1 * 3 / 2, "{heavy:?} {rifleman:?}");
}

#[test]
fn a_dog_runs_down_one_who_sprints_away_and_bites() {
    let (mut scene, id, target) = facing(Enemy::Dog, 6.0);
    head(&mut scene, target, 0.0);
    scene.intent(target).gait = Gait::Sprint;
    until(&mut scene, 12.0, |scene| lost_health(scene, target) > 0.0);
    let bites = count(
        &scene,
        |event| matches!(event, Event::Damaged(_, damage) if damage.kind.as_str() == "bite"),
    );
    assert_eq!((bites, scene.shots(id).count()), (1, 0));
}

#[test]
fn a_turret_covers_its_arc_from_where_it_stands_until_a_pulse_stops_it() {
    let [mut ahead, behind] = [15.0, -15.0].map(|distance| {
        let (mut scene, id, target) = facing(Enemy::Turret, distance);
        wound(&mut scene, id, target, 20.0);
        scene.run(6.0);
        assert_eq!(scene[id].position(), Vec3::ZERO);
        (scene, id, target)
    });
    assert_eq!(
        [&ahead, &behind].map(|(scene, _, target)| lost_health(scene, *target) > 0.0),
        [true, false]
    );
    let (scene, id, _) = &mut ahead;
    flank_testing::gear::plant(scene, "emp_grenade", 0, [0.0, 0.0, -1.0]);
    scene.run(2.0);
    let shots = scene.shots(*id).count();
    scene.run(8.0);
    assert_eq!(scene.shots(*id).count(), shots);
}

#[test]
fn an_enemy_runs_out_of_rounds_only_if_it_is_tuned_to() {
    let fires_on = [true, false].map(|has_endless_ammo| {
        let (mut scene, id, _) = facing(Enemy::Turret, 15.0);
        scene.retune(id, |actor| {
            actor.tuning_mut::<Combatant>().has_endless_ammo = has_endless_ammo
        });
        scene.run(80.0);
        let shots = scene.shots(id).count();
        scene.run(10.0);
        scene.shots(id).count() > shots
    });
    assert_eq!(fires_on, [true, false]);
}
