//! One square of the mesh: the places to stand in each cell, and the regions that they form.

use arrayvec::ArrayVec;
use glam::{I8Vec2, IVec2, Vec2};

use super::SIDE;

pub(super) const CELLS: usize = (SIDE * SIDE) as usize;
/// Opposite ones are two apart.
pub(super) const DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// The cost of plain ground. Costs are whole numbers of this fraction.
pub(super) const PLAIN: u8 = 4;
/// Rises are counted in this share of a cell's side.
pub(super) const RISE_UNIT: f32 = 1.0 / 16.0;
/// Offsets within a cell are counted in this share of its side.
const OFFSET_UNIT: f32 = 1.0 / 100.0;
const NO_OUTLINE: u16 = u16::MAX;

/// What walking on a floor takes. The floors of a region agree in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Going {
    pub cost: u8,
    /// There is room only to crouch.
    pub is_low: bool,
    /// One can walk out of it, but not into it.
    pub is_forbidden: bool,
}

impl Going {
    pub const PLAIN: Self = Self {
        cost: PLAIN,
        is_low: false,
        is_forbidden: false,
    };

    /// The metres of plain ground that one metre of it is worth.
    #[inline]
    pub fn factor(self) -> f32 {
        f32::from(self.cost) / f32::from(PLAIN)
    }
}

/// A place to stand in one cell.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub height: f32,
    /// In each direction, how much higher the floor is that the motor walks to. `NO_EXIT` if there is none.
    pub rises: [i8; 4],
    pub region: u16,
    outline: u16,
    pub going: Going,
    /// Only its own point is known to hold, as on a plank or at the very edge of a ledge.
    pub is_narrow: bool,
}

impl Floor {
    pub const NO_EXIT: i8 = i8::MIN;

    #[inline]
    pub fn plain(height: f32) -> Self {
        Self {
            height,
            rises: [0; 4],
            region: 0,
            outline: NO_OUTLINE,
            going: Going::PLAIN,
            is_narrow: false,
        }
    }
}

/// A line across a cell, beyond which the walker's middle cannot be.
#[derive(Clone, Copy)]
struct Limit {
    /// Toward the free side, times 127.
    normal: I8Vec2,
    offset: i8,
}

/// The part of a cell that is free. Its lengths are in cells, from the cell's middle.
#[derive(Clone, Default)]
pub(super) struct Outline {
    /// Where the walker was found to fit.
    point: I8Vec2,
    limits: ArrayVec<Limit, 3>,
}

impl Outline {
    pub fn around(point: Vec2) -> Self {
        Self {
            point: (point / OFFSET_UNIT).round().as_i8vec2(),
            limits: ArrayVec::new(),
        }
    }

    #[inline]
    pub fn point(&self) -> Vec2 {
        self.point.as_vec2() * OFFSET_UNIT
    }

    #[inline]
    fn lines(&self) -> impl Iterator<Item = (Vec2, f32)> {
        let line = |limit: &Limit| {
            (
                limit.normal.as_vec2() / 127.0,
                f32::from(limit.offset) * OFFSET_UNIT,
            )
        };
        self.limits.iter().map(line)
    }

    /// Whether a limit already keeps the walker from going this way.
    pub fn bars(&self, way: Vec2, least_cosine: f32) -> bool {
        self.lines()
            .any(|(normal, _)| normal.dot(way) < -least_cosine)
    }

    /// Adds a limit that is some way behind the point. Says whether there was room for it.
    pub fn limit(&mut self, normal: Vec2, behind: f32) -> bool {
        let offset = normal.dot(self.point()) - behind;
        let misses_cell = offset < -0.5 * normal.abs().element_sum();
        let limit = Limit {
            normal: (normal * 127.0).round().as_i8vec2(),
            offset: (offset / OFFSET_UNIT).round() as i8,
        };
        misses_cell || self.limits.try_push(limit).is_ok()
    }

    /// How far a point is beyond the limits, or 0.
    #[inline]
    pub fn excess(&self, point: Vec2) -> f32 {
        (self.lines()).fold(0.0, |most, (normal, offset)| {
            most.max(offset - normal.dot(point))
        })
    }

    /// A free point near the given one.
    #[inline]
    pub fn confine(&self, point: Vec2) -> Vec2 {
        let pushed = self.lines().fold(point, |point, (normal, offset)| {
            point + normal * (offset - normal.dot(point)).max(0.0)
        });
        if self.excess(pushed) < 0.05 {
            pushed
        } else {
            self.point()
        }
    }
}

