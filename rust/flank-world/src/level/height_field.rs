//! Terrain as a grid of heights, in chunks that copies share and that are edited one by one.

use std::ops::Range;
use std::sync::Arc;

use flank_core::{Invalid, limits};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::solid::MARGIN;
use crate::{Bounds, EXTENT, Ray};

/// The cells along a chunk. It also holds the row and the column that it shares with the next ones.
const CELLS: u32 = 32;
const STRIDE: usize = CELLS as usize + 1;
const HOLE: f32 = f32::MAX;
/// Neighbouring triangles overlap by this share of a cell, so that no ray slips between them.
const OVERLAP: f32 = 5e-4;

#[derive(Clone, PartialEq)]
struct Chunk {
    heights: [f32; STRIDE * STRIDE],
    /// Of the heights that are not holes.
    lowest: f32,
    highest: f32,
}

/// Heights on a grid of 1 m, centred on the origin. Scale its [`Part`](crate::Part) for another spacing.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct HeightField {
    /// The number of heights along X and Z.
    size: UVec2,
    is_flipped: bool,
    /// Row by row.
    chunks: Vec<Arc<Chunk>>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    width: u32,
    is_flipped: bool,
    /// Little-endian floats.
    #[serde(with = "serde_bytes")]
    heights: Vec<u8>,
}

impl From<HeightField> for Stored {
    fn from(field: HeightField) -> Self {
        let mut heights = Vec::with_capacity(field.size.element_product() as usize * 4);
        for z in 0..field.size.y {
            heights.extend((0..field.size.x).flat_map(|x| field.at(x, z).to_le_bytes()));
        }
        Self {
            width: field.size.x,
            is_flipped: field.is_flipped,
            heights,
        }
    }
}

impl TryFrom<Stored> for HeightField {
    type Error = Invalid;

    fn try_from(stored: Stored) -> Result<Self, Invalid> {
        let words = stored.heights.as_chunks().0.iter();
        let heights: Vec<f32> = words.map(|bytes| f32::from_le_bytes(*bytes)).collect();
        Ok(Self::new(stored.width, &heights)?.flipped(stored.is_flipped))
    }
}

impl std::fmt::Debug for HeightField {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "HeightField({} x {})", self.size.x, self.size.y)
    }
}

/// Every way to say "hole" becomes one.
#[inline]
fn clean(height: f32) -> f32 {
    if height.abs() < HOLE { height } else { HOLE }
}

impl Chunk {
    fn measure(&mut self) {
        (self.lowest, self.highest) = (HOLE, -HOLE);
        // Comparisons, and not `min` and `max`, so that it is vectorized.
        for height in self.heights {
            let upper = if height == HOLE { -HOLE } else { height };
            self.lowest = if height < self.lowest {
                height
            } else {
                self.lowest
            };
            self.highest = if upper > self.highest {
                upper
            } else {
                self.highest
            };
        }
    }
}

impl HeightField {
    /// The most heights along a side.
    pub const LONGEST_SIDE: u32 = 8193;

    /// Takes rows of `width` heights, from -Z to +Z. A height that is NaN, infinite or the largest
    /// float is a hole, which removes the triangles around it.
    pub fn new(width: u32, heights: &[f32]) -> Result<Self, Invalid> {
        limits::range("the width", width, 1..=Self::LONGEST_SIDE)?;
        if !heights.len().is_multiple_of(width as usize) {
            let whole_rows = format!("a multiple of the width, {width}");
            return Err(Invalid::new(
                "the number of heights",
                heights.len(),
                whole_rows,
            ));
        }
        let depth = heights.len() / width as usize;
        limits::count("the depth", depth, 1..=Self::LONGEST_SIDE as usize)?;
        let mut field = Self {
            size: UVec2::new(width, depth as u32),
            is_flipped: false,
            chunks: Vec::new(),
        };
        for index in 0..field.grid().element_product() {
            let mut chunk = Chunk {
                heights: [HOLE; STRIDE * STRIDE],
                lowest: 0.0,
                highest: 0.0,
            };
            for (row, given) in chunk.heights.chunks_mut(STRIDE).zip(field.rows(index)) {
                (row.iter_mut().zip(&heights[given])).for_each(|(own, given)| *own = clean(*given));
            }
            chunk.measure();
            if chunk.lowest <= chunk.highest {
                limits::range("a height", chunk.lowest, -EXTENT..=EXTENT)?;
                limits::range("a height", chunk.highest, -EXTENT..=EXTENT)?;
            }
            field.chunks.push(Arc::new(chunk));
        }
        Ok(field)
    }

