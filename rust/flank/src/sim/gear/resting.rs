//! Gadgets at rest ride the body that they are on, and fall when it is gone.

use flank_combat::{Delivery, Flight, GRAVITY, GadgetEffectKind};
use flank_world::{BodyId, Pose, Ray};
use glam::Vec3;

use super::devices::BARRIER_THICKNESS;
use super::{Device, Sim};
use crate::actor::gear::Spot;

/// A gadget feels for its surface from this far off it, to this far into it.
const FEEL_FROM: f32 = 0.05;
const FEEL_TO: f32 = 0.15;

impl Sim {
    /// Where a spot is now.
    pub(super) fn spot_pose(&self, spot: &Spot) -> Pose {
        let carried = match (&spot.support, &spot.mount) {
            (Some(support), _) => self.carried(support),
            (None, mount) => mount.as_ref().and_then(|mount| self.movers.carry(mount)),
        };
        carried.unwrap_or(spot.pose)
    }

    /// Brings a spot to where its body is.
    pub(super) fn carry_spot(&self, spot: &mut Spot) {
        let pose = self.spot_pose(spot);
        if let Some(sill) = &mut spot.sill {
            *sill += pose.position.y - spot.pose.position.y;
        }
        spot.pose = pose;
        if spot.mount.take().is_some() {
            let host = spot.host.as_ref().and_then(|key| self.level.id(key));
            spot.rest_on(host.and_then(|host| self.support_on(host, pose)));
        }
    }

    /// A spot at a pose, on whatever is within `depth` under it along its own Y.
    pub(super) fn spot_over(&self, pose: Pose, depth: f32) -> Spot {
        const ABOVE: f32 = 0.1;
        let ray = Ray::new(
            pose.to_world(Vec3::Y * ABOVE),
            (pose.rotation * Vec3::NEG_Y).normalize(),
        );
        let floor = self
            .level
            .cast(&ray, ABOVE + depth, self.settings.movement_mask);
        let mut spot = Spot {
            pose,
            ..Spot::default()
        };
        spot.rest_on(floor.and_then(|floor| self.support_on(floor.body, pose)));
        spot
    }

    pub(in crate::sim) fn carry_devices(&mut self) {
        let mut devices = std::mem::take(&mut self.works.devices);
        for device in devices.iter_mut().filter(|device| !device.is_flying()) {
            self.carry_spot(&mut device.spot);
            // A mover has already taken a barrier that is mounted on it along.
            let is_free = |id: &BodyId| {
                let body = self.level.body(*id);
                body.is_some_and(|body| body.definition().mount.is_none())
            };
            if let Some(body) = device.barrier.filter(is_free) {
                self.place_body(body, device.spot.pose.then(&device.barrier_offset()));
            }
        }
        self.works.devices = devices;
    }

    /// Where each gadget at rest is.
    pub(in crate::sim) fn resting_places(&self) -> impl Iterator<Item = Vec3> {
        let resting = self
            .works
            .devices
            .iter()
            .filter(|device| !device.is_flying());
        resting.map(|device| device.spot.pose.position)
    }

    /// Puts those that `lifted` has a place for there, on some ground.
    pub(in crate::sim) fn lift_devices(
        &mut self,
        ground: BodyId,
        lifted: impl Fn(Vec3) -> Option<Vec3>,
    ) {
        for at in 0..self.works.devices.len() {
            let pose = self.works.devices[at].spot.pose;
            if let Some(position) = lifted(pose.position) {
                let support = self.support_on(ground, Pose { position, ..pose });
                let spot = &mut self.works.devices[at].spot;
                spot.pose.position = position;
                spot.rest_on(support);
            }
        }
    }

    /// Lets other bodies push and lift the gadgets that only lie there.
    pub(in crate::sim) fn scrape_devices(&mut self) {
        for at in 0..self.works.devices.len() {
            let Device { gadget, spot, .. } = &self.works.devices[at];
            let is_loose = matches!(gadget.delivery, Delivery::Throw | Delivery::Floor)
                && !gadget.has(GadgetEffectKind::Barrier);
            let host = spot.host.as_ref().filter(|_| is_loose);
            if let Some(mut support) = self.scrape(spot.pose.position, host) {
                support.pose.rotation = spot.pose.rotation;
                let spot = &mut self.works.devices[at].spot;
                spot.pose = support.pose;
                spot.rest_on(Some(support));
            }
        }
    }

    /// Lets a gadget fall whose wall or floor is gone. A barrier falls apart. Says whether another body holds it now.
    pub(super) fn check_footing(&self, device: &mut Device) -> bool {
        if device.is_flying()
            || matches!(
                device.gadget.delivery,
                Delivery::Carried | Delivery::UnderDoor
            )
        {
            return false;
        }
        let pose = self.spot_pose(&device.spot);
        let is_barrier = device.gadget.has(GadgetEffectKind::Barrier);
        // A barrier is felt for on each side of its own body.
        let sides: &[f32] = if is_barrier {
            &[-BARRIER_THICKNESS, BARRIER_THICKNESS]
        } else {
            &[0.0]
        };
        let mask = self.settings.bullet_mask | self.settings.movement_mask;
        let feel = |counts: &dyn Fn(BodyId) -> bool| {
            sides.iter().find_map(|side| {
                let ray = Ray::new(
                    pose.to_world(Vec3::new(0.0, FEEL_FROM, *side)),
                    (pose.rotation * Vec3::NEG_Y).normalize(),
                );
                self.level
                    .cast_among(&ray, FEEL_FROM + FEEL_TO, mask, counts)
            })
        };
        let support = device.spot.support.as_ref();
        let host = support.and_then(|support| self.level.id(&support.body));
        if feel(&|body| Some(body) == host).is_some() {
            return false;
        }
        if let Some(other) = feel(&|body| Some(body) != device.barrier) {
            device.spot.rest_on(self.support_on(other.body, pose));
            return true;
        }
        if is_barrier {
            device.until = self.tick;
            return false;
        }
        device.flight = Some(Flight {
            from: pose.to_world(Vec3::Y * FEEL_FROM),
            velocity: self.velocity_on(device.spot.host.as_ref(), pose.position),
            since: self.tick.saturating_add(1),
            gravity: GRAVITY,
        });
        device.spot = Spot {
            pose,
            ..Spot::default()
        };
        false
    }
}
