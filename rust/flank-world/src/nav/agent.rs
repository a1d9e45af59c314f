//! The body that a path is for.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::SIDE;
use crate::MotorDefinition;

/// The side of a cell, in radii. Half of its diagonal is under one radius, so no wall, however thin,
/// leaves room for the walker on both of its sides within one cell.
const CELL: f32 = 1.25;

/// Who a path is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    pub(super) size: Size,
    /// Whether it crouches, steps off ledges, rides lifts and follows links.
    pub(super) is_agile: bool,
}

/// What a mesh is baked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Size {
    pub radius: f32,
    pub standing: f32,
    pub crouched: f32,
    pub step: f32,
    pub slope_degrees: f32,
}

impl Agent {
    /// One who has this motor.
    #[inline]
    pub fn of(motor: &MotorDefinition) -> Self {
        // Bodies that differ by less than a centimetre share a mesh, that of the larger.
        let up = |metres: f32| ((metres * 100.0 + 0.99) as u32) as f32 / 100.0;
        let down = |metres: f32| ((metres * 100.0 + 0.01) as u32) as f32 / 100.0;
        let [standing, crouched] =
            [0.0, 1.0].map(|posture| motor.height(posture).max(2.0 * motor.radius));
        Self {
            size: Size {
                radius: up(motor.radius),
                standing: up(standing),
                crouched: up(crouched),
                step: down(motor.step_height),
                slope_degrees: motor.max_slope_degrees,
            },
            is_agile: true,
        }
    }

    /// The same body, for one who only walks upright.
    #[inline]
    pub fn only_walking(self) -> Self {
        Self {
            is_agile: false,
            ..self
        }
    }

    /// In metres.
    pub fn radius(&self) -> f32 {
        self.size.radius
    }

    /// When standing, in metres.
    pub fn height(&self) -> f32 {
        self.size.standing
    }
}

impl Default for Agent {
    fn default() -> Self {
        Self::of(&MotorDefinition::HUMAN)
    }
}

impl Size {
    /// The side of a cell, in metres.
    #[inline]
    pub fn cell(&self) -> f32 {
        self.radius * CELL
    }

    /// The side of a tile, in metres.
    #[inline]
    pub fn tile(&self) -> f32 {
        self.cell() * SIDE as f32
    }

    /// The highest ledge that it steps off.
    pub fn drop(&self) -> f32 {
        (self.standing * 0.7).max(self.step)
    }

    #[inline]
    pub fn cell_of(&self, point: Vec3) -> IVec2 {
        let scaled = point.xz() / self.cell();
        // Truncating and correcting is much quicker than `floor` from libm.
        let whole = scaled.as_ivec2();
        whole - IVec2::select(whole.as_vec2().cmpgt(scaled), IVec2::ONE, IVec2::ZERO)
    }

    #[inline]
    pub fn middle_of(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell()
    }

    pub fn motor(&self) -> MotorDefinition {
        MotorDefinition {
            radius: self.radius,
            standing_height: self.standing,
            crouched_height: self.crouched,
            step_height: self.step,
            max_slope_degrees: self.slope_degrees,
            ..MotorDefinition::HUMAN
        }
    }
}
