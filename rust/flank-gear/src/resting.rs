//! Gadgets at rest ride the body that they are on, and fall when it is gone.

use flank_combat::{Delivery, Flight, GRAVITY, GadgetEffectKind};
use flank_sim::Kernel;
use flank_world::{BodyId, Pose, Ray};
use glam::Vec3;

use super::Device;
use super::devices::BARRIER_THICKNESS;
use crate::GearState;
use crate::actor::Spot;

/// A gadget feels for its surface from this far off it, to this far into it.
const FEEL_FROM: f32 = 0.05;
const FEEL_TO: f32 = 0.15;

/// Where a spot is now.
pub(crate) fn spot_pose(sim: &Kernel, spot: &Spot) -> Pose {
    let carried = match (&spot.support, &spot.mount) {
        (Some(support), _) => sim.carried(support),
        (None, mount) => mount.as_ref().and_then(|mount| sim.movers.carry(mount)),
    };
    carried.unwrap_or(spot.pose)
}

/// Brings a spot to where its body is.
pub(crate) fn carry_spot(sim: &Kernel, spot: &mut Spot) {
    let pose = spot_pose(sim, spot);
    if let Some(sill) = &mut spot.sill {
        *sill += pose.position.y - spot.pose.position.y;
    }
    spot.pose = pose;
    if spot.mount.take().is_some() {
        let host = spot.host.as_ref().and_then(|key| sim.level.id(key));
        spot.rest_on(host.and_then(|host| sim.support_on(host, pose)));
    }
}

/// A spot at a pose, on whatever is within `depth` under it along its own Y.
pub(crate) fn spot_over(sim: &Kernel, pose: Pose, depth: f32) -> Spot {
    const ABOVE: f32 = 0.1;
    let ray = Ray::new(
        pose.to_world(Vec3::Y * ABOVE),
        (pose.rotation * Vec3::NEG_Y).normalize(),
    );
    let floor = sim
        .level
        .cast(&ray, ABOVE + depth, sim.settings.movement_mask);
    let mut spot = Spot {
        pose,
        ..Spot::default()
    };
    spot.rest_on(floor.and_then(|floor| sim.support_on(floor.body, pose)));
    spot
}

pub(crate) fn carry_devices(sim: &mut Kernel) {
    let mut devices = std::mem::take(&mut sim.state_mut::<GearState>().devices);
    for device in devices.iter_mut().filter(|device| !device.is_flying()) {
        carry_spot(sim, &mut device.spot);
        // A mover has already taken a barrier that is mounted on it along.
        let is_free = |id: &BodyId| {
            let body = sim.level.body(*id);
            body.is_some_and(|body| body.definition().mount.is_none())
        };
        if let Some(body) = device.barrier.filter(is_free) {
            sim.place_body(body, device.spot.pose.then(&device.barrier_offset()));
        }
    }
    sim.state_mut::<GearState>().devices = devices;
}

/// Puts those that `lifted` has a place for there, on some ground.
pub(crate) fn lift_devices(
    sim: &mut Kernel,
    ground: BodyId,
    lifted: &dyn Fn(Vec3) -> Option<Vec3>,
) {
    for at in 0..sim.state::<GearState>().devices.len() {
        let pose = sim.state::<GearState>().devices[at].spot.pose;
        if let Some(position) = lifted(pose.position) {
            let support = sim.support_on(ground, Pose { position, ..pose });
            let spot = &mut sim.state_mut::<GearState>().devices[at].spot;
            spot.pose.position = position;
            spot.rest_on(support);
        }
    }
}

/// Lets other bodies push and lift the gadgets that only lie there.
pub(crate) fn scrape_devices(sim: &mut Kernel) {
    for at in 0..sim.state::<GearState>().devices.len() {
        let Device { gadget, spot, .. } = &sim.state::<GearState>().devices[at];
        let is_loose = matches!(gadget.delivery, Delivery::Throw | Delivery::Floor)
            && !gadget.has(GadgetEffectKind::Barrier);
        let host = spot.host.as_ref().filter(|_| is_loose);
        if let Some(mut support) = sim.scrape(spot.pose.position, host) {
            support.pose.rotation = spot.pose.rotation;
            let spot = &mut sim.state_mut::<GearState>().devices[at].spot;
            spot.pose = support.pose;
            spot.rest_on(Some(support));
        }
    }
}

/// Lets a gadget fall whose wall or floor is gone. A barrier falls apart. Says whether another body holds it now.
pub(crate) fn check_footing(sim: &Kernel, device: &mut Device) -> bool {
    if device.is_flying()
        || matches!(
            device.gadget.delivery,
            Delivery::Carried | Delivery::UnderDoor
        )
    {
        return false;
    }
    let pose = spot_pose(sim, &device.spot);
    let is_barrier = device.gadget.has(GadgetEffectKind::Barrier);
    // A barrier is felt for on each side of its own body.
    let sides: &[f32] = if is_barrier {
        &[-BARRIER_THICKNESS, BARRIER_THICKNESS]
    } else {
        &[0.0]
    };
    let mask = sim.settings.bullet_mask | sim.settings.movement_mask;
    let feel = |counts: &dyn Fn(BodyId) -> bool| {
        sides.iter().find_map(|side| {
            let ray = Ray::new(
                pose.to_world(Vec3::new(0.0, FEEL_FROM, *side)),
                (pose.rotation * Vec3::NEG_Y).normalize(),
            );
            sim.level
                .cast_among(&ray, FEEL_FROM + FEEL_TO, mask, counts)
        })
    };
    let support = device.spot.support.as_ref();
    let host = support.and_then(|support| sim.level.id(&support.body));
    if feel(&|body| Some(body) == host).is_some() {
        return false;
    }
    if let Some(other) = feel(&|body| Some(body) != device.barrier) {
        device.spot.rest_on(sim.support_on(other.body, pose));
        return true;
    }
    if is_barrier {
        device.until = sim.tick;
        return false;
    }
    device.flight = Some(Flight {
        from: pose.to_world(Vec3::Y * FEEL_FROM),
        velocity: sim.velocity_on(device.spot.host.as_ref(), pose.position),
        since: sim.tick.saturating_add(1),
        gravity: GRAVITY,
    });
    device.spot = Spot {
        pose,
        ..Spot::default()
    };
    false
}
