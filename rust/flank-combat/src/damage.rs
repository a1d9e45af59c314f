//! A hit on an actor.

use flank_core::{Invalid, Key, Name, Validate, check_fields, limits};
use flank_world::{Zone, check_point};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Damage on its way to an actor, or as the actor took it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Damage {
    /// Health to take. Zone and range are already counted in.
    pub amount: f32,
    /// Armor that it ignores.
    pub piercing: f32,
    /// The actor who dealt it.
    pub source: Option<Key>,
    /// Where on the body it landed.
    pub zone: Zone,
    /// What kind it is: `bullet`, `effect`, `generic`, or a game's own.
    pub kind: Name,
    /// Where in the world it landed.
    pub position: Vec3,
    /// Which way it was going.
    pub direction: Vec3,
}

impl Damage {
    /// Generic damage to the chest, from nobody.
    pub fn new(amount: f32) -> Self {
        Self {
            amount,
            piercing: 0.0,
            source: None,
            zone: Zone::Chest,
            kind: Name::fixed("generic"),
            position: Vec3::ZERO,
            direction: Vec3::ZERO,
        }
    }

    /// What gets through `armor`.
    pub fn after_armor(&self, armor: f32) -> f32 {
        (self.amount - (armor - self.piercing).max(0.0)).max(0.0)
    }
}

impl Validate for Damage {
    fn validate(&self) -> Result<(), Invalid> {
        check_fields!(self, 0.0..=*limits::AMOUNT.end() => amount, piercing);
        self.kind.validate("type")?;
        check_point("position", self.position)?;
        check_point("direction", self.direction)
    }
}
