//! An actor throws, cooks, places and looks through gadgets, and kicks.

use flank_combat::{
    Activation, Contact, Damage, Delivery, Flight, GRAVITY, Gadget, GadgetEffectKind as Kind,
};
use flank_core::{Checked, Key, Name, Refusal, envelope};
use flank_sim::{Act, Actor, ActorId, Kernel};
use flank_world::{MoverMode, Pose, Ray, turn};
use glam::Vec3;

use crate::actor::{Chore, Labour, Spot};
use crate::acts::Object;
use crate::devices::{self, spot_at};
use crate::{
    DeviceQueries, Gear, GearAccess, GearEventKind, GearQueries, GearState, Panel, Ruin,
    device_damage, effects, refusal, resting,
};

/// A cable goes under nothing thicker.
const THICKEST: f32 = 0.4;
/// How far ahead a gadget is put on the floor.
const STEP: f32 = 1.0;
const KICK_NOISE: f32 = 18.0;
const KICK_SECONDS: f32 = 0.6;
/// How high a gadget that is driven can climb, which is also where it feels for walls.
const CLIMB: f32 = 0.25;

fn facing(actor: &Actor) -> Vec3 {
    turn(Vec3::NEG_Z, actor.intent().look().x)
}

/// Whether a press throws a gadget, or starts to cook one.
pub(crate) fn is_throw(sim: &Kernel, id: ActorId, act: Act) -> bool {
    let (Act::Gadget(index) | Act::Cook(index)) = act else {
        return false;
    };
    sim.actors.get(id).is_some_and(|actor| {
        actor.remote_view().is_none()
            && (actor.cooking().is_some()
                || actor
                    .gadgets()
                    .get(usize::from(index))
                    .is_some_and(|gadget| gadget.is_thrown()))
    })
}

fn contact(sim: &Kernel, from: Vec3, direction: Vec3, reach: f32) -> Option<Contact> {
    let ray = Ray::new(from, direction);
    let hit = sim
        .level
        .cast(&ray, reach, sim.settings.movement_mask)
        .filter(|hit| !hit.from_inside)?;
    Some(Contact {
        point: ray.at(hit.distance),
        normal: hit.normal,
        body: hit.body,
    })
}

/// Just beyond the door that an actor faces, near the floor.
fn cable_tip(sim: &Kernel, actor: &Actor, reach: f32) -> Option<Vec3> {
    let ray = Ray::new(actor.position() + Vec3::Y * 0.2, facing(actor));
    let hit = sim.level.cast(&ray, reach, sim.settings.sight_mask)?;
    let thickness = sim.level.thickness(&ray, &hit);
    (sim.level.body(hit.body)?.definition().mount.is_some() && thickness <= THICKEST)
        .then(|| ray.at(hit.distance + thickness + 0.1))
}

fn find_spot(sim: &Kernel, actor: &Actor, gadget: &Gadget) -> Result<Spot, Refusal> {
    let feet = actor.position();
    let ahead = facing(actor);
    let reach = actor.definition().tuning_or_default::<Gear>().reach;
    let loose = |position| Spot {
        pose: Pose::at(position).turned(actor.intent().look().x),
        ..Spot::default()
    };
    let spot = match gadget.delivery {
        Delivery::UnderDoor => {
            let tip = cable_tip(sim, actor, reach).ok_or(refusal::NO_DOOR)?;
            resting::spot_over(sim, loose(tip).pose, 2.0 * CLIMB)
        }
        Delivery::Floor => {
            let knee = feet + Vec3::Y * 0.5;
            if contact(sim, knee, ahead, STEP).is_some() {
                return Err(refusal::NO_ROOM);
            }
            let floor = contact(sim, knee + ahead * STEP, Vec3::NEG_Y, 1.0)
                .filter(|floor| floor.normal.y > 0.6);
            devices::spot_at(sim, floor.ok_or(refusal::NO_SURFACE)?, ahead)
        }
        Delivery::Surface => {
            let wall = contact(sim, actor.figure().eye(), actor.look_direction(), reach)
                .ok_or(refusal::NO_SURFACE)?;
            let floor = contact(
                sim,
                wall.point + wall.normal * 0.1,
                Vec3::NEG_Y,
                reach + 0.4,
            );
            Spot {
                sill: Some(floor.map_or(feet.y, |floor| floor.point.y.min(feet.y))),
                ..spot_at(sim, wall, ahead)
            }
        }
        _ => loose(feet),
    };
    check_spot(sim, gadget, &spot).map(|()| spot)
}

