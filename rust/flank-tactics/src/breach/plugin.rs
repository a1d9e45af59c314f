//! A mission's part of a tick, and the changes to it from outside.

use std::any::Any;
use std::ops::Range;

use flank_ai::{Walker, halt};
use flank_combat_ai::Unclaimed;
use flank_core::limits::push_bounded;
use flank_core::{Invalid, Key, Validate};
use flank_gear::Gear;
use flank_sim::{
    ActorId, Callbacks, CommandError, Component, Event, Plugin, Stage, TickStep, register,
};
use flank_world::Agent;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Kernel, drills, lanes, rooms};
use crate::breach::mission::Progress;
use crate::breach::{BreachEvent, BreachQueries, Directive, Fault, Mission, Plan, Squad, Status};

/// The mission, from its start until it is aborted.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BreachState {
    pub(super) mission: Option<Box<Mission>>,
}

impl Plugin for BreachState {
    const NAME: &'static str = "breach";
    const CALLBACKS: Callbacks = Callbacks {
        steps: &[TickStep::on_server(Stage::Rules, step_mission)],
        is_shared: true,
        listen: Some(listen),
        answer: Some(answer),
        walkers: Some(walkers),
        ..Callbacks::NONE
    };

    type Command = Directive;

    fn apply(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
        direct_mission(sim, directive)
    }

    fn validate(&self) -> Result<(), Invalid> {
        self.mission
            .iter()
            .try_for_each(|mission| mission.check_stored())
    }
}

/// What an actor keeps as a member of a squad.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SquadMember {
    pub walker: Walker,
    /// The ticks for which it has faced a threat.
    pub facing: u32,
}

impl Component for SquadMember {
    const NAME: &'static str = "squad";
    const IS_PASSIVE: bool = true;

    type Tuning = ();
    type Visible = ();

    fn visible(&self) {}

    fn mimic(&mut self, (): ()) {}

    fn validate(&self) -> Result<(), Invalid> {
        self.walker.check_stored()
    }
}

register!(component SquadMember);

fn listen(sim: &mut Kernel, events: Range<usize>) {
    if sim.mission().is_none() {
        return;
    }
    for place in events {
        if let Event::Noise(noise) = sim.events[place] {
            drills::hear_in_mission(sim, &noise);
        }
    }
}

fn answer(sim: &Kernel, question: &mut dyn Any) {
    let members = sim
        .mission()
        .into_iter()
        .flat_map(|mission| mission.plan.members());
    Unclaimed::claim(sim, question, members);
}

fn walkers(sim: &Kernel, walkers: &mut Vec<(Agent, Vec3)>) {
    if sim.mission().is_some() {
        let members = sim
            .actors()
            .filter(|(.., actor)| actor.definition().has::<Gear>());
        walkers.extend(members.map(|(.., actor)| (actor.agent(), actor.position())));
    }
}

fn accept(faults: Vec<Fault>) -> Result<(), Invalid> {
    faults.first().map_or(Ok(()), |fault| {
        Err(Invalid::new(
            "the plan",
            format!("faulty ({fault})"),
            "sound",
        ))
    })
}

pub(crate) fn set_mission(sim: &mut Kernel, mission: Option<Mission>) {
    sim.state_mut::<BreachState>().mission = mission.map(Box::new);
}

/// Lets go of a member's controls.
fn stand_easy(sim: &mut Kernel, key: &Key) -> Option<()> {
    let id = sim.actors.id(key)?;
    flank_combat_ai::stand_down(sim, id);
    let actor = sim.actors.get_mut(id)?;
    halt(actor);
    actor.intent.release_trigger();
    actor.intent.end_aim();
    actor.intent.moves_in_world_space = false;
    actor.component_mut::<SquadMember>().walker.stop();
    Some(())
}

fn stand_down_squads(sim: &mut Kernel, mission: &Mission) {
    for key in mission
        .plan
        .members()
        .filter(|key| !mission.led.contains(key))
    {
        stand_easy(sim, key);
    }
}

