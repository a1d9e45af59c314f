//! What a bot knows of its enemies: only what it sees, hears and feels, and what is shown to its team.

use flank_ai::{ConditionQueries, PerceptionSettings};
use flank_combat::WeaponPhase;
use flank_combat_ai::Combatant;
use flank_core::Key;
use flank_gear::PeopleQueries;
use flank_sim::{Actor, ActorId, Fixture, Kernel, Noise, NoiseKind};
use glam::Vec3;

use super::{Bot, BotState, Referee, SeenEnemy};
use crate::Skill;

const SIGHT: f32 = 70.0;
/// The cosine of a view that has no back.
const ALL_AROUND: f32 = -1.0;
/// An enemy this near is noticed even from behind.
const TOUCH: f32 = 2.0;
/// It is told of an enemy this near whom an ally sees.
const EARSHOT: f32 = 30.0;
/// A sound counts only once the last trace is this old.
const ATTENTION_SECONDS: f32 = 1.0;

/// The cosine of half a bot's field of view.
fn view_of(skill: Skill) -> f32 {
    match skill {
        Skill::Easy => 0.65,
        Skill::Normal => 0.5,
        Skill::Hard => 0.25,
    }
}

impl Referee {
    /// The share of an enemy's height that is in view: their chest, or failing that their head.
    fn visible_height(&self, sim: &Kernel, actor: &Actor, enemy: &Actor, view: f32) -> Option<f32> {
        let eye = actor.figure().eye();
        let figure = enemy.figure();
        let offset = figure.eye() - eye;
        let stealth = sim.settings.custom::<PerceptionSettings>();
        let distance = offset.length();
        if distance > SIGHT * flank_ai::scene(sim).weather.sight_scale()
            || (distance > TOUCH && offset.dot(actor.look_direction()) < view * distance)
            || !enemy.is_target()
        {
            return None;
        }
        let share = flank_combat_ai::visible_height(sim, eye, enemy)?;
        let is_dark = || {
            self.night_light(sim, figure.feet, figure.height)
                .is_some_and(|light| light < stealth.dark_below)
        };
        (distance <= stealth.dark_range
            || enemy.weapon_phase() == WeaponPhase::Firing
            || !is_dark())
        .then_some(share)
    }

    pub(super) fn look_around(&self, sim: &Kernel, bot: Bot, bot_state: &mut BotState) {
        let Some(actor) = sim.actor(bot.id) else {
            return;
        };
        let before = bot_state.enemy.take();
        if let Some((enemy, feet)) = self.choose_enemy(sim, bot, actor, before.as_ref()) {
            (bot_state.enemy, bot_state.sighted) = (Some(enemy), sim.tick);
            bot_state.last_contact = Some((feet, sim.tick));
            return;
        }
        let is_gone = |enemy: &SeenEnemy| {
            sim.find_actor(&enemy.key)
                .is_none_or(|(_, enemy)| enemy.is_down())
        };
        if before.as_ref().is_some_and(is_gone) {
            bot_state.last_contact = None;
        }
        if bot_state.recent_contact(sim, ATTENTION_SECONDS).is_none()
            && let Some(feet) = self
                .ask_allies(sim, bot, actor)
                .or_else(|| self.nearest_revealed(sim, bot, actor))
        {
            bot_state.last_contact = Some((feet, sim.tick));
        }
    }

