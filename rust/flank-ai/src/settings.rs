//! The rules of the senses that a whole world shares.

use flank_core::limits::SECONDS;
use flank_sim::{CustomSettings, register};
use flank_world::tuning::{Any, METRES, SCALE, SHARE};

flank_world::tuning! {
    /// Light, weather and pace.
    PerceptionSettings {
        /// The light that reaches everywhere, once the level has a lamp.
        ambient_light: f32 = 0.02, SHARE;
        /// Less light than this is dark.
        dark_below: f32 = 0.3, SHARE;
        /// This much light and more is lit.
        lit_from: f32 = 0.65, SHARE;
        /// Whether dim light hides as darkness does.
        dim_is_dark: bool = false, Any;
        /// How close one must be to see someone in the dark.
        dark_range: f32 = 1.5, METRES;
        /// Whether a level without lamps scales all sight by `low_light_scale`.
        is_low_light: bool = false, Any;
        /// See `is_low_light`.
        low_light_scale: f32 = 0.5, SHARE;
        /// What the weather does to the range of sight. Heavy fog is 0.9.
        weather_sight_scale: f32 = 1.0, SCALE;
        /// What the weather does to the radius of noises.
        weather_noise_scale: f32 = 1.0, SCALE;
        /// The share of a noise's radius that is left behind a wall.
        wall_muffling: f32 = 0.5, SHARE;
        /// How long an alarm lasts after the last sighting.
        alarm_seconds: f32 = 30.0, SECONDS;
        /// How often a watcher thinks.
        thoughts_per_second: f32 = 10.0, 1.0..=1000.0;
        /// How often one thinks who is calm and far from everyone he watches.
        distant_thoughts_per_second: f32 = 2.0, 0.5..=1000.0;
    }

}

/// How well lit a place is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Brightness {
    /// Seen only from very near.
    Dark,
    /// Noticed slowly.
    Dim,
    /// In plain view.
    Lit,
}

impl PerceptionSettings {
    /// The class of an amount of light.
    #[inline]
    pub fn brightness(&self, light: f32) -> Brightness {
        if light >= self.lit_from {
            Brightness::Lit
        } else if light < self.dark_below || self.dim_is_dark {
            Brightness::Dark
        } else {
            Brightness::Dim
        }
    }
}

impl CustomSettings for PerceptionSettings {
    const NAME: &'static str = "perception";
}

register!(settings PerceptionSettings);
