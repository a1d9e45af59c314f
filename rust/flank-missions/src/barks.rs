//! Chooses which of the things that people might call out is heard. This only presents, and so is no part of the state.

use std::collections::BTreeMap;

use flank_core::Name;
use flank_core::limits::SECONDS;
use flank_world::tuning::{Any, Sound};

use crate::actions::reading_seconds;

flank_world::tuning! {
    /// Something that a guard, an enemy or a companion calls out.
    Bark {
        /// What it answers, such as `spotted` or `reloading`.
        cue: Name = Name::fixed("spotted"), Sound;
        /// The ways of saying it, which are taken in turn.
        lines: Vec<String> = Vec::new(), Sound;
        /// It cuts off one that has a lower priority, and gives way to any other.
        priority: u32 = 1, Any;
        /// How long nobody says it again.
        cooldown_seconds: f32 = 8.0, SECONDS;
    }
}

/// A bark that is to be heard.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChosenBark {
    /// Its place in the list.
    pub bark: usize,
    /// The place of its line.
    pub line: usize,
    /// How long reading that takes.
    pub seconds: f32,
}

/// Lets one bark be heard at a time.
#[derive(Clone, Debug, Default)]
pub struct BarkChooser {
    /// The priority of the one that is being heard, and when it ends.
    speaking: (u32, f64),
    /// For each that was said: how often, and when it can be said again.
    said: BTreeMap<usize, (usize, f64)>,
}

impl BarkChooser {
    /// The bark with the highest priority that answers a cue and can be said at a time, in seconds. Each comes with its place in the list.
    pub fn choose<'a>(
        &mut self,
        barks: impl Iterator<Item = (usize, &'a Bark)>,
        cue: &Name,
        now: f64,
    ) -> Option<ChosenBark> {
        let (priority, until) = self.speaking;
        let ready = barks.filter(|(at, bark)| {
            bark.cue == *cue
                && !bark.lines.is_empty()
                && (now >= until || bark.priority > priority)
                && self.said.get(at).is_none_or(|(_, ready)| now >= *ready)
        });
        let (at, bark) = ready.min_by_key(|(_, bark)| std::cmp::Reverse(bark.priority))?;
        let (count, ready) = self.said.entry(at).or_default();
        let line = *count % bark.lines.len();
        let seconds = reading_seconds(&bark.lines[line]);
        (*count, *ready) = (line + 1, now + f64::from(bark.cooldown_seconds));
        self.speaking = (bark.priority, now + f64::from(seconds));
        Some(ChosenBark {
            bark: at,
            line,
            seconds,
        })
    }

    /// Lets none be heard until a time, as while a line of the story is said.
    pub fn hush_until(&mut self, time: f64) {
        self.speaking = (u32::MAX, time);
    }
}
