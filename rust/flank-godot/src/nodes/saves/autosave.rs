//! Autosaves, which are encoded and written on another thread from a copy of the simulation.

use std::cell::{Cell, OnceCell};
use std::thread::{self, JoinHandle};

use godot::global::Error;
use godot::prelude::*;

use super::{Failure, FlankSaves, folder};
use crate::report;

/// An autosave that has begun.
pub struct Autosave {
    writer: Cell<Option<JoinHandle<Result<(), Failure>>>>,
    outcome: OnceCell<Result<(), Failure>>,
}

impl Autosave {
    fn is_done(&mut self) -> bool {
        self.writer
            .get_mut()
            .as_ref()
            .is_none_or(JoinHandle::is_finished)
    }

    pub fn wait(&self) {
        if let Some(writer) = self.writer.take() {
            let crashed = || {
                Failure(
                    Error::ERR_BUG,
                    "the thread that writes it has failed".into(),
                )
            };
            _ = self
                .outcome
                .set(writer.join().unwrap_or_else(|_| Err(crashed())));
        }
    }

    fn finish(self) -> Result<(), Failure> {
        self.wait();
        self.outcome.into_inner().unwrap_or(Ok(()))
    }
}

impl FlankSaves {
    pub(super) fn step_autosave(mut this: Gd<Self>) {
        let mut own = this.bind_mut();
        let is_done = own.autosave.as_mut().map(Autosave::is_done);
        let is_due = own.is_autosave_due();
        drop(own);
        if is_due || is_done == Some(true) {
            Self::finish_autosave(&this);
        }
        if is_due && this.is_instance_valid() {
            Self::begin_autosave(this);
        }
    }

    fn begin_autosave(mut this: Gd<Self>) {
        let slot = GString::from(folder::AUTO);
        this.bind_mut().under_way.push("saved");
        let begun = Self::prepare(&this, &slot).and_then(|(bridge, save)| {
            let sim = bridge.sim.borrow_mut().copy_to_save();
            let writer = thread::Builder::new().spawn(move || save.write(&sim));
            writer.map_err(|error| Failure(Error::ERR_CANT_CREATE, error.to_string()))
        });
        if !this.is_instance_valid() {
            return;
        }
        this.bind_mut().under_way.pop();
        match begun {
            Ok(writer) => {
                this.bind_mut().autosave = Some(Autosave {
                    writer: Some(writer).into(),
                    outcome: OnceCell::new(),
                });
            }
            Err(failure) => _ = Self::conclude(this, Err(failure), "saved", &slot),
        }
    }

    /// Waits for the autosave that has begun, if any, and says how it went.
    pub(super) fn finish_autosave(this: &Gd<Self>) {
        let mut this = this.clone();
        let Some(autosave) = this.bind_mut().autosave.take() else {
            return;
        };
        // The next one is due a period after this one began.
        let began = this.bind().saved_at;
        this.bind_mut().under_way.push("saved");
        Self::conclude(
            this.clone(),
            autosave.finish(),
            "saved",
            &folder::AUTO.into(),
        );
        if this.is_instance_valid() {
            let mut own = this.bind_mut();
            own.under_way.pop();
            own.saved_at = own.saved_at.min(began);
        }
    }

    /// As the node leaves the tree, the file is finished, but no signal comes.
    pub(super) fn leave_autosave(&mut self) {
        if let Some(Err(Failure(_, problem))) = self.autosave.take().map(Autosave::finish) {
            report::error(
                &self.to_gd(),
                format!("the autosave is not saved: {problem}"),
            );
        }
    }

    /// A save that fails is tried again only after another period.
    fn is_autosave_due(&mut self) -> bool {
        let Some(bridge) = self
            .world_link
            .bridge()
            .filter(|bridge| !bridge.online.is_active() && !bridge.screening.is_away())
        else {
            return false;
        };
        let sim = bridge.sim.borrow();
        let since = self.saved_at.get_or_insert(sim.tick());
        let seconds =
            sim.tick().saturating_sub(*since) as f32 / sim.settings().tick_rate.per_second() as f32;
        let is_due = self.period > 0.0
            && seconds >= self.period
            && !sim.is_replaying()
            && !bridge.has_failed()
            && !bridge.are_players_down();
        if is_due || *since > sim.tick() {
            *since = sim.tick();
        }
        is_due
    }
}
