//! A mission's part of a tick, and the changes to it from outside.

mod check;
mod drills;
mod entries;
mod lanes;
mod rooms;
mod threats;

use flank_core::{Invalid, Validate};
use flank_tactics::{Bulletin, Fault, Mission, Plan, Progress, Squad, Status};

use super::Sim;
use super::tactics::steering::halt;
use crate::breach::Directive;
use crate::{ActorId, CommandError, Event, Key};

fn accept(faults: Vec<Fault>) -> Result<(), Invalid> {
    faults.first().map_or(Ok(()), |fault| {
        Err(Invalid::new(
            "the plan",
            format!("faulty ({fault})"),
            "sound",
        ))
    })
}

impl Sim {
    /// The mission, from its start until it is aborted.
    pub fn mission(&self) -> Option<&Mission> {
        self.mission.as_deref()
    }

    pub(crate) fn set_mission(&mut self, mission: Option<Mission>) {
        self.mission = mission.map(Box::new);
    }

    fn bulletin(&mut self, bulletin: Bulletin) {
        self.events.push(Event::Breach(bulletin));
    }

    /// Lets go of a member's controls.
    fn stand_easy(&mut self, key: &Key) -> Option<()> {
        let actor = self.actors.get_mut(self.actors.id(key)?)?;
        halt(actor);
        actor.intent.release_trigger();
        actor.intent.end_aim();
        actor.intent.moves_in_world_space = false;
        actor.gear_mut().walker.stop();
        Some(())
    }

    fn stand_down_squads(&mut self, mission: &Mission) {
        for key in mission
            .plan
            .members()
            .filter(|key| !mission.led.contains(key))
        {
            self.stand_easy(key);
        }
    }

    pub(super) fn direct_mission(&mut self, directive: Directive) -> Result<(), CommandError> {
        let running = self
            .mission()
            .filter(|mission| mission.status == Status::Running)
            .cloned();
        let next = match (directive, running.clone()) {
            (Directive::Abort, _) => None,
            (Directive::Start(plan), _) => {
                plan.validate()?;
                accept(self.check_plan(&plan))?;
                let first = plan.members().find_map(|key| self.find_actor(key));
                let mut mission = Mission::default();
                (mission.team, mission.ticks, mission.plan) = (
                    first.map_or(0, |(_, actor)| actor.definition().team),
                    [self.tick; 2],
                    plan,
                );
                mission.progress.fill(Progress {
                    since: self.tick,
                    ..Progress::default()
                });
                Some(mission)
            }
            (_, None) => return Err(CommandError::unknown("mission", "under way")),
            (Directive::Revise(plan), Some(mut mission)) => {
                plan.validate()?;
                accept(self.check_revision(&plan))?;
                mission.progress = Squad::ALL.map(|squad| self.carry_on(&mission, &plan, squad));
                mission.plan = plan;
                Some(mission)
            }
            (Directive::Go(code), Some(mut mission)) => {
                code.validate("code")?;
                if !mission.codes.contains(&code) {
                    flank_stealth::add(&mut mission.codes, code);
                }
                self.set_mission(Some(mission));
                return Ok(());
            }
            (Directive::Lead(key, is_led), Some(mut mission)) => {
                mission
                    .plan
                    .members()
                    .find(|member| **member == key)
                    .ok_or_else(|| CommandError::unknown("member", &key))?;
                self.stand_easy(&key);
                mission.led.retain(|other| *other != key);
                mission.led.extend(is_led.then_some(key));
                self.set_mission(Some(mission));
                return Ok(());
            }
        };
        running.inspect(|mission| self.stand_down_squads(mission));
        self.set_mission(next);
        Ok(())
    }

    /// A squad starts its waypoint again if that has changed, or if it was stuck.
    fn carry_on(&self, mission: &Mission, plan: &Plan, squad: Squad) -> Progress {
        let (progress, waypoints) = (
            &mission.progress[squad as usize],
            &plan.squad(squad).waypoints,
        );
        let is_same = waypoints.get(progress.waypoint)
            == mission.plan.squad(squad).waypoints.get(progress.waypoint);
        if is_same && !progress.is_stuck && progress.waypoint <= waypoints.len() {
            return progress.clone();
        }
        Progress {
            waypoint: progress.waypoint.min(waypoints.len()),
            since: self.tick,
            ..Progress::default()
        }
    }

    /// The members of a squad whom the plan moves, the point man first.
    fn crew(&self, mission: &Mission, squad: Squad) -> impl Iterator<Item = ActorId> {
        let members = mission
            .plan
            .squad(squad)
            .members
            .iter()
            .filter(|key| !mission.led.contains(key));
        members
            .filter_map(|key| self.find_actor(key))
            .filter(|(_, actor)| !actor.is_down())
            .map(|(id, _)| id)
            .take(Squad::SIZE)
    }

    pub(super) fn step_mission(&mut self) {
        let Some(mut mission) = self
            .mission
            .take_if(|mission| mission.status == Status::Running)
        else {
            return;
        };
        self.refresh_ways();
        self.mark_people(&mut mission);
        for squad in Squad::ALL {
            self.step_squad(&mut mission, squad);
        }
        self.open_doors();
        self.watch_lanes(&mut mission);
        self.step_rooms(&mut mission);
        mission.status = self.judge(&mission);
        if mission.status != Status::Running {
            mission.ticks[1] = self.tick;
            self.stand_down_squads(&mission);
            self.bulletin(Bulletin::Ended(mission.status));
        }
        self.mission = Some(mission);
    }
}
