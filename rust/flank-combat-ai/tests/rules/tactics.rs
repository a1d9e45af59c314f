//! What a fighter does in a fight.

use flank::gear::{Revivable, Revival};
use flank_testing::gear::plant;

use super::*;

/// So many riflemen in a row, and a dummy who has just ducked behind a wall 20 m ahead.
fn against_one_who_hides(count: u8) -> (Scenario, Vec<ActorId>, ActorId) {
    let mut scene = Scenario::new();
    low_wall(&mut scene, [0.0, -19.2]);
    let target = dummy(&mut scene, [0.0, 0.0, -20.0]);
    let spawn = |place| {
        scene.spawn(
            Enemy::Rifleman.definition(),
            [f32::from(place) * 2.5 - 2.5, 0.0, 0.0],
        )
    };
    let ids = (0..count).map(spawn).collect();
    scene.run(1.2);
    scene.intent(target).request_stance(Stance::Prone);
    (scene, ids, target)
}

#[test]
fn they_suppress_one_who_hides_and_one_of_them_goes_round() {
    let (mut scene, ids, target) = against_one_who_hides(3);
    for id in &ids {
        restyle(&mut scene, *id, |style| style.throws_grenades = false);
    }
    let flanker = |scene: &Scenario| {
        ids.iter()
            .copied()
            .find(|id| tactic(scene, *id) == Tactic::Flank)
    };
    until(&mut scene, 8.0, |scene| flanker(scene).is_some());
    let (id, before) = (flanker(&scene).unwrap(), lost_health(&scene, target));
    assert!(
        ids.iter()
            .any(|id| has_tried(&scene, *id, Tactic::Suppress))
    );
    assert_eq!(
        ids.iter()
            .filter(|id| tactic(&scene, **id) == Tactic::Flank)
            .count(),
        1
    );
    until(&mut scene, 10.0, |scene| tactic(scene, id) != Tactic::Flank);
    let offset = scene[id].position() - scene[target].position();
    assert!(offset.x.abs() > offset.z, "{offset}");
    until(&mut scene, 5.0, |scene| lost_health(scene, target) > before);
}

#[test]
fn a_grenade_is_thrown_at_one_who_stays_put_and_not_at_one_who_moves() {
    let blasts = [false, true].map(|moves| {
        let (mut scene, id, target) = facing(Enemy::Rifleman, 16.0);
        for turn in 0..6 {
            scene.steer(target, [f32::from(moves) * if turn % 2 == 0 { 1.0 } else { -1.0 }, 0.0]);
            scene.run(2.0);
        }
        let is_blast = |event: &Event| matches!(event, Event::Damaged(hurt, damage) if *hurt == target && damage.kind.as_str() != "bullet");
        (has_tried(&scene, id, Tactic::Throw), count(&scene, is_blast) > 0)
    });
    assert_eq!(blasts, [(true, true), (false, false)]);
}

#[test]
fn a_fighter_runs_from_a_grenade() {
    let hurt = [true, false].map(|flees| {
        let mut scene = Scenario::new();
        let id = scene.spawn(Enemy::Rifleman.definition(), [0.0; 3]);
        restyle(&mut scene, id, |style| style.flees_grenades = flees);
        scene.run(0.5);
        plant(&mut scene, "frag", 0, [1.0, 0.0, -1.0]);
        scene.run(5.0);
        lost_health(&scene, id) > 0.0
    });
    assert_eq!(hurt, [false, true]);
}

#[test]
fn one_who_is_badly_hurt_falls_back() {
    let (mut scene, id, target) = facing(Enemy::Rifleman, 18.0);
    restyle(&mut scene, id, |style| style.takes_cover = false);
    low_wall(&mut scene, [2.0, 5.0]);
    scene.run(1.5);
    wound(&mut scene, id, target, 80.0);
    until(&mut scene, 5.0, |scene| tactic(scene, id) == Tactic::Hide);
    assert!(tactics(&scene, id).contains(&(Tactic::Retreat, Reason::Hurt)));
    assert!(scene[id].position().z > 5.0);
}

