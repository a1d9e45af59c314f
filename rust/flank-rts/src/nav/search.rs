//! One search from a goal outward. For a unit it gives a path, and for a group a flow field.

use serde::{Deserialize, Serialize};

use super::Grid;
use crate::Cell;

/// Straight steps come first. Each is opposite to its neighbour in the pair.
const STEPS: [(i32, i32); 8] = [
    (1, 0),
    (-1, 0),
    (0, 1),
    (0, -1),
    (1, 1),
    (-1, -1),
    (1, -1),
    (-1, 1),
];
const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;
const COSTS: [u32; 8] = [
    STRAIGHT, STRAIGHT, STRAIGHT, STRAIGHT, DIAGONAL, DIAGONAL, DIAGONAL, DIAGONAL,
];
/// A step raises the estimate by less than this.
const BUCKETS: usize = 16;
const UNKNOWN: u8 = 0;
const GOAL: u8 = 9;

/// The step toward a goal, for the cells that a search reached.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Field {
    corner: Cell,
    width: u16,
    /// Row by row: nothing, the number of a step from 1, or the goal.
    #[serde(with = "serde_bytes")]
    steps: Vec<u8>,
}

impl Field {
    /// The next cell, which at the goal is the same one.
    #[inline]
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        let x = cell.0.wrapping_sub(self.corner.0) as u16;
        let y = cell.1.wrapping_sub(self.corner.1) as u16;
        let step = *self
            .steps
            .get(usize::from(y) * usize::from(self.width) + usize::from(x))
            .filter(|_| x < self.width)?;
        STEPS
            .get(usize::from(step).wrapping_sub(1))
            .map(|(x, y)| cell.by(*x, *y))
            .or((step == GOAL).then_some(cell))
    }
}

/// A cell in a search, in one number. From the highest bits down it has the search's stamp, the cost, whether it is closed, and the step.
///
/// Later searches have lower stamps. So one comparison says whether a way is better than what a cell has, whichever search left that.
#[derive(Clone, Copy)]
struct Node(u64);

impl Node {
    const UNTOUCHED: Self = Self(u64::MAX);
    const CLOSED: u64 = 1 << 7;

    #[inline]
    fn new(stamp: u16, cost: u32, step: u8) -> Self {
        Self(u64::from(stamp) << 40 | u64::from(cost) << 8 | u64::from(step))
    }

    #[inline]
    fn cost(self) -> u32 {
        (self.0 >> 8) as u32
    }

    #[inline]
    fn is_worse_than(self, stamp: u16, cost: u32) -> bool {
        self.0 > Self::new(stamp, cost, u8::MAX).0
    }

    /// Its step, if this search has closed it.
    #[inline]
    fn final_step(self, stamp: u16) -> u8 {
        let is_closed = (self.0 >> 40 == u64::from(stamp)) & (self.0 & Self::CLOSED != 0);
        (self.0 & (Self::CLOSED - 1)) as u8 * u8::from(is_closed)
    }
}

/// Working memory. A copy starts without it.
#[derive(Default)]
pub(crate) struct Search {
    nodes: Vec<Node>,
    stamp: u16,
    open: [Vec<(u16, u16)>; BUCKETS],
    reached: [Cell; 2],
}

