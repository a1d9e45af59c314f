//! Verbs fly, land, and do their work on guards.

use flank_ai::{
    Condition, ConditionQueries, Perception, Sense, Stimulus, Watcher, WatcherQueries, head_of,
    is_machine,
};
use flank_core::limits::push_bounded;
use flank_core::{Checked, Key, Name};
use flank_sim::{Actor, ActorId, Kernel};
use flank_stealth::{Brain, Duty, Guard, InfiltratorQueries, StealthQueries};
use glam::Vec3;

use crate::party::{Lure, Order, Party, TacticsEvent, Verb, VerbEffect};

/// A lasso hauls at this speed, until its catch is this near.
const HAUL_SPEED: f32 = 14.0;
const HAUL_TO: f32 = 1.5;
/// How often guards look for a decoy, in a second.
const GLANCES: f32 = 10.0;
/// The height of a decoy, to a guard's eyes.
const DECOY_HEIGHT: f32 = 0.5;

/// Uses up a verb and sends it on its way. Returns the tick at which it lands.
pub(super) fn throw(
    sim: &mut Kernel,
    id: ActorId,
    order: &Order,
    verb: Checked<Verb>,
    to: Vec3,
) -> u64 {
    let (clock, from) = (
        sim.clock(),
        sim.actors.get(id).map_or(to, |actor| actor.figure().eye()),
    );
    let lands = if verb.throw_speed > 0.0 {
        clock.after((from.distance(to) / verb.throw_speed).min(60.0))
    } else {
        clock.tick
    };
    sim.state_mut::<Party>()
        .spend(&order.actor, &verb, clock.after(verb.cooldown_seconds));
    push_bounded(
        &mut sim.state_mut::<Party>().lures,
        Lure::new(verb, order, [from, to], [clock.tick, lands]),
    );
    lands
}

pub(super) fn step_lures(sim: &mut Kernel) {
    let mut lures = std::mem::take(&mut sim.state_mut::<Party>().lures);
    lures.retain_mut(|lure| {
        let target = lure.target.as_ref().and_then(|key| sim.find_actor(key));
        if sim.tick <= lure.flight[1] {
            lure.position = target.map_or(lure.position, |(_, target)| head_of(target));
        }
        let target = target.map(|(id, _)| id);
        if sim.tick == lure.flight[1] {
            sim.raise(TacticsEvent::VerbLanded(
                lure.owner.clone(),
                lure.verb.name.clone(),
                lure.position,
            ));
            lure.until = sim.clock().after(lure.verb.seconds);
            take_effect(sim, lure, target);
        } else if sim.tick > lure.flight[1] {
            lure.position = sim.ride_floor(lure.position);
            keep_working(sim, lure, target);
        }
        sim.tick < lure.until
    });
    sim.state_mut::<Party>().lures = lures;
}

/// The watchers whom a specialist can fool, and who pass a test.
fn dupes(sim: &Kernel, owner: &Key, test: impl Fn(ActorId, &Key, &Actor) -> bool) -> Vec<ActorId> {
    let team = sim
        .find_actor(owner)
        .map(|(_, owner)| owner.definition().team);
    let dupes = sim.actors.iter().filter(|(id, key, actor)| {
        actor.definition().has::<Perception>()
            && *key != owner
            && team.is_none_or(|team| sim.settings.is_hostile(team, actor.definition().team))
            && actor.can_act()
            && actor.master().is_none()
            && !is_machine(actor)
            && test(*id, key, actor)
    });
    dupes.map(|(id, ..)| id).collect()
}

/// A watcher who is no guard only grows curious.
fn distract(sim: &mut Kernel, id: ActorId, lure: &Lure, walks: bool) -> bool {
    let clock = sim.clock();
    sim.actors.get_mut(id).is_some_and(|actor| {
        if actor.definition().has::<Guard>() {
            return Brain(actor.component_mut()).distract(
                lure.position,
                walks,
                lure.verb.seconds,
                clock.tick,
            );
        }
        actor.notice(
            &Stimulus::new(Sense::Hearing, lure.verb.name.clone(), lure.position, 0.5),
            0.5,
            clock,
        );
        false
    })
}

