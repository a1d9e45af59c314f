//! What specialists can do to guards, and the things that it leaves lying about.

use flank_core::limits::SECONDS;
use flank_core::{Checked, Key, Name};
use flank_sim::{Component, register};
use flank_world::tuning::{Any, METRES, Sound};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::party::Order;

/// What a verb does by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum VerbEffect {
    /// Nothing. The verb's ability does the work.
    #[default]
    None,
    /// Pulls the target over, and leaves him bound on the ground.
    Lasso,
    /// Guards who hear it land turn to look, and stay where they are.
    Coin,
    /// Guards near where it lands can hardly see.
    Perfume,
    /// The target stops watching, and takes orders.
    MindControl,
    /// Guards who hear it walk to where it was made.
    Whistle,
    /// The target is stunned and blind, and then looks for the thrower.
    Stone,
    /// The first guard who sees it walks over, stares at it, and takes it away.
    DecoyBoot,
    /// Each guard who sees it is alerted and searches there. It raises no alarm.
    BodyDecoy,
}

impl VerbEffect {
    /// The eight that are built in.
    pub const BUILT_IN: [Self; 8] = [
        Self::Lasso,
        Self::Coin,
        Self::Perfume,
        Self::MindControl,
        Self::Whistle,
        Self::Stone,
        Self::DecoyBoot,
        Self::BodyDecoy,
    ];
}

flank_world::tuning! {
    /// Something that a specialist can be ordered to do.
    Verb {
        /// What orders call it.
        name: Name = Name::fixed("verb"), Sound;
        /// What it does by itself.
        effect: VerbEffect = VerbEffect::None, Any;
        /// The actor's ability that it also uses, with its costs and hooks.
        ability: Option<Name> = None, Sound;
        /// The number in [`OrderKind::Custom`](crate::OrderKind::Custom) that asks for it.
        custom_kind: u32 = 0, 0..=1000;
        /// Whether it is aimed at an actor, and not at a place.
        needs_target: bool = false, Any;
        /// How far it can be aimed. With 0 it is used on the spot.
        range: f32 = 10.0, METRES;
        /// How far its effect reaches.
        radius: f32 = 0.0, METRES;
        /// How long its effect lasts.
        seconds: f32 = 5.0, SECONDS;
        /// The speed of its flight. With 0 it acts at once.
        throw_speed: f32 = 0.0, 0.0..=1000.0;
        /// How often it can be used. With 0 there is no limit.
        charges: u32 = 0, 0..=1_000_000;
        /// The time between uses.
        cooldown_seconds: f32 = 0.0, SECONDS;
    }
}

impl Verb {
    /// The usual tuning of an effect.
    pub fn of(effect: VerbEffect) -> Self {
        use VerbEffect::*;
        let (name, range, radius, seconds, throw_speed, charges) = match effect {
            None => return Self::default(),
            Lasso => ("lasso", 8.0, 0.0, 0.0, 30.0, 0),
            Coin => ("coin", 15.0, 7.0, 5.0, 25.0, 0),
            Perfume => ("perfume", 12.0, 3.0, 8.0, 25.0, 2),
            MindControl => ("mind_control", 12.0, 0.0, 20.0, 40.0, 1),
            Whistle => ("whistle", 0.0, 12.0, 4.0, 0.0, 0),
            Stone => ("stone", 14.0, 0.0, 4.0, 25.0, 0),
            DecoyBoot => ("decoy_boot", 8.0, 0.0, 6.0, 20.0, 2),
            BodyDecoy => ("body_decoy", 3.0, 0.0, 30.0, 10.0, 1),
        };
        Self {
            name: Name::fixed(name),
            effect,
            needs_target: matches!(effect, Lasso | MindControl | Stone),
            range,
            radius,
            seconds,
            throw_speed,
            charges,
            cooldown_seconds: if charges == 0 { 4.0 } else { 0.0 },
            ..Self::default()
        }
    }
}

flank_world::tuning! {
    /// How an actor carries out orders. One without this tuning has its defaults.
    SpecialistDefinition {
        /// Their verbs.
        verbs: Vec<Checked<Verb>> = VerbEffect::BUILT_IN.into_iter().flat_map(|effect| Checked::new(Verb::of(effect))).collect(), Sound;
        /// The time to turn to a target before a shot or a throw.
        aim_seconds: f32 = 0.15, SECONDS;
        /// How far they shoot, if the weapon does.
        attack_range: f32 = 25.0, METRES;
        /// Scales the damage of the shots that they are ordered to fire.
        damage_scale: f32 = 4.0, 0.0..=1000.0;
        /// How far they run to a victim or a body in a Showdown.
        rush_range: f32 = 8.0, METRES;
    }
}

/// A verb that is in the air, or lies where it fell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lure {
    /// What it is.
    pub verb: Checked<Verb>,
    /// Who used it.
    pub owner: Key,
    /// Whom it follows.
    pub target: Option<Key>,
    /// Where it set out.
    pub from: Vec3,
    /// Where it lands.
    pub position: Vec3,
    /// When it set out, and when it lands.
    pub flight: [u64; 2],
    /// When it is gone.
    pub until: u64,
    /// The guards who have fallen for it.
    pub fooled: Vec<Key>,
}

impl Lure {
    /// One that sets out at the first tick of its flight.
    pub fn new(
        verb: Checked<Verb>,
        order: &Order,
        [from, position]: [Vec3; 2],
        flight: [u64; 2],
    ) -> Self {
        let target = order.target.clone().filter(|_| verb.needs_target);
        Self {
            verb,
            owner: order.actor.clone(),
            target,
            from,
            position,
            flight,
            until: u64::MAX,
            fooled: Vec::new(),
        }
    }

    /// The highest point of a throw.
    #[doc(hidden)]
    pub fn apex(from: Vec3, to: Vec3) -> Vec3 {
        from.midpoint(to) + Vec3::Y * (from.distance(to) * 0.15)
    }

    /// Where it was some ticks before a tick began.
    pub fn place(&self, tick: u64, ticks_before: f32) -> Vec3 {
        let [first, last] = self.flight;
        let flown = tick.saturating_sub(first) as f32 - ticks_before;
        let share = (flown / last.saturating_sub(first).max(1) as f32).clamp(0.0, 1.0);
        let rise = Self::apex(self.from, self.position) - self.from.midpoint(self.position);
        self.from.lerp(self.position, share) + rise * (4.0 * share * (1.0 - share))
    }
}

/// With this an actor carries out orders in its own way. Without it, it has the defaults.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Specialist {}

impl Component for Specialist {
    const NAME: &'static str = "specialist";
    const IS_PASSIVE: bool = true;

    type Tuning = Checked<SpecialistDefinition>;
    type Visible = ();

    fn visible(&self) {}

    fn mimic(&mut self, (): ()) {}
}

register!(component Specialist);
