//! Libraries that run on other machines than the one that built them.

use std::env::consts::{ARCH, OS};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::cargo::cargo;
use crate::extension::{self, Library, Profile};
use crate::{files, install, process};

/// The oldest glibc that the Linux libraries load on, as Godot's own builds do.
const GLIBC: [u32; 2] = [2, 28];
const ZIG: [&str; 2] = ["cargo-zigbuild==0.20.1", "ziglang==0.14.1"];

/// Builds optimized libraries into the addons of `project`.
pub fn build(library: Library, project: &Path) -> Result<()> {
    match OS {
        "linux" => with_old_glibc(library, project),
        "macos" => universal(library, project),
        _ => extension::build_into(library, Profile::Release, project),
    }
}

fn with_old_glibc(library: Library, project: &Path) -> Result<()> {
    let tools = install::python::packages("zig-0.14.1", &ZIG)?;
    let rest = env::var_os("PATH").unwrap_or_default();
    let path = [tools.join("bin"), tools.join("ziglang")]
        .into_iter()
        .chain(env::split_paths(&rest));
    let [major, minor] = GLIBC;
    let mut command = cargo("zigbuild");
    command
        .env("PATH", env::join_paths(path)?)
        .env("PYTHONPATH", &tools);
    command.arg(format!("--target={ARCH}-unknown-linux-gnu.{major}.{minor}"));
    extension::build_with(command, library, project)?;
    for file in files::under(project)? {
        let needed = newest_glibc(&fs::read(&file)?);
        ensure!(
            needed <= GLIBC,
            "{} needs glibc {}.{}",
            file.display(),
            needed[0],
            needed[1]
        );
    }
    Ok(())
}

/// The manifests name one library for both of Apple's CPUs.
fn universal(library: Library, project: &Path) -> Result<()> {
    let other = tempfile::tempdir()?;
    for (cpu, folder) in [("aarch64", project), ("x86_64", other.path())] {
        let mut command = cargo("build");
        command.arg(format!("--target={cpu}-apple-darwin"));
        extension::build_with(command, library, folder)
            .with_context(|| format!("it needs `rustup target add {cpu}-apple-darwin`"))?;
    }
    for file in files::under(other.path())?
        .iter()
        .filter(|file| !is_valves(file))
    {
        let joined = project.join(file.strip_prefix(other.path())?);
        process::run(
            Command::new("lipo")
                .arg("-create")
                .args([file, &joined])
                .arg("-output")
                .arg(&joined),
        )?;
    }
    Ok(())
}

fn is_valves(library: &Path) -> bool {
    library.ends_with(extension::steam_library(OS))
}

/// Removes the symbols of one of our libraries. Those of Windows have none.
pub fn strip(library: &Path, addon: &str) -> Result<()> {
    if OS == "windows" || is_valves(library) {
        return Ok(());
    }
    let flag = if OS == "macos" {
        "-x"
    } else {
        "--strip-unneeded"
    };
    process::run(Command::new("strip").arg(flag).arg(library))
        .with_context(|| format!("cannot strip a library of {addon}"))
}

/// The newest version of glibc that a library names.
fn newest_glibc(library: &[u8]) -> [u32; 2] {
    let version = |text: &[u8]| {
        let mut numbers = str::from_utf8(text.strip_prefix(b"GLIBC_")?)
            .ok()?
            .split('.');
        Some([numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?])
    };
    library
        .split(|byte| *byte == 0)
        .filter_map(version)
        .max()
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_of_glibc_are_compared_as_numbers() {
        assert_eq!(
            newest_glibc(b"\0GLIBC_2.3.4\0GLIBC_2.34\0GLIBC_PRIVATE\0GLIBC_2.9\0"),
            [2, 34]
        );
    }
}
