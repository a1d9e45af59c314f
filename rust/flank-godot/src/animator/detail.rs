//! How often a character is posed.

use crate::bridge::Visibility;

/// The sphere around a character's middle that a camera has to see, in metres.
pub const RADIUS: f32 = 2.0;
/// The seconds between two poses at the distance where frames begin to be skipped. They grow with the distance.
const AT_FULL_RATE: f32 = 1.0 / 60.0;
const LONGEST_ON_SCREEN: f32 = 1.0 / 15.0;
/// Off the screen and near, its shadow may still show.
const NEAR_OFF_SCREEN: f32 = 1.0 / 15.0;
const FAR_OFF_SCREEN: f32 = 0.25;

/// Feet are put on the ground up to this many times the distance where frames begin to be skipped.
const FOOTING_REACH: f32 = 3.0;

pub struct LevelOfDetail {
    pub is_on: bool,
    pub full_rate_distance: f32,
}

impl LevelOfDetail {
    pub fn shows_feet(&self, visibility: Visibility) -> bool {
        visibility.is_on_screen && visibility.distance <= self.full_rate_distance * FOOTING_REACH
    }
}

impl Default for LevelOfDetail {
    fn default() -> Self {
        Self {
            is_on: false,
            full_rate_distance: 10.0,
        }
    }
}

impl flank::Validate for LevelOfDetail {
    fn validate(&self) -> Result<(), flank::Invalid> {
        flank_core::limits::range(
            "full_rate_distance",
            self.full_rate_distance,
            1.0..=10_000.0,
        )
    }
}

#[derive(Clone, Copy, Default)]
pub struct PoseTimer {
    /// The time in seconds. Each character's starts at another value, so that they are not all posed in one frame.
    clock: f64,
    /// The seconds since the last pose.
    since_pose: f32,
    has_posed: bool,
}

impl PoseTimer {
    pub fn starting_at(seed: i64) -> Self {
        const GOLDEN_RATIO: f64 = 0.618_033_988_75;
        Self {
            clock: (f64::from(seed as u16) * GOLDEN_RATIO).fract(),
            ..Self::default()
        }
    }

    /// Lets a frame pass. If a pose is due, returns the seconds since the last one.
    pub fn advance(
        &mut self,
        seconds: f32,
        visibility: Visibility,
        full_rate_distance: f32,
    ) -> Option<f32> {
        let is_near = visibility.distance <= full_rate_distance;
        let interval = f64::from(match (visibility.is_on_screen, is_near) {
            (true, true) => 0.0,
            (true, false) => {
                (AT_FULL_RATE * visibility.distance / full_rate_distance).min(LONGEST_ON_SCREEN)
            }
            (false, true) => NEAR_OFF_SCREEN,
            (false, false) => FAR_OFF_SCREEN,
        });
        let before = self.clock;
        self.clock += f64::from(seconds);
        self.since_pose += seconds;
        // On the screen the interval changes with the distance, so it counts from the last pose and not by the clock.
        let is_due = if visibility.is_on_screen {
            f64::from(self.since_pose) >= interval
        } else {
            (before / interval).floor() != (self.clock / interval).floor()
        };
        let is_first = !std::mem::replace(&mut self.has_posed, true);
        (is_due || is_first).then(|| std::mem::take(&mut self.since_pose))
    }
}
