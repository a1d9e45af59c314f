//! Waits between attempts, which double three times.

use std::time::Duration;

#[derive(Default)]
pub struct Backoff {
    attempts: u32,
    next: Duration,
}

impl Backoff {
    pub fn attempts(&self) -> u32 {
        self.attempts
    }

    pub fn is_due(&self, now: Duration) -> bool {
        now >= self.next
    }

    /// Counts an attempt, and puts off the next.
    pub fn record(&mut self, now: Duration, first_wait: Duration) {
        self.next = now + first_wait * (1 << self.attempts.min(3));
        self.attempts += 1;
    }

    pub fn give_up(&mut self) {
        self.next = Duration::MAX;
    }
}
