//! Disguises and takedowns.

use flank::ai::Disguise;
use flank::stealth::Takedown;
use flank::{Checked, Invalid};
use godot::prelude::*;

use crate::resources::Usage;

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

flank_class! {
    /// A way to bring someone down at arm's length, for [member FlankInfiltrator.takedowns]. The default is a choke.
    class FlankTakedown: Resource { rules: Takedown, usage: Usage, }
    tuning {
        /// What the game calls it.
        #[export]
        takedown_name: StringName => rules.name;
        /// From feet to feet.
        #[export(range = (0.0, 20.0, 0.01, suffix = "m"))]
        reach: f32 => rules.reach;
        /// How far from straight behind the victim it can begin. With 180 it works from the front.
        #[export(range = (0.0, 180.0, 0.01, suffix = "°"))]
        half_angle_degrees: f32 => rules.half_angle_degrees;
        /// How long both are held.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        seconds: f32 => rules.seconds;
        /// How far the struggle is heard.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        noise_radius: f32 => rules.noise_radius;
        /// Whether it kills.
        #[export]
        is_lethal: bool => rules.is_lethal;
        /// How long a victim who lives stays down. With 0 they never wake.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        knockout_seconds: f32 => rules.knockout_seconds;
    }
}

impl FlankTakedown {
    pub fn build(&self) -> Result<Takedown, Invalid> {
        Ok(self.usage.read(&self.rules).clone())
    }
}

tuned_resource!(FlankDisguise, FlankTakedown);
