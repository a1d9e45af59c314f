//! The stages that use a whole project as a designer would.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::files;
use crate::godot::{self, Godot};

pub fn open_scenes(godot: &Godot) -> Result<()> {
    let root = files::root();
    open_in_editor(
        godot,
        &root,
        &files::sources(&root, &["addons", "scenes"], "tscn")?,
    )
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
    open_in_editor(godot, &project, &scenes)?;

    let mut command = godot.headless(&project);
    command.args(["--fixed-fps", "60", "--quit-after", "300"]);
    godot::record(command)?.check()
}

fn open_in_editor(godot: &Godot, project: &Path, scenes: &[String]) -> Result<()> {
    ensure!(!scenes.is_empty(), "{} has no scene", project.display());
    let mut command = godot.headless(project);
    command.args(["--editor", "--script"]);
    command
        .arg(files::root().join("tests/runner/open_scenes.gd"))
        .arg("--");
    command.args(scenes.iter().map(|scene| format!("res://{scene}")));
    godot::record(command)?.check_reached("editor: done")
}
