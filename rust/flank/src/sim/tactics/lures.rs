//! Verbs fly, land, and do their work on guards.

use flank_core::{Checked, Key, Name};
use flank_stealth::{Brain, Duty, Sense, Stimulus, add};
use flank_tactics::{Lure, Order, Report, Verb, VerbEffect};
use glam::Vec3;

use super::Sim;
use crate::sim::stealth::{head_of, is_machine};
use crate::{Actor, ActorId};

/// A lasso hauls at this speed, until its catch is this near.
const HAUL_SPEED: f32 = 14.0;
const HAUL_TO: f32 = 1.5;
/// How often guards look for a decoy, in a second.
const GLANCES: f32 = 10.0;
/// The height of a decoy, to a guard's eyes.
const DECOY_HEIGHT: f32 = 0.5;

impl Sim {
    /// Uses up a verb and sends it on its way. Returns the tick at which it lands.
    pub(super) fn throw(
        &mut self,
        id: ActorId,
        order: &Order,
        verb: Checked<Verb>,
        to: Vec3,
    ) -> u64 {
        let (clock, from) = (
            self.clock(),
            self.actors.get(id).map_or(to, |actor| actor.figure().eye()),
        );
        let lands = if verb.throw_speed > 0.0 {
            clock.after((from.distance(to) / verb.throw_speed).min(60.0))
        } else {
            clock.tick
        };
        self.party
            .spend(&order.actor, &verb, clock.after(verb.cooldown_seconds));
        add(
            &mut self.party.lures,
            Lure::new(verb, order, [from, to], [clock.tick, lands]),
        );
        lands
    }

    pub(super) fn step_lures(&mut self) {
        let mut lures = std::mem::take(&mut self.party.lures);
        lures.retain_mut(|lure| {
            let target = lure.target.as_ref().and_then(|key| self.find_actor(key));
            if self.tick <= lure.flight[1] {
                lure.position = target.map_or(lure.position, |(_, target)| head_of(target));
            }
            let target = target.map(|(id, _)| id);
            if self.tick == lure.flight[1] {
                self.tell(Report::VerbLanded(
                    lure.owner.clone(),
                    lure.verb.name.clone(),
                    lure.position,
                ));
                lure.until = self.clock().after(lure.verb.seconds);
                self.take_effect(lure, target);
            } else if self.tick > lure.flight[1] {
                lure.position = self.ride_floor(lure.position);
                self.keep_working(lure, target);
            }
            self.tick < lure.until
        });
        self.party.lures = lures;
    }

    /// The watchers whom a specialist can fool, and who pass a test.
    fn dupes(&self, owner: &Key, test: impl Fn(ActorId, &Key, &Actor) -> bool) -> Vec<ActorId> {
        let team = self
            .find_actor(owner)
            .map(|(_, owner)| owner.definition().team);
        let dupes = self.actors.iter().filter(|(id, key, actor)| {
            actor.definition().perception.is_some()
                && *key != owner
                && team.is_none_or(|team| self.settings.is_hostile(team, actor.definition().team))
                && actor.can_act()
                && actor.master().is_none()
                && !is_machine(actor)
                && test(*id, key, actor)
        });
        dupes.map(|(id, ..)| id).collect()
    }

