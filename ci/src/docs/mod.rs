//! The class reference in `docs/reference` and the C# wrappers, made from the extension's F1 pages.

mod bbcode;
mod csharp;
mod page;

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};

use self::page::Class;
use crate::godot::{self, Godot};
use crate::{extension, files, process};

const FOLDER: &str = "docs/reference";
const WRAPPERS: &str = "addons/flank/csharp/Flank.cs";
const NOTICE: &str =
    "<!-- Written by `cargo xtask docs` from the doc comments in rust/flank-godot. -->";

pub fn write(godot: &Godot) -> Result<()> {
    let pages = generate(godot)?;
    files::remove_folder(&files::root().join(FOLDER))?;
    for (name, text) in &pages {
        files::write(&files::root().join(name), text)?;
    }
    println!("Wrote {FOLDER} and {WRAPPERS}");
    Ok(())
}

pub fn check(godot: &Godot) -> Result<()> {
    let pages = generate(godot)?;
    let mut names = BTreeSet::from_iter(files::sources(&files::root(), &[FOLDER], "md")?);
    names.extend(pages.keys().cloned());
    names.retain(|name| files::read(&files::root().join(name)).ok().as_ref() != pages.get(name));
    ensure!(
        names.is_empty(),
        "run `cargo xtask docs`, because these are out of date: {names:?}"
    );
    Ok(())
}

/// The text of each file, by its path from the root.
fn generate(godot: &Godot) -> Result<BTreeMap<String, String>> {
    // Godot knows the signatures and the defaults, and the extension knows the prose.
    let signatures = dump_signatures(godot)?;
    let signatures = parse(signatures.iter().map(String::as_str))?;
    let prose = process::stdout(&mut Command::new(extension::program("class-docs")?))?;
    let prose = parse(prose.split_terminator('\0'))?;

    let mut classes = Vec::new();
    for signatures in for_scripts(&signatures) {
        let name = signatures.attribute("name");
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
            format!("{FOLDER}/{}.md", class.name()),
            format!("{NOTICE}\n\n{}", class.page(&names)),
        );
    }
    pages.insert(format!("{FOLDER}/README.md"), index);
    pages.insert(WRAPPERS.into(), csharp::wrappers(&classes));
    Ok(pages)
}

/// Each class and each member, as a line.
pub fn surface(godot: &Godot) -> Result<BTreeSet<String>> {
    let texts = dump_signatures(godot)?;
    let documents = parse(texts.iter().map(String::as_str))?;
    Ok(for_scripts(&documents)
        .flat_map(page::declarations)
        .collect())
}

fn for_scripts<'a>(documents: &'a [Document]) -> impl Iterator<Item = Node<'a, 'a>> {
    documents
        .iter()
        .map(Document::root_element)
        .filter(|class| {
            class.attribute("inherits") != Some("EditorPlugin")
                && class.attribute("name") != Some("FlankSteamBackend")
        })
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
