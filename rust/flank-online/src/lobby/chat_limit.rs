//! A limit on how fast anyone can chat.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::PlayerId;

/// Each line costs this much time, and a speaker can be this far in debt: five lines at once, then two a second.
const LINE: Duration = Duration::from_millis(500);
const DEBT: Duration = Duration::from_millis(2000);

#[derive(Default)]
pub struct ChatLimit(BTreeMap<Option<PlayerId>, Duration>);

impl ChatLimit {
    /// Whether a line may be shown, or with no speaker, sent. Lines bunch up on their way, so showing is more lenient.
    pub fn allows(&mut self, speaker: Option<PlayerId>, now: Duration) -> bool {
        self.0.retain(|_, paid| *paid > now);
        let paid = self.0.entry(speaker).or_insert(now);
        let is_allowed = *paid <= now + DEBT * (1 + u32::from(speaker.is_some()));
        *paid += LINE * u32::from(is_allowed);
        is_allowed
    }
}
