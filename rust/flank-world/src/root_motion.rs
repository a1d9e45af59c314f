//! The path that an animation takes a character along.

use flank_core::{Checked, Invalid, TickRate, Validate, limits};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::{check_point, turn};

/// A path over the ground, baked from an animation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RootMotion {
    /// Where the feet are in the actor's space, at even steps of time. Height does not count.
    pub positions: Vec<Vec3>,
    /// The time from the first position to the last.
    pub seconds: f32,
}

impl RootMotion {
    /// A path that takes `seconds`.
    pub fn new(positions: Vec<Vec3>, seconds: f32) -> Self {
        Self { positions, seconds }
    }

    fn at(&self, time: f32) -> Vec3 {
        let last = self.positions.len() - 1;
        let place = (time / self.seconds).clamp(0.0, 1.0) * last as f32;
        let from = (place as usize).min(last - 1);
        self.positions[from].lerp(self.positions[from + 1], place - from as f32)
    }
}

impl Validate for RootMotion {
    fn validate(&self) -> Result<(), Invalid> {
        limits::count("the number of positions", self.positions.len(), 2..=4096)?;
        limits::range("seconds", self.seconds, 0.01..=60.0)?;
        self.positions
            .iter()
            .try_for_each(|position| check_point("a position", *position))
    }
}

/// A root motion under way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Playback {
    motion: Checked<RootMotion>,
    yaw: f32,
    time: f32,
}

impl Playback {
    /// Starts a path that faces `yaw` degrees to the left of -Z.
    pub fn new(motion: Checked<RootMotion>, yaw: f32) -> Self {
        Self {
            motion,
            yaw,
            time: 0.0,
        }
    }

    /// The velocity of the next tick as x and z, or `None` after the end.
    pub fn step(&mut self, rate: TickRate) -> Option<Vec2> {
        let from = Some(self.time).filter(|time| *time < self.motion.seconds - 1e-4)?;
        self.time += rate.dt();
        Some(turn(self.motion.at(self.time) - self.motion.at(from), self.yaw).xz() / rate.dt())
    }
}
