//! Mistakes in TOML files, and other reasons not to start.

use std::net::{TcpListener, UdpSocket};

use crate::studio::Studio;

#[track_caller]
fn assert_refused(studio: &Studio, task: &str, settings: &str, parts: &[&str]) {
    let output = studio.command(task, settings).output().unwrap();
    let text = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(2) && parts.iter().all(|part| text.contains(part)),
        "{settings}\n{text}"
    );
}

#[test]
fn a_mistake_is_told_with_its_line_and_its_key() {
    let studio = Studio::new();
    let table = "[matchmaker]\nsecret_file = 'missing'";
    for (settings, line, key, cause) in [
        ("prot = 1", 3, "prot", "unknown field"),
        ("\nport = 70000", 4, "port", "from 0 to 65535"),
        ("port = 'high'", 3, "port", "invalid type"),
        ("port = ", 3, "port", ""),
        ("port = 1\nport = 2", 4, "port", "duplicate"),
        ("bind = 'everywhere'", 3, "bind", "IP address"),
        (
            "public_address = '0.0.0.0'",
            3,
            "public_address",
            "players reach",
        ),
        ("rulesets = []", 3, "rulesets", "from 1 to 64"),
        (
            "rulesets = [\n'duel',\n'dual']",
            5,
            "rulesets",
            "no ruleset \"dual\", only domination, duel",
        ),
        ("rulesets = ['scripted']", 3, "rulesets", "headless Godot"),
        ("rulesets = ['domination']", 3, "rulesets", "site"),
        (
            "[overrides.horde]",
            3,
            "overrides.horde",
            "hosts no ruleset",
        ),
        (
            "[overrides.duel]\nlives = 1\nteam_size = 0",
            5,
            "overrides.duel.team_size",
            "must be",
        ),
        (
            "[overrides.duel]\nround_seconds = nan",
            4,
            "overrides.duel.round_seconds",
            "must be",
        ),
        (
            "[overrides.duel]\nbot_skill = 'godlike'",
            4,
            "overrides.duel.bot_skill",
            "`easy`",
        ),
        (
            "[overrides.duel]\nteams = 2",
            4,
            "overrides.duel.teams",
            "unknown field",
        ),
        (table, 3, "matchmaker", "missing field `url`"),
        (
            &format!("{table}\nurl = 'here'"),
            5,
            "matchmaker.url",
            "http://",
        ),
        (
            &format!("{table}\nurl = 'http://192.0.2.1:24690'"),
            5,
            "matchmaker.url",
            "use https://",
        ),
        (
            &format!("{table}\nurl = 'http://127.0.0.1:1'"),
            4,
            "matchmaker.secret_file",
            "cannot read",
        ),
    ] {
        let settings =
            format!("\u{feff}# As Notepad saves it.\nlevel = 'yard.level'\n{settings}\n")
                .replace('\n', "\r\n");
        assert_refused(
            &studio,
            "serve",
            &settings,
            &[&format!("serve.toml, line {line}, key `{key}`: "), cause],
        );
    }
    assert_refused(
        &studio,
        "matchmaker",
        "port = 0\nticket_seconds = 0",
        &["line 2, key `ticket_seconds`", "from 1 to 3600"],
    );
}

#[test]
fn a_file_that_cannot_be_used_is_named() {
    let studio = Studio::new();
    assert_refused(&studio, "serve", "", &["no level to serve"]);
    assert_refused(
        &studio,
        "serve",
        "level = 'serve.toml'",
        &["line 1, key `level`", "not a Flank level"],
    );
    assert_refused(
        &studio,
        "matchmaker",
        "port = 0\ndatabase = 'yard.level'",
        &["yard.level", "not a database"],
    );
    assert_refused(
        &studio,
        "matchmaker",
        "port = 0\nkey_file = 'matchmaker.toml'",
        &["matchmaker.toml must hold one word"],
    );
}

#[test]
fn a_port_that_is_taken_is_named() {
    let (studio, udp, tcp) = (
        Studio::new(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    for (task, level, address) in [
        ("serve", "level = 'yard.level'", udp.local_addr()),
        ("matchmaker", "", tcp.local_addr()),
    ] {
        let address = address.unwrap();
        assert_refused(
            &studio,
            task,
            &format!("{level}\nport = {}", address.port()),
            &[&format!("cannot listen on {address}")],
        );
    }
}

#[test]
fn a_matchmaker_listens_beyond_loopback_only_behind_a_proxy() {
    assert_refused(
        &Studio::new(),
        "matchmaker",
        "port = 0\nbind = '192.0.2.1'",
        &["line 2, key `bind`", "behind_proxy"],
    );
}
