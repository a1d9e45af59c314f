//! Work that takes time, and what is done to other people: reviving, shouting, cuffing and securing.

use flank_ai::{Condition, ConditionQueries};
use flank_combat::WeaponPhase;
use flank_core::{Key, Refusal};
use flank_sim::{Act, Actor, ActorId, Kernel, attribute};

use crate::actor::{Chore, Labour};
use crate::acts::Object;
use crate::{
    Captive, Custody, Gear, GearEventKind, PeopleQueries, Revivable, gadget_use, people, refusal,
    usable,
};

/// One who moves further from their work breaks it off.
const STRAY: f32 = 0.75;
const SHOUT_RANGE: f32 = 14.0;
const SHOUT_SECONDS: f32 = 0.5;
/// The cosine of the widest angle between the look and the one who is shouted at.
const SHOUT_CONE: f32 = 0.85;
/// The suppression that a shout adds, and the pressure of being blinded or hurt.
const SHOUT: f32 = 35.0;
const BLINDED: f32 = 60.0;
const HURT: f32 = 40.0;

pub(crate) fn plan_aid(
    sim: &Kernel,
    id: ActorId,
    actor: &Actor,
    act: Act,
    only: Option<ActorId>,
) -> Result<Object, Refusal> {
    let team = actor.definition().team;
    let rank = |other: &Actor| match act {
        Act::Revive => (other.is_downed()
            && !other.is_being_revived()
            && !sim.settings.is_hostile(team, other.definition().team))
        .then_some(0),
        _ if other.is_down() => None,
        Act::Secure => (other.is_hostage() && other.custody() == Custody::Free).then_some(0),
        _ => (other.custody() != Custody::Cuffed)
            .then_some(u8::from(other.custody() != Custody::Surrendered)),
    };
    let is_meant = |other| other != id && only.is_none_or(|only| only == other);
    let (other, found) = sim
        .nearest_actor(
            actor,
            actor.definition().tuning_or_default::<Gear>().reach,
            |id, other| rank(other).filter(|_| is_meant(id)),
        )
        .ok_or(refusal::NO_TARGET)?;
    if rank(found) == Some(0) {
        Ok(Object::Actor(other))
    } else {
        Err(refusal::NOT_SURRENDERED)
    }
}

pub(crate) fn begin_aid(sim: &mut Kernel, id: ActorId, act: Act, other: ActorId) -> Option<()> {
    let key = sim.key_of(other);
    let cuff_seconds = sim
        .actors
        .get(id)?
        .definition()
        .tuning_or_default::<Gear>()
        .cuff_seconds;
    match act {
        Act::Revive => {
            let seconds = sim
                .actors
                .get(other)?
                .definition()
                .tuning_or_default::<Revivable>()
                .revive_seconds;
            tend(sim, &key, true);
            gadget_use::begin_chore(sim, id, Labour::Revive(key), seconds)
        }
        Act::Cuff => gadget_use::begin_chore(sim, id, Labour::Cuff(key), cuff_seconds),
        _ => set_custody(sim, other, Custody::Secured, Some(id)),
    }
}

fn tend(sim: &mut Kernel, key: &Key, is_tended: bool) -> Option<()> {
    sim.actors
        .get_mut(sim.actors.id(key).filter(|_| !sim.is_client)?)?
        .component_mut::<Revivable>()
        .wound
        .as_mut()?
        .is_tended = is_tended;
    Some(())
}

pub(crate) fn break_off(sim: &mut Kernel, id: ActorId) -> Option<()> {
    let chore = sim
        .actors
        .get_mut(id)?
        .component_mut::<Gear>()
        .chore
        .take()?;
    abandon(sim, id, &chore);
    Some(())
}

fn abandon(sim: &mut Kernel, id: ActorId, chore: &Chore) {
    if let Labour::Revive(key) = &chore.labour {
        tend(sim, key, false);
    }
    sim.raise(
        GearEventKind::Interrupted
            .at(chore.feet)
            .by(sim.key_of(id))
            .named(chore.labour.name()),
    );
}

