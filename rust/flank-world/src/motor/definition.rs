//! Tuning of movement.

use flank_core::{Invalid, Validate, limits};
use serde::{Deserialize, Serialize};

/// How an actor holds itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stance {
    /// Upright.
    #[default]
    Standing,
    /// Low enough for low cover.
    Crouched,
    /// Lying down.
    Prone,
}

impl Stance {
    /// 0, 1 or 2, as [`Figure::posture`](crate::Figure::posture) counts.
    #[inline]
    pub fn posture(self) -> f32 {
        f32::from(self as u8)
    }
}

/// How fast an actor goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Gait {
    /// Slowly.
    Walk,
    /// At the usual pace.
    #[default]
    Run,
    /// Fastest, on stamina.
    Sprint,
}

/// How far footsteps are heard on concrete, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Footsteps {
    /// When sprinting.
    pub sprint_radius: f32,
    /// When running.
    pub run_radius: f32,
    /// When walking.
    pub walk_radius: f32,
    /// When crouched, at any gait.
    pub crouch_radius: f32,
    /// When prone, at any gait.
    pub crawl_radius: f32,
}

impl Footsteps {
    /// 6 m standing, x0.65 crouched and x0.35 prone.
    pub const TACTICAL: Self = Self {
        sprint_radius: 6.0,
        run_radius: 6.0,
        walk_radius: 6.0,
        crouch_radius: 3.9,
        crawl_radius: 2.1,
    };
    /// A radius for each gait, for games where pace matters.
    pub const STEALTH: Self = Self {
        sprint_radius: 12.0,
        run_radius: 9.0,
        walk_radius: 5.0,
        crouch_radius: 2.5,
        crawl_radius: 1.2,
    };

    /// The radius for a stance and a gait.
    pub fn radius(&self, stance: Stance, gait: Gait) -> f32 {
        match (stance, gait) {
            (Stance::Prone, _) => self.crawl_radius,
            (Stance::Crouched, _) => self.crouch_radius,
            (_, Gait::Walk) => self.walk_radius,
            (_, Gait::Run) => self.run_radius,
            (_, Gait::Sprint) => self.sprint_radius,
        }
    }
}

impl Default for Footsteps {
    fn default() -> Self {
        Self::STEALTH
    }
}

impl Validate for Footsteps {
    fn validate(&self) -> Result<(), Invalid> {
        flank_core::check_fields!(self, 0.0..=1000.0 => sprint_radius, run_radius, walk_radius, crouch_radius, crawl_radius);
        Ok(())
    }
}

/// Tuning of a motor. Lengths are in metres, and speeds in metres a second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MotorDefinition {
    /// The speed when walking.
    pub walk_speed: f32,
    /// The speed when running.
    pub run_speed: f32,
    /// The speed when sprinting.
    pub sprint_speed: f32,
    /// Scales the speed when crouched.
    pub crouch_speed_scale: f32,
    /// Scales the speed when prone.
    pub prone_speed_scale: f32,
    /// On the ground, in m/s², for speeding up and for stopping.
    pub acceleration: f32,
    /// The share of the acceleration that is left in the air.
    pub air_control: f32,
    /// In m/s².
    pub gravity: f32,
    /// How high a jump lifts the feet.
    pub jump_height: f32,
    /// How long after walking off an edge a jump still works.
    pub late_jump_seconds: f32,
    /// The highest step that is walked over.
    pub step_height: f32,
    /// The steepest slope that is walked on.
    pub max_slope_degrees: f32,
    /// The radius of the capsule.
    pub radius: f32,
    /// The height of the capsule when standing.
    pub standing_height: f32,
    /// The height of the capsule when crouched.
    pub crouched_height: f32,
    /// The height of the capsule when prone.
    pub prone_height: f32,
    /// The time from standing to crouched, and from crouched to prone.
    pub stance_seconds: f32,
    /// Stamina that a second of sprinting takes.
    pub stamina_drain: f32,
    /// Stamina that a second of rest gives back.
    pub stamina_recovery: f32,
    /// The time after a sprint before stamina returns.
    pub stamina_delay_seconds: f32,
    /// Whether other actors stop it, and it them.
    pub blocks_actors: bool,
    /// How loud it is.
    pub footsteps: Footsteps,
}

impl MotorDefinition {
    /// The limit of `radius`.
    #[doc(hidden)]
    pub const LARGEST_RADIUS: f32 = 2.0;

    /// The defaults. An actor without a motor has this body too.
    pub const HUMAN: Self = Self {
        walk_speed: 2.2,
        run_speed: 4.6,
        sprint_speed: 7.0,
        crouch_speed_scale: 0.7,
        prone_speed_scale: 0.45,
        acceleration: 50.0,
        air_control: 0.25,
        gravity: 20.0,
        jump_height: 1.0,
        late_jump_seconds: 0.1,
        step_height: 0.35,
        max_slope_degrees: 46.0,
        radius: 0.35,
        standing_height: 1.8,
        crouched_height: 1.2,
        prone_height: 0.7,
        stance_seconds: 0.2,
        stamina_drain: 15.0,
        stamina_recovery: 25.0,
        stamina_delay_seconds: 1.0,
        blocks_actors: true,
        footsteps: Footsteps::STEALTH,
    };

    /// The speed for a stance and a gait.
    #[inline]
    pub fn speed(&self, stance: Stance, gait: Gait) -> f32 {
        let scale = [1.0, self.crouch_speed_scale, self.prone_speed_scale][stance as usize];
        scale * [self.walk_speed, self.run_speed, self.sprint_speed][gait as usize]
    }

    /// The height of the body at a posture. A lower stance is never taller than the one above it.
    #[inline]
    pub fn height(&self, posture: f32) -> f32 {
        let crouched = self.crouched_height.min(self.standing_height);
        blend(
            [
                self.standing_height,
                crouched,
                self.prone_height.min(crouched),
            ],
            posture,
        )
    }

    /// The height of the eye at a posture.
    #[inline]
    pub fn eye_height(&self, posture: f32) -> f32 {
        self.height(posture) * blend([1.65 / 1.8, 1.05 / 1.2, 0.42 / 0.7], posture)
    }
}

#[inline]
fn blend([standing, crouched, prone]: [f32; 3], posture: f32) -> f32 {
    if posture <= 1.0 {
        standing + (crouched - standing) * posture
    } else {
        crouched + (prone - crouched) * (posture - 1.0)
    }
}

impl Default for MotorDefinition {
    fn default() -> Self {
        Self::HUMAN
    }
}

impl Validate for MotorDefinition {
    fn validate(&self) -> Result<(), Invalid> {
        use flank_core::check_fields;
        check_fields!(self, 0.0..=100.0 => walk_speed, run_speed, sprint_speed, jump_height);
        check_fields!(self, 0.0..=1.0 => crouch_speed_scale, prone_speed_scale, air_control, late_jump_seconds);
        check_fields!(self, 0.1..=10_000.0 => acceleration);
        check_fields!(self, 0.0..=200.0 => gravity);
        check_fields!(self, 0.0..=2.0 => step_height);
        check_fields!(self, 0.0..=75.0 => max_slope_degrees);
        check_fields!(self, 0.1..=Self::LARGEST_RADIUS => radius);
        check_fields!(self, 0.2..=10.0 => standing_height, crouched_height, prone_height);
        check_fields!(self, 0.0..=60.0 => stance_seconds, stamina_delay_seconds);
        check_fields!(self, 0.0..=*limits::AMOUNT.end() => stamina_drain, stamina_recovery);
        self.footsteps
            .validate()
            .map_err(|error| error.within("footsteps"))
    }
}
