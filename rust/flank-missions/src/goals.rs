//! Whether each kind of objective has been met.

use flank_combat_ai::SpawnerQueries;
use flank_core::Key;
use flank_gear::{ItemQueries, Usable};
use flank_sim::Kernel;

use crate::clearing::{is_enemy, is_out};
use crate::mission::Run;
use crate::objective::is_in_area;
use crate::{Clearing, Fault, Objective, ObjectiveKind as Kind, Occupancy, Status, is_threat};

/// What has become of an actor, a prop or a spawner.
#[derive(Clone, Copy)]
pub(crate) struct Fate {
    /// It is out of the fight, broken, or has sent its last wave.
    pub is_down: bool,
    /// It is dead or broken.
    pub is_lost: bool,
}

pub(crate) fn fate_of(sim: &Kernel, key: &Key) -> Option<Fate> {
    let of_actor = sim
        .find_actor(key)
        .map(|(_, actor)| (is_out(actor), !actor.is_alive()));
    let of_prop = || {
        sim.prop(key)
            .map(|prop| (prop.health() <= 0.0, prop.health() <= 0.0))
    };
    let of_spawner = || {
        sim.spawner(key)
            .map(|spawner| (spawner.is_finished(), false))
    };
    let (is_down, is_lost) = of_actor.or_else(of_prop).or_else(of_spawner)?;
    Some(Fate { is_down, is_lost })
}

/// `Ok(Some)` once it has succeeded or failed, and an error with a target that is gone.
type Verdict = Result<Option<bool>, Key>;

