//! Poses a character in each of a rig's samples, and records where its hitboxes are.

use flank::{Hitbox, HitboxRig, Pose, Quat, Vec3};
use godot::classes::AnimationTree;
use godot::prelude::*;

use super::body::Body;
use super::values::Values;
use super::{FlankAnimator, fit};
use crate::nodes::OfActor;
use crate::resources::FlankHitboxRig;

/// The tree gets this long to finish its transitions. Then it is sampled over two seconds.
const SETTLE: [f64; 4] = [0.25; 4];
const SAMPLES: u32 = 48;
const INTERVAL: f64 = 2.0 / SAMPLES as f64;

/// Hitboxes that are given on their bones, in the actor's space.
pub fn place(body: &Body, parts: &[(GString, Hitbox)]) -> Vec<Hitbox> {
    let on_bone = |(bone, hitbox): &(GString, Hitbox)| {
        Some(Hitbox::new(
            hitbox.shape,
            hitbox.size,
            body.pose(body.find(&bone.to_string())?).then(&hitbox.pose),
            hitbox.zone,
        ))
    };
    parts.iter().filter_map(on_bone).collect()
}

fn mean(poses: impl Iterator<Item = Pose>) -> Pose {
    let add = |(count, position, rotation): (f32, Vec3, Quat), pose: Pose| {
        (
            count + 1.0,
            position + pose.position,
            rotation + pose.rotation * rotation.dot(pose.rotation).signum(),
        )
    };
    let (count, position, rotation) =
        poses.fold((0.0, Vec3::ZERO, Quat::from_array([0.0; 4])), add);
    Pose {
        position: position / count,
        rotation: rotation.normalize(),
    }
}

/// Leaves the tree and the skeleton as they were.
pub fn bake(
    animator: &Gd<FlankAnimator>,
    mut tree: Gd<AnimationTree>,
    mut body: Body,
) -> Result<Gd<FlankHitboxRig>, &'static str> {
    let parts = fit::fit(&body);
    if !parts.iter().any(|(bone, _)| *bone == "Head") {
        return Err(
            "the skeleton has no bone named Head: retarget it to SkeletonProfileHumanoid as it is imported",
        );
    }
    let motor = animator
        .bind()
        .read(|actor| actor.definition().motor.clone())
        .unwrap_or_default();
    let bones: Vec<_> = (0..body.skeleton.get_bone_count())
        .map(|bone| body.skeleton.get_bone_pose(bone))
        .collect();
    let parameters: Vec<_> = animator
        .bind()
        .routes
        .iter_shared()
        .map(|(path, _)| (tree.get(&path), path))
        .collect();
    let was_active = tree.is_active();
    let values = animator.bind().values.get();
    let bent = animator.bind().bent.take();
    let trunk_depth = animator
        .bind()
        .trunk_depth
        .replace(fit::trunk_depth(&parts));
    let feet = animator.bind().feet.take();
    let footing_seconds = animator.bind().footing_seconds.take();

    let mut poses = Vec::new();
    for figure in HitboxRig::samples() {
        animator
            .bind()
            .values
            .set(Values::of_sample(&figure, &motor));
        // This starts every clip again, so that two bakes agree.
        tree.set_active(false);
        tree.set_active(true);
        let mut advance = |seconds: f64| {
            animator.bind().feed(&mut tree);
            tree.advance(seconds);
            animator.bind().bend();
            place(&body, &parts)
        };
        SETTLE
            .into_iter()
            .for_each(|seconds| drop(advance(seconds)));
        let frames: Vec<_> = (0..SAMPLES).map(|_| advance(INTERVAL)).collect();
        poses
            .extend((0..parts.len()).map(|part| mean(frames.iter().map(|frame| frame[part].pose))));
    }

    parameters
        .iter()
        .for_each(|(value, path)| tree.set(path, value));
    tree.set_active(was_active);
    animator.bind().values.set(values);
    animator.bind().bent.replace(bent);
    animator.bind().trunk_depth.set(trunk_depth);
    animator.bind().feet.set(feet);
    animator.bind().footing_seconds.set(footing_seconds);
    (0..)
        .zip(bones)
        .for_each(|(bone, pose)| body.skeleton.set_bone_pose(bone, pose));
    Ok(FlankHitboxRig::of(&parts, poses))
}
