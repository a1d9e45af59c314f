//! The sample files of each format version, in `tests/formats`, and their golden hashes.
//!
//! After a change to what the simulation does, rewrite the hashes with
//! `cargo test --workspace --test rules -- --ignored rewrite_the_samples`. That never replaces a
//! sample, since a released one must go on opening. Delete one that is not released yet to renew it.

use proptest::prelude::*;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use flank::kit::Scenario;
use flank::{Sim, write_file};

/// The version in which saves and levels are written.
pub const NEWEST: u32 = 2;
pub const VERSIONS: RangeInclusive<u32> = 1..=NEWEST;

fn path(version: u32, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/formats/v{version}/{name}"))
}

pub fn read(version: u32, name: &str) -> Vec<u8> {
    std::fs::read(path(version, name)).unwrap()
}

/// Writes a sample of the newest version, unless there is one.
pub fn add(name: &str, bytes: &[u8]) {
    let path = path(NEWEST, name);
    if !path.exists() {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        write_file(&path, bytes).unwrap();
    }
}

/// A save, with the level that it was made in and the way to play on from it.
pub struct GoldenRun {
    pub name: &'static str,
    /// The first version that has it.
    pub since: u32,
    /// Whether it has a level file. If not, it is played on a plain floor.
    pub has_level: bool,
    /// How many hashes it has, and what is played before each.
    pub stretches: usize,
    pub play: fn(&mut Scenario),
}

impl GoldenRun {
    fn file(&self, extension: &str) -> String {
        format!("{}.{extension}", self.name)
    }

    fn open(&self, version: u32) -> Scenario {
        let mut scene = match self.has_level {
            true => Sim::from_level(&read(version, &self.file("level")))
                .unwrap()
                .into(),
            false => Scenario::new(),
        };
        scene.sim.load(&read(version, &self.file("save"))).unwrap();
        scene
    }

    pub fn hashes(&self, mut scene: Scenario) -> String {
        let stretch = |_| {
            (self.play)(&mut scene);
            format!("{:016x}\n", scene.sim.state_hash())
        };
        (0..self.stretches).map(stretch).collect()
    }

    pub fn golden(&self, version: u32) -> String {
        String::from_utf8(read(version, &self.file("hashes"))).unwrap()
    }

    /// Adds the samples that are missing, and rewrites the hashes of all.
    pub fn rewrite(&self, level: &Sim, save: &[u8]) {
        if self.has_level {
            add(&self.file("level"), &level.save_level());
        }
        add(&self.file("save"), save);
        for version in self.since..=NEWEST {
            let hashes = self.hashes(self.open(version));
            write_file(&path(version, &self.file("hashes")), hashes.as_bytes()).unwrap();
        }
        self.assert_plays_on(|_| {});
    }

    /// The sample of each version opens, passes a check, and plays on to its hashes.
    pub fn assert_plays_on(&self, check: impl Fn(&Scenario)) {
        for version in self.since..=NEWEST {
            let scene = self.open(version);
            check(&scene);
            assert_eq!(self.hashes(scene), self.golden(version), "{version}");
        }
    }
}

pub fn damaged(bytes: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    // Damage to the name of a field is refused at once, so the rest gets it.
    let places: Vec<_> = (8..bytes.len() - 8)
        .filter(|at| !bytes[*at].is_ascii_lowercase())
        .collect();
    let byte = prop_oneof![
        any::<u8>(),
        prop::sample::select(vec![0, 1, 2, 0x47, 0x4e, 0xce, 0x7f, 0x80, 0xff])
    ];
    prop::collection::vec((prop::sample::select(places), byte), 1..4).prop_map(move |changes| {
        let mut bytes = bytes.clone();
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        reseal(&mut bytes);
        bytes
    })
}

pub fn reseal(bytes: &mut [u8]) {
    let (content, checksum) = bytes.split_at_mut(bytes.len() - 8);
    checksum.copy_from_slice(&xxhash_rust::xxh3::xxh3_64(content).to_le_bytes());
}
