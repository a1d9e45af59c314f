//! Goals: laying them out, standing in them, and picking them up.

use flank_core::Name;
use flank_missions::{Claim, Occupancy};
use flank_sim::PlayerId;
use flank_world::Pose;
use glam::Vec3;

use super::{Kernel, Referee};
use crate::{Goal, GoalKind, MatchEvent, MatchEventKind, MatchState, Objective, PlayerKind, Site};

const TOUCH: f32 = 1.2;
const TAG_POINTS: i32 = 50;
pub(super) const GOAL_POINTS: i32 = 200;
/// What each holder of the hill gets for a payout.
const HOLDING_POINTS: i32 = 10;

pub(super) fn sites(sim: &Kernel) -> impl Iterator<Item = &Site> {
    sim.fixtures.all().map(|(_, site)| site)
}

impl Referee {
    pub(super) fn lay_goals(&mut self, sim: &mut Kernel) {
        let mut sites: Vec<_> = sites(sim)
            .filter(|site| self.rules.objective.sites().contains(&site.kind))
            .take(64)
            .cloned()
            .collect();
        sites.sort_by(|a, b| a.label.cmp(&b.label));
        // Of several places for the hostage or the area, each round has the next.
        for kind in [GoalKind::Hostage, GoalKind::Area] {
            let count = sites.iter().filter(|site| site.kind == kind).count();
            let mut place = 0..;
            sites.retain(|site| {
                site.kind != kind || place.next() == Some((self.game.round as usize - 1) % count)
            });
        }
        self.game.goals = sites
            .into_iter()
            .map(|site| Goal {
                id: self.number().into(),
                kind: site.kind,
                label: Some(site.label),
                position: site.position,
                radius: site.radius,
                height: site.height,
                is_active: site.kind != GoalKind::Hill,
                ..Goal::default()
            })
            .collect();
        if let Some(cell) = self
            .game
            .goals
            .iter()
            .find(|goal| goal.kind == GoalKind::Hostage)
            .map(|goal| goal.position)
        {
            self.recruit(PlayerKind::Hostage, self.rules.bot_skill);
            self.spawn_at(sim, self.game.players.len() - 1, Pose::at(cell));
        }
    }

    pub(super) fn announce(
        &self,
        sim: &mut Kernel,
        at: usize,
        what: &'static str,
        team: Option<i32>,
        player: Option<PlayerId>,
    ) {
        let goal = &self.game.goals[at];
        sim.raise(MatchEvent {
            what: Some(Name::fixed(what)),
            label: goal.label.clone(),
            position: goal.position,
            team,
            player,
            ..MatchEventKind::Objective.event()
        });
    }

    /// The places of the goals of a kind that count now.
    pub(super) fn active(&self, kind: GoalKind) -> impl Iterator<Item = usize> + Clone {
        self.game
            .goals
            .iter()
            .enumerate()
            .filter(move |(_, goal)| goal.kind == kind && goal.is_active)
            .map(|(at, _)| at)
    }

    pub(super) fn is_active(&self, at: usize, kind: GoalKind) -> bool {
        self.game
            .goals
            .get(at)
            .is_some_and(|goal| goal.kind == kind && goal.is_active)
    }

    /// Who stands in a goal. It notes whether that is contested.
    pub(super) fn survey(&mut self, sim: &Kernel, at: usize) -> Occupancy {
        let goal = &self.game.goals[at];
        let inside = self
            .standing(sim)
            .filter(|(.., actor)| goal.contains(actor.position()));
        let occupancy = Occupancy::of(inside.map(|(_, team, _)| team));
        self.game.goals[at].is_contested = occupancy.is_contested;
        occupancy
    }

    pub(super) fn reward_occupants(&mut self, sim: &Kernel, at: usize, points: i32) {
        let inside = self
            .standing(sim)
            .filter(|(.., actor)| self.game.goals[at].contains(actor.position()));
        for id in inside.map(|(player, ..)| player.id).collect::<Vec<_>>() {
            self.add_points(id, points);
        }
    }

    fn is_payday(&mut self, sim: &Kernel) -> bool {
        let is_due = sim.tick >= self.payday;
        if is_due {
            self.payday = sim.clock().after(self.rules.payout_seconds);
        }
        is_due
    }

    pub(super) fn step_points(&mut self, sim: &mut Kernel) {
        let pace = sim.settings.tick_rate.dt() / self.rules.work_seconds;
        let pays = self.is_payday(sim);
        for at in 0..self.game.goals.len() {
            if !self.is_active(at, GoalKind::Point) {
                continue;
            }
            let occupancy = self.survey(sim, at);
            let goal = &mut self.game.goals[at];
            let mut claim = Claim {
                owner: goal.owner,
                claimant: goal.claimant,
                progress: goal.progress,
            };
            let is_taken = claim.step(occupancy, pace, self.rules.keeps_progress);
            (goal.owner, goal.claimant, goal.progress) =
                (claim.owner, claim.claimant, claim.progress);
            if is_taken {
                self.announce(sim, at, "captured", self.game.goals[at].owner, None);
                self.reward_occupants(sim, at, GOAL_POINTS);
            }
            let goal = &self.game.goals[at];
            goal.owner
                .filter(|_| pays && !goal.is_contested)
                .and_then(|team| self.add_score(team, self.rules.points_per_goal));
        }
    }

