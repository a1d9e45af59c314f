//! How firing kicks the view, and how the view comes back.

use flank_core::{Invalid, TickRate, Timer, Validate, check_fields, limits};
use flank_world::Stance;
use glam::Vec2;
use serde::{Deserialize, Serialize};

const KEYS: usize = 1024;

/// Where the view is after firing for a time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecoilKey {
    /// Seconds of firing.
    pub time: f32,
    /// Degrees to the left, and up.
    pub offset: Vec2,
}

/// Tuning, shared by every weapon that uses it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RecoilCurve {
    /// In order of time.
    pub keys: Vec<RecoilKey>,
    /// Scales the curve when crouched.
    pub crouched_scale: f32,
    /// Scales the curve when prone.
    pub prone_scale: f32,
    /// Scales the curve when moving.
    pub moving_scale: f32,
    /// Seconds from the last kick until the view starts to come back.
    pub recovery_delay: f32,
    /// How fast it comes back, in degrees a second. With 0 it stays.
    pub recovery_speed: f32,
}

impl Default for RecoilCurve {
    /// No keys, and so no recoil.
    fn default() -> Self {
        Self {
            keys: Vec::new(),
            crouched_scale: 0.8,
            prone_scale: 0.6,
            moving_scale: 1.3,
            recovery_delay: 0.12,
            recovery_speed: 18.0,
        }
    }
}

impl RecoilCurve {
    /// The default rifle's: it climbs, then sways right and left.
    pub fn rifle() -> Self {
        let keys = [
            (0.0, 0.0, 0.0),
            (0.28, -0.1, 1.3),
            (0.8, -0.6, 4.0),
            (1.4, 0.9, 5.2),
            (2.1, -0.8, 6.0),
            (2.8, 0.5, 6.6),
        ];
        let keys = keys.map(|(time, yaw, pitch)| RecoilKey {
            time,
            offset: Vec2::new(yaw, pitch),
        });
        Self {
            keys: keys.into(),
            ..Self::default()
        }
    }

    /// Adds a key in its place, or replaces the one at that time.
    pub fn add_key(&mut self, time: f32, offset: impl Into<Vec2>) {
        self.keys.retain(|key| key.time != time);
        let at = self.keys.partition_point(|key| key.time < time);
        self.keys.insert(
            at,
            RecoilKey {
                time,
                offset: offset.into(),
            },
        );
    }

    /// The offset after firing for `time` seconds: linear between keys, and clamped at both ends.
    pub fn sample(&self, time: f32, stance: Stance, moving: bool) -> Vec2 {
        let next = self.keys.partition_point(|key| key.time <= time);
        let offset = match (self.keys[..next].last(), self.keys.get(next)) {
            (Some(a), Some(b)) => {
                a.offset + (b.offset - a.offset) * ((time - a.time) / (b.time - a.time))
            }
            (Some(only), None) | (None, Some(only)) => only.offset,
            (None, None) => Vec2::ZERO,
        };
        let by_stance = match stance {
            Stance::Crouched => self.crouched_scale,
            Stance::Prone => self.prone_scale,
            _ => 1.0,
        };
        offset * by_stance * if moving { self.moving_scale } else { 1.0 }
    }

    fn end(&self) -> f32 {
        self.keys.last().map_or(0.0, |key| key.time)
    }
}

impl Validate for RecoilCurve {
    fn validate(&self) -> Result<(), Invalid> {
        limits::count("the number of keys", self.keys.len(), 0..=KEYS)?;
        let mut earliest = 0.0;
        for RecoilKey { time, offset } in &self.keys {
            limits::range("the time of a key", *time, earliest..=600.0)?;
            limits::range("the yaw offset of a key", offset.x, -90.0..=90.0)?;
            limits::range("the pitch offset of a key", offset.y, -90.0..=90.0)?;
            earliest = *time;
        }
        check_fields!(self, 0.0..=10.0 => crouched_scale, prone_scale, moving_scale, recovery_delay);
        check_fields!(self, 0.0..=3600.0 => recovery_speed);
        Ok(())
    }
}

/// What a save, a snapshot or a rollback holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recoil {
    offset: Vec2,
    /// How far along the curve the view is, and how far the shots so far will take it.
    played: f32,
    due: f32,
    delay: Timer,
    /// How far the player has moved the look since the view was kicked.
    pulled: Vec2,
}

impl Recoil {
    /// Degrees to the left, and up, that are added to the look.
    #[inline]
    pub fn offset(&self) -> Vec2 {
        self.offset
    }

    /// Whether a tick would change nothing.
    #[inline]
    pub fn is_at_rest(&self) -> bool {
        *self == Self::default()
    }

    /// Goes back to the start of the curve, for another weapon. The view recovers from where it is.
    pub fn restart(&mut self) {
        (self.played, self.due) = (0.0, 0.0);
    }

    /// Adding each stretch under the scale of its moment keeps a change of stance from jerking the view.
    fn play(&mut self, curve: &RecoilCurve, to: f32, stance: Stance, moving: bool) {
        if to > self.played {
            let from = if self.played > 0.0 {
                curve.sample(self.played, stance, moving)
            } else {
                Vec2::ZERO
            };
            self.offset += curve.sample(to, stance, moving) - from;
            self.played = to;
        }
    }

    /// Takes a shot, after which the next can follow in `interval` seconds. Returns the offset
    /// that it leaves with: the same for the nth shot of a burst at any tick rate.
    pub fn fire(
        &mut self,
        curve: &RecoilCurve,
        interval: f32,
        stance: Stance,
        moving: bool,
    ) -> Vec2 {
        self.play(curve, self.due, stance, moving);
        // A curve whose only key is at 0 still has a stretch to play.
        self.due = (self.played + interval).min(curve.end().max(1e-3));
        self.delay = Timer::new(curve.recovery_delay.max(1e-3));
        self.offset
    }

    /// Advances one tick, in which the player moved the look by `looked`. Returns the part of the
    /// offset that the player had already countered. The caller adds it to the look, so the view
    /// stays where it is.
    pub fn step(
        &mut self,
        curve: &RecoilCurve,
        looked: Vec2,
        stance: Stance,
        moving: bool,
        rate: TickRate,
    ) -> Vec2 {
        self.pulled += looked;
        if self.played < self.due {
            self.play(curve, self.due.min(self.played + rate.dt()), stance, moving);
            return Vec2::ZERO;
        }
        let seconds = (rate.dt() - self.delay.left()).max(0.0);
        self.delay.step(rate);
        if self.delay.is_running() {
            return Vec2::ZERO;
        }
        let before = self.offset.length();
        let countered =
            (-self.pulled).clamp(self.offset.min(Vec2::ZERO), self.offset.max(Vec2::ZERO));
        let kept = if curve.recovery_speed == 0.0 {
            self.offset
        } else {
            countered
        };
        self.offset = (self.offset - kept).move_towards(Vec2::ZERO, curve.recovery_speed * seconds);
        self.pulled = Vec2::ZERO;
        // The curve rewinds with the view, so a short pause resumes the pattern part of the way in.
        self.played *= self.offset.length() / before.max(1e-6);
        self.due = self.played;
        if self.offset == Vec2::ZERO {
            *self = Self::default();
        }
        kept
    }
}
