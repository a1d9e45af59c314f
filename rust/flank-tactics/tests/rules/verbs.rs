//! What each verb does to guards.

use super::*;

/// A specialist 6 m behind a guard.
fn pair() -> (Scenario, ActorId, ActorId) {
    let mut scene = Scenario::new();
    let ids = (
        specialist(&mut scene, [0.0, 0.0, 6.0]),
        guard(&mut scene, [0.0; 3]),
    );
    direct(&mut scene, Directive::Join("#0.0".into(), 0));
    scene.step(6);
    (scene, ids.0, ids.1)
}

fn throw(scene: &mut Scenario, id: ActorId, verb: &str, at: [f32; 3]) {
    carry_out(scene, order(scene, id, Distraction).verb(verb).at(at));
}

fn use_on(scene: &mut Scenario, id: ActorId, verb: &str, target: ActorId) {
    carry_out(scene, against(scene, id, Distraction, target).verb(verb));
}

fn duty(scene: &Scenario, id: ActorId) -> Duty {
    scene[id].guard().unwrap().duty()
}

#[test]
fn a_coin_turns_those_who_hear_it_for_a_while() {
    let (mut scene, id, near) = pair();
    let far = guard(&mut scene, [-12.0, 0.0, 0.0]);
    throw(&mut scene, id, "coin", [3.0, 0.0, 0.0]);
    scene.run(1.0);
    close(scene[near].figure().yaw, -90.0, 2.0);
    close(
        scene[near].position().length() + scene[far].figure().yaw,
        0.0,
        0.05,
    );
    scene.run(6.0);
    close(scene[near].figure().yaw, 0.0, 2.0);
    assert_eq!(mind(&scene, near).awareness(), Awareness::Calm);
}

#[test]
fn a_whistle_draws_a_guard_to_where_it_was_made() {
    let (mut scene, id, guard) = pair();
    throw(&mut scene, id, "whistle", [50.0; 3]);
    scene.change(id, Change::Teleport([0.0, 0.0, 90.0].into()));
    until(&mut scene, 8.0, |scene| scene[guard].position().z > 4.5);
    until(&mut scene, 15.0, |scene| scene[guard].position().z < 0.5);
}

#[test]
fn perfume_cuts_sight_short_until_it_wears_off() {
    let (mut scene, id, guard) = pair();
    throw(&mut scene, id, "perfume", [0.0, 0.0, 1.0]);
    scene.change(id, Change::Teleport([0.0, 0.0, -6.0].into()));
    scene.run(7.5);
    assert!(scene[guard].has_tag("state.dazzled") && mind(&scene, guard).suspicion() == 0.0);
    until(&mut scene, 1.0, |scene| mind(scene, guard).has_contact());
}

#[test]
fn a_lasso_pulls_a_guard_over_and_leaves_him_bound() {
    let (mut scene, id, guard) = pair();
    use_on(&mut scene, id, "lasso", guard);
    scene.run(5.0);
    assert!(scene[guard].is_unconscious());
    close(scene[guard].position().z, 4.5, 0.1);
}

#[test]
fn a_stone_stuns_a_guard_who_then_looks_for_the_thrower_unless_he_is_taken_down() {
    let (mut scene, id, guard) = pair();
    use_on(&mut scene, id, "stone", guard);
    let mut other = scene.clone();
    carry_out(&mut other, against(&scene, id, Takedown, guard));
    assert!(!other[guard].is_alive());
    scene.change(id, Change::Teleport([0.0, 0.0, -3.0].into()));
    scene.run(3.5);
    assert_eq!(mind(&scene, guard).suspicion(), 0.0);
    scene.change(id, Change::Teleport([0.0, 0.0, -90.0].into()));
    until(&mut scene, 1.0, |scene| {
        duty(scene, guard) == Duty::Investigate
    });
    until(&mut scene, 6.0, |scene| scene[guard].position().z > 3.0);
}

