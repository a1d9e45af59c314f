//! A client's two clocks: its own ticks run ahead of the server's, and its view of the others behind.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::Frame;
use crate::clock::Steered;

/// The most seconds that inputs wait on the server, and snapshots on the client, to ride out jitter and loss.
const INPUT_BUFFER: f64 = 0.067;
const VIEW_BUFFER: f64 = 0.1;

/// A moment in the server's past, and the two snapshots that show it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// In ticks, and a whole number of 256ths. It is past `newer` while snapshots are overdue.
    pub time: f64,
    /// The tick of the snapshot before it.
    pub older: u64,
    /// The tick of the snapshot after it.
    pub newer: u64,
}

impl View {
    /// The most seconds between the two snapshots.
    pub const GAP: f32 = 0.25;
    /// The most seconds that movement is carried on past the newer one.
    pub const OVERRUN: f32 = 0.1;

    pub(super) fn among(frames: &BTreeMap<u64, Frame>, time: f64, rate: u32) -> Option<Self> {
        let [gap, overrun] =
            [Self::GAP, Self::OVERRUN].map(|seconds| (seconds * rate as f32) as u64);
        let time = (time * 256.0).round() / 256.0;
        let last = *frames.keys().next_back()?;
        let newer = frames
            .range(time.ceil() as u64..)
            .next()
            .map_or(last, |(tick, _)| *tick);
        let older = frames
            .range(newer.saturating_sub(gap)..newer)
            .next_back()
            .map_or(newer, |(tick, _)| *tick);
        Some(Self {
            time: time.clamp(older as f64, (newer + overrun) as f64),
            older,
            newer,
        })
    }
}

pub(super) struct Pace {
    rate: f64,
    now: Duration,
    ahead: Steered,
    /// Its offset is subtracted, so that for both clocks a higher measurement is a worse one.
    behind: Steered,
    /// The view never runs backward by a little.
    view: f64,
}

impl Pace {
    pub fn new(rate: u32, now: Duration) -> Self {
        Self {
            rate: rate.into(),
            now,
            // A late input costs a correction, and a late snapshot only a guess.
            ahead: Steered::new(rate, 0.999, 20.0),
            behind: Steered::new(rate, 0.97, 5.0),
            view: 0.0,
        }
    }

    fn ticks(&self, now: Duration) -> f64 {
        now.as_secs_f64() * self.rate
    }

    /// An input that was made at this offset reached the server `margin` ticks early.
    pub fn hear_margin(&mut self, offset: f64, margin: i32) {
        self.ahead.measure(offset - f64::from(margin));
    }

    /// A snapshot is the newest. Until now, the view could not pass the one `before` it.
    pub fn hear_snapshot(
        &mut self,
        before: Option<u64>,
        tick: u64,
        now: Duration,
        round_trip: f32,
    ) {
        let ticks = self.ticks(now);
        match before.filter(|before| ((tick - before) as f64) < 0.5 * self.rate) {
            Some(before) => self.behind.measure(ticks - before as f64),
            None => self.behind.restart(ticks - tick as f64 + 2.0),
        }
        if before.is_none() {
            self.start_ahead(now, tick, round_trip);
        }
    }

    fn start_ahead(&mut self, now: Duration, tick: u64, round_trip: f32) {
        self.ahead
            .restart(tick as f64 + f64::from(round_trip) * self.rate + 3.0 - self.ticks(now));
    }

    /// Returns whether the local clock had stood still, so that both clocks started again.
    pub fn update(&mut self, now: Duration, newest: u64, round_trip: f32, reach: f64) -> bool {
        let seconds = now.saturating_sub(self.now).as_secs_f64().min(0.1);
        self.now = self.now.max(now);
        // Shorter buffers are better than a view that the server cannot go back to.
        let behind = self.behind.level();
        let reach = if reach > 0.0 { reach - 0.5 } else { f64::MAX };
        if let Some((usual, spread)) = self.ahead.level() {
            let spare = reach - usual - behind.map_or(self.behind.offset, |(usual, _)| usual) - 1.0;
            // While most inputs come late, there is no time to close the gap gently.
            if self.ahead.offset < usual - 1.0 {
                self.ahead.offset = usual + 1.0;
            }
            self.ahead.steer(
                usual
                    + spread
                        .min(INPUT_BUFFER * self.rate)
                        .min(spare.max(spread / 3.0))
                        .max(1.0),
                seconds,
            );
        }
        let was_overtaken = self.present() + 1.0 < newest as f64;
        if was_overtaken {
            self.start_ahead(now, newest, round_trip);
            self.behind.restart(self.ticks(now) - newest as f64 + 2.0);
        }
        if let Some((usual, spread)) = behind.filter(|_| !was_overtaken) {
            let most =
                (reach - self.ahead.offset - usual).clamp(0.5, (VIEW_BUFFER * self.rate).max(1.0));
            self.behind
                .steer(usual + (spread + 0.5).clamp(0.5, most), seconds);
        }
        let view = self.ticks(self.now) - self.behind.offset;
        self.view = if self.view - view > 0.5 * self.rate {
            view
        } else {
            self.view.max(view)
        };
        was_overtaken
    }

    pub fn offset(&self) -> f64 {
        self.ahead.offset
    }

    pub fn present(&self) -> f64 {
        self.ticks(self.now) + self.ahead.offset
    }

    pub fn view(&self) -> f64 {
        self.view
    }
}
