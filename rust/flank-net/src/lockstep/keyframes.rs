//! Whole states from along a match, which keep its replay true when the rules have changed.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{CHECK_TICKS, Game, state};

/// The most states that a peer keeps. At one more, every other one goes.
const MOST_KEPT: usize = 16;
/// The ticks between two, until then.
const FIRST_GAP: u32 = 4 * CHECK_TICKS;

/// States of a match with their ticks, as a file has them. The last is the one that it ends in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keyframes(Vec<(u32, ByteBuf)>);

impl Keyframes {
    pub(super) fn of<'a, G: Game + 'a>(states: impl Iterator<Item = (u32, &'a G)>) -> Self {
        let saved = states.map(|(tick, game)| (tick, state::save(game).into()));
        Self(saved.collect())
    }

    /// The latest at or before a tick.
    pub(super) fn before(&self, tick: u32) -> Option<(u32, &[u8])> {
        let latest = self.0.iter().rfind(|(at, _)| *at <= tick);
        latest.map(|(at, state)| (*at, state.as_slice()))
    }

    pub(super) fn at(&self, tick: u32) -> Option<&[u8]> {
        let at = self.0.binary_search_by_key(&tick, |(tick, _)| *tick);
        at.ok().map(|at| self.0[at].1.as_slice())
    }
}

/// Evenly spaced states of the match so far. They are checkpoints that are done with, so keeping one copies nothing.
pub(super) struct PastStates<G> {
    states: Vec<(u32, G)>,
    gap: u32,
}

impl<G> Default for PastStates<G> {
    fn default() -> Self {
        Self {
            states: Vec::new(),
            gap: FIRST_GAP,
        }
    }
}

impl<G> PastStates<G> {
    /// Whether the state after so many ticks is one to keep.
    pub fn wants(&self, tick: u32) -> bool {
        tick.is_multiple_of(self.gap)
    }

    pub fn offer(&mut self, tick: u32, game: G) {
        if self.wants(tick) {
            self.states.push((tick, game));
        }
        if self.states.len() > MOST_KEPT {
            self.gap = self.gap.saturating_mul(2);
            self.states
                .retain(|(tick, _)| tick.is_multiple_of(self.gap));
        }
    }

    /// Forgets those of a tick that was wrong, and of later ones.
    pub fn rewind(&mut self, tick: u32) {
        self.states.retain(|(at, _)| *at < tick);
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &G)> {
        self.states.iter().map(|(tick, game)| (*tick, game))
    }
}
