//! What a specialist is told to do.

use flank_ai::Walker;
use flank_core::limits::{self, SECONDS};
use flank_core::{Invalid, Key, Name, Validate};
use flank_world::tuning::{Rule, Sound};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Names an order, from when it is queued. No order has the default.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct OrderId(pub(crate) u64);

/// What sort of thing an order asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OrderKind {
    /// Go to the position. The verb is `run`, `walk` or `sneak`.
    #[default]
    Move,
    /// Shoot the target until it falls, or fire once at the position.
    Attack,
    /// Use the gadget or verb of this name, or `drag`, `drop`, `hide`, `disguise` or `door`.
    Item,
    /// Use the verb of this name.
    Distraction,
    /// Walk up to the target, and do the takedown of this name, or else the quickest.
    Takedown,
    /// A game's own kind. Without a verb's name, it is the first verb of this kind.
    Custom(u32),
}

/// An order. It is plain data, until it is queued.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Order {
    /// Who carries it out.
    pub actor: Key,
    /// What sort it is.
    pub kind: OrderKind,
    /// Which of that sort.
    pub verb: Option<Name>,
    /// Whom it is aimed at.
    pub target: Option<Key>,
    /// Where it is aimed, when it has no target.
    pub position: Vec3,
    /// It lasts at least this long. Whoever is done sooner waits.
    pub seconds: f32,
    /// The orders that it waits for.
    pub after: Vec<OrderId>,
}

impl Order {
    /// An order that is aimed at nothing yet.
    pub fn new(actor: Key, kind: OrderKind) -> Self {
        Self {
            actor,
            kind,
            verb: None,
            target: None,
            position: Vec3::ZERO,
            seconds: 0.0,
            after: Vec::new(),
        }
    }

    /// The same with a verb.
    pub fn verb(self, verb: impl Into<Name>) -> Self {
        Self {
            verb: Some(verb.into()),
            ..self
        }
    }

    /// The same, aimed at an actor.
    pub fn on(self, target: Key) -> Self {
        Self {
            target: Some(target),
            ..self
        }
    }

    /// The same, aimed at a place.
    pub fn at(self, position: impl Into<Vec3>) -> Self {
        Self {
            position: position.into(),
            ..self
        }
    }

    /// The same, waiting for another too.
    pub fn after(mut self, other: OrderId) -> Self {
        self.after.push(other);
        self
    }
}

impl Validate for Order {
    fn validate(&self) -> Result<(), Invalid> {
        Sound.check("actor", &self.actor)?;
        Sound.check("verb", &self.verb)?;
        Sound.check("target", &self.target)?;
        Sound.check("position", &self.position)?;
        limits::range("seconds", self.seconds, SECONDS)?;
        limits::list("dependencies", &self.after)
    }
}

/// How far an order has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Phase {
    /// It is in the plan, and waits for the trigger.
    Planned,
    /// It waits for its turn.
    Waiting,
    /// Its specialist is getting into position.
    Approaching,
    /// Its specialist turns to the target, and strikes at this tick.
    Aiming(u64),
    /// It was struck, and plays out until at least this tick.
    Following(u64),
}

/// An order that was queued.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct QueuedOrder {
    /// Its name.
    pub id: OrderId,
    /// What was asked. Dependencies leave it as they are done.
    pub order: Order,
    /// How far it has got.
    pub phase: Phase,
    /// Whether it is part of a Showdown.
    pub is_showdown: bool,
    /// When it began.
    pub since: u64,
    /// The way there.
    #[doc(hidden)]
    pub walker: Walker,
}

impl QueuedOrder {
    /// Whether its specialist is at it.
    pub fn is_running(&self) -> bool {
        !matches!(self.phase, Phase::Planned | Phase::Waiting)
    }
}
