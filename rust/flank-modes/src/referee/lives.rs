//! Spawning, loadouts, and what a death counts for.

use flank_combat_ai::SpawnerQueries;
use flank_core::{Checked, Hook, Key, Name};
use flank_gear::Gear;
use flank_sim::{ActorDefinition, Change, Command, CommandError, Fixture, PlayerId, Side};
use flank_world::Pose;
use glam::Vec3;

use super::{Fall, Kernel, Referee};
use crate::{GoalKind, Loadout, MatchEvent, MatchEventKind, Objective, Phase, Player, PlayerKind};

const KILL_POINTS: i32 = 100;
/// The team of the hostage's actor, which is hostile to both sides so that either can kill him.
const NOBODY: i32 = -1;
/// An enemy further than this from a spawn point counts as no nearer.
const FAR_ENOUGH: f32 = 25.0;

impl Referee {
    pub(super) fn side_of(&self, player: &Player) -> Side {
        player.team.map_or(Side::Any, |team| self.game.side(team))
    }

    /// Whether an ally has or wants an operator.
    pub(super) fn is_taken(&self, by_other_than: &Player, name: &Name) -> bool {
        let allies = self.game.players.iter().filter(|ally| {
            ally.is_seated() && ally.team == by_other_than.team && ally.id != by_other_than.id
        });
        self.rules.has_operators
            && allies
                .flat_map(|ally| {
                    [
                        ally.choice.as_ref(),
                        ally.loadout
                            .as_ref()
                            .filter(|_| ally.kind == PlayerKind::Human),
                    ]
                })
                .any(|taken| taken == Some(name))
    }

    /// What a player asked for, if their side can have it. Failing that a person gets the first that is free, and a bot any.
    fn loadout_for(&self, player: &Player) -> Option<Loadout> {
        let side = self.side_of(player);
        let own = player
            .picks
            .as_ref()
            .and_then(|picks| self.rules.assemble(picks, side).ok());
        let open = || {
            self.rules.loadouts.iter().filter(move |loadout| {
                loadout.side.admits(side)
                    && (player.kind != PlayerKind::Invader || loadout.side == side)
            })
        };
        let is_worn = |name: &Name| {
            self.rules.has_operators
                && self.game.players.iter().any(|ally| {
                    ally.team == player.team
                        && ally.id != player.id
                        && ally.loadout.as_ref() == Some(name)
                })
        };
        let skipped = if player.id < 0 {
            player.id.unsigned_abs() as usize % open().count().max(1)
        } else {
            0
        };
        let chosen = open().find(|loadout| Some(&loadout.name) == player.choice.as_ref());
        let free = open()
            .skip(skipped)
            .chain(open())
            .find(|loadout| !self.is_taken(player, &loadout.name) && !is_worn(&loadout.name));
        own.or_else(|| chosen.or(free).or_else(|| open().next()).cloned())
    }

    fn outfit(
        &self,
        player: &Player,
        loadout: Option<&Loadout>,
    ) -> Option<Checked<ActorDefinition>> {
        let mut definition = ActorDefinition::clone(&self.fighter);
        (definition.team, definition.is_rearmed) = (player.team.unwrap_or(NOBODY), true);
        if player.kind == PlayerKind::Invader {
            definition.max_health = (definition.max_health * self.toughness()).ceil();
        }
        if loadout.is_some() || player.kind == PlayerKind::Hostage {
            definition.weapons = loadout
                .iter()
                .flat_map(|loadout| &loadout.weapons)
                .map(|weapon| (weapon.id.clone(), weapon.clone()))
                .collect();
            let gadgets = loadout
                .map(|loadout| loadout.gadgets.clone())
                .unwrap_or_default();
            if definition.has::<Gear>() || !gadgets.is_empty() {
                let gear = definition.tuning_mut::<Gear>();
                (gear.gadgets, gear.budget) = (gadgets, 0);
            }
        }
        Checked::new(definition).ok()
    }

    /// Gives a living player their loadout anew. Their perks stay as they are.
    pub(super) fn rearm(&mut self, sim: &mut Kernel, place: usize) -> Option<()> {
        let player = &self.game.players[place];
        let key = player.key.clone()?;
        let loadout = self.loadout_for(player)?;
        let id = super::body_of(sim, player)
            .filter(|(_, actor)| actor.is_alive())?
            .0;
        sim.actors.get_mut(id)?.put_down_work(id, &mut sim.events);
        sim.enact(Command::Actor(
            key,
            Change::Retune(self.outfit(player, Some(&loadout))?),
        ))
        .ok()?;
        let actor = sim.actors.get_mut(id)?;
        for (slot, weapon) in loadout.weapons.iter().enumerate().rev() {
            actor.take_up(slot, u32::MAX, weapon.starting_reserve);
        }
        let player = &mut self.game.players[place];
        (player.loadout, player.torch_range) = (Some(loadout.name), loadout.torch_range);
        Some(())
    }

