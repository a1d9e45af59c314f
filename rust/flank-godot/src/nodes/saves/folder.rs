//! The files of the slots, and which of them are kept.
//!
//! The slots `quick`, `checkpoint` and `auto` are shared by every level and every playthrough. Each holds the newest
//! save of its kind, and an earlier one that is worth keeping moves to a slot with a dot in its name.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::{fs, io};

use flank::SaveLabel;
use flank_core::files::{rename_file, write_file};
use unicode_normalization::UnicodeNormalization;

pub const QUICK: &str = "quick";
pub const CHECKPOINT: &str = "checkpoint";
pub const AUTO: &str = "auto";

const LARGEST: u64 = 512 << 20;
/// For each shared slot and level, the saves of this many earlier playthroughs are kept.
const PLAYTHROUGHS: usize = 16;
/// Windows keeps these names for devices, also with a digit after the last two.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

pub fn is_shared(slot: &str) -> bool {
    // Windows and macOS take `Quick` for the same file.
    [QUICK, CHECKPOINT, AUTO]
        .iter()
        .any(|shared| shared.eq_ignore_ascii_case(slot))
}

/// Checks that a slot is one file's name on every system. Only Flank makes slots with a dot.
pub fn check_name(slot: &str, is_new: bool) -> Result<(), &'static str> {
    let is_allowed = |letter: char| !letter.is_control() && !r#"/\:*?"<>|"#.contains(letter);
    let is_own = slot
        .split_once('.')
        .is_none_or(|(kind, _)| !is_new && is_shared(kind));
    let lower = slot.to_ascii_lowercase();
    let device = lower.strip_suffix(|last: char| last.is_ascii_digit());
    let is_device = DEVICES[..4].contains(&lower.as_str())
        || device.is_some_and(|device| DEVICES[4..].contains(&device));
    match slot {
        _ if !(1..=64).contains(&slot.nfc().count()) || slot.len() > 216 => {
            Err("a slot's name has 1 to 64 characters, and at most 216 bytes")
        }
        _ if !slot.chars().all(is_allowed) || !is_own => {
            Err(r#"a slot's name has no control character, and none of . / \ : * ? " < > |"#)
        }
        _ if is_device && is_new => {
            Err("a slot's name cannot be one that Windows keeps for a device")
        }
        _ => Ok(()),
    }
}

/// A folder of one kind of save.
pub struct Folder {
    pub path: PathBuf,
    pub extension: &'static str,
    /// Says of which level and playthrough a file is, unless it is damaged.
    pub read_label: fn(&[u8]) -> Option<SaveLabel>,
}

impl Folder {
    /// An accent is the same slot however it was typed.
    pub fn file(&self, slot: &str) -> PathBuf {
        let named = |slot: &str| self.path.join(format!("{slot}.{}", self.extension));
        Some(named(slot))
            .filter(|file| file.exists())
            .unwrap_or_else(|| named(&slot.nfc().collect::<String>()))
    }

    /// Newest first.
    pub fn slots(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let mut slots: Vec<_> = entries
            .filter_map(|entry| {
                let name = entry.file_name().into_string().ok()?;
                let slot = name
                    .strip_suffix(self.extension)?
                    .strip_suffix('.')?
                    .to_owned();
                Some((
                    Reverse(entry.path().metadata().ok()?.modified().ok()?),
                    slot,
                ))
            })
            .collect();
        slots.sort();
        slots.into_iter().map(|(_, slot)| slot).collect()
    }

    pub fn read(&self, slot: &str) -> io::Result<Vec<u8>> {
        let file = self.file(slot);
        match file.metadata()?.len() {
            0..=LARGEST => fs::read(file),
            _ => Err(io::ErrorKind::FileTooLarge.into()),
        }
    }

    pub fn label(&self, slot: &str) -> Option<SaveLabel> {
        (self.read_label)(&self.read(slot).ok()?)
    }

