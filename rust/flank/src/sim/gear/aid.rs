//! Work that takes time, and what is done to other people: reviving, shouting, cuffing and securing.

use flank_combat::{Custody, OccurrenceKind};
use flank_core::{Key, Refusal};
use flank_stealth::Act;

use super::Sim;
use crate::actor::gear::{Chore, Labour};
use crate::sim::stealth::{Object, is_machine};
use crate::{Actor, ActorId, WeaponPhase, attribute, refusal};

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

impl Sim {
    /// Whether someone is of a team that is hostile to another, and is neither a hostage nor a machine.
    pub(in crate::sim) fn is_hostile_to(&self, team: i32, other: &Actor) -> bool {
        self.settings.is_hostile(team, other.definition().team)
            && !other.is_hostage()
            && !is_machine(other)
    }

    pub(super) fn plan_aid(
        &self,
        id: ActorId,
        actor: &Actor,
        act: Act,
        only: Option<ActorId>,
    ) -> Result<Object, Refusal> {
        let team = actor.definition().team;
        let rank = |other: &Actor| match act {
            Act::Revive => (other.is_downed()
                && !other.is_being_revived()
                && !self.settings.is_hostile(team, other.definition().team))
            .then_some(0),
            _ if other.is_down() => None,
            Act::Secure => (other.is_hostage() && other.custody() == Custody::Free).then_some(0),
            _ => (other.custody() != Custody::Cuffed)
                .then_some(u8::from(other.custody() != Custody::Surrendered)),
        };
        let is_meant = |other| other != id && only.is_none_or(|only| only == other);
        let (other, found) = self
            .nearest_actor(actor, actor.definition().tools().reach, |id, other| {
                rank(other).filter(|_| is_meant(id))
            })
            .ok_or(refusal::NO_TARGET)?;
        if rank(found) == Some(0) {
            Ok(Object::Actor(other))
        } else {
            Err(refusal::NOT_SURRENDERED)
        }
    }

    pub(super) fn begin_aid(&mut self, id: ActorId, act: Act, other: ActorId) -> Option<()> {
        let (key, cuff_seconds) = (
            self.key_of(other),
            self.actors.get(id)?.definition().tools().cuff_seconds,
        );
        match act {
            Act::Revive => {
                let seconds = self
                    .actors
                    .get(other)?
                    .definition()
                    .revival
                    .clone()
                    .unwrap_or_default()
                    .revive_seconds;
                self.tend(&key, true);
                self.begin_chore(id, Labour::Revive(key), seconds)
            }
            Act::Cuff => self.begin_chore(id, Labour::Cuff(key), cuff_seconds),
            _ => self.set_custody(other, Custody::Secured, Some(id)),
        }
    }

    fn tend(&mut self, key: &Key, is_tended: bool) -> Option<()> {
        self.actors
            .get_mut(self.actors.id(key)?)?
            .gear_mut()
            .wound
            .as_mut()?
            .is_tended = is_tended;
        Some(())
    }

    pub(super) fn break_off(&mut self, id: ActorId) -> Option<()> {
        let chore = self.actors.get_mut(id)?.gear_mut().chore.take()?;
        self.abandon(id, &chore);
        Some(())
    }

    fn abandon(&mut self, id: ActorId, chore: &Chore) {
        if let Labour::Revive(key) = &chore.labour {
            self.tend(key, false);
        }
        self.occur(
            OccurrenceKind::Interrupted
                .at(chore.feet)
                .by(self.key_of(id))
                .named(chore.labour.name()),
        );
    }

    /// Moving away, firing or falling breaks work off.
    pub(super) fn step_chore(&mut self, id: ActorId) -> Option<()> {
        let actor = self.actors.get(id)?;
        let chore = actor.gear()?.chore.clone()?;
        let near = |key| {
            self.find_actor(key).filter(|(_, other)| {
                other.position().distance(actor.position())
                    <= actor.definition().tools().reach + STRAY
            })
        };
        let other = match &chore.labour {
            Labour::Place(..) => Some(id),
            Labour::Revive(key) => near(key)
                .filter(|(_, other)| other.is_downed())
                .map(|found| found.0),
            Labour::Cuff(key) => near(key)
                .filter(|(_, other)| other.custody() == Custody::Surrendered && !other.is_down())
                .map(|found| found.0),
        };
        let support = chore.support.as_ref();
        let carried = support.and_then(|support| self.carried(support));
        let feet = carried.map_or(chore.feet, |pose| pose.position);
        let is_at_it = actor.can_act()
            && actor.weapon_phase() != WeaponPhase::Firing
            && actor.position().distance(feet) <= STRAY;
        let Some(other) = other.filter(|_| is_at_it) else {
            return self.break_off(id);
        };
        if self.tick < chore.ticks[1] {
            return None;
        }
        self.actors.get_mut(id)?.gear_mut().chore = None;
        match &chore.labour {
            Labour::Place(name, spot) => self.place(id, name, spot.clone()).or_else(|| {
                self.abandon(id, &chore);
                None
            }),
            Labour::Revive(_) => self.revive(other, Some(id)),
            Labour::Cuff(_) => self.set_custody(other, Custody::Cuffed, Some(id)),
        }
    }

