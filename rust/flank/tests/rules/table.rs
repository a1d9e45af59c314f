//! Weapon tables as people save them, the linter, and the time to kill.

use flank::table::{self, Entry};
use flank::*;
use proptest::prelude::*;

use flank_testing::support::*;

const CLEAN: &str = "id,name,category,damage,max_range,reload_seconds,auto_reload,recoil\nlong,Büchse,sniper rifle,80.5,1200,2.25,yes,0 0 0 | 0.1 -1.5 4\nshort,Kurz,pistol,20,50,1,no,0 0 1\n";

fn read(text: &str) -> Result<Vec<Entry>, String> {
    table::read(text.as_bytes(), &[]).map_err(|error| error.to_string())
}

#[test]
fn files_as_spreadsheets_save_them_read_like_the_clean_one() {
    let (clean, german) = (
        read(CLEAN).unwrap(),
        CLEAN.replace(',', ";").replace('.', ","),
    );
    assert_eq!(
        (
            clean.len(),
            clean[0].weapon.primary.damage,
            clean[0].weapon.recoil.keys[1].offset.x
        ),
        (2, 80.5, -1.5)
    );
    let wide = |text: &str| {
        [0xfeff]
            .into_iter()
            .chain(text.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let files: [Vec<u8>; 12] = [
        format!("\u{feff}{}", german.replace('\n', "\r\n")).into(),
        format!(
            "sep=;\r\n{}",
            german.replace("1200", "1.200").replace("yes", "WAHR")
        )
        .into(),
        german.replace("1200", "1\u{a0}200,00").into(),
        german.chars().map(|letter| letter as u8).collect(),
        wide(&CLEAN.replace(',', "\t")),
        CLEAN
            .replace("1200", "\"1,200\"")
            .replace("80.5", "\"80.50\"")
            .into(),
        CLEAN.replace("80.5", "\"80,5\"").into(),
        CLEAN
            .to_uppercase()
            .replace("BÜCHSE", "Büchse")
            .replace("KURZ", "Kurz")
            .replace('_', " ")
            .into(),
        format!(
            "Weapons; season 2,,,\n\n,,,\n{}\n\n",
            CLEAN.replace('\n', ",,\n,,,,\n")
        )
        .into(),
        CLEAN.replace(',', " , ").replace('\n', "\r").into(),
        CLEAN
            .replace("id,", "Notes,id,")
            .replace("long,", "\"too strong,\nsays QA\",long,")
            .replace("short,", ",short,")
            .into(),
        table::write(&clean),
    ];
    for file in files {
        assert_eq!(
            table::read(&file, &[]).as_ref(),
            Ok(&clean),
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn an_error_names_the_row_and_the_column() {
    for (old, new, expected) in [
        (
            "80.5",
            "lots",
            "row 4, column D (\"damage\"): \"lots\" is not a number",
        ),
        ("80.5", "NaN", "row 4, column D"),
        ("80.5", "1.2.3", "row 4, column D"),
        (
            ",50,",
            ",-5,",
            "row 5, column E (\"max_range\"): it is -5, but must be from 0.1 to 10000",
        ),
        (
            "pistol",
            "spoon",
            "row 5, column C (\"category\"): \"spoon\" is none of: assault rifle, ",
        ),
        (
            "2.25",
            "2,25",
            "row 4, column I (\"\"): this cell is under no heading",
        ),
        (
            "short,Kurz,pistol",
            "Total,,",
            "row 5, column A (\"id\"): this looks like a row of totals",
        ),
        ("short", "", "row 5, column A (\"id\"): it is empty"),
        (
            "0 0 1",
            "0 1",
            "row 5, column H (\"recoil\"): \"0 1\" is not a time, a yaw and a pitch",
        ),
        (
            "max_range",
            "max_rnage",
            "row 3, column E (\"max_rnage\"): no weapon has this",
        ),
        (
            "max_range",
            "Damage",
            "row 3, column E (\"Damage\"): it is there twice",
        ),
        ("id,", "key,", "no row has the heading \"id\""),
    ] {
        let error = read(&format!("Title\r\n\r\n{}", CLEAN.replace(old, new))).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
    assert!(
        read("id;max_range\na;1.200")
            .unwrap_err()
            .contains("could be a decimal or thousands")
    );
}

#[test]
fn a_column_of_the_designers_own_is_passed_over() {
    for heading in [
        "Remarks",
        "Comment",
        "Game",
        "Date",
        "Image",
        "Ability",
        "Stability",
        "DPS",
        "#",
        "Cost",
        "Tier",
        "Owner",
        "Damage per second",
        "Damage (old)",
        "Note: damge",
        "Bemerkung",
        "備考",
        "Is",
        "Rarity",
    ] {
        let text = format!("id,{heading},damage\nrifle,7,20");
        assert_eq!(read(&text), read("id,damage\nrifle,20"), "{heading}");
        assert_eq!(table::headings(text.as_bytes()).unwrap().ignored, [heading]);
    }
}

#[test]
fn a_misspelt_heading_is_refused_with_the_right_one() {
    for (heading, meant) in [
        ("damge", "damage"),
        ("Damages", "damage"),
        ("famage", "damage"),
        ("Damage (HP)", "damage"),
        ("nmae", "name"),
        ("armour piercing", "armor_piercing"),
        ("Magazine", "magazine_size"),
        ("reload secs", "reload_seconds"),
        ("Range max", "max_range"),
        ("max range [m]", "max_range"),
        ("secundary damage", "secondary_damage"),
    ] {
        let error = read(&format!("id,{heading}\nrifle,7")).unwrap_err();
        assert!(error.contains(&format!("write {meant:?}")), "{error}");
    }
}

#[test]
fn a_single_word_reads_in_each_documented_encoding() {
    // Each of these has the same code in Windows-1252 as in Unicode, but for the last two.
    let latin = [
        "Épée",
        "Cañón",
        "naïve",
        "µ",
        "£",
        "Þór",
        "Canhão",
        "Haglgevær",
        "90°",
    ];
    let words = latin.map(|word| (word, word.chars().map(|letter| letter as u8).collect()));
    let more = [("Œil", Vec::from(b"\x8cil")), ("5 €", Vec::from(b"5 \x80"))];
    for (word, legacy) in words.into_iter().chain(more) {
        let text = format!("\u{feff}id,name\nrifle,{word}");
        let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let files: [Vec<u8>; 5] = [
            [b"id,name\nrifle,", &legacy[..]].concat(),
            text.clone().into(),
            text.trim_start_matches('\u{feff}').into(),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
        ];
        for file in files {
            assert_eq!(table::read(&file, &[]).unwrap()[0].name, word);
        }
    }
}

#[test]
fn a_partial_table_changes_only_its_own_columns() {
    let mut rifle = table::presets().remove(0);
    let changed = table::read(
        b"ID;damage;reload_seconds\nRifle;40;",
        std::slice::from_ref(&rifle),
    )
    .unwrap();
    rifle.weapon.primary.damage = 40.0;
    assert_eq!(changed, [rifle]);
    assert_eq!(
        table::read(&table::write(&table::presets()), &[]),
        Ok(table::presets())
    );
}

#[test]
fn the_linter_finds_twins_missing_curves_and_impossible_values() {
    let findings =
        table::lint(&read("id,recoil,falloff_end,damage\na,none,,\nb,,10,0\nA,,,").unwrap());
    let expected = [
        "a: it has no recoil curve",
        "b: its primary mode does no damage",
        "b: its primary mode has its falloff_end before its falloff_start",
        "a: another weapon has this id",
    ];
    assert_eq!(
        findings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn the_time_to_kill_is_what_the_simulation_takes() {
    for (id, trigger, health) in [
        ("rifle", Trigger::Auto, 100.0),
        ("rifle", Trigger::Burst, 400.0),
        ("pistol", Trigger::Single, 150.0),
        ("marksman", Trigger::Single, 1000.0),
        ("sniper", Trigger::Single, 200.0),
    ] {
        let (mut scene, shooter) = marksman(500, |weapon| {
            let steady = weapon.clone();
            *weapon = WeaponDefinition::preset(id).unwrap().bare();
            (
                weapon.recoil,
                weapon.spread,
                weapon.primary.trigger,
                weapon.auto_reload,
            ) = (steady.recoil, steady.spread, trigger, false);
        });
        let target = scene.target([0.0, 0.0, -30.0]);
        scene.retune(target, |actor| {
            (actor.max_health, actor.armor) = (health, 8.0)
        });
        scene.aim_at(shooter, [0.0, 1.25, -30.0]);
        let expected = table::time_to_kill(
            scene[shooter].weapon().unwrap().definition(),
            Zone::Chest,
            29.85,
            health,
            8.0,
        )
        .unwrap();
        let start = scene.sim.tick();
        while scene[target].is_alive() && scene.sim.tick() < 10_000 {
            if scene[shooter].weapon().unwrap().ammo() == 0 {
                scene.intent(shooter).reload();
            }
            tap(&mut scene, shooter);
        }
        assert_near!(
            (scene.sim.tick() - start) as f32 / 500.0,
            expected,
            0.04,
            "for the {id}"
        );
    }
    assert_eq!(
        table::time_to_kill(&WeaponDefinition::default(), Zone::Head, 151.0, 100.0, 0.0),
        None
    );
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn exported_names_never_become_formulas_and_come_back(name in "[-=+@'\"a;,]([-=+@'\"a;,\t\n ]{0,8}[a)])?", damage in 0.0_f32..1e4) {
        let mut weapon = WeaponDefinition::default();
        (weapon.id, weapon.primary.damage, weapon.reload_seconds) = ("-a".into(), damage, 1.125);
        let entries = [Entry::new(name, weapon)];
        let bytes = table::write(&entries);
        let row = csv::Reader::from_reader(&bytes[..]).records().next().unwrap().unwrap();
        prop_assert!(row.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@', '\t'])));
        prop_assert_eq!(table::read(&bytes, &[]), Ok(entries.to_vec()));
    }

    #[test]
    fn a_mangled_table_is_read_or_refused(changes in prop::collection::vec((0..CLEAN.len(), prop::sample::select(&b",;\t\"\n\r.-|0 9e\xff\0"[..])), 1..6)) {
        let mut bytes = CLEAN.as_bytes().to_vec();
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        prop_assert!(table::read(&bytes, &[]).iter().flatten().all(|entry| entry.weapon.validate().is_ok()));
    }
}
