//! Units that were sent somewhere together share a flow field, and get places of their own.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::World;
use super::unit::{March, Task};
use crate::nav::Field;
use crate::number::{GRAIN, Offset};
use crate::{Cell, Point, TICK_RATE};

/// The cells that searches may close in a tick. One that goes over is paid for in the next ticks.
pub(super) const BUDGET: u32 = 6000;
/// How far off the best way a field reaches, in cells of detour.
const MARGIN: u32 = 8;
/// With more groups than this, units find their own paths.
pub(super) const GROUPS: usize = 512;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Group {
    pub goal: Cell,
    /// How far its places are from the goal, in cells.
    pub spread: u8,
    pub field: Field,
    /// When the field can be made again. With 0 it has yet to be made.
    pub rests_until: u32,
    /// Whether a member has found the field lacking.
    pub is_wanted: bool,
}

/// A field is state, so no peer's result depends on what it has cached.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Groups {
    pub all: BTreeMap<u32, Group>,
    made: u32,
}

impl World {
    /// Places for bodies of a radius around a point, each connected to it. There are fewer when there is no more room.
    pub(super) fn formation(&mut self, middle: Point, count: usize, radius: i32) -> Vec<Point> {
        let Some(open) = self.grid.nearest_open(middle.cell()) else {
            return Vec::new();
        };
        let middle = if open == middle.cell() {
            middle
        } else {
            open.centre()
        };
        let spacing = radius * 5 / 2;
        let place = |Cell(x, y): Cell| middle.moved(Offset(x * spacing, y * spacing));
        // It grows through neighbours that see each other, so it does not leap a cliff.
        let mut open = std::collections::BinaryHeap::from([(0, Cell(0, 0))]);
        let mut seen = BTreeSet::from([Cell(0, 0)]);
        let mut places = Vec::new();
        while places.len() < count
            && let Some((_, spot)) = open.pop()
        {
            places.push(place(spot));
            for next in [spot.by(1, 0), spot.by(-1, 0), spot.by(0, 1), spot.by(0, -1)] {
                if !seen.contains(&next) && self.grid.is_straight(place(spot), place(next)) {
                    seen.insert(next);
                    open.push((-(next.0 * next.0 + next.1 * next.1), next));
                }
            }
        }
        places
    }

    /// A walk for each of some units, which keeps their order from front to back and from left to right.
    pub(super) fn marches(&mut self, slots: &mut [usize], to: Point, fights: bool) -> Vec<March> {
        let radius = slots
            .iter()
            .map(|slot| self.stats(&self.units[*slot]).half)
            .max()
            .unwrap_or(GRAIN);
        let from = Point::middle(slots.iter().map(|slot| self.units[*slot].position));
        let to = match slots.first() {
            Some(first) if !self.grid.is_open(to.cell()) => self
                .grid
                .nearest_reachable(self.units[*first].position.cell(), to.cell())
                .0
                .centre(),
            _ => to,
        };
        let mut places = self.formation(to, slots.len(), radius);
        let spread = places
            .iter()
            .map(|place| place.cell().steps_to(to.cell()))
            .max()
            .unwrap_or(0)
            .min(200) as u8;
        places.resize(slots.len(), to);
        let ahead = from.to(to).at_most(GRAIN);
        arrange(&mut places, ahead, |place| from.to(*place));
        arrange(slots, ahead, |slot| from.to(self.units[*slot].position));
        let group = (slots.len() > 1 && self.groups.all.len() < GROUPS).then(|| {
            self.groups.made = self.groups.made.wrapping_add(1);
            self.groups.all.insert(
                self.groups.made,
                Group {
                    goal: to.cell(),
                    spread,
                    field: Field::default(),
                    rests_until: 0,
                    is_wanted: false,
                },
            );
            self.groups.made
        });
        places
            .into_iter()
            .map(|to| March {
                group,
                ..March::alone(to, spread, fights)
            })
            .collect()
    }

    /// Makes the fields that are wanted, as far as the budget goes, and drops those that nobody needs.
    pub(super) fn pay_for_searches(&mut self) {
        let tick = self.course.tick;
        self.course.debt = self.course.debt.saturating_sub(BUDGET);
        while self.course.debt < BUDGET
            && let Some((id, _)) = self
                .groups
                .all
                .iter()
                .filter(|(_, group)| group.is_wanted && tick >= group.rests_until)
                .min_by_key(|(_, group)| group.rests_until)
        {
            self.make_field(*id);
        }
        if tick.is_multiple_of(TICK_RATE) && !self.groups.all.is_empty() {
            let mut used = BTreeSet::new();
            let mut latest = None;
            for unit in &self.units {
                for task in [&unit.task].into_iter().chain(&unit.later) {
                    if let Task::March(March {
                        group: Some(id), ..
                    }) = task
                        && latest.replace(*id) != Some(*id)
                    {
                        used.insert(*id);
                    }
                }
            }
            self.groups.all.retain(|id, _| used.contains(id));
        }
    }

    /// A member who has no way to the goal leaves the group, and goes as near as it can.
    fn make_field(&mut self, id: u32) {
        self.grid.settle();
        let Some(group) = self.groups.all.get_mut(&id) else {
            return;
        };
        let goal = self.grid.nearest_open(group.goal).unwrap_or(group.goal);
        let region = self.grid.region(goal);
        let mut cells = Vec::new();
        for unit in &mut self.units {
            if let Task::March(march) = &mut unit.task
                && march.group == Some(id)
            {
                if region != 0 && self.grid.region(unit.position.cell()) == region {
                    cells.push(unit.position.cell());
                } else {
                    march.group = None;
                }
            }
        }
        (group.is_wanted, group.rests_until) = (false, self.course.tick.saturating_add(TICK_RATE));
        if !cells.is_empty() {
            self.course.debt +=
                self.search.run(&self.grid, goal, &cells, MARGIN) + self.units.len() as u32 / 16;
            group.field = self.search.field(&self.grid);
        }
    }

    /// The cells that searches have closed and not yet paid for. A tick pays for 6,000, and starts no search beyond that.
    #[doc(hidden)]
    pub fn search_work(&self) -> u32 {
        self.course.debt
    }

    /// The corners of a walk as near to `to` as one can get. It changes no state.
    pub fn preview_path(&self, from: Point, to: Point) -> Vec<Point> {
        let mut grid = self.grid.clone();
        let mut search = crate::nav::Search::default();
        let Some(start) = grid
            .contains(from.cell())
            .then(|| grid.nearest_open(from.cell()))
            .flatten()
            .filter(|_| grid.contains(to.cell()))
        else {
            return Vec::new();
        };
        let (goal, _) = grid.nearest_reachable(start, to.cell());
        search.run(&grid, goal, &[start], 0);
        let mut corners: Vec<_> = search
            .path(&grid, start)
            .into_iter()
            .rev()
            .map(Cell::centre)
            .collect();
        corners
            .last_mut()
            .filter(|_| goal == to.cell())
            .into_iter()
            .for_each(|last| *last = to);
        corners.insert(0, from);
        corners
    }
}

/// Sorts into ranks along a direction, and each rank from side to side.
fn arrange<T>(items: &mut [T], ahead: Offset, offset: impl Fn(&T) -> Offset) {
    items.sort_by_cached_key(|item| offset(item).dot(ahead));
    for rank in items.chunks_mut(items.len().isqrt().max(1)) {
        rank.sort_by_key(|item| offset(item).dot(Offset(-ahead.1, ahead.0)));
    }
}
