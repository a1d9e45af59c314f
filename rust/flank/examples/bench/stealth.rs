//! The benchmarks of stealth.

use std::cell::Cell;

use flank::ai::{Perception, PerceptionDefinition, PerceptionSettings};
use flank::kit::checked;
use flank::prelude::*;
use flank::stealth::*;
use serde::Serialize;

use super::*;

thread_local!(static MOVED: Cell<Instant> = Cell::new(Instant::now()));

/// Notes when movement is over. All that follows in a tick is perception.
#[derive(Clone, Serialize, Deserialize)]
struct Stopwatch;

impl System for Stopwatch {
    const NAME: &'static str = "stopwatch";
    const STAGE: Stage = Stage::AfterMovement;
    type Command = ();

    fn step(&mut self, _: &mut Context) {
        MOVED.set(Instant::now());
    }

    fn apply(&mut self, (): ()) -> Result<(), Invalid> {
        Ok(())
    }
}

/// The guards and the targets of `tests/bench/perception_stock.gd`. Every guard thinks in every tick.
pub fn perception(load: &Workload) -> Result<Value, CommandError> {
    let mut scene = load.level();
    scene.sim.add_system(Stopwatch)?;
    scene.apply(Command::Configure(checked(tuned(
        |settings: &mut Settings| {
            settings.rewind_seconds = 0.0;
            settings
                .custom_mut::<PerceptionSettings>()
                .thoughts_per_second = 60.0;
            settings
                .custom_mut::<PerceptionSettings>()
                .distant_thoughts_per_second = 60.0;
        },
    ))));
    // Godot's side neither hears, nor touches, nor tells allies.
    let watcher = tuned(|watcher: &mut ActorDefinition| {
        watcher.set::<Perception>(Some(tuned(|senses: &mut PerceptionDefinition| {
            (
                senses.hearing_weight,
                senses.touch_weight,
                senses.tell_radius,
            ) = (0.0, 0.0, 0.0);
        })));
    });
    let guards: Vec<_> = load
        .starts
        .iter()
        .map(|feet| scene.spawn(watcher.clone(), *feet))
        .collect();
    let targets: Vec<_> = load
        .ends
        .iter()
        .map(|anchor| scene.target(*anchor))
        .collect();
    let (mut passes, mut ticks, mut sightings) = (Vec::new(), Vec::new(), 0);
    for tick in 0..WARM_UP + TICKS {
        let seconds = (tick as f32 - WARM_UP as f32) / 60.0;
        for (number, (id, anchor)) in targets.iter().zip(&load.ends).enumerate() {
            let place = *anchor + Quat::from_rotation_y(seconds + number as f32) * Vec3::X * 2.0;
            scene.change(*id, Change::Follow(Pose::at(place)));
        }
        for ((id, feet), facing) in guards.iter().zip(&load.starts).zip(&load.wishes) {
            let yaw = (-facing.x).atan2(-facing.z) - 0.7 * (tick + 1) as f32 / 60.0;
            scene.change(
                *id,
                Change::Follow(Pose::at(*feet).turned(yaw.to_degrees())),
            );
        }
        timed(&mut ticks, || drop(black_box(scene.sim.step())));
        passes.push(MOVED.get().elapsed().as_secs_f64());
        let sees = |id: &&ActorId| {
            scene[**id]
                .perception()
                .is_some_and(Perception::has_contact)
        };
        sightings += guards.iter().filter(sees).count() * usize::from(tick >= WARM_UP);
    }
    Ok(json!({
        "pass_ms": summary(&passes, 1e3),
        "tick_ms": summary(&ticks, 1e3),
        "sightings_per_pass": rounded(sightings as f64 / TICKS as f64, 1),
    }))
}

/// Eight schedules of four places each, among the boxes.
pub fn schedules(load: &Workload, count: u32) -> Value {
    let mut scene = load.level();
    let tasks = [Task::Talk, Task::Stand, Task::Sit, Task::Walk];
    let keys: Vec<Key> = (0..8).map(|number| format!("day{number}").into()).collect();
    for (number, key) in keys.iter().enumerate() {
        let around = |turn: f32, radius: f32| {
            Quat::from_rotation_y(turn * std::f32::consts::TAU) * Vec3::X * radius
        };
        let entries = tasks.iter().enumerate().map(|(at, task)| {
            tuned(|entry: &mut Appointment| {
                entry.position = around(number as f32 / 8.0, 50.0) + around(at as f32 / 4.0, 15.0);
                (entry.task, entry.radius, entry.seconds) = (*task, 8.0, 30.0);
            })
        });
        let day = tuned(|day: &mut Schedule| day.appointments = entries.collect());
        scene.apply(Command::SetFixture(key.clone(), Some(Fixture::new(day))));
    }
    let crowd = tuned(|crowd: &mut CrowdDefinition| (crowd.count, crowd.schedules) = (count, keys));
    scene.apply(Command::SetFixture(
        "crowd".into(),
        Some(Fixture::new(crowd)),
    ));
    // By the end of the first half minute, everyone has set out for a new place.
    let mut ticks = Vec::new();
    for _ in 0..1800 + TICKS {
        timed(&mut ticks, || drop(black_box(scene.sim.step())));
    }
    let crowd = "crowd".into();
    let people = scene.sim.people(&crowd, 0.0);
    let walking = people
        .filter(|person| person.activity == Activity::Walking)
        .count();
    json!({"tick_ms": summary(&ticks, 1e3), "walking": walking})
}
