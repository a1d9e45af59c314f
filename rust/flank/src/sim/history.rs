//! Where actors were in the last ticks, so that a shot meets them as a distant shooter saw them.

use std::collections::VecDeque;

use flank_core::{Invalid, Keyed, limits};
use flank_world::{Figure, Ray};
use serde::{Deserialize, Serialize};

use super::Sim;
use super::sights::Victim;
use crate::{Actor, ActorId};

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entry {
    /// The digest of the actor's key.
    who: u64,
    /// See [`Actor::stretch`].
    stretch: u32,
    figure: Figure,
    /// No hitbox was further from these feet since the tick before.
    reach: f32,
    #[serde(skip)]
    id: ActorId,
}

/// The living actors after one tick.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Frame {
    entries: Vec<Entry>,
    /// The x, z and reach of each entry, packed for a quick search.
    #[serde(skip)]
    circles: Vec<[f32; 3]>,
}

impl Frame {
    /// The same stretch of the same actor. It is at the same place in the list, unless actors came or went.
    #[inline]
    fn find(&self, place: usize, like: &Entry) -> Option<&Entry> {
        let is_same = |entry: &&Entry| entry.who == like.who && entry.stretch == like.stretch;
        self.entries
            .get(place)
            .filter(is_same)
            .or_else(|| self.entries.iter().find(is_same))
    }

    fn pack(&mut self) {
        self.circles.clear();
        self.circles.extend(
            self.entries
                .iter()
                .map(|entry| [entry.figure.feet.x, entry.figure.feet.z, entry.reach]),
        );
    }
}

/// The latest frame first. It is state, since shots depend on it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct History(VecDeque<Frame>);

impl History {
    /// Restores what a file does not hold.
    pub fn relink(&mut self, actors: &Keyed<ActorId, Actor>) {
        let mut ids: Vec<_> = actors
            .iter()
            .map(|(id, key, _)| (key.digest(), id))
            .collect();
        ids.sort_unstable();
        for frame in &mut self.0 {
            for entry in &mut frame.entries {
                entry.id = ids
                    .binary_search_by_key(&entry.who, |(who, _)| *who)
                    .map(|at| ids[at].1)
                    .unwrap_or_default();
            }
            frame.pack();
        }
    }

    /// Forgets an actor, so that another of its key does not inherit its past.
    pub fn forget(&mut self, id: ActorId) {
        for frame in &mut self.0 {
            frame.entries.retain(|entry| entry.id != id);
            frame.pack();
        }
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the length of the history", self.0.len(), 0..=1002)?;
        let mut figures = self
            .0
            .iter()
            .flat_map(|frame| &frame.entries)
            .map(|entry| entry.figure);
        figures.try_for_each(|figure| limits::range("a past posture", figure.posture, 0.0..=2.0))
    }
}

impl Sim {
    /// How many ticks back a shot can be traced.
    fn rewind_ticks(&self) -> f32 {
        self.settings.rewind_seconds * self.settings.tick_rate.per_second() as f32
    }

    pub(super) fn record_history(&mut self) {
        let (length, frames) = (self.rewind_ticks().ceil() as usize, &mut self.history.0);
        if length == 0 {
            return frames.clear();
        }
        frames.truncate(length + 1);
        let mut frame = (frames.len() > length)
            .then(|| frames.pop_back())
            .flatten()
            .unwrap_or_default();
        frame.entries.clear();
        for (id, key, actor) in self.actors.iter().filter(|(.., actor)| actor.is_alive()) {
            let mut entry = Entry {
                who: key.digest(),
                stretch: actor.stretch(),
                figure: actor.figure(),
                reach: actor.extent(),
                id,
            };
            let before = frames
                .front()
                .and_then(|last| last.find(frame.entries.len(), &entry))
                .map_or(entry.figure, |last| last.figure);
            entry.reach += entry.figure.feet.distance(before.feet)
                + entry.figure.lean.length().max(before.lean.length());
            frame.entries.push(entry);
        }
        frame.pack();
        frames.push_front(frame);
    }

    /// The first actor that a ray meets as they were `delay` ticks ago, or as far back as is
    /// allowed. The outer `None` says that there is no history to look in.
    ///
    /// One who has respawned or been teleported since is met nowhere: the shooter never saw them
    /// where they are, and they have left where they were.
    pub(super) fn first_past_actor(
        &self,
        may_hit: impl Fn(ActorId, &Actor) -> bool,
        ray: &Ray,
        mut reach: f32,
        delay: f32,
    ) -> Option<Option<Victim>> {
        let frames = &self.history.0;
        let delay = delay
            .min(self.rewind_ticks())
            .min(frames.len().checked_sub(1)? as f32);
        let (newer, older, share) = (
            &frames[delay as usize],
            frames.get(delay as usize + 1),
            delay.fract(),
        );
        let (origin, direction, mut first) = (ray.at(0.0), ray.direction(), None);
        for (place, [x, z, radius]) in newer.circles.iter().enumerate() {
            // The direction is at most 1 long over the ground, so this never overstates the gap to the line.
            if ((x - origin.x) * direction.z - (z - origin.z) * direction.x).abs() > *radius {
                continue;
            }
            let entry = &newer.entries[place];
            let along = (entry.figure.feet - origin)
                .dot(direction)
                .clamp(0.0, reach);
            if ray.at(along).distance_squared(entry.figure.feet) > radius * radius {
                continue;
            }
            let Some(actor) = self
                .actors
                .get(entry.id)
                .filter(|actor| may_hit(entry.id, actor) && actor.stretch() == entry.stretch)
            else {
                continue;
            };
            let figure = older
                .and_then(|older| older.find(place, entry))
                .map_or(entry.figure, |before| {
                    entry.figure.lerp(&before.figure, share)
                });
            if let Some((distance, normal, zone)) = actor.cast(ray, reach, &figure) {
                (reach, first) = (distance, Some((entry.id, distance, normal, zone)));
            }
        }
        Some(first)
    }
}
