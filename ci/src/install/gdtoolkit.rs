//! gdformat and gdlint.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process};

/// Versions format differently, so every machine uses this one.
const VERSION: &str = "4.5.0";

#[derive(Clone, Copy)]
pub enum Tool {
    Format,
    Lint,
}

/// The tool on `PATH` if its version is right, or else the one in the cache.
pub fn command(tool: Tool) -> Result<Command> {
    let (program, module) = match tool {
        Tool::Format => ("gdformat", "gdtoolkit.formatter"),
        Tool::Lint => ("gdlint", "gdtoolkit.linter"),
    };
    if let Ok(program) = which::which(program)
        && version_of(&program).ends_with(&format!(" {VERSION}"))
    {
        return Ok(Command::new(program));
    }

    let python = ["python3", "python", "py"]
        .into_iter()
        .flat_map(which::which)
        .find(|python| version_of(python).starts_with("Python 3"))
        .context("gdformat and gdlint need Python 3 with pip, and PATH has no Python 3")?;
    let cache = files::cache()?;
    let _lock = super::lock(&cache)?;
    let folder = cache.join(format!("gdtoolkit-{VERSION}"));
    if !folder.exists() {
        eprintln!("Installing gdtoolkit in {}", folder.display());
        let staging = tempfile::tempdir_in(&cache)?;
        let mut pip = Command::new(&python);
        pip.args(["-m", "pip", "install", "--target"])
            .arg(staging.path());
        process::run(pip.arg(format!("gdtoolkit=={VERSION}")))
            .context("cannot install gdtoolkit with pip (on Debian, pip is python3-pip)")?;
        std::fs::rename(staging.keep(), &folder)?;
    }
    let mut command = Command::new(python);
    command.env("PYTHONPATH", folder).args(["-m", module]);
    Ok(command)
}

/// Empty for a program that does not run.
fn version_of(program: &Path) -> String {
    let output = Command::new(program).arg("--version").output();
    let bytes = output.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&bytes).trim().into()
}