    /// Chooses the diagonal that splits each cell. Unflipped, it runs from +X -Z to -X +Z, as in Godot.
    pub fn flipped(mut self, is_flipped: bool) -> Self {
        self.is_flipped = is_flipped;
        self
    }

    /// The number of heights along X.
    pub fn width(&self) -> u32 {
        self.size.x
    }

    /// The number of heights along Z.
    pub fn depth(&self) -> u32 {
        self.size.y
    }

    /// The height in a column and a row. `None` at a hole, and outside.
    pub fn height(&self, x: u32, z: u32) -> Option<f32> {
        let is_inside = x < self.size.x && z < self.size.y;
        is_inside
            .then(|| self.at(x, z))
            .filter(|height| *height != HOLE)
    }

    /// The patches that turn it into other heights of the same size, each with its first column and row.
    pub fn differences(&self, heights: &[f32]) -> Result<Vec<([u32; 2], Self)>, Invalid> {
        let count = self.size.element_product() as usize;
        limits::count("the number of heights", heights.len(), count..=count)?;
        let mut patches = Vec::new();
        for (index, chunk) in (0..).zip(&self.chunks) {
            let mut first = UVec2::MAX;
            let mut last = UVec2::ZERO;
            for (z, (row, given)) in (0..).zip(chunk.heights.chunks(STRIDE).zip(self.rows(index))) {
                let pairs = row.iter().zip(&heights[given]);
                let differs = pairs.map(|(own, given)| *own != clean(*given));
                // A fold has no early exit, so it is vectorized.
                if differs.clone().fold(false, |any, differs| any | differs) {
                    for (x, _) in (0..).zip(differs).filter(|(_, differs)| *differs) {
                        (first, last) = (first.min(UVec2::new(x, z)), last.max(UVec2::new(x, z)));
                    }
                }
            }
            if first != UVec2::MAX {
                let rows = self.rows(index).take(last.y as usize + 1);
                let rows = rows.skip(first.y as usize);
                let patch = rows.flat_map(|row| &heights[row][first.x as usize..=last.x as usize]);
                let patch = Self::new(last.x - first.x + 1, &Vec::from_iter(patch.copied()))?;
                patches.push(((self.corner(index) + first).into(), patch));
            }
        }
        Ok(patches)
    }

    /// Writes a patch over it. Returns what the changed triangles cover, before and after.
    pub(super) fn paste(&mut self, first: UVec2, patch: &Self) -> Result<Bounds, Invalid> {
        let end = first.saturating_add(patch.size);
        limits::range("the last column", end.x - 1, 0..=self.size.x - 1)?;
        limits::range("the last row", end.y - 1, 0..=self.size.y - 1)?;
        let grid = self.grid();
        let before = first.saturating_sub(UVec2::ONE);
        let least = before / CELLS;
        let most = ((end - 1) / CELLS).min(grid - 1);
        for z in least.y..=most.y {
            for x in least.x..=most.x {
                let corner = UVec2::new(x, z) * CELLS;
                let chunk = Arc::make_mut(&mut self.chunks[(z * grid.x + x) as usize]);
                let from = first.max(corner);
                let to = end.min(corner + CELLS + 1);
                for row in from.y..to.y {
                    for column in from.x..to.x {
                        let at = (row - corner.y) as usize * STRIDE + (column - corner.x) as usize;
                        chunk.heights[at] = patch.at(column - first.x, row - first.y);
                    }
                }
                chunk.measure();
            }
        }
        Ok(Bounds {
            min: self.point(before, -EXTENT),
            max: self.point(end, EXTENT),
        })
    }

    /// The number of chunks along X and Z.
    #[inline]
    fn grid(&self) -> UVec2 {
        ((self.size + CELLS - 2) / CELLS).max(UVec2::ONE)
    }

    fn corner(&self, chunk: u32) -> UVec2 {
        UVec2::new(chunk % self.grid().x, chunk / self.grid().x) * CELLS
    }

    /// Where a chunk's rows are in a list of all heights.
    fn rows(&self, chunk: u32) -> impl Iterator<Item = Range<usize>> + use<> {
        let first = self.corner(chunk);
        let width = self.size.x;
        let end = (first + CELLS + 1).min(self.size);
        (first.y..end.y).map(move |z| (z * width + first.x) as usize..(z * width + end.x) as usize)
    }

