//! Limits on how often something is done.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::Duration;

/// The most senders that one throttle remembers.
const ROOM: usize = 200_000;

/// Allows each sender a burst, and after that a steady rate.
pub struct Throttle<K> {
    interval: Duration,
    burst: Duration,
    /// When each will have its whole burst back. From then on it need not be remembered.
    rested: HashMap<K, Duration>,
    swept: Duration,
}

impl<K: Hash + Eq> Throttle<K> {
    pub fn new(interval: Duration, burst: u32) -> Self {
        Self {
            interval,
            burst: interval * burst,
            rested: HashMap::new(),
            swept: Duration::ZERO,
        }
    }

    pub fn allows(&mut self, sender: K, now: Duration) -> bool {
        if now >= self.swept + Duration::from_secs(1) {
            self.swept = now;
            self.rested.retain(|_, rested| *rested > now);
        }
        let known = self.rested.get(&sender).copied();
        let rested = known.unwrap_or(now).max(now) + self.interval;
        let is_allowed =
            rested <= now + self.burst && (known.is_some() || self.rested.len() < ROOM);
        if is_allowed {
            self.rested.insert(sender, rested);
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_sender_gets_its_burst_and_then_its_rate() {
        let mut throttle = Throttle::new(SECOND, 3);
        let mut allowed = |sender, now| (0..10).filter(|_| throttle.allows(sender, now)).count();
        assert_eq!([allowed(1, SECOND), allowed(2, SECOND)], [3, 3]);
        assert_eq!([allowed(1, SECOND * 2), allowed(1, SECOND * 60)], [1, 3]);
    }

    #[test]
    fn a_full_table_takes_no_stranger_until_others_have_rested() {
        let mut throttle = Throttle::new(SECOND, 3);
        assert!((0..ROOM).all(|sender| throttle.allows(sender, SECOND)));
        assert!(!throttle.allows(ROOM, SECOND) && throttle.allows(0, SECOND));
        assert!(throttle.allows(ROOM, SECOND * 2));
    }
}
