//! What a campaign does in each frame: it changes the level, and follows the mission in it.

use flank::missions::{Directive, Mode, Status};
use flank::prelude::*;
use godot::global::Error;
use godot::prelude::*;

use super::level::{Level, Loader};
use super::session::Message;
use super::{FlankCampaign, FlankCampaignEvent};
use crate::events::Handle;
use crate::missions::operation::FlankOperation;
use crate::missions::plugin::MissionsPlugin;
use crate::nodes::FlankWorld;
use crate::report;

/// How long the host waits for its guests to load a level. One who is slower joins the mission late.
const PATIENCE_SECONDS: f64 = 15.0;

impl FlankCampaign {
    fn announce(this: &Gd<Self>, signal: &str) {
        let chapter = this.bind().present_chapter();
        let level = this
            .bind()
            .loaded
            .as_ref()
            .map(|it| it.root)
            .unwrap_or_default();
        let event = FlankCampaignEvent::of((), (Handle::of(chapter.as_ref()), level));
        this.clone().emit_signal(signal, vslice![event]);
    }

    pub(super) fn travel(this: &Gd<Self>, delta: f64) {
        if this.bind().is_stopping {
            Self::stop(this.clone());
        } else if this.bind().is_leaving {
            Self::leave_level(this.clone());
        } else if this.bind().loader.is_some() {
            Self::load_level(this.clone(), delta);
        } else if this.bind().loaded.is_some() {
            Self::follow_mission(this.clone());
        }
    }

    fn remove_level(mut this: Gd<Self>) {
        let level = this.bind_mut().loaded.take();
        {
            let mut this = this.bind_mut();
            if let Some(bridge) = level.as_ref().and_then(Level::bridge) {
                this.session.made = this.session.made.take().or(bridge.online.release());
                this.session.key = bridge.online.swap_key(None);
            }
            (this.loader, this.is_leaving, this.has_arrived) = (None, false, false);
        }
        level.and_then(Level::remove);
    }

    /// Has the run and the connection end with the next frame, with the reason if that is not the player's wish.
    pub(super) fn end_run(&mut self, problem: &str) {
        self.keep_clock();
        let own = self
            .loaded
            .as_ref()
            .and_then(|level| level.bridge()?.online.release());
        self.session.closing = self
            .session
            .made
            .take()
            .or(own)
            .or(self.session.closing.take());
        (self.run, self.is_stopping, self.problem) = (None, true, problem.into());
    }

    /// Another run or another connection may have begun since it was asked for.
    fn stop(mut this: Gd<Self>) {
        // Over a connection of the game's own, the others would not otherwise know.
        Self::tell_guests(&this, Message::End);
        if this.bind().problem.is_empty() || this.bind().session.closing.is_some() {
            Self::tell_host(&this, Message::Goodbye);
        }
        Self::remove_level(this.clone());
        Self::hang_up(this.clone());
        {
            let this = &mut *this.bind_mut();
            (this.session.is_guest, this.is_stopping, this.is_leaving) =
                (false, false, this.run.is_some());
        }
        Self::announce(&this, "stopped");
    }

    fn leave_level(mut this: Gd<Self>) {
        if this.bind().decides() {
            this.bind_mut().session.change_number += 1;
            Self::tell_guests(&this, Message::Load);
        }
        Self::remove_level(this.clone());
        let loader = this.bind().next_loader();
        if loader.is_some() {
            // A level that cannot run would never get past its loading screen.
            this.get_tree().set_pause(false);
        }
        let signal = if loader.is_some() {
            "loading_started"
        } else {
            "finished"
        };
        this.bind_mut().loader = loader;
        Self::announce(&this, signal);
    }

    fn next_loader(&self) -> Option<Loader> {
        let progress = &self.run.as_ref()?.progress;
        let path_of = |name| Some(self.chapter(name)?.bind().scene_path());
        let earlier = progress.record.iter().filter_map(|it| path_of(&it.mission));
        Some(Loader::new(
            path_of(progress.mission.as_ref()?)?,
            earlier.collect(),
            progress,
        ))
    }

