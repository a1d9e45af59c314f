//! Throwing grenades, and noticing those that are about to go off.

use flank_ai::is_exposed;
use flank_combat::{Activation, Gadget, GadgetEffectKind};
use flank_core::Checked;
use flank_gear::{DeviceQueries, GearQueries};
use flank_sim::{Act, Actor, ActorId, Kernel};
use glam::Vec3;

use crate::roster;

/// The pitches that a throw is tried at, in degrees.
const PITCHES: [f32; 9] = [5.0, 15.0, 25.0, 38.0, -5.0, 52.0, 62.0, 72.0, -18.0];
/// A throw is good if it ends within this share of the blast's radius from its mark, and no better one is looked for within half of that.
const GOOD_SHARE: f32 = 0.55;
/// A grenade that is this near is noticed without being seen, in metres.
const HEARD: f32 = 4.0;
/// One in the air is run from once it is this slow, in metres a second. Before that nobody can tell where it will end.
const SLOW: f32 = 7.0;

/// How far a gadget's blast reaches, if it has one.
fn blast_radius(gadget: &Gadget) -> Option<f32> {
    Some(gadget.radius * gadget.effect(GadgetEffectKind::Blast)?.radius_scale)
}

/// The direction in which a gadget must be thrown to end near a place, and where it then ends.
pub fn aim_throw(
    sim: &Kernel,
    actor: &Actor,
    gadget: &Checked<Gadget>,
    mark: Vec3,
    within: f32,
) -> Option<[Vec3; 2]> {
    let eye = actor.eye_position();
    let heading = (mark - eye).with_y(0.0).try_normalize()?;
    let mut best: Option<[Vec3; 2]> = None;
    for pitch in PITCHES {
        let (sin, cos) = libm::sincosf(pitch.to_radians());
        let direction = heading * cos + Vec3::Y * sin;
        let end = sim.landing_of(gadget, eye, direction * gadget.throw_speed);
        let least = best.map_or(within, |[_, end]| end.distance(mark));
        if end.distance(mark) < least
            && is_exposed(
                sim,
                end + Vec3::Y * 0.1,
                mark + Vec3::Y,
                sim.settings.bullet_mask,
            )
        {
            best = Some([direction, end]);
        }
        if best.is_some_and(|[_, end]| end.distance(mark) < within * 0.5) {
            break;
        }
    }
    best
}

/// The index of a grenade that an actor could throw at a place now, with its radius.
pub(crate) fn ready_grenade(
    sim: &Kernel,
    id: ActorId,
    actor: &Actor,
    mark: Vec3,
) -> Option<(u8, f32)> {
    let distance = actor.position().distance(mark);
    (0..).zip(actor.gadgets()).find_map(|(index, gadget)| {
        let radius = blast_radius(gadget).filter(|_| gadget.is_thrown())?;
        // It rolls on a little from the furthest that it can fly.
        let furthest = gadget.throw_speed * gadget.throw_speed / flank_combat::GRAVITY * 1.5;
        let fits = (radius + 1.0..furthest).contains(&distance);
        let is_near = |place: Vec3| place.distance(mark) < radius + 1.0;
        let is_needed = || {
            roster::allies(sim, id, actor.definition().team)
                .all(|row| !is_near(row.feet) && !row.claim.is_some_and(is_near))
                && sim.devices().all(|device| {
                    let is_ours = device.team() == actor.definition().team
                        && blast_radius(device.gadget()).is_some();
                    !is_ours
                        || !(device.is_flying() || is_near(sim.device_pose(device, 0.0).position))
                })
        };
        (fits && sim.check_act(id, Act::Gadget(index)).is_ok() && is_needed())
            .then_some((index, radius))
    })
}

/// The direction of a good throw of that grenade, which leaves the thrower out of its reach.
pub(crate) fn plan_throw(
    sim: &Kernel,
    actor: &Actor,
    (index, radius): (u8, f32),
    mark: Vec3,
) -> Option<Vec3> {
    let gadget = actor.gadgets().get(usize::from(index))?;
    let [direction, end] = aim_throw(sim, actor, gadget, mark, radius * GOOD_SHARE)?;
    (end.distance(actor.position()) > radius).then_some(direction)
}

/// The nearest grenade or charge that an actor has noticed and that would hurt it at a place, with its radius.
pub(crate) fn danger_at(
    sim: &Kernel,
    id: ActorId,
    actor: &Actor,
    place: Vec3,
) -> Option<(Vec3, f32)> {
    let chest = place + Vec3::Y * actor.figure().height * 0.6;
    let dangers = sim.devices().filter_map(|device| {
        let gadget = device.gadget();
        let is_timed = matches!(gadget.activation, Activation::Fuse | Activation::Delay);
        let radius = blast_radius(gadget).filter(|_| is_timed)?;
        let position = sim.device_pose(device, 0.0).position + Vec3::Y * 0.1;
        if position.distance(place) > radius {
            return None;
        }
        let speed = position.distance(sim.device_pose(device, 1.0).position + Vec3::Y * 0.1)
            / sim.clock().rate.dt();
        let is_ours = !sim
            .settings
            .is_hostile(device.team(), actor.definition().team);
        let spares = is_ours
            && gadget
                .effect(GadgetEffectKind::Blast)
                .is_some_and(|it| it.spares_allies);
        let is_noticed = is_ours
            || position.distance(actor.position()) < HEARD
            || sim.is_line_clear(actor.eye_position(), position);
        let would_hurt = !spares
            && sim.may_hurt(device.owner(), id)
            && is_exposed(sim, position, chest, sim.settings.bullet_mask);
        (speed < SLOW && is_noticed && would_hurt).then_some((position, radius))
    });
    dangers.min_by_key(|(position, _)| position.distance(place).to_bits())
}