#[test]
fn a_controlled_guard_takes_orders_against_his_own_side_for_a_while() {
    let (mut scene, id, puppet) = pair();
    let comrade = guard(&mut scene, [0.0, 0.0, -9.0]);
    let betrayal = against(&scene, puppet, Takedown, comrade);
    assert_eq!(
        refusal_of(&mut scene, Directive::Queue(betrayal.clone())),
        "not-member"
    );
    use_on(&mut scene, id, "mind_control", puppet);
    let lasso = Directive::Queue(against(&scene, puppet, Distraction, comrade).verb("lasso"));
    assert_eq!(refusal_of(&mut scene, lasso), "unknown-verb");
    carry_out(&mut scene, betrayal);
    assert!(!scene[comrade].is_alive() && scene.sim.alarm(1).is_none());
    let march = order(&scene, puppet, Move)
        .verb("sneak")
        .at([0.0, 0.0, -90.0]);
    assert_eq!(attempt(&mut scene, march), "not-member");
    scene.run(1.0);
    assert!(
        !scene[puppet].has_tag("state.controlled") && scene[puppet].stance() == Stance::Standing
    );
    let again = Directive::Queue(against(&scene, id, Distraction, puppet).verb("mind_control"));
    assert_eq!(refusal_of(&mut scene, again), "no-charges");
}

#[test]
fn one_guard_fetches_a_decoy_boot_that_he_sees() {
    let (mut scene, id, first) = pair();
    let second = guard(&mut scene, [1.5, 0.0, 0.0]);
    throw(&mut scene, id, "decoy_boot", [0.0, 0.0, 4.0]);
    scene.run(3.0);
    assert_eq!(duty(&scene, first), Duty::Routine, "it lies behind him");
    scene.change(id, Change::Teleport([-9.0, 0.0, -3.0].into()));
    throw(&mut scene, id, "decoy_boot", [-2.0, 0.0, -6.0]);
    scene.change(id, Change::Teleport([0.0, 0.0, 90.0].into()));
    until(&mut scene, 6.0, |scene| scene[first].position().z < -4.5);
    assert_eq!(duty(&scene, second), Duty::Routine);
    until(&mut scene, 8.0, |scene| scene.sim.party().lures.len() == 1);
}

#[test]
fn a_body_decoy_starts_a_search_and_no_alarm() {
    let (mut scene, id, guard) = pair();
    scene.change(id, Change::Teleport([-7.5, 0.0, -5.0].into()));
    throw(&mut scene, id, "body_decoy", [-5.0, 0.0, -6.0]);
    scene.change(id, Change::Teleport([0.0, 0.0, 90.0].into()));
    until(&mut scene, 1.0, |scene| duty(scene, guard) == Duty::Search);
    until(&mut scene, 6.0, |scene| scene[guard].position().x < -3.0);
    scene.run(30.0);
    assert!(!incidents(&scene).any(|incident| matches!(incident, StealthEvent::AlarmRaised(..))));
}

#[test]
fn an_order_waits_for_its_verb_to_cool_down() {
    let (mut scene, id, _) = pair();
    throw(&mut scene, id, "coin", [0.0, 0.0, 9.0]);
    let (again, tick) = (
        order(&scene, id, Distraction)
            .verb("coin")
            .at([0.0, 0.0, 9.0]),
        scene.sim.tick(),
    );
    assert_eq!(
        refusal_of(&mut scene, Directive::Plan(again.clone())),
        "cooldown"
    );
    carry_out(&mut scene, again);
    close((scene.sim.tick() - tick) as f32 / 60.0, 4.15, 0.1);
    scene.run(5.0);
    let twice = Directive::Plan(
        order(&scene, id, Distraction)
            .verb("coin")
            .at([0.0, 0.0, 9.0]),
    );
    assert_eq!(
        [twice.clone(), twice].map(|plan| refusal_of(&mut scene, plan)),
        ["", "cooldown"]
    );
}

