//! What lets an actor use gadgets, be revived or be taken into custody, and what comes of it.

use flank_core::limits::{self, SECONDS};
use flank_core::{Checked, Invalid, Key, Name};
use flank_world::tuning::{Any, Rule, Sound};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Gadget;

struct Distinct;

impl Rule<Vec<Checked<Gadget>>> for Distinct {
    fn check(&self, field: &str, gadgets: &Vec<Checked<Gadget>>) -> Result<(), Invalid> {
        Sound.check(field, gadgets)?;
        limits::distinct(field, gadgets.iter().map(|gadget| &gadget.name))
    }
}

flank_world::tuning! {
    /// What an actor can do with gadgets, doors, pickups and other people.
    GearDefinition {
        /// Its gadgets.
        gadgets: Vec<Checked<Gadget>> = Vec::new(), Distinct;
        /// The most that its gadgets may cost together. With 0 there is no limit.
        budget: u32 = 0, Any;
        /// With this many weapons, picking one up drops the one in hand.
        max_weapons: u32 = 2, 1..=64;
        /// How near a wall, a door, a pickup or a person must be.
        reach: f32 = 2.0, 0.0..=20.0;
        /// The damage of a kick to a barrier.
        kick_damage: f32 = 60.0, 0.0..=1e6;
        /// The time to cuff someone.
        cuff_seconds: f32 = 1.5, SECONDS;
    }
}

impl GearDefinition {
    /// Checks the gadgets against the budget.
    pub fn check_budget(&self) -> Result<(), Invalid> {
        let cost = self
            .gadgets
            .iter()
            .map(|gadget| u64::from(gadget.loadout_cost))
            .sum();
        let most = if self.budget == 0 {
            u64::MAX
        } else {
            self.budget.into()
        };
        limits::range("the cost of the gadgets", cost, 0..=most)
    }
}

flank_world::tuning! {
    /// Has an actor go down in place of dying, until it is revived, finished or bleeds out.
    Revival {
        /// How long it lasts without help.
        bleed_seconds: f32 = 30.0, SECONDS;
        /// The damage that finishes it.
        downed_health: f32 = 40.0, 0.001..=1e6;
        /// The time that a revive takes. It does not bleed meanwhile.
        revive_seconds: f32 = 4.0, SECONDS;
        /// Its health afterwards.
        revive_health: f32 = 25.0, 0.001..=1e6;
        /// How often it can go down in one life.
        max_downs: u32 = 2, 0..=1_000_000;
    }
}

flank_world::tuning! {
    /// Someone whom a squad can take into custody: a hostile who may give up, or a hostage.
    Occupant {
        /// Whether they are to be secured.
        is_hostage: bool = false, Any;
        /// A shout makes a hostile give up under this much pressure: suppression, 60 if blinded, and 40 below half health.
        nerve: f32 = 75.0, 0.0..=1000.0;
        /// One who gave up and is not cuffed fights again after this long.
        patience_seconds: f32 = 30.0, SECONDS;
    }
}

/// What a squad has made of an occupant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Custody {
    /// Nothing yet.
    #[default]
    Free,
    /// A hostile has given up.
    Surrendered,
    /// A hostile is cuffed.
    Cuffed,
    /// A hostage is safe.
    Secured,
}

/// What an [`Occurrence`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OccurrenceKind {
    /// `actor` threw or placed the gadget `label`.
    Used,
    /// The gadget `label` bounced.
    Bounced,
    /// The gadget `label` of `actor` took effect, with a radius of `amount`.
    WentOff,
    /// The gadget `label` of `actor` was destroyed.
    Destroyed,
    /// A projectile of `actor` exploded, with a radius of `amount`.
    Exploded,
    /// The panel `other` lost `amount` cells.
    Breached,
    /// The panel `other` was reinforced.
    Reinforced,
    /// `actor` kicked the door or barrier `other`.
    Kicked,
    /// `actor` took something of the kind `label`, from the pickup `other` or from the floor.
    PickedUp,
    /// `actor` dropped the weapon `label`.
    Dropped,
    /// `actor` was revived, by `other` if by anyone.
    Revived,
    /// `actor` shouted at `other`.
    Shouted,
    /// `actor` is now in another [`Custody`].
    CustodyChanged,
    /// `actor` broke off the work `label`.
    Interrupted,
}

/// An event of gadgets, pickups, walls or custody. Its kind says what the other fields hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Occurrence {
    /// What happened.
    pub kind: OccurrenceKind,
    /// Where.
    pub position: Vec3,
    /// An actor.
    pub actor: Option<Key>,
    /// Another actor, or a part of the level.
    pub other: Option<Key>,
    /// A name.
    pub label: Option<Name>,
    /// A number.
    pub amount: f32,
}

impl OccurrenceKind {
    /// An occurrence of this kind, with nothing else filled in.
    #[doc(hidden)]
    pub fn at(self, position: Vec3) -> Occurrence {
        Occurrence {
            kind: self,
            position,
            actor: None,
            other: None,
            label: None,
            amount: 0.0,
        }
    }
}

#[doc(hidden)]
impl Occurrence {
    pub fn by(self, actor: impl Into<Option<Key>>) -> Self {
        Self {
            actor: actor.into(),
            ..self
        }
    }

    pub fn to(self, other: impl Into<Option<Key>>) -> Self {
        Self {
            other: other.into(),
            ..self
        }
    }

    pub fn named(self, label: impl Into<Name>) -> Self {
        Self {
            label: Some(label.into()),
            ..self
        }
    }

    pub fn of(self, amount: f32) -> Self {
        Self { amount, ..self }
    }
}
