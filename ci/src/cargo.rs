//! Calling cargo.

use std::env;
use std::process::Command;

use crate::files;

/// The packages that link gdext. Cargo picks the features of shared dependencies from the
/// packages named together, so naming others beside these would compile gdext once more.
pub const ENGINE: &[&str] = &["-p=flank-godot", "-p=class-docs", "-p=example-hill"];
/// All the other packages.
pub const ENGINE_FREE: &[&str] = &[
    "--workspace",
    "--exclude=flank-godot",
    "--exclude=class-docs",
    "--exclude=example-hill",
];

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
