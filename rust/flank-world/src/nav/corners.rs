//! Turns the hops of a search into the corners that a walker heads for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::View;
use super::place::{FloorId, Place};
use super::portals::{Kind, Node};
use super::search::Hop;
use super::tile::PLAIN;

/// Tracing this many cells is one unit of work.
pub(super) const CELLS_A_UNIT: u32 = 12;
/// How many times its own cost a narrow floor counts for.
const NARROW: u32 = 5;

/// How a corner is reached.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Passage {
    /// On foot, and only from the corner before it: off a ledge, or along a link.
    Walk,
    /// By a leap from the corner before it.
    Leap,
    /// It is on the deck of a lift, for which the walker waits at the corner before it.
    Board {
        /// The digest of the mover's key.
        lift: u64,
        /// Which of the lift's ends it is at.
        at_far_end: bool,
    },
    /// By riding a lift, and stepping off it.
    Alight {
        /// The digest of the mover's key.
        lift: u64,
        /// Which of the lift's ends it is at.
        at_far_end: bool,
        /// The place on the deck, where the ride starts and where it ends.
        decks: [Vec3; 2],
    },
    /// By pressing on from the corner before it, with the [action](crate::PathLink::action) whose name has this digest.
    Cross(u64),
}

/// A way through the level.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// From its first turn to its end.
    pub corners: Vec<Vec3>,
    /// The corners that take more than a plain walk, by their indices.
    pub passages: Vec<(u32, Passage)>,
    /// Whether the goal cannot be reached, so that it ends at the nearest place that can.
    pub is_partial: bool,
}

/// A floor, and a point of it.
pub(super) type Spot<'a> = (Place<'a>, Vec3);

/// Working memory for searches from cell to cell.
#[derive(Default)]
pub(super) struct Memory {
    /// For each floor of two tiles: its cost so far, and the slot before it.
    slots: Vec<(u32, u32)>,
    ids: Vec<FloorId>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
}

pub(super) struct Walk<'a, 'b> {
    view: View<'a>,
    memory: &'b mut Memory,
    path: &'b mut Path,
    /// Points that each lead to the next, since the last corner.
    chain: Vec<Spot<'a>>,
    cells: u32,
}

impl<'a, 'b> Walk<'a, 'b> {
    /// Adds the corners of a route to a path. Returns the work that it took.
    pub fn follow(
        view: View<'a>,
        hops: &[Hop],
        [start, goal]: [Spot<'a>; 2],
        memory: &'b mut Memory,
        path: &'b mut Path,
    ) -> u32 {
        let mut walk = Self {
            view,
            memory,
            path,
            chain: vec![start],
            cells: 0,
        };
        let side = |hop: &Hop, end: usize| match hop {
            Hop::Portal(portal, share) => {
                let place = view.place(portal.step_at(*share)[end]);
                (place, view.point(&place))
            }
            Hop::Link(link) => (view.place(link.ends[end].floor), link.ends[end].point),
        };
        let exit = |at: usize| hops.get(at).map_or(goal, |hop| side(hop, 0));
        let is_plain =
            |hop: &Hop| matches!(hop, Hop::Portal(portal, _) if portal.kind != Kind::Drop);
        let mut at = 0;
        while at <= hops.len() {
            // It looks one region ahead, so that what stands in the next region decides where this one is left.
            let looks_ahead = hops.get(at).is_some_and(is_plain);
            if !walk.go(exit(at + usize::from(looks_ahead)), looks_ahead) {
                at += 1;
                continue;
            }
            at += usize::from(looks_ahead);
            match hops.get(at) {
                None => {}
                Some(hop) if is_plain(hop) => walk.extend(side(hop, 1)),
                Some(hop) => walk.pass(hop, side(hop, 1)),
            }
            at += 1;
        }
        walk.pull_taut();
        walk.cells / CELLS_A_UNIT
    }

    fn here(&self) -> Spot<'a> {
        self.chain[self.chain.len() - 1]
    }

    fn extend(&mut self, spot: Spot<'a>) {
        // A straight line is judged by the cost of its first floor, so a change of cost is a corner.
        let is_change = spot.0.floor.going.cost != self.here().0.floor.going.cost;
        self.chain.push(spot);
        if is_change {
            self.pull_taut();
        }
    }

