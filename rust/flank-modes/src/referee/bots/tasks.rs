//! Where a bot goes: for its objective, or for supplies.

use flank_core::Random;
use flank_gear::{DeviceQueries, Gear, GearQueries, Pickup, PickupKind};
use flank_missions::MissionQueries;
use flank_sim::{Actor, Fixture, Kernel};
use flank_world::turn;
use glam::Vec3;

use super::{Bot, BotState, BotTask, Referee};
use crate::{Goal, GoalKind, Objective, PlayerKind, Site};

/// How long it follows up a trace.
const HUNT_SECONDS: f32 = 7.0;
/// With less than this on the clock, the objective comes before any fight.
const HURRY_SECONDS: f32 = 20.0;

fn stroll(place: Vec3) -> BotTask {
    BotTask {
        place,
        is_urgent: false,
    }
}

fn rush(place: Vec3) -> BotTask {
    BotTask {
        place,
        is_urgent: true,
    }
}

impl Referee {
    /// Random numbers that stay the same until the bot has finished an errand.
    fn whim(&self, sim: &Kernel, bot_state: &BotState) -> Random {
        let deaths = self
            .game
            .player(bot_state.player)
            .map_or(0, |player| player.deaths);
        Random::keyed(
            sim.settings.seed as u64,
            &[
                bot_state.player as u64,
                deaths.into(),
                self.game.round.into(),
                bot_state.tasks_done.into(),
            ],
        )
    }

    /// A place of its own on the floor, in view of a goal's middle.
    fn post(&self, sim: &mut Kernel, bot_state: &BotState, middle: Vec3, radius: f32) -> Vec3 {
        let mut whim = self.whim(sim, bot_state);
        let beside =
            middle + turn(Vec3::X, whim.unit() * 360.0) * (radius * (0.3 + 0.7 * whim.unit()));
        let body = self
            .game
            .player(bot_state.player)
            .and_then(|player| crate::referee::body_of(sim, player));
        let agent = body.map(|(_, actor)| actor.agent()).unwrap_or_default();
        let floor = sim.ways(agent).nearest(beside, 1.0, 1.0);
        floor
            .filter(|floor| {
                floor.distance(middle) <= radius
                    && sim.is_line_clear(*floor + Vec3::Y, middle + Vec3::Y)
            })
            .unwrap_or(middle)
    }

    /// It follows a trace, or else walks from one landmark to another.
    fn hunt(&self, sim: &Kernel, bot_state: &mut BotState) -> Option<BotTask> {
        if bot_state.is_idle && bot_state.enemy.is_none() {
            (bot_state.tasks_done, bot_state.last_contact) =
                (bot_state.tasks_done.wrapping_add(1), None);
        }
        let landmarks = || {
            sim.fixtures().filter_map(|(_, fixture)| match fixture {
                Fixture::Spawn(point) => Some(point.pose.position),
                other => other.get::<Site>().map(|site| site.position),
            })
        };
        let landmark = || {
            landmarks().nth(
                self.whim(sim, bot_state)
                    .between(0, landmarks().count() as i64 - 1)
                    .max(0) as usize,
            )
        };
        bot_state
            .recent_contact(sim, HUNT_SECONDS)
            .or_else(landmark)
            .map(stroll)
    }