fn check_spot(sim: &Kernel, gadget: &Gadget, spot: &Spot) -> Result<(), Refusal> {
    let panel = spot.host.as_ref().and_then(|key| sim.panel(key));
    let door = spot
        .support
        .as_ref()
        .and_then(|support| sim.movers.find(&sim.mount_of(support)?.mover))
        .filter(|mover| mover.definition.mode == MoverMode::Door);
    let is_barrier = spot
        .host
        .as_ref()
        .is_some_and(|key| device_damage::barrier_at(sim, key).is_some());
    let is_fixed = gadget.delivery == Delivery::Surface;
    let fits = match () {
        () if gadget.has(Kind::Reinforce) => {
            panel.is_some_and(|(panel, ruin)| panel.can_be_reinforced && !ruin.is_reinforced())
        }
        () if is_fixed && (gadget.has(Kind::SoftBreach) || gadget.has(Kind::HardBreach)) => {
            panel.is_some_and(|(panel, ruin)| {
                gadget.has(Kind::HardBreach) || panel.is_soft(ruin, &sim.settings.surfaces)
            }) || door.is_some()
                || is_barrier
        }
        () => true,
    };
    let is_in_the_way = |actor: &Actor| {
        let local = spot.pose.to_local(actor.position()).abs();
        let is_in_hole = |(panel, ruin): (&Panel, &Ruin)| {
            let waist = actor.position() + Vec3::Y * (actor.figure().height * 0.5);
            gadget.has(Kind::Reinforce)
                && ruin.lost_cells() > 0
                && panel.nearest(waist).distance(waist) < panel.thickness * 0.5 + 0.2
        };
        actor.is_alive()
            && (panel.is_some_and(is_in_hole)
                || gadget.effect(Kind::Barrier).is_some_and(|wall| {
                    local
                        .cmplt(Vec3::new(wall.width * 0.5 + 0.3, 1.0, 0.35))
                        .all()
                }))
    };
    match () {
        () if !fits => Err(refusal::NO_WALL),
        () if effects::is_wasted(sim, gadget, spot.pose.position) => Err(refusal::NOT_NEEDED),
        () if sim.actors.iter().any(|(.., actor)| is_in_the_way(actor)) => Err(refusal::NO_ROOM),
        () => Ok(()),
    }
}

pub(crate) fn plan_gadget(
    sim: &Kernel,
    actor: &Actor,
    index: u8,
    cooks: bool,
) -> Result<Object, Refusal> {
    if actor.remote_view().is_some() || actor.cooking().is_some() {
        return if cooks {
            Err(refusal::BUSY)
        } else {
            Ok(Object::Nothing)
        };
    }
    let gadget = actor
        .gadgets()
        .get(usize::from(index))
        .ok_or(refusal::UNKNOWN_ABILITY)?;
    match actor.stock(gadget) {
        _ if gadget.defenders_only && actor.definition().team != sim.rules().defending_team => {
            Err(refusal::DEFENDERS_ONLY)
        }
        _ if gadget.setup_only && sim.setup_seconds() == 0.0 => Err(refusal::SETUP_ONLY),
        _ if cooks && !(gadget.is_thrown() && gadget.activation == Activation::Fuse) => {
            Err(refusal::NO_FUSE)
        }
        (0, _) => Err(refusal::NO_CHARGES),
        (_, ready) if sim.tick < ready => Err(refusal::COOLDOWN),
        _ if gadget.is_thrown() => Ok(Object::Nothing),
        _ => find_spot(sim, actor, gadget).map(Object::Spot),
    }
}

