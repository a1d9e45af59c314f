//! What can be seen of a simulation at one tick.

use flank_core::Keyed;
use flank_stealth::{Affairs, Fixtures, Throng};
use flank_tactics::Party;

use super::props::Props;
use super::stealth::ThrongId;
use super::{Movers, Sim};
use crate::{Actor, ActorId};

/// The state without the level, the caches and the history.
#[derive(Clone)]
pub(crate) struct Frame {
    tick: u64,
    actors: Keyed<ActorId, Actor>,
    movers: Movers,
    props: Props,
    fixtures: Fixtures,
    affairs: Affairs,
    throngs: Keyed<ThrongId, Throng>,
    party: Party,
    works: super::Works,
    riding: super::riding::Riding,
}

impl Sim {
    pub(crate) fn frame(&self) -> Frame {
        Frame {
            tick: self.tick,
            actors: self.actors.clone(),
            movers: self.movers.clone(),
            props: self.props.clone(),
            fixtures: self.stealth.fixtures.clone(),
            affairs: self.stealth.affairs.clone(),
            throngs: self.stealth.throngs.clone(),
            party: self.party.clone(),
            works: self.works.clone(),
            riding: self.riding.clone(),
        }
    }

    pub(crate) fn show(&mut self, frame: &Frame) {
        let (frame, stealth) = (frame.clone(), &mut self.stealth);
        (self.tick, self.actors, self.movers, self.props, self.party) = (
            frame.tick,
            frame.actors,
            frame.movers,
            frame.props,
            frame.party,
        );
        (stealth.fixtures, stealth.affairs, stealth.throngs) =
            (frame.fixtures, frame.affairs, frame.throngs);
        self.riding = frame.riding;
        self.take_works(frame.works);
        self.scratch = Default::default();
        self.hand_out_events();
        self.place_movers();
    }
}
