//! A method that is declared with gdext's own attribute has no check of the thread.

use std::fs;
use std::path::{Path, PathBuf};

/// Their classes are plain data, or are internal and called from any thread by design.
const UNCHECKED: [&str; 5] = [
    "editor.rs",
    "events.rs",
    "mirror/watcher.rs",
    "stage/driver.rs",
    "stage/script_errors.rs",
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
