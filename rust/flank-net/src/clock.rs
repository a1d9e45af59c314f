//! A count of ticks that follows the local clock, at an offset that measurements steer.

use std::collections::VecDeque;

/// How much faster or slower than real time it runs to close a gap.
const SLEW: f64 = 0.06;
/// It jumps over a gap of more seconds than this.
const JUMP: f64 = 0.12;
/// The seconds of measurements that give the usual value, and the spread around it.
const RECENT: f64 = 0.3;
const REMEMBERED: f64 = 5.0;

pub(crate) struct Steered {
    rate: f64,
    /// Ticks to add to the local time.
    pub offset: f64,
    recent: VecDeque<f64>,
    /// The median of the recent measurements.
    usual: Option<f64>,
    /// How far each measurement was above the usual value of its time.
    excesses: VecDeque<f64>,
    sorted: Vec<f64>,
}

fn push(window: &mut VecDeque<f64>, value: f64, length: f64) {
    window.push_back(value);
    window.drain(..window.len().saturating_sub(length as usize));
}

fn quantile(window: &VecDeque<f64>, share: f64, sorted: &mut Vec<f64>) -> Option<f64> {
    let place = (window.len().checked_sub(1)? as f64 * share).round() as usize;
    sorted.clear();
    sorted.extend(window);
    Some(*sorted.select_nth_unstable_by(place, f64::total_cmp).1)
}

impl Steered {
    pub fn new(rate: u32) -> Self {
        Self {
            rate: rate.into(),
            offset: 0.0,
            recent: VecDeque::new(),
            usual: None,
            excesses: VecDeque::new(),
            sorted: Vec::new(),
        }
    }

    pub fn measure(&mut self, value: f64) {
        push(&mut self.recent, value, RECENT * self.rate);
        self.usual = quantile(&self.recent, 0.5, &mut self.sorted);
        push(
            &mut self.excesses,
            value - self.usual.unwrap_or(value),
            REMEMBERED * self.rate,
        );
    }

    /// Starts again at an offset, after the measurements have lost their meaning.
    pub fn restart(&mut self, offset: f64) {
        (self.offset, self.usual) = (offset, None);
        self.recent.clear();
    }

    /// The usual measurement, and how far above it this share of them stays.
    pub fn level(&mut self, share: f64) -> Option<(f64, f64)> {
        self.usual
            .zip(quantile(&self.excesses, share, &mut self.sorted))
    }

    /// Moves the offset toward a target, for `seconds` of local time.
    pub fn steer(&mut self, target: f64, seconds: f64) {
        let (gap, most) = (target - self.offset, SLEW * seconds * self.rate);
        self.offset += if gap.abs() > (JUMP * self.rate).max(3.0) {
            gap
        } else {
            gap.clamp(-most, most)
        };
    }
}
