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

fn basis(rotation: Quat) -> Basis {
    let pose = Pose {
        position: Vec3::ZERO,
        rotation: rotation.normalize(),
    };
    pose.engine().basis
}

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

    fn parent_transform(&self, bone: i32) -> Transform3D {
        self.transform(self.skeleton.get_bone_parent(bone))
    }

    fn edit(
        &mut self,
        bone: i32,
        bent: &mut Bent,
        change: impl FnOnce(Transform3D) -> Transform3D,
    ) {
        let before = self.skeleton.get_bone_pose(bone);
        let after = change(before);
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
            let parent = split(self.parent_transform(bone)).0.rotation;
            let turn = basis(parent.conjugate() * rotation * parent);
            self.edit(bone, bent, |pose| {
                Transform3D::new(turn * pose.basis, pose.origin)
            });
        }
    }

    /// Turns a bone by a rotation in its own space.
    pub fn turn_locally(&mut self, bone: i32, rotation: Quat, bent: &mut Bent) {
        self.edit(bone, bent, |pose| {
            Transform3D::new(pose.basis * basis(rotation), pose.origin)
        });
    }

    /// Moves the whole body by an offset in the actor's space.
    pub fn shift_hips(&mut self, offset: Vec3, bent: &mut Bent) {
        if let Some(hips) = self.find("Hips") {
            let offset = inverse(self.parent_transform(hips)).basis * offset.engine();
            self.edit(hips, bent, |pose| pose.translated(offset));
        }
    }

    /// Lifts a body that lies down until its trunk, which reaches `depth` ahead of the spine, is out of the floor.
    pub fn lie_on_floor(&mut self, values: &Values, depth: f32, bent: &mut Bent) {
        let prone = values.prone();
        if prone == 0.0 {
            return;
        }
        let lift = self.place("Hips").map_or(0.0, |hips| depth - hips.y);
        if lift > 0.0 {
            self.shift_hips(Vec3::Y * lift * prone, bent);
        }
    }

    pub fn place(&self, name: &str) -> Option<Vec3> {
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
        if lean.length() <= 1e-3 {
            return;
        }
        let head = self.place("Head");
        let feet = LEGS.map(|[_, foot]| self.place(foot));
        self.shift_hips(lean * HIPS_SHARE, bent);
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
        let prone = values.prone();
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
        for (name, part) in [
            (left, values.holding),
            (right, values.holding),
            ("Head", 0.6),
        ] {
            self.turn(
                name,
                Quat::from_rotation_x(angle * (1.0 - share) * part),
                bent,
            );
        }
    }
}
