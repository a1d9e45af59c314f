//! Makes a tile from the level.
//!
//! Open ground is known from its surfaces alone. Everywhere else the motor itself is put down in each
//! cell, wherever in it there is room, and walked to the next cells. So a path exists where the motor
//! can go, also through a doorway that is barely wide enough and at an angle to the grid.

mod exits;
mod raster;
mod stands;

use glam::{IVec2, Vec3, Vec3Swizzles};

use self::raster::{APRON, Lists, Raster, Surface, WIDTH, bin_of, number_of};
use self::stands::Stand;
use super::agent::Size;
use super::tile::{CELLS, PLAIN, Storeys, Tile, cell_at};
use super::{SIDE, View};
use crate::motor::{Capsule, Obstacle, Terrain, Trial, into_block};
use crate::{Bounds, EXTENT};

/// The most floors above one another. Higher ones are left out.
const STOREYS: usize = 200;

/// How far beyond a tile the level can change it, in metres.
pub(super) fn reach(size: &Size) -> f32 {
    APRON as f32 * size.cell() + size.radius * 2.0
}

struct Baker<'a> {
    size: Size,
    raster: Raster,
    terrain: &'a Terrain,
    surfaces: Lists<Surface>,
    /// For each surface: whether it and the ground around it are free of anything that the motor would feel.
    is_plain: Vec<bool>,
    fringes: Lists<Vec3>,
    bins: Lists<u32>,
    /// For each cell that has been tried, which of `stands` are its own.
    tried: Vec<Option<std::ops::Range<usize>>>,
    stands: Vec<Stand>,
    trial: Trial,
    /// The obstacles around the present cell.
    near: Vec<(Obstacle, Bounds)>,
}

impl View<'_> {
    /// The still level within a region, relative to an origin.
    pub(super) fn terrain(&self, region: &Bounds, origin: Vec3) -> Terrain {
        let mut terrain = Terrain::default();
        let mut bodies = Vec::new();
        self.level
            .overlapping(region, self.features.mask, |id, body| {
                if body.definition().mount.is_none() {
                    bodies.push((body.digest, id, body.pose));
                }
            });
        bodies.sort_unstable_by_key(|(digest, ..)| *digest);
        let carried = self
            .features
            .carried
            .iter()
            .filter(|body| body.bounds.overlaps(region));
        let still = bodies.iter().map(|(_, id, pose)| (id, pose));
        for (id, pose) in still.chain(carried.map(|carried| (&carried.body, &carried.pose))) {
            if let Some(body) = self.level.body(*id) {
                terrain.add(body, pose, region, origin);
            }
        }
        terrain
    }

    pub(super) fn bake(&self, at: IVec2) -> Tile {
        let size = self.mesh.size;
        let corner = at.as_vec2() * size.tile();
        let origin = Vec3::new(corner.x, 0.0, corner.y);
        let column = Bounds {
            min: origin.with_y(-EXTENT),
            max: (origin + size.tile()).with_y(EXTENT),
        }
        .grown(reach(&size));
        let terrain = self.terrain(&column, origin);
        let tile = match &terrain.obstacles[..] {
            [] => return Storeys::default().finish(size.cell()),
            [(only, _)] => {
                flat_height(only, &size).map_or_else(|| floors_of(&terrain, size), Tile::flat)
            }
            _ => floors_of(&terrain, size),
        };
        let areas = self.features.areas.iter();
        let areas: Vec<_> = areas
            .filter(|area| area.bounds().overlaps(&column))
            .collect();
        if areas.is_empty() {
            return tile;
        }
        tile.retuned(size.cell(), |cell, offset, height, going| {
            let flat = size.middle_of(at * SIDE + cell) + offset * size.cell();
            let feet = Vec3::new(flat.x, height, flat.y);
            // With this margin a path keeps out of all of an area, however thin that is.
            for area in areas
                .iter()
                .filter(|area| area.contains(feet, size.cell() * 0.71))
            {
                going.cost = going.cost.max((area.cost * f32::from(PLAIN) + 0.5) as u8);
                going.is_forbidden |= area.is_forbidden;
            }
        })
    }
}

/// The height of an obstacle that is one level floor under all of a tile.
fn flat_height(obstacle: &Obstacle, size: &Size) -> Option<f32> {
    match *obstacle {
        Obstacle::Block {
            centre,
            half,
            across,
        } => {
            let around = size.tile() * 0.5 + reach(size);
            let middle = into_block(size.tile() * 0.5 - centre.xz(), across).abs();
            let covers = (middle + around * across.abs().element_sum()).cmple(half.xz());
            covers.all().then_some(centre.y + half.y)
        }
        Obstacle::HalfSpace(plane) => (plane.normal == Vec3::Y).then_some(plane.offset),
        _ => None,
    }
}

