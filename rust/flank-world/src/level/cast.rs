//! Rays against the level.

use glam::Vec3;

use super::body::Face;
use super::{BodyId, Level};
use crate::Ray;

/// The thickness of a mesh that has no far side, in metres.
const SHEET: f32 = 0.01;

/// Where a ray met the level.
#[derive(Clone, Copy, Debug)]
pub struct LevelHit {
    /// Along the ray. It is 0 if the ray starts inside a convex solid.
    pub distance: f32,
    /// Of the surface, toward the ray.
    pub normal: Vec3,
    /// Whether it came from inside a solid, or met the back of a triangle.
    pub from_inside: bool,
    /// The body that was hit.
    pub body: BodyId,
    /// The index of the part, in the body's definition.
    pub part: u32,
    face: Face,
}

impl Level {
    /// Whether nothing on the layers of `mask` lies between two points. An end can touch a surface.
    pub fn is_line_clear(&self, from: Vec3, to: Vec3, mask: u32) -> bool {
        const TOUCH: f32 = 1e-3;
        let length = from.distance(to);
        if length <= 2.0 * TOUCH {
            return true;
        }
        let direction = (to - from) * length.recip();
        let ray = Ray::new(from + direction * TOUCH, direction);
        let mut clear = true;
        self.along(&ray, length - 2.0 * TOUCH, mask, |_, body, reach| {
            let local = ray.seen_from(&body.pose);
            body.along(&local, reach, |_, _, reach| (clear, *reach) = (false, -1.0));
        });
        clear
    }

    /// The first thing on the layers of `mask` that a ray meets within `reach`.
    pub fn cast(&self, ray: &Ray, reach: f32, mask: u32) -> Option<LevelHit> {
        self.cast_among(ray, reach, mask, |_| true)
    }

    /// The same, among the bodies that `counts` accepts.
    pub fn cast_among(
        &self,
        ray: &Ray,
        reach: f32,
        mask: u32,
        counts: impl Fn(BodyId) -> bool,
    ) -> Option<LevelHit> {
        let mut best = None;
        self.along(ray, reach, mask, |id, body, reach| {
            if !counts(id) {
                return;
            }
            let local = ray.seen_from(&body.pose);
            body.along(&local, reach, |face, span, reach| {
                let rank = (span.enter.max(0.0), body.digest, face);
                if best.is_none_or(|(best, _)| rank < best) {
                    (best, *reach) = (Some((rank, id)), rank.0);
                }
            });
        });
        let ((distance, _, face), id) = best?;
        let body = self.body(id)?;
        let local = ray.seen_from(&body.pose);
        let normal = if distance > 0.0 {
            body.pose.rotation * body.normal(face, &local, distance)
        } else {
            -ray.direction
        };
        Some(LevelHit {
            distance,
            normal,
            from_inside: body.is_back(face, &local).unwrap_or(distance == 0.0),
            body: id,
            part: face.part,
            face,
        })
    }

    /// How far `ray` travels inside what it hit.
    pub fn thickness(&self, ray: &Ray, hit: &LevelHit) -> f32 {
        let Some(body) = self.body(hit.body) else {
            return 0.0;
        };
        let local = ray.seen_from(&body.pose);
        let entered = body.is_back(hit.face, &local);
        let mut reach = f32::MAX;
        let mut thickness = entered.map_or(0.0, |_| SHEET);
        body.along_part(hit.part, &local, &mut reach, &mut |face, span, reach| {
            if entered.is_none() {
                thickness = span.leave - hit.distance;
            } else if (hit.distance + 1e-4..*reach).contains(&span.enter) {
                *reach = span.enter;
                // In a closed mesh the next triangle faces the other way, and is the far side.
                thickness = if body.is_back(face, &local) == entered {
                    SHEET
                } else {
                    span.enter - hit.distance
                };
            }
        });
        thickness
    }
}
