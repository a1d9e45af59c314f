//! A guard fights as everyone does. This tells that code what he has noticed.

use flank_ai::{CHEST, Perception, WatcherQueries};
use flank_combat_ai::{CombatQueries, CombatStyle, Combatant, Contact, Orders, visible_height};
use flank_sim::{Actor, ActorId, Kernel};

use super::{Guard, GuardDefinition};
use crate::StealthEvent;

/// His own style, or else a rifleman's with the numbers of his tuning.
fn style_of(actor: &Actor) -> CombatStyle {
    actor.combat_style().cloned().unwrap_or_else(|| {
        let GuardDefinition {
            turn_degrees_per_second,
            cover_radius,
            aim_error_degrees,
            ..
        } = *actor.definition().tuning_or_default::<Guard>();
        let mut style = CombatStyle::default();
        style.turn_degrees_per_second = turn_degrees_per_second;
        style.cover_radius = cover_radius;
        // His tuning says how far his aim wanders on average, and a style says how far at first.
        style.aim_error_degrees = (aim_error_degrees * 1.5).min(90.0);
        // He has had the time that the alarm takes to get ready.
        style.reaction_seconds = 0.0;
        style.sights_from = 0.0;
        style.strikes = false;
        style
    })
}

fn contact_of(sim: &Kernel, actor: &Actor, perception: &Perception) -> Option<Contact> {
    let attack = perception.latest_attack();
    let seen = perception.target().filter(|_| perception.has_contact());
    let seen = seen
        .and_then(|key| sim.find_actor(key))
        .map(|(_, enemy)| enemy);
    let known = || {
        let newest =
            attack.filter(|(_, tick)| !perception.has_noticed_since(tick.saturating_add(1)));
        newest
            .map(|(place, _)| place)
            .or(perception.last_known_position())
    };
    Some(Contact {
        enemy: perception.target().cloned(),
        position: seen.map(Actor::position).or_else(known)?,
        tick: sim.tick,
        visible_height: seen
            .map(|enemy| visible_height(sim, actor.eye_position(), enemy).unwrap_or(CHEST)),
        attacked: attack.map(|(_, tick)| tick),
    })
}

pub(super) fn think(sim: &mut Kernel, id: ActorId) {
    let Some(actor) = sim.actor(id) else {
        return;
    };
    let style = style_of(actor);
    let contact = actor
        .perception()
        .and_then(|perception| contact_of(sim, actor, perception));
    flank_combat_ai::think(sim, id, Orders::free(&style), contact);
    let state = sim
        .actors
        .get_mut(id)
        .map(Actor::component_mut::<Combatant>);
    if let Some((goal, why)) = state.and_then(Combatant::take_walk_failure) {
        sim.raise(StealthEvent::WalkFailed(sim.key_of(id), goal, why));
    }
}

pub(super) fn act(sim: &mut Kernel, id: ActorId) {
    if let Some(style) = sim.actor(id).map(style_of) {
        flank_combat_ai::act(sim, id, Orders::free(&style));
    }
}