    fn load_level(mut this: Gd<Self>, delta: f64) -> Option<()> {
        let (mut loader, mut weapons) = {
            let mut this = this.bind_mut();
            (this.loader.take()?, std::mem::take(&mut this.weapons))
        };
        let scene = loader.poll(&mut weapons);
        this.bind_mut().weapons = weapons;
        this.bind_mut().loader = Some(loader);
        let scene = scene
            .inspect_err(|problem| Self::give_up(&this, problem))
            .ok()??;
        let decides = this.bind().decides();
        let (is_first_frame, may_enter) = {
            let this = &mut *this.bind_mut();
            let run = this.run.as_mut()?;
            let waited = run.waited.replace(run.waited.unwrap_or(0.0) + delta);
            let are_ready = this
                .session
                .guests
                .values()
                .all(|loaded| *loaded == this.session.change_number);
            (
                waited.is_none(),
                run.may_enter || (decides && (are_ready || waited > Some(PATIENCE_SECONDS))),
            )
        };
        if is_first_frame && !decides {
            Self::tell_host(&this, Message::Loaded);
        }
        may_enter.then(|| Self::enter_level(this, &scene))?
    }

    fn give_up(this: &Gd<Self>, problem: &str) {
        report::error(this, problem);
        this.clone().bind_mut().end_run(problem);
    }

    fn enter_level(mut this: Gd<Self>, scene: &Gd<PackedScene>) -> Option<()> {
        let (run, tuning) = (this.bind().run.clone()?, this.bind().network.clone());
        let Some(level) = Level::new(scene, &run.progress, &tuning) else {
            Self::give_up(
                &this,
                &format!(
                    "the scene {:?} cannot be made",
                    scene.get_path().to_string()
                ),
            );
            return None;
        };
        let mut briefing = run.progress.briefing(&run.campaign, &level.lead);
        if run.is_remote {
            // The server hands out what they carry.
            briefing.party.clear();
            level
                .network
                .get::<Node>()?
                .connect("session_ended", &this.callable("_note_farewell"));
        }
        level.brief(briefing);
        this.bind_mut().loader = None;
        this.bind_mut().loaded = Some(level.clone());
        this.add_child(&level.root.get::<Node>()?);
        level
            .bridge()?
            .online
            .swap_key(this.bind_mut().session.key.take());
        if !run.is_remote {
            Self::tell_guests(&this, Message::Enter);
        }
        Some(())
    }

    /// The loading screen stays until the level runs, and a guest is in it.
    fn arrive(mut this: Gd<Self>, level: &Level) -> Option<()> {
        let bridge = level.bridge()?;
        let is_remote = this.bind().run.as_ref()?.is_remote;
        let is_running = if is_remote {
            bridge.online.has_joined()
        } else {
            bridge.sim.borrow().tick() > 0
        };
        is_running.then_some(())?;
        let checkpoint = this.bind_mut().run.as_mut()?.checkpoint.clone();
        if let Some(bytes) = checkpoint {
            let difficulty = this
                .bind()
                .run
                .as_ref()
                .map(|run| run.progress.whole_difficulty(&run.campaign))?;
            // One that is refused has been logged, and the mission then plays from its start.
            if FlankWorld::load_state(level.world.get()?, bytes.into()) == Error::OK {
                bridge.apply(&this, Directive::SetDifficulty(difficulty).into());
                bridge.plugin::<MissionsPlugin>().keep_loaded_state();
                level
                    .operation
                    .get::<FlankOperation>()?
                    .bind_mut()
                    .take_new_checkpoint();
            }
        }
        this.bind_mut().has_arrived = true;
        Self::announce(&this, "mission_loaded");
        Some(())
    }

