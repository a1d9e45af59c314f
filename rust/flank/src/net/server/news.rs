//! A tick's events, written once and dealt out to the clients that they concern.

use std::ops::Range;

use flank_core::{Key, envelope};
use flank_net::Batch;

use super::roster::Roster;
use crate::net::told::{Audience, Told};
use crate::{ActorId, Event, Sim};

struct Item {
    bytes: Range<usize>,
    audience: Audience,
    is_lasting: bool,
}

#[derive(Default)]
pub(super) struct News {
    /// Since the last snapshot.
    pub events: Vec<Event>,
    told: Vec<Told>,
    bytes: Vec<u8>,
    items: Vec<Item>,
    batch: Vec<u8>,
}

impl News {
    pub fn write(&mut self, sim: &Sim, roster: &Roster, traces_shots: bool) {
        let numbers = |actor: Result<ActorId, &Key>| {
            roster.number(actor.map_or_else(|key| sim.actor_id(key), Some)?)
        };
        for event in self.events.drain(..) {
            Told::add(&mut self.told, &event, &numbers);
            if let Event::Fired(shot) = &event
                && traces_shots
                && let Some(row) = roster.row(shot.shooter)
            {
                let figures = sim
                    .figures_near(shot, row.controls.seen, 1)
                    .filter_map(|(id, figure)| Some((roster.number(id)?, figure)));
                self.told
                    .push(Told::Trace(row.number, shot.number, figures.collect()));
            }
        }
        self.bytes.clear();
        self.items.clear();
        for told in self.told.drain(..) {
            let start = self.bytes.len();
            envelope::append(&told, &mut self.bytes);
            self.items.push(Item {
                bytes: start..self.bytes.len(),
                audience: told.audience(&numbers),
                is_lasting: told.is_lasting(),
            });
        }
    }

    pub fn audiences(&self) -> impl Iterator<Item = Audience> {
        self.items.iter().map(|item| item.audience)
    }

    /// The events of one client. Footsteps and noises are left out once it has `room` bytes.
    pub fn batch(&mut self, hears: impl Fn(Audience) -> bool, room: usize) -> Batch<'_> {
        self.batch.clear();
        let mut is_lasting = false;
        for is_minor in [false, true] {
            let is_due = |item: &&Item| {
                matches!(item.audience, Audience::Footstep(..) | Audience::Noise(..)) == is_minor
                    && hears(item.audience)
            };
            for item in self.items.iter().filter(is_due) {
                if !is_minor || self.batch.len() + item.bytes.len() <= room {
                    self.batch
                        .extend_from_slice(&self.bytes[item.bytes.clone()]);
                    is_lasting |= item.is_lasting;
                }
            }
        }
        Batch {
            bytes: &self.batch,
            is_lasting,
        }
    }
}
