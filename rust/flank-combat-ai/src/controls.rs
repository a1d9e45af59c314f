//! Turns what a fighter has decided into its intent, in every tick.

use flank_ai::{AimSkill, Cadence, aim_along, halt, use_sights};
use flank_combat::{Lean, WeaponPhase};
use flank_sim::{Act, Actor, ActorId, Event, Kernel};
use flank_world::Stance;
use glam::{Vec2, Vec3};

use crate::combatant::{Aim, Controls};
use crate::{CombatEvent, CombatQueries, Combatant, Orders, Reason, Tactic};

/// The share of the remaining angle that it closes in a sixtieth of a second.
const EASING: f32 = 0.35;
/// It fires when its aim is within this many metres of where it means it, or within the least or the most degrees.
const ON_TARGET: (f32, f32, f32) = (1.0, 0.6, 8.0);
/// It lets go of a grenade when it is within this many degrees of the arc.
const ON_ARC: f32 = 1.0;

/// Where it aims from its eye, unless it looks where it walks.
fn aim_of(sim: &Kernel, actor: &Actor, state: &Combatant) -> Option<Vec3> {
    let point = match state.controls.aim {
        Aim::Ahead => return None,
        Aim::Throw(_, direction) => return Some(direction),
        Aim::Point(point) => point,
        Aim::Enemy(share) => {
            let (_, enemy) = sim
                .find_actor(state.enemy()?)
                .filter(|(_, enemy)| !enemy.is_down())?;
            let figure = enemy.figure();
            figure.feet
                + Vec3::Y * (figure.height * share)
                + figure.lean * f32::from(share > flank_ai::CHEST)
        }
    };
    Some(point - actor.eye_position())
}

/// Works a fighter's controls for the next tick. Says whether it has something to aim at, and so has turned its look.
pub fn act(sim: &mut Kernel, id: ActorId, orders: Orders) -> bool {
    let clock = sim.clock();
    let dt = clock.rate.dt();
    let Some((actor, state)) = sim
        .actor(id)
        .and_then(|actor| Some((actor, actor.combatant()?)))
    else {
        return false;
    };
    let controls = state.controls;
    let aim =
        aim_of(sim, actor, state).filter(|_| controls.stride.crossing.is_none() || !orders.moves);
    let phase = sim.actor_key(id).map_or(0, |key| key.digest() >> 32);
    let Some(actor) = sim.actors.get_mut(id) else {
        return false;
    };
    let style = orders.style;
    let mut heading = Vec3::ZERO;
    if orders.moves {
        heading = controls.stride.steer(actor, dt);
        actor.intent.lean = controls.lean;
    }
    let is_shot = aim.is_some() && !matches!(controls.aim, Aim::Throw(..));
    let skill = AimSkill {
        degrees_per_second: style.turn_degrees_per_second,
        easing: (EASING * dt * 60.0).min(1.0),
        recoil_control: if is_shot { style.recoil_control } else { 0.0 },
    };
    let error = if is_shot { controls.error } else { Vec2::ZERO };
    let gap = aim_along(actor, aim.unwrap_or(heading), error, skill, dt).length();
    if let Aim::Throw(index, _) = controls.aim
        && gap < ON_ARC
    {
        actor.intent.act(Act::Gadget(index));
        actor.component_mut::<Combatant>().controls.aim = Aim::Ahead;
    }
    let weapon = actor
        .weapon()
        .filter(|it| it.ammo() > 0 && actor.check_arms().is_ok());
    let weapon = weapon.filter(|_| {
        matches!(
            actor.weapon_phase(),
            WeaponPhase::Idle | WeaponPhase::Firing
        )
    });
    let zoom = weapon
        .filter(|_| controls.raises_sights)
        .map(|it| it.definition().aim_zoom);
    let is_on_target = aim.is_some_and(|aim| {
        gap < (ON_TARGET.0 / aim.length())
            .to_degrees()
            .clamp(ON_TARGET.1, ON_TARGET.2)
    });
    let fires = weapon.is_some()
        && is_on_target
        && controls.fires_from.is_some_and(|tick| clock.tick >= tick);
    let cadence = Cadence {
        bursts_per_second: style.bursts_per_second,
        held_share: style.burst_share,
        pulls_per_second: style.pulls_per_second,
    };
    cadence.work_trigger(actor, fires, clock, phase);
    use_sights(actor, zoom);
    aim.is_some()
}

/// Ends a fighter's fight, and leaves its controls as a person would find them.
pub fn stand_down(sim: &mut Kernel, id: ActorId) {
    let is_engaged =
        |state: &Combatant| state.tactic != Tactic::Idle || state.controls != Controls::default();
    let Some(actor) = sim
        .actors
        .get_mut(id)
        .filter(|actor| actor.combatant().is_some_and(is_engaged))
    else {
        return;
    };
    let state = actor.component_mut::<Combatant>();
    let before = std::mem::take(state);
    (state.post, state.hunts, state.pauses) = (before.post, before.hunts, before.pauses);
    (state.ordered_enemy, state.is_sent) = (before.ordered_enemy, before.is_sent);
    if before.is_crouching && actor.can_act() {
        actor.intent.request_stance(Stance::Standing);
    }
    if actor.anchor().is_some() {
        actor.intent.leave_cover();
    }
    halt(actor);
    actor.intent.release_trigger();
    actor.intent.end_aim();
    actor.intent.lean = Lean::None;
    if before.tactic != Tactic::Idle {
        let event = CombatEvent {
            before: before.tactic,
            now: Tactic::Idle,
            reason: Reason::NoEnemy,
        };
        sim.events.push(Event::Component(id, event.into()));
    }
}
