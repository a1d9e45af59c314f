//! Lists of all that programs can rely on, so that nothing is removed by accident.

mod program;
pub mod rust;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::godot::Godot;
use crate::{docs, files};

type Lines = BTreeSet<String>;

const NOTICE: &str =
    "# Written by `cargo xtask surface`. A line that has been released never goes.\n";

struct List {
    file: PathBuf,
    stored: Lines,
    actual: Lines,
}

fn lists(godot: &Godot) -> Result<Vec<List>> {
    let list = |(name, actual): (&str, Lines)| {
        ensure!(!actual.is_empty(), "nothing was found for {name}");
        let file = files::root().join("docs/surface").join(name);
        let text = files::read(&file).unwrap_or_default();
        let stored = text.lines().skip(1).map(String::from).collect();
        Ok(List {
            file,
            stored,
            actual,
        })
    };
    [
        ("godot.txt", docs::surface(godot)?),
        ("rust.txt", rust::items()?),
        ("flags.txt", program::flags()?),
        ("routes.txt", program::routes()?),
    ]
    .into_iter()
    .map(list)
    .collect()
}

pub fn write(godot: &Godot, allows_removal: bool) -> Result<()> {
    let lists = lists(godot)?;
    if !allows_removal {
        lists.iter().try_for_each(List::check_kept)?;
    }
    for List { file, actual, .. } in lists {
        let text: String = actual.iter().map(|line| format!("{line}\n")).collect();
        files::write(&file, &format!("{NOTICE}{text}"))?;
        println!("{}: {} lines", file.display(), actual.len());
    }
    Ok(())
}

pub fn check(godot: &Godot) -> Result<()> {
    let lists = lists(godot)?;
    lists.iter().try_for_each(List::check_kept)?;
    lists.iter().try_for_each(List::check_listed)
}

impl List {
    fn check_kept(&self) -> Result<()> {
        let gone = missing(&self.stored, &self.actual);
        ensure!(
            gone.is_empty(),
            "programs may use these, which are gone or changed from {}:{gone}",
            self.file.display()
        );
        Ok(())
    }

    fn check_listed(&self) -> Result<()> {
        let new = missing(&self.actual, &self.stored);
        ensure!(
            new.is_empty(),
            "if these are meant to be public for good, run `cargo xtask surface`:{new}"
        );
        Ok(())
    }
}

fn missing(wanted: &Lines, found: &Lines) -> String {
    wanted
        .difference(found)
        .map(|line| format!("\n  {line}"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_renamed_entry_is_both_gone_and_new() {
        let list = List {
            file: "rust.txt".into(),
            stored: ["kept", "old"].map(String::from).into(),
            actual: ["kept", "new"].map(String::from).into(),
        };
        assert!(
            list.check_kept()
                .unwrap_err()
                .to_string()
                .ends_with(":\n  old")
        );
        assert!(
            list.check_listed()
                .unwrap_err()
                .to_string()
                .ends_with(":\n  new")
        );
    }
}
