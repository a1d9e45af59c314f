//! One actor of a recording, to show beside live play.

use std::ops::Range;

use flank_combat::WeaponDefinition;
use flank_core::envelope::FileError;
use flank_core::{Checked, Key, Name, TickRate, limits};
use flank_world::{Figure, Stance};
use glam::Vec3;

use super::track::{Columns, Entry, Frame, PoseReader, Posed, Weapons, number_of};
use crate::actor::snapshot;
use crate::{Actor, ActorId, Event, Kernel, Presence};

/// The most poses of a ghost: over four hours of moving, at 60 ticks a second.
const MOST_POSES: usize = 1 << 20;

/// A ghost at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GhostPose {
    /// Where its feet and its eye are, and where it looks.
    pub figure: Figure,
    /// In metres a second.
    pub velocity: Vec3,
    /// The stance that it has, or is changing to.
    pub stance: Stance,
    /// How far its sights are up, from 0 to 1.
    pub aim: f32,
    /// Whether it lives.
    pub is_alive: bool,
}

/// The poses of one actor, and the events of what it did itself. It plays under any rules.
///
/// [`Replay::ghost`](super::Replay::ghost) and [`Recorder::ghost`](super::Recorder::ghost) make one.
#[derive(Clone)]
pub struct Ghost {
    rate: TickRate,
    /// The ticks at which it begins and ends.
    first: u64,
    last: u64,
    /// Each holds until the next, or leads to it. With `None` the actor is not there.
    poses: Vec<(u64, Option<Posed>)>,
    events: Vec<(u64, Event)>,
    /// Each holds until the next.
    weapons: Vec<(u64, Weapons)>,
}

/// The actor of an event that a ghost repeats. None of these tells of another actor, or of a change to the level.
fn doer(event: &Event) -> Option<ActorId> {
    match event {
        Event::Fired(shot) | Event::BulletEnded(shot, _) => Some(shot.shooter),
        Event::Weapon(id, ..)
        | Event::AimChanged(id, _)
        | Event::StanceChanged(id, _)
        | Event::Footstep(id, _)
        | Event::Jumped(id, _)
        | Event::Landed(id, _)
        | Event::Died(id, _)
        | Event::Respawned(id) => Some(*id),
        _ => None,
    }
}

impl Ghost {
    pub(super) fn new(rate: TickRate) -> Self {
        Self {
            rate,
            first: 0,
            last: 0,
            poses: Vec::new(),
            events: Vec::new(),
            weapons: Vec::new(),
        }
    }

    /// Adds a reel.
    pub(super) fn read(
        &mut self,
        track: &[u8],
        columns: &Columns,
        key: &Key,
    ) -> Result<(), FileError> {
        let mut reader = PoseReader::new(columns);
        let mut number = None;
        for frame in Frame::read_all(track)? {
            let before = self.last;
            self.last = before.saturating_add(frame.ticks.into());
            reader.read(&frame);
            for entry in frame.entries() {
                match entry {
                    Entry::Actor(its, other, definition) if other == *key => {
                        number = Some(its);
                        if let Some(definition) = definition {
                            self.add_weapons(&definition.weapons);
                        }
                    }
                    Entry::Weapons(numbers, weapons)
                        if number.is_some_and(|number| numbers.contains(&number)) =>
                    {
                        self.add_weapons(&weapons);
                    }
                    Entry::Left(its) if Some(its) == number => number = None,
                    Entry::Event(event)
                        if number.is_some() && doer(&event).map(number_of) == number =>
                    {
                        self.events.push((self.last, event));
                    }
                    _ => {}
                }
            }
            let pose = number.and_then(|number| reader.get(number));
            self.add_pose(before, pose.filter(|pose| pose.presence == Presence::Here));
            limits::count(
                "the length of a ghost",
                self.poses.len().max(self.events.len() + self.weapons.len()),
                0..=MOST_POSES,
            )?;
        }
        Ok(())
    }

    fn add_weapons(&mut self, weapons: &Weapons) {
        if self.weapons.last().is_none_or(|(_, held)| held != weapons) {
            self.weapons.push((self.last, weapons.clone()));
        }
    }