/// Moving away, firing or falling breaks work off.
pub(crate) fn step_chore(sim: &mut Kernel, id: ActorId) {
    let Some(actor) = sim.actors.get(id) else {
        return;
    };
    let Some(chore) = actor
        .component::<Gear>()
        .and_then(|gear| gear.chore.clone())
    else {
        return;
    };
    let subject = subject_of(sim, id, actor, &chore.labour);
    let Some(subject) = subject.filter(|_| keeps_at(sim, actor, &chore)) else {
        break_off(sim, id);
        return;
    };
    if sim.tick >= chore.ticks[1] {
        finish_chore(sim, id, subject, &chore);
    }
}

/// Who is worked on, while they are in reach and still need it. One who places a gadget or uses something is their own subject.
fn subject_of(sim: &Kernel, id: ActorId, actor: &Actor, labour: &Labour) -> Option<ActorId> {
    let reach = actor.definition().tuning_or_default::<Gear>().reach + STRAY;
    let near = |key, needs_it: fn(&Actor) -> bool| {
        let (id, other) = sim.find_actor(key)?;
        (other.position().distance(actor.position()) <= reach && needs_it(other)).then_some(id)
    };
    match labour {
        Labour::Place(..) => Some(id),
        Labour::Use { usable, is_held } => {
            let has_let_go = *is_held && !actor.intent().interacts;
            (!has_let_go && usable::can_go_on(sim, actor, usable, STRAY)).then_some(id)
        }
        Labour::Revive(key) => near(key, Actor::is_downed),
        Labour::Cuff(key) => near(key, |other| {
            other.custody() == Custody::Surrendered && !other.is_down()
        }),
    }
}

fn keeps_at(sim: &Kernel, actor: &Actor, chore: &Chore) -> bool {
    let support = chore.support.as_ref();
    let carried = support.and_then(|support| sim.carried(support));
    let feet = carried.map_or(chore.feet, |pose| pose.position);
    actor.check_arms().is_ok()
        && actor.weapon_phase() != WeaponPhase::Firing
        && actor.position().distance(feet) <= STRAY
}

fn finish_chore(sim: &mut Kernel, id: ActorId, subject: ActorId, chore: &Chore) {
    if let Some(actor) = sim.actors.get_mut(id) {
        actor.component_mut::<Gear>().chore = None;
    }
    match &chore.labour {
        Labour::Place(name, spot) => {
            if gadget_use::place(sim, id, name, spot.clone()).is_none() {
                abandon(sim, id, chore);
            }
        }
        Labour::Use { usable, .. } => usable::finish(sim, id, usable),
        // What becomes of another actor is the server's to say.
        _ if sim.is_client => {}
        Labour::Revive(_) => _ = revive(sim, subject, Some(id)),
        Labour::Cuff(_) => _ = set_custody(sim, subject, Custody::Cuffed, Some(id)),
    }
}

pub(crate) fn revive(sim: &mut Kernel, id: ActorId, by: Option<ActorId>) -> Option<()> {
    let actor = sim.actors.get_mut(id).filter(|actor| actor.is_downed())?;
    people::get_up(actor);
    if actor.component::<Condition>().is_some() {
        actor.component_mut::<Condition>().stop_being_body();
    }
    let place = actor.position();
    sim.raise(
        GearEventKind::Revived
            .at(place)
            .by(sim.key_of(id))
            .to(by.map(|by| sim.key_of(by))),
    );
    Some(())
}

