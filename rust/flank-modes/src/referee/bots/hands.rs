//! Turns what a bot has decided into its intent.

use flank_ai::{Goal, halt, head_toward};
use flank_combat::{Activation, Delivery, GRAVITY, Gadget, GadgetEffectKind, Trigger, WeaponPhase};
use flank_gear::{Gear, GearQueries};
use flank_sim::{Act, Actor, Intent, Kernel};
use flank_world::{Gait, turn, wrap_degrees};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Bot, BotSkill, BotState, Referee};
use crate::{Objective, Phase, PlayerKind};

/// It fires when it is within this many degrees of where it means to aim.
const ON_TARGET: f32 = 4.0;
/// How long its aim takes to settle.
const SETTLING_SECONDS: f32 = 1.5;
/// How much of the recoil it pulls down.
const CONTROL: f32 = 0.8;
/// For how long it watches where an enemy was.
const WARY_SECONDS: f32 = 2.5;
const GADGET_SECONDS: f32 = 12.0;

/// Leaves the controls as a person would find them.
pub(crate) fn let_go(actor: &mut Actor) {
    let look = actor.intent.look();
    actor.intent = Intent::default();
    actor.intent.turn(look);
}

/// The direction of the flat throw that comes down a little short of a place.
fn arc(from: Vec3, to: Vec3, gadget: &Gadget) -> Option<Vec3> {
    let offset = (to - from).with_y(0.0);
    let sine = GRAVITY * offset.length() * 0.7 / (gadget.throw_speed * gadget.throw_speed);
    (sine < 1.0).then(|| offset.normalize_or_zero() + Vec3::Y * libm::tanf(libm::asinf(sine) * 0.5))
}

impl Referee {
    /// Reloads, changes weapons, revives, and uses gadgets.
    pub(super) fn update_equipment(
        &self,
        sim: &mut Kernel,
        bot: Bot,
        mind: &mut BotState,
    ) -> Option<()> {
        let (skill_level, mut rng, actor) = (
            BotSkill::of(bot.skill),
            crate::referee::rng(sim, "bot", mind.player),
            sim.actor(bot.id)?,
        );
        let mut intent = *actor.intent();
        let settled = mind
            .enemy
            .as_ref()
            .map_or(0.0, |enemy| sim.clock().since(enemy.1) / SETTLING_SECONDS)
            .min(1.0);
        let wobble = Vec2::new(rng.unit() - 0.5, (rng.unit() - 0.5) * 0.6)
            * (2.0 * skill_level.error_degrees * (1.0 - settled * 2.0 / 3.0));
        mind.error = mind.error.lerp(wobble, 0.6);
        if rng.unit() < 0.15 {
            mind.side_step = if skill_level.is_trained {
                rng.between(-1, 1) as f32
            } else {
                0.0
            };
        }
        // It prefers its first weapon, and draws another sooner than reload under fire.
        let is_fighting = mind.enemy.is_some();
        let can_switch = actor.weapon_phase() == WeaponPhase::Idle
            && actor
                .weapon()
                .is_some_and(|held| !is_fighting || held.ammo() == 0);
        match actor.first_usable_weapon() {
            Some(slot) if can_switch && Some(slot) != actor.weapon_slot() => intent.equip(slot),
            _ => actor.keep_loaded(is_fighting, &mut intent),
        }
        let is_free = mind.enemy.is_none()
            && actor.work(sim.tick).is_none()
            && actor.definition().has::<Gear>();
        if is_free && sim.check_act(bot.id, Act::Revive).is_ok() {
            intent.act(Act::Revive);
        } else if is_free && sim.tick >= mind.rested && skill_level.is_trained {
            let usable = (0..).zip(actor.gadgets()).filter(|(index, gadget)| {
                !gadget.opens_view && sim.check_act(bot.id, Act::Gadget(*index)).is_ok()
            });
            let lost = mind.recent_trace(sim, WARY_SECONDS).filter(|place| {
                place.distance(actor.position()) > 10.0
                    && self.rules.objective != Objective::Hostage
                    && sim.is_line_clear(
                        actor.figure().eye(),
                        actor
                            .figure()
                            .eye()
                            .move_towards(*place + Vec3::Y * 2.5, 8.0),
                    )
            });
            let is_hurt = actor.health() < actor.definition().max_health * 0.5;
            for (index, gadget) in usable {
                let is_trap = gadget.delivery == Delivery::Floor
                    && gadget.activation != Activation::Delay
                    && !gadget.has(GadgetEffectKind::Barrier)
                    && !(gadget.has(GadgetEffectKind::Blast)
                        && self.rules.objective == Objective::Hostage);
                if gadget.is_thrown()
                    && gadget.has(GadgetEffectKind::Blast)
                    && lost.is_some()
                    && rng.unit() < 0.1
                {
                    mind.lob = arc(actor.figure().eye(), lost?, gadget)
                        .map(|direction| (index, direction));
                } else if (is_trap && mind.is_idle && self.game.phase == Phase::Setup)
                    || (gadget.delivery == Delivery::Carried
                        && gadget.has(GadgetEffectKind::Apply)
                        && is_hurt
                        && mind.recent_trace(sim, WARY_SECONDS).is_none())
                {
                    intent.act(Act::Gadget(index));
                } else {
                    continue;
                }
                mind.rested = sim.clock().after(GADGET_SECONDS);
                break;
            }
        }
        sim.actors.get_mut(bot.id)?.intent = intent;
        Some(())
    }