    fn add_pose(&mut self, before: u64, pose: Option<Posed>) {
        match self.poses.last().copied() {
            Some((_, held)) if held == pose => return,
            // It stood still until the frame before.
            Some((since, held)) if since < before => self.poses.push((before, held)),
            Some(_) | None => {}
        }
        self.poses.push((self.last, pose));
    }

    /// Keeps only so many ticks at its end.
    pub(super) fn keep_last(&mut self, ticks: u64) {
        self.first = self.last.saturating_sub(ticks);
    }

    /// Whether the actor is never there, or it has no length.
    pub fn is_empty(&self) -> bool {
        let from = self.poses.partition_point(|(tick, _)| *tick <= self.first);
        let mut poses = self.poses[from.saturating_sub(1)..].iter();
        self.first == self.last || poses.all(|(_, pose)| pose.is_none())
    }

    /// How long it is.
    pub fn seconds(&self) -> f32 {
        (self.last - self.first) as f32 / self.rate.per_second() as f32
    }

    fn tick_at(&self, seconds: f32) -> f64 {
        self.first as f64 + f64::from(seconds) * f64::from(self.rate.per_second())
    }

    fn sample(&self, seconds: f32) -> Option<(Figure, &Posed)> {
        let time = self.tick_at(seconds.max(0.0));
        let next = self.poses.partition_point(|(tick, _)| *tick as f64 <= time);
        let (since, pose) = self.poses.get(next.checked_sub(1)?)?;
        let pose = pose.as_ref()?;
        let figure = match self.poses.get(next) {
            Some((until, Some(later))) => pose.figure_toward(
                later,
                ((time - *since as f64) / (until - since) as f64) as f32,
            ),
            Some((_, None)) | None => snapshot::figure(&pose.words),
        };
        Some((figure, pose))
    }

    /// The actor so many seconds in, or at the nearer end. With `None` it is not there, or the recording client was not told of it.
    pub fn pose_at(&self, seconds: f32) -> Option<GhostPose> {
        let (figure, pose) = self.sample(seconds)?;
        Some(GhostPose {
            figure,
            velocity: snapshot::velocity(&pose.words),
            stance: snapshot::stance(&pose.words),
            aim: snapshot::aim(&pose.words),
            is_alive: !snapshot::is_dead(&pose.words),
        })
    }

    /// The weapons that the actor had so many seconds in, as in its tuning.
    pub fn weapons_at(&self, seconds: f32) -> &[(Name, Checked<WeaponDefinition>)] {
        let time = self.tick_at(seconds.max(0.0));
        let next = (self.weapons).partition_point(|(tick, _)| *tick as f64 <= time);
        let held = self.weapons.get(next.saturating_sub(1));
        held.map_or(&[], |(_, weapons)| weapons)
    }

    /// Has an actor of a simulation that is kept for this play the ghost, from the start of some seconds to their end.
    /// The actor is a replica from then on, and the events of those seconds are in [`Kernel::drain_events`] as its own.
    /// It stands still when there are no seconds, and at the end.
    pub fn show(&self, seconds: Range<f32>, sim: &mut Kernel, id: ActorId) {
        let count_until = |seconds: f32| {
            // The end of the last tick can be a rounding short of it.
            let time = self.tick_at(seconds.max(0.0)) + 0.1;
            self.events
                .partition_point(|(tick, _)| *tick as f64 <= time)
        };
        let passed = self
            .events
            .get(count_until(seconds.start)..count_until(seconds.end));
        sim.as_spectator(|sim| {
            sim.remake_actor(id, Actor::become_replica);
            if let Some((actor, (figure, pose))) = sim.actor_mut(id).zip(self.sample(seconds.end)) {
                let words = if seconds.is_empty() || seconds.end >= self.seconds() {
                    snapshot::at_rest(&pose.words)
                } else {
                    pose.words
                };
                actor.show_next(figure, &words, Presence::Here);
            }
            let as_own = |(_, event): &(u64, Event)| {
                let mut event = event.clone();
                event.for_each_actor(|actor| *actor = id);
                event
            };
            passed.unwrap_or_default().iter().map(as_own).collect()
        });
    }
}
