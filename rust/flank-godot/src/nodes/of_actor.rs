//! How an actor's node and its components reach the actor.

use std::rc::Rc;

use godot::obj::{Bounds, bounds};
use godot::prelude::*;

use super::component::NO_ACTOR;
use crate::bridge::{ActorLink, SimulatedActor};
use crate::directory;
use crate::report::{self, Report};

/// An actor's node or one of its components. The node must not be bound mutably while these run.
///
/// A `Gd` of one has these too, and in a running game does not bind it.
pub trait OfActor {
    fn actor_link(&self) -> Option<Rc<ActorLink>>;

    /// The node that errors name.
    fn blamed(&self) -> Gd<Node>;

    /// Its actor, for reading. Without one, readings are their defaults.
    fn simulated(&self) -> Option<SimulatedActor> {
        self.actor_link()?.simulated()
    }

    /// Its actor, for a request. Without one there is an error.
    fn seat_or_report(&self) -> Option<SimulatedActor> {
        self.simulated()
            .or_else(|| Err(NO_ACTOR).or_report(&self.blamed()))
    }

    /// Reads its actor.
    fn read<R: Default>(&self, read: impl FnOnce(&flank::Actor) -> R) -> R {
        self.simulated()
            .map(|simulated| simulated.read(read))
            .unwrap_or_default()
    }

    /// Works its actor's controls with a value that may be refused.
    fn control(&self, work: impl FnOnce(&mut flank::Intent) -> Result<(), flank::Invalid>) {
        if let Some(error) = self
            .seat_or_report()
            .and_then(|simulated| simulated.control(|intent| work(intent).err()))
        {
            report::error(&self.blamed(), error);
        }
    }

    /// Presses a control for its actor's hands.
    fn request(&self, act: flank::Act) {
        match self.seat_or_report() {
            Some(simulated) if simulated.read(flank::Actor::is_replica) => {
                simulated.refuse("act", flank::refusal::NOT_AUTHORITY)
            }
            Some(simulated) => simulated.control(|intent| intent.act(act)),
            None => {}
        }
    }

    /// Why that would be refused now, or an empty name.
    fn check_act(&self, act: Result<flank::Act, flank::Invalid>) -> StringName {
        let act = act.inspect_err(|error| report::error(&self.blamed(), error));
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
        if let Some(simulated) = self.seat_or_report() {
            simulated.control(work);
        }
    }
}

impl<T: OfActor + Inherits<Node> + Bounds<Declarer = bounds::DeclUser>> OfActor for Gd<T> {
    #[inline]
    fn actor_link(&self) -> Option<Rc<ActorLink>> {
        directory::find(self).or_else(|| self.bind().actor_link())
    }

    fn blamed(&self) -> Gd<Node> {
        self.clone().upcast()
    }
}
