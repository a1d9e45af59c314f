//! The geometry around one actor, gathered once for a whole move.

use glam::{Mat3, Quat, Vec3, Vec3Swizzles};

use super::obstacle::{Capsule, Obstacle, Overlap, gap_to_segment};
use crate::solid::{Plane, Solid, box_triangles, triangle_normal};
use crate::{Body, BodyId, Bounds, Crowd, Level};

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
    bodies: Vec<(u64, BodyId)>,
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
        around.level.overlapping(&region, around.mask, |id, body| {
            self.bodies.push((body.digest, id))
        });
        self.bodies.sort_unstable();
        for &(_, id) in &self.bodies {
            let Some(body) = around.level.body(id) else {
                continue;
            };
            let frame = Frame::new(body, origin);
            body.overlapping(&region, |solid, part| {
                frame.obstacles(solid, capsule, &local, |obstacle| {
                    self.nearby.push(Nearby {
                        obstacle,
                        source: Some((id, part)),
                    })
                });
            });
        }
        let Some((crowd, seat)) = around.crowd else {
            return;
        };
        crowd.overlapping(&region, seat, &mut self.seats);
        for other in self.seats.iter().map(|seat| crowd.pillar(*seat)) {
            let heights = [
                other.radius,
                (other.height - other.radius).max(other.radius),
            ];
            let ends = heights.map(|height| other.feet - origin + Vec3::Y * height);
            // Actors that were put inside each other can walk apart, but no further in.
            let radius = other
                .radius
                .min(gap_to_segment(capsule, ends).length() - capsule.radius);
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

/// From a body's space to the space of the gathering.
pub(super) struct Frame {
    axes: Mat3,
    offset: Vec3,
}

impl Frame {
    #[inline]
    pub fn new(body: &Body, origin: Vec3) -> Self {
        let rotation = body.pose.rotation;
        let axes = if rotation == Quat::IDENTITY {
            Mat3::IDENTITY
        } else {
            Mat3::from_quat(rotation)
        };
        Self {
            axes,
            offset: body.pose.position - origin,
        }
    }

    #[inline]
    fn point(&self, point: Vec3) -> Vec3 {
        self.axes * point + self.offset
    }

    fn plane(&self, plane: &Plane) -> Plane {
        let normal = self.axes * plane.normal;
        Plane {
            normal,
            offset: plane.offset + normal.dot(self.offset),
        }
    }

    #[inline]
    pub fn obstacles(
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
            Solid::Triangle([a, b, c], normal) => emit(Obstacle::Triangle {
                corners: [self.point(a), self.point(b), self.point(c)],
                normal: self.axes * normal,
            }),
            Solid::HalfSpace(ref plane) => emit(Obstacle::HalfSpace(self.plane(plane))),
            Solid::Hull(ref hull) => {
                let triangles = hull
                    .triangles
                    .iter()
                    .map(|corners| corners.map(|corner| self.point(corner)));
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
    let planes = (0..6).map(|face| {
        let normal = axes.col(face % 3) * if face < 3 { 1.0 } else { -1.0 };
        Plane {
            normal,
            offset: normal.dot(centre) + half[face % 3],
        }
    });
    convex(
        planes,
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
