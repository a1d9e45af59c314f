//! Presses of the controls for the hands, doors and takedowns.

use flank_core::{Key, Name, Refusal};
use flank_stealth::{
    Act, Awareness, Deed, Incident, InfiltratorDefinition, Sense, Stimulus, embrace,
};
use flank_world::{Body, MoverMode, Ray};
use glam::Vec3;

use super::Sim;
use crate::{Actor, ActorId, Damage, Event, refusal};

/// The name of an act in a refusal.
fn name_of(act: Act) -> Name {
    Name::fixed(match act {
        Act::Takedown(_) => "takedown",
        Act::Gadget(_) | Act::Cook(_) => "gadget",
        Act::Watch => "watch",
        Act::Kick => "kick",
        Act::PickUp => "pick-up",
        Act::DropWeapon => "drop-weapon",
        Act::Revive => "revive",
        Act::Suppress => "suppress",
        Act::Cuff => "cuff",
        Act::Secure => "secure",
        Act::Cancel => "cancel",
        Act::Drag => "drag",
        Act::Drop => "drop",
        Act::Hide => "hide",
        Act::TakeDisguise => "take-disguise",
        Act::Mark => "mark",
        Act::Execute => "execute",
        Act::Holster => "holster",
        Act::UseDoor => "door",
        _ => "draw",
    })
}

fn is_of_gear(act: Act) -> bool {
    matches!(
        act,
        Act::Gadget(_)
            | Act::Cook(_)
            | Act::Watch
            | Act::Kick
            | Act::PickUp
            | Act::DropWeapon
            | Act::Revive
            | Act::Suppress
            | Act::Cuff
            | Act::Secure
            | Act::Cancel
    )
}

/// What an act would be done to.
pub(in crate::sim) enum Object {
    Nothing,
    Actor(ActorId),
    /// A container, a door, a barrier or a pickup.
    Thing(Key),
    /// The id of a gadget in the level, or of a dropped weapon.
    Item(u64),
    /// Where a gadget would be put.
    Spot(crate::actor::gear::Spot),
}

impl Sim {
    /// Where the game is not decided, only throws are, and on a client the use of doors.
    pub(in crate::sim) fn carry_out_acts(&mut self, decides: bool) {
        let mut acts = std::mem::take(&mut self.scratch.stealth.acts);
        for (id, act) in acts.drain(..) {
            if !decides && !self.is_throw(id, act) && !self.moves_predicted_door(id, act) {
                continue;
            }
            match self.plan_intended(id, act) {
                Ok(object) => drop(self.carry_out(id, act, object)),
                Err(reason) => self.events.push(Event::Refused(id, name_of(act), reason)),
            }
        }
        self.scratch.stealth.acts = acts;
    }

    fn moves_predicted_door(&self, id: ActorId, act: Act) -> bool {
        self.is_client
            && matches!(act, Act::UseDoor | Act::Kick)
            && matches!(self.plan_intended(id, act), Ok(Object::Thing(key)) if self.mover(&key).is_some())
    }

    /// Whether an act would be accepted now, and the key of the actor, container or door that it would be done to.
    pub fn check_act(&self, id: ActorId, act: Act) -> Result<Option<Key>, Refusal> {
        Ok(match self.plan_intended(id, act)? {
            Object::Nothing | Object::Item(_) => None,
            Object::Spot(spot) => spot.host,
            Object::Actor(other) => Some(self.key_of(other)),
            Object::Thing(key) => Some(key),
        })
    }

    /// Does an act at once for an order, to its target if it has one.
    pub(in crate::sim) fn act_on_order(
        &mut self,
        id: ActorId,
        act: Act,
        target: Option<ActorId>,
    ) -> Result<(), Refusal> {
        let object = self.plan(id, act, target)?;
        self.carry_out(id, act, object);
        Ok(())
    }

    fn plan_intended(&self, id: ActorId, act: Act) -> Result<Object, Refusal> {
        self.actors
            .get(id)
            .map(|actor| actor.definition())
            .filter(|definition| match act {
                Act::Drag | Act::Drop | Act::UseDoor => {
                    definition.gear.is_some() || definition.infiltrator.is_some()
                }
                _ if is_of_gear(act) => definition.gear.is_some(),
                _ => definition.infiltrator.is_some(),
            })
            .ok_or(refusal::NO_COMPONENT)?;
        self.plan(id, act, None)
    }

