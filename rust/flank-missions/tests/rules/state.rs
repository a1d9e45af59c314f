//! Missions in saves and over the network.

use flank::kit::Match;
use flank::net::Conditions;
use flank_testing::gear::operator;
use flank_testing::samples::{GoldenRun, damaged, reseal};
use proptest::prelude::*;

use super::*;

fn hero() -> ActorDefinition {
    let mut hero = operator(0, &[]);
    hero.max_health = 1e6;
    hero
}

fn begun() -> Scenario {
    let mut scene = siege();
    scene.spawn(hero(), [0.0; 3]);
    scene
}

#[test]
fn a_mission_that_is_saved_at_any_point_goes_on_the_same() {
    let mut scene = begun();
    for _ in 0..10 {
        scene.run(1.25);
        let mut loaded = begun();
        loaded.sim.load(&scene.sim.save()).unwrap();
        let mut twin = scene.clone();
        _ = [&mut twin, &mut loaded].map(|scene| scene.run(3.0));
        assert_eq!(loaded.sim.state_hash(), twin.sim.state_hash());
    }
    assert_eq!(
        (
            scene.sim.operation().status(),
            scene.sim.operation().flag("minutes")
        ),
        (Status::Done, 4)
    );
}

#[test]
fn a_second_play_starts_with_nothing_done() {
    let mut scene = begun();
    let start = scene.sim.save();
    scene.run(13.0);
    scene.sim.load(&start).unwrap();
    for mut scene in [scene, begun()] {
        scene.step(1);
        let mission = scene.sim.operation();
        assert_eq!(
            (
                status(&scene, "Hold/Wait"),
                mission.flags().count(),
                mission.times_fired(&"Opening".into())
            ),
            (Status::Active, 0, 0)
        );
    }
}

#[test]
fn a_server_waits_for_a_player_and_one_who_joins_late_is_told_where_things_stand() {
    let mut game = Match::new(siege());
    game.run(5.0);
    assert_eq!(game.scene.sim.operation().status(), Status::Waiting);
    game.join(Conditions::AVERAGE, hero(), [0.0; 3]);
    game.run(6.0);
    game.join(Conditions::AVERAGE, hero(), [0.0, 0.0, 2.0]);
    game.run(1.0);
    let late = &game.players[1].scene;
    assert_eq!(
        (
            status(late, "Hold/Wait"),
            status(late, "Hold/Last"),
            pace_of(late)
        ),
        (Status::Done, Status::Active, Pace::BuildUp)
    );
    let left = |scene: &Scenario| {
        scene
            .sim
            .objective_seconds_left(&"Hold/Last".into())
            .unwrap()
    };
    close(left(late), left(&game.scene), 0.3);
    game.run(7.0);
    for player in &game.players {
        assert_eq!(
            player.scene.sim.operation().report(),
            game.scene.sim.operation().report()
        );
        assert_eq!(
            news(&player.scene)
                .filter(|it| **it == MissionEvent::Ended(true))
                .count(),
            1
        );
    }
}

#[test]
fn the_siege_keeps_its_traces() {
    let is_player = |actor: &flank::Actor| actor.definition().team == 0;
    flank_testing::trace::trace_offline("siege", begun(), is_player);
    flank_testing::trace::trace_online("siege_online", begun(), is_player);
}

fn pace_of(scene: &Scenario) -> Pace {
    scene.sim.director(&"Director".into()).unwrap().pace()
}

const SIEGE: GoldenRun = GoldenRun {
    name: "mission",
    since: 2,
    has_level: true,
    stretches: 10,
    play: |scene| scene.run(1.0),
};

#[test]
#[ignore = "writes into the repository"]
fn rewrite_the_samples() {
    let mut scene = begun();
    scene.run(5.0);
    SIEGE.rewrite(&siege().sim, &scene.sim.save());
}

#[test]
fn the_sample_opens_and_plays_on_to_the_golden_hashes() {
    SIEGE.assert_plays_on(|scene| assert_eq!(status(scene, "Hold/Last"), Status::Active));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_save_is_refused_or_plays_on(mut bytes in damaged({ let mut scene = begun(); scene.run(5.0); scene.sim.save() })) {
        reseal(&mut bytes);
        let mut scene = begun();
        let before = scene.sim.state_hash();
        if scene.sim.load(&bytes).is_err() {
            prop_assert_eq!(scene.sim.state_hash(), before);
        }
        scene.step(10);
    }
}
