//! Objectives and triggers for tests.

use flank::combat_ai::{Enemy, WaveEntry};
use flank::kit::{Scenario, checked, tuned};
use flank::missions::*;
use flank::{Fixture, Key, Vec3};

use crate::stealth::place;

/// One whose key has a slash is a part of the one before that.
pub fn objective(
    scene: &mut Scenario,
    key: &str,
    kind: ObjectiveKind,
    change: impl FnOnce(&mut Objective),
) -> Key {
    let parent = key.rsplit_once('/').map(|(parent, _)| parent.into());
    let order = scene.sim.fixtures().count() as u32;
    let mut objective =
        tuned(|it: &mut Objective| (it.kind, it.parent, it.order) = (kind, parent, order));
    change(&mut objective);
    place(scene, key, Fixture::new(objective))
}

/// An empty target is none.
pub fn action(kind: ActionKind, target: &str, change: impl FnOnce(&mut Action)) -> Action {
    let mut action = tuned(|it: &mut Action| {
        (it.kind, it.target) = (kind, (!target.is_empty()).then(|| target.into()))
    });
    change(&mut action);
    action
}

pub fn trigger(
    scene: &mut Scenario,
    key: &str,
    condition: Condition,
    actions: Vec<Action>,
    change: impl FnOnce(&mut Trigger),
) -> Key {
    let mut trigger = tuned(|it: &mut Trigger| (it.condition, it.actions) = (condition, actions));
    change(&mut trigger);
    place(scene, key, Fixture::new(trigger))
}

/// Nine blocks 12 m wide with streets between them, beside the origin, and a director of riflemen and dogs.
pub fn town(scene: &mut Scenario, change: impl FnOnce(&mut Director)) -> Key {
    for block in 0..9_u8 {
        let corner = Vec3::new(
            f32::from(block % 3) * 17.0 - 14.5,
            0.0,
            f32::from(block / 3) * 17.0 - 31.5,
        );
        scene.wall(corner, corner + Vec3::new(12.0, 4.0, 12.0), "concrete");
    }
    let entry = |enemy: Enemy| {
        tuned(|it: &mut WaveEntry| (it.enemy, it.count) = (checked(enemy.definition()), 1))
    };
    let mut director =
        tuned(|it: &mut Director| it.entries = [Enemy::Rifleman, Enemy::Dog].map(entry).into());
    change(&mut director);
    place(scene, "Director", Fixture::new(director))
}

/// A mission that plays itself in 12 s: a wait, a cutscene, a flag that is counted up, and a director that starts.
pub fn siege() -> Scenario {
    use ActionKind::*;
    let mut scene = Scenario::new();
    town(&mut scene, |it| it.starts_by_itself = false);
    place(&mut scene, "Operation", Fixture::new(Operation::default()));
    objective(&mut scene, "Hold", ObjectiveKind::InOrder, |_| {});
    objective(&mut scene, "Hold/Wait", ObjectiveKind::Survive, |it| {
        it.seconds = 2.0
    });
    objective(&mut scene, "Hold/Last", ObjectiveKind::Survive, |it| {
        it.seconds = 9.0
    });
    let opening = vec![
        action(Cutscene, "", |it| it.seconds = 1.0),
        action(Start, "Director", |_| {}),
    ];
    trigger(
        &mut scene,
        "Opening",
        Condition::ObjectiveDone,
        opening,
        |it| it.target = Some("Hold/Wait".into()),
    );
    let tally = vec![action(AddToFlag, "", |it| it.flag = Some("minutes".into()))];
    trigger(&mut scene, "Clock", Condition::Time, tally, |it| {
        (it.seconds, it.repeats) = (2.5, true)
    });
    scene
}
