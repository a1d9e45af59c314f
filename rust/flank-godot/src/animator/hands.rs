//! Keeps the barrel on the aim, and both hands on the weapon.

use flank::{Pose, Quat, Vec3};

use super::body::{Bent, Body};
use super::limbs::Limb;
use super::values::Values;

pub const ARMS: [[&str; 3]; 2] = [
    ["LeftUpperArm", "LeftLowerArm", "LeftHand"],
    ["RightUpperArm", "RightLowerArm", "RightHand"],
];
/// Where the left wrist is on a rifle, in the weapon's space.
pub const RIFLE_FOREGRIP: Vec3 = Vec3::new(-0.055, -0.06, -0.2);
/// How far a shot pushes the weapon back, in metres.
const KICK: f32 = 0.04;
/// How much of the way back to the right hand a short left arm may slide.
const MOST_SLIDE: f32 = 0.6;
/// No wrist is nearer to the floor, in metres.
const LOWEST_WRIST: f32 = 0.05;
/// Each arm in turn pulls the weapon within its reach. After this many rounds they agree to a millimetre or so.
const ROUNDS: usize = 4;

/// `grip` is the weapon's pose in the right hand.
pub fn hold(body: &mut Body, values: &Values, grip: Pose, bent: &mut Bent) {
    let (aim_weight, support_weight) = (values.aim_weight(), values.support_weight());
    if support_weight < 1e-3 {
        return;
    }
    let [Some(left), Some(right)] = ARMS.map(|names| Limb::of(body, names)) else {
        return;
    };
    let posed = right.end().then(&grip);
    let aim = Quat::from_rotation_y(values.yaw.to_radians())
        * Quat::from_rotation_x(values.pitch.to_radians());
    let right_wrist = grip.to_local(Vec3::ZERO);
    let mut left_wrist = values.foregrip;
    // It keeps the cant of a lean, and turns about the front hand, which would otherwise come up before the face.
    let swing = Quat::from_rotation_arc(posed.rotation * Vec3::Z, aim * Vec3::Z);
    let turn = Quat::IDENTITY.slerp(swing, aim_weight);
    let rotation = turn * posed.rotation;
    let kick = aim * Vec3::Z * KICK * values.kick * aim_weight;
    // Where the bends or the proportions have parted the hands, they meet half way.
    let front = (posed.to_world(left_wrist)).lerp(left.end().position, aim_weight / 2.0);
    let mut weapon = Pose {
        position: front - rotation * left_wrist + kick,
        rotation,
    };

    let shortfall = left.pull(weapon.to_world(left_wrist)).length();
    left_wrist.z += shortfall.min(-left_wrist.z.min(0.0) * MOST_SLIDE);
    let lowest = (weapon.to_world(left_wrist).y).min(weapon.to_world(right_wrist).y);
    weapon.position.y += (LOWEST_WRIST - lowest).max(0.0) * aim_weight;
    for _ in 0..ROUNDS {
        weapon.position += left.pull(weapon.to_world(left_wrist)) * support_weight;
        weapon.position += right.pull(weapon.to_world(right_wrist));
    }

    let right_hand = Pose {
        position: weapon.to_world(right_wrist),
        rotation: turn * right.end().rotation,
    };
    let left_hand = Pose {
        position: (left.end().position).lerp(weapon.to_world(left_wrist), support_weight),
        rotation: turn * left.end().rotation,
    };
    right.place(body, right_hand, bent);
    left.place(body, left_hand, bent);
}
