//! What a game can ask about a match. None of it changes state.

use flank_core::Key;
use flank_stealth::{Light, LightKind};
use flank_world::turn;
use glam::Vec3;

use super::{Referee, Sim};
use crate::modes::{Contest, Goal, PlayerId, Ruleset};
use crate::{Actor, Checked};

/// The light that a night leaves everywhere.
const MOONLIGHT: f32 = 0.05;
const TORCH_DEGREES: f32 = 25.0;
/// Where the death camera tries to be: this far from the body, and turned by each of these from behind it.
const DEATH_DISTANCE: f32 = 3.5;
const DEATH_TURNS: [f32; 8] = [0.0, 45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0];

impl Referee {
    /// At night, the light of lamps and torches on someone who stood there.
    pub(super) fn night_light(&self, sim: &Sim, feet: Vec3, height: f32) -> Option<f32> {
        let scene = self.rules.is_night.then(|| sim.scene())?;
        let lamps = scene.fixtures.lights().filter(|(_, light, lamp)| {
            light.kind != LightKind::Directional && lamp.is_on(light, scene.clock)
        });
        let torches = self
            .standing(sim)
            .filter(|(player, ..)| player.torch_range > 0.0)
            .map(|(player, _, actor)| {
                let mut torch = Light::default();
                (torch.kind, torch.position, torch.direction) = (
                    LightKind::Spot,
                    actor.figure().eye(),
                    actor.look_direction(),
                );
                (torch.range, torch.intensity, torch.half_angle_degrees) =
                    (player.torch_range, 4.0, TORCH_DEGREES);
                // Whoever holds a torch is given away by it.
                if actor.position() == feet {
                    1.0
                } else {
                    torch.on(feet, height, &scene)
                }
            });
        Some(
            (MOONLIGHT
                + lamps
                    .map(|(_, light, _)| light.on(feet, height, &scene))
                    .chain(torches)
                    .sum::<f32>())
            .min(1.0),
        )
    }

    pub(super) fn has_radar(&self, sim: &Sim, team: i32) -> bool {
        self.game
            .team(team)
            .is_some_and(|team| sim.tick < team.radar_until)
    }
}

impl Sim {
    /// How the match stands, from [`Directive::Start`](crate::modes::Directive::Start) until it is stopped.
    pub fn contest(&self) -> Option<&Contest> {
        self.referee.as_ref().map(|referee| &referee.game)
    }

    /// Its rules.
    pub fn ruleset(&self) -> Option<&Checked<Ruleset>> {
        self.referee.as_ref().map(|referee| &referee.rules)
    }

    pub(crate) fn set_referee(&mut self, referee: Option<Referee>) {
        self.referee = referee.map(Box::new);
    }

    /// The seconds on the match's clock, if it has one.
    pub fn match_seconds(&self) -> Option<f32> {
        Some(self.clock().until(self.contest()?.deadline()?))
    }

    /// The goal that a player would work on by holding [`Intent::interacts`](crate::Intent::interacts).
    pub fn goal_in_reach(&self, player: PlayerId) -> Option<&Goal> {
        let referee = self.referee.as_ref()?;
        let player = referee
            .game
            .player(player)
            .filter(|player| player.team.is_some())?;
        let (_, actor) = self.body_of(player)?;
        referee.game.goals.iter().find(|goal| {
            referee.crew_of(goal) == player.team && Referee::can_reach(self, goal, actor)
        })
    }

    /// Where to look at a body from: the first spot around it that has a clear view, or else above it.
    pub fn death_view(&self, actor: &Actor) -> Vec3 {
        let body = actor.position() + Vec3::Y * 0.6;
        let reach = |to: Vec3| self.cast_ray(body, body + to * 1.1, self.settings.sight_mask);
        let mut around = DEATH_TURNS.into_iter().map(|degrees| {
            turn(
                Vec3::new(0.0, 0.45, 1.0) * DEATH_DISTANCE,
                actor.figure().yaw + degrees,
            )
        });
        let above = Vec3::new(0.0, DEATH_DISTANCE, 0.3);
        around.find(|to| reach(*to).is_none()).map_or_else(
            || reach(above).map_or(body + above, |roof| body.lerp(roof.position, 0.85)),
            |to| body + to,
        )
    }

    pub(in crate::sim) fn night_light(&self, feet: Vec3, height: f32) -> Option<f32> {
        self.referee.as_ref()?.night_light(self, feet, height)
    }

    pub(in crate::sim) fn is_on_radar(&self, key: &Key, team: i32) -> bool {
        self.referee
            .as_ref()
            .is_some_and(|referee| referee.has_radar(self, team))
            && self.find_actor(key).is_some_and(|(_, actor)| {
                actor.is_alive() && self.settings.is_hostile(team, actor.definition().team)
            })
    }

    /// The share of their worth that pickups have.
    pub(in crate::sim) fn plenty(&self) -> f32 {
        self.referee
            .as_ref()
            .map_or(1.0, |referee| referee.plenty())
    }

    pub(in crate::sim) fn has_friendly_fire(&self) -> bool {
        self.ruleset()
            .map_or(self.settings.friendly_fire, |rules| rules.friendly_fire)
    }

    /// Whether a match keeps everyone from harm.
    pub(in crate::sim) fn has_truce(&self) -> bool {
        self.contest()
            .is_some_and(|game| game.round > 0 && !game.is_live())
    }

    pub(in crate::sim) fn defending_team(&self) -> i32 {
        self.referee
            .as_ref()
            .map_or(self.settings.defending_team, |referee| referee.defenders())
    }
}
