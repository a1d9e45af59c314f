//! The way to the nearest place that can be reached, when the goal cannot.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::place::Place;
use super::portals::Node;
use super::search::{Hop, Outcome, Search, Stop, Tier};
use super::tile::{CELLS, Tile, cell_at};
use super::{BLOCK, SIDE, View};
use crate::{Bounds, EXTENT};

/// After this many tiles around the goal, all that can be reached is surveyed instead.
const TILES: u32 = 768;
/// A difference in height counts as a distance up to this many metres, so that a goal in the sky does
/// not make every tile as near as any other.
const HEIGHT: f32 = 6.0;
/// The side of the square of tiles that holds the whole world, for the smallest walker.
pub(super) const WORLD: i32 = 1 << 17;

enum Item<'a> {
    /// Tiles, by the first of them and their number along a side.
    Square(IVec2, i32),
    Region(Place<'a>, Vec3),
}

/// Gives each region's closest point to a goal, the closest first. It looks only at as much as it must.
struct Candidates<'a> {
    view: View<'a>,
    goal: Vec3,
    items: Vec<Item<'a>>,
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    tiles: u32,
}

impl View<'_> {
    /// All that is above and below a square of tiles.
    pub(super) fn column(&self, first: IVec2, side: i32) -> Bounds {
        let [min, max] = [first, first + side].map(|at| at.as_vec2() * self.mesh.size.tile());
        Bounds {
            min: Vec3::new(min.x, -EXTENT, min.y),
            max: Vec3::new(max.x, EXTENT, max.y),
        }
    }
}

pub(super) fn quarters(first: IVec2, side: i32) -> [IVec2; 4] {
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| first + corner * (side / 2))
}

impl<'a> Candidates<'a> {
    fn new(view: View<'a>, goal: Vec3, squares: impl Iterator<Item = (IVec2, i32)>) -> Self {
        let mut candidates = Self {
            view,
            goal,
            items: Vec::new(),
            queue: BinaryHeap::new(),
            tiles: 0,
        };
        squares.for_each(|(first, side)| candidates.push(Item::Square(first, side)));
        candidates
    }

    fn distance(&self, point: Vec3) -> f32 {
        let height = (point.y - self.goal.y).abs();
        let counted = height.min(HEIGHT) + height * 1e-3;
        (point.xz().distance_squared(self.goal.xz()) + counted * counted).sqrt()
    }

    fn push(&mut self, item: Item<'a>) {
        let distance = self.distance(match item {
            Item::Square(first, side) => {
                let column = self.view.column(first, side);
                self.goal.clamp(column.min, column.max)
            }
            Item::Region(_, point) => point,
        });
        self.queue
            .push(Reverse((distance.to_bits(), self.items.len())));
        self.items.push(item);
    }

    fn add_tile(&mut self, at: IVec2, is_wanted: &impl Fn(Node) -> bool) {
        let view = self.view;
        let tile = self.view.tile(at);
        let regions = (0..).zip(tile.regions());
        let mut best: Vec<_> = regions
            .map(|(index, going)| {
                (!going.is_forbidden && is_wanted(Node { at, index })).then_some((f32::MAX, None))
            })
            .collect();
        let nearest_cell =
            (view.mesh.size.cell_of(self.goal)).clamp(at * SIDE, at * SIDE + SIDE - 1);
        let cells = match tile {
            _ if best.iter().all(Option::is_none) => 0..0,
            Tile::Open { .. } => {
                super::tile::index_of(nearest_cell)..super::tile::index_of(nearest_cell) + 1
            }
            Tile::Mixed(_) => 0..CELLS,
        };
        for place in cells.flat_map(|index| view.places(tile, at * SIDE + cell_at(index))) {
            if let Some(best) = &mut best[usize::from(place.floor.region)] {
                // Nobody should be sent to balance on an edge for the sake of half a step.
                let distance = self.distance(view.point(&place))
                    + if place.floor.is_narrow { 1.0 } else { 0.0 };
                if distance < best.0 {
                    *best = (distance, Some(place));
                }
            }
        }
        for place in best.into_iter().flatten().filter_map(|(_, place)| place) {
            self.push(Item::Region(place, view.point(&place)));
        }
    }

    /// `None` when there are no more, or when `most` tiles have been looked at.
    fn next(&mut self, most: u32, is_wanted: impl Fn(Node) -> bool) -> Option<(Place<'a>, Vec3)> {
        while self.tiles < most {
            match self.items[self.queue.pop()?.0.1] {
                Item::Region(place, point) if is_wanted(place.region()) => {
                    return Some((place, point));
                }
                Item::Region(..) => {}
                Item::Square(at, 1) => {
                    self.tiles += 1;
                    self.add_tile(at, &is_wanted);
                }
                Item::Square(first, side) => {
                    let View {
                        level, features, ..
                    } = self.view;
                    for quarter in quarters(first, side) {
                        if level.any_in(&self.view.column(quarter, side / 2), features.mask, |_| {
                            true
                        }) {
                            self.push(Item::Square(quarter, side / 2));
                        }
                    }
                }
            }
        }
        None
    }
}

pub(super) fn stop_at((place, point): &(Place, Vec3)) -> Stop {
    Stop {
        node: place.region(),
        point: *point,
        going: place.floor.going,
    }
}

impl<'a> Search<'a, '_> {
    /// The hops to the closest place to `goal` that can be reached, and that place. `outcome` is that of the search for the goal itself.
    pub fn nearest_reachable(
        &mut self,
        start: Stop,
        goal: Vec3,
        mut outcome: Outcome<'a>,
    ) -> Option<(Vec<Hop<'a>>, (Place<'a>, Vec3))> {
        let world = (IVec2::splat(-WORLD / 2), WORLD);
        let mut around = Candidates::new(self.view, goal, [world].into_iter());
        while let Outcome::GoalShutIn = outcome {
            let Some(end) = around.next(TILES, |region| !self.is_cut_off(region)) else {
                break;
            };
            outcome = self.route(start, stop_at(&end));
            if let Outcome::Found(hops) = outcome {
                self.work += around.tiles * 8;
                return Some((hops, end));
            }
        }
        let tier = match outcome {
            Outcome::StartShutIn(tier) => tier,
            _ => {
                self.survey(start, goal);
                Tier::Districts
            }
        };
        let side = if tier == Tier::Regions { 1 } else { BLOCK };
        let mut squares: Vec<_> = self
            .memory
            .visits
            .iter()
            .map(|visit| visit.stop.node.at.to_array())
            .collect();
        squares.sort_unstable();
        squares.dedup();
        let squares = squares.into_iter().map(|at| (IVec2::from(at) * side, side));
        let mut reached = Candidates::new(self.view, goal, squares);
        let end = reached.next(u32::MAX, |region| {
            self.memory
                .visited
                .contains_key(&self.node_on(tier, region))
        })?;
        self.work += (around.tiles + reached.tiles) * 8;
        match self.route(start, stop_at(&end)) {
            Outcome::Found(hops) => Some((hops, end)),
            _ => None,
        }
    }

    fn is_cut_off(&self, region: Node) -> bool {
        let [regions, districts] = &self.memory.cut_off;
        regions.contains(&region)
            || (!districts.is_empty() && districts.contains(&self.view.district(region)))
    }
}
