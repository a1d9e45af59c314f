//! Rules that the extension's source keeps.

use std::fs;
use std::path::{Path, PathBuf};

/// Their classes are plain data, or are internal and called from any thread by design.
const UNCHECKED: [&str; 5] = [
    "bridge/driver.rs",
    "bridge/script_errors.rs",
    "editor.rs",
    "events.rs",
    "mirror/watcher.rs",
];

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files_in(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// A method that is declared with gdext's own attribute has no check of the thread.
#[test]
fn every_class_with_a_part_in_a_game_checks_the_thread() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = files_in(&source);
    found.retain(|file| fs::read_to_string(file).unwrap().contains("#[godot_api"));
    found.sort();
    assert_eq!(
        found,
        UNCHECKED.map(|file| source.join(file)),
        "use #[flank_api]"
    );
}

/// The files that have any of some words, by their paths from `src`.
fn files_naming(words: &[String]) -> Vec<PathBuf> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = files_in(&source);
    found.retain(|file| {
        let text = fs::read_to_string(file).unwrap();
        words.iter().any(|word| text.contains(word))
    });
    found
        .iter()
        .map(|file| file.strip_prefix(&source).unwrap().into())
        .collect()
}

fn paths_of(modules: &[&str]) -> Vec<String> {
    let paths = |module| [format!("crate::{module}"), format!("flank::{module}")];
    modules.iter().flat_map(paths).collect()
}

#[test]
fn a_genre_is_named_only_in_its_folder_and_by_those_that_build_on_it() {
    let genres: [(&[&str], &[&str]); 4] = [
        (&["stealth"], &["stealth", "tactics"]),
        (&["tactics", "breach"], &["tactics"]),
        (&["rts"], &["rts", "game.rs"]),
        (
            &["prelude"],
            &[
                "combat_ai",
                "gear",
                "missions",
                "modes",
                "stealth",
                "tactics",
                "traversal",
            ],
        ),
    ];
    for (modules, homes) in genres {
        let mut files = files_naming(&paths_of(modules));
        assert!(!files.is_empty(), "{modules:?} is named nowhere");
        files.retain(|file| !homes.iter().any(|home| file.starts_with(home)));
        assert!(files.is_empty(), "{files:?} name {modules:?}");
    }
}

#[test]
fn the_bridge_names_neither_gear_nor_matches() {
    let mut files = files_naming(&paths_of(&[
        "ai",
        "combat_ai",
        "gear",
        "missions",
        "modes",
        "traversal",
    ]));
    files.retain(|file| file.starts_with("bridge") || file.starts_with("mirror"));
    assert!(files.is_empty(), "{files:?}");
}
