//! Colours on the ground.

use flank::Vec3;
use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{ArrayMesh, MeshInstance3D, StandardMaterial3D};
use godot::obj::IndexEnum;
use godot::prelude::*;

use crate::convert::ToEngine;

/// Clear of the floor, and of rugs.
const LIFT: f32 = 0.06;

/// Paint that is coloured by its vertices, and is not lit.
pub(super) fn ground_paint() -> Gd<MeshInstance3D> {
    let mut node = MeshInstance3D::new_alloc();
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_cull_mode(CullMode::DISABLED);
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    node.set_material_override(&material);
    node.set_mesh(&ArrayMesh::new_gd());
    node.set_as_top_level(true);
    node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    node
}

/// Replaces what is painted with quads, which are four indices each.
pub(super) fn paint(
    canvas: &Gd<MeshInstance3D>,
    points: &[(Vec3, Color)],
    quads: impl Iterator<Item = [usize; 4]>,
) {
    let Some(Ok(mut mesh)) = canvas.get_mesh().map(Gd::try_cast::<ArrayMesh>) else {
        return;
    };
    mesh.clear_surfaces();
    if points.is_empty() {
        return;
    }
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(
        ArrayType::VERTEX.to_index(),
        &points
            .iter()
            .map(|point| (point.0 + Vec3::Y * LIFT).engine())
            .collect::<PackedVector3Array>()
            .to_variant(),
    );
    arrays.set(
        ArrayType::COLOR.to_index(),
        &points
            .iter()
            .map(|point| point.1)
            .collect::<PackedColorArray>()
            .to_variant(),
    );
    arrays.set(
        ArrayType::INDEX.to_index(),
        &quads
            .flat_map(|[a, b, c, d]| [a, b, c, a, c, d].map(|at| at as i32))
            .collect::<PackedInt32Array>()
            .to_variant(),
    );
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
}
