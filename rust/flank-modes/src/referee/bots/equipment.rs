//! What a bot does with its weapons, its gadgets and its fallen allies.

use flank_combat::{Activation, Delivery, GRAVITY, Gadget, GadgetEffectKind, WeaponPhase};
use flank_core::Random;
use flank_gear::{Gear, GearQueries};
use flank_sim::{Act, Actor, Intent, Kernel};
use glam::{Vec2, Vec3};

use super::{Bot, BotSkill, BotState, WARY_SECONDS};
use crate::referee::Referee;
use crate::{Objective, Phase};

/// How long its aim takes to settle.
const SETTLING_SECONDS: f32 = 1.5;
/// The time between uses of gadgets.
const GADGET_SECONDS: f32 = 12.0;
/// The chances, in each thought, that it picks another side-step and that it throws a grenade that it has a use for.
const SIDE_STEP_CHANCE: f32 = 0.15;
const THROW_CHANCE: f32 = 0.1;
/// It throws no grenade at a place that is nearer, in metres.
const SAFE_THROW: f32 = 10.0;

/// The direction of the flat throw that comes down a little short of a place.
fn arc(from: Vec3, to: Vec3, gadget: &Gadget) -> Option<Vec3> {
    let offset = (to - from).with_y(0.0);
    let sine = GRAVITY * offset.length() * 0.7 / (gadget.throw_speed * gadget.throw_speed);
    (sine < 1.0).then(|| offset.normalize_or_zero() + Vec3::Y * libm::tanf(libm::asinf(sine) * 0.5))
}

/// Draws the error of its aim and its side-step anew.
fn waver(sim: &Kernel, skill: &BotSkill, bot_state: &mut BotState, rng: &mut Random) {
    let seen_for = bot_state
        .enemy
        .as_ref()
        .map_or(0.0, |enemy| sim.clock().since(enemy.since));
    let settled = (seen_for / SETTLING_SECONDS).min(1.0);
    let degrees = 2.0 * skill.error_degrees * (1.0 - settled * 2.0 / 3.0);
    let wobble = Vec2::new(rng.unit() - 0.5, (rng.unit() - 0.5) * 0.6) * degrees;
    bot_state.error = bot_state.error.lerp(wobble, 0.6);
    if rng.unit() < SIDE_STEP_CHANCE {
        bot_state.side_step = if skill.is_trained {
            rng.between(-1, 1) as f32
        } else {
            0.0
        };
    }
}

/// It prefers its first weapon, and draws another sooner than reload under fire.
fn choose_weapon(actor: &Actor, is_fighting: bool, intent: &mut Intent) {
    let can_switch = actor.weapon_phase() == WeaponPhase::Idle
        && actor
            .weapon()
            .is_some_and(|held| !is_fighting || held.ammo() == 0);
    match actor.first_usable_weapon() {
        Some(slot) if can_switch && Some(slot) != actor.weapon_slot() => intent.equip(slot),
        _ => actor.keep_loaded(is_fighting, intent),
    }
}

impl Referee {
    /// Reloads, changes weapons, revives, and uses gadgets.
    pub(super) fn update_equipment(&self, sim: &mut Kernel, bot: Bot, bot_state: &mut BotState) {
        let Some(actor) = sim.actor(bot.id) else {
            return;
        };
        let skill = BotSkill::of(bot.skill);
        let mut rng = crate::referee::rng(sim, "bot", bot_state.player);
        let mut intent = *actor.intent();
        waver(sim, &skill, bot_state, &mut rng);
        choose_weapon(actor, bot_state.enemy.is_some(), &mut intent);
        let is_free = bot_state.enemy.is_none()
            && actor.work(sim.tick).is_none()
            && actor.definition().has::<Gear>();
        if is_free && sim.check_act(bot.id, Act::Revive).is_ok() {
            intent.act(Act::Revive);
        } else if is_free
            && sim.tick >= bot_state.rested
            && skill.is_trained
            && let Some(index) = self.choose_gadget(sim, bot, bot_state, &mut rng)
        {
            intent.act(Act::Gadget(index));
        }
        if let Some(actor) = sim.actors.get_mut(bot.id) {
            actor.intent = intent;
        }
    }

    /// The gadget to use at once. One that has to be aimed first becomes its `lob` instead.
    fn choose_gadget(
        &self,
        sim: &Kernel,
        bot: Bot,
        bot_state: &mut BotState,
        rng: &mut Random,
    ) -> Option<u8> {
        let actor = sim.actor(bot.id)?;
        let target = self.grenade_target(sim, actor, bot_state);
        let usable = (0..).zip(actor.gadgets()).filter(|(index, gadget)| {
            !gadget.opens_view && sim.check_act(bot.id, Act::Gadget(*index)).is_ok()
        });
        for (index, gadget) in usable {
            let is_grenade = gadget.is_thrown() && gadget.has(GadgetEffectKind::Blast);
            if let Some(target) = target.filter(|_| is_grenade && rng.unit() < THROW_CHANCE) {
                bot_state.lob =
                    arc(actor.figure().eye(), target, gadget).map(|direction| (index, direction));
                bot_state.rested = sim.clock().after(GADGET_SECONDS);
                return None;
            }
            if self.wants_trap(gadget, bot_state) || wants_medicine(sim, actor, gadget, bot_state) {
                bot_state.rested = sim.clock().after(GADGET_SECONDS);
                return Some(index);
            }
        }
        None
    }

    /// Where it has just lost an enemy, if a grenade can be thrown there.
    fn grenade_target(&self, sim: &Kernel, actor: &Actor, bot_state: &BotState) -> Option<Vec3> {
        bot_state.recent_contact(sim, WARY_SECONDS).filter(|place| {
            let eye = actor.figure().eye();
            place.distance(actor.position()) > SAFE_THROW
                && self.rules.objective != Objective::Hostage
                && sim.is_line_clear(eye, eye.move_towards(*place + Vec3::Y * 2.5, 8.0))
        })
    }

    /// Traps are laid during setup, at its post, and never so that they could kill the hostage.
    fn wants_trap(&self, gadget: &Gadget, bot_state: &BotState) -> bool {
        let is_trap = gadget.delivery == Delivery::Floor
            && gadget.activation != Activation::Delay
            && !gadget.has(GadgetEffectKind::Barrier);
        let risks_hostage =
            gadget.has(GadgetEffectKind::Blast) && self.rules.objective == Objective::Hostage;
        is_trap && !risks_hostage && bot_state.is_idle && self.game.phase == Phase::Setup
    }
}

fn wants_medicine(sim: &Kernel, actor: &Actor, gadget: &Gadget, bot_state: &BotState) -> bool {
    gadget.delivery == Delivery::Carried
        && gadget.has(GadgetEffectKind::Apply)
        && actor.health() < actor.definition().max_health * 0.5
        && bot_state.recent_contact(sim, WARY_SECONDS).is_none()
}
