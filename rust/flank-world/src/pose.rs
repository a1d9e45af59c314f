//! Positions and rotations.

use flank_core::Invalid;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// How far from the origin anything can be, in metres along each axis.
pub const EXTENT: f32 = 100_000.0;

/// Checks that a point is finite and within [`EXTENT`].
#[inline]
pub fn check_point(field: &str, point: Vec3) -> Result<(), Invalid> {
    if point.abs().cmple(Vec3::splat(EXTENT)).all() {
        return Ok(());
    }
    Err(Invalid::new(
        field,
        point,
        format!("finite, and within {EXTENT} on each axis"),
    ))
}

/// The same angle, from -180 up to 180.
#[inline]
pub fn wrap_degrees(angle: f32) -> f32 {
    if (-180.0..180.0).contains(&angle) {
        angle
    } else {
        (angle + 180.0).rem_euclid(360.0) - 180.0
    }
}

/// A turn to the left about the vertical.
#[inline]
pub fn yaw_rotation(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

/// Turns a vector to the left about the vertical.
#[inline]
pub fn turn(vector: Vec3, degrees: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    Vec3::new(
        vector.x * cos + vector.z * sin,
        vector.y,
        vector.z * cos - vector.x * sin,
    )
}

/// Where a rigid thing is, and which way it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// In metres.
    pub position: Vec3,
    /// Of unit length.
    pub rotation: Quat,
}

impl Pose {
    /// Unrotated, at a position.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self {
            position: position.into(),
            rotation: Quat::IDENTITY,
        }
    }

    /// Turned to the left by `degrees`.
    pub fn turned(self, degrees: f32) -> Self {
        Self {
            rotation: yaw_rotation(degrees) * self.rotation,
            ..self
        }
    }

    /// A local point, in the outer space.
    #[inline]
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    /// An outer point, in the local space.
    #[inline]
    pub fn to_local(&self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    /// A local pose, in the outer space.
    pub fn then(&self, local: &Pose) -> Pose {
        Pose {
            position: self.to_world(local.position),
            rotation: self.rotation * local.rotation,
        }
    }

    /// Degrees by which its -Z is turned to the left.
    pub fn yaw(&self) -> f32 {
        let back = self.rotation * Vec3::Z;
        libm::atan2f(back.x, back.z).to_degrees()
    }

    /// Checks the position and the rotation.
    pub fn validate(&self) -> Result<(), Invalid> {
        check_point("position", self.position)?;
        self.validate_rotation()
    }

    pub(crate) fn validate_rotation(&self) -> Result<(), Invalid> {
        if (self.rotation.length_squared() - 1.0).abs() < 1e-3 {
            return Ok(());
        }
        Err(Invalid::new(
            "rotation",
            self.rotation,
            "a quaternion of length 1",
        ))
    }
}
