//! Where units can walk, and the ways between places.

mod search;

pub(crate) use search::{Field, Search};

use crate::number::GRAIN;
use crate::{Cell, Map, Point};

/// The open cells that connect to each other.
#[derive(Clone, Default)]
struct Regions {
    /// For each cell. Blocked ones have 0.
    labels: Vec<u32>,
    /// The first and last corner of each, from label 1 on.
    bounds: Vec<[Cell; 2]>,
    /// The number of cells of each, likewise.
    sizes: Vec<u32>,
}

/// Follows from the map and the buildings, so it is no part of the state.
#[derive(Clone)]
pub(crate) struct Grid {
    pub width: i32,
    pub height: i32,
    blocked: Vec<bool>,
    /// Empty when they must be found again.
    regions: Regions,
}

impl Grid {
    pub fn new(map: &Map) -> Self {
        let width = map.width as i32;
        let height = map.height as i32;
        let blocked = (0..width * height)
            .map(|at| map.terrain_at(Cell(at % width, at / width)) == Map::CLIFF)
            .collect();
        Self {
            width,
            height,
            blocked,
            regions: Regions::default(),
        }
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (cell.0 as u32) < self.width as u32 && (cell.1 as u32) < self.height as u32
    }

    /// Whether a cell is on the map and off its rim, so that its neighbours are on the map.
    pub fn is_inner(&self, cell: Cell) -> bool {
        (1..self.width - 1).contains(&cell.0) && (1..self.height - 1).contains(&cell.1)
    }

    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        (cell.1 * self.width + cell.0) as usize
    }

    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.contains(cell) && !self.blocked[self.index(cell)]
    }

    pub fn set_blocked(&mut self, cells: impl Iterator<Item = Cell>, is_blocked: bool) {
        for cell in cells {
            let at = self.index(cell);
            self.blocked[at] = is_blocked;
        }
        self.regions.labels.clear();
    }

    /// Whether a straight walk touches no blocked cell.
    pub fn is_straight(&self, from: Point, to: Point) -> bool {
        let mut cell = from.cell();
        let end = to.cell();
        let way = from.to(to);
        let across = way.0.signum();
        let down = way.1.signum();
        let gap = |at: i32, sign| {
            i64::from(if sign > 0 {
                GRAIN - (at & (GRAIN - 1))
            } else {
                at & (GRAIN - 1)
            })
        };
        let run = i64::from(way.0.abs());
        let rise = i64::from(way.1.abs());
        // Below 0, the next line that it crosses is an upright one.
        let mut lead = gap(from.x.grains(), across) * rise - gap(from.y.grains(), down) * run;
        while cell != end {
            if lead == 0 && cell.0 != end.0 && cell.1 != end.1 && !self.is_open(cell.by(across, 0))
            {
                return false;
            }
            if cell.1 == end.1 || (lead < 0 && cell.0 != end.0) {
                (cell.0, lead) = (cell.0 + across, lead + rise * i64::from(GRAIN));
            } else {
                (cell.1, lead) = (cell.1 + down, lead - run * i64::from(GRAIN));
            }
            if !self.is_open(cell) {
                return false;
            }
        }
        true
    }

    /// Where a straight walk to a goal ends, if there is one. The edge of a building is reached from just outside it.
    pub fn straight_way(&self, from: Point, goal: Point) -> Option<Point> {
        let end = if self.is_open(goal.cell()) {
            goal
        } else {
            goal.moved(goal.to(from).at_most(GRAIN / 8))
        };
        self.is_straight(from, end).then_some(end)
    }

    /// Finds the regions again, if a building has come or gone.
    pub fn settle(&mut self) {
        let (
            Regions {
                labels,
                bounds,
                sizes,
            },
            width,
        ) = (&mut self.regions, self.width as usize);
        if !labels.is_empty() {
            return;
        }
        labels.resize(self.blocked.len(), 0);
        bounds.clear();
        sizes.clear();
        let mut open = Vec::new();
        for seed in 0..self.blocked.len() {
            if self.blocked[seed] || labels[seed] != 0 {
                continue;
            }
            let label = bounds.len() as u32 + 1;
            let mut first = Cell(i32::MAX, i32::MAX);
            let mut last = Cell(0, 0);
            let mut size = 0;
            open.push(seed);
            // Fills a whole run of a row at a time.
            while let Some(at) = open.pop() {
                if labels[at] != 0 {
                    continue;
                }
                let left = at
                    - self.blocked[..at]
                        .iter()
                        .rev()
                        .take_while(|blocked| !**blocked)
                        .count();
                let right = at
                    + self.blocked[at..]
                        .iter()
                        .take_while(|blocked| !**blocked)
                        .count();
                labels[left..right].fill(label);
                size += (right - left) as u32;
                let x = (left % width) as i32;
                let y = (left / width) as i32;
                (first, last) = (
                    Cell(first.0.min(x), first.1.min(y)),
                    Cell(last.0.max(x + (right - left) as i32 - 1), last.1.max(y)),
                );
                for start in [left - width, left + width] {
                    let begins_run = |next: &usize| {
                        !self.blocked[*next]
                            && labels[*next] == 0
                            && (*next == start || self.blocked[*next - 1])
                    };
                    open.extend((start..start + right - left).filter(begins_run));
                }
            }
            bounds.push([first, last]);
            sizes.push(size);
        }
    }

    /// After [`Grid::settle`]. A cell that is blocked or off the map has 0.
    pub fn region(&self, cell: Cell) -> u32 {
        if self.contains(cell) {
            self.regions.labels[self.index(cell)]
        } else {
            0
        }
    }

    /// After [`Grid::settle`]. How many cells can be reached from one.
    pub fn region_size(&self, cell: Cell) -> u32 {
        let index = self.region(cell).checked_sub(1);
        index.map_or(0, |index| self.regions.sizes[index as usize])
    }

    /// The cell nearest to `goal` that can be reached from `from`, and the cells looked at.
    pub fn nearest_reachable(&mut self, from: Cell, goal: Cell) -> (Cell, u32) {
        self.settle();
        let (region, mut work) = (self.region(from), 0);
        let Some([first, last]) = self.regions.bounds.get((region as usize).wrapping_sub(1)) else {
            return (from, 0);
        };
        let start = Cell(goal.0.clamp(first.0, last.0), goal.1.clamp(first.1, last.1));
        let gap = |a: Cell, b: Cell| (a.0 - b.0).pow(2) + (a.1 - b.1).pow(2);
        let found = (0..=start.steps_to(from)).find_map(|steps| {
            work += steps as u32 * 2;
            start
                .ring(steps)
                .filter(|cell| self.region(*cell) == region)
                .min_by_key(|cell| (gap(*cell, goal), gap(*cell, from)))
        });
        (found.unwrap_or(from), work)
    }

    /// An open cell that is nearest, reachable or not.
    pub fn nearest_open(&self, cell: Cell) -> Option<Cell> {
        (0..self.width.max(self.height))
            .flat_map(|steps| cell.ring(steps))
            .find(|cell| self.is_open(*cell))
    }
}
