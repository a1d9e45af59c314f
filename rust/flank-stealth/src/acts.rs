//! The presses of the controls for the hands that stealth answers.

use flank_core::{Key, Refusal};
use flank_gear::Gear;
use flank_sim::{Act, ActRequest, ActorId, Authority, Kernel};

use crate::{Infiltrator, InfiltratorQueries, bodies, marks, refusal, takedowns};

/// What an act would be done to.
pub(crate) enum Object {
    Nothing,
    Actor(ActorId),
    /// A container or a door.
    Thing(Key),
}

/// `None` for an act that is not one of stealth's, or that the actor has no tuning for.
fn plan(sim: &Kernel, request: ActRequest) -> Option<Result<Object, Refusal>> {
    let ActRequest {
        actor: id,
        act,
        target,
        ..
    } = request;
    let actor = sim.actors.get(id)?;
    let definition = actor.definition();
    let can_drag = matches!(act, Act::Drag | Act::Drop) && definition.has::<Gear>();
    if !(request.is_ordered || definition.has::<Infiltrator>() || can_drag) {
        return None;
    }
    let tuning = definition.tuning_or_default::<Infiltrator>();
    let nothing = |()| Object::Nothing;
    let planned = match act {
        Act::Takedown(index) => takedowns::plan_takedown(sim, actor, tuning, index, target),
        Act::Drag => bodies::plan_drag(sim, actor, tuning, target),
        Act::Drop => actor
            .dragging()
            .map(drop)
            .map(nothing)
            .ok_or(refusal::NO_BODY),
        Act::Hide => bodies::plan_hiding(sim, actor, tuning),
        Act::TakeDisguise => bodies::plan_swap(sim, id, actor, tuning),
        Act::Mark => marks::plan_mark(sim, actor, tuning),
        Act::Execute => marks::plan_execution(sim, actor, tuning).map(nothing),
        Act::UseDoor => sim.find_door(actor, tuning.reach).map(Object::Thing),
        Act::Holster | Act::Draw => actor
            .weapon()
            .map(drop)
            .map(nothing)
            .ok_or(refusal::NO_WEAPON),
        _ => return None,
    };
    Some(actor.check_hands(act).and(planned))
}

pub(crate) fn check_act(sim: &Kernel, request: ActRequest) -> Option<Result<Option<Key>, Refusal>> {
    Some(plan(sim, request)?.map(|object| match object {
        Object::Nothing => None,
        Object::Actor(other) => Some(sim.key_of(other)),
        Object::Thing(key) => Some(key),
    }))
}

/// Only a client's use of doors is predicted.
pub(crate) fn act(sim: &mut Kernel, request: ActRequest) -> Option<Result<(), Refusal>> {
    let planned = plan(sim, request)?;
    let moves_door = sim.is_client && request.act == Act::UseDoor && planned.is_ok();
    if request.authority == Authority::Predicted && !moves_door {
        return Some(Ok(()));
    }
    Some(planned.map(|object| _ = carry_out(sim, request.actor, request.act, object)))
}

fn carry_out(sim: &mut Kernel, id: ActorId, act: Act, object: Object) -> Option<()> {
    match (act, object) {
        (Act::Takedown(index), Object::Actor(victim)) => {
            takedowns::begin_takedown(sim, id, victim, index)?
        }
        (Act::Drag, Object::Actor(body)) => bodies::drag(sim, id, Some(body))?,
        (Act::Drop, _) => bodies::drag(sim, id, None)?,
        (Act::Hide, Object::Thing(container)) => bodies::hide_body(sim, id, container)?,
        (Act::TakeDisguise, Object::Actor(body)) => bodies::begin_swap(sim, id, body)?,
        (Act::Mark, Object::Actor(enemy)) => marks::toggle_mark(sim, id, enemy)?,
        (Act::Execute, _) => marks::execute(sim, id)?,
        (Act::UseDoor, Object::Thing(key)) => sim.toggle_door(&key),
        _ => {
            sim.actors
                .get_mut(id)?
                .component_mut::<Infiltrator>()
                .holstered = Some(act == Act::Holster)
        }
    }
    Some(())
}
