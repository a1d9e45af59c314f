//! A game's own weapons and ways of moving, written as hooks.

use flank::kit::{Match, Scenario, checked};
use flank::net::Conditions;
use flank::*;

fn gunner() -> ActorDefinition {
    let mut actor = ActorDefinition::soldier();
    let mut rifle = WeaponDefinition::clone(&actor.weapons[0].1);
    (rifle.has_hooks, rifle.slots) = (true, vec![("charge".into(), Value::Float(0.0))]);
    actor.weapons[0].1 = checked(rifle);
    actor
}

/// Charges for up to a second while the trigger is held, and fires with up to twice the damage when it is let go.
fn charge_rifle(sim: &mut Sim, call: &HookCall) {
    let actor = sim.actor(call.actor).unwrap();
    let (Hook::WeaponTick, Some(&Value::Float(charge))) = (call.hook, actor.slot("charge")) else {
        return;
    };
    let is_held = actor.intent().is_trigger_held();
    let next = if is_held {
        (charge + 1.0 / 60.0).min(1.0)
    } else {
        0.0
    };
    let changes = [
        if is_held || charge == 0.0 {
            Change::HoldFire
        } else {
            Change::Fire(1.0 + charge)
        },
        Change::SetSlot("charge".into(), Value::Float(next)),
        Change::SetGauge(call.name.clone(), next),
    ];
    let key = sim.actor_key(call.actor).unwrap().clone();
    for change in changes {
        sim.apply(Command::Actor(key.clone(), change)).unwrap();
    }
}

#[test]
fn a_charge_rifle_uses_ordinary_ammunition_and_is_predicted() {
    let mut scene = Scenario::new();
    let target = scene.target([0.0, 0.0, -4.0]);
    let mut game = Match::new(scene);
    game.hooks = charge_rifle;
    let id = game.join(Conditions::AVERAGE, gunner(), [0.0; 3]);
    game.run(3.0);
    let corrections = |game: &Match| {
        game.players[0]
            .client
            .stats(&game.players[0].scene.sim)
            .corrections
    };
    let before = corrections(&game);
    let intent = game.players[0].intent();
    intent.set_look([0.0, -6.0]).unwrap();
    intent.pull_trigger_as_seen();
    game.run(1.5);
    let gauge = game.players[0].actor().weapon().unwrap().gauge();
    assert_eq!((gauge, game.scene.shots(id).count()), (1.0, 0));
    game.players[0].intent().release_trigger();
    game.run(1.0);
    let rifle = game.scene[id].weapon().unwrap();
    assert_eq!(
        (game.scene[target].health(), rifle.ammo(), rifle.gauge()),
        (30.0, rifle.definition().magazine_size - 1, 0.0)
    );
    assert_eq!(corrections(&game), before);
}

#[test]
fn a_weapon_is_told_of_each_round_and_of_being_put_away() {
    let mut scene = Scenario::new();
    let mut actor = gunner();
    actor.weapons.truncate(1);
    actor
        .weapons
        .push(("pistol".into(), WeaponDefinition::preset("pistol").unwrap()));
    let id = scene.spawn(actor, [0.0; 3]);
    scene.intent(id).pull_trigger();
    let mut calls = Vec::new();
    for tick in 0..120 {
        if tick == 20 {
            scene.intent(id).release_trigger();
            scene.intent(id).equip(1);
        }
        scene
            .events
            .extend(scene.sim.step_with(None, |_, call| calls.push(call.hook)));
    }
    let count = |hook| calls.iter().filter(|call| **call == hook).count();
    assert!(scene.shots(id).count() > 1);
    assert_eq!(
        (count(Hook::WeaponFired), count(Hook::WeaponPutAway)),
        (scene.shots(id).count(), 1)
    );
    assert_eq!(calls.last(), Some(&Hook::WeaponPutAway));
}

#[test]
fn an_automatic_ability_begins_by_itself_flies_its_actor_and_ends_itself() {
    let mut hover = AbilityDefinition::new("hover");
    (
        hover.has_hooks,
        hover.is_automatic,
        hover.duration_seconds,
        hover.cooldown_seconds,
    ) = (true, true, 60.0, 100.0);
    let mut scene = Scenario::new();
    let id = scene.shooter([0.0; 3]);
    scene.retune(id, |actor| actor.abilities = vec![checked(hover)]);
    let key = scene.key(id);
    let (mut highest, mut ends) = (0.0_f32, 0);
    for _ in 0..240 {
        scene.sim.step_with(None, |sim, call| {
            let is_up = sim.actor(id).unwrap().position().y >= 2.0;
            let change = if is_up {
                Change::EndAbility(call.name.clone())
            } else {
                Change::Fly(Vec3::Y * 2.0)
            };
            ends += u32::from(call.hook == Hook::AbilityEnd);
            if call.hook == Hook::AbilityTick {
                sim.apply(Command::Actor(key.clone(), change)).unwrap();
            }
        });
        highest = highest.max(scene[id].position().y);
    }
    assert!((2.0..2.3).contains(&highest), "{highest}");
    assert_eq!((ends, scene[id].is_on_floor()), (1, true));
}
