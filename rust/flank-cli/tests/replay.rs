//! `flank replay`, and the samples of the RTS's formats that it reads.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use flank::lockstep::*;
use flank::net::Conditions;
use flank::rts::*;

/// The newest version of the format.
const VERSION: u32 = 2;

fn sample_of(version: u32, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/formats/v{version}/{name}"))
}

fn sample(name: &str) -> PathBuf {
    sample_of(1, name)
}

fn flank(task: &str, files: &[&Path]) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_flank"))
        .args(["replay", task])
        .args(files)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn host(setup: Setup) -> Session<Battle> {
    let battle = Battle::new(setup).unwrap();
    Session::host(
        battle.clone(),
        battle.content(),
        "Host",
        Hosting::new(vec![0, 1], 1),
    )
}

/// Three computers fight to the end, and a person sends a worker off now and then.
fn recorded() -> Replay {
    let mut session = host(Setup::skirmish(3));
    while !session.game().world().is_over() {
        let worker = session
            .game()
            .world()
            .units()
            .find(|unit| unit.owner() == Some(0) && unit.activity() == Activity::Gathering);
        if let Some(worker) = worker.map(Unit::id).filter(|_| session.tick() % 500 == 499) {
            session
                .submit(Order::new([worker], OrderKind::Move(Cell(30, 20).centre())).encode())
                .unwrap();
        }
        session.step();
    }
    Replay::of(&session)
}

/// The host's report, and that of a guest who gave themselves gold.
fn reports() -> Vec<Vec<u8>> {
    let mut rig = Rig::new(host(Setup::skirmish(2)));
    let battle = rig.peers[0].game().clone();
    rig.add(
        Session::join(battle.clone(), battle.content(), "Guest", Wish::Play),
        Conditions::GOOD,
    )
    .unwrap();
    rig.peers[0].start();
    rig.run(Duration::from_secs(2), |_, _| {});
    rig.peers[1]
        .game_mut()
        .world_mut()
        .act(&Action::Give(1, "gold".into(), 1))
        .unwrap();
    rig.run(Duration::from_secs(5), |_, _| {});
    let saved = |(_, notice): &(_, Notice)| {
        if let Notice::Desync(report) = notice {
            Some(report.save())
        } else {
            None
        }
    };
    rig.notices.iter().flatten().filter_map(saved).collect()
}

#[test]
#[ignore = "writes into the repository"]
fn rewrite_the_samples() {
    let files = [vec![recorded().save()], reports()].concat();
    let names = ["battle.replay", "host.desync", "guest.desync"];
    assert_eq!(files.len(), names.len());
    for (name, bytes) in names.into_iter().zip(files) {
        let path = sample_of(VERSION, name);
        if !path.exists() {
            flank::write_file(&path, &bytes).unwrap();
        }
    }
    for version in 1..=VERSION {
        let bytes = std::fs::read(sample_of(version, "battle.replay")).unwrap();
        let mut playback = Replay::load(&bytes).unwrap().play(()).unwrap();
        while playback.step() {}
        let hash = format!(
            "{:016x}
",
            state_hash(playback.game())
        );
        flank::write_file(&sample_of(version, "battle.hashes"), hash.as_bytes()).unwrap();
    }
}

#[test]
fn the_sample_of_each_version_plays_to_the_golden_hash_and_is_described() {
    for version in 1..=VERSION {
        let replay = sample_of(version, "battle.replay");
        let hash = std::fs::read_to_string(sample_of(version, "battle.hashes")).unwrap();
        let (code, text) = flank("verify", &[&replay]);
        assert!(code == 0 && text.contains(hash.trim()), "{text}");
        let (code, text) = flank("describe", &[&replay]);
        for part in [
            "Map: \"field\", 96 x 96 m",
            " won
",
            "Player 2: settlers, team 2, computer; gold gathered",
        ] {
            assert!(code == 0 && text.contains(part), "{text}");
        }
    }
}

#[test]
fn a_replay_with_other_rules_differs_and_a_damaged_one_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let (file, bytes) = (
        folder.path().join("a.replay"),
        std::fs::read(sample("battle.replay")).unwrap(),
    );
    let fails = |code, part: &str| {
        let outcome = flank("verify", &[&file]);
        assert!(outcome.0 == code && outcome.1.contains(part), "{outcome:?}");
    };
    fails(2, "a.replay");
    let mut replay = Replay::load(&bytes).unwrap();
    replay.setup.rules.units[0].carry += 1;
    for (bytes, code, part) in [
        (replay.save(), 1, "Differs from the recording by tick"),
        (bytes[..200].to_vec(), 2, "damaged: it is 200 bytes long"),
        (
            std::fs::read(sample("host.desync")).unwrap(),
            2,
            "not a Flank replay",
        ),
    ] {
        std::fs::write(&file, bytes).unwrap();
        fails(code, part);
    }
}

#[test]
fn two_desync_reports_are_compared_down_to_the_field() {
    for version in 1..=VERSION {
        let host = sample_of(version, "host.desync");
        let guest = sample_of(version, "guest.desync");
        let (code, text) = flank("compare", &[&host, &guest]);
        assert!(
            code == 1 && text.contains("First difference: players[1].stock[0] is"),
            "{text}"
        );
        assert_eq!(flank("compare", &[&host, &host]).0, 0);
    }
}
