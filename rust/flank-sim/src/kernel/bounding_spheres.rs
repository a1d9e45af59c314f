//! A sphere around each actor, packed together, so that a run of rays need not read every actor for each.

use std::sync::Mutex;

use flank_core::Keyed;
use flank_world::Ray;
use glam::Vec4;

use crate::{Actor, ActorId};

/// Among fewer actors, reading them all is as quick.
const LEAST_ACTORS: usize = 16;
/// Packing costs as much as a ray or two, so it waits for this many with no change between them.
const RAYS_BEFORE_PACKING: u32 = 3;
/// Against rounding: in metres, and as a share of the distances involved.
const MARGIN: f32 = 0.01;
const RELATIVE_MARGIN: f32 = 1e-5;

#[derive(Default)]
pub(super) struct BoundingSpheres(Mutex<Packed>);

#[derive(Default)]
struct Packed {
    /// The table's count of edits at the last ray.
    edits: u64,
    rays: u32,
    /// In key order. It is empty until it is worth packing.
    fours: Vec<FourSpheres>,
}

#[derive(Default)]
struct FourSpheres {
    centres: [Vec4; 3],
    radii: Vec4,
}

impl BoundingSpheres {
    /// The actors that a ray may meet as they are now, in key order. With `None`, any may be met.
    pub fn near(
        &self,
        actors: &Keyed<ActorId, Actor>,
        ray: &Ray,
        reach: f32,
    ) -> Option<Vec<ActorId>> {
        let ids = actors.ids();
        if ids.len() < LEAST_ACTORS {
            return None;
        }
        let mut packed = self.0.try_lock().ok()?;
        if packed.edits != actors.edits() {
            (packed.edits, packed.rays) = (actors.edits(), 0);
            packed.fours.clear();
        }
        if packed.rays < RAYS_BEFORE_PACKING {
            packed.rays += 1;
            return None;
        }
        if packed.fours.is_empty() {
            packed.pack(actors);
        }
        let margin = MARGIN + (ray.at(0.0).length() + reach) * RELATIVE_MARGIN;
        let [start, direction] =
            [ray.at(0.0), ray.direction()].map(|v| v.to_array().map(Vec4::splat));
        let mut near = Vec::new();
        for (four, ids) in packed.fours.iter().zip(ids.chunks(4)) {
            let met = four.met(start, direction, reach, margin);
            if met != 0 {
                let lanes = ids.iter().enumerate();
                near.extend(
                    lanes
                        .filter(|(lane, _)| met >> lane & 1 == 1)
                        .map(|(_, id)| *id),
                );
            }
        }
        Some(near)
    }
}

impl Packed {
    fn pack(&mut self, actors: &Keyed<ActorId, Actor>) {
        self.fours
            .resize_with(actors.ids().len().div_ceil(4), Default::default);
        for (place, (.., actor)) in actors.iter().enumerate() {
            let (four, lane) = (&mut self.fours[place / 4], place % 4);
            let figure = actor.figure_before(0.0);
            for axis in 0..3 {
                four.centres[axis][lane] = figure.feet[axis];
            }
            four.radii[lane] = actor.bounding_radius(&figure);
        }
    }
}

impl FourSpheres {
    /// A bit for each sphere that a ray comes within the margin of.
    #[inline]
    fn met(&self, start: [Vec4; 3], direction: [Vec4; 3], reach: f32, margin: f32) -> u32 {
        let dot = |a: [Vec4; 3], b: [Vec4; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let offset = [0, 1, 2].map(|axis| self.centres[axis] - start[axis]);
        let along = dot(offset, direction).clamp(Vec4::ZERO, Vec4::splat(reach));
        let aside = [0, 1, 2].map(|axis| offset[axis] - direction[axis] * along);
        let radii = self.radii + margin;
        dot(aside, aside).cmple(radii * radii).bitmask()
    }
}
