//! Gadgets: how one is delivered, what sets it off, and the effects that it then has.

mod flight;
mod presets;

pub use flight::{CLEARANCE, Contact, FLOOR_NORMAL, Flight, GRAVITY};

use flank_core::limits::SECONDS;
use flank_core::{Checked, EffectDefinition, Name};
use flank_world::tuning::{Any, METRES, SCALE, SHARE, Sound};
use serde::{Deserialize, Serialize};

/// How a gadget gets to where it works.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Delivery {
    /// It is thrown, and bounces until it lies still.
    #[default]
    Throw,
    /// It is thrown, and stays at the first thing or person that it meets.
    Stick,
    /// It is put on the floor, a step ahead.
    Floor,
    /// It is fixed to the surface under the crosshair.
    Surface,
    /// It stays with its user.
    Carried,
    /// It is pushed under a door.
    UnderDoor,
}

/// What sets a gadget off. Nothing does before its counterplay window is over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Activation {
    /// The end of the window, which starts in the hand. So it can be cooked.
    #[default]
    Fuse,
    /// The end of the window, which starts when it is in place.
    Delay,
    /// An enemy within its radius and angle, in plain view.
    Proximity,
    /// It works from the end of the window for as long as it lasts.
    Lasting,
}

/// One thing that gadgets do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GadgetEffectKind {
    /// Deals `amount` of damage, falling to nothing at the radius, and blows smoke away.
    #[default]
    Blast,
    /// Opens walls that bullets can pierce.
    SoftBreach,
    /// Opens any wall that breaks, and locked doors.
    HardBreach,
    /// Blinds for `seconds`, and for a fifth of that one who looks away.
    Blind,
    /// Leaves a cloud that blocks sight.
    Smoke,
    /// Leaves a cloud that knocks out for `amount` seconds, or with 0 for good.
    Gas,
    /// Knocks out whom it hit, or on water everyone in reach, for `seconds`.
    Shock,
    /// Stops electronic gadgets and watchers for `seconds`. Lamps go out too, unless it spares allies.
    Disable,
    /// Shows enemies to its team for `seconds`.
    Reveal,
    /// Can be looked through.
    View,
    /// Is a solid wall of `width`, `height` and `surface`.
    Barrier,
    /// Mends the wall that it is fixed to, and makes it metal.
    Reinforce,
    /// Applies `effect` to everyone in reach.
    Apply,
}

flank_world::tuning! {
    /// One of the effects of a gadget.
    GadgetEffect {
        /// What it does.
        kind: GadgetEffectKind = GadgetEffectKind::Blast, Any;
        /// How much, as its kind says.
        amount: f32 = 100.0, 0.0..=1e6;
        /// How long, as its kind says.
        seconds: f32 = 5.0, SECONDS;
        /// Scales the gadget's radius.
        radius_scale: f32 = 1.0, SCALE;
        /// Whether it reaches through walls and smoke.
        passes_walls: bool = false, Any;
        /// Whether it leaves its own team alone.
        spares_allies: bool = false, Any;
        /// Of a barrier.
        width: f32 = 1.2, 0.05..=20.0;
        /// Of a barrier.
        height: f32 = 1.15, 0.05..=20.0;
        /// What a barrier is made of.
        surface: Name = Name::fixed("metal"), Sound;
        /// What it applies.
        effect: Option<Checked<EffectDefinition>> = None, Sound;
    }
}

flank_world::tuning! {
    /// A gadget. See [`Gadget::preset`] for those that come with Flank.
    Gadget {
        /// What the game calls it.
        name: Name = Name::fixed("gadget"), Sound;
        /// How often it can be used.
        charges: u32 = 2, 0..=1_000_000;
        /// The time between uses.
        cooldown_seconds: f32 = 1.0, SECONDS;
        /// What it takes of a loadout's budget.
        loadout_cost: u32 = 1, 0..=1_000_000;
        /// Whether only the defending team can use it.
        defenders_only: bool = false, Any;
        /// Whether it can be used only during setup.
        setup_only: bool = false, Any;
        /// How it gets to where it works.
        delivery: Delivery = Delivery::Throw, Any;
        /// The speed of a throw.
        throw_speed: f32 = 14.0, 0.0..=200.0;
        /// The share of its speed that a bounce leaves.
        bounce: f32 = 0.35, SHARE;
        /// The time to place it.
        place_seconds: f32 = 0.0, SECONDS;
        /// What sets it off.
        activation: Activation = Activation::Fuse, Any;
        /// The time in which it does nothing yet, and can be fled, shot or jammed.
        counterplay_seconds: f32 = 2.0, SECONDS;
        /// How long it stays in place. With 0 there is no limit.
        lifetime_seconds: f32 = 0.0, SECONDS;
        /// After this long, proximity can set it off again. With 0 it is used up.
        repeat_seconds: f32 = 0.0, SECONDS;
        /// How far its effects reach.
        radius: f32 = 3.0, METRES;
        /// How far they reach to each side of its front.
        half_angle_degrees: f32 = 180.0, 0.0..=180.0;
        /// How far it is heard going off.
        noise_radius: f32 = 2.0, METRES;
        /// With 0 it cannot be destroyed.
        health: f32 = 0.0, 0.0..=1e6;
        /// Taken off each bullet and kick. A blast ignores it.
        armor: f32 = 0.0, 0.0..=1e6;
        /// Whether it can be disabled.
        is_electronic: bool = false, Any;
        /// Whether its user looks through it as soon as it works.
        opens_view: bool = false, Any;
        /// How fast the one who looks through it can drive it.
        drive_speed: f32 = 0.0, 0.0..=50.0;
        /// What it does, in this order.
        effects: Vec<GadgetEffect> = Vec::new(), Sound;
    }
}

impl Gadget {
    /// Its first effect of a kind.
    pub fn effect(&self, kind: GadgetEffectKind) -> Option<&GadgetEffect> {
        self.effects.iter().find(|effect| effect.kind == kind)
    }

    /// Whether it has an effect of a kind.
    pub fn has(&self, kind: GadgetEffectKind) -> bool {
        self.effect(kind).is_some()
    }

    /// Whether it flies.
    #[doc(hidden)]
    pub fn is_thrown(&self) -> bool {
        matches!(self.delivery, Delivery::Throw | Delivery::Stick)
    }
}
