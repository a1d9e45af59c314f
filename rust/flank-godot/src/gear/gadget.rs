//! Gadgets and their effects.

use crate::enums::Choice;
use flank::gear::Activation;
use flank::gear::Delivery;
use flank::gear::GadgetEffectKind;
use flank::gear::{Gadget, GadgetEffect};
use flank::{Checked, Invalid, Name};
use godot::prelude::*;

use crate::lists::Resources;
use crate::resources::{FlankEffect, Slots, Usage, build_all, known};

flank_class! {
    /// One of the things that a [FlankGadget] does. Its kind says which of the other properties count.
    class FlankGadgetEffect: Resource { rules: GadgetEffect, applied: Option<Gd<FlankEffect>>, usage: Usage, }
    tuning {
        /// What it does.
        #[export]
        kind: Choice<GadgetEffectKind> => rules.kind;
        /// How much, as its kind says.
        #[export(range = (0.0, 500.0, 0.1, or_greater))]
        amount: f32 => rules.amount;
        /// How long, as its kind says.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        seconds: f32 => rules.seconds;
        /// Scales the gadget's radius.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        radius_scale: f32 => rules.radius_scale;
        /// Whether it reaches through walls and smoke.
        #[export]
        passes_walls: bool => rules.passes_walls;
        /// Whether it leaves its own team alone.
        #[export]
        spares_allies: bool => rules.spares_allies;
        /// What [constant KIND_APPLY] applies. If it has hooks, list it in [member FlankWorld.effects] too.
        #[export]
        effect: Option<Gd<FlankEffect>> => applied;
        /// Of a barrier.
        #[export_group(name = "Barrier")]
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        width: f32 => rules.width;
        /// Of a barrier.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        height: f32 => rules.height;
        /// What a barrier is made of.
        #[export]
        surface: StringName => rules.surface;
    }
    enums {
        GadgetEffectKind {
            /// Deals `amount` of damage, falling to nothing at the radius, and blows smoke away.
            KIND_BLAST = 0 => Blast;
            /// Opens walls that bullets can pierce.
            KIND_SOFT_BREACH = 1 => SoftBreach;
            /// Opens any wall that breaks, and locked doors.
            KIND_HARD_BREACH = 2 => HardBreach;
            /// Blinds for `seconds`, and for a fifth of that one who looks away.
            KIND_BLIND = 3 => Blind;
            /// Leaves a cloud that blocks sight.
            KIND_SMOKE = 4 => Smoke;
            /// Leaves a cloud that knocks out for `amount` seconds, or with 0 for good.
            KIND_GAS = 5 => Gas;
            /// Knocks out whom it hit, or on water everyone in reach, for `seconds`.
            KIND_SHOCK = 6 => Shock;
            /// Stops electronic gadgets and watchers for `seconds`. Lamps go out too, unless it spares allies.
            KIND_DISABLE = 7 => Disable;
            /// Shows enemies to its team for `seconds`.
            KIND_REVEAL = 8 => Reveal;
            /// Can be looked through.
            KIND_VIEW = 9 => View;
            /// Is a solid wall of `width`, `height` and `surface`.
            KIND_BARRIER = 10 => Barrier;
            /// Mends the wall that it is fixed to, and makes it metal.
            KIND_REINFORCE = 11 => Reinforce;
            /// Applies `effect` to everyone in reach.
            KIND_APPLY = 12 => Apply;
        }
    }
}

impl FlankGadgetEffect {
    fn build(&self) -> Result<GadgetEffect, Invalid> {
        let mut effect = self.usage.read(&self.rules).clone();
        effect.effect = self
            .applied
            .as_ref()
            .map(|applied| applied.bind().build())
            .transpose()?;
        Ok(effect)
    }
}

