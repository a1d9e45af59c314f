//! A blow at whoever is in an arc ahead. Every actor can deal one.

use flank_combat::Damage;
use flank_core::limits::{self, SECONDS};
use flank_core::{Invalid, Key, Name, Refusal, Timer};
use flank_sim::{
    Act, Actor, ActorId, Change, Command, Component, CustomEvent, Delays, Kernel, Status, Tag,
    Turn, TurnWorld, register,
};
use flank_world::tuning::{Any, METRES, Sound};
use flank_world::{Figure, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{device_damage, refusal};

/// A blow reaches this far over the striker's head and under their feet, in metres.
const VERTICAL_REACH: f32 = 0.7;
/// One who stands higher is struck this far over their feet, so that the edge under them is not in the way.
const SHIN: f32 = 0.2;

flank_world::tuning! {
    /// A blow in close combat. One who lacks this strikes with these defaults.
    StrikeDefinition {
        /// What it does to each whom it meets.
        damage: f32 = 45.0, 0.0..=1e6;
        /// What hits report as their kind of damage.
        damage_type: Name = Name::fixed("melee"), Sound;
        /// Armor that it ignores.
        armor_piercing: f32 = 0.0, 0.0..=1e6;
        /// From the striker's middle to the other's body.
        reach: f32 = 1.5, 0.1..=20.0;
        /// From one end of the arc to the other.
        arc_degrees: f32 = 100.0, 1.0..=360.0;
        /// The most whom one blow meets, the nearest first.
        max_targets: u32 = 3, 1..=64;
        /// Whether it passes over those who are not hostile.
        spares_allies: bool = false, Any;
        /// From the press to the blow.
        windup_seconds: f32 = 0.15, SECONDS;
        /// From the blow until the hands are free.
        recovery_seconds: f32 = 0.35, SECONDS;
        /// The speed at which it throws the other back.
        knockback: f32 = 4.0, 0.0..=100.0;
        /// How far a blow that meets something is heard.
        noise_radius: f32 = 6.0, METRES;
    }
}

/// What a blow reports, as an [`Event::Component`](flank_sim::Event::Component) of the striker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum StrikeEvent {
    /// The windup has begun.
    Began,
    /// The blow falls now.
    Swung,
    /// It has met this actor, or with `None` the level, at a point.
    Hit(Option<Key>, Vec3),
}

impl CustomEvent for StrikeEvent {
    const NAME: &'static str = "strike";
}

register!(event StrikeEvent);

/// A blow that is under way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Striker {
    is_striking: bool,
    has_swung: bool,
    timer: Timer,
    /// How far the striker's picture trailed at the press.
    delays: Delays,
}

impl Component for Striker {
    const NAME: &'static str = "strike";
    const TAGS: &'static [Tag<Self>] = &[("state.striking", |it, _| it.is_striking)];

    type Tuning = StrikeDefinition;
    type Visible = bool;

    fn step(&mut self, tuning: &StrikeDefinition, turn: &mut Turn, world: TurnWorld) {
        self.timer.step(world.clock.rate);
        self.is_striking &= turn.actor.can_act();
        if !self.is_striking || self.timer.is_running() {
            return;
        }
        if std::mem::replace(&mut self.has_swung, true) {
            self.is_striking = false;
        } else {
            self.timer.extend(tuning.recovery_seconds);
            turn.raise(StrikeEvent::Swung);
        }
    }

    fn status(&self, _: &StrikeDefinition) -> Status {
        if self.is_striking {
            Status::HANDS_FULL
        } else {
            Status::empty()
        }
    }

    fn visible(&self) -> bool {
        self.is_striking
    }

    fn mimic(&mut self, is_striking: bool) {
        self.is_striking = is_striking;
    }

    fn validate(&self) -> Result<(), Invalid> {
        limits::range("others_delay", self.delays.others, 0.0..=1e6)?;
        limits::range("view_delay", self.delays.own, 0.0..=1.0)
    }
}

register!(component Striker);

impl Striker {
    /// From the press until the hands are free.
    pub fn is_striking(&self) -> bool {
        self.is_striking
    }
}

pub(crate) fn check(actor: &Actor) -> Result<(), Refusal> {
    actor.check_hands(Act::Strike).and(actor.able())?;
    let is_harmless = actor.definition().tuning_or_default::<Striker>().damage == 0.0;
    if is_harmless {
        Err(refusal::NO_COMPONENT)
    } else {
        Ok(())
    }
}

pub(crate) fn begin(sim: &mut Kernel, id: ActorId) {
    let Some(actor) = sim.actors.get_mut(id) else {
        return;
    };
    *actor.component_mut() = Striker {
        is_striking: true,
        has_swung: false,
        timer: Timer::new(
            actor
                .definition()
                .tuning_or_default::<Striker>()
                .windup_seconds,
        ),
        delays: actor.intent().delays(),
    };
    actor.put_down_work(id, &mut sim.events);
    report(sim, id, StrikeEvent::Began);
}

fn report(sim: &mut Kernel, id: ActorId, event: StrikeEvent) {
    sim.events
        .push(flank_sim::Event::Component(id, event.into()));
}

