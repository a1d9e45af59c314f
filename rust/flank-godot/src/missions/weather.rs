//! The node of a level's rain, fog and time of day.

use flank::Fixture;
use flank::ai::Weather;
use godot::prelude::*;

use crate::bridge::FixtureKeys;
use crate::nodes::fixture::{FixtureLink, in_scene};

flank_class! {
    /// A level's rain, fog and time of day. Rain dampens footsteps, fog shortens sight, and the hour decides which [FlankAppointment]s are kept.
    ///
    /// It draws nothing. `addons/flank/prefabs/missions/weather.tscn` is one that does.
    class FlankWeather: Node3D { rules: Weather, fixture_link: FixtureLink, }
    tuning {
        /// How hard it rains.
        #[export(range = (0.0, 1.0, 0.01))]
        rain: f32 => rules.rain;
        /// How thick the fog is.
        #[export(range = (0.0, 1.0, 0.01))]
        fog: f32 => rules.fog;
        /// The time of day in the first tick.
        #[export(range = (0.0, 24.0, 0.25, suffix = "h"))]
        start_hour: f32 => rules.start_hour;
        /// How long a whole day takes. With 0 the time stands still.
        #[export(range = (0.0, 3600.0, 1.0, or_greater, suffix = "s"))]
        day_seconds: f32 => rules.day_seconds;
        /// The share of its reach that a footstep has in the heaviest rain.
        #[export(range = (0.0, 1.0, 0.01))]
        rain_footstep_scale: f32 => rules.rain_footstep_scale;
        /// The share of its range that sight has in the heaviest fog.
        #[export(range = (0.0, 1.0, 0.01))]
        fog_sight_scale: f32 => rules.fog_sight_scale;
    }
    readings {
        /// The time of day, from 0 to just under 24.
        hour: f32 => |this| {
            let this = this.bind();
            this.fixture_link.bridge().map_or(this.rules.start_hour, |bridge| this.rules.hour(bridge.sim.borrow().clock()))
        };
    }
}

impl FlankWeather {
    fn build(&self, _: FixtureKeys) -> Fixture {
        Fixture::new(self.rules.clone())
    }

    fn problems(&self) -> [Option<String>; 1] {
        [(in_scene::<Self>(&self.node().upcast()).len() > 1)
            .then(|| "Keep only one FlankWeather in a level.".into())]
    }
}

fixture!(FlankWeather);
