//! Knocking out, dragging and hiding, and taking the clothes of the hidden.

use flank_core::{Checked, Key, Refusal};
use flank_stealth::{Deed, Disguise, Fixture, Incident, InfiltratorDefinition};
use flank_world::Pose;
use glam::{Vec3, Vec3Swizzles};

use super::Sim;
use super::acts::{Object, is_machine};
use crate::{Actor, ActorId, WeaponPhase, refusal};

/// How far behind a body is towed.
const TOW: f32 = 1.0;
/// A body that the ground holds back this far is pulled free, to the feet of whoever drags it.
const SNAG: f32 = 2.0;
/// What a body that has no motor is pulled up or down in one go.
const HIGHEST_STEP: f32 = 0.5;
/// A body that is left this far behind slips from the grip.
const SLIP: f32 = 5.0;

impl Sim {
    /// With 0 seconds it is for good. A machine is not affected.
    pub(in crate::sim) fn knock_out(
        &mut self,
        id: ActorId,
        seconds: f32,
        by: Option<Key>,
    ) -> Option<()> {
        let wakes = if seconds > 0.0 {
            self.clock().after(seconds)
        } else {
            u64::MAX
        };
        let actor = self
            .actors
            .get_mut(id)
            .filter(|actor| !actor.is_down() && !is_machine(actor))?;
        actor.covert_mut().condition.wakes = Some(wakes);
        actor.collapse(id, &mut self.events);
        self.stand_down(&self.key_of(id));
        self.report(Incident::KnockedOut(self.key_of(id), by));
        Some(())
    }

    pub(super) fn wake(&mut self, id: ActorId) -> Option<()> {
        let actor = self
            .actors
            .get_mut(id)
            .filter(|actor| actor.is_unconscious())?;
        let condition = &mut actor.covert_mut().condition;
        (
            condition.wakes,
            condition.hidden_in,
            condition.is_found,
            condition.was_dragged,
        ) = (None, None, false, false);
        actor.set_lying(false);
        self.report(Incident::Woke(self.key_of(id)));
        Some(())
    }

    /// Ends what has run its time, and moves what is held.
    pub(super) fn step_conditions(&mut self) {
        for at in 0..self.scratch.stealth.notable.len() {
            let (id, _, actor) = self.actors.at_mut(self.scratch.stealth.notable[at]);
            // A weapon that is used is a weapon in hand.
            if actor.is_holstered()
                && (actor.weapon_phase() == WeaponPhase::Firing || actor.aim_alpha() > 0.0)
            {
                actor.covert_mut().kit.holstered = Some(false);
            }
            let Some(covert) = actor.covert() else {
                continue;
            };
            let (condition, kit) = (&covert.condition, &covert.kit);
            // Nobody comes round inside a container.
            let wakes = condition.wakes.is_some_and(|wakes| self.tick >= wakes)
                && condition.hidden_in.is_none();
            let is_freed = covert.is_held && self.tick >= condition.helpless_until;
            let has_kit = actor.definition().infiltrator.is_some()
                || kit.deed.is_some()
                || kit.dragging.is_some();
            let is_clear = self.tick >= condition.dazzled_until;
            let is_own = condition
                .master
                .as_ref()
                .is_some_and(|(_, until)| self.tick >= *until);
            if is_clear {
                actor.covert_mut().condition.dazzled_until = 0;
            }
            if is_own {
                actor.covert_mut().condition.master = None;
                if !actor.is_down()
                    && actor.stance() != crate::Stance::Standing
                    && actor.definition().motor.is_some()
                {
                    actor.intent.request_stance(crate::Stance::Standing);
                }
            }
            if is_freed {
                actor.covert_mut().is_held = false;
            }
            if wakes {
                self.wake(id);
            }
            if has_kit {
                self.step_deed(id);
                self.tow(id);
                self.forget_fallen_marks(id);
            }
        }
    }

    pub(super) fn plan_drag(
        &self,
        actor: &Actor,
        tuning: &InfiltratorDefinition,
        only: Option<ActorId>,
    ) -> Result<Object, Refusal> {
        let is_towed = |id| {
            self.actors.iter().any(|(.., other)| {
                other.dragging().is_some() && other.dragging() == self.actors.key(id)
            })
        };
        let is_loose = |id, body: &Actor| {
            body.is_down() && body.hidden_in().is_none() && !is_machine(body) && !is_towed(id)
        };
        let body = self.nearest_actor(actor, tuning.reach, |id, body| {
            (only.is_none_or(|only| only == id) && is_loose(id, body)).then_some(0)
        });
        body.map(|(id, _)| Object::Actor(id))
            .ok_or(refusal::NO_BODY)
    }

    pub(super) fn drag(&mut self, id: ActorId, body: Option<ActorId>) -> Option<()> {
        if let Some(body) = body {
            self.actors
                .get_mut(body)?
                .covert_mut()
                .condition
                .was_dragged = true;
        }
        self.scratch.stealth.is_needed = None;
        let key = body.map(|body| self.key_of(body));
        self.actors
            .get_mut(id)?
            .covert_mut()
            .kit
            .dragging
            .clone_from(&key);
        self.report(Incident::DragChanged(self.key_of(id), key));
        Some(())
    }

