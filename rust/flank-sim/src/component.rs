//! The contract of a component: a part of an actor, which is predicted, rolled back and saved with it.

use std::fmt::Debug;

use flank_combat::Damage;
use flank_core::envelope::FileError;
use flank_core::{Clock, Invalid, Name, Validate, Value};
use flank_world::Level;
use glam::{Vec2, Vec3};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use crate::actor::ComponentType;
use crate::registry::Registered;
use crate::{Act, Actor, ActorId, CustomEvent, Event, Settings, Stored};

/// The state that an actor has for one of its skills or conditions. Give the type to [`register!`](crate::register).
///
/// An actor has it once its definition has the tuning: see
/// [`ActorDefinition::with`](crate::ActorDefinition::with). An actor's components take their turns in the order
/// of their names. They run on the server and on the client that controls the actor, so they read nothing but
/// the [`Turn`].
///
/// A save has its fields by name, so with `#[serde(default)]` a new field needs no migration.
#[allow(unused_variables)]
pub trait Component:
    Registered + Clone + Debug + Default + Serialize + DeserializeOwned + Send + Sync
{
    /// What saves and packets call it.
    const NAME: &'static str;
    /// Raise this when a field of it or its tuning changes its meaning, and read the older versions in
    /// [`Component::migrate`] and [`Component::migrate_tuning`].
    const VERSION: u32 = 1;
    /// The tags that follow from its state.
    const TAGS: &'static [Tag<Self>] = &[];
    /// Whether it only holds state for a plug-in. Its `step`, `movement`, `guard`, `survive` and `status` are
    /// then never called, which saves time.
    const IS_PASSIVE: bool = false;
    /// Whether an actor keeps the state when its tuning is taken away. The default tuning then counts.
    const OUTLIVES_TUNING: bool = false;

    /// What a designer sets.
    type Tuning: Validate
        + Clone
        + Debug
        + Default
        + PartialEq
        + Serialize
        + DeserializeOwned
        + Send
        + Sync;
    /// What other players are told of it. With `()` they learn nothing.
    type Visible: Serialize + DeserializeOwned;

    /// Its controls, each with its initial value. They join the actor's
    /// [`intent_fields`](crate::ActorDefinition::intent_fields).
    fn inputs() -> Vec<(Name, Value)> {
        Vec::new()
    }

    /// Advances one tick, after the actor's effects and before its abilities and weapons.
    fn step(&mut self, tuning: &Self::Tuning, turn: &mut Turn, world: TurnWorld) {}

    /// Has a say in the move that the actor is about to make.
    fn movement(&mut self, tuning: &Self::Tuning, turn: &mut Turn, world: TurnWorld) -> Movement {
        Movement::FREE
    }

    /// Has a say in damage that is about to meet the actor's armor. It can change it, or block it.
    fn guard(&mut self, tuning: &Self::Tuning, turn: &mut Turn, damage: &mut Damage) -> Guarding {
        Guarding::Pass
    }

    /// Says whether it keeps alive an actor who has no health left. It must then give them some.
    fn survive(&mut self, tuning: &Self::Tuning, turn: &mut Turn, cause: &Damage) -> bool {
        false
    }

    /// What it does to the actor now.
    fn status(&self, tuning: &Self::Tuning) -> Status {
        Status::empty()
    }

    /// Whether it leaves the actor's hands free for an act.
    fn allows(&self, act: Act) -> bool {
        true
    }

    /// The actor begins a new life.
    fn respawn(&mut self) {
        *self = Self::default();
    }

    /// On the server: what other players are told.
    fn visible(&self) -> Self::Visible;

    /// On the other players' clients: takes that in.
    fn mimic(&mut self, visible: Self::Visible);

    /// Checks what the tuning's own `validate` does not.
    #[doc(hidden)]
    fn check_tuning(tuning: &Self::Tuning) -> Result<(), Invalid> {
        Ok(())
    }

    /// Checks a state from a file or a packet. Numbers that are NaN or absurd are already refused.
    fn validate(&self) -> Result<(), Invalid> {
        Ok(())
    }

    /// Reads the state of an older [`Component::VERSION`].
    fn migrate(stored: Stored) -> Result<Self, FileError> {
        stored.read()
    }

    /// Reads the tuning of an older [`Component::VERSION`].
    fn migrate_tuning(stored: Stored) -> Result<Self::Tuning, FileError> {
        stored.read()
    }
}

/// A tag, and the function that says whether an actor has it.
pub type Tag<C> = (&'static str, fn(&C, &Actor) -> bool);

/// The actor whose component is running. Meanwhile its own copy of that component has the default state.
#[non_exhaustive]
pub struct Turn<'a> {
    /// Its id.
    pub id: ActorId,
    /// The actor.
    pub actor: &'a mut Actor,
    /// Where it reports.
    pub events: &'a mut Vec<Event>,
}

impl Turn<'_> {
    /// Reports an event of the component's own, as an [`Event::Component`].
    pub fn raise(&mut self, event: impl CustomEvent) {
        self.events.push(Event::Component(self.id, event.into()));
    }
}

/// What a component can know of the world. A client has the same.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct TurnWorld<'a> {
    /// The tick and its length.
    pub clock: Clock,
    /// The simulation's tuning.
    pub settings: &'a Settings,
    /// The geometry.
    pub level: &'a Level,
    /// What a designer has placed.
    pub fixtures: &'a crate::Fixtures,
}

/// What becomes of damage that a component has seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guarding {
    /// It goes on to the next component, and then to the armor.
    Pass,
    /// It ends here. The actor is neither hurt nor suppressed, and there is no [`Event::Damaged`].
    Block,
}

/// A component's say in one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Movement {
    pub(crate) speed_scale: f32,
    pub(crate) mode: Option<MovementMode>,
}

/// A way to move an actor in place of its controls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum MovementMode {
    /// Along the ground with this x and z of velocity, as in a dodge. It still falls.
    Slide(Vec2),
    /// With this velocity and no gravity, as on a ladder. The level still stops it.
    Fly(Vec3),
    /// With its feet at this point, whatever is in the way, as in a seat.
    Carry(Vec3),
}

impl Movement {
    /// The controls decide.
    pub const FREE: Self = Self::scaled(1.0);

    /// The controls decide, at a share of the usual speed.
    pub const fn scaled(speed_scale: f32) -> Self {
        Self {
            speed_scale,
            mode: None,
        }
    }

    /// The component decides. Of two that want to, the one with the earlier name does.
    pub const fn taken_over(mode: MovementMode) -> Self {
        Self {
            speed_scale: 1.0,
            mode: Some(mode),
        }
    }
}

bitflags::bitflags! {
    /// What components do to their actor. The first four keep it from moving and fighting.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Status: u16 {
        /// It is knocked out.
        const UNCONSCIOUS = 1;
        /// It lies wounded, and waits for help.
        const DOWNED = 1 << 1;
        /// It is held, stunned or captive.
        const HELPLESS = 1 << 2;
        /// It is doing something that takes all its attention.
        const BUSY = 1 << 3;
        /// It is inside something. It does not move, and cannot be seen or hit.
        const HIDDEN = 1 << 4;
        /// Other actors can walk through it.
        const PASSABLE = 1 << 5;
        /// It fights for nobody, whatever its team.
        const NEUTRAL = 1 << 6;
        /// Another has taken over its mind, so it can hurt its own side.
        const CONTROLLED = 1 << 7;
        /// It needs both hands, as on a ladder. It can move, and cannot aim, work a weapon or act.
        const HANDS_FULL = 1 << 8;
    }
}
