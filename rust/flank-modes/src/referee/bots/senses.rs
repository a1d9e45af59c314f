//! What a bot knows of its enemies: only what it sees, hears and feels, and what is shown to its team.

use flank_ai::{ConditionQueries, PerceptionSettings};
use flank_combat::WeaponPhase;
use flank_core::Key;
use flank_sim::{Actor, ActorId, Kernel, Noise, NoiseKind};
use glam::Vec3;

use super::{Bot, BotSkill, BotState, Referee};

const SIGHT: f32 = 70.0;
/// An enemy this near is noticed even from behind.
const TOUCH: f32 = 2.0;
/// How high up a body the head is, as a share of its height.
const HEAD: f32 = 0.92;
/// A sound counts only once the last trace is this old.
const ATTENTION_SECONDS: f32 = 1.0;

impl Referee {
    /// The share of an enemy's height that is in view: their chest, or failing that their head.
    fn glimpse(&self, sim: &Kernel, actor: &Actor, enemy: &Actor, view: f32) -> Option<f32> {
        let (eye, figure) = (actor.figure().eye(), enemy.figure());
        let (offset, stealth) = (
            figure.eye() - eye,
            sim.settings.custom::<PerceptionSettings>(),
        );
        let distance = offset.length();
        if distance > SIGHT
            || (distance > TOUCH && offset.dot(actor.look_direction()) < view * distance)
            || !enemy.is_target()
        {
            return None;
        }
        let share = [flank_ai::CHEST, HEAD].into_iter().find(|share| {
            flank_ai::scene(sim).clarity(eye, figure.feet + Vec3::Y * (figure.height * share)) > 0.0
        })?;
        let is_dark = || {
            self.night_light(sim, figure.feet, figure.height)
                .is_some_and(|light| light < stealth.dark_below)
        };
        (distance <= stealth.dark_range
            || enemy.weapon_phase() == WeaponPhase::Firing
            || !is_dark())
        .then_some(share)
    }

    pub(super) fn look_around(&self, sim: &Kernel, bot: Bot, mind: &mut BotState) -> Option<()> {
        let (actor, before) = (sim.actor(bot.id)?, mind.enemy.take());
        let is_known = |key: Option<&Key>| before.as_ref().map(|enemy| &enemy.0) == key;
        let enemies = self
            .standing(sim)
            .filter(|(_, team, _)| *team != bot.team && self.game.is_live() && !actor.is_dazzled());
        let seen = enemies.clone().filter_map(|(player, _, enemy)| {
            let view = if is_known(player.actor()) {
                -1.0
            } else {
                BotSkill::of(bot.skill).view
            };
            Some((
                player.actor()?,
                enemy,
                self.glimpse(sim, actor, enemy, view)?,
            ))
        });
        // It stays with its target, unless another is much nearer.
        let weight = |key, enemy: &Actor| {
            (enemy.position().distance(actor.position())
                * if is_known(Some(key)) { 0.5 } else { 1.0 })
            .to_bits()
        };
        if let Some((key, enemy, share)) = seen.min_by_key(|(key, enemy, _)| weight(*key, enemy)) {
            let since = before
                .as_ref()
                .filter(|enemy| enemy.0 == *key)
                .map_or(sim.tick, |enemy| enemy.1);
            (mind.enemy, mind.trace) = (
                Some((key.clone(), since, share)),
                Some((enemy.position(), sim.tick)),
            );
            return Some(());
        }
        if before.as_ref().is_some_and(|enemy| {
            sim.find_actor(&enemy.0)
                .is_none_or(|(_, enemy)| enemy.is_down())
        }) {
            mind.trace = None;
        }
        let shown = enemies.filter(|(player, ..)| {
            self.has_radar(sim, bot.team)
                || player
                    .actor()
                    .is_some_and(|key| sim.is_revealed(key, bot.team))
        });
        let nearest = shown
            .map(|(.., enemy)| enemy.position())
            .min_by_key(|feet| feet.distance(actor.position()).to_bits())?;
        mind.trace = mind
            .trace
            .filter(|_| mind.recent_trace(sim, ATTENTION_SECONDS).is_some())
            .or(Some((nearest, sim.tick)));
        Some(())
    }

    pub(crate) fn hear(&mut self, sim: &Kernel, noise: &Noise) -> Option<()> {
        let maker = sim.actor(noise.source?)?;
        for mind in self
            .minds
            .iter_mut()
            .filter(|mind| mind.recent_trace(sim, ATTENTION_SECONDS).is_none())
        {
            let Some((_, actor)) = self
                .game
                .player(mind.player)
                .and_then(|player| crate::referee::body_of(sim, player))
            else {
                continue;
            };
            // A shot is placed only from half as far as it is heard.
            let radius = if noise.kind == NoiseKind::Shot {
                noise.radius * 0.5
            } else {
                noise.radius
            };
            let is_enemy =
                maker.definition().team >= 0 && maker.definition().team != actor.definition().team;
            if is_enemy
                && actor.position().distance(noise.position) < radius
                && flank_ai::scene(sim).loudness(noise.position, radius, actor.figure().eye()) > 0.0
            {
                mind.trace = Some((maker.position(), sim.tick));
            }
        }
        Some(())
    }

    pub(crate) fn feel(
        &mut self,
        sim: &Kernel,
        victim: ActorId,
        source: Option<&Key>,
    ) -> Option<()> {
        let player = self.game.player_of(sim.actor_key(victim)?)?;
        let mind = self
            .minds
            .iter_mut()
            .find(|mind| mind.player == player.id)?;
        mind.hurt = sim.tick;
        let (_, attacker) = sim
            .find_actor(source?)
            .filter(|(_, attacker)| Some(attacker.definition().team) != player.team)?;
        mind.trace = Some((attacker.position(), sim.tick));
        Some(())
    }
}
