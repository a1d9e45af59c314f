//! Typed lists and tables as properties that also take plain ones.
//!
//! GDScript gives `[a, b]` a type only when it knows the property's. Godot's own classes convert a
//! plain array, and gdext would refuse it.

use std::marker::PhantomData;

use flank::Invalid;
use godot::meta::Element;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

use crate::convert::Property;

/// Declared to Godot as a `Typed`, and passed as an `Any`.
pub struct Lenient<Any, Typed>(Any, PhantomData<Typed>);

pub type List<T> = Lenient<AnyArray, Array<T>>;
pub type Resources<T> = List<Option<Gd<T>>>;
pub type Table<V> = Lenient<AnyDictionary, Dictionary<StringName, V>>;

/// A table of any values. GDScript cannot read the type hint that gdext writes for one with typed keys.
pub type AnyTable = Lenient<AnyDictionary, VarDictionary>;

impl<T: godot::meta::Element> Default for List<T> {
    fn default() -> Self {
        Self(Array::<T>::new().upcast_any_array(), PhantomData)
    }
}

impl<Typed> Default for Lenient<AnyDictionary, Typed> {
    fn default() -> Self {
        Self(VarDictionary::new().upcast_any_dictionary(), PhantomData)
    }
}

macro_rules! lenient {
    ($($any:ident),+) => {$(
        impl<Typed> Clone for Lenient<$any, Typed> {
            fn clone(&self) -> Self {
                Self(self.0.clone(), PhantomData)
            }
        }

        impl<Typed> std::fmt::Debug for Lenient<$any, Typed> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        impl<Typed: GodotConvert> GodotConvert for Lenient<$any, Typed> {
            type Via = $any;

            fn godot_shape() -> GodotShape {
                Typed::godot_shape()
            }
        }

        impl<Typed: GodotConvert> ToGodot for Lenient<$any, Typed> {
            type Pass = ByValue;

            fn to_godot(&self) -> $any {
                self.0.clone()
            }
        }

        impl<Typed: GodotConvert> FromGodot for Lenient<$any, Typed> {
            fn try_from_godot(any: $any) -> Result<Self, ConvertError> {
                Ok(Self(any, PhantomData))
            }
        }

        impl<Typed: GodotConvert> SimpleVar for Lenient<$any, Typed> {}
        impl<Typed: GodotConvert> Export for Lenient<$any, Typed> {}
    )+};
}

lenient!(AnyArray, AnyDictionary);

fn entry<T: FromGodot>(field: &str, value: &Variant) -> Result<T, Invalid> {
    value.try_to_relaxed().map_err(|_| {
        Invalid::new(
            &format!("an entry of {field}"),
            value,
            "of the type that the reference states",
        )
    })
}

impl<T: Element> Property<List<T>> for Array<T> {
    fn show(&self) -> List<T> {
        Lenient(self.clone().upcast_any_array(), PhantomData)
    }

    fn read(field: &str, list: List<T>) -> Result<Self, Invalid> {
        list.0.try_cast_array().or_else(|plain| {
            plain
                .iter_shared()
                .map(|value| entry::<T>(field, &value))
                .collect()
        })
    }
}

impl<V: Element, Typed> Property<Lenient<AnyDictionary, Typed>> for Dictionary<StringName, V> {
    fn show(&self) -> Lenient<AnyDictionary, Typed> {
        Lenient(self.clone().upcast_any_dictionary(), PhantomData)
    }

    fn read(field: &str, table: Lenient<AnyDictionary, Typed>) -> Result<Self, Invalid> {
        let pair = |(key, value)| {
            Ok((
                entry::<StringName>(field, &key)?,
                entry::<V>(field, &value)?,
            ))
        };
        table
            .0
            .try_cast_dictionary()
            .or_else(|plain| plain.iter_shared().map(pair).collect())
    }
}
