//! Turns what a bot has decided into its intent.

use flank_ai::{AimSkill, Goal, halt, head_toward};
use flank_gear::GearQueries;
use flank_missions::MissionQueries;
use flank_sim::{Act, Actor, ActorId, Intent, Kernel};
use flank_world::Gait;
use glam::{Vec2, Vec3};

use super::{Bot, BotState, WARY_SECONDS};
use crate::Objective;
use crate::referee::Referee;

const EASING: f32 = 0.35;
const ARMS_REACH: f32 = 2.2;
/// It is wary of a place where an enemy was within so many metres.
const WARY_RANGE: f32 = 25.0;
/// With nothing to look at, it turns by so many degrees a second.
const SCANNING: f32 = 45.0;

/// Leaves the controls as a person would find them.
pub(crate) fn let_go(sim: &mut Kernel, id: ActorId) {
    flank_combat_ai::stand_down(sim, id);
    if let Some(actor) = sim.actors.get_mut(id) {
        let look = actor.intent.look();
        actor.intent = Intent::default();
        actor.intent.turn(look);
    }
}

impl Referee {
    pub(super) fn write_intent(
        &self,
        sim: &mut Kernel,
        bot: Bot,
        bot_state: &mut BotState,
    ) -> Option<()> {
        let actor = sim.actor(bot.id)?;
        let (look, feet) = (actor.intent().look(), actor.position());
        let footing = bot_state.footing;
        let stands = footing.works || actor.work(sim.tick).is_some();
        let is_near = |place: &Vec3| (1.0..WARY_RANGE).contains(&place.distance(feet));
        let trace = bot_state.recent_contact(sim, WARY_SECONDS).filter(is_near);

        match bot_state.task.filter(|_| !stands && !footing.is_led) {
            Some(task) => {
                let is_careful =
                    trace.is_some() || bot_state.enemy.is_some() || self.rules.is_night;
                travel(
                    sim,
                    bot,
                    bot_state,
                    task.place,
                    if is_careful { Gait::Run } else { Gait::Sprint },
                );
            }
            None => {
                bot_state.walker.stop();
                let actor = sim.actors.get_mut(bot.id)?;
                halt(actor);
                actor.intent.moves_in_world_space = true;
            }
        }

        // The walk has turned its look, and whatever it aims at comes before that.
        let intent = &mut sim.actors.get_mut(bot.id)?.intent;
        intent.interacts = footing.works;
        let ahead = intent.look();
        intent.set_look(look).ok()?;
        if self.act_in_fight(sim, bot, bot_state) {
            return Some(());
        }
        let wall = bot_state.wall.as_ref().and_then(|job| job.mark(feet));
        let thing = self.handle_objective(sim, bot, bot_state, feet);
        let watched = thing.or(wall).or(trace
            .or(bot_state.approach)
            .map(|place| place + Vec3::Y * 1.3));
        let dt = sim.clock().rate.dt();
        let actor = sim.actors.get_mut(bot.id)?;
        match watched {
            Some(point) => {
                let skill = AimSkill {
                    degrees_per_second: self.turn_speed(actor, bot),
                    easing: EASING,
                    recoil_control: 0.0,
                };
                flank_ai::face(actor, point - actor.eye_position(), skill, dt);
            }
            None if stands || actor.intent.movement() != Vec2::ZERO => {
                actor.intent.set_look(ahead).ok()?
            }
            None => actor
                .intent
                .set_look([look.x + SCANNING * dt, look.y * 0.9])
                .ok()?,
        }
        Some(())
    }

    /// An attacker uses or takes what one of the level's objectives has sent it to. Returns where that is, once it is in reach.
    fn handle_objective(
        &self,
        sim: &mut Kernel,
        bot: Bot,
        bot_state: &BotState,
        feet: Vec3,
    ) -> Option<Vec3> {
        let is_its_work =
            self.rules.objective == Objective::Level && bot.team == self.game.attackers;
        let place = bot_state.task.filter(|_| is_its_work)?.place;
        if place.distance(feet) > ARMS_REACH || !sim.active_objective_places().contains(&place) {
            return None;
        }
        if let Some(act) = [Act::Use, Act::PickUp]
            .into_iter()
            .find(|act| sim.check_act(bot.id, *act).is_ok())
        {
            sim.actors.get_mut(bot.id)?.intent.act(act);
        }
        Some(place)
    }

    /// Whether it works on a goal in its reach. With an enemy in view it does so only if it is nearly done, or time is running out.
    pub(super) fn should_work(
        &self,
        sim: &Kernel,
        bot: Bot,
        actor: &Actor,
        bot_state: &BotState,
        sees_enemy: bool,
    ) -> bool {
        let is_last_chance = self.is_planted()
            && self
                .game
                .until
                .is_some_and(|until| sim.clock().until(until) < self.rules.defuse_seconds + 2.0);
        let goal = self.game.goals.iter().find(|goal| {
            self.crew_of(goal) == Some(bot.team)
                && goal.worker.is_none_or(|worker| worker == bot_state.player)
                && Self::can_reach(sim, goal, actor)
        });
        goal.is_some_and(|goal| !sees_enemy || is_last_chance || goal.progress > 0.85)
    }
}

/// Walks to a place, or first backs out of a dead end.
fn travel(sim: &mut Kernel, bot: Bot, bot_state: &mut BotState, place: Vec3, gait: Gait) {
    let dt = sim.clock().rate.dt();
    if let Some((retreat, actor)) = bot_state
        .dead_ends
        .retreat()
        .and_then(|retreat| Some((retreat, sim.actors.get_mut(bot.id)?)))
    {
        return head_toward(actor, retreat, Gait::Run, dt);
    }
    let walk = flank_ai::walk_with(
        sim,
        &mut bot_state.walker,
        bot.id,
        Goal::toward(place, 0.4),
        gait,
    );
    bot_state.is_idle = walk != Ok(false);
    bot_state.dead_ends.has_no_way = walk.is_err();
}