impl Clone for Search {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[inline]
fn octile(x: i32, y: i32) -> u32 {
    (x.max(y) as u32) * STRAIGHT + (x.min(y) as u32) * (DIAGONAL - STRAIGHT)
}

/// As bits, the steps from a cell that are free and that make a neighbour cheaper. It has no branch that is hard to predict.
#[inline]
fn better_steps(nodes: &[Node], grid: &Grid, at: usize, stamp: u16) -> u8 {
    let width = grid.width as usize;
    let firsts = [at - width - 1, at - 1, at + width - 1];
    let blocked = [0, 1, 2].map(|row| &grid.blocked[firsts[row]..][..3]);
    let around = [0, 1, 2].map(|row| &nodes[firsts[row]..][..3]);
    let is_open = |x: i32, y: i32| !blocked[(y + 1) as usize][(x + 1) as usize];
    let cost = around[1][1].cost();
    let mut steps = 0;
    for step in 0..STEPS.len() {
        let (x, y) = STEPS[step];
        let is_free = is_open(x, y) & (step < 4 || is_open(x, 0) & is_open(0, y));
        let next = around[(y + 1) as usize][(x + 1) as usize];
        steps |= u8::from(is_free & next.is_worse_than(stamp, cost + COSTS[step])) << step;
    }
    steps
}

impl Search {
    /// Searches from `goal` until it has reached every cell of `wanted`, and then for `margin` cells of detour more.
    /// They must be in the goal's region. Returns the cells that it closed.
    pub fn run(&mut self, grid: &Grid, goal: Cell, wanted: &[Cell], margin: u32) -> u32 {
        if self.stamp == 0 || self.nodes.len() != grid.blocked.len() {
            self.nodes.clear();
            self.nodes.resize(grid.blocked.len(), Node::UNTOUCHED);
            self.stamp = u16::MAX;
        }
        self.stamp -= 1;
        let bound = |pick: fn(i32, i32) -> i32| {
            wanted
                .iter()
                .copied()
                .reduce(|a, b| Cell(pick(a.0, b.0), pick(a.1, b.1)))
                .unwrap_or(goal)
        };
        let first = bound(i32::min);
        let last = bound(i32::max);
        let stamp = self.stamp;
        let estimate = |x: i32, y: i32| {
            octile(
                (first.0 - x).max(x - last.0).max(0),
                (first.1 - y).max(y - last.1).max(0),
            )
        };
        self.open.iter_mut().for_each(Vec::clear);
        let mut level = estimate(goal.0, goal.1);
        self.nodes[grid.index(goal)] = Node::new(stamp, 0, GOAL);
        self.open[level as usize % BUCKETS].push((goal.0 as u16, goal.1 as u16));
        let mut waiting = wanted;
        let mut end = u32::MAX;
        let mut idle = 0;
        let mut closed = 0;
        let mut reached = [goal; 2];
        while level <= end && idle < BUCKETS {
            let Some((x, y)) = self.open[level as usize % BUCKETS].pop() else {
                (level, idle) = (level + 1, idle + 1);
                continue;
            };
            let cell = Cell(x.into(), y.into());
            let nodes = &mut self.nodes[..];
            let at = grid.index(cell);
            idle = 0;
            if nodes[at].0 & Node::CLOSED != 0 {
                continue;
            }
            nodes[at].0 |= Node::CLOSED;
            closed += 1;
            reached = [
                Cell(reached[0].0.min(cell.0), reached[0].1.min(cell.1)),
                Cell(reached[1].0.max(cell.0), reached[1].1.max(cell.1)),
            ];
            while let [next, rest @ ..] = waiting
                && nodes[grid.index(*next)].final_step(stamp) != UNKNOWN
            {
                waiting = rest;
            }
            if waiting.is_empty() && end == u32::MAX {
                if margin == 0 {
                    break;
                }
                end = level + margin * STRAIGHT;
            }
            let cost = nodes[at].cost();
            let mut steps = better_steps(nodes, grid, at, stamp);
            while steps != 0 {
                let step = steps.trailing_zeros() as usize % STEPS.len();
                let (x, y) = STEPS[step];
                let next = cell.by(x, y);
                let cost = cost + COSTS[step];
                nodes[grid.index(next)] = Node::new(stamp, cost, (step as u8 ^ 1) + 1);
                self.open[(cost + estimate(next.0, next.1)) as usize % BUCKETS]
                    .push((next.0 as u16, next.1 as u16));
                steps &= steps - 1;
            }
        }
        self.reached = reached;
        closed
    }

    fn step_at(&self, grid: &Grid, cell: Cell) -> u8 {
        self.nodes[grid.index(cell)].final_step(self.stamp)
    }

