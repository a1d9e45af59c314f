//! Exporting a project for the platform that xtask runs on.

use std::env::consts::OS;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::extension::{self, Library, Profile};
use crate::godot::{self, Godot};
use crate::{arena, files, install, play};

pub const RELEASE: &str = "--export-release";

/// Exports the showcase, and on Linux its dedicated server, and plays the builds.
pub fn showcase(profile: Profile) -> Result<()> {
    let godot = Godot::with_showcase()?;
    extension::build(Library::Template, profile)?;
    let folder = files::fresh_output(OS)?;
    // Debian's release template logs two errors for each child of a Container that is freed, in any project.
    let template = if install::templates(&godot)?.is_some() {
        println!("Using Debian's debug template.");
        "--export-debug"
    } else {
        RELEASE
    };
    let game = export(&godot, &files::root(), &folder, template)?;
    let mut command = godot::command(&game);
    command.current_dir(&folder);
    play::autoplay(command).context("the exported game does not play cleanly")?;
    let mut command = godot::command(&game);
    command.args(["--headless", "--", "--classes"]);
    let exported = classes(command)?;
    let mut editor = godot.headless(&files::root());
    editor.args(["--", "--classes"]);
    let missing: Vec<_> = classes(editor)?
        .into_iter()
        .filter(|class| !exported.contains(class))
        .collect();
    ensure!(missing.is_empty(), "the exported game lacks {missing:?}");
    println!("Exported {}, which plays with no error.", game.display());
    if OS == "linux" {
        let server = files::fresh_output("server")?.join("flank_server.x86_64");
        export_preset(
            &godot,
            &files::root(),
            "Dedicated server",
            &server,
            template,
        )?;
        arena::autoplay(Some(godot::command(&server)), || godot::command(&game))?;
        println!("Exported {}, on which two of those play.", server.display());
    }
    Ok(())
}

/// The classes of both addons that a game can use, as the launcher prints them.
fn classes(command: Command) -> Result<Vec<String>> {
    let log = godot::record(command)?;
    log.check_reached("class FlankSteamBackend")?;
    Ok(log
        .lines
        .into_iter()
        .filter(|line| line.starts_with("class "))
        .collect())
}

/// Exports an imported project named Flank into `folder`, and returns its program.
pub fn export(godot: &Godot, project: &Path, folder: &Path, template: &str) -> Result<PathBuf> {
    let (preset, target, inside) = match OS {
        "windows" => ("Windows", "flank.exe", None),
        "macos" => ("macOS", "Flank.app", Some("Contents/MacOS/Flank")),
        _ => ("Linux", "flank.x86_64", None),
    };
    let target = folder.join(target);
    export_preset(godot, project, preset, &target, template)?;
    Ok(inside.map_or(target.clone(), |program| target.join(program)))
}

fn export_preset(
    godot: &Godot,
    project: &Path,
    preset: &str,
    target: &Path,
    template: &str,
) -> Result<()> {
    let mut command = godot.headless(project);
    if let Some(data) = install::templates(godot)? {
        command.env("XDG_DATA_HOME", data);
    }
    command.args([template, preset]).arg(target);
    godot::record(command)?
        .check()
        .with_context(|| format!("cannot export for {preset}"))
}