    fn tow(&mut self, id: ActorId) -> Option<()> {
        let actor = self.actors.get(id)?;
        let (hand, key) = (actor.position(), actor.dragging()?);
        let held = self.find_actor(key).filter(|(_, body)| {
            body.is_down() && !actor.is_down() && body.position().distance(hand) < SLIP
        });
        let Some((body, slack)) = held.map(|(body, actor)| (body, actor.position() - hand)) else {
            return self.drag(id, None);
        };
        let pull = slack.with_y(0.0).clamp_length_max(TOW) - slack.with_y(0.0);
        if slack.length() > SNAG {
            // It is caught on something, or has fallen behind a ledge.
            self.actors.get_mut(body)?.shift(hand);
        } else if pull != Vec3::ZERO {
            self.haul_body(body, pull, hand);
        } else {
            return None;
        }
        let yaw = libm::atan2f(slack.x, slack.z).to_degrees();
        self.actors.get_mut(body)?.face(yaw);
        Some(())
    }

    /// Moves a body by a level step, over stairs and slopes and never through a wall. One that has no motor
    /// and finds no floor there is put at `fallback`.
    pub(in crate::sim) fn haul_body(&mut self, id: ActorId, step: Vec3, fallback: Vec3) {
        let velocity = step.xz() / self.settings.tick_rate.dt();
        let Some(body) = self.actors.get_mut(id) else {
            return;
        };
        if body.haul(velocity) {
            return;
        }
        let over = body.position() + Vec3::Y * HIGHEST_STEP;
        let is_open = self
            .level
            .is_line_clear(over, over + step, self.settings.movement_mask);
        let floor = is_open
            .then(|| self.floor_under(over + step, 2.0 * HIGHEST_STEP))
            .flatten();
        if let Some(body) = self.actors.get_mut(id) {
            body.shift(floor.map_or(fallback, |floor| floor.pose.position));
        }
    }

    /// The bodies in a container.
    pub fn bodies_in<'a>(&'a self, container: &'a Key) -> impl Iterator<Item = ActorId> {
        self.actors
            .iter()
            .filter(move |(.., actor)| actor.hidden_in() == Some(container))
            .map(|(id, ..)| id)
    }

    pub(super) fn plan_hiding(
        &self,
        actor: &Actor,
        tuning: &InfiltratorDefinition,
    ) -> Result<Object, Refusal> {
        actor.dragging().ok_or(refusal::NO_BODY)?;
        let near = self
            .stealth
            .fixtures
            .iter()
            .filter_map(|(key, fixture)| match fixture {
                Fixture::Container(container)
                    if container.position.distance(actor.position()) <= tuning.reach
                        && self.can_touch(actor, container.position + Vec3::Y * 0.5, |body| {
                            body.bounds().min.cmple(container.position + 0.1).all()
                                && body.bounds().max.cmpge(container.position - 0.1).all()
                        }) =>
                {
                    Some((
                        self.bodies_in(key).count() >= container.capacity as usize,
                        container.position.distance(actor.position()).to_bits(),
                        key,
                    ))
                }
                _ => None,
            });
        match near.min().ok_or(refusal::NO_CONTAINER)? {
            (true, ..) => Err(refusal::CONTAINER_FULL),
            (.., key) => Ok(Object::Thing(key.clone())),
        }
    }

    pub(super) fn hide_body(&mut self, id: ActorId, container: Key) -> Option<()> {
        let (key, Fixture::Container(place)) = (
            self.actors.get(id)?.dragging()?.clone(),
            self.stealth.fixtures.get(&container)?,
        ) else {
            return None;
        };
        let body = self.actors.get_mut(self.actors.id(&key)?)?;
        body.shift(place.position);
        body.covert_mut().condition.hidden_in = Some(container.clone());
        self.drag(id, None);
        self.report(Incident::BodyHidden(self.key_of(id), key, container));
        Some(())
    }

    /// The reason given is that of the wearer who is closest to meeting the conditions.
    pub(super) fn plan_swap(
        &self,
        id: ActorId,
        actor: &Actor,
        tuning: &InfiltratorDefinition,
    ) -> Result<Object, Refusal> {
        let lack = |body: &Actor| match body.covert().map(|covert| &covert.condition) {
            _ if !body.is_down() => Some((3, refusal::NOT_DOWN)),
            Some(condition) if condition.hidden_in.is_some() => None,
            Some(condition) if condition.was_dragged => Some((1, refusal::NOT_HIDDEN)),
            _ => Some((2, refusal::NOT_DRAGGED)),
        };
        let rank = |other, body: &Actor| {
            (other != id && body.disguise().is_some())
                .then(|| lack(body).map_or(0, |(rank, _)| rank))
        };
        let (body_id, body) = self
            .nearest_actor(actor, tuning.reach, rank)
            .ok_or(refusal::NO_DISGUISE)?;
        lack(body).map_or(Ok(Object::Actor(body_id)), |(_, reason)| Err(reason))
    }

    pub(super) fn begin_swap(&mut self, id: ActorId, body: ActorId) -> Option<()> {
        let (victim, clock, actor) = (self.key_of(body), self.clock(), self.actors.get_mut(id)?);
        let ticks = [
            clock.tick,
            clock.after(actor.definition().kit().swap_seconds),
        ];
        actor.covert_mut().kit.deed = Some(Deed {
            takedown: None,
            victim,
            pose: Pose::at(actor.position()),
            ticks,
        });
        Some(())
    }

    /// The old clothes stay with the body, and can be taken back.
    pub(super) fn finish_swap(&mut self, id: ActorId, body: ActorId) -> Option<()> {
        let [old, new] =
            [id, body].map(|who| self.actors.get(who).and_then(Actor::disguise).cloned());
        self.wear(body, old);
        self.wear(id, new)
    }

    pub(super) fn wear(&mut self, id: ActorId, disguise: Option<Checked<Disguise>>) -> Option<()> {
        let name = disguise.as_ref().map(|disguise| disguise.name.clone());
        self.actors.get_mut(id)?.covert_mut().condition.worn = Some(disguise);
        self.report(Incident::DisguiseChanged(self.key_of(id), name));
        Some(())
    }
}