    /// All that the latest search reached.
    pub fn field(&self, grid: &Grid) -> Field {
        let [first, last] = self.reached;
        let mut steps =
            Vec::with_capacity(((last.0 - first.0 + 1) * (last.1 - first.1 + 1)) as usize);
        for y in first.1..=last.1 {
            let row = &self.nodes[grid.index(Cell(first.0, y))..=grid.index(Cell(last.0, y))];
            steps.extend(row.iter().map(|node| node.final_step(self.stamp)));
        }
        Field {
            corner: first,
            width: (last.0 - first.0 + 1) as u16,
            steps,
        }
    }

    /// The corners of the way from a cell to the latest search's goal, the last one first.
    pub fn path(&self, grid: &Grid, from: Cell) -> Vec<Cell> {
        let mut corners = Vec::new();
        let mut corner = from;
        let mut cell = from;
        while let Some((x, y)) = STEPS.get(usize::from(self.step_at(grid, cell)).wrapping_sub(1)) {
            let next = cell.by(*x, *y);
            if corner.steps_to(next) > 12 || !grid.is_straight(corner.centre(), next.centre()) {
                corners.push(cell);
                corner = cell;
            }
            cell = next;
        }
        corners.push(cell);
        corners.reverse();
        corners
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Map;

    /// Relaxes every step until nothing gets cheaper.
    fn costs(grid: &Grid, goal: Cell) -> Vec<u32> {
        let mut costs = vec![u32::MAX; grid.blocked.len()];
        costs[grid.index(goal)] = 0;
        loop {
            let before = costs.clone();
            for cell in Cell(0, 0)
                .square(grid.width)
                .filter(|cell| before[grid.index(*cell)] != u32::MAX)
            {
                for (x, y) in STEPS.into_iter().filter(|(x, y)| {
                    [cell.by(*x, *y), cell.by(*x, 0), cell.by(0, *y)]
                        .iter()
                        .all(|cell| grid.is_open(*cell))
                }) {
                    let cost = &mut costs[grid.index(cell.by(x, y))];
                    *cost = (*cost).min(before[grid.index(cell)] + octile(x.abs(), y.abs()));
                }
            }
            if costs == before {
                return costs;
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn regions_fields_and_paths_agree_with_plain_relaxation(cliffs in prop::collection::vec(prop::bool::weighted(0.3), 400), places in prop::collection::vec((1..19, 1..19), 2..6)) {
            let mut map = Map::new(20, 20);
            map.terrain = cliffs.into_iter().map(u8::from).collect();
            let cells: Vec<_> = places.into_iter().map(|(x, y)| Cell(x, y)).collect();
            cells.iter().for_each(|cell| map.fill(*cell, *cell, Map::OPEN));
            let mut grid = Grid::new(&map);
            let mut search = Search::default();
            let goal = cells[0];
            grid.settle();
            let costs = costs(&grid, goal);
            for cell in Cell(0, 0).square(20) {
                prop_assert_eq!(grid.region(cell) == grid.region(goal), costs[grid.index(cell)] != u32::MAX);
            }
            let wanted: Vec<_> = cells.into_iter().filter(|cell| grid.region(*cell) == grid.region(goal)).collect();
            search.run(&grid, goal, &wanted, 0);
            let field = search.field(&grid);
            for start in wanted {
                let (mut cell, mut cost) = (start, 0);
                while cell != goal {
                    let next = field.next(cell).unwrap();
                    (cost, cell) = (cost + octile((next.0 - cell.0).abs(), (next.1 - cell.1).abs()), next);
                }
                prop_assert_eq!(cost, costs[grid.index(start)]);
                let path = [search.path(&grid, start), vec![start]].concat();
                prop_assert!(path[0] == goal && path.windows(2).all(|leg| grid.is_straight(leg[1].centre(), leg[0].centre())));
            }
        }
    }
}
