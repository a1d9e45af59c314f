//! Vaulting and mantling: the motor is flown along two straight lines.

use flank_core::{Invalid, Timer};
use flank_sim::Actor;
use flank_world::{LedgeLimits, Stance, check_point};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::ladder::Climb;
use crate::traversal::{Move, Mover};
use crate::{Traversal, TraversalMode};

/// A corner of the way counts as reached from this near, in metres.
const REACHED: f32 = 0.02;
/// One who is this many seconds overdue is blocked, and lets go.
const PATIENCE_SECONDS: f32 = 0.35;
/// A swimmer gets out over a bank that is up to this far above the water.
pub const HIGHEST_BANK: f32 = 0.9;

/// What an actor can get onto or over from a floor at some height. `None` if it neither vaults nor mantles.
pub fn ledge_limits(actor: &Actor, floor_height: f32) -> Option<LedgeLimits> {
    let tuning = actor.definition().tuning::<Traversal>()?;
    let height = tuning.vault_height.max(tuning.mantle_height);
    (height > 0.0).then(|| limits(actor, floor_height + height))
}

fn limits(actor: &Actor, highest_top: f32) -> LedgeLimits {
    let tuning = actor.definition().tuning_or_default::<Traversal>();
    let is_lifted = !actor.is_on_floor();
    LedgeLimits {
        highest_top,
        least_height: if is_lifted {
            0.0
        } else {
            actor.definition().body().step_height
        },
        reach: tuning.ledge_reach,
        angle_degrees: tuning.ledge_angle_degrees,
        vault_depth: if tuning.vault_height > 0.0 {
            tuning.vault_depth
        } else {
            0.0
        },
    }
}

/// A vault, a mantle, or the step between a ladder and the floor at its top.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mantle {
    pub mode: TraversalMode,
    way: [Vec3; 2],
    is_on_last_leg: bool,
    patience: Timer,
    /// Whether it has crouched for this, and stands up again if there is room.
    has_ducked: bool,
    /// The ladder that it leads to.
    then: Option<Climb>,
}

fn speed(mover: &Mover, mode: TraversalMode) -> f32 {
    match mode {
        TraversalMode::Vaulting => mover.tuning.vault_speed,
        TraversalMode::Climbing => mover.tuning.ladder_speed,
        _ => mover.tuning.mantle_speed,
    }
}

impl Mantle {
    pub fn along(mover: &Mover, way: [Vec3; 2], mode: TraversalMode) -> Self {
        let length = mover.actor.position().distance(way[0]) + way[0].distance(way[1]);
        let seconds = length / speed(mover, mode) + 2.0 * mover.dt();
        Self {
            mode,
            way,
            is_on_last_leg: false,
            patience: Timer::new(seconds + PATIENCE_SECONDS),
            has_ducked: false,
            then: None,
        }
    }

    pub fn ending_in(self, climb: Climb) -> Self {
        Self {
            then: Some(climb),
            ..self
        }
    }

    /// Crouches for the way, if that is low.
    pub fn ducking(mut self, mover: &mut Mover, is_low: bool) -> Self {
        self.has_ducked = is_low && mover.actor.stance() == Stance::Standing;
        if self.has_ducked {
            mover.actor.set_kneeling(true);
        }
        self
    }

    /// Starts at a jump toward a ledge, or when one who jumps or swims pushes against it.
    pub fn begin(mover: &mut Mover, base_height: f32, water_surface: Option<f32>) -> Option<Move> {
        let actor = &*mover.actor;
        let feet = actor.position();
        let is_lifted = !actor.is_on_floor() || water_surface.is_some();
        let pushes = is_lifted && actor.is_on_wall() && actor.move_direction() != Vec3::ZERO;
        if !(pushes || actor.intent().is_jump_pressed()) || actor.stance() == Stance::Prone {
            return None;
        }
        let base_height = base_height.min(feet.y);
        let at_surface = water_surface.filter(|surface| actor.eye_position().y > *surface);
        let limits = match at_surface {
            Some(surface) => limits(actor, surface + HIGHEST_BANK),
            None => ledge_limits(actor, base_height)?,
        };
        let ledge = mover.probe().find_ledge(feet, mover.heading(), limits)?;
        // The way runs a little over the top.
        let height = ledge.crest.y - base_height - 2.0 * REACHED;
        let mode = if ledge.is_crossed && height <= mover.tuning.vault_height {
            TraversalMode::Vaulting
        } else if height <= mover.tuning.mantle_height || at_surface.is_some() {
            TraversalMode::Mantling
        } else {
            return None;
        };
        mover.actor.intent.cancel_jump();
        let mantle = Self::along(mover, [ledge.crest, ledge.end], mode);
        Some(Move::Mantle(mantle.ducking(mover, ledge.is_low)))
    }

    pub fn go_on(mut self, mover: &mut Mover) -> Move {
        mover.actor.intent.cancel_jump();
        mover.actor.intent.cancel_stance();
        let offset = self.corner() - mover.actor.position();
        // The motor settles on a top as soon as it is over it, which is a little under the way.
        let is_level = (self.way[1].y - self.way[0].y).abs() < REACHED;
        let left = if self.is_on_last_leg == is_level {
            offset.with_y(0.0)
        } else {
            offset
        };
        let is_there = left.length() <= REACHED;
        let is_blocked = self.patience.step(mover.world.clock.rate);
        if !(is_blocked || is_there && self.is_on_last_leg) {
            self.is_on_last_leg |= is_there;
            return Move::Mantle(self);
        }
        let feet = mover.actor.position();
        let place = [feet, feet + Vec3::Y * REACHED];
        if self.has_ducked && mover.probe().has_way(&place, Stance::Standing) {
            mover.actor.set_kneeling(false);
        }
        if !mover.actor.is_on_floor() {
            mover.actor.launch(0.0);
        }
        self.then.map_or(Move::Free, Move::Climb)
    }

    fn corner(&self) -> Vec3 {
        self.way[usize::from(self.is_on_last_leg)]
    }

    pub fn velocity(&self, mover: &Mover) -> Vec3 {
        let offset = self.corner() - mover.actor.position();
        (offset / mover.dt()).clamp_length_max(speed(mover, self.mode))
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        self.way
            .iter()
            .try_for_each(|corner| check_point("a corner", *corner))
    }
}
