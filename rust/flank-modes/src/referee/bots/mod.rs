//! Bots. Each thinks ten times a second, and fills in an intent in every tick.

mod dead_ends;
mod equipment;
mod intent;
mod senses;
mod tasks;

pub(super) use intent::let_go;

use flank_ai::Walker;
use flank_core::{Invalid, Key};
use flank_gear::GearQueries;
use flank_sim::{Actor, ActorId, PlayerId};
use flank_world::check_point;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Kernel, Referee};
use crate::{Phase, PlayerKind, RewardKind, Skill};

const THOUGHTS_PER_SECOND: f32 = 10.0;
/// For how long a bot watches where an enemy was.
const WARY_SECONDS: f32 = 2.5;

/// What a level of skill means.
struct BotSkill {
    /// From seeing an enemy to firing.
    reaction_seconds: f32,
    /// How far off its first aim is. A third of that stays.
    error_degrees: f32,
    turn_degrees_per_second: f32,
    /// The cosine of half its field of view.
    view: f32,
    /// Whether it uses sights, side-steps and grenades.
    is_trained: bool,
}

impl BotSkill {
    fn of(skill: Skill) -> Self {
        let (reaction_seconds, error_degrees, turn_degrees_per_second, view) = match skill {
            Skill::Easy => (0.9, 9.0, 160.0, 0.65),
            Skill::Normal => (0.5, 5.5, 280.0, 0.5),
            Skill::Hard => (0.25, 2.5, 520.0, 0.25),
        };
        Self {
            reaction_seconds,
            error_degrees,
            turn_degrees_per_second,
            view,
            is_trained: skill != Skill::Easy,
        }
    }
}

/// Where a bot is going.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Errand {
    place: Vec3,
    /// Whether it goes on under fire.
    is_urgent: bool,
}

/// What a bot keeps in one life.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct BotState {
    pub player: PlayerId,
    pub walker: Walker,
    /// Whom it sees, since when, and how high up them it aims.
    enemy: Option<(Key, u64, f32)>,
    /// Where it last saw, heard or felt an enemy, and when.
    trace: Option<(Vec3, u64)>,
    hurt: u64,
    errand: Option<Errand>,
    /// Whether it has got there, or cannot.
    is_idle: bool,
    /// How many errands it has finished. Its whims are drawn from this.
    whims: u32,
    #[serde(default)]
    dead_ends: dead_ends::DeadEnds,
    /// Its cover, and when it leaves that.
    shelter: Option<(Vec3, u64)>,
    error: Vec2,
    side_step: f32,
    /// The gadget that it is about to throw, and along which direction.
    lob: Option<(u8, Vec3)>,
    /// When it may next use a gadget.
    rested: u64,
}

impl BotState {
    pub fn check_stored(&self) -> Result<(), Invalid> {
        let places = [
            self.trace.map(|trace| trace.0),
            self.errand.map(|errand| errand.place),
            self.shelter.map(|shelter| shelter.0),
        ];
        places
            .into_iter()
            .flatten()
            .try_for_each(|place| check_point("a bot's goal", place))?;
        self.dead_ends.check_stored()?;
        self.walker.check_stored()
    }

    fn recent_trace(&self, sim: &Kernel, seconds: f32) -> Option<Vec3> {
        self.trace
            .filter(|(_, when)| sim.clock().since(*when) < seconds)
            .map(|(place, _)| place)
    }
}

/// A bot during its turn.
#[derive(Clone, Copy)]
struct Bot {
    /// Among the players.
    place: usize,
    id: ActorId,
    team: i32,
    skill: Skill,
}

impl Referee {
    pub(super) fn bot_state(&mut self, player: PlayerId) -> &mut BotState {
        let at = self
            .minds
            .iter()
            .position(|mind| mind.player == player)
            .unwrap_or_else(|| {
                self.minds.push(BotState {
                    player,
                    ..BotState::default()
                });
                self.minds.len() - 1
            });
        &mut self.minds[at]
    }

    pub(super) fn step_bots(&mut self, sim: &mut Kernel) {
        let is_driven = |kind| matches!(kind, PlayerKind::Bot | PlayerKind::Invader);
        if !matches!(self.game.phase, Phase::Setup | Phase::Play)
            || !self
                .game
                .players
                .iter()
                .any(|player| is_driven(player.kind))
        {
            return;
        }
        sim.refresh_ways();
        let clock = sim.clock();
        for place in 0..self.game.players.len() {
            let player = &self.game.players[place];
            let Some(((id, actor), team)) = super::body_of(sim, player)
                .zip(player.team)
                .filter(|_| is_driven(player.kind))
            else {
                continue;
            };
            // After a short setup its drone lands, and opens its view, when the round has begun.
            if self.game.phase == Phase::Play && actor.remote_view().is_some() {
                flank_gear::watch(sim, id, None);
                continue;
            }
            if !actor.can_act() {
                sim.actors.get_mut(id).into_iter().for_each(let_go);
                continue;
            }
            // Waves make up in numbers what they lack in skill.
            let skill = match (player.kind, player.skill) {
                (PlayerKind::Invader, Skill::Hard) => Skill::Normal,
                (PlayerKind::Invader, _) => Skill::Easy,
                (_, skill) => skill,
            };
            let (bot, player) = (
                Bot {
                    place,
                    id,
                    team,
                    skill,
                },
                player.id,
            );
            let mut mind = std::mem::take(self.bot_state(player));
            if clock.is_turn(place, clock.interval(THOUGHTS_PER_SECOND)) {
                self.think(sim, bot, &mut mind);
            }
            self.write_intent(sim, bot, &mut mind);
            // The slot that it was taken from has the id 0, which no player has.
            *self.bot_state(0) = mind;
        }
        sim.open_doors();
    }

    fn think(&mut self, sim: &mut Kernel, bot: Bot, mind: &mut BotState) -> Option<()> {
        self.look_around(sim, bot, mind);
        self.seek_shelter(sim, bot, mind);
        let errand = self.choose_errand(sim, bot, mind);
        if errand
            .zip(mind.errand)
            .is_none_or(|(new, old)| new.place.distance(old.place) > 1.0)
        {
            mind.is_idle = false;
        }
        mind.errand = errand;
        self.update_equipment(sim, bot, mind);
        let is_far = |enemy: &Actor| {
            sim.actor(bot.id)
                .is_some_and(|actor| actor.position().distance(enemy.position()) > 18.0)
        };
        let sees_far = mind
            .enemy
            .as_ref()
            .and_then(|enemy| sim.find_actor(&enemy.0))
            .is_some_and(|(_, enemy)| is_far(enemy));
        let reward = *self.game.players[bot.place].rewards.first()?;
        (reward != RewardKind::AirStrike || sees_far)
            .then(|| self.use_reward(sim, bot.place).ok())?
    }
}