    pub(super) fn write_intent(
        &self,
        sim: &mut Kernel,
        bot: Bot,
        mind: &mut BotState,
    ) -> Option<()> {
        let actor = sim.actor(bot.id)?;
        let (look, feet) = (actor.intent().look(), actor.position());
        let target = mind.enemy.as_ref().and_then(|(key, _, share)| {
            let figure = sim
                .find_actor(key)
                .filter(|(_, enemy)| !enemy.is_down())?
                .1
                .figure();
            Some(figure.feet + Vec3::Y * (figure.height * share))
        });
        // Beyond the reach of its weapon it closes in.
        let is_in_range = target.zip(actor.weapon()).is_some_and(|(target, weapon)| {
            let mode = &weapon.definition().primary;
            target.distance(feet) < mode.max_range.min(mode.falloff_end)
                && weapon.ammo() + actor.reserve(weapon) > 0
        });
        let is_last_chance = self.is_planted()
            && sim.clock().until(self.game.until?) < self.rules.defuse_seconds + 2.0;
        let task = self.game.goals.iter().find(|goal| {
            self.crew_of(goal) == Some(bot.team)
                && goal.worker.is_none_or(|worker| worker == mind.player)
                && Self::can_reach(sim, goal, actor)
        });
        let works =
            task.is_some_and(|goal| target.is_none() || is_last_chance || goal.progress > 0.85);
        let shelter = mind
            .shelter
            .filter(|(_, until)| sim.tick < *until)
            .map(|(place, _)| place);
        let stands = works || actor.work(sim.tick).is_some() || mind.lob.is_some();
        let destination = shelter
            .or(mind
                .errand
                .filter(|errand| errand.is_urgent || !is_in_range)
                .map(|errand| errand.place))
            .filter(|_| !stands);
        let is_wary = target.is_some()
            || mind
                .recent_trace(sim, WARY_SECONDS)
                .is_some_and(|place| place.distance(feet) < 25.0);
        match destination {
            Some(_) if mind.dead_ends.retreat().is_some() => {
                let dt = sim.clock().rate.dt();
                head_toward(
                    sim.actors.get_mut(bot.id)?,
                    mind.dead_ends.retreat()?,
                    Gait::Run,
                    dt,
                );
            }
            Some(place) => {
                let gait = if (is_wary && shelter.is_none()) || self.rules.is_night {
                    Gait::Run
                } else {
                    Gait::Sprint
                };
                let walk = flank_ai::walk_with(
                    sim,
                    &mut mind.walker,
                    bot.id,
                    Goal::toward(place, 0.4),
                    gait,
                );
                mind.is_idle = walk != Ok(false);
                mind.dead_ends.has_no_way = walk.is_err() && shelter.is_none();
            }
            None => {
                let step = turn(Vec3::X, look.x)
                    * if is_in_range && !stands {
                        mind.side_step
                    } else {
                        0.0
                    };
                let agent = sim.agent(bot.id)?;
                let has_room = step != Vec3::ZERO && sim.ways(agent).is_straight(feet, feet + step);
                let actor = sim.actors.get_mut(bot.id)?;
                mind.walker.stop();
                halt(actor);
                (actor.intent.moves_in_world_space, actor.intent.gait) = (true, Gait::Run);
                actor
                    .intent
                    .set_movement(if has_room {
                        step.xz() * 0.7
                    } else {
                        Vec2::ZERO
                    })
                    .ok()?;
            }
        }
        let takes_cover = shelter.is_some() && mind.is_idle && sim.can_enter_cover(bot.id);
        let actor = sim.actors.get_mut(bot.id)?;
        if takes_cover != actor.anchor().is_some() && (takes_cover || shelter.is_none()) {
            actor.intent.request_cover(takes_cover);
        }
        actor.intent.interacts = works;
        let is_clear = target.is_some_and(|target| self.spares_hostage(sim, feet, target));
        Self::aim(
            sim,
            bot,
            mind,
            look,
            target,
            is_in_range && is_clear && !stands,
        )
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
                let (way, offset) = (
                    (target - feet).xz().normalize_or_zero(),
                    (hostage.position() - feet).xz(),
                );
                let ahead = offset.dot(way);
                ahead < 0.0
                    || offset.perp_dot(way).abs() > 0.5 + ahead * 0.05
                    || !sim.is_line_clear(feet + Vec3::Y * 1.5, hostage.position() + Vec3::Y)
            })
    }

    /// `look` is where it looked before its walk turned it.
    fn aim(
        sim: &mut Kernel,
        bot: Bot,
        mind: &mut BotState,
        look: Vec2,
        target: Option<Vec3>,
        may_fire: bool,
    ) -> Option<()> {
        let (skill_level, clock, actor) =
            (BotSkill::of(bot.skill), sim.clock(), sim.actor(bot.id)?);
        let (eye, mut intent) = (actor.figure().eye(), *actor.intent());
        mind.lob = mind.lob.filter(|_| target.is_none());
        let trace = mind.recent_trace(sim, WARY_SECONDS).filter(|place| {
            (1.0..25.0).contains(&place.distance(actor.position()))
                || clock.since(mind.hurt) < WARY_SECONDS
        });
        let direction = target
            .or(trace.map(|place| place + Vec3::Y * 1.3))
            .map(|point| point - eye);
        let mut gap = Vec2::ZERO;
        if let Some(direction) = mind.lob.map(|lob| lob.1).or(direction) {
            intent.look_along(direction).ok()?;
            gap = intent.look() - look
                + target.map_or(Vec2::ZERO, |_| mind.error - actor.recoil() * CONTROL);
            gap.x = wrap_degrees(gap.x);
            intent
                .set_look(
                    look + (gap * 0.35)
                        .clamp_length_max(skill_level.turn_degrees_per_second * clock.rate.dt()),
                )
                .ok()?;
        } else if intent.movement() == Vec2::ZERO
            && !intent.interacts
            && actor.work(sim.tick).is_none()
        {
            intent
                .set_look([look.x + 45.0 * clock.rate.dt(), look.y * 0.9])
                .ok()?;
        }
        if let Some((index, _)) = mind.lob.take_if(|_| gap.length() < ON_TARGET) {
            intent.act(Act::Gadget(index));
        }
        let has_reacted = mind
            .enemy
            .as_ref()
            .is_some_and(|enemy| clock.since(enemy.1) >= skill_level.reaction_seconds);
        let is_blocked =
            || target.is_some_and(|target| flank_ai::is_ally_in_line(sim, bot.id, actor, target));
        let weapon = actor.weapon().filter(|weapon| {
            may_fire && weapon.ammo() > 0 && actor.weapon_phase() != WeaponPhase::Reloading
        });
        let mode = weapon
            .map(|weapon| &weapon.definition().primary)
            .filter(|mode| target.is_some_and(|target| target.distance(eye) > mode.blast_radius));
        // Bursts, or a pull for each shot.
        let (period, held) = if mode.is_some_and(|mode| mode.trigger == Trigger::Auto) {
            (1.5, 0.65)
        } else {
            (4.0, 0.5)
        };
        let interval = clock.interval(period);
        let is_on_beat =
            ((sim.tick + bot.place as u64 * 7) % interval) as f32 <= interval as f32 * held;
        if mode.is_some() && has_reacted && is_on_beat && gap.length() < ON_TARGET && !is_blocked()
        {
            intent.pull_trigger();
        } else {
            intent.release_trigger();
        }
        match weapon.filter(|_| {
            skill_level.is_trained
                && actor.definition().aim.is_some()
                && target.is_some_and(|target| target.distance(eye) > 9.0)
        }) {
            Some(weapon) => intent.begin_aim(weapon.definition().aim_zoom).ok()?,
            None => intent.end_aim(),
        }
        sim.actors.get_mut(bot.id)?.intent = intent;
        Some(())
    }
}
