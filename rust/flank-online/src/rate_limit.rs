//! A limit on how often something happens within a sliding window of time.

use std::collections::VecDeque;
use std::time::Duration;

/// Allows `MOST` events in any `SECONDS`.
#[derive(Default)]
pub struct RateLimit<const MOST: usize, const SECONDS: u64> {
    /// The times of the latest `MOST` events, oldest first.
    latest: VecDeque<Duration>,
}

impl<const MOST: usize, const SECONDS: u64> RateLimit<MOST, SECONDS> {
    pub fn allows(&self, now: Duration) -> bool {
        self.latest.len() < MOST || now >= self.latest[0] + Duration::from_secs(SECONDS)
    }

    pub fn record(&mut self, now: Duration) {
        if self.latest.len() == MOST {
            self.latest.pop_front();
        }
        self.latest.push_back(now);
    }

    /// Records an event if it is allowed, and says whether it was.
    pub fn admit(&mut self, now: Duration) -> bool {
        let is_allowed = self.allows(now);
        if is_allowed {
            self.record(now);
        }
        is_allowed
    }
}
