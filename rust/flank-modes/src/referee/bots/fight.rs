//! A bot fights as everyone does. This tells that code what it has noticed, and when its objective comes first.

use flank_combat::WeaponPhase;
use flank_combat_ai::{CombatQueries, CombatStyle, Contact, Orders, Tactic};
use flank_sim::{Actor, Kernel};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Bot, BotState, Referee};
use crate::{Objective, PlayerKind, Skill};

/// It stays in a fight for this long after it last saw an enemy or was shot at: one who holds a place, and one who has somewhere to be.
const HOLDING_SECONDS: f32 = 4.0;
const PASSING_SECONDS: f32 = 2.0;
/// The share of its reaction that one needs who watches an approach from its post.
const READY: f32 = 0.5;
/// How much longer one takes who has to find the enemy with a torch.
const BY_TORCHLIGHT: f32 = 2.0;
/// One who is this near to its post fights around that, and goes after nobody, in metres.
const POST_RADIUS: f32 = 7.0;

/// What a bot's last thought has settled for the ticks until the next.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Footing {
    /// Whether the fight moves it. If not, its task does.
    pub is_led: bool,
    /// Whether it works on a goal.
    pub works: bool,
}

/// The fighter's own style or a bot's usual one, made slower or sharper by skill.
fn style_of(actor: &Actor, skill: Skill, objective: Objective) -> CombatStyle {
    let mut style = actor.combat_style().cloned().unwrap_or_else(|| {
        let mut style = CombatStyle::default();
        (
            style.aim_error_degrees,
            style.preferred_range,
            style.attackers_at_once,
        ) = (5.5, 28.0, 0);
        (
            style.bursts_per_second,
            style.burst_share,
            style.pulls_per_second,
        ) = (1.5, 0.65, 4.0);
        (
            style.cover_radius,
            style.hide_seconds,
            style.patience_seconds,
        ) = (6.0, 0.4, 2.0);
        // With lives to spare, time spent in cover costs more than it saves.
        style.takes_cover = objective.has_sides();
        style
    });
    let [reaction, error, turn] = match skill {
        Skill::Easy => [1.8, 1.65, 0.57],
        Skill::Normal => [1.0; 3],
        Skill::Hard => [0.5, 0.45, 1.85],
    };
    style.reaction_seconds *= reaction;
    style.aim_error_degrees *= error;
    style.turn_degrees_per_second *= turn;
    if skill == Skill::Easy {
        style.sights_from = f32::MAX;
        (style.side_steps, style.takes_cover, style.flanks) = (false, false, false);
        (style.suppresses, style.throws_grenades) = (false, false);
    }
    style.throws_grenades &= objective != Objective::Hostage;
    style
}

impl BotState {
    /// The enemy whom it sees, or who has seen it or been seen within some time.
    fn contact(&self, sim: &Kernel, seconds: f32) -> Option<Contact> {
        let (position, tick) = self.last_contact?;
        let latest = self.sighted.max(self.hurt);
        (latest > 0 && sim.clock().since(latest) < seconds).then(|| Contact {
            enemy: self.enemy.as_ref().map(|enemy| enemy.key.clone()),
            position,
            tick,
            visible_height: self.enemy.as_ref().map(|enemy| enemy.aim_height),
            attacked: (self.hurt > 0).then_some(self.hurt),
        })
    }
}

impl Referee {
    pub(super) fn think_of_fight(
        &self,
        sim: &mut Kernel,
        bot: Bot,
        bot_state: &mut BotState,
    ) -> Option<()> {
        let actor = sim.actor(bot.id)?;
        let objective = self.rules.objective;
        let mut style = style_of(actor, bot.skill, objective);
        if self.rules.is_night && self.game.players[bot.place].torch_range > 0.0 {
            style.reaction_seconds *= BY_TORCHLIGHT;
        } else if bot_state.approach.is_some() {
            style.reaction_seconds *= READY;
        }
        let holds_ground = match objective {
            Objective::Kills | Objective::Tags => false,
            _ if objective.has_sides() => (bot.team == self.game.attackers) == self.is_planted(),
            _ => true,
        };
        let post = bot_state.task.map(|task| task.place);
        let post =
            post.filter(|post| holds_ground && post.distance(actor.position()) < POST_RADIUS * 1.5);
        let mut contact = bot_state.contact(
            sim,
            if post.is_some() {
                HOLDING_SECONDS
            } else {
                PASSING_SECONDS
            },
        );
        // Its senses forget who it was as soon as they hide.
        if let Some(contact) = contact.as_mut().filter(|contact| contact.enemy.is_none()) {
            contact.enemy = actor.combatant().and_then(|state| state.enemy()).cloned();
        }

        let works = self.should_work(sim, bot, actor, bot_state, bot_state.enemy.is_some());
        let is_urgent = bot_state.task.is_some_and(|task| task.is_urgent)
            && contact.is_some()
            && actor.weapon_phase() != WeaponPhase::Reloading;
        let orders = Orders {
            moves: !works && !is_urgent,
            area: post.map(|post| (post, POST_RADIUS)),
            pursues: post.is_none(),
            holds_fire: works
                || !self.game.is_live()
                || contact
                    .as_ref()
                    .is_some_and(|it| self.risks_hostage(sim, actor.position(), it.position)),
            ..Orders::free(&style)
        };
        flank_combat_ai::think(sim, bot.id, orders, contact.filter(|_| !works));
        let is_busy = sim.actor(bot.id)?.combatant()?.tactic() != Tactic::Idle;
        bot_state.footing = Footing {
            is_led: orders.moves && is_busy,
            works,
        };
        Some(())
    }

    /// Whether the hostage is in the way of shots at a place, or of those that miss it.
    fn risks_hostage(&self, sim: &Kernel, feet: Vec3, target: Vec3) -> bool {
        let hostages = self
            .game
            .players
            .iter()
            .filter(|player| player.kind == PlayerKind::Hostage);
        hostages
            .filter_map(|hostage| crate::referee::body_of(sim, hostage))
            .any(|(_, hostage)| {
                let way = (target - feet).xz().normalize_or_zero();
                let offset = (hostage.position() - feet).xz();
                let ahead = offset.dot(way);
                ahead > 0.0
                    && offset.perp_dot(way).abs() < 0.5 + ahead * 0.07
                    && sim.is_line_clear(feet + Vec3::Y * 1.5, hostage.position() + Vec3::Y)
            })
    }

    /// Works its controls for the fight. Says whether that has turned its look.
    pub(super) fn act_in_fight(&self, sim: &mut Kernel, bot: Bot, bot_state: &BotState) -> bool {
        let Some(actor) = sim.actor(bot.id) else {
            return false;
        };
        let style = style_of(actor, bot.skill, self.rules.objective);
        let orders = Orders {
            moves: bot_state.footing.is_led,
            ..Orders::free(&style)
        };
        flank_combat_ai::act(sim, bot.id, orders) || orders.moves
    }

    /// How fast it turns, in degrees a second.
    pub(super) fn turn_speed(&self, actor: &Actor, bot: Bot) -> f32 {
        style_of(actor, bot.skill, self.rules.objective).turn_degrees_per_second
    }
}
