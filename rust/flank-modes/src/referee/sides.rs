//! The objectives of attack and defence: the bomb, the hostage, the area, terminals, and those of a level.

use flank_combat::WeaponPhase;
use flank_core::Name;
use flank_gear::GearEventKind;
use flank_missions::{DONE, ESCORT_RANGE, MissionQueries, Status};
use flank_sim::{Actor, ActorId, PlayerId};
use glam::Vec3;

use super::goals::GOAL_POINTS;
use super::{Kernel, Referee};
use crate::{Goal, GoalKind, PlayerKind};

/// One who moves faster than this is not at work.
const STEADY: f32 = 1.0;
/// How near a planted bomb or the hostage one must be.
const REACH: f32 = 2.0;
const BLAST_RADIUS: f32 = 12.0;
/// On a slope or an edge, the floor can be this far under the feet of one who plants a bomb.
const PLANTING_DEPTH: f32 = 0.4;

impl Referee {
    pub(super) fn is_planted(&self) -> bool {
        self.game
            .goals
            .iter()
            .any(|goal| goal.kind == GoalKind::Bomb && goal.owner.is_some())
    }

    /// The team whose people can work on a goal now.
    pub(crate) fn crew_of(&self, goal: &Goal) -> Option<i32> {
        match goal.kind {
            _ if !goal.is_active || !self.game.is_live() => None,
            GoalKind::Bomb if goal.owner.is_some() => Some(self.defenders()),
            GoalKind::Bomb | GoalKind::Hostage | GoalKind::Terminal if goal.owner.is_none() => {
                Some(self.game.attackers)
            }
            _ => None,
        }
    }

    /// Nobody works through a wall.
    pub(crate) fn can_reach(sim: &Kernel, goal: &Goal, actor: &Actor) -> bool {
        let is_thing = goal.kind != GoalKind::Bomb || goal.owner.is_some();
        goal.contains(actor.position())
            && actor.can_act()
            && (!is_thing
                || sim.is_line_clear(actor.figure().eye(), goal.position + glam::Vec3::Y * 0.3))
    }

    /// One tick of the work that needs a control held. Returns who has finished it.
    fn work(&mut self, sim: &Kernel, at: usize, seconds: f32) -> Option<PlayerId> {
        let goal = &self.game.goals[at];
        let crew = self.crew_of(goal);
        let workers = self.standing(sim).filter(|(_, team, actor)| {
            Some(*team) == crew
                && actor.intent().interacts
                && actor.velocity().length() < STEADY
                && actor.weapon_phase() != WeaponPhase::Firing
                && Self::can_reach(sim, goal, actor)
        });
        let worker = workers
            .map(|(player, ..)| player.id)
            .min_by_key(|id| Some(*id) != goal.worker);
        let goal = &mut self.game.goals[at];
        if std::mem::replace(&mut goal.worker, worker) != worker && !self.rules.keeps_progress {
            goal.progress = 0.0;
        }
        goal.progress += worker.map_or(0.0, |_| sim.settings.tick_rate.dt() / seconds);
        goal.claimant = crew.filter(|_| goal.progress > 0.0);
        let worker = worker.filter(|_| goal.progress >= DONE)?;
        (goal.progress, goal.worker, goal.claimant) = (0.0, None, None);
        self.add_points(worker, GOAL_POINTS);
        Some(worker)
    }

    /// Work comes before the clock, so a plant or a defuse that ends in the last tick counts.
    pub(super) fn step_bomb(&mut self, sim: &mut Kernel) {
        let is_planted = self.is_planted();
        let seconds = if is_planted {
            self.rules.defuse_seconds
        } else {
            self.rules.work_seconds
        };
        let done = (0..self.game.goals.len()).find_map(|at| {
            Some((
                at,
                self.is_active(at, GoalKind::Bomb)
                    .then(|| self.work(sim, at, seconds))??,
            ))
        });
        let Some((at, worker)) = done else { return };
        if is_planted {
            self.game.goals[at].is_active = false;
            self.announce(sim, at, "defused", Some(self.defenders()), Some(worker));
            return self.end_round(sim, Some(self.defenders()), "defused");
        }
        let feet = self
            .game
            .player(worker)
            .and_then(|player| super::body_of(sim, player))
            .map(|(_, actor)| actor.position());
        for (other, site) in self
            .game
            .goals
            .iter_mut()
            .enumerate()
            .filter(|(_, goal)| goal.kind == GoalKind::Bomb)
        {
            (site.is_active, site.progress, site.worker) = (other == at, 0.0, None);
        }
        let bomb = &mut self.game.goals[at];
        (bomb.owner, bomb.position, bomb.radius) = (
            Some(self.game.attackers),
            feet.unwrap_or(bomb.position),
            REACH,
        );
        bomb.support = sim.floor_under(bomb.position, PLANTING_DEPTH);
        self.game.until = Some(sim.clock().after(self.rules.fuse_seconds));
        self.announce(sim, at, "planted", Some(self.game.attackers), Some(worker));
    }

