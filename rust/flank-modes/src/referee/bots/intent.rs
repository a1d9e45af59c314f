//! Turns what a bot has decided into its intent.

use flank_ai::{AimSkill, Cadence, Goal, halt, head_toward};
use flank_combat::WeaponPhase;
use flank_gear::GearQueries;
use flank_sim::{Act, Actor, Intent, Kernel};
use flank_world::{Gait, turn};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Bot, BotSkill, BotState, WARY_SECONDS};
use crate::PlayerKind;
use crate::referee::Referee;

/// It fires when it is within this many degrees of where it means to aim.
const ON_TARGET: f32 = 4.0;
const CADENCE: Cadence = Cadence {
    bursts_per_second: 1.5,
    held_share: 0.65,
    pulls_per_second: 4.0,
};
/// The ticks between the rhythms of one bot and the next.
const STAGGER: u64 = 7;
const EASING: f32 = 0.35;
const RECOIL_CONTROL: f32 = 0.8;
/// It is wary of a place where an enemy was within so many metres.
const WARY_RANGE: f32 = 25.0;
/// It raises its sights at a target that is further, in metres.
const HIP_RANGE: f32 = 9.0;
/// With nothing to look at, it turns by so many degrees a second.
const SCANNING: f32 = 45.0;

/// Leaves the controls as a person would find them.
pub(crate) fn let_go(actor: &mut Actor) {
    let look = actor.intent.look();
    actor.intent = Intent::default();
    actor.intent.turn(look);
}

/// The point on its enemy that it aims at.
fn target_of(sim: &Kernel, bot_state: &BotState) -> Option<Vec3> {
    let seen = bot_state.enemy.as_ref()?;
    let (_, enemy) = sim
        .find_actor(&seen.key)
        .filter(|(_, enemy)| !enemy.is_down())?;
    let figure = enemy.figure();
    Some(figure.feet + Vec3::Y * (figure.height * seen.aim_height))
}

/// Beyond the reach of its weapon it closes in.
fn is_in_range(actor: &Actor, target: Vec3) -> bool {
    actor.weapon().is_some_and(|weapon| {
        let mode = &weapon.definition().primary;
        target.distance(actor.position()) < mode.max_range.min(mode.falloff_end)
            && weapon.ammo() + actor.reserve(weapon) > 0
    })
}

impl Referee {
    pub(super) fn write_intent(&self, sim: &mut Kernel, bot: Bot, bot_state: &mut BotState) {
        let Some(actor) = sim.actor(bot.id) else {
            return;
        };
        let look = actor.intent().look();
        let feet = actor.position();
        let target = target_of(sim, bot_state);
        let is_in_range = target.is_some_and(|target| is_in_range(actor, target));
        let works = self.should_work(sim, bot, actor, bot_state, target.is_some());
        let stands = works || actor.work(sim.tick).is_some() || bot_state.lob.is_some();
        let shelter = bot_state
            .shelter
            .filter(|(_, until)| sim.tick < *until)
            .map(|(place, _)| place);
        let task = bot_state.task.filter(|task| task.is_urgent || !is_in_range);
        match shelter.or(task.map(|task| task.place)).filter(|_| !stands) {
            Some(place) => {
                let is_near = |place: Vec3| place.distance(feet) < WARY_RANGE;
                let is_wary = target.is_some()
                    || bot_state
                        .recent_contact(sim, WARY_SECONDS)
                        .is_some_and(is_near);
                let is_careful = (is_wary && shelter.is_none()) || self.rules.is_night;
                let gait = if is_careful { Gait::Run } else { Gait::Sprint };
                travel(sim, bot, bot_state, place, gait, shelter.is_some());
            }
            None => hold_ground(sim, bot, bot_state, is_in_range && !stands),
        }
        let takes_cover = shelter.is_some() && bot_state.is_idle && sim.can_enter_cover(bot.id);
        let may_fire = is_in_range
            && !stands
            && target.is_some_and(|target| self.spares_hostage(sim, feet, target));
        if let Some(actor) = sim.actors.get_mut(bot.id) {
            if takes_cover != actor.anchor().is_some() && (takes_cover || shelter.is_none()) {
                actor.intent.request_cover(takes_cover);
            }
            actor.intent.interacts = works;
        }
        let is_on_target = aim(sim, bot, bot_state, look, target);
        fire(
            sim,
            bot,
            bot_state,
            target.filter(|_| may_fire),
            is_on_target,
        );
    }

