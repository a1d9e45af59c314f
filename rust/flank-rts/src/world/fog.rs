//! What each team has explored, and what it sees.

use serde::{Deserialize, Serialize};

use super::World;
use super::unit::{NOBODY, Unit};
use crate::{Cell, Setup};

/// A team's sight is worked out anew after so many ticks.
const PERIOD: u32 = 5;

/// What a player knows of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// Nothing.
    Unexplored,
    /// Its terrain and its deposits.
    Explored,
    /// Everything.
    Visible,
}

/// A bit for each cell, row by row, for each team.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Fog {
    pub visible: [Vec<u64>; 8],
    pub explored: [Vec<u64>; 8],
}

impl Fog {
    pub fn new(setup: &Setup) -> Self {
        let words = setup.map.width.div_ceil(64) as usize * setup.map.height as usize;
        let blank = std::array::from_fn(|team| {
            if setup
                .players
                .iter()
                .any(|player| usize::from(player.team) == team)
            {
                vec![0; words]
            } else {
                Vec::new()
            }
        });
        Self {
            visible: blank.clone(),
            explored: blank,
        }
    }
}

impl World {
    #[inline]
    fn has_bit(&self, bits: &[Vec<u64>; 8], team: u8, cell: Cell) -> bool {
        let at = cell.1 as usize * (self.grid.width as usize).div_ceil(64) + cell.0 as usize / 64;
        self.tables.setup.is_revealed
            || bits
                .get(usize::from(team))
                .and_then(|bits| bits.get(at))
                .is_some_and(|word| word >> (cell.0 % 64) & 1 == 1)
    }

    /// What a player's team knows of a cell.
    pub fn sight(&self, player: u8, cell: Cell) -> Sight {
        match self
            .players
            .get(usize::from(player))
            .filter(|_| self.grid.contains(cell))
        {
            Some(side) if self.has_bit(&self.fog.visible, side.team, cell) => Sight::Visible,
            Some(side) if self.has_bit(&self.fog.explored, side.team, cell) => Sight::Explored,
            _ => Sight::Unexplored,
        }
    }

    /// Whether a player sees a unit or a part of a building, or has explored a part of a deposit.
    #[inline]
    pub fn can_see(&self, player: u8, unit: &Unit) -> bool {
        self.players
            .get(usize::from(player))
            .is_some_and(|side| side.team == self.team(unit) || self.sees(side.team, unit))
    }

    #[inline]
    pub(super) fn sees(&self, team: u8, unit: &Unit) -> bool {
        let bits = if unit.owner == NOBODY {
            &self.fog.explored
        } else {
            &self.fog.visible
        };
        self.has_bit(bits, team, unit.position.cell())
            || (unit.site.is_some()
                && self
                    .footprint(unit.kind, unit.position.cell())
                    .any(|cell| self.has_bit(bits, team, cell)))
    }

    pub(super) fn update_fog(&mut self) {
        for team in 0..8 {
            if self.is_turn(usize::from(team) * 2, PERIOD) {
                self.look(team);
            }
        }
    }

    pub(super) fn look(&mut self, team: u8) {
        if self.fog.visible[usize::from(team)].is_empty() || self.tables.setup.is_revealed {
            return;
        }
        let mut visible = std::mem::take(&mut self.fog.visible[usize::from(team)]);
        let mut lookouts = std::mem::take(&mut self.lookouts);
        lookouts.clear();
        for unit in self.units().filter(|unit| self.team(unit) == team) {
            // A building site sees only itself, so that laying one out is no way to scout.
            let is_site = unit.work_left() > 0;
            let sight = if is_site { 1 } else { self.stats(unit).sight };
            lookouts.add(sight, unit.position.cell(), self.grid.height);
        }
        visible.fill(0);
        lookouts.light(&mut visible, self.grid.width, self.grid.height);
        self.lookouts = lookouts;
        self.fog.explored[usize::from(team)]
            .iter_mut()
            .zip(&visible)
            .for_each(|(explored, visible)| *explored |= visible);
        self.fog.visible[usize::from(team)] = visible;
    }
}
