//! The stages that check Rust.

use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use super::Tally;
use crate::cargo::cargo;
use crate::log::Ending;
use crate::{process, surface};

/// This includes compiling from cold.
const TIME_LIMIT: Duration = Duration::from_secs(3600);

pub fn format() -> Result<()> {
    process::run(cargo("fmt").args(["--all", "--check"])).context("run `cargo fmt --all`")
}

fn clippy_command() -> Command {
    let mut command = cargo("clippy");
    command.args([
        "--workspace",
        "--all-targets",
        "--keep-going",
        "--",
        "-D",
        "warnings",
    ]);
    command
}

/// Checks `flank` with no genre and with each one alone, and each plug-in's tests with only the genres that they ask for.
fn genre_commands() -> Vec<Command> {
    let check = |arguments: &[&str]| {
        let mut command = cargo("clippy");
        command.args(arguments).args(["--", "-D", "warnings"]);
        command
    };
    let builds = ["", "rts", "stealth", "tactics"]
        .map(|genre| check(&["-p=flank", "--no-default-features", "--features", genre]));
    let tests = ["ai", "gear", "modes", "stealth", "tactics"]
        .map(|plugin| check(&[&format!("-p=flank-{plugin}"), "--tests"]));
    builds.into_iter().chain(tests).collect()
}

pub fn clippy() -> Result<()> {
    process::run(&mut clippy_command())?;
    genre_commands().iter_mut().try_for_each(process::run)
}

/// Compiles for the last stages while those in Godot, which use one core, run. The stages report any error themselves.
pub fn compile_ahead() {
    let mut tests = cargo("test");
    tests.args(["--workspace", "--no-run"]);
    let commands = [tests, clippy_command(), surface::rust::rustdoc()];
    for command in commands.into_iter().chain(genre_commands()) {
        let _ = process::politely(&command)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
    }
}

pub fn tests(filter: Option<&str>) -> Result<Tally> {
    let mut command = cargo("test");
    command
        .args(["--workspace", "--no-fail-fast", "--", "--quiet"])
        .args(filter);
    let mut tally = Tally::default();
    let log = process::record(command, TIME_LIMIT, |line| {
        if line.starts_with("test result: ") {
            tally += Tally::parse(line).unwrap_or(Tally::FAIL);
        }
        if !line.is_empty() {
            println!("{line}");
        }
    })?;
    // A compile error or a crash leaves no failed test to count.
    if let (Ending::Failure(why), 0) = (log.ending, tally.failed) {
        println!("FAIL cargo test ({why})");
        tally += Tally::FAIL;
    }
    Ok(tally)
}
