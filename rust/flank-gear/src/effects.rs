//! What a gadget does when it goes off.

use flank_ai::{AiState, Condition, LightKind, Sense, Stimulus, Watcher, is_machine};
use flank_combat::{Damage, Delivery, Gadget, GadgetEffect, GadgetEffectKind as Kind};
use flank_core::limits::push_bounded;
use flank_core::{EffectKind, Name};
use flank_sim::{Actor, ActorId, Kernel};
use glam::Vec3;

use super::Device;
use super::blasts::Reach;
use crate::plugin::Revealed;
use crate::{DeviceQueries, GearState, PeopleQueries, blasts, devices, gadget_use, panels};

const WATER: Name = Name::fixed("water");
/// The share of a flash that blinds one who looks away.
const AVERTED: f32 = 0.2;

/// [Broadcast](Kernel::broadcast) when a flash has dazzled an actor.
pub struct Blinded {
    /// Who it is.
    pub actor: ActorId,
    /// The tick at which they see again.
    pub until: u64,
}

fn reach_of(sim: &Kernel, device: &Device, radius: f32) -> Reach {
    Reach {
        middle: devices::heart(sim, device),
        radius,
        ahead: sim.device_pose(device, 0.0).rotation * Vec3::NEG_Z,
        half_angle_degrees: device.gadget.half_angle_degrees,
        passes_walls: false,
        is_sight: false,
        spared_team: None,
    }
}

/// Whether an enemy is near enough to set it off.
pub(crate) fn is_tripped(sim: &Kernel, device: &Device) -> bool {
    let reach = Reach {
        spared_team: Some(device.team),
        is_sight: true,
        ..reach_of(sim, device, device.gadget.radius)
    };
    sim.actors.iter().any(|(.., actor)| {
        !actor.is_down()
            && !actor.is_captive()
            && flank_ai::is_hostile_to(sim, device.team, actor)
            && blasts::reaches(sim, &reach, actor).is_some()
    })
}

/// Whether a gadget that acts at once from the hand only changes attributes, and would leave them all as they are.
pub(crate) fn is_wasted(sim: &Kernel, gadget: &Gadget, at: Vec3) -> bool {
    let is_idle = |part: &GadgetEffect| {
        let effect = part.effect.as_ref().filter(|effect| {
            part.kind == Kind::Apply && effect.kind == EffectKind::Instant && !effect.has_hooks
        });
        let reach = Reach {
            passes_walls: part.passes_walls,
            ..Reach::ball(at, gadget.radius * part.radius_scale)
        };
        effect.is_some_and(|effect| {
            !sim.actors.iter().any(|(.., actor)| {
                blasts::reaches(sim, &reach, actor).is_some() && actor.is_changed_by(effect)
            })
        })
    };
    gadget.delivery == Delivery::Carried
        && gadget.activation == flank_combat::Activation::Delay
        && !gadget.effects.is_empty()
        && gadget.effects.iter().all(is_idle)
}

/// With `is_news` it is not just another pulse of one that lasts.
pub(crate) fn go_off(sim: &mut Kernel, device: &Device, victim: Option<ActorId>, is_news: bool) {
    let gadget = &device.gadget;
    let owner = device.owner.as_ref().and_then(|key| sim.actors.id(key));
    if is_news {
        devices::announce(sim, device);
        owner
            .filter(|_| gadget.opens_view)
            .and_then(|id| gadget_use::watch(sim, id, Some(device.id)));
    }
    for effect in &gadget.effects {
        let reach = Reach {
            passes_walls: effect.passes_walls,
            spared_team: effect.spares_allies.then_some(device.team),
            ..reach_of(sim, device, gadget.radius * effect.radius_scale)
        };
        have_effect(sim, device, effect, reach, victim, is_news);
    }
    if is_news {
        sim.make_noise(devices::heart(sim, device), gadget.noise_radius, None);
    }
}

/// Visits the living whom an effect reaches, with how far away each is.
pub(crate) fn for_reached(
    sim: &mut Kernel,
    reach: &Reach,
    mut visit: impl FnMut(&mut Kernel, ActorId, f32) -> Option<()>,
) {
    for seat in 0..sim.actors.ids().len() {
        let id = sim.actors.ids()[seat];
        if let Some(distance) = sim
            .actors
            .get(id)
            .and_then(|actor| blasts::reaches(sim, reach, actor))
        {
            visit(sim, id, distance);
        }
    }
}

