//! The gentle surfaces over the middle of each cell, and the obstacles near each cell.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::Bounds;
use crate::motor::{Obstacle, into_block};
use crate::nav::SIDE;

/// The cells beyond each side of the tile that are looked at too.
pub(super) const APRON: i32 = 2;
pub(super) const WIDTH: i32 = SIDE + 2 * APRON;
/// The cells along a bin.
const BIN: i32 = 4;
const BINS: i32 = WIDTH / BIN;

/// Ground, or a ceiling, that is no steeper than the walker climbs.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    pub height: f32,
    /// Its rise for each metre along X and Z.
    pub gradient: Vec2,
    /// Up to the next surface.
    pub headroom: f32,
}

/// Lists for numbered places, in one allocation.
pub(super) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Each list keeps the order of its entries.
    pub fn new(count: usize, entries: &[(u16, T)]) -> Self {
        let mut starts = vec![0; count + 2];
        entries
            .iter()
            .for_each(|(list, _)| starts[usize::from(*list) + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut items: Vec<T> = entries.iter().map(|entry| entry.1).collect();
        for (list, item) in entries {
            let next = &mut starts[usize::from(*list) + 1];
            items[*next as usize] = *item;
            *next += 1;
        }
        Self { starts, items }
    }

    #[inline]
    pub fn range(&self, list: usize) -> Range<usize> {
        self.starts[list] as usize..self.starts[list + 1] as usize
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.range(list)]
    }

    pub fn all(&self) -> &[T] {
        &self.items
    }
}

/// The cells of a tile and its apron, with the tile's first corner at zero.
#[derive(Clone, Copy)]
pub(super) struct Raster {
    /// The side of a cell.
    pub cell: f32,
    /// The upward share of the normal of the steepest ground.
    pub cos: f32,
}

#[inline]
pub(super) fn number_of(cell: IVec2) -> usize {
    ((cell.y + APRON) * WIDTH + cell.x + APRON) as usize
}

#[inline]
pub(super) fn bin_of(cell: IVec2) -> usize {
    ((cell.y + APRON) / BIN * BINS + (cell.x + APRON) / BIN) as usize
}

/// The height of a plane at zero, and its gradient.
fn slope_of(normal: Vec3, offset: f32) -> (f32, Vec2) {
    (offset / normal.y, -normal.xz() / normal.y)
}

impl Raster {
    #[inline]
    pub fn middle(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell
    }

    /// The first and the last cell whose middles are within a margin of a box.
    #[inline]
    fn span(&self, bounds: &Bounds, margin: f32) -> [IVec2; 2] {
        // Counted from before the apron, so that truncating rounds down.
        let count = |at: Vec2| {
            (at / self.cell + (APRON as f32 + 0.5))
                .clamp(Vec2::ZERO, Vec2::splat(WIDTH as f32 + 0.5))
        };
        let [first, end] =
            [bounds.min.xz() - margin, bounds.max.xz() + margin].map(|at| count(at).as_ivec2());
        [first - APRON, end - 1 - APRON]
    }

