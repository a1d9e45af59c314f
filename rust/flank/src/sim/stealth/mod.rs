//! Stealth's part of a tick. It runs last, and only where the game is decided.

mod acts;
mod bodies;
mod clouds;
mod crowds;
mod directives;
mod guards;
mod marks;
mod noises;
mod queries;
mod watchers;

use flank_core::{Key, Keyed};
use flank_stealth::{
    Act, Affairs, Clock, Finding, Fixture, Fixtures, Grid, Incident, Scene, Stimulus, Subject,
    Throng,
};

use super::Sim;
use crate::{Actor, ActorId, Event};
pub(super) use acts::{Object, is_machine};
pub(super) use marks::head_of;

slotmap::new_key_type! {
    pub(crate) struct ThrongId;
}

/// The state of stealth that belongs to no actor.
#[derive(Clone, Default)]
pub(crate) struct Stealth {
    pub fixtures: Fixtures,
    pub affairs: Affairs,
    pub throngs: Keyed<ThrongId, Throng>,
}

/// Buffers and caches, which are no part of the state.
#[derive(Default)]
pub(super) struct Work {
    /// Whether anything takes part in stealth. `None` after a change from outside, when `teams` and
    /// `has_guards` are out of date too.
    pub is_needed: Option<bool>,
    /// While set, new events are heard when the part of the tick ends, and not after each command.
    pub is_in_part: bool,
    pub acts: Vec<(ActorId, Act)>,
    /// The teams that watch.
    teams: Vec<i32>,
    has_guards: bool,
    /// The actors who have gear, can be revived or are occupants.
    pub geared: Vec<ActorId>,
    /// The seats of those who are down, held, busy or watched.
    notable: Vec<usize>,
    subjects: Vec<Subject>,
    words: Vec<(ActorId, Stimulus)>,
    sighted: Vec<(Key, Option<ActorId>)>,
    findings: Vec<Finding>,
    grid: Grid,
    ranks: Vec<(u32, u32)>,
    /// The points that a cloud has yet to spread from.
    flood: Vec<glam::IVec3>,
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

    pub(super) fn scene(&self) -> Scene<'_> {
        scene!(self)
    }

    pub(super) fn report(&mut self, incident: Incident) {
        self.events.push(Event::Stealth(incident));
    }

    pub(super) fn key_of(&self, id: ActorId) -> Key {
        self.actors.key(id).cloned().unwrap_or_else(|| "".into())
    }

    pub(super) fn find_actor(&self, key: &Key) -> Option<(ActorId, &Actor)> {
        let id = self.actors.id(key)?;
        Some((id, self.actors.get(id)?))
    }

    pub(super) fn has_stealth(&mut self) -> bool {
        let work = &mut self.scratch.stealth;
        *work.is_needed.get_or_insert_with(|| {
            let definitions = || self.actors.iter().map(|(.., actor)| actor.definition());
            let watchers = definitions().filter(|definition| definition.perception.is_some());
            let crowds = self
                .stealth
                .fixtures
                .iter()
                .filter_map(|(_, fixture)| match fixture {
                    Fixture::Crowd(crowd) => Some(crowd.team),
                    _ => None,
                });
            work.teams.clear();
            for team in watchers.map(|definition| definition.team).chain(crowds) {
                work.teams
                    .extend((!work.teams.contains(&team)).then_some(team));
            }
            work.geared.clear();
            let geared = self.actors.iter().filter(|(.., actor)| {
                let definition = actor.definition();
                definition.gear.is_some()
                    || definition.occupant.is_some()
                    || definition.revival.is_some()
            });
            work.geared.extend(geared.map(|(id, ..)| id));
            work.has_guards = definitions().any(|definition| definition.guard.is_some());
            self.stealth.fixtures.iter().len() > 0
                || self.stealth.affairs != Affairs::default()
                || self.actors.iter().any(|(.., actor)| takes_part(actor))
        })
    }

    fn is_watched(&self, actor: &Actor) -> bool {
        let (teams, team) = (&self.scratch.stealth.teams, actor.definition().team);
        teams
            .iter()
            .any(|watching| self.settings.is_hostile(*watching, team))
    }

    /// Finds the few actors who need more than their senses run.
    fn find_notable(&mut self) {
        let mut notable = std::mem::take(&mut self.scratch.stealth.notable);
        notable.clear();
        let is_notable = |actor: &Actor| {
            !actor.can_act()
                || actor.is_dazzled()
                || actor.master().is_some()
                || actor.dragging().is_some()
                || actor.definition().infiltrator.is_some()
                || self.is_watched(actor)
        };
        notable.extend(
            self.actors
                .iter()
                .enumerate()
                .filter(|(_, (.., actor))| is_notable(actor))
                .map(|(seat, _)| seat),
        );
        self.scratch.stealth.notable = notable;
    }

    pub(super) fn set_fixture(&mut self, key: Key, fixture: Option<Fixture>) {
        if self.slide_panel(&key, fixture.as_ref()) {
            return;
        }
        if !matches!(fixture, Some(Fixture::Container(_)))
            && matches!(self.fixture(&key), Some(Fixture::Container(_)))
        {
            self.actors.for_each(|_, _, actor| {
                if actor.hidden_in() == Some(&key) {
                    actor.covert_mut().condition.hidden_in = None;
                }
            });
        }
        let throngs = &mut self.stealth.throngs;
        if !matches!(fixture, Some(Fixture::Crowd(_))) {
            throngs.remove(&key);
        } else if throngs.id(&key).is_none() {
            throngs.insert(key.clone(), Throng::default());
        }
        let grid = self.panel(&key).map(|(panel, _)| panel.grid());
        self.stealth.fixtures.set(key.clone(), fixture);
        self.refit_rider(&key);
        self.refit_gear(&key, grid);
    }

    pub(super) fn step_stealth(&mut self) {
        self.watch_party();
        if !self.has_stealth() && !self.has_tactics() {
            return;
        }
        self.step_clouds();
        self.find_notable();
        self.step_conditions();
        self.step_alarms();
        self.list_subjects();
        self.step_watchers();
        if self.scratch.stealth.has_guards
            || self.has_tactics()
            || !self.stealth.throngs.ids().is_empty()
        {
            self.refresh_ways();
            self.step_guards();
            self.step_tactics();
            self.step_crowds();
            self.open_doors();
        }
        self.scratch.stealth.subjects.clear();
    }
}
