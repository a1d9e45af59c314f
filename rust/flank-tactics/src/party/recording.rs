//! A Showdown, kept to be watched again.

use super::{AFTERMATH_SECONDS, MOST_SECONDS};
use flank_sim::{Event, Frame, Kernel};

use crate::party::PartyQueries;

/// The state after each tick of a Showdown, and its events.
///
/// It keeps states and not inputs, so it shows what happened whatever a game's own code did meanwhile.
#[derive(Clone)]
pub struct Recording {
    frames: Vec<(Frame, Vec<Event>)>,
    /// The most frames that it will have.
    length: usize,
}

fn ticks(sim: &Kernel, seconds: f32) -> usize {
    (seconds * sim.settings().tick_rate.per_second() as f32) as usize
}

impl Recording {
    /// Starts at the trigger.
    pub fn start(sim: &Kernel) -> Self {
        Self {
            frames: vec![(sim.frame(), Vec::new())],
            length: ticks(sim, MOST_SECONDS),
        }
    }

    /// Adds the tick that has just run, unless the last order ended 2 s ago or the trigger was 30 s ago.
    pub fn add<'a>(&mut self, sim: &Kernel, events: impl IntoIterator<Item = &'a Event>) {
        if !sim.party().is_firing {
            self.length = self
                .length
                .min(self.frames.len() + ticks(sim, AFTERMATH_SECONDS));
        }
        if self.frames.len() < self.length {
            self.frames
                .push((sim.frame(), events.into_iter().cloned().collect()));
        }
    }

    /// How many ticks it has after the trigger.
    pub fn ticks(&self) -> usize {
        self.frames.len() - 1
    }

    /// Poses a copy of the recorded simulation as it was some ticks after the trigger, and returns that tick's events.
    pub fn show(&self, tick: usize, copy: &mut Kernel) -> Option<&[Event]> {
        let (frame, events) = self.frames.get(tick)?;
        copy.show(frame);
        Some(events)
    }
}
