//! Who can be seen from where.

use std::sync::OnceLock;

use flank_core::{Checked, Clock, Key};
use flank_sim::Actor;
use flank_world::{Level, Ray, Surface, Zone, turn};
use glam::Vec3;

use crate::{Brightness, Cloud, Disguise, Lights, PerceptionDefinition, PerceptionSettings};

/// A target that is in view stays so this much further out.
pub(crate) const LOSE_SCALE: f32 = 1.15;
/// The head, the chest and the knees: their share of the height, and of the whole target.
const POINTS: [(f32, f32); 3] = [(0.92, 0.25), (0.65, 0.45), (0.25, 0.3)];

/// The world, as the senses need it.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// The geometry.
    pub level: &'a Level,
    /// The layers that block sight.
    pub mask: u32,
    /// The game's own surfaces.
    pub surfaces: &'a [Surface],
    /// The rules.
    pub settings: &'a PerceptionSettings,
    /// The rain, the fog and the time of day.
    pub weather: &'a crate::Weather,
    /// The lamps.
    pub lights: &'a Lights,
    /// Smoke and gas.
    pub clouds: &'a [Cloud],
    /// The present.
    pub clock: Clock,
}

/// A place to look from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eyes {
    /// Where they are.
    pub position: Vec3,
    /// Where they look, of length 1.
    pub direction: Vec3,
    /// Scales the range of sight.
    pub keenness: f32,
}

/// Someone who might be seen.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Who it is.
    pub key: Key,
    /// Their team.
    pub team: i32,
    /// Where they stand.
    pub feet: Vec3,
    /// How tall they are now.
    pub height: f32,
    /// Whether they are dead or unconscious.
    pub is_down: bool,
    /// Their own scale on how fast they are noticed.
    pub detection: f32,
    /// What they wear, and its scale on suspicion.
    pub disguise: Option<(Checked<Disguise>, f32)>,
    /// The light on them, once somebody has needed it.
    pub light: OnceLock<f32>,
}

/// What a look at someone found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// To the nearest point of their axis.
    pub distance: f32,
    /// The share of them that is in view.
    pub exposure: f32,
    /// Closeness to the axis and nearness, scaled by the light.
    pub weight: f32,
}

impl Subject {
    /// The point of their axis that is nearest to another.
    #[inline]
    pub fn nearest(&self, to: Vec3) -> Vec3 {
        self.feet
            .with_y(to.y.max(self.feet.y).min(self.feet.y + self.height))
    }
}

