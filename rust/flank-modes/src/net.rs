//! What clients are told of a match, what they can ask of it, and what their seats let them see.

use flank_core::envelope::{self, FileError};
use flank_core::{Checked, Key};
use flank_sim::net::{
    ClientRequest, Fact, Memory, Onlooker, PeerId, PlayerSeat, Publisher, Target, Viewpoint,
};
use flank_sim::{Actor, ActorId, CommandError, Kernel};

use crate::referee::{self, Referee};
use crate::{Directive, MatchEvent, MatchQueries, MatchState, Matches, Phase, Request, Ruleset};

/// The kinds of fact.
const RULESET: u8 = 0;
const CONTEST: u8 = 1;

/// How often progress is told. Anything that is news is told at once.
const PER_SECOND: f32 = 10.0;

/// What clients have been told.
#[derive(Clone, Default)]
pub(crate) struct NetMatch {
    rules: Option<Checked<Ruleset>>,
    game: Option<MatchState>,
}

impl NetMatch {
    fn publish(&mut self, sim: &Kernel, publisher: &mut Publisher) {
        let clock = sim.clock();
        let has_new_rules = self.rules.as_ref() != sim.ruleset();
        if has_new_rules {
            self.rules = sim.ruleset().cloned();
            publisher.write(RULESET, 0, &self.rules);
        }
        let has_news = publisher
            .events
            .iter()
            .any(|event| event.get::<MatchEvent>().is_some());
        let is_due = has_news || clock.is_turn(0, clock.interval(PER_SECOND));
        // Clients work out for themselves where a floor takes a goal.
        if let Some((replicated, game)) = self.game.as_mut().zip(sim.contest()) {
            for (replicated, goal) in replicated.goals.iter_mut().zip(&game.goals) {
                if replicated.support.is_some() && replicated.support == goal.support {
                    replicated.position = goal.position;
                }
            }
        }
        if has_new_rules || (is_due && self.game.as_ref() != sim.contest()) {
            self.game = sim.contest().cloned();
            publisher.write(CONTEST, 0, &self.game);
        }
    }
}

pub(crate) fn publish(sim: &Kernel, memory: &mut Memory, publisher: &mut Publisher) {
    memory.get::<NetMatch>().publish(sim, publisher);
}

pub(crate) fn receive(sim: &mut Kernel, fact: Fact) -> Result<(), FileError> {
    let Matches {
        referee,
        replicated,
        ..
    } = sim.state_mut();
    let bytes = fact.bytes.unwrap_or_default();
    if fact.kind == RULESET {
        replicated.rules = envelope::decode("ruleset", bytes)?;
    } else {
        let game: Option<MatchState> = envelope::decode("match", bytes)?;
        game.iter().try_for_each(MatchState::check_stored)?;
        replicated.game = game;
    }
    let both = replicated.rules.clone().zip(replicated.game.clone());
    *referee = both.map(|(rules, game)| Box::new(Referee::replicated(rules, game)));
    Ok(())
}

/// A request for another's player is ignored.
pub(crate) fn request(sim: &mut Kernel, asked: ClientRequest) -> Result<(), FileError> {
    let player = asked.player;
    let request = envelope::decode("request", asked.bytes)?;
    if sim.contest().and_then(|game| game.player(player)?.peer) != Some(asked.peer) {
        return Ok(());
    }
    let reason = if asked.options.locks_teams && matches!(request, Request::Seat(_)) {
        "locked"
    } else {
        match sim.apply(Directive::Ask(player, request).into()) {
            Ok(()) => return Ok(()),
            Err(CommandError::Refused(reason)) => reason.as_str(),
            Err(_) => "invalid",
        }
    };
    referee::refuse_request(sim, player, reason);
    Ok(())
}

/// Each player's actor belongs to that player's peer.
pub(crate) fn controllers(sim: &Kernel, give: &mut dyn FnMut(ActorId, Option<PeerId>)) {
    for player in sim.contest().into_iter().flat_map(|game| &game.players) {
        if let Some(id) = player.actor().and_then(|key| sim.actor_id(key)) {
            give(id, player.peer);
        }
    }
}

pub(crate) fn seat(sim: &Kernel, peer: PeerId) -> Option<PlayerSeat> {
    let game = sim.contest()?;
    let player = game.players.iter().find(|player| player.peer == Some(peer));
    Some(
        player.map_or(PlayerSeat::Outside, |player| PlayerSeat::Inside {
            team: player.team,
            is_contested: matches!(game.phase, Phase::Setup | Phase::Play),
        }),
    )
}

/// One who is out follows their allies, and can switch between them at any moment.
pub(crate) fn viewpoint(sim: &Kernel, viewpoint: &mut Viewpoint) {
    let Some((game, team)) = sim.contest().zip(viewpoint.followed_team) else {
        return;
    };
    let allies = game.players.iter().filter(|ally| ally.team == Some(team));
    let bodies = allies.filter_map(|ally| sim.find_actor(ally.actor()?));
    viewpoint
        .followed
        .extend(bodies.filter(|(_, ally)| ally.is_alive()).map(|(id, _)| id));
}

/// A radar shows a team every enemy.
pub(crate) fn revealed(sim: &Kernel, onlooker: Onlooker, visit: &mut dyn FnMut(&Key)) {
    let referee = sim.state::<Matches>().referee.as_ref();
    let Some(team) = onlooker
        .team
        .filter(|team| referee.is_some_and(|referee| referee.has_radar(sim, *team)))
    else {
        return;
    };
    for (_, key, actor) in sim.actors() {
        if actor.is_alive() && sim.settings.is_hostile(team, actor.definition().team) {
            visit(key);
        }
    }
}

/// Where a player's torch lights the level.
pub(crate) fn telltale(sim: &Kernel, key: &Key, actor: &Actor) -> Option<Target> {
    let range = Some(sim.contest()?.player_of(key)?.torch_range).filter(|range| *range > 0.0)?;
    let eye = actor.figure().eye();
    let look = actor.look_direction();
    let wall = sim.cast_ray(eye, eye + look * range, sim.settings().sight_mask);
    let distance = wall.map_or(range, |wall| wall.position.distance(eye));
    Some(Target::ball(eye + look * (distance * 0.9), distance * 0.4))
}
