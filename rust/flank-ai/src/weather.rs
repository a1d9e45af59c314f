//! Rain, fog and the time of day.

use flank_core::Clock;
use flank_core::limits::SECONDS;
use flank_sim::{CustomFixture, Noise, NoiseKind, register};
use flank_world::tuning::SHARE;

/// The hours of a day.
pub const HOURS: std::ops::RangeInclusive<f32> = 0.0..=24.0;

flank_world::tuning! {
    /// A level's rain, fog and time of day. Of several, the first counts.
    Weather {
        /// How hard it rains.
        rain: f32 = 0.0, SHARE;
        /// How thick the fog is.
        fog: f32 = 0.0, SHARE;
        /// The share of its reach that a footstep has in the heaviest rain.
        rain_footstep_scale: f32 = 0.5, SHARE;
        /// The share of its range that sight has in the heaviest fog.
        fog_sight_scale: f32 = 0.9, SHARE;
        /// The time of day in the first tick.
        start_hour: f32 = 12.0, HOURS;
        /// How long a whole day takes. With 0 the time stands still.
        day_seconds: f32 = 0.0, SECONDS;
    }
}

impl CustomFixture for Weather {
    const NAME: &'static str = "weather";
}

register!(fixture Weather);

impl Weather {
    /// What the fog does to the range of sight.
    #[inline]
    pub fn sight_scale(&self) -> f32 {
        1.0 - self.fog * (1.0 - self.fog_sight_scale)
    }

    /// A noise, as it carries in this rain.
    #[inline]
    pub fn dampen(&self, mut noise: Noise) -> Noise {
        if noise.kind == NoiseKind::Footstep {
            noise.radius *= 1.0 - self.rain * (1.0 - self.rain_footstep_scale);
        }
        noise
    }

    /// The time of day, from 0 to just under 24.
    #[inline]
    pub fn hour(&self, clock: Clock) -> f32 {
        let day_ticks = f64::from(self.day_seconds) * f64::from(clock.rate.per_second());
        let days = if day_ticks >= 1.0 {
            clock.tick as f64 / day_ticks
        } else {
            0.0
        };
        (self.start_hour + days.fract() as f32 * HOURS.end()) % HOURS.end()
    }
}
