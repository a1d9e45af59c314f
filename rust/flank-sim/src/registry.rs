//! The types that other crates add to the kernel's, listed by name when the program is linked.
//!
//! A file or a packet has such a value as its name and then its fields. The list says how to read them.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeOwned, DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserializer, Serialize};

pub use inventory;

pub use crate::component::ComponentType;
pub use crate::custom_event::EventType;
pub use crate::fixture::FixtureType;
pub use crate::settings::SettingsType;

/// A type that was given to [`register!`](crate::register).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not registered",
    note = "add it with the macro `register!`, so that saves and packets that have it can be read"
)]
pub trait Registered: 'static {}

/// Makes a type known to saves, replays and packets. Write it once, beside the type.
///
/// The word before the type is `component`, `event`, `fixture` or `settings`, as in
/// `register!(component Shield);`.
#[macro_export]
macro_rules! register {
    (component $name:ty) => { $crate::register!(@ComponentType $name); };
    (event $name:ty) => { $crate::register!(@EventType $name); };
    (fixture $name:ty) => { $crate::register!(@FixtureType $name); };
    (settings $name:ty) => { $crate::register!(@SettingsType $name); };
    (@$list:ident $name:ty) => {
        impl $crate::registry::Registered for $name {}
        $crate::registry::inventory::submit!($crate::registry::$list::of::<$name>());
    };
}

/// Plain data whose type is not known here.
pub(crate) trait Data: Any + fmt::Debug + Send + Sync + erased_serde::Serialize {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + fmt::Debug + PartialEq + Send + Sync + Serialize> Data for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

pub(crate) type Source<'a, 'de> = &'a mut dyn erased_serde::Deserializer<'de>;
pub(crate) type Reading<T> = Result<T, erased_serde::Error>;

/// Reads the fields of a `T`, and hides their type.
pub(crate) fn read_as<T: DeserializeOwned + Into<R>, R>(source: Source) -> Reading<R> {
    erased_serde::deserialize::<T>(source).map(T::into)
}

/// A value of some registered type.
pub(crate) trait Named: Sized {
    /// What errors call such values.
    const WHAT: &'static str;

    /// The function that reads the type of this name, unless no type or more than one has the name.
    fn reader(name: &str) -> Option<fn(Source) -> Reading<Self>>;
}

/// The one entry of a list that fits.
pub(crate) fn only<T: inventory::Collect>(fits: impl Fn(&T) -> bool) -> Option<&'static T> {
    let mut found = inventory::iter::<T>().filter(|entry| fits(entry));
    found.next().filter(|_| found.next().is_none())
}

struct ReaderOf<T>(PhantomData<T>);

impl<'de, T: Named> DeserializeSeed<'de> for ReaderOf<T> {
    type Value = fn(Source) -> Reading<T>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_str(self)
    }
}

impl<T: Named> Visitor<'_> for ReaderOf<T> {
    type Value = fn(Source) -> Reading<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the name of a {}", T::WHAT)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        let lacks = || format!("this build has no {} {name:?}, or more than one", T::WHAT);
        T::reader(name).ok_or_else(|| E::custom(lacks()))
    }
}

struct Fields<T>(fn(Source) -> Reading<T>);

impl<'de, T> DeserializeSeed<'de> for Fields<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        self.0(&mut <dyn erased_serde::Deserializer>::erase(from)).map_err(de::Error::custom)
    }
}

struct Pair<T>(PhantomData<T>);

impl<'de, T: Named> Visitor<'de> for Pair<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the name and the fields of a {}", T::WHAT)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<T, A::Error> {
        let read = pair.next_element_seed(ReaderOf(PhantomData))?;
        let read = read.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let value = pair.next_element_seed(Fields(read))?;
        value.ok_or_else(|| de::Error::invalid_length(1, &self))
    }
}

/// Reads a name, and the fields of the type that has it.
pub(crate) fn deserialize<'de, T: Named, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    from.deserialize_tuple(2, Pair(PhantomData))
}

/// Gives a holder with the fields `name` and `value` the traits of plain data.
macro_rules! plain_data {
    ($holder:ty) => {
        impl serde::Serialize for $holder {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                let value: &dyn erased_serde::Serialize = &*self.value;
                (self.name, value).serialize(to)
            }
        }

        impl<'de> serde::Deserialize<'de> for $holder {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                crate::registry::deserialize(from)
            }
        }

        impl PartialEq for $holder {
            fn eq(&self, other: &Self) -> bool {
                (*self.value).equals(&*other.value as &dyn std::any::Any)
            }
        }

        impl std::fmt::Debug for $holder {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                (*self.value).fmt(formatter)
            }
        }
    };
}
pub(crate) use plain_data;
