//! Tools that come from PyPI.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process};

pub fn find() -> Result<PathBuf> {
    ["python3", "python", "py"]
        .into_iter()
        .flat_map(which::which)
        .find(|python| version_of(python).starts_with("Python 3"))
        .context("this needs Python 3 with pip, and PATH has no Python 3")
}

/// The folder of this name in the cache, into which pip has installed the requirements.
pub fn packages(name: &str, requirements: &[&str]) -> Result<PathBuf> {
    let cache = files::cache()?;
    let _lock = super::lock(&cache)?;
    let folder = cache.join(name);
    if !folder.exists() {
        eprintln!("Installing {name} in {}", folder.display());
        let staging = tempfile::tempdir_in(&cache)?;
        let mut pip = Command::new(find()?);
        pip.args(["-m", "pip", "install", "--target"])
            .arg(staging.path());
        process::run(pip.args(requirements)).with_context(|| {
            format!("cannot install {name} with pip (on Debian, pip is python3-pip)")
        })?;
        std::fs::rename(staging.keep(), &folder)?;
    }
    Ok(folder)
}

/// Empty for a program that does not run.
pub fn version_of(program: &Path) -> String {
    let output = Command::new(program).arg("--version").output();
    let bytes = output.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&bytes).trim().into()
}