#[test]
fn a_fighter_reloads_and_draws_its_pistol_when_the_enemy_is_near() {
    let slots = [26.0, 10.0].map(|distance| {
        let (mut scene, id, _) = facing(Enemy::Rifleman, distance);
        restyle(&mut scene, id, |style| style.throws_grenades = false);
        until(&mut scene, 20.0, |scene| scene[id].weapons()[0].ammo() == 0);
        scene.run(0.5);
        let choice = (
            scene[id].weapon_slot(),
            scene[id].weapon_phase() == WeaponPhase::Reloading,
        );
        let shots = scene.shots(id).count();
        until(&mut scene, 5.0, |scene| scene.shots(id).count() > shots);
        choice
    });
    assert_eq!(slots, [(Some(0), true), (Some(1), false)]);
}

#[test]
fn a_group_takes_turns() {
    let mut scene = Scenario::new();
    dummy(&mut scene, [0.0, 0.0, -20.0]);
    let mut rifleman = Enemy::Rifleman.definition();
    let style = &mut rifleman.tuning_mut::<Combatant>().style;
    (style.attackers_at_once, style.flanks, style.throws_grenades) = (2, false, false);
    let ids = [-8.0, -4.0, 0.0, 4.0, 8.0].map(|x| scene.spawn(rifleman.clone(), [x, 0.0, 0.0]));
    for _ in 0..900 {
        scene.step(1);
        assert!(
            ids.iter()
                .filter(|id| tactic(&scene, **id) == Tactic::Attack)
                .count()
                <= 2
        );
    }
    assert!(ids.iter().all(|id| scene.shots(*id).count() > 0));
}

#[test]
fn a_companion_follows_its_leader_fights_for_them_and_revives_them() {
    let mut scene = Scenario::new();
    let mut hero = operator(0, &[]);
    hero.set::<Revivable>(Some(Revival::default()));
    let leader = scene.spawn(hero, [0.0; 3]);
    let mut companion = Enemy::Rifleman.definition();
    companion.team = 0;
    companion.tuning_mut::<Combatant>().leader = Some(scene.key(leader));
    let id = scene.spawn(companion, [2.0, 0.0, 2.0]);
    head(&mut scene, leader, 0.0);
    scene.run(6.0);
    scene.steer(leader, [0.0; 2]);
    scene.run(2.0);
    assert!(distance(&scene, [id, leader]) < 4.0 && scene[id].position().z < -15.0);

    let ahead =
        scene[id].position() + scene[id].look_direction().with_y(0.0) * 14.0 + Vec3::X * 4.0;
    let enemy = scene.spawn(operator(1, &[]), ahead);
    until(&mut scene, 6.0, |scene| !scene[enemy].is_alive());
    scene.change(leader, Change::Damage(Damage::new(500.0)));
    assert!(scene[leader].is_downed());
    until(&mut scene, 12.0, |scene| !scene[leader].is_down());
}

#[test]
fn a_companion_holds_a_place_and_its_fire_until_it_is_told_otherwise() {
    use flank::combat_ai::Directive::{Follow, HoldFire, SetPost};
    let mut scene = Scenario::new();
    let leader = scene.spawn(operator(0, &[]), [0.0; 3]);
    let mut companion = Enemy::Rifleman.definition();
    companion.team = 0;
    companion.tuning_mut::<Combatant>().leader = Some(scene.key(leader));
    let id = scene.spawn(companion, [2.0, 0.0, 2.0]);
    let (key, post) = (scene.key(id), Vec3::new(0.0, 0.0, -20.0));
    scene.apply(SetPost(key.clone(), post).into());
    scene.apply(HoldFire(key.clone(), true).into());
    let enemy = scene.spawn(operator(1, &[]), [0.0, 0.0, -35.0]);
    scene.run(10.0);
    assert!(scene[id].position().distance(post) < 1.0 && scene.shots(id).count() == 0);
    scene.apply(HoldFire(key.clone(), false).into());
    until(&mut scene, 10.0, |scene| !scene[enemy].is_alive());
    assert!(scene[id].position().distance(post) < 5.0);
    scene.apply(Follow(key).into());
    until(&mut scene, 10.0, |scene| {
        distance(scene, [id, leader]) < 4.0
    });
}
