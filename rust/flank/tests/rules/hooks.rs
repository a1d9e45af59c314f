//! Hooks and slots.

use flank::kit::{Scenario, checked};
use flank::*;

fn dasher(scene: &mut Scenario) -> ActorId {
    let mut dash = AbilityDefinition::new("dash");
    (dash.has_hooks, dash.duration_seconds, dash.cooldown_seconds) = (true, 0.2, 1.0);
    dash.costs = vec![(attribute::STAMINA, 30.0)];
    let id = scene.shooter([0.0; 3]);
    scene.retune(id, |actor| {
        actor.abilities = vec![checked(dash)];
        actor.slots = vec![("speed".into(), Value::Float(0.0))];
    });
    scene.step(1);
    id
}

/// Dashes along X, at a speed that is drawn once.
fn dash(sim: &mut Sim, call: &HookCall) {
    let change = match (call.hook, sim.actor(call.actor).unwrap().slot("speed")) {
        (Hook::Activate, _) => {
            Change::SetSlot("speed".into(), Value::Float(10.0 + call.random().unit()))
        }
        (Hook::AbilityTick, Some(Value::Float(speed))) => Change::Drive(Vec3::X * *speed),
        _ => return,
    };
    sim.apply(Command::Actor(
        sim.actor_key(call.actor).unwrap().clone(),
        change,
    ))
    .unwrap();
}

fn run(scene: &mut Scenario, ticks: u32) -> Vec<Hook> {
    let mut seen = Vec::new();
    for _ in 0..ticks {
        scene.events.extend(scene.sim.step_with(None, |sim, call| {
            seen.push(call.hook);
            dash(sim, call);
        }));
    }
    seen
}

#[test]
fn an_ability_is_asked_activated_ticked_for_its_duration_and_ended() {
    for (rate, ticks) in [(30, 6), (60, 12), (125, 25)] {
        let mut scene = Scenario::at_rate(rate);
        let id = dasher(&mut scene);
        scene.intent(id).activate(0).unwrap();
        let seen = run(&mut scene, ticks + 1);
        let expected = [
            vec![Hook::CanActivate, Hook::Activate],
            vec![Hook::AbilityTick; ticks as usize],
            vec![Hook::AbilityEnd],
        ];
        assert_eq!(seen, expected.concat());
        assert!(
            (2.0..2.6).contains(&scene[id].position().x),
            "{}",
            scene[id].position()
        );
    }
}

#[test]
fn a_veto_costs_nothing() {
    let mut scene = Scenario::new();
    let id = dasher(&mut scene);
    let veto = Command::Actor(scene.key(id), Change::Veto("dash".into(), "tired".into()));
    scene.intent(id).activate(0).unwrap();
    let events: Vec<_> = scene
        .sim
        .step_with(None, |sim, _| sim.apply(veto.clone()).unwrap())
        .collect();
    assert_eq!(events, [Event::Vetoed(id, "dash".into(), "tired".into())]);
    assert_eq!(
        (
            scene[id].attribute(attribute::STAMINA),
            scene[id].cooldown("dash")
        ),
        (Some(100.0), 0.0)
    );
}

#[test]
fn a_dash_repeats_from_any_tick_after_a_load_and_when_its_actor_is_stepped_alone() {
    for middle in 0..14 {
        let mut scene = Scenario::new();
        let id = dasher(&mut scene);
        scene.intent(id).activate(0).unwrap();
        run(&mut scene, middle);
        let (saved, snapshot) = (scene.sim.save(), scene[id].clone());
        run(&mut scene, 20);
        let (hash, position) = (scene.sim.state_hash(), scene[id].position());
        scene.sim.load(&saved).unwrap();
        run(&mut scene, 20);
        assert_eq!(scene.sim.state_hash(), hash);
        scene.sim.restore_actor(id, &snapshot);
        (0..20).for_each(|_| drop(scene.sim.step_with(Some(id), dash)));
        assert_eq!(scene[id].position(), position);
    }
}

fn burning() -> Checked<EffectDefinition> {
    let mut effect = EffectDefinition::new("burning", EffectKind::Periodic);
    (
        effect.has_hooks,
        effect.duration_seconds,
        effect.period_seconds,
    ) = (true, 1.0, 0.5);
    checked(effect)
}

#[test]
fn an_effect_starts_once_and_a_save_keeps_a_start_that_is_due() {
    let mut scene = Scenario::new();
    let id = scene.target([0.0; 3]);
    scene.change(id, Change::ApplyEffect(burning()));
    scene.change(id, Change::ApplyEffect(burning()));
    let saved = scene.sim.save();
    scene.sim.load(&saved).unwrap();
    assert_eq!(
        run(&mut scene, 90),
        [
            Hook::EffectStart,
            Hook::EffectPeriod,
            Hook::EffectPeriod,
            Hook::EffectEnd
        ]
    );
}

#[test]
fn death_ends_abilities_and_effects() {
    let mut scene = Scenario::new();
    let id = dasher(&mut scene);
    scene.change(id, Change::ApplyEffect(burning()));
    scene.intent(id).activate(0).unwrap();
    run(&mut scene, 3);
    scene.change(id, Change::Damage(Damage::new(500.0)));
    assert_eq!(run(&mut scene, 60), [Hook::EffectEnd, Hook::AbilityEnd]);
}

#[test]
fn an_effect_that_keeps_applying_itself_cannot_hang_a_tick() {
    let mut scene = Scenario::new();
    let (id, mut echo) = (
        scene.target([0.0; 3]),
        EffectDefinition::new("echo", EffectKind::Instant),
    );
    echo.has_hooks = true;
    let again = Command::Actor(scene.key(id), Change::ApplyEffect(checked(echo)));
    scene.apply(again.clone());
    for _ in 0..10 {
        let mut calls = 0;
        scene.sim.step_with(None, |sim, _| {
            calls += 1;
            (0..3).for_each(|_| sim.apply(again.clone()).unwrap());
        });
        assert!((1..=512).contains(&calls), "{calls}");
    }
}

#[test]
fn a_slot_keeps_its_type_and_starts_again_with_a_new_life() {
    let mut scene = Scenario::new();
    let id = dasher(&mut scene);
    for (value, complaint) in [
        (
            Value::Bool(true),
            "speed is given a bool, but must be a float",
        ),
        (Value::Float(f32::NAN), "speed is NaN"),
    ] {
        let error = scene
            .sim
            .apply(Command::Actor(
                scene.key(id),
                Change::SetSlot("speed".into(), value),
            ))
            .unwrap_err();
        assert!(error.to_string().starts_with(complaint), "{error}");
    }
    scene.change(id, Change::SetSlot("speed".into(), Value::Int(3)));
    scene.retune(id, |actor| {
        actor.slots.insert(0, ("other".into(), Value::Int(1)))
    });
    assert_eq!(scene[id].slot("speed"), Some(&Value::Float(3.0)));
    scene.change(id, Change::Respawn(Vec3::ZERO));
    assert_eq!(scene[id].slot("speed"), Some(&Value::Float(0.0)));
}
