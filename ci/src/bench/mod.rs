//! The benchmarks: Flank beside plain Godot, on the release template.

mod chart;
mod suite;

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use self::suite::BUDGETS;
use crate::cargo::cargo;
use crate::extension::{self, Library, Profile};
use crate::godot::{self, Godot};
use crate::{export, files, package, process};

#[derive(clap::Args)]
pub struct Arguments {
    /// `ray`, `movement`, `rewind`, `bandwidth`, `transport`, `server`, `perception`, `crowd`, `rts`, `order`, `schedules`, `mansion`, `preview`, `save`, `paths`, `load`, `hitches`, `matches` or `matchmaking`. Prints one JSON line. Without a case, compares both sides of all
    #[arg(requires = "n")]
    case: Option<String>,
    /// The rays' length in metres, or the number of actors, matches or players
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    n: Option<u32>,
    /// `mesh`, or for movement also `resim` or `resim-mesh`. For perception, the percentage of guards with a target in range. For load, `terrain`, `props`, `bodies` or `grid`
    variant: Option<String>,
    /// Time plain Godot's side of the case
    #[arg(long, requires = "case")]
    stock: bool,
    /// How often the comparison runs each side
    #[arg(long, default_value_t = 5, conflicts_with = "case")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100))]
    rounds: u32,
    /// Run each case at its usual size and at ten times that, and print how Flank's side grows
    #[arg(long, conflicts_with = "case")]
    tenfold: bool,
}

struct Case<'a> {
    name: &'a str,
    n: u32,
    variant: &'a str,
    /// The timing that is compared.
    key: &'static str,
}

impl<'a> Case<'a> {
    fn new(name: &'a str, n: u32, variant: &'a str) -> Result<Self> {
        let key = match (name, variant) {
            ("ray", "" | "mesh") => "ray_ns",
            ("movement", "" | "mesh") => "frame_ms",
            ("movement", "resim" | "resim-mesh") => "resim8_ms",
            ("rewind", "" | "math") => "shots100_ms",
            ("bandwidth", "" | "60") => "bytes_per_s",
            ("server" | "schedules" | "rts" | "matches", "") => "tick_ms",
            ("order", "" | "shared") => "order_ms",
            ("crowd" | "mansion", "") => "frame_ms",
            ("transport", "") => "server_ms",
            ("preview", "") => "preview_ms",
            ("save", "") => "save_ms",
            ("paths", "") => "path_us",
            ("load", "terrain" | "props" | "bodies" | "grid") => "load_ms",
            ("hitches", "") => "worst_frame_ms",
            ("matchmaking", "") => "wait_p99_s",
            ("perception", _)
                if variant.is_empty() || variant.parse::<u8>().is_ok_and(|share| share <= 100) =>
            {
                "pass_ms"
            }
            _ => bail!(
                "there is no benchmark `{name} {n} {variant}`: \
                 use `ray N [mesh]`, `rewind N [math]`, `bandwidth N [60]`, `transport N`, `server N`, \
                 `perception N [PERCENT]`, `crowd N`, `rts N`, `order N [shared]`, `schedules N`, `mansion N`, `preview N`, `save N`, \
                 `paths N`, `load N terrain|props|bodies|grid`, `hitches 1`, `matches N`, `matchmaking N` or `movement N [mesh|resim|resim-mesh]`"
            ),
        };
        Ok(Self {
            name,
            n,
            variant,
            key,
        })
    }

    fn arguments(&self) -> [String; 3] {
        let variant = if self.variant.is_empty() {
            "-"
        } else {
            self.variant
        };
        [self.name.into(), self.n.to_string(), variant.into()]
    }

    /// Whether it is of `flank serve` or `flank matchmaker`, which need nothing from Godot.
    fn is_of_hosting(&self) -> bool {
        ["matches", "matchmaking"].contains(&self.name)
    }

    fn run_hosting(&self) -> Result<String> {
        let mut command = example("hosting")?;
        last_object(process::stdout(command.args([self.name, &self.n.to_string()]))?.lines())
    }

    /// The figure that counts: a median, a rate, or for a budget the 95th percentile.
    fn figure(&self, line: &str) -> Result<f64> {
        let result: Value = serde_json::from_str(line)?;
        let figure = &result[self.key];
        let part = if BUDGETS.iter().any(|budget| budget.0 == self.name) {
            "p95"
        } else {
            "median"
        };
        let median = figure
            .get(part)
            .unwrap_or(figure)
            .as_f64()
            .filter(|time| *time > 0.0);
        median.with_context(|| format!("no figure for {} in {line}", self.key))
    }
}