    pub(super) fn explode(&mut self, sim: &mut Kernel) -> Option<()> {
        let at = self.active(GoalKind::Bomb).next()?;
        self.game.goals[at].is_active = false;
        self.announce(sim, at, "exploded", Some(self.game.attackers), None);
        sim.raise(
            GearEventKind::Exploded
                .at(self.game.goals[at].position)
                .named(Name::fixed("bomb"))
                .of(BLAST_RADIUS),
        );
        Some(())
    }

    pub(super) fn step_hostage(&mut self, sim: &mut Kernel) {
        let Some(at) = self.active(GoalKind::Hostage).next() else {
            return;
        };
        let mut players = self.game.players.iter();
        let Some(hostage) = players.find(|player| player.kind == PlayerKind::Hostage) else {
            return;
        };
        let Some((id, actor)) = super::body_of(sim, hostage) else {
            return;
        };
        let hostage = hostage.id;
        let feet = actor.position();
        let goal = &self.game.goals[at];
        let escort = self.standing(sim).find(|(player, _, actor)| {
            goal.owner.is_some()
                && Some(player.id) == goal.worker
                && actor.position().distance(feet) < ESCORT_RANGE
        });
        let escort = escort.map(|(player, _, actor)| (player.id, actor.position()));
        self.game.goals[at].position = feet;
        self.game.goals[at].radius = REACH;
        match escort {
            None => self.await_escort(sim, at, id),
            Some((escort, ahead)) => {
                self.follow_escort(sim, hostage, id, ahead);
                self.rescue_if_out(sim, escort, feet);
            }
        }
    }

    /// The hostage stands until an attacker has worked on him.
    fn await_escort(&mut self, sim: &mut Kernel, at: usize, id: ActorId) {
        if self.game.goals[at].owner.take().is_some()
            && let Some(actor) = sim.actors.get_mut(id)
        {
            flank_ai::halt(actor);
        }
        if let Some(worker) = self.work(sim, at, self.rules.work_seconds) {
            self.game.goals[at].owner = Some(self.game.attackers);
            self.game.goals[at].worker = Some(worker);
            self.announce(sim, at, "escorted", Some(self.game.attackers), Some(worker));
        }
    }

    fn follow_escort(&mut self, sim: &mut Kernel, hostage: PlayerId, id: ActorId, ahead: Vec3) {
        let exit = self
            .exit_at(ahead)
            .map(|exit| self.game.goals[exit].position);
        sim.refresh_ways();
        let walker = &mut self.bot_state(hostage).walker;
        flank_missions::follow_escort(sim, walker, id, ahead, exit);
        sim.open_doors();
    }

    fn rescue_if_out(&mut self, sim: &mut Kernel, escort: PlayerId, feet: Vec3) {
        if let Some(exit) = self.exit_at(feet) {
            let attackers = Some(self.game.attackers);
            self.add_points(escort, GOAL_POINTS);
            self.announce(sim, exit, "rescued", attackers, Some(escort));
            self.end_round(sim, attackers, "rescued");
        }
    }

    fn exit_at(&self, point: Vec3) -> Option<usize> {
        self.active(GoalKind::Exit)
            .find(|exit| self.game.goals[*exit].contains(point))
    }

    pub(super) fn step_area(&mut self, sim: &mut Kernel) {
        let Some(at) = self.active(GoalKind::Area).next() else {
            return;
        };
        let attackers = self.game.attackers;
        let holder = self.survey(sim, at).holders.map(|(team, _)| team);
        let goal = &mut self.game.goals[at];
        if holder == Some(attackers) {
            goal.progress += sim.settings.tick_rate.dt() / self.rules.work_seconds;
        } else if !goal.is_contested && !self.rules.keeps_progress {
            goal.progress = 0.0;
        }
        goal.claimant = (goal.progress > 0.0).then_some(attackers);
        if goal.progress >= DONE {
            goal.owner = Some(attackers);
            self.reward_occupants(sim, at, GOAL_POINTS);
            self.announce(sim, at, "secured", Some(attackers), None);
            self.end_round(sim, Some(attackers), "secured");
        }
    }

    /// The level's own objectives decide the round.
    pub(super) fn step_level(&mut self, sim: &mut Kernel) {
        match sim.operation().status() {
            Status::Done => self.end_round(sim, Some(self.game.attackers), "completed"),
            Status::Failed => self.end_round(sim, Some(self.defenders()), "failed"),
            _ => {}
        }
    }

    pub(super) fn step_terminals(&mut self, sim: &mut Kernel) {
        let attackers = self.game.attackers;
        for at in 0..self.game.goals.len() {
            if let Some(worker) = self
                .is_active(at, GoalKind::Terminal)
                .then(|| self.work(sim, at, self.rules.work_seconds))
                .flatten()
            {
                (self.game.goals[at].owner, self.game.goals[at].is_active) =
                    (Some(attackers), false);
                self.add_score(attackers, 1);
                self.announce(sim, at, "hacked", Some(attackers), Some(worker));
                let has_enough = self
                    .game
                    .team(attackers)
                    .is_some_and(|team| team.score == self.rules.score_limit);
                if has_enough || self.active(GoalKind::Terminal).next().is_none() {
                    return self.end_round(sim, Some(attackers), "hacked");
                }
            }
        }
    }
}
