//! Spawners.

use flank::modes::{self, MatchEventKind, Seat};
use flank_testing::modes::{fighter, rules};

use super::*;

fn entry(enemy: Enemy, first_wave: u32, count: u32) -> WaveEntry {
    tuned(|entry: &mut WaveEntry| {
        (entry.enemy, entry.first_wave, entry.count) =
            (checked(enemy.definition()), first_wave, count)
    })
}

/// Two waves: two riflemen, and then three with a dog.
fn with_spawner(change: impl FnOnce(&mut Spawner)) -> Scenario {
    let mut scene = Scenario::new();
    let mut spawner = tuned(|spawner: &mut Spawner| {
        (spawner.pose, spawner.waves, spawner.break_seconds) =
            (Pose::at([0.0, 0.0, -40.0]), 2, 2.0);
        spawner.entries = vec![entry(Enemy::Rifleman, 1, 2), entry(Enemy::Dog, 2, 1)];
    });
    change(&mut spawner);
    scene.apply(Command::SetFixture(
        "Gate".into(),
        Some(Fixture::new(spawner)),
    ));
    scene
}

fn standing(scene: &Scenario) -> Vec<ActorId> {
    let enemies = scene
        .sim
        .actors()
        .filter(|(.., actor)| actor.definition().team == 1 && actor.is_alive());
    enemies.map(|(id, ..)| id).collect()
}

fn state(scene: &Scenario) -> &SpawnerState {
    scene.sim.spawner(&"Gate".into()).unwrap()
}

fn kill_all(scene: &mut Scenario, by: ActorId) {
    standing(scene)
        .into_iter()
        .for_each(|id| wound(scene, id, by, 1e4));
}

#[test]
fn each_wave_comes_when_the_last_has_fallen_and_the_dead_are_taken_away() {
    let mut scene = with_spawner(|_| {});
    let hero = dummy(&mut scene, [0.0; 3]);
    for (wave, size, dogs) in [(1, 2, 0), (2, 4, 1)] {
        scene.run(9.0);
        let unarmed = standing(&scene)
            .into_iter()
            .filter(|id| scene[*id].weapon().is_none())
            .count();
        assert_eq!(
            (state(&scene).wave(), standing(&scene).len(), unarmed),
            (wave, size, dogs)
        );
        kill_all(&mut scene, hero);
    }
    scene.run(11.0);
    assert_eq!(
        (state(&scene).is_finished(), scene.sim.actors().len()),
        (true, 1)
    );
    assert!(lost_health(&scene, hero) > 0.0);
    let news: Vec<_> = scene
        .events
        .iter()
        .filter_map(Event::get::<SpawnerEvent>)
        .collect();
    assert_eq!(
        (news.len(), news.last()),
        (11, Some(&&SpawnerEvent::Finished("Gate".into())))
    );
}

#[test]
fn a_spawner_waits_to_be_started_keeps_to_its_limit_and_can_take_its_enemies_back() {
    let mut scene =
        with_spawner(|spawner| (spawner.starts_by_itself, spawner.max_alive) = (false, 1));
    scene.run(3.0);
    assert_eq!(standing(&scene), []);
    scene.apply(Directive::StartSpawner("Gate".into()).into());
    scene.run(5.0);
    assert_eq!(
        (standing(&scene).len(), state(&scene).enemies_left()),
        (1, 2)
    );
    scene.apply(Directive::StopSpawner("Gate".into(), true).into());
    scene.run(5.0);
    assert_eq!(
        (scene.sim.actors().len(), state(&scene).is_running()),
        (0, false)
    );
}

#[test]
fn enemies_come_out_where_nobody_sees_them() {
    let mut scene = with_spawner(|spawner| {
        spawner.points = [-20.0, 20.0].map(|x| Pose::at([x, 0.0, -40.0])).to_vec();
        spawner.hunts = false;
    });
    scene.wall([5.0, 0.0, -30.0], [30.0, 4.0, -31.0], "concrete");
    dummy(&mut scene, [0.0; 3]);
    scene.run(3.0);
    let sides: Vec<_> = standing(&scene)
        .into_iter()
        .map(|id| scene[id].position().x.signum())
        .collect();
    assert_eq!(sides, [1.0; 2]);
}

#[test]
fn a_team_of_players_wins_a_match_by_outlasting_the_levels_spawners() {
    let mut scene = with_spawner(|spawner| spawner.starts_by_itself = false);
    scene.apply(Command::SetFixture(
        "Start".into(),
        Some(Fixture::Spawn(Default::default())),
    ));
    scene.apply(modes::Directive::Start(rules("horde", |_| {}), fighter()).into());
    scene.apply(modes::Directive::Join(1, "Ada".into(), None, Seat::Any).into());
    scene.step(1);
    let game = |scene: &Scenario| scene.sim.contest().unwrap().clone();
    let hero = scene
        .sim
        .actor_id(game(&scene).players[0].actor().unwrap())
        .unwrap();
    for _ in 0..60 {
        scene.run(0.25);
        kill_all(&mut scene, hero);
    }
    let game = game(&scene);
    let outcome = game.outcome.unwrap();
    assert_eq!(
        (
            outcome.winner,
            outcome.reason.as_str(),
            game.wave,
            game.players[0].kills
        ),
        (Some(0), "survived", 2, 6)
    );
    let news = scene
        .events
        .iter()
        .filter_map(Event::get::<modes::MatchEvent>);
    assert_eq!(
        news.filter(
            |news| news.kind == MatchEventKind::Objective && news.what == Some("wave".into())
        )
        .count(),
        2
    );
}

#[test]
fn one_who_falls_out_of_the_level_does_not_hold_up_the_wave() {
    let mut scene = with_spawner(|spawner| spawner.waves = 1);
    scene.run(3.0);
    for id in standing(&scene) {
        scene.change(id, Change::Teleport(Vec3::new(0.0, -5.0, 0.0)));
    }
    until(&mut scene, 3.0, |scene| state(scene).is_finished());
}

#[test]
fn a_buried_point_is_passed_over_and_a_spawner_with_no_other_stops_and_says_so() {
    let buried = Pose::at([0.0, -9.0, -40.0]);
    let mut scene = with_spawner(|spawner| {
        (spawner.points, spawner.hunts) = (vec![buried, Pose::at([5.0, 0.0, -80.0])], false)
    });
    dummy(&mut scene, [0.0; 3]);
    scene.run(3.0);
    let places: Vec<_> = standing(&scene)
        .into_iter()
        .map(|id| scene[id].position().z < -75.0)
        .collect();
    assert_eq!(places, [true; 2]);

    let mut scene = with_spawner(|spawner| spawner.pose = buried);
    scene.run(3.0);
    let last = scene
        .events
        .iter()
        .filter_map(Event::get::<SpawnerEvent>)
        .next_back();
    assert_eq!(
        (last, state(&scene).is_running()),
        (Some(&SpawnerEvent::Blocked("Gate".into())), false)
    );
}
