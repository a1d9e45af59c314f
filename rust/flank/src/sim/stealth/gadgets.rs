//! Gadgets are thrown, land, and take effect.

use flank_core::{Name, Refusal};
use flank_stealth::{
    Cloud, Device, Eyes, Gadget, GadgetKind, Incident, InfiltratorDefinition, add, throw,
};
use flank_world::{EXTENT, Ray};
use glam::Vec3;

use super::Sim;
use super::acts::is_machine;
use crate::{Actor, ActorId, refusal};

pub(in crate::sim) const GRAVITY: f32 = 9.8;
/// A cable goes under nothing thicker.
const THICKEST: f32 = 0.4;
const WATER: Name = Name::fixed("water");

fn is_view(gadget: &Gadget) -> bool {
    matches!(
        gadget.kind,
        GadgetKind::StickyCamera | GadgetKind::OpticCable
    )
}

impl Sim {
    /// Just beyond the door that an actor faces, near the floor.
    fn cable_tip(&self, actor: &Actor, reach: f32) -> Option<Vec3> {
        let ray = Ray::new(
            actor.position() + Vec3::Y * 0.3,
            flank_world::turn(Vec3::NEG_Z, actor.intent().look().x),
        );
        let hit = self.level.cast(&ray, reach, self.settings.sight_mask)?;
        let thickness = self.level.thickness(&ray, &hit);
        (self.level.body(hit.body)?.definition().mount.is_some() && thickness <= THICKEST)
            .then(|| ray.at(hit.distance + thickness + 0.1))
    }

