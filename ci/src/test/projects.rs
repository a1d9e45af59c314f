//! The stages that use a whole project as a designer would.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::extension::{Library, Profile};
use crate::godot::{self, Godot};
use crate::{files, package};

pub fn open_scenes(godot: &Godot) -> Result<()> {
    let root = files::root();
    let scenes = files::sources(&root, &["addons", "scenes"], "tscn")?;
    open_in_editor(godot, &root, &scenes)
}

pub fn starter(godot: &Godot) -> Result<()> {
    try_package(godot, &package::make(&[Library::Editor], Profile::Dev)?[0])
}

/// Unzips the package into an empty project outside the checkout, and then opens and plays the starter there.
pub fn try_package(godot: &Godot, zip: &Path) -> Result<()> {
    let root = files::root();
    let folder = tempfile::tempdir()?;
    let (project, starter) = (folder.path(), root.join("godot-project"));
    package::unzip(zip, project)?;
    files::write(&project.join("project.godot"), "config_version=5\n")?;
    godot.import_unaided(project)?;

    for file in files::under(&starter)? {
        let path = file.strip_prefix(&starter)?;
        if !path.starts_with("addons") && !path.ends_with(".gdignore") {
            files::replace(&file, &project.join(path))?;
        }
    }
    let scenes = files::sources(project, &[""], "tscn")?;
    let scenes: Vec<_> = scenes
        .into_iter()
        .filter(|scene| !scene.starts_with("addons/"))
        .collect();
    for file in [
        "runner/launch.tscn",
        "runner/launch.gd",
        "runner/open_scenes.gd",
        "demo/starter.gd",
    ] {
        files::replace(
            &root.join("tests").join(file),
            &project.join("tests").join(file),
        )?;
    }
    godot.import(project)?;
    open_in_editor(godot, project, &scenes)?;

    let mut command = godot.headless(project);
    command.args([
        "--fixed-fps",
        "60",
        "--script",
        "res://tests/demo/starter.gd",
    ]);
    godot::record(command)?.check_reached("starter: the target fell, and the door opened")
}

/// Runs one script in the showcase, which has the Steam addon, and in a project that has only the main one.
pub fn without_steam(godot: &Godot) -> Result<()> {
    const SCRIPT: &str = "tests/network/steam_off.gd";
    let root = files::root();
    let bare = files::fresh_output("bare")?;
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

fn open_in_editor(godot: &Godot, project: &Path, scenes: &[String]) -> Result<()> {
    ensure!(!scenes.is_empty(), "{} has no scene", project.display());
    let mut command = godot.headless(project);
    command.args(["--editor", "res://tests/runner/launch.tscn"]);
    command.args(["--", "--launch=open_scenes.gd"]);
    command.args(scenes.iter().map(|scene| format!("res://{scene}")));
    godot::record(command)?.check_reached("editor: done")
}
