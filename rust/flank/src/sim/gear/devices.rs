//! Gadgets in the level: they fly, come to rest, wait out their window and go off.

use flank_combat::{
    Activation, Contact, Delivery, Flight, Gadget, GadgetEffectKind, OccurrenceKind,
};
use flank_core::{Checked, Invalid, Key, TickRate};
use flank_world::{BodyDefinition, BodyId, EXTENT, Pose, Shape, check_point};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::foresight::Foresight;
use super::{ROOM, Sim};
use crate::actor::gear::Spot;
use crate::{Actor, ActorId};

/// Of the key of a barrier's body.
pub(super) const PREFIX: &str = "#barrier.";
pub(super) const BARRIER_THICKNESS: f32 = 0.08;
/// How long a flight can last.
const FLIGHT_SECONDS: f32 = 20.0;
/// How often in a second one that lasts has its effects.
const PULSES: f32 = 5.0;

/// A gadget in the level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Device {
    pub(crate) id: u64,
    pub(super) gadget: Checked<Gadget>,
    pub(super) owner: Option<Key>,
    pub(super) team: i32,
    pub(crate) flight: Option<Flight>,
    /// Where it rests, or else which way it faces.
    pub(super) spot: Spot,
    /// When its window ends, once that is known.
    pub(super) due: Option<u64>,
    pub(super) until: u64,
    pub(super) health: f32,
    pub(super) disabled_until: u64,
    pub(super) is_working: bool,
    #[serde(skip)]
    pub(super) foresight: Foresight,
    /// The body that it is in this level, if it is a barrier.
    #[serde(skip)]
    pub(super) barrier: Option<BodyId>,
}

impl Device {
    /// What tells it from the others, the same on every machine.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Its tuning.
    pub fn gadget(&self) -> &Checked<Gadget> {
        &self.gadget
    }

    /// Who used it.
    pub fn owner(&self) -> Option<&Key> {
        self.owner.as_ref()
    }

    /// Whose it is.
    pub fn team(&self) -> i32 {
        self.team
    }

    /// Whether it is in the air.
    pub fn is_flying(&self) -> bool {
        self.flight.is_some()
    }

    /// Whether it is stopped at a tick.
    pub fn is_disabled(&self, tick: u64) -> bool {
        tick < self.disabled_until
    }

    /// Whether its window is over at a tick, and it is not stopped.
    pub fn is_armed(&self, tick: u64) -> bool {
        (self.is_working || self.due.is_some_and(|due| due <= tick)) && !self.is_disabled(tick)
    }

    pub(super) fn set_due(&mut self, due: u64) {
        self.due = Some(due);
    }

    /// The key of its body, if it is a barrier.
    pub(super) fn key(&self) -> Key {
        format!("{PREFIX}{:x}", self.id).into()
    }

    /// From a barrier's foot to the middle of its body.
    pub(super) fn barrier_offset(&self) -> Pose {
        let wall = self.gadget.effect(GadgetEffectKind::Barrier);
        Pose::at(Vec3::Y * wall.map_or(0.0, |wall| wall.height * 0.5))
    }

    /// Takes over what riding has changed in a later state of the same gadget. Clients work that out themselves.
    pub(crate) fn ride_as(&mut self, later: &Self) {
        if self.spot.support.is_some() && self.spot.support == later.spot.support {
            (self.spot.pose, self.spot.sill) = (later.spot.pose, later.spot.sill);
        }
    }

    pub(crate) fn check_stored(&self) -> Result<(), Invalid> {
        self.flight.iter().try_for_each(check_flight)?;
        self.spot.check_stored()
    }
}

pub(super) fn check_flight(flight: &Flight) -> Result<(), Invalid> {
    flank_core::limits::range("gravity", flight.gravity, 0.0..=1000.0)?;
    check_point("position", flight.from).and(check_point("velocity", flight.velocity))
}

