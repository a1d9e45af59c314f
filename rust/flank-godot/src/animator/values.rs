//! What an animator tells an `AnimationTree`.

use flank::{Actor, Figure, Gait, MotorDefinition, Quat, Stance, Vec2, Vec3, WeaponPhase};
use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::prelude::*;

use crate::convert::{Property, ToEngine};

/// How quickly the velocity and the weights catch up, per second.
const EASE: f32 = 14.0;

#[derive(Clone, Copy, Default)]
pub struct Values {
    /// In the actor's space.
    velocity: Vec3,
    pub lean: Vec3,
    lean_amount: f32,
    pub pitch: f32,
    pub posture: f32,
    stance: Stance,
    gait: Gait,
    aiming: f32,
    phase: WeaponPhase,
    progress: f32,
    reload_progress: f32,
    /// Reloading, equipping, sprinting, airborne and dead.
    weights: [f32; 5],
    /// The count of shots and the health that were last seen.
    seen: Option<(u64, f32)>,
    fired: bool,
    hit: bool,
}

impl Values {
    /// A pose to bake.
    pub fn of_sample(figure: &Figure, motor: &MotorDefinition) -> Self {
        let stance = [Stance::Standing, Stance::Crouched, Stance::Prone][figure.posture as usize];
        let velocity = Vec3::NEG_Z * motor.speed(stance, Gait::Run) * figure.pace;
        Self {
            velocity,
            lean: figure.lean,
            lean_amount: (figure.lean.x * 2.0).clamp(-1.0, 1.0),
            pitch: figure.pitch,
            posture: figure.posture,
            stance,
            ..Self::default()
        }
    }

    /// Catches up with an actor as it was `delay` ticks ago, in a frame of `seconds`.
    pub fn follow(&mut self, actor: &Actor, delay: f32, seconds: f32) {
        let figure = actor.figure_before(delay);
        let share = if self.seen.is_some() {
            1.0 - (-EASE * seconds).exp()
        } else {
            1.0
        };
        let to_local = Quat::from_rotation_y(-figure.yaw.to_radians());
        let velocity = if actor.mount().is_some() {
            Vec3::ZERO
        } else {
            to_local * actor.velocity()
        };
        self.velocity = self.velocity.lerp(velocity, share);
        (self.lean, self.lean_amount, self.pitch) = (
            to_local * figure.lean,
            actor.lean_amount(),
            actor.view_before(delay).y,
        );
        (self.posture, self.stance, self.gait, self.aiming) = (
            figure.posture,
            actor.stance(),
            actor.gait(),
            actor.aim_alpha_before(delay),
        );
        (self.phase, self.progress) = (actor.weapon_phase(), actor.weapon_progress());
        if self.phase == WeaponPhase::Reloading {
            self.reload_progress = self.progress;
        }
        let is_airborne =
            actor.definition().motor.is_some() && !actor.is_on_floor() && actor.velocity().y != 0.0;
        let states = [
            self.phase == WeaponPhase::Reloading,
            self.phase == WeaponPhase::Equipping,
            self.gait == Gait::Sprint,
            is_airborne,
            actor.is_down(),
        ];
        self.weights
            .iter_mut()
            .zip(states)
            .for_each(|(weight, holds)| *weight += (f32::from(holds) - *weight) * share);
        let now = (
            actor
                .weapons()
                .iter()
                .fold(0, |all: u64, weapon| all.wrapping_add(weapon.shots())),
            actor.health(),
        );
        let (shots, health) = self.seen.replace(now).unwrap_or(now);
        (self.fired, self.hit) = (now.0 > shots, now.1 < health && actor.is_alive());
    }

    /// From 1 down to 0 as it dies.
    pub fn life(&self) -> f32 {
        1.0 - self.weights[4]
    }

    /// A value by its name. A trigger is nil in a frame in which it does not fire.
    pub fn get(&self, name: &str) -> Option<Variant> {
        let trigger = |fires: bool| {
            if fires {
                OneShotRequest::FIRE.to_variant()
            } else {
                Variant::nil()
            }
        };
        let flat = Vec2::new(self.velocity.x, -self.velocity.z);
        let number = match name {
            "velocity" => return Some(flat.engine().to_variant()),
            "gait" => return Some(Property::<i64>::show(&self.gait).to_variant()),
            "stance" => return Some(Property::<i64>::show(&self.stance).to_variant()),
            "weapon_state" => return Some(Property::<i64>::show(&self.phase).to_variant()),
            "fired" => return Some(trigger(self.fired)),
            "hit" => return Some(trigger(self.hit)),
            "speed" => flat.length(),
            "vertical_speed" => self.velocity.y,
            "posture" => self.posture,
            "crouched" => self.posture.min(1.0),
            "prone" => (self.posture - 1.0).max(0.0),
            "aim_pitch" => self.pitch / 90.0,
            "aiming" => self.aiming,
            "lean" => self.lean_amount,
            "weapon_progress" => self.progress,
            "reload_progress" => self.reload_progress,
            _ => {
                self.weights[["reloading", "equipping", "sprinting", "airborne", "dead"]
                    .iter()
                    .position(|weight| *weight == name)?]
            }
        };
        Some(number.to_variant())
    }
}