    /// Whether it works on a goal in its reach. With an enemy in view it does so only if it is nearly done, or time is running out.
    fn should_work(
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

    /// Whether the hostage is out of the way of shots at a target, and of those that miss it.
    fn spares_hostage(&self, sim: &Kernel, feet: Vec3, target: Vec3) -> bool {
        let hostages = self
            .game
            .players
            .iter()
            .filter(|player| player.kind == PlayerKind::Hostage);
        hostages
            .filter_map(|hostage| crate::referee::body_of(sim, hostage))
            .all(|(_, hostage)| {
                let way = (target - feet).xz().normalize_or_zero();
                let offset = (hostage.position() - feet).xz();
                let ahead = offset.dot(way);
                ahead < 0.0
                    || offset.perp_dot(way).abs() > 0.5 + ahead * 0.05
                    || !sim.is_line_clear(feet + Vec3::Y * 1.5, hostage.position() + Vec3::Y)
            })
    }
}

/// Walks to a place, or first backs out of a dead end.
fn travel(
    sim: &mut Kernel,
    bot: Bot,
    bot_state: &mut BotState,
    place: Vec3,
    gait: Gait,
    is_shelter: bool,
) {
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
    bot_state.dead_ends.has_no_way = walk.is_err() && !is_shelter;
}

/// Stays where it is, and in a fight side-steps where there is room.
fn hold_ground(sim: &mut Kernel, bot: Bot, bot_state: &mut BotState, is_fighting: bool) {
    let Some(actor) = sim.actor(bot.id) else {
        return;
    };
    let feet = actor.position();
    let agent = actor.agent();
    let side_step = if is_fighting {
        bot_state.side_step
    } else {
        0.0
    };
    let step = turn(Vec3::X, actor.intent().look().x) * side_step;
    let has_room = step != Vec3::ZERO && sim.ways(agent).is_straight(feet, feet + step);
    let Some(actor) = sim.actors.get_mut(bot.id) else {
        return;
    };
    bot_state.walker.stop();
    halt(actor);
    actor.intent.moves_in_world_space = true;
    actor.intent.gait = Gait::Run;
    if has_room {
        // A side-step is finite.
        let _ = actor.intent.set_movement(step.xz() * 0.7);
    }
}

/// Turns to its throw, its enemy or where one was, and otherwise scans. Says whether it was on target.
///
/// `look` is where it looked before its walk turned it.
fn aim(
    sim: &mut Kernel,
    bot: Bot,
    bot_state: &mut BotState,
    look: Vec2,
    target: Option<Vec3>,
) -> bool {
    let clock = sim.clock();
    let last_contact = bot_state.recent_contact(sim, WARY_SECONDS);
    let Some(actor) = sim.actors.get_mut(bot.id) else {
        return false;
    };
    bot_state.lob = bot_state.lob.filter(|_| target.is_none());
    let is_worth_watching = |place: &Vec3| {
        (1.0..WARY_RANGE).contains(&place.distance(actor.position()))
            || clock.since(bot_state.hurt) < WARY_SECONDS
    };
    let watched = target.or(last_contact
        .filter(is_worth_watching)
        .map(|place| place + Vec3::Y * 1.3));
    let direction = bot_state
        .lob
        .map(|(_, direction)| direction)
        .or(watched.map(|point| point - actor.figure().eye()));
    let Some(direction) = direction else {
        if actor.intent.movement() == Vec2::ZERO
            && !actor.intent.interacts
            && actor.work(clock.tick).is_none()
        {
            // A look that the intent has had is finite.
            let _ = actor
                .intent
                .set_look([look.x + SCANNING * clock.rate.dt(), look.y * 0.9]);
        }
        return true;
    };
    let skill = AimSkill {
        degrees_per_second: BotSkill::of(bot.skill).turn_degrees_per_second,
        easing: EASING,
        recoil_control: target.map_or(0.0, |_| RECOIL_CONTROL),
    };
    let error = target.map_or(Vec2::ZERO, |_| bot_state.error);
    let _ = actor.intent.set_look(look);
    let is_on_target =
        flank_ai::aim_along(actor, direction, error, skill, clock.rate.dt()).length() < ON_TARGET;
    if let Some((index, _)) = bot_state.lob.take_if(|_| is_on_target) {
        actor.intent.act(Act::Gadget(index));
    }
    is_on_target
}

/// Works the sights and the trigger, against a target that it may shoot at.
fn fire(
    sim: &mut Kernel,
    bot: Bot,
    bot_state: &BotState,
    target: Option<Vec3>,
    is_on_target: bool,
) {
    let Some(actor) = sim.actor(bot.id) else {
        return;
    };
    let skill = BotSkill::of(bot.skill);
    let clock = sim.clock();
    let weapon = actor
        .weapon()
        .filter(|weapon| weapon.ammo() > 0 && actor.weapon_phase() != WeaponPhase::Reloading);
    let mut zoom = None;
    let mut fires = false;
    if let Some((target, weapon)) = target.zip(weapon) {
        let distance = target.distance(actor.figure().eye());
        let has_reacted = bot_state
            .enemy
            .as_ref()
            .is_some_and(|enemy| clock.since(enemy.since) >= skill.reaction_seconds);
        zoom = (skill.is_trained && distance > HIP_RANGE).then_some(weapon.definition().aim_zoom);
        fires = has_reacted
            && is_on_target
            && distance > weapon.definition().primary.blast_radius
            && !flank_ai::is_ally_in_line(sim, bot.id, actor, target);
    }
    if let Some(actor) = sim.actors.get_mut(bot.id) {
        CADENCE.work_trigger(actor, fires, clock, bot.place as u64 * STAGGER);
        flank_ai::use_sights(actor, zoom);
    }
}