    #[inline]
    fn cells(&self, bounds: &Bounds, margin: f32, mut visit: impl FnMut(IVec2)) {
        let [first, last] = self.span(bounds, margin);
        for z in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                visit(IVec2::new(x, z));
            }
        }
    }

    /// Whether an obstacle is nothing but a surface.
    #[inline]
    pub fn is_gentle(&self, obstacle: &Obstacle) -> bool {
        match obstacle {
            Obstacle::Triangle { normal, .. } => normal.y.abs() >= self.cos,
            Obstacle::HalfSpace(plane) => plane.normal.y >= self.cos,
            Obstacle::Block { .. } | Obstacle::Rod { .. } => false,
        }
    }

    /// The surfaces of each cell, highest first. One that is within `step` below another is left out.
    pub fn surfaces(&self, obstacles: &[(Obstacle, Bounds)], step: f32) -> Lists<Surface> {
        /// Neighbours overlap by this much, so that no middle falls between them.
        const OVERLAP: f32 = 1e-3;
        let mut entries = Vec::with_capacity((WIDTH * WIDTH) as usize * 2);
        for (obstacle, bounds) in obstacles {
            let mut cover = |(height, gradient): (f32, Vec2), contains: &dyn Fn(Vec2) -> bool| {
                self.cells(bounds, OVERLAP, |cell| {
                    let at = self.middle(cell);
                    if contains(at) {
                        let surface = Surface {
                            height: height + gradient.dot(at),
                            gradient,
                            headroom: f32::MAX,
                        };
                        entries.push((number_of(cell) as u16, surface));
                    }
                });
            };
            match *obstacle {
                Obstacle::Block {
                    centre,
                    half,
                    across,
                } => {
                    let contains = |at| {
                        into_block(at - centre.xz(), across)
                            .abs()
                            .cmple(half.xz() + OVERLAP)
                            .all()
                    };
                    cover((centre.y + half.y, Vec2::ZERO), &contains);
                }
                _ if !self.is_gentle(obstacle) => {}
                Obstacle::Triangle { corners, normal } => {
                    let sides = [0, 1, 2].map(|at| {
                        let along = (corners[(at + 1) % 3] - corners[at]).xz();
                        let inward = along.perp() * -normal.y.signum();
                        (
                            inward,
                            inward.dot(corners[at].xz()) - OVERLAP * along.abs().max_element(),
                        )
                    });
                    let contains =
                        |at: Vec2| sides.iter().all(|(inward, least)| inward.dot(at) >= *least);
                    cover(slope_of(normal, normal.dot(corners[0])), &contains);
                }
                Obstacle::HalfSpace(plane) => {
                    cover(slope_of(plane.normal, plane.offset), &|_| true)
                }
                Obstacle::Rod { .. } => {}
            }
        }
        let mut lists = Lists::new((WIDTH * WIDTH) as usize, &entries);
        entries.clear();
        for number in 0..(WIDTH * WIDTH) as usize {
            let range = lists.range(number);
            let column = &mut lists.items[range];
            column.sort_by(|a, b| b.height.total_cmp(&a.height));
            let (mut kept, mut above) = (f32::MAX, f32::MAX);
            for surface in column {
                if kept - surface.height > step.max(0.05) {
                    kept = surface.height;
                    surface.headroom = above - surface.height;
                    entries.push((number as u16, *surface));
                }
                above = surface.height;
            }
        }
        Lists::new((WIDTH * WIDTH) as usize, &entries)
    }

    /// For each cell, the points of ground that miss its middle and are no part of a surface that
    /// does not: planks, and the edges of ledges.
    pub fn fringes(
        &self,
        obstacles: &[(Obstacle, Bounds)],
        surfaces: &Lists<Surface>,
        step: f32,
    ) -> Lists<Vec3> {
        let mut entries = Vec::new();
        let half = self.cell * 0.5;
        for (obstacle, bounds) in obstacles {
            let lowest = match obstacle {
                Obstacle::Block { .. } => bounds.max.y,
                Obstacle::Triangle { .. } if self.is_gentle(obstacle) => bounds.min.y,
                Obstacle::Rod { .. } => bounds.centre().y,
                _ => continue,
            };
            let heights = lowest - step - half..=bounds.max.y + step + half;
            self.cells(bounds, half, |cell| {
                let number = number_of(cell);
                let middle = self.middle(cell);
                if !(surfaces.get(number).iter()).any(|surface| heights.contains(&surface.height))
                    && let Some(rest) = obstacle.rest(middle, half * 1.42)
                    && rest.flatness >= self.cos
                    && (rest.point.xz() - middle).abs().max_element() <= half * 1.25
                {
                    entries.push((number as u16, rest.point));
                }
            });
        }
        Lists::new((WIDTH * WIDTH) as usize, &entries)
    }

    /// For each bin, the indices of the chosen obstacles that are within a margin of its cells' middles.
    pub fn bins(
        &self,
        obstacles: &[(Obstacle, Bounds)],
        margin: f32,
        is_chosen: impl Fn(&Obstacle) -> bool,
    ) -> Lists<u32> {
        let mut entries = Vec::new();
        for (index, (_, bounds)) in (0..)
            .zip(obstacles)
            .filter(|(_, (obstacle, _))| is_chosen(obstacle))
        {
            let [first, last] = self.span(bounds, margin);
            if first.cmple(last).all() {
                let [first, last] = [first, last].map(|cell| (cell + APRON) / BIN);
                for z in first.y..=last.y {
                    entries.extend((first.x..=last.x).map(|x| ((z * BINS + x) as u16, index)));
                }
            }
        }
        Lists::new((BINS * BINS) as usize, &entries)
    }
}
