//! Phases, rounds, and who has won.

use flank_ai::AiState;
use flank_combat_ai::SpawnerQueries;
use flank_core::{Hook, Name};
use flank_gear::GearQueries;
use flank_sim::{Command, Side};
use flank_world::MoverMode;

use super::{Kernel, Referee};
use crate::{MatchEvent, MatchEventKind, Objective, Outcome, Phase, Player, PlayerKind, Team};

/// The one with the most, if no other has as much.
fn leader<T: Ord>(teams: &[Team], measure: impl Fn(&Team) -> T) -> Option<i32> {
    let most = teams.iter().map(&measure).max()?;
    only(
        (0..)
            .zip(teams)
            .filter(|(_, team)| measure(team) == most)
            .map(|(number, _)| number),
    )
}

fn only(mut teams: impl Iterator<Item = i32>) -> Option<i32> {
    teams.next().filter(|_| teams.next().is_none())
}

impl Referee {
    pub(super) fn enter(&mut self, sim: &mut Kernel, phase: Phase, seconds: Option<f32>) {
        (self.game.phase, self.game.until) =
            (phase, seconds.map(|seconds| sim.clock().after(seconds)));
        (self.game.interlude, self.game.next_wave) = (None, None);
        sim.raise(MatchEventKind::PhaseChanged.event());
    }

    fn is_due(&self, sim: &Kernel) -> bool {
        self.game.interlude.is_none() && self.game.until.is_some_and(|until| sim.tick >= until)
    }

    pub(super) fn is_time_up(&self, sim: &Kernel) -> bool {
        self.game.phase == Phase::Play && self.is_due(sim)
    }

    pub(super) fn pass_time(&mut self, sim: &mut Kernel) {
        if let Some(state) = self.game.interlude.take_if(|state| sim.tick >= state.until) {
            sim.raise(MatchEventKind::PhaseChanged.event());
            self.call(sim, Hook::StateEnd, Some(state.name), [None; 2]);
        }
        if self.game.interlude.is_some() {
            self.game.until = self.game.until.map(|until| until.saturating_add(1));
        }
        match self.game.phase {
            _ if !self.is_due(sim) => {}
            Phase::WarmUp if !self.rules.fills_with_bots && !self.has_opponents() => {
                self.game.until = Some(sim.clock().after(self.rules.warm_up_seconds.max(1.0)))
            }
            Phase::WarmUp | Phase::Break => self.begin_round(sim),
            Phase::Setup => self.begin_play(sim),
            _ => {}
        }
    }

    /// The teams that have a player who passes a test.
    fn teams_with(&self, test: impl Fn(&Player) -> bool) -> impl Iterator<Item = i32> {
        (0..self.game.teams.len() as i32).filter(move |team| {
            self.game
                .players
                .iter()
                .any(|player| player.team == Some(*team) && player.is_seated() && test(player))
        })
    }

    fn has_opponents(&self) -> bool {
        self.teams_with(|_| true).count() > usize::from(self.rules.objective != Objective::Waves)
    }

    fn begin_round(&mut self, sim: &mut Kernel) {
        let rules = self.rules.clone();
        let game = &mut self.game;
        game.attackers = rules.attackers_after(game.round);
        game.round += 1;
        (
            game.outcome,
            game.is_overtime,
            game.wave,
            game.invaders_left,
            self.reserves,
        ) = Default::default();
        self.queue = Default::default();
        game.slots.clone_from(&rules.slots);
        game.teams
            .iter_mut()
            .for_each(|team| (team.score, team.radar_until) = (0, 0));
        reset_level(sim);
        if rules.objective == Objective::Level {
            flank_missions::reset_for_round(sim, self.game.attackers);
        }
        self.dismiss_extras(sim);
        self.fill_seats(sim);
        self.lay_goals(sim);
        self.call(sim, Hook::RoundStart, None, [None; 2]);
        self.spawn_all(sim);
        if rules.setup_seconds == 0.0 {
            return self.begin_play(sim);
        }
        self.enter(sim, Phase::Setup, Some(rules.setup_seconds));
        _ = sim.enact(Command::from(flank_gear::Directive::SetSetup(
            rules.setup_seconds,
        )));
        let attackers = self
            .game
            .players
            .iter()
            .filter(|player| player.is_seated() && player.team == Some(self.game.attackers));
        for (player, gadget) in attackers.flat_map(|player| {
            rules
                .setup_gadget
                .iter()
                .map(move |gadget| (player, gadget))
        }) {
            if let Some((id, actor)) = super::body_of(sim, player) {
                flank_gear::throw_gadget(
                    sim,
                    id,
                    gadget.clone(),
                    actor.look_direction() * gadget.throw_speed,
                    None,
                );
            }
        }
    }

