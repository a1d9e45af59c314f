//! The events that some system has yet to see. They outlast a tick, so a save has them.

use flank_core::{Invalid, limits};
use serde::{Deserialize, Serialize};
use slotmap::{Key as _, KeyData};

use super::Kernel;
use crate::{ActorId, Event};

#[derive(Clone, Default)]
pub(super) struct Backlog {
    events: Vec<Event>,
    /// How many of the simulation's own list of events it has taken.
    taken: usize,
}

/// In a file, the id of an actor is its place in key order.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct SavedBacklog {
    events: Vec<Event>,
    /// How many each system has seen, by its name.
    seen: Vec<(String, usize)>,
}

impl SavedBacklog {
    pub fn check_stored(&self) -> Result<(), Invalid> {
        self.seen.iter().try_for_each(|(_, seen)| {
            limits::count("the number of seen events", *seen, 0..=self.events.len())
        })
    }
}

impl Kernel {
    #[inline]
    fn has_backlog(&self) -> bool {
        self.plugins.rows.iter().any(|row| row.seen.is_some())
    }

    /// Notes that a system has seen every event so far. Returns how many it had seen before.
    pub(crate) fn catch_up_on_events(&mut self, name: &str) -> usize {
        let count = self.fill_backlog();
        let row = self
            .plugins
            .rows
            .iter_mut()
            .find(|row| row.kind.name == name);
        row.and_then(|row| row.seen.replace(count)).unwrap_or(count)
    }

    fn untaken_events(&self) -> &[Event] {
        let is_needed = self.has_backlog() && !self.is_client;
        let untaken = self.events.get(self.backlog.taken..).filter(|_| is_needed);
        untaken.unwrap_or_default()
    }

    /// Adds the latest events. Returns how many it then has.
    pub(super) fn fill_backlog(&mut self) -> usize {
        let mut events = std::mem::take(&mut self.backlog.events);
        events.extend_from_slice(self.untaken_events());
        self.backlog = Backlog {
            events,
            taken: self.events.len(),
        };
        self.backlog.events.len()
    }

    pub(crate) fn backlog_from(&self, seen: usize) -> &[Event] {
        self.backlog.events.get(seen..).unwrap_or_default()
    }

    /// Forgets what every system has seen.
    pub(super) fn trim_backlog(&mut self) {
        let least = self.plugins.rows.iter().filter_map(|row| row.seen).min();
        let least = least.unwrap_or(self.backlog.events.len());
        self.backlog.events.drain(..least);
        let rows = self.plugins.rows.iter_mut();
        rows.filter_map(|row| row.seen.as_mut())
            .for_each(|seen| *seen -= least);
    }

    /// Empties the list of events, which the systems still get to see.
    #[inline]
    pub(super) fn hand_out_events(&mut self) -> std::vec::Drain<'_, Event> {
        if self.has_backlog() {
            self.fill_backlog();
        }
        self.note_events();
        self.backlog.taken = 0;
        self.events.drain(..)
    }

    pub(super) fn save_backlog(&self) -> SavedBacklog {
        let mut events = [&self.backlog.events, self.untaken_events()].concat();
        for event in &mut events {
            event.for_each_actor(|id| {
                let place = self.actors.place(*id);
                *id = place.map_or(ActorId::null(), |place| {
                    KeyData::from_ffi(place as u64).into()
                });
            });
        }
        let rows = self.plugins.rows.iter();
        SavedBacklog {
            events,
            seen: rows
                .filter_map(|row| Some((row.kind.name.into(), row.seen?)))
                .collect(),
        }
    }

    /// `actors` are those of the save, in its order.
    pub(super) fn take_backlog(&mut self, saved: SavedBacklog, actors: &[ActorId]) {
        let SavedBacklog { mut events, seen } = saved;
        for event in &mut events {
            event.for_each_actor(|id| {
                let place = id.data().as_ffi() as u32 as usize;
                *id = actors.get(place).copied().unwrap_or_default();
            });
        }
        for row in self
            .plugins
            .rows
            .iter_mut()
            .filter(|row| row.seen.is_some())
        {
            let own = seen.iter().find(|(name, _)| name == row.kind.name);
            row.seen = Some(own.map_or(events.len(), |(_, seen)| *seen));
        }
        self.events.clear();
        self.backlog = Backlog { events, taken: 0 };
    }
}
