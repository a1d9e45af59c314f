//! A thrown thing's arc. It is worked out from its start, so it changes only at a bounce.

use flank_core::TickRate;
use flank_world::{BodyId, Ray};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// In metres a second, each second.
pub const GRAVITY: f32 = 9.8;
/// How far from a surface a thing stays.
pub const CLEARANCE: f32 = 0.04;
/// A surface whose normal points up by at least this much is a floor, on which a thing can lie.
pub const FLOOR_NORMAL: f32 = 0.6;
/// A slower bounce on a floor is the last.
const RESTING_SPEED: f32 = 1.0;

/// One arc.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    /// Where it starts.
    pub from: Vec3,
    /// At its start.
    pub velocity: Vec3,
    /// The tick at which it starts.
    pub since: u64,
    /// How fast it falls.
    pub gravity: f32,
}

/// Where an arc meets the level.
#[derive(Clone, Copy)]
pub struct Contact {
    /// On the surface.
    pub point: Vec3,
    /// Of the surface.
    pub normal: Vec3,
    /// What it meets.
    pub body: BodyId,
}

impl Flight {
    /// The seconds from its start to a tick.
    pub fn age(&self, tick: u64, rate: TickRate) -> f32 {
        tick.saturating_sub(self.since).min(1 << 20) as f32 * rate.dt()
    }

    /// Where it is at an age.
    pub fn at(&self, seconds: f32) -> Vec3 {
        self.from + self.velocity * seconds - Vec3::Y * (0.5 * self.gravity * seconds * seconds)
    }

    /// How it moves at an age.
    pub fn velocity_at(&self, seconds: f32) -> Vec3 {
        self.velocity - Vec3::Y * (self.gravity * seconds)
    }

    /// Where it begins and ends a tick.
    pub fn ends(&self, tick: u64, rate: TickRate) -> [Vec3; 2] {
        [tick, tick.saturating_add(1)].map(|tick| self.at(self.age(tick, rate)))
    }

    /// The line that it covers in a tick, and its length.
    pub fn stretch(&self, tick: u64, rate: TickRate) -> (Ray, f32) {
        let [from, to] = self.ends(tick, rate);
        (
            Ray::new(from, (to - from).normalize_or(Vec3::NEG_Y)),
            from.distance(to),
        )
    }

    /// The arc after a contact in a tick with a surface of some velocity, or `None` if it stays there.
    pub fn rebound(
        &self,
        contact: Contact,
        surface_velocity: Vec3,
        bounce: f32,
        tick: u64,
        rate: TickRate,
    ) -> Option<Self> {
        let before = self.velocity_at(self.age(tick, rate)) - surface_velocity;
        let across = contact.normal * before.dot(contact.normal);
        let after = (before - across) * (0.3 + 0.6 * bounce) - across * bounce;
        (contact.normal.y < FLOOR_NORMAL || after.length() > RESTING_SPEED).then_some(Self {
            from: contact.point + contact.normal * CLEARANCE,
            velocity: after + surface_velocity,
            since: tick.saturating_add(1),
            gravity: self.gravity,
        })
    }
}
