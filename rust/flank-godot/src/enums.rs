//! The enums that scripts and the inspector see as numbers. A class declares each once, in `flank_class!`.

use std::marker::PhantomData;

use flank::Invalid;
use godot::meta::conv::ByValue;
use godot::meta::shape::{EnumeratorShape, GodotShape};
use godot::prelude::*;
use godot::register::property::SimpleVar;

use crate::convert::Property;

pub trait Numbered: Copy + PartialEq + 'static {
    /// Each variant with its number and its name, in the order of the numbers. They start at 0.
    const VARIANTS: &[(i64, &str, Self)];
}

/// Implements [`Numbered`]. With `declare` it also makes the enum, whose default is its first variant.
macro_rules! numbered {
    ([declare] $name:ident { $($number:literal => $variant:ident;)+ }) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum $name { $($variant),+ }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::enums::Numbered>::VARIANTS[0].2
            }
        }

        numbered!([] $name { $($number => $variant;)+ });
    };
    ([] $name:ident { $($number:literal => $variant:ident;)+ }) => {
        impl $crate::enums::Numbered for $name {
            const VARIANTS: &[(i64, &str, Self)] = &[$(($number, stringify!($variant), Self::$variant)),+];
        }
    };
}

/// The number that scripts have for a variant.
pub fn number_of<E: Numbered>(value: E) -> i64 {
    let found = E::VARIANTS.iter().find(|(.., variant)| *variant == value);
    found.map_or(0, |(number, ..)| *number)
}

impl<E: Numbered> Property<i64> for E {
    fn show(&self) -> i64 {
        number_of(*self)
    }

    fn read(field: &str, value: i64) -> Result<Self, Invalid> {
        let found = E::VARIANTS.iter().find(|(number, ..)| *number == value);
        found.map(|(.., variant)| *variant).ok_or_else(|| {
            let expected = format!("one of its constants, from 0 to {}", E::VARIANTS.len() - 1);
            Invalid::new(field, value, expected)
        })
    }
}

/// A property that is an `int` to scripts, and a list of an enum's variants in the inspector. That offers the first `OFFERED`.
#[derive(Clone, Copy)]
pub struct Choice<E, const OFFERED: usize = { usize::MAX }>(i64, PhantomData<E>);

impl<E, const N: usize> Default for Choice<E, N> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<E, const N: usize> std::fmt::Debug for Choice<E, N> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<E: Numbered, const N: usize> GodotConvert for Choice<E, N> {
    type Via = i64;

    fn godot_shape() -> GodotShape {
        let offered = E::VARIANTS.iter().take(N);
        GodotShape::Enum {
            variant_type: VariantType::INT,
            enumerators: offered
                .map(|(number, name, _)| EnumeratorShape::new_int(name, *number))
                .collect(),
            godot_name: None,
            is_bitfield: false,
        }
    }
}

impl<E: Numbered, const N: usize> ToGodot for Choice<E, N> {
    type Pass = ByValue;

    fn to_godot(&self) -> i64 {
        self.0
    }
}

impl<E: Numbered, const N: usize> FromGodot for Choice<E, N> {
    fn try_from_godot(number: i64) -> Result<Self, ConvertError> {
        Ok(Self(number, PhantomData))
    }
}

impl<E: Numbered, const N: usize> SimpleVar for Choice<E, N> {}

impl<E: Numbered, const N: usize> Export for Choice<E, N> {}

impl<E: Numbered, const N: usize> Property<Choice<E, N>> for E {
    fn show(&self) -> Choice<E, N> {
        Choice(number_of(*self), PhantomData)
    }

    fn read(field: &str, choice: Choice<E, N>) -> Result<Self, Invalid> {
        <E as Property<i64>>::read(field, choice.0)
    }
}
