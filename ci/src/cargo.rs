//! Calling cargo.

use std::env;
use std::process::Command;

use crate::files;

/// `cargo SUBCOMMAND`, in the repository.
pub fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(files::root()).arg(subcommand);
    // `cargo run` set these for xtask. Build scripts that watch them would run again and again.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}
