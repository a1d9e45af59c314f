//! Shows the track of one reel in a simulation, whose actors are then replicas.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::vec;

use flank_core::envelope::FileError;

use super::{Columns, Entry, Frame, PoseReader, Posed, number_of};
use crate::actor::snapshot;
use crate::{Actor, ActorId, Command, Event, Kernel, Presence};

pub(crate) struct TrackPlayer {
    frames: Peekable<vec::IntoIter<Frame>>,
    /// The frame that it is on its way to, and how many of its ticks have run.
    frame: Frame,
    played: u32,
    poses: PoseReader,
    /// By their numbers, each with its pose in the frame before. One that has left stays, for its last events.
    actors: BTreeMap<u32, (ActorId, Option<Posed>)>,
}

impl TrackPlayer {
    pub fn new(bytes: &[u8], columns: &Columns) -> Result<Self, FileError> {
        Ok(Self {
            frames: Frame::read_all(bytes)?.into_iter().peekable(),
            frame: Frame::default(),
            played: 0,
            poses: PoseReader::new(columns),
            actors: BTreeMap::new(),
        })
    }

    /// Begins in a simulation that has just loaded the keyframe.
    pub fn begin(&mut self, sim: &mut Kernel) {
        sim.as_spectator(|sim| {
            for id in sim.actors().map(|(id, ..)| id).collect::<Vec<_>>() {
                sim.remake_actor(id, Actor::become_replica);
            }
            self.play(sim)
        });
    }

    /// Runs a tick. Movers and what is in the air go on by themselves, as on a client.
    pub fn step(&mut self, sim: &mut Kernel) {
        sim.as_spectator(|sim| {
            while sim.advance(None).is_some() {}
            self.play(sim)
        });
    }

    fn play(&mut self, sim: &mut Kernel) -> Vec<Event> {
        if self.played >= self.frame.ticks {
            for (number, (_, before)) in &mut self.actors {
                *before = self.poses.get(*number);
            }
            self.frame = self.frames.next().unwrap_or_default();
            self.poses.read(&self.frame);
            self.played = 0;
        }
        self.played += 1;
        let mut events = Vec::new();
        if self.played >= self.frame.ticks {
            for entry in std::mem::take(&mut self.frame).entries() {
                self.take(sim, entry, &mut events);
            }
            // A recording's last frame has what came after its last tick.
            while let Some(frame) = self.frames.next_if(|frame| frame.ticks == 0) {
                self.poses.read(&frame);
                for entry in frame.entries() {
                    self.take(sim, entry, &mut events);
                }
            }
        }
        self.pose(sim);
        events
    }

    fn pose(&self, sim: &mut Kernel) {
        let share = snapshot::share(self.played as f32, self.frame.ticks as f32);
        for (number, (id, before)) in &self.actors {
            let Some((actor, after)) = sim.actor_mut(*id).zip(self.poses.get(*number)) else {
                continue;
            };
            match before.filter(|_| share < 1.0) {
                Some(before) => actor.show_next(
                    before.figure_toward(&after, share),
                    &before.words,
                    before.presence,
                ),
                None => {
                    actor.show_next(snapshot::figure(&after.words), &after.words, after.presence)
                }
            }
        }
    }

    fn actor<'a>(&self, sim: &'a mut Kernel, number: u32) -> Option<&'a mut Actor> {
        sim.actor_mut(self.actors.get(&number)?.0)
    }

    /// What today's rules refuse is left out, and the next keyframe makes up for it.
    fn take(&mut self, sim: &mut Kernel, entry: Entry, events: &mut Vec<Event>) {
        match entry {
            Entry::Actor(number, key, definition) => {
                let id = match definition {
                    Some(definition) => sim.enlist(key, definition),
                    None => sim.actor_id(&key),
                };
                if let Some(id) = id.filter(|_| !self.actors.contains_key(&number)) {
                    sim.remake_actor(id, Actor::become_replica);
                    self.actors.insert(number, (id, None));
                }
            }
            Entry::Left(number) => {
                let key = self
                    .actors
                    .get(&number)
                    .and_then(|(id, _)| sim.actor_key(*id));
                if let Some(key) = key.cloned() {
                    let _ = sim.apply(Command::Despawn(key));
                }
            }
            Entry::Details(number, details) => {
                if let Some(actor) = self.actor(sim, number) {
                    let _ = actor.take_details(details);
                }
            }
            Entry::Components(number, bytes) => {
                if let Some(actor) = self.actor(sim, number) {
                    let _ = actor.load_components(&bytes);
                }
            }
            Entry::Mover(key, mover) => sim.set_movers(|other| (*other == key).then_some(mover)),
            Entry::PropHealth(key, health) => _ = sim.set_prop_health(&key, health),
            Entry::Plugin(name, version, bytes) => _ = sim.load_plugin(&name, version, &bytes),
            // The keyframe has these.
            Entry::Weapons(..) => {}
            Entry::Event(mut event) => {
                event.for_each_actor(|id| {
                    *id = self
                        .actors
                        .get(&number_of(*id))
                        .map(|(id, _)| *id)
                        .unwrap_or_default();
                });
                if let Event::Fired(shot) = &event
                    && let Some(shooter) = sim.actor_mut(shot.shooter)
                {
                    shooter.mimic_shot(&shot.weapon);
                }
                events.push(event);
            }
        }
    }
}

impl Posed {
    /// The figure on the way to a later pose. Where the actor has jumped there, it stays.
    pub fn figure_toward(&self, later: &Self, share: f32) -> flank_world::Figure {
        let has_walked = [self.presence, later.presence] == [Presence::Here; 2]
            && snapshot::is_continuous(&self.words, &later.words);
        let share = if has_walked { share } else { 0.0 };
        snapshot::blend(
            &snapshot::figure(&self.words),
            &snapshot::figure(&later.words),
            share,
        )
    }
}
