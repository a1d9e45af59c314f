//! Work that can be done ahead of time, on any thread, so that no tick has to do it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use glam::{IVec2, Vec3};

use super::districts::tiles_of;
use super::nearest::{WORLD, quarters};
use super::tile::Tile;
use super::{Agent, BLOCK, Features, Mesh, Navigation, View};
use crate::level::Model;
use crate::{EXTENT, Level};

/// The most blocks of one mesh that are baked ahead, nearest to the walkers first. For a person that is 6.4 km².
const BLOCKS: usize = 2048;
/// Baking ahead ends at this many floors that are not open ground, which take about 250 MB.
const FLOORS: usize = 12_000_000;

/// Builds the trees of a level's new meshes, and bakes its navigation meshes. The simulation that it came
/// from, and each copy of that, gets the results as they are made.
///
/// It changes no result: whatever a tick needs before it is ready, the tick makes itself.
pub struct Preparation {
    level: Level,
    features: Features,
    models: Vec<Arc<Model>>,
    meshes: Vec<Mesh>,
    /// Each with the index of its mesh.
    blocks: Vec<(usize, IVec2)>,
    next: AtomicUsize,
    floors: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Preparation {
    /// Works until nothing is left. Several threads can call it at once, and share the work.
    pub fn run(&self) {
        while !self.is_cancelled.load(Relaxed) {
            let job = self.next.fetch_add(1, Relaxed);
            if let Some(model) = self.models.get(job) {
                model.prepare();
                continue;
            }
            // Every tile comes before any gate, since a block's gates need the blocks around it.
            let job = job - self.models.len();
            let Some(&(mesh, block)) = self.blocks.iter().chain(&self.blocks).nth(job) else {
                return;
            };
            if self.floors.load(Relaxed) > FLOORS {
                return;
            }
            let view = View {
                mesh: &self.meshes[mesh],
                level: &self.level,
                features: &self.features,
            };
            if job < self.blocks.len() {
                let tiles = tiles_of(block).take_while(|_| !self.is_cancelled.load(Relaxed));
                let mixed = tiles
                    .map(|at| view.tile(at))
                    .filter(|tile| matches!(tile, Tile::Mixed(_)));
                self.floors
                    .fetch_add(mixed.map(Tile::floor_count).sum(), Relaxed);
            } else {
                view.gates(block);
                view.links();
            }
        }
    }

    /// Has every call of [`Preparation::run`] return soon.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }
}

impl Navigation {
    /// Whether there is a large shape, or a mesh in use, that no [`Preparation`] has been made for.
    pub fn has_unprepared(&self, level: &Level) -> bool {
        level.has_unprepared() || self.meshes.iter().any(|mesh| !mesh.is_prepared)
    }

    /// The work for the level's new shapes, and for the meshes that have had none: those in use, and
    /// those of these walkers, each with its place. `None` if there is nothing to do.
    pub fn preparation(
        &mut self,
        level: &mut Level,
        walkers: &[(Agent, Vec3)],
    ) -> Option<Preparation> {
        self.follow(level);
        walkers
            .iter()
            .for_each(|(agent, _)| _ = self.mesh_for(agent.size));
        let models = level.take_unprepared();
        let mut meshes = Vec::new();
        let mut blocks = Vec::new();
        for mesh in self.meshes.iter_mut().filter(|mesh| !mesh.is_prepared) {
            mesh.is_prepared = true;
            let view = View {
                mesh,
                level,
                features: &self.features,
            };
            let own = walkers.iter().filter(|(agent, _)| agent.size == mesh.size);
            let places: Vec<Vec3> = own.map(|(_, place)| *place).collect();
            for block in view.blocks_around(&places) {
                mesh.tiles.reserve(block * BLOCK);
                mesh.portals.reserve(block * BLOCK);
                mesh.districts.reserve(block);
                mesh.gates.reserve(block);
                blocks.push((meshes.len(), block));
            }
            meshes.push(mesh.clone());
        }
        (!models.is_empty() || !blocks.is_empty()).then(|| Preparation {
            // Trees need only their own shapes.
            level: if blocks.is_empty() {
                Level::default()
            } else {
                level.clone()
            },
            features: self.features.clone(),
            models,
            meshes,
            blocks,
            next: AtomicUsize::new(0),
            floors: AtomicUsize::new(0),
            is_cancelled: AtomicBool::new(false),
        })
    }
}

impl View<'_> {
    /// The blocks that have more in them than an endless floor, nearest to one of some places first.
    fn blocks_around(&self, places: &[Vec3]) -> Vec<IVec2> {
        use std::cmp::Reverse;

        let sample: Vec<Vec3> = places
            .iter()
            .copied()
            .step_by(places.len().div_ceil(32).max(1))
            .collect();
        let mut queue = std::collections::BinaryHeap::from([Reverse((0, [-WORLD / 2; 2], WORLD))]);
        let mut blocks = Vec::new();
        while let Some(Reverse((_, first, side))) = queue.pop().filter(|_| blocks.len() < BLOCKS) {
            if side == BLOCK {
                blocks.push(IVec2::from(first) / BLOCK);
                continue;
            }
            for quarter in quarters(first.into(), side) {
                let column = self.column(quarter, side / 2);
                if self.level.any_in(&column, self.features.mask, |body| {
                    body.bounds.half().x <= EXTENT
                }) {
                    let distance = |place: &Vec3| {
                        place
                            .clamp(column.min, column.max)
                            .distance(*place)
                            .to_bits()
                    };
                    let nearest = sample
                        .iter()
                        .map(distance)
                        .min()
                        .unwrap_or_else(|| distance(&Vec3::ZERO));
                    queue.push(Reverse((nearest, quarter.to_array(), side / 2)));
                }
            }
        }
        blocks
    }
}
