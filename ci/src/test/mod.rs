//! `cargo xtask test`: the stages, in order, and their total.

mod projects;
mod runner;
mod rust;
mod scripts;

pub use projects::try_package;

use std::cell::OnceCell;
use std::process::ExitCode;
use std::time::Instant;
use std::{fmt, ops};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::godot::Godot;
use crate::{arena, docs, files, lobby, matchmade, play, surface};

#[derive(Clone, Copy, ValueEnum)]
pub enum Stage {
    /// Rust is formatted
    Rustfmt,
    /// GDScript is formatted
    Gdformat,
    /// gdlint has no warning
    Gdlint,
    /// Godot compiles the scripts, and all are typed
    Types,
    /// Tests inside Godot
    Godot,
    /// On generated rough levels, the motor is never stuck where a CharacterBody3D is not
    Rough,
    /// The runner of those tests catches every planted fault
    Runner,
    /// Tests of the editor tools, inside the editor
    Editor,
    /// No method or setter panics at a bad argument
    Sweep,
    /// The editor opens every scene
    Scenes,
    /// The showcase plays itself
    Autoplay,
    /// A server and two clients play the arena on loopback, each in a process of its own
    Online,
    /// Two processes play an RTS match on loopback
    Lockstep,
    /// Two processes meet in a lobby on loopback, and play the arena and the RTS over QUIC
    Lobby,
    /// With no Steam client, and with no Steam addon, a game starts and says why Steam is off
    Steam,
    /// The package opens in an empty project, and godot-project/ plays on it
    Starter,
    /// The example crate's library runs in place of Flank's
    Example,
    /// docs/reference and the C# wrappers are what `cargo xtask docs` writes
    Reference,
    /// Clippy has no warning, also in `flank` with no genre and with each one alone
    Clippy,
    /// Rust tests and doctests
    Rust,
    /// Two clients queue on `flank matchmaker`, play on `flank serve`, and are rated
    Matchmade,
    /// docs/surface lists all that is public, and nothing else
    Surface,
}

/// A count of tests. A stage that has no tests of its own counts as one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tally {
    passed: usize,
    failed: usize,
}

impl Tally {
    const PASS: Self = Self {
        passed: 1,
        failed: 0,
    };
    const FAIL: Self = Self {
        passed: 0,
        failed: 1,
    };

    /// Reads the first "N passed" and "N failed" in a line.
    fn parse(line: &str) -> Option<Self> {
        let count = |word| line.split_once(word)?.0.rsplit(' ').next()?.parse().ok();
        Some(Self {
            passed: count(" passed")?,
            failed: count(" failed")?,
        })
    }
}

impl ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} passed, {} failed", self.passed, self.failed)
    }
}

pub fn run(only: Option<Stage>, filter: Option<&str>) -> Result<ExitCode> {
    ensure!(
        filter.is_none() || matches!(only, Some(Stage::Rust | Stage::Godot | Stage::Editor)),
        "only the stages rust, godot and editor take a filter"
    );
    let stages = only.map_or(Stage::value_variants().to_vec(), |stage| vec![stage]);
    let showcase = OnceCell::new();
    let mut total = Tally::default();
    let mut summary = String::new();
    for stage in stages {
        let value = stage.to_possible_value().unwrap_or_default();
        let name = value.get_name();
        println!("\n== {name}");
        let start = Instant::now();
        let tally = run_stage(stage, filter, &showcase).unwrap_or_else(|error| {
            println!("FAIL {name}: {error:#}");
            Tally::FAIL
        });
        if only.is_none() && matches!(stage, Stage::Types) {
            // The stages that need its work wait for cargo's lock.
            std::thread::spawn(rust::compile_ahead);
        }
        let verdict = if tally.failed == 0 { "ok" } else { "FAIL" };
        let count = tally.passed + tally.failed;
        let seconds = start.elapsed().as_secs();
        summary += &format!(
            "{verdict:<4} {name:<9} {:>4} of {count:<4} {seconds:>4} s\n",
            tally.passed
        );
        total += tally;
    }
    println!("\n{summary}\n{total}");
    Ok(ExitCode::from(u8::from(total.failed > 0)))
}

fn run_stage(
    stage: Stage,
    filter: Option<&str>,
    showcase: &OnceCell<Option<Godot>>,
) -> Result<Tally> {
    let godot = || {
        let prepare = || {
            Godot::with_showcase()
                .inspect_err(|error| println!("{error:#}"))
                .ok()
        };
        let prepared = showcase.get_or_init(prepare).as_ref();
        prepared.context("the showcase could not be built and imported: see above")
    };
    let single = |result: Result<()>| result.map(|()| Tally::PASS);
    let tally = match stage {
        Stage::Rustfmt => single(rust::format()),
        Stage::Clippy => single(rust::clippy()),
        Stage::Gdformat => single(scripts::format()),
        Stage::Gdlint => single(scripts::lint()),
        Stage::Types => single(scripts::check_types(godot()?)),
        Stage::Rust => rust::tests(filter),
        Stage::Godot => runner::game_tests(godot()?, filter),
        Stage::Rough => runner::rough_levels(godot()?),
        Stage::Runner => runner::planted_faults(godot()?),
        Stage::Editor => runner::editor_tests(godot()?, filter),
        Stage::Sweep => single(runner::sweep(godot()?)),
        Stage::Scenes => single(projects::open_scenes(godot()?)),
        Stage::Autoplay => single(play::autoplay(godot()?.windowed(&files::root()))),
        Stage::Online => single(arena::autoplay(
            None,
            godot().map(|godot| || godot.windowed(&files::root()))?,
        )),
        Stage::Lockstep => single(arena::battle(
            godot().map(|godot| || godot.windowed(&files::root()))?,
        )),
        Stage::Lobby => single(lobby::on_loopback(godot()?)),
        Stage::Matchmade => single(matchmade::run(godot()?)),
        Stage::Steam => single(projects::without_steam(godot()?)),
        Stage::Starter => single(projects::starter(godot()?)),
        Stage::Example => runner::example_tests(godot()?),
        Stage::Surface => single(surface::check(godot()?)),
        Stage::Reference => single(docs::check(godot()?)),
    }?;
    ensure!(tally != Tally::default(), "no test ran");
    Ok(tally)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn totals_are_read_from_cargo_and_from_the_runner() {
        let expected = Some(Tally {
            passed: 12,
            failed: 3,
        });
        assert_eq!(
            Tally::parse("test result: FAILED. 12 passed; 3 failed; 0 ignored"),
            expected
        );
        assert_eq!(Tally::parse("runner: 12 passed, 3 failed"), expected);
        assert_eq!(Tally::parse("runner: started"), None);
    }
}