impl Run<'_> {
    /// Areas and clocks are looked at in every tick, and the rest only when something has happened.
    pub fn step_goals(&mut self, has_news: bool) {
        let now = self.now();
        for (at, objective) in self.layout.objectives.iter().enumerate() {
            let state = &self.mission.objectives[at].1;
            if state.status != Status::Active {
                continue;
            }
            let since = state.since;
            // The triggers hear of its start before it is first judged, as they may send what it is about.
            if since >= now {
                continue;
            }
            let verdict = self.judge_goal(at, objective, now, has_news || now - since == 1);
            let is_late = objective.time_limit_seconds > 0.0
                && self.has_passed(objective.time_limit_seconds, since, now);
            match verdict {
                Ok(Some(has_succeeded)) => self.finish(at, has_succeeded),
                Ok(None) if is_late => self.finish(at, false),
                Ok(None) => {}
                Err(target) => self.fail_for(at, Fault::NoTarget(self.key(at).clone(), target)),
            }
        }
    }

    #[inline]
    fn judge_goal(
        &mut self,
        at: usize,
        objective: &Objective,
        now: u64,
        has_news: bool,
    ) -> Verdict {
        let since = self.mission.objectives[at].1.since;
        let has_lasted = |run: &Self| {
            (!objective.is_condition() && run.has_passed(objective.seconds, since, now))
                .then_some(true)
        };
        Ok(match objective.kind {
            Kind::Reach | Kind::Extract => self.hold_area(at, objective, now),
            Kind::Capture => self.capture(at, objective),
            Kind::Clear if has_news || self.is_time_to_look() => self.judge_clearing(at, objective),
            Kind::Escort => self.judge_escort(at, objective)?,
            Kind::Survive => has_lasted(self),
            Kind::Protect if has_news && self.has_lost(objective)? => Some(false),
            Kind::StayUnseen if self.is_found_out(since) => Some(false),
            Kind::Protect | Kind::StayUnseen => has_lasted(self),
            Kind::Eliminate if has_news => self.judge_elimination(at, objective)?,
            Kind::Collect if has_news => self.judge_collection(at, objective),
            Kind::Use if has_news => self.judge_use(at, objective)?,
            _ => None,
        })
    }

    /// Notes a count. It has succeeded when that is enough.
    fn tally(&mut self, at: usize, count: u32, needed: u32) -> Option<bool> {
        let state = &mut self.mission.objectives[at].1;
        (state.count, state.needed) = (count.min(needed), needed);
        (count >= needed).then_some(true)
    }

    #[inline]
    fn hold_area(&mut self, at: usize, objective: &Objective, now: u64) -> Option<bool> {
        let (mut standing, mut inside) = (0, 0);
        for player in self.players.standing(objective.team) {
            standing += 1;
            inside += u32::from(is_in_area(
                objective.position,
                objective.radius,
                player.feet,
            ));
        }
        let needed = if objective.kind == Kind::Extract {
            u32::max(standing, 1)
        } else {
            1
        };
        let is_held = self.tally(at, inside, needed).is_some();
        let held_since = &mut self.mission.objectives[at].1.held_since;
        *held_since = is_held.then(|| held_since.unwrap_or(now));
        let since = (*held_since)?;
        self.has_passed(objective.seconds, since, now)
            .then_some(true)
    }

    fn capture(&mut self, at: usize, objective: &Objective) -> Option<bool> {
        let is_inside = |feet| is_in_area(objective.position, objective.radius, feet);
        let ours = self
            .players
            .standing(objective.team)
            .filter(|it| is_inside(it.feet));
        // Nothing changes while nobody has begun, so the enemies need not be looked for.
        if ours.clone().next().is_none() && self.mission.objectives[at].1.claim.progress == 0.0 {
            return None;
        }
        let theirs = self
            .sim
            .actors()
            .filter(|(.., it)| is_inside(it.position()) && is_threat(self.sim, objective.team, it));
        // Its enemies count as one team, which owns it at first.
        let enemy = !objective.team;
        let occupancy = Occupancy::of(ours.map(|it| it.team).chain(theirs.map(|_| enemy)));
        let pace = self.sim.settings.tick_rate.dt() / objective.seconds;
        let claim = &mut self.mission.objectives[at].1.claim;
        claim.owner = Some(enemy);
        claim.step(occupancy, pace, false).then_some(true)
    }

    fn judge_clearing(&mut self, at: usize, objective: &Objective) -> Option<bool> {
        let clearing = Clearing::of(self.sim, objective.team);
        let is_clear = self.tally(at, clearing.people - clearing.pending, clearing.people);
        if clearing.has_failed {
            Some(false)
        } else {
            is_clear
        }
    }

    fn judge_escort(&mut self, at: usize, objective: &Objective) -> Verdict {
        let (mut living, mut arrived) = (0, 0);
        for key in &objective.targets {
            let (_, ward) = self.sim.find_actor(key).ok_or_else(|| key.clone())?;
            living += u32::from(ward.is_alive());
            arrived += u32::from(
                ward.is_alive()
                    && is_in_area(objective.position, objective.radius, ward.position()),
            );
        }
        let needed = objective.needed(objective.targets.len());
        Ok(self
            .tally(at, arrived, needed)
            .or((living < needed).then_some(false)))
    }

    fn has_lost(&self, objective: &Objective) -> Result<bool, Key> {
        let mut left = 0;
        for key in &objective.targets {
            left += u32::from(!fate_of(self.sim, key).ok_or_else(|| key.clone())?.is_lost);
        }
        Ok(left < objective.needed(objective.targets.len()))
    }

    fn is_found_out(&self, since: u64) -> bool {
        self.mission.is_seen || self.mission.latest_alarm.is_some_and(|tick| tick >= since)
    }

    fn judge_elimination(&mut self, at: usize, objective: &Objective) -> Verdict {
        if objective.targets.is_empty() {
            let enemies = self
                .sim
                .actors()
                .filter(|(.., actor)| is_enemy(self.sim, objective.team, actor));
            let (all, down) = enemies.fold((0, 0), |(all, down), (.., actor)| {
                (all + 1, down + u32::from(is_out(actor)))
            });
            let to_come = self.sim.spawners().any(|(_, spawner)| spawner.is_running());
            let verdict = self.tally(at, down, all).filter(|_| !to_come);
            return Ok(match objective.count {
                0 => verdict,
                // Bodies are taken away, so it goes by the mission's tally.
                count => {
                    let fallen = self
                        .mission
                        .report
                        .kills
                        .saturating_add(self.mission.report.accidents);
                    let since = fallen.saturating_sub(self.mission.objectives[at].1.earlier_kills);
                    self.tally(at, since, count).or(verdict)
                }
            });
        }
        let before = &self.mission.objectives[at].1.fallen;
        let mut fallen = Vec::new();
        for key in &objective.targets {
            let was_down = || {
                before
                    .contains(key)
                    .then_some(true)
                    .ok_or_else(|| key.clone())
            };
            if fate_of(self.sim, key).map_or_else(was_down, |fate| Ok(fate.is_down))? {
                fallen.push(key.clone());
            }
        }
        let count = fallen.len() as u32;
        self.mission.objectives[at].1.fallen = fallen;
        Ok(self.tally(at, count, objective.needed(objective.targets.len())))
    }

    /// Has an objective that has yet to start remember a target's death, since the body may be gone by then.
    pub fn note_deaths(&mut self) {
        for (objective, (_, state)) in self
            .layout
            .objectives
            .iter()
            .zip(&mut self.mission.objectives)
        {
            if objective.kind == Kind::Eliminate && state.status == Status::Waiting {
                let is_down = |key: &&Key| {
                    fate_of(self.sim, key)
                        .map_or_else(|| state.fallen.contains(key), |fate| fate.is_down)
                };
                state.fallen = objective.targets.iter().filter(is_down).cloned().collect();
            }
        }
    }

    fn judge_collection(&mut self, at: usize, objective: &Objective) -> Option<bool> {
        let item = objective.item.as_ref()?;
        let carriers = self
            .players
            .of(objective.team)
            .filter_map(|player| self.sim.actor(player.id));
        let count = carriers.fold(0, |all: u32, actor| {
            all.saturating_add(actor.item_count(item.clone()))
        });
        self.tally(at, count, objective.count.max(1))
    }

    fn judge_use(&mut self, at: usize, objective: &Objective) -> Verdict {
        let mut used = 0;
        for key in &objective.targets {
            let is_used = self.mission.has_used(at, key);
            if !is_used && self.sim.fixtures.find::<Usable>(key).is_none() {
                return Err(key.clone());
            }
            used += u32::from(is_used);
        }
        if used != self.mission.objectives[at].1.count {
            self.gate_usables(at);
        }
        Ok(self.tally(at, used, objective.needed(objective.targets.len())))
    }
}