    /// `None` means that the kernel has refused the actor.
    pub(super) fn spawn_at(&mut self, sim: &mut Kernel, place: usize, pose: Pose) -> Option<()> {
        let player = &self.game.players[place];
        let loadout = self
            .loadout_for(player)
            .filter(|_| player.kind != PlayerKind::Hostage);
        let definition = self.outfit(player, loadout.as_ref())?;
        let key = player.key.clone();
        let key = key.unwrap_or_else(|| format!("Fighter{}", player.id).into());
        bring_to_life(sim, &key, definition, pose).ok()?;
        if let Some(loadout) = &loadout {
            equip(sim, &key, loadout);
        }
        let player = &mut self.game.players[place];
        player.torch_range = loadout.as_ref().map_or(0.0, |loadout| loadout.torch_range);
        player.loadout = loadout.map(|loadout| loadout.name);
        self.announce_spawn(sim, place, key, pose);
        Some(())
    }

    /// Begins a player's life in an actor that has just come into the level.
    pub(super) fn announce_spawn(&mut self, sim: &mut Kernel, place: usize, key: Key, pose: Pose) {
        let player = &mut self.game.players[place];
        (player.key, player.respawn, player.streak) = (Some(key), None, 0);
        sim.raise(MatchEvent {
            position: pose.position,
            ..MatchEventKind::Spawned.of(player)
        });
        let id = player.id;
        self.bots.retain(|bot_state| bot_state.player != id);
        self.call(sim, Hook::PlayerSpawn, None, [Some(id), None]);
    }

    /// A point that no enemy sees, and of those one that is far from them. `keeps_side` leaves out the other side's.
    pub(super) fn find_start(
        &self,
        sim: &mut Kernel,
        place: usize,
        keeps_side: bool,
    ) -> Option<Pose> {
        let player = &self.game.players[place];
        let side = if keeps_side {
            self.side_of(player)
        } else {
            Side::Any
        };
        let points = || {
            sim.fixtures().filter_map(|(_, fixture)| {
                if let Fixture::Spawn(point) = fixture {
                    Some(point)
                } else {
                    None
                }
            })
        };
        // Points for either side serve only while a side has none of its own. Waves come from wherever players do not start.
        let has_own = points().any(|point| point.side == side)
            && side != Side::Any
            && player.kind != PlayerKind::Invader;
        let is_open = |other: Side| {
            if has_own {
                other == side
            } else {
                other.admits(side)
            }
        };
        let has_open = points().any(|point| is_open(point.side));
        let poses: Vec<_> = points()
            .filter(|point| !has_open || is_open(point.side))
            .map(|point| point.pose)
            .collect();
        let mut rng = super::rng(sim, "spawn", player.id);
        let rated = poses.into_iter().map(|pose| {
            let free = sim.room_near(pose.position, player.actor());
            let feet = free.unwrap_or(pose.position);
            let enemies = self
                .standing(sim)
                .filter(|(_, team, _)| Some(*team) != player.team)
                .map(|(.., enemy)| enemy);
            let watchers = enemies.clone().filter(|enemy| {
                [1.6, 0.9]
                    .into_iter()
                    .any(|height| sim.is_line_clear(enemy.figure().eye(), feet + Vec3::Y * height))
            });
            let distance = enemies
                .map(|enemy| enemy.position().distance(feet))
                .fold(FAR_ENOUGH, f32::min);
            let rating = distance + rng.unit() * 6.0
                - feet.distance(pose.position) * 4.0
                - 100.0 * watchers.count() as f32
                - if free.is_some() { 0.0 } else { 1e5 };
            (rating, Pose::at(feet).turned(pose.yaw()))
        });
        rated
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, pose)| pose)
    }

    /// People go first, so that they get the operators they want.
    pub(super) fn spawn_all(&mut self, sim: &mut Kernel) {
        self.game
            .players
            .iter_mut()
            .for_each(|player| (player.spent, player.loadout) = (0, None));
        let mut places: Vec<_> = (0..self.game.players.len())
            .filter(|place| self.game.players[*place].is_seated())
            .collect();
        places.sort_by_key(|place| self.game.players[*place].kind != PlayerKind::Human);
        for place in places {
            self.find_start(sim, place, true)
                .and_then(|pose| self.spawn_at(sim, place, pose));
        }
    }

    /// Kills whoever has dropped below all of the level.
    pub(super) fn lose_the_fallen(&self, sim: &mut Kernel) {
        if !matches!(self.game.phase, Phase::Setup | Phase::Play) {
            return;
        }
        for key in self.game.players.iter().filter_map(Player::actor) {
            flank_combat_ai::lose_if_fallen(sim, key);
        }
    }

    pub(super) fn bring_back(&mut self, sim: &mut Kernel) {
        let keeps_side =
            self.rules.objective.has_sides() || self.rules.objective == Objective::Waves;
        for place in 0..self.game.players.len() {
            let player = &mut self.game.players[place];
            // A game's own script may have removed the actor.
            if player
                .key
                .take_if(|key| sim.actor_id(key).is_none())
                .is_some()
                && player.is_seated()
                && self.rules.lives == 0
            {
                player.respawn = Some(sim.clock().after(self.rules.respawn_seconds));
            }
            if player.respawn.is_some_and(|due| sim.tick >= due) {
                self.find_start(sim, place, keeps_side)
                    .and_then(|pose| self.spawn_at(sim, place, pose));
            }
        }
    }

    pub(super) fn count_fall(&mut self, sim: &mut Kernel, fall: &Fall) {
        let victim = self.game.player_of(&fall.victim);
        let killer = (fall.killer.as_ref()).and_then(|key| self.game.player_of(key));
        let killer_team = killer.and_then(|killer| killer.team);
        let killer = killer.map(|killer| killer.id);
        let Some(place) = victim.and_then(|victim| self.place_of(victim.id)) else {
            // Against waves, one whom a spawner has sent counts as any invader does.
            let team = sim
                .find_actor(&fall.victim)
                .map(|(_, actor)| actor.definition().team);
            let is_sent = sim
                .spawners()
                .any(|(_, it)| it.actors().any(|key| *key == fall.victim));
            let counts = is_sent && team != killer_team && self.rules.objective == Objective::Waves;
            if let Some(killer) = killer.filter(|_| counts && self.game.phase == Phase::Play) {
                self.credit_kill(sim, killer, killer_team, team, fall.position);
            }
            return;
        };
        self.spend_life(sim, place);
        let victim = &self.game.players[place];
        sim.raise(MatchEvent {
            other: killer,
            label: Some(fall.cause.clone()),
            what: fall.is_headshot.then_some(Name::fixed("headshot")),
            position: fall.position,
            ..MatchEventKind::Killed.of(victim)
        });
        if self.game.phase != Phase::Play {
            return;
        }
        if victim.kind == PlayerKind::Hostage {
            let culprits = killer_team.unwrap_or(self.game.attackers);
            self.end_round(sim, Some(1 - culprits), "hostage-killed");
            return;
        }
        let victim_team = victim.team;
        self.call(sim, Hook::PlayerDeath, None, [Some(victim.id), killer]);
        match killer {
            Some(killer) if killer_team == victim_team => _ = self.add_points(killer, -KILL_POINTS),
            Some(killer) => self.credit_kill(sim, killer, killer_team, victim_team, fall.position),
            None => {}
        }
    }

    fn spend_life(&mut self, sim: &Kernel, place: usize) {
        let victim = &mut self.game.players[place];
        victim.deaths = victim.deaths.saturating_add(1);
        victim.spent = victim.spent.saturating_add(1);
        victim.streak = 0;
        let returns = victim.is_seated()
            && self.game.phase != Phase::Over
            && (self.rules.lives == 0 || victim.spent < self.rules.lives);
        victim.respawn = returns.then(|| sim.clock().after(self.rules.respawn_seconds));
    }

    fn credit_kill(
        &mut self,
        sim: &mut Kernel,
        killer: PlayerId,
        team: Option<i32>,
        victim_team: Option<i32>,
        position: Vec3,
    ) {
        self.add_points(killer, KILL_POINTS);
        let Some(team) = team else {
            return;
        };
        self.add_score(team, self.rules.points_per_kill);
        if self.rules.objective == Objective::Tags {
            let seconds = self.rules.tag_seconds;
            self.drop_loot(sim, GoalKind::Tag, position, victim_team, seconds);
        }
        if let Some(place) = self.place_of(killer) {
            self.extend_streak(sim, place);
        }
    }
}

