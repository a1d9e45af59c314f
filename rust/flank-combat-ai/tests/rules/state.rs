//! Fights in saves and over the network.

use flank::kit::Match;
use flank::net::Conditions;
use flank_testing::course::{athlete, course};

use super::*;

#[test]
fn a_fight_that_is_saved_and_loaded_goes_on_the_same() {
    let mut scene = course();
    for _ in 0..6 {
        scene.run(3.3);
        let mut loaded = course();
        loaded.sim.load(&scene.sim.save()).unwrap();
        let mut twin = scene.clone();
        _ = [&mut twin, &mut loaded].map(|scene| scene.run(4.0));
        assert_eq!(loaded.sim.state_hash(), twin.sim.state_hash());
    }
    assert!(
        scene
            .events
            .iter()
            .filter_map(Event::get::<CombatEvent>)
            .count()
            > 20
    );
}

#[test]
fn a_client_sees_the_enemies_their_tactics_and_the_wave() {
    let mut game = Match::new(course());
    let mut hero = athlete();
    hero.max_health = 1e6;
    game.join(Conditions::AVERAGE, hero, [0.0, 0.0, 8.0]);
    game.run(10.0);
    let sim = &game.players[0].scene.sim;
    let spawner = sim.spawner(&"Spawner".into()).unwrap();
    assert_eq!((spawner.wave(), spawner.enemies_left()), (1, 7));
    let fighting = sim
        .actors()
        .filter_map(|(.., actor)| actor.combatant())
        .filter(|it| it.tactic() != Tactic::Idle);
    assert!(fighting.count() >= 5);
}
