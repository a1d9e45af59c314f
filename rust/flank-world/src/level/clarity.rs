//! How much can be seen along a line, through what is transparent.

use glam::Vec3;

use super::body::Face;
use super::{Body, BodyId, Level};
use crate::{Ray, Surface};

/// What touches an end of a line does not block it.
const TOUCH: f32 = 1e-3;

/// A line of sight, and what it has passed through.
struct Glance {
    ray: Ray,
    /// Negative once it is blocked.
    reach: f32,
    /// In 256ths, summed as logarithms, so that the order of the tree does not show in the result.
    loss: u32,
}

impl Glance {
    #[inline]
    fn new(from: Vec3, to: Vec3) -> Self {
        let length = from.distance(to).max(2.0 * TOUCH);
        let direction = (to - from) * length.recip();
        Self {
            ray: Ray::new(from + direction * TOUCH, direction),
            reach: length - 2.0 * TOUCH,
            loss: 0,
        }
    }

    #[inline]
    fn pass(&mut self, body: &Body, surfaces: &[Surface]) {
        if self.reach <= 0.0 {
            return;
        }
        let local = self.ray.seen_from(&body.pose);
        // A pane made of triangles is crossed twice, and counts once.
        let mut crossed = 0_u64;
        body.along(&local, &mut self.reach, |Face { part, .. }, _, reach| {
            let name = &body.definition().parts[part as usize].surface;
            let transparency = Surface::find(surfaces, name).transparency;
            if transparency <= 0.0 {
                *reach = -1.0;
            } else if crossed & (1 << (part % 64)) == 0 {
                crossed |= 1 << (part % 64);
                self.loss += (libm::log2f(transparency) * -256.0).round() as u32;
            }
        });
    }

    #[inline]
    fn clarity(&self) -> f32 {
        match self.loss {
            _ if self.reach < 0.0 => 0.0,
            0 => 1.0,
            loss => libm::exp2f(loss as f32 / -256.0),
        }
    }
}

impl Level {
    /// The share of the view along a line that the surfaces on the layers of `mask` leave.
    pub fn clarity(&self, from: Vec3, to: Vec3, mask: u32, surfaces: &[Surface]) -> f32 {
        self.clarity_among(from, to, mask, surfaces, |_| true)
    }

    /// The same, among the bodies that `counts` accepts.
    #[inline]
    pub fn clarity_among(
        &self,
        from: Vec3,
        to: Vec3,
        mask: u32,
        surfaces: &[Surface],
        counts: impl Fn(BodyId) -> bool,
    ) -> f32 {
        let mut glance = Glance::new(from, to);
        let ray = glance.ray;
        self.along(&ray, glance.reach, mask, |id, body, reach| {
            if counts(id) {
                glance.pass(body, surfaces);
                *reach = glance.reach;
            }
        });
        glance.clarity()
    }

    /// The same for three points above each other, the highest first, in one walk of the tree.
    pub fn clarities(
        &self,
        from: Vec3,
        points: [Vec3; 3],
        mask: u32,
        surfaces: &[Surface],
    ) -> [f32; 3] {
        let band = Glance::new(from, points[0].midpoint(points[2]));
        let spread = (points[0].y - points[2].y) * 0.5 + 10.0 * TOUCH;
        let mut glances: Option<[Glance; 3]> = None;
        self.along_band(
            &band.ray,
            spread,
            band.reach + TOUCH,
            mask,
            |_, body, reach| {
                let glances = glances.get_or_insert_with(|| points.map(|to| Glance::new(from, to)));
                glances
                    .iter_mut()
                    .for_each(|glance| glance.pass(body, surfaces));
                if glances.iter().all(|glance| glance.reach < 0.0) {
                    *reach = -1.0;
                }
            },
        );
        glances.map_or([1.0; 3], |glances| glances.map(|glance| glance.clarity()))
    }
}