    pub(super) fn step_hill(&mut self, sim: &mut Kernel) {
        let pays = self.is_payday(sim);
        let present = self.active(GoalKind::Hill).next();
        let Some(at) = present.filter(|at| {
            self.game.goals[*at]
                .until
                .is_some_and(|until| sim.tick < until)
        }) else {
            return self.move_hill(sim, present);
        };
        let holder = self.survey(sim, at).holders.map(|(team, _)| team);
        if std::mem::replace(&mut self.game.goals[at].owner, holder) != holder && holder.is_some() {
            self.announce(sim, at, "captured", holder, None);
        }
        if let Some(team) = holder.filter(|_| pays) {
            self.add_score(team, self.rules.points_per_goal);
            self.reward_occupants(sim, at, HOLDING_POINTS);
        }
    }

    fn move_hill(&mut self, sim: &mut Kernel, from: Option<usize>) {
        let goals = &mut self.game.goals;
        let next = (from.map_or(0, |at| at + 1)..goals.len())
            .chain(0..goals.len())
            .find(|at| goals[*at].kind == GoalKind::Hill);
        for (at, hill) in goals
            .iter_mut()
            .enumerate()
            .filter(|(_, goal)| goal.kind == GoalKind::Hill)
        {
            (hill.is_active, hill.owner, hill.is_contested) = (Some(at) == next, None, false);
            hill.until = hill
                .is_active
                .then(|| sim.clock().after(self.rules.hill_seconds));
        }
        next.inspect(|at| self.announce(sim, *at, "moved", None, None));
    }

    /// Leaves a tag or a crate on the floor under a point. The oldest makes room.
    pub(super) fn drop_loot(
        &mut self,
        sim: &Kernel,
        kind: GoalKind,
        over: Vec3,
        owner: Option<i32>,
        seconds: f32,
    ) {
        if self.game.goals.len() >= MatchState::ROOM {
            self.game
                .goals
                .iter()
                .position(|goal| goal.label.is_none())
                .map(|at| self.game.goals.remove(at));
        }
        let support = sim.floor_under(over + Vec3::Y * 0.45, 50.0);
        let floor = support.as_ref().map_or(over, |floor| floor.pose.position);
        let id = self.number().into();
        let until = Some(sim.clock().after(seconds));
        let position = floor.clamp(
            Vec3::splat(-flank_world::EXTENT),
            Vec3::splat(flank_world::EXTENT),
        );
        self.game.goals.push(Goal {
            id,
            kind,
            position,
            radius: TOUCH,
            height: TOUCH,
            is_active: true,
            owner,
            until,
            support,
            ..Goal::default()
        });
    }

    pub(super) fn step_loot(&mut self, sim: &mut Kernel) {
        for at in (0..self.game.goals.len()).rev() {
            let goal = &self.game.goals[at];
            if matches!(goal.kind, GoalKind::Tag | GoalKind::Supply)
                && (goal.until.is_none_or(|until| sim.tick >= until)
                    || self.hand_out(sim, at) == Some(true))
            {
                self.game.goals.remove(at);
            }
        }
    }

    /// Gives a tag or supplies to the nearest who touches them. Says whether they are used up.
    fn hand_out(&mut self, sim: &mut Kernel, at: usize) -> Option<bool> {
        let goal = &self.game.goals[at];
        let touching = self.standing(sim).filter(|(player, _, actor)| {
            player.is_seated()
                && goal.contains(actor.position())
                && !goal.served.contains(&player.id)
        });
        let (player, team, _) = touching
            .min_by_key(|(.., actor)| actor.position().distance(goal.position).to_bits())?;
        let id = player.id;
        let is_tag = goal.kind == GoalKind::Tag;
        let is_foe = goal.owner != Some(team);
        if is_tag {
            self.announce(
                sim,
                at,
                if is_foe { "confirmed" } else { "denied" },
                Some(team),
                Some(id),
            );
            self.add_score(
                team,
                if is_foe {
                    self.rules.points_per_goal
                } else {
                    0
                },
            );
            self.add_points(id, TAG_POINTS);
            return Some(true);
        }
        let actor = super::body_of(sim, player)?.0;
        flank_gear::resupply(sim, actor, self.plenty()).then_some(())?;
        self.announce(sim, at, "supplied", Some(team), Some(id));
        self.game.goals[at].served.push(id);
        Some(self.rules.objective != Objective::Waves)
    }
}
