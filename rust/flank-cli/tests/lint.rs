//! `flank lint`, as a user runs it.

use std::process::Command;

fn lint(arguments: &[&str]) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_flank"))
        .arg("lint")
        .args(arguments)
        .output()
        .unwrap();
    (
        output.status.code(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn the_presets_are_exported_edited_and_checked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weapons.csv");
    let file = path.to_str().unwrap();
    let (code, chart) = lint(&["--export", file, "--ranges", "10,200"]);
    assert!(
        code == Some(0)
            && chart.contains("rifle           0.18 s       -  #")
            && chart.ends_with("weapons: 10, problems: 0\n"),
        "{chart}"
    );
    assert_eq!(lint(&[file, "--ranges", "10,200"]), (code, chart));

    let text = std::fs::read_to_string(file).unwrap();
    for (old, new, code, expected) in [
        (
            "\ncarbine,",
            "\nrifle,",
            1,
            "problem: rifle: another weapon has this id",
        ),
        (",damage,", ",Hurt,", 0, "columns not read: [\"Hurt\"]"),
        (
            ",damage,",
            ",Hurt,",
            0,
            "rifle's values were used: [\"damage\"]",
        ),
        (",650,", ",fast,", 2, "weapons.csv: row 2, column U"),
    ] {
        std::fs::write(file, text.replace(old, new)).unwrap();
        let outcome = lint(&[file]);
        assert!(
            outcome.0 == Some(code) && outcome.1.contains(expected),
            "{outcome:?}"
        );
    }
}
