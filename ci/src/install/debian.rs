//! Debian testing's Godot, unpacked with its libraries into a private prefix.
//!
//! For machines that reach a Debian mirror but not the official builds. It needs no root, and
//! nothing outside the prefix changes.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::extension::architecture;
use crate::{files, process};

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const PROGRAMS: [&str; 3] = ["godot", "godot-template-debug", "godot-template-release"];
const SUPPORT: [&str; 4] = ["patchelf", "libgl1", "libglx-mesa0", "libgl1-mesa-dri"];

pub fn editor(prefix: &Path) -> PathBuf {
    prefix.join("root/usr/bin/godot")
}

pub fn is_installed(prefix: &Path) -> bool {
    prefix.join("complete").exists()
}

pub fn install(prefix: &Path) -> Result<()> {
    if is_installed(prefix) {
        return Ok(());
    }
    let mirror = mirror()?;
    eprintln!("Installing Debian's Godot in {}", prefix.display());
    files::remove_folder(prefix)?;
    let apt = prefix.join("apt");
    let root = prefix.join("root");
    fetch(&mirror, &apt)?;

    eprintln!("Unpacking");
    for package in files::sources(&apt, &["cache/archives"], "deb")? {
        process::run(
            Command::new("dpkg")
                .arg("-x")
                .arg(apt.join(package))
                .arg(&root),
        )?;
    }
    files::remove_folder(&apt)?;
    relocate(&root)?;
    files::write(&prefix.join("complete"), "")
}

/// Whether `editor` is Debian's, with its templates beside it.
pub fn has_templates(editor: &Path) -> bool {
    template(editor, "release").is_ok_and(|template| template.exists())
}

/// Puts the templates beside `editor` into `folder`, under the names that Godot looks for.
pub fn copy_templates(editor: &Path, folder: &Path) -> Result<()> {
    for kind in ["debug", "release"] {
        let name = format!("linux_{kind}.{}", architecture());
        files::replace(&template(editor, kind)?, &folder.join(name))?;
    }
    Ok(())
}

fn template(editor: &Path, kind: &str) -> Result<PathBuf> {
    Ok(editor
        .canonicalize()?
        .with_file_name(format!("godot-template-{kind}")))
}

/// The Debian mirror that this machine already uses.
fn mirror() -> Result<String> {
    let mut command = Command::new("apt-get");
    command.args([
        "indextargets",
        "--no-release-info",
        "--format",
        "$(REPO_URI)",
    ]);
    let sources = process::stdout(&mut command).context("this machine is not Debian")?;
    let mirror = sources.lines().find(|uri| uri.ends_with("/debian/"));
    Ok(mirror
        .context("apt is not set up with a Debian mirror")?
        .into())
}

fn fetch(mirror: &str, apt: &Path) -> Result<()> {
    for folder in ["state/lists/partial", "cache/archives/partial", "parts"] {
        files::create_folder(&apt.join(folder))?;
    }
    // An empty status file makes apt fetch every dependency, libc included.
    files::write(&apt.join("state/status"), "")?;
    let source = format!("deb [signed-by={KEYRING}] {mirror} {SUITE} main\n");
    files::write(&apt.join("sources.list"), &source)?;

    let user = process::stdout(Command::new("id").arg("-un"))?;
    let apt_get = || {
        let mut command = Command::new("apt-get");
        // Standard output is for results.
        command.stdout(std::io::stderr());
        command.arg(format!("-oAPT::Sandbox::User={}", user.trim()));
        for (option, path) in [
            ("State", "state"),
            ("State::status", "state/status"),
            ("Cache", "cache"),
            ("Etc::sourcelist", "sources.list"),
            ("Etc::sourceparts", "parts"),
        ] {
            command.arg(format!("-oDir::{option}={}", apt.join(path).display()));
        }
        command
    };
    process::run(apt_get().args(["update", "--error-on=any"]))?;
    let install = [
        "install",
        "-y",
        "--download-only",
        "--no-install-recommends",
    ];
    process::run(apt_get().args(install).args(PROGRAMS).args(SUPPORT))
}

/// Points the programs at the prefix's libraries. It uses RPATH rather than `LD_LIBRARY_PATH`,
/// because the programs that Godot starts must keep the system's libc.
fn relocate(root: &Path) -> Result<()> {
    let libraries = root.join(format!("usr/lib/{ARCH}-linux-gnu"));
    let all = files::under(&libraries)?;
    let named = |start: &'static str| {
        all.iter().filter(move |file| {
            file.file_name()
                .is_some_and(|name| name.to_string_lossy().starts_with(start))
        })
    };
    let loader = named("ld-linux")
        .next()
        .context("the packages hold no loader")?;
    let patchelf = || {
        let mut command = Command::new(loader);
        command.arg("--library-path").arg(&libraries);
        command.arg(root.join("usr/bin/patchelf"));
        command
    };
    let rpath = format!("{0}:{0}/pulseaudio", libraries.display());
    for program in PROGRAMS {
        let mut command = patchelf();
        command.arg("--set-interpreter").arg(loader);
        command.args(["--force-rpath", "--set-rpath", &rpath]);
        process::run(command.arg(root.join("usr/bin").join(program)))?;
    }
    // Their own RUNPATH would hide that RPATH.
    let hiding = named("libpulse.so").chain(named("libLLVM.so"));
    process::run(patchelf().arg("--remove-rpath").args(hiding))
}
