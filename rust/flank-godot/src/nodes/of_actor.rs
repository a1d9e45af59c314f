//! How an actor's node and its components reach the actor.

use std::rc::Rc;

use godot::obj::{Bounds, bounds};
use godot::prelude::*;

use super::component::NO_ACTOR;
use crate::bridge::{ActorLink, Bridge, SimulatedActor};
use crate::lookup;
use crate::report;

const NOT_SIMULATED: &str = "it does nothing now: the actor has not entered the simulation";

/// An actor's node or one of its components. The node must not be bound mutably while these run.
///
/// A `Gd` of such a node has these methods too. In a running game they do not bind the node.
pub trait OfActor {
    fn actor_link(&self) -> Option<Rc<ActorLink>>;

    /// The node that errors name.
    fn node_for_errors(&self) -> Gd<Node>;

    /// Its actor, for reading. Without one, readings are their defaults.
    fn simulated(&self) -> Option<SimulatedActor> {
        self.actor_link()?.simulated()
    }

    /// Its actor, if that is in this bridge's simulation.
    fn simulated_in(&self, bridge: &Rc<Bridge>) -> Option<SimulatedActor> {
        self.simulated()
            .filter(|simulated| Rc::ptr_eq(&simulated.bridge, bridge))
    }

    /// Its actor, for a request. Without one there is an error.
    fn simulated_or_report(&self) -> Option<SimulatedActor> {
        let link = self.actor_link().ok_or(NO_ACTOR);
        link.and_then(|link| link.simulated().ok_or(NOT_SIMULATED))
            .inspect_err(|problem| report::error(&self.node_for_errors(), problem))
            .ok()
    }

    /// Reads its actor. An attribute or an ability that was just appended to its lists may not be there yet.
    fn read<R: Default>(&self, read: impl FnOnce(&flank::Actor) -> R) -> R {
        self.actor_link()
            .and_then(|link| link.simulated_without_lists())
            .map(|simulated| simulated.read(read))
            .unwrap_or_default()
    }

    /// Reads its actor's attributes or abilities.
    fn read_with_lists<R: Default>(&self, read: impl FnOnce(&flank::Actor) -> R) -> R {
        self.simulated()
            .map(|simulated| simulated.read(read))
            .unwrap_or_default()
    }

    /// Works its actor's controls with a value that may be refused.
    fn control(&self, work: impl FnOnce(&mut flank::Intent) -> Result<(), flank::Invalid>) {
        let simulated = self
            .actor_link()
            .and_then(|link| link.simulated_without_lists());
        if let Some(error) = simulated
            .or_else(|| self.simulated_or_report())
            .and_then(|simulated| simulated.control(|intent| work(intent).err()))
        {
            report::error(&self.node_for_errors(), error);
        }
    }

    /// Presses a control for its actor's hands.
    fn request(&self, act: flank::Act) {
        match self.simulated_or_report() {
            Some(simulated) if simulated.read(flank::Actor::is_replica) => {
                simulated.refuse("act", flank::refusal::NOT_AUTHORITY)
            }
            Some(simulated) => simulated.control(|intent| intent.act(act)),
            None => {}
        }
    }

    /// Why that would be refused now, or an empty name.
    fn check_act(&self, act: Result<flank::Act, flank::Invalid>) -> StringName {
        let act = act.inspect_err(|error| report::error(&self.node_for_errors(), error));
        let both = self.simulated().zip(act.ok());
        let outcome = both.map_or(Err(flank::refusal::NO_COMPONENT), |(simulated, act)| {
            simulated.look(|sim, id| sim.check_act(id, act))
        });
        outcome
            .err()
            .map(|reason| reason.as_str().into())
            .unwrap_or_default()
    }

    /// Presses something on its actor's controls.
    fn press(&self, work: impl FnOnce(&mut flank::Intent)) {
        if let Some(simulated) = self.simulated_or_report() {
            simulated.control(work);
        }
    }
}

impl<T: OfActor + Inherits<Node> + Bounds<Declarer = bounds::DeclUser>> OfActor for Gd<T> {
    #[inline]
    fn actor_link(&self) -> Option<Rc<ActorLink>> {
        lookup::find(self).or_else(|| self.bind().actor_link())
    }

    fn node_for_errors(&self) -> Gd<Node> {
        self.clone().upcast()
    }
}
