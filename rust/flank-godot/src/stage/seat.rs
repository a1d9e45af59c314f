//! What a node does with its actor.

use std::rc::Rc;

use flank::{Actor, ActorId, Change, Command, CommandError, Intent, Key, Name, Refusal, Sim};
use godot::prelude::*;

use super::{ActorLink, Stage};
use crate::report;

/// An actor that is in a simulation, and up to date with its nodes.
pub struct Seat {
    pub link: Rc<ActorLink>,
    pub stage: Rc<Stage>,
    pub id: ActorId,
}

const INVALID: Refusal = Refusal::new("invalid");

impl Seat {
    pub fn read<R: Default>(&self, read: impl FnOnce(&Actor) -> R) -> R {
        self.stage
            .sim
            .borrow()
            .actor(self.id)
            .map(read)
            .unwrap_or_default()
    }

    /// Asks about the actor in its level.
    pub fn query<R>(&self, ask: impl FnOnce(&Sim, ActorId) -> R) -> R {
        self.stage.flush_level();
        ask(&self.stage.sim.borrow(), self.id)
    }

    pub fn key(&self) -> Option<Key> {
        self.stage.sim.borrow().actor_key(self.id).cloned()
    }

    /// Works the controls.
    pub fn control<R: Default>(&self, work: impl FnOnce(&mut Intent) -> R) -> R {
        self.stage
            .sim
            .borrow_mut()
            .intent_mut(self.id)
            .map(work)
            .unwrap_or_default()
    }

    /// Works the controls with a value that may be refused.
    pub fn try_control(&self, work: impl FnOnce(&mut Intent) -> Result<(), flank::Invalid>) {
        if let Some((node, error)) = self
            .link
            .node()
            .zip(self.control(|intent| work(intent).err()))
        {
            report::error(node, error);
        }
    }

    /// A bad value is logged, and refused as `invalid`.
    fn try_change(&self, change: Change) -> Result<(), Refusal> {
        let key = self.key().ok_or(INVALID)?;
        let outcome = self
            .stage
            .sim
            .borrow_mut()
            .apply(Command::Actor(key, change));
        outcome.map_err(|error| match error {
            CommandError::Refused(reason) => reason,
            error => {
                self.link.node().inspect(|node| report::error(node, error));
                INVALID
            }
        })
    }

    /// Makes a change. Returns why not, or an empty name.
    pub fn change(&self, change: Change) -> StringName {
        self.try_change(change)
            .err()
            .map(|reason| reason.as_str().into())
            .unwrap_or_default()
    }

    /// Makes a change. A refusal is reported as a signal, under the name of `action`.
    pub fn request(&self, action: &'static str, change: Change) {
        if let Some(reason) = self
            .try_change(change)
            .err()
            .filter(|reason| *reason != INVALID)
        {
            self.refuse(action, reason);
        }
    }

    /// Sets an attribute as scripts read it, so that `armor += 1` leaves a timed bonus timed.
    pub fn set_attribute(&self, name: Name, value: f32) {
        let bonus = self.read(|actor| Some(actor.attribute(&name)? - actor.base_attribute(&name)?));
        self.request(
            "set",
            Change::SetAttribute(name, value - bonus.unwrap_or_default()),
        );
    }

    pub fn refuse(&self, action: &'static str, reason: flank::Refusal) {
        self.stage
            .queue
            .borrow_mut()
            .push_back(flank::Event::Refused(self.id, Name::fixed(action), reason));
    }
}
