//! From the space of a solid to that of whoever asks about it.

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::Pose;
use crate::solid::Plane;

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub axes: Mat3,
    pub offset: Vec3,
    /// Whether the axes only turn. Only hulls and triangles are ever scaled or sheared.
    pub is_rigid: bool,
}

impl Frame {
    /// For a body at a pose, seen from `origin`.
    #[inline]
    pub fn new(pose: &Pose, origin: Vec3) -> Self {
        let axes = if pose.rotation == Quat::IDENTITY {
            Mat3::IDENTITY
        } else {
            Mat3::from_quat(pose.rotation)
        };
        Self {
            axes,
            offset: pose.position - origin,
            is_rigid: true,
        }
    }

    /// For a part within this frame.
    #[inline]
    pub fn then(&self, transform: &Affine3A, is_rigid: bool) -> Self {
        Self {
            axes: self.axes * Mat3::from(transform.matrix3),
            offset: self.point(transform.translation.into()),
            is_rigid,
        }
    }

    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.axes * point + self.offset
    }

    /// A mirrored triangle is wound the other way, so that it still faces outward.
    #[inline]
    pub fn triangle(&self, &[a, b, c]: &[Vec3; 3]) -> [Vec3; 3] {
        if !self.is_rigid && self.axes.determinant() < 0.0 {
            [self.point(a), self.point(c), self.point(b)]
        } else {
            [self.point(a), self.point(b), self.point(c)]
        }
    }

    pub fn plane(&self, plane: &Plane) -> Plane {
        let (normal, scale) = if self.is_rigid {
            (self.axes * plane.normal, 1.0)
        } else {
            (self.axes.inverse().transpose() * plane.normal).normalize_and_length()
        };
        Plane {
            normal,
            offset: plane.offset / scale + normal.dot(self.offset),
        }
    }
}