    /// With `only`, no other actor is chosen as a victim or a body.
    fn plan(&self, id: ActorId, act: Act, only: Option<ActorId>) -> Result<Object, Refusal> {
        let actor = self.actors.get(id).ok_or(refusal::NO_COMPONENT)?;
        let tuning = actor.definition().kit();
        let is_working = actor.work(self.tick).is_some() && act != Act::Cancel;
        let is_free = actor.struggle(self.tick).is_none() && !actor.is_helpless() && !is_working;
        let is_here =
            actor.remote_view().is_none() || matches!(act, Act::Mark | Act::Gadget(_) | Act::Watch);
        let has_hands = actor.dragging().is_none()
            || matches!(
                act,
                Act::Drop | Act::Hide | Act::UseDoor | Act::Holster | Act::Mark | Act::TakeDisguise
            );
        match () {
            () if !actor.is_alive() => return Err(refusal::DEAD),
            () if actor.is_unconscious() => return Err(refusal::UNCONSCIOUS),
            () if actor.is_downed() => return Err(refusal::DOWNED),
            () if !(is_free && is_here && has_hands) => return Err(refusal::BUSY),
            () => {}
        }
        match act {
            Act::Takedown(index) => self.plan_takedown(actor, tuning, index, only),
            _ if is_of_gear(act) => self.plan_gear(id, actor, act, only),
            Act::Drag => self.plan_drag(actor, tuning, only),
            Act::Drop => actor
                .dragging()
                .map(|_| Object::Nothing)
                .ok_or(refusal::NO_BODY),
            Act::Hide => self.plan_hiding(actor, tuning),
            Act::TakeDisguise => self.plan_swap(id, actor, tuning),
            Act::Mark => self.plan_mark(actor, tuning),
            Act::Execute => self.plan_execution(actor, tuning).map(|()| Object::Nothing),
            Act::UseDoor => self.plan_door(
                actor,
                actor
                    .definition()
                    .gear
                    .as_ref()
                    .map_or(tuning.reach, |gear| gear.reach),
            ),
            _ => actor
                .weapon()
                .map(|_| Object::Nothing)
                .ok_or(refusal::NO_WEAPON),
        }
    }

    fn carry_out(&mut self, id: ActorId, act: Act, object: Object) -> Option<()> {
        match (act, object) {
            (Act::Takedown(index), Object::Actor(victim)) => {
                self.begin_takedown(id, victim, index)?
            }
            (_, object) if is_of_gear(act) => self.carry_out_gear(id, act, object)?,
            (Act::Drag, Object::Actor(body)) => self.drag(id, Some(body))?,
            (Act::Drop, _) => self.drag(id, None)?,
            (Act::Hide, Object::Thing(container)) => self.hide_body(id, container)?,
            (Act::TakeDisguise, Object::Actor(body)) => self.begin_swap(id, body)?,
            (Act::Mark, Object::Actor(enemy)) => self.toggle_mark(id, enemy)?,
            (Act::Execute, _) => self.execute(id)?,
            (Act::UseDoor, Object::Thing(key)) => {
                let door = &mut self.movers.0.get_mut(self.movers.0.id(&key)?)?.now;
                door.send(!door.is_outward());
            }
            _ => self.actors.get_mut(id)?.covert_mut().kit.holstered = Some(act == Act::Holster),
        }
        Some(())
    }

    /// The nearest of the lowest rank, among the actors who are within reach and not behind a wall.
    pub(in crate::sim) fn nearest_actor(
        &self,
        actor: &Actor,
        reach: f32,
        rank: impl Fn(ActorId, &Actor) -> Option<u8>,
    ) -> Option<(ActorId, &Actor)> {
        let (feet, eye) = (actor.position(), actor.figure().eye());
        let is_open = |other: &Actor| {
            other.hidden_in().is_some()
                || self.level.is_line_clear(
                    eye,
                    other.position() + Vec3::Y * (other.figure().height * 0.7),
                    self.settings.movement_mask,
                )
        };
        let near = self.actors.iter().filter(|(.., other)| {
            other.position().distance(feet) <= reach && other.presence() == crate::Presence::Here
        });
        let ranked = near.filter_map(|(id, _, other)| {
            Some((rank(id, other).filter(|_| is_open(other))?, id, other))
        });
        ranked
            .min_by_key(|(rank, _, other)| (*rank, other.position().distance(feet).to_bits()))
            .map(|(_, id, other)| (id, other))
    }

