//! Building the extensions' libraries into the `bin` folders of their addons.

use std::env;
use std::env::consts::{ARCH, DLL_EXTENSION, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::cargo::cargo;
use crate::{files, process};

/// The file that tells Godot about the libraries, from a project's root.
pub const MANIFEST: &str = "addons/flank/flank.gdextension";
/// That of the Steam addon, which a project may lack.
pub const STEAM_MANIFEST: &str = "addons/flank_steam/flank_steam.gdextension";

#[derive(Clone, Copy)]
pub enum Library {
    /// For the editor and the games that it runs: has F1 pages and editor tools.
    Editor,
    /// For exported games.
    Template,
}

#[derive(Clone, Copy)]
pub enum Profile {
    /// Quick to build. Both libraries are then the editor's.
    Dev,
    Release,
}

/// Each addon's folder, and the package of its library.
pub const ADDONS: [(&str, &str); 2] = [("flank", "flank-godot"), ("flank_steam", "flank-steam")];

/// Builds both addons' libraries into the showcase.
pub fn build(library: Library, profile: Profile) -> Result<()> {
    build_into(library, profile, &files::root())
}

pub fn build_into(library: Library, profile: Profile, project: &Path) -> Result<()> {
    match profile {
        Profile::Dev => install_addons(&build_workspace()?, library, project),
        Profile::Release => build_with(cargo("build"), library, project),
    }
}

/// Builds optimized libraries, by a command that takes the arguments of `cargo build`.
pub fn build_with(mut command: Command, library: Library, project: &Path) -> Result<()> {
    // Named together, the packages share one build of gdext.
    command
        .arg("--release")
        .args(ADDONS.map(|(_, package)| format!("-p={package}")));
    if let Library::Editor = library {
        command.arg("--features=editor");
    }
    install_addons(&compile(command)?, library, project)
}

/// The one unoptimized build. It has the features that `cargo test --workspace` has, so nothing is compiled twice.
fn build_workspace() -> Result<String> {
    let mut command = cargo("build");
    // Naming any test brings in the features of all development dependencies, and this one builds the flank program.
    command.args([
        "--workspace",
        "--lib",
        "--bin=class-docs",
        "--bin=rough-level",
        "--test=lint",
    ]);
    compile(command)
}

/// An unoptimized program of the workspace. Cargo puts it beside this one.
pub fn program(name: &str) -> Result<PathBuf> {
    build_workspace()?;
    Ok(env::current_exe()?.with_file_name(format!("{name}{EXE_SUFFIX}")))
}

fn install_addons(messages: &str, library: Library, project: &Path) -> Result<()> {
    for (addon, package) in ADDONS {
        install(messages, package, addon, library, project)?;
    }
    // Valve's library comes with the steamworks-sys crate, and is never committed.
    let is_valves = |message: &Value| {
        message["reason"] == "build-script-executed"
            && message["package_id"]
                .as_str()
                .is_some_and(|id| id.contains("steamworks-sys"))
    };
    let folder = parse(messages)
        .find(is_valves)
        .and_then(|message| message["out_dir"].as_str().map(PathBuf::from));
    files::replace(
        &folder
            .context("cargo did not build steamworks-sys")?
            .join(steam_library(OS)),
        &project.join(steam_library_path(OS, architecture())),
    )
}

/// Builds a package that has the extension in it, as the editor's library of a project's addon.
pub fn build_package(package: &str, project: &Path) -> Result<()> {
    install(
        &build_workspace()?,
        package,
        "flank",
        Library::Editor,
        project,
    )
}

fn compile(mut command: Command) -> Result<String> {
    command.arg("--message-format=json-render-diagnostics");
    process::stdout(&mut command).context("cannot build the extension")
}

fn install(
    messages: &str,
    package: &str,
    addon: &str,
    library: Library,
    project: &Path,
) -> Result<()> {
    let built = shared_library(messages, package)
        .with_context(|| format!("cargo built no library for {package}"))?;
    let bin = project.join("addons").join(addon).join("bin");
    files::replace(
        &built,
        &bin.join(file_name(addon, library, OS, architecture())),
    )
}

fn parse(messages: &str) -> impl Iterator<Item = Value> {
    messages
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
}

pub fn steam_library(os: &str) -> &'static str {
    match os {
        "windows" => "steam_api64.dll",
        "macos" => "libsteam_api.dylib",
        _ => "libsteam_api.so",
    }
}

/// Where Valve's library goes, from a project's root. Those of Linux have one name for every CPU, so each has a folder.
pub fn steam_library_path(os: &str, architecture: &str) -> String {
    let name = steam_library(os);
    match os {
        "linux" => format!("addons/flank_steam/bin/{architecture}/{name}"),
        _ => format!("addons/flank_steam/bin/{name}"),
    }
}

/// Godot's name for this machine's CPU.
pub fn architecture() -> &'static str {
    if ARCH == "aarch64" { "arm64" } else { ARCH }
}

fn shared_library(messages: &str, package: &str) -> Option<PathBuf> {
    parse(messages)
        .filter(|message| message["target"]["name"] == package.replace('-', "_"))
        .filter_map(|message| message["filenames"].as_array().cloned())
        .flatten()
        .filter_map(|file| file.as_str().map(PathBuf::from))
        .find(|file| file.extension() == Some(Path::new(DLL_EXTENSION).as_os_str()))
}

fn file_name(addon: &str, library: Library, os: &str, architecture: &str) -> String {
    let kind = match library {
        Library::Editor => "editor",
        Library::Template => "template",
    };
    match os {
        "windows" => format!("{addon}.windows.{kind}.{architecture}.dll"),
        "macos" => format!("lib{addon}.macos.{kind}.dylib"),
        _ => format!("lib{addon}.{os}.{kind}.{architecture}.so"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_lists_every_library_that_can_be_built() -> Result<()> {
        let manifest = files::read(&files::root().join(MANIFEST))?;
        let steam = files::read(&files::root().join(STEAM_MANIFEST))?;
        for os in ["linux", "windows", "macos"] {
            for architecture in ["x86_64", "arm64"] {
                for library in [Library::Editor, Library::Template] {
                    let name = file_name("flank", library, os, architecture);
                    assert!(manifest.contains(&format!("/bin/{name}\"")), "{name}");
                    let name = file_name("flank_steam", library, os, "x86_64");
                    assert!(
                        steam.contains(&format!("/bin/{name}\""))
                            && steam.contains(&steam_library_path(os, architecture)),
                        "{name}"
                    );
                }
            }
        }
        Ok(())
    }
}