    pub(super) fn plan_gadget(
        &self,
        actor: &Actor,
        tuning: &InfiltratorDefinition,
        index: u8,
    ) -> Result<(), Refusal> {
        let gadget = tuning
            .gadgets
            .get(usize::from(index))
            .ok_or(refusal::UNKNOWN_ABILITY)?;
        match actor
            .covert()
            .map_or((gadget.charges, 0), |covert| covert.kit.stock(gadget))
        {
            // Any gadget's button ends a remote view.
            _ if actor.remote_view().is_some() => Ok(()),
            (0, _) => Err(refusal::NO_CHARGES),
            (_, ready) if self.tick < ready => Err(refusal::COOLDOWN),
            _ if gadget.kind == GadgetKind::OpticCable
                && self.cable_tip(actor, gadget.radius).is_none() =>
            {
                Err(refusal::NO_DOOR)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn use_gadget(&mut self, id: ActorId, index: u8) -> Option<()> {
        let (actor, key, clock) = (self.actors.get(id)?, self.key_of(id), self.clock());
        let gadget = actor
            .definition()
            .infiltrator
            .as_ref()?
            .gadgets
            .get(usize::from(index))?
            .clone();
        let hand = Eyes {
            position: actor.figure().eye(),
            direction: actor.look_direction(),
            keenness: 1.0,
        };
        let tip = (gadget.kind == GadgetKind::OpticCable)
            .then(|| self.cable_tip(actor, gadget.radius))
            .flatten();
        let kit = &mut self.actors.get_mut(id)?.covert_mut().kit;
        if kit.view.take().is_some() {
            return None;
        }
        kit.restock(
            &gadget,
            kit.stock(&gadget).0.saturating_sub(1),
            clock.after(gadget.cooldown_seconds),
        );
        self.report(Incident::GadgetUsed(key.clone(), gadget.name.clone()));
        let mut device = throw(gadget, key, hand, clock);
        device.position = tip.unwrap_or(device.position);
        if tip.is_some() || device.gadget.throw_speed == 0.0 {
            self.land(&device, None, false);
        } else {
            add(&mut self.stealth.affairs.devices, device);
        }
        Some(())
    }

    pub(super) fn step_view(&mut self, id: ActorId) -> Option<()> {
        let actor = self.actors.get_mut(id)?;
        let is_over = actor.covert()?.kit.view?.1 <= self.tick || actor.is_down();
        is_over.then(|| actor.covert_mut().kit.view = None)
    }

    pub(super) fn step_devices(&mut self) {
        let (tick, dt) = (self.tick, self.settings.tick_rate.dt());
        let mut devices = std::mem::take(&mut self.stealth.affairs.devices);
        devices.retain_mut(|device| {
            device.velocity.y -= GRAVITY * dt;
            let (ray, reach) = (
                Ray::new(device.position, device.velocity.normalize_or(Vec3::NEG_Y)),
                device.velocity.length() * dt,
            );
            let (owner, wall) = (
                self.actors.id(&device.owner),
                self.level.cast(&ray, reach, self.settings.bullet_mask),
            );
            let may_hit = |id, actor: &Actor| {
                Some(id) != owner && !actor.is_down() && !is_view(&device.gadget)
            };
            let victim = self.first_actor(
                may_hit,
                &ray,
                wall.map_or(reach, |wall| wall.distance),
                Default::default(),
            );
            device.position = match (victim, wall) {
                (Some((_, distance, ..)), _) => ray.at(distance),
                (_, Some(wall)) => ray.at(wall.distance) + wall.normal * 0.1,
                _ => ray.at(reach),
            };
            let has_landed = victim.is_some() || wall.is_some();
            if has_landed {
                let is_wet = victim.is_none()
                    && wall.is_some_and(|wall| self.level.surface(wall.body, wall.part) == WATER);
                self.land(device, victim.map(|victim| victim.0), is_wet);
            }
            !has_landed && tick < device.until && device.position.abs().max_element() < EXTENT
        });
        self.stealth.affairs.devices = devices;

        self.stealth
            .affairs
            .clouds
            .retain(|cloud| tick < cloud.until);
        for at in 0..self.stealth.affairs.clouds.len() {
            if let Cloud {
                position,
                radius,
                knockout_seconds: Some(seconds),
                ref source,
                ..
            } = self.stealth.affairs.clouds[at]
            {
                self.knock_out_around(position, radius, seconds, &source.clone());
            }
        }
    }

    fn knock_out_around(
        &mut self,
        middle: Vec3,
        radius: f32,
        seconds: f32,
        by: &Option<crate::Key>,
    ) {
        let is_reached = |level: &flank_world::Level, mask, feet: Vec3| {
            feet.with_y(middle.y.max(feet.y).min(feet.y + 1.8))
                .distance(middle)
                <= radius
                && level.is_line_clear(middle, feet + Vec3::Y * 1.2, mask)
        };
        let mask = self.settings.movement_mask;
        for seat in 0..self.actors.ids().len() {
            let (id, _, actor) = self.actors.at_mut(seat);
            if !actor.is_down() && is_reached(&self.level, mask, actor.position()) {
                self.knock_out(id, seconds, by.clone());
            }
        }
        let until = if seconds > 0.0 {
            self.clock().after(seconds)
        } else {
            u64::MAX
        };
        self.stealth.throngs.for_each(|_, _, throng| {
            throng.put_to_sleep(|feet| is_reached(&self.level, mask, feet), until)
        });
    }

    fn land(&mut self, device: &Device, victim: Option<ActorId>, is_wet: bool) {
        let (gadget, place, by) = (&device.gadget, device.position, Some(device.owner.clone()));
        let until = self.clock().after(gadget.seconds);
        self.report(Incident::GadgetLanded(
            device.owner.clone(),
            gadget.name.clone(),
            place,
        ));
        match (gadget.kind, victim) {
            (GadgetKind::StickyCamera | GadgetKind::OpticCable, _) => {
                if let Some(owner) = self
                    .actors
                    .id(&device.owner)
                    .and_then(|id| self.actors.get_mut(id))
                {
                    owner.covert_mut().kit.view = Some((place, until));
                }
            }
            (GadgetKind::Emp, _) => {
                let is_reached = |other: Vec3| other.distance(place) <= gadget.radius;
                self.stealth.fixtures.for_each_lamp(|_, light, lamp| {
                    if light.kind != flank_stealth::LightKind::Directional
                        && is_reached(light.position)
                    {
                        lamp.out_until = lamp.out_until.max(until);
                    }
                });
                self.actors.for_each(|_, _, actor| {
                    if is_machine(actor) && is_reached(actor.eyes().0) {
                        let covert = actor.covert_mut();
                        (covert.is_held, covert.condition.helpless_until) = (true, until);
                    }
                });
            }
            (GadgetKind::SleepingGas, _) => self.stealth.affairs.release(
                place,
                gadget.radius,
                until,
                Some(gadget.knockout_seconds),
                by,
            ),
            (GadgetKind::Smoke, _) => self.stealth.affairs.release(
                place + Vec3::Y * (gadget.radius * 0.3),
                gadget.radius,
                until,
                None,
                by,
            ),
            (GadgetKind::StickyShocker, Some(victim)) => {
                _ = self.knock_out(victim, gadget.knockout_seconds, by)
            }
            (GadgetKind::StickyShocker, None) if is_wet => {
                self.knock_out_around(place, gadget.radius, gadget.knockout_seconds, &by)
            }
            _ => {}
        }
        self.make_noise(place, gadget.noise_radius, None);
    }
}
