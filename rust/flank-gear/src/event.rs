//! What gear reports.

use flank_core::{Key, Name};
use flank_sim::{Audience, CustomEvent, Kernel, register};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What an [`GearEvent`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GearEventKind {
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
    /// `actor` now has `amount` of the item `label`.
    ItemsChanged,
    /// `actor` used the [`Usable`](crate::Usable) `other`.
    UsedThing,
    /// `actor` was given the weapon `label`, or had it taken away.
    WeaponsChanged,
}

/// An event of gadgets, pickups, walls or custody. Its kind says what the other fields hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GearEvent {
    /// What happened.
    pub kind: GearEventKind,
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

impl GearEventKind {
    /// An occurrence of this kind, with nothing else filled in.
    #[doc(hidden)]
    pub fn at(self, position: Vec3) -> GearEvent {
        GearEvent {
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
impl GearEvent {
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

/// Two explosions in one cell of this size count as the same, in metres. One that the server has elsewhere is shown there too.
const SAME_BLAST: f32 = 2.0;
/// Moves the edges of those cells off round numbers.
const OFF_GRID: f32 = 0.137;

impl CustomEvent for GearEvent {
    const NAME: &'static str = "gear";

    fn audience(&self, sim: &Kernel) -> Audience<'_> {
        use GearEventKind::{Bounced, Destroyed, Exploded, WentOff};
        let actor = self
            .actor
            .as_ref()
            .filter(|key| sim.actor_id(key).is_some());
        match (self.kind, actor) {
            // A client flies gadgets itself.
            (Bounced, _) => Audience::Nobody,
            (_, Some(actor)) if self.is_lasting() => Audience::Watchers(actor, self.other.as_ref()),
            (_, None) if self.is_lasting() => Audience::Usual,
            (WentOff | Exploded | Destroyed, _) | (_, None) => {
                Audience::Witnesses(self.position, actor)
            }
            (_, Some(actor)) => Audience::Watchers(actor, None),
        }
    }

    /// Everyone learns that someone was revived or taken, but not where.
    fn redacted(&self, _: &Kernel) -> Option<Self> {
        self.is_lasting().then(|| Self {
            position: Vec3::ZERO,
            ..self.clone()
        })
    }

    fn is_lasting(&self) -> bool {
        matches!(
            self.kind,
            GearEventKind::Revived | GearEventKind::CustodyChanged | GearEventKind::UsedThing
        )
    }

    fn signature(&self) -> u64 {
        let cell = || (self.position / SAME_BLAST + OFF_GRID).floor().as_ivec3();
        use GearEventKind::{ItemsChanged, Used, UsedThing};
        let place = (!matches!(self.kind, Used | ItemsChanged | UsedThing)).then(cell);
        flank_core::envelope::hash(&(self.kind, &self.actor, &self.label, place))
    }

    fn opens_view(&self) -> bool {
        matches!(
            self.kind,
            GearEventKind::Breached | GearEventKind::Destroyed
        )
    }
}

register!(event GearEvent);
