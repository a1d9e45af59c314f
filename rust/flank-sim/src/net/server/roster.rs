//! The server's list of actors, with what each looks like to clients in this tick.

use std::sync::Arc;

use flank_core::{Catalog, Checked};
use flank_net::{PeerId, Sample};
use glam::Vec3;
use slotmap::SecondaryMap;

use super::controls::Controls;
use super::world::Post;
use crate::actor::snapshot::Words;
use crate::net::{FORECAST, TURNS, facts};
use crate::{ActorDefinition, ActorId, Kernel};

/// Tuning that nothing has used for this many seconds is withdrawn.
const TUNING_SECONDS: u64 = 10;

pub(super) struct Row {
    pub id: ActorId,
    /// What packets call it. No other actor ever gets the same.
    pub number: u32,
    /// As clients were last told.
    pub controller: Option<PeerId>,
    definition: Option<Checked<ActorDefinition>>,
    pub position: Vec3,
    /// Whether it is new, or was teleported, in this tick.
    pub has_jumped: bool,
    stretch: Option<u32>,
    pub team: i32,
    pub snapshot_sample: Arc<Sample>,
    pub own: Arc<Sample>,
    pub controls: Controls,
}

#[derive(Default)]
pub(super) struct Roster {
    /// In the order of their numbers.
    pub rows: Vec<Row>,
    numbers: SecondaryMap<ActorId, u32>,
    pub controllers: SecondaryMap<ActorId, PeerId>,
    count: u32,
    catalog: Catalog,
    bytes: Vec<u8>,
}

/// Keeps what has not changed, which lets a snapshot pass over it at a glance.
pub(super) fn refresh(sample: &mut Arc<Sample>, words: Words, blob: &[u8]) {
    let is_same = *sample.blob == *blob;
    if !is_same || sample.words != words {
        *sample = Arc::new(Sample {
            words,
            blob: if is_same {
                sample.blob.clone()
            } else {
                blob.into()
            },
        });
    }
}

impl Roster {
    pub fn number(&self, id: ActorId) -> Option<u32> {
        self.numbers.get(id).copied()
    }

    pub fn place(&self, number: u32) -> Option<usize> {
        self.rows
            .binary_search_by_key(&number, |row| row.number)
            .ok()
    }

    pub fn row(&self, id: ActorId) -> Option<&Row> {
        self.rows.get(self.place(self.number(id)?)?)
    }

    /// Lists the actors that are new, and brings every row up to date.
    pub fn enlist(
        &mut self,
        sim: &Kernel,
        post: &mut Post,
        has_joined: impl Fn(PeerId) -> bool,
        is_watched: bool,
        forecast_tick: u64,
    ) {
        for (id, ..) in sim.actors() {
            if !self.numbers.contains_key(id) {
                self.count += 1;
                self.numbers.insert(id, self.count);
                let [snapshot_sample, own] = Default::default();
                self.rows.push(Row {
                    id,
                    number: self.count,
                    controller: None,
                    definition: None,
                    position: Vec3::ZERO,
                    has_jumped: true,
                    stretch: None,
                    team: 0,
                    snapshot_sample,
                    own,
                    controls: Controls::default(),
                });
            }
        }
        let rate = sim.settings().tick_rate.per_second();
        let sweeps = post.tick.is_multiple_of(TUNING_SECONDS * u64::from(rate));
        for row in &mut self.rows {
            let Some((key, actor)) = sim.actor_key(row.id).zip(sim.actor(row.id)) else {
                continue;
            };
            let controller = self.controllers.get(row.id).copied();
            if sweeps
                || row.controller != controller
                || row.definition.as_ref() != Some(actor.definition())
            {
                let enlisted: facts::Enlisted =
                    (key.clone(), actor.definition().clone(), controller);
                self.bytes.clear();
                self.catalog.encode(&enlisted, &mut self.bytes);
                post.set(
                    "an actor",
                    (facts::ACTOR, row.number.into()),
                    Some(&self.bytes),
                );
                row.controls.pass(row.controller, controller, post.tick);
                (row.controller, row.definition) = (controller, Some(enlisted.1));
            }
            row.controls.note_look(actor);
            row.has_jumped = row.stretch.replace(actor.stretch()) != Some(actor.stretch());
            if is_watched {
                (row.position, row.team) = (actor.position(), actor.definition().team);
                self.bytes.clear();
                actor.write_details(&mut self.bytes);
                refresh(
                    &mut row.snapshot_sample,
                    actor.snapshot_words(),
                    &self.bytes,
                );
            }
            if controller.is_some_and(&has_joined) {
                self.bytes.clear();
                self.catalog.encode(actor, &mut self.bytes);
                let mut words = Words::default();
                words[TURNS..TURNS + 3].copy_from_slice(&row.controls.turns);
                words[FORECAST] = forecast_tick as i32;
                refresh(&mut row.own, words, &self.bytes);
            }
        }
        for (digest, bytes) in self.catalog.take_added() {
            post.set("an actor's tuning", (facts::TUNING, digest), Some(bytes));
        }
        if sweeps {
            self.catalog
                .sweep()
                .for_each(|digest| post.set("an actor's tuning", (facts::TUNING, digest), None));
        }
    }

    /// Takes out the actors that are gone, once their last events are written.
    pub fn strike_off(&mut self, sim: &Kernel, post: &mut Post) {
        for row in self.rows.extract_if(.., |row| sim.actor(row.id).is_none()) {
            post.set("an actor", (facts::ACTOR, row.number.into()), None);
            self.numbers.remove(row.id);
            self.controllers.remove(row.id);
        }
    }
}
