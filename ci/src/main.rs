//! `cargo xtask`: builds, plays, tests and exports Flank, and installs the tools for that.

mod arena;
mod bench;
mod cargo;
mod cross;
mod docs;
mod export;
mod extension;
mod files;
mod fuzz;
mod godot;
mod install;
mod lobby;
mod log;
mod matchmade;
mod outside;
mod package;
mod play;
mod process;
mod surface;
mod test;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::extension::{Library, Profile};
use crate::godot::Godot;

const ENVIRONMENT: &str = "\
Environment:
  GODOT               The Godot editor to use, in place of the one on PATH or in the cache
  FLANK_CACHE         Where tools are installed [default: flank/ in the user's cache folder]
  FLANK_GODOT_SOURCE  `official` or `debian`, to install Godot from that source only
  FLANK_GODOT_MIRROR  The URL of a folder that holds the files of the official release";

/// Builds, plays, tests and exports Flank.
#[derive(Parser)]
#[command(bin_name = "cargo xtask", after_help = ENVIRONMENT)]
enum Task {
    /// Build the extensions into the bin folders of the addons
    Build {
        /// Optimize, and also build the library that exported games use
        #[arg(long)]
        release: bool,
    },
    /// Build, import and open the showcase
    Play {
        /// Open the arena instead, as a host and this many clients, side by side
        #[arg(long, value_parser = clap::value_parser!(u32).range(1..=8))]
        clients: Option<u32>,
        /// The link that those clients simulate
        #[arg(long, requires = "clients", default_value = "real", value_parser = ["real", "good", "average", "poor"])]
        link: String,
    },
    /// Fuzz each decoder with cargo-fuzz, which it installs
    Fuzz {
        /// For each target
        #[arg(long, default_value_t = 180)]
        seconds: u32,
        /// The only target to run
        target: Option<String>,
    },
    /// Check the golden runs in debug and release, on ARM under qemu and on WebAssembly in node
    Cross(cross::Arguments),
    /// Build and open the showcase in the editor
    Edit,
    /// Run every check, or one stage
    Test {
        /// The only stage to run
        stage: Option<test::Stage>,
        /// Keep the tests whose name contains this (stages rust, godot and editor)
        filter: Option<String>,
    },
    /// Export the showcase into build/, and check that the build plays
    Export {
        /// Use unoptimized libraries, which build several times as fast
        #[arg(long)]
        debug: bool,
    },
    /// Write a zip of each addon into build/package
    Package(package::Arguments),
    /// Build a Rust game and the flank program from the last commit, through a git URL
    Outside,
    /// Load and free every demo many times, and fail if anything is left behind
    Leaks {
        /// How often each demo is loaded
        #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(10..))]
        rounds: u32,
    },
    /// Write the lists of all that is public into docs/surface
    Surface {
        /// Also when an entry would go, which breaks programs that use a release
        #[arg(long)]
        allow_removal: bool,
    },
    /// Let two processes find each other by broadcast, between network namespaces (Linux, as root)
    Lan,
    /// Write the class reference into docs/reference, and the C# wrappers
    Docs,
    /// Compare Flank with plain Godot, or time one case
    Bench(bench::Arguments),
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<ExitCode> {
    match task {
        Task::Build { release: false } => extension::build(Library::Editor, Profile::Dev)?,
        Task::Build { release: true } => {
            extension::build(Library::Editor, Profile::Release)?;
            extension::build(Library::Template, Profile::Release)?;
        }
        Task::Play { clients: None, .. } => play::play()?,
        Task::Play {
            clients: Some(clients),
            link,
        } => arena::open(clients, &link)?,
        Task::Fuzz { seconds, target } => fuzz::run(seconds, target)?,
        Task::Cross(arguments) => cross::run(&arguments)?,
        Task::Edit => play::edit()?,
        Task::Test { stage, filter } => return test::run(stage, filter.as_deref()),
        Task::Export { debug } => export::showcase(if debug {
            Profile::Dev
        } else {
            Profile::Release
        })?,
        Task::Package(arguments) => package::run(&arguments)?,
        Task::Outside => outside::run()?,
        Task::Leaks { rounds } => play::leaks(&Godot::with_showcase()?, rounds)?,
        Task::Surface { allow_removal } => surface::write(&Godot::with_showcase()?, allow_removal)?,
        Task::Lan => lobby::on_a_lan()?,
        Task::Docs => docs::write(&Godot::with_showcase()?)?,
        Task::Bench(arguments) => bench::run(&arguments)?,
    }
    Ok(ExitCode::SUCCESS)
}