    pub(super) fn revive(&mut self, id: ActorId, by: Option<ActorId>) -> Option<()> {
        let actor = self.actors.get_mut(id).filter(|actor| actor.is_downed())?;
        actor.get_up();
        if actor.covert().is_some() {
            let condition = &mut actor.covert_mut().condition;
            (
                condition.is_found,
                condition.hidden_in,
                condition.was_dragged,
            ) = (false, None, false);
        }
        let place = actor.position();
        self.occur(
            OccurrenceKind::Revived
                .at(place)
                .by(self.key_of(id))
                .to(by.map(|by| self.key_of(by))),
        );
        Some(())
    }

    pub(super) fn plan_shout(
        &self,
        id: ActorId,
        actor: &Actor,
        only: Option<ActorId>,
    ) -> Result<Object, Refusal> {
        let (eye, look, scene) = (actor.figure().eye(), actor.look_direction(), self.scene());
        let heard = self.actors.iter().filter(|(other, _, person)| {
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
            (.., person) if !self.is_hostile_to(actor.definition().team, person) => {
                Err(refusal::NOT_HOSTILE)
            }
            _ if actor.gear().is_some_and(|gear| self.tick < gear.rested) => Err(refusal::COOLDOWN),
            (_, other, _) => Ok(Object::Actor(other)),
        }
    }

    pub(super) fn shout(&mut self, id: ActorId, other: ActorId) -> Option<()> {
        let (rested, actor) = (self.clock().after(SHOUT_SECONDS), self.actors.get_mut(id)?);
        actor.gear_mut().rested = rested;
        let mouth = actor.figure().eye();
        self.occur(
            OccurrenceKind::Shouted
                .at(mouth)
                .by(self.key_of(id))
                .to(self.key_of(other)),
        );
        self.make_noise(mouth, SHOUT_RANGE, Some(id));
        let hostile = self.actors.get_mut(other)?;
        hostile.suppress(SHOUT, 0);
        let is_hurt = hostile.health() < hostile.definition().max_health * 0.5;
        let pressure = hostile.attribute(attribute::SUPPRESSION).unwrap_or(SHOUT)
            + BLINDED * f32::from(hostile.is_dazzled())
            + HURT * f32::from(is_hurt);
        (pressure >= hostile.definition().occupant.as_ref()?.nerve)
            .then(|| self.set_custody(other, Custody::Surrendered, Some(id)))?
    }

    fn set_custody(&mut self, id: ActorId, custody: Custody, by: Option<ActorId>) -> Option<()> {
        let (clock, actor) = (self.clock(), self.actors.get_mut(id)?);
        let patience = actor
            .definition()
            .occupant
            .clone()
            .unwrap_or_default()
            .patience_seconds;
        let gear = actor.gear_mut();
        (gear.custody, gear.patient_until) = (custody, clock.after(patience));
        if actor.is_captive() {
            actor.collapse(id, &mut self.events);
        }
        actor.set_kneeling(actor.is_captive());
        let place = actor.position();
        self.occur(
            OccurrenceKind::CustodyChanged
                .at(place)
                .by(self.key_of(id))
                .to(by.map(|by| self.key_of(by)))
                .of(custody as u8 as f32),
        );
        Some(())
    }

    /// Ends the patience of one who gave up, and the care of a helper who is no longer there.
    pub(super) fn step_custody(&mut self, id: ActorId) -> Option<()> {
        let (key, actor) = self.actors.key(id).zip(self.actors.get(id))?;
        let helps = |other: &Actor| {
            other
                .gear()
                .and_then(|gear| gear.chore.as_ref())
                .is_some_and(
                    |chore| matches!(&chore.labour, Labour::Revive(patient) if patient == key),
                )
        };
        if actor.is_being_revived() && !self.actors.iter().any(|(.., other)| helps(other)) {
            return self.tend(&key.clone(), false);
        }
        let gear = actor.gear()?;
        (gear.custody == Custody::Surrendered
            && self.tick >= gear.patient_until
            && !actor.is_down())
        .then(|| self.set_custody(id, Custody::Free, None))?
    }
}
