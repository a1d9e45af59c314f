//! The gadgets that come with Flank.

use flank_core::{Checked, EffectDefinition, EffectKind, Modifier, Name, Operation};

use super::Activation::{Delay, Fuse, Lasting, Proximity};
use super::Delivery::{Carried, Floor, Stick, Surface, Throw, UnderDoor};
use super::GadgetEffectKind::{self, *};
use super::{Gadget, GadgetEffect};

fn part(kind: GadgetEffectKind, amount: f32, seconds: f32) -> GadgetEffect {
    GadgetEffect {
        kind,
        amount,
        seconds,
        ..GadgetEffect::default()
    }
}

fn plain(kind: GadgetEffectKind) -> GadgetEffect {
    part(kind, 0.0, 0.0)
}

impl GadgetEffect {
    fn scaled(self, radius_scale: f32) -> Self {
        Self {
            radius_scale,
            ..self
        }
    }

    fn through_walls(self) -> Self {
        Self {
            passes_walls: true,
            ..self
        }
    }

    fn on_enemies(self) -> Self {
        Self {
            spares_allies: true,
            ..self
        }
    }
}

fn applied(name: &'static str, kind: EffectKind, seconds: f32, modifier: Modifier) -> GadgetEffect {
    let mut effect = EffectDefinition::new(Name::fixed(name), kind);
    (effect.duration_seconds, effect.modifiers) = (seconds, vec![modifier]);
    GadgetEffect {
        effect: Checked::new(effect).ok(),
        ..plain(Apply)
    }
}

macro_rules! presets {
    ($($name:ident: $delivery:ident $activation:ident [$($effect:expr),*] { $($field:ident: $value:expr),* })+) => {
        impl Gadget {
            /// The names of the presets: nine for attack, seven for defence, thermite, a medkit, and six for stealth.
            pub const PRESETS: &[&str] = &[$(stringify!($name)),+];

            /// The preset of this name.
            pub fn preset(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => Some(Self {
                        name: Name::fixed(stringify!($name)),
                        delivery: $delivery,
                        activation: $activation,
                        effects: vec![$($effect),*],
                        $($field: $value,)*
                        ..Self::default()
                    }),)+
                    _ => None,
                }
            }
        }
    };
}