#[test]
fn a_custom_verb_runs_its_abilitys_hooks_which_can_refuse_it() {
    for (vetoes, reason) in [(false, ""), (true, "squeamish")] {
        let (mut scene, id, guard) = pair();
        let mut hex = AbilityDefinition::new("hex");
        hex.has_hooks = true;
        let verb = tuned(|verb: &mut Verb| {
            (
                verb.ability,
                verb.custom_kind,
                verb.needs_target,
                verb.charges,
            ) = (Some("hex".into()), 3, true, 1)
        });
        scene.retune(id, |actor| {
            actor.abilities = vec![checked(hex)];
            actor.set::<Specialist>(Some(checked(tuned(|skills: &mut SpecialistDefinition| {
                skills.verbs = vec![checked(verb.clone())]
            }))));
        });
        let order = scene
            .sim
            .queue_order(against(&scene, id, Custom(3), guard))
            .unwrap();
        for _ in 0..30 {
            scene.events.extend(scene.sim.step_with(None, |sim, call| {
                let order = sim.running_order(call.actor).cloned();
                match (call.hook, order) {
                    (Hook::CanActivate, Some(order)) if vetoes => sim
                        .apply(Command::Actor(
                            order.actor,
                            Change::Veto("hex".into(), "squeamish".into()),
                        ))
                        .unwrap(),
                    (Hook::Activate, Some(order)) => sim
                        .apply(Command::Actor(
                            order.target.unwrap(),
                            Change::Damage(Damage::new(1e3)),
                        ))
                        .unwrap(),
                    _ => {}
                }
            }));
        }
        assert_eq!(
            (ending(&scene, order), scene[guard].is_alive()),
            (Some(reason), vetoes)
        );
        assert_eq!(
            scene.sim.party().stock(&scene.key(id), &verb).0,
            Some(vetoes.into())
        );
    }
}

#[test]
fn a_crowd_turns_to_a_coin_and_panics_at_a_body_decoy() {
    let mut scene = Scenario::new();
    let id = specialist(&mut scene, [0.0, 0.0, 7.0]);
    let key =
        flank_testing::stealth::crowd(&mut scene, |crowd| (crowd.count, crowd.radius) = (8, 1.5));
    scene.step(6);
    let coin = Vec3::new(3.5, 0.0, 1.0);
    throw(&mut scene, id, "coin", coin.into());
    scene.run(1.5);
    for person in scene.sim.people(&key, 0.0) {
        let ahead = Quat::from_rotation_y(person.yaw_degrees.to_radians()) * Vec3::NEG_Z;
        assert!(ahead.dot((coin - person.position).normalize()) > 0.95);
    }
    let has_panicked =
        |scene: &Scenario| incidents(scene).any(|it| matches!(it, StealthEvent::PanicStarted(_)));
    assert!(!has_panicked(&scene));
    throw(&mut scene, id, "body_decoy", coin.into());
    until(&mut scene, 1.0, has_panicked);
}

#[test]
fn perfume_and_a_stone_blind_a_camera_and_a_body_decoy_makes_it_suspicious() {
    use flank::ai::Perception;
    let mut scene = Scenario::new();
    let id = specialist(&mut scene, [0.0, 0.0, 6.0]);
    let camera = tuned(|camera: &mut ActorDefinition| {
        camera.team = 1;
        camera.tuning_mut::<Perception>().is_electronic = true;
    });
    let camera = scene.spawn(camera, [0.0; 3]);
    scene.step(6);
    let suspects = ["coin", "perfume", "stone"].map(|verb| {
        let mut scene = scene.clone();
        match verb {
            "stone" => use_on(&mut scene, id, verb, camera),
            _ => throw(&mut scene, id, verb, [0.0, 0.0, 1.0]),
        }
        scene.change(id, Change::Teleport([0.0, 0.0, -6.0].into()));
        scene.run(1.5);
        mind(&scene, camera).has_contact()
    });
    assert_eq!(suspects, [true, false, false]);
    throw(&mut scene, id, "body_decoy", [-2.0, 0.0, -4.0]);
    until(&mut scene, 1.0, |scene| {
        mind(scene, camera).suspicion() > 0.5
    });
}
