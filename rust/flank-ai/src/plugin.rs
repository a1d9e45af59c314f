//! The state of lamps and clouds, and how it joins the kernel.

use std::any::Any;
use std::borrow::Cow;
use std::ops::Range;

use flank_core::envelope::{self, FileError};
use flank_core::{Clock, Invalid, Key, limits};
use flank_sim::net::{Fact, Memory, Publisher};
use flank_sim::{
    Callbacks, CommandError, Event, Fixture, Fixtures, Kernel, Noise, Plugin, Scratch, Settings,
    Stage, TickStep,
};
use flank_world::{Level, Ray};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::cloud::step as clouds;
use crate::{AiEvent, Cloud, Lamp, Light, Lights, Scene, Weather, condition};

/// Lamps, smoke and gas.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AiState {
    /// The lamps.
    pub lights: Lights,
    /// The clouds, oldest first.
    pub clouds: Vec<Cloud>,
    /// A copy of the level's first fixture of its kind.
    #[serde(skip)]
    pub(crate) weather: Weather,
    /// The points that a cloud has yet to spread from.
    #[serde(skip)]
    pub(crate) flood: Scratch<Vec<IVec3>>,
}

impl Plugin for AiState {
    const NAME: &'static str = "ai";
    const CALLBACKS: Callbacks = Callbacks {
        steps: &[
            TickStep::on_server(Stage::Senses, clouds::step_clouds),
            TickStep::on_server(Stage::Senses, condition::wear_off),
        ],
        listen: Some(listen),
        fixture_changed: Some(fixture_changed),
        carry: Some(clouds::carry_clouds),
        loaded: Some(loaded),
        publish: Some(publish),
        receive: Some(receive),
        ..Callbacks::NONE
    };

    type Command = ();

    fn apply(_: &mut Kernel, (): ()) -> Result<(), CommandError> {
        Err(CommandError::unknown("command for", Self::NAME))
    }

    fn validate(&self) -> Result<(), Invalid> {
        check_clouds(&self.clouds)
    }
}

fn check_clouds(clouds: &[Cloud]) -> Result<(), Invalid> {
    limits::count("the length of a list", clouds.len(), 0..=limits::BOUNDED)?;
    clouds.iter().try_for_each(Cloud::check_stored)
}

/// A question that is [asked](Kernel::ask) before lamps are counted. A plug-in that has rules of its own for light fills it in.
pub struct LightQuestion {
    /// Where someone stands.
    pub feet: Vec3,
    /// How tall they are.
    pub height: f32,
    /// The light on them, from 0 to 1.
    pub light: Option<f32>,
}

/// The world, as the senses need it.
#[inline]
pub fn scene(sim: &Kernel) -> Scene<'_> {
    sim.state::<AiState>()
        .scene(&sim.level, &sim.settings, sim.tick)
}

impl AiState {
    /// As [`scene`], while other parts of the kernel are changed.
    #[inline]
    pub fn scene<'a>(&'a self, level: &'a Level, settings: &'a Settings, tick: u64) -> Scene<'a> {
        Scene {
            level,
            mask: settings.sight_mask,
            surfaces: &settings.surfaces,
            settings: settings.custom(),
            weather: &self.weather,
            lights: &self.lights,
            clouds: &self.clouds,
            clock: Clock {
                tick,
                rate: settings.tick_rate,
            },
        }
    }
}

fn fixture_changed(sim: &mut Kernel, key: &Key, _: Option<&Fixture>) {
    let light = sim.fixtures.find::<Light>(key).cloned();
    sim.state_mut::<AiState>().lights.set(key, light);
    copy_weather(sim);
}

fn copy_weather(sim: &mut Kernel) {
    let weather = sim
        .fixtures
        .all::<Weather>()
        .next()
        .map(|(_, it)| it.clone());
    sim.state_mut::<AiState>().weather = weather.unwrap_or_default();
}

fn loaded(sim: &mut Kernel, _: &dyn Any, _: &Fixtures) {
    let lights = &mut sim.plugins.state_mut::<AiState>().lights;
    *lights = lights.matched_to(&sim.fixtures);
    copy_weather(sim);
}

fn listen(sim: &mut Kernel, events: Range<usize>) {
    if sim.state::<AiState>().lights.is_empty() {
        return;
    }
    for place in events {
        if let Event::BulletEnded(shot, end) = &sim.events[place] {
            break_lamps(sim, shot.origin, *end);
        }
    }
}

fn break_lamps(sim: &mut Kernel, from: Vec3, to: Vec3) {
    let clock = sim.clock();
    let ray = Ray::new(from, (to - from).normalize_or(Vec3::NEG_Z));
    sim.plugins
        .state_mut::<AiState>()
        .lights
        .for_each_lamp(|key, light, lamp| {
            if lamp.is_on(light, clock) && light.is_shot(&ray, from.distance(to)) {
                lamp.out_until = if light.restore_seconds > 0.0 {
                    clock.after(light.restore_seconds)
                } else {
                    u64::MAX
                };
                sim.events
                    .push(Event::Plugin(AiEvent::LightBroken(key.clone()).into()));
                let noise = Noise::new(light.position, light.break_noise_radius, None);
                sim.events.push(Event::Noise(noise));
            }
        });
}

/// The lamps that are not as they were placed, by the digests of their keys, and the clouds.
type Published = (Vec<(u64, Lamp)>, Vec<Cloud>);

fn publish(sim: &Kernel, _: &mut Memory, publisher: &mut Publisher) {
    let state = sim.state::<AiState>();
    let lamps = state
        .lights
        .changed()
        .map(|(key, lamp)| (key.digest(), lamp));
    // Clients work out for themselves where a floor takes a cloud.
    let mut clouds = Cow::Borrowed(&state.clouds);
    for (place, cloud) in state.clouds.iter().enumerate() {
        if let Some(origin) = cloud.origin() {
            clouds.to_mut()[place].position = origin;
        }
    }
    publisher.write(0, 0, &(lamps.collect::<Vec<_>>(), clouds));
}

fn receive(sim: &mut Kernel, fact: Fact) -> Result<(), FileError> {
    let (lamps, clouds): Published =
        envelope::decode("lamps and clouds", fact.bytes.unwrap_or_default())?;
    check_clouds(&clouds)?;
    let state = sim.state_mut::<AiState>();
    state.clouds = clouds;
    state.lights.for_each_lamp(|key, _, lamp| {
        let received = lamps.iter().find(|(digest, _)| *digest == key.digest());
        *lamp = received.map(|(_, lamp)| *lamp).unwrap_or_default();
    });
    Ok(())
}
