//! Marking enemies, and firing at all of them at once.

use flank_ai::head_of;
use flank_combat::WeaponPhase;
use flank_core::Refusal;
use flank_gear::GearQueries;
use flank_sim::{Actor, ActorId, Authority, Kernel};
use glam::Vec3;

use super::acts::Object;
use crate::{Infiltrator, InfiltratorDefinition, InfiltratorQueries, StealthEvent, refusal};

/// The cosine of the widest angle between the view and an enemy who can be marked: 12 degrees.
const NEAR_THE_MIDDLE: f32 = 0.978;

fn is_in_sight(sim: &Kernel, from: Vec3, enemy: &Actor, range: f32) -> bool {
    !enemy.is_down()
        && enemy.position().distance(from) <= range
        && flank_ai::scene(sim).clarity(from, head_of(enemy)) > 0.0
}

pub(crate) fn plan_mark(
    sim: &Kernel,
    actor: &Actor,
    tuning: &InfiltratorDefinition,
) -> Result<Object, Refusal> {
    let from = actor.remote_view().unwrap_or(actor.figure().eye());
    let view = actor.look_direction();
    let enemies = sim.actors.iter().filter(|(.., other)| {
        sim.settings
            .is_hostile(actor.definition().team, other.definition().team)
    });
    let closeness = |enemy: &Actor| {
        [0.5, 0.9]
            .map(|rise| {
                (enemy.position() + Vec3::Y * (enemy.figure().height * rise) - from)
                    .normalize_or(view)
                    .dot(view)
            })
            .into_iter()
            .fold(-1.0, f32::max)
    };
    let seen = enemies.filter(|(.., enemy)| {
        closeness(enemy) >= NEAR_THE_MIDDLE && is_in_sight(sim, from, enemy, tuning.mark_range)
    });
    let (id, key, _) = seen
        .max_by_key(|(.., enemy)| closeness(enemy).to_bits())
        .ok_or(refusal::NO_TARGET)?;
    let is_spent = !actor.marked().contains(key) && actor.marked().len() >= actor.marks() as usize;
    if is_spent {
        Err(refusal::NO_MARKS)
    } else {
        Ok(Object::Actor(id))
    }
}

pub(crate) fn toggle_mark(sim: &mut Kernel, id: ActorId, enemy: ActorId) -> Option<()> {
    let key = sim.key_of(enemy);
    let marked = &mut sim
        .actors
        .get_mut(id)?
        .component_mut::<Infiltrator>()
        .marked;
    match marked.iter().position(|other| *other == key) {
        Some(at) => drop(marked.remove(at)),
        None => marked.push(key),
    }
    sim.raise(StealthEvent::MarksChanged(sim.key_of(id)));
    Some(())
}

/// A mark on someone who has fallen is given back.
pub(crate) fn forget_fallen_marks(sim: &mut Kernel, id: ActorId) -> Option<()> {
    let at = sim
        .actors
        .get(id)?
        .marked()
        .iter()
        .position(|key| sim.find_actor(key).is_none_or(|(_, enemy)| enemy.is_down()))?;
    sim.actors
        .get_mut(id)?
        .component_mut::<Infiltrator>()
        .marked
        .remove(at);
    sim.raise(StealthEvent::MarksChanged(sim.key_of(id)));
    Some(())
}

fn marked_in_sight(sim: &Kernel, actor: &Actor, range: f32) -> impl Iterator<Item = Vec3> {
    let enemies = actor.marked().iter().filter_map(|key| sim.find_actor(key));
    enemies
        .filter(move |(_, enemy)| is_in_sight(sim, actor.figure().eye(), enemy, range))
        .map(|(_, enemy)| head_of(enemy))
}

pub(crate) fn plan_execution(
    sim: &Kernel,
    actor: &Actor,
    tuning: &InfiltratorDefinition,
) -> Result<(), Refusal> {
    match actor.weapon().ok_or(refusal::NO_WEAPON)? {
        _ if actor.marked().is_empty() => Err(refusal::NO_MARKS),
        _ if actor.weapon_phase() == WeaponPhase::Reloading => Err(refusal::RELOADING),
        weapon if weapon.ammo() == 0 => Err(refusal::NO_AMMO),
        _ => marked_in_sight(sim, actor, tuning.mark_range)
            .next()
            .map(drop)
            .ok_or(refusal::NO_TARGET),
    }
}

/// Each shot is a real one, at the head and with no spread.
pub(crate) fn execute(sim: &mut Kernel, id: ActorId) -> Option<()> {
    let actor = sim.actors.get(id)?;
    let heads: Vec<Vec3> = marked_in_sight(
        sim,
        actor,
        actor.definition().tuning::<Infiltrator>()?.mark_range,
    )
    .collect();
    let scale = actor
        .definition()
        .tuning_or_default::<Infiltrator>()
        .execute_damage_scale;
    let shots = heads
        .into_iter()
        .take_while(|head| sim.fire_at(id, *head, scale));
    let fired = shots.count();
    let actor = sim.actors.get_mut(id)?;
    let left = actor.marks().saturating_sub(actor.marked().len() as u32);
    let kit = actor.component_mut::<Infiltrator>();
    (kit.marks, kit.holstered) = (Some(left), Some(false));
    kit.marked.clear();
    sim.resolve_shots(Authority::Server);
    sim.raise(StealthEvent::Executed(sim.key_of(id), fired as u32));
    sim.raise(StealthEvent::MarksChanged(sim.key_of(id)));
    Some(())
}
