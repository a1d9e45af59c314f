//! Takedowns, from the first grip to the fall.

use flank_ai::{Awareness, Condition, Sense, Stimulus, Watcher, WatcherQueries, is_machine};
use flank_combat::Damage;
use flank_core::{Key, Name, Refusal};
use flank_sim::{Actor, ActorId, Kernel};
use glam::Vec3;

use crate::acts::Object;
use crate::infiltrator::{Deed, embrace};
use crate::{
    Infiltrator, InfiltratorDefinition, InfiltratorQueries, StealthEvent, Takedown, bodies, refusal,
};

/// A deed goes on until the two are this much further apart than its reach, in metres.
const SLACK: f32 = 2.0;
/// How suspicious a victim is who gets away.
const ESCAPE_SUSPICION: f32 = 0.7;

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
    let is_ready = victim.perception().is_some_and(|perception| {
        perception.awareness() == Awareness::Hostile && perception.has_contact()
    });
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
    let actor = sim.actors.get(id)?;
    let victim = sim.actors.get(victim_id)?;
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
    let ticks = [sim.tick, sim.clock().after(takedown.seconds)];
    let victim_key = sim.key_of(victim_id);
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
pub(crate) fn step_deed(sim: &mut Kernel, id: ActorId) {
    let Some(actor) = sim.actors.get(id) else {
        return;
    };
    let deed = actor
        .component::<Infiltrator>()
        .and_then(|it| it.deed.clone());
    let Some((deed, struggle)) = deed.zip(actor.struggle(sim.tick)) else {
        return;
    };
    let takedown = struggle.takedown.cloned();
    let victim = victim_in_reach(sim, actor, &deed, takedown.as_ref());
    if victim.is_some() && sim.tick < deed.ticks[1] {
        return;
    }
    if let Some(actor) = sim.actors.get_mut(id) {
        actor.component_mut::<Infiltrator>().deed = None;
    }
    if deed.takedown.is_none() {
        if let Some(victim) = victim {
            bodies::finish_swap(sim, id, victim);
        }
        return;
    }
    let_go(sim, &deed.victim, victim.is_none());
    let done = victim.zip(takedown);
    sim.raise(StealthEvent::TakedownEnded(
        sim.key_of(id),
        deed.victim,
        done.is_some(),
    ));
    if let Some((victim, takedown)) = done {
        finish_takedown(sim, id, victim, takedown);
    }
}

/// The victim, while both are still in the deed: a takedown needs one who stands, and a change of clothes one who is down.
fn victim_in_reach(
    sim: &Kernel,
    actor: &Actor,
    deed: &Deed,
    takedown: Option<&Takedown>,
) -> Option<ActorId> {
    let tuning = actor.definition().tuning_or_default::<Infiltrator>();
    let reach = takedown.map_or(tuning.reach, |takedown| takedown.reach);
    let (id, victim) = sim.find_actor(&deed.victim)?;
    let holds = !actor.is_down()
        && victim.is_down() == deed.takedown.is_none()
        && victim.position().distance(actor.position()) < reach + SLACK;
    holds.then_some(id)
}

/// One who gets away knows that he was touched.
fn let_go(sim: &mut Kernel, victim: &Key, gets_away: bool) {
    let clock = sim.clock();
    let Some(held) = sim.actors.id(victim).and_then(|id| sim.actors.get_mut(id)) else {
        return;
    };
    let condition = held.component_mut::<Condition>();
    condition.is_held = false;
    condition.helpless_until = 0;
    if gets_away {
        let touch = Stimulus::new(
            Sense::Touch,
            Name::fixed("touch"),
            held.position(),
            ESCAPE_SUSPICION,
        );
        held.notice(&touch, ESCAPE_SUSPICION, clock);
    }
}

fn finish_takedown(sim: &mut Kernel, id: ActorId, victim: ActorId, takedown: Takedown) {
    let key = sim.key_of(id);
    if !takedown.is_lethal {
        flank_ai::knock_out(sim, victim, takedown.knockout_seconds, Some(key.clone()));
    } else if let Some(body) = sim.actors.get_mut(victim) {
        let mut damage = Damage::new(body.health());
        damage.piercing = *flank_core::limits::AMOUNT.end();
        damage.source = Some(key.clone());
        damage.kind = takedown.name;
        damage.position = body.position();
        body.hurt(victim, damage.clone(), 0.0, &mut sim.events);
        if body.is_downed() {
            damage.amount = body.health();
            body.hurt(victim, damage, 0.0, &mut sim.events);
        }
    }
    if let Some(actor) = sim.actors.get_mut(id) {
        actor.component_mut::<Infiltrator>().marks = Some(actor.marks() + 1);
    }
    sim.raise(StealthEvent::MarksChanged(key));
}
