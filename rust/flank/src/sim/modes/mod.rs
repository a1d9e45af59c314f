//! A match's part of a tick. It runs last, and only where the game is decided.

mod bots;
mod directives;
mod flow;
mod goals;
mod lives;
mod queries;
mod rewards;
mod roster;
mod sides;
mod waves;

use flank_core::{Checked, Hook, Invalid, Key, Name, Random, limits};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Sim;
use crate::modes::{Contest, News, NewsKind, Objective, Phase, Player, PlayerId, Ruleset};
use crate::{Actor, ActorDefinition, ActorId, Event, HookCall, NoiseKind, Zone};

/// A death that has yet to be counted.
#[derive(Clone, Serialize, Deserialize)]
struct Fall {
    victim: Key,
    killer: Option<Key>,
    cause: Name,
    is_headshot: bool,
    position: Vec3,
}

/// A match, with what only its server knows. While it works on the simulation, it is taken out of that.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Referee {
    pub rules: Checked<Ruleset>,
    fighter: Checked<ActorDefinition>,
    pub game: Contest,
    minds: Vec<bots::Mind>,
    falls: Vec<Fall>,
    /// How many bots and goals it has numbered.
    count: u32,
    /// Those of the wave who have yet to come.
    reserves: u32,
    /// When points or the hill next pay.
    payday: u64,
}

impl Referee {
    /// One that a client is told of.
    pub fn told(rules: Checked<Ruleset>, game: Contest) -> Self {
        Self {
            rules,
            fighter: Checked::default(),
            game,
            minds: Vec::new(),
            falls: Vec::new(),
            count: 0,
            reserves: 0,
            payday: 0,
        }
    }

    pub(super) fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the number of bots", self.minds.len(), 0..=Contest::ROOM)?;
        limits::count("the number of deaths", self.falls.len(), 0..=Contest::ROOM)?;
        self.minds.iter().try_for_each(bots::Mind::check_stored)?;
        self.falls
            .iter()
            .try_for_each(|fall| flank_world::check_point("position", fall.position))?;
        self.game.check_stored()
    }

    fn number(&mut self) -> u32 {
        self.count = self.count.wrapping_add(1);
        self.count
    }

    fn place_of(&self, id: PlayerId) -> Option<usize> {
        self.game.players.iter().position(|player| player.id == id)
    }

    fn defenders(&self) -> i32 {
        1 - self.game.attackers
    }

    fn add_score(&mut self, team: i32, points: i32) -> Option<()> {
        let team = self.game.teams.get_mut(usize::try_from(team).ok()?)?;
        team.score = team.score.saturating_add(points);
        Some(())
    }

    fn add_points(&mut self, id: PlayerId, points: i32) -> Option<()> {
        let player = self
            .game
            .players
            .iter_mut()
            .find(|player| player.id == id)?;
        player.points = player.points.saturating_add(points);
        Some(())
    }

    /// The players who are in a team and on their feet.
    fn standing<'a>(
        &'a self,
        sim: &'a Sim,
    ) -> impl Iterator<Item = (&'a Player, i32, &'a Actor)> + Clone {
        self.game.players.iter().filter_map(|player| {
            let (_, actor) = sim.body_of(player).filter(|(_, actor)| !actor.is_down())?;
            Some((player, player.team?, actor))
        })
    }

    fn call(&self, sim: &mut Sim, hook: Hook, name: Option<Name>, players: [Option<PlayerId>; 2]) {
        if self.rules.has_hooks {
            sim.progress.calls.push_back(HookCall {
                actor: ActorId::default(),
                hook,
                name: name.unwrap_or_else(|| self.rules.name.clone()),
                variant: 0,
                source: None,
                players,
                seed: sim.settings.seed as u64,
                purpose: [sim.tick, sim.progress.calls.len() as u64],
            });
        }
    }

    /// All that can call a hook. The hooks run before the round is judged.
    fn play(&mut self, sim: &mut Sim) {
        std::mem::take(&mut self.falls)
            .iter()
            .for_each(|fall| _ = self.count_fall(sim, fall));
        self.pass_time(sim);
        if !matches!(self.game.phase, Phase::Setup | Phase::Play) {
            return;
        }
        self.bring_back(sim);
        if self.game.is_live() {
            self.step_loot(sim);
            match self.rules.objective {
                Objective::Points => self.step_points(sim),
                Objective::Hill => self.step_hill(sim),
                Objective::Bomb => self.step_bomb(sim),
                Objective::Hostage => _ = self.step_hostage(sim),
                Objective::Area => self.step_area(sim),
                Objective::Terminals => self.step_terminals(sim),
                Objective::Waves => self.step_waves(sim),
                Objective::Kills | Objective::Tags => {}
            }
        }
        if self.game.phase == Phase::Play {
            self.call(sim, Hook::RoundTick, None, [None; 2]);
            if self.is_time_up(sim) {
                self.call(sim, Hook::TimeUp, None, [None; 2]);
            }
        }
    }
}

