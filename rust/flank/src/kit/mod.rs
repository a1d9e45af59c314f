//! Sets up a test of gameplay in a few lines. See the [crate's example](crate).
//!
//! The kit is for tests, so it panics on a mistake, with the reason and the caller's line.

mod online;
mod rough;

pub use online::{Match, Player};
pub use rough::RoughLevel;

use std::ops::{Deref, Index};

use flank_ai::{Perception, WatcherQueries};
use ref_cast::RefCast;

use crate::{
    Actor, ActorDefinition, ActorId, BodyDefinition, Change, Checked, Command, Event, Hit, Intent,
    Key, Pose, Refusal, Settings, Shot, Sim, TickRate, Validate, Vec3,
};

/// A simulation, and everything that has happened in it. Index it by an id to read an actor.
#[derive(Clone)]
pub struct Scenario {
    /// The simulation, for whatever the kit has no shorthand for.
    pub sim: Sim,
    /// Every event so far. Clear it to start counting again.
    pub events: Vec<Event>,
    /// In a match, the events of commands, until the server has them.
    unreported: Option<Vec<Event>>,
}

#[track_caller]
fn sure<T, E: std::fmt::Display>(result: Result<T, E>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// Validates tuning.
#[track_caller]
pub fn checked<T: Validate>(tuning: T) -> Checked<T> {
    sure(Checked::new(tuning))
}

/// The default of some tuning, with changes.
pub fn tuned<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut tuning = T::default();
    change(&mut tuning);
    tuning
}

impl Default for Scenario {
    fn default() -> Self {
        Self::new()
    }
}

impl From<Sim> for Scenario {
    fn from(sim: Sim) -> Self {
        Self {
            sim,
            events: Vec::new(),
            unreported: None,
        }
    }
}

impl Scenario {
    /// A concrete floor at height 0, 1 km across, at 60 ticks a second.
    pub fn new() -> Self {
        Self::at_rate(60)
    }

    /// The same floor, at another tick rate.
    #[track_caller]
    pub fn at_rate(ticks_per_second: u32) -> Self {
        let tick_rate = sure(TickRate::new(ticks_per_second));
        let mut scene = Self::from(Sim::new(checked(tuned(|settings: &mut Settings| {
            settings.tick_rate = tick_rate
        }))));
        scene.wall([-500.0, -1.0, -500.0], [500.0, 0.0, 500.0], "concrete");
        scene
    }

    /// Carries out a command.
    #[track_caller]
    pub fn apply(&mut self, command: Command) {
        sure(self.sim.apply(command));
        for event in self.sim.drain_events() {
            self.unreported
                .iter_mut()
                .for_each(|events| events.push(event.clone()));
            self.events.push(event);
        }
    }

    /// Changes an actor.
    #[track_caller]
    pub fn change(&mut self, id: ActorId, change: Change) {
        self.apply(Command::Actor(self.key(id), change));
    }

    /// Changes an actor's tuning.
    #[track_caller]
    pub fn retune(&mut self, id: ActorId, change: impl FnOnce(&mut ActorDefinition)) {
        let mut definition = ActorDefinition::clone(self[id].definition());
        change(&mut definition);
        self.change(id, Change::Retune(checked(definition)));
    }

    /// The key of an actor.
    #[track_caller]
    pub fn key(&self, id: ActorId) -> Key {
        sure(
            self.sim
                .actor_key(id)
                .cloned()
                .ok_or("the actor was removed"),
        )
    }

    /// Adds a body to the level.
    #[track_caller]
    pub fn body(&mut self, body: BodyDefinition) -> Key {
        let names = (self.sim.bodies().len()..).map(|number| Key::from(format!("body{number}")));
        let key = sure(
            names
                .into_iter()
                .find(|key| self.sim.body(key).is_none())
                .ok_or("no key is left"),
        );
        self.apply(Command::SetBody(key.clone(), Some(body)));
        key
    }

    /// Adds a box between two opposite corners.
    #[track_caller]
    pub fn wall(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>, surface: &str) -> Key {
        self.body(BodyDefinition::block(from, to).made_of(surface))
    }

    /// Adds an actor who looks along -Z.
    #[track_caller]
    pub fn spawn(&mut self, definition: ActorDefinition, at: impl Into<Vec3>) -> ActorId {
        let key = self.sim.unused_key();
        self.apply(Command::Spawn(
            key.clone(),
            checked(definition),
            Pose::at(at),
        ));
        sure(self.sim.actor_id(&key).ok_or("the actor did not spawn"))
    }

    /// Adds an [`ActorDefinition::soldier`].
    #[track_caller]
    pub fn shooter(&mut self, at: impl Into<Vec3>) -> ActorId {
        self.spawn(ActorDefinition::soldier(), at)
    }

    /// Adds an actor of team 1 who stands still.
    #[track_caller]
    pub fn target(&mut self, at: impl Into<Vec3>) -> ActorId {
        self.spawn(tuned(|target: &mut ActorDefinition| target.team = 1), at)
    }

    /// The controls of an actor.
    #[track_caller]
    pub fn intent(&mut self, id: ActorId) -> &mut Intent {
        sure(self.sim.intent_mut(id).ok_or("the actor was removed"))
    }

    /// Turns an actor's look to a point.
    #[track_caller]
    pub fn aim_at(&mut self, id: ActorId, point: impl Into<Vec3>) {
        let direction = point.into() - self[id].figure().eye();
        sure(self.intent(id).look_along(direction));
    }

    /// Holds an actor's stick: `[0.0, -1.0]` is forward.
    #[track_caller]
    pub fn steer(&mut self, id: ActorId, movement: [f32; 2]) {
        sure(self.intent(id).set_movement(movement));
    }

    /// Runs ticks.
    pub fn step(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.events.extend(self.sim.step());
        }
    }

    /// Runs the nearest whole number of ticks.
    pub fn run(&mut self, seconds: f32) {
        self.step((seconds * self.sim.settings().tick_rate.per_second() as f32).round() as u32);
    }

    /// The shots that an actor has fired.
    pub fn shots(&self, id: ActorId) -> impl Iterator<Item = &Shot> {
        self.events.iter().filter_map(move |event| match event {
            Event::Fired(shot) if shot.shooter == id => Some(shot),
            _ => None,
        })
    }

    /// What an actor's bullets have hit.
    pub fn hits(&self, id: ActorId) -> impl Iterator<Item = &Hit> {
        self.events.iter().filter_map(move |event| match event {
            Event::Hit(hit) if hit.shot.shooter == id => Some(hit),
            _ => None,
        })
    }

    /// Why an actor's actions were refused.
    pub fn refusals(&self, id: ActorId) -> Vec<Refusal> {
        let reason = |event: &Event| match event {
            Event::Refused(actor, _, reason) if *actor == id => Some(*reason),
            _ => None,
        };
        self.events.iter().filter_map(reason).collect()
    }
}

impl Index<ActorId> for Scenario {
    type Output = ActorView;

    #[track_caller]
    fn index(&self, id: ActorId) -> &ActorView {
        ActorView::ref_cast(sure(self.sim.actor(id).ok_or("the actor was removed")))
    }
}

/// An actor of a [`Scenario`]. It reads as an [`Actor`].
#[derive(Debug, RefCast)]
#[repr(transparent)]
pub struct ActorView(Actor);

impl ActorView {
    /// See [`WatcherQueries::perception`]. This needs no [`prelude`](crate::prelude).
    pub fn perception(&self) -> Option<&Perception> {
        self.0.perception()
    }
}

impl Deref for ActorView {
    type Target = Actor;

    fn deref(&self) -> &Actor {
        &self.0
    }
}
