//! A match on the simulated link.

use flank::kit::Match;
use flank::net::Conditions;

use super::*;

/// Bots fill the seats that two clients leave.
pub fn hosted(name: &str, conditions: Conditions) -> Match {
    let mut game = Match::new(docks(name, 5, |rules| {
        (rules.warm_up_seconds, rules.setup_seconds) = (1.0, 0.0)
    }));
    for id in 1..=2 {
        let place = game.connect(conditions);
        game.scene.apply(
            Directive::Join(
                id,
                "Guest".into(),
                Some(game.players[place].peer),
                Seat::Any,
            )
            .into(),
        );
    }
    game.run(4.0);
    game
}

#[test]
fn clients_follow_a_match_on_a_poor_link_within_the_ceiling_and_a_late_one_catches_up() {
    let mut game = hosted("domination", Conditions::POOR);
    let before = game.players[0]
        .client
        .stats(&game.players[0].scene.sim)
        .bytes_received;
    game.run(40.0);
    let bytes = game.players[0]
        .client
        .stats(&game.players[0].scene.sim)
        .bytes_received
        - before;
    assert!(bytes / 40 < 38_000, "{bytes}");
    game.scene
        .apply(Directive::End(Some(1), "called".into()).into());
    game.connect(Conditions::POOR);
    game.run(4.0);
    assert!(game.scene.scores().iter().sum::<i32>() > 0);
    for player in &game.players {
        assert_eq!(
            (player.scene.sim.contest(), player.scene.sim.ruleset()),
            (game.scene.sim.contest(), game.scene.sim.ruleset())
        );
    }
    assert_eq!(
        game.players[0].scene.words(MatchEventKind::Killed).len(),
        game.scene.words(MatchEventKind::Killed).len()
    );
    assert!(game.players[0].actor().is_frozen());
}

#[test]
fn a_client_chooses_for_itself_and_for_nobody_else_and_hears_of_refusals() {
    let mut game = hosted("team_deathmatch", Conditions::AVERAGE);
    for (id, name) in [(1, "sniper"), (2, "sniper"), (1, "wizard")] {
        game.players[0]
            .client
            .ask(id, &Request::Loadout(name.into()));
    }
    game.run(1.0);
    assert_eq!(
        [1, 2].map(|id| game.scene.player(id).choice.clone()),
        [Some("sniper".into()), None]
    );
    assert_eq!(
        game.players[0].scene.words(MatchEventKind::Refused),
        ["not-offered"]
    );
    game.scene.kill(2, 1);
    game.run(5.0);
    assert_eq!(
        game.players[0].actor().weapon().unwrap().name().as_str(),
        "sniper"
    );
}

#[test]
fn a_client_plants_by_holding_a_control() {
    let mut game = Match::new(field());
    game.connect(Conditions::POOR);
    game.scene
        .apply(Directive::Start(rules("search_and_destroy", |_| {}), fighter()).into());
    game.scene
        .apply(Directive::Join(1, "Guest".into(), Some(game.players[0].peer), Seat::Any).into());
    game.scene.join(2, Seat::Any).unwrap();
    game.run(2.0);
    game.scene.put(1, A);
    game.run(1.0);
    assert!(game.players[0].scene.sim.goal_in_reach(1).is_some());
    game.players[0].intent().interacts = true;
    game.run(6.5);
    assert_eq!(
        game.players[0].scene.words(MatchEventKind::Objective),
        ["planted"]
    );
}

#[test]
fn a_client_that_floods_requests_is_dropped() {
    let mut game = hosted("team_deathmatch", Conditions::GOOD);
    (0..200).for_each(|_| game.players[0].client.ask(1, &Request::Reward));
    game.run(1.0);
    assert_eq!(
        game.server.peers().collect::<Vec<_>>(),
        [game.players[1].peer]
    );
}
