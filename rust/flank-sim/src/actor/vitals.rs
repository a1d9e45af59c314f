//! Effects, suppression, damage and death.

use flank_combat::Damage;
use flank_core::{Key, Name, Refusal};

use super::{Actor, ActorId, ActorTurn};
use crate::{Event, attribute::*, refusal};

/// The time in which suppression fades after the last hit.
const SUPPRESSION_SECONDS: f32 = 2.0;

impl Actor {
    #[inline]
    pub(super) fn living(&self) -> Result<(), Refusal> {
        if self.is_alive() {
            Ok(())
        } else {
            Err(refusal::DEAD)
        }
    }

    /// Runs effects, cooldowns and the fading of suppression.
    #[inline]
    pub(crate) fn step_effects(&mut self, key: &Key, turn: &mut ActorTurn) {
        let rate = turn.settings.tick_rate;
        if !self.stats.is_idle() {
            let culprit = self.stats.step(rate, &HEALTH);
            self.notice_health(turn.id, culprit, turn.events);
        }
        let world = turn.world();
        self.step_components(turn.id, turn.events, world);
        if !self.state.unfelt.is_empty() {
            self.feel_suppression(turn.settings.rewind_ticks());
        }
        let (last, fade) = &mut self.state.suppression;
        self.stats.update(&SUPPRESSION, |now| {
            *fade = if now > *last {
                now / SUPPRESSION_SECONDS
            } else {
                *fade
            };
            *last = Some(now - *fade * rate.dt())
                .filter(|left| *left > 1e-3)
                .unwrap_or_default();
            *last
        });
        self.request_automatic();
        if self.intent.presses.abilities != 0 {
            self.ask_hooks(key, turn);
        }
    }

    /// A distant player's spread widens only once they can know of the hit. Their shots until then go
    /// where their screen showed.
    #[doc(hidden)]
    pub fn suppress(&mut self, amount: f32, delay: u16) {
        if delay == 0 {
            self.stats.update(&SUPPRESSION, |now| now + amount);
            // At the maximum a hit adds nothing, but the fading still starts again.
            self.state.suppression.0 = 0.0;
        } else if let Some(last) = self.state.unfelt.last_mut().filter(|last| last.1 == delay) {
            last.0 += amount;
        } else if self.state.unfelt.len() < flank_core::limits::LIST {
            self.state.unfelt.push((amount, delay));
        }
    }

    fn feel_suppression(&mut self, longest: f32) {
        let mut felt = 0.0;
        self.state.unfelt.retain_mut(|(amount, ticks)| {
            *ticks = (*ticks).min(longest as u16).saturating_sub(1);
            felt += if *ticks == 0 { *amount } else { 0.0 };
            *ticks > 0
        });
        if felt > 0.0 {
            self.suppress(felt, 0);
        }
    }

    /// Takes a hit through its components, then its armor, and then its health. Returns what got through.
    #[doc(hidden)]
    pub fn hurt(
        &mut self,
        id: ActorId,
        mut damage: Damage,
        suppression: f32,
        events: &mut Vec<Event>,
    ) -> f32 {
        if !self.is_alive() || self.is_guarded(id, &mut damage, events) {
            return 0.0;
        }
        let amount = damage.after_armor(self.attribute(ARMOR).unwrap_or_default());
        damage.amount = amount;
        self.stats.update(&HEALTH, |health| health - amount);
        if suppression > 0.0 {
            self.suppress(suppression, self.intent.delays.others.ceil() as u16);
        }
        events.push(Event::Damaged(id, damage.clone()));
        self.settle_health(id, || damage, events);
        amount
    }

    /// Reports health that an effect or a cost has taken.
    #[inline]
    pub(super) fn notice_health(
        &mut self,
        id: ActorId,
        source: Option<Key>,
        events: &mut Vec<Event>,
    ) {
        if !self.is_alive() {
            return;
        }
        let lost = self.state.told_health - self.stats.base(&HEALTH).unwrap_or_default();
        let position = self.position();
        let damage = || {
            let mut damage = Damage::new(lost.max(0.0));
            (damage.kind, damage.position) = (Name::fixed("effect"), position);
            damage.source.clone_from(&source);
            damage
        };
        if lost > 0.0 {
            events.push(Event::Damaged(id, damage()));
        }
        self.settle_health(id, damage, events);
    }

    /// Dies if no health is left, unless a component keeps it alive. A timed bonus does not keep an actor alive.
    #[inline]
    pub(super) fn settle_health(
        &mut self,
        id: ActorId,
        cause: impl FnOnce() -> Damage,
        events: &mut Vec<Event>,
    ) {
        self.state.told_health = self.stats.base(&HEALTH).unwrap_or_default();
        if self.is_alive() && self.state.told_health.min(self.health()) <= 0.0 {
            let cause = cause();
            if !self.survives(id, &cause, events) {
                self.die(id, cause, events);
            }
        }
    }

    /// Dies at once, whatever would keep it alive.
    pub fn die(&mut self, id: ActorId, cause: Damage, events: &mut Vec<Event>) {
        if !self.is_alive() {
            return;
        }
        (self.state.dead, self.state.playback) = (true, None);
        self.stats.end_effects();
        self.set_health(0.0);
        self.put_down_work(id, events);
        self.leave_cover(id, events);
        events.push(Event::Died(id, cause));
    }
}
