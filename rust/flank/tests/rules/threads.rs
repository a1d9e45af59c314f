//! Loads that are large enough to be shared between threads end as they do on one.

use flank::ai::{Perception, PerceptionDefinition};
use flank::kit::{Match, Scenario, tuned};
use flank::lockstep::state_hash;
use flank::net::Conditions;
use flank::rts::{Battle, Cell, Map, Order, OrderKind, Placement, Setup, Unit};
use flank::*;

/// One test, because the count is the whole program's.
#[test]
fn no_result_depends_on_the_number_of_threads() {
    let results = [1, 2, 5].map(|count| {
        set_thread_count(count).unwrap();
        (watchers(), armies(), clients())
    });
    assert_eq!(results[0], results[1]);
    assert_eq!(results[0], results[2]);
}

fn among_walls() -> Scenario {
    let mut scene = Scenario::new();
    for number in 0..40 {
        let corner = spiral(number, 4.0) + Vec3::X;
        scene.wall(corner, corner + Vec3::new(0.3, 3.0, 4.0), "concrete");
    }
    scene
}

fn spiral(number: u32, gap: f32) -> Vec3 {
    Quat::from_rotation_y(number as f32 * 2.4) * Vec3::X * gap * (number as f32).sqrt()
}

/// The state, and every event in its order.
fn watchers() -> (u64, u64) {
    let mut scene = among_walls();
    let watcher = tuned(|watcher: &mut ActorDefinition| {
        watcher.set::<Perception>(Some(PerceptionDefinition::default()));
    });
    let watchers: Vec<_> = (0..1100)
        .map(|number| scene.spawn(watcher.clone(), spiral(number, 1.0)))
        .collect();
    for number in 0..6 {
        scene.target(spiral(number, 12.0) + Vec3::Z);
    }
    scene.run(1.0);
    scene.change(watchers[500], Change::Damage(Damage::new(1e4)));
    scene.run(1.0);
    let events = format!("{:?}", scene.events);
    assert!(events.matches("AwarenessChanged").count() > 100 && events.contains("BodyFound"));
    let events = xxhash_rust::xxh3::xxh3_64(events.as_bytes());
    (scene.sim.state_hash(), events)
}

fn armies() -> u64 {
    let mut setup = Setup::skirmish(2);
    setup.map = Map::new(160, 160);
    setup.map.starts = vec![Cell(8, 8), Cell(150, 150)];
    setup.map.placements = [(0, Cell(50, 80)), (1, Cell(110, 80))]
        .map(|(player, place)| Placement::new("archer", Some(player), place, 2200))
        .into();
    let mut battle = Battle::new(setup).unwrap();
    assert!(battle.world().units().count() > 4400);
    let archers = battle
        .world()
        .units()
        .filter(|unit| unit.owner() == Some(0));
    let archers: Vec<_> = archers.map(Unit::id).take(200).collect();
    let order = Order::new(archers, OrderKind::Move(Cell(110, 80).centre()));
    battle.play([(0, order)]);
    (0..100).for_each(|_| battle.play([]));
    state_hash(&battle)
}

/// What each client was sent, and what it made of that.
fn clients() -> Vec<(u64, u64)> {
    let mut game = Match::new(among_walls());
    for number in 0..26 {
        let soldier = tuned(|soldier: &mut ActorDefinition| {
            soldier.motor = Some(MotorDefinition::default());
            soldier.team = number as i32 % 2;
        });
        game.join(Conditions::AVERAGE, soldier, spiral(number, 5.0));
    }
    game.run(1.0);
    for player in &mut game.players {
        player.intent().set_movement([0.0, -1.0]).unwrap();
    }
    game.run(0.5);
    let outcome = |player: &kit::Player| {
        let sent = game.server.stats(player.peer).unwrap().bytes_sent;
        (sent, player.scene.sim.state_hash())
    };
    game.players.iter().map(outcome).collect()
}