pub(super) fn direct_mission(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
    let running = sim
        .mission()
        .filter(|mission| mission.status == Status::Running)
        .cloned();
    let next = match (directive, running.clone()) {
        (Directive::Abort, _) => None,
        (Directive::Start(plan), _) => {
            plan.validate()?;
            accept(sim.check_plan(&plan))?;
            let first = plan.members().find_map(|key| sim.find_actor(key));
            let mut mission = Mission::default();
            (mission.team, mission.ticks, mission.plan) = (
                first.map_or(0, |(_, actor)| actor.definition().team),
                [sim.tick; 2],
                plan,
            );
            mission.progress.fill(Progress {
                since: sim.tick,
                ..Progress::default()
            });
            Some(mission)
        }
        (_, None) => return Err(CommandError::unknown("mission", "under way")),
        (Directive::Revise(plan), Some(mut mission)) => {
            plan.validate()?;
            accept(sim.check_revision(&plan))?;
            mission.progress = Squad::ALL.map(|squad| carry_on(sim, &mission, &plan, squad));
            mission.plan = plan;
            Some(mission)
        }
        (Directive::Go(code), Some(mut mission)) => {
            code.validate("code")?;
            if !mission.codes.contains(&code) {
                push_bounded(&mut mission.codes, code);
            }
            set_mission(sim, Some(mission));
            return Ok(());
        }
        (Directive::Lead(key, is_led), Some(mut mission)) => {
            mission
                .plan
                .members()
                .find(|member| **member == key)
                .ok_or_else(|| CommandError::unknown("member", &key))?;
            stand_easy(sim, &key);
            mission.led.retain(|other| *other != key);
            mission.led.extend(is_led.then_some(key));
            set_mission(sim, Some(mission));
            return Ok(());
        }
    };
    running.inspect(|mission| stand_down_squads(sim, mission));
    set_mission(sim, next);
    Ok(())
}

/// A squad starts its waypoint again if that has changed, or if it was stuck.
pub(crate) fn carry_on(sim: &Kernel, mission: &Mission, plan: &Plan, squad: Squad) -> Progress {
    let progress = &mission.progress[squad as usize];
    let waypoints = &plan.squad(squad).waypoints;
    let is_same = waypoints.get(progress.waypoint)
        == mission.plan.squad(squad).waypoints.get(progress.waypoint);
    if is_same && !progress.is_stuck && progress.waypoint <= waypoints.len() {
        return progress.clone();
    }
    Progress {
        waypoint: progress.waypoint.min(waypoints.len()),
        since: sim.tick,
        ..Progress::default()
    }
}

/// The members of a squad whom the plan moves, the point man first.
pub(crate) fn crew(sim: &Kernel, mission: &Mission, squad: Squad) -> impl Iterator<Item = ActorId> {
    let members = mission
        .plan
        .squad(squad)
        .members
        .iter()
        .filter(|key| !mission.led.contains(key));
    members
        .filter_map(|key| sim.find_actor(key))
        .filter(|(_, actor)| !actor.is_down())
        .map(|(id, _)| id)
        .take(Squad::SIZE)
}

pub(super) fn step_mission(sim: &mut Kernel) {
    let Some(mut mission) = sim
        .state_mut::<BreachState>()
        .mission
        .take_if(|mission| mission.status == Status::Running)
    else {
        return;
    };
    sim.refresh_ways();
    rooms::mark_people(sim, &mut mission);
    for squad in Squad::ALL {
        drills::step_squad(sim, &mut mission, squad);
    }
    sim.open_doors();
    lanes::watch_lanes(sim, &mut mission);
    rooms::step_rooms(sim, &mut mission);
    mission.status = rooms::judge(sim, &mission);
    if mission.status != Status::Running {
        mission.ticks[1] = sim.tick;
        stand_down_squads(sim, &mission);
        sim.raise(BreachEvent::Ended(mission.status));
    }
    sim.state_mut::<BreachState>().mission = Some(mission);
}
