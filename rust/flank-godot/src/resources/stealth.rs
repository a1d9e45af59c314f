//! Disguises, takedowns and gadgets.

use flank::stealth::{Disguise, Gadget, GadgetKind, Takedown};
use flank::{Checked, Invalid};
use godot::prelude::*;

use super::Usage;
use crate::convert::Property;
use crate::report::Report;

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

flank_class! {
    /// A gadget with charges, for [member FlankInfiltrator.gadgets]. There is a preset of each kind.
    class FlankGadget: Resource { rules: Gadget, usage: Usage, }
    tuning {
        /// What the game calls it.
        #[export]
        gadget_name: StringName => rules.name;
        /// What it does.
        #[export(enum = (StickyCamera, Emp, OpticCable, SleepingGas, StickyShocker, Smoke, Noisemaker))]
        kind: i64 => rules.kind;
        /// How often it can be used.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        charges: i64 => rules.charges;
        /// The time between uses.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        cooldown_seconds: f32 => rules.cooldown_seconds;
        /// The speed of the throw. With 0 it goes off in the hand.
        #[export(range = (0.0, 200.0, 0.01, suffix = "m/s"))]
        throw_speed: f32 => rules.throw_speed;
        /// How far its effect reaches.
        #[export_group(name = "Effect")]
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        radius: f32 => rules.radius;
        /// How long its cloud, its blackout or its view lasts.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        seconds: f32 => rules.seconds;
        /// How long those whom it knocks out stay so. With 0 they never wake.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        knockout_seconds: f32 => rules.knockout_seconds;
        /// How far its landing is heard.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        noise_radius: f32 => rules.noise_radius;
    }
    constants {
        /// Sticks where it lands. Its owner looks and marks through it, until they use a gadget again.
        KIND_STICKY_CAMERA = 0;
        /// Puts out lamps and blinds electronic watchers within the radius, through walls.
        KIND_EMP = 1;
        /// Looks and marks from the far side of a door within the radius, until a gadget is used again.
        KIND_OPTIC_CABLE = 2;
        /// Leaves a cloud that knocks out whoever breathes it, its thrower too.
        KIND_SLEEPING_GAS = 3;
        /// Knocks out whom it hits. On `water`, it knocks out everyone within the radius.
        KIND_STICKY_SHOCKER = 4;
        /// Leaves a cloud that blocks sight.
        KIND_SMOKE = 5;
        /// Only makes its noise.
        KIND_NOISEMAKER = 6;
    }
}

#[godot_api(secondary)]
impl FlankGadget {
    /// A new gadget with the usual tuning of a kind, such as [constant KIND_EMP].
    #[func]
    fn create(kind: i64) -> Option<Gd<FlankGadget>> {
        let mut gadget = Self::new_gd();
        gadget.bind_mut().rules = Gadget::of(GadgetKind::read("kind", kind).or_report(&gadget)?);
        Some(gadget)
    }
}

impl FlankGadget {
    pub fn build(&self) -> Result<Checked<Gadget>, Invalid> {
        Checked::new(self.usage.read(&self.rules).clone())
    }
}

tuned_resource!(FlankDisguise, FlankTakedown, FlankGadget);