fn floors_of(terrain: &Terrain, size: Size) -> Tile {
    let obstacles = &terrain.obstacles[..];
    let trial = Trial::new(size.motor());
    let raster = Raster {
        cell: size.cell(),
        cos: trial.slope.cos,
    };
    let surfaces = raster.surfaces(obstacles, size.step);
    let is_plain = find_plain(terrain, &size, &raster, &surfaces);
    let fringes = raster.fringes(obstacles, &surfaces, size.step);
    let own = (0..CELLS).map(|at| number_of(cell_at(at)));
    let is_open = |number| {
        let range = surfaces.range(number);
        range.len() == 1 && is_plain[range.start] && fringes.get(number).is_empty()
    };
    if own.clone().all(is_open)
        && let Some(tile) = Tile::open(
            own.map(|number| surfaces.get(number)[0].height),
            raster.cell,
        )
    {
        return tile;
    }
    let mut baker = Baker {
        bins: raster.bins(obstacles, raster.cell * 2.7 + size.radius * 1.9, |_| true),
        size,
        raster,
        terrain,
        surfaces,
        is_plain,
        fringes,
        tried: vec![None; (WIDTH * WIDTH) as usize],
        stands: Vec::new(),
        trial,
        near: Vec::new(),
    };
    let mut storeys = Storeys::default();
    for cell in (0..CELLS).map(cell_at) {
        storeys.open_cell();
        for at in baker.stands_in(cell).take(STOREYS) {
            baker.add_floor(cell, baker.stands[at], &mut storeys);
        }
    }
    storeys.finish(raster.cell)
}

/// Of a neighbouring cell's surfaces, the index of the one that goes on from this one without a step.
#[inline]
fn continuation(
    surfaces: &Lists<Surface>,
    from: &Surface,
    to: IVec2,
    way: IVec2,
    size: &Size,
) -> Option<usize> {
    let run = way.as_vec2() * size.cell();
    let tolerance = size.step * 0.5 + 1e-3;
    let own = from.gradient.dot(run);
    surfaces.range(number_of(to)).find(|at| {
        let other = &surfaces.all()[*at];
        let rise = other.height - from.height;
        let theirs = other.gradient.dot(run);
        rise >= own.min(theirs) - tolerance && rise <= own.max(theirs) + tolerance
    })
}

fn find_plain(
    terrain: &Terrain,
    size: &Size,
    raster: &Raster,
    surfaces: &Lists<Surface>,
) -> Vec<bool> {
    let obstacles = &terrain.obstacles[..];
    let slack = raster.cell * 0.71;
    let hazards = raster.bins(obstacles, size.radius + slack, |it| !raster.is_gentle(it));
    let has_headroom = |surface: &Surface| surface.headroom >= size.standing + slack;
    let mut is_plain = vec![false; surfaces.all().len()];
    for z in -1..=SIDE {
        for cell in (-1..=SIDE).map(|x| IVec2::new(x, z)) {
            for at in surfaces.range(number_of(cell)) {
                let surface = &surfaces.all()[at];
                let middle = raster.middle(cell);
                let goes_on = |way: IVec2| {
                    let next = continuation(surfaces, surface, cell + way, way, size);
                    next.is_some_and(|next| has_headroom(&surfaces.all()[next]))
                };
                // All that the walker fills, wherever in the cell he is.
                let room = Capsule {
                    low: Vec3::new(middle.x, surface.height + size.radius, middle.y),
                    length: size.standing - 2.0 * size.radius,
                    radius: size.radius + slack,
                };
                let above = surface.height + size.step.min(0.05) + 3e-3;
                let filled = Bounds {
                    min: (room.low - room.radius).with_y(above),
                    max: room.high() + room.radius,
                };
                let is_felt = |index: &u32| {
                    let (obstacle, bounds) = &obstacles[*index as usize];
                    bounds.overlaps(&filled) && obstacle.overlap(&room).is_some()
                };
                is_plain[at] = has_headroom(surface)
                    && !hazards.get(bin_of(cell)).iter().any(is_felt)
                    && AROUND.into_iter().all(goes_on)
                    && !terrain.is_inside(room.low);
            }
        }
    }
    is_plain
}

const AROUND: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::ONE,
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];
