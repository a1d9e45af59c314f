//! The benchmark of objectives and triggers.

use flank::kit::{Scenario, tuned};
use flank::missions::{Condition, Objective, ObjectiveKind, Operation, Trigger};
use flank::{Command, Fixture};

use super::*;

/// Half are objectives and half are triggers, all active, of mixed kinds. Four players walk among them, and a flag changes each second.
/// The figure is the whole tick, with the players' own movement.
pub fn watch(count: u16) -> Value {
    use {Condition::*, ObjectiveKind::*};
    let mut scene = Scenario::new();
    let players = [0.0, 2.0, 4.0, 6.0].map(|x| scene.shooter([x, 0.0, 0.0]));
    let target = scene.target([0.0, 0.0, 9.0]);
    let target = scene.key(target);
    scene.apply(Command::SetFixture(
        "Operation".into(),
        Some(Fixture::new(Operation::default())),
    ));
    for number in 0..count {
        let position = Vec3::new(
            f32::from(number % 40) * 4.0 + 12.0,
            0.0,
            f32::from(number / 40) * -4.0,
        );
        let turn = usize::from(number / 2) % 5;
        let fixture = if number % 2 == 0 {
            Fixture::new(tuned(|it: &mut Objective| {
                (it.kind, it.position, it.seconds) = (
                    [Reach, Eliminate, Survive, Collect, Extract][turn],
                    position,
                    600.0,
                );
                (it.targets, it.item) = (vec![target.clone()], Some("keycard".into()));
            }))
        } else {
            Fixture::new(tuned(|it: &mut Trigger| {
                (it.condition, it.position, it.seconds) =
                    ([Area, Death, Time, Area, Alarm][turn], position, 600.0);
                it.target = Some(target.clone());
            }))
        };
        scene.apply(Command::SetFixture(
            format!("Mission/{number}").into(),
            Some(fixture),
        ));
    }
    players
        .into_iter()
        .for_each(|id| scene.steer(id, [0.0, -1.0]));
    let mut ticks = Vec::new();
    for tick in 0..TICKS {
        scene
            .apply(flank::missions::Directive::SetFlag("second".into(), (tick / 60) as i64).into());
        timed(&mut ticks, || _ = black_box(scene.sim.step().count()));
    }
    let worst = ticks[WARM_UP..].iter().copied().fold(0.0, f64::max);
    json!({"tick_ms": summary(&ticks, 1e3), "worst_tick_ms": rounded(worst * 1e3, 3)})
}
