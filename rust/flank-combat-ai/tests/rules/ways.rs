//! A fighter uses every way of moving.

use flank::traversal::{TraversalEvent, TraversalMode};
use flank_testing::course::lane;

use super::*;

#[test]
fn a_fighter_climbs_vaults_mantles_and_swims_to_its_post_and_back() {
    use TraversalMode::*;
    for (mode, height) in [
        (Climbing, 3.0),
        (Vaulting, 0.0),
        (Mantling, 1.8),
        (Swimming, 0.0),
    ] {
        let mut scene = lane(mode, 60);
        let start = Vec3::new(2.0, 0.0, 3.0);
        let id = scene.spawn(Enemy::Rifleman.definition(), start);
        for post in [Vec3::new(-1.0, height, -15.0), start] {
            scene.apply(Directive::SetPost(scene.key(id), post).into());
            let arrives = (0..1200).any(|_| {
                scene.step(1);
                scene[id].position().distance(post) < 1.0
            });
            assert!(arrives, "{mode:?}: at {} for {post}", scene[id].position());
        }
        let mut modes = scene.events.iter().filter_map(Event::get::<TraversalEvent>);
        assert!(modes.any(|event| event.now == mode), "{mode:?}");
        assert_eq!(lost_health(&scene, id), 0.0);
    }
}

#[test]
fn one_who_sprints_slides_into_low_cover() {
    let (mut scene, id, _) = facing(Enemy::Rifleman, 26.0);
    restyle(&mut scene, id, |style| style.sprints = true);
    low_wall(&mut scene, [5.0, -7.0]);
    until(&mut scene, 5.0, |scene| {
        scene[id].traversal_mode() == TraversalMode::Sliding
    });
    until(&mut scene, 3.0, |scene| {
        matches!(tactic(scene, id), Tactic::Hide | Tactic::Peek)
    });
}

#[test]
fn one_who_is_in_deep_water_gets_out_over_a_bank_or_up_a_ladder_and_fights() {
    use flank::traversal::{Ladder, Water};
    for (enemy, has_ladder) in [
        (Enemy::Rifleman, false),
        (Enemy::Heavy, false),
        (Enemy::Dog, false),
        (Enemy::Rifleman, true),
    ] {
        let mut scene = lane(TraversalMode::Swimming, 60);
        if has_ladder {
            let water = tuned(|water: &mut Water| {
                (water.pose, water.size) = (Pose::at([0.0, -2.0, -7.0]), Vec3::new(8.0, 3.0, 10.0))
            });
            let ladder = tuned(|ladder: &mut Ladder| {
                (ladder.pose, ladder.height) = (Pose::at([2.0, -5.0, -12.0]), 5.0)
            });
            scene.apply(Command::SetFixture(
                "Water0".into(),
                Some(Fixture::new(water)),
            ));
            scene.apply(Command::SetFixture(
                "Ladder".into(),
                Some(Fixture::new(ladder)),
            ));
        }
        let id = scene.spawn(enemy.definition(), [0.0, -2.5, -6.0]);
        let target = dummy(&mut scene, [0.0, 0.0, -17.0]);
        scene.apply(Directive::Attack(scene.key(id), Some(scene.key(target))).into());
        scene.run(15.0);
        assert!(
            lost_health(&scene, target) > 0.0,
            "{enemy:?} is at {}",
            scene[id].position()
        );
    }
}

#[test]
fn those_who_squeeze_past_each_other_at_a_ladder_do_not_shoot_each_other() {
    let mut scene = lane(TraversalMode::Climbing, 60);
    let target = dummy(&mut scene, [0.0, 3.0, -19.0]);
    let ids = [-1.5, -0.5, 0.5, 1.5].map(|x| scene.spawn(Enemy::Heavy.definition(), [x, 0.0, 2.0]));
    for id in ids {
        scene.apply(Directive::Attack(scene.key(id), Some(scene.key(target))).into());
    }
    scene.run(25.0);
    assert_eq!(
        ids.map(|id| (lost_health(&scene, id), scene[id].position().y.round())),
        [(0.0, 3.0); 4]
    );
    assert!(lost_health(&scene, target) > 0.0);
}

#[test]
fn a_dog_bites_one_who_stands_on_a_crate() {
    for height in [0.7, 1.2] {
        let mut scene = Scenario::new();
        scene.wall([-0.5, 0.0, -8.5], [0.5, height, -7.5], "wood");
        let target = dummy(&mut scene, [0.0, height, -8.0]);
        scene.spawn(Enemy::Dog.definition(), [0.0; 3]);
        until(&mut scene, 5.0, |scene| lost_health(scene, target) > 0.0);
    }
}

#[test]
fn a_companion_lets_its_leader_out_of_a_dead_end() {
    let mut scene = Scenario::new();
    for x in [-0.8, 0.6] {
        scene.wall([x, 0.0, -10.0], [x + 0.2, 3.0, 1.0], "concrete");
    }
    let leader = dummy(&mut scene, [0.0; 3]);
    let mut companion = Enemy::Rifleman.definition();
    companion.team = 0;
    companion.tuning_mut::<Combatant>().leader = Some(scene.key(leader));
    scene.spawn(companion, [0.0, 0.0, -2.0]);
    head(&mut scene, leader, 0.0);
    until(&mut scene, 4.0, |scene| scene[leader].position().z < -11.0);
}
