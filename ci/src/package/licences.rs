//! Flank's licences, and those of the crates in its libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::OS;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::cargo::cargo;
use crate::{extension, files, process};

const PREFACE: &str = "\
The libraries in bin/ contain the crates below, and Rust's standard library (MIT OR Apache-2.0).
The source of each is at https://crates.io/crates/NAME/VERSION. Their notices follow the list.
Where a crate brings none, its licence is at https://spdx.org/licenses/, under the name in the list.
That goes for the Mozilla Public License 2.0 of the godot crates: https://www.mozilla.org/MPL/2.0/.
Ship this file with your game.
";
const VALVE: &str = "
The steam_api library is Valve's. It is under the Steamworks SDK Access Agreement, and no licence here.
";

/// The files of licences for the addon that `package` is built for, by name.
pub fn of(package: &str) -> Result<Vec<(String, String)>> {
    let mut texts = vec![(
        third_party_path(OS, extension::architecture()),
        third_party(package)?,
    )];
    for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
        texts.push((name.into(), files::read(&files::root().join(name))?));
    }
    Ok(texts)
}

/// The crates can differ by CPU. On macOS one library has both.
pub fn third_party_path(os: &str, architecture: &str) -> String {
    match os {
        "macos" => "licenses/third-party-macos.txt".into(),
        _ => format!("licenses/third-party-{os}-{architecture}.txt"),
    }
}

fn third_party(package: &str) -> Result<String> {
    let mut tree = cargo("tree");
    tree.args([
        "-p",
        package,
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        "--format={p}",
    ]);
    let tree = process::stdout(&mut tree)?;
    let linked: BTreeSet<_> = tree
        .lines()
        .map(|line| line.trim_end_matches(" (*)"))
        .collect();
    let mut metadata = cargo("metadata");
    metadata.args(["--format-version=1", "--filter-platform=host-tuple"]);
    let metadata: Value = serde_json::from_str(&process::stdout(&mut metadata)?)?;

    let mut list = String::new();
    let mut users: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for found in metadata["packages"]
        .as_array()
        .context("cargo lists no packages")?
    {
        let field = |name: &str| found[name].as_str().unwrap_or_default();
        // Our own have a path after the version, and so are not found.
        let title = format!("{} v{}", field("name"), field("version"));
        if !linked.contains(title.as_str()) {
            continue;
        }
        list += &format!("{title}: {} {}\n", field("license"), field("repository"));
        for file in licence_files(Path::new(field("manifest_path")))? {
            let text = String::from_utf8_lossy(&fs::read(file)?).trim().to_owned();
            users.entry(text).or_default().push(title.clone());
        }
    }
    let valve = if list.contains("steamworks-sys") {
        VALVE
    } else {
        ""
    };
    let mut notice = format!("{PREFACE}{valve}\n{list}");
    for (text, titles) in users {
        notice += &format!("\n{}\n{}\n\n{text}\n", "=".repeat(80), titles.join(", "));
    }
    Ok(notice)
}

fn licence_files(manifest: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(manifest.parent().context("a manifest needs a folder")?)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"]
            .iter()
            .any(|start| name.starts_with(start))
        {
            found.extend(files::under(&entry.path())?);
        }
    }
    found.sort();
    Ok(found)
}
