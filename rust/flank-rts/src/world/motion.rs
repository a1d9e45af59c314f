//! Units find their way, and move.

use super::World;
use super::groups::BUDGET;
use super::unit::{March, Task, Unit};
use crate::number::{GRAIN, Offset};
use crate::{Cell, Point, Stats, TICK_RATE};

/// The ticks between two looks at the way ahead.
const LOOK: u32 = 16;
/// The cells of a field that a unit looks ahead.
const AHEAD: usize = 8;
/// It walks straight to a goal that it sees within this many cells.
const NEAR: i32 = 24;

/// How a walk is going.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Walk {
    Going,
    /// It is as near as it can get.
    Halted,
}

impl World {
    /// The nearest point of a building, or a unit's middle.
    #[inline]
    pub(super) fn nearest_point(&self, of: &Unit, to: Point) -> Point {
        match self.stats(of) {
            stats if stats.is_building => {
                let offset = of.position.to(to);
                let half = stats.half - 1;
                of.position.moved(Offset(
                    offset.0.clamp(-half, half),
                    offset.1.clamp(-half, half),
                ))
            }
            _ => of.position,
        }
    }

    /// Whether the gap between two is at most so many grains.
    #[inline]
    pub(super) fn is_within(&self, unit: &Unit, other: &Unit, gap: i32) -> bool {
        let ours = self.stats(unit);
        let theirs = self.stats(other);
        unit.position
            .to(self.nearest_point(other, unit.position))
            .is_within(gap + ours.half + if theirs.is_building { 0 } else { theirs.half })
    }

    /// Whether it must choose where to head: it has nowhere, is almost there, or has not looked for a while.
    #[inline]
    fn must_steer(&self, slot: usize, stats: &Stats) -> bool {
        let unit = &self.units[slot];
        self.is_turn(slot, LOOK)
            || unit
                .way
                .next
                .is_none_or(|next| unit.position.to(next).is_within(stats.stride))
    }

    /// Once a second, notes whether it has got anywhere. Returns the seconds for which it has not.
    #[inline]
    fn count_setbacks(&mut self, slot: usize, stats: &Stats) -> u8 {
        let is_turn = self.is_turn(slot, TICK_RATE);
        let Unit { position, way, .. } = &mut self.units[slot];
        if is_turn && way.next.is_some() {
            let mark = (
                (position.x.grains() / 16) as u16,
                (position.y.grains() / 16) as u16,
            );
            let moved = Offset(
                (i32::from(mark.0) - i32::from(way.mark.0)) * 16,
                (i32::from(mark.1) - i32::from(way.mark.1)) * 16,
            );
            (way.mark, way.setbacks) = (
                mark,
                if moved.is_within(stats.stride * 6) {
                    way.setbacks.saturating_add(1)
                } else {
                    0
                },
            );
        }
        way.setbacks
    }

    #[inline]
    pub(super) fn march(&mut self, slot: usize, march: March, stats: &Stats) {
        let setbacks = self.count_setbacks(slot, stats);
        let left = self.units[slot].position.to(march.to);
        let is_crowded_out = setbacks > 0
            && left.is_within((i32::from(march.slack) + i32::from(setbacks.min(3))) * GRAIN);
        let is_there = is_crowded_out
            || left.is_within(if self.units[slot].later.is_empty() {
                stats.half / 2
            } else {
                GRAIN
            });
        if !is_there
            && stats.stride > 0
            && (!self.must_steer(slot, stats)
                || self.follow_group(slot, march)
                || self.steer(slot, march.to) == Walk::Going)
        {
            return;
        }
        let unit = &mut self.units[slot];
        match march.back.filter(|_| unit.later.is_empty()) {
            Some(back) => unit.begin(Task::March(March {
                to: back.centre(),
                group: None,
                back: Some(march.to.cell()),
                ..march
            })),
            None => unit.finish(),
        }
    }

