//! The presses of the controls for the hands that gear answers.

use flank_core::{Key, Name, Refusal};
use flank_sim::{Act, ActRequest, Actor, ActorId, Authority, Kernel};

use crate::actor::Spot;
use crate::{Gear, GearQueries, aid, gadget_use, items, pickups, refusal, strike, usable};

fn is_of_gear(act: Act) -> bool {
    matches!(
        act,
        Act::Gadget(_)
            | Act::Cook(_)
            | Act::Watch
            | Act::Kick
            | Act::PickUp
            | Act::DropWeapon
            | Act::Revive
            | Act::Suppress
            | Act::Cuff
            | Act::Secure
            | Act::Cancel
            | Act::Use
            | Act::DropItem(_)
    )
}

/// What an act would be done to.
pub(crate) enum Object {
    Nothing,
    Actor(ActorId),
    /// A door, a barrier or a pickup.
    Thing(Key),
    /// The id of a gadget in the level, or of a dropped weapon.
    Item(u64),
    /// The id of a heap of items on the floor.
    Heap(u64),
    /// An item that the actor carries.
    Carried(Name),
    /// Where a gadget would be put.
    Spot(Spot),
}

/// `None` for an act that is not one of gear's.
fn plan(sim: &Kernel, request: ActRequest) -> Option<Result<Object, Refusal>> {
    let ActRequest { actor: id, act, .. } = request;
    let actor = sim.actors.get(id)?;
    if act == Act::Strike {
        return Some(strike::check(actor).map(|()| Object::Nothing));
    }
    let tuning = actor.definition().tuning::<Gear>();
    let is_known = match act {
        Act::UseDoor => tuning.is_some(),
        _ => is_of_gear(act) && (tuning.is_some() || request.is_ordered),
    };
    is_known.then(|| {
        actor.check_hands(act)?;
        match tuning.filter(|_| act == Act::UseDoor) {
            Some(gear) => sim.find_door(actor, gear.reach).map(Object::Thing),
            None => plan_gear(sim, id, actor, act, request.target),
        }
    })
}

pub(crate) fn check_act(sim: &Kernel, request: ActRequest) -> Option<Result<Option<Key>, Refusal>> {
    Some(plan(sim, request)?.map(|object| match object {
        Object::Nothing | Object::Item(_) | Object::Heap(_) | Object::Carried(_) => None,
        Object::Spot(spot) => spot.host,
        Object::Actor(other) => Some(sim.key_of(other)),
        Object::Thing(key) => Some(key),
    }))
}

/// Whether an act changes only what a client can work out, and take back.
fn is_predicted(sim: &Kernel, id: ActorId, act: Act, planned: &Result<Object, Refusal>) -> bool {
    match act {
        Act::Strike => true,
        // One actor who is stepped alone leaves the level as it is.
        _ if !sim.is_client => gadget_use::is_throw(sim, id, act),
        Act::UseDoor | Act::Kick => {
            matches!(planned, Ok(Object::Thing(key)) if sim.mover(key).is_some())
        }
        Act::Suppress | Act::Secure => false,
        _ => true,
    }
}

pub(crate) fn act(sim: &mut Kernel, request: ActRequest) -> Option<Result<(), Refusal>> {
    let ActRequest { actor: id, act, .. } = request;
    let planned = plan(sim, request)?;
    if request.authority == Authority::Predicted && !is_predicted(sim, id, act, &planned) {
        return Some(Ok(()));
    }
    Some(planned.map(|object| carry_out_gear(sim, id, act, object)))
}

pub(crate) fn plan_gear(
    sim: &Kernel,
    id: ActorId,
    actor: &Actor,
    act: Act,
    only: Option<ActorId>,
) -> Result<Object, Refusal> {
    match act {
        Act::Gadget(index) | Act::Cook(index) => {
            gadget_use::plan_gadget(sim, actor, index, act != Act::Gadget(index))
        }
        Act::Watch => gadget_use::plan_watch(sim, actor),
        Act::Kick => gadget_use::plan_kick(sim, actor),
        Act::PickUp | Act::DropWeapon
            if actor
                .component::<Gear>()
                .is_some_and(|gear| sim.tick < gear.rested) =>
        {
            Err(refusal::COOLDOWN)
        }
        Act::PickUp => pickups::plan_pickup(sim, actor),
        Act::DropWeapon => actor
            .weapon()
            .map(|_| Object::Nothing)
            .ok_or(refusal::NO_WEAPON),
        Act::Use => usable::plan(sim, actor).map(Object::Thing),
        Act::DropItem(index) => items::plan_drop(sim, actor, index).map(Object::Carried),
        Act::Suppress => aid::plan_shout(sim, id, actor, only),
        Act::Cancel => actor
            .work(sim.tick)
            .map(|_| Object::Nothing)
            .ok_or(refusal::IDLE),
        _ => aid::plan_aid(sim, id, actor, act, only),
    }
}

pub(crate) fn carry_out_gear(sim: &mut Kernel, id: ActorId, act: Act, object: Object) {
    match (act, object) {
        (Act::Gadget(index), object) => _ = gadget_use::use_gadget(sim, id, index, object),
        (Act::Cook(index), _) => _ = gadget_use::cook(sim, id, index),
        (Act::Watch, Object::Item(device)) => _ = gadget_use::watch(sim, id, Some(device)),
        (Act::Watch, _) => _ = gadget_use::watch(sim, id, None),
        (Act::UseDoor, Object::Thing(key)) => sim.toggle_door(&key),
        (Act::Kick, Object::Thing(key)) => _ = gadget_use::kick(sim, id, key),
        (Act::PickUp, object) => pickups::pick_up(sim, id, object),
        (Act::DropWeapon, _) => pickups::drop_weapon(sim, id),
        (Act::Strike, _) => strike::begin(sim, id),
        (Act::Use, Object::Thing(key)) => usable::begin(sim, id, key),
        (_, Object::Carried(item)) => items::drop_item(sim, id, &item, 1),
        (Act::Suppress, Object::Actor(other)) => _ = aid::shout(sim, id, other),
        (_, Object::Actor(other)) => _ = aid::begin_aid(sim, id, act, other),
        _ => _ = aid::break_off(sim, id),
    }
}
