//! Attributes, tags, effects and abilities.

use flank::kit::{Scenario, checked};
use flank::*;

use flank_testing::support::*;

fn actor(rate: u32) -> (Scenario, ActorId) {
    let mut scene = Scenario::at_rate(rate);
    let id = settled(&mut scene, [0.0; 3]);
    (scene, id)
}

fn apply(scene: &mut Scenario, id: ActorId, effect: &EffectDefinition) {
    scene.change(id, Change::ApplyEffect(checked(effect.clone())));
}

fn armor(scene: &Scenario, id: ActorId) -> f32 {
    scene[id].attribute("armor").unwrap()
}

fn teach(
    scene: &mut Scenario,
    id: ActorId,
    name: &str,
    terms: impl FnOnce(&mut AbilityDefinition),
) {
    let mut ability = AbilityDefinition::new(name);
    terms(&mut ability);
    scene.retune(id, |actor| actor.abilities.push(checked(ability)));
}

fn activate(intent: &mut Intent) {
    intent.activate(0).unwrap();
}

#[test]
fn each_genre_brings_its_attributes() {
    for (genre, has, lacks) in [
        (
            genre::TACTICAL,
            ["suppression", "stamina", "ammo.rifle"],
            "noise",
        ),
        (
            genre::STEALTH,
            ["detection", "disguise", "noise"],
            "stamina",
        ),
        (
            genre::TACTICS,
            ["action_points", "vision", "armor"],
            "disguise",
        ),
    ] {
        let (mut scene, id) = actor(60);
        scene.retune(id, |actor| actor.genres = vec![genre]);
        assert!(has.iter().all(|name| scene[id].attribute(*name).is_some()));
        assert_eq!(
            (scene[id].attribute(lacks), scene[id].health()),
            (None, 100.0)
        );
    }
}

#[test]
fn a_games_own_attribute_stays_within_its_bounds() {
    let (mut scene, id) = actor(60);
    scene.retune(id, |actor| {
        actor
            .attributes
            .push(AttributeDefinition::new("mana", 20.0, 50.0))
    });
    assert_eq!(scene[id].attribute("mana"), Some(20.0));
    for (set, found) in [(80.0, 50.0), (-5.0, 0.0), (7.5, 7.5)] {
        scene.change(id, Change::SetAttribute("mana".into(), set));
        assert_eq!(scene[id].attribute("mana"), Some(found));
    }
}

#[test]
fn a_query_matches_the_tags_under_it() {
    let (mut scene, id) = actor(60);
    scene.intent(id).pull_trigger();
    scene.step(1);
    assert!(scene[id].has_tag("state.weapon") && scene[id].has_tag("state.weapon.firing"));
    assert!(!scene[id].has_tag("state.weapon.reloading") && !scene[id].has_tag("state.weap"));
    for present in [true, false] {
        scene.change(id, Change::SetTag("role.medic".into(), present));
        assert_eq!(scene[id].has_tag("role"), present);
    }
}

#[test]
fn healing_adds_up_to_the_maximum() {
    let (mut scene, id) = actor(60);
    scene.change(id, Change::Damage(Damage::new(50.0)));
    for expected in [80.0, 100.0] {
        apply(
            &mut scene,
            id,
            &effect("heal", EffectKind::Instant, "health", Operation::Add, 30.0),
        );
        assert_eq!(scene[id].health(), expected);
    }
}

#[test]
fn timed_effects_add_then_multiply_and_an_override_wins() {
    let (mut scene, id) = actor(60);
    for (name, operation, value, expected) in [
        ("double", Operation::Multiply, 2.0, 0.0),
        ("plate", Operation::Add, 10.0, 20.0),
        ("fixed", Operation::Override, 3.0, 3.0),
        ("vest", Operation::Add, 5.0, 3.0),
    ] {
        apply(
            &mut scene,
            id,
            &effect(name, EffectKind::Timed, "armor", operation, value),
        );
        assert_eq!(armor(&scene, id), expected);
    }
    scene.change(id, Change::RemoveEffect("fixed".into()));
    assert_eq!(armor(&scene, id), 30.0);
}

#[test]
fn a_timed_effect_grants_its_tag_and_ends_on_time_at_every_rate() {
    for rate in RATES {
        let (mut scene, id) = actor(rate);
        let mut slow = effect(
            "slow",
            EffectKind::Timed,
            "move_speed",
            Operation::Multiply,
            0.5,
        );
        (slow.duration_seconds, slow.granted_tags) = (1.37, vec!["status.slowed".into()]);
        apply(&mut scene, id, &slow);
        head(&mut scene, id, 0.0);
        let took = time_until(&mut scene, |scene| !scene[id].has_tag("status"));
        assert_near!(took, 1.37, dt(&scene));
        assert_near!(scene[id].position().z, -2.3 * 1.37, 0.12);
        assert_eq!(scene[id].attribute("move_speed"), Some(1.0));
    }
}