/// A step off a ledge, which cannot be taken back.
#[derive(Clone, Copy)]
pub(super) struct Drop {
    /// The index of the floor.
    pub from: u16,
    /// The cell that it lands in, from the floor's own.
    pub offset: I8Vec2,
    pub height: f32,
}

/// Any number of floors in each cell.
#[derive(Clone, Default)]
pub(super) struct Storeys {
    /// Where each cell's floors start, and where the last one's end.
    starts: Vec<u16>,
    floors: Vec<Floor>,
    outlines: Vec<Outline>,
    pub drops: Vec<Drop>,
    regions: Vec<Going>,
}

pub(super) enum Tile {
    /// One plain floor in each cell, with a way to all of its neighbours. Most of a large level is so.
    Open {
        lowest: f32,
        /// The heights above the lowest, in units of `unit`. There are none when it is flat.
        heights: Box<[u8]>,
        unit: f32,
    },
    Mixed(Box<Storeys>),
}

#[inline]
pub(super) fn index_of(cell: IVec2) -> usize {
    ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize
}

#[inline]
pub(super) fn cell_at(index: usize) -> IVec2 {
    IVec2::new(index as i32 % SIDE, index as i32 / SIDE)
}

impl Storeys {
    /// Begins the next cell.
    pub fn open_cell(&mut self) {
        self.starts.push(self.floors.len() as u16);
    }

    /// Adds a floor to the present cell, and returns its index.
    pub fn push(&mut self, mut floor: Floor, outline: Option<Outline>) -> u16 {
        if let Some(outline) =
            outline.filter(|it| it.point != I8Vec2::ZERO || !it.limits.is_empty())
        {
            floor.outline = self.outlines.len() as u16;
            self.outlines.push(outline);
        }
        self.floors.push(floor);
        self.floors.len() as u16 - 1
    }

    /// Makes the tile, once every cell has its floors.
    pub fn finish(mut self, cell: f32) -> Tile {
        self.starts.resize(CELLS + 1, self.floors.len() as u16);
        let is_plain = |floor: &Floor| {
            floor.outline == NO_OUTLINE
                && floor.going == Going::PLAIN
                && !floor.is_narrow
                && !floor.rises.contains(&Floor::NO_EXIT)
        };
        let is_single = (0..).zip(&self.starts).all(|(at, start)| at == *start);
        if is_single && self.floors.iter().all(is_plain) {
            let heights = self.floors.iter().map(|floor| floor.height);
            if let Some(tile) = Tile::open(heights, cell) {
                return tile;
            }
        }
        self.floors.shrink_to_fit();
        self.outlines.shrink_to_fit();
        Tile::Mixed(Box::new(self)).with_regions(cell)
    }
}

impl Tile {
    pub fn flat(height: f32) -> Self {
        Self::Open {
            lowest: height,
            heights: Box::default(),
            unit: 0.0,
        }
    }

    /// `None` when the heights are too far apart to be kept in bytes.
    pub fn open(heights: impl Iterator<Item = f32> + Clone, cell: f32) -> Option<Self> {
        let lowest = heights.clone().fold(f32::MAX, f32::min);
        let unit = (heights.clone().fold(f32::MIN, f32::max) - lowest) / 255.0;
        if unit < 1e-7 {
            return Some(Self::flat(lowest));
        }
        (unit < cell * 0.125).then(|| Self::Open {
            lowest,
            heights: heights
                .map(|height| ((height - lowest) / unit + 0.5) as u8)
                .collect(),
            unit,
        })
    }

    /// The same floors, with what walking on them takes changed by the cell, the point in it and the height.
    pub fn retuned(&self, cell: f32, mut change: impl FnMut(IVec2, Vec2, f32, &mut Going)) -> Self {
        let mut storeys = Storeys {
            drops: self.drops().to_vec(),
            ..Storeys::default()
        };
        for at in (0..CELLS).map(cell_at) {
            storeys.open_cell();
            for mut floor in self.floors(at).map(|index| self.floor(index)) {
                let outline = self.outline(&floor);
                change(
                    at,
                    outline.map_or(Vec2::ZERO, Outline::point),
                    floor.height,
                    &mut floor.going,
                );
                storeys.push(floor, outline.cloned());
            }
        }
        storeys.finish(cell)
    }