    /// Those whom a bot could notice now.
    fn enemies_of<'a>(
        &'a self,
        sim: &'a Kernel,
        bot: Bot,
        actor: &Actor,
    ) -> impl Iterator<Item = (&'a Key, &'a Actor)> {
        let is_alert = self.game.is_live() && !actor.is_dazzled();
        let players = self
            .standing(sim)
            .filter(move |(_, team, _)| *team != bot.team);
        let players = players.filter_map(|(player, _, enemy)| Some((player.actor()?, enemy)));
        // The level's own enemies have no seat in the match.
        let others = sim.actors().filter(move |(_, key, enemy)| {
            let definition = enemy.definition();
            definition.has::<Combatant>()
                && sim.settings.is_hostile(bot.team, definition.team)
                && !enemy.is_down()
                && !enemy.is_captive()
                && self.game.player_of(key).is_none()
        });
        let all = players.chain(others.map(|(_, key, enemy)| (key, enemy)));
        all.take_while(move |_| is_alert)
    }

    /// The nearest enemy in view, and their feet. A bot stays with its target, unless another is much nearer.
    fn choose_enemy(
        &self,
        sim: &Kernel,
        bot: Bot,
        actor: &Actor,
        before: Option<&SeenEnemy>,
    ) -> Option<(SeenEnemy, Vec3)> {
        let known = |key: &Key| before.filter(|enemy| enemy.key == *key);
        let seen = self.enemies_of(sim, bot, actor).filter_map(|(key, enemy)| {
            let view = known(key).map_or(view_of(bot.skill), |_| ALL_AROUND);
            Some((
                key,
                enemy.position(),
                self.visible_height(sim, actor, enemy, view)?,
            ))
        });
        let (key, feet, aim_height) = seen.min_by_key(|(key, feet, _)| {
            let weight = known(key).map_or(1.0, |_| 0.5);
            (feet.distance(actor.position()) * weight).to_bits()
        })?;
        let enemy = SeenEnemy {
            key: key.clone(),
            aim_height,
        };
        Some((enemy, feet))
    }

    /// The nearest enemy whom another bot of its team has in view, within earshot.
    fn ask_allies(&self, sim: &Kernel, bot: Bot, actor: &Actor) -> Option<Vec3> {
        let is_ally = |other: &&BotState| {
            self.game
                .player(other.player)
                .is_some_and(|it| it.team == Some(bot.team))
        };
        let tellers = self
            .bots
            .iter()
            .filter(|other| other.enemy.is_some())
            .filter(is_ally);
        tellers
            .filter_map(|other| other.recent_contact(sim, ATTENTION_SECONDS))
            .filter(|feet| feet.distance(actor.position()) < EARSHOT)
            .min_by_key(|feet| feet.distance(actor.position()).to_bits())
    }

    /// One who has reached its post in a siege watches the way by which the enemy would come.
    pub(super) fn watch_approach(
        &self,
        sim: &mut Kernel,
        bot: Bot,
        bot_state: &mut BotState,
    ) -> Option<()> {
        let is_posted = bot_state.is_idle && self.rules.objective.has_sides();
        bot_state.approach = bot_state.approach.filter(|_| is_posted);
        if !is_posted || bot_state.approach.is_some() || !sim.paths.budget.has_room(true) {
            return None;
        }
        let side = self.game.side(1 - bot.team);
        let starts = sim.fixtures().filter_map(|(_, fixture)| match fixture {
            Fixture::Spawn(point) if point.side == side => Some(point.pose.position),
            _ => None,
        });
        let starts: Vec<_> = starts.collect();
        let start = *starts.get(bot.place % starts.len().max(1))?;
        let actor = sim.actor(bot.id)?;
        let (feet, eye, agent) = (actor.position(), actor.eye_position(), actor.agent());
        let corners = sim.plan_path(feet, start, agent).ok()?.corners;
        let in_view = corners
            .into_iter()
            .take_while(|corner| sim.is_line_clear(eye, *corner + Vec3::Y));
        bot_state.approach = in_view.last().or(Some(start));
        Some(())
    }

    fn nearest_revealed(&self, sim: &Kernel, bot: Bot, actor: &Actor) -> Option<Vec3> {
        self.enemies_of(sim, bot, actor)
            .filter(|(key, _)| self.has_radar(sim, bot.team) || sim.is_revealed(key, bot.team))
            .map(|(_, enemy)| enemy.position())
            .min_by_key(|feet| feet.distance(actor.position()).to_bits())
    }

    pub(crate) fn hear(&mut self, sim: &Kernel, noise: &Noise) -> Option<()> {
        let maker = sim.actor(noise.source?)?;
        for bot_state in self
            .bots
            .iter_mut()
            .filter(|bot_state| bot_state.recent_contact(sim, ATTENTION_SECONDS).is_none())
        {
            let Some((_, actor)) = self
                .game
                .player(bot_state.player)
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
                bot_state.last_contact = Some((maker.position(), sim.tick));
            }
        }
        Some(())
    }

    /// A bullet that passes near a bot gives its shooter away, as one that hits does.
    pub(crate) fn feel_near_miss(
        &mut self,
        sim: &Kernel,
        shooter: ActorId,
        way: [Vec3; 2],
    ) -> Option<()> {
        let shooter = sim.actor(shooter)?;
        for bot_state in &mut self.bots {
            let body = self
                .game
                .player(bot_state.player)
                .and_then(|player| crate::referee::body_of(sim, player));
            if let Some((_, actor)) = body
                && actor.definition().team != shooter.definition().team
                && flank_ai::passes_near(way, actor.position())
            {
                bot_state.notice_attack(sim, shooter.position());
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
        let bot_state = self
            .bots
            .iter_mut()
            .find(|bot_state| bot_state.player == player.id)?;
        let (_, attacker) = sim
            .find_actor(source?)
            .filter(|(_, attacker)| Some(attacker.definition().team) != player.team)?;
        bot_state.notice_attack(sim, attacker.position());
        Some(())
    }
}

impl BotState {
    fn notice_attack(&mut self, sim: &Kernel, from: Vec3) {
        self.hurt = sim.tick;
        if self.enemy.is_none() {
            self.last_contact = Some((from, sim.tick));
        }
    }
}
