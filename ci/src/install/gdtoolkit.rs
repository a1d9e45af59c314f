//! gdformat and gdlint.

use std::process::Command;

use anyhow::Result;

use super::python::{self, version_of};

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

    let requirement = format!("gdtoolkit=={VERSION}");
    let folder = python::packages(&format!("gdtoolkit-{VERSION}"), &[&requirement])?;
    let mut command = Command::new(python::find()?);
    command.env("PYTHONPATH", folder).args(["-m", module]);
    Ok(command)
}
