//! Gadgets in the level: they fly, come to rest, wait out their window and go off.

use flank_combat::{Activation, Contact, Delivery, Flight, Gadget, GadgetEffectKind};
use flank_core::{Checked, Invalid, Key, TickRate};
use flank_sim::{Actor, ActorId, Kernel};
use flank_world::{BodyDefinition, BodyId, EXTENT, Pose, Shape, check_point};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::prediction::Prediction;
use crate::actor::Spot;
use crate::projectiles::ROOM;
use crate::{DeviceQueries, GearEventKind, GearQueries, GearState, effects, gadget_use, resting};

/// Of the key of a barrier's body.
pub(crate) const PREFIX: &str = "#barrier.";
pub(crate) const BARRIER_THICKNESS: f32 = 0.08;
/// How long a flight can last.
const FLIGHT_SECONDS: f32 = 20.0;
/// How often in a second one that lasts has its effects.
const PULSES: f32 = 5.0;

/// A gadget in the level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Device {
    pub(crate) id: u64,
    pub(crate) gadget: Checked<Gadget>,
    pub(crate) owner: Option<Key>,
    pub(crate) team: i32,
    pub(crate) flight: Option<Flight>,
    /// Where it rests, or else which way it faces.
    pub(crate) spot: Spot,
    /// When its window ends, once that is known.
    pub(crate) due: Option<u64>,
    pub(crate) until: u64,
    pub(crate) health: f32,
    pub(crate) disabled_until: u64,
    pub(crate) is_working: bool,
    #[serde(skip)]
    pub(crate) prediction: Prediction,
    /// The body that it is in this level, if it is a barrier.
    #[serde(skip)]
    pub(crate) barrier: Option<BodyId>,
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

    pub(crate) fn set_due(&mut self, due: u64) {
        self.due = Some(due);
    }

    /// The key of its body, if it is a barrier.
    pub(crate) fn key(&self) -> Key {
        format!("{PREFIX}{:x}", self.id).into()
    }

    /// From a barrier's foot to the middle of its body.
    pub(crate) fn barrier_offset(&self) -> Pose {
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

pub(crate) fn check_flight(flight: &Flight) -> Result<(), Invalid> {
    flank_core::limits::range("gravity", flight.gravity, 0.0..=1000.0)?;
    check_point("position", flight.from).and(check_point("velocity", flight.velocity))
}

/// A pose on a surface that faces along `ahead` as far as it can. On a wall it faces up.
pub(crate) fn lying(position: Vec3, normal: Vec3, ahead: Vec3) -> Pose {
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
pub(crate) fn age_before(flight: &Flight, tick: u64, before: f32, rate: TickRate) -> f32 {
    (flight.age(tick, rate) - before * rate.dt()).max(0.0)
}

pub(crate) fn device_pose(sim: &Kernel, device: &Device, ticks_before: f32) -> Pose {
    let carrier = device
        .owner
        .as_ref()
        .filter(|_| device.gadget.delivery == Delivery::Carried)
        .and_then(|key| sim.find_actor(key));
    match (device.flight, carrier) {
        (Some(flight), _) => Pose {
            position: flight.at(age_before(
                &flight,
                sim.tick,
                ticks_before,
                sim.settings.tick_rate,
            )),
            ..device.spot.pose
        },
        (_, Some((_, actor))) => {
            let figure = actor.figure_before(ticks_before);
            Pose::at(figure.feet + Vec3::Y * (figure.height * 0.6)).turned(figure.yaw)
        }
        _ => sim.pose_before(
            resting::spot_pose(sim, &device.spot),
            device.spot.host.as_ref(),
            ticks_before,
        ),
    }
}

/// Where its effects start, a little off its surface.
pub(crate) fn heart(sim: &Kernel, device: &Device) -> Vec3 {
    let pose = sim.device_pose(device, 0.0);
    let is_loose = device.is_flying() || device.gadget.delivery == Delivery::Carried;
    pose.to_world(Vec3::Y * if is_loose { 0.0 } else { 0.1 })
}

pub(crate) fn spot_at(sim: &Kernel, contact: Contact, ahead: Vec3) -> Spot {
    let mut spot = Spot {
        pose: lying(contact.point, contact.normal, ahead),
        ..Spot::default()
    };
    spot.rest_on(sim.support_on(contact.body, spot.pose));
    spot
}

/// Adds a gadget that flies, or else is in place. `lit` is the end of a fuse that burns already.
pub(crate) fn add_device(
    sim: &mut Kernel,
    id: u64,
    gadget: Checked<Gadget>,
    (owner, team): (Option<Key>, i32),
    spot: Spot,
    flight: Option<Flight>,
    lit: Option<u64>,
) {
    let clock = sim.clock();
    let guessed = sim.is_client.then_some(sim.tick);
    if sim
        .state::<GearState>()
        .devices
        .iter()
        .any(|device| device.id == id)
    {
        return;
    }
    if sim.state::<GearState>().devices.len() >= ROOM {
        remove_device(sim, 0);
    }
    let fuse =
        (gadget.activation == Activation::Fuse).then(|| clock.after(gadget.counterplay_seconds));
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
        prediction: Prediction::thrown_at(guessed),
        barrier: None,
        gadget,
    };
    if flight.is_none() {
        come_to_rest(sim, &mut device);
    }
    sim.state_mut::<GearState>().devices.push(device);
}

pub(crate) fn remove_device(sim: &mut Kernel, at: usize) -> Device {
    let device = sim.state_mut::<GearState>().devices.remove(at);
    if device.gadget.has(GadgetEffectKind::Barrier) {
        sim.level.remove(&device.key());
    }
    device
}

pub(crate) fn match_barrier(sim: &mut Kernel, at: usize) {
    let device = &sim.state::<GearState>().devices[at];
    if let Some(wall) = device
        .gadget
        .effect(GadgetEffectKind::Barrier)
        .filter(|_| device.is_working)
    {
        let shape = Shape::Box(Vec3::new(wall.width, wall.height, BARRIER_THICKNESS));
        let offset = device.barrier_offset();
        let mut body =
            BodyDefinition::new(shape, resting::spot_pose(sim, &device.spot).then(&offset));
        body.layers = u32::MAX;
        let support = device.spot.support.as_ref();
        body.mount = support.and_then(|support| sim.mount_of(support));
        if let Some(mount) = &mut body.mount {
            mount.offset = mount.offset.then(&offset);
            body.pose = sim.movers.carry(mount).unwrap_or(body.pose);
        }
        // Only a pose at the edge of the world is refused.
        let id = sim.level.insert(device.key(), body.made_of(&wall.surface));
        sim.state_mut::<GearState>().devices[at].barrier = id.ok();
    }
}

fn come_to_rest(sim: &Kernel, device: &mut Device) {
    let clock = sim.clock();
    let life = device.gadget.lifetime_seconds;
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
pub(crate) fn fly(sim: &Kernel, device: &mut Device, tick: u64) -> bool {
    let rate = sim.settings.tick_rate;
    let Some(flight) = device.flight else {
        return false;
    };
    let [from, to] = flight.ends(tick, rate);
    let Some(hit) = sim.sweep_throw(from, to, tick) else {
        return false;
    };
    device.flight = flight
        .rebound(hit.contact, hit.velocity, device.gadget.bounce, tick, rate)
        .filter(|_| device.gadget.delivery == Delivery::Throw);
    if device.flight.is_none() {
        device.spot = spot_at(sim, hit.contact, device.spot.pose.rotation * Vec3::NEG_Z);
        // A client and a preview fly through ticks in which the body was elsewhere.
        if let Some(support) = device.spot.support.as_mut() {
            support.body_pose = hit.body_pose;
        }
        come_to_rest(sim, device);
    }
    true
}

/// One that is in no level, to work out its flight with.
fn imagined(gadget: &Checked<Gadget>, flight: Flight) -> Device {
    Device {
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
        prediction: Prediction::default(),
        barrier: None,
    }
}

pub(crate) fn landing(sim: &Kernel, gadget: &Checked<Gadget>, from: Vec3, velocity: Vec3) -> Vec3 {
    /// No throw that is worth making takes longer.
    const LONGEST_SECONDS: f32 = 4.0;
    let flight = Flight {
        from,
        velocity,
        since: sim.tick,
        gravity: flank_combat::GRAVITY,
    };
    let mut device = imagined(gadget, flight);
    let has_fuse = gadget.activation == Activation::Fuse;
    let seconds = if has_fuse {
        gadget.counterplay_seconds
    } else {
        LONGEST_SECONDS
    };
    let end = sim.clock().after(seconds.min(LONGEST_SECONDS));
    for tick in sim.tick..end {
        fly(sim, &mut device, tick);
    }
    let rate = sim.settings.tick_rate;
    device.flight.map_or(device.spot.pose.position, |flight| {
        flight.at(flight.age(end, rate))
    })
}

pub(crate) fn throw_preview(sim: &Kernel, id: ActorId, index: usize) -> Option<[Vec3; 16]> {
    let actor = sim.actors.get(id)?;
    let gadget = actor
        .gadgets()
        .get(index)
        .filter(|gadget| gadget.is_thrown())?;
    let rate = sim.settings.tick_rate;
    let mut tick = sim.tick;
    let mut flight = gadget_use::throw_of(sim, actor, gadget);
    let drift = sim.floor_velocity(actor);
    flight.velocity += drift;
    let mut device = imagined(gadget, flight);
    Some(std::array::from_fn(|point| {
        let ticks = point as f32 * rate.per_second() as f32 / 10.0;
        while tick < sim.tick.saturating_add(ticks.ceil() as u64) {
            fly(sim, &mut device, tick);
            tick += 1;
        }
        // On a moving floor, the arc is the one that the thrower will see.
        match device.flight {
            Some(flight) => {
                flight.at(age_before(&flight, tick, ticks.ceil() - ticks, rate))
                    - drift * (ticks * rate.dt())
            }
            None => resting::spot_pose(sim, &device.spot).position,
        }
    }))
}

/// Stops a sticking gadget at the first person in its way.
fn stick_to_actor(sim: &Kernel, device: &mut Device) -> Option<ActorId> {
    let gadget = &device.gadget;
    let flight = device
        .flight
        .filter(|_| gadget.delivery == Delivery::Stick && gadget.activation == Activation::Delay)?;
    let (ray, length) = flight.stretch(sim.tick, sim.settings.tick_rate);
    let reach = sim
        .level
        .cast(&ray, length, sim.settings.bullet_mask)
        .map_or(length, |wall| wall.distance);
    let owner = device.owner.as_ref().and_then(|key| sim.actors.id(key));
    let (victim, distance, ..) = sim.first_actor(
        |id, actor: &Actor| Some(id) != owner && !actor.is_down(),
        &ray,
        reach,
        Default::default(),
    )?;
    device.spot.pose.position = ray.at(distance);
    come_to_rest(sim, device);
    Some(victim)
}

pub(crate) fn step_devices(sim: &mut Kernel) {
    let mut at = 0;
    while let Some(mut device) = sim.state::<GearState>().devices.get(at).cloned() {
        let victim = stick_to_actor(sim, &mut device);
        fly_aloud(sim, &mut device, sim.tick);
        let is_pulse = sim.clock().is_turn(0, sim.clock().interval(PULSES));
        let has_new_floor = is_pulse && resting::check_footing(sim, &mut device);
        let is_lost = device.gadget.delivery == Delivery::Carried
            && device
                .owner
                .as_ref()
                .is_some_and(|key| sim.find_actor(key).is_none_or(|(_, owner)| owner.is_down()));
        let is_over = is_lost
            || sim.tick >= device.until
            || heart(sim, &device).abs().max_element() > EXTENT * 0.5;
        let is_due = !is_over
            && device.due.is_some_and(|due| due <= sim.tick)
            && !device.is_disabled(sim.tick);
        let (fires, stays) = match device.gadget.activation {
            Activation::Lasting => (is_due && (is_pulse || !device.is_working), true),
            Activation::Proximity => (
                is_due && effects::is_tripped(sim, &device),
                device.gadget.repeat_seconds > 0.0,
            ),
            _ => (is_due, false),
        };
        let is_news =
            fires && (device.gadget.activation != Activation::Lasting || !device.is_working);
        if fires && device.gadget.activation == Activation::Proximity {
            device.due = Some(sim.clock().after(device.gadget.repeat_seconds));
        }
        device.is_working |= fires;
        sim.state_mut::<GearState>().devices[at] = device.clone();
        if is_over || (fires && !stays) {
            remove_device(sim, at);
        } else {
            if is_news || has_new_floor {
                match_barrier(sim, at);
            }
            at += 1;
        }
        if fires {
            // Its effects can destroy others, before it in the list too.
            let rest: Vec<u64> = if is_news || device.gadget.has(GadgetEffectKind::Blast) {
                sim.state::<GearState>().devices[..at]
                    .iter()
                    .map(Device::id)
                    .collect()
            } else {
                Vec::new()
            };
            effects::go_off(sim, &device, victim, is_news);
            at -= rest
                .iter()
                .filter(|id| {
                    sim.state::<GearState>()
                        .devices
                        .iter()
                        .all(|device| device.id != **id)
                })
                .count();
        }
    }
}

pub(crate) fn fly_aloud(sim: &mut Kernel, device: &mut Device, tick: u64) {
    if fly(sim, device, tick) && tick == sim.tick {
        sim.raise(
            GearEventKind::Bounced
                .at(heart(sim, device))
                .named(&device.gadget.name),
        );
    }
}

pub(crate) fn announce(sim: &mut Kernel, device: &Device) {
    let gadget = &device.gadget;
    sim.raise(
        GearEventKind::WentOff
            .at(heart(sim, device))
            .by(device.owner.clone())
            .named(&gadget.name)
            .of(gadget.radius),
    );
}
