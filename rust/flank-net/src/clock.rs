//! A count of ticks that follows the local clock, at an offset that measurements steer.

use std::collections::VecDeque;

/// How much faster or slower than real time it runs to close a gap.
const SLEW: f64 = 0.06;
/// It jumps over a gap of more seconds than this.
const JUMP: f64 = 0.12;
/// The seconds of measurements that give the usual value.
const RECENT: f64 = 0.3;

pub(crate) struct Steered {
    rate: f64,
    /// Ticks to add to the local time.
    pub offset: f64,
    recent: VecDeque<f64>,
    /// The median of the recent measurements.
    usual: Option<f64>,
    /// How far each measurement was above the usual value of its time.
    excesses: VecDeque<f64>,
    /// The share of the excesses that the spread covers, and for how many seconds they are kept.
    share: f64,
    memory: f64,
    spread: f64,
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
    pub fn new(rate: u32, share: f64, memory: f64) -> Self {
        Self {
            share,
            memory,
            spread: 0.0,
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
        let excess = value - self.usual.unwrap_or(value);
        let dropped = self.excesses.front().copied().unwrap_or(0.0);
        push(&mut self.excesses, excess, self.memory * self.rate);
        if excess.max(dropped) >= self.spread
            || (self.excesses.len() as f64) < (self.memory * self.rate).floor()
        {
            self.spread = quantile(&self.excesses, self.share, &mut self.sorted).unwrap_or(0.0);
        }
    }

    /// Starts again at an offset, after the measurements have lost their meaning.
    pub fn restart(&mut self, offset: f64) {
        (self.offset, self.usual) = (offset, None);
        self.recent.clear();
    }

    /// The usual measurement, and how far above it nearly all of them stay.
    pub fn level(&self) -> Option<(f64, f64)> {
        self.usual.map(|usual| (usual, self.spread))
    }

    /// Moves the offset toward a target, for `seconds` of local time.
    pub fn steer(&mut self, target: f64, seconds: f64) {
        let gap = target - self.offset;
        let most = SLEW * seconds * self.rate;
        self.offset += if gap.abs() > (JUMP * self.rate).max(3.0) {
            gap
        } else {
            gap.clamp(-most, most)
        };
    }
}
