//! The stages that use a whole project as a designer would.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::files;
use crate::godot::{self, Godot};

const RUNNER: &str = "tests/runner";
/// Where the starter borrows the parts of the runner that open scenes.
const BORROWED_RUNNER: &str = "addons/runner";

pub fn open_scenes(godot: &Godot) -> Result<()> {
    let root = files::root();
    let scenes = files::sources(&root, &["addons", "scenes"], "tscn")?;
    open_in_editor(godot, &root, RUNNER, &scenes)
}

/// Gives the starter a copy of the addon, opens its scenes and runs it for five seconds.
pub fn starter(godot: &Godot) -> Result<()> {
    let root = files::root();
    let project = root.join("godot-project");
    ensure!(
        project.join("project.godot").exists(),
        "godot-project/ holds no project"
    );
    files::copy_folder(&root.join("addons/flank"), &project.join("addons/flank"))?;
    godot.import(&project)?;

    let mut scenes = files::sources(&project, &[""], "tscn")?;
    scenes.retain(|scene| !scene.starts_with("addons/"));
    let borrowed = project.join(BORROWED_RUNNER);
    for file in ["launch.tscn", "launch.gd", "open_scenes.gd"] {
        files::replace(&root.join(RUNNER).join(file), &borrowed.join(file))?;
    }
    let opened = open_in_editor(godot, &project, BORROWED_RUNNER, &scenes);
    files::remove_folder(&borrowed)?;
    opened?;

    let mut command = godot.headless(&project);
    command.args(["--fixed-fps", "60", "--quit-after", "300"]);
    godot::record(command)?.check()
}

/// Runs one script in the showcase, which has the Steam addon, and in a project that has only the main one.
pub fn without_steam(godot: &Godot) -> Result<()> {
    const SCRIPT: &str = "tests/network/steam_off.gd";
    let (root, bare) = (files::root(), files::fresh_output("bare")?);
    files::copy_folder(&root.join("addons/flank"), &bare.join("addons/flank"))?;
    files::replace(&root.join(SCRIPT), &bare.join(SCRIPT))?;
    files::write(&bare.join("project.godot"), "config_version=5\n")?;
    godot.import(&bare)?;
    for (project, why) in [
        (root, "Steam client"),
        (bare, "this build has no Steam support"),
    ] {
        let mut command = godot.headless(&project);
        // Steam's library finds a running client through the home folder.
        command.env("HOME", files::fresh_output("home")?).args([
            "--script",
            &format!("res://{SCRIPT}"),
            "--",
            why,
        ]);
        godot::record(command)?.check_reached("steam: off, and a lobby is hosted without it")?;
    }
    Ok(())
}

fn open_in_editor(godot: &Godot, project: &Path, runner: &str, scenes: &[String]) -> Result<()> {
    ensure!(!scenes.is_empty(), "{} has no scene", project.display());
    let mut command = godot.headless(project);
    command.args(["--editor", &format!("res://{runner}/launch.tscn")]);
    command.args(["--", "--launch=open_scenes.gd"]);
    command.args(scenes.iter().map(|scene| format!("res://{scene}")));
    godot::record(command)?.check_reached("editor: done")
}
