//! Verbs fly, land, and do their work on guards, cameras and crowds.

use flank_ai::{
    Condition, ConditionQueries, Eyes, Perception, Sense, Stimulus, Watcher, WatcherQueries,
    head_of,
};
use flank_core::limits::push_bounded;
use flank_core::{Checked, Key, Name};
use flank_sim::{Actor, ActorId, Kernel};
use flank_stealth::{Brain, CrowdDefinition, Duty, Guard, InfiltratorQueries, StealthQueries};
use glam::Vec3;

use crate::party::{Lure, Order, Party, TacticsEvent, Verb, VerbEffect};

/// A lasso hauls at this speed, until its catch is this near.
const HAUL_SPEED: f32 = 14.0;
const HAUL_TO: f32 = 1.5;
/// How often guards look for a decoy, in a second.
const GLANCES: f32 = 10.0;
/// How long one of a crowd looks at a decoy that is gone.
const STARE_SECONDS: f32 = 1.0;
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
    let clock = sim.clock();
    let from = sim.actors.get(id).map_or(to, |actor| actor.figure().eye());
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

fn team_of(sim: &Kernel, key: &Key) -> Option<i32> {
    Some(sim.find_actor(key)?.1.definition().team)
}

/// Has the people of crowds who notice a lure stop and stare at it. Says whether there are any.
fn draw_stares(
    sim: &mut Kernel,
    lure: &Lure,
    seconds: f32,
    notices: impl Fn(&Kernel, &CrowdDefinition, Eyes) -> bool,
) -> bool {
    let is_noticed = std::cell::Cell::new(false);
    let stare = (lure.position, sim.clock().after(seconds));
    flank_stealth::turn_heads(sim, team_of(sim, &lure.owner), stare, |sim, crowd, eyes| {
        let notices = notices(sim, crowd, eyes);
        is_noticed.set(is_noticed.get() || notices);
        notices
    });
    is_noticed.get()
}

/// Has those of a crowd who see a decoy stare at it for as long as they do. Says whether there are any.
fn draw_looks(sim: &mut Kernel, lure: &Lure) -> bool {
    is_glance_due(sim)
        && draw_stares(sim, lure, STARE_SECONDS, |sim, crowd, eyes| {
            let scene = flank_ai::scene(sim);
            let offset = lure.position - eyes.position;
            offset.length() < scene.sight_range(&crowd.perception, eyes)
                && offset.dot(eyes.direction) > 0.0
                && scene.clarity(eyes.position, source_of(lure)) > 0.0
        })
}

fn is_glance_due(sim: &Kernel) -> bool {
    let clock = sim.clock();
    clock.is_turn(0, clock.interval(GLANCES))
}

