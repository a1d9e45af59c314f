//! A campaign's saves. Each mode has a folder, in which they are kept as a level's autosaves are.

use flank::SaveLabel;
use flank::missions::{Mode, Progress};
use godot::classes::ProjectSettings;
use godot::global::Error;
use godot::prelude::*;

use super::FlankCampaign;
use crate::nodes::saves::folder::{AUTO, Folder, check_name};
use crate::nodes::saves::{Failure, check_slot, read_slot, write_slot};

/// How many saves of one run are kept.
const KEPT: u32 = 8;

fn label_of(progress: &Progress) -> SaveLabel {
    let mut label = SaveLabel::new("run", Vec::new());
    (label.playthrough, label.ticks) = (Some(progress.playthrough), Some(progress.seconds as u64));
    label
}

impl FlankCampaign {
    pub(super) fn files(&self, mode: Mode) -> Result<Folder, Failure> {
        let name = self.rules.name.as_str();
        check_name(name, true).map_err(|problem| {
            Failure(
                Error::ERR_INVALID_PARAMETER,
                format!("campaign_name names a folder, and {problem}"),
            )
        })?;
        let path = ProjectSettings::singleton()
            .globalize_path(&self.directory)
            .to_string();
        let mode = match mode {
            Mode::Marathon => "marathon",
            Mode::Endurance => "endurance",
            Mode::Weekly => "weekly",
            _ => "story",
        };
        Ok(Folder {
            path: [&path, name, mode].iter().collect(),
            extension: "flankcampaign",
            read_label: |bytes| Some(label_of(&Progress::load(bytes).ok()?.0)),
        })
    }

    pub(super) fn write(
        &self,
        progress: &Progress,
        checkpoint: Option<&[u8]>,
    ) -> Result<(), Failure> {
        write_slot(
            &self.files(progress.mode)?,
            AUTO,
            &label_of(progress),
            &progress.save(checkpoint),
            KEPT,
        )
    }

    /// With no slot, it reads the newest.
    pub(super) fn read(
        &self,
        mode: Mode,
        slot: &GString,
    ) -> Result<(Progress, Option<Vec<u8>>), Failure> {
        let files = self.files(mode)?;
        let slot = if slot.is_empty() {
            newest_first(&files)
                .into_iter()
                .next()
                .unwrap_or(AUTO.into())
        } else {
            check_slot(slot, false)?
        };
        Progress::load(&read_slot(&files, &slot)?).map_err(|error| {
            Failure(
                Error::ERR_FILE_CORRUPT,
                format!("the save {slot:?} cannot be opened: {error}"),
            )
        })
    }
}

/// Two saves can have the same time on the disk, and a copy of the folder has other times. So the latest run's come first, by their numbers.
pub(super) fn newest_first(files: &Folder) -> Vec<String> {
    let mut slots = files.slots();
    slots.sort_by_key(|slot| match slot.strip_prefix(AUTO) {
        Some(".new") => 0,
        Some("") => 1,
        rest => rest
            .and_then(|rest| rest.strip_prefix('.')?.parse().ok())
            .unwrap_or(u32::MAX),
    });
    slots
}
