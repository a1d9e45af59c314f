//! A server with no matchmaker.

use std::fs;
use std::path::Path;
use std::process::Command;

use flank::Presence;
use flank::kit::{checked, tuned};
use flank::modes::{Phase, Playlist};
use flank::net::NetworkOptions;
use flank::prelude::*;
use flank::replay::Replay;
use flank_online::Reason;
use flank_online::peer::{Mode, SERVER};

use crate::player::{self, Player};
use crate::studio::*;
use crate::yard;

fn replay(task: &str, file: &Path) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_flank"))
        .args(["replay", task])
        .arg(file)
        .output()
        .unwrap();
    (
        output.status.code(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn newcomers_fill_one_match_after_another_and_empty_matches_close() {
    let studio = Studio::new();
    let server = studio.serve("max_matches = 2");
    let mut players: Vec<_> = (0..4).map(|_| studio.dial(&server.code, "")).collect();
    until_all_in(&mut players, Phase::Play);
    assert!(
        players
            .iter()
            .all(|player| player.sim.contest().unwrap().players.len() == 2)
    );
    assert!(
        players
            .iter()
            .all(|player| player.sim.settings().rewind_seconds == 0.3)
    );
    let seeds: std::collections::BTreeSet<_> = players
        .iter()
        .map(|player| player.sim.settings().seed)
        .collect();
    assert_eq!(seeds.len(), 2);
    assert_eq!(
        refusal(&mut players, studio.dial(&server.code, "")).reason,
        Reason::Full
    );
    server.until_metric(&mut players, "flank_players 4");
    players.clear();
    server.until_metric(&mut [], "flank_matches 0");
}

#[test]
fn the_levels_network_options_count() {
    let studio = Studio::new();
    let playlist = tuned(|playlist: &mut Playlist| {
        playlist.content = vec![("the game".into(), "1.2".into())];
        playlist.network = Some(checked(tuned(|network: &mut NetworkOptions| {
            network.rewind_seconds = 0.1;
            network.server.max_clients = 2;
            network.server.actor_range = 0.0;
        })));
    });
    fs::write(studio.path("yard.level"), yard::level(20.0, 0, &playlist)).unwrap();
    let server = studio.serve("max_matches = 1\n[overrides.team_deathmatch]\nwarm_up_seconds = 0");
    let mut players: Vec<_> = (0..2).map(|_| studio.dial(&server.code, "")).collect();
    until_all_in(&mut players, Phase::Play);
    let sim = &players[0].sim;
    let sent = sim
        .actors()
        .filter(|(.., actor)| actor.presence() == Presence::Here);
    assert!(
        sim.actors().len() > 2 && sent.count() <= 2,
        "no bot is in range"
    );
    assert_eq!(sim.settings().rewind_seconds, 0.1);
    assert_eq!(
        refusal(&mut players, studio.dial(&server.code, "")).reason,
        Reason::Full
    );
}

#[test]
fn matches_that_are_spread_over_threads_all_run() {
    let studio = Studio::new();
    let server = studio.serve(
        "threads = 2\nrulesets = ['horde']\n[overrides.horde]\nteam_size = 1\nwarm_up_seconds = 0",
    );
    let mut players: Vec<_> = (0..16).map(|_| studio.dial(&server.code, "")).collect();
    until_all_in(&mut players, Phase::Play);
    server.until_metric(&mut players, "flank_matches 16");
    let ticks: Vec<_> = players.iter().map(|player| player.sim.tick()).collect();
    until(&mut players, |players| {
        players
            .iter()
            .zip(&ticks)
            .all(|(player, tick)| player.sim.tick() > tick + 10)
    });
}

#[test]
fn a_match_is_recorded_and_the_next_ruleset_follows_with_the_same_people() {
    let studio = Studio::new();
    let server = studio.serve(
        "rulesets = ['duel', 'free_for_all']\nresult_pause_seconds = 1\nreplays = 'replays'\n\
         [overrides.free_for_all]\nteam_size = 3\nwarm_up_seconds = 0\nbot_skill = 'easy'",
    );
    let mut players = [(); 2].map(|()| studio.dial(&server.code, ""));
    until_all_in(&mut players, Phase::Play);
    // Another of Godot's commands.
    players[1]
        .peer
        .send(SERVER, 0, Mode::Reliable, &[1, 2, 3])
        .unwrap();
    win(&mut players);
    until(&mut players, |players| {
        players.iter().all(|player| {
            is_in(player, Phase::Play) && player.sim.contest().unwrap().players.len() == 3
        })
    });
    assert_eq!(
        players[0].sim.ruleset().unwrap().name.as_str(),
        "free_for_all"
    );
    let file = poll(&mut players, || studio.files("replays").pop());
    let (code, text) = replay("describe", &file);
    assert_eq!(code, Some(0), "{text}");
    for line in [
        "Level: \"yard\"",
        "Ruleset: duel",
        "won (score)",
        "person; kills 1; deaths 0",
        "Agrees",
    ] {
        assert!(text.contains(line), "{text}");
    }

    let mut recorded = Replay::load(&fs::read(&file).unwrap()).unwrap();
    recorded.simulation_version += 1;
    fs::write(&file, recorded.save()).unwrap();
    assert!(
        matches!(replay("verify", &file), (Some(1), text) if text.contains("the rules have changed"))
    );
    recorded.simulation_version -= 1;
    let mut parts = serde_json::to_value(&recorded).unwrap();
    parts["reels"][1]["hash"] = 1.into();
    fs::write(
        &file,
        serde_json::from_value::<Replay>(parts).unwrap().save(),
    )
    .unwrap();
    assert!(
        matches!(replay("verify", &file), (Some(1), text) if text.starts_with("Differs from the recording by tick"))
    );
    fs::write(&file, &recorded.save()[..99]).unwrap();
    assert!(matches!(replay("verify", &file), (Some(2), text) if text.contains("damaged")));
}

#[test]
fn a_client_with_other_content_is_told_what_differs() {
    let studio = Studio::new();
    let server = studio.serve("");
    let level = player::load(&yard::level(5.0, 0, &Default::default())).unwrap();
    let why = refusal(
        &mut [],
        Player::dial(server.code.parse().unwrap(), "", level).unwrap(),
    );
    assert!(
        why.reason == Reason::Version && why.message.contains("the game"),
        "{why}"
    );
    server.until_metric(&mut [], "flank_refusals_total{reason=\"mismatch\"} 1");
}

#[test]
fn a_key_file_keeps_the_join_code_from_run_to_run() {
    let studio = Studio::new();
    let code = || {
        studio
            .serve("key_file = 'keys/server.key'\npublic_address = '127.0.0.1:4000'")
            .code
    };
    assert_eq!(code(), code());
}

#[cfg(unix)]
#[test]
fn a_match_that_outlasts_the_drain_limit_is_ended_and_newcomers_are_refused() {
    let studio = Studio::new();
    for (limit, signals) in [(1, 1), (3600, 2)] {
        let mut server = studio.serve(&format!("drain_seconds = {limit}"));
        let mut players = [(); 2].map(|()| studio.dial(&server.code, ""));
        until_all_in(&mut players, Phase::Play);
        if signals == 2 {
            server.program.terminate();
            server.until_metric(&mut players, "flank_draining 1");
            assert!(
                refusal(&mut players, studio.dial(&server.code, ""))
                    .message
                    .contains("shutting down")
            );
        }
        server.program.terminate();
        until(&mut players, |players| players[0].peer.ending().is_some());
        assert!(
            players[0]
                .peer
                .ending()
                .unwrap()
                .message
                .contains("shutting down")
        );
        assert_eq!(server.program.exit_code(&mut players), Some(0));
    }
}
