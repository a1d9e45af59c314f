//! How bad a simulated link is.

use flank_core::{Invalid, Validate, check_fields};

/// Tuning of a [`Link`](crate::Link). The default delivers everything at once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    /// There and back, in seconds. Each direction takes half.
    pub round_trip: f32,
    /// Each packet takes up to this many seconds more or less, so packets can overtake each other.
    pub jitter: f32,
    /// The share of packets that are lost, in each direction.
    pub loss: f32,
    /// How many packets in a row are lost, on average. With 1 each loss is independent.
    pub burst_length: f32,
    /// The share of datagrams that arrive twice.
    pub duplicates: f32,
}

impl Conditions {
    /// No delay and no loss.
    pub const PERFECT: Self = Self {
        round_trip: 0.0,
        jitter: 0.0,
        loss: 0.0,
        burst_length: 1.0,
        duplicates: 0.0,
    };
    /// 40 ms, 6 ms of jitter and 0.2% loss.
    pub const GOOD: Self = Self {
        round_trip: 0.04,
        jitter: 0.006,
        loss: 0.002,
        ..Self::PERFECT
    };
    /// 100 ms, 15 ms of jitter and 2% loss.
    pub const AVERAGE: Self = Self {
        round_trip: 0.1,
        jitter: 0.015,
        loss: 0.02,
        burst_length: 1.5,
        duplicates: 0.002,
    };
    /// 200 ms, 30 ms of jitter and 10% loss.
    pub const POOR: Self = Self {
        round_trip: 0.2,
        jitter: 0.03,
        loss: 0.1,
        burst_length: 2.0,
        duplicates: 0.01,
    };

    /// The chance that a packet is lost, given the fate of the one before. Over time it comes to `loss`.
    pub(crate) fn loss_after(&self, was_lost: bool) -> f32 {
        let again = (1.0 - self.burst_length.recip()).max(self.loss);
        if was_lost {
            again
        } else {
            self.loss * (1.0 - again) / (1.0 - self.loss)
        }
    }
}

impl Default for Conditions {
    fn default() -> Self {
        Self::PERFECT
    }
}

impl Validate for Conditions {
    fn validate(&self) -> Result<(), Invalid> {
        check_fields!(self, 0.0..=10.0 => round_trip, jitter);
        check_fields!(self, 0.0..=0.9 => loss, duplicates);
        check_fields!(self, 1.0..=100.0 => burst_length);
        Ok(())
    }
}
