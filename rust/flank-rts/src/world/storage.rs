//! The state, as lockstep hashes and sends it.

use flank_core::envelope::FileError;
use flank_net::lockstep::{Parts, Snapshot};

use super::fog::Fog;
use super::groups::{GROUPS, Groups};
use super::orders::{LATER, QUEUE};
use super::unit::{Item, NOBODY, Task, Unit};
use super::{Course, Player, World};
use crate::nav::Grid;
use crate::tables::{MOST, PLAYERS, UNITS};
use crate::{Cell, RESOURCES};

fn require(holds: bool, what: &str) -> Result<(), FileError> {
    holds
        .then_some(())
        .ok_or_else(|| FileError::Damaged(format!("{what} does not fit this match")))
}

impl World {
    pub(crate) fn write(&self, parts: &mut impl Parts) {
        parts.part("players", &self.players);
        parts.part("units", &self.units);
        parts.part("groups", &self.groups);
        parts.part("fog", &self.fog);
        parts.part("course", &self.course);
    }

    /// A copy in the state of a snapshot.
    pub(crate) fn read(&self, snapshot: &Snapshot) -> Result<Self, FileError> {
        let (players, units, groups): (Vec<Player>, Vec<Unit>, Groups) = (
            snapshot.part("players")?,
            snapshot.part("units")?,
            snapshot.part("groups")?,
        );
        let (fog, course): (Fog, Course) = (snapshot.part("fog")?, snapshot.part("course")?);
        let setup = &self.tables.setup;
        let grid = Grid::new(&self.tables.setup.map);
        let fits = |player: &Player| {
            usize::from(player.faction) < setup.rules.factions.len()
                && player.team < 8
                && player.researched.len() <= self.tables.techs.len()
                && player
                    .researched
                    .iter()
                    .all(|tech| usize::from(tech.0) < self.tables.techs.len())
        };
        require(
            players.len() <= PLAYERS.min(setup.map.starts.len()) && players.iter().all(fits),
            "a player",
        )?;
        let words = (grid.width as usize).div_ceil(64) * grid.height as usize;
        require(
            fog.visible
                .iter()
                .zip(&fog.explored)
                .all(|(visible, explored)| {
                    [0, words].contains(&visible.len()) && explored.len() == visible.len()
                }),
            "the fog",
        )?;
        require(
            groups.all.len() <= GROUPS
                && groups.all.values().all(|group| grid.contains(group.goal)),
            "a group",
        )?;
        let mut free: Vec<_> = course.free.iter().copied().collect();
        free.sort_unstable();
        require(
            free.into_iter().eq((0..)
                .zip(&units)
                .filter(|(_, unit)| unit.health == 0)
                .map(|(slot, _)| slot)),
            "the list of free slots",
        )?;
        require(
            course.fired.len() == setup.triggers.len()
                && course.debt < 1 << 28
                && units.len() <= UNITS,
            "the course",
        )?;
        let mut world = Self {
            players,
            units,
            groups,
            fog,
            course,
            grid,
            events: Vec::new(),
            ..self.clone()
        };
        world.derive_stats();
        for slot in 0..world.units.len() {
            require(world.fits(slot), &format!("the unit in slot {slot}"))?;
            if let Unit {
                site: Some(_),
                kind,
                position,
                ..
            } = world.units[slot]
            {
                require(
                    world
                        .footprint(kind, position.cell())
                        .all(|cell| world.grid.is_open(cell)),
                    &format!("the building in slot {slot}"),
                )?;
                world
                    .grid
                    .set_blocked(world.footprint(kind, position.cell()), true);
            }
        }
        Ok(world)
    }

    fn fits(&self, slot: usize) -> bool {
        let unit = &self.units[slot];
        let is_on_map = |cell: Cell| self.grid.contains(cell);
        let task_fits = |task: &Task| match task {
            Task::March(march) => is_on_map(march.to.cell()) && march.back.is_none_or(is_on_map),
            Task::Gather(id, place) => {
                is_on_map(*place) && self.unit(*id).is_none_or(|deposit| deposit.site.is_some())
            }
            _ => true,
        };
        let item_fits = |item: &Item| match item {
            Item::Unit(kind) => self.tables.row(unit.kind).makes.contains(kind),
            Item::Tech(tech) => self.tables.row(unit.kind).researches.contains(tech),
        };
        unit.id.slot() == slot
            && usize::from(unit.kind.0) < self.tables.rows.len()
            && (unit.owner == NOBODY || usize::from(unit.owner) < self.players.len())
            && self.grid.is_inner(unit.position.cell())
            && unit.health <= MOST
            && unit.toil <= MOST
            && usize::from(unit.load.0) < RESOURCES
            && unit.site.is_some() == (unit.health > 0 && self.stats(unit).is_building)
            && unit.later.len() <= LATER + 1
            && unit.later.iter().chain([&unit.task]).all(task_fits)
            && unit
                .way
                .corners
                .iter()
                .copied()
                .chain(unit.way.goal)
                .chain(unit.way.next.map(|next| next.cell()))
                .chain(unit.rally().map(|rally| rally.cell()))
                .all(is_on_map)
            && unit.queue().len() <= QUEUE
            && unit.queue().iter().all(item_fits)
            && unit.work_left() <= self.tables.unit(unit.kind).build_ticks
    }
}
