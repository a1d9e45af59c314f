//! `cargo xtask cross`: the golden runs on other CPUs.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::cargo::cargo;
use crate::{files, process};

const ARM: &str = "aarch64-unknown-linux-gnu";
const WASM: &str = "wasm32-unknown-unknown";

#[derive(clap::Args)]
pub struct Arguments {
    /// A Rust compiler that has the target aarch64-unknown-linux-gnu
    #[arg(long, default_value = "rustc")]
    arm_rustc: PathBuf,
    /// A Rust compiler that has the target wasm32-unknown-unknown
    #[arg(long, default_value = "rustc")]
    wasm_rustc: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    for program in ["aarch64-linux-gnu-gcc", "qemu-aarch64-static", "node"] {
        which::which(program)
            .with_context(|| format!("{program} is missing: see docs/development.md"))?;
    }
    let root = files::root();
    let mut expected = String::new();
    for run in [
        "v2/skirmish",
        "v2/party",
        "v2/showdown",
        "v2/rough",
        "v1/battle",
    ] {
        expected += &files::read(&root.join(format!("tests/formats/{run}.hashes")))?;
    }
    let check = |title: &str, command: &mut Command| {
        let hashes = process::stdout(command).context(title.to_owned())?;
        if let Some((line, (found, golden))) = (1..)
            .zip(hashes.lines().zip(expected.lines()))
            .find(|(_, (found, golden))| found != golden)
        {
            bail!("{title}: hash {line} is {found}, and the golden one is {golden}");
        }
        ensure!(hashes == expected, "{title}: the number of hashes is wrong");
        println!("{title}: all {} hashes agree", hashes.lines().count());
        Ok(())
    };
    let golden = |task: &str, options: &[&str]| {
        let mut command = cargo(task);
        command.args(["--quiet", "-p=golden"]).args(options);
        command
    };
    // Each compiler has a folder of its own, because they cannot share macros.
    let foreign = |task: &str, target: &str, rustc: &PathBuf| {
        let mut command = golden(task, &["--release", "--target", target, "--target-dir"]);
        command
            .arg(root.join("rust/target/cross").join(target))
            .env("RUSTC", rustc);
        command
    };
    check("this CPU, debug", &mut golden("run", &[]))?;
    check("this CPU, release", &mut golden("run", &["--release"]))?;
    check(
        "ARM under qemu",
        foreign("run", ARM, &arguments.arm_rustc)
            .env(
                "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER",
                "aarch64-linux-gnu-gcc",
            )
            .env(
                "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER",
                "qemu-aarch64-static -L /usr/aarch64-linux-gnu",
            ),
    )?;
    process::run(foreign("build", WASM, &arguments.wasm_rustc).arg("--lib"))?;
    let module = root.join(format!(
        "rust/target/cross/{WASM}/{WASM}/release/golden.wasm"
    ));
    check(
        "WebAssembly in node",
        Command::new("node")
            .arg(root.join("rust/golden/run.js"))
            .arg(module),
    )
}
