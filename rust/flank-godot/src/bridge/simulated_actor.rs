//! What a node does with its actor.

use std::rc::Rc;

use flank::refusal::NOT_AUTHORITY;
use flank::{Actor, ActorId, Change, Command, CommandError, Intent, Kernel, Key, Name, Refusal};
use godot::prelude::*;

use super::{ActorLink, Bridge};
use crate::convert::{ToSim, value};
use crate::report::{self, Report};
use crate::resources::{FlankEffect, FlankRootMotion};

/// An actor that is in a simulation, and up to date with its nodes.
pub struct SimulatedActor {
    pub link: Rc<ActorLink>,
    pub bridge: Rc<Bridge>,
    pub id: ActorId,
}

pub const INVALID: Refusal = Refusal::new("invalid");

impl SimulatedActor {
    pub fn read<R: Default>(&self, read: impl FnOnce(&Actor) -> R) -> R {
        self.bridge
            .sim
            .borrow()
            .actor(self.id)
            .map(read)
            .unwrap_or_default()
    }

    /// Asks about the actor in its level.
    pub fn query<R>(&self, ask: impl FnOnce(&Kernel, ActorId) -> R) -> R {
        self.bridge.flush_level();
        ask(&self.bridge.sim.borrow(), self.id)
    }

    /// Carries out a command about this actor, and emits what follows.
    pub fn command(&self, command: impl FnOnce(Key) -> Command) {
        if let Some((node, key)) = self
            .link
            .node()
            .zip(self.query(|sim, id| sim.actor_key(id).cloned()))
        {
            if !self.bridge.apply(node, command(key)) && self.bridge.sim.borrow().is_client() {
                self.refuse("change", flank::refusal::NOT_AUTHORITY);
            }
            self.bridge.deliver();
        }
    }

    /// A query that depends on the level, its fixtures and this actor's eyes.
    pub fn look<R>(&self, look: impl FnOnce(&Kernel, ActorId) -> R) -> R {
        self.bridge.flush_level();
        for plugin in self.bridge.plugins() {
            plugin.gather(&self.bridge, std::slice::from_ref(&self.link));
        }
        look(&self.bridge.sim.borrow(), self.id)
    }

    /// How much its sights magnified the view from 0 to 1 tick ago.
    pub fn magnification(&self, delay: f32) -> f32 {
        self.read(|actor| 1.0 + (actor.zoom() - 1.0) * actor.aim_alpha_before(delay))
            .max(1.0)
    }

    pub fn key(&self) -> Option<Key> {
        self.bridge.sim.borrow().actor_key(self.id).cloned()
    }

    /// Works the controls.
    pub fn control<R: Default>(&self, work: impl FnOnce(&mut Intent) -> R) -> R {
        self.bridge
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
    pub fn try_command(&self, command: impl FnOnce(Key) -> Command) -> Result<(), Refusal> {
        let command = command(self.key().ok_or(INVALID)?);
        let outcome = self.bridge.sim.borrow_mut().apply(command);
        outcome.map_err(|error| match error {
            CommandError::Refused(reason) => reason,
            error => {
                self.link.node().inspect(|node| report::error(node, error));
                INVALID
            }
        })
    }

    fn try_change(&self, change: Change) -> Result<(), Refusal> {
        self.try_command(|key| Command::Actor(key, change))
    }

    /// Makes a change. Returns why not, or an empty name.
    pub fn change(&self, change: Change) -> StringName {
        let reason = self.try_change(change).err();
        if reason == Some(NOT_AUTHORITY) {
            self.refuse("change", NOT_AUTHORITY);
        }
        reason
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

    fn or_report<T>(&self, outcome: Result<T, impl std::fmt::Display>) -> Option<T> {
        outcome.or_report(self.link.node()?)
    }

    /// Reads something of an attribute, or logs that there is none.
    pub fn attribute(&self, name: &StringName, read: fn(&Actor, Name) -> Option<f32>) -> f32 {
        self.or_report(
            self.read(|actor| read(actor, name.sim()))
                .ok_or_else(|| format!("there is no attribute \"{name}\"")),
        )
        .unwrap_or_default()
    }

    pub fn slot(&self, name: &StringName) -> Variant {
        let found = self.read(|actor| actor.slot(name.sim()).map(value::to_variant));
        self.or_report(found.ok_or_else(|| format!("there is no slot \"{name}\"")))
            .unwrap_or_default()
    }

    pub fn set_slot(&self, name: &StringName, variant: &Variant) {
        self.or_report(value::from_variant(name.sim().as_str(), variant))
            .map(|value| self.change(Change::SetSlot(name.sim(), value)));
    }

    pub fn intent_field(&self, name: &StringName) -> Variant {
        let found = self.read(|actor| {
            actor
                .intent_field(name.sim())
                .as_ref()
                .map(value::to_variant)
        });
        self.or_report(found.ok_or_else(|| format!("there is no intent field \"{name}\"")))
            .unwrap_or_default()
    }

    pub fn set_intent_field(&self, name: &StringName, variant: &Variant) {
        if let Some(value) = self.or_report(value::from_variant(name.sim().as_str(), variant)) {
            self.set_input(name.sim(), value);
        }
    }

    pub fn set_input(&self, name: Name, value: flank::Value) {
        let outcome = self
            .bridge
            .sim
            .borrow_mut()
            .set_intent_field(self.id, name, value);
        self.or_report(outcome);
    }

    /// Returns why not, or an empty name.
    pub fn apply_effect(&self, effect: Option<Gd<FlankEffect>>, source: Option<Key>) -> StringName {
        let effect = self
            .or_report(effect.ok_or("apply_effect needs a FlankEffect, and got null"))
            .inspect(|effect| self.bridge.learn(effect));
        let built = effect.and_then(|effect| effect.bind().build().or_report(&effect));
        let Some(effect) = built else {
            return INVALID.as_str().into();
        };
        let change = source.map_or_else(
            || Change::ApplyEffect(effect.clone()),
            |source| Change::ApplyEffectFrom(effect.clone(), source),
        );
        self.answer(effect.name.clone(), self.try_change(change))
    }

    /// Asks for an ability. Returns why its terms are not met, or an empty name.
    pub fn activate(&self, ability: Name) -> StringName {
        let checked = self
            .read(|actor| Some(actor.check_ability(&ability)))
            .unwrap_or(Err(INVALID));
        self.answer(
            ability,
            checked.map(|index| self.try_control(|intent| intent.activate(index))),
        )
    }

    fn answer(&self, action: Name, outcome: Result<(), Refusal>) -> StringName {
        let reason = outcome.err().map(Refusal::as_str).inspect(|reason| {
            self.bridge
                .note_refusal(self.id, action, Name::fixed(reason))
        });
        reason.unwrap_or_default().into()
    }

    pub fn play_root_motion(&self, motion: Option<Gd<FlankRootMotion>>, degrees: f32) {
        let motion =
            self.or_report(motion.ok_or("play_root_motion needs a FlankRootMotion, and got null"));
        if let Some(motion) = motion.and_then(|motion| motion.bind().build().or_report(&motion)) {
            self.request("root-motion", Change::PlayRootMotion(motion, degrees));
        }
    }

    pub fn refuse(&self, action: &'static str, reason: flank::Refusal) {
        // What a predicted hook does to others, the server's run of it does for real.
        if reason == NOT_AUTHORITY && self.bridge.sim.borrow().is_mid_tick() {
            return;
        }
        self.bridge
            .queue
            .borrow_mut()
            .push_back(flank::Event::Refused(self.id, Name::fixed(action), reason));
    }
}
