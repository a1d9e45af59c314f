//! The `flank` program, which needs no engine.

mod hosting;
mod lint;
mod match_replay;
mod replay;
mod soak;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

/// Flank's tools that need no engine.
#[derive(Parser)]
#[command(name = "flank", version)]
enum Task {
    /// Check and read replays of matches and of RTS games, and desync reports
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
    /// Play random matches of every genre on simulated links, and check them at every tick
    #[command(after_help = "Exits with 0 when every invariant held, and with 1 when one did not.")]
    Soak(soak::Task),
    /// Host the built-in rulesets on a saved level
    #[command(
        after_help = "SIGTERM or Ctrl+C lets running matches finish, and a second one ends them. Exits with 0 then, and with 2 when it cannot start."
    )]
    Serve(hosting::Serve),
    /// Queue players for the servers of `flank serve`, and keep their ratings
    #[command(after_help = "Exits with 0 on SIGTERM or Ctrl+C, and with 2 when it cannot start.")]
    Matchmaker(hosting::Matchmaker),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Replay(task) => task.run(),
        Task::Lint(task) => task.run(),
        Task::Soak(task) => Ok(task.run()),
        Task::Serve(task) => task.run().map(|()| (Vec::new(), true)),
        Task::Matchmaker(task) => task.run().map(|()| (Vec::new(), true)),
    };
    match outcome {
        Ok((lines, agrees)) => {
            // A reader who has closed the pipe wants no more.
            _ = lines
                .iter()
                .try_for_each(|line| writeln!(std::io::stdout(), "{line}"));
            ExitCode::from(u8::from(!agrees))
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
