//! Dragging and hiding bodies, and taking the clothes of the hidden.

use flank_ai::{Condition, ConditionQueries, Disguise, is_machine};
use flank_combat::WeaponPhase;
use flank_core::{Checked, Key, Refusal};
use flank_sim::{Actor, ActorId, Kernel};
use flank_world::{Body, Pose};
use glam::{Vec3, Vec3Swizzles};

use super::acts::Object;
use crate::infiltrator::Deed;
use crate::{
    Clothes, Container, Infiltrator, InfiltratorDefinition, InfiltratorQueries, StealthEvent,
    StealthQueries, marks, refusal, takedowns,
};

/// How far behind a body is towed.
const TOW: f32 = 1.0;
/// A body that the ground holds back this far is pulled free, to the feet of whoever drags it.
const SNAG: f32 = 2.0;
/// What a body that has no motor is pulled up or down in one go.
const HIGHEST_STEP: f32 = 0.5;
/// A body that is left this far behind slips from the grip.
const SLIP: f32 = 5.0;

/// Carries on with takedowns and changes of clothes, and moves the bodies that are in tow.
pub(crate) fn step_infiltrators(sim: &mut Kernel) {
    for seat in 0..sim.actors.ids().len() {
        let (id, _, actor) = sim.actors.at_mut(seat);
        if actor.component::<Infiltrator>().is_none() {
            continue;
        }
        // A weapon that is used is a weapon in hand.
        if actor.is_holstered()
            && (actor.weapon_phase() == WeaponPhase::Firing || actor.aim_alpha() > 0.0)
        {
            actor.component_mut::<Infiltrator>().holstered = Some(false);
        }
        takedowns::step_deed(sim, id);
        tow(sim, id);
        marks::forget_fallen_marks(sim, id);
    }
}

pub(crate) fn plan_drag(
    sim: &Kernel,
    actor: &Actor,
    tuning: &InfiltratorDefinition,
    only: Option<ActorId>,
) -> Result<Object, Refusal> {
    let is_towed = |id| {
        sim.actors
            .iter()
            .any(|(.., other)| other.dragging().is_some() && other.dragging() == sim.actors.key(id))
    };
    let is_loose = |id, body: &Actor| {
        body.is_down() && body.hidden_in().is_none() && !is_machine(body) && !is_towed(id)
    };
    let body = sim.nearest_actor(actor, tuning.reach, |id, body| {
        (only.is_none_or(|only| only == id) && is_loose(id, body)).then_some(0)
    });
    body.map(|(id, _)| Object::Actor(id))
        .ok_or(refusal::NO_BODY)
}

pub(crate) fn drag(sim: &mut Kernel, id: ActorId, body: Option<ActorId>) -> Option<()> {
    if let Some(body) = body {
        sim.actors
            .get_mut(body)?
            .component_mut::<Condition>()
            .was_dragged = true;
    }

    let key = body.map(|body| sim.key_of(body));
    sim.actors
        .get_mut(id)?
        .component_mut::<Infiltrator>()
        .dragging
        .clone_from(&key);
    sim.raise(StealthEvent::DragChanged(sim.key_of(id), key));
    Some(())
}

fn tow(sim: &mut Kernel, id: ActorId) -> Option<()> {
    let actor = sim.actors.get(id)?;
    let hand = actor.position();
    let key = actor.dragging()?;
    let held = sim.find_actor(key).filter(|(_, body)| {
        body.is_down() && !actor.is_down() && body.position().distance(hand) < SLIP
    });
    let Some((body, slack)) = held.map(|(body, actor)| (body, actor.position() - hand)) else {
        return drag(sim, id, None);
    };
    let pull = slack.with_y(0.0).clamp_length_max(TOW) - slack.with_y(0.0);
    if slack.length() > SNAG {
        // It is caught on something, or has fallen behind a ledge.
        sim.actors.get_mut(body)?.shift(hand);
    } else if pull != Vec3::ZERO {
        haul_body(sim, body, pull, hand);
    } else {
        return None;
    }
    let yaw = libm::atan2f(slack.x, slack.z).to_degrees();
    sim.actors.get_mut(body)?.face(yaw);
    Some(())
}

/// Moves a body by a level step, over stairs and slopes and never through a wall. One that has no motor
/// and finds no floor there is put at `fallback`.
pub fn haul_body(sim: &mut Kernel, id: ActorId, step: Vec3, fallback: Vec3) {
    let velocity = step.xz() / sim.settings.tick_rate.dt();
    let Some(body) = sim.actors.get_mut(id) else {
        return;
    };
    if body.haul(velocity) {
        return;
    }
    let over = body.position() + Vec3::Y * HIGHEST_STEP;
    let is_open = sim
        .level
        .is_line_clear(over, over + step, sim.settings.movement_mask);
    let floor = is_open
        .then(|| sim.floor_under(over + step, 2.0 * HIGHEST_STEP))
        .flatten();
    if let Some(body) = sim.actors.get_mut(id) {
        body.shift(floor.map_or(fallback, |floor| floor.pose.position));
    }
}

