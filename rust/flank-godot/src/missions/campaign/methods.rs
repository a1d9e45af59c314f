//! What scripts ask of a campaign.

use std::hash::{BuildHasher, RandomState};

use flank::Name;
use flank::missions::{CampaignError, Mode, Progress, week_of};
use godot::classes::Time;
use godot::global::Error;
use godot::prelude::*;

use super::{FlankCampaign, Run, files, named};
use crate::convert::{Property, ToSim};
use crate::missions::difficulty::FlankDifficulty;
use crate::missions::events::FlankMissionReport;
use crate::missions::operation::show_report;
use crate::nodes::Connection;
use crate::nodes::saves::Failure;

impl From<CampaignError> for Failure {
    fn from(error: CampaignError) -> Self {
        Self(Error::ERR_INVALID_DATA, error.to_string())
    }
}

fn mode_of(number: i64) -> Result<Mode, Failure> {
    Property::<i64>::read("mode", number)
        .map_err(|error| Failure(Error::ERR_INVALID_PARAMETER, error.to_string()))
}

#[flank_api(secondary)]
impl FlankCampaign {
    /// Begins a new run, with everyone who is connected. The saves of an earlier one are kept.
    /// The seed draws its modifiers. With 0 it is any, or for [constant MODE_WEEKLY] the number of the week, which changes on Monday at 00:00 UTC.
    #[func(gd_self)]
    pub(super) fn start(
        mut this: Gd<Self>,
        #[opt(default = 0)] mode: i64,
        #[opt(default = 0)] seed: i64,
    ) -> Error {
        let outcome = this.bind_mut().start_run(mode, seed);
        if outcome.is_ok() {
            Self::save(&this);
            return Error::OK;
        }
        Self::conclude(&this, outcome)
    }

    /// Continues a mode's run from its newest save, or from one of [method get_saves]. After an error the game and the files are as they were, and [member last_error] says why.
    /// It gives `ERR_FILE_NOT_FOUND` when there is no save and `ERR_SKIP` when the run is finished, and logs neither.
    #[func(gd_self)]
    pub(super) fn resume(
        mut this: Gd<Self>,
        #[opt(default = 0)] mode: i64,
        #[opt(default = "")] slot: GString,
    ) -> Error {
        let outcome = this.bind_mut().resume_run(mode, &slot);
        Self::conclude(&this, outcome)
    }

    /// Takes everyone to the mission that follows, or to the end of the run. The present one counts as done, however far it has got.
    #[func(gd_self)]
    fn advance(this: Gd<Self>) -> Error {
        Self::move_on(this, None)
    }

    /// The same, to the mission of a [member FlankChapter.mission_name].
    #[func(gd_self)]
    fn go_to(this: Gd<Self>, mission: StringName) -> Error {
        Self::move_on(this, Some(mission.sim()))
    }

    /// Ends the run with the next frame, and closes a connection that [method host] or [method join] made. [method resume] goes on from its latest checkpoint.
    #[func]
    fn leave(&mut self) {
        self.end_run("");
    }

    /// Lets others join over ENet, on [member bind_address] and [member port]. It can be called before a run or in the middle of one.
    #[func(gd_self)]
    fn host(this: Gd<Self>) -> Error {
        Self::connect(this, &Connection::Host)
    }

    /// Connects to a host over ENet, on [member port], and goes to its mission as soon as it has one. If that fails, [signal stopped] follows.
    #[func(gd_self)]
    fn join(this: Gd<Self>, #[opt(default = "127.0.0.1")] address: GString) -> Error {
        Self::connect(this, &Connection::Join(address))
    }

    /// The value that a flag had when the present mission was loaded, or has now that it is done.
    #[func]
    fn get_flag(&self, flag: StringName) -> i64 {
        let name: Name = flag.sim();
        self.ask(|run| run.latest().flag(name))
    }

    /// The modifiers that the run has drawn.
    #[func]
    fn get_drawn_modifiers(&self) -> Array<Gd<FlankDifficulty>> {
        self.ask(|run| {
            run.progress
                .modifiers
                .iter()
                .filter_map(|name| named(&self.deck, name))
                .collect()
        })
    }

    /// The names of the missions that the run has finished, in order.
    #[func]
    fn get_played(&self) -> PackedStringArray {
        self.ask(|run| {
            run.latest()
                .record
                .iter()
                .map(|it| GString::from(it.mission.as_str()))
                .collect()
        })
    }

    /// Their reports, in the same order.
    #[func]
    fn get_reports(&self) -> Array<Gd<FlankMissionReport>> {
        self.ask(|run| {
            run.latest()
                .record
                .iter()
                .map(|it| show_report(&it.report, it.report.rating > 0))
                .collect()
        })
    }