pub(crate) fn throw_of(sim: &Kernel, actor: &Actor, gadget: &Gadget) -> Flight {
    Flight {
        from: actor.figure().eye(),
        velocity: actor.look_direction() * gadget.throw_speed,
        since: sim.tick,
        gravity: GRAVITY,
    }
}

/// Uses up a charge of a gadget, and starts its cooldown.
pub fn spend(sim: &mut Kernel, id: ActorId, gadget: &Gadget) -> Option<()> {
    let ready = sim.clock().after(gadget.cooldown_seconds);
    let actor = sim.actors.get_mut(id)?;
    let left = actor.stock(gadget).0.saturating_sub(1);
    actor.component_mut::<Gear>().restock(gadget, left, ready);
    Some(())
}

pub(crate) fn use_gadget(sim: &mut Kernel, id: ActorId, index: u8, object: Object) -> Option<()> {
    let actor = sim.actors.get(id)?;
    if actor.remote_view().is_some() {
        return watch(sim, id, None);
    }
    if actor.cooking().is_some() {
        return let_go(sim, id, 1.0);
    }
    let gadget = actor.gadgets().get(usize::from(index))?.clone();
    match object {
        Object::Spot(spot) if gadget.place_seconds > 0.0 => begin_chore(
            sim,
            id,
            Labour::Place(gadget.name.clone(), spot),
            gadget.place_seconds,
        ),
        Object::Spot(spot) => place(sim, id, &gadget.name, spot),
        _ => {
            let velocity = throw_of(sim, actor, &gadget).velocity;
            spend(sim, id, &gadget);
            throw_gadget(sim, id, gadget, velocity, None)
        }
    }
}

pub(crate) fn begin_chore(
    sim: &mut Kernel,
    id: ActorId,
    labour: Labour,
    seconds: f32,
) -> Option<()> {
    let ticks = [sim.tick, sim.clock().after(seconds)];
    let feet = sim.actors.get(id)?.position();
    let support = resting::spot_over(sim, Pose::at(feet), 2.0 * CLIMB).support;
    sim.actors.get_mut(id)?.component_mut::<Gear>().chore = Some(Chore {
        labour,
        feet,
        support,
        ticks,
    });
    Some(())
}

/// `None` if there is no longer room or a charge for it.
pub(crate) fn place(sim: &mut Kernel, id: ActorId, name: &Name, mut spot: Spot) -> Option<()> {
    resting::carry_spot(sim, &mut spot);
    let actor = sim.actors.get(id)?;
    let gadget = actor
        .gadget(name)
        .filter(|gadget| {
            actor.stock(gadget).0 > 0 && (!gadget.setup_only || sim.setup_seconds() > 0.0)
        })?
        .clone();
    check_spot(sim, &gadget, &spot).ok()?;
    spend(sim, id, &gadget);
    release(sim, id, gadget, spot, None, None)
}

/// Has an actor throw a gadget. `lit` is the end of a fuse that burns already.
pub fn throw_gadget(
    sim: &mut Kernel,
    id: ActorId,
    gadget: Checked<Gadget>,
    velocity: Vec3,
    lit: Option<u64>,
) -> Option<()> {
    let actor = sim.actors.get(id)?;
    // The floor has already carried the thrower through this tick, and the flight has yet to cover it.
    let drift = sim.floor_velocity(actor);
    let mut flight = throw_of(sim, actor, &gadget);
    flight.from -= drift * sim.settings.tick_rate.dt();
    flight.velocity = velocity + drift;
    let spot = Spot {
        pose: Pose::at(actor.figure().eye()).turned(actor.intent().look().x),
        ..Spot::default()
    };
    release(sim, id, gadget, spot, Some(flight), lit)
}