    /// The nearest thing that it is short of, or a fallen ally.
    fn find_needs(
        &self,
        sim: &Kernel,
        bot: Bot,
        actor: &Actor,
        bot_state: &BotState,
    ) -> Option<Vec3> {
        let rounds: u32 = actor
            .weapons()
            .iter()
            .map(|weapon| weapon.ammo() + actor.reserve(weapon))
            .sum();
        let is_low = actor.weapons().first().is_some_and(|weapon| {
            actor.reserve(weapon)
                < weapon
                    .definition()
                    .magazine_size
                    .min(weapon.definition().starting_reserve)
        });
        let is_hurt = actor.health() < actor.definition().max_health * 0.6;
        let pickups = sim
            .fixtures()
            .filter(|_| actor.definition().has::<Gear>())
            .filter_map(|(key, fixture)| match fixture.get::<Pickup>() {
                Some(pickup)
                    if (pickup.kind == PickupKind::Health && is_hurt)
                        || (pickup.kind == PickupKind::Ammo
                            && pickup.ammo_type.is_none()
                            && is_low) =>
                {
                    sim.pickup(key).map(|pickup| pickup.position)
                }
                _ => None,
            });
        let crates = self.game.goals.iter().filter(|goal| {
            goal.kind == GoalKind::Supply
                && (is_low || is_hurt)
                && !goal.served.contains(&bot_state.player)
        });
        let allies = self
            .game
            .players
            .iter()
            .filter(|ally| ally.team == Some(bot.team) && actor.definition().has::<Gear>())
            .filter_map(|ally| crate::referee::body_of(sim, ally));
        let fallen = allies
            .filter(|(_, ally)| ally.is_downed())
            .map(|(_, ally)| ally.position());
        let reach = if rounds == 0 || self.game.next_wave.is_some() {
            f32::MAX
        } else {
            14.0
        };
        let places = pickups
            .chain(crates.map(|goal| goal.position))
            .chain(fallen)
            .filter(|place| place.distance(actor.position()) < reach)
            .filter(|place| !bot_state.dead_ends.contains(*place));
        places
            .min_by_key(|place| place.distance(actor.position()).to_bits())
            .filter(|_| bot_state.enemy.is_none() || rounds == 0)
    }

    pub(super) fn choose_task(
        &self,
        sim: &mut Kernel,
        bot: Bot,
        bot_state: &mut BotState,
    ) -> Option<BotTask> {
        if let Some(place) = bot_state.choose_detour(sim, bot.id) {
            return Some(stroll(place));
        }
        let actor = sim.actor(bot.id)?;
        let feet = actor.position();
        let nearest = |places: &mut dyn Iterator<Item = Vec3>| {
            places.min_by_key(|place| place.distance(feet).to_bits())
        };
        if self.game.players[bot.place].kind == PlayerKind::Invader {
            // A wave knows where the players are.
            return nearest(
                &mut self
                    .standing(sim)
                    .filter(|(_, team, _)| *team != bot.team)
                    .map(|(.., enemy)| enemy.position()),
            )
            .map(stroll);
        }
        let is_pressed = self.is_planted()
            || (self.rules.objective.has_sides()
                && self
                    .game
                    .until
                    .is_some_and(|until| sim.clock().until(until) < HURRY_SECONDS));
        let need = self
            .find_needs(sim, bot, actor, bot_state)
            .filter(|_| !is_pressed);
        let is_waiting = bot_state.is_idle && actor.work(sim.tick).is_none();
        bot_state.dead_ends.note_wait(need.filter(|_| is_waiting));
        if let Some(place) = need {
            return Some(rush(place));
        }
        match self.rules.objective {
            Objective::Kills => self.hunt(sim, bot_state),
            Objective::Tags => {
                let tag = nearest(
                    &mut self
                        .active(GoalKind::Tag)
                        .map(|at| self.game.goals[at].position),
                )
                .filter(|tag| tag.distance(feet) < 30.0);
                tag.map(|place| BotTask {
                    place,
                    is_urgent: place.distance(feet) < 8.0,
                })
                .or_else(|| self.hunt(sim, bot_state))
            }
            Objective::Level => nearest(&mut sim.active_objective_places().into_iter())
                .map(stroll)
                .or_else(|| self.hunt(sim, bot_state)),
            Objective::Waves => {
                let leader = self
                    .standing(sim)
                    .filter(|(_, team, _)| *team == bot.team)
                    .min_by_key(|(player, ..)| player.kind != PlayerKind::Human);
                match leader
                    .filter(|(player, ..)| player.id != bot_state.player)
                    .map(|(.., leader)| leader.position())
                {
                    Some(leader) if leader.distance(feet) > 7.0 => Some(stroll(leader)),
                    _ => None,
                }
            }
            _ => self
                .play_objective(sim, bot, bot_state, is_pressed)
                .or_else(|| self.hunt(sim, bot_state)),
        }
    }

