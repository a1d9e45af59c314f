//! Runs the crowds, and acts on what their heroes find.

use flank_ai::{AiState, Eyes, Sedation, paths_for_crowd};
use flank_core::Key;
use flank_core::limits::push_bounded;
use flank_sim::Kernel;
use glam::Vec3;

use super::{CrowdState, Finding, Surround};
use crate::plugin::Surroundings;
use crate::{CrowdDefinition, StealthEvent, StealthState, watchers};

/// A wave of panic has passed after this long.
const PANIC_SECONDS: f32 = 60.0;
/// A new wave this near an old one adds nothing.
const SAME_PANIC: f32 = 5.0;

/// Starts a wave of panic, unless one has begun nearby.
pub fn start_panic(sim: &mut Kernel, position: Vec3) {
    let panics = &mut sim.plugins.state_mut::<StealthState>().alerts.panics;
    if panics
        .iter()
        .all(|(origin, _)| origin.distance(position) > SAME_PANIC)
    {
        push_bounded(panics, (position, sim.tick));
        sim.raise(StealthEvent::PanicStarted(position));
    }
}

/// The height of a person of a crowd.
const BYSTANDER: f32 = 1.8;

pub(crate) fn sedate(sim: &mut Kernel, sedation: &Sedation) {
    let mut crowds = std::mem::take(&mut sim.state_mut::<StealthState>().crowds);
    for people in crowds.values_mut() {
        people.put_to_sleep(
            |feet| sedation.reaches(sim, feet, BYSTANDER),
            sedation.until,
        );
    }
    sim.state_mut::<StealthState>().crowds = crowds;
}

pub(crate) fn step_crowds(sim: &mut Kernel) {
    let clock = sim.clock();
    let state = sim.state_mut::<StealthState>();
    state
        .alerts
        .panics
        .retain(|(_, since)| clock.since(*since) < PANIC_SECONDS);
    if state.crowds.is_empty() {
        return;
    }
    sim.begin_decisions();
    mark_everyone(sim);
    let mut crowds = std::mem::take(&mut sim.state_mut::<StealthState>().crowds);
    for (key, people) in &mut crowds {
        let team = step_people(sim, key, people);
        while let Some(finding) = sim.state_mut::<StealthState>().work.findings.pop() {
            match finding {
                Finding::Body(body, from) => {
                    if watchers::find_body(sim, &body, None).is_some() {
                        start_panic(sim, from);
                    }
                }
                Finding::Enemy(place, from) => {
                    watchers::raise_alarm(sim, team, place);
                    start_panic(sim, from);
                }
            }
        }
    }
    sim.state_mut::<StealthState>().crowds = crowds;
}

/// Notes where everyone stands whom the people must keep clear of.
fn mark_everyone(sim: &mut Kernel) {
    let StealthState { crowds, work, .. } = sim.plugins.state_mut();
    let people: usize = crowds.values().map(|people| people.strides().len()).sum();
    work.grid.reset(sim.actors.ids().len() + people);
    crowds
        .values()
        .for_each(|people| people.mark(&mut work.grid));
    for (.., actor) in sim.actors.iter() {
        if actor.pillar().radius > 0.0 {
            work.grid.add(actor.position());
        }
    }
}

/// Returns the team of the crowd.
fn step_people(sim: &mut Kernel, key: &Key, people: &mut CrowdState) -> i32 {
    let Some(definition) = sim.fixtures.find::<CrowdDefinition>(key) else {
        return 0;
    };
    let (senses, stealth) = sim.plugins.both_mut::<AiState, StealthState>();
    let mut departures = std::mem::take(&mut stealth.alerts.departures);
    let scene = Surroundings {
        scene: senses.scene(&sim.level, &sim.settings, sim.tick),
        fixtures: &sim.fixtures,
        alerts: &stealth.alerts,
    };
    let work = &mut *stealth.work;
    let mut around = Surround {
        definition,
        subjects: &work.subjects,
        is_enemy: &|other| sim.settings.is_hostile(definition.team, other),
        grid: &work.grid,
        seed: sim.settings.seed as u64 ^ key.digest(),
        ranks: &mut work.ranks,
        departures: &mut departures,
        findings: &mut work.findings,
    };
    people.step(
        &mut around,
        &scene,
        &mut paths_for_crowd(&mut sim.paths, &sim.level),
    );
    stealth.alerts.departures = departures;
    definition.team
}

/// Has the people who are hostile to a team, and who notice something, stop and stare at a place until a tick.
pub fn turn_heads(
    sim: &mut Kernel,
    team: Option<i32>,
    (place, until): (Vec3, u64),
    notices: impl Fn(&Kernel, &CrowdDefinition, Eyes) -> bool,
) {
    let mut crowds = std::mem::take(&mut sim.state_mut::<StealthState>().crowds);
    for (key, people) in &mut crowds {
        let is_dupe = |crowd: &&CrowdDefinition| {
            team.is_none_or(|team| sim.settings.is_hostile(team, crowd.team))
        };
        if let Some(crowd) = sim.fixtures.find::<CrowdDefinition>(key).filter(is_dupe) {
            people.turn_heads(|eyes| notices(sim, crowd, eyes), place, until);
        }
    }
    sim.state_mut::<StealthState>().crowds = crowds;
}