fn release(
    sim: &mut Kernel,
    id: ActorId,
    gadget: Checked<Gadget>,
    spot: Spot,
    flight: Option<Flight>,
    lit: Option<u64>,
) -> Option<()> {
    let key = sim.key_of(id);
    let actor = sim.actors.get_mut(id)?;
    let team = actor.definition().team;
    let gear = actor.component_mut::<Gear>();
    gear.count = gear.count.wrapping_add(1);
    let device = envelope::hash(&(&key, gear.count));
    // Another actor of this key may have left gadgets behind.
    let is_taken = |number: &u64| {
        !sim.is_client
            && sim
                .state::<GearState>()
                .devices
                .iter()
                .any(|other| other.id == *number)
    };
    let device = (0..)
        .map(|step| device.wrapping_add(step))
        .find(|number| !is_taken(number))?;
    sim.raise(
        GearEventKind::Used
            .at(spot.pose.position)
            .by(key.clone())
            .named(&gadget.name),
    );
    devices::add_device(sim, device, gadget, (Some(key), team), spot, flight, lit);
    Some(())
}

pub(crate) fn cook(sim: &mut Kernel, id: ActorId, index: u8) -> Option<()> {
    let gadget = sim
        .actors
        .get(id)?
        .gadgets()
        .get(usize::from(index))?
        .clone();
    spend(sim, id, &gadget);
    sim.actors.get_mut(id)?.component_mut::<Gear>().cooking = Some((
        gadget.name.clone(),
        sim.clock().after(gadget.counterplay_seconds),
    ));
    Some(())
}

/// Throws what is cooking, with a share of the usual speed.
fn let_go(sim: &mut Kernel, id: ActorId, strength: f32) -> Option<()> {
    let (name, due) = sim
        .actors
        .get_mut(id)?
        .component_mut::<Gear>()
        .cooking
        .take()?;
    let actor = sim.actors.get(id)?;
    let gadget = actor.gadget(&name)?.clone();
    let velocity = throw_of(sim, actor, &gadget).velocity * strength;
    throw_gadget(sim, id, gadget, velocity, Some(due))
}

/// A fuse that ends in the hand goes off there. One who falls drops it.
pub(crate) fn step_cooking(sim: &mut Kernel, id: ActorId) -> Option<()> {
    let actor = sim.actors.get(id)?;
    (actor.cooking()?.1 <= sim.tick || !actor.can_act()).then(|| let_go(sim, id, 0.0))?
}

pub(crate) fn plan_watch(sim: &Kernel, actor: &Actor) -> Result<Object, Refusal> {
    let team = actor.definition().team;
    let mut views = sim.devices().filter(|device| {
        device.team == team
            && device.is_working
            && device.is_armed(sim.tick)
            && device.gadget.has(Kind::View)
    });
    match actor.component::<Gear>().and_then(|gear| gear.watching) {
        Some((now, _)) => Ok(views
            .skip_while(|device| device.id != now)
            .nth(1)
            .map_or(Object::Nothing, |next| Object::Item(next.id))),
        None => views
            .next()
            .map(|first| Object::Item(first.id))
            .ok_or(refusal::NO_VIEW),
    }
}

/// Has an actor look through a gadget in the level, or with `None` ends that.
pub fn watch(sim: &mut Kernel, id: ActorId, device: Option<u64>) -> Option<()> {
    let view = sim
        .state::<GearState>()
        .devices
        .iter()
        .find(|other| Some(other.id) == device)
        .map(|device| (device.id, devices::heart(sim, device)));
    let gear = sim.actors.get_mut(id)?.component_mut::<Gear>();
    gear.driven = None;
    let before = std::mem::replace(&mut gear.watching, view)?.0;
    // A cable is pulled back.
    let at = sim.state::<GearState>().devices.iter().position(|old| {
        old.id == before && Some(before) != device && old.gadget.delivery == Delivery::UnderDoor
    })?;
    devices::remove_device(sim, at);
    Some(())
}

