//! What the check of a mission finds.

use flank_testing::stealth::{door, partition};

use super::*;

/// A vault behind a door that needs a keycard, which lies at some Z.
fn heist(card_z: f32) -> Scenario {
    let (mut scene, hero) = with_player();
    go(&mut scene, hero, [0.0, 0.0, 8.0]);
    partition(&mut scene);
    for [from, to] in [
        [[-21.0, 0.0, -21.0], [-20.0, 3.0, 0.0]],
        [[20.0, 0.0, -21.0], [21.0, 3.0, 0.0]],
        [[-21.0, 0.0, -21.0], [21.0, 3.0, -20.0]],
    ] {
        scene.wall(from, to, "concrete");
    }
    let door = door(&mut scene);
    scene.apply(Command::LockMover(door.clone(), true));
    switch(&mut scene, "Reader", [1.0, 1.2, 0.3], |it| {
        (it.required_item, it.mover) = (Some("keycard".into()), Some(door))
    });
    keycard(&mut scene, "Card", [5.0, 0.0, card_z]);
    objective(&mut scene, "Vault", Kind::Reach, |it| {
        it.position = Vec3::Z * -10.0
    });
    scene.step(1);
    scene
}

#[test]
fn a_key_before_its_lock_is_fine_and_one_behind_it_is_not() {
    let scene = heist(6.0);
    let before = scene.sim.state_hash();
    assert_eq!(
        (scene.sim.check_mission(), scene.sim.state_hash()),
        (vec![], before)
    );
    assert_eq!(
        heist(-6.0).sim.check_mission(),
        [Fault::Unreachable("Vault".into(), Vec3::Z * -10.0)]
    );
}

#[test]
fn it_names_what_is_missing() {
    let mut scene = heist(6.0);
    objective(&mut scene, "Cards", Kind::Collect, |it| {
        (it.item, it.count) = (Some("keycard".into()), 2)
    });
    objective(&mut scene, "Empty", Kind::Any, |_| {});
    objective(&mut scene, "Hack", Kind::Use, |it| {
        it.targets = vec!["Card".into()]
    });
    objective(&mut scene, "Later", Kind::Survive, |it| {
        it.starts_by_itself = false
    });
    trigger(&mut scene, "Fall", Condition::Death, vec![], |_| {});
    let expected = [
        Fault::NoItem("Cards".into(), "keycard".into()),
        Fault::NoParts("Empty".into()),
        Fault::NoTarget("Hack".into(), "Card".into()),
        Fault::Lacks("Later".into(), "seconds".into()),
        Fault::NeverStarts("Later".into()),
        Fault::Lacks("Fall".into(), "target".into()),
    ];
    assert_eq!(scene.sim.check_mission(), expected);
}

#[test]
fn waves_that_never_come_or_never_end_cannot_be_eliminated() {
    use flank::combat_ai::Spawner;
    for (waves, starts, faults) in [(2, true, 0), (0, true, 1), (2, false, 1)] {
        let (mut scene, _) = with_player();
        let key = place(
            &mut scene,
            "Waves",
            Fixture::new(tuned(|it: &mut Spawner| {
                (it.waves, it.starts_by_itself) = (waves, starts)
            })),
        );
        let goal = objective(&mut scene, "Beat", Kind::Eliminate, |it| {
            it.targets = vec![key.clone()]
        });
        assert_eq!(
            scene.sim.check_mission(),
            vec![Fault::Endless(goal, key); faults]
        );
    }
}
