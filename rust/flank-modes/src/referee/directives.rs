//! Changes to a match from outside.

use flank_core::limits::{self, SECONDS};
use flank_core::{Checked, Invalid, Refusal};
use flank_sim::{ActorDefinition, CommandError, Fixture, PlayerId};

use super::{Kernel, Referee, goals};
use crate::{
    Directive, Interlude, MatchEvent, MatchEventKind, MatchQueries, MatchState, Matches, Phase,
    Player, PlayerKind, Request, Ruleset, Seat, Team, refusal,
};

pub(crate) fn check_ruleset(sim: &Kernel, ruleset: &Ruleset) -> Result<(), Invalid> {
    let lacks = |what: String| {
        Err(Invalid::new(
            "the level",
            format!("without {what}"),
            format!("given one for the ruleset {:?}", ruleset.name),
        ))
    };
    if !sim
        .fixtures()
        .any(|(_, fixture)| matches!(fixture, Fixture::Spawn(_)))
    {
        return lacks("a spawn point".into());
    }
    if ruleset.objective == crate::Objective::Level && flank_missions::level_outcome(sim).is_none()
    {
        return lacks("an objective that is not optional".into());
    }
    match ruleset
        .objective
        .sites()
        .iter()
        .find(|kind| goals::sites(sim).all(|site| site.kind != **kind))
    {
        Some(kind) => lacks(format!("a site of the kind {kind:?}")),
        None => Ok(()),
    }
}

/// Returns the people who were in it.
fn stop_match(sim: &mut Kernel) -> Vec<Player> {
    let Some(mut referee) = sim.state_mut::<Matches>().referee.take() else {
        return Vec::new();
    };
    (0..referee.game.players.len()).for_each(|place| referee.despawn(sim, place));
    sim.actors
        .for_each(|id, _, actor| actor.freeze(id, false, &mut sim.events));
    referee
        .game
        .players
        .into_iter()
        .filter(|player| player.kind == PlayerKind::Human && !player.has_left && player.id > 0)
        .collect()
}

fn start_match(
    sim: &mut Kernel,
    rules: Checked<Ruleset>,
    fighter: Checked<ActorDefinition>,
) -> Result<(), Invalid> {
    sim.check_ruleset(&rules)?;
    if fighter.motor.is_none() {
        return Err(Invalid::new(
            "the actor of the players",
            "without a motor",
            "given one",
        ));
    }
    // People stay together only where bots can even the teams out.
    let keeps_teams = sim
        .ruleset()
        .is_some_and(|before| before.team_count == rules.team_count);
    let people = stop_match(sim);
    let teams = vec![Team::default(); rules.seating().0.max(2) as usize];
    let game = MatchState {
        teams,
        slots: rules.slots.clone(),
        ..MatchState::default()
    };
    let mut referee = Referee {
        fighter,
        ..Referee::replicated(rules, game)
    };
    sim.raise(MatchEventKind::PhaseChanged.event());
    let share = people.len().div_ceil(referee.rules.seating().0 as usize);
    for person in people {
        let has_room = |team: &i32| {
            referee.rules.fills_with_bots
                || referee
                    .game
                    .players
                    .iter()
                    .filter(|other| other.team == Some(*team))
                    .count()
                    < share
        };
        // Those for whom the new rules have no seat look on.
        let seats = [
            person
                .team
                .filter(|team| keeps_teams && has_room(team))
                .map(Seat::Team),
            Some(Seat::Any),
            Some(Seat::Spectator),
        ];
        seats.into_iter().flatten().find(|seat| {
            referee
                .join(sim, person.id, &person.name, person.peer, *seat)
                .is_ok()
        });
        if let Some(place) = referee.place_of(person.id) {
            (
                referee.game.players[place].choice,
                referee.game.players[place].picks,
            ) = (
                person.choice.filter(|_| !referee.rules.has_operators),
                person.picks,
            );
        }
    }
    sim.state_mut::<Matches>().referee = Some(Box::new(referee));
    Ok(())
}

pub(crate) fn direct_match(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
    match directive {
        Directive::Start(rules, fighter) => Ok(start_match(sim, rules, fighter)?),
        Directive::Stop => {
            stop_match(sim);
            sim.raise(MatchEventKind::PhaseChanged.event());
            Ok(())
        }
        _ => super::with_referee(sim, |referee, sim| referee.direct(sim, directive))
            .unwrap_or(Err(refusal::NO_MATCH.into())),
    }
}

impl Referee {
    fn find(&self, id: PlayerId) -> Result<usize, CommandError> {
        self.place_of(id)
            .filter(|place| !self.game.players[*place].has_left)
            .ok_or_else(|| CommandError::unknown("player", id))
    }

    fn check_team(&self, team: Option<i32>) -> Result<(), Invalid> {
        limits::range(
            "team",
            team.unwrap_or(0),
            0..=self.game.teams.len() as i32 - 1,
        )
    }

