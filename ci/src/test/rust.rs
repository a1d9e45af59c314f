//! The stages that check Rust.

use std::time::Duration;

use anyhow::{Context, Result};

use super::Tally;
use crate::cargo::{ENGINE, ENGINE_FREE, cargo};
use crate::log::Ending;
use crate::process;

/// This includes compiling from cold.
const TIME_LIMIT: Duration = Duration::from_secs(3600);

pub fn format() -> Result<()> {
    process::run(cargo("fmt").args(["--all", "--check"])).context("run `cargo fmt --all`")
}

pub fn clippy() -> Result<()> {
    let lint = |packages| {
        let options = ["--all-targets", "--keep-going", "--", "-D", "warnings"];
        process::run(cargo("clippy").args(packages).args(options))
    };
    let (engine_free, engine) = (lint(ENGINE_FREE), lint(ENGINE));
    engine_free.and(engine)
}

pub fn tests(filter: Option<&str>) -> Result<Tally> {
    let mut total = Tally::default();
    for packages in [ENGINE_FREE, ENGINE] {
        let mut command = cargo("test");
        command
            .args(packages)
            .args(["--no-fail-fast", "--", "--quiet"])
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
        total += tally;
    }
    Ok(total)
}
