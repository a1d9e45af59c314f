//! Who sees whom, and what they tell each other.

use std::cell::Cell;

use flank_core::{Key, Name};
use flank_stealth::{Awareness, Conduct, Incident, Mind, Sense, Stimulus, Subject};
use glam::Vec3;

use super::{Sim, scene};
use crate::stealth::ALARM;
use crate::{Actor, ActorId, Event, attribute};

/// How high a body lies.
const BODY_HEIGHT: f32 = 0.5;
/// The suspicion that an alarm raises a team to.
const ALARMED: f32 = 0.7;
/// An alarm that goes on tells its team of a new place no more often than this.
const RETELL_SECONDS: f32 = 4.0;

impl Sim {
    pub(super) fn conduct(&self, actor: &Actor) -> Option<Conduct> {
        let worn = actor.disguise()?;
        let mut areas = self.stealth.fixtures.areas_at(actor.position());
        Some(Conduct {
            is_trespassing: areas.any(|area| !worn.allowed_zones.contains(&area.name)),
            is_suspicious: actor
                .tags()
                .any(|tag| worn.suspicious_tags.iter().any(|query| tag.matches(query))),
            is_armed: actor.weapon().is_some() && !actor.is_holstered(),
        })
    }

    pub(super) fn subject(&self, key: &Key, actor: &Actor) -> Subject {
        let disguise = actor
            .disguise()
            .zip(self.conduct(actor))
            .map(|(worn, conduct)| (worn.clone(), worn.suspicion_scale(conduct)));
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
                * (1.0 - actor.attribute(attribute::DISGUISE).unwrap_or(0.0)),
            disguise,
            light: Cell::new(None),
        }
    }

    /// Lists those whom somebody watches, and the bodies that have yet to be found.
    pub(super) fn list_subjects(&mut self) {
        let mut subjects = std::mem::take(&mut self.scratch.stealth.subjects);
        for id in self
            .scratch
            .stealth
            .notable
            .iter()
            .map(|seat| self.actors.ids()[*seat])
        {
            let Some((key, actor)) = self.actors.key(id).zip(self.actors.get(id)) else {
                continue;
            };
            let is_watched = if actor.is_down() {
                !super::acts::is_machine(actor)
                    && actor.hidden_in().is_none()
                    && actor
                        .covert()
                        .is_none_or(|covert| !covert.condition.is_found)
            } else {
                self.is_watched(actor)
            };
            subjects.extend(is_watched.then(|| self.subject(key, actor)));
        }
        self.scratch.stealth.subjects = subjects;
    }

    pub(super) fn step_watchers(&mut self) {
        let (scene, work) = (scene!(self), &mut self.scratch.stealth);
        let (clock, settings) = (scene.clock, &self.settings);
        let intervals = [
            scene.settings.thoughts_per_second,
            scene.settings.distant_thoughts_per_second,
        ]
        .map(|rate| clock.interval(rate));
        for seat in 0..self.actors.ids().len() {
            let (id, key, actor) = self.actors.at_mut(seat);
            let is_blind = actor.is_down() || actor.is_helpless() || actor.master().is_some();
            let Some((definition, senses, covert)) = actor.watcher() else {
                continue;
            };
            let team = definition.team;
            let mut mind = Mind {
                state: &mut covert.perception,
                definition: senses,
                clock,
            };
            let interval = mind.interval(intervals);
            if is_blind {
                mind.forget();
            } else if interval == 1 || clock.is_turn(seat, interval) {
                let eyes = actor.senses();
                let Some((_, senses, covert)) = actor.watcher() else {
                    continue;
                };
                mind = Mind {
                    state: &mut covert.perception,
                    definition: senses,
                    clock,
                };
                // Comparing teams first spares reading the key.
                let is_enemy = |subject: &Subject| {
                    settings.is_hostile(team, subject.team)
                        && (subject.team != team || subject.key != *key)
                };
                mind.look_around(
                    &scene,
                    eyes,
                    &work.subjects,
                    is_enemy,
                    interval as f32 * clock.rate.dt(),
                );
                let bodies = work
                    .subjects
                    .iter()
                    .filter(|subject| subject.is_down && !settings.is_hostile(team, subject.team));
                let seen = bodies.filter(|body| {
                    senses.faction_weight > 0.0 && scene.look(senses, eyes, body, false).is_some()
                });
                work.sighted
                    .extend(seen.map(|body| (body.key.clone(), Some(id))));
            }
            if let Some(before) = mind.step() {
                self.events.push(Event::Stealth(Incident::AwarenessChanged(
                    key.clone(),
                    before,
                    mind.state.awareness(),
                )));
                work.words.extend(mind.word(before).map(|word| (id, word)));
            }
        }
        while let Some((id, word)) = self.scratch.stealth.words.pop() {
            self.spread_word(id, &word);
        }
        while let Some((body, finder)) = self.scratch.stealth.sighted.pop() {
            self.find_body(&body, finder);
        }
    }

    /// Tells the allies near a watcher. An electronic one raises the alarm on turning hostile.
    fn spread_word(&mut self, id: ActorId, word: &Stimulus) -> Option<()> {
        let teller = self.actors.get(id)?;
        let (definition, from) = (teller.definition(), teller.position());
        let (team, senses) = (definition.team, definition.perception.as_ref()?);
        let (radius, alarms) = (
            senses.tell_radius,
            senses.is_electronic && teller.perception()?.awareness() == Awareness::Hostile,
        );
        if radius > 0.0 {
            self.tell_allies(team, word, |other, actor| {
                other != id && actor.position().distance(from) <= radius
            });
        }
        alarms.then(|| self.raise_alarm(team, word.position))
    }

    fn tell_allies(&mut self, team: i32, word: &Stimulus, hears: impl Fn(ActorId, &Actor) -> bool) {
        let clock = self.clock();
        self.actors.for_each(|id, _, actor| {
            if !self.settings.is_hostile(team, actor.definition().team) && hears(id, actor) {
                actor.notice(word, 1.0, clock);
            }
        });
    }

    pub(super) fn find_body(&mut self, key: &Key, finder: Option<ActorId>) -> Option<()> {
        let clock = self.clock();
        let body = self.actors.get_mut(self.actors.id(key)?)?;
        let (position, team) = (body.position(), body.definition().team);
        if std::mem::replace(&mut body.covert_mut().condition.is_found, true) {
            return None;
        }
        if let Some(finder) = finder.and_then(|id| self.actors.get_mut(id)) {
            finder.notice(
                &Stimulus::new(Sense::Faction, Name::fixed("body"), position, 0.9),
                1.0,
                clock,
            );
        }
        self.report(Incident::BodyFound(
            key.clone(),
            finder.map(|id| self.key_of(id)),
        ));
        let team = finder
            .and_then(|id| self.actors.get(id))
            .map_or(team, |finder| finder.definition().team);
        self.raise_alarm(team, position);
        Some(())
    }

    pub(super) fn raise_alarm(&mut self, team: i32, position: Vec3) {
        let (clock, affairs) = (self.clock(), &mut self.stealth.affairs);
        let recent = affairs
            .alarm(team)
            .map(|alarm| alarm.raised)
            .filter(|raised| clock.since(*raised) < RETELL_SECONDS);
        if affairs.raise_alarm(
            team,
            position,
            recent.unwrap_or(clock.tick),
            clock.after(self.settings.stealth.alarm_seconds),
        ) {
            affairs.announce(ALARM, clock.tick);
            self.report(Incident::AlarmRaised(team, position));
        }
        if recent.is_none() {
            self.tell_allies(
                team,
                &Stimulus::new(Sense::Faction, ALARM, position, ALARMED),
                |_, _| true,
            );
        }
    }

    pub(super) fn step_alarms(&mut self) {
        while let Some(alarm) = self
            .stealth
            .affairs
            .alarms
            .iter()
            .find(|alarm| self.tick >= alarm.until)
        {
            self.end_alarm(alarm.team);
        }
    }

    pub(super) fn end_alarm(&mut self, team: i32) {
        let affairs = &mut self.stealth.affairs;
        if affairs.alarm(team).is_some() {
            affairs.alarms.retain(|alarm| alarm.team != team);
            if affairs.alarms.is_empty() {
                affairs.announced.retain(|(event, _)| *event != ALARM);
            }
            self.report(Incident::AlarmEnded(team));
        }
    }
}