pub(crate) fn plan_hiding(
    sim: &Kernel,
    actor: &Actor,
    tuning: &InfiltratorDefinition,
) -> Result<Object, Refusal> {
    actor.dragging().ok_or(refusal::NO_BODY)?;
    let is_in_reach = |container: &Container| {
        let is_own = |body: &Body| {
            body.bounds().min.cmple(container.position + 0.1).all()
                && body.bounds().max.cmpge(container.position - 0.1).all()
        };
        container.position.distance(actor.position()) <= tuning.reach
            && sim.can_touch(actor, container.position + Vec3::Y * 0.5, is_own)
    };
    let containers = sim
        .fixtures
        .all::<Container>()
        .filter(|(_, container)| is_in_reach(container));
    let near = containers.map(|(key, container)| {
        let is_full = sim.bodies_in(key).count() >= container.capacity as usize;
        (
            is_full,
            container.position.distance(actor.position()).to_bits(),
            key,
        )
    });
    match near.min().ok_or(refusal::NO_CONTAINER)? {
        (true, ..) => Err(refusal::CONTAINER_FULL),
        (.., key) => Ok(Object::Thing(key.clone())),
    }
}

pub(crate) fn hide_body(sim: &mut Kernel, id: ActorId, container: Key) -> Option<()> {
    let key = sim.actors.get(id)?.dragging()?.clone();
    let place = sim.fixtures.find::<Container>(&container)?;
    let body = sim.actors.get_mut(sim.actors.id(&key)?)?;
    body.shift(place.position);
    body.component_mut::<Condition>().hidden_in = Some(container.clone());
    drag(sim, id, None);
    sim.raise(StealthEvent::BodyHidden(sim.key_of(id), key, container));
    Some(())
}

/// The reason given is that of the wearer who is closest to meeting the conditions.
pub(crate) fn plan_swap(
    sim: &Kernel,
    id: ActorId,
    actor: &Actor,
    tuning: &InfiltratorDefinition,
) -> Result<Object, Refusal> {
    let lack = |body: &Actor| match body.component::<Condition>() {
        _ if !body.is_down() => Some((3, refusal::NOT_DOWN)),
        Some(condition) if condition.hidden_in.is_some() => None,
        Some(condition) if condition.was_dragged => Some((1, refusal::NOT_HIDDEN)),
        _ => Some((2, refusal::NOT_DRAGGED)),
    };
    let rank = |other, body: &Actor| {
        (other != id && body.disguise().is_some()).then(|| lack(body).map_or(0, |(rank, _)| rank))
    };
    let (body_id, body) = sim
        .nearest_actor(actor, tuning.reach, rank)
        .ok_or(refusal::NO_DISGUISE)?;
    lack(body).map_or(Ok(Object::Actor(body_id)), |(_, reason)| Err(reason))
}

pub(crate) fn begin_swap(sim: &mut Kernel, id: ActorId, body: ActorId) -> Option<()> {
    let victim = sim.key_of(body);
    let clock = sim.clock();
    let actor = sim.actors.get_mut(id)?;
    let ticks = [
        clock.tick,
        clock.after(
            actor
                .definition()
                .tuning_or_default::<Infiltrator>()
                .swap_seconds,
        ),
    ];
    actor.component_mut::<Infiltrator>().deed = Some(Deed {
        takedown: None,
        victim,
        pose: Pose::at(actor.position()),
        ticks,
    });
    Some(())
}

/// The old clothes stay with the body, and can be taken back.
pub(crate) fn finish_swap(sim: &mut Kernel, id: ActorId, body: ActorId) -> Option<()> {
    let [old, new] = [id, body].map(|who| sim.actors.get(who).and_then(Actor::disguise).cloned());
    wear(sim, body, old);
    wear(sim, id, new)
}

pub(crate) fn wear(
    sim: &mut Kernel,
    id: ActorId,
    disguise: Option<Checked<Disguise>>,
) -> Option<()> {
    let name = disguise.as_ref().map(|disguise| disguise.name.clone());
    sim.actors.get_mut(id)?.component_mut::<Clothes>().worn = Some(disguise);
    sim.raise(StealthEvent::DisguiseChanged(sim.key_of(id), name));
    Some(())
}
