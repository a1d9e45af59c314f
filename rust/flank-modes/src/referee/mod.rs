//! Runs a match. It does so last in a tick, and only where the game is decided.

mod bots;
pub(crate) mod directives;
mod flow;
mod goals;
mod lives;
pub(crate) mod queries;
mod rewards;
mod roster;
mod sides;
mod waves;

use std::ops::Range;

use flank_combat_ai::WaveQueue;
use flank_core::{Checked, Hook, Invalid, Key, Name, Random, limits};
use flank_sim::{Actor, ActorDefinition, ActorId, Event, Kernel, NoiseKind, PlayerId};
use flank_world::Zone;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{MatchEvent, MatchEventKind, MatchState, Matches, Objective, Phase, Player, Ruleset};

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
    pub game: MatchState,
    #[serde(rename = "minds")]
    bots: Vec<bots::BotState>,
    falls: Vec<Fall>,
    /// How many bots and goals it has numbered.
    count: u32,
    /// Those of the wave who have yet to come.
    reserves: u32,
    /// Which of the ruleset's enemies those are.
    #[serde(default)]
    queue: WaveQueue,
    /// When points or the hill next pay.
    payday: u64,
}

impl Referee {
    /// One that a client is told of.
    pub fn replicated(rules: Checked<Ruleset>, game: MatchState) -> Self {
        Self {
            rules,
            fighter: Checked::default(),
            game,
            bots: Vec::new(),
            falls: Vec::new(),
            count: 0,
            reserves: 0,
            queue: WaveQueue::default(),
            payday: 0,
        }
    }

    pub(super) fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the number of bots", self.bots.len(), 0..=MatchState::ROOM)?;
        limits::count(
            "the number of deaths",
            self.falls.len(),
            0..=MatchState::ROOM,
        )?;
        self.bots
            .iter()
            .try_for_each(bots::BotState::check_stored)?;
        self.falls
            .iter()
            .try_for_each(|fall| flank_world::check_point("position", fall.position))?;
        self.queue.check_stored()?;
        self.game.check_stored()
    }

    fn number(&mut self) -> u32 {
        self.count = self.count.wrapping_add(1);
        self.count
    }

    fn place_of(&self, id: PlayerId) -> Option<usize> {
        self.game.players.iter().position(|player| player.id == id)
    }

    pub(crate) fn defenders(&self) -> i32 {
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
        sim: &'a Kernel,
    ) -> impl Iterator<Item = (&'a Player, i32, &'a Actor)> + Clone {
        self.game.players.iter().filter_map(|player| {
            let (_, actor) = body_of(sim, player).filter(|(_, actor)| !actor.is_down())?;
            Some((player, player.team?, actor))
        })
    }

    fn call(
        &self,
        sim: &mut Kernel,
        hook: Hook,
        name: Option<Name>,
        players: [Option<PlayerId>; 2],
    ) {
        if self.rules.has_hooks {
            sim.call_ruleset_hook(
                hook,
                name.unwrap_or_else(|| self.rules.name.clone()),
                players,
            );
        }
    }

    /// All that can call a hook. The hooks run before the round is judged.
    fn play(&mut self, sim: &mut Kernel) {
        std::mem::take(&mut self.falls)
            .iter()
            .for_each(|fall| self.count_fall(sim, fall));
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
                Objective::Hostage => self.step_hostage(sim),
                Objective::Area => self.step_area(sim),
                Objective::Terminals => self.step_terminals(sim),
                Objective::Waves => self.step_waves(sim),
                Objective::Level => self.step_level(sim),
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

pub(crate) fn with_referee<R>(
    sim: &mut Kernel,
    work: impl FnOnce(&mut Referee, &mut Kernel) -> R,
) -> Option<R> {
    let mut referee = sim.state_mut::<Matches>().referee.take()?;
    let result = work(&mut referee, sim);
    sim.state_mut::<Matches>().referee = Some(referee);
    Some(result)
}

pub(crate) fn body_of<'a>(sim: &'a Kernel, player: &Player) -> Option<(ActorId, &'a Actor)> {
    sim.find_actor(player.actor()?)
}

/// Random numbers for a match, which differ from tick to tick.
fn rng(sim: &Kernel, purpose: &'static str, who: i64) -> Random {
    Random::keyed(
        sim.settings.seed as u64,
        &[Name::fixed(purpose).digest(), sim.tick, who as u64],
    )
}

pub(crate) fn refuse_request(sim: &mut Kernel, player: PlayerId, reason: &'static str) {
    sim.raise(MatchEvent {
        player: Some(player),
        what: Some(Name::fixed(reason)),
        ..MatchEventKind::Refused.event()
    });
}

pub(super) fn play_match(sim: &mut Kernel) {
    with_referee(sim, |referee, sim| referee.lose_the_fallen(sim));
    follow_match(sim, sim.first_unheard()..sim.events.len());
    with_referee(sim, Referee::play);
    *sim.state_mut::<Matches>().has_listened = sim.events.len() > sim.first_unheard();
}

pub(super) fn judge_match(sim: &mut Kernel) {
    with_referee(sim, |referee, sim| {
        referee.judge(sim);
        referee.match_freeze(sim);
        referee.step_bots(sim);
    });
}

/// Notes the deaths among these events, and what bots hear and feel.
pub(super) fn follow_match(sim: &mut Kernel, events: Range<usize>) {
    with_referee(sim, |referee, sim| {
        for event in &sim.events[events] {
            match event {
                Event::Died(id, damage) if referee.falls.len() < MatchState::ROOM => {
                    let killer = damage.source.as_ref().and_then(|key| sim.find_actor(key));
                    let weapon = killer
                        .and_then(|(_, killer)| killer.weapon())
                        .filter(|weapon| weapon.definition().primary.damage_type == damage.kind);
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
                Event::Damaged(id, damage) => _ = referee.feel(sim, *id, damage.source.as_ref()),
                Event::BulletEnded(shot, end) => {
                    _ = referee.feel_near_miss(sim, shot.shooter, [shot.origin, *end])
                }
                Event::Noise(noise) if noise.kind != NoiseKind::Other => {
                    _ = referee.hear(sim, &flank_ai::scene(sim).weather.dampen(*noise))
                }
                _ => {}
            }
        }
    });
}
