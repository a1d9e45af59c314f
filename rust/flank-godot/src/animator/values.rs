//! What an animator tells an `AnimationTree`.

use flank::{Actor, Figure, Gait, MotorDefinition, Quat, Stance, Vec2, Vec3, WeaponPhase};
use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::prelude::*;

use super::activity::Activity;
use super::hands::RIFLE_FOREGRIP;
use crate::convert::{Property, ToEngine};
use crate::names;

/// How quickly the velocity and the weights catch up, per second.
const EASE: f32 = 14.0;

/// A body that cannot turn points its weapon no further to the side, in degrees.
const MOST_YAW: f32 = 60.0;

/// What a script says about the weapon.
#[derive(Clone, Copy)]
pub struct Hold {
    pub is_held: bool,
    pub foregrip: Vec3,
}

impl Default for Hold {
    fn default() -> Self {
        Self {
            is_held: true,
            foregrip: RIFLE_FOREGRIP,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Values {
    /// In the actor's space.
    velocity: Vec3,
    pub lean: Vec3,
    lean_amount: f32,
    pub pitch: f32,
    /// Of the aim, from where the body faces.
    pub yaw: f32,
    pub posture: f32,
    stance: Stance,
    gait: Gait,
    aiming: f32,
    phase: WeaponPhase,
    progress: f32,
    reload_progress: f32,
    /// Reloading, equipping, sprinting, airborne, dead and striking.
    weights: [f32; 6],
    /// These two ease toward the [`Hold`].
    pub holding: f32,
    pub foregrip: Vec3,
    /// 1 at a shot, and then less.
    pub kick: f32,
    activity: Activity,
    is_on_floor: bool,
    /// The count of shots and the health that were last seen.
    seen: Option<(u64, f32)>,
    fired: bool,
    hit: bool,
    struck: bool,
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
            holding: 1.0,
            foregrip: RIFLE_FOREGRIP,
            ..Self::default()
        }
    }

    /// Catches up with an actor as it was `delay` ticks ago, in a frame of `seconds`.
    pub fn follow(&mut self, actor: &Actor, hold: Hold, delay: f32, seconds: f32) {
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
        self.holding += (f32::from(hold.is_held) - self.holding) * share;
        self.foregrip = self.foregrip.lerp(hold.foregrip, share);
        let activity = Activity::of(actor);
        self.struck = activity.is_striking && !self.activity.is_striking;
        self.activity = activity;
        self.is_on_floor = actor.definition().motor.is_none() || actor.is_on_floor();
        let view = actor.view_before(delay);
        let yaw = (view.x - figure.yaw + 180.0).rem_euclid(360.0) - 180.0;
        self.yaw = yaw.clamp(-MOST_YAW, MOST_YAW);
        (self.lean, self.lean_amount, self.pitch) =
            (to_local * figure.lean, actor.lean_amount(), view.y);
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
        let is_airborne = !self.is_on_floor && actor.velocity().y != 0.0;
        let states = [
            self.phase == WeaponPhase::Reloading,
            self.phase == WeaponPhase::Equipping,
            self.gait == Gait::Sprint,
            is_airborne,
            actor.is_down(),
            activity.is_striking,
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
        self.kick = (self.kick * (1.0 - share)).max(f32::from(self.fired));
    }

    /// How much the left hand is on the weapon. A reload needs it elsewhere.
    pub fn support_weight(&self) -> f32 {
        let [reloading, ..] = self.weights;
        self.holding * self.life() * (1.0 - reloading)
    }

    /// How much the barrel follows the aim, and not a clip that moves the weapon.
    pub fn aim_weight(&self) -> f32 {
        let [_, equipping, sprinting, _, _, striking] = self.weights;
        self.support_weight() * (1.0 - equipping) * (1.0 - sprinting) * (1.0 - striking)
    }

    pub fn prone(&self) -> f32 {
        (self.posture - 1.0).max(0.0)
    }

    /// Whether its soles are what it rests on.
    pub fn is_on_its_feet(&self) -> bool {
        self.is_on_floor && self.prone() < 0.5 && self.life() > 0.5 && self.activity.body.is_empty()
    }

    /// 1 at rest, and 0 from a metre a second.
    pub fn stillness(&self) -> f32 {
        (1.0 - self.velocity.length()).max(0.0)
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
            "struck" => return Some(trigger(self.struck)),
            "activity" => return Some(names::fixed(self.activity.body).to_variant()),
            "hands" => return Some(names::fixed(self.activity.hands).to_variant()),
            "speed" => flat.length(),
            "vertical_speed" => self.velocity.y,
            "posture" => self.posture,
            "crouched" => self.posture.min(1.0),
            "prone" => self.prone(),
            "aim_pitch" => self.pitch / 90.0,
            "aiming" => self.aiming,
            "lean" => self.lean_amount,
            "weapon_progress" => self.progress,
            "reload_progress" => self.reload_progress,
            _ => {
                self.weights[[
                    "reloading",
                    "equipping",
                    "sprinting",
                    "airborne",
                    "dead",
                    "striking",
                ]
                .iter()
                .position(|weight| *weight == name)?]
            }
        };
        Some(number.to_variant())
    }
}
