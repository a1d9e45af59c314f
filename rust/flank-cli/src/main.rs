//! The `flank` program, which needs no engine.

mod lint;
mod replay;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

/// Flank's tools that need no engine.
#[derive(Parser)]
#[command(name = "flank", version)]
enum Task {
    /// Check and read RTS replays and desync reports
    #[command(
        subcommand,
        after_help = "Exits with 0 when all agrees, 1 when something differs, and 2 when a file cannot be used."
    )]
    Replay(replay::Task),
    /// Check a table of weapons, and print their times to kill
    #[command(
        after_help = "Exits with 0 when nothing is wrong, 1 when something is, and 2 when the file cannot be read."
    )]
    Lint(lint::Task),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Replay(task) => task.run(),
        Task::Lint(task) => task.run(),
    };
    match outcome {
        Ok((lines, agrees)) => {
            // A reader who has closed the pipe wants no more.
            _ = writeln!(std::io::stdout(), "{}", lines.join("\n"));
            ExitCode::from(u8::from(!agrees))
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
