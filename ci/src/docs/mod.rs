//! The class reference in `docs/reference`, made from the extension's F1 pages.

mod bbcode;
mod page;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use roxmltree::Document;

use self::page::Class;
use crate::cargo::cargo;
use crate::godot::{self, Godot};
use crate::{files, process};

const NOTICE: &str =
    "<!-- Written by `cargo xtask docs` from the doc comments in rust/flank-godot. -->";

pub fn write(godot: &Godot) -> Result<()> {
    let pages = generate(godot)?;
    files::remove_folder(&folder())?;
    for (name, text) in &pages {
        files::write(&folder().join(name), text)?;
    }
    println!("Wrote {} pages into {}", pages.len(), folder().display());
    Ok(())
}

pub fn check(godot: &Godot) -> Result<()> {
    let pages = generate(godot)?;
    let mut names = BTreeSet::from_iter(files::sources(&folder(), &[""], "md")?);
    names.extend(pages.keys().cloned());
    names.retain(|name| files::read(&folder().join(name)).ok().as_ref() != pages.get(name));
    ensure!(
        names.is_empty(),
        "run `cargo xtask docs`, because these are out of date: {names:?}"
    );
    Ok(())
}

fn folder() -> PathBuf {
    files::root().join("docs/reference")
}

/// The text of each page, by file name.
fn generate(godot: &Godot) -> Result<BTreeMap<String, String>> {
    // Godot knows the signatures and the defaults, and the extension knows the prose.
    let signatures = dump_signatures(godot)?;
    let signatures = parse(signatures.iter().map(String::as_str))?;
    let prose = process::stdout(cargo("run").args(["--quiet", "-p=class-docs"]))?;
    let prose = parse(prose.split_terminator('\0'))?;

    let mut classes = Vec::new();
    for document in &signatures {
        let signatures = document.root_element();
        let name = signatures.attribute("name");
        // Neither is for scripts.
        if signatures.attribute("inherits") == Some("EditorPlugin")
            || name == Some("FlankSteamBackend")
        {
            continue;
        }
        let prose = prose
            .iter()
            .map(Document::root_element)
            .find(|page| page.attribute("name") == name);
        let prose =
            prose.with_context(|| format!("{} has no doc comment", name.unwrap_or_default()))?;
        classes.push(Class { signatures, prose });
    }
    ensure!(!classes.is_empty(), "Godot found no class in the extension");

    let names: BTreeSet<&str> = classes.iter().map(Class::name).collect();
    let mut pages = BTreeMap::new();
    let mut index =
        format!("{NOTICE}\n\n# Class reference\n\n| Class | Inherits | Purpose |\n|---|---|---|\n");
    for class in &classes {
        index += &class.index_row(&names);
        pages.insert(
            format!("{}.md", class.name()),
            format!("{NOTICE}\n\n{}", class.page(&names)),
        );
    }
    pages.insert("README.md".into(), index);
    Ok(pages)
}

fn dump_signatures(godot: &Godot) -> Result<Vec<String>> {
    let folder = files::fresh_output("doctool")?;
    let mut command = godot.headless(&files::root());
    command
        .arg("--doctool")
        .arg(&folder)
        .arg("--gdextension-docs");
    godot::record(command)?.check()?;
    files::under(&folder)?
        .iter()
        .map(|file| files::read(file))
        .collect()
}

fn parse<'a>(texts: impl Iterator<Item = &'a str>) -> Result<Vec<Document<'a>>> {
    texts
        .map(|text| Document::parse(text).with_context(|| format!("bad XML:\n{text}")))
        .collect()
}
