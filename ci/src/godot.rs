//! Finding the Godot editor, and running it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::extension::{self, Library, Profile};
use crate::log::Log;
use crate::{files, install, process};

/// Any patch release of this series will do.
const SERIES: &str = "4.6";
/// Longer than any healthy run.
pub const TIME_LIMIT: Duration = Duration::from_secs(1200);

pub struct Godot {
    pub program: PathBuf,
    /// As Godot names its folder of export templates: `4.6.3.stable`.
    pub version: String,
}

impl Godot {
    /// Takes `$GODOT`, or a Godot on `PATH`, or else installs one.
    pub fn find() -> Result<Self> {
        if let Some(name) = env::var_os("GODOT").filter(|name| !name.is_empty()) {
            let godot = which::which(&name).map_err(Into::into).and_then(Self::at);
            return godot.with_context(|| format!("cannot use GODOT={}", name.display()));
        }
        let on_path = ["godot", "godot4"].into_iter().flat_map(which::which_all);
        for program in on_path.flatten() {
            match Self::at(program) {
                Ok(godot) => return Ok(godot),
                Err(error) => eprintln!("Skipping a Godot on PATH: {error:#}"),
            }
        }
        Self::at(install::editor()?)
    }

    /// Finds Godot, builds the extension and imports the showcase.
    pub fn with_showcase() -> Result<Self> {
        let godot = Self::find()?;
        extension::build(Library::Editor, Profile::Dev)?;
        godot.import(&files::root())?;
        Ok(godot)
    }

    fn at(program: PathBuf) -> Result<Self> {
        let output = process::stdout(command(&program).arg("--version"))?;
        let version = supported_version(&output).with_context(|| program.display().to_string())?;
        Ok(Self { program, version })
    }

    /// Godot in `project`, with a window.
    pub fn windowed(&self, project: &Path) -> Command {
        let mut command = command(&self.program);
        command.arg("--path").arg(project);
        command
    }

    /// Godot in `project`, with no window and no sound.
    pub fn headless(&self, project: &Path) -> Command {
        let mut command = self.windowed(project);
        command.arg("--headless");
        command
    }

    /// Imports a project's assets, so that it can run.
    pub fn import(&self, project: &Path) -> Result<()> {
        register_extension(project)?;
        self.import_unaided(project)
    }

    /// Imports a project in which Godot may have yet to discover the extension, as in a user's.
    pub fn import_unaided(&self, project: &Path) -> Result<()> {
        let mut command = self.headless(project);
        command.arg("--import");
        record(command)?
            .check()
            .with_context(|| format!("cannot import {}", project.display()))
    }
}

/// A command for the editor or for an exported game.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    // Containers run as root, and every warning fails a check.
    command.env("GODOT_SILENCE_ROOT_WARNING", "1");
    // An export with unoptimized libraries has the editor's, with their F1 pages.
    command.env("GDRUST_SUPPRESSED_WARNINGS", "RegisterDocsInExport");
    command
}

/// Runs Godot quietly and returns its log.
pub fn record(command: Command) -> Result<Log> {
    process::record(command, TIME_LIMIT, |_| {})
}

/// Godot 4.6 aborts if an import that discovers an extension ends before its help has loaded. So list ours first.
pub fn register_extension(project: &Path) -> Result<()> {
    let list = project.join(".godot/extension_list.cfg");
    for manifest in [extension::STEAM_MANIFEST, extension::MANIFEST] {
        let (entry, listed) = (
            format!("res://{manifest}"),
            files::read(&list).unwrap_or_default(),
        );
        if project.join(manifest).exists() && !listed.lines().any(|line| line == entry) {
            files::write(&list, &format!("{entry}\n{listed}"))?;
        }
    }
    Ok(())
}

/// Turns `4.6.3.stable.official.7d41c59c4` into `4.6.3.stable`.
fn supported_version(output: &str) -> Result<String> {
    let full = output.trim().lines().last().unwrap_or_default();
    if !full.starts_with(&format!("{SERIES}.")) {
        bail!("its version is `{full}`, and Flank needs Godot {SERIES}");
    }
    let parts: Vec<&str> = full.split('.').collect();
    let numbers = parts.iter().take_while(|part| part.parse::<u32>().is_ok());
    let mut version = parts[..parts.len().min(numbers.count() + 1)].join(".");
    if parts.contains(&"mono") {
        version.push_str(".mono");
    }
    Ok(version)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_keeps_its_numbers_and_status() {
        for (output, version) in [
            ("4.6.3.stable.debian4.6.3+ds-2\n", "4.6.3.stable"),
            ("4.6.stable.official.89cea1439", "4.6.stable"),
            ("4.6.1.rc2.mono.official.1234", "4.6.1.rc2.mono"),
        ] {
            assert_eq!(supported_version(output).unwrap(), version);
        }
    }

    #[test]
    fn another_series_is_refused_by_name() {
        for output in [
            "3.2.3.stable.custom_build",
            "4.60.stable",
            "4.5.1.stable",
            "",
        ] {
            let error = supported_version(output).unwrap_err().to_string();
            assert!(error.contains(output) && error.contains("needs Godot 4.6"));
        }
    }
}
