//! For state that keeps the ticks at which things end, so that waiting costs nothing.

use crate::TickRate;

/// The present.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// The tick that is being run.
    pub tick: u64,
    /// Its length.
    pub rate: TickRate,
}

impl Clock {
    /// The tick at which a time will have passed.
    #[inline]
    pub fn after(self, seconds: f32) -> u64 {
        self.tick
            .saturating_add((seconds * self.rate.per_second() as f32 - 1e-3).ceil() as u64)
    }

    /// The seconds since a tick, or 0 before it.
    #[inline]
    pub fn since(self, tick: u64) -> f32 {
        self.tick.saturating_sub(tick) as f32 * self.rate.dt()
    }

    /// The seconds until a tick, or 0 after it.
    #[inline]
    pub fn until(self, tick: u64) -> f32 {
        tick.saturating_sub(self.tick) as f32 * self.rate.dt()
    }

    /// The ticks between things that happen so many times a second.
    #[inline]
    pub fn interval(self, per_second: f32) -> u64 {
        ((self.rate.per_second() as f32 / per_second + 0.5) as u64).max(1)
    }

    /// Whether it is the turn of one of many who share an interval.
    #[inline]
    pub fn is_turn(self, seat: usize, interval: u64) -> bool {
        self.tick % interval == seat as u64 % interval
    }
}