fn have_effect(
    sim: &mut Kernel,
    device: &Device,
    effect: &GadgetEffect,
    reach: Reach,
    victim: Option<ActorId>,
    is_news: bool,
) {
    let (until, by, Reach { middle, radius, .. }) =
        (sim.clock().after(effect.seconds), &device.owner, reach);
    match effect.kind {
        Kind::Blast => {
            let mut damage = Damage::new(effect.amount);
            (damage.source, damage.kind) = (by.clone(), device.gadget.name.clone());
            blasts::blast(sim, &reach, &damage, device.team, Some(device.id));
        }
        Kind::SoftBreach | Kind::HardBreach if is_news => panels::breach(
            sim,
            middle,
            radius,
            effect.kind == Kind::HardBreach,
            Some(&device.spot),
        ),
        Kind::Blind => for_reached(sim, &reach, |sim, id, distance| {
            blind(
                sim,
                id,
                middle,
                effect.seconds * (1.0 - 0.5 * distance / radius.max(1e-3)),
            )
        }),
        Kind::Smoke if is_news => flank_ai::release_cloud(
            sim,
            flank_ai::risen(sim, middle, radius * 0.3),
            radius,
            until,
            None,
            by.clone(),
        ),
        Kind::Gas if is_news => flank_ai::release_cloud(
            sim,
            middle,
            radius,
            until,
            Some(effect.amount.min(86_400.0)),
            by.clone(),
        ),
        Kind::Shock => match victim {
            Some(victim) => flank_ai::knock_out(sim, victim, effect.seconds, by.clone()),
            None if is_on_water(sim, device) => {
                flank_ai::knock_out_around(sim, middle, radius, effect.seconds, by)
            }
            None => {}
        },
        Kind::Disable => disable(sim, device.id, &reach, until),
        Kind::Reveal => for_reached(
            sim,
            &Reach {
                spared_team: Some(device.team),
                ..reach
            },
            |sim, id, _| reveal(sim, id, device.team, &reach, until),
        ),
        Kind::Reinforce if is_news => {
            _ = device
                .spot
                .host
                .as_ref()
                .map(|key| panels::reinforce(sim, key, middle))
        }
        Kind::Apply => for_reached(sim, &reach, |sim, id, _| {
            let actor = sim.actors.get_mut(id).filter(|actor| !actor.is_downed())?;
            actor
                .take_effect(id, effect.effect.as_ref()?, by.clone(), &mut sim.events)
                .ok()
        }),
        _ => {}
    }
}

fn is_on_water(sim: &Kernel, device: &Device) -> bool {
    let middle = devices::heart(sim, device);
    let below = sim.device_pose(device, 0.0).to_world(Vec3::NEG_Y * 0.1);
    sim.cast_ray(middle, below, sim.settings.bullet_mask)
        .is_some_and(|hit| hit.surface == WATER)
}

fn blind(sim: &mut Kernel, id: ActorId, from: Vec3, seconds: f32) -> Option<()> {
    let actor = sim
        .actors
        .get(id)
        .filter(|actor| !actor.is_down() && !is_machine(actor))?;
    let eye = actor.figure().eye();
    let faces = actor.look_direction().with_y(0.0).dot(from - eye) >= 0.0
        || from.with_y(0.0).distance(eye.with_y(0.0)) < 1.5;
    let is_seen = |light: Vec3| flank_ai::scene(sim).clarity(light, eye) > 0.0;
    let detours = || flank_ai::detours(sim, from, eye, sim.settings.sight_mask);
    let until = (is_seen(from) || detours().into_iter().flatten().any(is_seen)).then(|| {
        sim.clock()
            .after(seconds * if faces { 1.0 } else { AVERTED })
    })?;
    let condition = sim.actors.get_mut(id)?.component_mut::<Condition>();
    condition.dazzled_until = condition.dazzled_until.max(until);
    sim.broadcast(&Blinded { actor: id, until });
    Some(())
}

fn disable(sim: &mut Kernel, source: u64, reach: &Reach, until: u64) {
    for at in 0..sim.state::<GearState>().devices.len() {
        let device = &sim.state::<GearState>().devices[at];
        if device.gadget.is_electronic
            && device.id != source
            && !blasts::spares(sim, reach, device.team)
            && blasts::reaches_point(sim, reach, devices::heart(sim, device))
        {
            sim.state_mut::<GearState>().devices[at].disabled_until =
                device.disabled_until.max(until);
        }
    }
    for_reached(sim, reach, |sim, id, _| {
        let machine = sim.actors.get_mut(id).filter(|actor| is_machine(actor))?;
        machine.component_mut::<Condition>().hold_until(until);
        Some(())
    });
    let level = &sim.level;
    let mask = sim.settings.bullet_mask;
    sim.plugins
        .state_mut::<AiState>()
        .lights
        .for_each_lamp(|_, light, lamp| {
            let is_near = light.kind != LightKind::Directional
                && light.position.distance(reach.middle) <= reach.radius;
            if is_near
                && reach.spared_team.is_none()
                && (reach.passes_walls || level.is_line_clear(reach.middle, light.position, mask))
            {
                lamp.out_until = lamp.out_until.max(until);
            }
        });
}

/// Shows an enemy to a team. Its guards come to look.
fn reveal(sim: &mut Kernel, id: ActorId, team: i32, reach: &Reach, until: u64) -> Option<()> {
    let is_clear = |actor: &Actor| {
        reach.passes_walls || flank_ai::scene(sim).clarity(reach.middle, actor.figure().eye()) > 0.0
    };
    let place = sim
        .actors
        .get(id)
        .filter(|actor| !actor.is_down() && !is_machine(actor) && is_clear(actor))?
        .position();
    let key = sim.key_of(id);
    let clock = sim.clock();
    let revealed = &mut sim.state_mut::<GearState>().shared.revealed;
    if let Some(row) = revealed
        .iter_mut()
        .find(|row| row.actor == key && row.team == team)
    {
        row.until = row.until.max(until);
        return None;
    }
    push_bounded(
        revealed,
        Revealed {
            actor: key.clone(),
            team,
            until,
        },
    );
    let word = Stimulus::new(Sense::Faction, Name::fixed("revealed"), place, 0.7).by(Some(key));
    sim.actors.for_each(|_, _, actor| {
        if actor.definition().team == team {
            actor.notice(&word, 0.7, clock);
        }
    });
    Some(())
}
