//! Building the extension's libraries into `addons/flank/bin`.

use std::env::consts::{ARCH, DLL_EXTENSION, OS};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::cargo::cargo;
use crate::{files, process};

/// The file that tells Godot about the libraries, from a project's root.
pub const MANIFEST: &str = "addons/flank/flank.gdextension";

#[derive(Clone, Copy)]
pub enum Library {
    /// For the editor and the games that it runs: has F1 pages and editor tools.
    Editor,
    /// For exported games.
    Template,
}

#[derive(Clone, Copy)]
pub enum Profile {
    Dev,
    Release,
}

pub fn build(library: Library, profile: Profile) -> Result<()> {
    build_package("flank-godot", library, profile, &files::root())
}

/// Builds a package that has the extension in it, as the library of a project's addon.
pub fn build_package(
    package: &str,
    library: Library,
    profile: Profile,
    project: &Path,
) -> Result<()> {
    let mut command = cargo("build");
    command.args(["-p", package, "--message-format=json-render-diagnostics"]);
    if let Library::Editor = library {
        command.arg("--features=editor");
    }
    if let Profile::Release = profile {
        command.arg("--release");
    }
    let messages = process::stdout(&mut command).context("cannot build the extension")?;
    let built = shared_library(&messages, package)
        .with_context(|| format!("cargo built no library for {package}"))?;
    let bin = project.join("addons/flank/bin");
    files::replace(&built, &bin.join(file_name(library, OS, architecture())))
}

/// Godot's name for this machine's CPU.
pub fn architecture() -> &'static str {
    if ARCH == "aarch64" { "arm64" } else { ARCH }
}

fn shared_library(messages: &str, package: &str) -> Option<PathBuf> {
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == package.replace('-', "_"))
        .filter_map(|message| message["filenames"].as_array().cloned())
        .flatten()
        .filter_map(|file| file.as_str().map(PathBuf::from))
        .find(|file| file.extension() == Some(Path::new(DLL_EXTENSION).as_os_str()))
}

fn file_name(library: Library, os: &str, architecture: &str) -> String {
    let kind = match library {
        Library::Editor => "editor",
        Library::Template => "template",
    };
    match os {
        "windows" => format!("flank.windows.{kind}.{architecture}.dll"),
        "macos" => format!("libflank.macos.{kind}.dylib"),
        _ => format!("libflank.{os}.{kind}.{architecture}.so"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_lists_every_library_that_can_be_built() -> Result<()> {
        let manifest = files::read(&files::root().join(MANIFEST))?;
        for os in ["linux", "windows", "macos"] {
            for architecture in ["x86_64", "arm64"] {
                for library in [Library::Editor, Library::Template] {
                    let name = file_name(library, os, architecture);
                    assert!(manifest.contains(&format!("/bin/{name}\"")), "{name}");
                }
            }
        }
        Ok(())
    }
}