    /// A watcher who is no guard only grows curious.
    fn distract(&mut self, id: ActorId, lure: &Lure, walks: bool) -> bool {
        let clock = self.clock();
        self.actors.get_mut(id).is_some_and(|actor| {
            if actor.definition().guard.is_some() {
                return Brain(&mut actor.covert_mut().guard).distract(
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

    fn take_effect(&mut self, lure: &mut Lure, target: Option<ActorId>) -> Option<()> {
        let (clock, verb, place) = (
            self.clock(),
            lure.verb.clone(),
            lure.position + Vec3::Y * 0.2,
        );
        let target = target.filter(|id| self.actors.get(*id).is_some_and(|actor| !actor.is_down()));
        match verb.effect {
            VerbEffect::Coin | VerbEffect::Whistle => {
                let hears = |_, _: &Key, actor: &Actor| {
                    actor
                        .definition()
                        .perception
                        .as_ref()
                        .is_some_and(|senses| senses.hearing_weight > 0.0)
                        && self.scene().loudness(place, verb.radius, actor.eyes().0) > 0.0
                };
                for id in self.dupes(&lure.owner, hears) {
                    self.distract(id, lure, verb.effect == VerbEffect::Whistle);
                }
            }
            VerbEffect::Perfume => {
                let smells = |_, _: &Key, actor: &Actor| {
                    actor.position().distance(lure.position) <= verb.radius
                        && self.level.is_line_clear(
                            place,
                            actor.eyes().0,
                            self.settings.movement_mask,
                        )
                };
                for id in self.dupes(&lure.owner, smells) {
                    self.actors
                        .get_mut(id)?
                        .covert_mut()
                        .condition
                        .dazzled_until = lure.until;
                }
            }
            VerbEffect::Lasso => {
                lure.until = clock.after(verb.range / HAUL_SPEED);
                self.knock_out(target?, verb.seconds, Some(lure.owner.clone()));
            }
            VerbEffect::MindControl => {
                self.actors.get_mut(target?)?.covert_mut().condition.master =
                    Some((lure.owner.clone(), lure.until))
            }
            VerbEffect::Stone => {
                let victim = self.actors.get_mut(target?)?.covert_mut();
                (victim.is_held, victim.condition.helpless_until) =
                    (true, victim.condition.helpless_until.max(lure.until));
            }
            // It lies there until a guard takes it.
            VerbEffect::DecoyBoot => lure.until = u64::MAX,
            VerbEffect::BodyDecoy => {}
            _ => lure.until = clock.tick,
        }
        Some(())
    }

    fn keep_working(&mut self, lure: &mut Lure, target: Option<ActorId>) -> Option<()> {
        let clock = self.clock();
        let onlookers = |sim: &Self, lure: &Lure| {
            let looks = clock.is_turn(0, clock.interval(GLANCES));
            sim.dupes(&lure.owner, |id, key, _| {
                looks
                    && !lure.fooled.contains(key)
                    && sim.sighting_at(id, lure.position, DECOY_HEIGHT).is_some()
            })
        };
        match (lure.verb.effect, lure.fooled.first()) {
            (VerbEffect::Lasso, _) => self.haul(lure, target?)?,
            (VerbEffect::Stone, _) if clock.tick >= lure.until => {
                let thrower = Stimulus::new(Sense::Damage, lure.verb.name.clone(), lure.from, 0.5);
                self.actors.get_mut(target?)?.notice(&thrower, 0.5, clock);
            }
            (VerbEffect::DecoyBoot, None) => {
                let first = onlookers(self, lure)
                    .into_iter()
                    .find(|id| self.distract(*id, lure, true))?;
                lure.fooled.push(self.key_of(first));
            }
            (VerbEffect::DecoyBoot, Some(key)) => {
                let guard = self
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
                for id in onlookers(self, lure) {
                    add(&mut lure.fooled, self.key_of(id));
                    self.actors.get_mut(id)?.notice(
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
    fn haul(&mut self, lure: &mut Lure, catch: ActorId) -> Option<()> {
        let feet = self
            .actors
            .get(catch)
            .filter(|catch| catch.is_down())?
            .position();
        let rope = (lure.from - feet).with_y(0.0);
        let pull = rope.clamp_length_max(
            (rope.length() - HAUL_TO).clamp(0.0, HAUL_SPEED * self.settings.tick_rate.dt()),
        );
        if pull != Vec3::ZERO {
            self.haul_body(catch, pull, feet);
        }
        lure.position = feet + pull;
        Some(())
    }
}