/// A pose on a surface that faces along `ahead` as far as it can. On a wall it faces up.
pub(super) fn lying(position: Vec3, normal: Vec3, ahead: Vec3) -> Pose {
    let front = if normal.y.abs() < 0.5 { Vec3::Y } else { ahead };
    let back = (-front)
        .reject_from_normalized(normal)
        .try_normalize()
        .unwrap_or_else(|| normal.any_orthonormal_vector());
    Pose {
        position,
        rotation: Quat::from_mat3(&glam::Mat3::from_cols(normal.cross(back), normal, back))
            .normalize(),
    }
}

/// The ticks for which it has flown, less `before`, as seconds.
pub(super) fn age_before(flight: &Flight, tick: u64, before: f32, rate: TickRate) -> f32 {
    (flight.age(tick, rate) - before * rate.dt()).max(0.0)
}

impl Sim {
    /// The gadgets in the level, oldest first.
    pub fn devices(&self) -> impl Iterator<Item = &Device> {
        self.works
            .devices
            .iter()
            .filter(|device| !device.foresight.is_spent)
    }

    /// Where a gadget was from 0 to 1 tick ago. Its Y is the normal of what it rests on.
    pub fn device_pose(&self, device: &Device, ticks_before: f32) -> Pose {
        let carrier = device
            .owner
            .as_ref()
            .filter(|_| device.gadget.delivery == Delivery::Carried)
            .and_then(|key| self.find_actor(key));
        match (device.flight, carrier) {
            (Some(flight), _) => Pose {
                position: flight.at(age_before(
                    &flight,
                    self.tick,
                    ticks_before,
                    self.settings.tick_rate,
                )),
                ..device.spot.pose
            },
            (_, Some((_, actor))) => {
                let figure = actor.figure_before(ticks_before);
                Pose::at(figure.feet + Vec3::Y * (figure.height * 0.6)).turned(figure.yaw)
            }
            _ => self.pose_before(
                self.spot_pose(&device.spot),
                device.spot.host.as_ref(),
                ticks_before,
            ),
        }
    }

    /// Where its effects start, a little off its surface.
    pub(crate) fn heart(&self, device: &Device) -> Vec3 {
        let (pose, is_loose) = (
            self.device_pose(device, 0.0),
            device.is_flying() || device.gadget.delivery == Delivery::Carried,
        );
        pose.to_world(Vec3::Y * if is_loose { 0.0 } else { 0.1 })
    }

    pub(super) fn spot_at(&self, contact: Contact, ahead: Vec3) -> Spot {
        let mut spot = Spot {
            pose: lying(contact.point, contact.normal, ahead),
            ..Spot::default()
        };
        spot.rest_on(self.support_on(contact.body, spot.pose));
        spot
    }

    /// Adds a gadget that flies, or else is in place. `lit` is the end of a fuse that burns already.
    pub(super) fn add_device(
        &mut self,
        id: u64,
        gadget: Checked<Gadget>,
        (owner, team): (Option<Key>, i32),
        spot: Spot,
        flight: Option<Flight>,
        lit: Option<u64>,
    ) {
        let (clock, guessed) = (self.clock(), self.is_client.then_some(self.tick));
        if self.works.devices.iter().any(|device| device.id == id) {
            return;
        }
        if self.works.devices.len() >= ROOM {
            self.remove_device(0);
        }
        let fuse = (gadget.activation == Activation::Fuse)
            .then(|| clock.after(gadget.counterplay_seconds));
        let mut device = Device {
            id,
            owner,
            team,
            flight,
            spot,
            due: lit.or(fuse),
            until: clock.after(FLIGHT_SECONDS),
            health: gadget.health,
            disabled_until: 0,
            is_working: false,
            foresight: Foresight::thrown_at(guessed),
            barrier: None,
            gadget,
        };
        if flight.is_none() {
            self.come_to_rest(&mut device);
        }
        self.works.devices.push(device);
    }

