//! Where actors were in the last ticks, so that a shot meets them as a distant shooter saw them.

use std::collections::VecDeque;

use flank_core::{Invalid, Keyed, limits};
use flank_net::View;
use flank_world::{Figure, Ray};
use serde::{Deserialize, Serialize};
use wide::f32x4;

use super::Kernel;
use super::sights::Victim;
use crate::actor::snapshot;
use crate::intent::Delays;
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
    /// Whether any actor was fixed to a mover. Those have no entry.
    has_riders: bool,
    /// The x, z and reach of each entry, packed for a quick search.
    #[serde(skip)]
    circles: Vec<[f32x4; 3]>,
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
        self.circles.extend(self.entries.chunks(4).map(|four| {
            let lanes = |pick: fn(&Entry) -> f32| {
                f32x4::from(std::array::from_fn::<_, 4, _>(|lane| {
                    four.get(lane).map_or(-1.0, pick)
                }))
            };
            [
                lanes(|entry| entry.figure.feet.x),
                lanes(|entry| entry.figure.feet.z),
                lanes(|entry| entry.reach),
            ]
        }));
    }
}

/// The latest frame first. It is state, since shots depend on it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct History(VecDeque<Frame>);

impl History {
    pub fn has_riders(&self) -> bool {
        self.0.front().is_some_and(|frame| frame.has_riders)
    }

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
        limits::count("the length of the history", self.0.len(), 0..=1252)?;
        let mut figures = self
            .0
            .iter()
            .flat_map(|frame| &frame.entries)
            .map(|entry| entry.figure);
        figures.try_for_each(|figure| limits::range("a past posture", figure.posture, 0.0..=2.0))
    }
}

