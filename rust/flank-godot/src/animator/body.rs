//! A humanoid skeleton, seen from its actor, and the bends for leaning and aiming.

use flank::{Pose, Quat, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;

use super::values::Values;
use crate::bridge::tree;
use crate::convert::{ToEngine, ToSim, inverse, split};

const SPINE: [&str; 3] = ["Spine", "Chest", "UpperChest"];
const ARMS: [[&str; 2]; 2] = [
    ["LeftShoulder", "LeftUpperArm"],
    ["RightShoulder", "RightUpperArm"],
];
const LEGS: [[&str; 2]; 2] = [["LeftUpperLeg", "LeftFoot"], ["RightUpperLeg", "RightFoot"]];
/// The share of a lean that the hips make, and of the pitch that the spine does. The arms and the neck make the rest.
const HIPS_SHARE: f32 = 0.45;
const SPINE_SHARE: f32 = 0.4;

pub struct Body {
    pub skeleton: Gd<Skeleton3D>,
    /// From the skeleton's space to the actor's.
    to_actor: Transform3D,
}

/// The bones that were bent, each with its pose before and after.
#[derive(Default)]
pub struct Bent(Vec<(i32, Transform3D, Transform3D)>);

impl Body {
    pub fn new(skeleton: Gd<Skeleton3D>, actor: InstanceId) -> Self {
        Self {
            to_actor: tree::relative(&skeleton.clone().upcast(), actor),
            skeleton,
        }
    }

    pub fn find(&self, name: &str) -> Option<i32> {
        Some(self.skeleton.find_bone(name)).filter(|bone| *bone >= 0)
    }

    /// A bone in the actor's space. With -1, the skeleton itself.
    pub fn transform(&self, bone: i32) -> Transform3D {
        if bone < 0 {
            self.to_actor
        } else {
            self.to_actor * self.skeleton.get_bone_global_pose(bone)
        }
    }

    pub fn pose(&self, bone: i32) -> Pose {
        split(self.transform(bone)).0
    }

    fn edit(
        &mut self,
        bone: i32,
        bent: &mut Bent,
        change: impl FnOnce(Transform3D, Transform3D) -> Transform3D,
    ) {
        let before = self.skeleton.get_bone_pose(bone);
        let after = change(before, self.transform(self.skeleton.get_bone_parent(bone)));
        self.skeleton.set_bone_pose(bone, after);
        let after = self.skeleton.get_bone_pose(bone);
        match bent.0.iter_mut().find(|(other, ..)| *other == bone) {
            Some(record) => record.2 = after,
            None => bent.0.push((bone, before, after)),
        }
    }

    /// Turns a bone about its own origin, by a rotation in the actor's space.
    fn turn(&mut self, name: &str, rotation: Quat, bent: &mut Bent) {
        if let Some(bone) = self.find(name) {
            self.edit(bone, bent, |pose, parent| {
                let parent = split(parent).0.rotation;
                let local = Pose {
                    position: Vec3::ZERO,
                    rotation: (parent.conjugate() * rotation * parent).normalize(),
                };
                Transform3D::new(local.engine().basis * pose.basis, pose.origin)
            });
        }
    }

    fn place(&self, name: &str) -> Option<Vec3> {
        Some(self.transform(self.find(name)?).origin.sim())
    }

    /// Turns a bone so that another under it moves toward a point. Returns the rotation.
    fn swing(
        &mut self,
        [pivot, tip]: [&str; 2],
        to: Option<Vec3>,
        bent: &mut Bent,
    ) -> Option<Quat> {
        let from = self.place(pivot)?;
        let rotation = Quat::from_rotation_arc(
            (self.place(tip)? - from).try_normalize()?,
            (to? - from).try_normalize()?,
        );
        self.turn(pivot, rotation, bent);
        Some(rotation)
    }

    /// Undoes the bends of bones that no animation has posed since.
    pub fn straighten(&mut self, bent: &mut Bent) {
        for (bone, before, after) in bent.0.drain(..) {
            let now =
                (bone < self.skeleton.get_bone_count()).then(|| self.skeleton.get_bone_pose(bone));
            if let Some(now) =
                now.filter(|now| now.basis == after.basis || now.origin == after.origin)
            {
                let pose = Transform3D::new(
                    if now.basis == after.basis {
                        before.basis
                    } else {
                        now.basis
                    },
                    if now.origin == after.origin {
                        before.origin
                    } else {
                        now.origin
                    },
                );
                self.skeleton.set_bone_pose(bone, pose);
            }
        }
    }

    /// Moves the head by the lean, with the feet left where they are.
    pub fn lean(&mut self, values: &Values, bent: &mut Bent) {
        let lean = values.lean * values.life();
        let Some(hips) = self.find("Hips").filter(|_| lean.length() > 1e-3) else {
            return;
        };
        let head = self.place("Head");
        let feet = LEGS.map(|[_, foot]| self.place(foot));
        self.edit(hips, bent, |pose, parent| {
            pose.translated(inverse(parent).basis * (lean * HIPS_SHARE).engine())
        });
        for (leg, foot) in LEGS.into_iter().zip(feet) {
            self.swing(leg, foot, bent);
        }
        if let Some(rotation) = self.swing([SPINE[0], "Head"], head.map(|head| head + lean), bent) {
            self.turn(
                "Head",
                Quat::IDENTITY.slerp(rotation.conjugate(), 0.5),
                bent,
            );
        }
    }

    /// Points the arms and the head up or down.
    pub fn pitch(&mut self, values: &Values, bent: &mut Bent) {
        let prone = (values.posture - 1.0).max(0.0);
        // Lying down, the floor is in the way of most of it.
        let angle = (values.pitch * values.life() * (1.0 - 0.5 * prone)).to_radians();
        let spine = SPINE
            .into_iter()
            .filter(|name| self.find(name).is_some())
            .collect::<Vec<_>>();
        let share = SPINE_SHARE * (1.0 - 0.6 * prone);
        if angle.abs() < 1e-4 {
            return;
        }
        spine.iter().for_each(|name| {
            self.turn(
                name,
                Quat::from_rotation_x(angle * share / spine.len() as f32),
                bent,
            )
        });
        // The shoulder bones start close together, so both hands stay on the weapon.
        let [left, right] =
            ARMS.map(|[shoulder, arm]| self.find(shoulder).map_or(arm, |_| shoulder));
        for (name, part) in [(left, 1.0), (right, 1.0), ("Head", 0.6)] {
            self.turn(
                name,
                Quat::from_rotation_x(angle * (1.0 - share) * part),
                bent,
            );
        }
    }
}