/// Keeps a view with its gadget, and drives that.
pub(crate) fn step_view(sim: &mut Kernel, id: ActorId) {
    let Some(actor) = sim.actors.get(id) else {
        return;
    };
    let Some((watched, ..)) = actor.component::<Gear>().and_then(|gear| gear.watching) else {
        return;
    };
    let devices = &sim.state::<GearState>().devices;
    let Some(at) = devices.iter().position(|device| device.id == watched) else {
        // A client may have yet to be told of it.
        if !sim.is_client {
            watch(sim, id, None);
        }
        return;
    };
    if devices[at].is_disabled(sim.tick) || actor.is_down() {
        watch(sim, id, None);
        return;
    }
    let driven = drive(sim, id, at);
    watch(sim, id, Some(watched));
    if let Some(actor) = sim.actors.get_mut(id) {
        actor.component_mut::<Gear>().driven = driven;
    }
}

/// Drives the gadget at a place in the list, if it is an actor's own and can be driven. Returns where it then is.
fn drive(sim: &mut Kernel, id: ActorId, at: usize) -> Option<Spot> {
    if sim.is_client {
        crate::prediction::follow_driver(sim, at);
    }
    let device = &sim.state::<GearState>().devices[at];
    let is_own = device.owner.as_ref() == sim.actors.key(id);
    if !is_own || device.gadget.drive_speed <= 0.0 || device.is_flying() {
        return None;
    }
    let spot = driven_to(sim, device, sim.actors.get(id)?).unwrap_or_else(|| device.spot.clone());
    sim.state_mut::<GearState>().devices[at].spot = spot.clone();
    Some(spot)
}

/// Where a tick of its owner's steering takes a device. It slides along walls, and climbs low steps.
fn driven_to(sim: &Kernel, device: &super::Device, driver: &Actor) -> Option<Spot> {
    let wish = driver.move_direction();
    if wish == Vec3::ZERO {
        return None;
    }
    let ahead = facing(driver);
    let from = sim.device_pose(device, 0.0).position + Vec3::Y * CLIMB;
    let mut step = wish * (device.gadget.drive_speed * sim.settings.tick_rate.dt());
    if let Some(wall) = contact(sim, from, step.normalize_or(ahead), step.length() + 0.15) {
        step = step.reject_from_normalized(wall.normal).with_y(0.0);
    }
    if contact(sim, from, step.normalize_or(ahead), step.length() + 0.1).is_some() {
        return None;
    }
    Some(match contact(sim, from + step, Vec3::NEG_Y, CLIMB * 2.0) {
        Some(floor) => devices::spot_at(sim, floor, ahead),
        None => Spot {
            pose: Pose {
                position: from + step - Vec3::Y * CLIMB,
                ..device.spot.pose
            },
            ..Spot::default()
        },
    })
}

pub(crate) fn plan_kick(sim: &Kernel, actor: &Actor) -> Result<Object, Refusal> {
    let reach = actor.definition().tuning_or_default::<Gear>().reach;
    let ahead = contact(sim, actor.position() + Vec3::Y * 0.8, facing(actor), reach)
        .and_then(|wall| sim.level.key(wall.body));
    match ahead.filter(|key| device_damage::barrier_at(sim, key).is_some()) {
        _ if actor
            .component::<Gear>()
            .is_some_and(|gear| sim.tick < gear.rested) =>
        {
            Err(refusal::COOLDOWN)
        }
        Some(barrier) => Ok(Object::Thing(barrier.clone())),
        None => sim.find_door(actor, reach).map(Object::Thing),
    }
}

pub(crate) fn kick(sim: &mut Kernel, id: ActorId, key: Key) -> Option<()> {
    let rested = sim.clock().after(KICK_SECONDS);
    let actor = sim.actors.get_mut(id)?;
    actor.component_mut::<Gear>().rested = rested;
    let place = actor.position() + facing(actor) * 0.6 + Vec3::Y;
    let damage = actor.definition().tuning_or_default::<Gear>().kick_damage;
    sim.raise(
        GearEventKind::Kicked
            .at(place)
            .by(sim.key_of(id))
            .to(key.clone()),
    );
    sim.make_noise(place, KICK_NOISE, Some(id));
    device_damage::hurt_barrier(sim, &key, || Damage::new(damage));
    sim.movers.0.get_mut(sim.movers.0.id(&key)?)?.now.fling();
    Some(())
}
