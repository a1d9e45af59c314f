//! Navigation. Each size of walker has a mesh, which is a cache: its parts are made when first asked
//! for, and dropped when the level changes under them, so that an answer depends on the level alone.
//!
//! A mesh has three tiers. Floors are places to stand in the cells of a grid. A region is the connected
//! floors of one tile of 16 x 16 cells. A district is the connected regions of one block of 8 x 8 tiles.

mod agent;
mod atlas;
mod bake;
mod corners;
mod districts;
mod features;
mod links;
mod nearest;
mod outlines;
mod place;
mod portals;
mod preparation;
mod search;
mod tile;
mod trace;
mod ways;

pub use agent::Agent;
pub use corners::{Passage, Path};
pub use features::{Carried, Doorway, Features, Lift, LiftState, PathArea, PathLink};
pub use outlines::{Barrier, Gap, Ground};
pub use preparation::Preparation;
pub use ways::{Reach, Ways};

use std::sync::{Arc, OnceLock};

use glam::IVec2;

use crate::{Bounds, EXTENT, Level};
use agent::Size;
use atlas::Atlas;
use districts::Districts;
use links::Links;
use portals::Portals;
use tile::Tile;

/// The cells along a tile.
const SIDE: i32 = 16;
/// The tiles along a block.
const BLOCK: i32 = 8;
/// A change to this many tiles is worth baking ahead again.
const LARGE_CHANGE: f32 = 16.0;
/// The most meshes that are kept. The oldest makes room.
const MESHES: usize = 16;

#[inline]
fn tile_of(cell: IVec2) -> IVec2 {
    cell >> SIDE.trailing_zeros()
}

#[inline]
fn block_of(tile: IVec2) -> IVec2 {
    tile >> BLOCK.trailing_zeros()
}

/// What has been made for one size of walker. A clone shares it.
#[derive(Clone)]
struct Mesh {
    size: Size,
    tiles: Atlas<Tile>,
    /// Between regions, by tile.
    portals: Atlas<Portals>,
    districts: Atlas<Districts>,
    /// Between districts, by block.
    gates: Atlas<Portals>,
    links: Arc<OnceLock<Links>>,
    /// Whether a [`Preparation`] has been handed out for it.
    is_prepared: bool,
}

impl Mesh {
    fn new(size: Size) -> Self {
        Self {
            size,
            tiles: Atlas::default(),
            portals: Atlas::default(),
            districts: Atlas::default(),
            gates: Atlas::default(),
            links: Arc::default(),
            is_prepared: false,
        }
    }

    /// The first and the last tile that a change of the level within a region can alter.
    fn tiles_around(&self, region: &Bounds) -> [IVec2; 2] {
        let region = region.grown(bake::reach(&self.size));
        let world = glam::Vec3::splat(EXTENT + 100.0);
        [region.min, region.max]
            .map(|corner| tile_of(self.size.cell_of(corner.clamp(-world, world))))
    }

    /// Drops some tiles, and all that was made from them.
    fn forget(&mut self, [first, last]: [IVec2; 2]) {
        self.tiles.forget(first, last);
        self.portals.forget(first - 1, last + 1);
        let first = block_of(first - 1);
        let last = block_of(last + 1);
        self.districts.forget(first, last);
        self.gates.forget(first - 1, last + 1);
        self.forget_links();
    }

    fn forget_links(&mut self) {
        match Arc::get_mut(&mut self.links) {
            Some(links) => drop(links.take()),
            None => self.links = Arc::default(),
        }
    }
}

/// A mesh, with what it is made from.
#[derive(Clone, Copy)]
struct View<'a> {
    mesh: &'a Mesh,
    level: &'a Level,
    features: &'a Features,
}

impl<'a> View<'a> {
    #[inline]
    fn tile(&self, at: IVec2) -> &'a Tile {
        self.mesh.tiles.get(at, || self.bake(at))
    }
}

/// The meshes of a level. A clone shares them, for as long as its own level stays the same.
#[derive(Clone, Default)]
pub struct Navigation {
    meshes: Vec<Mesh>,
    features: Features,
    /// That of the level, when its changes were last taken in.
    revision: u64,
    buffers: ways::Buffers,
    /// The doors that walkers may open.
    pub doorways: Vec<Doorway>,
    /// The movers that go to and fro.
    pub lifts: Vec<LiftState>,
}

impl Navigation {
    /// Takes in the level's changes, which the level then forgets.
    pub fn follow(&mut self, level: &mut Level) {
        self.catch_up(level);
        level.forget_changes();
    }

    #[inline]
    fn catch_up(&mut self, level: &Level) {
        let revision = std::mem::replace(&mut self.revision, level.revision());
        if revision == self.revision {
            return;
        }
        match level.changes_since(revision, self.features.mask) {
            Some(changes) => changes.for_each(|region| forget(&mut self.meshes, &region)),
            None => self.meshes.clear(),
        }
    }

    /// Takes in the doors, lifts, areas and links as they are now.
    pub fn set_features(&mut self, features: &Features) {
        if self.features == *features {
            return;
        }
        if features.mask != self.features.mask {
            self.meshes.clear();
        }
        (self.features.differences(features)).for_each(|region| forget(&mut self.meshes, &region));
        self.meshes.iter_mut().for_each(Mesh::forget_links);
        self.features.clone_from(features);
    }

    /// The index of the mesh for a size.
    #[inline]
    fn mesh_for(&mut self, size: Size) -> usize {
        let known = self.meshes.iter().position(|mesh| mesh.size == size);
        known.unwrap_or_else(|| {
            if self.meshes.len() == MESHES {
                self.meshes.remove(0);
            }
            self.meshes.push(Mesh::new(size));
            self.meshes.len() - 1
        })
    }

    /// The questions that one walker can ask of the level.
    #[inline]
    pub fn within<'a>(&'a mut self, level: &'a Level, agent: Agent) -> Ways<'a> {
        self.catch_up(level);
        let mesh = self.mesh_for(agent.size);
        Ways {
            view: View {
                mesh: &self.meshes[mesh],
                level,
                features: &self.features,
            },
            agent,
            buffers: &mut self.buffers,
            doorways: &mut self.doorways,
            lifts: &self.lifts,
        }
    }
}

fn forget(meshes: &mut [Mesh], region: &Bounds) {
    for mesh in meshes {
        let [first, last] = mesh.tiles_around(region);
        mesh.is_prepared &= (last - first + 1).as_vec2().element_product() < LARGE_CHANGE;
        mesh.forget([first, last]);
    }
}
