//! Marking enemies, and firing at all of them at once.

use flank_core::Refusal;
use flank_stealth::{Incident, InfiltratorDefinition};
use glam::Vec3;

use super::Sim;
use super::acts::Object;
use crate::{Actor, ActorId, Zone, refusal};

/// The cosine of the widest angle between the view and an enemy who can be marked: 12 degrees.
const NEAR_THE_MIDDLE: f32 = 0.978;

pub(in crate::sim) fn head_of(actor: &Actor) -> Vec3 {
    let figure = actor.figure();
    actor
        .hitboxes(&figure)
        .find(|hitbox| hitbox.zone == Zone::Head)
        .map_or(figure.eye(), |hitbox| {
            figure.pose().to_world(hitbox.pose.position)
        })
}

impl Sim {
    fn is_in_sight(&self, from: Vec3, enemy: &Actor, range: f32) -> bool {
        !enemy.is_down()
            && enemy.position().distance(from) <= range
            && self.scene().clarity(from, head_of(enemy)) > 0.0
    }

    pub(super) fn plan_mark(
        &self,
        actor: &Actor,
        tuning: &InfiltratorDefinition,
    ) -> Result<Object, Refusal> {
        let (from, view) = (
            actor.remote_view().unwrap_or(actor.figure().eye()),
            actor.look_direction(),
        );
        let enemies = self.actors.iter().filter(|(.., other)| {
            self.settings
                .is_hostile(actor.definition().team, other.definition().team)
        });
        let closeness = |enemy: &Actor| {
            [0.5, 0.9]
                .map(|rise| {
                    (enemy.position() + Vec3::Y * (enemy.figure().height * rise) - from)
                        .normalize_or(view)
                        .dot(view)
                })
                .into_iter()
                .fold(-1.0, f32::max)
        };
        let seen = enemies.filter(|(.., enemy)| {
            closeness(enemy) >= NEAR_THE_MIDDLE && self.is_in_sight(from, enemy, tuning.mark_range)
        });
        let (id, key, _) = seen
            .max_by_key(|(.., enemy)| closeness(enemy).to_bits())
            .ok_or(refusal::NO_TARGET)?;
        let is_spent =
            !actor.marked().contains(key) && actor.marked().len() >= actor.marks() as usize;
        if is_spent {
            Err(refusal::NO_MARKS)
        } else {
            Ok(Object::Actor(id))
        }
    }

    pub(super) fn toggle_mark(&mut self, id: ActorId, enemy: ActorId) -> Option<()> {
        let (key, marked) = (
            self.key_of(enemy),
            &mut self.actors.get_mut(id)?.covert_mut().kit.marked,
        );
        match marked.iter().position(|other| *other == key) {
            Some(at) => drop(marked.remove(at)),
            None => marked.push(key),
        }
        self.report(Incident::MarksChanged(self.key_of(id)));
        Some(())
    }

    /// A mark on someone who has fallen is given back.
    pub(super) fn forget_fallen_marks(&mut self, id: ActorId) -> Option<()> {
        let at = self.actors.get(id)?.marked().iter().position(|key| {
            self.find_actor(key)
                .is_none_or(|(_, enemy)| enemy.is_down())
        })?;
        self.actors.get_mut(id)?.covert_mut().kit.marked.remove(at);
        self.report(Incident::MarksChanged(self.key_of(id)));
        Some(())
    }

    fn marked_in_sight(&self, actor: &Actor, range: f32) -> impl Iterator<Item = Vec3> {
        let enemies = actor.marked().iter().filter_map(|key| self.find_actor(key));
        enemies
            .filter(move |(_, enemy)| self.is_in_sight(actor.figure().eye(), enemy, range))
            .map(|(_, enemy)| head_of(enemy))
    }

    pub(super) fn plan_execution(
        &self,
        actor: &Actor,
        tuning: &InfiltratorDefinition,
    ) -> Result<(), Refusal> {
        match actor.weapon().ok_or(refusal::NO_WEAPON)? {
            _ if actor.marked().is_empty() => Err(refusal::NO_MARKS),
            _ if actor.weapon_phase() == crate::WeaponPhase::Reloading => Err(refusal::RELOADING),
            weapon if weapon.ammo() == 0 => Err(refusal::NO_AMMO),
            _ => self
                .marked_in_sight(actor, tuning.mark_range)
                .next()
                .map(drop)
                .ok_or(refusal::NO_TARGET),
        }
    }

    /// Each shot is a real one, at the head and with no spread.
    pub(super) fn execute(&mut self, id: ActorId) -> Option<()> {
        let actor = self.actors.get(id)?;
        let heads: Vec<Vec3> = self
            .marked_in_sight(actor, actor.definition().infiltrator.as_ref()?.mark_range)
            .collect();
        let actor = self.actors.get_mut(id)?;
        let scale = actor.definition().kit().execute_damage_scale;
        let fired = heads
            .into_iter()
            .map_while(|head| {
                actor.fire_at(id, head, scale, &mut self.events, &mut self.scratch.rounds)
            })
            .count();
        let left = actor.marks().saturating_sub(actor.marked().len() as u32);
        let kit = &mut actor.covert_mut().kit;
        (kit.marks, kit.holstered) = (Some(left), Some(false));
        kit.marked.clear();
        self.resolve_shots(true);
        self.report(Incident::Executed(self.key_of(id), fired as u32));
        self.report(Incident::MarksChanged(self.key_of(id)));
        Some(())
    }
}
