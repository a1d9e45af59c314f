//! Who sees whom, and what they tell each other.

use flank_ai::{
    Awareness, Condition, Conduct, Perception, PerceptionSettings, Sense, Stimulus, Subject,
    Watcher, WatcherQueries, is_machine,
};
use flank_core::{Key, Name};
use flank_sim::{Actor, ActorId, Kernel};
use glam::Vec3;

use crate::fixture::Places;
use crate::looking::look_around;
use crate::plugin::has_watchers;
use crate::{ALARM, InfiltratorQueries, StealthEvent, StealthState, attribute};

/// How high a body lies.
const BODY_HEIGHT: f32 = 0.5;
/// The suspicion that an alarm raises a team to.
const ALARMED: f32 = 0.7;
/// An alarm that goes on tells its team of a new place no more often than this.
const RETELL_SECONDS: f32 = 4.0;

pub(crate) fn conduct(sim: &Kernel, actor: &Actor) -> Option<Conduct> {
    let worn = actor.disguise()?;
    let mut areas = sim.fixtures.areas_at(actor.position());
    Some(Conduct {
        is_trespassing: areas.any(|area| !worn.allowed_zones.contains(&area.name)),
        is_suspicious: actor
            .tags()
            .any(|tag| worn.suspicious_tags.iter().any(|query| tag.matches(query))),
        is_armed: actor.weapon().is_some() && !actor.is_holstered(),
    })
}

pub(crate) fn subject(sim: &Kernel, key: &Key, actor: &Actor) -> Subject {
    let disguise = actor
        .disguise()
        .zip(conduct(sim, actor))
        .map(|(worn, conduct)| (worn.clone(), worn.suspicion_scale(conduct)));
    let handicap = sim.rules().handicap;
    let has_handicap = handicap.team == actor.definition().team;
    Subject {
        key: key.clone(),
        team: actor.definition().team,
        feet: actor.position(),
        height: if actor.is_down() {
            BODY_HEIGHT
        } else {
            actor.figure().height
        },
        is_down: actor.is_down(),
        detection: actor.attribute(attribute::DETECTION).unwrap_or(1.0)
            * (1.0 - actor.attribute(attribute::DISGUISE).unwrap_or(0.0))
            * if has_handicap {
                handicap.perception_scale
            } else {
                1.0
            },
        disguise,
        light: Default::default(),
    }
}

/// Lists those whom somebody watches, and the bodies that have yet to be found.
fn list_subjects(sim: &mut Kernel) {
    let mut subjects = std::mem::take(&mut sim.state_mut::<StealthState>().work.subjects);
    subjects.clear();
    let teams = &sim.state::<StealthState>().work.cast.teams;
    for (_, key, actor) in sim.actors.iter() {
        let is_watched = if actor.is_down() {
            let is_found = actor
                .component::<Condition>()
                .is_some_and(|body| body.is_found);
            !is_machine(actor) && !actor.is_hidden() && !is_found
        } else {
            teams
                .iter()
                .any(|watching| sim.settings.is_hostile(*watching, actor.definition().team))
        };
        subjects.extend(is_watched.then(|| subject(sim, key, actor)));
    }
    sim.state_mut::<StealthState>().work.subjects = subjects;
}

/// Each watcher looks around in its turn. It tells its allies of what it has noticed, and of the bodies that it has found.
pub(crate) fn step_watchers(sim: &mut Kernel) {
    if !has_watchers(sim) {
        return;
    }
    list_subjects(sim);
    look_around(sim);
    while let Some((id, word)) = sim.state_mut::<StealthState>().work.noticed.words.pop() {
        spread_word(sim, id, &word);
    }
    while let Some((body, finder)) = sim.state_mut::<StealthState>().work.noticed.bodies.pop() {
        find_body(sim, &body, finder);
    }
}

/// Tells the allies near a watcher. An electronic one raises the alarm on turning hostile.
fn spread_word(sim: &mut Kernel, id: ActorId, word: &Stimulus) -> Option<()> {
    let teller = sim.actors.get(id)?;
    let definition = teller.definition();
    let from = teller.position();
    let team = definition.team;
    let senses = definition.tuning::<Perception>()?;
    let radius = senses.tell_radius;
    let alarms = senses.is_electronic && teller.perception()?.awareness() == Awareness::Hostile;
    if radius > 0.0 {
        tell_allies(sim, team, word, |other, actor| {
            other != id && actor.position().distance(from) <= radius
        });
    }
    alarms.then(|| raise_alarm(sim, team, word.position))
}

fn tell_allies(
    sim: &mut Kernel,
    team: i32,
    word: &Stimulus,
    hears: impl Fn(ActorId, &Actor) -> bool,
) {
    let clock = sim.clock();
    sim.actors.for_each(|id, _, actor| {
        if !sim.settings.is_hostile(team, actor.definition().team) && hears(id, actor) {
            actor.notice(word, 1.0, clock);
        }
    });
}

pub(crate) fn find_body(sim: &mut Kernel, key: &Key, finder: Option<ActorId>) -> Option<()> {
    let clock = sim.clock();
    let body = sim.actors.get_mut(sim.actors.id(key)?)?;
    let position = body.position();
    let team = body.definition().team;
    if std::mem::replace(&mut body.component_mut::<Condition>().is_found, true) {
        return None;
    }
    if let Some(finder) = finder.and_then(|id| sim.actors.get_mut(id)) {
        finder.notice(
            &Stimulus::new(Sense::Faction, Name::fixed("body"), position, 0.9),
            1.0,
            clock,
        );
    }
    sim.broadcast(&flank_ai::Discovery::Body);
    sim.raise(StealthEvent::BodyFound(
        key.clone(),
        finder.map(|id| sim.key_of(id)),
    ));
    let team = finder
        .and_then(|id| sim.actors.get(id))
        .map_or(team, |finder| finder.definition().team);
    raise_alarm(sim, team, position);
    Some(())
}

pub(crate) fn raise_alarm(sim: &mut Kernel, team: i32, position: Vec3) {
    let clock = sim.clock();
    let alerts = &mut sim.plugins.state_mut::<StealthState>().alerts;
    let recent = alerts
        .alarm(team)
        .map(|alarm| alarm.raised)
        .filter(|raised| clock.since(*raised) < RETELL_SECONDS);
    if alerts.raise_alarm(
        team,
        position,
        recent.unwrap_or(clock.tick),
        clock.after(sim.settings.custom::<PerceptionSettings>().alarm_seconds),
    ) {
        alerts.announce(ALARM, clock.tick);
        sim.raise(StealthEvent::AlarmRaised(team, position));
        sim.broadcast(&flank_ai::Discovery::Alarm(team));
    }
    if recent.is_none() {
        tell_allies(
            sim,
            team,
            &Stimulus::new(Sense::Faction, ALARM, position, ALARMED),
            |_, _| true,
        );
    }
}

pub(crate) fn step_alarms(sim: &mut Kernel) {
    while let Some(alarm) = sim
        .state::<StealthState>()
        .alerts
        .alarms
        .iter()
        .find(|alarm| sim.tick >= alarm.until)
    {
        end_alarm(sim, alarm.team);
    }
}

pub(crate) fn end_alarm(sim: &mut Kernel, team: i32) {
    let alerts = &mut sim.state_mut::<StealthState>().alerts;
    if alerts.alarm(team).is_some() {
        alerts.alarms.retain(|alarm| alarm.team != team);
        if alerts.alarms.is_empty() {
            alerts.announced.retain(|(event, _)| *event != ALARM);
        }
        sim.raise(StealthEvent::AlarmEnded(team));
    }
}
