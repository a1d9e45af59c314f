//! Effects, abilities, suppression, damage and death.

use flank_combat::Damage;
use flank_core::{Action, Name, Refusal};

use super::{Actor, ActorId, Turn, arms, tags::gate};
use crate::names::action::is_built_in;
use crate::{Event, attribute::*, refusal};

/// The time in which suppression fades after the last hit.
const SUPPRESSION_SECONDS: f32 = 2.0;

impl Actor {
    /// The slot of one of the game's own abilities, for [`Intent::activate`](crate::Intent::activate),
    /// or why it cannot be used now.
    pub fn check_ability(&self, name: impl Into<Name>) -> Result<usize, Refusal> {
        let name = name.into();
        let slot = self
            .definition
            .abilities
            .iter()
            .position(|ability| ability.name == name)
            .ok_or(refusal::UNKNOWN_ABILITY)?;
        let action = self.own_action(slot)?;
        gate(&mut self.stats.clone(), &self.definition, self.status())
            .check(&action)
            .map(|()| slot)
    }

    fn own_action(&self, slot: usize) -> Result<Action, Refusal> {
        let ability = self
            .definition
            .abilities
            .get(slot)
            .filter(|ability| !is_built_in(&ability.name));
        let name = ability.ok_or(refusal::UNKNOWN_ABILITY)?.name.clone();
        self.living().map(|()| Action { name, genre: None })
    }

    #[inline]
    pub(super) fn living(&self) -> Result<(), Refusal> {
        if self.is_alive() {
            Ok(())
        } else {
            Err(refusal::DEAD)
        }
    }

    /// Runs effects and cooldowns, then the abilities that were asked for.
    #[inline]
    pub(crate) fn step_vitals(&mut self, turn: &mut Turn) {
        let rate = turn.settings.tick_rate;
        if !self.stats.is_idle() {
            self.stats.step(rate);
            self.notice_health(turn.id, turn.events);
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
        while self.intent.presses.abilities != 0 {
            let slot = self.intent.presses.abilities.trailing_zeros() as usize;
            self.intent.presses.abilities ^= 1 << slot;
            let name = self
                .definition
                .abilities
                .get(slot)
                .map_or(Name::fixed("ability"), |ability| ability.name.clone());
            turn.events.push(
                match self
                    .own_action(slot)
                    .and_then(|action| self.gate().begin(&action))
                {
                    Ok(()) => Event::Activated(turn.id, name),
                    Err(reason) => Event::Refused(turn.id, name, reason),
                },
            );
            self.notice_health(turn.id, turn.events);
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
    pub(super) fn notice_health(&mut self, id: ActorId, events: &mut Vec<Event>) {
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
            self.state.dead = true;
            self.stats.end_effects();
            self.stats.update(&HEALTH, |_| 0.0);
            self.inventory
                .interrupt(&mut |weapon, event| events.extend(arms::report(id, weapon, event)));
            self.leave_cover(id, events);
            events.push(Event::Died(id, cause()));
        }
    }
}
