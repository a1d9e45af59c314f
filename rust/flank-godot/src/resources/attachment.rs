//! Attachments.

use crate::enums::Choice;
use flank::Attachment;
use flank::AttachmentSlot;
use godot::prelude::*;

use super::{Usage, known};

flank_class! {
    /// Something that is fitted to a weapon, for [member FlankWeapon.attachments] or a [FlankPickup]. The order of fitting makes no difference.
    class FlankAttachment: Resource { rules: Attachment, model: Option<Gd<PackedScene>>, usage: Usage, }
    tuning {
        /// What the game calls it.
        #[export]
        attachment_name: StringName => rules.name;
        /// Where it goes.
        #[export]
        slot: Choice<AttachmentSlot> => rules.slot;
        /// What it looks like. It goes at the weapon scene's [Marker3D] of its slot's name, such as `GripMount`.
        #[export]
        scene: Option<Gd<PackedScene>> => model;
        /// Scales the recoil.
        #[export_group(name = "Scales")]
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        recoil_scale: f32 => rules.recoil_scale;
        /// Scales the spread.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        spread_scale: f32 => rules.spread_scale;
        /// Scales the times to raise and lower the sights.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        aim_time_scale: f32 => rules.aim_time_scale;
        /// Scales the magnification.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        zoom_scale: f32 => rules.zoom_scale;
        /// Scales the holder's speed.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        mobility_scale: f32 => rules.mobility_scale;
        /// Scales the size of the magazine.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        magazine_scale: f32 => rules.magazine_scale;
        /// Scales how far a shot is heard.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        noise_scale: f32 => rules.noise_scale;
    }
    enums {
        AttachmentSlot {
            /// On top.
            SLOT_SIGHT = 0 => Sight;
            /// At the muzzle.
            SLOT_BARREL = 1 => Barrel;
            /// Under the barrel.
            SLOT_UNDERBARREL = 2 => Underbarrel;
            /// The magazine.
            SLOT_MAGAZINE = 3 => Magazine;
            /// The grip.
            SLOT_GRIP = 4 => Grip;
            /// The stock.
            SLOT_STOCK = 5 => Stock;
        }
    }
}

impl FlankAttachment {
    pub fn build(&self) -> Attachment {
        self.usage.read(&self.rules).clone()
    }

    /// A loaded resource with this tuning, or else a new one.
    pub fn of(attachment: &Attachment) -> Gd<Self> {
        known::find(|known: &Self| known.rules == *attachment).unwrap_or_else(|| {
            let mut made = Self::new_gd();
            made.bind_mut().rules = attachment.clone();
            made
        })
    }
}

tuned_resource!(FlankAttachment then known::note);
