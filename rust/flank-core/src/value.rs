//! The values that a game's own rules can keep.

use serde::{Deserialize, Serialize};

use crate::{Invalid, Name, Validate, limits};

/// What a slot holds, or a cue carries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// Yes or no.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A number.
    Float(f32),
    /// A point or a direction.
    Vector([f32; 3]),
    /// Text, such as an actor's key.
    Text(Name),
}

impl Value {
    #[doc(hidden)]
    /// Checks a value for the place `name`, which holds the type of `held`. An int passes for a float.
    pub fn like(self, held: &Self, name: &Name) -> Result<Self, Invalid> {
        let value = match (held, self) {
            (Self::Float(_), Self::Int(whole)) => Self::Float(whole as f32),
            (_, value) => value,
        };
        value
            .validate()
            .map_err(|error| error.renamed(name.as_str()))?;
        if value.kind() != held.kind() {
            return Err(Invalid::new(
                name.as_str(),
                format!("given {}", value.kind()),
                held.kind(),
            ));
        }
        Ok(value)
    }

    /// The name of its type.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Bool(_) => "a bool",
            Self::Int(_) => "an int",
            Self::Float(_) => "a float",
            Self::Vector(_) => "a vector",
            Self::Text(_) => "a text",
        }
    }
}

impl Validate for Value {
    fn validate(&self) -> Result<(), Invalid> {
        let number = |number: &f32| limits::range("value", *number, limits::AMOUNT);
        match self {
            Self::Float(value) => number(value),
            Self::Vector(axes) => axes.iter().try_for_each(number),
            Self::Text(text) => limits::count(
                "the length of the text",
                text.as_str().len(),
                0..=limits::KEY_BYTES,
            ),
            Self::Bool(_) | Self::Int(_) => Ok(()),
        }
    }
}

/// Checks a list of slots, each with its initial value.
pub fn check_slots(slots: &[(Name, Value)]) -> Result<(), Invalid> {
    limits::list("slots", slots)?;
    limits::distinct("slots", slots.iter().map(|(name, _)| name))?;
    slots.iter().try_for_each(|(name, value)| {
        name.validate("slots")?;
        value
            .validate()
            .map_err(|error| error.renamed(name.as_str()).within("slots"))
    })
}
