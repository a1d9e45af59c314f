//! How fighters and spawners join the kernel.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Range;

use flank_core::envelope::{self, FileError};
use flank_core::{Invalid, Key, limits};
use flank_sim::net::{Fact, Memory, Publisher};
use flank_sim::{
    ActorId, Callbacks, CommandError, ENTITIES, Event, Kernel, Plugin, Scratch, Stage, TickStep,
};
use flank_world::Agent;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::roster::{self, Roster};
use crate::{Combatant, Directive, Spawner, SpawnerState, directive, senses, solo, spawner};

/// A question that is [asked](Kernel::ask) in every tick. It lists those who have a [`Combatant`], and
/// each plug-in strikes out the ones that it drives itself.
#[derive(Default)]
pub struct Unclaimed(pub Vec<ActorId>);

impl Unclaimed {
    /// Strikes out the actors of these keys, if `question` is this one.
    pub fn claim<'a>(sim: &Kernel, question: &mut dyn Any, keys: impl Iterator<Item = &'a Key>) {
        if let Some(Self(fighters)) = question.downcast_mut() {
            for id in keys.filter_map(|key| sim.actor_id(key)) {
                fighters.retain(|other| *other != id);
            }
        }
    }
}

/// The state of the spawners.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CombatAiState {
    pub(crate) spawners: BTreeMap<Key, SpawnerState>,
    #[serde(skip)]
    pub(crate) roster: Scratch<Roster>,
    /// Who has noticed whom in this tick, and whether that was an attack.
    #[serde(skip)]
    pub(crate) heard: Scratch<Vec<(ActorId, ActorId, bool)>>,
    /// Those who have the tuning, as of some [revision](Kernel::revision).
    #[serde(skip)]
    fighters: Scratch<(Option<u64>, Vec<ActorId>)>,
    /// Those of them who are driven from here.
    #[serde(skip)]
    solo: Scratch<Unclaimed>,
}

impl Plugin for CombatAiState {
    const NAME: &'static str = "combat_ai";
    const CALLBACKS: Callbacks = Callbacks {
        steps: &[
            TickStep::on_server(Stage::Decisions, step_fighters),
            TickStep::on_server(Stage::Rules, spawner::step_spawners),
        ],
        listen: Some(listen),
        fixture_changed: Some(|sim, key, _| spawner::refit(sim, key)),
        walkers: Some(walkers),
        publish: Some(publish),
        receive: Some(receive),
        ..Callbacks::NONE
    };

    type Command = Directive;

    fn apply(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
        directive::direct(sim, directive)
    }

    fn validate(&self) -> Result<(), Invalid> {
        limits::count("the number of spawners", self.spawners.len(), 0..=ENTITIES)?;
        self.spawners
            .values()
            .try_for_each(SpawnerState::check_stored)
    }
}

fn step_fighters(sim: &mut Kernel) {
    let (revision, mut all) = std::mem::take(&mut *sim.state_mut::<CombatAiState>().fighters);
    if revision != Some(sim.revision()) {
        let fighters = sim
            .actors()
            .filter(|(.., actor)| actor.definition().has::<Combatant>());
        all.clear();
        all.extend(fighters.map(|(id, ..)| id));
    }
    if !all.is_empty() {
        let mut solo = std::mem::take(&mut *sim.state_mut::<CombatAiState>().solo);
        solo.0.clone_from(&all);
        let solo = sim.ask(solo);
        if !solo.0.is_empty() {
            roster::refresh(sim);
            senses::hear(sim);
        }
        for (seat, &id) in solo.0.iter().enumerate() {
            solo::drive(sim, id, seat);
        }
        *sim.state_mut::<CombatAiState>().solo = solo;
    }
    *sim.state_mut::<CombatAiState>().fighters = (Some(sim.revision()), all);
}

fn listen(sim: &mut Kernel, events: Range<usize>) {
    for place in events {
        if let Event::Damaged(id, damage) = &sim.events[place] {
            senses::feel(sim, *id, &damage.clone());
        }
    }
}

fn walkers(sim: &Kernel, walkers: &mut Vec<(Agent, Vec3)>) {
    let fighters = sim.actors().map(|(.., actor)| actor);
    let walking =
        fighters.filter(|it| it.definition().has::<Combatant>() && it.definition().motor.is_some());
    walkers.extend(walking.map(|actor| (actor.agent(), actor.position())));
    for (_, spawner) in sim.fixtures.all::<Spawner>() {
        let motors = spawner
            .entries
            .iter()
            .filter_map(|entry| entry.enemy.motor.as_ref());
        walkers.extend(motors.map(|motor| (Agent::of(motor), spawner.pose.position)));
    }
}

fn publish(sim: &Kernel, _: &mut Memory, publisher: &mut Publisher) {
    for (key, state) in &sim.state::<CombatAiState>().spawners {
        publisher.write(0, key.digest(), &state.progress);
    }
}

/// A spawner that the client's level lacks is ignored.
fn receive(sim: &mut Kernel, fact: Fact) -> Result<(), FileError> {
    let progress = fact
        .bytes
        .map(|bytes| envelope::decode("a spawner", bytes))
        .transpose()?;
    let mut spawners = sim.state_mut::<CombatAiState>().spawners.iter_mut();
    if let Some((_, state)) = spawners.find(|(key, _)| key.digest() == fact.id) {
        state.progress = progress.unwrap_or_default();
    }
    Ok(())
}
