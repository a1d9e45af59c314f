//! Things that lie in a level to be taken.

use crate::items::MOST_ITEMS;
use flank_combat::{Attachment, WeaponDefinition};
use flank_core::limits::SECONDS;
use flank_core::{Checked, Name};
use flank_sim::{CustomFixture, register};
use flank_world::Pose;
use flank_world::tuning::{Any, METRES, Sound};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What a pickup gives. Weapons, attachments and items take a press, and the others a touch by one who needs them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PickupKind {
    /// Health, up to the maximum.
    #[default]
    Health,
    /// Armor, up to the amount.
    Armor,
    /// Rounds, up to a weapon's starting reserve.
    Ammo,
    /// All the charges of every gadget.
    Charges,
    /// A weapon.
    Weapon,
    /// An attachment, which is fitted to the weapon in hand.
    Attachment,
    /// An item of the game's own.
    Item,
}

impl PickupKind {
    /// Its name in events.
    pub fn name(self) -> Name {
        Name::fixed(
            [
                "health",
                "armor",
                "ammo",
                "charges",
                "weapon",
                "attachment",
                "item",
            ][self as usize],
        )
    }
}

flank_world::tuning! {
    /// Something to take, which comes back.
    Pickup {
        /// Where it lies.
        position: Vec3 = Vec3::ZERO, Sound;
        /// What it gives.
        kind: PickupKind = PickupKind::Health, Any;
        /// The health, armor or rounds.
        amount: f32 = 50.0, 0.0..=1e6;
        /// The only type of rounds that it has. With `None` it serves every weapon.
        ammo_type: Option<Name> = None, Sound;
        /// The weapon.
        weapon: Checked<WeaponDefinition> = Checked::default(), Sound;
        /// The attachment.
        attachment: Attachment = Attachment::default(), Sound;
        /// How near a touch is.
        radius: f32 = 0.8, METRES;
        /// When it is back. With 0 it never is.
        respawn_seconds: f32 = 20.0, SECONDS;
        /// The item.
        #[serde(default, deserialize_with = "flank_core::envelope::added")]
        item: Option<Name> = None, Sound;
        /// How many of that. With 0 it is one.
        #[serde(default, deserialize_with = "flank_core::envelope::added")]
        item_count: u32 = 1, 0..=MOST_ITEMS;
        /// Whether an item is taken by a touch, and needs no press.
        #[serde(default, deserialize_with = "flank_core::envelope::added")]
        is_taken_by_touch: bool = false, Any;
    }
}

impl Pickup {
    pub(crate) fn takes_press(&self) -> bool {
        match self.kind {
            PickupKind::Weapon | PickupKind::Attachment => true,
            PickupKind::Item => !self.is_taken_by_touch,
            _ => false,
        }
    }

    /// Its item and the count of that.
    pub(crate) fn items(&self) -> Option<(&Name, u32)> {
        let item = self
            .item
            .as_ref()
            .filter(|_| self.kind == PickupKind::Item)?;
        Some((item, self.item_count.max(1)))
    }
}

impl CustomFixture for Pickup {
    const NAME: &'static str = "pickup";
    const PLACE: Option<fn(&mut Self, Pose)> = Some(|pickup, pose| pickup.position = pose.position);
}

register!(fixture Pickup);