/// The watchers whom a specialist can fool, and who pass a test.
fn dupes(sim: &Kernel, owner: &Key, test: impl Fn(ActorId, &Key, &Actor) -> bool) -> Vec<ActorId> {
    let team = team_of(sim, owner);
    let dupes = sim.actors.iter().filter(|(id, key, actor)| {
        actor.definition().has::<Perception>()
            && *key != owner
            && team.is_none_or(|team| sim.settings.is_hostile(team, actor.definition().team))
            && actor.can_act()
            && actor.master().is_none()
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

fn take_effect(sim: &mut Kernel, lure: &mut Lure, target: Option<ActorId>) {
    let clock = sim.clock();
    let target = target.filter(|id| sim.actors.get(*id).is_some_and(|actor| !actor.is_down()));
    match lure.verb.effect {
        VerbEffect::Coin | VerbEffect::Whistle => draw_listeners(sim, lure),
        VerbEffect::Perfume => dazzle_near(sim, lure),
        VerbEffect::Lasso => {
            lure.until = clock.after(lure.verb.range / HAUL_SPEED);
            if let Some(target) = target {
                flank_ai::knock_out(sim, target, lure.verb.seconds, Some(lure.owner.clone()));
            }
        }
        VerbEffect::MindControl => {
            if let Some(condition) = condition_of(sim, target) {
                condition.master = Some((lure.owner.clone(), lure.until));
            }
        }
        VerbEffect::Stone => {
            if let Some(condition) = condition_of(sim, target) {
                condition.hold_until(lure.until);
            }
        }
        // It lies there until a guard takes it.
        VerbEffect::DecoyBoot => lure.until = u64::MAX,
        VerbEffect::BodyDecoy => {}
        _ => lure.until = clock.tick,
    }
}

fn condition_of(sim: &mut Kernel, id: Option<ActorId>) -> Option<&mut Condition> {
    Some(sim.actors.get_mut(id?)?.component_mut())
}

/// Where a lure's sound and smell come from: a little over the floor.
fn source_of(lure: &Lure) -> Vec3 {
    lure.position + Vec3::Y * 0.2
}

fn draw_listeners(sim: &mut Kernel, lure: &mut Lure) {
    let hears = |_, _: &Key, actor: &Actor| {
        let senses = actor.definition().tuning::<Perception>();
        senses.is_some_and(|senses| senses.hearing_weight > 0.0)
            && flank_ai::scene(sim).loudness(source_of(lure), lure.verb.radius, actor.eyes().0)
                > 0.0
    };
    let is_whistle = lure.verb.effect == VerbEffect::Whistle;
    for id in dupes(sim, &lure.owner, hears) {
        distract(sim, id, lure, is_whistle);
    }
    draw_stares(sim, lure, lure.verb.seconds, |sim, _, eyes| {
        flank_ai::scene(sim).loudness(source_of(lure), lure.verb.radius, eyes.position) > 0.0
    });
}

fn dazzle_near(sim: &mut Kernel, lure: &Lure) {
    let mask = sim.settings.movement_mask;
    let smells = |_, _: &Key, actor: &Actor| {
        actor.position().distance(lure.position) <= lure.verb.radius
            && sim
                .level
                .is_line_clear(source_of(lure), actor.eyes().0, mask)
    };
    for id in dupes(sim, &lure.owner, smells) {
        if let Some(condition) = condition_of(sim, Some(id)) {
            condition.dazzled_until = lure.until;
        }
    }
    draw_stares(sim, lure, lure.verb.seconds, |sim, _, eyes| {
        let is_near = eyes
            .position
            .with_y(lure.position.y)
            .distance(lure.position)
            <= lure.verb.radius;
        is_near
            && sim
                .level
                .is_line_clear(source_of(lure), eyes.position, mask)
    });
}

fn keep_working(sim: &mut Kernel, lure: &mut Lure, target: Option<ActorId>) {
    let clock = sim.clock();
    match (lure.verb.effect, target) {
        (VerbEffect::Lasso, Some(target)) => _ = haul(sim, lure, target),
        (VerbEffect::Stone, Some(target)) if clock.tick >= lure.until => {
            let thrower = Stimulus::new(Sense::Damage, lure.verb.name.clone(), lure.from, 0.5);
            if let Some(actor) = sim.actors.get_mut(target) {
                actor.notice(&thrower, 0.5, clock);
            }
        }
        (VerbEffect::DecoyBoot, _) => bait_one_guard(sim, lure),
        (VerbEffect::BodyDecoy, _) => alarm_onlookers(sim, lure),
        _ => {}
    }
}

/// The guards who see a decoy for the first time.
fn onlookers(sim: &Kernel, lure: &Lure) -> Vec<ActorId> {
    let looks = is_glance_due(sim);
    dupes(sim, &lure.owner, |id, key, _| {
        looks
            && !lure.fooled.contains(key)
            && sim.sighting_at(id, lure.position, DECOY_HEIGHT).is_some()
    })
}

/// The first guard to see a boot goes for it. If he is kept from that, it waits for the next.
fn bait_one_guard(sim: &mut Kernel, lure: &mut Lure) {
    draw_looks(sim, lure);
    let Some(key) = lure.fooled.first() else {
        let mut guards = onlookers(sim, lure).into_iter();
        if let Some(first) = guards.find(|id| distract(sim, *id, lure, true)) {
            lure.fooled.push(sim.key_of(first));
        }
        return;
    };
    let actor = sim.find_actor(key).map(|(_, actor)| actor);
    let guard = actor
        .filter(|actor| !actor.is_down())
        .and_then(Actor::guard);
    match guard.map(Guard::duty) {
        Some(Duty::Distracted) => {}
        Some(Duty::Return | Duty::Routine) => lure.until = sim.tick,
        _ => lure.fooled.clear(),
    }
}

fn alarm_onlookers(sim: &mut Kernel, lure: &mut Lure) {
    let clock = sim.clock();
    if draw_looks(sim, lure) {
        flank_stealth::start_panic(sim, lure.position);
    }
    let body = Stimulus::new(Sense::Sight, Name::fixed("body_decoy"), lure.position, 0.8);
    for id in onlookers(sim, lure) {
        push_bounded(&mut lure.fooled, sim.key_of(id));
        if let Some(actor) = sim.actors.get_mut(id) {
            actor.notice(&body, 0.8, clock);
        }
    }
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