flank_class! {
    /// A gadget, for [member FlankGear.gadgets]: how it is delivered, what sets it off, and a list of effects.
    ///
    /// Those in `res://addons/flank/presets/gadgets` are made of nothing else, so copy one to make your own.
    class FlankGadget: Resource {
        rules: Gadget,
        effect_slots: Slots<FlankGadgetEffect>,
        model: Option<Gd<PackedScene>>,
        burst: Option<Gd<PackedScene>>,
        usage: Usage,
    }
    tuning {
        /// What the game calls it.
        #[export]
        gadget_name: StringName => rules.name;
        /// What it does, in this order. After a change in place, assign the list again.
        #[export]
        effects: Resources<FlankGadgetEffect> => effect_slots;
        /// How far its effects reach.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        radius: f32 => rules.radius;
        /// How far they reach to each side of its front.
        #[export(range = (0.0, 180.0, 0.1, suffix = "°"))]
        half_angle_degrees: f32 => rules.half_angle_degrees;
        /// How far it is heard going off.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        noise_radius: f32 => rules.noise_radius;
        /// How often it can be used.
        #[export_group(name = "Supply")]
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        charges: i64 => rules.charges;
        /// The time between uses.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        cooldown_seconds: f32 => rules.cooldown_seconds;
        /// What it takes of a loadout's budget.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        loadout_cost: i64 => rules.loadout_cost;
        /// Whether only the defending team can use it.
        #[export]
        defenders_only: bool => rules.defenders_only;
        /// Whether it can be used only during setup.
        #[export]
        setup_only: bool => rules.setup_only;
        /// How it gets to where it works.
        #[export_group(name = "Delivery")]
        #[export]
        delivery: Choice<Delivery> => rules.delivery;
        /// The speed of a throw.
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s"))]
        throw_speed: f32 => rules.throw_speed;
        /// The share of its speed that a bounce leaves.
        #[export(range = (0.0, 1.0, 0.01))]
        bounce: f32 => rules.bounce;
        /// The time to place it.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        place_seconds: f32 => rules.place_seconds;
        /// What sets it off.
        #[export_group(name = "Activation")]
        #[export]
        activation: Choice<Activation> => rules.activation;
        /// The time in which it does nothing yet, and can be fled, shot or jammed.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        counterplay_seconds: f32 => rules.counterplay_seconds;
        /// How long it stays in place. With 0 there is no limit.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        lifetime_seconds: f32 => rules.lifetime_seconds;
        /// After this long, proximity can set it off again. With 0 it is used up.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        repeat_seconds: f32 => rules.repeat_seconds;
        /// Whether its user looks through it as soon as it works.
        #[export]
        opens_view: bool => rules.opens_view;
        /// How fast the one who looks through it can drive it.
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s"))]
        drive_speed: f32 => rules.drive_speed;
        /// With 0 it cannot be destroyed.
        #[export_group(name = "Counters")]
        #[export(range = (0.0, 500.0, 0.1, or_greater))]
        health: f32 => rules.health;
        /// Taken off each bullet and kick. A blast ignores it.
        #[export(range = (0.0, 500.0, 0.1, or_greater))]
        armor: f32 => rules.armor;
        /// Whether it can be disabled.
        #[export]
        is_electronic: bool => rules.is_electronic;
        /// What it looks like in the level. Its origin is on the surface, with +Y along the normal, and it faces -Z.
        #[export_group(name = "Scenes")]
        #[export]
        scene: Option<Gd<PackedScene>> => model;
        /// What is added where it goes off. It must free itself.
        #[export]
        burst_scene: Option<Gd<PackedScene>> => burst;
    }
    enums {
        Delivery {
            /// It is thrown, and bounces until it lies still.
            DELIVERY_THROW = 0 => Throw;
            /// It is thrown, and stays at the first thing or person that it meets.
            DELIVERY_STICK = 1 => Stick;
            /// It is put on the floor, a step ahead.
            DELIVERY_FLOOR = 2 => Floor;
            /// It is fixed to the surface under the crosshair.
            DELIVERY_SURFACE = 3 => Surface;
            /// It stays with its user.
            DELIVERY_CARRIED = 4 => Carried;
            /// It is pushed under a door.
            DELIVERY_UNDER_DOOR = 5 => UnderDoor;
        }
        Activation {
            /// The end of the window, which starts in the hand. So it can be cooked.
            ACTIVATION_FUSE = 0 => Fuse;
            /// The end of the window, which starts when it is in place.
            ACTIVATION_DELAY = 1 => Delay;
            /// An enemy within its radius and angle, in plain view.
            ACTIVATION_PROXIMITY = 2 => Proximity;
            /// It works from the end of the window for as long as it lasts.
            ACTIVATION_LASTING = 3 => Lasting;
        }
    }
}

impl FlankGadget {
    pub fn build(&self) -> Result<Checked<Gadget>, Invalid> {
        let mut gadget = self.usage.read(&self.rules).clone();
        gadget.effects = build_all(&self.effect_slots, FlankGadgetEffect::build)?;
        Checked::new(gadget)
    }

    /// A loaded gadget with this tuning, or failing that of its name.
    pub fn of(gadget: &Gadget) -> Option<Gd<Self>> {
        known::find(|known: &Self| {
            known.rules.name == gadget.name && known.build().is_ok_and(|built| *built == *gadget)
        })
        .or_else(|| Self::named(&gadget.name))
    }

    /// A loaded gadget of this name.
    pub fn named(name: &Name) -> Option<Gd<Self>> {
        known::find(|gadget: &Self| gadget.rules.name == *name)
    }
}

tuned_resource!(FlankGadgetEffect, FlankGadget then known::note);
