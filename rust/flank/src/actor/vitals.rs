//! Effects, suppression, damage and death.

use flank_combat::Damage;
use flank_core::{Key, Name, Refusal};

use super::{Actor, ActorId, Turn, arms};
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
    pub(crate) fn step_effects(&mut self, key: &Key, turn: &mut Turn) {
        let rate = turn.settings.tick_rate;
        if !self.stats.is_idle() {
            let culprit = self.stats.step(rate, &HEALTH);
            self.notice_health(turn.id, culprit, turn.events);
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
        if self.intent.presses.abilities != 0 {
            self.ask_hooks(key, turn);
        }
    }

    /// Takes a hit through its armor. Returns what got through.
    pub(crate) fn hurt(
        &mut self,
        id: ActorId,
        mut damage: Damage,
        suppression: f32,
        events: &mut Vec<Event>,
    ) -> f32 {
        if !self.is_alive() {
            return 0.0;
        }
        let amount = damage.after_armor(self.attribute(ARMOR).unwrap_or_default());
        damage.amount = amount;
        self.stats.update(&HEALTH, |health| health - amount);
        self.stats.update(&SUPPRESSION, |now| now + suppression);
        if suppression > 0.0 {
            // At the maximum a hit adds nothing, but the fading still starts again.
            self.state.suppression.0 = 0.0;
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
        let (lost, position) = (
            self.state.told_health - self.stats.base(&HEALTH).unwrap_or_default(),
            self.position(),
        );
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

    /// Dies if no health is left. A timed bonus does not keep an actor alive.
    #[inline]
    pub(super) fn settle_health(
        &mut self,
        id: ActorId,
        cause: impl FnOnce() -> Damage,
        events: &mut Vec<Event>,
    ) {
        self.state.told_health = self.stats.base(&HEALTH).unwrap_or_default();
        if self.is_alive() && self.state.told_health.min(self.health()) <= 0.0 {
            (self.state.dead, self.state.playback) = (true, None);
            self.stats.end_effects();
            self.stats.update(&HEALTH, |_| 0.0);
            self.inventory
                .interrupt(&mut |weapon, event| events.extend(arms::report(id, weapon, event)));
            self.leave_cover(id, events);
            events.push(Event::Died(id, cause()));
        }
    }
}
