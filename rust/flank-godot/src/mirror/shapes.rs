//! Godot's shapes, as the simulation's.

use flank::{Affine3A, Shape, Vec3};
use godot::classes::*;
use godot::prelude::*;

use crate::convert::ToSim;

/// A shape, and where it lies in the space of Godot's shape.
pub fn convert(shape: &Gd<Shape3D>) -> Result<(Shape, Affine3A), String> {
    let mut offset = Vec3::ZERO;
    let converted = match_class! { shape.clone(),
        cuboid @ BoxShape3D => Shape::Box(cuboid.get_size().sim()),
        sphere @ SphereShape3D => Shape::Sphere(sphere.get_radius()),
        capsule @ CapsuleShape3D => Shape::Capsule { radius: capsule.get_radius(), height: capsule.get_height() },
        cylinder @ CylinderShape3D => Shape::Cylinder { radius: cylinder.get_radius(), height: cylinder.get_height() },
        convex @ ConvexPolygonShape3D => Shape::Convex(convex.get_points().as_slice().iter().map(ToSim::sim).collect()),
        concave @ ConcavePolygonShape3D => mesh(&concave.get_faces()),
        map @ HeightMapShape3D => terrain(&map),
        boundary @ WorldBoundaryShape3D => {
            let Plane { normal, d } = boundary.get_plane();
            offset = normal.sim() * d / normal.length_squared();
            Shape::HalfSpace(normal.sim())
        },
        other => return Err(format!("a {} is not solid", other.get_class())),
    };
    Ok((converted, Affine3A::from_translation(offset)))
}

/// Godot's triangles run clockwise.
pub fn mesh(faces: &PackedVector3Array) -> Shape {
    Shape::Mesh(
        faces
            .as_slice()
            .as_chunks()
            .0
            .iter()
            .map(|[a, b, c]| [a.sim(), c.sim(), b.sim()])
            .collect(),
    )
}

fn terrain(map: &Gd<HeightMapShape3D>) -> Shape {
    let (width, depth, heights) = (map.get_map_width(), map.get_map_depth(), map.get_map_data());
    let corner = |x: i32, z: i32| {
        let height = heights.get((z * width + x) as usize).unwrap_or(f32::NAN);
        Vec3::new(
            x as f32 - (width - 1) as f32 * 0.5,
            height,
            z as f32 - (depth - 1) as f32 * 0.5,
        )
    };
    let cells = (1..depth).flat_map(|z| (1..width).map(move |x| (x, z)));
    let triangles = cells.flat_map(|(x, z)| {
        [
            [corner(x - 1, z - 1), corner(x - 1, z), corner(x, z - 1)],
            [corner(x, z - 1), corner(x - 1, z), corner(x, z)],
        ]
    });
    // A height that is NaN, or the largest float, marks a hole.
    Shape::Mesh(
        triangles
            .filter(|corners| corners.iter().all(|corner| corner.y.abs() < f32::MAX))
            .collect(),
    )
}
