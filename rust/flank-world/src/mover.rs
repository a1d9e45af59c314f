//! Lifts, doors and turning platforms.

use flank_core::{Invalid, Key, TickRate, Timer, Validate, limits};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Pose, check_point, yaw_rotation};

/// What sets a mover going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MoverMode {
    /// Goes to its far end and back for ever, and waits at both.
    #[default]
    PingPong,
    /// Turns for ever, and does not travel.
    Spin,
    /// Goes to the end that it is sent to.
    Manual,
    /// Like `Manual`, and its far end is open. Guards and crowds open it, unless it is locked, and it shuts behind them.
    Door,
}

/// Tuning of a mover.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MoverDefinition {
    /// What sets it going.
    pub mode: MoverMode,
    /// Its near end: in the world, or in the space of `parent`.
    pub origin: Pose,
    /// The mover that carries it.
    pub parent: Option<Key>,
    /// From the near end to the far end, in the same space as `origin`.
    pub travel: Vec3,
    /// How far it turns about its own Y on the way.
    pub turn_degrees: f32,
    /// The time from one end to the other.
    pub travel_seconds: f32,
    /// The pause at each end.
    pub wait_seconds: f32,
    /// Whether a door is locked at first.
    pub starts_locked: bool,
}

impl Default for MoverDefinition {
    fn default() -> Self {
        Self {
            mode: MoverMode::PingPong,
            origin: Pose::default(),
            parent: None,
            travel: Vec3::new(0.0, 3.0, 0.0),
            turn_degrees: 0.0,
            travel_seconds: 3.0,
            wait_seconds: 1.0,
            starts_locked: false,
        }
    }
}

impl Validate for MoverDefinition {
    fn validate(&self) -> Result<(), Invalid> {
        self.origin.validate()?;
        check_point("travel", self.travel)?;
        limits::range("turn_degrees", self.turn_degrees, -3600.0..=3600.0)?;
        limits::range(
            "travel_seconds",
            self.travel_seconds,
            0.05..=*limits::SECONDS.end(),
        )?;
        limits::range("wait_seconds", self.wait_seconds, limits::SECONDS)
    }
}

/// What a save, a snapshot or a rollback holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mover {
    /// From 0 at the near end to 1 at the far end. For a spinning mover, the share of a full turn.
    progress: f64,
    /// Whether it is bound for the far end.
    outward: bool,
    wait: Timer,
    /// Set once it has been locked or unlocked.
    locked: Option<bool>,
    /// The time until a door that a walker opened shuts again.
    held: Timer,
    /// Whether it was kicked or blown open, and is still on its way.
    is_flung: bool,
}

impl Mover {
    /// From 0 at the near end to 1 at the far end.
    pub fn progress(&self) -> f32 {
        self.progress as f32
    }

    /// Sends it to the far end, or back.
    pub fn send(&mut self, outward: bool) {
        (self.outward, self.wait, self.held) = (outward, Timer::default(), Timer::default());
    }

    /// Whether it is at its far end, or on the way there.
    pub fn is_outward(&self) -> bool {
        self.outward
    }

    /// Whether it is a door that walkers cannot open.
    pub fn is_locked(&self, definition: &MoverDefinition) -> bool {
        self.locked.unwrap_or(definition.starts_locked)
    }

    /// Locks or unlocks a door.
    pub fn lock(&mut self, is_locked: bool) {
        self.locked = Some(is_locked);
    }

    /// Throws a door open at four times its speed, and breaks its lock.
    pub fn fling(&mut self) {
        self.send(true);
        (self.is_flung, self.locked) = (true, Some(false));
    }

    /// Opens a shut door for a walker, or keeps it open a little longer.
    pub fn hold_open(&mut self, definition: &MoverDefinition) {
        // Clients cannot foresee it, so it is renewed seldom.
        if !self.outward || (self.held.is_running() && self.held.left() < 0.5) {
            self.outward = true;
            self.held =
                Timer::new(definition.travel_seconds + definition.wait_seconds.max(1.0) + 0.5);
        }
    }

    /// The same mover at its far or near end.
    pub fn at_end(&self, outward: bool) -> Self {
        Self {
            progress: f64::from(outward),
            outward,
            ..*self
        }
    }

    /// Gives way to someone whom it would crush. A manual mover waits, and the others turn back.
    pub fn yield_way(&mut self, definition: &MoverDefinition) {
        if definition.mode == MoverMode::PingPong && self.progress != f64::from(self.outward) {
            self.outward = !self.outward;
        }
    }

    /// Advances one tick. Returns whether it reached an end.
    pub fn step(&mut self, definition: &MoverDefinition, rate: TickRate) -> bool {
        self.is_flung &= self.outward && self.progress < 1.0;
        let seconds = f64::from(definition.travel_seconds) * if self.is_flung { 0.25 } else { 1.0 };
        let mut time = f64::from(rate.per_second()).recip();
        if definition.mode == MoverMode::Spin {
            let turns = f64::from(definition.turn_degrees) / 360.0 * time / seconds;
            self.progress = (self.progress + turns).rem_euclid(1.0);
            return false;
        }
        if self.held.is_running() {
            self.held.step(rate);
            self.outward = self.held.is_running();
        }
        if self.progress == f64::from(self.outward) {
            time -= f64::from(self.wait.left());
            self.wait.step(rate);
            if definition.mode != MoverMode::PingPong || self.wait.is_running() {
                return false;
            }
            self.outward = !self.outward;
        }
        let end = f64::from(self.outward);
        let time_to_end = (end - self.progress).abs() * seconds;
        if time < time_to_end - 1e-6 {
            self.progress += (time.max(0.0) / seconds).copysign(end - self.progress);
            return false;
        }
        self.progress = end;
        self.wait = Timer::new(definition.wait_seconds - (time - time_to_end) as f32);
        true
    }

    /// Where it is, in the space of its origin.
    pub fn pose(&self, definition: &MoverDefinition) -> Pose {
        let origin = definition.origin;
        let progress = self.progress().clamp(0.0, 1.0);
        let (travel, degrees) = match definition.mode {
            MoverMode::Spin => (Vec3::ZERO, progress * 360.0),
            _ => (
                definition.travel * progress,
                definition.turn_degrees * progress,
            ),
        };
        Pose {
            position: origin.position + travel,
            rotation: origin.rotation * yaw_rotation(degrees),
        }
    }
}