    pub(super) fn remove_device(&mut self, at: usize) -> Device {
        let device = self.works.devices.remove(at);
        if device.gadget.has(GadgetEffectKind::Barrier) {
            self.level.remove(&device.key());
        }
        device
    }

    pub(super) fn match_barrier(&mut self, at: usize) {
        let device = &self.works.devices[at];
        if let Some(wall) = device
            .gadget
            .effect(GadgetEffectKind::Barrier)
            .filter(|_| device.is_working)
        {
            let shape = Shape::Box(Vec3::new(wall.width, wall.height, BARRIER_THICKNESS));
            let offset = device.barrier_offset();
            let mut body = BodyDefinition::new(shape, self.spot_pose(&device.spot).then(&offset));
            body.layers = u32::MAX;
            let support = device.spot.support.as_ref();
            body.mount = support.and_then(|support| self.mount_of(support));
            if let Some(mount) = &mut body.mount {
                mount.offset = mount.offset.then(&offset);
                body.pose = self.movers.carry(mount).unwrap_or(body.pose);
            }
            // Only a pose at the edge of the world is refused.
            let id = self.level.insert(device.key(), body.made_of(&wall.surface));
            self.works.devices[at].barrier = id.ok();
        }
    }

    fn come_to_rest(&self, device: &mut Device) {
        let (clock, life) = (self.clock(), device.gadget.lifetime_seconds);
        device.flight = None;
        device
            .due
            .get_or_insert(clock.after(device.gadget.counterplay_seconds));
        device.until = if life > 0.0 {
            clock.after(life)
        } else {
            u64::MAX
        };
    }

    /// Flies a gadget through a tick, against the level. Says whether it met something.
    pub(super) fn fly(&self, device: &mut Device, tick: u64) -> bool {
        let rate = self.settings.tick_rate;
        let Some(flight) = device.flight else {
            return false;
        };
        let [from, to] = flight.ends(tick, rate);
        let Some(hit) = self.sweep_throw(from, to, tick) else {
            return false;
        };
        device.flight = flight
            .rebound(hit.contact, hit.velocity, device.gadget.bounce, tick, rate)
            .filter(|_| device.gadget.delivery == Delivery::Throw);
        if device.flight.is_none() {
            device.spot = self.spot_at(hit.contact, device.spot.pose.rotation * Vec3::NEG_Z);
            // A client and a preview fly through ticks in which the body was elsewhere.
            if let Some(support) = device.spot.support.as_mut() {
                support.body_pose = hit.body_pose;
            }
            self.come_to_rest(device);
        }
        true
    }

    /// Where the gadget of this index would be, 0.1 s apart, if an actor threw it in the next tick.
    pub fn throw_preview(&self, id: ActorId, index: usize) -> Option<[Vec3; 16]> {
        let actor = self.actors.get(id)?;
        let gadget = actor
            .gadgets()
            .get(index)
            .filter(|gadget| gadget.is_thrown())?;
        let (rate, mut tick) = (self.settings.tick_rate, self.tick);
        let mut flight = self.throw_of(actor, gadget);
        let drift = self.floor_velocity(actor);
        flight.velocity += drift;
        let mut device = Device {
            id: 0,
            gadget: gadget.clone(),
            owner: None,
            team: 0,
            flight: Some(flight),
            spot: Spot::default(),
            due: None,
            until: 0,
            health: 0.0,
            disabled_until: 0,
            is_working: false,
            foresight: Foresight::default(),
            barrier: None,
        };
        Some(std::array::from_fn(|point| {
            let ticks = point as f32 * rate.per_second() as f32 / 10.0;
            while tick < self.tick.saturating_add(ticks.ceil() as u64) {
                self.fly(&mut device, tick);
                tick += 1;
            }
            // On a moving floor, the arc is the one that the thrower will see.
            match device.flight {
                Some(flight) => {
                    flight.at(age_before(&flight, tick, ticks.ceil() - ticks, rate))
                        - drift * (ticks * rate.dt())
                }
                None => self.spot_pose(&device.spot).position,
            }
        }))
    }

