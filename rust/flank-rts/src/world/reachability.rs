//! Which buildings a unit can walk to, and which sides of a building it can get away from.
//!
//! All of it needs a grid that is settled. The rules of the first release asked neither question.

use std::cmp::Reverse;

use super::unit::Unit;
use super::{Revision, World};
use crate::{Cell, Point};

/// A region with fewer cells than this is a gap between things, and no place to be.
const GAP: u32 = 64;

impl World {
    pub(super) fn knows_regions(&self) -> bool {
        self.revision >= Revision::Regions
    }

    /// Whether one can walk from a cell to a side of a building or a deposit.
    pub(super) fn can_reach(&self, from: Cell, building: &Unit) -> bool {
        let (corner, side) = self.corner(building.kind, building.position.cell());
        let region = self.grid.region(from);
        !self.knows_regions()
            || corner
                .border(side)
                .any(|cell| self.grid.region(cell) == region)
    }

    /// The size of the region that a cell is in.
    fn room_at(&self, cell: Cell) -> u32 {
        match self.knows_regions() {
            true => self.grid.region_size(cell),
            false => 0,
        }
    }

    pub(super) fn is_in_gap(&self, cell: Cell) -> bool {
        self.knows_regions() && self.room_at(cell) < GAP
    }

    /// The building or the deposit that stands on a cell.
    fn building_at(&self, cell: Cell) -> Option<&Unit> {
        self.units().find(|unit| self.covers(unit, cell))
    }

    pub(super) fn covers(&self, building: &Unit, cell: Cell) -> bool {
        let (corner, side) = self.corner(building.kind, building.position.cell());
        is_in_square(cell, corner, side)
    }

    /// Where a new unit leaves a building: on a side that leads to its rally point, or else on the one with the most room.
    /// Among equals, it is the cell nearest to `toward`.
    pub(super) fn door(&self, building: &Unit, toward: Point) -> Option<Cell> {
        let (corner, side) = self.corner(building.kind, building.position.cell());
        let rally = building
            .rally()
            .filter(|_| self.knows_regions())
            .map(|to| to.cell());
        let target = rally.and_then(|cell| self.building_at(cell));
        let leads_there = |door: Cell| match (rally, target) {
            (_, Some(target)) => self.can_reach(door, target),
            (Some(rally), None) => self.grid.region(door) == self.grid.region(rally),
            (None, None) => false,
        };
        let around = corner.by(-1, -1).square(side + 2);
        around
            .filter(|cell| self.grid.is_open(*cell))
            .min_by_key(|cell| {
                let distance = toward.to(cell.centre()).squared();
                (!leads_there(*cell), Reverse(self.room_at(*cell)), distance)
            })
            .or_else(|| self.grid.nearest_open(building.position.cell()))
    }

    /// The nearest cell beside a building that is no sealed gap, or else the one with the most room.
    ///
    /// What borders on the building is on its side of any cliff.
    pub(super) fn exit(&self, building: &Unit, from: Point) -> Option<Cell> {
        let (corner, side) = self.corner(building.kind, building.position.cell());
        let open = corner.border(side).filter(|cell| self.grid.is_open(*cell));
        open.min_by_key(|cell| {
            let room = self.room_at(*cell).min(GAP);
            (Reverse(room), from.to(cell.centre()).squared())
        })
    }

    /// Where units gather who are spawned at a cell. That is the cell itself, unless they would spill from a building into a gap.
    pub(super) fn spawn_cell(&self, cell: Cell) -> Cell {
        let is_gap = |open| self.is_in_gap(open);
        let spills = !self.grid.is_open(cell) && self.grid.nearest_open(cell).is_some_and(is_gap);
        let building = spills.then(|| self.building_at(cell)).flatten();
        building
            .and_then(|building| self.exit(building, cell.centre()))
            .unwrap_or(cell)
    }
}

pub(super) fn is_in_square(Cell(x, y): Cell, corner: Cell, side: i32) -> bool {
    (corner.0..corner.0 + side).contains(&x) && (corner.1..corner.1 + side).contains(&y)
}
