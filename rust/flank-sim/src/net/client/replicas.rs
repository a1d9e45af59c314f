//! The actors of others: their recent past, and where they are drawn.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use flank_net::{PeerId, Sample, View};

use super::{Client, ClientNotice};
use crate::actor::snapshot;
use crate::net::{Aspect, pings};
use crate::{ActorId, Kernel, Presence};

pub(super) struct Row {
    pub id: ActorId,
    pub controller: Option<PeerId>,
    /// By tick, for the last second.
    pub track: VecDeque<(u64, Arc<Sample>)>,
    /// How far it has been foreseen, while it is near.
    pub bulk: Option<super::bumps::Bulk>,
    /// The details that the actor has.
    details: Option<Arc<[u8]>>,
    /// As the game was last told.
    presence: Option<Presence>,
}

impl Row {
    pub fn new(id: ActorId) -> Self {
        Self {
            id,
            controller: None,
            track: VecDeque::new(),
            bulk: None,
            details: None,
            presence: None,
        }
    }

    pub fn enlist(&mut self, id: ActorId, controller: Option<PeerId>) {
        (self.id, self.controller, self.details, self.presence) = (id, controller, None, None);
    }

    fn add(&mut self, tick: u64, sample: &Arc<Sample>, rate: u64) {
        if let Err(place) = self.track.binary_search_by_key(&tick, |(tick, _)| *tick) {
            self.track.insert(place, (tick, sample.clone()));
        }
        let stale = self.track.partition_point(|(old, _)| old + rate < tick);
        self.track
            .drain(..stale.min(self.track.len().saturating_sub(2)));
    }

    /// This must come out as the server's history does for the same view.
    fn pose(&self, sim: &mut Kernel, view: View) -> Option<()> {
        let rate = sim.settings().tick_rate.per_second() as f32;
        let track = &self.track;
        let latest = &self.track.back()?.1.words;
        // After a jump it is shown at once where it has got to.
        let first = track
            .iter()
            .rposition(|(_, sample)| !snapshot::is_continuous(&sample.words, latest))
            .map_or(0, |place| place + 1);
        let newer = track
            .partition_point(|(tick, _)| *tick < view.newer)
            .clamp(first, track.len() - 1);
        let older = track
            .partition_point(|(tick, _)| *tick <= view.older)
            .min(newer)
            .saturating_sub(1)
            .max(first);
        let ((from, before), (to, after)) = (&track[older], &track[newer]);
        let time = view.time.min(*to as f64 + f64::from(View::OVERRUN * rate));
        let share = if view.older == view.newer {
            1.0
        } else {
            snapshot::share((time - *from as f64) as f32, (to - from) as f32)
        };
        let figure = snapshot::blend(
            &snapshot::figure(&before.words),
            &snapshot::figure(&after.words),
            share,
        );
        sim.actor_mut(self.id)?.show(
            figure,
            &after.words,
            first == 0 || track[first].0 <= view.newer,
        );
        Some(())
    }
}

#[derive(Default)]
pub(super) struct Replicas {
    /// By their numbers. The client's own actors have a row too.
    pub rows: BTreeMap<u32, Row>,
}

impl Replicas {
    pub fn has(&self, id: ActorId) -> bool {
        self.rows.values().any(|row| row.id == id)
    }

    pub fn pose(&self, sim: &mut Kernel, view: View) {
        self.rows.values().for_each(|row| _ = row.pose(sim, view));
    }
}

impl Client {
    pub(super) fn take_frames(&mut self, sim: &mut Kernel) {
        let rate = sim.settings().tick_rate.per_second().into();
        for entry in self.link.drain_frames().flat_map(|frame| &frame.entries) {
            if let Some(row) = self
                .replicas
                .rows
                .get_mut(&(entry.id >> 1))
                .filter(|_| entry.id == Aspect::Snapshot.of(entry.id >> 1))
            {
                row.add(entry.tick, &entry.sample, rate);
            }
        }
        let Some(frame) = self.link.newest() else {
            return;
        };
        for (number, row) in &mut self.replicas.rows {
            let Some(actor) = sim.actor_mut(row.id) else {
                continue;
            };
            let presence = if let Some(entry) = frame.find(Aspect::Snapshot.of(*number)) {
                row.add(entry.tick, &entry.sample, rate);
                if !actor.is_replica() {
                    actor.become_replica();
                }
                let latest = row.track.back().map_or(&entry.sample, |(_, sample)| sample);
                actor.mimic_state(&latest.words);
                if row.details.as_ref() != Some(&latest.blob)
                    && actor.read_details(&latest.blob).is_ok()
                {
                    row.details = Some(latest.blob.clone());
                }
                Presence::Here
            } else {
                row.track.clear();
                row.details = None;
                let is_own = frame.find(Aspect::Own.of(*number)).is_some();
                if !is_own && !actor.is_replica() {
                    actor.become_replica();
                }
                match frame
                    .find(pings::ENTITY)
                    .and_then(|entry| pings::find(&entry.sample.blob, *number))
                    .filter(|_| !is_own)
                {
                    Some(feet) => {
                        let mut figure = actor.figure();
                        figure.feet = feet;
                        actor.show(figure, &Default::default(), false);
                        Presence::Ping
                    }
                    None if is_own => Presence::Here,
                    None => Presence::Absent,
                }
            };
            actor.set_presence(presence);
            if row.presence.replace(presence) != Some(presence) {
                self.notices.push(ClientNotice::Presence(row.id, presence));
                row.pose(
                    sim,
                    self.view.unwrap_or(View {
                        time: 0.0,
                        older: 0,
                        newer: 0,
                    }),
                );
            }
        }
    }
}
