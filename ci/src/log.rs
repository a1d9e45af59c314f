//! Judging a run of Godot, which exits with 0 after a script error or a panic.

use anyhow::{Result, bail};

const PREFIXES: [&str; 5] = [
    "ERROR:",
    "WARNING:",
    "SCRIPT ERROR:",
    "SHADER ERROR:",
    "handle_crash:",
];
/// The editor says this of the starter even though its folder has a `.gdignore`.
const HARMLESS: &str = "WARNING: Detected another project.godot at res://godot-project.";
/// How many lines a failure shows.
const EXCERPT: usize = 40;

pub enum Ending {
    Success,
    Failure(String),
}

/// What a program printed, and how it ended.
pub struct Log {
    pub lines: Vec<String>,
    pub ending: Ending,
}

impl Log {
    /// Fails on any error or warning, and on an exit code other than 0.
    pub fn check(&self) -> Result<()> {
        check_lines(&self.lines)?;
        if let Ending::Failure(why) = &self.ending {
            bail!("Godot failed ({why}). Its log ends:\n{}", self.tail());
        }
        Ok(())
    }

    /// Like [`Self::check`], and also fails if the program never printed the line `marker`.
    pub fn check_reached(&self, marker: &str) -> Result<()> {
        self.check()?;
        if !self.lines.iter().any(|line| line == marker) {
            bail!(
                "Godot never printed `{marker}`. Its log ends:\n{}",
                self.tail()
            );
        }
        Ok(())
    }

    pub fn tail(&self) -> String {
        self.lines[self.lines.len().saturating_sub(EXCERPT)..].join("\n")
    }
}

/// Fails if any of the lines is an error or a warning.
pub fn check_lines(lines: &[String]) -> Result<()> {
    let Some(first) = lines.iter().position(|line| is_problem(line)) else {
        return Ok(());
    };
    let count = lines.iter().filter(|line| is_problem(line)).count();
    let is_progress = |line: &&str| line.starts_with("[ ") || line.is_empty();
    let rest = lines[first..].iter().map(String::as_str);
    let excerpt: Vec<&str> = rest
        .filter(|line| !is_progress(line))
        .take(EXCERPT)
        .collect();
    let excerpt = excerpt.join("\n");
    bail!("Godot logged errors or warnings ({count}), starting with:\n{excerpt}")
}

fn is_problem(line: &str) -> bool {
    let line = line.trim_start();
    if line.starts_with(HARMLESS) {
        return false;
    }
    PREFIXES.iter().any(|prefix| line.starts_with(prefix)) || line.contains(" panicked at ")
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// A run that printed `text` and exited with 0.
    pub fn log(text: &str) -> Log {
        Log {
            lines: text.lines().map(String::from).collect(),
            ending: Ending::Success,
        }
    }

    #[test]
    fn a_logged_problem_fails_a_run_that_exited_with_zero() {
        for problem in [
            "ERROR: planted",
            "SCRIPT ERROR: Parse Error: planted",
            "WARNING: ObjectDB instances leaked at exit",
            "thread 'main' (7) panicked at src/lib.rs:1:1:",
        ] {
            let error = log(&format!("{problem}\ndone")).check_reached("done");
            assert!(error.unwrap_err().to_string().contains(problem));
        }
    }

    #[test]
    fn a_run_must_reach_its_marker_and_exit_well() {
        assert!(log("no ERROR: here\ndone").check_reached("done").is_ok());
        assert!(log("started").check_reached("done").is_err());
        let mut crashed = log("done");
        crashed.ending = Ending::Failure("signal 6".into());
        assert!(crashed.check_reached("done").is_err());
    }
}
