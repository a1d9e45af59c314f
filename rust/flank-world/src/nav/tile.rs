//! One square of the navigation mesh: floors sampled on a grid, and merged into rectangles.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{CELL, CLIMB, Carried, HEIGHT, RADIUS, SIDE};
use crate::motor::Terrain;
use crate::{Bounds, EXTENT, Level};

const NONE: u16 = u16::MAX;
/// The most floors above one another. Higher ones are left out.
const STOREYS: usize = 32;

/// A place to stand in one cell.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub height: f32,
    pub area: u16,
}

/// A rectangle of cells that can be crossed in any direction.
#[derive(Clone)]
pub(super) struct Area {
    /// Its first cell, and the one past its last, in the world's grid.
    pub min: IVec2,
    pub max: IVec2,
    pub links: Option<Box<[Link]>>,
    pub visit: Visit,
}

/// The edge that an area shares with another.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub to: AreaId,
    /// Its ends, as seen on the way out.
    pub left: Vec3,
    pub right: Vec3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct AreaId {
    pub tile: [i32; 2],
    pub index: u16,
}

/// What the latest search to reach an area knew of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    pub search: u64,
    pub cost: f32,
    pub entry: Vec3,
    /// The area before, and which of its links led here.
    pub from: Option<(AreaId, u16)>,
    pub is_closed: bool,
}

#[derive(Clone)]
pub(super) struct Tile {
    /// Where each cell's floors start, and where the last one's end.
    starts: Vec<u16>,
    floors: Vec<Floor>,
    pub areas: Vec<Area>,
}

/// All that can change the floors of a tile.
pub(super) fn column(tile: IVec2) -> Bounds {
    let middle = (tile.as_vec2() + 0.5) * (SIDE as f32 * CELL);
    let half = SIDE as f32 * CELL * 0.5 + RADIUS;
    Bounds::around(
        Vec3::new(middle.x, 0.0, middle.y),
        Vec3::new(half, EXTENT, half),
    )
}

#[inline]
pub(super) fn middle_of(cell: IVec2) -> Vec2 {
    (cell.as_vec2() + 0.5) * CELL
}

impl Tile {
    pub fn bake(tile: IVec2, level: &Level, mask: u32, carried: &[Carried]) -> Self {
        let region = column(tile);
        let mut terrain = Terrain::default();
        level.overlapping(&region, mask, |_, body| {
            if body.definition().mount.is_none() {
                terrain.add(body, body.pose, &region);
            }
        });
        for carried in carried
            .iter()
            .filter(|carried| carried.bounds.overlaps(&region))
        {
            if let Some(body) = level.body(carried.body) {
                terrain.add(body, carried.pose, &region);
            }
        }
        let mut baked = Self {
            starts: vec![0],
            floors: Vec::new(),
            areas: Vec::new(),
        };
        let mut heights = Vec::new();
        for z in 0..SIDE {
            let row = middle_of(tile * SIDE + IVec2::new(0, z)).y;
            terrain.select(&Bounds {
                min: region.min.with_z(row - RADIUS),
                max: region.max.with_z(row + RADIUS),
            });
            for x in 0..SIDE {
                terrain.floors(
                    middle_of(tile * SIDE + IVec2::new(x, z)),
                    RADIUS,
                    HEIGHT,
                    CLIMB,
                    &mut heights,
                );
                let floors = heights
                    .iter()
                    .take(STOREYS)
                    .map(|&height| Floor { height, area: NONE });
                baked.floors.extend(floors);
                baked.starts.push(baked.floors.len() as u16);
            }
        }
        baked.merge(tile * SIDE);
        baked
    }

    #[inline]
    fn range(&self, cell: IVec2) -> std::ops::Range<usize> {
        let index = ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize;
        usize::from(self.starts[index])..usize::from(self.starts[index + 1])
    }

    #[inline]
    pub fn floors(&self, cell: IVec2) -> &[Floor] {
        &self.floors[self.range(cell)]
    }

    /// The height of an area at a point in or beside it.
    pub fn height(&self, index: u16, at: Vec3) -> f32 {
        let area = &self.areas[usize::from(index)];
        let cell = (at.xz() / CELL)
            .floor()
            .as_ivec2()
            .clamp(area.min, area.max - 1);
        let floor = self.floors(cell).iter().find(|floor| floor.area == index);
        floor.map_or(at.y, |floor| floor.height)
    }

    /// A floor of a cell that belongs to no area yet, and is one step from another floor.
    fn free_beside(&self, cell: IVec2, other: usize) -> Option<usize> {
        self.range(cell)
            .find(|at| self.floors[*at].area == NONE && self.joins(*at, other))
    }

    fn joins(&self, a: usize, b: usize) -> bool {
        (self.floors[a].height - self.floors[b].height).abs() <= CLIMB
    }

    /// Grows each rectangle along X, and then row by row along Z.
    fn merge(&mut self, origin: IVec2) {
        let (mut row, mut next) = (Vec::new(), Vec::<usize>::new());
        for min in (0..SIDE * SIDE).map(|at| IVec2::new(at % SIDE, at / SIDE)) {
            for first in self.range(min) {
                if self.floors[first].area != NONE {
                    continue;
                }
                row.clear();
                row.push(first);
                for x in min.x + 1..SIDE {
                    let Some(floor) = self.free_beside(min.with_x(x), row[row.len() - 1]) else {
                        break;
                    };
                    row.push(floor);
                }
                let mut max = min + IVec2::new(row.len() as i32, 0);
                loop {
                    row.iter()
                        .for_each(|at| self.floors[*at].area = self.areas.len() as u16);
                    max.y += 1;
                    if max.y == SIDE {
                        break;
                    }
                    next.clear();
                    next.extend(
                        (min.x..)
                            .zip(&row)
                            .map_while(|(x, above)| self.free_beside(max.with_x(x), *above)),
                    );
                    if next.len() < row.len()
                        || !next.windows(2).all(|pair| self.joins(pair[0], pair[1]))
                    {
                        break;
                    }
                    std::mem::swap(&mut row, &mut next);
                }
                self.areas.push(Area {
                    min: origin + min,
                    max: origin + max,
                    links: None,
                    visit: Visit::default(),
                });
            }
        }
    }
}
