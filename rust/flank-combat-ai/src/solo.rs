//! Drives the fighters who are neither guards, bots nor members of a squad: enemies and companions.

use flank_ai::{AimSkill, Goal, Walking, Watcher, face};
use flank_sim::{Actor, ActorId, Change, Command, Kernel};
use flank_world::{Gait, turn};
use glam::Vec3;

use crate::{
    CombatQueries, Combatant, CombatantDefinition, Contact, Orders, THOUGHTS_PER_SECOND, Tactic,
    act, senses, stand_down, think,
};

/// A companion keeps this near to its leader, and sprints when it is this far behind, in metres.
const HEEL: (f32, f32) = (3.0, 10.0);
/// It makes way for a leader who is this near.
const BRUSHING: f32 = 1.6;
/// It stays this near to its leader in a fight, unless its tuning says otherwise.
const COMPANION_RADIUS: f32 = 14.0;
/// It stays this near to a place that it was told to hold.
const HOLDING_RADIUS: f32 = 4.0;
/// With nothing to do it looks from side to side, by this share of its view, and takes this many seconds there and back.
const SCAN: (f32, f32) = (0.5, 9.0);

fn orders<'a>(sim: &Kernel, actor: &Actor, tuning: &'a CombatantDefinition) -> Orders<'a> {
    let leader = tuning.leader.as_ref().and_then(|key| sim.find_actor(key));
    let state = actor.combatant();
    let holds = leader.is_some() && state.is_some_and(|state| state.holds);
    let leader = leader
        .filter(|(_, leader)| leader.is_alive() && (!holds || leader.is_down()))
        .map(|(_, leader)| leader.position());
    let hunts = tuning.hunts || state.is_some_and(|state| state.hunts);
    let post = state
        .and_then(|state| Some(state.post?.0))
        .filter(|_| !hunts);
    let radius = Some(tuning.roam_radius).filter(|radius| *radius > 0.0);
    let rally = match leader {
        Some(place) if place.distance(actor.position()) > HEEL.1 => {
            Some((Goal::toward(place, HEEL.0), Gait::Sprint))
        }
        Some(place) => Some((Goal::toward(place, HEEL.0), Gait::Run)),
        None => post.map(|place| (Goal::toward(place, 0.7), Gait::Run)),
    };
    Orders {
        area: leader.or(post).zip(
            radius
                .or(leader.map(|_| COMPANION_RADIUS))
                .or(holds.then_some(HOLDING_RADIUS)),
        ),
        rally,
        ..Orders::free(&tuning.style)
    }
}

/// One tick of one fighter. `seat` spreads their thoughts over the ticks.
pub(crate) fn drive(sim: &mut Kernel, id: ActorId, seat: usize) {
    let clock = sim.clock();
    let Some(actor) = sim.actors.get_mut(id) else {
        return;
    };
    if actor.is_senseless() || !actor.can_act() {
        return stand_down(sim, id);
    }
    let definition = actor.definition().clone();
    let tuning = definition.tuning_or_default::<Combatant>();
    let post = (actor.position(), actor.intent().look().x);
    let state = actor.component_mut::<Combatant>();
    let (_, yaw) = *state.post.get_or_insert(post);
    if !tuning.is_autonomous && state.ordered_enemy.is_none() && !state.is_sent {
        return stand_down(sim, id);
    }
    if clock.is_turn(seat, clock.interval(THOUGHTS_PER_SECOND)) {
        think_alone(sim, id, tuning);
        restock(sim, id, tuning);
        make_way(sim, id, tuning);
    }
    let is_aiming = act(sim, id, Orders::free(&tuning.style));
    let is_idle = |actor: &&mut Actor| {
        actor
            .combatant()
            .is_some_and(|it| it.tactic == Tactic::Idle)
    };
    if let Some(actor) = sim
        .actors
        .get_mut(id)
        .filter(|_| !is_aiming && tuning.leader.is_none())
        .filter(is_idle)
    {
        let period = clock.interval(SCAN.1.recip());
        let share = (clock.tick.wrapping_add(seat as u64 * 97) % period) as f32 / period as f32;
        let widest = tuning
            .style
            .half_angle_degrees
            .min(tuning.style.traverse_degrees);
        let aside = widest * SCAN.0 * libm::sinf(share * std::f32::consts::TAU);
        let skill = AimSkill {
            degrees_per_second: tuning.style.turn_degrees_per_second.min(90.0),
            ..AimSkill::BRISK
        };
        face(
            actor,
            turn(Vec3::NEG_Z, yaw + aside),
            skill,
            clock.rate.dt(),
        );
    }
}

fn think_alone(sim: &mut Kernel, id: ActorId, tuning: &CombatantDefinition) {
    let Some((actor, state)) = sim
        .actor(id)
        .and_then(|actor| Some((actor, actor.combatant()?)))
    else {
        return;
    };
    let ordered = state
        .ordered_enemy
        .as_ref()
        .and_then(|enemy| senses::perceive_ordered(sim, actor, enemy));
    let is_order_over = state.ordered_enemy.is_some() && ordered.is_none();
    let hunts = tuning.hunts || state.hunts;
    let may_fight = |contact: &Contact| {
        tuning.is_autonomous && (!state.holds_fire || contact.attacked.is_some())
    };
    let own = || senses::perceive(sim, id, actor, &tuning.style, hunts).filter(may_fight);
    let contact = ordered.or_else(own);
    think(sim, id, orders(sim, actor, tuning), contact);
    if let Some(state) = sim
        .actors
        .get_mut(id)
        .map(Actor::component_mut::<Combatant>)
    {
        state.ordered_enemy.take_if(|_| is_order_over);
        let is_stuck = state.walker.take_report().is_some();
        state.is_sent &= state.tactic != Tactic::Idle && !is_stuck;
    }
}

fn restock(sim: &mut Kernel, id: ActorId, tuning: &CombatantDefinition) -> Option<()> {
    let actor = sim.actor(id).filter(|_| tuning.has_endless_ammo)?;
    let weapon = actor.weapons().iter().find(|weapon| {
        let definition = weapon.definition();
        actor.reserve(weapon) < definition.magazine_size.min(definition.starting_reserve)
    })?;
    let refill = Change::SetAttribute(
        weapon.reserve_attribute().clone(),
        weapon.definition().starting_reserve as f32,
    );
    sim.enact(Command::Actor(sim.key_of(id), refill)).ok()
}

/// A companion lets its leader pass through it, and so never traps them in a corridor.
fn make_way(sim: &mut Kernel, id: ActorId, tuning: &CombatantDefinition) -> Option<()> {
    let leader = sim.find_actor(tuning.leader.as_ref()?)?.1.position();
    let actor = sim
        .actors
        .get_mut(id)
        .filter(|actor| actor.position().distance(leader) < BRUSHING)?;
    Walking::set_squeezing(actor, true);
    Some(())
}
