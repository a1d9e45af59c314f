//! Units choose targets, chase them and strike.

use super::motion::Walk;
use super::unit::{March, NOBODY, Task, Unit};
use super::{Event, World};
use crate::number::{GRAIN, Offset};
use crate::{Stats, UnitId};

/// The ticks between two looks for a target.
const RETARGET: u32 = 8;
/// A chase that nobody ordered ends this far beyond sight.
const LEASH: i32 = 4 * GRAIN;
/// One who was idle turns back this far beyond its sight of where it stood.
const TETHER: i32 = 12 * GRAIN;

impl World {
    /// An enemy of a team who lives and can be seen.
    #[inline]
    pub(super) fn enemy(&self, team: u8, id: UnitId) -> Option<&Unit> {
        self.unit(id)
            .filter(|other| ![team, NOBODY].contains(&self.team(other)) && self.sees(team, other))
    }

    /// Fights as its task allows. Returns whether that takes up its legs too.
    #[inline]
    pub(super) fn fight(&mut self, slot: usize, stats: &Stats) -> bool {
        let unit = &self.units[slot];
        let (team, task) = (self.team(unit), unit.task);
        let (looks, chases) = match task {
            Task::Attack(_) => (false, true),
            Task::March(march) => (
                march.fights || stats.fires_on_the_move,
                march.fights && !stats.fires_on_the_move,
            ),
            Task::Idle => (stats.carry == 0 || stats.is_building, stats.stride > 0),
            Task::Hold => (true, false),
            Task::Gather(..) | Task::Construct(_) => return false,
        };
        let reach = stats.range.grains().max(if chases {
            stats.sight as i32 * GRAIN
        } else {
            0
        });
        let held = if let Task::Attack(id) = task {
            Some(id)
        } else {
            unit.target
        };
        let had_one = unit.target.is_some();
        let mut target = held.and_then(|id| self.enemy(team, id));
        let mut is_in_range =
            target.is_some_and(|other| self.is_within(unit, other, stats.range.grains()));
        if looks
            && self.is_turn(slot, RETARGET)
            && (!is_in_range || target.is_some_and(|other| self.stats(other).attack == 0))
        {
            let kept = target.filter(|other| {
                self.is_within(unit, other, reach + if chases { LEASH } else { 0 })
            });
            target = self.choose_target(unit, team, stats, reach).or(kept);
            is_in_range =
                target.is_some_and(|other| self.is_within(unit, other, stats.range.grains()));
        }
        let Some(other) = target.map(Unit::id) else {
            let unit = &mut self.units[slot];
            match task {
                Task::Attack(_) => unit.finish(),
                _ if had_one && chases => unit.begin(task),
                _ => unit.target = None,
            }
            return false;
        };
        self.units[slot].target = Some(other);
        if is_in_range {
            self.strike(slot, other, stats);
            self.units[slot].way.next.take_if(|_| chases);
        } else if chases {
            self.chase(slot, other, stats);
        }
        chases
    }

    fn chase(&mut self, slot: usize, target: UnitId, stats: &Stats) {
        let here = self.units[slot].position;
        let goal = self.nearest_point(&self.units[target.slot()], here);
        let unit = &mut self.units[slot];
        match unit.task {
            Task::Idle => {
                unit.task = Task::March(March {
                    is_return: true,
                    ..March::alone(here, 2, true)
                })
            }
            Task::March(march)
                if march.is_return
                    && !here
                        .to(march.to)
                        .is_within(stats.sight as i32 * GRAIN + TETHER) =>
            {
                return unit.begin(Task::March(March {
                    fights: false,
                    ..march
                }));
            }
            _ => {}
        }
        if stats.stride == 0 || self.approach(slot, goal, stats) == Walk::Halted {
            let unit = &mut self.units[slot];
            unit.is_balked = true;
            match unit.task {
                Task::Attack(_) => unit.finish(),
                task => unit.begin(task),
            }
        }
    }

    /// Whether nothing is between a unit and another, or the edge of a building.
    fn has_straight_way(&self, unit: &Unit, other: &Unit) -> bool {
        let edge = self.nearest_point(other, unit.position);
        self.grid.straight_way(unit.position, edge).is_some()
    }

    /// The nearest, with those who cannot fight back counted as further. One who must walk to it needs a straight way, unless it is a building and no chase has failed.
    fn choose_target(&self, unit: &Unit, team: u8, stats: &Stats, reach: i32) -> Option<&Unit> {
        let mut best = None;
        let mut least = i64::MAX;
        let mut far = reach + stats.half + self.bodies.widest;
        self.bodies.enemies_near(unit.position, team, far, |body| {
            let offset = Offset(
                body.x - unit.position.x.grains(),
                body.y - unit.position.y.grains(),
            );
            let other = &self.units[body.slot as usize];
            if offset.squared() < least
                && offset.is_within(far)
                && other.health > 0
                && self.is_within(unit, other, reach)
                && self.sees(team, other)
            {
                let theirs = self.stats(other);
                let score = offset.squared()
                    + if theirs.attack == 0 {
                        i64::from(reach + 8 * GRAIN).pow(2)
                    } else {
                        0
                    };
                let is_open = || {
                    (theirs.is_building && !unit.is_balked)
                        || self.is_within(unit, other, stats.range.grains())
                        || self.has_straight_way(unit, other)
                };
                if score < least && is_open() {
                    (best, least) = (Some(other), score);
                    far = if theirs.attack == 0 {
                        far
                    } else {
                        far.min(offset.0.abs() + offset.1.abs())
                    };
                }
            }
            far
        });
        best
    }

    #[inline]
    fn strike(&mut self, slot: usize, target: UnitId, stats: &Stats) {
        let unit = &mut self.units[slot];
        if self.course.tick < unit.ready {
            return;
        }
        let weapon = self.tables.unit(unit.kind);
        unit.ready = self.course.tick.saturating_add(weapon.attack_ticks);
        self.events.push(Event::Struck(unit.id, target));
        let splash = weapon.splash.grains();
        let middle = self.units[target.slot()].position;
        self.hurt(target.slot(), slot, stats.attack);
        if splash > 0 {
            let bodies = std::mem::take(&mut self.bodies);
            let far = splash + GRAIN;
            bodies.enemies_near(middle, self.team(&self.units[slot]), far, |body| {
                let offset = Offset(body.x - middle.x.grains(), body.y - middle.y.grains());
                if body.slot as usize != target.slot()
                    && offset.is_within(splash + i32::from(body.half).min(GRAIN))
                {
                    self.hurt(body.slot as usize, slot, stats.attack);
                }
                far
            });
            self.bodies = bodies;
        }
    }

    /// One who has nothing to do turns on an attacker who is beyond its own sight.
    #[inline]
    fn hurt(&mut self, slot: usize, by: usize, attack: u32) {
        let stats = self.stats(&self.units[slot]);
        let attacker = &self.units[by];
        let damage = attack.saturating_sub(stats.armor).max(1);
        let answers = stats.attack > 0 && stats.carry == 0;
        let id = attacker.id;
        let owner = attacker.owner;
        let unit = &mut self.units[slot];
        if damage >= unit.health {
            return self.fell(slot, owner);
        }
        unit.health -= damage;
        if answers && unit.task == Task::Idle {
            unit.target.get_or_insert(id);
        }
    }
}
