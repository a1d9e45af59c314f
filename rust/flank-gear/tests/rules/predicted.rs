//! A player's hands act at once on their own screen, and the server agrees.

use flank::kit::Match;
use flank::net::Conditions;

use super::items::{keycard, switch};
use super::*;

fn joined(scene: Scenario, gadgets: &[&str]) -> (Match, ActorId) {
    let mut game = Match::new(scene);
    let id = game.join(Conditions::AVERAGE, operator(0, gadgets), [0.0; 3]);
    game.run(3.0);
    (game, id)
}

fn corrections(game: &Match) -> u64 {
    game.players[0]
        .client
        .stats(&game.players[0].scene.sim)
        .corrections
}

/// Runs until something holds on the client. It must do so there first, then on the server, and stay so with no correction.
#[track_caller]
fn assert_predicted(game: &mut Match, id: ActorId, holds: impl Fn(&Scenario, ActorId) -> bool) {
    let before = corrections(game);
    let on_client = |game: &Match| holds(&game.players[0].scene, game.players[0].id());
    assert!(!on_client(game));
    assert!((0..300).any(|_| {
        game.step(1);
        on_client(game)
    }));
    assert!(!holds(&game.scene, id), "the server was first");
    for _ in 0..90 {
        game.step(1);
        assert!(on_client(game), "it has flickered");
    }
    assert_eq!((holds(&game.scene, id), corrections(game)), (true, before));
}

#[test]
fn using_is_predicted() {
    let mut scene = Scenario::new();
    switch(&mut scene, |usable| {
        (usable.hold_seconds, usable.is_once) = (0.5, true)
    });
    let (mut game, id) = joined(scene, &[]);
    game.players[0].intent().act(Act::Use);
    assert_predicted(&mut game, id, |scene, _| {
        !scene.sim.is_usable(&"switch".into())
    });
    assert_eq!(
        occurred(&game.players[0].scene.events, GearEventKind::UsedThing).len(),
        1
    );
}

#[test]
fn placing_is_predicted() {
    let (mut game, id) = joined(Scenario::new(), &["camera", "barbed_wire"]);
    game.players[0].intent().act(Act::Gadget(1));
    assert_predicted(&mut game, id, |scene, _| scene.sim.devices().count() == 1);
}

#[test]
fn picking_up_is_predicted() {
    let mut scene = Scenario::new();
    keycard(&mut scene, [0.0, 0.0, -3.0]);
    let (mut game, id) = joined(scene, &[]);
    game.players[0].intent().set_movement([0.0, -1.0]).unwrap();
    assert_predicted(&mut game, id, |scene, id| {
        scene[id].item_count("keycard") == 1 && scene.sim.pickup(&"keycard".into()).is_none()
    });
    game.players[0].intent().set_movement([0.0; 2]).unwrap();
    game.run(1.0);
    game.players[0].intent().act(Act::DropItem(0));
    assert_predicted(&mut game, id, |scene, id| {
        scene[id].item_count("keycard") == 0
    });
    game.players[0].intent().act(Act::PickUp);
    assert_predicted(&mut game, id, |scene, id| {
        scene[id].item_count("keycard") == 1 && scene.sim.dropped_items().count() == 0
    });
}

#[test]
fn driving_a_drone_is_predicted() {
    let (mut game, id) = joined(Scenario::new(), &["drone"]);
    game.players[0].intent().act(Act::Gadget(0));
    game.run(4.0);
    let start = device_place(&game.scene, 0);
    game.players[0].intent().set_movement([0.0, -1.0]).unwrap();
    assert_predicted(&mut game, id, |scene, _| {
        device_place(scene, 0).z < start.z - 0.5
    });
}

#[test]
fn a_strike_is_predicted_and_meets_a_runner_where_he_was_seen() {
    let (mut game, id) = joined(Scenario::new(), &[]);
    game.scene.retune(id, |actor| {
        let blow = actor.tuning_mut::<Striker>();
        (blow.windup_seconds, blow.arc_degrees) = (0.0, 10.0);
    });
    let runner = game.scene.spawn(operator(1, &[]), [-10.0, 0.0, -1.3]);
    game.scene.steer(runner, [1.0, 0.0]);
    game.run(1.0);
    while game.players[0].sees(&game.scene.key(runner)).position().x < -0.1 {
        game.step(1);
    }
    game.players[0].intent().act(Act::Strike);
    assert_predicted(&mut game, id, |scene, _| {
        scene
            .events
            .iter()
            .any(|event| event.get() == Some(&StrikeEvent::Began))
    });
    assert_eq!(game.scene[runner].health(), 55.0);
}

#[test]
fn clients_follow_weapons_and_items_that_are_given_and_taken() {
    let (mut game, id) = joined(Scenario::new(), &[]);
    game.join(Conditions::AVERAGE, operator(0, &[]), [3.0, 0.0, 0.0]);
    let key = game.scene.key(id);
    let shotgun = WeaponDefinition::preset("shotgun").unwrap();
    let steps = [
        (Directive::GiveWeapon(key.clone(), shotgun), (true, 0)),
        (Directive::GiveItem(key.clone(), "gem".into(), 5), (true, 5)),
        (
            Directive::TakeWeapon(key.clone(), "shotgun".into()),
            (false, 5),
        ),
    ];
    for (directive, expected) in steps {
        game.scene.apply(directive.into());
        game.run(3.0);
        for actor in game.players.iter().map(|player| player.sees(&key)) {
            let has_shotgun = actor
                .weapon()
                .is_some_and(|it| it.definition().id.as_str() == "shotgun");
            assert_eq!((has_shotgun, actor.item_count("gem")), expected);
        }
    }
}
