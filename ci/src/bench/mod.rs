//! The benchmarks: Flank beside plain Godot, on the release template.

mod cases;
mod chart;
mod suite;

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::cases::{Case, Interface};
use crate::cargo::cargo;
use crate::extension::{self, Library, Profile};
use crate::godot::{self, Godot};
use crate::{export, files, package, process};

#[derive(clap::Args)]
pub struct Arguments {
    /// A case of docs/performance.md, such as `ray`, which prints one JSON line. `members` times every method, property and prefab. Without a case, compares both sides of all
    #[arg(requires = "n")]
    case: Option<String>,
    /// The rays' length in metres, or the number of actors, matches or players
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    n: Option<u32>,
    /// `mesh`. For ray also `script` or `batch`, and for movement also `resim` or `resim-mesh`. For perception, the percentage of guards with a target in range. For load, `terrain`, `props`, `bodies` or `grid`. For crates, `static` or `asleep`. For rts, `seek`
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
        for part in ["tests/bench", "addons/flank", "tests/runner", "scenes"] {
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
        let dumped = match case.interface {
            Interface::Hosting => return run_hosting(case),
            Interface::Game => return self.in_godot(case, "--flank"),
            Interface::Rust => case,
            Interface::RustOnLevel => &Case::find("ray", 12, "")?,
        };
        self.in_godot(dumped, &format!("--dump={}", self.workload.display()))?;
        let mut command = example("bench")?;
        last_object(process::stdout(command.args(case.arguments()).arg(&self.workload))?.lines())
    }

    /// Prints the slowest members, and writes the times of all beside the game.
    fn members(&self, n: u32) -> Result<()> {
        let mut command = self.command(["members".into(), n.to_string(), "-".into()], "--flank");
        command.env("FLANK_BENCH_FOLDER", self.workload.with_file_name(""));
        // A call that is refused logs an error, and is listed as refused.
        let log = godot::record(command)?;
        last_object(log.lines.iter().map(String::as_str))?;
        let rows = log.lines.iter();
        rows.filter_map(|line| line.strip_prefix("members: "))
            .for_each(|row| println!("{row}"));
        Ok(())
    }

    fn command(&self, arguments: [String; 3], mode: &str) -> Command {
        let mut command = godot::command(&self.game);
        // A fixed rate removes the sleep between frames.
        command.args(["--headless", "--fixed-fps", "60", "--"]);
        command.args(arguments).arg(mode);
        command
    }

    fn in_godot(&self, case: &Case, mode: &str) -> Result<String> {
        let mut log = godot::record(self.command(case.arguments(), mode))?;
        // Debian's release template logs this as it frees the children of a container or a skeleton, in any project.
        log.lines.retain(|line| {
            !(line.starts_with("ERROR: Attempt to disconnect a nonexistent connection")
                && line.ends_with("', callable: ''."))
        });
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
    if name == "members" {
        return Bench::export()?.members(n);
    }
    let case = Case::find(name, n, arguments.variant.as_deref().unwrap_or_default())?;
    ensure!(
        case.has_stock_side() || !arguments.stock,
        "plain Godot has no side in `{name}`"
    );
    if case.interface == Interface::Hosting {
        println!("{}", run_hosting(&case)?);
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

fn run_hosting(case: &Case) -> Result<String> {
    let mut command = example("hosting")?;
    last_object(process::stdout(command.args([case.name, &case.n.to_string()]))?.lines())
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