impl Sim {
    fn with_referee<R>(&mut self, work: impl FnOnce(&mut Referee, &mut Self) -> R) -> Option<R> {
        let mut referee = self.referee.take()?;
        let result = work(&mut referee, self);
        self.referee = Some(referee);
        Some(result)
    }

    fn body_of(&self, player: &Player) -> Option<(ActorId, &Actor)> {
        self.find_actor(player.actor()?)
    }

    fn proclaim(&mut self, news: News) {
        self.events.push(Event::Match(news));
    }

    /// Random numbers for a match, which differ from tick to tick.
    fn dice(&self, purpose: &'static str, who: i64) -> Random {
        Random::keyed(
            self.settings.seed as u64,
            &[Name::fixed(purpose).digest(), self.tick, who as u64],
        )
    }

    pub(crate) fn refuse_request(&mut self, player: PlayerId, reason: &'static str) {
        self.proclaim(News {
            player: Some(player),
            what: Some(Name::fixed(reason)),
            ..NewsKind::Refused.news()
        });
    }

    /// `first` is the index of the first event that the match has not followed.
    pub(super) fn play_match(&mut self, first: usize) {
        self.with_referee(|referee, sim| referee.lose_the_fallen(sim));
        self.follow_match(first);
        self.with_referee(Referee::play);
    }

    pub(super) fn judge_match(&mut self) {
        self.with_referee(|referee, sim| {
            referee.judge(sim);
            referee.match_freeze(sim);
            referee.step_bots(sim);
        });
    }

    /// Notes the deaths among the events from an index on, and what bots hear and feel.
    pub(super) fn follow_match(&mut self, first: usize) {
        self.with_referee(|referee, sim| {
            for event in sim.events.get(first..).unwrap_or_default() {
                match event {
                    Event::Died(id, damage) if referee.falls.len() < Contest::ROOM => {
                        let killer = damage.source.as_ref().and_then(|key| sim.find_actor(key));
                        let weapon =
                            killer
                                .and_then(|(_, killer)| killer.weapon())
                                .filter(|weapon| {
                                    weapon.definition().primary.damage_type == damage.kind
                                });
                        referee.falls.push(Fall {
                            victim: sim.key_of(*id),
                            killer: damage.source.clone(),
                            cause: weapon
                                .map_or(&damage.kind, |weapon| &weapon.definition().id)
                                .clone(),
                            is_headshot: damage.zone == Zone::Head,
                            position: sim.actor(*id).map_or(damage.position, Actor::position),
                        });
                    }
                    Event::Damaged(id, damage) => {
                        _ = referee.feel(sim, *id, damage.source.as_ref())
                    }
                    Event::Noise(noise) if noise.kind != NoiseKind::Other => {
                        _ = referee.hear(sim, noise)
                    }
                    _ => {}
                }
            }
        });
    }
}
