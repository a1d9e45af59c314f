//! What a client is told of, and in how many bytes.

use super::*;

#[test]
fn distance_decides_between_everything_a_ping_and_nothing() {
    let mut game = Match::new(Scenario::new());
    configure(&mut game, |options| options.hides_unseen = false);
    game.join(Conditions::GOOD, marksman(0), [0.0; 3]);
    let cases = [
        (190.0, false, Presence::Here),
        (210.0, false, Presence::Absent),
        (490.0, true, Presence::Here),
        (510.0, true, Presence::Ping),
        (1490.0, true, Presence::Ping),
        (1510.0, true, Presence::Absent),
    ];
    let ids = cases.map(|(x, is_player, _)| {
        let id = game.scene.target([x + 1.0, 0.0, 0.0]);
        game.server
            .set_controller(id, is_player.then_some(1))
            .unwrap();
        id
    });
    game.run(1.0);
    for ((x, _, presence), id) in cases.into_iter().zip(ids) {
        let seen = game.players[0].sees(&game.scene.key(id));
        let error = (seen.position().x - x - 1.0).abs();
        assert_eq!(seen.presence(), presence, "at {x}");
        assert!(match presence {
            Presence::Here => error == 0.0,
            Presence::Ping => (0.5..=2.0).contains(&error),
            _ => error > 100.0,
        });
    }
}

#[test]
fn a_hidden_enemy_is_sent_before_they_come_into_sight_and_while_they_are_heard() {
    let mut scene = Scenario::new();
    scene.wall([-20.0, 0.0, -15.0], [10.0, 5.0, -15.5], "concrete");
    let mut game = Match::new(scene);
    let me = game.join(Conditions::AVERAGE, marksman(0), [0.0; 3]);
    let [friend, enemy] = [0, 1].map(|team| {
        game.scene
            .spawn(marksman(team), [team as f32 * 2.0, 0.0, -30.0])
    });
    let presence = |game: &Match, id| game.players[0].sees(&game.scene.key(id)).presence();
    game.run(2.0);
    assert_eq!(
        [presence(&game, friend), presence(&game, enemy)],
        [Presence::Here, Presence::Absent]
    );
    assert_eq!(
        game.players[0].sees(&game.scene.key(enemy)).position(),
        Vec3::ZERO
    );
    game.scene.intent(enemy).pull_trigger();
    game.scene.intent(enemy).release_trigger();
    game.run(0.3);
    assert_eq!(presence(&game, enemy), Presence::Here);
    game.run(2.0);
    assert_eq!(presence(&game, enemy), Presence::Absent);
    game.scene.steer(enemy, [1.0, 0.0]);
    while !game.scene.sim.is_line_clear(
        game.scene[me].figure().eye(),
        game.scene[enemy].figure().eye(),
    ) {
        game.step(1);
    }
    assert_eq!(presence(&game, enemy), Presence::Here);
}

#[test]
fn a_crowd_stays_within_the_budget_with_the_nearest_freshest_and_nobody_forgotten() {
    let mut game = Match::new(Scenario::new());
    configure(&mut game, |options| options.bytes_per_second = 24_000);
    game.join(steady(0.05), marksman(0), [0.0; 3]);
    let crowd: Vec<_> = (0..200)
        .map(|place| {
            game.scene.shooter([
                4.0 + (place / 5) as f32 * 4.0,
                0.0,
                (place % 5) as f32 * 4.0,
            ])
        })
        .collect();
    game.run(5.0);
    let (before, mut errors) = (
        game.players[0].down.traffic().bytes,
        vec![0.0_f32; crowd.len()],
    );
    for tick in 0..300 {
        for id in &crowd {
            game.scene.steer(*id, [0.0, -1.0]);
            game.scene
                .intent(*id)
                .set_look([tick as f32 * 3.0, 0.0])
                .unwrap();
        }
        game.step(1);
        for (id, error) in crowd.iter().zip(&mut errors) {
            *error = error.max(
                game.players[0]
                    .sees(&game.scene.key(*id))
                    .position()
                    .distance(game.scene[*id].position()),
            );
        }
    }
    assert!(game.players[0].down.traffic().bytes - before <= 5 * 24_000);
    assert!(
        errors[0] < 0.5 && errors[199] > errors[0] && errors.iter().all(|error| *error < 2.5),
        "{errors:?}"
    );
}