impl Scene<'_> {
    #[inline]
    fn is_clouded(&self, from: Vec3, to: Vec3) -> bool {
        self.clouds
            .iter()
            .any(|cloud| cloud.hides(self.level, from, to))
    }

    /// How much of the view along a line is left by the level and by smoke.
    #[inline]
    pub fn clarity(&self, from: Vec3, to: Vec3) -> f32 {
        if self.is_clouded(from, to) {
            return 0.0;
        }
        self.level.clarity(from, to, self.mask, self.surfaces)
    }

    /// What the weather does to the range of sight.
    #[inline]
    pub fn sight_scale(&self) -> f32 {
        self.settings.weather_sight_scale * self.weather.sight_scale()
    }

    /// How far a watcher sees in this weather.
    #[inline]
    pub fn sight_range(&self, watcher: &PerceptionDefinition, eyes: Eyes) -> f32 {
        watcher.sight_range * self.sight_scale() * eyes.keenness
    }

    /// Looks at someone. One who `was_seen` is kept a little further out.
    #[inline]
    pub fn look(
        &self,
        watcher: &PerceptionDefinition,
        eyes: Eyes,
        subject: &Subject,
        was_seen: bool,
    ) -> Option<Sighting> {
        let range = self.sight_range(watcher, eyes);
        let limit = if was_seen { range * LOSE_SCALE } else { range };
        let squared = subject
            .nearest(eyes.position)
            .distance_squared(eyes.position);
        (squared <= limit * limit && range > 0.0)
            .then(|| self.look_closely(watcher, eyes, subject, squared.sqrt()))
            .flatten()
    }

    fn look_closely(
        &self,
        watcher: &PerceptionDefinition,
        eyes: Eyes,
        subject: &Subject,
        distance: f32,
    ) -> Option<Sighting> {
        let half_angle = watcher.half_angle_degrees.to_radians();
        let points = POINTS.map(|(rise, _)| subject.feet + Vec3::Y * (subject.height * rise));
        let cosines = points.map(|point| {
            (point - eyes.position)
                .normalize_or(eyes.direction)
                .dot(eyes.direction)
        });
        // A bound on the cosine of the edge spares most looks the cosine itself.
        if cosines
            .iter()
            .all(|cos| *cos < 1.0 - 0.5 * half_angle * half_angle - 1e-5)
        {
            return None;
        }
        let edge = libm::cosf(half_angle);
        let clarities = self
            .level
            .clarities(eyes.position, points, self.mask, self.surfaces);
        let (mut exposure, mut best) = (0.0, -1.0_f32);
        for (at, (_, share)) in POINTS.iter().enumerate() {
            if cosines[at] >= edge
                && clarities[at] > 0.0
                && !self.is_clouded(eyes.position, points[at])
            {
                (exposure, best) = (exposure + share * clarities[at], best.max(cosines[at]));
            }
        }
        if exposure <= 0.0 {
            return None;
        }
        let light = if watcher.sees_in_dark {
            1.0
        } else {
            self.light_scale(subject, distance)?
        };
        let closeness = 1.0 - libm::acosf(best.min(1.0)) / half_angle;
        let nearness = 1.0 - distance / self.sight_range(watcher, eyes);
        Some(Sighting {
            distance,
            exposure: exposure.min(1.0),
            weight: (0.65 * closeness.max(0.0) + 0.35 * nearness.max(0.0)) * light,
        })
    }

    /// `None` for one whom the dark hides.
    fn light_scale(&self, subject: &Subject, distance: f32) -> Option<f32> {
        let settings = self.settings;
        if self.lights.is_empty() {
            return Some(if settings.is_low_light {
                settings.low_light_scale
            } else {
                1.0
            });
        }
        let light = *subject
            .light
            .get_or_init(|| self.light_at(subject.feet, subject.height));
        (settings.brightness(light) != Brightness::Dark || distance <= settings.dark_range + 1e-4)
            .then_some(light.max(settings.dark_below))
    }

    /// The edge of a cone, from left to right, at the level of a head: the points beyond which that head is out of view.
    pub fn outline(
        &self,
        watcher: &PerceptionDefinition,
        eyes: Eyes,
        head: f32,
        rays: usize,
    ) -> impl Iterator<Item = Vec3> {
        let ahead = eyes.direction.with_y(0.0).normalize_or(Vec3::NEG_Z);
        // Looking up or down narrows the cone where it meets the level.
        let cos = libm::cosf(watcher.half_angle_degrees.to_radians())
            / ahead.dot(eyes.direction).max(1e-3);
        let half = libm::acosf(cos.clamp(-1.0, 1.0)).to_degrees();
        let range = if cos < 1.0 {
            self.sight_range(watcher, eyes)
        } else {
            0.0
        };
        (0..rays).map(move |ray| {
            let direction = turn(
                ahead,
                half * (1.0 - 2.0 * ray as f32 / (rays - 1).max(1) as f32),
            );
            let point = |distance: f32| (eyes.position + direction * distance).with_y(head);
            let is_seen = |distance| self.clarity(eyes.position, point(distance)) > 0.0;
            let (mut seen, mut unseen) = (0.0, range);
            if is_seen(range) {
                return point(range);
            }
            // Most often the view ends at the first wall.
            let ray = Ray::new(
                eyes.position,
                (point(range) - eyes.position).normalize_or(direction),
            );
            if let Some(wall) = self.level.cast(&ray, range, self.mask) {
                for guess in [
                    wall.distance - range / 2500.0,
                    wall.distance + range / 2500.0,
                ] {
                    *(if is_seen(guess) {
                        &mut seen
                    } else {
                        &mut unseen
                    }) = guess.clamp(seen, unseen);
                }
            }
            while unseen - seen > range / 1024.0 {
                let middle = (seen + unseen) * 0.5;
                *(if is_seen(middle) {
                    &mut seen
                } else {
                    &mut unseen
                }) = middle;
            }
            point(seen)
        })
    }

    /// How loud a noise is at an ear, from 0 to 1.
    pub fn loudness(&self, noise: Vec3, radius: f32, ear: Vec3) -> f32 {
        // A noise on the floor is heard from a little above it, and at the distance along the ground.
        let origin = noise + Vec3::Y * 0.3;
        let distance = noise.distance(ear.with_y(noise.y.max(ear.y - 1.8).min(ear.y)));
        let mut radius = radius * self.settings.weather_noise_scale;
        // Sound passes over furniture.
        let raised = origin + Vec3::Y * 1.2;
        let is_clear = |from, to| self.level.is_line_clear(from, to, self.mask);
        let is_open =
            || is_clear(origin, ear) || (is_clear(origin, raised) && is_clear(raised, ear));
        if distance < radius && !is_open() {
            radius *= self.settings.wall_muffling;
        }
        if distance < radius {
            1.0 - distance / radius
        } else {
            0.0
        }
    }
}

/// Where to look or aim at an actor's head.
pub fn head_of(actor: &Actor) -> Vec3 {
    let figure = actor.figure();
    actor
        .hitboxes(&figure)
        .find(|hitbox| hitbox.zone == Zone::Head)
        .map_or(figure.eye(), |hitbox| {
            figure.pose().to_world(hitbox.pose.position)
        })
}