    fn begin_play(&mut self, sim: &mut Kernel) {
        self.enter(
            sim,
            Phase::Play,
            Some(self.rules.round_seconds).filter(|seconds| *seconds > 0.0),
        );
        self.payday = sim.clock().after(self.rules.payout_seconds);
        self.start_spawners(sim);
        if self.rules.objective == Objective::Level {
            flank_missions::begin_round(sim);
        }
        // Nobody is to begin a round looking through a drone.
        for player in &self.game.players {
            super::body_of(sim, player)
                .filter(|(_, actor)| actor.remote_view().is_some())
                .map(|(id, _)| id)
                .and_then(|id| flank_gear::watch(sim, id, None));
        }
    }

    pub(super) fn end_round(
        &mut self,
        sim: &mut Kernel,
        winner: Option<i32>,
        reason: impl Into<Name>,
    ) {
        let reason = reason.into();
        if !matches!(self.game.phase, Phase::Setup | Phase::Play) {
            return;
        }
        if let Some(team) = winner.and_then(|team| self.game.teams.get_mut(team as usize)) {
            team.wins = team.wins.saturating_add(1);
        }
        sim.raise(MatchEvent {
            team: winner,
            what: Some(reason.clone()),
            ..MatchEventKind::RoundEnded.event()
        });
        let needed = self.rules.rounds_to_win;
        if needed == 1 {
            self.end(sim, winner, reason);
        } else if self.game.round >= 2 * needed - 1
            || self.game.teams.iter().any(|team| team.wins >= needed)
        {
            self.end(sim, leader(&self.game.teams, |team| team.wins), "rounds");
        } else {
            self.game.outcome = Some(Outcome { winner, reason });
            self.enter(sim, Phase::Break, Some(self.rules.break_seconds));
        }
    }

    pub(super) fn end(&mut self, sim: &mut Kernel, winner: Option<i32>, reason: impl Into<Name>) {
        let reason = reason.into();
        if self.game.phase != Phase::Over {
            self.game.outcome = Some(Outcome {
                winner,
                reason: reason.clone(),
            });
            self.game
                .players
                .iter_mut()
                .for_each(|player| player.respawn = None);
            self.enter(sim, Phase::Over, None);
            sim.raise(MatchEvent {
                team: winner,
                what: Some(reason),
                ..MatchEventKind::Ended.event()
            });
        }
    }

    pub(super) fn judge(&mut self, sim: &mut Kernel) {
        if !matches!(self.game.phase, Phase::Setup | Phase::Play | Phase::Break) {
            return;
        }
        if !self.has_opponents() {
            let last = only(self.teams_with(|_| true));
            return self.end(sim, last, "abandoned");
        }
        if let Some(winner) = self.judge_forfeit() {
            return self.end(sim, winner, "forfeit");
        }
        if self.game.phase == Phase::Play
            && let Some((winner, reason)) = self
                .judge_score()
                .or_else(|| self.judge_lives(sim))
                .or_else(|| self.judge_time(sim))
        {
            self.end_round(sim, winner, reason);
        }
    }

    /// With more than two teams, a match goes on while any person wants it to.
    fn judge_forfeit(&self) -> Option<Option<i32>> {
        let goes_on = |team: &i32| {
            self.game.players.iter().any(|player| {
                player.team == Some(*team)
                    && player.is_seated()
                    && player.kind == PlayerKind::Human
                    && !player.wants_out
            })
        };
        let quitters: Vec<_> = self
            .teams_with(|player| player.wants_out)
            .filter(|team| !goes_on(team))
            .collect();
        let all = 0..self.game.teams.len() as i32;
        let is_over =
            !quitters.is_empty() && (all.len() == 2 || !all.clone().any(|team| goes_on(&team)));
        is_over.then(|| {
            all.rev()
                .filter(|team| !quitters.contains(team))
                .max_by_key(|team| self.game.team(*team).map(|team| (team.wins, team.score)))
        })
    }

