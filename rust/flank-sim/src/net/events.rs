//! Events, as a server tells them to its clients.

use flank_combat::{AimPhase, Damage};
use flank_core::{Key, Name};
use flank_world::{EXTENT, Figure, Stance, Zone};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    ActorId, AnyEvent, Cue, Event, Hit, Kernel, Noise, Shot, Step, Struck, Verdict, WeaponChange,
};

/// A point, to 4 mm.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Point(IVec3);

impl Point {
    fn of(point: Vec3) -> Self {
        Self((point * 256.0).round().as_ivec3())
    }

    fn get(self) -> Vec3 {
        (self.0.as_vec3() / 256.0).clamp(Vec3::splat(-2.0 * EXTENT), Vec3::splat(2.0 * EXTENT))
    }
}

/// A direction, to a degree, or none.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Heading([i8; 3]);

impl Heading {
    fn of(direction: Vec3) -> Self {
        Self(
            (direction.normalize_or_zero() * 127.0)
                .round()
                .to_array()
                .map(|axis| axis as i8),
        )
    }

    fn get(self) -> Vec3 {
        Vec3::from(self.0.map(f32::from)).normalize_or_zero()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct NetDamage {
    amount: f32,
    source: Option<u32>,
    zone: Zone,
    kind: Name,
    position: Point,
    direction: Heading,
}

#[derive(Serialize, Deserialize)]
pub(super) struct NetStep {
    position: Point,
    surface: Name,
    speed: f32,
}

impl NetStep {
    fn of(step: &Step) -> Self {
        Self {
            position: Point::of(step.position),
            surface: step.surface.clone(),
            speed: step.speed,
        }
    }

    fn get(&self) -> Step {
        Step {
            position: self.position.get(),
            surface: self.surface.clone(),
            speed: self.speed,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum NetStruck {
    Actor(u32, Zone),
    /// The low bytes of the hash of its key, and its surface.
    Body([u8; 4], Name),
}

#[derive(Serialize, Deserialize)]
pub(super) struct NetHit {
    pub target: NetStruck,
    position: Point,
    normal: Heading,
    damage: f32,
    lethal: bool,
}

/// A round, with all its pellets.
#[derive(Serialize, Deserialize)]
pub(super) struct NetShot {
    pub shooter: u32,
    pub weapon: Name,
    pub number: u64,
    secondary: bool,
    origin: Point,
    /// A point 30 m along it.
    direction: Point,
    /// Whether it left in an earlier tick, and has flown since.
    pub is_late: bool,
    pub impacts: Vec<NetHit>,
    /// With `None` a bullet ended at the last impact before it.
    ends: Vec<(u16, Option<Point>)>,
}

/// One event, or one shot with its hits. Actors go by their numbers.
#[derive(Serialize, Deserialize)]
pub(super) enum NetEvent {
    Refused(u32, Name, Name),
    Damaged(u32, NetDamage),
    Died(u32, NetDamage),
    Respawned(u32),
    Activated(u32, Name),
    Aim(u32, AimPhase),
    Stance(u32, Stance),
    Cover(u32, Option<Key>),
    Footstep(u32, NetStep),
    Jumped(u32, NetStep),
    Landed(u32, NetStep),
    Weapon(u32, Name, WeaponChange),
    Shot(NetShot),
    Noise(Option<u32>, Point, f32, crate::NoiseKind),
    PropDamaged(Key, NetDamage),
    PropBroken(Key, NetDamage),
    Cue(Cue),
    /// The figures that the server traced a shot against.
    Trace(u32, u64, Vec<(u32, Figure)>),
    Downed(u32, NetDamage),
    Plugin(AnyEvent),
    Component(u32, AnyEvent),
}

/// The hitboxes that one side traced a shot against. See [`ServerOptions::traces_shots`](super::ServerOptions::traces_shots).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotView {
    /// Who fired.
    pub shooter: ActorId,
    /// The shot's [`number`](Shot::number).
    pub number: u64,
    /// Whether it is the server's view, and not the client's.
    pub is_servers: bool,
    /// The actors near its line.
    pub figures: Vec<(ActorId, Figure)>,
}

/// How a server names actors.
pub(super) trait Numbers: Fn(Result<ActorId, &Key>) -> Option<u32> {}
impl<F: Fn(Result<ActorId, &Key>) -> Option<u32>> Numbers for F {}

pub(super) fn short(key: &Key) -> [u8; 4] {
    (key.digest() as u32).to_le_bytes()
}

impl NetEvent {
    /// Adds an event to a tick's list. A hit joins its shot.
    pub fn add(list: &mut Vec<Self>, event: &Event, numbers: &impl Numbers) {
        let number = |id: &ActorId| numbers(Ok(*id));
        match event {
            Event::Hit(hit) => {
                let target = match &hit.struck {
                    Struck::Actor(id, zone) => number(id).map(|it| NetStruck::Actor(it, *zone)),
                    Struck::Body(key, surface) => {
                        Some(NetStruck::Body(short(key), surface.clone()))
                    }
                };
                if let Some((shooter, target)) = number(&hit.shot.shooter).zip(target) {
                    Self::add_hit(list, shooter, target, hit);
                }
            }
            Event::BulletEnded(shot, end) => {
                let shooter = number(&shot.shooter);
                if let Some(net_shot) = shooter.and_then(|shooter| volley_of(list, shooter, shot)) {
                    Self::add_bullet_end(net_shot, Point::of(*end));
                }
            }
            other => list.extend(Self::of(other, numbers)),
        }
    }

    /// An event that stands by itself. One about an actor who has no number is not sent.
    fn of(event: &Event, numbers: &impl Numbers) -> Option<Self> {
        let number = |id: &ActorId| numbers(Ok(*id));
        let net_damage = |damage: &Damage| NetDamage {
            amount: damage.amount,
            source: damage.source.as_ref().and_then(|key| numbers(Err(key))),
            zone: damage.zone,
            kind: damage.kind.clone(),
            position: Point::of(damage.position),
            direction: Heading::of(damage.direction),
        };

        Some(match event {
            Event::Refused(id, action, reason) => {
                Self::Refused(number(id)?, action.clone(), Name::fixed(reason.as_str()))
            }
            Event::Vetoed(id, action, reason) => {
                Self::Refused(number(id)?, action.clone(), reason.clone())
            }
            Event::Damaged(id, damage) => Self::Damaged(number(id)?, net_damage(damage)),
            Event::Died(id, damage) => Self::Died(number(id)?, net_damage(damage)),
            Event::Respawned(id) => Self::Respawned(number(id)?),
            Event::Activated(id, ability) => Self::Activated(number(id)?, ability.clone()),
            Event::AimChanged(id, phase) => Self::Aim(number(id)?, *phase),
            Event::StanceChanged(id, stance) => Self::Stance(number(id)?, *stance),
            Event::CoverChanged(id, anchor) => Self::Cover(number(id)?, anchor.clone()),
            Event::Footstep(id, fall) => Self::Footstep(number(id)?, NetStep::of(fall)),
            Event::Jumped(id, fall) => Self::Jumped(number(id)?, NetStep::of(fall)),
            Event::Landed(id, fall) => Self::Landed(number(id)?, NetStep::of(fall)),
            Event::Weapon(id, weapon, change) => Self::Weapon(number(id)?, weapon.clone(), *change),
            Event::Noise(noise) => Self::Noise(
                noise.source.as_ref().and_then(number),
                Point::of(noise.position),
                noise.radius,
                noise.kind,
            ),
            Event::PropDamaged(key, damage) => Self::PropDamaged(key.clone(), net_damage(damage)),
            Event::PropBroken(key, damage) => Self::PropBroken(key.clone(), net_damage(damage)),
            Event::Cue(cue) => Self::Cue(cue.clone()),
            Event::Downed(id, damage) => Self::Downed(number(id)?, net_damage(damage)),
            Event::Plugin(event) => Self::Plugin(event.clone()),
            Event::Component(id, event) => Self::Component(number(id)?, event.clone()),
            Event::Fired(shot) => Self::Shot(NetShot::of(number(&shot.shooter)?, shot, false)),
            // These are part of their shot.
            Event::Hit(_) | Event::BulletEnded(..) => return None,
            // A client runs the movers itself.
            Event::MoverArrived(_) => return None,
        })
    }

    fn add_hit(list: &mut Vec<Self>, shooter: u32, target: NetStruck, hit: &Hit) {
        if volley_of(list, shooter, &hit.shot).is_none() {
            list.push(Self::Shot(NetShot::of(shooter, &hit.shot, true)));
        }
        if let Some(net_shot) = volley_of(list, shooter, &hit.shot) {
            net_shot.impacts.push(NetHit {
                target,
                position: Point::of(hit.position),
                normal: Heading::of(hit.normal),
                damage: hit.damage,
                lethal: hit.lethal,
            });
        }
    }

    fn add_bullet_end(net_shot: &mut NetShot, end: Point) {
        let last = net_shot.impacts.last();
        let is_apart = last.is_none_or(|last| last.position.0 != end.0);
        let hits = net_shot.impacts.len() as u16;
        net_shot.ends.push((hits, is_apart.then_some(end)));
    }

    /// Whether a client must hear of it however late.
    pub fn is_lasting(&self) -> bool {
        if let Self::Plugin(event) | Self::Component(_, event) = self {
            return event.value.is_lasting();
        }
        matches!(
            self,
            Self::Died(..) | Self::Downed(..) | Self::Respawned(_) | Self::PropBroken(..)
        )
    }

    /// What those outside its audience are told in its place. Everyone learns of a death, but not where it was.
    pub fn redacted(&self, sim: &Kernel) -> Option<Self> {
        let nowhere = |net_damage: &NetDamage| NetDamage {
            position: Point::of(Vec3::ZERO),
            direction: Heading::of(Vec3::ZERO),
            ..net_damage.clone()
        };
        match self {
            Self::Died(number, net_damage) => Some(Self::Died(*number, nowhere(net_damage))),
            Self::Downed(number, net_damage) => Some(Self::Downed(*number, nowhere(net_damage))),
            Self::Plugin(event) => event.value.redacted(sim).map(Self::Plugin),
            Self::Component(number, event) => {
                Some(Self::Component(*number, event.value.redacted(sim)?))
            }
            _ => None,
        }
    }

    /// Who hears of it. `earshot` says how far the tick's noise at a place carries.
    pub fn audience(
        &self,
        sim: &Kernel,
        numbers: &impl Numbers,
        earshot: impl Fn(Vec3) -> f32,
    ) -> Recipients {
        let watchers = |number: &u32| Recipients::Watchers(*number, None);
        let number = |key: Option<&Key>| numbers(Err(key?));
        let custom = |event: &AnyEvent, usual| match event.value.audience(sim) {
            crate::Audience::Usual => usual,
            crate::Audience::Nobody => Recipients::Nobody,
            crate::Audience::Watchers(actor, other) => number(Some(actor))
                .map_or(Recipients::All, |actor| {
                    Recipients::Watchers(actor, number(other))
                }),
            crate::Audience::Witnesses(position, actor) => Recipients::Witnesses {
                position,
                earshot: earshot(position),
                actor: number(actor),
            },
        };
        match self {
            Self::Respawned(_) | Self::PropBroken(..) => Recipients::All,
            Self::Plugin(event) => custom(event, Recipients::All),
            Self::Component(number, event) => custom(event, watchers(number)),
            Self::Refused(number, ..) | Self::Trace(number, ..) => Recipients::Player(*number),
            Self::Damaged(number, net_damage)
            | Self::Died(number, net_damage)
            | Self::Downed(number, net_damage) => Recipients::Watchers(*number, net_damage.source),
            Self::Footstep(number, step) => Recipients::Footstep(*number, step.position.get()),
            Self::Noise(source, position, radius, _) => {
                Recipients::Noise(*source, position.get(), *radius)
            }
            Self::PropDamaged(_, net_damage) => {
                Recipients::Near(net_damage.position.get(), net_damage.source)
            }
            Self::Cue(cue) => cue
                .actor
                .as_ref()
                .and_then(|key| numbers(Err(key)))
                .as_ref()
                .map_or(Recipients::All, watchers),
            Self::Shot(net_shot) => {
                let victim = net_shot
                    .impacts
                    .iter()
                    .find_map(|impact| match impact.target {
                        NetStruck::Actor(number, _) => Some(number),
                        NetStruck::Body(..) => None,
                    });
                Recipients::Watchers(net_shot.shooter, victim)
            }
            Self::Activated(number, _)
            | Self::Aim(number, _)
            | Self::Stance(number, _)
            | Self::Cover(number, _)
            | Self::Jumped(number, _)
            | Self::Landed(number, _)
            | Self::Weapon(number, ..) => watchers(number),
        }
    }

    /// The event that it tells of. For a shot that is its `Fired`.
    pub fn event(&self, actor: &impl Fn(u32) -> Option<(ActorId, Key)>) -> Option<Event> {
        let id = |number: &u32| Some(actor(*number)?.0);
        let damage = |net_damage: &NetDamage| {
            let mut damage = Damage::new(net_damage.amount);
            (damage.source, damage.zone, damage.kind) = (
                net_damage.source.and_then(actor).map(|(_, key)| key),
                net_damage.zone,
                net_damage.kind.clone(),
            );
            (damage.position, damage.direction) =
                (net_damage.position.get(), net_damage.direction.get());
            damage
        };
        Some(match self {
            Self::Refused(number, action, reason) => {
                Event::Vetoed(id(number)?, action.clone(), reason.clone())
            }
            Self::Damaged(number, net_damage) => Event::Damaged(id(number)?, damage(net_damage)),
            Self::Died(number, net_damage) => Event::Died(id(number)?, damage(net_damage)),
            Self::Respawned(number) => Event::Respawned(id(number)?),
            Self::Activated(number, ability) => Event::Activated(id(number)?, ability.clone()),
            Self::Aim(number, phase) => Event::AimChanged(id(number)?, *phase),
            Self::Stance(number, stance) => Event::StanceChanged(id(number)?, *stance),
            Self::Cover(number, anchor) => Event::CoverChanged(id(number)?, anchor.clone()),
            Self::Footstep(number, step) => Event::Footstep(id(number)?, step.get()),
            Self::Jumped(number, step) => Event::Jumped(id(number)?, step.get()),
            Self::Landed(number, step) => Event::Landed(id(number)?, step.get()),
            Self::Weapon(number, weapon, change) => {
                Event::Weapon(id(number)?, weapon.clone(), *change)
            }
            Self::Noise(source, position, radius, kind) => Event::Noise(Noise {
                kind: *kind,
                position: position.get(),
                radius: *radius,
                source: source.as_ref().and_then(id),
            }),
            Self::PropDamaged(key, net_damage) => {
                Event::PropDamaged(key.clone(), damage(net_damage))
            }
            Self::PropBroken(key, net_damage) => Event::PropBroken(key.clone(), damage(net_damage)),
            Self::Cue(cue) => Event::Cue(cue.clone()),
            Self::Downed(number, net_damage) => Event::Downed(id(number)?, damage(net_damage)),
            Self::Plugin(event) => Event::Plugin(event.clone()),
            Self::Component(number, event) => Event::Component(id(number)?, event.clone()),
            Self::Shot(net_shot) => Event::Fired(Shot {
                shooter: id(&net_shot.shooter)?,
                weapon: net_shot.weapon.clone(),
                number: net_shot.number,
                secondary: net_shot.secondary,
                origin: net_shot.origin.get(),
                direction: net_shot.direction.get().normalize_or(Vec3::NEG_Z),
            }),
            Self::Trace(..) => return None,
        })
    }
}

fn volley_of<'a>(list: &'a mut [NetEvent], shooter: u32, shot: &Shot) -> Option<&'a mut NetShot> {
    list.iter_mut().rev().find_map(|net_event| match net_event {
        NetEvent::Shot(net_shot)
            if (net_shot.shooter, net_shot.number) == (shooter, shot.number)
                && net_shot.weapon == shot.weapon =>
        {
            Some(net_shot)
        }
        _ => None,
    })
}

impl NetHit {
    pub fn hit(&self, shot: &Shot, struck: Struck, impulse: f32, verdict: Verdict) -> Hit {
        let position = self.position.get();
        let impulse = (position - shot.origin).normalize_or(shot.direction) * impulse;
        Hit {
            shot: shot.clone(),
            struck,
            position,
            normal: self.normal.get(),
            damage: self.damage,
            impulse,
            lethal: self.lethal,
            verdict,
        }
    }
}

impl NetShot {
    fn of(shooter: u32, shot: &Shot, is_late: bool) -> Self {
        Self {
            shooter,
            weapon: shot.weapon.clone(),
            number: shot.number,
            secondary: shot.secondary,
            origin: Point::of(shot.origin),
            direction: Point::of(shot.direction * 30.0),
            is_late,
            impacts: Vec::new(),
            ends: Vec::new(),
        }
    }

    /// Where each bullet ended.
    pub fn ends(&self) -> impl Iterator<Item = Vec3> {
        let last = |impacts: u16| {
            Some(
                self.impacts
                    .get(usize::from(impacts).checked_sub(1)?)?
                    .position,
            )
        };
        self.ends
            .iter()
            .filter_map(move |(impacts, end)| end.or_else(|| last(*impacts)).map(Point::get))
    }
}

/// Which clients hear of an event.
#[derive(Clone, Copy)]
pub(super) enum Recipients {
    All,
    Nobody,
    /// The player of an actor.
    Player(u32),
    /// Those who are sent an actor, and the player of another.
    Watchers(u32, Option<u32>),
    /// Those who are sent an actor and are within earshot. Its own player predicts these two.
    Footstep(u32, Vec3),
    Noise(Option<u32>, Vec3, f32),

    /// Those who can see a place or are within earshot of it, and the player of an actor.
    Witnesses {
        position: Vec3,
        earshot: f32,
        actor: Option<u32>,
    },
    /// Those near a point, and the player of an actor.
    Near(Vec3, Option<u32>),
}

impl Recipients {
    /// How far a footstep is sent, in metres.
    pub const FOOTSTEPS: f32 = 50.0;
}
