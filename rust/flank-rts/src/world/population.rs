//! Units and buildings come and go.

use flank_core::Invalid;

use super::unit::{NOBODY, Site, Task, Unit};
use super::{Event, World};
use crate::number::{GRAIN, Offset};
use crate::tables::UNITS;
use crate::{Cell, Kind, Placement, Point, UnitId};

impl World {
    /// The first corner of a building that has its middle at a cell. One with an even side has its middle at that cell's own corner.
    pub(super) fn corner(&self, kind: Kind, middle: Cell) -> (Cell, i32) {
        let side = self.tables.unit(kind).footprint as i32;
        (middle.by(-side / 2, -side / 2), side)
    }

    /// The cells of a building that has its middle at a cell.
    pub fn footprint(&self, kind: Kind, middle: Cell) -> impl Iterator<Item = Cell> + use<> {
        let (corner, side) = self.corner(kind, middle);
        corner.square(side)
    }

    /// Adds as many as there is room for.
    pub(super) fn place(&mut self, placed: &Placement) -> Result<Vec<UnitId>, Invalid> {
        let kind = self.tables.setup.rules.kind(&placed.unit)?;
        let owner = placed.player.unwrap_or(NOBODY);
        if self.tables.unit(kind).footprint == 0 {
            self.grid.settle();
            let places = self.formation(
                self.spawn_cell(placed.cell).centre(),
                placed.count as usize,
                self.stats_for(owner, kind).half,
            );
            return Ok(places
                .into_iter()
                .filter_map(|place| self.spawn(kind, owner, place))
                .collect());
        }
        let next = |_| {
            let mut cells = (0..16).flat_map(|steps| placed.cell.ring(steps));
            let middle = cells.find(|middle| {
                self.footprint(kind, *middle)
                    .all(|cell| self.grid.is_open(cell))
            })?;
            self.lay_out(kind, owner, middle, 0)
        };
        Ok((0..placed.count).map_while(next).collect())
    }

    pub(super) fn has_space(&self) -> bool {
        self.units.len() < UNITS || !self.course.free.is_empty()
    }

    pub(super) fn spawn(&mut self, kind: Kind, owner: u8, position: Point) -> Option<UnitId> {
        self.has_space().then_some(())?;
        let slot = self.course.free.pop_front().map(|slot| slot as usize);
        let id = slot.map_or(UnitId(self.units.len() as u32), |slot| {
            self.units[slot].id.successor()
        });
        let health = self.stats_for(owner, kind).health;
        let load = self.tables.row(kind).deposit.unwrap_or_default();
        let unit = Unit {
            id,
            kind,
            owner,
            position,
            health,
            task: Task::Idle,
            later: Vec::new(),
            target: None,
            is_balked: false,
            ready: 0,
            load,
            toil: 0,
            depot: None,
            way: Default::default(),
            site: None,
        };
        match slot {
            Some(slot) => self.units[slot] = unit,
            None => self.units.push(unit),
        }
        Some(id)
    }

    /// Adds a building on open cells, and moves those who stand there aside.
    pub(super) fn lay_out(
        &mut self,
        kind: Kind,
        owner: u8,
        middle: Cell,
        unbuilt: u32,
    ) -> Option<UnitId> {
        let (corner, side) = self.corner(kind, middle);
        let id = self.spawn(
            kind,
            owner,
            corner
                .centre()
                .moved(Offset((side - 1) * GRAIN / 2, (side - 1) * GRAIN / 2)),
        )?;
        let building = &mut self.units[id.slot()];
        building.site = Some(
            Site {
                unbuilt,
                ..Site::default()
            }
            .into(),
        );
        if unbuilt > 0 {
            building.health = building.health.div_ceil(10);
        }
        self.players
            .get_mut(usize::from(owner))
            .into_iter()
            .for_each(|player| player.has_built = true);
        self.grid.set_blocked(corner.square(side), true);
        for slot in 0..self.units.len() {
            let unit = &self.units[slot];
            let from = unit.position;
            if unit.health == 0 || unit.site.is_some() || self.grid.is_open(from.cell()) {
                continue;
            }
            self.grid.settle();
            let exit = self
                .exit(&self.units[id.slot()], from)
                .or_else(|| self.grid.nearest_open(from.cell()));
            let unit = &mut self.units[slot];
            unit.position = exit.map_or(from, Cell::centre);
            unit.way.restart();
        }
        Some(id)
    }

    /// Marks one as gone. `killer` gets its bounty.
    pub(super) fn fell(&mut self, slot: usize, killer: u8) {
        if std::mem::take(&mut self.units[slot].health) > 0 {
            self.fallen.push((slot, killer));
        }
    }

    /// Frees the slots and the ground of those who are gone.
    pub(super) fn bury(&mut self) {
        for at in 0..self.fallen.len() {
            let (slot, killer) = self.fallen[at];
            let unit = &mut self.units[slot];
            let site = unit.site.take();
            let kind = unit.kind;
            let place = unit.position;
            let owner = unit.owner;
            self.events
                .push(Event::Gone(unit.id, kind, unit.owner(), place));
            unit.later.clear();
            unit.begin(Task::Idle);
            self.course.free.push_back(slot as u32);
            self.credit(killer, self.tables.row(kind).bounty);
            if let Some(site) = site {
                self.grid
                    .set_blocked(self.footprint(kind, place.cell()), false);
                site.queue
                    .iter()
                    .for_each(|item| self.credit(owner, self.terms(*item).cost));
            }
        }
        self.fallen.clear();
    }
}
