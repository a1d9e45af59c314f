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
