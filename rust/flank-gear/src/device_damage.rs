//! Damage to gadgets in the level, from bullets, blasts and kicks.

use flank_combat::{Damage, Delivery, GadgetEffectKind};
use flank_core::Key;
use flank_sim::{Bullet, Hit, Kernel};
use flank_world::Zone;
use glam::Vec3;

use super::devices::PREFIX;
use crate::{DeviceQueries, GearEventKind, GearState, devices, panels};

/// A bullet that passes this near hits a gadget.
const BULK: f32 = 0.16;

/// Hurts the gadget at a place in the list. Says whether it is gone.
pub(crate) fn hurt_device(sim: &mut Kernel, at: usize, damage: &Damage) -> bool {
    let device = &mut sim.state_mut::<GearState>().devices[at];
    device.health = (device.health - damage.after_armor(device.gadget.armor)).max(0.0);
    let is_gone = device.gadget.health > 0.0 && device.health <= 0.0;
    if is_gone {
        destroy_device(sim, at);
    }
    is_gone
}

pub(crate) fn destroy_device(sim: &mut Kernel, at: usize) {
    let device = devices::remove_device(sim, at);
    sim.raise(
        GearEventKind::Destroyed
            .at(devices::heart(sim, &device))
            .by(device.owner)
            .named(&device.gadget.name),
    );
}

/// The barrier near a point that kicks of this damage can break, and its middle.
pub fn barrier_near(sim: &Kernel, point: Vec3, kick_damage: f32) -> Option<(Key, Vec3)> {
    let barriers = sim.devices().filter(|device| {
        device.gadget.has(GadgetEffectKind::Barrier)
            && device.gadget.health > 0.0
            && device.gadget.armor < kick_damage
    });
    barriers
        .map(|device| (device.key(), device.spot.pose.position))
        .find(|(_, place)| place.distance(point) < 1.2)
}

pub(crate) fn barrier_at(sim: &Kernel, body: &Key) -> Option<usize> {
    let id = u64::from_str_radix(body.as_str().strip_prefix(PREFIX)?, 16).ok()?;
    sim.state::<GearState>()
        .devices
        .iter()
        .position(|device| device.id == id)
}

/// Hurts the barrier that a body is, if it is one.
pub fn hurt_barrier(sim: &mut Kernel, body: &Key, damage: impl FnOnce() -> Damage) {
    barrier_at(sim, body).map(|at| hurt_device(sim, at, &damage()));
}

/// Hurts the small gadgets that a bullet passes.
pub(crate) fn graze_devices(sim: &mut Kernel, bullet: &Bullet, length: f32) {
    let ray = &bullet.ray;
    for at in (0..sim.state::<GearState>().devices.len()).rev() {
        let device = &sim.state::<GearState>().devices[at];
        let heart = devices::heart(sim, device);
        let along = (heart - ray.at(0.0))
            .dot(ray.direction())
            .clamp(0.0, length);
        let is_small = !device.gadget.has(GadgetEffectKind::Barrier)
            && device.gadget.delivery != Delivery::Carried;
        if is_small
            && ray.at(along).distance(heart) <= BULK
            && sim.level.is_line_clear(
                ray.at((along - 0.01).max(0.0)),
                heart,
                sim.settings.bullet_mask,
            )
        {
            let mut damage = Damage::new(bullet.damage(Zone::Chest, along));
            damage.piercing = bullet.mode.armor_piercing;
            hurt_device(sim, at, &damage);
        }
    }
}

/// Hurts a barrier, and chips a soft panel.
pub(crate) fn bullet_hit_body(
    sim: &mut Kernel,
    bullet: &Bullet,
    hit: &Hit,
    body: &Key,
    distance: f32,
) {
    hurt_barrier(sim, body, || bullet.damage_of(hit, Zone::Chest, None));
    let mode = bullet.mode;
    let is_near = bullet.flown + distance <= mode.falloff_start;
    if mode.breach_radius > 0.0 && mode.blast_radius == 0.0 && is_near {
        panels::chip_panel(sim, body, hit.position, mode.breach_radius);
    }
}