    /// The indices of a cell's floors.
    #[inline]
    pub fn floors(&self, cell: IVec2) -> std::ops::Range<u16> {
        let at = index_of(cell);
        match self {
            Self::Open { .. } => at as u16..at as u16 + 1,
            Self::Mixed(storeys) => storeys.starts[at]..storeys.starts[at + 1],
        }
    }

    pub fn floor_count(&self) -> usize {
        match self {
            Self::Open { .. } => CELLS,
            Self::Mixed(storeys) => storeys.floors.len(),
        }
    }

    #[inline]
    pub fn floor(&self, index: u16) -> Floor {
        let index = usize::from(index);
        match self {
            Self::Open {
                lowest,
                heights,
                unit,
            } => Floor::plain(
                lowest
                    + heights
                        .get(index)
                        .map_or(0.0, |steps| f32::from(*steps) * unit),
            ),
            Self::Mixed(storeys) => storeys.floors[index],
        }
    }

    #[inline]
    pub fn outline(&self, floor: &Floor) -> Option<&Outline> {
        match self {
            Self::Open { .. } => None,
            Self::Mixed(storeys) => storeys.outlines.get(usize::from(floor.outline)),
        }
    }

    pub fn drops(&self) -> &[Drop] {
        match self {
            Self::Open { .. } => &[],
            Self::Mixed(storeys) => &storeys.drops,
        }
    }

    /// Within a region, every floor can be reached from every other without leaving it.
    pub fn regions(&self) -> &[Going] {
        match self {
            Self::Open { .. } => &[Going::PLAIN],
            Self::Mixed(storeys) => &storeys.regions,
        }
    }

    /// The floor of a cell that is nearest to a height, within a tolerance.
    #[inline]
    pub fn floor_near(&self, cell: IVec2, height: f32, tolerance: f32) -> Option<(u16, Floor)> {
        let (mut best, mut least) = (None, tolerance);
        for index in self.floors(cell) {
            let floor = self.floor(index);
            if (floor.height - height).abs() < least {
                (best, least) = (Some((index, floor)), (floor.height - height).abs());
            }
        }
        best
    }

    /// The floor of one of its cells that a step from `from` ends on. `cell` is the side of a cell.
    #[inline]
    pub fn landing(
        &self,
        from: &Floor,
        direction: usize,
        to: IVec2,
        cell: f32,
    ) -> Option<(u16, Floor)> {
        let rise = Some(from.rises[direction]).filter(|rise| *rise != Floor::NO_EXIT)?;
        // An open tile does not keep its rises.
        let tolerance = if rise == 0 { cell * 2.5 } else { cell };
        let height = from.height + f32::from(rise) * (cell * RISE_UNIT);
        self.floor_near(to, height, tolerance)
            .filter(|(_, floor)| !floor.going.is_forbidden || from.going.is_forbidden)
    }

    fn with_regions(mut self, side: f32) -> Self {
        const NONE: u16 = u16::MAX;
        let mut labels = vec![NONE; self.floor_count()];
        let mut regions = Vec::new();
        let mut stack = Vec::new();
        for start in (0..CELLS).map(cell_at) {
            for first in self.floors(start) {
                if labels[usize::from(first)] != NONE {
                    continue;
                }
                labels[usize::from(first)] = regions.len() as u16;
                stack.push((start, first));
                while let Some((cell, index)) = stack.pop() {
                    let floor = self.floor(index);
                    for (direction, next) in
                        DIRECTIONS.map(|way| cell + way).into_iter().enumerate()
                    {
                        if next == next & (SIDE - 1)
                            && let Some((at, other)) = self.landing(&floor, direction, next, side)
                            && labels[usize::from(at)] == NONE
                            && other.going == floor.going
                            && (self.landing(&other, direction ^ 2, cell, side))
                                .is_some_and(|back| back.0 == index)
                        {
                            labels[usize::from(at)] = regions.len() as u16;
                            stack.push((next, at));
                        }
                    }
                }
                regions.push(self.floor(first).going);
            }
        }
        if let Self::Mixed(storeys) = &mut self {
            (storeys.floors.iter_mut().zip(labels)).for_each(|(floor, label)| floor.region = label);
            storeys.regions = regions;
        }
        self
    }
}
