//! Waves that grow, and supplies that shrink.

use flank_combat_ai::{Combatant, Directive, Spawner, SpawnerEvent, SpawnerQueries, WaveQueue};
use flank_core::{Checked, Key, Name};
use flank_sim::{ActorDefinition, Command, Event};

use super::{Kernel, Referee};
use crate::{GoalKind, MatchEvent, MatchEventKind, Objective, PlayerKind};

/// The most of a wave that are in the level at once.
const AT_ONCE: usize = 10;
const ARRIVALS_PER_SECOND: f32 = 0.7;
/// How long a crate stays into the next wave.
const CRATE_SECONDS: f32 = 30.0;

impl Referee {
    /// The share of its worth that a pickup or a crate has.
    pub(crate) fn plenty(&self) -> f32 {
        match self.rules.objective {
            Objective::Waves => {
                libm::powf(self.rules.scarcity, self.game.wave.saturating_sub(1) as f32)
            }
            _ => 1.0,
        }
    }

    /// Scales an invader's health.
    pub(super) fn toughness(&self) -> f32 {
        0.3 + 0.05 * self.game.wave as f32
    }

    /// A ruleset's own enemies are at full strength, so fewer come at once.
    fn most_at_once(&self) -> usize {
        let players = self.game.players.iter().filter(|player| player.is_seated());
        if self.rules.enemies.is_empty() {
            AT_ONCE
        } else {
            AT_ONCE.min(players.count() + 2)
        }
    }

    fn tell_of_wave(&self, sim: &mut Kernel, what: &'static str) {
        sim.raise(MatchEvent {
            what: Some(Name::fixed(what)),
            label: Some(self.game.wave.to_string().into()),
            ..MatchEventKind::Objective.event()
        });
    }

    /// Starts the level's spawners for a round. Against waves that is all of them.
    pub(super) fn start_spawners(&mut self, sim: &mut Kernel) {
        let is_horde = self.rules.objective == Objective::Waves;
        let spawners = sim
            .fixtures
            .all::<Spawner>()
            .filter(|(_, it)| is_horde || it.starts_by_itself);
        let keys: Vec<Key> = spawners.map(|(key, _)| key.clone()).collect();
        if is_horde && keys.is_empty() {
            self.game.next_wave = Some(sim.clock().after(self.rules.break_seconds));
        }
        for key in keys {
            _ = sim.enact(Directive::StartSpawner(key).into());
        }
    }

    /// Where a level has spawners, the waves are theirs.
    fn follow_spawners(&mut self, sim: &mut Kernel) {
        let spawners = || sim.spawners().map(|(_, spawner)| spawner);
        let wave = spawners().map(|it| it.wave()).max().unwrap_or(0);
        let left = spawners().fold(0, |all: u32, it| all.saturating_add(it.enemies_left()));
        let is_over = spawners().all(|it| it.is_finished());
        self.game.invaders_left = left;
        let mut news = sim
            .events_of_tick()
            .iter()
            .filter_map(Event::get::<SpawnerEvent>);
        let is_cleared = news.any(|event| matches!(event, SpawnerEvent::WaveCleared(..)));
        if std::mem::replace(&mut self.game.wave, wave) < wave {
            self.tell_of_wave(sim, "wave");
        }
        if is_cleared {
            self.tell_of_wave(sim, "cleared");
            self.resupply(sim);
        }
        if is_over {
            self.end_round(sim, Some(0), "survived");
        }
    }

    pub(super) fn step_waves(&mut self, sim: &mut Kernel) {
        if sim.spawners().next().is_some() {
            return self.follow_spawners(sim);
        }
        if self
            .game
            .next_wave
            .take_if(|due| sim.tick >= *due)
            .is_some()
        {
            let players = self
                .game
                .players
                .iter()
                .filter(|player| player.is_seated())
                .count() as u32;
            self.reserves = (self.rules.first_wave + self.rules.wave_growth * self.game.wave)
                .saturating_mul(players + 1)
                / 2;
            self.game.wave += 1;
            if !self.rules.enemies.is_empty() {
                self.queue = WaveQueue::new(
                    &self.rules.enemies,
                    self.game.wave,
                    (players + 1) as f32 / 2.0,
                );
                self.reserves = self.queue.remaining();
            }
            self.tell_of_wave(sim, "wave");
        }
        if self.game.next_wave.is_some() {
            return;
        }
        let clock = sim.clock();
        let invaders = |referee: &Self, sim: &Kernel| {
            referee
                .standing(sim)
                .filter(|(player, ..)| player.kind == PlayerKind::Invader)
                .count()
        };
        if self.reserves > 0
            && clock.is_turn(0, clock.interval(ARRIVALS_PER_SECOND))
            && invaders(self, sim) < self.most_at_once()
        {
            let mut queue = self.queue.clone();
            match queue.pop() {
                // One for whom there is no room comes at a later turn.
                Some(entry) if self.send_enemy(sim, entry).is_some() => {
                    (self.queue, self.reserves) = (queue, self.reserves - 1)
                }
                Some(_) => {}
                None => _ = self.send_invader(sim),
            }
        }
        self.game.invaders_left = self.reserves.saturating_add(invaders(self, sim) as u32);
        if self.game.invaders_left == 0 {
            self.end_wave(sim);
        }
    }

