//! Damage to gadgets in the level, from bullets, blasts and kicks.

use flank_combat::{Damage, Delivery, GadgetEffectKind, OccurrenceKind};
use flank_core::Key;
use flank_world::Ray;
use glam::Vec3;

use super::Sim;
use super::devices::PREFIX;

/// A bullet that passes this near hits a gadget.
const BULK: f32 = 0.16;

impl Sim {
    /// Hurts the gadget at a place in the list. Says whether it is gone.
    pub(super) fn hurt_device(&mut self, at: usize, damage: &Damage) -> bool {
        let device = &mut self.works.devices[at];
        device.health = (device.health - damage.after_armor(device.gadget.armor)).max(0.0);
        let is_gone = device.gadget.health > 0.0 && device.health <= 0.0;
        if is_gone {
            self.destroy_device(at);
        }
        is_gone
    }

    pub(super) fn destroy_device(&mut self, at: usize) {
        let device = self.remove_device(at);
        self.occur(
            OccurrenceKind::Destroyed
                .at(self.heart(&device))
                .by(device.owner)
                .named(&device.gadget.name),
        );
    }

    /// The barrier near a point that kicks of this damage can break, and its middle.
    pub(in crate::sim) fn barrier_near(
        &self,
        point: Vec3,
        kick_damage: f32,
    ) -> Option<(Key, Vec3)> {
        let barriers = self.devices().filter(|device| {
            device.gadget.has(GadgetEffectKind::Barrier)
                && device.gadget.health > 0.0
                && device.gadget.armor < kick_damage
        });
        barriers
            .map(|device| (device.key(), device.spot.pose.position))
            .find(|(_, place)| place.distance(point) < 1.2)
    }

    pub(super) fn barrier_at(&self, body: &Key) -> Option<usize> {
        let id = u64::from_str_radix(body.as_str().strip_prefix(PREFIX)?, 16).ok()?;
        self.works.devices.iter().position(|device| device.id == id)
    }

    pub(in crate::sim) fn hurt_barrier(&mut self, body: &Key, damage: impl FnOnce() -> Damage) {
        self.barrier_at(body)
            .map(|at| self.hurt_device(at, &damage()));
    }

    /// Hurts the small gadgets that a bullet passes.
    pub(in crate::sim) fn graze_devices(
        &mut self,
        ray: &Ray,
        length: f32,
        amount: impl Fn(f32) -> f32,
        piercing: f32,
    ) {
        for at in (0..self.works.devices.len()).rev() {
            let device = &self.works.devices[at];
            let heart = self.heart(device);
            let along = (heart - ray.at(0.0))
                .dot(ray.direction())
                .clamp(0.0, length);
            let is_small = !device.gadget.has(GadgetEffectKind::Barrier)
                && device.gadget.delivery != Delivery::Carried;
            if is_small
                && ray.at(along).distance(heart) <= BULK
                && self.level.is_line_clear(
                    ray.at((along - 0.01).max(0.0)),
                    heart,
                    self.settings.bullet_mask,
                )
            {
                let mut damage = Damage::new(amount(along));
                damage.piercing = piercing;
                self.hurt_device(at, &damage);
            }
        }
    }
}