presets! {
    hard_breach: Surface Delay [part(Blast, 80.0, 0.0).scaled(3.0).on_enemies(), plain(HardBreach)]
        { loadout_cost: 3, place_seconds: 1.5, counterplay_seconds: 4.0, radius: 0.8, noise_radius: 50.0, health: 20.0, is_electronic: true }
    soft_breach: Surface Delay [part(Blast, 150.0, 0.0).scaled(2.5).on_enemies(), plain(SoftBreach)]
        { charges: 3, place_seconds: 1.0, radius: 0.8, noise_radius: 40.0, health: 20.0 }
    drone: Throw Lasting [plain(View), part(Reveal, 0.0, 2.0)]
        { throw_speed: 5.0, bounce: 0.1, counterplay_seconds: 0.3, radius: 8.0, noise_radius: 4.0, health: 10.0, is_electronic: true, opens_view: true, drive_speed: 3.0 }
    emp_grenade: Stick Delay [part(Disable, 0.0, 15.0).through_walls()]
        { loadout_cost: 2, counterplay_seconds: 1.5, radius: 5.0, noise_radius: 12.0, health: 5.0 }
    smoke: Stick Delay [part(Smoke, 0.0, 12.0)]
        { counterplay_seconds: 0.5, noise_radius: 3.0 }
    flash: Throw Fuse [part(Blind, 0.0, 5.0)]
        { charges: 3, counterplay_seconds: 1.6, radius: 9.0, noise_radius: 30.0 }
    frag: Throw Fuse [part(Blast, 200.0, 0.0), plain(SoftBreach).scaled(0.25)]
        { loadout_cost: 2, counterplay_seconds: 3.0, radius: 6.0, noise_radius: 60.0 }
    claymore: Floor Proximity [part(Blast, 250.0, 0.0).scaled(2.0)]
        { charges: 1, loadout_cost: 2, place_seconds: 1.0, half_angle_degrees: 40.0, noise_radius: 60.0, health: 10.0, is_electronic: true }
    heartbeat_scanner: Carried Lasting [part(Reveal, 0.0, 0.6).through_walls()]
        { charges: 3, cooldown_seconds: 10.0, loadout_cost: 2, counterplay_seconds: 0.5, lifetime_seconds: 8.0, radius: 10.0, half_angle_degrees: 45.0, is_electronic: true }
    reinforcement: Surface Delay [plain(Reinforce)]
        { defenders_only: true, setup_only: true, place_seconds: 3.0, counterplay_seconds: 0.0, radius: 0.0, noise_radius: 15.0 }
    barricade: Floor Lasting [GadgetEffect { width: 1.4, height: 2.2, surface: Name::fixed("plywood"), ..plain(Barrier) }]
        { charges: 3, place_seconds: 2.0, counterplay_seconds: 0.0, radius: 0.0, noise_radius: 12.0, health: 100.0, armor: 25.0 }
    barbed_wire: Floor Lasting [applied("snagged", EffectKind::Timed, 0.4, Modifier::new("move_speed", Operation::Multiply, 0.35)).on_enemies()]
        { place_seconds: 1.0, counterplay_seconds: 0.5, radius: 1.3, noise_radius: 4.0, health: 50.0, armor: 1000.0 }
    shield: Floor Lasting [plain(Barrier)]
        { charges: 1, loadout_cost: 2, place_seconds: 1.0, counterplay_seconds: 0.0, radius: 0.0, noise_radius: 8.0, health: 100.0, armor: 1000.0 }
    camera: Surface Lasting [plain(View), part(Reveal, 0.0, 1.0)]
        { place_seconds: 1.0, counterplay_seconds: 1.0, radius: 12.0, health: 10.0, is_electronic: true }
    proximity_alarm: Stick Proximity [part(Reveal, 0.0, 3.0)]
        { throw_speed: 8.0, repeat_seconds: 3.0, noise_radius: 25.0, health: 10.0, is_electronic: true }
    jammer: Floor Lasting [part(Disable, 0.0, 0.6).through_walls().on_enemies()]
        { loadout_cost: 2, place_seconds: 1.0, counterplay_seconds: 1.0, radius: 4.0, health: 10.0, is_electronic: true }
    thermite: Surface Delay [plain(HardBreach)]
        { loadout_cost: 2, place_seconds: 1.0, counterplay_seconds: 3.0, radius: 0.6, noise_radius: 35.0, health: 20.0 }
    medkit: Carried Delay [applied("bandaged", EffectKind::Instant, 0.0, Modifier::new("health", Operation::Add, 50.0))]
        { place_seconds: 2.0, counterplay_seconds: 0.0, radius: 0.3, noise_radius: 1.0 }
    coin: Stick Delay []
        { charges: 5, throw_speed: 12.0, counterplay_seconds: 0.0, radius: 0.0, noise_radius: 10.0 }
    emp: Carried Delay [part(Disable, 0.0, 10.0).through_walls()]
        { counterplay_seconds: 0.0, radius: 8.0 }
    optic_cable: UnderDoor Lasting [plain(View)]
        { charges: 20, counterplay_seconds: 0.0, lifetime_seconds: 60.0, radius: 0.0, noise_radius: 0.0, opens_view: true }
    sleeping_gas: Stick Delay [part(Gas, 60.0, 6.0)]
        { counterplay_seconds: 0.0 }
    sticky_camera: Stick Lasting [plain(View)]
        { throw_speed: 25.0, counterplay_seconds: 0.0, lifetime_seconds: 60.0, radius: 0.0, noise_radius: 1.0, opens_view: true }
    sticky_shocker: Stick Delay [part(Shock, 0.0, 60.0)]
        { charges: 3, throw_speed: 40.0, counterplay_seconds: 0.0 }
}
