//! A game's own abilities, their hooks and their slots, for one actor.

use flank_core::{Action, DueHook, Hook, Key, Name, Refusal, Value};
use flank_world::Playback;

use super::{Actor, ActorId, ActorTurn, tags::gate};
use crate::names::action::is_built_in;
use crate::{CommandError, Event, HookCall, refusal};

impl Actor {
    /// The index of one of the game's own abilities, for [`Intent::activate`](crate::Intent::activate),
    /// or why its terms are not met now.
    pub fn check_ability(&self, name: impl Into<Name>) -> Result<usize, Refusal> {
        let index = self
            .ability_index(&name.into())
            .ok_or(refusal::UNKNOWN_ABILITY)?;
        let action = self.own_action(index)?;
        gate(&mut self.stats.clone(), &self.definition, self.gate_tags())
            .check(&action)
            .map(|()| index)
    }

    /// Whether an effect, an ability or a cooldown is under way, or its weapon runs hooks.
    pub(crate) fn has_something_running(&self) -> bool {
        !self.stats.is_idle() || self.weapon().is_some_and(|it| it.definition().has_hooks)
    }

    /// Whether the duration of an ability is under way.
    pub fn is_ability_active(&self, name: &Name) -> bool {
        self.stats.is_active(name)
    }

    fn ability_index(&self, name: &Name) -> Option<usize> {
        self.definition
            .abilities
            .iter()
            .position(|ability| ability.name == *name)
    }

    fn own_action(&self, index: usize) -> Result<Action, Refusal> {
        let ability = self
            .definition
            .abilities
            .get(index)
            .filter(|ability| !is_built_in(&ability.name));
        let name = ability.ok_or(refusal::UNKNOWN_ABILITY)?.name.clone();
        self.able().map(|()| Action { name, genre: None })
    }

    /// The value of a slot.
    pub fn slot(&self, name: impl Into<Name>) -> Option<&Value> {
        let name = name.into();
        self.slots()
            .find(|(other, _)| **other == name)
            .map(|(_, value)| value)
    }

    /// Every slot.
    pub fn slots(&self) -> impl Iterator<Item = (&Name, &Value)> {
        self.definition
            .all_slots()
            .map(|(name, _)| name)
            .zip(&self.slots)
    }

    pub(super) fn set_slot(&mut self, name: &Name, value: Value) -> Result<(), CommandError> {
        let found = self
            .definition
            .all_slots()
            .zip(&mut self.slots)
            .find(|((other, _), _)| other == name);
        let (_, slot) = found.ok_or_else(|| CommandError::unknown("slot", name))?;
        *slot = value.like(slot, name)?;
        Ok(())
    }

    pub(super) fn veto(
        &mut self,
        id: ActorId,
        ability: Name,
        reason: Name,
        events: &mut Vec<Event>,
    ) {
        if let Some(index) = self
            .ability_index(&ability)
            .filter(|index| self.intent.presses.abilities >> index & 1 == 1)
        {
            self.intent.presses.abilities ^= 1 << index;
            if !self.definition.abilities[index].is_automatic {
                events.push(Event::Vetoed(id, ability, reason));
            }
        }
    }

    /// Asks for each automatic ability that is not under way, and meets its terms.
    pub(super) fn request_automatic(&mut self) {
        for index in 0..self.definition.abilities.len() {
            let ability = &self.definition.abilities[index];
            if ability.is_automatic
                && !self.stats.is_active(&ability.name)
                && let Ok(action) = self.own_action(index)
                && self.gate().check(&action).is_ok()
            {
                self.intent.presses.abilities |= 1 << index;
            }
        }
    }

    pub(super) fn end_ability(&mut self, name: &Name) -> Result<(), CommandError> {
        self.ability_index(name)
            .ok_or_else(|| CommandError::unknown("ability", name))?;
        self.stats.end_abilities_if(|other| other == name);
        Ok(())
    }

    /// Asks the hooks of the abilities that were requested and meet their terms.
    pub(super) fn ask_hooks(&mut self, key: &Key, turn: &mut ActorTurn) {
        for index in 0..self.definition.abilities.len() {
            if self.intent.presses.abilities >> index & 1 == 1
                && self.definition.abilities[index].has_hooks
                && let Ok(action) = self.own_action(index)
                && self.gate().check(&action).is_ok()
            {
                call(
                    &mut self.state.calls,
                    DueHook::of_ability(Hook::CanActivate, action.name),
                    key,
                    turn,
                );
            }
        }
    }

    /// Uses the abilities that were asked for.
    #[inline]
    pub(crate) fn step_abilities(&mut self, key: &Key, turn: &mut ActorTurn) {
        while self.intent.presses.abilities != 0 {
            let index = self.intent.presses.abilities.trailing_zeros() as usize;
            self.intent.presses.abilities ^= 1 << index;
            let name = self
                .definition
                .abilities
                .get(index)
                .map_or(Name::fixed("ability"), |ability| ability.name.clone());
            let outcome = self
                .own_action(index)
                .and_then(|action| self.gate().begin(&action));
            if let Some((_, motion)) = self
                .definition
                .root_motions
                .iter()
                .find(|(ability, _)| outcome.is_ok() && *ability == name)
            {
                self.state.playback = Some(Playback::new(motion.clone(), self.intent.look().x));
            }
            turn.events.push(match outcome {
                Ok(()) => Event::Activated(turn.id, name),
                Err(reason) => Event::Refused(turn.id, name, reason),
            });
            self.notice_health(turn.id, None, turn.events);
        }
        self.hand_over_hooks(key, turn);
        let scripted = self
            .inventory
            .equipped()
            .filter(|it| it.definition().has_hooks);
        if let Some(weapon) = scripted.filter(|_| self.is_alive()) {
            call_weapon(&mut self.state.calls, Hook::WeaponTick, weapon, key, turn);
        }
    }

    #[inline]
    pub(crate) fn hand_over_hooks(&mut self, key: &Key, turn: &mut ActorTurn) {
        self.stats
            .take_hooks(|due| call(&mut self.state.calls, due, key, turn));
    }
}

pub(super) fn call_weapon(
    count: &mut u64,
    hook: Hook,
    weapon: &flank_combat::Weapon,
    key: &Key,
    turn: &mut ActorTurn,
) {
    if weapon.definition().has_hooks {
        call(
            count,
            DueHook::of_ability(hook, weapon.name().clone()),
            key,
            turn,
        );
    }
}

fn call(
    count: &mut u64,
    DueHook {
        hook,
        name,
        variant,
        source,
    }: DueHook,
    key: &Key,
    turn: &mut ActorTurn,
) {
    *count = count.wrapping_add(1);
    turn.calls.push_back(HookCall {
        players: [None; 2],
        actor: turn.id,
        hook,
        name,
        variant,
        source,
        seed: turn.settings.seed as u64,
        purpose: [key.digest(), *count],
    });
}
