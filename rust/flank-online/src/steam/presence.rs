//! Rich presence. The friends list shows only a token, so one is set that stands for the game's status.

use std::collections::BTreeSet;

use super::{Api, Call, DISPLAY_KEY, PRESENCE_KEYS, Reply, STATUS_KEY, STATUS_TOKEN};
use crate::Problem;

/// The keys that the game has set.
#[derive(Clone, Default)]
pub struct Presence(BTreeSet<String>);

impl Presence {
    /// The game's own token comes first, and so does its last key.
    fn shows_status(&self) -> bool {
        self.0.contains(STATUS_KEY) && !self.0.contains(DISPLAY_KEY) && self.0.len() < PRESENCE_KEYS
    }

    pub fn set(&mut self, api: &mut dyn Api, key: String, value: String) -> Result<Reply, Problem> {
        let mut after = self.clone();
        if value.is_empty() {
            after.0.remove(&key);
        } else {
            after.0.insert(key.clone());
        }
        if self.shows_status() && !after.shows_status() {
            api.call(Call::Presence(DISPLAY_KEY.into(), String::new()))?;
        }
        api.call(Call::Presence(key, value))?;
        *self = after;
        if self.shows_status() {
            api.call(Call::Presence(DISPLAY_KEY.into(), STATUS_TOKEN.into()))?;
        }
        Ok(Reply::Done)
    }
}
