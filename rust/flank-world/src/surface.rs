//! What the level is made of.

use flank_core::{Invalid, Name, Validate, limits};
use serde::{Deserialize, Serialize};

/// How a material sounds underfoot, and how it stops bullets and sight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Surface {
    /// What the level calls it.
    pub name: Name,
    /// Scales the radius of footsteps.
    pub loudness: f32,
    /// How many metres of wood one metre of it equals to a bullet. With `None` it stops them all.
    pub resistance: Option<f32>,
    /// The share of sight and light that passes through it, from 0 to 1.
    pub transparency: f32,
}

impl Surface {
    /// What a body is made of when nothing says otherwise.
    pub const DEFAULT_NAME: Name = Name::fixed("concrete");

    /// A surface of normal loudness that stops bullets.
    pub fn new(name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            loudness: 1.0,
            resistance: None,
            transparency: 0.0,
        }
    }

    /// Concrete, wood, metal, gravel, water, carpet, drywall, plywood, brick, glass and foliage.
    pub fn built_in() -> &'static [Surface] {
        const fn surface(name: &'static str, loudness: f32, resistance: Option<f32>) -> Surface {
            Surface {
                name: Name::fixed(name),
                loudness,
                resistance,
                transparency: 0.0,
            }
        }
        const fn clear(mut surface: Surface, transparency: f32) -> Surface {
            surface.transparency = transparency;
            surface
        }
        static ALL: [Surface; 11] = [
            surface("concrete", 1.0, None),
            surface("wood", 1.15, Some(1.0)),
            surface("metal", 1.35, None),
            surface("gravel", 1.45, None),
            surface("water", 1.6, None),
            surface("carpet", 0.55, None),
            surface("drywall", 1.0, Some(0.4)),
            surface("plywood", 1.15, Some(0.7)),
            surface("brick", 1.0, None),
            clear(surface("glass", 1.2, Some(0.25)), 1.0),
            clear(surface("foliage", 1.2, Some(0.01)), 0.25),
        ];
        &ALL
    }

    /// Looks among a game's own surfaces, and then the built-in ones. An unknown name is concrete.
    pub fn find<'a>(own: &'a [Surface], name: &Name) -> &'a Surface {
        own.iter()
            .chain(Self::built_in())
            .find(|surface| surface.name == *name)
            .unwrap_or(&Self::built_in()[0])
    }
}

impl Validate for Surface {
    fn validate(&self) -> Result<(), Invalid> {
        self.name.validate("name")?;
        limits::range("loudness", self.loudness, 0.0..=100.0)?;
        limits::range("transparency", self.transparency, 0.0..=1.0)?;
        limits::range("resistance", self.resistance.unwrap_or(0.0), 0.0..=1000.0)
    }
}
