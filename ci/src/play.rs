//! Opening the showcase, as a game or in the editor.

use std::env;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::extension::{self, Library, Profile};
use crate::godot::{self, Godot};
use crate::{files, process};

pub fn play() -> Result<()> {
    let godot = Godot::with_showcase()?;
    if has_display() {
        return process::run(&mut godot.windowed(&files::root()));
    }
    println!("There is no display, so the demo plays headless with scripted input.");
    autoplay(godot.windowed(&files::root()))
}

pub fn edit() -> Result<()> {
    ensure!(
        has_display(),
        "the editor needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set"
    );
    // No import first: the editor must open a project that has errors, so that they can be fixed.
    let godot = Godot::find()?;
    extension::build(Library::Editor, Profile::Dev)?;
    godot::register_extension(&files::root())?;
    process::run(godot.windowed(&files::root()).arg("--editor"))
}

/// Lets the showcase play itself to the end, and fails on anything wrong in its log.
pub fn autoplay(mut game: Command) -> Result<()> {
    game.args(["--headless", "--fixed-fps", "60", "--", "--autoplay"]);
    let show = |line: &str| {
        if line.starts_with("autoplay:") {
            println!("{line}");
        }
    };
    process::record(game, godot::TIME_LIMIT, show)?.check_reached("autoplay: done")
}

/// Loads and frees each demo `rounds` times.
pub fn leaks(godot: &Godot, rounds: u32) -> Result<()> {
    let mut game = godot.headless(&files::root());
    game.args([
        "--fixed-fps",
        "60",
        "--script",
        "res://tests/demo/leaks.gd",
        "--",
    ]);
    game.arg(rounds.to_string());
    let show = |line: &str| {
        if line.starts_with("leaks:") {
            println!("{line}");
        }
    };
    process::record(game, godot::TIME_LIMIT * rounds, show)?.check_reached("leaks: done")
}

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
