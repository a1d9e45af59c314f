//! The geometry around one actor, gathered once for a whole move.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::obstacle::{Capsule, Obstacle, Overlap, gap_to_segment};
use crate::level::Frame;
use crate::solid::{Plane, Solid, box_triangles, triangle_normal};
use crate::{BodyId, Bounds, Crowd, Level, Pillar, turn};

/// What a motor moves through.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The level.
    pub level: &'a Level,
    /// The layers that stop movement.
    pub mask: u32,
    /// The other actors, and the seat of this one among them.
    pub crowd: Option<(&'a Crowd, usize)>,
}

#[derive(Clone, Copy)]
pub(super) struct Nearby {
    pub obstacle: Obstacle,
    /// The body and its part. `None` for an actor, which cannot be stood on.
    pub source: Option<(BodyId, u32)>,
}

/// Working memory that motors share. Nothing in it outlasts a move.
#[derive(Clone, Default)]
pub struct Contacts {
    /// Relative to the feet at the time of gathering, which keeps far places as exact as near ones.
    pub(super) nearby: Vec<Nearby>,
    /// The way out of the other actors that the capsule is inside of, along the ground.
    pub(super) crowding: Vec2,
    bodies: Vec<(u64, BodyId)>,
    parts: Vec<u32>,
    seats: Vec<u32>,
}

impl Contacts {
    /// Collects what a capsule can touch while its feet stay within `reach` of `origin`.
    pub(super) fn gather(
        &mut self,
        around: &Surroundings,
        origin: Vec3,
        capsule: &Capsule,
        reach: Vec3,
    ) {
        let half = reach + Vec3::new(0.0, capsule.length * 0.5, 0.0) + capsule.radius;
        let local = Bounds::around(capsule.low + Vec3::Y * (capsule.length * 0.5), half);
        let region = Bounds {
            min: local.min + origin,
            max: local.max + origin,
        };
        self.nearby.clear();
        self.bodies.clear();
        self.crowding = Vec2::ZERO;
        around.level.overlapping(&region, around.mask, |id, body| {
            self.bodies.push((body.digest, id))
        });
        self.bodies.sort_unstable();
        for &(_, id) in &self.bodies {
            let Some(body) = around.level.body(id) else {
                continue;
            };
            body.overlapping(
                &body.pose,
                &region,
                origin,
                &mut self.parts,
                |frame, solid, part| {
                    frame.obstacles(solid, capsule, &local, |obstacle| {
                        self.nearby.push(Nearby {
                            obstacle,
                            source: Some((id, part)),
                        })
                    });
                },
            );
        }
        let Some((crowd, seat)) = around.crowd else {
            return;
        };
        crowd.overlapping(&region, seat, &mut self.seats);
        for other in self.seats.iter().map(|seat| crowd.pillar(*seat)) {
            let ends = other.axis().map(|end| end - origin);
            let gap = gap_to_segment(capsule, ends);
            // Actors that were put inside each other are pushed apart, and can walk no further in.
            let radius = other.radius.min(gap.length() - capsule.radius);
            if other.radius - radius > Pillar::TOLERANCE {
                // From the very same spot, each leaves in a direction of its own.
                let own_way = || turn(Vec3::X, seat as f32 * 137.5).xz();
                self.crowding +=
                    gap.xz().try_normalize().unwrap_or_else(own_way) * (other.radius - radius);
            }
            if radius > 0.0 {
                self.nearby.push(Nearby {
                    obstacle: Obstacle::Rod { ends, radius },
                    source: None,
                });
            }
        }
    }

    /// The deepest overlap. Resolving that one first keeps the seams of a flat wall out of reach.
    #[inline]
    pub(super) fn deepest(&self, capsule: &Capsule) -> Option<Overlap> {
        let mut deepest: Option<Overlap> = None;
        for nearby in &self.nearby {
            if let Some(overlap) = nearby.obstacle.overlap(capsule)
                && deepest.is_none_or(|deepest| overlap.depth > deepest.depth)
            {
                deepest = Some(overlap);
            }
        }
        deepest
    }
}

impl Frame {
    /// The obstacles that a solid is to a capsule, within a region.
    #[inline]
    pub(super) fn obstacles(
        &self,
        solid: &Solid,
        capsule: &Capsule,
        region: &Bounds,
        mut emit: impl FnMut(Obstacle),
    ) {
        match *solid {
            Solid::Aligned { centre, half } => {
                cuboid(self.point(centre), half, self.axes, capsule, region, emit)
            }
            Solid::Cuboid { centre, half, axes } => cuboid(
                self.point(centre),
                half,
                self.axes * axes,
                capsule,
                region,
                emit,
            ),
            Solid::Rod { ends, radius } => emit(Obstacle::Rod {
                ends: ends.map(|end| self.point(end)),
                radius,
            }),
            Solid::Triangle(ref corners, normal) => {
                let corners = self.triangle(corners);
                let normal = if self.is_rigid {
                    self.axes * normal
                } else {
                    triangle_normal(&corners)
                };
                emit(Obstacle::Triangle { corners, normal })
            }
            Solid::HalfSpace(ref plane) => emit(Obstacle::HalfSpace(self.plane(plane))),
            Solid::Hull(ref hull) => {
                let triangles = hull.triangles.iter().map(|corners| self.triangle(corners));
                convex(
                    hull.planes.iter().map(|plane| self.plane(plane)),
                    triangles,
                    capsule,
                    region,
                    emit,
                );
            }
        }
    }
}

#[inline]
fn cuboid(
    centre: Vec3,
    half: Vec3,
    axes: Mat3,
    capsule: &Capsule,
    region: &Bounds,
    mut emit: impl FnMut(Obstacle),
) {
    let is_upright = |axis: &usize| axes.col(*axis).xz().length_squared() < 1e-12;
    if let Some(up) = [1, 0, 2].into_iter().find(is_upright) {
        let (x, z) = ((up + 2) % 3, (up + 1) % 3);
        return emit(Obstacle::Block {
            centre,
            half: Vec3::new(half[x], half[up], half[z]),
            across: axes.col(x).xz(),
        });
    }
    convex(
        Solid::Cuboid { centre, half, axes }.box_planes(),
        box_triangles(centre, half, axes),
        capsule,
        region,
        emit,
    );
}

/// The faces of a convex solid. To a capsule inside it, it is only the face that leads out.
fn convex(
    planes: impl Iterator<Item = Plane> + Clone,
    triangles: impl Iterator<Item = [Vec3; 3]>,
    capsule: &Capsule,
    region: &Bounds,
    mut emit: impl FnMut(Obstacle),
) {
    for end in [capsule.low, capsule.high()] {
        if planes.clone().all(|plane| plane.height_of(end) < 0.0) {
            let ease = |plane: &Plane| {
                plane
                    .height_of(capsule.low)
                    .min(plane.height_of(capsule.high()))
                    + plane.normal.y * 0.5
            };
            return planes
                .max_by(|a, b| ease(a).total_cmp(&ease(b)))
                .into_iter()
                .map(Obstacle::HalfSpace)
                .for_each(emit);
        }
    }
    triangles
        .filter(|corners| Bounds::of(*corners).overlaps(region))
        .for_each(|corners| {
            emit(Obstacle::Triangle {
                corners,
                normal: triangle_normal(&corners),
            })
        });
}
