//! Saves and levels: the samples of each format version, and damaged bytes.

use flank::kit::Scenario;
use flank::*;
use flank_testing::samples::{damaged, reseal};
use proptest::prelude::*;

use flank_testing::samples::{GoldenRun, NEWEST, read};
use flank_testing::skirmish::*;

const SKIRMISH: GoldenRun = GoldenRun {
    name: "skirmish",
    since: 1,
    has_level: true,
    stretches: 20,
    play: |scene| play(scene, 7, 60),
};

#[test]
#[ignore = "writes into the repository"]
fn rewrite_the_samples() {
    SKIRMISH.rewrite(&level(60).sim, &started().sim.save());
}

#[test]
fn the_samples_of_each_version_open_and_play_on_to_the_golden_hashes() {
    SKIRMISH.assert_plays_on(|scene| {
        assert_eq!(
            (scene.sim.bodies().len(), scene.sim.anchors().len()),
            (9, 1)
        );
        assert_eq!(
            scene[id(scene, "shooter")].weapon_phase(),
            WeaponPhase::Reloading
        );
    });
}

#[test]
fn a_scripted_run_gives_the_golden_hashes_on_every_machine() {
    assert_eq!(SKIRMISH.hashes(started()), SKIRMISH.golden(NEWEST));
}

/// A stored type that changes needs a migration, and new samples beside the old ones.
#[test]
fn what_is_written_today_has_the_shape_of_the_newest_samples() {
    for name in [
        "skirmish.save",
        "party.save",
        "showdown.save",
        "gear.save",
        "rough.save",
    ] {
        let (bytes, mut sim) = (read(NEWEST, name), Sim::default());
        sim.load(&bytes).unwrap();
        assert!(
            sim.save_with(&SaveLabel::read(&bytes).unwrap()) == bytes,
            "{name}"
        );
    }
    // A door that stood open is shut again, so only the lengths are equal.
    for name in ["skirmish.level", "party.level", "rough.level"] {
        assert!(
            Sim::from_level(&read(NEWEST, name))
                .unwrap()
                .save_level()
                .len()
                == read(NEWEST, name).len(),
            "{name}"
        );
    }
}

/// It plays on, stays finite and can be saved again.
fn assert_sound(scene: &mut Scenario) {
    play(scene, 1, 8);
    for (.., actor) in scene.sim.actors() {
        assert!(
            actor.figure().eye().is_finite()
                && actor.velocity().is_finite()
                && actor.health().is_finite()
        );
        assert!(
            actor
                .weapons()
                .iter()
                .all(|weapon| weapon.ammo() <= weapon.definition().magazine_size)
        );
    }
    assert_eq!(scene.sim.clone().load(&scene.sim.save()), Ok(()));
}

/// Returns whether the bytes were accepted.
fn try_save(scene: &Scenario, bytes: &[u8]) -> bool {
    let mut loaded = Scenario::from(scene.sim.clone());
    let outcome = loaded.sim.load(bytes);
    match outcome {
        Ok(()) => assert_sound(&mut loaded),
        Err(_) => assert_eq!(loaded.sim.state_hash(), scene.sim.state_hash()),
    }
    outcome.is_ok()
}

fn try_level(bytes: &[u8]) -> bool {
    let played = Sim::from_level(bytes).map(Scenario::from).map(|mut scene| {
        populate(&mut scene, [0, 1, 2, 3, 4, 5]);
        assert_sound(&mut scene);
    });
    played.is_ok()
}

#[test]
fn a_cut_or_changed_file_is_refused_with_the_reason() {
    let mut scene = started();
    let (save, level) = (scene.sim.save(), scene.sim.save_level());
    play(&mut scene, 1, 10);
    assert!(
        (0..save.len())
            .step_by(7)
            .all(|length| !try_save(&scene, &save[..length]))
    );
    assert!((0..level.len()).all(|length| !try_level(&level[..length])));
    let mut error = |at: usize, byte: u8| {
        let mut bytes = save.clone();
        bytes[at] ^= byte;
        scene.sim.load(&bytes).unwrap_err().to_string()
    };
    assert!(error(8, 0x40).contains(&format!("format version {}", NEWEST + 0x40)));
    assert!(error(99, 1).contains("checksum"));
    assert_eq!(scene.sim.load(&level), Err(FileError::WrongKind("save")));
}

/// Random damage seldom makes a number that is large, and yet small enough to be believed.
#[test]
fn an_extreme_number_anywhere_in_a_resealed_file_is_refused_or_harmless() {
    let scene = started();
    let (save, level) = (scene.sim.save(), scene.sim.save_level());
    let accepted = |bytes: &[u8], open: &dyn Fn(&[u8]) -> bool| {
        // MessagePack puts this byte before a number.
        let numbers = (16..bytes.len() - 12).filter(|at| bytes[at - 1] == 0xca);
        let places = numbers.flat_map(|at| [(at, 9e9_f32), (at, -9e9)]);
        let damaged = places.map(|(at, number)| {
            let mut bytes = bytes.to_vec();
            bytes[at..at + 4].copy_from_slice(&number.to_be_bytes());
            reseal(&mut bytes);
            bytes
        });
        damaged.filter(|bytes| open(bytes)).count()
    };
    assert!(accepted(&save, &|bytes| try_save(&scene, bytes)) > 100);
    assert!(accepted(&level, &try_level) > 10);
}

proptest! {
    #![proptest_config(flank_testing::support::seeded(1000))]

    #[test]
    fn a_damaged_save_with_a_sound_checksum_is_refused_or_harmless(bytes in damaged(started().sim.save())) {
        try_save(&level(60), &bytes);
    }

    #[test]
    fn a_damaged_level_with_a_sound_checksum_is_refused_or_harmless(bytes in damaged(level(60).sim.save_level())) {
        try_level(&bytes);
    }
}

proptest! {
    #![proptest_config(flank_testing::support::seeded(300))]

    #[test]
    fn a_damaged_level_of_version_1_is_refused_or_harmless(bytes in damaged(read(1, "skirmish.level"))) {
        try_level(&bytes);
    }

    #[test]
    fn a_damaged_level_of_heights_and_shared_meshes_is_refused_or_harmless(bytes in damaged(read(NEWEST, "rough.level"))) {
        try_level(&bytes);
    }
}
