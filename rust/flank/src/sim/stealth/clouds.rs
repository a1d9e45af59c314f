//! Smoke and gas spread and end, and gas knocks out.

use flank_combat::Support;
use flank_core::Key;
use flank_stealth::{Cloud, add};
use flank_world::{Pose, Ray};
use glam::Vec3;

use super::Sim;

/// How often in a second a cloud looks for new space, such as behind a door that has opened.
const SPREADS: f32 = 4.0;
/// How far the middle of a cloud stays from a floor or a ceiling.
const MARGIN: f32 = 0.05;
/// The height of a person of a crowd.
const BYSTANDER: f32 = 1.8;

/// The point of an upright body that is nearest to another, clear of its floor and its ceiling.
fn nearest_of(feet: Vec3, height: f32, to: Vec3) -> Vec3 {
    feet.with_y(to.y.max(feet.y + height * 0.1).min(feet.y + height * 0.9))
}

impl Sim {
    /// A point some way over another, or else just under the ceiling.
    pub(in crate::sim) fn risen(&self, from: Vec3, rise: f32) -> Vec3 {
        let ray = Ray::new(from, Vec3::Y);
        let ceiling = self
            .level
            .cast(&ray, rise + MARGIN, self.settings.movement_mask);
        ray.at(ceiling.map_or(rise, |ceiling| (ceiling.distance - MARGIN).max(0.0)))
    }

    /// Adds smoke, or with `knockout_seconds` gas.
    pub(in crate::sim) fn release_cloud(
        &mut self,
        position: Vec3,
        radius: f32,
        until: u64,
        knockout_seconds: Option<f32>,
        source: Option<Key>,
    ) {
        // One that is released in the very surface of a floor belongs above it.
        let mask = self.settings.movement_mask;
        let ray = Ray::new(position + Vec3::Y * (MARGIN * 0.5), Vec3::NEG_Y);
        let floor = self.level.cast(&ray, MARGIN, mask);
        let position = floor
            .filter(|floor| floor.distance > 0.0)
            .map_or(position, |floor| {
                self.risen(ray.at(floor.distance - 0.01), MARGIN)
            });
        let mut cloud = Cloud::new(position, radius, until, knockout_seconds, source);
        cloud.support = self.floor_under(position, radius).map(|floor| Support {
            pose: Pose::at(position),
            ..floor
        });
        cloud.spread(&self.level, mask, &mut self.scratch.stealth.flood);
        add(&mut self.stealth.affairs.clouds, cloud);
    }

    /// Brings each cloud to where its floor is.
    pub(in crate::sim) fn carry_clouds(&mut self) {
        for at in 0..self.stealth.affairs.clouds.len() {
            let support = self.stealth.affairs.clouds[at].support.as_ref();
            if let Some(pose) = support.and_then(|support| self.carried(support)) {
                self.stealth.affairs.clouds[at].position = pose.position;
            }
        }
    }

    pub(super) fn step_clouds(&mut self) {
        let (clock, mask) = (self.clock(), self.settings.movement_mask);
        let mut clouds = std::mem::take(&mut self.stealth.affairs.clouds);
        clouds.retain(|cloud| clock.tick < cloud.until);
        for (seat, cloud) in clouds.iter_mut().enumerate() {
            if clock.is_turn(seat, clock.interval(SPREADS)) {
                cloud.spread(&self.level, mask, &mut self.scratch.stealth.flood);
            }
            if let Some(seconds) = cloud.knockout_seconds {
                self.knock_out_reached(seconds, &cloud.source, |sim, feet, height| {
                    let chest = feet + Vec3::Y * (height * 0.65);
                    cloud.fills(&sim.level, nearest_of(feet, height, cloud.position))
                        || cloud.fills(&sim.level, chest)
                });
            }
        }
        self.stealth.affairs.clouds = clouds;
    }

    /// Knocks out all who are near a point and have no wall between.
    pub(in crate::sim) fn knock_out_around(
        &mut self,
        middle: Vec3,
        radius: f32,
        seconds: f32,
        by: &Option<Key>,
    ) {
        self.knock_out_reached(seconds, by, |sim, feet, height| {
            let chest = feet + Vec3::Y * (height * 0.65);
            nearest_of(feet, height, middle).distance(middle) <= radius
                && sim.is_exposed(middle, chest, sim.settings.movement_mask)
        });
    }

    /// `is_reached` is given someone's feet and height.
    fn knock_out_reached(
        &mut self,
        seconds: f32,
        by: &Option<Key>,
        is_reached: impl Fn(&Self, Vec3, f32) -> bool,
    ) {
        for seat in 0..self.actors.ids().len() {
            let id = self.actors.ids()[seat];
            if self.actors.get(id).is_some_and(|actor| {
                !actor.is_down() && is_reached(self, actor.position(), actor.figure().height)
            }) {
                self.knock_out(id, seconds, by.clone());
            }
        }
        let until = if seconds > 0.0 {
            self.clock().after(seconds)
        } else {
            u64::MAX
        };
        for seat in 0..self.stealth.throngs.ids().len() {
            let mut throng = std::mem::take(self.stealth.throngs.at_mut(seat).2);
            throng.put_to_sleep(|feet| is_reached(self, feet, BYSTANDER), until);
            *self.stealth.throngs.at_mut(seat).2 = throng;
        }
    }
}