    /// The slot that holds a level's latest save of a shared one, after another level has taken that over.
    pub fn find_displaced(&self, slot: &str, level: &str) -> Option<String> {
        self.displaced(slot, level)
            .into_iter()
            .map(|(_, slot)| slot)
            .find(|slot| self.label(slot).is_some_and(|label| label.level == level))
    }

    /// The slots to which a level's saves have moved, with their numbers. The latest is first.
    fn displaced(&self, slot: &str, level: &str) -> Vec<(u64, String)> {
        let prefix = prefix_of(slot, level);
        let mut found: Vec<(u64, String)> = (self.slots().into_iter())
            .filter_map(|slot| Some((slot.strip_prefix(&prefix)?.parse().ok()?, slot)))
            .collect();
        found.sort_by_key(|(number, _)| Reverse(*number));
        found
    }

    /// Writes a save. In a shared slot, it keeps `count` of this playthrough, and the latest of any other.
    pub fn write(&self, slot: &str, label: &SaveLabel, bytes: &[u8], count: u32) -> io::Result<()> {
        fs::create_dir_all(&self.path)?;
        self.remove_leftovers(slot);
        if !is_shared(slot) || !self.file(slot).is_file() {
            return write_file(&self.file(slot), bytes);
        }
        let old = self.label(slot).unwrap_or_default();
        let is_own = (&old.level, old.playthrough) == (&label.level, label.playthrough);
        if is_own && count == 1 {
            return write_file(&self.file(slot), bytes);
        }
        // Nothing moves until the new save is on the disk. After a crash in between, it is the newest slot.
        let fresh = format!("{slot}.new");
        write_file(&self.file(&fresh), bytes)?;
        if is_own {
            self.rotate(slot, count)?;
        } else {
            self.displace(slot, &old.level)?;
        }
        self.rename(&fresh, slot)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        rename_file(&self.file(from), &self.file(to))
    }

    /// Moves `auto` to `auto.2`, that to `auto.3`, and so on.
    fn rotate(&self, slot: &str, count: u32) -> io::Result<()> {
        let numbered = |number| match number {
            1 => slot.to_owned(),
            _ => format!("{slot}.{number}"),
        };
        (1..count)
            .rev()
            .filter(|number| self.file(&numbered(*number)).is_file())
            .try_for_each(|number| {
                fs::rename(
                    self.file(&numbered(number)),
                    self.file(&numbered(number + 1)),
                )
            })
    }

    fn displace(&self, slot: &str, level: &str) -> io::Result<()> {
        let earlier = self.displaced(slot, level);
        let number = earlier
            .first()
            .map_or(1, |(latest, _)| latest.saturating_add(1));
        self.rename(slot, &format!("{}{number}", prefix_of(slot, level)))?;
        // Many short tries at a level must not push out a long game.
        let ticks_of = |slot: &str| {
            self.label(slot)
                .filter(|label| label.level == level)
                .map(|label| label.ticks)
        };
        let mut longest: Vec<_> = (earlier.iter())
            .filter_map(|(_, slot)| Some((ticks_of(slot)?, slot)))
            .collect();
        longest.sort_by_key(|(ticks, _)| Reverse(ticks.unwrap_or(u64::MAX)));
        for (_, slot) in longest.into_iter().skip(PLAYTHROUGHS - 1) {
            // One that stays does no harm.
            let _ = fs::remove_file(self.file(slot));
        }
        Ok(())
    }

    /// Removes what a process has left that was killed while it saved.
    fn remove_leftovers(&self, slot: &str) {
        let prefix = format!("{slot}.");
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with(&prefix) && name.contains(self.extension) && name.ends_with(".tmp")
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// How the names of a level's displaced saves begin, such as `quick.yard.`.
fn prefix_of(slot: &str, level: &str) -> String {
    let file = level.rsplit('/').next().unwrap_or_default();
    let letters = file.chars().take_while(|letter| *letter != '.');
    let letters = letters.filter(|letter| letter.is_alphanumeric() || "-_ ".contains(*letter));
    format!("{slot}.{}.", letters.nfc().take(32).collect::<String>())
}