impl Kernel {
    pub(super) fn record_history(&mut self) {
        let limit = self.settings.rewind_ticks();
        let frames = &mut self.history.0;
        if limit == 0.0 || self.is_client {
            return frames.clear();
        }
        let length =
            (limit + View::GAP * self.settings.tick_rate.per_second() as f32).ceil() as usize;
        frames.truncate(length + 1);
        let mut frame = (frames.len() > length)
            .then(|| frames.pop_back())
            .flatten()
            .unwrap_or_default();
        frame.entries.clear();
        frame.has_riders = false;
        for (id, key, actor) in self.actors.iter().filter(|(.., actor)| actor.is_alive()) {
            if actor.mount().is_some() {
                frame.has_riders = true;
                continue;
            }
            let mut entry = Entry {
                who: key.digest(),
                stretch: actor.stretch(),
                figure: snapshot::quantized(&actor.figure()),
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

    /// Where a player with these delays saw an actor, `ticks` ago. `None` says that the history lacks the actor.
    fn past_figure(&self, id: ActorId, delays: Delays, ticks: usize) -> Option<(Figure, u32)> {
        let (older, newer, delay) = self.span(delays).filter(|_| delays.others > 0.0)?;
        let entries = &self.history.0.get(newer + ticks)?.entries;
        let entry = entries.iter().find(|entry| entry.id == id)?;
        let before = self.history.0.get(older + ticks);
        let before = before
            .and_then(|frame| frame.find(0, entry))
            .unwrap_or(entry);
        let share = snapshot::share(older as f32 - delay, (older - newer) as f32);
        let figure = snapshot::blend(&before.figure, &entry.figure, share);
        Some((figure, entry.stretch))
    }

    /// The figure of an actor as a player with these delays saw it. `None` if it is no target, or was teleported since.
    #[doc(hidden)]
    pub fn figure_as_seen(&self, id: ActorId, delays: Delays) -> Option<Figure> {
        let actor = self.actor(id).filter(|actor| actor.is_target())?;
        match self.past_figure(id, delays, 0) {
            Some((figure, stretch)) => (stretch == actor.stretch()).then_some(figure),
            None => Some(actor.figure_before(delays.own)),
        }
    }

    /// The actors near the line of a shot, as it met them `ticks` ago.
    pub(crate) fn figures_near(
        &self,
        shot: &crate::Shot,
        delays: Delays,
        ticks: usize,
    ) -> impl Iterator<Item = (ActorId, Figure)> {
        let past = move |id| Some(self.past_figure(id, delays, ticks)?.0);
        let others = self
            .actors
            .iter()
            .filter(|(id, _, actor)| *id != shot.shooter && actor.is_target());
        let figures = others.filter_map(move |(id, _, actor)| {
            let figure = past(id).or_else(|| actor.is_alive().then(|| actor.figure_before(1.0)))?;
            let along = (figure.feet - shot.origin).dot(shot.direction).max(0.0);
            ((shot.origin + shot.direction * along).distance(figure.feet) < actor.extent() + 1.0)
                .then_some((id, figure))
        });
        figures.take(4)
    }

    /// The two frames that a player's picture was blended from, older first, and its delay. A span that
    /// no honest client could have is passed over.
    fn span(&self, delays: Delays) -> Option<(usize, usize, f32)> {
        let last = self.history.0.len().checked_sub(1)?;
        let rate = self.settings.tick_rate.per_second() as f32;
        let delay = delays
            .others
            .min(self.settings.rewind_ticks())
            .min(last as f32);
        let [older, newer] = delays.span.map(f32::from);
        let is_sound = delay == delays.others
            && (delay..=last as f32).contains(&older)
            && (0.0..=View::GAP * rate).contains(&(older - newer))
            && newer - delay <= View::OVERRUN * rate;
        Some(if is_sound {
            (older as usize, newer as usize, delay)
        } else {
            ((delay as usize + 1).min(last), delay as usize, delay)
        })
    }

    /// The first actor that a ray meets as a player with these delays saw them, or as far back as is
    /// allowed. The outer `None` says that there is no history to look in.
    ///
    /// One who has respawned or been teleported since is met nowhere: the shooter never saw them
    /// where they are, and they have left where they were.
    pub(super) fn first_past_actor(
        &self,
        may_hit: impl Fn(ActorId, &Actor) -> bool,
        ray: &Ray,
        mut reach: f32,
        delays: Delays,
    ) -> Option<Option<Victim>> {
        let (older, newer, delay) = self.span(delays)?;
        let share = snapshot::share(older as f32 - delay, (older - newer) as f32);
        // The reach of an entry covers its own tick, and nothing further.
        let is_within_a_tick = older - newer <= 1 && share <= 1.0;
        let older = &self.history.0[older];
        let newer = &self.history.0[newer];
        let origin = ray.at(0.0);
        let direction = ray.direction();
        let mut first = None;
        // Seen from above, most are clear of the ray. That says nothing of where they were over a tick before.
        let near = newer
            .circles
            .iter()
            .enumerate()
            .flat_map(|(block, &[x, z, radius])| {
                let aside = ((x - origin.x) * direction.z - (z - origin.z) * direction.x).abs();
                let mut lanes = if is_within_a_tick {
                    aside.simd_le(radius).to_bitmask()
                } else {
                    15
                };
                std::iter::from_fn(move || {
                    let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize)?;
                    lanes &= lanes - 1;
                    Some(block * 4 + lane)
                })
            });
        for (place, entry) in near.filter_map(|place| Some((place, newer.entries.get(place)?))) {
            let radius = entry.reach;

            let figure = older.find(place, entry).map_or(entry.figure, |before| {
                snapshot::blend(&before.figure, &entry.figure, share)
            });
            let along = (figure.feet - origin).dot(direction).clamp(0.0, reach);
            if ray.at(along).distance_squared(figure.feet) > radius * radius {
                continue;
            }
            let Some(actor) = self
                .actors
                .get(entry.id)
                .filter(|actor| may_hit(entry.id, actor) && actor.stretch() == entry.stretch)
            else {
                continue;
            };

            if let Some((distance, normal, zone)) = actor.cast(ray, reach, &figure) {
                (reach, first) = (distance, Some((entry.id, distance, normal, zone)));
            }
        }
        Some(first)
    }
}