    /// Those who have fallen come again, once there are enough that a body can lie for a while.
    fn send_invader(&mut self, sim: &mut Kernel) -> Option<()> {
        let invaders = (0..self.game.players.len())
            .filter(|place| self.game.players[*place].kind == PlayerKind::Invader);
        let fallen = invaders.clone().filter(|place| {
            super::body_of(sim, &self.game.players[*place]).is_none_or(|(_, actor)| actor.is_down())
        });
        let place = fallen
            .min_by_key(|place| self.game.players[*place].deaths)
            .filter(|_| invaders.count() > AT_ONCE + 1)
            .unwrap_or_else(|| {
                self.recruit(PlayerKind::Invader, self.rules.bot_skill);
                self.game.players.len() - 1
            });
        self.game.players[place].team = Some(1);
        self.reserves -= 1;
        self.find_start(sim, place, true)
            .and_then(|pose| self.spawn_at(sim, place, pose))
    }

    /// Sends one of the ruleset's own enemies. The longest dead makes room for them.
    fn send_enemy(&mut self, sim: &mut Kernel, entry: usize) -> Option<()> {
        let mut invaders = self
            .game
            .players
            .iter()
            .filter(|player| player.kind == PlayerKind::Invader);
        if invaders.clone().count() > AT_ONCE + 1 {
            let fallen = invaders.find(|player| {
                super::body_of(sim, player).is_none_or(|(_, actor)| actor.is_down())
            });
            self.remove(sim, fallen?.id);
        }
        let mut enemy = ActorDefinition::clone(&self.rules.enemies.get(entry)?.enemy);
        enemy.team = 1;
        enemy.tuning_mut::<Combatant>();
        let id = self.recruit(PlayerKind::Invader, self.rules.bot_skill);
        let place = self.place_of(id)?;
        self.game.players[place].team = Some(1);
        let Some(pose) = self.find_start(sim, place, true) else {
            self.remove(sim, id);
            return None;
        };
        let key = Key::from(format!("Fighter{id}"));
        sim.enact(Command::Spawn(key.clone(), Checked::new(enemy).ok()?, pose))
            .ok()?;
        sim.actors
            .get_mut(sim.actors.id(&key)?)?
            .component_mut::<Combatant>()
            .send_hunting();
        self.announce_spawn(sim, place, key, pose);
        Some(())
    }

    fn end_wave(&mut self, sim: &mut Kernel) {
        self.tell_of_wave(sim, "cleared");
        if self.game.wave >= self.rules.waves {
            return self.end_round(sim, Some(0), "survived");
        }
        self.game.next_wave = Some(sim.clock().after(self.rules.break_seconds));
        self.resupply(sim);
    }

    /// Between waves a crate is dropped, and the fallen come back.
    fn resupply(&mut self, sim: &mut Kernel) {
        let survivor = self
            .standing(sim)
            .min_by_key(|(player, ..)| player.kind != PlayerKind::Human)
            .map(|(.., actor)| actor.position());
        if let Some(feet) = survivor {
            let ahead = sim.nearest_floor(
                feet + flank_world::turn(
                    glam::Vec3::X * 3.0,
                    super::rng(sim, "crate", 0).unit() * 360.0,
                ),
            );
            let spot =
                ahead.filter(|spot| sim.is_line_clear(feet + glam::Vec3::Y, *spot + glam::Vec3::Y));
            self.drop_loot(
                sim,
                GoalKind::Supply,
                spot.unwrap_or(feet),
                Some(0),
                self.rules.break_seconds + CRATE_SECONDS,
            );
        }
        for player in &mut self.game.players {
            player.spent = 0;
            if player.is_seated()
                && super::body_of(sim, player).is_none_or(|(_, actor)| actor.is_down())
            {
                player.respawn = Some(sim.tick);
            }
        }
    }
}
