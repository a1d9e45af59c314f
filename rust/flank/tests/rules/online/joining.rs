//! Coming and going.

use flank::net::{Client, ClientNotice, Farewell, Notice, content_of};

use super::*;

fn ending(game: &Match, place: usize) -> Option<&Farewell> {
    game.players[place]
        .notices
        .iter()
        .find_map(|notice| match notice {
            ClientNotice::Ended(reason) => Some(reason),
            _ => None,
        })
}

#[test]
fn a_refusal_says_what_differs_on_both_sides() {
    let mut moved = Scenario::new();
    moved.wall([0.0; 3], [1.0; 3], "wood");
    for (content, expected) in [
        (
            content_of(&Scenario::at_rate(30).sim),
            "the tick rate is \"60\" on the server and \"30\" on the client",
        ),
        (content_of(&moved.sim), "the level is \"1 bodies"),
        (
            content_of(&Scenario::new().sim).with("the mod", "big\nheads"),
            "the mod is missing on the server and \"big\\nheads\"",
        ),
    ] {
        let mut game = Match::new(Scenario::new());
        game.connect(Conditions::AVERAGE);
        game.players[0].client = Client::new(&game.scene.sim, content, "Ada", game.now());
        game.run(1.0);
        let reason = ending(&game, 0).unwrap();
        assert!(reason.to_string().contains(expected), "{reason}");
        assert_eq!(game.notices, [Notice::Refused(2, reason.clone())]);
        assert!(!game.players[0].scene.sim.is_client());
    }
}

#[test]
fn another_version_of_the_protocol_is_named() {
    let mut game = Match::new(Scenario::new());
    game.server.connect(9, game.now());
    game.server.receive(9, game.now(), &[0xf8, 7, 0, 1, 2, 3]);
    game.step(1);
    assert!(
        matches!(&game.notices[..], [Notice::Refused(9, Farewell::Mismatch(text))] if text.contains("version 3 on the server and version 7"))
    );
}

#[test]
fn a_full_server_and_a_kick_say_so() {
    let (mut game, _) = duel(Scenario::new(), Conditions::GOOD);
    configure(&mut game, |options| options.max_clients = 2);
    game.connect(Conditions::GOOD);
    game.run(0.5);
    game.server
        .disconnect(3, Farewell::Kicked("no\ncamping".into()));
    game.run(0.5);
    assert_eq!(
        [0, 1, 2].map(|place| ending(&game, place)),
        [
            None,
            Some(&Farewell::Kicked("nocamping".into())),
            Some(&Farewell::Full)
        ]
    );
}

#[test]
fn silence_ends_a_connection_on_both_sides() {
    let (mut game, _) = duel(Scenario::new(), Conditions::GOOD);
    game.server.connect(9, game.now());
    game.players[0]
        .up
        .black_out(std::time::Duration::from_secs(99));
    game.players[0]
        .down
        .black_out(std::time::Duration::from_secs(99));
    game.run(9.5);
    assert_eq!((ending(&game, 0), game.server.peers().len()), (None, 2));
    game.run(1.0);
    assert_eq!(ending(&game, 0), Some(&Farewell::TimedOut));
    assert!(
        game.notices.contains(&Notice::Left(2, Farewell::TimedOut))
            && game
                .notices
                .contains(&Notice::Refused(9, Farewell::TimedOut))
    );
}

#[test]
fn a_player_leaves_and_comes_back_to_their_actor_in_a_changed_game() {
    let (mut game, [id, other]) = duel(Scenario::new(), Conditions::AVERAGE);
    game.players[0].intent().set_movement([1.0, 0.0]).unwrap();
    game.run(0.5);
    game.players[0].client.close();
    game.run(1.0);
    assert_eq!(
        (game.notices.last(), game.scene[id].velocity()),
        (Some(&Notice::Left(2, Farewell::Closed)), Vec3::ZERO)
    );
    let gone = game.scene.key(other);
    game.scene.apply(Command::Despawn(gone.clone()));
    let newcomer = game.scene.target([3.0, 0.0, 3.0]);

    let place = game.connect(Conditions::AVERAGE);
    game.players[place].scene = game.players[0].scene.clone();
    game.server
        .set_controller(id, Some(game.players[place].peer))
        .unwrap();
    game.run(1.0);
    let before = game.scene[id].position().x;
    game.players[place]
        .intent()
        .set_movement([-1.0, 0.0])
        .unwrap();
    game.run(1.0);
    assert!(game.scene[id].position().x < before - 1.0);
    for player in &game.players[1..] {
        assert_eq!(
            player.sees(&game.scene.key(newcomer)).position(),
            Vec3::new(3.0, 0.0, 3.0)
        );
        assert!(player.scene.sim.actor_id(&gone).is_none());
        assert!(
            player
                .notices
                .iter()
                .any(|notice| matches!(notice, ClientNotice::Removed(_, key) if *key == gone))
        );
    }
}

#[test]
fn clients_follow_a_server_that_loads_a_save() {
    let (mut game, [id, _]) = duel(Scenario::new(), steady(0.1));
    let save = game.scene.sim.save();
    game.players[0].intent().set_movement([1.0, 0.0]).unwrap();
    game.run(3.0);
    game.players[0].intent().set_movement([0.0; 2]).unwrap();
    game.run(1.0);
    game.scene.sim.load(&save).unwrap();
    game.run(1.0);
    assert!(
        game.players[0].actor().position().x == 0.0
            && game.players[1].sees(&game.scene.key(id)).position().x == 0.0
    );
    assert!(
        game.players[0]
            .scene
            .sim
            .tick()
            .abs_diff(game.scene.sim.tick())
            < 10
    );
}

#[test]
fn a_client_that_shows_a_token_again_replaces_its_old_connection_on_a_full_server() {
    let mut game = Match::new(Scenario::new());
    configure(&mut game, |options| options.max_clients = 2);
    for token in [[1; 16], [2; 16], [3; 16], [1; 16]] {
        let (place, now) = (game.connect(Conditions::GOOD), game.now());
        let player = &mut game.players[place];
        let content = flank::net::content_of(&player.scene.sim);
        player.client =
            flank::net::Client::new(&player.scene.sim, content, "Player", now).with_token(token);
        game.run(0.5);
    }
    let tokens: Vec<_> = game
        .server
        .peers()
        .map(|peer| (peer, game.server.token(peer)))
        .collect();
    assert_eq!(tokens, [(3, Some([2; 16])), (5, Some([1; 16]))]);
    assert!(!game.players[0].client.is_joined());
}
