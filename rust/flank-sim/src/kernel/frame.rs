//! What can be seen of a simulation at one tick.

use flank_core::Keyed;

use super::plugins::Plugins;
use super::props::Props;
use super::riding::Riding;
use super::{Kernel, Movers};
use crate::{Actor, ActorId, Fixtures};

/// The state without the level, the caches and the history.
#[derive(Clone)]
pub struct Frame {
    tick: u64,
    actors: Keyed<ActorId, Actor>,
    movers: Movers,
    props: Props,
    fixtures: Fixtures,
    riding: Riding,
    plugins: Plugins,
}

impl Kernel {
    /// What can be seen of it now.
    #[doc(hidden)]
    pub fn frame(&self) -> Frame {
        Frame {
            tick: self.tick,
            actors: self.actors.clone(),
            movers: self.movers.clone(),
            props: self.props.clone(),
            fixtures: self.fixtures.clone(),
            riding: self.riding.clone(),
            plugins: self.plugins.clone(),
        }
    }

    /// Poses a copy of a simulation as a frame of that has it.
    #[doc(hidden)]
    pub fn show(&mut self, frame: &Frame) {
        let frame = frame.clone();
        self.tick = frame.tick;
        self.actors = frame.actors;
        self.movers = frame.movers;
        self.props = frame.props;
        self.riding = frame.riding;
        let old_fixtures = std::mem::replace(&mut self.fixtures, frame.fixtures);
        self.take_plugins(frame.plugins, &old_fixtures);
        self.scratch = Default::default();
        self.take_backlog(Default::default(), &[]);
        self.place_movers();
    }
}
