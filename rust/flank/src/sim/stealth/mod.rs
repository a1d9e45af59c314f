//! Stealth's part of a tick. It runs last, and only where the game is decided.

mod acts;
mod bodies;
mod crowds;
mod directives;
mod gadgets;
mod guards;
mod marks;
mod noises;
mod queries;
mod watchers;
mod ways;

use flank_core::{Key, Keyed};
use flank_stealth::{
    Act, Affairs, Clock, Finding, Fixture, Fixtures, Grid, Incident, Scene, Stimulus, Subject,
    Throng,
};
use flank_world::{Carried, Navigation};

use super::Sim;
use crate::{Actor, ActorId, Event};

slotmap::new_key_type! {
    pub(crate) struct ThrongId;
}

/// The state of stealth that belongs to no actor.
#[derive(Clone, Default)]
pub(crate) struct Stealth {
    pub fixtures: Fixtures,
    pub affairs: Affairs,
    pub throngs: Keyed<ThrongId, Throng>,
    /// A cache, and no part of the state.
    pub navigation: Navigation,
}

/// Buffers that hold nothing from one tick to the next.
#[derive(Default)]
pub(super) struct Work {
    /// Whether anything takes part in stealth. `None` after a change from outside.
    pub is_needed: Option<bool>,
    /// While set, new events are heard when the part of the tick ends, and not after each command.
    pub is_in_part: bool,
    pub acts: Vec<(ActorId, Act)>,
    teams: Vec<i32>,
    subjects: Vec<Subject>,
    words: Vec<(ActorId, Stimulus)>,
    sighted: Vec<(Key, Option<ActorId>)>,
    findings: Vec<Finding>,
    carried: Vec<Carried>,
    grid: Grid,
    ranks: Vec<(u32, u32)>,
}

/// Borrows only what a scene needs, so that actors can be changed meanwhile.
macro_rules! scene {
    ($sim:expr) => {
        flank_stealth::Scene {
            level: &$sim.level,
            mask: $sim.settings.sight_mask,
            surfaces: &$sim.settings.surfaces,
            settings: &$sim.settings.stealth,
            fixtures: &$sim.stealth.fixtures,
            affairs: &$sim.stealth.affairs,
            clock: flank_stealth::Clock {
                tick: $sim.tick,
                rate: $sim.settings.tick_rate,
            },
        }
    };
}
use scene;

fn takes_part(actor: &Actor) -> bool {
    let definition = actor.definition();
    actor.covert().is_some()
        || definition.perception.is_some()
        || definition.guard.is_some()
        || definition.infiltrator.is_some()
}

impl Sim {
    pub(crate) fn clock(&self) -> Clock {
        Clock {
            tick: self.tick,
            rate: self.settings.tick_rate,
        }
    }

    pub(crate) fn stealth(&self) -> &Stealth {
        &self.stealth
    }

    pub(crate) fn stealth_mut(&mut self) -> &mut Stealth {
        &mut self.stealth
    }

    fn scene(&self) -> Scene<'_> {
        scene!(self)
    }

    fn report(&mut self, incident: Incident) {
        self.events.push(Event::Stealth(incident));
    }

    fn key_of(&self, id: ActorId) -> Key {
        self.actors.key(id).cloned().unwrap_or_else(|| "".into())
    }

    fn find_actor(&self, key: &Key) -> Option<(ActorId, &Actor)> {
        let id = self.actors.id(key)?;
        Some((id, self.actors.get(id)?))
    }

    fn has_stealth(&mut self) -> bool {
        *self.scratch.stealth.is_needed.get_or_insert_with(|| {
            self.stealth.fixtures.iter().len() > 0
                || self.stealth.affairs != Affairs::default()
                || self.actors.iter().any(|(.., actor)| takes_part(actor))
        })
    }

    pub(super) fn set_fixture(&mut self, key: Key, fixture: Option<Fixture>) {
        let throngs = &mut self.stealth.throngs;
        if !matches!(fixture, Some(Fixture::Crowd(_))) {
            throngs.remove(&key);
        } else if throngs.id(&key).is_none() {
            throngs.insert(key.clone(), Throng::default());
        }
        self.stealth.fixtures.set(key, fixture);
    }

    pub(super) fn step_stealth(&mut self) {
        self.carry_out_acts();
        if !self.has_stealth() {
            return;
        }
        self.step_devices();
        self.step_conditions();
        self.step_alarms();
        self.list_subjects();
        self.step_watchers();
        if self.has_walkers() {
            self.refresh_ways();
            self.step_guards();
            self.step_crowds();
            self.open_doors();
        }
        self.scratch.stealth.subjects.clear();
    }
}
