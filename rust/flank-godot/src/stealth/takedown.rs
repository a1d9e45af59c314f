//! Takedowns.

use flank::Invalid;
use flank::stealth::Takedown;
use godot::prelude::*;

use crate::resources::Usage;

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

tuned_resource!(FlankTakedown);
