//! The state of stealth that belongs to no actor, and how it joins the kernel.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Deref;

use flank_ai::{Condition, ConditionQueries, KnockedOut, Perception, Scene, Subject};
use flank_combat_ai::Unclaimed;
use flank_core::{Invalid, Key, limits};
use flank_gear::Blinded;
use flank_sim::{
    Callbacks, CommandError, ENTITIES, Fixture, Fixtures, Kernel, Plugin, Scratch, Stage, TickStep,
};
use flank_world::Agent;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::alerts::Alerts;
use crate::crowd::{self, CrowdState, Finding, Grid};
use crate::{
    Container, CrowdDefinition, Directive, Guard, acts, bodies, directives, guard, net, noises,
    watchers,
};

/// Alarms, announcements and crowds.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StealthState {
    pub(crate) alerts: Alerts,
    /// The people of each crowd, by the key of its fixture.
    pub(crate) crowds: BTreeMap<Key, CrowdState>,
    #[serde(skip)]
    pub(crate) work: Scratch<Work>,
}

/// Who takes part, as of some [revision](Kernel::revision).
#[derive(Default)]
pub(crate) struct Cast {
    revision: Option<u64>,
    /// The teams that watch.
    pub teams: Vec<i32>,
    pub has_guards: bool,
}

/// Buffers and caches, which are no part of the state.
#[derive(Default)]
pub(crate) struct Work {
    pub cast: Cast,
    /// Those whom somebody watches, and the bodies that have yet to be found.
    pub subjects: Vec<Subject>,
    pub noticed: crate::looking::Noticed,
    pub findings: Vec<Finding>,
    pub grid: Grid,
    pub ranks: Vec<(u32, u32)>,
}

impl Plugin for StealthState {
    const NAME: &'static str = "stealth";
    const CALLBACKS: Callbacks = Callbacks {
        steps: &[
            TickStep::on_server(Stage::Senses, bodies::step_infiltrators),
            TickStep::on_server(Stage::Senses, watchers::step_alarms),
            TickStep::on_server(Stage::Senses, watchers::step_watchers),
            TickStep::on_server(Stage::Decisions, guard::step::step_guards),
            TickStep::on_server(Stage::AfterDecisions, crowd::step::step_crowds),
        ],
        listen: Some(noises::listen),
        handle: Some(handle),
        answer: Some(answer),
        bullet_obstacle: Some(crowd::wounds::bullet_obstacle),
        bullet_ended: Some(crowd::wounds::bullet_ended),
        check_act: Some(acts::check_act),
        act: Some(acts::act),
        fixture_changed: Some(fixture_changed),
        walkers: Some(walkers),
        publish: Some(net::publish),
        revealed: Some(net::revealed),
        receive: Some(net::receive),
        ..Callbacks::NONE
    };

    type Command = Directive;

    fn apply(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
        directives::direct(sim, directive)
    }

    fn is_local(directive: &Directive) -> bool {
        matches!(directive, Directive::PlaceEyes(..))
    }

    fn validate(&self) -> Result<(), Invalid> {
        self.alerts.check_stored()?;
        limits::count("crowds", self.crowds.len(), 0..=ENTITIES)?;
        self.crowds.iter().try_for_each(|(key, people)| {
            key.validate()?;
            people.check_stored().map_err(|error| error.within(key))
        })
    }
}

/// The world, as guards and crowds need it. It reads as a [`Scene`].
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub scene: Scene<'a>,
    pub fixtures: &'a Fixtures,
    pub alerts: &'a Alerts,
}

impl<'a> Surroundings<'a> {
    pub fn of(sim: &'a Kernel) -> Self {
        Self {
            scene: flank_ai::scene(sim),
            fixtures: &sim.fixtures,
            alerts: &sim.state::<StealthState>().alerts,
        }
    }
}

impl<'a> Deref for Surroundings<'a> {
    type Target = Scene<'a>;

    fn deref(&self) -> &Scene<'a> {
        &self.scene
    }
}

/// Brings the cast up to date. Says whether anyone watches.
pub(crate) fn has_watchers(sim: &mut Kernel) -> bool {
    let revision = Some(sim.revision());
    let cast = &mut sim.plugins.state_mut::<StealthState>().work.cast;
    if std::mem::replace(&mut cast.revision, revision) != revision {
        let definitions = || sim.actors.iter().map(|(.., actor)| actor.definition());
        let watchers = definitions().filter(|definition| definition.has::<Perception>());
        let crowds = sim
            .fixtures
            .all::<CrowdDefinition>()
            .map(|(_, crowd)| crowd.team);
        cast.teams.clear();
        for team in watchers.map(|definition| definition.team).chain(crowds) {
            if !cast.teams.contains(&team) {
                cast.teams.push(team);
            }
        }
        cast.has_guards = definitions().any(|definition| definition.has::<Guard>());
    }
    !cast.teams.is_empty()
}

/// A guard who is knocked out forgets his duty, one who is blinded is stunned too, and gas and blasts reach crowds.
fn handle(sim: &mut Kernel, message: &dyn Any) {
    if let Some(KnockedOut(id)) = message.downcast_ref() {
        guard::step::stand_down(sim, &sim.key_of(*id));
    } else if let Some(Blinded { actor, until }) = message.downcast_ref() {
        if let Some(guard) = sim
            .actors
            .get_mut(*actor)
            .filter(|actor| actor.definition().has::<Guard>())
        {
            guard.component_mut::<Condition>().hold_until(*until);
        }
    } else if let Some(sedation) = message.downcast_ref() {
        crowd::step::sedate(sim, sedation);
    } else if let Some(blast) = message.downcast_ref() {
        crowd::wounds::blast(sim, blast);
    }
}

/// A guard decides for himself when to fight.
fn answer(sim: &Kernel, question: &mut dyn Any) {
    if let Some(Unclaimed(fighters)) = question.downcast_mut() {
        fighters.retain(|id| {
            sim.actor(*id)
                .is_some_and(|it| !it.definition().has::<Guard>())
        });
    }
}

fn fixture_changed(sim: &mut Kernel, key: &Key, old: Option<&Fixture>) {
    if old.is_some_and(Fixture::is::<Container>) && sim.fixtures.find::<Container>(key).is_none() {
        sim.actors.for_each(|_, _, actor| {
            if actor.hidden_in() == Some(key) {
                actor.component_mut::<Condition>().hidden_in = None;
            }
        });
    }
    let crowds = &mut sim.plugins.state_mut::<StealthState>().crowds;
    if sim.fixtures.find::<CrowdDefinition>(key).is_some() {
        crowds.entry(key.clone()).or_default();
    } else {
        crowds.remove(key);
    }
}

fn walkers(sim: &Kernel, walkers: &mut Vec<(Agent, Vec3)>) {
    let guards = sim
        .actors()
        .filter(|(.., actor)| actor.definition().has::<Guard>());
    walkers.extend(guards.map(|(.., guard)| (guard.agent(), guard.position())));
    let crowds = sim.fixtures.all::<CrowdDefinition>();
    walkers.extend(crowds.map(|(_, crowd)| (Agent::default(), crowd.position)));
}
