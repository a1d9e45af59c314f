//! The stages that use the test runner in `tests/runner`.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::Tally;
use crate::extension;
use crate::godot::{self, Godot};
use crate::log::{self, Ending, Log};
use crate::{files, process};

const FAULTS: &str = "tests/runner/faults";
const ROUGH_LEVELS: u32 = 4;

pub fn game_tests(godot: &Godot, filter: Option<&str>) -> Result<Tally> {
    let mut command = game_runner(godot, &files::root());
    command.args(filter);
    run(command)
}

/// Writes generated levels where the tests in `tests/rough` read them, and runs those.
pub fn rough_levels(godot: &Godot) -> Result<Tally> {
    let count = std::env::var("FLANK_ROUGH_LEVELS").unwrap_or_else(|_| ROUGH_LEVELS.to_string());
    let levels = process::stdout(Command::new(extension::program("rough-level")?).arg(count))?;
    files::write(&files::fresh_output("rough")?.join("levels.json"), &levels)?;
    let mut command = game_runner(godot, &files::root());
    command.arg("--dir=res://tests/rough");
    run(command)
}

/// Runs the example crate's tests in a project that loads its library instead of ours.
pub fn example_tests(godot: &Godot) -> Result<Tally> {
    let root = files::root();
    let project = files::fresh_output("example")?;
    files::copy_folder(&root.join("rust/example-hill/project"), &project)?;
    for part in [
        "addons/flank/editor",
        "addons/flank/icons",
        "addons/flank/presets/footsteps",
        "tests/runner",
    ] {
        files::copy_folder(&root.join(part), &project.join(part))?;
    }
    files::replace(
        &root.join(extension::MANIFEST),
        &project.join(extension::MANIFEST),
    )?;
    extension::build_package("example-hill", &project)?;
    godot.import(&project)?;
    let mut command = game_runner(godot, &project);
    command.arg("--dir=res://tests/example");
    run(command)
}

pub fn editor_tests(godot: &Godot, filter: Option<&str>) -> Result<Tally> {
    let mut command = godot.headless(&files::root());
    command.args(["--editor", "res://tests/runner/launch.tscn"]);
    command
        .args([
            "--",
            "--launch=run_in_editor.gd",
            "--dir=res://tests/editor",
        ])
        .args(filter);
    run(command)
}

/// Passes once for each fault that the runner reports, with the reason written above the fault.
pub fn planted_faults(godot: &Godot) -> Result<Tally> {
    let mut command = game_runner(godot, &files::root());
    command.arg(format!("--dir=res://{FAULTS}"));
    let log = godot::record(command)?;
    let mut tally = Tally::default();
    for file in files::sources(&files::root().join(FAULTS), &[""], "gd")? {
        let source = files::read(&files::root().join(FAULTS).join(&file))?;
        for (test, reason) in faults(Path::new(&file), &source) {
            if was_reported(&log.lines, &test, reason) {
                tally += Tally::PASS;
            } else {
                println!("FAIL {test} should have failed with: {reason}");
                tally += Tally::FAIL;
            }
        }
    }
    Ok(tally)
}

/// Errors are what bad arguments should get. So only panics count, and what is logged on the way out.
pub fn sweep(godot: &Godot) -> Result<()> {
    let mut command = godot.headless(&files::root());
    command.args(["--fixed-fps", "60", "--script", "res://tests/demo/sweep.gd"]);
    let mut log = godot::record(command)?;
    let report = log
        .lines
        .iter()
        .position(|line| line.starts_with("sweep: "));
    log.lines
        .drain(..report.unwrap_or(log.lines.len().saturating_sub(40)));
    log.lines.iter().take(1).for_each(|line| println!("{line}"));
    log.check_reached("sweep: done")
}

fn game_runner(godot: &Godot, project: &Path) -> Command {
    let mut command = godot.headless(project);
    command.args([
        "--fixed-fps",
        "60",
        "--script",
        "res://tests/runner/run.gd",
        "--",
    ]);
    command
}

fn run(command: Command) -> Result<Tally> {
    // Errors that tests announce are in the log too, so show only the runner's verdicts.
    let mut in_failure = false;
    let log = process::record(command, godot::TIME_LIMIT, |line| {
        in_failure = line.starts_with("FAIL ") || (in_failure && line.starts_with("     "));
        if in_failure || line.starts_with("ok   ") {
            println!("{line}");
        }
    })?;
    judge(&log)
}

/// The runner judges the log while it runs. What comes before and after, leaks above all, is
/// judged here.
fn judge(log: &Log) -> Result<Tally> {
    let unfinished = || format!("the runner did not finish. Its log ends:\n{}", log.tail());
    let lines = &log.lines;
    let start = lines.iter().position(|line| line == "runner: started");
    let end = lines.iter().rposition(|line| line.starts_with("runner: "));
    let (start, end) = start.zip(end).with_context(unfinished)?;
    let mut tally = Tally::parse(&lines[end]).with_context(unfinished)?;
    if let Err(error) = log::check_lines(&lines[..start]).and(log::check_lines(&lines[end..])) {
        println!("FAIL outside the tests: {error}");
        tally += Tally::FAIL;
    }
    if let (Ending::Failure(why), 0) = (&log.ending, tally.failed) {
        println!("FAIL Godot failed after the tests ({why})");
        tally += Tally::FAIL;
    }
    Ok(tally)
}

/// The tests in a file of faults, each with its reason. A reason above no test is the file's.
fn faults<'a>(file: &Path, source: &'a str) -> Vec<(String, &'a str)> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let pairs = source.lines().zip(source.lines().skip(1));
    let fault = |(line, next): (&'a str, &str)| {
        let reason = line.strip_prefix("# Fails with: ")?;
        let method = next
            .strip_prefix("func ")
            .and_then(|rest| rest.split_once('('));
        let test = method.map_or(stem.to_string(), |(name, _)| format!("{stem}::{name}"));
        Some((test, reason))
    };
    pairs.filter_map(fault).collect()
}

fn was_reported(lines: &[String], test: &str, reason: &str) -> bool {
    let verdict = format!("FAIL {test}");
    let after = lines.iter().skip_while(|line| **line != verdict).skip(1);
    after
        .take_while(|line| line.starts_with("     "))
        .any(|line| line.contains(reason))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::log::tests::log;

    #[test]
    fn a_leak_after_the_tests_fails_but_an_announced_error_does_not() -> Result<()> {
        let run = "runner: started\nERROR: announced\nrunner: 2 passed, 0 failed";
        assert_eq!(
            judge(&log(run))?,
            Tally {
                passed: 2,
                failed: 0
            }
        );
        assert_eq!(judge(&log(&format!("{run}\nWARNING: leaked")))?.failed, 1);
        assert_eq!(judge(&log(&format!("ERROR: no library\n{run}")))?.failed, 1);
        Ok(())
    }

    #[test]
    fn a_run_without_totals_is_an_error() {
        assert!(judge(&log("runner: started\nok   one")).is_err());
        assert!(judge(&log("")).is_err());
    }

    #[test]
    fn a_fault_must_fail_for_its_own_reason() {
        let lines = log("FAIL a\n     first\nFAIL b\n     second\nok   c").lines;
        assert!(was_reported(&lines, "a", "first"));
        assert!(!was_reported(&lines, "a", "second"));
        assert!(!was_reported(&lines, "c", ""));
    }
}
