//! `cargo xtask outside`: uses the last commit as a Rust team would, through a git URL.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cargo::cargo;
use crate::{files, process};

/// The manual's first example of this kind is the project's test.
const EXAMPLE: &str = "```rust\n";

pub fn run() -> Result<()> {
    let root = files::root();
    let folder = tempfile::tempdir()?;
    let manual = files::read(&root.join("docs/rust.md"))?;
    let url = format!("file://{}", root.display()).replace('\\', "/");
    let blocks = |opening| {
        manual
            .split(opening)
            .skip(1)
            .flat_map(|rest| rest.split("```").next())
    };
    // The dependencies are those that the manual prints, for a test and for a node.
    let mut manifests = blocks("```toml\n").map(|block| block.replace("REPOSITORY", &url));
    let mut manifest = || manifests.next().context("docs/rust.md lacks a manifest");

    let weapon = folder.path().join("weapon");
    let test = blocks(EXAMPLE)
        .next()
        .context("docs/rust.md has no example")?;
    files::write(
        &weapon.join("src/lib.rs"),
        &format!("#[test]\nfn my_weapon() {{\n{test}}}\n"),
    )?;
    test_project(&weapon, &manifest()?, "")?;

    let hill = folder.path().join("hill");
    files::copy_folder(&root.join("rust/example-hill/src"), &hill.join("src"))?;
    test_project(&hill, &manifest()?, "editor")?;
    process::run(in_project(&hill, "build").arg("--features=editor"))?;

    let mut install = in_project(folder.path(), "install");
    install.args([
        "--debug",
        "--locked",
        "--git",
        &url,
        "flank-cli",
        "--root",
        ".",
    ]);
    process::run(&mut install)?;
    process::run(Command::new(folder.path().join("bin/flank")).args(["soak", "--matches=1"]))?;
    println!("A test of a weapon, a node of its own and the flank program all work from {url}");
    Ok(())
}

fn test_project(project: &Path, manifest: &str, features: &str) -> Result<()> {
    let head = "[package]\nname = \"game\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n";
    files::write(&project.join("Cargo.toml"), &format!("{head}{manifest}"))?;
    let report =
        process::stdout(in_project(project, "test").args(["--lib", "--features", features]))?;
    print!("{report}");
    ensure!(
        !report.contains(" 0 passed"),
        "{} has no test",
        project.display()
    );
    Ok(())
}

fn in_project(project: &Path, subcommand: &str) -> Command {
    let mut command = cargo(subcommand);
    // Kept between runs, because gdext takes minutes to build.
    let target = files::root().join("rust/target/outside");
    command
        .current_dir(project)
        .env("CARGO_TARGET_DIR", target)
        .env("CARGO_PROFILE_DEV_DEBUG", "false");
    command
}
