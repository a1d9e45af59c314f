//! A fire mode.

use crate::enums::Choice;
use flank::Trigger;
use flank::{FireMode, Invalid, Validate};
use godot::prelude::*;

use super::Usage;
use crate::convert::ToSim;

flank_class! {
    /// One way in which a weapon fires, and what its bullets do.
    ///
    /// Damage after armor is `max(0, damage - max(0, armor - armor_piercing))`, for each pellet.
    class FlankFireMode: Resource {
        rules: FireMode,
        #[init(val = "bullet".into())]
        kind: StringName,
        usage: Usage,
    }
    tuning {
        /// What one pull of the trigger does.
        #[export]
        trigger: Choice<Trigger> => rules.trigger;
        /// The highest rate of fire.
        #[export(range = (1.0, 1500.0, 1.0, or_greater))]
        rounds_per_minute: f32 => rules.rounds_per_minute;
        /// The rounds in a burst.
        #[export(range = (1.0, 64.0, 1.0))]
        burst_rounds: i64 => rules.burst_rounds;
        /// The least time from a single shot, or the last of a burst, to the next. Pulling the
        /// trigger in that time neither shortens nor restarts it.
        #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
        delay_seconds: f32 => rules.delay_seconds;
        /// The bullets in one round.
        #[export(range = (1.0, 64.0, 1.0))]
        pellets: i64 => rules.pellets;
        /// From the middle of the pellets' cone to its edge. A lone bullet has none.
        #[export(range = (0.0, 45.0, 0.1, suffix = "°"))]
        pellet_spread_degrees: f32 => rules.pellet_spread_degrees;
        /// How far a shot is heard.
        #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
        noise_radius: f32 => rules.noise_radius;
        /// Of each pellet, to the chest and up close.
        #[export_group(name = "Damage")]
        #[export(range = (0.0, 200.0, 0.1, or_greater))]
        damage: f32 => rules.damage;
        /// What hits report as the `type` of their [FlankDamage].
        #[export]
        damage_type: StringName => kind;
        /// Scales damage to the head.
        #[export(range = (0.0, 5.0, 0.01, or_greater))]
        head_multiplier: f32 => rules.head_multiplier;
        /// Scales damage to a limb.
        #[export(range = (0.0, 2.0, 0.01, or_greater))]
        limb_multiplier: f32 => rules.limb_multiplier;
        /// Armor that it ignores.
        #[export(range = (0.0, 100.0, 0.1, or_greater))]
        armor_piercing: f32 => rules.armor_piercing;
        /// How much wood it passes through. A bullet that uses all of it keeps a quarter of its damage.
        #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
        penetration: f32 => rules.penetration;
        /// What a round's hits add to the attribute `suppression`, which runs to 100.
        #[export(range = (0.0, 100.0, 0.1))]
        suppression: f32 => rules.suppression;
        /// The push of each pellet on a [RigidBody3D].
        #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "N·s"))]
        impulse: f32 => rules.impulse;
        /// Nothing further away is hit.
        #[export_group(name = "Range")]
        #[export(range = (0.1, 500.0, 0.1, or_greater, suffix = "m"))]
        max_range: f32 => rules.max_range;
        /// Damage is whole up to here.
        #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "m"))]
        falloff_start: f32 => rules.falloff_start;
        /// Damage is lowest from here on.
        #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "m"))]
        falloff_end: f32 => rules.falloff_end;
        /// Scales damage from the end of the falloff on.
        #[export(range = (0.0, 1.0, 0.01))]
        falloff_multiplier: f32 => rules.falloff_multiplier;
        /// The speed of its rounds. With 0 they hit at once.
        #[export_group(name = "Projectile")]
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s"))]
        projectile_speed: f32 => rules.projectile_speed;
        /// Scales the fall of rounds that fly.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        gravity_scale: f32 => rules.gravity_scale;
        /// The damage in the middle of the explosion where a round that flies stops.
        #[export(range = (0.0, 500.0, 0.1, or_greater))]
        blast_damage: f32 => rules.blast_damage;
        /// How far that explosion reaches. With 0 there is none.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        blast_radius: f32 => rules.blast_radius;
        /// The radius of the hole that an explosion, or a pellet before its falloff, makes in a soft panel.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        breach_radius: f32 => rules.breach_radius;
    }
    enums {
        Trigger {
            /// Fires while the trigger is held.
            TRIGGER_AUTO = 0 => Auto;
            /// Fires [member burst_rounds] rounds.
            TRIGGER_BURST = 1 => Burst;
            /// Fires one round.
            TRIGGER_SINGLE = 2 => Single;
        }
    }
}

impl FlankFireMode {
    pub(super) fn of(mode: &FireMode) -> Gd<Self> {
        let mut made = Self::new_gd();
        made.bind_mut().rules = mode.clone();
        made.bind_mut().kind = mode.damage_type.as_str().into();
        made
    }

    pub fn build(&self) -> Result<FireMode, Invalid> {
        let mut mode = self.usage.read(&self.rules).clone();
        mode.damage_type = self.kind.sim();
        mode.validate().map(|()| mode)
    }
}

tuned_resource!(FlankFireMode);
