//! What a game can ask about a match. None of it changes state.

use flank_ai::{Light, LightKind};
use glam::Vec3;

use super::{Kernel, Referee};

/// The light that a night leaves everywhere.
const MOONLIGHT: f32 = 0.05;
const TORCH_DEGREES: f32 = 25.0;
/// Where the death camera tries to be: this far from the body, and turned by each of these from behind it.
pub(crate) const DEATH_DISTANCE: f32 = 3.5;
pub(crate) const DEATH_TURNS: [f32; 8] = [0.0, 45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0];

impl Referee {
    /// At night, the light of lamps and torches on someone who stood there.
    pub(crate) fn night_light(&self, sim: &Kernel, feet: Vec3, height: f32) -> Option<f32> {
        let scene = self.rules.is_night.then(|| flank_ai::scene(sim))?;
        let lamps = scene
            .lights
            .shining(scene.clock)
            .filter(|light| light.kind != LightKind::Directional);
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
                    .map(|light| light.on(feet, height, &scene))
                    .chain(torches)
                    .sum::<f32>())
            .min(1.0),
        )
    }

    pub(crate) fn has_radar(&self, sim: &Kernel, team: i32) -> bool {
        self.game
            .team(team)
            .is_some_and(|team| sim.tick < team.radar_until)
    }
}
