//! Rays against the level.

use glam::Vec3;

use super::{BodyId, Level};
use crate::Ray;
use crate::solid::Solid;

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
    solid: usize,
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
            body.along(&local, reach, |_, solid, reach| {
                if solid.span(&local).is_some_and(|span| span.enter <= *reach) {
                    (clear, *reach) = (false, -1.0);
                }
            });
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
            body.along(&local, reach, |index, solid, reach| {
                let Some(span) = solid.span(&local) else {
                    return;
                };
                let rank = (span.enter.max(0.0), body.digest, index);
                if rank.0 <= *reach && best.is_none_or(|(best, _)| rank < best) {
                    (best, *reach) = (Some((rank, id)), rank.0);
                }
            });
        });
        let ((distance, _, index), id) = best?;
        let body = self.body(id)?;
        let (solid, part) = &body.geometry.solids[index];
        let normal = if distance > 0.0 {
            body.pose.rotation * solid.normal(&ray.seen_from(&body.pose), distance)
        } else {
            -ray.direction
        };
        let from_inside = match solid {
            Solid::Triangle(_, facing) => (body.pose.rotation * *facing).dot(ray.direction) > 0.0,
            _ => distance == 0.0,
        };
        Some(LevelHit {
            distance,
            normal,
            from_inside,
            body: id,
            part: *part,
            solid: index,
        })
    }

    /// How far `ray` travels inside what it hit.
    pub fn thickness(&self, ray: &Ray, hit: &LevelHit) -> f32 {
        let Some(body) = self.body(hit.body) else {
            return 0.0;
        };
        let local = ray.seen_from(&body.pose);
        let entered = &body.geometry.solids[hit.solid].0;
        let Solid::Triangle(_, normal) = entered else {
            return entered
                .span(&local)
                .map_or(0.0, |span| span.leave - hit.distance);
        };
        // In a closed mesh the next triangle faces the other way, and is the far side.
        let faces_ray = |normal: &Vec3| normal.dot(local.direction) < 0.0;
        let (mut reach, mut thickness) = (f32::MAX, SHEET);
        body.along(&local, &mut reach, |index, solid, reach| {
            if let (Solid::Triangle(_, next), Some(span)) = (solid, solid.span(&local))
                && body.geometry.solids[index].1 == hit.part
                && (hit.distance + 1e-4..*reach).contains(&span.enter)
            {
                *reach = span.enter;
                thickness = if faces_ray(next) == faces_ray(normal) {
                    SHEET
                } else {
                    span.enter - hit.distance
                };
            }
        });
        thickness
    }
}
