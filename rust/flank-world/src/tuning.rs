//! Declares a definition's fields, defaults and limits in one place.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::check_point;
use flank_core::{Invalid, Key, Name, Validate, limits};
use glam::Vec3;

/// A distance.
pub const METRES: RangeInclusive<f32> = 0.0..=1000.0;
/// A part of a whole.
pub const SHARE: RangeInclusive<f32> = 0.0..=1.0;
/// A factor.
pub const SCALE: RangeInclusive<f32> = 0.0..=100.0;
/// An angle.
pub const DEGREES: RangeInclusive<f32> = -360.0..=360.0;

/// What a field may hold.
pub trait Rule<T> {
    /// Names the field in an error.
    fn check(&self, field: &str, value: &T) -> Result<(), Invalid>;
}

impl<T: PartialOrd + Display + Copy> Rule<T> for RangeInclusive<T> {
    fn check(&self, field: &str, value: &T) -> Result<(), Invalid> {
        limits::range(field, *value, self.clone())
    }
}

/// Every value of the type.
pub struct Any;

impl<T> Rule<T> for Any {
    fn check(&self, _: &str, _: &T) -> Result<(), Invalid> {
        Ok(())
    }
}

/// What the type itself allows: a well-formed name, a point in the world, a short list of such.
pub struct Sound;

impl Rule<Name> for Sound {
    fn check(&self, field: &str, name: &Name) -> Result<(), Invalid> {
        name.validate(field)
    }
}

impl Rule<Key> for Sound {
    fn check(&self, field: &str, key: &Key) -> Result<(), Invalid> {
        key.validate().map_err(|error| error.within(field))
    }
}

/// A line that a player reads.
impl Rule<String> for Sound {
    fn check(&self, field: &str, text: &String) -> Result<(), Invalid> {
        flank_core::limits::count(&format!("the length of {field}"), text.len(), 0..=1024)
    }
}

impl Rule<Vec3> for Sound {
    fn check(&self, field: &str, point: &Vec3) -> Result<(), Invalid> {
        check_point(field, *point)
    }
}

impl Rule<crate::Pose> for Sound {
    fn check(&self, _: &str, pose: &crate::Pose) -> Result<(), Invalid> {
        pose.validate()
    }
}

impl<T: Validate> Rule<flank_core::Checked<T>> for Sound {
    fn check(&self, _: &str, _: &flank_core::Checked<T>) -> Result<(), Invalid> {
        Ok(())
    }
}

impl<T> Rule<Option<T>> for Sound
where
    Sound: Rule<T>,
{
    fn check(&self, field: &str, value: &Option<T>) -> Result<(), Invalid> {
        value.iter().try_for_each(|value| self.check(field, value))
    }
}

impl<T> Rule<Vec<T>> for Sound
where
    Sound: Rule<T>,
{
    fn check(&self, field: &str, values: &Vec<T>) -> Result<(), Invalid> {
        limits::list(field, values)?;
        values.iter().try_for_each(|value| self.check(field, value))
    }
}

/// Each field is `name: Type = default, rule;`.
#[macro_export]
macro_rules! tuning {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $kind:ty = $default:expr, $rule:expr;)+
    } ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $kind,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl flank_core::Validate for $name {
            fn validate(&self) -> Result<(), flank_core::Invalid> {
                $($crate::tuning::Rule::check(&$rule, stringify!($field), &self.$field)?;)+

                Ok(())
            }
        }

        impl $crate::tuning::Rule<$name> for $crate::tuning::Sound {
            fn check(&self, field: &str, value: &$name) -> Result<(), flank_core::Invalid> {
                flank_core::Validate::validate(value).map_err(|error| error.within(field))
            }
        }
    };
}
