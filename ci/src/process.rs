//! Running other programs.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::log::{Ending, Log};

/// Runs a program on this terminal.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(())
}

/// Runs a program and returns its standard output. Its errors go to this terminal.
pub fn stdout(command: &mut Command) -> Result<String> {
    command.stderr(Stdio::inherit());
    let output = command.output().with_context(|| cannot_start(command))?;
    let status = output.status;
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a program for at most `limit`, and shows `watch` each line of both its streams.
pub fn record(mut command: Command, limit: Duration, mut watch: impl FnMut(&str)) -> Result<Log> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null());
    command.stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn().with_context(|| cannot_start(&command))?;
    // The pipe only ends once our copies of its writer are closed too.
    drop(command);

    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(line))
    });

    let deadline = Instant::now() + limit;
    let mut lines = Vec::new();
    let ending = loop {
        let left = deadline.saturating_duration_since(Instant::now());
        match receiver.recv_timeout(left) {
            Ok(bytes) if !left.is_zero() => {
                let text = String::from_utf8_lossy(&bytes);
                let line = console::strip_ansi_codes(text.trim_end()).into_owned();
                watch(&line);
                lines.push(line);
            }
            Err(RecvTimeoutError::Disconnected) => {
                let status = child.wait()?;
                break match status.success() {
                    true => Ending::Success,
                    false => Ending::Failure(status.to_string()),
                };
            }
            _ => {
                child.kill()?;
                child.wait()?;
                break Ending::Failure(format!("stopped after {} s", limit.as_secs()));
            }
        }
    };
    Ok(Log { lines, ending })
}

/// The same command, run by another program such as `nice`.
pub fn through(wrapper: &[&str], command: &Command) -> Command {
    let mut words = wrapper
        .iter()
        .map(OsStr::new)
        .chain([command.get_program()])
        .chain(command.get_args());
    let mut outer = Command::new(words.next().unwrap_or_default());
    outer.args(words);
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => outer.env(name, value),
            None => outer.env_remove(name),
        };
    }
    command
        .get_current_dir()
        .into_iter()
        .for_each(|folder| _ = outer.current_dir(folder));
    outer
}

/// The same command, which leaves the CPU to others where the system has `nice`.
pub fn politely(command: &Command) -> Command {
    through(
        if which::which("nice").is_ok() {
            &["nice", "-n", "19"]
        } else {
            &[]
        },
        command,
    )
}

fn name(command: &Command) -> String {
    command.get_program().to_string_lossy().into_owned()
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", name(command))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str, limit: Duration) -> Log {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        record(command, limit, |_| {}).unwrap()
    }

    #[test]
    fn both_streams_are_recorded_in_order_and_without_colour() {
        let script = r"echo one; printf '\033[1;31mtwo\033[0m\n' >&2; echo three; exit 3";
        let log = shell(script, Duration::from_secs(60));
        assert_eq!(log.lines, ["one", "two", "three"]);
        assert!(matches!(log.ending, Ending::Failure(why) if why.contains('3')));
    }

    #[test]
    fn a_program_that_never_ends_is_stopped_whether_silent_or_not() {
        for script in ["exec sleep 600", "while :; do echo again; done"] {
            let log = shell(script, Duration::from_millis(100));
            assert!(matches!(log.ending, Ending::Failure(why) if why.contains("stopped")));
        }
    }
}
