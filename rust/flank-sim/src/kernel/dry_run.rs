//! Playing ahead on a copy, as a preview or a rehearsal does.

use super::Kernel;
use crate::{Command, CommandError};

/// A copy of a simulation that is played ahead, while the game itself does not change.
pub struct DryRun {
    /// The copy, as far as it has been played.
    pub sim: Kernel,
    start: u64,
    most_seconds: f32,
}

impl DryRun {
    /// The copy decides for itself, even if the game is a client's or a replay's. It has no events yet, and records nothing.
    pub fn new(game: &Kernel, most_seconds: f32) -> Self {
        let mut sim = game.clone();
        sim.journal = None;
        sim.seal(false);
        if sim.is_client || sim.actors().any(|(.., actor)| actor.is_replica()) {
            sim.set_client(false);
        }
        drop(sim.drain_events());
        Self {
            start: sim.tick(),
            sim,
            most_seconds,
        }
    }

    /// Carries out a command on the copy.
    pub fn apply(&mut self, command: impl Into<Command>) -> Result<(), CommandError> {
        self.sim.apply(command.into())
    }

    /// How long it has run.
    pub fn seconds(&self) -> f32 {
        self.sim.clock().since(self.start)
    }

    /// Whether it has run for as long as it may, or for `linger` seconds past the time at which its work was done.
    pub fn is_over(&self, done_at: Option<f32>, linger: f32) -> bool {
        /// Absorbs the rounding of a tick's length.
        const SLACK: f32 = 1e-4;
        let end = done_at.map_or(self.most_seconds, |done| done + linger);
        self.seconds() + SLACK >= end.min(self.most_seconds)
    }
}
