//! Gadgets, and their flight.

use flank_core::limits::SECONDS;
use flank_core::{Checked, Key, Name};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::tuning::{Any, METRES, Sound};

/// What a gadget does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GadgetKind {
    /// Sticks where it lands. Its owner looks and marks through it, until they use the gadget again.
    #[default]
    StickyCamera,
    /// Puts out lamps and blinds electronic watchers around where it lands, through walls.
    Emp,
    /// Looks and marks from the far side of a door within the radius, until it is used again.
    OpticCable,
    /// Leaves a cloud that knocks out whoever breathes it.
    SleepingGas,
    /// Knocks out whom it hits. On water, it knocks out everyone within the radius.
    StickyShocker,
    /// Leaves a cloud that blocks sight.
    Smoke,
    /// Only makes its noise.
    Noisemaker,
}

crate::tuning! {
    /// A gadget.
    Gadget {
        /// What the game calls it.
        name: Name = Name::fixed("gadget"), Sound;
        /// What it does.
        kind: GadgetKind = GadgetKind::StickyCamera, Any;
        /// How often it can be used.
        charges: u32 = 3, 0..=1_000_000;
        /// The time between uses.
        cooldown_seconds: f32 = 1.0, SECONDS;
        /// How far its effect reaches.
        radius: f32 = 3.0, METRES;
        /// How long its cloud, its blackout or its view lasts.
        seconds: f32 = 10.0, SECONDS;
        /// How long those whom it knocks out stay so. With 0 they never wake.
        knockout_seconds: f32 = 60.0, SECONDS;
        /// How far its landing is heard.
        noise_radius: f32 = 2.0, METRES;
        /// The speed of the throw. With 0 it goes off in the hand.
        throw_speed: f32 = 14.0, 0.0..=200.0;
    }
}

impl Gadget {
    /// The usual tuning of a kind.
    pub fn of(kind: GadgetKind) -> Self {
        let (name, charges, radius, seconds, noise_radius, throw_speed) = match kind {
            GadgetKind::StickyCamera => ("sticky_camera", 2, 0.0, 60.0, 1.0, 25.0),
            GadgetKind::Emp => ("emp", 2, 8.0, 10.0, 2.0, 0.0),
            GadgetKind::OpticCable => ("optic_cable", 20, 1.5, 60.0, 0.0, 0.0),
            GadgetKind::SleepingGas => ("sleeping_gas", 2, 3.0, 6.0, 2.0, 14.0),
            GadgetKind::StickyShocker => ("sticky_shocker", 3, 3.0, 0.0, 2.0, 40.0),
            GadgetKind::Smoke => ("smoke", 2, 3.0, 12.0, 3.0, 14.0),
            GadgetKind::Noisemaker => ("coin", 5, 0.0, 0.0, 10.0, 12.0),
        };
        Self {
            name: Name::fixed(name),
            kind,
            charges,
            radius,
            seconds,
            noise_radius,
            throw_speed,
            ..Self::default()
        }
    }
}

/// A gadget in the air.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Device {
    /// What it is.
    pub gadget: Checked<Gadget>,
    /// Who threw it.
    pub owner: Key,
    /// Where it is.
    pub position: Vec3,
    /// How it moves.
    pub velocity: Vec3,
    /// When it is given up.
    pub until: u64,
}

/// A gadget that leaves a hand.
pub fn throw(
    gadget: Checked<Gadget>,
    owner: Key,
    from: crate::Eyes,
    clock: crate::Clock,
) -> Device {
    Device {
        velocity: from.direction * gadget.throw_speed,
        gadget,
        owner,
        position: from.position,
        until: clock.after(10.0),
    }
}
