//! The planes that one step has met, and the nearest place that is outside them all.

use glam::Vec3;

use super::obstacle::TOUCH;

/// The most planes that one step is pushed out of.
pub(super) const PUSHES: usize = 8;

#[derive(Default)]
pub(super) struct Walls {
    normals: [Vec3; PUSHES],
    /// How far along each normal the capsule must be from where it first tried to go.
    needs: [f32; PUSHES],
    count: usize,
}

impl Walls {
    #[inline]
    pub fn normals(&self) -> &[Vec3] {
        &self.normals[..self.count]
    }

    /// Adds a plane that the capsule is `depth` inside of, at `shift` from where it first tried to
    /// go. Returns the least shift that clears every plane. Pushing out of one plane after another
    /// would overshoot in a corner, by a different amount each tick.
    pub fn push(&mut self, shift: Vec3, normal: Vec3, depth: f32) -> Vec3 {
        let need = normal.dot(shift) + depth + TOUCH;
        let least = self.least_shift(normal, need);
        if least.is_none() || self.count == PUSHES {
            self.count = 0;
        }
        (self.normals[self.count], self.needs[self.count]) = (normal, need);
        self.count += 1;
        least.unwrap_or(shift + normal * (depth + TOUCH))
    }

    /// It lies on the new plane: alone, or where that meets one or two of the others.
    fn least_shift(&self, normal: Vec3, need: f32) -> Option<Vec3> {
        let lack = |wall: usize, shift: Vec3| self.needs[wall] - self.normals[wall].dot(shift);
        let is_clear = |shift: &Vec3| (0..self.count).all(|wall| lack(wall, *shift) < TOUCH);
        let slide = |from: Vec3, along: Vec3, wall: usize| {
            let rate = along.dot(self.normals[wall]);
            (rate.abs() > 1e-5).then(|| from + along * (lack(wall, from) / rate))
        };
        let on_plane = normal * need;
        if is_clear(&on_plane) {
            return Some(on_plane);
        }
        let on_crease = |wall: usize| {
            let other = self.normals[wall];
            slide(on_plane, other - normal * normal.dot(other), wall)
        };
        let in_corner = |(first, second): (usize, usize)| {
            slide(on_crease(first)?, normal.cross(self.normals[first]), second)
        };
        let pairs = (0..self.count).flat_map(|first| (0..first).map(move |second| (first, second)));
        (0..self.count)
            .filter_map(on_crease)
            .chain(pairs.filter_map(in_corner))
            .filter(is_clear)
            .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    /// Whether they can hold a capsule up: its way down them is no steeper than a slope of this cosine.
    pub fn can_hold(&self, cos: f32) -> bool {
        self.clip(Vec3::NEG_Y).length_squared() <= 1.0 - cos * cos
    }

    /// What is left of a velocity that may enter none of the planes.
    #[inline]
    pub fn clip(&self, velocity: Vec3) -> Vec3 {
        let normals = self.normals();
        let is_free = |velocity: &Vec3| normals.iter().all(|normal| normal.dot(*velocity) >= -1e-3);
        if is_free(&velocity) {
            return velocity;
        }
        // Pushes out of one curved surface differ a little, and the last of them is the true one.
        let last = normals[self.count - 1];
        if normals.iter().all(|normal| normal.dot(last) > 0.98) {
            return velocity - last * last.dot(velocity).min(0.0);
        }
        let entered = normals.iter().filter(|normal| normal.dot(velocity) < 0.0);
        let along_one = entered.map(|normal| velocity - *normal * normal.dot(velocity));
        let along_two = normals.windows(2).map(|pair| {
            let crease = pair[0].cross(pair[1]).normalize_or_zero();
            crease * crease.dot(velocity)
        });
        along_one
            .chain(along_two)
            .find(is_free)
            .unwrap_or(Vec3::ZERO)
    }
}
