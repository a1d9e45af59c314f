//! Raising and lowering the sights.

use std::ops::RangeInclusive;

use flank_core::{Invalid, TickRate, Validate, check_fields};
use serde::{Deserialize, Serialize};

/// The magnifications that sights can have.
pub const ZOOM: RangeInclusive<f32> = 1.0..=8.0;

/// Tuning, shared by every actor that uses it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AimDefinition {
    /// The time to raise the sights. With 0 they snap.
    pub hip_to_ads_seconds: f32,
    /// The time to lower them.
    pub ads_to_hip_seconds: f32,
    /// Scales the speed of movement with the sights up.
    pub move_speed_scale: f32,
}

impl Default for AimDefinition {
    fn default() -> Self {
        Self {
            hip_to_ads_seconds: 0.18,
            ads_to_hip_seconds: 0.12,
            move_speed_scale: 0.65,
        }
    }
}

impl Validate for AimDefinition {
    fn validate(&self) -> Result<(), Invalid> {
        check_fields!(self, 0.0..=60.0 => hip_to_ads_seconds, ads_to_hip_seconds);
        check_fields!(self, 0.0..=1.0 => move_speed_scale);
        Ok(())
    }
}

/// Where the sights are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AimPhase {
    /// Down.
    #[default]
    Hip,
    /// On their way up.
    Entering,
    /// Up.
    Aimed,
    /// On their way down.
    Exiting,
}

/// What a save, a snapshot or a rollback holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    phase: AimPhase,
    alpha: f32,
    zoom: f32,
}

impl Aim {
    /// Shows where another machine has the sights.
    pub fn mimic(phase: AimPhase, alpha: f32, zoom: f32) -> Self {
        Self { phase, alpha, zoom }
    }

    /// Where the sights are.
    pub fn phase(&self) -> AimPhase {
        self.phase
    }

    /// From 0 at the hip to 1 with the sights up.
    #[inline]
    pub fn alpha(&self) -> f32 {
        self.alpha
    }

    /// The magnification that the sights have when they are up. It is 1 at the hip.
    pub fn zoom(&self) -> f32 {
        self.zoom.clamp(*ZOOM.start(), *ZOOM.end())
    }

    /// Whether the sights are up, or on their way up.
    #[inline]
    pub fn is_raised(&self) -> bool {
        matches!(self.phase, AimPhase::Entering | AimPhase::Aimed)
    }

    /// Advances one tick, toward a zoom or the hip. Returns the new phase if it changed.
    pub fn step(
        &mut self,
        definition: &AimDefinition,
        wanted: Option<f32>,
        time_scale: f32,
        rate: TickRate,
    ) -> Option<AimPhase> {
        let (target, seconds, underway, arrived) = match wanted {
            Some(_) => (
                1.0,
                definition.hip_to_ads_seconds,
                AimPhase::Entering,
                AimPhase::Aimed,
            ),
            None => (
                0.0,
                definition.ads_to_hip_seconds,
                AimPhase::Exiting,
                AimPhase::Hip,
            ),
        };
        let left = target - self.alpha;
        let pace = rate.dt() / (seconds * time_scale).max(1e-6);
        let (alpha, phase) = if left.abs() <= pace + 1e-5 {
            (target, arrived)
        } else {
            (self.alpha + pace.copysign(left), underway)
        };
        self.alpha = alpha;
        self.zoom = wanted.unwrap_or(if phase == AimPhase::Hip {
            0.0
        } else {
            self.zoom
        });
        (std::mem::replace(&mut self.phase, phase) != phase).then_some(phase)
    }
}
