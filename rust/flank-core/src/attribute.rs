//! Named numbers with bounds.

use serde::{Deserialize, Serialize};

use crate::{Invalid, Name, Validate, limits};

/// A number that an actor has, such as health.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AttributeDefinition {
    /// What effects, costs and scripts call it.
    pub name: Name,
    /// The value at spawn. It is clamped to the bounds.
    pub initial: f32,
    /// The lowest value.
    pub minimum: f32,
    /// The highest value.
    pub maximum: f32,
}

impl AttributeDefinition {
    /// An attribute from 0 to `maximum`.
    pub fn new(name: impl Into<Name>, initial: f32, maximum: f32) -> Self {
        Self {
            name: name.into(),
            initial,
            minimum: 0.0,
            maximum,
        }
    }

    #[inline]
    pub(crate) fn clamp(&self, value: f32) -> f32 {
        value.max(self.minimum).min(self.maximum)
    }
}

impl Validate for AttributeDefinition {
    fn validate(&self) -> Result<(), Invalid> {
        self.name.validate("name")?;
        limits::range("initial", self.initial, limits::AMOUNT)?;
        limits::range("minimum", self.minimum, limits::AMOUNT)?;
        limits::range(
            "maximum",
            self.maximum,
            self.minimum..=*limits::AMOUNT.end(),
        )
    }
}