/// `tests/bench`, exported as a game of its own.
struct Bench {
    game: PathBuf,
    /// Where the game writes a case's level and load, for the sides that need no engine.
    workload: PathBuf,
}

impl Bench {
    fn export() -> Result<Self> {
        let godot = Godot::find()?;
        extension::build(Library::Editor, Profile::Dev)?;
        let root = files::root();
        let folder = files::fresh_output("bench")?;
        let project = folder.join("project");
        for part in [
            "tests/bench",
            "addons/flank",
            "scenes/mansion",
            "scenes/range/art",
        ] {
            files::copy_folder(&root.join(part), &project.join(part))?;
        }
        // What is measured is the library that ships.
        let built = tempfile::tempdir()?;
        package::portable::build(Library::Template, built.path())?;
        for library in files::under(&built.path().join("addons/flank"))? {
            files::replace(&library, &project.join(library.strip_prefix(built.path())?))?;
        }
        files::replace(
            &root.join("tests/bench/project.cfg"),
            &project.join("project.godot"),
        )?;
        let presets = files::read(&root.join("export_presets.cfg"))?.replace("tests/*, ", "");
        files::write(&project.join("export_presets.cfg"), &presets)?;
        godot.import(&project)?;
        Ok(Self {
            game: export::export(&godot, &project, &folder, export::RELEASE)?,
            workload: folder.join("workload.json"),
        })
    }

    fn stock(&self, case: &Case) -> Result<String> {
        self.in_godot(case, "--stock")
    }

    fn flank(&self, case: &Case) -> Result<String> {
        if case.is_of_hosting() {
            return case.run_hosting();
        }
        if ["frame_ms", "bytes_per_s", "server_ms"].contains(&case.key)
            || ["save", "paths", "load", "hitches"].contains(&case.name)
        {
            return self.in_godot(case, "--flank");
        }
        // These need only the level.
        let rays = Case::new("ray", 12, "")?;
        self.in_godot(
            if ["server", "schedules", "preview"].contains(&case.name) {
                &rays
            } else {
                case
            },
            &format!("--dump={}", self.workload.display()),
        )?;
        let mut command = example("bench")?;
        last_object(process::stdout(command.args(case.arguments()).arg(&self.workload))?.lines())
    }

    fn in_godot(&self, case: &Case, mode: &str) -> Result<String> {
        let mut command = godot::command(&self.game);
        // A fixed rate removes the sleep between frames.
        command.args(["--headless", "--fixed-fps", "60", "--"]);
        command.args(case.arguments()).arg(mode);
        let mut log = godot::record(command)?;
        // Debian's release template logs errors as it frees containers, in any project.
        if let Some(result) = log.lines.iter().rposition(|line| line.starts_with('{')) {
            log.lines.truncate(result + 1);
        }
        log.check()?;
        last_object(log.lines.iter().map(String::as_str))
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (Some(name), Some(n)) = (&arguments.case, arguments.n) else {
        let run = if arguments.tenfold {
            suite::scale
        } else {
            suite::compare
        };
        return run(&Bench::export()?, arguments.rounds);
    };
    let case = Case::new(name, n, arguments.variant.as_deref().unwrap_or_default())?;
    if case.is_of_hosting() {
        ensure!(!arguments.stock, "plain Godot has no side in `{name}`");
        println!("{}", case.run_hosting()?);
        return Ok(());
    }
    let side = if arguments.stock {
        Bench::stock
    } else {
        Bench::flank
    };
    println!("{}", side(&Bench::export()?, &case)?);
    Ok(())
}

/// One of the two programs that need no engine. Built together, they share one build of the simulation.
fn example(name: &str) -> Result<Command> {
    process::run(cargo("build").args([
        "--quiet",
        "--release",
        "-p=flank",
        "-p=flank-host",
        "--examples",
    ]))?;
    let beside = env::current_exe()?.with_file_name("../release/examples");
    Ok(Command::new(beside.join(name)))
}

fn last_object<'a>(mut lines: impl DoubleEndedIterator<Item = &'a str>) -> Result<String> {
    let line = lines.rfind(|line| line.starts_with('{'));
    Ok(line.context("the benchmark printed no result")?.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_without_the_compared_timing_is_an_error() -> Result<()> {
        let case = Case::new("ray", 12, "mesh")?;
        assert_eq!(case.figure(r#"{"ray_ns":{"median":250.0}}"#)?, 250.0);
        assert!(case.figure(r#"{"frame_ms":{"median":1.0}}"#).is_err());
        assert!(Case::new("ray", 12, "resim").is_err());
        Ok(())
    }
}
