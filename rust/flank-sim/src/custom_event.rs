//! Events that plug-ins and components define.

use std::any::Any;
use std::fmt::Debug;

use flank_core::{Key, envelope};
use glam::Vec3;
use serde::Serialize;
use serde::de::DeserializeOwned;
use smallbox::{SmallBox, smallbox, space::S16};

use crate::Kernel;
use crate::registry::{self, Data, Named, Reading, Registered, Source};

/// A type of event. Give it to [`register!`](crate::register), and [`Event::get`](crate::Event::get) reads one.
///
/// It names actors by [`Key`], since ids differ between machines. Raising one of up to 128 bytes does not allocate.
pub trait CustomEvent:
    Registered + Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync
{
    /// What saves and packets call it.
    const NAME: &'static str;

    /// Which clients are told of it.
    fn audience(&self, _sim: &Kernel) -> Audience<'_> {
        Audience::Usual
    }

    /// What the other clients are told in its place, if anything.
    fn redacted(&self, _sim: &Kernel) -> Option<Self> {
        None
    }

    /// Whether a client must hear of it however late.
    fn is_lasting(&self) -> bool {
        false
    }

    /// What a client's prediction of it has in common with the server's event, so that it is played once.
    fn signature(&self) -> u64 {
        envelope::hash(self)
    }

    /// Whether a part of the level has gone, so that clients may see more at once.
    fn opens_view(&self) -> bool {
        false
    }
}

/// The clients that are told of an event.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Audience<'a> {
    /// For a component's event, those who are sent its actor. For a plug-in's, all.
    Usual,
    /// None.
    Nobody,
    /// Those who are sent this actor, and the player of the other. If the actor is gone, all.
    Watchers(&'a Key, Option<&'a Key>),
    /// Those who can see or hear this place, and the player of the actor.
    Witnesses(Vec3, Option<&'a Key>),
}

pub(crate) trait EventData: Data {
    fn copy(&self) -> AnyEvent;
    fn audience(&self, sim: &Kernel) -> Audience<'_>;
    fn redacted(&self, sim: &Kernel) -> Option<AnyEvent>;
    fn is_lasting(&self) -> bool;
    fn signature(&self) -> u64;
    fn opens_view(&self) -> bool;
}

impl<T: CustomEvent> EventData for T {
    fn copy(&self) -> AnyEvent {
        self.clone().into()
    }

    fn audience(&self, sim: &Kernel) -> Audience<'_> {
        CustomEvent::audience(self, sim)
    }

    fn redacted(&self, sim: &Kernel) -> Option<AnyEvent> {
        CustomEvent::redacted(self, sim).map(AnyEvent::from)
    }

    fn is_lasting(&self) -> bool {
        CustomEvent::is_lasting(self)
    }

    fn signature(&self) -> u64 {
        envelope::hash(&(T::NAME, CustomEvent::signature(self)))
    }

    fn opens_view(&self) -> bool {
        CustomEvent::opens_view(self)
    }
}

/// A [`CustomEvent`] of any type.
pub struct AnyEvent {
    name: &'static str,
    pub(crate) value: SmallBox<dyn EventData, S16>,
}

registry::plain_data!(AnyEvent);

impl AnyEvent {
    /// The [name](CustomEvent::NAME) of its type.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The event, if it has this type.
    #[inline]
    pub fn get<T: CustomEvent>(&self) -> Option<&T> {
        (&*self.value as &dyn Any).downcast_ref()
    }
}

impl<T: CustomEvent> From<T> for AnyEvent {
    fn from(event: T) -> Self {
        Self {
            name: T::NAME,
            value: smallbox!(event),
        }
    }
}

impl Clone for AnyEvent {
    fn clone(&self) -> Self {
        self.value.copy()
    }
}

/// What [`register!`](crate::register) lists of an event.
pub struct EventType(&'static str, fn(Source) -> Reading<AnyEvent>);

inventory::collect!(EventType);

impl EventType {
    /// The entry of a type.
    pub const fn of<T: CustomEvent>() -> Self {
        Self(T::NAME, registry::read_as::<T, _>)
    }
}

impl Named for AnyEvent {
    const WHAT: &'static str = "event";

    fn reader(name: &str) -> Option<fn(Source) -> Reading<Self>> {
        registry::only(|EventType(own, _)| *own == name).map(|EventType(_, read)| *read)
    }
}
