//! `flank serve` and `flank matchmaker`.

use std::path::PathBuf;

use anyhow::Result;
use flank_host::{matchmaker, serve};

#[derive(clap::Args)]
pub struct Serve {
    /// A level file. It counts before the one in the settings
    level: Option<PathBuf>,
    /// A TOML file of settings
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Matchmaker {
    /// A TOML file of settings
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// The standard output is kept for the few lines that scripts read.
fn log_to_stderr() {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false)
        .log_internal_errors(false)
        .init();
}

impl Serve {
    pub fn run(&self) -> Result<()> {
        log_to_stderr();
        serve::run(serve::Config::read(
            self.level.as_deref(),
            self.config.as_deref(),
        )?)
    }
}

impl Matchmaker {
    pub fn run(&self) -> Result<()> {
        log_to_stderr();
        matchmaker::run(&matchmaker::Config::read(self.config.as_deref())?)
    }
}