    /// Stops a sticking gadget at the first person in its way.
    fn stick_to_actor(&self, device: &mut Device) -> Option<ActorId> {
        let gadget = &device.gadget;
        let flight = device.flight.filter(|_| {
            gadget.delivery == Delivery::Stick && gadget.activation == Activation::Delay
        })?;
        let (ray, length) = flight.stretch(self.tick, self.settings.tick_rate);
        let reach = self
            .level
            .cast(&ray, length, self.settings.bullet_mask)
            .map_or(length, |wall| wall.distance);
        let owner = device.owner.as_ref().and_then(|key| self.actors.id(key));
        let (victim, distance, ..) = self.first_actor(
            |id, actor: &Actor| Some(id) != owner && !actor.is_down(),
            &ray,
            reach,
            Default::default(),
        )?;
        device.spot.pose.position = ray.at(distance);
        self.come_to_rest(device);
        Some(victim)
    }

    pub(super) fn step_devices(&mut self) {
        let mut at = 0;
        while let Some(mut device) = self.works.devices.get(at).cloned() {
            let victim = self.stick_to_actor(&mut device);
            self.fly_aloud(&mut device, self.tick);
            let is_pulse = self.clock().is_turn(0, self.clock().interval(PULSES));
            let has_new_floor = is_pulse && self.check_footing(&mut device);
            let is_lost = device.gadget.delivery == Delivery::Carried
                && device.owner.as_ref().is_some_and(|key| {
                    self.find_actor(key)
                        .is_none_or(|(_, owner)| owner.is_down())
                });
            let is_over = is_lost
                || self.tick >= device.until
                || self.heart(&device).abs().max_element() > EXTENT * 0.5;
            let is_due = !is_over
                && device.due.is_some_and(|due| due <= self.tick)
                && !device.is_disabled(self.tick);
            let (fires, stays) = match device.gadget.activation {
                Activation::Lasting => (is_due && (is_pulse || !device.is_working), true),
                Activation::Proximity => (
                    is_due && self.is_tripped(&device),
                    device.gadget.repeat_seconds > 0.0,
                ),
                _ => (is_due, false),
            };
            let is_news =
                fires && (device.gadget.activation != Activation::Lasting || !device.is_working);
            if fires && device.gadget.activation == Activation::Proximity {
                device.due = Some(self.clock().after(device.gadget.repeat_seconds));
            }
            device.is_working |= fires;
            self.works.devices[at] = device.clone();
            if is_over || (fires && !stays) {
                self.remove_device(at);
            } else {
                if is_news || has_new_floor {
                    self.match_barrier(at);
                }
                at += 1;
            }
            if fires {
                // Its effects can destroy others, before it in the list too.
                let rest: Vec<u64> = if is_news || device.gadget.has(GadgetEffectKind::Blast) {
                    self.works.devices[..at].iter().map(Device::id).collect()
                } else {
                    Vec::new()
                };
                self.go_off(&device, victim, is_news);
                at -= rest
                    .iter()
                    .filter(|id| self.works.devices.iter().all(|device| device.id != **id))
                    .count();
            }
        }
    }

    pub(super) fn fly_aloud(&mut self, device: &mut Device, tick: u64) {
        if self.fly(device, tick) && tick == self.tick {
            self.occur(
                OccurrenceKind::Bounced
                    .at(self.heart(device))
                    .named(&device.gadget.name),
            );
        }
    }

    pub(super) fn announce(&mut self, device: &Device) {
        let gadget = &device.gadget;
        self.occur(
            OccurrenceKind::WentOff
                .at(self.heart(device))
                .by(device.owner.clone())
                .named(&gadget.name)
                .of(gadget.radius),
        );
    }
}
