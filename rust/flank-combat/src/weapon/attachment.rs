//! Attachments, and what they make of a weapon.

use flank_core::{Checked, Name};
use flank_world::tuning::{Any, Sound};
use serde::{Deserialize, Serialize};

use super::WeaponDefinition;

/// Where on a weapon an attachment goes. Each slot holds one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AttachmentSlot {
    /// On top.
    #[default]
    Sight,
    /// At the muzzle.
    Barrel,
    /// Under the barrel.
    Underbarrel,
    /// The magazine.
    Magazine,
    /// The grip.
    Grip,
    /// The stock.
    Stock,
}

flank_world::tuning! {
    /// Something that is fitted to a weapon.
    Attachment {
        /// What the game calls it.
        name: Name = Name::fixed("attachment"), Sound;
        /// Where it goes.
        slot: AttachmentSlot = AttachmentSlot::Sight, Any;
        /// Scales the recoil.
        recoil_scale: f32 = 1.0, 0.0..=10.0;
        /// Scales the spread.
        spread_scale: f32 = 1.0, 0.0..=10.0;
        /// Scales the times to raise and lower the sights.
        aim_time_scale: f32 = 1.0, 0.0..=10.0;
        /// Scales the magnification.
        zoom_scale: f32 = 1.0, 0.0..=10.0;
        /// Scales the holder's speed.
        mobility_scale: f32 = 1.0, 0.0..=10.0;
        /// Scales the size of the magazine.
        magazine_scale: f32 = 1.0, 0.0..=10.0;
        /// Scales how far a shot is heard.
        noise_scale: f32 = 1.0, 0.0..=10.0;
    }
}

impl WeaponDefinition {
    /// Fits an attachment, in place of what is in its slot.
    pub fn fit(&mut self, attachment: Attachment) {
        self.attachments.retain(|old| old.slot != attachment.slot);
        self.attachments.push(attachment);
        self.attachments.sort_by_key(|attachment| attachment.slot);
    }

    /// The same weapon with nothing fitted.
    pub fn bare(&self) -> Self {
        Self {
            attachments: Vec::new(),
            ..self.clone()
        }
    }

    /// The weapon as it behaves: its attachments are worked into its numbers, within their limits.
    pub fn fitted(weapon: &Checked<Self>) -> Checked<Self> {
        if weapon.attachments.is_empty() {
            return weapon.clone();
        }
        let scale =
            |pick: fn(&Attachment) -> f32| weapon.attachments.iter().map(pick).product::<f32>();
        let mut fitted = weapon.bare();
        for key in &mut fitted.recoil.keys {
            key.offset = (key.offset * scale(|part| part.recoil_scale))
                .map(|angle| angle.clamp(-90.0, 90.0));
        }
        for spread in [
            &mut fitted.spread.min_spread_degrees,
            &mut fitted.spread.max_spread_degrees,
        ] {
            *spread = (*spread * scale(|part| part.spread_scale)).min(45.0);
        }
        for mode in [&mut fitted.primary]
            .into_iter()
            .chain(&mut fitted.secondary)
        {
            mode.noise_radius = (mode.noise_radius * scale(|part| part.noise_scale)).min(10_000.0);
        }
        fitted.aim_time_scale =
            (fitted.aim_time_scale * scale(|part| part.aim_time_scale)).min(100.0);
        fitted.aim_zoom = (fitted.aim_zoom * scale(|part| part.zoom_scale)).clamp(1.0, 8.0);
        fitted.mobility = (fitted.mobility * scale(|part| part.mobility_scale)).min(10.0);
        fitted.magazine_size = ((fitted.magazine_size as f32 * scale(|part| part.magazine_scale))
            .round() as u32)
            .clamp(1, Self::ROUNDS);
        Checked::new(fitted).unwrap_or_else(|_| weapon.clone())
    }
}
