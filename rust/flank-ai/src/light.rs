//! Lamps, and how much of their light reaches someone.

use flank_core::limits::SECONDS;
use flank_core::{Clock, Key};
use flank_sim::{CustomFixture, Fixtures, register};
use flank_world::Ray;
use flank_world::tuning::{Any, METRES, SCALE, Sound};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Scene;

/// How far toward the sun a roof is looked for.
const SKY: f32 = 500.0;

/// The shape of a lamp's light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LightKind {
    /// In every direction.
    #[default]
    Omni,
    /// In a cone.
    Spot,
    /// From the sky, with no falloff.
    Directional,
}

flank_world::tuning! {
    /// A lamp.
    Light {
        /// Its shape.
        kind: LightKind = LightKind::Omni, Any;
        /// Where the bulb is.
        position: Vec3 = Vec3::ZERO, Sound;
        /// Where a spot or the sun shines.
        direction: Vec3 = Vec3::NEG_Y, Sound;
        /// Where its light ends.
        range: f32 = 8.0, 0.0..=10_000.0;
        /// The light at the bulb.
        intensity: f32 = 1.0, SCALE;
        /// From the axis of a spot to its edge.
        half_angle_degrees: f32 = 45.0, 0.0..=180.0;
        /// What a bullet must pass through. What is this near the bulb casts no shadow.
        bulb_radius: f32 = 0.2, 0.0..=10.0;
        /// Whether a shot puts it out.
        is_breakable: bool = true, Any;
        /// How far its breaking is heard.
        break_noise_radius: f32 = 6.0, METRES;
        /// The time until it is mended. With 0 it stays out.
        restore_seconds: f32 = 0.0, SECONDS;
        /// Whether it shines at first.
        starts_on: bool = true, Any;
    }
}

/// What has been done to a lamp.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lamp {
    /// Set once it has been switched.
    pub switched: Option<bool>,
    /// It is broken or jammed before this tick.
    pub out_until: u64,
}

impl Lamp {
    /// Whether it shines.
    #[inline]
    pub fn is_on(&self, light: &Light, clock: Clock) -> bool {
        self.switched.unwrap_or(light.starts_on) && clock.tick >= self.out_until
    }
}

impl Light {
    /// How far from the bulb it still adds so much light, with nothing in the way.
    pub fn reach(&self, light: f32) -> f32 {
        if self.intensity <= 0.0 {
            return 0.0;
        }
        self.range * (1.0 - (light / self.intensity).clamp(0.0, 1.0).sqrt())
    }
    /// Whether a bullet that flew so far along a ray breaks it.
    pub fn is_shot(&self, ray: &Ray, reach: f32) -> bool {
        let along = (self.position - ray.at(0.0))
            .dot(ray.direction())
            .clamp(0.0, reach);
        self.is_breakable
            && self.kind != LightKind::Directional
            && ray.at(along).distance(self.position) <= self.bulb_radius
    }

    /// Its light on an upright axis.
    #[doc(hidden)]
    #[inline]
    pub fn on(&self, feet: Vec3, height: f32, scene: &Scene) -> f32 {
        // The floor itself must not shade the feet.
        let low = feet.y + height.min(0.1);
        let high = feet.y + height;
        if self.kind == LightKind::Directional {
            let head = feet.with_y(high);
            return self.intensity
                * scene.clarity(head, head - self.direction.normalize_or(Vec3::NEG_Y) * SKY);
        }
        let nearest = feet.with_y(self.position.y.max(low).min(high));
        let squared = nearest.distance_squared(self.position);
        if squared >= self.range * self.range {
            return 0.0;
        }
        let is_in_beam = |point: &Vec3| {
            self.kind != LightKind::Spot
                || (*point - self.position).angle_between(self.direction)
                    <= self.half_angle_degrees.to_radians()
        };
        let Some(point) = [nearest, feet.with_y((low + high) * 0.5), feet.with_y(low)]
            .into_iter()
            .find(is_in_beam)
        else {
            return 0.0;
        };
        let falloff = 1.0 - squared.sqrt() / self.range;
        self.intensity
            * falloff
            * falloff
            * scene.clarity(self.position.move_towards(point, self.bulb_radius), point)
    }
}

impl Scene<'_> {
    /// The light on someone of a height, from 0 to 1. A level without lamps is lit.
    pub fn light_at(&self, feet: Vec3, height: f32) -> f32 {
        if self.lights.is_empty() {
            return 1.0;
        }
        let mut total = self.settings.ambient_light;
        for light in self.lights.shining(self.clock) {
            total += light.on(feet, height, self);
            if total >= 1.0 {
                return 1.0;
            }
        }
        total
    }
}

impl CustomFixture for Light {
    const NAME: &'static str = "light";
}

register!(fixture Light);

#[derive(Clone, Serialize, Deserialize)]
struct Row {
    key: Key,
    /// A copy of the fixture, so that a look need not search for it.
    #[serde(skip)]
    light: Light,
    lamp: Lamp,
}

/// Every lamp of a level with its state, in key order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lights(Vec<Row>);

impl Lights {
    fn place(&self, key: &Key) -> Result<usize, usize> {
        self.0.binary_search_by(|row| row.key.cmp(key))
    }

    /// Adds, changes or removes one. A lamp that is changed stays as it was switched.
    pub(crate) fn set(&mut self, key: &Key, light: Option<Light>) {
        match (self.place(key), light) {
            (Ok(place), Some(light)) => self.0[place].light = light,
            (Ok(place), None) => drop(self.0.remove(place)),
            (Err(place), Some(light)) => self.0.insert(
                place,
                Row {
                    key: key.clone(),
                    light,
                    lamp: Lamp::default(),
                },
            ),
            (Err(_), None) => {}
        }
    }

    /// Those of some fixtures, each in the state that it has here.
    pub(crate) fn matched_to(&self, fixtures: &Fixtures) -> Self {
        let row = |(key, light): (&Key, &Light)| Row {
            key: key.clone(),
            light: light.clone(),
            lamp: self.get(key).map(|(_, lamp)| lamp).unwrap_or_default(),
        };
        Self(fixtures.all().map(row).collect())
    }

    /// Whether the level has no lamp, on or off.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A lamp and its state.
    pub fn get(&self, key: &Key) -> Option<(&Light, Lamp)> {
        let row = &self.0[self.place(key).ok()?];
        Some((&row.light, row.lamp))
    }

    /// The state of a lamp, to change it.
    pub fn lamp_mut(&mut self, key: &Key) -> Option<&mut Lamp> {
        let place = self.place(key).ok()?;
        Some(&mut self.0[place].lamp)
    }

    /// The lamps that are on.
    #[inline]
    pub fn shining(&self, clock: Clock) -> impl Iterator<Item = &Light> {
        let rows = self
            .0
            .iter()
            .filter(move |row| row.lamp.is_on(&row.light, clock));
        rows.map(|row| &row.light)
    }

    /// The lamps that are not as they were placed.
    pub(crate) fn changed(&self) -> impl Iterator<Item = (&Key, Lamp)> {
        let rows = self.0.iter().filter(|row| row.lamp != Lamp::default());
        rows.map(|row| (&row.key, row.lamp))
    }

    /// Visits the lamps, to change their state.
    pub fn for_each_lamp(&mut self, mut visit: impl FnMut(&Key, &Light, &mut Lamp)) {
        for Row { key, light, lamp } in &mut self.0 {
            visit(key, light, lamp);
        }
    }
}
