//! How often a character is posed.

use crate::bridge::Sight;

/// The sphere around a character's middle that a camera has to see, in metres.
pub const RADIUS: f32 = 2.0;
/// The seconds between two poses at the distance where frames begin to be skipped. They grow with the distance.
const AT_FULL_RATE: f32 = 1.0 / 60.0;
const LONGEST_ON_SCREEN: f32 = 1.0 / 15.0;
/// Off the screen and near, its shadow may still show.
const NEAR_OFF_SCREEN: f32 = 1.0 / 15.0;
const FAR_OFF_SCREEN: f32 = 0.25;

pub struct Detail {
    pub is_on: bool,
    pub full_rate_distance: f32,
}

impl Default for Detail {
    fn default() -> Self {
        Self {
            is_on: false,
            full_rate_distance: 10.0,
        }
    }
}

impl flank::Validate for Detail {
    fn validate(&self) -> Result<(), flank::Invalid> {
        flank_core::limits::range(
            "full_rate_distance",
            self.full_rate_distance,
            1.0..=10_000.0,
        )
    }
}

#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// Seconds that have passed, from a start of its own so that characters take turns.
    clock: f64,
    /// Those of them that it has not been posed for.
    owed: f32,
    has_posed: bool,
}

impl Pace {
    pub fn starting_at(seed: i64) -> Self {
        const GOLDEN_RATIO: f64 = 0.618_033_988_75;
        Self {
            clock: (f64::from(seed as u16) * GOLDEN_RATIO).fract(),
            ..Self::default()
        }
    }

    /// Lets a frame pass. If a pose is due, returns the seconds since the last one.
    pub fn pass(&mut self, seconds: f32, sight: Sight, full_rate_distance: f32) -> Option<f32> {
        let interval = f64::from(match sight {
            Sight::OnScreen(distance) if distance > full_rate_distance => {
                (AT_FULL_RATE * distance / full_rate_distance).min(LONGEST_ON_SCREEN)
            }
            Sight::OnScreen(_) | Sight::Unknown => 0.0,
            Sight::OffScreen(distance) if distance <= full_rate_distance => NEAR_OFF_SCREEN,
            Sight::OffScreen(_) => FAR_OFF_SCREEN,
        });
        let before = self.clock;
        self.clock += f64::from(seconds);
        self.owed += seconds;
        // An interval that changes with every frame would move the turns, so on the screen it is simply waited out.
        let is_due = match sight {
            Sight::OffScreen(_) => (before / interval).floor() != (self.clock / interval).floor(),
            Sight::OnScreen(_) | Sight::Unknown => f64::from(self.owed) >= interval,
        };
        let is_first = !std::mem::replace(&mut self.has_posed, true);
        (is_due || is_first).then(|| std::mem::take(&mut self.owed))
    }
}