    /// Whether nothing stands between an actor and a point, but for the body that the point belongs to.
    pub(in crate::sim) fn can_touch(
        &self,
        actor: &Actor,
        point: Vec3,
        is_own: impl Fn(&Body) -> bool,
    ) -> bool {
        let eye = actor.figure().eye();
        let hit = self.level.cast(
            &Ray::new(eye, (point - eye).normalize_or(Vec3::Y)),
            eye.distance(point),
            self.settings.movement_mask,
        );
        hit.and_then(|hit| self.level.body(hit.body))
            .is_none_or(is_own)
    }

    pub(in crate::sim) fn plan_door(&self, actor: &Actor, reach: f32) -> Result<Object, Refusal> {
        let waist = actor.position() + Vec3::Y;
        let doors = self.level.mounted().filter_map(|(_, body)| {
            let key = &body.definition().mount.as_ref()?.mover;
            let door = self
                .movers
                .find(key)
                .filter(|mover| mover.definition.mode == MoverMode::Door)?;
            let (min, max) = (body.bounds().min, body.bounds().max);
            let (nearest, middle) = (waist.clamp(min, max), min.midpoint(max));
            let distance = nearest.distance(waist);
            let is_open =
                |point| self.can_touch(actor, point, |hit| hit.definition().mount.is_some());
            // Of a door that has slid into a wall, only the edge shows.
            let edge = nearest.move_towards(waist, 0.02);
            (distance <= reach && (is_open(middle) || is_open(edge))).then_some((
                distance.to_bits(),
                key,
                door,
            ))
        });
        let (_, key, door) = doors
            .min_by_key(|(distance, key, _)| (*distance, *key))
            .ok_or(refusal::NO_DOOR)?;
        if door.is_locked() {
            Err(refusal::LOCKED)
        } else {
            Ok(Object::Thing(key.clone()))
        }
    }

    fn plan_takedown(
        &self,
        actor: &Actor,
        tuning: &InfiltratorDefinition,
        index: u8,
        only: Option<ActorId>,
    ) -> Result<Object, Refusal> {
        let takedown = tuning
            .takedowns
            .get(usize::from(index))
            .ok_or(refusal::UNKNOWN_ABILITY)?;
        let facing = flank_world::turn(Vec3::NEG_Z, actor.intent().look().x);
        let is_victim = |other: &Actor| {
            let definition = other.definition();
            (only.is_some()
                || self
                    .settings
                    .is_hostile(actor.definition().team, definition.team))
                && !other.is_down()
                && (!other.is_helpless() || only.is_some_and(|id| !self.is_in_grip(id)))
                && !is_machine(other)
                && (other.position() - actor.position()).dot(facing) > 0.0
        };
        let (id, victim) = self
            .nearest_actor(actor, takedown.reach, |id, other| {
                (only.is_none_or(|only| only == id) && is_victim(other)).then_some(0)
            })
            .ok_or(refusal::NO_TARGET)?;
        let is_ready = victim
            .perception()
            .is_some_and(|mind| mind.awareness() == Awareness::Hostile && mind.has_contact());
        match embrace(
            takedown,
            actor.position(),
            victim.position(),
            victim.figure().yaw,
        ) {
            None => Err(refusal::WRONG_ANGLE),
            Some(_) if is_ready && !takedown.is_lethal => Err(refusal::TARGET_AWARE),
            Some(_) => Ok(Object::Actor(id)),
        }
    }

    /// Whether someone is being taken down.
    fn is_in_grip(&self, id: ActorId) -> bool {
        let mut struggles = self
            .actors
            .iter()
            .filter_map(|(.., actor)| actor.struggle(self.tick));
        struggles.any(|struggle| Some(struggle.victim) == self.actors.key(id))
    }

