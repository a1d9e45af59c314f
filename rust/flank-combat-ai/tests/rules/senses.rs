//! What a fighter notices.

use flank_testing::stealth::sentry;

use super::*;

#[test]
fn a_fighter_fires_only_at_whom_it_sees() {
    let (open, id, _) = facing(Enemy::Rifleman, 50.0);
    let mut walled = open.clone();
    walled.wall([-60.0, 0.0, -10.0], [60.0, 3.0, -11.0], "concrete");
    let scenes = [open, walled, facing(Enemy::Rifleman, -20.0).0];
    let fired = scenes.map(|mut scene| {
        scene.run(8.0);
        scene.shots(id).count() > 0
    });
    assert_eq!(fired, [true, false, false]);
}

#[test]
fn one_who_is_hurt_or_missed_from_behind_and_beyond_sight_turns_and_answers() {
    for is_hit in [true, false] {
        let (mut scene, id, shooter) = facing(Enemy::Rifleman, -45.0);
        restyle(&mut scene, id, |style| style.sight_range = 20.0);
        tune_weapon(&mut scene, shooter, |weapon| {
            weapon.primary.noise_radius = 0.0
        });
        scene.run(1.0);
        if is_hit {
            wound(&mut scene, id, shooter, 10.0);
        } else {
            scene.aim_at(shooter, [0.9, 1.6, 0.0]);
            tap(&mut scene, shooter);
        }
        until(&mut scene, 3.0, |scene| scene.shots(id).count() > 0);
        assert!(scene[id].look_direction().z > 0.95 && (lost_health(&scene, id) > 0.0) == is_hit);
    }
}

#[test]
fn one_who_cannot_answer_hides() {
    let (mut scene, id, shooter) = facing(Enemy::Rusher, -90.0);
    restyle(&mut scene, id, |style| style.cover_radius = 10.0);
    low_wall(&mut scene, [4.0, 2.0]);
    scene.run(0.5);
    wound(&mut scene, id, shooter, 10.0);
    until(&mut scene, 3.0, |scene| tactic(scene, id) == Tactic::Hide);
    assert_eq!(scene.shots(id).count(), 0);
}

#[test]
fn a_group_shares_what_one_has_seen() {
    let knows = [10.0, 45.0].map(|x| {
        let (mut scene, _, target) = facing(Enemy::Rifleman, 20.0);
        let ally = scene.spawn(Enemy::Rifleman.definition(), [x, 0.0, 0.0]);
        restyle(&mut scene, ally, |style| style.sight_range = 1.0);
        scene.run(0.4);
        scene[ally].combatant().unwrap().enemy() == Some(&scene.key(target))
    });
    assert_eq!(knows, [true, false]);
}

#[test]
fn a_guard_with_grenades_takes_cover_and_throws_one() {
    let mut scene = Scenario::new();
    let guard = sentry(&mut scene, [0.0; 3], |_| {});
    scene.retune(guard, |actor| {
        *actor = actor.clone().with_gadgets(&["frag"]).unwrap()
    });
    low_wall(&mut scene, [3.0, -1.5]);
    dummy(&mut scene, [0.0, 0.0, -12.0]);
    scene.run(20.0);
    for tactic in [Tactic::TakeCover, Tactic::Peek, Tactic::Throw] {
        assert!(
            has_tried(&scene, guard, tactic),
            "{:?}",
            tactics(&scene, guard)
        );
    }
}

#[test]
fn a_fighter_who_does_not_decide_for_itself_fights_only_whom_it_is_told_to() {
    let (mut scene, id, target) = facing(Enemy::Rifleman, 15.0);
    scene.retune(id, |actor| {
        actor.tuning_mut::<Combatant>().is_autonomous = false
    });
    scene.run(3.0);
    assert_eq!(scene.shots(id).count(), 0);
    let attack = |enemy: Key| Command::from(Directive::Attack(scene.key(id), Some(enemy)));
    let [unknown, known] = ["Nobody".into(), scene.key(target)].map(attack);
    assert!(
        scene
            .sim
            .apply(unknown)
            .unwrap_err()
            .to_string()
            .contains("Nobody")
    );
    scene.apply(known);
    scene.run(0.3);
    scene.apply(stealth::Directive::KnockOut(scene.key(id), 1.0).into());
    scene.run(1.0);
    until(&mut scene, 3.0, |scene| lost_health(scene, target) > 0.0);
}