#[test]
fn a_periodic_effect_acts_as_often_at_every_rate() {
    for rate in RATES {
        for (period, duration, periods) in [(0.1, 1.0, 10.0), (0.01, 0.5, 50.0), (0.3, 0.89, 2.0)] {
            let (mut scene, id) = actor(rate);
            let mut bleed = effect(
                "bleed",
                EffectKind::Periodic,
                "health",
                Operation::Add,
                -1.0,
            );
            (bleed.period_seconds, bleed.duration_seconds) = (period, duration);
            apply(&mut scene, id, &bleed);
            scene.run(2.0);
            assert_eq!(
                scene[id].health(),
                100.0 - periods,
                "{rate} Hz, every {period} s"
            );
        }
    }
}

#[test]
fn an_endless_effect_can_kill_and_ends_with_the_death() {
    let (mut scene, id) = actor(60);
    let mut burn = effect(
        "burn",
        EffectKind::Periodic,
        "health",
        Operation::Add,
        -10.0,
    );
    burn.duration_seconds = 0.0;
    apply(&mut scene, id, &burn);
    assert_near!(
        time_until(&mut scene, |scene| !scene[id].is_alive()),
        10.0,
        0.017
    );
    assert_eq!(scene[id].effects().count(), 0);
    assert_eq!(
        count(&scene, |event| matches!(event, Event::Damaged(..))),
        10
    );
    assert!(
        matches!(scene.events.last(), Some(Event::Died(_, by)) if by.kind.as_str() == "effect")
    );
}

#[test]
fn each_stacking_rule_treats_a_second_application_its_own_way() {
    for (stacking, strength, lasts) in [
        (Stacking::Refresh, 10.0, 5.0),
        (Stacking::Stack, 20.0, 5.0),
        (Stacking::Extend, 10.0, 8.0),
        (Stacking::Ignore, 10.0, 3.0),
    ] {
        let (mut scene, id) = actor(60);
        let mut plate = effect("plate", EffectKind::Timed, "armor", Operation::Add, 10.0);
        plate.stacking = stacking;
        apply(&mut scene, id, &plate);
        scene.run(2.0);
        let outcome = scene.sim.apply(Command::Actor(
            scene.key(id),
            Change::ApplyEffect(checked(plate)),
        ));
        assert_eq!(
            outcome.err(),
            (stacking == Stacking::Ignore).then(|| refusal::ALREADY_ACTIVE.into())
        );
        assert_eq!(armor(&scene, id), strength);
        assert_near!(
            time_until(&mut scene, |scene| armor(scene, id) == 0.0),
            lasts,
            0.017
        );
    }
}

#[test]
fn past_the_most_stacks_the_oldest_starts_again() {
    let (mut scene, id) = actor(60);
    let mut plate = effect("plate", EffectKind::Timed, "armor", Operation::Add, 10.0);
    (plate.stacking, plate.max_stacks) = (Stacking::Stack, 2);
    for _ in 0..3 {
        apply(&mut scene, id, &plate);
        scene.run(1.0);
    }
    let left: Vec<_> = scene[id].effects().map(|(_, left)| left.round()).collect();
    assert_eq!((left, armor(&scene, id)), (vec![4.0, 3.0], 20.0));
}

#[test]
fn suppression_widens_spread_and_is_gone_two_seconds_after_the_last_hit() {
    for rate in RATES {
        for hits in [1, 6] {
            let (mut scene, id) = actor(rate);
            tune_weapon(&mut scene, id, |weapon| weapon.primary.damage = 1.0);
            let victim = scene.shooter([0.0, 0.0, -2.0]);
            scene.aim_at(id, [0.0, 1.1, -2.0]);
            for _ in 0..hits {
                scene.run(0.1);
                tap(&mut scene, id);
            }
            let level = |scene: &Scenario| scene[victim].attribute("suppression").unwrap();
            assert_eq!(level(&scene), if hits == 1 { 25.0 } else { 100.0 });
            assert!(scene[victim].spread_degrees(&scene[victim].weapons()[0]) > 0.6);
            assert_near!(
                time_until(&mut scene, |scene| level(scene) == 0.0),
                2.0,
                dt(&scene)
            );
        }
    }
}