    pub(super) fn choose_goal(
        &self,
        sim: &Kernel,
        bot: Bot,
        bot_state: &BotState,
    ) -> Option<&Goal> {
        let feet = sim.actor(bot.id)?.position();
        let game = &self.game;
        let goals = self
            .active(*self.rules.objective.sites().first()?)
            .map(|at| &game.goals[at]);
        if self.rules.objective == Objective::Points {
            let mut whim = self.whim(sim, bot_state);
            let is_safe = |goal: &Goal| {
                goal.owner == Some(bot.team) && goal.claimant.is_none() && !goal.is_contested
            };
            let costs = goals.map(|goal| {
                (
                    goal.position.distance(feet)
                        + whim.unit() * 30.0
                        + if is_safe(goal) { 100.0 } else { 0.0 },
                    goal,
                )
            });
            return costs
                .min_by_key(|(cost, _)| cost.to_bits())
                .map(|(_, goal)| goal);
        }
        // A terminal that is being hacked sounds an alarm. Otherwise defenders spread out, and attackers go in two groups.
        let alarm = goals
            .clone()
            .find(|goal| goal.kind == GoalKind::Terminal && goal.worker.is_some());
        let rank = game.players[..bot.place]
            .iter()
            .filter(|ally| ally.is_seated() && ally.team == Some(bot.team))
            .count();
        let turn = if bot.team == game.attackers {
            let main =
                Random::keyed(sim.settings.seed as u64, &[game.round.into()]).between(0, 1 << 20);
            main as usize + usize::from(rank % 5 >= 3)
        } else {
            rank + bot_state.tasks_done as usize
        };
        alarm.or_else(|| goals.clone().nth(turn % goals.count().max(1)))
    }

    fn play_objective(
        &self,
        sim: &mut Kernel,
        bot: Bot,
        bot_state: &mut BotState,
        is_pressed: bool,
    ) -> Option<BotTask> {
        let feet = sim.actor(bot.id)?.position();
        let goal = self.choose_goal(sim, bot, bot_state)?;
        let distance = goal.position.distance(feet);
        let attacks = bot.team == self.game.attackers;
        if let Some(place) = self.work_on_walls(sim, bot, bot_state, goal, is_pressed) {
            return Some(stroll(place));
        }
        if goal.kind == GoalKind::Hostage
            && goal.owner.is_some()
            && goal.worker == Some(bot_state.player)
        {
            let exit = self
                .active(GoalKind::Exit)
                .map(|at| self.game.goals[at].position)
                .min_by_key(|exit| exit.distance(goal.position).to_bits());
            // It waits for the hostage to keep up.
            return Some(rush(
                exit.filter(|_| distance < 10.0).unwrap_or(goal.position),
            ));
        }
        if self.crew_of(goal) == Some(bot.team)
            && goal.worker.is_none_or(|worker| worker == bot_state.player)
        {
            return Some(BotTask {
                place: self.post(sim, bot_state, goal.position, goal.radius * 0.6),
                is_urgent: is_pressed && distance > goal.radius,
            });
        }
        if !self.rules.objective.has_sides() || (attacks && goal.kind == GoalKind::Area) {
            return Some(BotTask {
                place: self.post(sim, bot_state, goal.position, goal.radius * 0.75),
                is_urgent: distance > goal.radius && distance < goal.radius + 5.0,
            });
        }
        let is_threatened = goal.progress > 0.0 || goal.owner.is_some();
        // Every third defender roams until the site is in danger, if the team has three for each site.
        let has_spares = self.rules.team_size as usize >= 3 * self.active(goal.kind).count();
        if !attacks && !is_threatened && has_spares && bot.place % 3 == 2 && self.game.is_live() {
            return None;
        }
        if bot_state.is_idle
            && goal.kind == GoalKind::Terminal
            && !is_threatened
            && crate::referee::rng(sim, "patrol", bot_state.player).unit() < 0.03
        {
            bot_state.tasks_done = bot_state.tasks_done.wrapping_add(1);
        }
        let radius = if goal.kind == GoalKind::Area && is_threatened {
            goal.radius * 0.75
        } else {
            goal.radius + 5.0
        };
        Some(stroll(self.post(sim, bot_state, goal.position, radius)))
    }
}