fn take_effect(sim: &mut Kernel, lure: &mut Lure, target: Option<ActorId>) -> Option<()> {
    let (clock, verb, place) = (
        sim.clock(),
        lure.verb.clone(),
        lure.position + Vec3::Y * 0.2,
    );
    let target = target.filter(|id| sim.actors.get(*id).is_some_and(|actor| !actor.is_down()));
    match verb.effect {
        VerbEffect::Coin | VerbEffect::Whistle => {
            let hears = |_, _: &Key, actor: &Actor| {
                actor
                    .definition()
                    .tuning::<Perception>()
                    .is_some_and(|senses| senses.hearing_weight > 0.0)
                    && flank_ai::scene(sim).loudness(place, verb.radius, actor.eyes().0) > 0.0
            };
            for id in dupes(sim, &lure.owner, hears) {
                distract(sim, id, lure, verb.effect == VerbEffect::Whistle);
            }
        }
        VerbEffect::Perfume => {
            let smells = |_, _: &Key, actor: &Actor| {
                actor.position().distance(lure.position) <= verb.radius
                    && sim
                        .level
                        .is_line_clear(place, actor.eyes().0, sim.settings.movement_mask)
            };
            for id in dupes(sim, &lure.owner, smells) {
                sim.actors
                    .get_mut(id)?
                    .component_mut::<Condition>()
                    .dazzled_until = lure.until;
            }
        }
        VerbEffect::Lasso => {
            lure.until = clock.after(verb.range / HAUL_SPEED);
            flank_ai::knock_out(sim, target?, verb.seconds, Some(lure.owner.clone()));
        }
        VerbEffect::MindControl => {
            sim.actors
                .get_mut(target?)?
                .component_mut::<Condition>()
                .master = Some((lure.owner.clone(), lure.until))
        }
        VerbEffect::Stone => {
            sim.actors
                .get_mut(target?)?
                .component_mut::<Condition>()
                .hold_until(lure.until);
        }
        // It lies there until a guard takes it.
        VerbEffect::DecoyBoot => lure.until = u64::MAX,
        VerbEffect::BodyDecoy => {}
        _ => lure.until = clock.tick,
    }
    Some(())
}

fn keep_working(sim: &mut Kernel, lure: &mut Lure, target: Option<ActorId>) -> Option<()> {
    let clock = sim.clock();
    let onlookers = |sim: &Kernel, lure: &Lure| {
        let looks = clock.is_turn(0, clock.interval(GLANCES));
        dupes(sim, &lure.owner, |id, key, _| {
            looks
                && !lure.fooled.contains(key)
                && sim.sighting_at(id, lure.position, DECOY_HEIGHT).is_some()
        })
    };
    match (lure.verb.effect, lure.fooled.first()) {
        (VerbEffect::Lasso, _) => haul(sim, lure, target?)?,
        (VerbEffect::Stone, _) if clock.tick >= lure.until => {
            let thrower = Stimulus::new(Sense::Damage, lure.verb.name.clone(), lure.from, 0.5);
            sim.actors.get_mut(target?)?.notice(&thrower, 0.5, clock);
        }
        (VerbEffect::DecoyBoot, None) => {
            let first = onlookers(sim, lure)
                .into_iter()
                .find(|id| distract(sim, *id, lure, true))?;
            lure.fooled.push(sim.key_of(first));
        }
        (VerbEffect::DecoyBoot, Some(key)) => {
            let guard = sim
                .find_actor(key)
                .map(|(_, guard)| guard)
                .filter(|guard| !guard.is_down());
            match guard.and_then(Actor::guard).map(|guard| guard.duty()) {
                Some(Duty::Distracted) => {}
                Some(Duty::Return | Duty::Routine) => lure.until = clock.tick,
                _ => lure.fooled.clear(),
            }
        }
        (VerbEffect::BodyDecoy, _) => {
            for id in onlookers(sim, lure) {
                push_bounded(&mut lure.fooled, sim.key_of(id));
                sim.actors.get_mut(id)?.notice(
                    &Stimulus::new(Sense::Sight, Name::fixed("body_decoy"), lure.position, 0.8),
                    0.8,
                    clock,
                );
            }
        }
        _ => {}
    }
    Some(())
}

/// Pulls a catch along the ground toward where the rope was thrown from, until a wall stops it.
fn haul(sim: &mut Kernel, lure: &mut Lure, catch: ActorId) -> Option<()> {
    let feet = sim
        .actors
        .get(catch)
        .filter(|catch| catch.is_down())?
        .position();
    let rope = (lure.from - feet).with_y(0.0);
    let pull = rope.clamp_length_max(
        (rope.length() - HAUL_TO).clamp(0.0, HAUL_SPEED * sim.settings.tick_rate.dt()),
    );
    if pull != Vec3::ZERO {
        flank_stealth::haul_body(sim, catch, pull, feet);
    }
    lure.position = feet + pull;
    Some(())
}
