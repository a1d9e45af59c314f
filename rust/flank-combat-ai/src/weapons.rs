//! Which weapon a fighter holds, and when it reloads.

use flank_combat::{Delivery, GadgetEffectKind, Weapon, WeaponPhase};
use flank_gear::GearQueries;
use flank_sim::{Act, Actor, ActorId, Intent, Kernel};

/// An enemy this near leaves no time to reload, in metres.
const PRESSING: f32 = 20.0;

/// How far a weapon is worth firing.
pub(crate) fn reach(weapon: &Weapon) -> f32 {
    let mode = &weapon.definition().primary;
    mode.max_range.min(mode.falloff_end.max(mode.falloff_start))
}

/// How far the longest weapon carries that an actor has rounds for.
pub(crate) fn longest_reach(actor: &Actor) -> Option<f32> {
    let usable = actor
        .weapons()
        .iter()
        .filter(|weapon| has_rounds(actor, weapon));
    usable.map(reach).reduce(f32::max)
}

fn has_rounds(actor: &Actor, weapon: &Weapon) -> bool {
    weapon.ammo() + actor.reserve(weapon) > 0
}

pub(crate) fn suits(weapon: &Weapon, distance: f32) -> bool {
    (weapon.definition().primary.blast_radius..=reach(weapon)).contains(&distance)
}

/// Holds the first weapon that suits the distance. In the open it draws another sooner than reload, and out of sight it tops up.
pub(crate) fn keep_ready(
    actor: &Actor,
    distance: Option<f32>,
    is_exposed: bool,
    intent: &mut Intent,
) {
    let Some(held) = actor.weapon().filter(|_| {
        matches!(
            actor.weapon_phase(),
            WeaponPhase::Idle | WeaponPhase::Firing
        )
    }) else {
        return;
    };
    let is_pressed = is_exposed && distance.is_some_and(|distance| distance < PRESSING);
    let serves = |weapon: &Weapon| {
        has_rounds(actor, weapon) && distance.is_none_or(|distance| suits(weapon, distance))
    };
    let is_loaded = |weapon: &Weapon| serves(weapon) && weapon.ammo() > 0;
    let mut weapons = actor.weapons().iter();
    let wanted = match is_exposed {
        true if is_loaded(held) => actor.weapon_slot(),
        true if is_pressed => weapons.position(is_loaded),
        _ => weapons.position(serves),
    };
    match wanted.filter(|slot| Some(*slot) != actor.weapon_slot()) {
        Some(slot) => intent.equip(slot),
        None => actor.keep_loaded(is_exposed, intent),
    }
}

/// The index of a medkit that an actor needs, and could use now.
pub(crate) fn needed_medkit(sim: &Kernel, id: ActorId, actor: &Actor) -> Option<u8> {
    let is_hurt = actor.health() < actor.definition().max_health * 0.5;
    (0..)
        .zip(actor.gadgets())
        .filter(|_| is_hurt)
        .find_map(|(index, gadget)| {
            let heals = gadget.delivery == Delivery::Carried && gadget.has(GadgetEffectKind::Apply);
            (heals && sim.check_act(id, Act::Gadget(index)).is_ok()).then_some(index)
        })
}