/// Spawns a player's first actor, or revives the one that they have.
fn bring_to_life(
    sim: &mut Kernel,
    key: &Key,
    definition: Checked<ActorDefinition>,
    pose: Pose,
) -> Result<(), CommandError> {
    let change = |change| Command::Actor(key.clone(), change);
    match sim.find_actor(key) {
        None => sim.enact(Command::Spawn(key.clone(), definition, pose))?,
        Some((_, actor)) => {
            if *actor.definition() != definition {
                sim.enact(change(Change::Retune(definition)))?;
            }
            sim.enact(change(Change::Respawn(pose.position)))?;
        }
    }
    if let Some(actor) = sim.actors.id(key).and_then(|id| sim.actors.get_mut(id)) {
        actor.intent.set_look([pose.yaw(), 0.0])?;
    }
    Ok(())
}

/// Puts a loadout's first weapon in hand, and applies its perks.
fn equip(sim: &mut Kernel, key: &Key, loadout: &Loadout) {
    if let Some(first) = loadout.weapons.first()
        && let Some(actor) = sim.actors.id(key).and_then(|id| sim.actors.get_mut(id))
        && actor.weapon_slot() != Some(0)
    {
        actor.take_up(0, u32::MAX, first.starting_reserve);
    }
    for effect in loadout.perks.iter().filter_map(|perk| perk.effect.clone()) {
        _ = sim.enact(Command::Actor(key.clone(), Change::ApplyEffect(effect)));
    }
}
