//! How a mission was played.

use serde::{Deserialize, Serialize};

use crate::Operation;

/// The tally of a mission. It counts from the start, and stops at the end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Report {
    /// The time of play, without cutscenes. It is set at the end.
    pub seconds: f32,
    /// The enemies whom the players' team has killed.
    pub kills: u32,
    /// The enemies who have died in a trap.
    pub accidents: u32,
    /// How often a player has died or gone down.
    pub deaths: u32,
    /// How often an enemy's alarm has gone on.
    pub alarms: u32,
    /// How often the players went from unseen to seen.
    pub times_seen: u32,
    /// The bodies that were found.
    pub bodies_found: u32,
    /// The optional objectives that were done. It is set at the end.
    pub optional_done: u32,
    /// The optional objectives that there were.
    pub optional_count: u32,
    /// The highest wave that a spawner or a director has begun.
    pub waves: u32,
    /// From 1 to 5 after a success, and otherwise 0.
    pub rating: u32,
}

impl Report {
    /// One point for succeeding, and one for each of four things.
    pub(crate) fn rate(&self, operation: &Operation) -> u32 {
        let manner = if operation.is_stealthy {
            [
                self.alarms == 0 && self.times_seen == 0,
                self.bodies_found == 0,
            ]
        } else {
            [self.deaths == 0, self.deaths <= 2]
        };
        let is_quick = operation.par_seconds == 0.0 || self.seconds <= operation.par_seconds;
        let merits = manner
            .into_iter()
            .chain([is_quick, self.optional_done == self.optional_count]);
        1 + merits.map(u32::from).sum::<u32>()
    }
}