    /// The chunk that has a corner of the grid, and the corner's place in it.
    #[inline]
    fn locate(&self, corner: UVec2) -> (&Chunk, usize) {
        let grid = self.grid();
        let chunk = (corner / CELLS).min(grid - 1);
        let within = corner - chunk * CELLS;
        (
            &self.chunks[(chunk.y * grid.x + chunk.x) as usize],
            within.y as usize * STRIDE + within.x as usize,
        )
    }

    fn at(&self, x: u32, z: u32) -> f32 {
        let (chunk, at) = self.locate(UVec2::new(x, z));
        chunk.heights[at]
    }

    /// From the first corner to the origin.
    #[inline]
    fn half(&self) -> Vec2 {
        (self.size - 1).as_vec2() * 0.5
    }

    #[inline]
    fn point(&self, corner: UVec2, height: f32) -> Vec3 {
        let flat = corner.as_vec2() - self.half();
        Vec3::new(flat.x, height, flat.y)
    }

    pub(super) fn bounds(&self) -> Bounds {
        let (lowest, highest) = self.chunks.iter().fold((HOLE, -HOLE), |all, chunk| {
            (all.0.min(chunk.lowest), all.1.max(chunk.highest))
        });
        let (lowest, highest) = if lowest <= highest {
            (lowest, highest)
        } else {
            (0.0, 0.0)
        };
        let exact = Bounds {
            min: self.point(UVec2::ZERO, lowest),
            max: self.point(self.size - 1, highest),
        };
        exact.grown(MARGIN)
    }

    /// The heights of a cell's corners, row by row.
    #[inline]
    fn cell(&self, cell: UVec2) -> [f32; 4] {
        let (chunk, at) = self.locate(cell);
        [0, 1, STRIDE, STRIDE + 1].map(|offset| chunk.heights[at + offset])
    }

    /// Which corners of a cell each of its triangles has. Seen from above, they run anticlockwise.
    #[inline]
    fn halves(&self) -> [[usize; 3]; 2] {
        if self.is_flipped {
            [[0, 2, 3], [0, 3, 1]]
        } else {
            [[0, 2, 1], [1, 2, 3]]
        }
    }

    #[inline]
    fn corners(&self, cell: UVec2, heights: &[f32; 4], half: [usize; 3]) -> [Vec3; 3] {
        half.map(|at| {
            self.point(
                cell + UVec2::new(at as u32 & 1, at as u32 >> 1),
                heights[at],
            )
        })
    }

    /// A triangle, by the number that `along` gave it.
    pub(super) fn triangle(&self, number: u32) -> [Vec3; 3] {
        let cell = UVec2::new(number / 2 % self.size.x, number / 2 / self.size.x);
        self.corners(cell, &self.cell(cell), self.halves()[number as usize & 1])
    }

    /// Visits the triangles that may overlap a region, row by row.
    #[inline]
    pub(super) fn overlapping(&self, region: &Bounds, mut visit: impl FnMut([Vec3; 3])) {
        let region = region.grown(MARGIN);
        let first = (region.min.xz() + self.half()).as_uvec2();
        let end = ((region.max.xz() + self.half()) + 1.0).as_uvec2();
        for z in first.y..end.y.min(self.size.y - 1) {
            for x in first.x..end.x.min(self.size.x - 1) {
                let cell = UVec2::new(x, z);
                let heights = self.cell(cell);
                for half in self.halves() {
                    let [a, b, c] = half.map(|at| heights[at]);
                    let highest = a.max(b).max(c);
                    if highest != HOLE && highest >= region.min.y && a.min(b).min(c) <= region.max.y
                    {
                        visit(self.corners(cell, &heights, half));
                    }
                }
            }
        }
    }

