//! The recoil curve.

use flank::{Invalid, RecoilCurve, RecoilKey, Stance, Validate, Vec2};
use godot::prelude::*;

use super::Usage;
use crate::class::Tuned;
use crate::convert::{Property, ToEngine, ToSim};
use crate::report::Report;

flank_class! {
    /// Where the view goes while a weapon fires, and how it comes back.
    ///
    /// The curve is linear between its keys and clamped at both ends. An offset is
    /// `Vector2(yaw, pitch)` in degrees, positive to the left and up. Drag the keys in the plot.
    class FlankRecoilCurve: Resource { rules: RecoilCurve, usage: Usage, }
    tuning {
        /// Each key as `Vector3(time, yaw, pitch)`. They are kept in order of time.
        #[export]
        keys: PackedVector3Array => rules.keys;
        /// Scales the curve when crouched.
        #[export_group(name = "Scale")]
        #[export(range = (0.0, 2.0, 0.01, or_greater))]
        crouched_scale: f32 => rules.crouched_scale;
        /// Scales the curve when prone.
        #[export(range = (0.0, 2.0, 0.01, or_greater))]
        prone_scale: f32 => rules.prone_scale;
        /// Scales the curve when moving.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        moving_scale: f32 => rules.moving_scale;
        /// The time from the last kick until the view starts to come back.
        #[export_group(name = "Recovery")]
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        recovery_delay: f32 => rules.recovery_delay;
        /// How fast the view comes back, less what the player has already pulled down. With 0 it stays.
        #[export(range = (0.0, 90.0, 0.1, or_greater, suffix = "°/s"))]
        recovery_speed: f32 => rules.recovery_speed;
    }
}

impl Property<PackedVector3Array> for Vec<RecoilKey> {
    fn show(&self) -> PackedVector3Array {
        self.iter()
            .map(|key| Vector3::new(key.time, key.offset.x, key.offset.y))
            .collect()
    }

    fn read(_: &str, keys: PackedVector3Array) -> Result<Self, Invalid> {
        let mut keys: Self = keys
            .as_slice()
            .iter()
            .map(|key| RecoilKey {
                time: key.x,
                offset: Vec2::new(key.y, key.z),
            })
            .collect();
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(keys)
    }
}

#[flank_api(secondary)]
impl FlankRecoilCurve {
    /// Adds a key, or replaces the one at that time.
    #[func]
    fn add_key(&mut self, time: f32, offset: Vector2) {
        let mut curve = self.rules.clone();
        curve.add_key(time, offset.sim());
        if curve.validate().or_report(&self.to_gd()).is_some() {
            self.rules = curve;
            self.retuned();
        }
    }

    /// The offset after firing for `time` seconds, in a stance such as
    /// [constant FlankMotor.STANCE_CROUCHED].
    #[func]
    fn sample(
        &self,
        time: f32,
        #[opt(default = 0)] stance: i64,
        #[opt(default = false)] moving: bool,
    ) -> Vector2 {
        let stance = if time.is_nan() {
            Err(Invalid::new("time", time, "a number"))
        } else {
            Stance::read("stance", stance)
        };
        stance
            .or_report(&self.to_gd())
            .map_or(Vector2::ZERO, |stance| {
                self.rules.sample(time, stance, moving).engine()
            })
    }
}

impl FlankRecoilCurve {
    pub(super) fn of(curve: &RecoilCurve) -> Gd<Self> {
        let mut made = Self::new_gd();
        made.bind_mut().rules = curve.clone();
        made
    }

    pub fn build(&self) -> RecoilCurve {
        self.usage.read(&self.rules).clone()
    }
}

tuned_resource!(FlankRecoilCurve);
