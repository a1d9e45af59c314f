//! The objectives, the triggers, the director, the weather and the difficulty of a soak. None of them ends the mission.

use flank::Fixture;
use flank::ai::Weather;
use flank::combat_ai::WaveEntry;
use flank::kit::{Scenario, tuned};
use flank::missions::{
    Action, ActionKind, Condition, Difficulty, Directive, Director, Objective, ObjectiveKind,
    Trigger,
};

use super::rng::Rng;
use super::yard::{self, Yard};

pub fn lay_out(scene: &mut Scenario, yard: &Yard, entries: Vec<WaveEntry>, rng: &mut Rng) {
    use {ActionKind::*, ObjectiveKind::*};
    let director = tuned(|it: &mut Director| {
        (
            it.entries,
            it.max_alive,
            it.least_distance,
            it.starts_by_itself,
        ) = (entries, 1, 5.0, false);
    });
    yard::place(scene, "director", Fixture::new(director));
    let weather = tuned(|it: &mut Weather| {
        (it.rain, it.fog, it.day_seconds) = (rng.between(0.0, 1.0), rng.between(0.0, 1.0), 60.0)
    });
    yard::place(scene, "weather", Fixture::new(weather));
    let difficulty = tuned(|it: &mut Difficulty| {
        for scale in [
            &mut it.perception_scale,
            &mut it.aim_error_scale,
            &mut it.taken_damage_scale,
            &mut it.supply_scale,
        ] {
            *scale = rng.between(0.5, 2.0);
        }
    });
    scene.apply(Directive::SetDifficulty(difficulty).into());
    for number in 0..4 {
        let key = format!("objective{number}");
        let objective = tuned(|it: &mut Objective| {
            (it.kind, it.position) = (
                rng.pick(&[
                    Reach, Extract, Eliminate, Survive, StayUnseen, Capture, Clear,
                ]),
                yard.spot(rng),
            );
            (it.seconds, it.radius, it.is_optional) =
                (rng.between(0.5, 20.0), rng.between(2.0, 8.0), true);
        });
        yard::place(scene, &key, Fixture::new(objective));
        let action = tuned(|it: &mut Action| {
            (it.kind, it.seconds, it.position) = (
                rng.pick(&[Start, Stop, AddToFlag, Cutscene, Crush]),
                0.5,
                yard.spot(rng),
            );
            (it.target, it.flag) = (Some("director".into()), Some("count".into()));
        });
        let trigger = tuned(|it: &mut Trigger| {
            it.condition = rng.pick(&[
                Condition::Area,
                Condition::Alarm,
                Condition::ObjectiveDone,
                Condition::Time,
            ]);
            (it.position, it.target, it.seconds) = (
                yard.spot(rng),
                Some(key.as_str().into()),
                rng.between(5.0, 30.0),
            );
            (it.actions, it.repeats) = (vec![action], rng.one_in(2));
        });
        yard::place(scene, &format!("trigger{number}"), Fixture::new(trigger));
    }
}
