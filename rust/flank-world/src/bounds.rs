//! Axis-aligned boxes.

use glam::{Affine3A, Mat3, Vec3};

use crate::Pose;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// Contains nothing, and leaves a union as it is.
    pub const EMPTY: Self = Self {
        min: Vec3::splat(1e30),
        max: Vec3::splat(-1e30),
    };

    /// A box by its centre and half of its size.
    #[inline]
    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Self {
            min: centre - half,
            max: centre + half,
        }
    }

    pub(crate) fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| {
            all.union(Self {
                min: point,
                max: point,
            })
        })
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// Larger by `margin` on every side.
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    #[inline]
    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    #[inline]
    pub(crate) fn transformed(&self, transform: &Affine3A) -> Self {
        Self::around(
            transform.transform_point3(self.centre()),
            Mat3::from(transform.matrix3).abs() * self.half(),
        )
    }

    #[inline]
    pub(crate) fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub(crate) fn half(&self) -> Vec3 {
        (self.max - self.min) * 0.5
    }

    pub(crate) fn area(&self) -> f32 {
        let size = (self.max - self.min).max(Vec3::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    pub(crate) fn posed(&self, pose: &Pose) -> Self {
        Self::around(
            pose.to_world(self.centre()),
            Mat3::from_quat(pose.rotation).abs() * self.half(),
        )
    }
}
