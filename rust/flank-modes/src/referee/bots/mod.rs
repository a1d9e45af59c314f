//! Bots. Each thinks ten times a second, and fills in an intent in every tick.

mod dead_ends;
mod fight;
mod intent;
mod senses;
mod siege;
mod tasks;
mod traps;

pub(super) use intent::let_go;

use flank_ai::Walker;
use flank_combat_ai::THOUGHTS_PER_SECOND;
use flank_core::{Invalid, Key};
use flank_gear::GearQueries;
use flank_sim::{Actor, ActorId, PlayerId};
use flank_world::check_point;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Kernel, Referee};
use crate::{Phase, PlayerKind, RewardKind, Skill};

/// For how long a bot watches where an enemy was.
const WARY_SECONDS: f32 = 2.5;

/// Where a bot is going.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct BotTask {
    place: Vec3,
    /// Whether it goes on under fire.
    is_urgent: bool,
}

/// The enemy that a bot has in view.
#[derive(Clone, Serialize, Deserialize)]
struct SeenEnemy {
    key: Key,
    /// How high up them it aims, as a share of their height.
    aim_height: f32,
}

/// What a bot keeps in one life.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct BotState {
    pub player: PlayerId,
    pub walker: Walker,
    enemy: Option<SeenEnemy>,
    /// Where it last saw, heard or felt an enemy, and when.
    #[serde(rename = "trace")]
    last_contact: Option<(Vec3, u64)>,
    /// When it was last hurt or shot at.
    hurt: u64,
    #[serde(rename = "errand")]
    task: Option<BotTask>,
    /// Whether it has got there, or cannot.
    is_idle: bool,
    /// How many tasks it has finished. Its random choices are drawn from this.
    #[serde(rename = "whims")]
    tasks_done: u32,
    #[serde(default)]
    dead_ends: dead_ends::DeadEnds,
    /// When it last had an enemy in view.
    #[serde(default)]
    sighted: u64,
    /// Whether the fight has its legs, and whether it holds its fire, as of its last thought.
    #[serde(default)]
    footing: fight::Footing,
    /// The place that it watches from its post.
    #[serde(default)]
    approach: Option<Vec3>,
    /// The wall that it means to reinforce or breach.
    #[serde(default)]
    wall: Option<siege::WallJob>,
    /// The corners that its drone has yet to pass, the next one last.
    #[serde(default)]
    drone_route: Option<Vec<Vec3>>,
    /// When it may next use a gadget.
    rested: u64,
}

impl BotState {
    pub fn check_stored(&self) -> Result<(), Invalid> {
        let places = [
            self.last_contact.map(|last_contact| last_contact.0),
            self.task.map(|task| task.place),
            self.approach,
        ];
        places
            .into_iter()
            .flatten()
            .chain(self.wall.iter().flat_map(siege::WallJob::places))
            .chain(self.drone_route.iter().flatten().copied())
            .try_for_each(|place| check_point("a bot's goal", place))?;
        self.dead_ends.check_stored()?;
        self.walker.check_stored()
    }

    fn recent_contact(&self, sim: &Kernel, seconds: f32) -> Option<Vec3> {
        self.last_contact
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
            .bots
            .iter()
            .position(|bot_state| bot_state.player == player)
            .unwrap_or_else(|| {
                self.bots.push(BotState {
                    player,
                    ..BotState::default()
                });
                self.bots.len() - 1
            });
        &mut self.bots[at]
    }

    pub(super) fn step_bots(&mut self, sim: &mut Kernel) {
        // An enemy of the ruleset's own fights for itself.
        let has_own_enemies = !self.rules.enemies.is_empty();
        let is_driven =
            |kind| kind == PlayerKind::Bot || (kind == PlayerKind::Invader && !has_own_enemies);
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
            let can_act = actor.can_act();
            let has_view = actor.remote_view().is_some();
            // Waves make up in numbers what they lack in skill.
            let skill = match (player.kind, player.skill) {
                (PlayerKind::Invader, Skill::Hard) => Skill::Normal,
                (PlayerKind::Invader, _) => Skill::Easy,
                (_, skill) => skill,
            };
            let bot = Bot {
                place,
                id,
                team,
                skill,
            };
            let player = player.id;
            let mut bot_state = std::mem::take(self.bot_state(player));
            if has_view {
                self.drive_drone(sim, bot, &mut bot_state);
            } else if !can_act {
                let_go(sim, id);
            } else {
                if clock.is_turn(place, clock.interval(THOUGHTS_PER_SECOND)) {
                    self.think(sim, bot, &mut bot_state);
                }
                self.write_intent(sim, bot, &mut bot_state);
            }
            // The slot that it was taken from has the id 0, which no player has.
            *self.bot_state(0) = bot_state;
        }
        sim.open_doors();
    }

    fn think(&mut self, sim: &mut Kernel, bot: Bot, bot_state: &mut BotState) -> Option<()> {
        self.look_around(sim, bot, bot_state);
        let task = self.choose_task(sim, bot, bot_state);
        if task
            .zip(bot_state.task)
            .is_none_or(|(new, old)| new.place.distance(old.place) > 1.0)
        {
            bot_state.is_idle = false;
        }
        bot_state.task = task;
        self.watch_approach(sim, bot, bot_state);
        self.think_of_fight(sim, bot, bot_state);
        self.lay_trap(sim, bot, bot_state);
        let is_far = |enemy: &Actor| {
            sim.actor(bot.id)
                .is_some_and(|actor| actor.position().distance(enemy.position()) > 18.0)
        };
        let sees_far = bot_state
            .enemy
            .as_ref()
            .and_then(|enemy| sim.find_actor(&enemy.key))
            .is_some_and(|(_, enemy)| is_far(enemy));
        let reward = *self.game.players[bot.place].rewards.first()?;
        (reward != RewardKind::AirStrike || sees_far)
            .then(|| self.use_reward(sim, bot.place).ok())?
    }
}