    /// Heads along the group's field. Returns false once the unit is to find its own place.
    fn follow_group(&mut self, slot: usize, march: March) -> bool {
        let unit = &mut self.units[slot];
        let grid = &self.grid;
        let Some(group) = march.group.and_then(|id| self.groups.all.get_mut(&id)) else {
            return false;
        };
        let here = unit.position.cell();
        let spread = i32::from(group.spread);
        if here.steps_to(march.to.cell()) <= NEAR + spread
            && grid.is_straight(unit.position, march.to)
        {
            unit.way.next = Some(march.to);
            return true;
        }
        // Those who were pushed off the field get back by a neighbour.
        let start = (0..2)
            .flat_map(|steps| here.ring(steps))
            .find(|cell| grid.is_open(*cell) && group.field.next(*cell).is_some());
        let mut ahead = [start.unwrap_or(here); AHEAD + 1];
        for at in 1..=AHEAD {
            ahead[at] = group.field.next(ahead[at - 1]).unwrap_or(ahead[at - 1]);
        }
        let is_spent = start.is_some() && ahead[AHEAD] == ahead[AHEAD - 1];
        if is_spent
            || (start.is_some() && here.steps_to(group.goal) <= spread && unit.way.setbacks > 0)
        {
            unit.task = Task::March(March {
                group: None,
                ..march
            });
            return false;
        }
        // It keeps its place within the cell, so that a group does not file through the cells' middles.
        let own = |cell: Cell| {
            unit.position
                .moved(Offset((cell.0 - here.0) * GRAIN, (cell.1 - here.1) * GRAIN))
        };
        let choices = [
            own(ahead[AHEAD]),
            ahead[AHEAD / 2].centre(),
            ahead[2].centre(),
            ahead[1].centre(),
            ahead[0].centre(),
        ];
        let is_whole = start.is_some() && ahead.iter().all(|cell| grid.is_open(*cell));
        unit.way.next = choices
            .into_iter()
            .find(|next| is_whole && grid.is_straight(unit.position, *next));
        group.is_wanted |= unit.way.next.is_none();
        true
    }

    /// Heads for a point that may move, or lie inside a building.
    #[inline]
    pub(super) fn approach(&mut self, slot: usize, goal: Point, stats: &Stats) -> Walk {
        self.count_setbacks(slot, stats);
        if self.must_steer(slot, stats) {
            self.steer(slot, goal)
        } else {
            Walk::Going
        }
    }

    /// Heads straight for a point, or along a path of its own.
    fn steer(&mut self, slot: usize, goal: Point) -> Walk {
        let unit = &mut self.units[slot];
        let grid = &mut self.grid;
        let position = unit.position;
        let way = &mut unit.way;
        let aim = goal.cell();
        if position.cell().steps_to(aim) <= NEAR
            && let Some(end) = grid.straight_way(position, goal)
        {
            (way.next, way.goal) = (Some(end), None);
            way.corners.clear();
            return Walk::Going;
        }
        while let [.., after, next] = way.corners[..]
            && (position.cell() == next || grid.is_straight(position, after.centre()))
        {
            way.corners.pop();
        }
        let is_current = way
            .goal
            .is_some_and(|old| old.steps_to(aim) <= 1 + position.cell().steps_to(aim) / 6);
        if !is_current
            || way
                .corners
                .last()
                .is_none_or(|next| !grid.is_straight(position, next.centre()))
        {
            way.next = None;
            if self.course.debt >= BUDGET || !grid.is_open(position.cell()) {
                return Walk::Going;
            }
            let (end, work) = grid.nearest_reachable(position.cell(), aim);
            self.course.debt += 16 + work + self.search.run(grid, end, &[position.cell()], 0);
            (way.corners, way.goal) = (self.search.path(grid, position.cell()), Some(aim));
        }
        way.next = way.corners.last().map(|next| next.centre());
        let is_at_end = way.corners.len() == 1
            && (way.setbacks > 1
                || way
                    .next
                    .is_some_and(|end| position.to(end).is_within(GRAIN / 2)));
        let is_short = way.corners.first().is_some_and(|end| *end != aim);
        if is_at_end && is_short {
            Walk::Halted
        } else {
            Walk::Going
        }
    }

    /// Takes a step and the others' pushes, and slides along what blocks it.
    #[inline]
    pub(super) fn advance(&mut self, slot: usize, stats: &Stats) {
        let push = self.bodies.push_on(slot);
        let unit = &mut self.units[slot];
        // A slight overlap is left alone, so that a crowd comes to rest.
        let push = if push.is_within(12) {
            Offset::default()
        } else {
            push.at_most(stats.stride)
        };
        let step = unit.way.next.map_or(Offset::default(), |next| {
            unit.position.to(next).at_most(stats.stride)
        });
        // One who is pushed straight back steps aside.
        let aside = if step.dot(push) * 4 < -step.squared() {
            Offset(-step.1 / 3, step.0 / 3)
        } else {
            Offset::default()
        };
        let whole = Offset(step.0 + push.0 + aside.0, step.1 + push.1 + aside.1);
        if whole == Offset::default() {
            return;
        }
        let here = unit.position.cell();
        let grid = &self.grid;
        let is_open = |to: &Point| {
            let cell = to.cell();
            cell == here
                || (grid.is_open(cell)
                    && (grid.is_open(Cell(cell.0, here.1)) || grid.is_open(Cell(here.0, cell.1))))
        };
        let whole = Offset(
            whole.0.clamp(1 - GRAIN, GRAIN - 1),
            whole.1.clamp(1 - GRAIN, GRAIN - 1),
        );
        let mut tries = [whole, Offset(whole.0, 0), Offset(0, whole.1)]
            .into_iter()
            .map(|way| unit.position.moved(way));
        unit.position = tries.find(is_open).unwrap_or(unit.position);
    }
}