pub(crate) fn plan_shout(
    sim: &Kernel,
    id: ActorId,
    actor: &Actor,
    only: Option<ActorId>,
) -> Result<Object, Refusal> {
    let eye = actor.figure().eye();
    let look = actor.look_direction();
    let scene = flank_ai::scene(sim);
    let heard = sim.actors.iter().filter(|(other, _, person)| {
        *other != id
            && only.is_none_or(|only| only == *other)
            && !person.is_down()
            && !person.is_captive()
            && person.is_target()
    });
    let heard = heard.filter_map(|(other, _, person)| {
        let head = person.figure().eye();
        let closeness = (head - eye).normalize_or(look).dot(look);
        (closeness >= SHOUT_CONE
            && head.distance(eye) <= SHOUT_RANGE
            && scene.clarity(eye, head) > 0.0)
            .then_some((closeness, other, person))
    });
    match heard
        .max_by_key(|(closeness, ..)| closeness.to_bits())
        .ok_or(refusal::NO_TARGET)?
    {
        (.., person) if !flank_ai::is_hostile_to(sim, actor.definition().team, person) => {
            Err(refusal::NOT_HOSTILE)
        }
        _ if actor
            .component::<Gear>()
            .is_some_and(|gear| sim.tick < gear.rested) =>
        {
            Err(refusal::COOLDOWN)
        }
        (_, other, _) => Ok(Object::Actor(other)),
    }
}

pub(crate) fn shout(sim: &mut Kernel, id: ActorId, other: ActorId) -> Option<()> {
    let rested = sim.clock().after(SHOUT_SECONDS);
    let actor = sim.actors.get_mut(id)?;
    actor.component_mut::<Gear>().rested = rested;
    let mouth = actor.figure().eye();
    sim.raise(
        GearEventKind::Shouted
            .at(mouth)
            .by(sim.key_of(id))
            .to(sim.key_of(other)),
    );
    sim.make_noise(mouth, SHOUT_RANGE, Some(id));
    let hostile = sim.actors.get_mut(other)?;
    hostile.suppress(SHOUT, 0);
    let is_hurt = hostile.health() < hostile.definition().max_health * 0.5;
    let pressure = hostile.attribute(attribute::SUPPRESSION).unwrap_or(SHOUT)
        + BLINDED * f32::from(hostile.is_dazzled())
        + HURT * f32::from(is_hurt);
    (pressure >= hostile.definition().tuning::<Captive>()?.nerve)
        .then(|| set_custody(sim, other, Custody::Surrendered, Some(id)))?
}

fn set_custody(sim: &mut Kernel, id: ActorId, custody: Custody, by: Option<ActorId>) -> Option<()> {
    let clock = sim.clock();
    let actor = sim.actors.get_mut(id)?;
    let patience = actor
        .definition()
        .tuning_or_default::<Captive>()
        .patience_seconds;
    *actor.component_mut() = Captive {
        custody,
        patient_until: clock.after(patience),
    };
    if actor.is_captive() {
        actor.collapse(id, &mut sim.events);
    }
    actor.set_kneeling(actor.is_captive());
    let place = actor.position();
    sim.raise(
        GearEventKind::CustodyChanged
            .at(place)
            .by(sim.key_of(id))
            .to(by.map(|by| sim.key_of(by)))
            .of(custody as u8 as f32),
    );
    Some(())
}

/// Ends the patience of one who gave up, and the care of a helper who is no longer there.
pub(crate) fn step_custody(sim: &mut Kernel, id: ActorId) -> Option<()> {
    let (key, actor) = sim.actors.key(id).zip(sim.actors.get(id))?;
    let helps = |other: &Actor| {
        other
            .component::<Gear>()
            .and_then(|gear| gear.chore.as_ref())
            .is_some_and(|chore| matches!(&chore.labour, Labour::Revive(patient) if patient == key))
    };
    if actor.is_being_revived() && !sim.actors.iter().any(|(.., other)| helps(other)) {
        return tend(sim, &key.clone(), false);
    }
    let captive = actor.component::<Captive>()?;
    (captive.custody == Custody::Surrendered
        && sim.tick >= captive.patient_until
        && !actor.is_down())
    .then(|| set_custody(sim, id, Custody::Free, None))?
}
