//! Runs the targets of `rust/fuzz`.

use anyhow::{Context, Result};

use crate::cargo::cargo;
use crate::{files, process};

pub fn run(seconds: u32, only: Option<String>) -> Result<()> {
    if which::which("cargo-fuzz").is_err() {
        process::run(cargo("install").args(["cargo-fuzz", "--locked"]))?;
    }
    let folder = files::root().join("rust/fuzz");
    let fuzz = |task: &str| {
        let mut command = cargo("fuzz");
        command.arg(task).arg("--fuzz-dir").arg(&folder);
        command
    };
    let targets = only.map_or_else(|| process::stdout(&mut fuzz("list")), Ok)?;
    for target in targets.lines() {
        println!("== {target}");
        // The decoders have no unsafe code, and a sanitizer would need a nightly compiler.
        let mut command = fuzz("run");
        command.args([
            "--sanitizer=none",
            target,
            "--",
            "-timeout=10",
            "-verbosity=0",
            "-print_funcs=0",
            "-print_final_stats=1",
        ]);
        process::run(command.arg(format!("-max_total_time={seconds}")))
            .with_context(|| format!("the target {target} found a fault"))?;
    }
    Ok(())
}