    fn follow_mission(mut this: Gd<Self>) -> Option<()> {
        let level = this.bind().loaded.clone()?;
        if !this.bind().has_arrived {
            return Self::arrive(this, &level);
        }
        this.bind().decides().then_some(())?;
        let status = level.bridge()?.sim.borrow().operation().status();
        let checkpoint = level
            .operation
            .get::<FlankOperation>()
            .and_then(|mut it| it.bind_mut().take_new_checkpoint());
        let mut guard = this.bind_mut();
        let run = guard.run.as_mut()?;
        let has_changed = std::mem::replace(&mut run.status, status) != status;
        let is_undone = has_changed && status == Status::Active && run.next.take().is_some();
        let has_failed = has_changed && status == Status::Failed;
        let is_over =
            run.progress.is_out_of_time || (has_failed && run.progress.mode == Mode::Endurance);
        run.progress.failures = run.progress.failures.saturating_add(has_failed.into());
        if let Some(bytes) = &checkpoint {
            run.checkpoint = Some(bytes.to_vec());
        }
        drop(guard);
        let is_finished = is_over || (has_changed && status == Status::Done);
        if is_finished {
            this.bind_mut().finish_mission();
        }
        if is_finished || is_undone {
            Self::tell_guests(&this, Message::Outcome);
        }
        if (has_changed && status != Status::Active) || checkpoint.is_some() {
            Self::save(&this);
        }
        if this.is_instance_valid() && this.bind().run.as_ref()?.progress.is_out_of_time {
            Self::go_on(this, None);
        }
        Some(())
    }

    /// Works out what follows the mission, from its level as that is now.
    pub(super) fn finish_mission(&mut self) -> Option<()> {
        let (run, level) = self.run.as_mut().zip(self.loaded.as_ref())?;
        if run.next.is_none() {
            let mut next = run.progress.clone();
            next.finish(&run.campaign, &level.bridge()?.sim.borrow(), &level.lead);
            run.next = Some(next);
        }
        Some(())
    }

    /// Leaves the present mission for the one that follows it, or for another.
    pub(super) fn go_on(mut this: Gd<Self>, mission: Option<flank::Name>) -> Option<()> {
        let needs_saving = this.bind_mut().begin_next_mission(mission)?;
        if needs_saving {
            Self::save(&this);
        }
        Some(())
    }

    /// Says whether the run now differs from its latest save.
    fn begin_next_mission(&mut self, mission: Option<flank::Name>) -> Option<bool> {
        let was_finished = self.run.as_ref()?.next.is_some();
        let is_as_saved = was_finished && mission.is_none() && self.chosen.is_none();
        self.finish_mission();
        let run = self.run.take()?;
        let mut progress = run.next.unwrap_or(run.progress);
        if let Some(mission) = mission {
            progress.go_to(mission);
        }
        progress.difficulty = self.chosen.take().or(progress.difficulty);
        let needs_saving = !is_as_saved || progress.is_out_of_time;
        self.run = Some(super::Run::new(run.campaign, progress));
        self.is_leaving = true;
        Some(needs_saving)
    }

    /// Writes the run as it would be continued: at the next mission once this one is done, and otherwise at its checkpoint.
    pub(super) fn save(this: &Gd<Self>) -> Option<()> {
        let outcome = {
            let this = this.bind();
            let run = this.run.as_ref().filter(|run| !run.is_remote)?;
            match &run.next {
                Some(next) => this.write(next, None),
                None => this.write(&run.progress, run.checkpoint.as_deref()),
            }
        };
        (Self::conclude(this, outcome) == Error::OK).then(|| Self::announce(this, "saved"))
    }

    /// The run's clock stands still while a level loads, in a pause or a cutscene, and when the mission is over.
    pub(super) fn pass_time(&mut self, delta: f64) -> Option<()> {
        let bridge = self
            .loaded
            .as_ref()
            .filter(|_| self.has_arrived && !self.is_leaving)?
            .bridge()?;
        let is_paused = !bridge.online.is_active() && !bridge.existing_world()?.can_process();
        let sim = bridge.sim.try_borrow().ok().filter(|_| !is_paused)?;
        let is_running =
            sim.operation().status() == Status::Active && sim.operation().cutscene().is_none();
        let run = self.run.as_mut().filter(|_| is_running)?;
        run.progress.pass(&run.campaign, delta);
        Some(())
    }
}
