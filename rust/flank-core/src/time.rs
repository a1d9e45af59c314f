//! The length of a tick, and timers that count ticks down.

use serde::{Deserialize, Serialize};

use crate::{Invalid, limits};

/// Ticks per second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct TickRate(u32);

impl TickRate {
    /// Accepts 10 to 1000.
    pub fn new(per_second: u32) -> Result<Self, Invalid> {
        limits::range("tick_rate", per_second, 10..=1000).map(|()| Self(per_second))
    }

    /// Ticks per second.
    pub fn per_second(self) -> u32 {
        self.0
    }

    /// The length of a tick, in seconds.
    #[inline]
    pub fn dt(self) -> f32 {
        1.0 / self.0 as f32
    }
}

impl Default for TickRate {
    fn default() -> Self {
        Self(60)
    }
}

impl TryFrom<u32> for TickRate {
    type Error = Invalid;

    fn try_from(per_second: u32) -> Result<Self, Invalid> {
        Self::new(per_second)
    }
}

impl From<TickRate> for u32 {
    fn from(rate: TickRate) -> u32 {
        rate.0
    }
}

/// Seconds left. In the tick in which it runs out it keeps the overshoot, so that a chain of
/// timers takes the same time at every tick rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timer(f64);

impl Timer {
    /// Absorbs the rounding of tuning such as 0.1, which would otherwise cost a whole tick.
    const SLACK: f64 = 1e-5;

    /// A timer with this much left.
    pub fn new(seconds: f32) -> Self {
        Self(seconds.into())
    }

    /// Whether time is left.
    #[inline]
    pub fn is_running(self) -> bool {
        self.0 > Self::SLACK
    }

    /// Seconds left, never negative.
    pub fn left(self) -> f32 {
        if self.is_running() {
            self.0 as f32
        } else {
            0.0
        }
    }

    /// Adds time, less any overshoot.
    pub fn extend(&mut self, seconds: f32) {
        // The floor bounds the loops that catch up on a timer, whatever a file stored.
        self.0 = self.0.max(-1.0) + f64::from(seconds);
    }

    /// Advances one tick. Returns whether the timer ran out in it.
    #[inline]
    pub fn step(&mut self, rate: TickRate) -> bool {
        if !self.is_running() {
            self.0 = 0.0;
            return false;
        }
        self.0 -= 1.0 / f64::from(rate.0);
        !self.is_running()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_timers_keeps_time_at_every_rate() {
        for per_second in [30, 60, 128] {
            let rate = TickRate::new(per_second).unwrap();
            let mut timer = Timer::new(0.07);
            let mut laps = 0;
            for _ in 0..per_second * 700 + 1 {
                if timer.step(rate) {
                    laps += 1;
                    timer.extend(0.07);
                }
            }
            assert_eq!(laps, 10_000, "at {per_second}");
        }
    }
}