/// The point at which a blow meets a body of some radius, if that is in its arc.
fn contact(sim: &Kernel, striker: &Actor, other: &Figure, radius: f32) -> Option<Vec3> {
    let tuning = striker.definition().tuning_or_default::<Striker>();
    let own = striker.figure();
    let (direction, distance) = (other.feet - own.feet).with_y(0.0).normalize_and_length();
    let eye = own.eye();
    let height =
        (eye.y * 0.85 + own.feet.y * 0.15).clamp(other.feet.y, other.feet.y + other.height * 0.8);
    let is_level =
        (own.feet.y - VERTICAL_REACH..=own.feet.y + own.height + VERTICAL_REACH).contains(&height);
    if !is_level || distance - radius > tuning.reach {
        return None;
    }
    let ahead = turn(Vec3::NEG_Z, striker.intent().look().x);
    let aside = libm::acosf(ahead.dot(direction).clamp(-1.0, 1.0)) - libm::atan2f(radius, distance);
    let middle = other
        .feet
        .with_y(height.max(other.feet.y + SHIN.min(other.height)));
    let raised = eye.with_y(eye.y.max(middle.y));
    let is_clear = |from, to| {
        sim.level
            .is_line_clear(from, to, sim.settings.movement_mask)
    };
    (aside.to_degrees() <= tuning.arc_degrees * 0.5
        && (raised == eye || is_clear(eye, raised))
        && is_clear(raised, middle))
    .then(|| middle - direction * radius.min(distance))
}

/// Whether a blow that fell now would meet an actor.
pub fn can_strike(sim: &Kernel, striker: &Actor, other: &Actor) -> bool {
    contact(
        sim,
        striker,
        &other.figure(),
        other.definition().body().radius,
    )
    .is_some()
}

/// Those whom a blow meets, as the striker's player saw them, each with the point.
fn victims(sim: &Kernel, id: ActorId, striker: &Actor) -> Vec<(ActorId, Vec3)> {
    /// Nobody was further than this from where they are now, in the time that can be rewound.
    const REWOUND: f32 = 10.0;
    let tuning = striker.definition().tuning_or_default::<Striker>();
    let delays = striker
        .component::<Striker>()
        .map(|it| it.delays)
        .unwrap_or_default();
    let team = striker.definition().team;
    let feet = striker.position();
    let others = sim.actors().filter(|(other, _, actor)| {
        actor.position().distance(feet) < tuning.reach + REWOUND
            && *other != id
            && actor.is_alive()
            && (!tuning.spares_allies || sim.settings.is_hostile(team, actor.definition().team))
    });
    let met = others.filter_map(|(other, _, actor)| {
        let figure = sim.figure_as_seen(other, delays)?;
        Some((
            other,
            contact(sim, striker, &figure, actor.definition().body().radius)?,
        ))
    });
    let mut met: Vec<_> = met.collect();
    met.sort_by_key(|(_, point)| point.distance(feet).to_bits());
    met.truncate(tuning.max_targets as usize);
    met
}

/// On the server: deals the blow that an actor has just swung.
pub(crate) fn land(sim: &mut Kernel, id: ActorId) {
    let Some(striker) = sim.actor(id) else {
        return;
    };
    let definition = striker.definition().clone();
    let tuning = definition.tuning_or_default::<Striker>();
    let (feet, eye, look) = (
        striker.position(),
        striker.figure().eye(),
        striker.look_direction(),
    );
    let victims = victims(sim, id, striker);
    let source = sim.key_of(id);
    let damage_at = |point: Vec3| {
        let mut damage = Damage::new(tuning.damage);
        damage.piercing = tuning.armor_piercing;
        damage.kind = tuning.damage_type.clone();
        damage.source = Some(source.clone());
        damage.position = point;
        damage.direction = (point - feet).with_y(0.0).normalize_or(look);
        damage
    };
    for &(victim, point) in &victims {
        let key = sim.key_of(victim);
        report(sim, id, StrikeEvent::Hit(Some(key.clone()), point));
        let damage = sim.handicapped(damage_at(point), victim);
        let push = Change::Impulse(damage.direction * tuning.knockback);
        if sim.may_hurt(Some(&source), victim)
            && sim.hurt(victim, damage, 0.0) > 0.0
            && tuning.knockback > 0.0
        {
            // One who has no motor stays where they are.
            _ = sim.enact(Command::Actor(key, push));
        }
    }
    let wall = sim.cast_ray(eye, eye + look * tuning.reach, sim.settings.bullet_mask);
    let wall = wall.filter(|_| victims.is_empty());
    if let Some(wall) = &wall {
        report(sim, id, StrikeEvent::Hit(None, wall.position));
        sim.hurt_prop(&wall.body, || damage_at(wall.position));
        device_damage::hurt_barrier(sim, &wall.body, || damage_at(wall.position));
    }
    if wall.is_some() || !victims.is_empty() {
        sim.make_noise(eye, tuning.noise_radius, Some(id));
    }
}
