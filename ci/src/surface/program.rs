//! The flags of the `flank` program, and the routes that it serves.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::Lines;
use crate::{extension, files, process};

pub fn flags() -> Result<Lines> {
    let mut lines = Lines::new();
    add_command(&extension::program("flank")?, &[], &mut lines)?;
    Ok(lines)
}

fn add_command(program: &Path, words: &[&str], lines: &mut Lines) -> Result<()> {
    let help = process::stdout(Command::new(program).args(words).arg("-h"))?;
    let title = [&["flank"], words].concat().join(" ");
    for entry in entries(&help, "Arguments:").chain(entries(&help, "Options:")) {
        lines.insert(format!("{title} {entry}"));
    }
    for word in entries(&help, "Commands:").filter(|word| *word != "help") {
        add_command(program, &[words, &[word]].concat(), lines)?;
    }
    Ok(())
}

/// The first column of a section of clap's help.
fn entries<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    help.lines()
        .skip_while(move |line| *line != heading)
        .skip(1)
        .take_while(|line| !line.is_empty())
        // A description that has a line of its own is indented further.
        .filter(|line| !line.starts_with("        "))
        .filter_map(|line| line.trim().split("  ").next())
}

/// axum cannot list a router, so this reads the calls that build them.
pub fn routes() -> Result<Lines> {
    let mut lines = Lines::new();
    for task in ["matchmaker", "serve"] {
        for file in files::under(&files::root().join("rust/flank-host/src").join(task))? {
            lines.extend(routes_in(&files::read(&file)?).map(|route| format!("{task} {route}")));
        }
    }
    Ok(lines)
}

fn routes_in(source: &str) -> impl Iterator<Item = String> {
    let calls = source
        .lines()
        .filter_map(|line| line.split_once(".route(\"")?.1.split_once('"'));
    calls.flat_map(|(path, handlers)| {
        let methods = ["get", "post", "put", "patch", "delete"].into_iter();
        methods
            .filter(|method| handlers.split(['(', '.', ' ']).any(|word| word == *method))
            .map(move |method| format!("{} {path}", method.to_uppercase()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_and_routes_are_read_without_their_descriptions() {
        let help = "Usage: x\n\nOptions:\n      --seed <SEED>  The seed\n  -h, --help\n          Print help\n\nExits";
        assert_eq!(
            Vec::from_iter(entries(help, "Options:")),
            ["--seed <SEED>", "-h, --help"]
        );
        let source = "  .route(\"/v1/queue\", post(budget).get(state))";
        assert_eq!(
            Vec::from_iter(routes_in(source)),
            ["GET /v1/queue", "POST /v1/queue"]
        );
    }
}
