//! Triggers, and who wins.

use flank_core::Invalid;

use super::unit::{NOBODY, Unit};
use super::{Event, World};
use crate::number::GRAIN;
use crate::{Action, Cell, Condition, OrderKind};

/// The ticks between two looks at a condition, and at who has lost.
const PERIOD: u32 = 5;

fn is_in(unit: &Unit, middle: Cell, radius: u32) -> bool {
    unit.position
        .to(middle.centre())
        .is_within(radius as i32 * GRAIN)
}

impl World {
    /// Does what a trigger can. It is for a [`Rule`](crate::Rule), which does the same on every peer.
    pub fn act(&mut self, action: &Action) -> Result<(), Invalid> {
        self.tables.check_action(action, self.players.len())?;
        match action {
            Action::Spawn(placed, goal) => {
                let ids = self.place(placed)?;
                let mut slots: Vec<_> = ids
                    .iter()
                    .map(|id| id.slot())
                    .filter(|slot| self.units[*slot].site.is_none())
                    .collect();
                goal.iter().for_each(|goal| {
                    self.send(
                        &mut slots,
                        goal.centre(),
                        OrderKind::AttackMove(goal.centre()),
                        false,
                    )
                });
            }
            Action::Give(player, resource, amount) => {
                let at = self.tables.setup.rules.resource(resource)?;
                self.players
                    .get_mut(usize::from(*player))
                    .into_iter()
                    .for_each(|player| {
                        player.stock[at] = player.stock[at].saturating_add_signed(*amount)
                    });
            }
            Action::Remove(player, middle, radius) => {
                self.remove(|unit| unit.owner == *player && is_in(unit, *middle, *radius))
            }
            Action::Defeat(player) => self.defeat(*player),
            Action::Win(player) => self.end(
                self.players
                    .get(usize::from(*player))
                    .map(|player| player.team),
            ),
            Action::Announce(text) => self.events.push(Event::Announced(text.clone())),
        }
        self.bury();
        Ok(())
    }

    fn remove(&mut self, test: impl Fn(&Unit) -> bool) {
        for slot in 0..self.units.len() {
            if test(&self.units[slot]) {
                self.fell(slot, NOBODY);
            }
        }
    }

    pub(super) fn defeat(&mut self, player: u8) {
        if self
            .players
            .get_mut(usize::from(player))
            .is_some_and(|side| !std::mem::replace(&mut side.is_defeated, true))
        {
            self.remove(|unit| unit.owner == player);
            self.bury();
            self.events.push(Event::Defeated(player));
        }
    }

    fn end(&mut self, winner: Option<u8>) {
        if !std::mem::replace(&mut self.course.is_over, true) {
            self.course.winner = winner;
            self.events.push(Event::Ended(winner));
        }
    }

    fn holds(&self, condition: &Condition) -> bool {
        let count = |player: &u8, name: &Option<String>, test: &dyn Fn(&Unit) -> bool| {
            let kind = name
                .as_ref()
                .and_then(|name| self.tables.setup.rules.kind(name).ok());
            self.owned(*player)
                .filter(|unit| kind.is_none_or(|kind| kind == unit.kind) && test(unit))
                .count() as u32
        };
        match condition {
            Condition::Always => true,
            Condition::InArea(player, name, least, middle, radius) => {
                count(player, name, &|unit| is_in(unit, *middle, *radius)) >= *least
            }
            Condition::OwnsAtMost(player, name, most) => count(player, name, &|_| true) <= *most,
            Condition::Researched(player, name) => {
                self.players.get(usize::from(*player)).is_some_and(|side| {
                    side.researched
                        .iter()
                        .any(|tech| self.tables.tech(*tech).name == *name)
                })
            }
        }
    }

    pub(super) fn run_triggers(&mut self) {
        let tables = self.tables.clone();
        let tick = self.course.tick;
        for (at, trigger) in tables
            .setup
            .triggers
            .iter()
            .enumerate()
            .filter(|_| tick.is_multiple_of(PERIOD))
        {
            let (fired, next) = self.course.fired[at];
            if fired <= trigger.repeats && tick >= next && self.holds(&trigger.condition) {
                self.course.fired[at] = (
                    fired.saturating_add(1),
                    tick.saturating_add(trigger.interval_ticks),
                );
                // They were checked with the setup.
                trigger
                    .actions
                    .iter()
                    .for_each(|action| _ = self.act(action));
            }
        }
    }

    /// How many more times triggers will spawn for a player.
    pub fn waves_left(&self, player: u8) -> u32 {
        let spawns = |action: &Action| matches!(action, Action::Spawn(placed, _) if placed.player == Some(player));
        let triggers = self
            .tables
            .setup
            .triggers
            .iter()
            .zip(&self.course.fired)
            .filter(|(trigger, _)| trigger.actions.iter().any(spawns));
        triggers.fold(0, |sum: u32, (trigger, (fired, _))| {
            sum.saturating_add(trigger.repeats.saturating_add(1).saturating_sub(*fired))
        })
    }

    pub(super) fn judge(&mut self) {
        if !self.is_turn(1, PERIOD) {
            return;
        }
        let mut units = 0_u16;
        let mut buildings = 0_u16;
        let mut wonder = None;
        let needed = self.tables.setup.wonder_ticks;
        for unit in self.units() {
            units |= 1 << unit.owner;
            buildings |= u16::from(unit.site.is_some()) << unit.owner;
            wonder =
                wonder.or((needed > 0 && unit.held_ticks() >= needed).then(|| self.team(unit)));
        }
        for player in 0..self.players.len() as u8 {
            let side = &self.players[usize::from(player)];
            let stands = (if side.has_built && !side.is_waves {
                buildings
            } else {
                units
            }) >> player
                & 1
                == 1;
            if !(stands || side.is_waves && self.waves_left(player) > 0) {
                self.defeat(player);
            }
        }
        let teams = |test: fn(&super::Player) -> bool| {
            self.players
                .iter()
                .filter(|side| test(side))
                .fold(0_u8, |teams, side| teams | 1 << side.team)
        };
        let all = teams(|_| true);
        let left = teams(|side| !side.is_defeated);
        if wonder.is_some() || (left != all && left.count_ones() <= 1) {
            self.end(wonder.or((left != 0).then(|| left.trailing_zeros() as u8)));
        }
    }
}