    fn begin_takedown(&mut self, id: ActorId, victim_id: ActorId, index: u8) -> Option<()> {
        let (actor, victim) = (self.actors.get(id)?, self.actors.get(victim_id)?);
        let takedown = actor
            .definition()
            .kit()
            .takedowns
            .get(usize::from(index))?
            .clone();
        let poses = embrace(
            &takedown,
            actor.position(),
            victim.position(),
            victim.figure().yaw,
        )?;
        let (ticks, victim_key) = (
            [self.tick, self.clock().after(takedown.seconds)],
            self.key_of(victim_id),
        );
        self.actors.get_mut(id)?.covert_mut().kit.deed = Some(Deed {
            takedown: Some(index),
            victim: victim_key.clone(),
            pose: poses[0],
            ticks,
        });
        let held = self.actors.get_mut(victim_id)?.covert_mut();
        (held.is_held, held.condition.helpless_until) = (true, ticks[1].saturating_add(1));
        self.report(Incident::TakedownBegan(
            self.key_of(id),
            victim_key,
            takedown.name,
            poses,
        ));
        self.make_noise(poses[1].position, takedown.noise_radius, Some(id));
        Some(())
    }

    /// Ends a deed when its time is up or either side is out of it.
    pub(super) fn step_deed(&mut self, id: ActorId) -> Option<()> {
        let actor = self.actors.get(id)?;
        let deed = actor.covert()?.kit.deed.clone()?;
        let takedown = actor.struggle(self.tick)?.takedown.cloned();
        let reach = takedown
            .as_ref()
            .map_or(actor.definition().kit().reach, |takedown| takedown.reach);
        let victim = self.find_actor(&deed.victim).filter(|(_, victim)| {
            victim.is_down() == deed.takedown.is_none()
                && victim.position().distance(actor.position()) < reach + 2.0
        });
        let victim = victim
            .map(|(victim, _)| victim)
            .filter(|_| !actor.is_down());
        let (is_over, key) = (
            victim.is_none() || self.tick >= deed.ticks[1],
            self.key_of(id),
        );
        let actor = self.actors.get_mut(id)?;
        if !is_over {
            return None;
        }
        actor.covert_mut().kit.deed = None;
        if deed.takedown.is_none() {
            return self.finish_swap(id, victim?);
        }
        let clock = self.clock();
        if let Some(held) = self
            .actors
            .id(&deed.victim)
            .and_then(|victim| self.actors.get_mut(victim))
        {
            let covert = held.covert_mut();
            (covert.is_held, covert.condition.helpless_until) = (false, 0);
            if victim.is_none() {
                held.notice(
                    &Stimulus::new(Sense::Touch, Name::fixed("touch"), held.position(), 0.7),
                    0.7,
                    clock,
                );
            }
        }
        self.report(Incident::TakedownEnded(
            key.clone(),
            deed.victim,
            victim.is_some() && takedown.is_some(),
        ));
        let (victim, takedown) = victim.zip(takedown)?;
        if takedown.is_lethal {
            let body = self.actors.get_mut(victim)?;
            let mut damage = Damage::new(body.health());
            (damage.piercing, damage.source, damage.kind, damage.position) = (
                *flank_core::limits::AMOUNT.end(),
                Some(key.clone()),
                takedown.name,
                body.position(),
            );
            body.hurt(victim, damage.clone(), 0.0, &mut self.events);
            if body.is_downed() {
                damage.amount = body.health();
                body.hurt(victim, damage, 0.0, &mut self.events);
            }
        } else {
            self.knock_out(victim, takedown.knockout_seconds, Some(key.clone()));
        }
        let actor = self.actors.get_mut(id)?;
        actor.covert_mut().kit.marks = Some(actor.marks() + 1);
        self.report(Incident::MarksChanged(key));
        Some(())
    }
}

pub(in crate::sim) fn is_machine(actor: &Actor) -> bool {
    actor
        .definition()
        .perception
        .as_ref()
        .is_some_and(|senses| senses.is_electronic)
}