    fn judge_score(&self) -> Option<(Option<i32>, &'static str)> {
        let leader = leader(&self.game.teams, |team| team.score)?;
        let has_enough =
            self.rules.score_limit > 0 && self.game.team(leader)?.score >= self.rules.score_limit;
        (has_enough || self.game.is_overtime)
            .then_some((Some(leader), if has_enough { "score" } else { "overtime" }))
    }

    fn judge_lives(&self, sim: &Kernel) -> Option<(Option<i32>, &'static str)> {
        if self.rules.lives == 0 {
            return None;
        }
        let is_in = |player: &Player| {
            player.respawn.is_some()
                || super::body_of(sim, player).is_some_and(|(_, actor)| {
                    !actor.is_down()
                        || (actor.is_alive() && player.spent.saturating_add(1) < self.rules.lives)
                })
        };
        let mut left = self.teams_with(is_in);
        let winner = match (left.next(), left.next()) {
            (None, _) if self.rules.objective == Objective::Waves => Some(1),
            (_, Some(_)) => return None,
            _ if self.rules.objective == Objective::Waves => return None,
            // The defenders still have to defuse.
            (Some(team), None) if self.is_planted() && team == self.defenders() => return None,
            (None, None) if self.is_planted() => Some(self.game.attackers),
            (None, None) => self.rules.objective.has_sides().then(|| self.defenders()),
            (team, None) => team,
        };
        Some((winner, "eliminated"))
    }

    fn judge_time(&mut self, sim: &mut Kernel) -> Option<(Option<i32>, &'static str)> {
        if !self.is_time_up(sim) {
            return None;
        }
        let winner = match self.rules.objective {
            _ if self.is_planted() => {
                self.explode(sim);
                return Some((Some(self.game.attackers), "exploded"));
            }
            objective if objective.has_sides() || objective == Objective::Waves => {
                Some(self.defenders())
            }
            _ => leader(&self.game.teams, |team| team.score),
        };
        if winner.is_none() && !self.game.is_overtime && self.rules.overtime_seconds > 0.0 {
            self.game.is_overtime = true;
            self.enter(sim, Phase::Play, Some(self.rules.overtime_seconds));
            return None;
        }
        Some((winner, "time"))
    }

    pub(super) fn match_freeze(&self, sim: &mut Kernel) {
        let game = &self.game;
        let holds_all = matches!(game.phase, Phase::Break | Phase::Over)
            || game.interlude.as_ref().is_some_and(|state| state.freezes);
        sim.actors.for_each(|id, _, actor| {
            let prepares = self.rules.objective.has_sides()
                && game.side(actor.definition().team) == Side::Defence;
            actor.freeze(
                id,
                holds_all || (game.phase == Phase::Setup && !prepares),
                &mut sim.events,
            );
        });
    }
}

/// Puts gadgets, walls, pickups, props, doors, lamps and spawners back as they were built.
fn reset_level(sim: &mut Kernel) {
    for key in sim
        .spawners()
        .map(|(key, _)| key.clone())
        .collect::<Vec<_>>()
    {
        _ = sim.enact(flank_combat_ai::Directive::StopSpawner(key, true).into());
    }
    _ = sim.enact(Command::from(flank_gear::Directive::Reset));
    for (key, health) in sim
        .props()
        .map(|(key, prop)| (key.clone(), prop.definition.max_health))
        .collect::<Vec<_>>()
    {
        _ = sim.set_prop_health(&key, health);
    }
    sim.movers.0.for_each(|_, _, mover| {
        if mover.definition.mode == MoverMode::Door {
            mover.now = Default::default();
        }
    });
    sim.place_movers();
    sim.state_mut::<AiState>()
        .lights
        .for_each_lamp(|_, _, lamp| *lamp = Default::default());
}
