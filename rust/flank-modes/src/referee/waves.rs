//! Waves that grow, and supplies that shrink.

use flank_core::Name;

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

    fn tell_of_wave(&self, sim: &mut Kernel, what: &'static str) {
        sim.raise(MatchEvent {
            what: Some(Name::fixed(what)),
            label: Some(self.game.wave.to_string().into()),
            ..MatchEventKind::Objective.event()
        });
    }

    pub(super) fn step_waves(&mut self, sim: &mut Kernel) {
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
            && invaders(self, sim) < AT_ONCE
        {
            self.send_invader(sim);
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

    fn end_wave(&mut self, sim: &mut Kernel) {
        self.tell_of_wave(sim, "cleared");
        if self.game.wave >= self.rules.waves {
            return self.end_round(sim, Some(0), "survived");
        }
        self.game.next_wave = Some(sim.clock().after(self.rules.break_seconds));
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
