//! What streaks earn.

use flank_combat::{Activation, Delivery, Gadget, GadgetEffect, GadgetEffectKind};
use flank_core::{Checked, Name, Refusal, limits};
use flank_world::{check_point, turn};
use glam::Vec3;

use super::{Kernel, Referee};
use crate::{GoalKind, MatchEvent, MatchEventKind, RewardKind, refusal};

/// How far away a crate or a strike can be called.
const CALL_RANGE: f32 = 150.0;
const SKY: f32 = 200.0;
const SHELL_SPACING: f32 = 4.0;
const SHELL_SECONDS: f32 = 0.2;

fn shell() -> Option<Checked<Gadget>> {
    let mut shell = Gadget::default();
    let mut blast = GadgetEffect::default();
    (blast.kind, blast.amount) = (GadgetEffectKind::Blast, 260.0);
    (shell.name, shell.delivery, shell.activation, shell.effects) = (
        Name::fixed("shell"),
        Delivery::Floor,
        Activation::Delay,
        vec![blast],
    );
    (
        shell.counterplay_seconds,
        shell.radius,
        shell.noise_radius,
        shell.health,
    ) = (3.0, 7.0, 100.0, 0.0);
    Checked::new(shell).ok()
}

impl Referee {
    /// A kill from beyond the grave counts, but for no streak.
    pub(super) fn extend_streak(&mut self, sim: &mut Kernel, place: usize) {
        let player = &mut self.game.players[place];
        player.kills = player.kills.saturating_add(1);
        if !player.is_seated()
            || super::body_of(sim, player).is_none_or(|(_, actor)| !actor.is_alive())
        {
            return;
        }
        player.streak = player.streak.saturating_add(1);
        for reward in &self.rules.rewards {
            if reward.kills == player.streak && player.rewards.len() < limits::LIST {
                player.rewards.push(reward.kind);
                sim.raise(MatchEvent {
                    label: Some(reward.kind.name()),
                    ..MatchEventKind::RewardEarned.of(player)
                });
            }
        }
    }

    pub(super) fn use_reward(&mut self, sim: &mut Kernel, place: usize) -> Result<(), Refusal> {
        let rules = self.rules.clone();
        let player = self.game.players[place].clone();
        let reward = rules
            .rewards
            .iter()
            .find(|reward| Some(&reward.kind) == player.rewards.first())
            .ok_or(refusal::NO_REWARD)?;
        let ((_, actor), team) = super::body_of(sim, &player)
            .zip(player.team)
            .ok_or(refusal::DEAD)?;
        actor.able()?;
        self.game.is_live().then_some(()).ok_or(refusal::FROZEN)?;
        let eye = actor.figure().eye();
        let across = turn(Vec3::X, actor.intent().look().x);
        let mask = sim.settings.movement_mask;
        let aimed = sim
            .cast_ray(eye, eye + actor.look_direction() * CALL_RANGE, mask)
            .map(|hit| hit.position + hit.normal * 0.6);
        let position = match reward.kind {
            RewardKind::Radar => actor.position(),
            _ => aimed
                .filter(|point| check_point("position", *point).is_ok())
                .ok_or(refusal::NO_SURFACE)?,
        };
        match reward.kind {
            RewardKind::Radar => {
                self.game.teams[team as usize].radar_until = sim.clock().after(reward.seconds)
            }
            RewardKind::SupplyDrop => {
                self.drop_loot(sim, GoalKind::Supply, position, Some(team), reward.seconds)
            }
            RewardKind::AirStrike => {
                let gadget = reward
                    .gadget
                    .clone()
                    .or_else(shell)
                    .ok_or(refusal::NO_REWARD)?;
                for step in 0..5_u8 {
                    let over = position + across * ((f32::from(step) - 2.0) * SHELL_SPACING);
                    // A roof is what it meets first, so it is shelter.
                    if let Some(ground) =
                        sim.cast_ray(over + Vec3::Y * SKY, over - Vec3::Y * SKY, mask)
                    {
                        let due = sim
                            .clock()
                            .after(gadget.counterplay_seconds + f32::from(step) * SHELL_SECONDS);
                        flank_gear::drop_gadget(
                            sim,
                            gadget.clone(),
                            (player.key.clone(), team),
                            ground.position,
                            due,
                        );
                    }
                }
            }
        }
        self.game.players[place].rewards.remove(0);
        sim.raise(MatchEvent {
            label: Some(reward.kind.name()),
            position,
            ..MatchEventKind::RewardUsed.of(&player)
        });
        Ok(())
    }
}
