//! What a wave is made of. Spawners and the rulesets that have waves share this.

use flank_core::{Checked, Invalid, limits};
use flank_sim::ActorDefinition;
use flank_world::tuning::Sound;
use serde::{Deserialize, Serialize};

/// The most of one kind in one wave.
const MOST: u32 = 100_000;

flank_world::tuning! {
    /// One kind of enemy in a series of waves.
    WaveEntry {
        /// What each is made of.
        enemy: Checked<ActorDefinition> = Checked::default(), Sound;
        /// The first wave that has any. The first of all is 1.
        first_wave: u32 = 1, 1..=MOST;
        /// How many that wave has.
        count: u32 = 2, 0..=MOST;
        /// How many each later wave adds. With 0.5 it is one more in every other wave.
        growth: f32 = 1.0, 0.0..=1000.0;
    }
}

/// Those of a wave who have yet to come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WaveQueue {
    /// How many of each entry.
    left: Vec<u32>,
    /// The entry whose turn is next.
    next: u32,
}

impl WaveQueue {
    /// A wave, with each count scaled and then rounded up.
    pub fn new(entries: &[WaveEntry], wave: u32, scale: f32) -> Self {
        let count = |entry: &WaveEntry| {
            let later = wave.checked_sub(entry.first_wave)?;
            let count = entry
                .count
                .saturating_add((entry.growth * later as f32 + 1e-3) as u32);
            Some(((count as f32 * scale).ceil() as u32).min(MOST))
        };
        Self {
            left: entries
                .iter()
                .map(|entry| count(entry).unwrap_or(0))
                .collect(),
            next: 0,
        }
    }

    /// How many are left in all.
    pub fn remaining(&self) -> u32 {
        self.left
            .iter()
            .fold(0, |all, left| all.saturating_add(*left))
    }

    /// The index of the entry that comes next. The kinds take turns, so that a wave arrives mixed.
    pub fn pop(&mut self) -> Option<usize> {
        let count = self.left.len();
        let mut places = (0..count).map(|step| (self.next as usize + step) % count);
        let place = places.find(|place| self.left[*place] > 0)?;
        self.left[place] -= 1;
        self.next = place as u32 + 1;
        Some(place)
    }

    /// Checks one that came from a file.
    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::list("a wave", &self.left)?;
        limits::count("the next of a wave", self.next as usize, 0..=limits::LIST)
    }
}
