//! Fits hitboxes to the bones of a humanoid, from the vertices that each bone moves.

use flank::{Hitbox, HitboxShape, Pose, Quat, Vec3, Zone};
use godot::classes::mesh::ArrayType;
use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::obj::IndexEnum;
use godot::prelude::*;

use super::body::Body;
use crate::convert::{ToSim, inverse};

/// The bones that get a hitbox, each with its radius where there is no mesh. Any other bone counts as part of the nearest above it.
#[rustfmt::skip]
const PARTS: [(&str, Zone, HitboxShape, f32); 16] = {
    use {HitboxShape::*, Zone::*};
    [
        ("Head", Head, Sphere, 0.12), ("Neck", Chest, Capsule, 0.06),
        ("UpperChest", Chest, Box, 0.15), ("Chest", Chest, Box, 0.15), ("Spine", Chest, Box, 0.14), ("Hips", Chest, Box, 0.15),
        ("LeftUpperArm", Limb, Capsule, 0.06), ("LeftLowerArm", Limb, Capsule, 0.05),
        ("RightUpperArm", Limb, Capsule, 0.06), ("RightLowerArm", Limb, Capsule, 0.05),
        ("LeftUpperLeg", Limb, Capsule, 0.09), ("LeftLowerLeg", Limb, Capsule, 0.07), ("LeftFoot", Limb, Box, 0.05),
        ("RightUpperLeg", Limb, Capsule, 0.09), ("RightLowerLeg", Limb, Capsule, 0.07), ("RightFoot", Limb, Box, 0.05),
    ]
};
/// A box around a rounded trunk sticks out at its corners, so it is drawn in by this much.
const SNUG: f32 = 0.9;

/// Each vertex of the skinned meshes at rest, in the skeleton's space, with the bone that moves it most.
fn vertices(skeleton: &Gd<Skeleton3D>) -> Vec<(i32, Vector3)> {
    let mut found = Vec::new();
    for instance in skeleton
        .get_children()
        .iter_shared()
        .filter_map(|child| child.try_cast::<MeshInstance3D>().ok())
    {
        let Some((mesh, skin)) = instance.get_mesh().zip(instance.get_skin()) else {
            continue;
        };
        let bind = |index: i32| {
            let name = skin.get_bind_name(index);
            let bone = if name.is_empty() {
                skin.get_bind_bone(index)
            } else {
                skeleton.find_bone(&GString::from(&name))
            };
            (0..skeleton.get_bone_count()).contains(&bone).then(|| {
                (
                    bone,
                    skeleton.get_bone_global_rest(bone) * skin.get_bind_pose(index),
                )
            })
        };
        let binds: Vec<_> = (0..skin.get_bind_count()).map(bind).collect();
        for arrays in (0..mesh.get_surface_count()).map(|surface| mesh.surface_get_arrays(surface))
        {
            let array = |kind: ArrayType| arrays.get(kind.to_index()).unwrap_or_default();
            let points = array(ArrayType::VERTEX)
                .try_to::<PackedVector3Array>()
                .unwrap_or_default();
            let bones = array(ArrayType::BONES)
                .try_to::<PackedInt32Array>()
                .unwrap_or_default();
            let weights = array(ArrayType::WEIGHTS)
                .try_to::<PackedFloat32Array>()
                .unwrap_or_default();
            let each = (bones.len() / points.len().max(1)).max(1);
            for ((point, bones), weights) in points
                .as_slice()
                .iter()
                .zip(bones.as_slice().chunks(each))
                .zip(weights.as_slice().chunks(each))
            {
                let strongest = bones.iter().zip(weights).max_by(|a, b| a.1.total_cmp(b.1));
                found.extend(
                    strongest
                        .and_then(|(bind, _)| *binds.get(*bind as usize)?)
                        .map(|(bone, transform)| (bone, transform * *point)),
                );
            }
        }
    }
    found
}

fn hitbox_around(low: Vec3, high: Vec3, shape: HitboxShape, zone: Zone) -> Hitbox {
    let extent = (high - low).max(Vec3::splat(0.02));
    let mut pose = Pose::at(low.midpoint(high));
    let size = match shape {
        HitboxShape::Sphere => Vec3::splat(extent.element_sum() / 3.0),
        HitboxShape::Capsule => {
            pose.rotation = Quat::from_rotation_arc(Vec3::Y, Vec3::AXES[extent.max_position()]);
            Vec3::splat((extent.element_sum() - extent.max_element()) / 2.0)
                .with_y(extent.max_element())
        }
        _ => extent * Vec3::new(SNUG, 1.0, SNUG),
    };
    Hitbox::new(shape, size, pose, zone)
}

/// How far the trunk reaches ahead of the spine, in metres.
pub fn trunk_depth(parts: &[(GString, Hitbox)]) -> f32 {
    let trunk = parts
        .iter()
        .filter(|(bone, _)| *bone == "Hips" || *bone == "Spine");
    let depths = trunk.map(|(_, part)| part.pose.position.z + part.size.z / 2.0);
    depths.fold(0.0, f32::max)
}

/// A hitbox for each humanoid bone that the skeleton has, in that bone's space and in metres.
pub fn fit(body: &Body) -> Vec<(GString, Hitbox)> {
    let skeleton = &body.skeleton;
    let points = vertices(&body.skeleton);
    let parts: Vec<_> = PARTS
        .into_iter()
        .filter_map(|part| Some((body.find(part.0)?, part)))
        .collect();
    let owner = |bone: i32| {
        std::iter::successors(Some(bone), |bone| {
            Some(skeleton.get_bone_parent(*bone)).filter(|parent| *parent >= 0)
        })
        .find(|bone| parts.iter().any(|(part, _)| part == bone))
    };
    let owners: Vec<_> = (0..skeleton.get_bone_count()).map(owner).collect();
    let fitted = parts
        .iter()
        .filter_map(|&(bone, (name, zone, shape, radius))| {
            let to_bone = inverse(skeleton.get_bone_global_rest(bone));
            let scale = body.transform(bone).basis.get_scale().abs().sim();
            let mut own: Vec<Vec3> = points
                .iter()
                .filter(|(moved_by, _)| owners[*moved_by as usize] == Some(bone))
                .map(|(_, point)| (to_bone * *point).sim() * scale)
                .collect();
            if points.is_empty() {
                let child = skeleton
                    .get_bone_children(bone)
                    .get(0)
                    .filter(|_| zone != Zone::Head);
                let ends = child.map_or([Vec3::Y * radius * 0.8; 2], |child| {
                    [
                        Vec3::ZERO,
                        skeleton.get_bone_rest(child).origin.sim() * scale,
                    ]
                });
                own = ends
                    .into_iter()
                    .flat_map(|end| [end - radius, end + radius])
                    .collect();
            }
            let low = own.iter().copied().reduce(Vec3::min)?;
            let high = own.iter().copied().reduce(Vec3::max)?;
            Some((name.into(), hitbox_around(low, high, shape, zone)))
        });
    fitted.collect()
}
