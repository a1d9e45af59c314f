//! What is left of a panel, as a mesh and a body in Godot, and the debris of what is not.

use std::cell::Cell;

use flank::gear::{Panel, Ruin};
use flank::{Pose, Vec2, Vec3};
use godot::classes::cpu_particles_3d::{EmissionShape, Parameter, ParticleFlags};
use godot::classes::mesh::PrimitiveType;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{ArrayMesh, BoxMesh, CpuParticles3D, Material, PhysicsServer3D, SurfaceTool};
use godot::prelude::*;

use crate::convert::ToEngine;

const DEBRIS_SECONDS: f64 = 1.4;
const MOST_DEBRIS: usize = 160;

/// Its texture is in metres, so it stays in place as cells go.
pub fn mesh(panel: &Panel, ruin: &Ruin) -> Option<Gd<ArrayMesh>> {
    let boxes = Some(panel.boxes(ruin)).filter(|boxes| !boxes.is_empty())?;
    let mut tool = SurfaceTool::new_gd();
    tool.begin(PrimitiveType::TRIANGLES);
    for ((middle, size), face) in boxes
        .iter()
        .flat_map(|slab| (0..6).map(move |face| (*slab, face)))
    {
        let [out, u, v] = [0, 1, 2].map(|step| Vec3::AXES[(face + step) % 3]);
        let sign = if face < 3 { 1.0 } else { -1.0 };
        tool.set_normal((out * sign).engine());
        for [across, up] in [
            [-1.0, -1.0],
            [1.0, 1.0],
            [1.0, -1.0],
            [-1.0, -1.0],
            [-1.0, 1.0],
            [1.0, 1.0],
        ] {
            let corner = middle + (out * sign + u * (across * sign) + v * up) * size * 0.5;
            tool.set_uv(Vec2::new(corner.dot(u), -corner.dot(v)).engine());
            tool.add_vertex(corner.engine());
        }
    }
    tool.commit()
}

/// Chunks that burst from these cells, and then free themselves.
pub fn debris(
    panel: &Panel,
    cells: &[usize],
    material: Option<&Gd<Material>>,
) -> Gd<CpuParticles3D> {
    let mut chunks = CpuParticles3D::new_alloc();
    let mut chunk = BoxMesh::new_gd();
    chunk.set_size(
        (panel.cell() * Vec3::new(0.7, 0.5, 0.5))
            .min(Vec3::splat(0.3))
            .engine(),
    );
    chunks.set_mesh(&chunk);
    chunks.set_material_override(material);
    chunks.set_amount((cells.len() * 2).clamp(1, MOST_DEBRIS) as i32);
    chunks.set_emission_shape(EmissionShape::POINTS);
    chunks.set_emission_points(
        &cells
            .iter()
            .map(|cell| panel.cell_middle(*cell).engine())
            .collect(),
    );
    chunks.set_lifetime(DEBRIS_SECONDS);
    chunks.set_one_shot(true);
    chunks.set_explosiveness_ratio(1.0);
    chunks.set_spread(180.0);
    chunks.set_particle_flag(ParticleFlags::ROTATE_Y, true);
    for (parameter, least, most) in [
        (Parameter::INITIAL_LINEAR_VELOCITY, 0.5, 3.5),
        (Parameter::ANGLE, -180.0, 180.0),
        (Parameter::ANGULAR_VELOCITY, -400.0, 400.0),
        (Parameter::SCALE, 0.3, 1.0),
    ] {
        chunks.set_param_max(parameter, most);
        chunks.set_param_min(parameter, least);
    }
    let free = chunks.callable("queue_free");
    chunks.connect("finished", &free);
    chunks
}

/// A body that is no node, so that the level's mirror does not find it.
pub struct Solid {
    body: Rid,
    shapes: Vec<Rid>,
    pose: Cell<Pose>,
}

impl Solid {
    pub fn new(node: &Gd<Node3D>, panel: &Panel, ruin: &Ruin) -> Option<Self> {
        let space = node.get_world_3d()?.get_space();
        let mut server = PhysicsServer3D::singleton();
        let body = server.body_create();
        server.body_set_mode(body, BodyMode::STATIC);
        server.body_attach_object_instance_id(body, node.instance_id().to_i64() as u64);
        server.body_set_collision_layer(body, panel.layers);
        server.body_set_state(
            body,
            BodyState::TRANSFORM,
            &panel.pose.engine().to_variant(),
        );
        let add = |(middle, size): (Vec3, Vec3)| {
            let shape = server.box_shape_create();
            server.shape_set_data(shape, &(size * 0.5).engine().to_variant());
            server
                .body_add_shape_ex(body, shape)
                .transform(Transform3D::new(Basis::IDENTITY, middle.engine()))
                .done();
            shape
        };
        let shapes = panel.boxes(ruin).into_iter().map(add).collect();
        server.body_set_space(body, space);
        let pose = Cell::new(panel.pose);
        Some(Self { body, shapes, pose })
    }

    pub fn place(&self, pose: Pose) {
        if self.pose.replace(pose) != pose {
            let transform = pose.engine().to_variant();
            PhysicsServer3D::singleton().body_set_state(
                self.body,
                BodyState::TRANSFORM,
                &transform,
            );
        }
    }
}

impl Drop for Solid {
    fn drop(&mut self) {
        let mut server = PhysicsServer3D::singleton();
        [self.body]
            .iter()
            .chain(&self.shapes)
            .for_each(|rid| server.free_rid(*rid));
    }
}
