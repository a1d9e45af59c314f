//! From the queue, through a match, to the ratings.

use std::path::PathBuf;

use flank::modes::{Phase, Request, Seat};
use flank_host::protocol::{Report, Ticket};
use flank_host::signed::{self, Signer};
use flank_online::Reason;
use serde_json::{Value, json};

use crate::player::Player;
use crate::studio::*;

/// Ada and Bo, who have been matched for a duel.
struct Duel {
    server: Server,
    matchmaker: Matchmaker,
    tokens: [String; 2],
    studio: Studio,
}

fn serve(studio: &Studio, url: &str, settings: &str) -> Server {
    studio.serve(&format!(
        "[matchmaker]\nurl = '{url}'\nsecret_file = 'servers.secret'\nregion = 'east'\n{settings}"
    ))
}

impl Duel {
    /// `settings` go on from the server's `[matchmaker]` table.
    fn new(settings: &str) -> Self {
        let studio = Studio::new();
        let matchmaker = studio.matchmaker(None, "");
        let server = serve(&studio, &matchmaker.url, settings);
        let offered = json!({"modes": [{"name": "duel", "regions": ["east"]}]});
        poll(&mut [], || {
            (matchmaker.call("GET /v1/modes", "", "").1 == offered).then_some(())
        });
        let tokens = ["Ada", "Bo"].map(|name| matchmaker.register(name));
        for token in &tokens {
            let answer = matchmaker.call(
                "POST /v1/queue",
                token,
                r#"{"mode": "duel", "region": "east"}"#,
            );
            assert_eq!(answer, (200, json!({"state": "waiting", "seconds": 0})));
        }
        Self {
            server,
            matchmaker,
            tokens,
            studio,
        }
    }

    #[track_caller]
    fn until_state(&self, players: &mut [Player], who: usize, wanted: &str) -> Value {
        poll(players, || {
            Some(
                self.matchmaker
                    .call("GET /v1/queue", &self.tokens[who], "")
                    .1,
            )
            .filter(|state| state["state"] == wanted)
        })
    }

    fn ticket(&self, who: usize) -> String {
        let state = self.until_state(&mut [], who, "matched");
        assert_eq!(
            [&state["join_code"], &state["mode"], &state["level"]],
            [&*self.server.code, "duel", "yard"]
        );
        state["ticket"].as_str().unwrap().into()
    }

    fn dial(&self, ticket: &str) -> Player {
        self.studio.dial(&self.server.code, ticket)
    }

    fn begin(&self) -> [Player; 2] {
        let mut players = [0, 1].map(|who| self.dial(&self.ticket(who)));
        until_all_in(&mut players, Phase::Play);
        players
    }

    /// Waits until the server has ended the match and delivered its result.
    #[cfg(unix)]
    fn final_standings(mut self, players: &mut [Player]) -> [(Option<i64>, i64); 2] {
        self.server.program.terminate();
        assert_eq!(self.server.program.exit_code(players), Some(0));
        assert_eq!(self.studio.files("results"), [] as [PathBuf; 0]);
        standings(&self.matchmaker, &self.tokens)
    }
}

/// Each player's rating, if they have one, and their trust.
fn standings(matchmaker: &Matchmaker, tokens: &[String; 2]) -> [(Option<i64>, i64); 2] {
    tokens.each_ref().map(|token| {
        let me = matchmaker.call("GET /v1/players/me", token, "").1;
        (
            me["ratings"]["duel"]["rating"].as_i64(),
            me["trust"].as_i64().unwrap(),
        )
    })
}

const ADA_WON: [(Option<i64>, i64); 2] = [(Some(1658), 72), (Some(1342), 72)];

