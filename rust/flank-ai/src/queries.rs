//! What a game can ask about light and smoke. None of it changes state.

use easy_ext::ext;
use flank_core::Key;
use flank_sim::{ActorId, Kernel};
use flank_world::check_point;
use glam::Vec3;

use crate::{AiState, Cloud, LightQuestion, scene};

/// Light and smoke.
#[ext(AiQueries)]
pub impl Kernel {
    /// Whether a lamp shines.
    fn is_light_on(&self, key: &Key) -> Option<bool> {
        let (light, lamp) = self.state::<AiState>().lights.get(key)?;
        Some(lamp.is_on(light, self.clock()))
    }

    /// The light on someone of a height who stood there, from 0 to 1.
    fn light_at(&self, feet: Vec3, height: f32) -> f32 {
        if check_point("feet", feet).is_err() || !(0.0..=100.0).contains(&height) {
            return 0.0;
        }
        let answer = self.ask(LightQuestion {
            feet,
            height,
            light: None,
        });
        answer
            .light
            .unwrap_or_else(|| scene(self).light_at(feet, height))
    }

    /// The light on an actor.
    fn light_on(&self, id: ActorId) -> Option<f32> {
        let figure = self.actor(id)?.figure();
        Some(self.light_at(figure.feet, figure.height))
    }

    /// The smoke and the gas.
    fn clouds(&self) -> &[Cloud] {
        &self.state::<AiState>().clouds
    }
}
