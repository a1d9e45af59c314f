//! The cone that shots scatter in.

use std::f32::consts::TAU;

use flank_core::{Invalid, Random, Validate, check_fields};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Tuning of spread. Angles are from the middle of the cone to its edge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpreadDefinition {
    /// With no heat, from the hip and on the move.
    pub min_spread_degrees: f32,
    /// With full heat. Spread never falls below the minimum, whatever this is.
    pub max_spread_degrees: f32,
    /// Heat runs from 0 to 1.
    pub heat_per_shot: f32,
    /// Heat that is lost each second.
    pub cooling_per_second: f32,
    /// Seconds from a shot until cooling starts.
    pub cooling_delay: f32,
    /// Scales spread with the sights up.
    pub aimed_spread_scale: f32,
    /// Scales spread when standing still.
    pub still_spread_scale: f32,
    /// Scales spread under full suppression.
    pub suppressed_spread_scale: f32,
    /// Whether a shot with no heat, from an actor who is still and not suppressed, has no spread.
    pub first_shot_exact: bool,
    /// Varies the pattern between weapons.
    pub spread_seed: i64,
}

impl Default for SpreadDefinition {
    fn default() -> Self {
        Self {
            min_spread_degrees: 1.0,
            max_spread_degrees: 3.5,
            heat_per_shot: 0.08,
            cooling_per_second: 2.5,
            cooling_delay: 0.15,
            aimed_spread_scale: 0.2,
            still_spread_scale: 0.6,
            suppressed_spread_scale: 1.5,
            first_shot_exact: true,
            spread_seed: 0,
        }
    }
}

impl Validate for SpreadDefinition {
    fn validate(&self) -> Result<(), Invalid> {
        check_fields!(self, 0.0..=45.0 => min_spread_degrees, max_spread_degrees);
        check_fields!(self, 0.0..=1.0 => heat_per_shot, aimed_spread_scale, still_spread_scale);
        check_fields!(self, 0.0..=100.0 => cooling_per_second, cooling_delay);
        check_fields!(self, 1.0..=10.0 => suppressed_spread_scale);
        Ok(())
    }
}

/// How steady a shooter is.
#[derive(Clone, Copy, Debug)]
pub struct Steadiness {
    /// From 0 at the hip to 1 with the sights up.
    pub aim: f32,
    /// Whether the shooter is on the move.
    pub moving: bool,
    /// From 0 to 1.
    pub suppression: f32,
}

impl SpreadDefinition {
    /// The spread of the next shot, in degrees.
    pub fn degrees(&self, heat: f32, shooter: Steadiness) -> f32 {
        if self.first_shot_exact && heat <= 0.0 && !shooter.moving && shooter.suppression <= 0.0 {
            return 0.0;
        }
        let toward = |from: f32, to: f32, share: f32| from + (to - from) * share.clamp(0.0, 1.0);
        let cone = toward(
            self.min_spread_degrees,
            self.max_spread_degrees.max(self.min_spread_degrees),
            heat,
        ) * toward(1.0, self.aimed_spread_scale, shooter.aim)
            * toward(1.0, self.suppressed_spread_scale, shooter.suppression)
            * if shooter.moving {
                1.0
            } else {
                self.still_spread_scale
            };
        cone.min(80.0)
    }
}

/// A direction within `degrees` of `direction`, evenly over the disc that the cone cuts.
pub fn scatter(direction: Vec3, degrees: f32, random: &mut Random) -> Vec3 {
    let radius = random.unit().sqrt();
    let angle = random.unit() * TAU;
    if degrees <= 0.0 {
        return direction;
    }
    let ((sin, cos), (u, v)) = (libm::sincosf(angle), direction.any_orthonormal_pair());
    (direction + (u * cos + v * sin) * (radius * libm::tanf(degrees.to_radians()))).normalize()
}