#[test]
fn players_queue_and_play_and_their_new_ratings_outlast_a_killed_matchmaker() {
    let duel = Duel::new("");
    let mut players = duel.begin();
    assert_eq!(
        players
            .each_ref()
            .map(|player| player.me().unwrap().name.as_str()),
        ["Ada", "Bo"]
    );
    win(&mut players);
    duel.until_state(&mut players, 0, "idle");
    poll(&mut players, || {
        duel.studio.files("results").is_empty().then_some(())
    });
    drop((duel.matchmaker, duel.server));
    let matchmaker = duel.studio.matchmaker(None, "");
    assert_eq!(standings(&matchmaker, &duel.tokens), ADA_WON);
    assert_eq!(
        matchmaker.call("GET /v1/leaderboards/duel", "", "").1["players"][0],
        json!({"name": "Ada", "rating": 1658, "matches": 1})
    );
}

#[test]
fn a_result_waits_on_disk_until_both_programs_are_back_and_counts_once() {
    let duel = Duel::new("");
    let mut players = duel.begin();
    drop(duel.matchmaker);
    win(&mut players);
    let result =
        std::fs::read_to_string(poll(&mut players, || duel.studio.files("results").pop())).unwrap();
    drop(duel.server);
    let matchmaker = duel.studio.matchmaker(None, "");
    assert_eq!(
        matchmaker
            .call("POST /v1/servers/results", &duel.tokens[0], &result)
            .0,
        401
    );
    let _server = serve(&duel.studio, &matchmaker.url, "");
    poll(&mut [], || {
        duel.studio.files("results").is_empty().then_some(())
    });
    let secret = std::fs::read_to_string(duel.studio.path("servers.secret")).unwrap();
    assert_eq!(
        matchmaker
            .call("POST /v1/servers/results", secret.trim(), &result)
            .1["error"],
        "reused"
    );
    assert_eq!(standings(&matchmaker, &duel.tokens), ADA_WON);
}

#[test]
fn forged_expired_and_reused_tickets_are_refused() {
    let duel = Duel::new("");
    let text = duel.ticket(0);
    let (_, ticket) = signed::open::<Ticket>(text.as_bytes()).unwrap();
    let key = Signer::new(
        std::fs::read_to_string(duel.studio.path("matchmaker.key"))
            .unwrap()
            .trim(),
    )
    .unwrap();
    let changed = |change: fn(&mut Ticket)| {
        let mut ticket = ticket.clone();
        change(&mut ticket);
        key.sign(&ticket)
    };
    let mut players = [duel.dial(&text)];
    until(&mut players, |players| players[0].me().is_some());
    for (shown, why) in [
        (String::new(), "only players with a ticket"),
        (text.replacen(".ey", ".fy", 1), "not signed"),
        (Signer::new("another").unwrap().sign(&ticket), "not signed"),
        (
            changed(|ticket| ticket.expires = ticket.issued - 60_000_000),
            "expired",
        ),
        (changed(|ticket| ticket.run ^= 1), "another server"),
        (changed(|ticket| ticket.match_id ^= 1), "is over"),
        (changed(|ticket| ticket.player = 99), "no place"),
        (text.clone(), "has been used"),
    ] {
        let problem = refusal(&mut players, duel.dial(&shown));
        assert!(
            problem.reason == Reason::Ticket && problem.message.contains(why),
            "{why}: {problem}"
        );
    }
    assert!(players[0].peer.is_connected());
}

#[test]
fn a_player_comes_back_to_their_team_with_a_fresh_ticket_and_cannot_change_it() {
    let mut duel = Duel::new("[overrides.duel]\nfills_with_bots = true\nscore_limit = 0");
    let mut players = Vec::from(duel.begin());
    let seat = |player: &Player| player.me().map(|me| (me.id, me.team));
    let before = seat(&players[1]);
    players.pop();
    duel.server.until_metric(&mut players, "flank_players 1");
    let url = duel.matchmaker.url.clone();
    drop(duel.matchmaker);
    duel.matchmaker = duel.studio.matchmaker(Some(&url), "");
    players.push(duel.dial(&duel.ticket(1)));
    until(&mut players, |players| {
        players[1].me().is_some_and(|me| me.actor().is_some())
    });
    assert_eq!(seat(&players[1]), before);

    let bots = |player: &Player| {
        player
            .sim
            .contest()
            .unwrap()
            .players
            .iter()
            .filter(|other| other.id < 0)
            .count()
    };
    players[1]
        .client
        .as_mut()
        .unwrap()
        .ask(before.unwrap().0, &Request::Seat(Seat::Spectator));
    let tick = players[1].sim.tick();
    until(&mut players, |players| players[1].sim.tick() > tick + 30);
    assert_eq!((seat(&players[1]), bots(&players[1])), (before, 0));
}

