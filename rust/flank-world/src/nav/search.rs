//! Routes: A* over the areas, and then the shortest line through their edges.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};

use super::tile::{AreaId, Link, Visit};
use super::{Ways, cell_of, tile_of};

/// A search gives up after this many areas.
const AREAS: usize = 6000;
/// A goal with no more areas around it than this is found to be cut off without a long search.
const ISLAND: usize = 48;
/// How far a route may stray beyond the box of its ends, in metres. A floor can be endless.
const DETOUR: f32 = 64.0;

/// Buffers that every search reuses.
#[derive(Clone, Default)]
pub(super) struct Search {
    count: u64,
    open: BinaryHeap<Reverse<(u32, AreaId)>>,
    gates: Vec<(Vec3, Vec3)>,
}

/// Positive when `b` is to the right of the line from `apex` through `a`.
fn side(apex: Vec3, a: Vec3, b: Vec3) -> f32 {
    (a - apex).xz().perp_dot((b - apex).xz())
}

/// The point of an edge that a walk from `from` to `goal` would cross.
fn crossing(link: &Link, from: Vec3, goal: Vec3) -> Vec3 {
    let along = (link.right - link.left).xz();
    let offsets = [from, goal].map(|point| (point - link.left).xz());
    let [before, after] = offsets.map(|offset| along.perp_dot(offset).abs());
    let aim = offsets[0].lerp(offsets[1], before / (before + after).max(1e-9));
    link.left.lerp(
        link.right,
        (aim.dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0),
    )
}

impl Ways<'_> {
    fn locate(&mut self, point: Vec3) -> Option<(AreaId, Vec3)> {
        let place = self.nearest(point, 2.0, 3.0)?;
        let index = self.floor(cell_of(place), place.y)?.area;
        Some((
            AreaId {
                tile: tile_of(cell_of(place)).into(),
                index,
            },
            place,
        ))
    }

    /// Fills `corners` with a route, from its first turn to the closest place to `to`. Says whether there is one.
    pub fn find(&mut self, from: Vec3, to: Vec3, corners: &mut Vec<Vec3>) -> bool {
        corners.clear();
        let (Some(start), Some(goal)) = (self.locate(from), self.locate(to)) else {
            return false;
        };
        if start.1.distance(goal.1) < DETOUR && self.is_straight(start.1, goal.1) {
            corners.push(goal.1);
            return true;
        }
        if self.explore(goal, start, ISLAND) == Some(false)
            || self.explore(start, goal, AREAS) != Some(true)
        {
            return false;
        }
        let mut gates = std::mem::take(&mut self.cache.search.gates);
        gates.clear();
        gates.push((goal.1, goal.1));
        let mut at = goal.0;
        while let Some((before, index)) = self.area(at).visit.from {
            gates.extend(self.link(before, index).map(|link| (link.left, link.right)));
            at = before;
        }
        gates.reverse();
        pull_taut(start.1, &gates, corners);
        self.cache.search.gates = gates;

        // The areas that the search chose may bend a line that could have crossed their neighbours.
        let (mut kept, mut anchor) = (0, start.1);
        for at in 0..corners.len() {
            if !corners
                .get(at + 1)
                .is_some_and(|next| self.is_straight(anchor, *next))
            {
                anchor = corners[at];
                corners[kept] = anchor;
                kept += 1;
            }
        }
        corners.truncate(kept);
        true
    }

    /// Whether the goal can be reached. `None` when `limit` areas did not tell.
    fn explore(
        &mut self,
        start: (AreaId, Vec3),
        goal: (AreaId, Vec3),
        limit: usize,
    ) -> Option<bool> {
        self.cache.search.count += 1;
        let search = self.cache.search.count;
        let (min, max) = (start.1.min(goal.1) - DETOUR, start.1.max(goal.1) + DETOUR);
        self.area(start.0).visit = Visit {
            search,
            entry: start.1,
            ..Visit::default()
        };
        self.cache.search.open.clear();
        self.cache.search.open.push(Reverse((0, start.0)));
        let mut closed = 0;
        while let Some(Reverse((_, id))) = self.cache.search.open.pop() {
            if id == goal.0 {
                return Some(true);
            }
            let visit = &mut self.area(id).visit;
            if std::mem::replace(&mut visit.is_closed, true) {
                continue;
            }
            let visit = *visit;
            closed += 1;
            if closed > limit {
                return None;
            }
            for index in 0.. {
                let Some(link) = self.link(id, index) else {
                    break;
                };
                let entry = crossing(&link, visit.entry, goal.1);
                let cost = visit.cost + visit.entry.distance(entry);
                let next = &mut self.area(link.to).visit;
                let is_known = next.search == search && (next.is_closed || next.cost <= cost);
                if !is_known && entry.clamp(min, max) == entry {
                    *next = Visit {
                        search,
                        cost,
                        entry,
                        from: Some((id, index)),
                        is_closed: false,
                    };
                    // Positive floats sort as their bits do.
                    let estimate = (cost + entry.distance(goal.1) * 1.05).to_bits();
                    self.cache.search.open.push(Reverse((estimate, link.to)));
                }
            }
        }
        Some(false)
    }
}

/// The funnel algorithm. The last gate is the goal.
fn pull_taut(mut apex: Vec3, gates: &[(Vec3, Vec3)], corners: &mut Vec<Vec3>) {
    let mut first = 0;
    while let Some(&(mut left, mut right)) = gates.get(first) {
        let (mut left_at, mut right_at) = (first, first);
        let mut corner = None;
        for (at, &(new_left, new_right)) in gates.iter().enumerate().skip(first + 1) {
            if side(apex, right, new_right) <= 0.0 {
                if side(apex, left, new_right) < 0.0 {
                    corner = Some((left, left_at));
                    break;
                }
                (right, right_at) = (new_right, at);
            }
            if side(apex, left, new_left) >= 0.0 {
                if side(apex, right, new_left) > 0.0 {
                    corner = Some((right, right_at));
                    break;
                }
                (left, left_at) = (new_left, at);
            }
        }
        let (point, at) = corner.unwrap_or((gates[gates.len() - 1].0, gates.len() - 1));
        corners.push(point);
        (apex, first) = (point, at + 1);
    }
}
