//! The navigation mesh. It is a cache: tiles are baked when first asked for, and dropped when the level
//! changes under them, so that an answer depends on the level alone.

mod links;
mod search;
mod tile;
mod trace;

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use glam::{IVec2, Vec3, Vec3Swizzles};

use crate::{BodyId, Bounds, Level, Pose};
use search::Search;
use tile::{Area, AreaId, Floor, Tile};

/// The side of a cell, in metres.
const CELL: f32 = 0.25;
/// The cells along a tile.
const SIDE: i32 = 32;
/// The walker that routes are made for.
const RADIUS: f32 = 0.3;
const HEIGHT: f32 = 1.75;
const CLIMB: f32 = 0.36;
/// With more tiles than this, which is a quarter of a square kilometre, the cache starts again.
const TILES: usize = 4096;

/// A body on a mover, at the pose in which routes should assume it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Carried {
    /// The body.
    pub body: BodyId,
    /// Where it is assumed.
    pub pose: Pose,
    /// What it covers there.
    pub bounds: Bounds,
}

/// A door that opens for whoever walks up to it.
#[derive(Clone, Copy, Debug)]
pub struct Doorway {
    /// What the door covers when it is shut.
    pub bounds: Bounds,
    /// Its owner's number for it.
    pub mover: usize,
    /// Whether it is wide open.
    pub is_open: bool,
    /// Whether somebody has walked up to it.
    pub is_wanted: bool,
}

/// Tiles are only looked up, never listed, and their keys are small numbers.
#[derive(Clone, Copy, Default)]
struct TileHasher(u64);

impl Hasher for TileHasher {
    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes
            .iter()
            .for_each(|byte| self.write_i32(i32::from(*byte)));
    }

    fn write_i32(&mut self, value: i32) {
        self.0 = (self.0 ^ value as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

/// The baked tiles of a level.
#[derive(Clone, Default)]
pub struct Navigation {
    tiles: HashMap<IVec2, Tile, BuildHasherDefault<TileHasher>>,
    mask: u32,
    carried: Vec<Carried>,
    search: Search,
    /// The doors that walkers may open.
    pub doorways: Vec<Doorway>,
}

/// The questions that a walker asks of a level.
pub struct Ways<'a> {
    cache: &'a mut Navigation,
    level: &'a Level,
}

impl Navigation {
    /// Drops what the level's changes have outdated. Bodies on movers count only as `carried` lists them.
    pub fn refresh(&mut self, level: &mut Level, mask: u32, carried: &[Carried]) {
        if mask != self.mask || self.tiles.len() > TILES {
            self.mask = mask;
            self.tiles.clear();
        }
        level.take_changes(mask, |region| self.forget(&region));
        if carried != self.carried {
            let mut old = std::mem::take(&mut self.carried);
            let gone = old.iter().filter(|body| !carried.contains(body));
            let come = carried.iter().filter(|body| !old.contains(body));
            gone.chain(come).for_each(|body| self.forget(&body.bounds));
            carried.clone_into(&mut old);
            self.carried = old;
        }
    }

    fn forget(&mut self, region: &Bounds) {
        self.tiles.retain(|at, tile| {
            let column = tile::column(*at);
            // Its links lead into the tiles around it.
            if column.grown(SIDE as f32 * CELL).overlaps(region) {
                tile.areas.iter_mut().for_each(|area| area.links = None);
            }
            !column.overlaps(region)
        });
    }

    /// The mesh of the level that it was last refreshed from.
    pub fn within<'a>(&'a mut self, level: &'a Level) -> Ways<'a> {
        Ways { cache: self, level }
    }
}

#[inline]
fn cell_of(point: Vec3) -> IVec2 {
    (point.xz() * CELL.recip()).floor().as_ivec2()
}

#[inline]
fn tile_of(cell: IVec2) -> IVec2 {
    cell >> SIDE.trailing_zeros()
}

impl Ways<'_> {
    #[inline]
    fn tile(&mut self, at: IVec2) -> &mut Tile {
        let Navigation {
            tiles,
            mask,
            carried,
            ..
        } = &mut *self.cache;
        tiles
            .entry(at)
            .or_insert_with(|| Tile::bake(at, self.level, *mask, carried))
    }

    fn area(&mut self, id: AreaId) -> &mut Area {
        &mut self.tile(id.tile.into()).areas[usize::from(id.index)]
    }

    /// The floor of a cell that is one step from a height.
    #[inline]
    fn floor(&mut self, cell: IVec2, height: f32) -> Option<Floor> {
        let floors = self.tile(tile_of(cell)).floors(cell);
        floors
            .iter()
            .copied()
            .find(|floor| (floor.height - height).abs() <= CLIMB)
    }

    /// Asks the doors near a walker to open, and says whether one of them is still in the way of the next step.
    pub fn knock(&mut self, feet: Vec3, heading: Vec3) -> bool {
        let body = |at: Vec3, half: f32| Bounds::around(at + Vec3::Y, Vec3::new(half, 0.5, half));
        let (ahead, next) = (
            body(feet + heading * 0.8, 0.7),
            body(feet + heading * 0.6, 0.5),
        );
        let mut must_wait = false;
        for doorway in self
            .cache
            .doorways
            .iter_mut()
            .filter(|doorway| doorway.bounds.overlaps(&ahead))
        {
            doorway.is_wanted = true;
            must_wait |= !doorway.is_open && doorway.bounds.overlaps(&next);
        }
        must_wait
    }

    /// The rectangles of the mesh around a point, each as its four corners, for drawing.
    pub fn outlines(&mut self, around: Vec3, mut visit: impl FnMut([Vec3; 4])) {
        for offset in (0..25).map(|at| IVec2::new(at % 5 - 2, at / 5 - 2)) {
            let tile = &*self.tile(tile_of(cell_of(around)) + offset);
            for (index, Area { min, max, .. }) in (0..).zip(&tile.areas) {
                visit(
                    [*min, min.with_x(max.x), *max, min.with_y(max.y)].map(|corner| {
                        let at = Vec3::new(corner.x as f32, 0.0, corner.y as f32) * CELL;
                        at.with_y(tile.height(index, at))
                    }),
                );
            }
        }
    }
}