#[test]
fn leaving_loses_the_match_and_trust() {
    let duel = Duel::new("");
    let [ada, _] = duel.begin();
    duel.until_state(&mut [ada], 0, "idle");
    assert_eq!(
        standings(&duel.matchmaker, &duel.tokens),
        [(Some(1658), 72), (Some(1342), 55)]
    );
}

#[test]
fn a_match_that_nobody_comes_to_is_cancelled_at_no_cost() {
    let duel = Duel::new("arrival_seconds = 1");
    duel.server
        .until_metric(&mut [], "flank_matches_ended_total{reason=\"cancelled\"} 1");
    duel.until_state(&mut [], 0, "idle");
    assert_eq!(standings(&duel.matchmaker, &duel.tokens), [(None, 70); 2]);
}

#[cfg(unix)]
#[test]
fn sigterm_lets_the_match_finish_and_delivers_its_result() {
    let mut duel = Duel::new("");
    let mut players = duel.begin();
    duel.server.program.terminate();
    poll(&mut players, || {
        (duel.matchmaker.call("GET /v1/modes", "", "").1 == json!({"modes": []})).then_some(())
    });
    win(&mut players);
    drop(players);
    assert_eq!(duel.server.program.exit_code(&mut []), Some(0));
    assert_eq!(standings(&duel.matchmaker, &duel.tokens), ADA_WON);
}

#[cfg(unix)]
#[test]
fn a_server_that_stalls_until_its_players_give_up_costs_them_nothing() {
    let duel = Duel::new("");
    let mut players = duel.begin();
    duel.server.program.signal("STOP");
    until(&mut players, |players| {
        players.iter().all(|player| player.peer.ending().is_some())
    });
    duel.server.program.signal("CONT");
    for (rating, trust) in duel.final_standings(&mut players) {
        assert!(rating.is_none() && trust >= 70, "{rating:?}, {trust}");
    }
}

#[cfg(unix)]
#[test]
fn a_server_that_loses_all_its_players_at_once_costs_them_nothing() {
    let duel = Duel::new("");
    let _silent = duel.begin();
    for (rating, trust) in duel.final_standings(&mut []) {
        assert!(rating.is_none() && trust >= 70, "{rating:?}, {trust}");
    }
}

#[cfg(unix)]
#[test]
fn a_player_who_alone_falls_silent_has_left() {
    let duel = Duel::new("");
    let [ada, _silent] = duel.begin();
    assert_eq!(
        duel.final_standings(&mut [ada]),
        [(Some(1658), 72), (Some(1342), 55)]
    );
}

#[test]
fn a_result_that_the_matchmaker_refuses_is_kept() {
    let studio = Studio::new();
    let kept: PathBuf = studio.path("results/7.refused");
    let result = Signer::new("server").unwrap().sign(&Report {
        match_id: 7,
        ranks: None,
        players: Vec::new(),
    });
    std::fs::create_dir(studio.path("results")).unwrap();
    std::fs::write(studio.path("results/7.result"), &result).unwrap();
    let matchmaker = studio.matchmaker(None, "");
    let _server = serve(&studio, &matchmaker.url, "");
    poll(&mut [], || {
        (!studio.path("results/7.result").exists()).then_some(())
    });
    assert_eq!(std::fs::read_to_string(kept).ok(), Some(result));
}
