//! Takedowns, from the first grip to the fall.

use flank_ai::{Awareness, Condition, Sense, Stimulus, Watcher, WatcherQueries, is_machine};
use flank_combat::Damage;
use flank_core::{Name, Refusal};
use flank_sim::{Actor, ActorId, Kernel};
use glam::Vec3;

use crate::acts::Object;
use crate::infiltrator::{Deed, embrace};
use crate::{
    Infiltrator, InfiltratorDefinition, InfiltratorQueries, StealthEvent, bodies, refusal,
};

pub(crate) fn plan_takedown(
    sim: &Kernel,
    actor: &Actor,
    tuning: &InfiltratorDefinition,
    index: u8,
    only: Option<ActorId>,
) -> Result<Object, Refusal> {
    let takedown = tuning
        .takedowns
        .get(usize::from(index))
        .ok_or(refusal::UNKNOWN_ABILITY)?;
    let facing = flank_world::turn(Vec3::NEG_Z, actor.intent().look().x);
    let is_victim = |other: &Actor| {
        let definition = other.definition();
        (only.is_some()
            || sim
                .settings
                .is_hostile(actor.definition().team, definition.team))
            && !other.is_down()
            && (!other.is_helpless() || only.is_some_and(|id| !is_in_grip(sim, id)))
            && !is_machine(other)
            && (other.position() - actor.position()).dot(facing) > 0.0
    };
    let (id, victim) = sim
        .nearest_actor(actor, takedown.reach, |id, other| {
            (only.is_none_or(|only| only == id) && is_victim(other)).then_some(0)
        })
        .ok_or(refusal::NO_TARGET)?;
    let is_ready = victim
        .perception()
        .is_some_and(|mind| mind.awareness() == Awareness::Hostile && mind.has_contact());
    match embrace(
        takedown,
        actor.position(),
        victim.position(),
        victim.figure().yaw,
    ) {
        None => Err(refusal::WRONG_ANGLE),
        Some(_) if is_ready && !takedown.is_lethal => Err(refusal::TARGET_AWARE),
        Some(_) => Ok(Object::Actor(id)),
    }
}

/// Whether someone is being taken down.
fn is_in_grip(sim: &Kernel, id: ActorId) -> bool {
    let mut struggles = sim
        .actors
        .iter()
        .filter_map(|(.., actor)| actor.struggle(sim.tick));
    struggles.any(|struggle| Some(struggle.victim) == sim.actors.key(id))
}

pub(crate) fn begin_takedown(
    sim: &mut Kernel,
    id: ActorId,
    victim_id: ActorId,
    index: u8,
) -> Option<()> {
    let (actor, victim) = (sim.actors.get(id)?, sim.actors.get(victim_id)?);
    let takedown = actor
        .definition()
        .tuning_or_default::<Infiltrator>()
        .takedowns
        .get(usize::from(index))?
        .clone();
    let poses = embrace(
        &takedown,
        actor.position(),
        victim.position(),
        victim.figure().yaw,
    )?;
    let (ticks, victim_key) = (
        [sim.tick, sim.clock().after(takedown.seconds)],
        sim.key_of(victim_id),
    );
    sim.actors.get_mut(id)?.component_mut::<Infiltrator>().deed = Some(Deed {
        takedown: Some(index),
        victim: victim_key.clone(),
        pose: poses[0],
        ticks,
    });
    let held = sim.actors.get_mut(victim_id)?.component_mut::<Condition>();
    (held.is_held, held.helpless_until) = (true, ticks[1].saturating_add(1));
    sim.raise(StealthEvent::TakedownBegan(
        sim.key_of(id),
        victim_key,
        takedown.name,
        poses,
    ));
    sim.make_noise(poses[1].position, takedown.noise_radius, Some(id));
    Some(())
}

/// Ends a deed when its time is up or either side is out of it.
pub(crate) fn step_deed(sim: &mut Kernel, id: ActorId) -> Option<()> {
    let actor = sim.actors.get(id)?;
    let deed = actor.component::<Infiltrator>()?.deed.clone()?;
    let takedown = actor.struggle(sim.tick)?.takedown.cloned();
    let reach = takedown.as_ref().map_or(
        actor.definition().tuning_or_default::<Infiltrator>().reach,
        |takedown| takedown.reach,
    );
    let victim = sim.find_actor(&deed.victim).filter(|(_, victim)| {
        victim.is_down() == deed.takedown.is_none()
            && victim.position().distance(actor.position()) < reach + 2.0
    });
    let victim = victim
        .map(|(victim, _)| victim)
        .filter(|_| !actor.is_down());
    let (is_over, key) = (
        victim.is_none() || sim.tick >= deed.ticks[1],
        sim.key_of(id),
    );
    let actor = sim.actors.get_mut(id)?;
    if !is_over {
        return None;
    }
    actor.component_mut::<Infiltrator>().deed = None;
    if deed.takedown.is_none() {
        return bodies::finish_swap(sim, id, victim?);
    }
    let clock = sim.clock();
    if let Some(held) = sim
        .actors
        .id(&deed.victim)
        .and_then(|victim| sim.actors.get_mut(victim))
    {
        let condition = held.component_mut::<Condition>();
        (condition.is_held, condition.helpless_until) = (false, 0);
        if victim.is_none() {
            held.notice(
                &Stimulus::new(Sense::Touch, Name::fixed("touch"), held.position(), 0.7),
                0.7,
                clock,
            );
        }
    }
    sim.raise(StealthEvent::TakedownEnded(
        key.clone(),
        deed.victim,
        victim.is_some() && takedown.is_some(),
    ));
    let (victim, takedown) = victim.zip(takedown)?;
    if takedown.is_lethal {
        let body = sim.actors.get_mut(victim)?;
        let mut damage = Damage::new(body.health());
        (damage.piercing, damage.source, damage.kind, damage.position) = (
            *flank_core::limits::AMOUNT.end(),
            Some(key.clone()),
            takedown.name,
            body.position(),
        );
        body.hurt(victim, damage.clone(), 0.0, &mut sim.events);
        if body.is_downed() {
            damage.amount = body.health();
            body.hurt(victim, damage, 0.0, &mut sim.events);
        }
    } else {
        flank_ai::knock_out(sim, victim, takedown.knockout_seconds, Some(key.clone()));
    }
    let actor = sim.actors.get_mut(id)?;
    actor.component_mut::<Infiltrator>().marks = Some(actor.marks() + 1);
    sim.raise(StealthEvent::MarksChanged(key));
    Some(())
}