#[test]
fn an_ability_takes_its_cost_grants_its_tags_and_cools_down_at_every_rate() {
    for rate in RATES {
        let (mut scene, id) = actor(rate);
        teach(&mut scene, id, "brace", |ability| {
            ability.costs = vec![("ammo.rifle".into(), 50.0)];
            (ability.cooldown_seconds, ability.duration_seconds) = (1.5, 0.7);
            ability.granted_tags = vec!["status.braced".into()];
            ability.effects = vec![checked(effect(
                "plate",
                EffectKind::Timed,
                "armor",
                Operation::Add,
                10.0,
            ))];
        });
        assert_eq!(scene[id].check_ability("brace"), Ok(0));
        activate(scene.intent(id));
        scene.step(1);
        assert_eq!(scene.events, [Event::Activated(id, "brace".into())]);
        assert_eq!(
            (scene[id].attribute("ammo.rifle"), armor(&scene, id)),
            (Some(40.0), 10.0)
        );
        assert_refused(&scene, id, "cooldown", activate);
        let active = time_until(&mut scene, |scene| !scene[id].has_tag("status.braced"));
        let cooling = time_until(&mut scene, |scene| scene[id].cooldown("brace") == 0.0);
        assert_near!(active, 0.7, dt(&scene));
        assert_near!(active + cooling, 1.5, dt(&scene));
        assert_refused(&scene, id, "cannot-afford", activate);
    }
}

#[test]
fn a_refused_ability_gives_its_reason_and_changes_nothing() {
    type Terms = fn(&mut AbilityDefinition);
    let cases: [(&str, Terms); 5] = [
        ("wrong-genre", |ability| {
            ability.genre = Some(genre::STEALTH)
        }),
        ("missing-tag", |ability| {
            ability.required_tags = vec!["state.cover".into()]
        }),
        ("blocked-by-tag", |ability| {
            ability.blocking_tags = vec!["state.stance".into()]
        }),
        ("cannot-afford", |ability| {
            ability.costs.push(("stamina".into(), 101.0))
        }),
        ("unknown-attribute", |ability| {
            ability.costs.push(("mana".into(), 1.0))
        }),
    ];
    for (reason, terms) in cases {
        let (mut scene, id) = actor(60);
        assert_refused(&scene, id, "unknown-ability", activate);
        teach(&mut scene, id, "dash", |ability| {
            (ability.costs, ability.cooldown_seconds) = (vec![("health".into(), 5.0)], 3.0);
            terms(ability);
        });
        assert_eq!(
            scene[id].check_ability("dash").map_err(Refusal::as_str),
            Err(reason)
        );
        assert_refused(&scene, id, reason, activate);
    }
}

const GUNPLAY: [fn(&mut Intent); 6] = [
    Intent::pull_trigger,
    Intent::reload,
    Intent::enter_cover,
    |intent| intent.begin_aim(2.0).unwrap(),
    |intent| intent.lean = Lean::Left,
    |intent| intent.equip(1),
];

fn two_weapons() -> (Scenario, ActorId) {
    let (mut scene, id) = actor(60);
    scene.retune(id, |actor| {
        actor.weapons.push(("spare".into(), Checked::default()))
    });
    (scene, id)
}

#[test]
fn an_actor_of_another_genre_is_refused_all_gunplay() {
    let (mut scene, id) = two_weapons();
    scene.retune(id, |actor| actor.genres = vec![genre::STEALTH]);
    for press in GUNPLAY {
        assert_refused(&scene, id, "wrong-genre", press);
    }
}

#[test]
fn the_dead_do_nothing_until_they_respawn() {
    let (mut scene, id) = two_weapons();
    tap(&mut scene, id);
    scene.change(id, Change::Damage(Damage::new(500.0)));
    for press in [
        Intent::pull_trigger,
        Intent::reload,
        Intent::jump,
        Intent::enter_cover,
    ] {
        assert_refused(&scene, id, "dead", press);
    }
    head(&mut scene, id, 0.0);
    scene.run(1.0);
    assert_eq!(scene[id].position(), Vec3::ZERO);
    scene.change(id, Change::Respawn(Vec3::X));
    assert_eq!(
        (
            scene[id].health(),
            scene[id].weapons()[0].ammo(),
            scene[id].position()
        ),
        (100.0, 30, Vec3::X)
    );
    assert_eq!(
        count(&scene, |event| matches!(
            event,
            Event::Died(..) | Event::Respawned(_)
        )),
        2
    );
}

#[test]
fn an_ability_named_like_a_built_in_action_sets_its_terms() {
    let (mut scene, id) = actor(60);
    teach(&mut scene, id, "fire", |ability| {
        ability.blocking_tags = vec!["state.airborne".into()]
    });
    teach(&mut scene, id, "jump", |ability| {
        ability.costs = vec![("health".into(), 60.0)]
    });
    scene.intent(id).jump();
    scene.step(1);
    assert_eq!(scene[id].health(), 40.0);
    assert_refused(&scene, id, "blocked-by-tag", Intent::pull_trigger);
    scene.run(1.0);
    assert_refused(&scene, id, "cannot-afford", Intent::jump);
}