    /// Visits the triangles that a ray crosses within `reach`, each with its number and its distance.
    #[inline]
    pub(super) fn along(
        &self,
        ray: &Ray,
        reach: &mut f32,
        mut visit: impl FnMut(u32, f32, &mut f32),
    ) {
        let (half, cells) = (self.half(), self.size - 1);
        let origin = ray.origin + Vec3::new(half.x, 0.0, half.y);
        let ray = Ray { origin, ..*ray };
        let passes = |lowest: f32, highest: f32, stretch: &Range<f32>| {
            let [a, b] = [stretch.start, stretch.end].map(|at| origin.y + ray.direction.y * at);
            a.min(b) <= highest + 0.05 && a.max(b) >= lowest - 0.05
        };
        let chunks = Squares {
            side: CELLS as f32,
            first: UVec2::ZERO,
            end: self.grid(),
        };
        chunks.along(&ray, 0.0..*reach, reach, |at, stretch, reach| {
            let chunk = self.locate(at * CELLS).0;
            if !passes(chunk.lowest, chunk.highest, &stretch) {
                return;
            }
            let squares = Squares {
                side: 1.0,
                first: at * CELLS,
                end: ((at + 1) * CELLS).min(cells),
            };
            squares.along(&ray, stretch, reach, |cell, stretch, reach| {
                let heights @ [a, b, c, d] = self.cell(cell);
                if !passes(a.min(b).min(c.min(d)), a.max(b).max(c.max(d)), &stretch) {
                    return;
                }
                for (number, half) in (0..).zip(self.halves()) {
                    if let Some(distance) = cross(&ray, cell, &heights, half)
                        && distance <= *reach
                    {
                        visit(
                            (cell.y * self.size.x + cell.x) * 2 + number,
                            distance,
                            reach,
                        );
                    }
                }
            });
        });
    }
}

/// Where a ray crosses one triangle of a cell. The grid's first corner is at zero.
#[inline]
fn cross(ray: &Ray, cell: UVec2, heights: &[f32; 4], half: [usize; 3]) -> Option<f32> {
    if half.iter().any(|at| heights[*at] == HOLE) {
        return None;
    }
    // The corner with the right angle is opposite the one that the triangle lacks.
    let corner = 3 - (6 - half[0] - half[1] - half[2]);
    let place = Vec2::new((corner & 1) as f32, (corner >> 1) as f32);
    let inward = 1.0 - 2.0 * place;
    let start = (ray.origin.xz() - (cell.as_vec2() + place)) * inward;
    let pace = ray.direction.xz() * inward;
    let rise = Vec2::new(heights[corner ^ 1], heights[corner ^ 2]) - heights[corner];
    let distance =
        (heights[corner] + rise.dot(start) - ray.origin.y) / (ray.direction.y - rise.dot(pace));
    let at = start + pace * distance;
    // A ray along the plane gives NaN or infinity, which fails these.
    (distance >= 0.0 && at.x >= -OVERLAP && at.y >= -OVERLAP && at.x + at.y <= 1.0 + OVERLAP)
        .then_some(distance)
}

/// A rectangle of a grid of squares.
struct Squares {
    side: f32,
    first: UVec2,
    end: UVec2,
}

impl Squares {
    /// Visits the squares that a stretch of a ray passes over, with the part of it that is over each.
    #[inline]
    fn along(
        &self,
        ray: &Ray,
        stretch: Range<f32>,
        reach: &mut f32,
        mut visit: impl FnMut(UVec2, Range<f32>, &mut f32),
    ) {
        self.strips(ray, 0, stretch, reach, |x, stretch, reach| {
            self.strips(ray, 1, stretch, reach, |z, stretch, reach| {
                visit(UVec2::new(x, z), stretch, reach)
            })
        });
    }

    /// The same for columns or for rows, nearest first. Each counts as a little wider than it is.
    #[inline]
    fn strips(
        &self,
        ray: &Ray,
        axis: usize,
        stretch: Range<f32>,
        reach: &mut f32,
        mut visit: impl FnMut(u32, Range<f32>, &mut f32),
    ) {
        let [origin, pace, inverse] =
            [ray.origin, ray.direction, ray.inverse].map(|vector| vector.xz()[axis]);
        let [a, b] = [stretch.start, stretch.end].map(|at| origin + pace * at);
        let first = (((a.min(b) - MARGIN) / self.side) as u32).max(self.first[axis]);
        let end = (((a.max(b) + MARGIN) / self.side + 1.0) as u32).min(self.end[axis]);
        for step in first..end {
            let strip = if pace < 0.0 {
                end - 1 - (step - first)
            } else {
                step
            };
            let low = strip as f32 * self.side - origin;
            let [a, b] = [low - MARGIN, low + self.side + MARGIN].map(|side| side * inverse);
            let over = a.min(b).max(stretch.start)..a.max(b).min(stretch.end);
            if over.start > *reach {
                return;
            }
            visit(strip, over, reach);
        }
    }
}