    /// Goes to a spot in this region or the next. With `stops_in_next` it may stop on entering the next. Says whether it got there.
    fn go(&mut self, to: Spot<'a>, stops_in_next: bool) -> bool {
        let from = self.here();
        if !self.view.sees(&from, &to, &mut self.cells) {
            let mut slot = self.search(from.0, to.0);
            // The search ran backward in its list, so the floors are gathered first.
            let first = self.memory.ids.len();
            while slot != u32::MAX {
                self.memory.ids.push(self.memory.ids[slot as usize]);
                slot = self.memory.slots[slot as usize].1;
            }
            for at in (first..self.memory.ids.len()).rev() {
                let place = self.view.place(self.memory.ids[at]);
                self.extend((place, self.view.point(&place)));
                if stops_in_next && place.region() != from.0.region() {
                    return false;
                }
            }
        }
        self.extend(to);
        true
    }

    /// A* from cell to cell, within the regions of its ends. Returns the slot of the last floor.
    fn search(&mut self, from: Place<'a>, to: Place<'a>) -> u32 {
        let regions: [Node; 2] = [from.region(), to.region()];
        let offset = if regions[0].at == regions[1].at {
            0
        } else {
            from.tile.floor_count()
        };
        let slot_of = |place: &Place| {
            usize::from(place.index)
                + if place.region().at == regions[0].at {
                    0
                } else {
                    offset
                }
        };
        let Memory { slots, ids, open } = &mut *self.memory;
        slots.clear();
        slots.resize(offset + to.tile.floor_count(), (u32::MAX, u32::MAX));
        ids.resize(slots.len(), FloorId::default());
        open.clear();
        (slots[slot_of(&from)].0, ids[slot_of(&from)]) = (0, from.id());
        open.push(Reverse((0, slot_of(&from) as u32)));
        // Steps are along the axes. Among equal ways, the second term prefers the one that heads straight for the goal.
        let estimate = |place: &Place| {
            let left = (to.cell - place.cell).abs().as_uvec2();
            (left.element_sum() * 16 + left.max_element()) * u32::from(PLAIN)
        };
        while let Some(Reverse((queued, slot))) = open.pop() {
            let place = self.view.place(ids[slot as usize]);
            let cost = slots[slot as usize].0;
            if place.is(&to) {
                return slot;
            }
            if queued > cost + estimate(&place) {
                continue;
            }
            self.cells += CELLS_A_UNIT;
            for next in (0..4).filter_map(|direction| self.view.step(&place, direction)) {
                let weight = if next.floor.is_narrow {
                    NARROW * 16
                } else {
                    16
                };
                let cost = cost + u32::from(next.floor.going.cost) * weight;
                if regions.contains(&next.region()) && cost < slots[slot_of(&next)].0 {
                    (slots[slot_of(&next)], ids[slot_of(&next)]) = ((cost, slot), next.id());
                    open.push(Reverse((cost + estimate(&next), slot_of(&next) as u32)));
                }
            }
        }
        u32::MAX
    }

    /// Takes a drop or a link, whose ends are corners.
    fn pass(&mut self, hop: &Hop, to: Spot<'a>) {
        self.pull_taut();
        let mut add = |(corner, passage): (Vec3, Passage)| {
            self.path
                .passages
                .push((self.path.corners.len() as u32, passage));
            self.path.corners.push(corner);
        };
        match hop {
            Hop::Portal(..) => add((to.1, Passage::Walk)),
            Hop::Link(link) => link.corners().for_each(add),
        }
        self.chain[0] = to;
    }

    /// Makes corners of as few points of the chain as will do, and starts a new chain at its end.
    fn pull_taut(&mut self) {
        let mut anchor = 0;
        let last = self.chain.len() - 1;
        while anchor < last {
            // The stride doubles while the line is clear, and then halves.
            let mut seen = anchor + 1;
            let mut stride = 2;
            let mut grows = true;
            while stride > 0 && seen < last {
                let next = (seen + stride).min(last);
                let is_seen =
                    self.view
                        .sees(&self.chain[anchor], &self.chain[next], &mut self.cells);
                grows &= is_seen;
                stride = if grows { stride * 2 } else { (next - seen) / 2 };
                seen = if is_seen { next } else { seen };
            }
            if self.path.corners.last() != Some(&self.chain[seen].1) {
                self.path.corners.push(self.chain[seen].1);
            }
            anchor = seen;
        }
        self.chain.drain(..last);
    }
}
