//! An actor throws, cooks, places and looks through gadgets, and kicks.

use flank_combat::{
    Activation, Contact, Damage, Delivery, Flight, GRAVITY, Gadget, GadgetEffectKind as Kind,
    OccurrenceKind,
};
use flank_core::{Checked, Key, Name, Refusal, envelope};
use flank_stealth::Act;
use flank_world::{MoverMode, Pose, Ray, turn};
use glam::Vec3;

use super::Sim;
use crate::actor::gear::{Chore, Labour, Spot};
use crate::sim::stealth::Object;
use crate::{Actor, ActorId, refusal};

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

impl Sim {
    /// Whether a press is one that a client predicts.
    pub(in crate::sim) fn is_throw(&self, id: ActorId, act: Act) -> bool {
        let (Act::Gadget(index) | Act::Cook(index)) = act else {
            return false;
        };
        self.actors.get(id).is_some_and(|actor| {
            actor.remote_view().is_none()
                && (actor.cooking().is_some()
                    || actor
                        .gadgets()
                        .get(usize::from(index))
                        .is_some_and(|gadget| gadget.is_thrown()))
        })
    }

    fn contact(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<Contact> {
        let ray = Ray::new(from, direction);
        let hit = self
            .level
            .cast(&ray, reach, self.settings.movement_mask)
            .filter(|hit| !hit.from_inside)?;
        Some(Contact {
            point: ray.at(hit.distance),
            normal: hit.normal,
            body: hit.body,
        })
    }

    /// Just beyond the door that an actor faces, near the floor.
    fn cable_tip(&self, actor: &Actor, reach: f32) -> Option<Vec3> {
        let ray = Ray::new(actor.position() + Vec3::Y * 0.2, facing(actor));
        let hit = self.level.cast(&ray, reach, self.settings.sight_mask)?;
        let thickness = self.level.thickness(&ray, &hit);
        (self.level.body(hit.body)?.definition().mount.is_some() && thickness <= THICKEST)
            .then(|| ray.at(hit.distance + thickness + 0.1))
    }

    fn find_spot(&self, actor: &Actor, gadget: &Gadget) -> Result<Spot, Refusal> {
        let (feet, ahead, reach) = (
            actor.position(),
            facing(actor),
            actor.definition().tools().reach,
        );
        let loose = |position| Spot {
            pose: Pose::at(position).turned(actor.intent().look().x),
            ..Spot::default()
        };
        let spot = match gadget.delivery {
            Delivery::UnderDoor => {
                let tip = self.cable_tip(actor, reach).ok_or(refusal::NO_DOOR)?;
                self.spot_over(loose(tip).pose, 2.0 * CLIMB)
            }
            Delivery::Floor => {
                let knee = feet + Vec3::Y * 0.5;
                if self.contact(knee, ahead, STEP).is_some() {
                    return Err(refusal::NO_ROOM);
                }
                let floor = self
                    .contact(knee + ahead * STEP, Vec3::NEG_Y, 1.0)
                    .filter(|floor| floor.normal.y > 0.6);
                self.spot_at(floor.ok_or(refusal::NO_SURFACE)?, ahead)
            }
            Delivery::Surface => {
                let wall = self
                    .contact(actor.figure().eye(), actor.look_direction(), reach)
                    .ok_or(refusal::NO_SURFACE)?;
                let floor = self.contact(wall.point + wall.normal * 0.1, Vec3::NEG_Y, reach + 0.4);
                Spot {
                    sill: Some(floor.map_or(feet.y, |floor| floor.point.y.min(feet.y))),
                    ..self.spot_at(wall, ahead)
                }
            }
            _ => loose(feet),
        };
        self.check_spot(gadget, &spot).map(|()| spot)
    }

    fn check_spot(&self, gadget: &Gadget, spot: &Spot) -> Result<(), Refusal> {
        let panel = spot.host.as_ref().and_then(|key| self.panel(key));
        let door = spot
            .support
            .as_ref()
            .and_then(|support| self.movers.find(&self.mount_of(support)?.mover))
            .filter(|mover| mover.definition.mode == MoverMode::Door);
        let is_barrier = spot
            .host
            .as_ref()
            .is_some_and(|key| self.barrier_at(key).is_some());
        let is_fixed = gadget.delivery == Delivery::Surface;
        let fits = match () {
            () if gadget.has(Kind::Reinforce) => {
                panel.is_some_and(|(panel, ruin)| panel.can_be_reinforced && !ruin.is_reinforced())
            }
            () if is_fixed && (gadget.has(Kind::SoftBreach) || gadget.has(Kind::HardBreach)) => {
                panel.is_some_and(|(panel, ruin)| {
                    gadget.has(Kind::HardBreach) || panel.is_soft(ruin, &self.settings.surfaces)
                }) || door.is_some()
                    || is_barrier
            }
            () => true,
        };
        let is_in_the_way = |actor: &Actor| {
            let local = spot.pose.to_local(actor.position()).abs();
            let is_in_hole = |(panel, ruin): (&flank_combat::Panel, &flank_combat::Ruin)| {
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
            () if self.is_wasted(gadget, spot.pose.position) => Err(refusal::NOT_NEEDED),
            () if self.actors.iter().any(|(.., actor)| is_in_the_way(actor)) => {
                Err(refusal::NO_ROOM)
            }
            () => Ok(()),
        }
    }

    pub(super) fn plan_gadget(
        &self,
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
            _ if gadget.defenders_only && actor.definition().team != self.defending_team() => {
                Err(refusal::DEFENDERS_ONLY)
            }
            _ if gadget.setup_only && self.setup_seconds() == 0.0 => Err(refusal::SETUP_ONLY),
            _ if cooks && !(gadget.is_thrown() && gadget.activation == Activation::Fuse) => {
                Err(refusal::NO_FUSE)
            }
            (0, _) => Err(refusal::NO_CHARGES),
            (_, ready) if self.tick < ready => Err(refusal::COOLDOWN),
            _ if gadget.is_thrown() => Ok(Object::Nothing),
            _ => self.find_spot(actor, gadget).map(Object::Spot),
        }
    }

    pub(super) fn throw_of(&self, actor: &Actor, gadget: &Gadget) -> Flight {
        Flight {
            from: actor.figure().eye(),
            velocity: actor.look_direction() * gadget.throw_speed,
            since: self.tick,
            gravity: GRAVITY,
        }
    }

    pub(in crate::sim) fn spend(&mut self, id: ActorId, gadget: &Gadget) -> Option<()> {
        let (ready, actor) = (
            self.clock().after(gadget.cooldown_seconds),
            self.actors.get_mut(id)?,
        );
        let left = actor.stock(gadget).0.saturating_sub(1);
        actor.gear_mut().restock(gadget, left, ready);
        Some(())
    }

    pub(super) fn use_gadget(&mut self, id: ActorId, index: u8, object: Object) -> Option<()> {
        let actor = self.actors.get(id)?;
        if actor.remote_view().is_some() {
            return self.watch(id, None);
        }
        if actor.cooking().is_some() {
            return self.let_go(id, 1.0);
        }
        let gadget = actor.gadgets().get(usize::from(index))?.clone();
        match object {
            Object::Spot(spot) if gadget.place_seconds > 0.0 => self.begin_chore(
                id,
                Labour::Place(gadget.name.clone(), spot),
                gadget.place_seconds,
            ),
            Object::Spot(spot) => self.place(id, &gadget.name, spot),
            _ => {
                let velocity = self.throw_of(actor, &gadget).velocity;
                self.spend(id, &gadget);
                self.throw_gadget(id, gadget, velocity, None)
            }
        }
    }

    pub(super) fn begin_chore(&mut self, id: ActorId, labour: Labour, seconds: f32) -> Option<()> {
        let ticks = [self.tick, self.clock().after(seconds)];
        let feet = self.actors.get(id)?.position();
        let support = self.spot_over(Pose::at(feet), 2.0 * CLIMB).support;
        self.actors.get_mut(id)?.gear_mut().chore = Some(Chore {
            labour,
            feet,
            support,
            ticks,
        });
        Some(())
    }

    /// `None` if there is no longer room or a charge for it.
    pub(super) fn place(&mut self, id: ActorId, name: &Name, mut spot: Spot) -> Option<()> {
        self.carry_spot(&mut spot);
        let actor = self.actors.get(id)?;
        let gadget = actor
            .gadget(name)
            .filter(|gadget| {
                actor.stock(gadget).0 > 0 && (!gadget.setup_only || self.setup_seconds() > 0.0)
            })?
            .clone();
        self.check_spot(&gadget, &spot).ok()?;
        self.spend(id, &gadget);
        self.release(id, gadget, spot, None, None)
    }

    pub(in crate::sim) fn throw_gadget(
        &mut self,
        id: ActorId,
        gadget: Checked<Gadget>,
        velocity: Vec3,
        lit: Option<u64>,
    ) -> Option<()> {
        let actor = self.actors.get(id)?;
        // The floor has already carried the thrower through this tick, and the flight has yet to cover it.
        let drift = self.floor_velocity(actor);
        let mut flight = self.throw_of(actor, &gadget);
        flight.from -= drift * self.settings.tick_rate.dt();
        flight.velocity = velocity + drift;
        let spot = Spot {
            pose: Pose::at(actor.figure().eye()).turned(actor.intent().look().x),
            ..Spot::default()
        };
        self.release(id, gadget, spot, Some(flight), lit)
    }

    fn release(
        &mut self,
        id: ActorId,
        gadget: Checked<Gadget>,
        spot: Spot,
        flight: Option<Flight>,
        lit: Option<u64>,
    ) -> Option<()> {
        let (key, actor) = (self.key_of(id), self.actors.get_mut(id)?);
        let (team, gear) = (actor.definition().team, actor.gear_mut());
        gear.count = gear.count.wrapping_add(1);
        let device = envelope::hash(&(&key, gear.count));
        // Another actor of this key may have left gadgets behind.
        let is_taken = |number: &u64| {
            !self.is_client && self.works.devices.iter().any(|other| other.id == *number)
        };
        let device = (0..)
            .map(|step| device.wrapping_add(step))
            .find(|number| !is_taken(number))?;
        self.occur(
            OccurrenceKind::Used
                .at(spot.pose.position)
                .by(key.clone())
                .named(&gadget.name),
        );
        self.add_device(device, gadget, (Some(key), team), spot, flight, lit);
        Some(())
    }

    pub(super) fn cook(&mut self, id: ActorId, index: u8) -> Option<()> {
        let gadget = self
            .actors
            .get(id)?
            .gadgets()
            .get(usize::from(index))?
            .clone();
        self.spend(id, &gadget);
        self.actors.get_mut(id)?.gear_mut().cooking = Some((
            gadget.name.clone(),
            self.clock().after(gadget.counterplay_seconds),
        ));
        Some(())
    }

    /// Throws what is cooking, with a share of the usual speed.
    fn let_go(&mut self, id: ActorId, strength: f32) -> Option<()> {
        let (name, due) = self.actors.get_mut(id)?.gear_mut().cooking.take()?;
        let actor = self.actors.get(id)?;
        let gadget = actor.gadget(&name)?.clone();
        let velocity = self.throw_of(actor, &gadget).velocity * strength;
        self.throw_gadget(id, gadget, velocity, Some(due))
    }

    /// A fuse that ends in the hand goes off there. One who falls drops it.
    pub(super) fn step_cooking(&mut self, id: ActorId) -> Option<()> {
        let actor = self.actors.get(id)?;
        (actor.cooking()?.1 <= self.tick || !actor.can_act()).then(|| self.let_go(id, 0.0))?
    }

    pub(super) fn plan_watch(&self, actor: &Actor) -> Result<Object, Refusal> {
        let team = actor.definition().team;
        let mut views = self.devices().filter(|device| {
            device.team == team
                && device.is_working
                && device.is_armed(self.tick)
                && device.gadget.has(Kind::View)
        });
        match actor.gear().and_then(|gear| gear.watching) {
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

    pub(in crate::sim) fn watch(&mut self, id: ActorId, device: Option<u64>) -> Option<()> {
        let view = self
            .works
            .devices
            .iter()
            .find(|other| Some(other.id) == device)
            .map(|device| (device.id, self.heart(device)));
        let before = std::mem::replace(&mut self.actors.get_mut(id)?.gear_mut().watching, view)?.0;
        // A cable is pulled back.
        let at = self.works.devices.iter().position(|old| {
            old.id == before && Some(before) != device && old.gadget.delivery == Delivery::UnderDoor
        })?;
        self.remove_device(at);
        Some(())
    }

    /// Keeps a view with its gadget, and drives that.
    pub(super) fn step_view(&mut self, id: ActorId) -> Option<()> {
        let actor = self.actors.get(id)?;
        let (watched, wish, ahead) = (
            actor.gear()?.watching?.0,
            actor.move_direction(),
            facing(actor),
        );
        let at = self.works.devices.iter().position(|device| {
            device.id == watched && !device.is_disabled(self.tick) && !actor.is_down()
        });
        let device = at.map(|at| &self.works.devices[at]);
        let is_driver = |device: &&super::Device| {
            device.gadget.drive_speed > 0.0
                && !device.is_flying()
                && device.owner.as_ref() == self.actors.key(id)
        };
        if let Some((at, device)) = at
            .zip(device.filter(is_driver))
            .filter(|_| wish != Vec3::ZERO)
        {
            let (from, step) = (
                self.device_pose(device, 0.0).position + Vec3::Y * CLIMB,
                wish * (device.gadget.drive_speed * self.settings.tick_rate.dt()),
            );
            let step = self
                .contact(from, step.normalize_or(ahead), step.length() + 0.15)
                .map_or(step, |wall| {
                    step.reject_from_normalized(wall.normal).with_y(0.0)
                });
            if self
                .contact(from, step.normalize_or(ahead), step.length() + 0.1)
                .is_none()
            {
                let air = || Spot {
                    pose: Pose {
                        position: from + step - Vec3::Y * CLIMB,
                        ..device.spot.pose
                    },
                    ..Spot::default()
                };
                self.works.devices[at].spot = self
                    .contact(from + step, Vec3::NEG_Y, CLIMB * 2.0)
                    .map_or_else(air, |floor| self.spot_at(floor, ahead));
            }
        }
        self.watch(id, at.map(|_| watched))
    }

    pub(super) fn plan_kick(&self, actor: &Actor) -> Result<Object, Refusal> {
        let reach = actor.definition().tools().reach;
        let ahead = self
            .contact(actor.position() + Vec3::Y * 0.8, facing(actor), reach)
            .and_then(|wall| self.level.key(wall.body));
        match ahead.filter(|key| self.barrier_at(key).is_some()) {
            _ if actor.gear().is_some_and(|gear| self.tick < gear.rested) => Err(refusal::COOLDOWN),
            Some(barrier) => Ok(Object::Thing(barrier.clone())),
            None => self.plan_door(actor, reach),
        }
    }

    pub(super) fn kick(&mut self, id: ActorId, key: Key) -> Option<()> {
        let (rested, actor) = (self.clock().after(KICK_SECONDS), self.actors.get_mut(id)?);
        actor.gear_mut().rested = rested;
        let (place, damage) = (
            actor.position() + facing(actor) * 0.6 + Vec3::Y,
            actor.definition().tools().kick_damage,
        );
        self.occur(
            OccurrenceKind::Kicked
                .at(place)
                .by(self.key_of(id))
                .to(key.clone()),
        );
        self.make_noise(place, KICK_NOISE, Some(id));
        self.hurt_barrier(&key, || Damage::new(damage));
        self.movers.0.get_mut(self.movers.0.id(&key)?)?.now.fling();
        Some(())
    }
}