    fn check_round(&self) -> Result<(), Refusal> {
        matches!(self.game.phase, Phase::Setup | Phase::Play)
            .then_some(())
            .ok_or(refusal::NO_ROUND)
    }

    fn direct(&mut self, sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
        match directive {
            Directive::Start(..) | Directive::Stop => {}
            Directive::Begin => {
                self.wake(sim);
                self.game.until = if self.game.phase == Phase::WarmUp {
                    Some(sim.tick)
                } else {
                    self.game.until
                };
            }
            Directive::Join(id, name, peer, seat) => self.join(sim, id, &name, peer, seat)?,
            Directive::AddBot(seat, skill) => self.add_bot(sim, seat, skill)?,
            Directive::Leave(id) => self
                .leave(sim, id)
                .ok_or_else(|| CommandError::unknown("player", id))?,
            Directive::Rename(id, name) => self
                .rename(id, &name)
                .ok_or_else(|| CommandError::unknown("player", id))?,
            Directive::HandOver(id, peer) => {
                let place = self.find(id)?;
                let player = Some(&mut self.game.players[place])
                    .filter(|player| player.is_seated())
                    .ok_or(refusal::NO_ACTOR)?;
                (player.kind, player.peer, player.wants_out) = (
                    peer.map_or(PlayerKind::Bot, |_| PlayerKind::Human),
                    peer,
                    false,
                );
                player.skill = if id > 0 {
                    self.rules.bot_skill
                } else {
                    player.skill
                };
                self.bots.retain(|bot_state| bot_state.player != id);
                if let Some((actor, _)) = super::body_of(sim, player) {
                    super::bots::let_go(sim, actor);
                }
            }
            Directive::Ask(id, request) => self.answer(sim, self.find(id)?, request)?,
            Directive::AddScore(team, points) => {
                self.check_team(Some(team))?;
                self.add_score(team, points);
            }
            Directive::AddPoints(id, points) => self
                .add_points(id, points)
                .ok_or_else(|| CommandError::unknown("player", id))?,
            Directive::Equip(id, name) => {
                let place = self.find(id)?;
                self.rules
                    .loadout(&name)
                    .ok_or_else(|| CommandError::unknown("loadout", &name))?;
                (
                    self.game.players[place].choice,
                    self.game.players[place].picks,
                ) = (Some(name), None);
                self.rearm(sim, place);
            }
            Directive::SetSlot(name, value) => {
                let (_, held) = self
                    .game
                    .slots
                    .iter_mut()
                    .find(|slot| slot.0 == name)
                    .ok_or_else(|| CommandError::unknown("slot", &name))?;
                *held = value.like(held, &name)?;
            }
            Directive::EnterState(name, seconds, freezes) => {
                name.validate("the name of a state")
                    .and(limits::range("seconds", seconds, SECONDS))?;
                self.check_round()?;
                sim.raise(MatchEvent {
                    label: Some(name.clone()),
                    ..MatchEventKind::PhaseChanged.event()
                });
                self.game.interlude = Some(Interlude {
                    name,
                    until: sim.clock().after(seconds),
                    freezes,
                });
            }
            Directive::EndRound(winner, reason) => {
                reason.validate("reason").and(self.check_team(winner))?;
                self.check_round()?;
                self.end_round(sim, winner, reason);
            }
            Directive::End(winner, reason) => {
                reason.validate("reason").and(self.check_team(winner))?;
                self.end(sim, winner, reason);
            }
        }
        Ok(())
    }

    fn answer(
        &mut self,
        sim: &mut Kernel,
        place: usize,
        request: Request,
    ) -> Result<(), CommandError> {
        let player = &self.game.players[place];
        let side = player
            .team
            .map(|team| self.game.next_side(&self.rules, team))
            .unwrap_or_default();
        let (choice, picks) = match request {
            Request::Reward => return Ok(self.use_reward(sim, place)?),
            Request::Seat(seat) if player.kind == PlayerKind::Human => {
                return self.change_seat(sim, place, seat);
            }
            Request::Forfeit if player.is_seated() && self.game.round > 0 => {
                self.game.players[place].wants_out = true;
                return Ok(());
            }
            Request::Seat(_) | Request::Forfeit => return Err(refusal::NO_ROUND.into()),
            Request::Loadout(name) => {
                self.rules
                    .loadout(&name)
                    .filter(|loadout| loadout.side.admits(side))
                    .ok_or(refusal::NOT_OFFERED)?;
                (!self.is_taken(player, &name))
                    .then_some(())
                    .ok_or(refusal::TAKEN)?;
                (Some(name), None)
            }
            Request::Picks(picks) => self
                .rules
                .assemble(&picks, side)
                .map(|_| (None, Some(picks)))?,
        };
        (
            self.game.players[place].choice,
            self.game.players[place].picks,
        ) = (choice, picks);
        Ok(())
    }
}
