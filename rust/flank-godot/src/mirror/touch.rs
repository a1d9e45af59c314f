//! Questions to Godot's physics, which are the only way to learn of bodies that have no node.

use flank::{Part, Shape, Vec3};
use godot::classes::{
    Engine, PhysicsDirectSpaceState3D, PhysicsShapeQueryParameters3D, ProjectSettings,
    SphereShape3D, World3D,
};
use godot::prelude::*;

use crate::convert::ToEngine;

/// How far in front of a triangle its point is, in metres. A query from behind does not meet it.
const IN_FRONT: f32 = 0.02;

/// A shape that a query has met.
pub struct Touched {
    pub body: Rid,
    pub shape: i32,
    pub owner: Option<Gd<Object>>,
}

/// A sphere to ask with, and the bodies that it ignores.
pub struct Probe {
    query: Gd<PhysicsShapeQueryParameters3D>,
}

/// The space of a world, if it can be asked now. Physics on a thread of its own answers only in a physics frame.
pub fn space_of(world: InstanceId) -> Option<Gd<PhysicsDirectSpaceState3D>> {
    let is_threaded = || {
        ProjectSettings::singleton()
            .get_setting("physics/3d/run_on_separate_thread")
            .booleanize()
    };
    let can_ask = Engine::singleton().is_in_physics_frame() || !is_threaded();
    Gd::<World3D>::try_from_instance_id(world)
        .ok()
        .filter(|_| can_ask)?
        .get_direct_space_state()
}

impl Probe {
    pub fn new(radius: f32) -> Self {
        let mut sphere = SphereShape3D::new_gd();
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        sphere.set_radius(radius);
        query.set_shape(&sphere);
        query.set_collision_mask(u32::MAX);
        Self { query }
    }

    pub fn ignore(&mut self, bodies: &Array<Rid>) {
        self.query.set_exclude(bodies);
    }

    /// Up to `most` of the shapes and triangles that it meets at a place.
    pub fn touch(
        &mut self,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        at: Vec3,
        most: usize,
    ) -> Vec<Touched> {
        self.query
            .set_transform(Transform3D::new(Basis::IDENTITY, at.engine()));
        let results = space
            .intersect_shape_ex(&self.query)
            .max_results(most as i32)
            .done();
        let read = |result: VarDictionary| {
            Some(Touched {
                body: result.get("rid")?.try_to().ok()?,
                shape: result.get("shape")?.try_to().ok()?,
                owner: result.get("collider")?.try_to().ok(),
            })
        };
        results.iter_shared().filter_map(read).collect()
    }
}

/// A point that is in a part or just in front of it, in the space of its body.
pub fn point_on(part: &Part) -> Option<Vec3> {
    let place = |point| part.transform.transform_point3(point);
    Some(match &*part.shape {
        Shape::Convex(points) => place(points.iter().sum::<Vec3>() / points.len().max(1) as f32),
        Shape::Mesh(triangles) => {
            let area = |[a, b, c]: &[Vec3; 3]| (*b - *a).cross(*c - *a);
            let sample = triangles
                .iter()
                .step_by(triangles.len().div_ceil(16).max(1));
            let largest = sample.max_by(|a, b| area(a).length().total_cmp(&area(b).length()))?;
            let front = part
                .transform
                .transform_vector3(area(largest))
                .normalize_or_zero();
            place(largest.iter().sum::<Vec3>() / 3.0) + front * IN_FRONT
        }
        Shape::HeightField(field) => {
            let width = field.width();
            let depth = field.depth();
            let mut cells = (1..depth).flat_map(|z| (1..width).map(move |x| (x, z)));
            let (x, z, height) = cells.find_map(|(x, z)| {
                let [a, b, c, d] = [(x - 1, z - 1), (x, z - 1), (x - 1, z), (x, z)]
                    .map(|(x, z)| field.height(x, z));
                a.and(d).and(Some((x, z, (b? + c?) * 0.5)))
            })?;
            let middle = |at: u32, count: u32| at as f32 - 0.5 - (count - 1) as f32 * 0.5;
            place(Vec3::new(middle(x, width), height, middle(z, depth))) + Vec3::Y * IN_FRONT
        }
        _ => place(Vec3::ZERO),
    })
}
