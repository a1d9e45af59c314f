//! The stages that check GDScript without running it.

use anyhow::{Context, Result, ensure};

use crate::godot::{self, Godot};
use crate::install::gdtoolkit::{self, Tool};
use crate::log::Log;
use crate::{files, process};

/// Scripts that no test run compiles. The starter has its own project, and its own stage.
const SOURCES: [&str; 4] = ["addons", "scenes", "tools", "tests/bench"];

pub fn format() -> Result<()> {
    let mut command = gdtoolkit::command(Tool::Format)?;
    command.current_dir(files::root()).arg("--check");
    process::run(command.args(all_scripts()?)).context("run gdformat on those files")
}

pub fn lint() -> Result<()> {
    let mut command = gdtoolkit::command(Tool::Lint)?;
    process::run(command.current_dir(files::root()).args(all_scripts()?))
}

pub fn check_types(godot: &Godot) -> Result<()> {
    let mut scripts = files::sources(&files::root(), &SOURCES, "gd")?;
    // A folder that Godot ignores has scripts for another addon. Their test compiles them on stand-ins.
    scripts.retain(|script| {
        !files::root()
            .join(script)
            .with_file_name(".gdignore")
            .exists()
    });
    compile(godot, &scripts)?.check_reached("type check: done")?;

    files::write(
        &files::fresh_output("planted")?.join("untyped.gd"),
        "var untyped = 1\n",
    )?;
    let planted = compile(godot, &["build/planted/untyped.gd".into()])?;
    ensure!(
        planted
            .check()
            .is_err_and(|error| error.to_string().contains("has no static type")),
        "Godot accepted an untyped variable: see [debug] in project.godot"
    );
    Ok(())
}

fn compile(godot: &Godot, scripts: &[String]) -> Result<Log> {
    let mut command = godot.headless(&files::root());
    command.args(["--script", "res://tests/runner/type_check.gd", "--"]);
    command.args(scripts.iter().map(|script| format!("res://{script}")));
    godot::record(command)
}

fn all_scripts() -> Result<Vec<String>> {
    let folders = [
        "addons",
        "scenes",
        "tools",
        "tests",
        "godot-project",
        "rust/example-hill",
    ];
    let mut scripts = files::sources(&files::root(), &folders, "gd")?;
    scripts.retain(|script| !script.starts_with("godot-project/addons/"));
    Ok(scripts)
}
