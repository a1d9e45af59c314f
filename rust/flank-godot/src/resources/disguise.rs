//! Disguises.

use flank::ai::Disguise;
use flank::{Checked, Invalid};
use godot::prelude::*;

use super::Usage;

flank_class! {
    /// A class of clothes, for [member FlankActor.disguise].
    ///
    /// Suspicion of its wearer is scaled by 0.3 x lerp(1, 0.5, [member stealthiness]) where it belongs, and by
    /// 1.75 in a [FlankZone] that it does not list. A suspicious tag doubles that, and a drawn weapon adds half.
    class FlankDisguise: Resource { rules: Disguise, usage: Usage, }
    tuning {
        /// What the game calls it.
        #[export]
        disguise_name: StringName => rules.name;
        /// How convincing it is.
        #[export(range = (0.0, 1.0, 0.01))]
        stealthiness: f32 => rules.stealthiness;
        /// Whether a drawn weapon fits the part.
        #[export]
        allows_weapons: bool => rules.allows_weapons;
        /// The names of the zones in which it belongs. Outside all zones, every disguise does.
        #[export]
        allowed_zones: PackedStringArray => rules.allowed_zones;
        /// Tags that do not fit the part.
        #[export]
        suspicious_tags: PackedStringArray => rules.suspicious_tags;
        /// Each [member FlankPerception.watcher_kind] that sees through it, in half its detection time.
        #[export]
        enforcers: PackedStringArray => rules.enforcers;
        /// How near an enforcer must be.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        enforcer_range: f32 => rules.enforcer_range;
    }
}

impl FlankDisguise {
    pub fn build(&self) -> Result<Checked<Disguise>, Invalid> {
        Checked::new(self.usage.read(&self.rules).clone())
    }
}

tuned_resource!(FlankDisguise);
