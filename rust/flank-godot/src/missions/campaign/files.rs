//! A campaign's saves. Each mode has a folder, in which they are kept as a level's autosaves are.

use flank::SaveLabel;
use flank::missions::{Mode, Progress};
use godot::classes::ProjectSettings;
use godot::global::Error;
use godot::prelude::*;

use super::{FlankCampaign, Run};
use crate::nodes::saves::folder::{AUTO, Folder, check_name};
use crate::nodes::saves::{Failure, check_slot, read_slot, write_slot};
use crate::report::Report;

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
        // Tries at one mission must not push out the saves of the earlier ones.
        let stage =
            |it: &Progress, has_checkpoint| (it.record.len(), it.mission.clone(), has_checkpoint);
        let latest = self.read(progress.mode, &AUTO.into()).ok();
        let is_same = latest.is_some_and(|(old, bytes)| {
            stage(&old, bytes.is_some()) == stage(progress, checkpoint.is_some())
        });
        let kept = if is_same { 1 } else { KEPT };
        write_slot(
            &self.files(progress.mode)?,
            AUTO,
            &label_of(progress),
            &progress.save(checkpoint),
            kept,
        )
    }

    /// Quitting must not give a run's time back. A failure costs only that time, and is logged.
    pub(super) fn keep_clock(&self) {
        let is_timed =
            |run: &&Run| run.progress.mode != Mode::Story && !run.is_remote && run.next.is_none();
        if let Some(run) = self
            .run
            .as_ref()
            .filter(is_timed)
            .filter(|_| self.has_arrived && !self.is_leaving)
        {
            let written = self.write(&run.progress, run.checkpoint.as_deref());
            written
                .map_err(|failure| failure.1)
                .or_report(&self.to_gd());
        }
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