    /// The slots of a mode's saves, newest first. Eight are kept of the latest run, and the last of each of up to sixteen earlier ones.
    #[func]
    fn get_saves(&self, #[opt(default = 0)] mode: i64) -> PackedStringArray {
        let files = mode_of(mode).and_then(|mode| self.files(mode)).ok();
        files
            .iter()
            .flat_map(files::newest_first)
            .map(|slot| GString::from(&slot))
            .collect()
    }

    /// Whether [method resume] has a run of a mode to go on with. One whose save is damaged counts, so that the player is told.
    #[func]
    fn can_resume(&self, #[opt(default = 0)] mode: i64) -> bool {
        match mode_of(mode).and_then(|mode| self.read(mode, &GString::new())) {
            Ok((progress, _)) => progress.mission.is_some(),
            Err(failure) => failure.0 == Error::ERR_FILE_CORRUPT,
        }
    }

    /// Says what keeps it from being played: a missing scene, a cycle, a branch that leads nowhere, or a mission that nothing leads to.
    #[func]
    fn check_campaign(&self) -> PackedStringArray {
        self.faults()
            .iter()
            .map(|fault| GString::from(&fault.1))
            .collect()
    }

    /// Internal: takes what another machine's campaign says.
    #[func]
    fn _receive(&mut self, message: i64, change_number: i64, bytes: PackedByteArray) {
        if let Err(problem) = self.hear(message, change_number, bytes.as_slice()) {
            self.end_run(&problem);
        }
    }

    /// Internal: hears why the level's network has ended this player's part.
    #[func]
    fn _note_farewell(&mut self, event: Gd<Object>) {
        // A host closes each level as it leaves it.
        if event.get("reason").to_string() != "closed" && !self.is_leaving && !self.is_stopping {
            self.end_run(&event.get("message").to_string());
        }
    }
}

impl FlankCampaign {
    fn require_authority(&self) -> Result<(), Failure> {
        let problem = if !self.base().is_inside_tree() || crate::in_editor() {
            "it works only inside the scene tree of a running game"
        } else if !self.decides() {
            "online, only the host decides where the campaign goes"
        } else {
            return Ok(());
        };
        Err(Failure(Error::ERR_UNAVAILABLE, problem.into()))
    }

    fn begin(&mut self, mut run: Run) {
        run.progress.difficulty = self.chosen.take().or(run.progress.difficulty);
        (self.run, self.is_leaving) = (Some(run), true);
    }

    fn start_run(&mut self, mode: i64, seed: i64) -> Result<(), Failure> {
        self.require_authority()?;
        let (campaign, mode) = (self.playable()?, mode_of(mode)?);
        let playthrough = RandomState::new().hash_one(std::process::id());
        let seed = match seed {
            0 if mode == Mode::Weekly => {
                week_of(Time::singleton().get_unix_time_from_system() as i64)
            }
            0 => (playthrough >> 33) as i64,
            _ => seed,
        };
        let mut progress = Progress::start(&campaign, mode, seed, self.drawn)?;
        progress.playthrough = playthrough;
        self.begin(Run::new(campaign, progress));
        Ok(())
    }

    fn resume_run(&mut self, mode: i64, slot: &GString) -> Result<(), Failure> {
        self.require_authority()?;
        let campaign = self.playable()?;
        let (progress, checkpoint) = self.read(mode_of(mode)?, slot)?;
        progress.check_against(&campaign)?;
        if progress.mission.is_none() {
            return Err(Failure(Error::ERR_SKIP, "the run is finished".into()));
        }
        self.begin(Run {
            checkpoint,
            ..Run::new(campaign, progress)
        });
        Ok(())
    }

    fn check_move(&self, mission: Option<&Name>) -> Result<(), Failure> {
        self.require_authority()?;
        if let Some(name) = mission.filter(|name| self.chapter(name).is_none()) {
            return Err(CampaignError::Unknown("go_to".into(), "mission", name.to_string()).into());
        }
        if self.loaded.is_none() || self.is_leaving || !self.has_arrived {
            return Err(Failure(
                Error::ERR_BUSY,
                "no mission is being played, so there is none to go on from".into(),
            ));
        }
        Ok(())
    }

    fn move_on(this: Gd<Self>, mission: Option<Name>) -> Error {
        let outcome = this.bind().check_move(mission.as_ref());
        let code = Self::conclude(&this, outcome);
        if code == Error::OK {
            Self::go_on(this, mission);
        }
        code
    }
}
