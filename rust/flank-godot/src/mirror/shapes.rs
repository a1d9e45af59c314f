//! Godot's shapes, as the simulation's.

use std::sync::{Arc, Weak};

use flank::{Affine3A, HeightField, Shape, Vec3};
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::*;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::watcher::Watcher;
use crate::convert::ToSim;

/// A shape, and where it lies in the space of Godot's shape.
pub type Converted = (Arc<Shape>, Affine3A);

fn centred(shape: Shape) -> Converted {
    (Arc::new(shape), Affine3A::IDENTITY)
}

fn convert(shape: &Gd<Shape3D>) -> Result<Converted, String> {
    Ok(centred(match_class! { shape.clone(),
        cuboid @ BoxShape3D => Shape::Box(cuboid.get_size().sim()),
        sphere @ SphereShape3D => Shape::Sphere(sphere.get_radius()),
        capsule @ CapsuleShape3D => Shape::Capsule { radius: capsule.get_radius(), height: capsule.get_height() },
        cylinder @ CylinderShape3D => Shape::Cylinder { radius: cylinder.get_radius(), height: cylinder.get_height() },
        convex @ ConvexPolygonShape3D => hull(&convex.get_points()),
        concave @ ConcavePolygonShape3D => mesh(&concave.get_faces()),
        map @ HeightMapShape3D => field(map.get_map_width(), &map.get_map_data())?,
        boundary @ WorldBoundaryShape3D => return Ok(half_space(boundary.get_plane())),
        other => return Err(format!("a {} is not solid", other.get_class())),
    }))
}

/// The same, from what `PhysicsServer3D` has for a shape.
pub fn convert_data(kind: ShapeType, data: &Variant) -> Result<Converted, String> {
    let unreadable = || format!("Flank cannot read a shape of the type {kind:?}");
    let entries = data.try_to::<VarDictionary>().unwrap_or_default();
    let entry = |name: &str| entries.get(name).unwrap_or_default();
    let number = |name: &str| {
        entry(name)
            .try_to_relaxed::<f32>()
            .map_err(|_| unreadable())
    };
    Ok(centred(match kind {
        ShapeType::BOX => {
            Shape::Box(data.try_to::<Vector3>().map_err(|_| unreadable())?.sim() * 2.0)
        }
        ShapeType::SPHERE => Shape::Sphere(data.try_to().map_err(|_| unreadable())?),
        ShapeType::CAPSULE => Shape::Capsule {
            radius: number("radius")?,
            height: number("height")?,
        },
        ShapeType::CYLINDER => Shape::Cylinder {
            radius: number("radius")?,
            height: number("height")?,
        },
        ShapeType::CONVEX_POLYGON => hull(&data.try_to().map_err(|_| unreadable())?),
        ShapeType::CONCAVE_POLYGON => mesh(&entry("faces").try_to().map_err(|_| unreadable())?),
        ShapeType::HEIGHTMAP => field(
            number("width")? as i32,
            &entry("heights").try_to().map_err(|_| unreadable())?,
        )?,
        ShapeType::WORLD_BOUNDARY => {
            return data.try_to().map(half_space).map_err(|_| unreadable());
        }
        _ => return Err(unreadable()),
    }))
}

fn hull(points: &PackedVector3Array) -> Shape {
    Shape::Convex(points.as_slice().iter().map(ToSim::sim).collect())
}

/// Godot's triangles run clockwise.
pub fn mesh(faces: &PackedVector3Array) -> Shape {
    let triangles = faces.as_slice().as_chunks().0.iter();
    Shape::Mesh(
        triangles
            .map(|[a, b, c]| [a.sim(), c.sim(), b.sim()])
            .collect(),
    )
}

fn field(width: i32, heights: &PackedFloat32Array) -> Result<Shape, String> {
    let field = HeightField::new(width.max(0) as u32, heights.as_slice());
    field
        .map(Shape::HeightField)
        .map_err(|invalid| invalid.to_string())
}

fn half_space(Plane { normal, d }: Plane) -> Converted {
    let offset: Vec3 = normal.sim() * d / normal.length_squared();
    (
        Arc::new(Shape::HalfSpace(normal.sim())),
        Affine3A::from_translation(offset),
    )
}

/// Converts each shape resource once, however many bodies use it, and hears when it changes.
#[derive(Default)]
pub struct ShapeCache {
    pub watcher: Watcher,
    /// Each shape that is listened to.
    known: FxHashMap<InstanceId, (Weak<Shape>, Affine3A)>,
    /// Those of them that wait to be connected, and how many have been since the last poll.
    unheard: Vec<InstanceId>,
    connected: usize,
}

/// Connecting to a shape costs as much as reading a whole body, so only this many small ones are connected in a tick.
const CONNECTIONS: usize = 128;

impl ShapeCache {
    pub fn get(&mut self, shape: &Gd<Shape3D>) -> Result<Converted, String> {
        let id = shape.instance_id_unchecked();
        if self.known.len() == self.known.capacity() {
            self.known
                .retain(|id, (shape, _)| shape.strong_count() > 0 || id.lookup_validity());
            self.known.reserve(self.known.len());
        }
        let mut is_new = false;
        let known = self.known.entry(id).or_insert_with(|| {
            is_new = true;
            Default::default()
        });
        if let Some(converted) = known.0.upgrade() {
            return Ok((converted, known.1));
        }
        let outcome = convert(shape);
        if let Ok((converted, offset)) = &outcome {
            *known = (Arc::downgrade(converted), *offset);
        }
        let is_small = |(shape, _): &Converted| {
            matches!(
                **shape,
                Shape::Box(_) | Shape::Sphere(_) | Shape::Capsule { .. } | Shape::Cylinder { .. }
            )
        };
        if is_new && self.connected >= CONNECTIONS && outcome.as_ref().is_ok_and(is_small) {
            self.unheard.push(id);
        } else if is_new {
            self.connected += 1;
            self.watcher.watch_shape(shape.clone().upcast_mut(), id);
        }
        outcome
    }

    /// Connects the shapes whose turn it is, or all. One that has changed while it waited is news.
    pub fn poll(&mut self, all: bool) {
        let room = CONNECTIONS.saturating_sub(std::mem::take(&mut self.connected));
        let kept = if all {
            0
        } else {
            self.unheard.len().saturating_sub(room)
        };
        for id in self.unheard.drain(kept..) {
            let Ok(mut shape) = Gd::<Shape3D>::try_from_instance_id(id) else {
                continue;
            };
            self.watcher.watch_shape(shape.upcast_mut(), id);
            let read = self.known.get(&id).and_then(|known| known.0.upgrade());
            if read.is_some() && read != convert(&shape).ok().map(|(shape, _)| shape) {
                self.watcher.note_shape(id);
            }
        }
    }

    pub fn forget(&mut self, id: InstanceId) {
        self.known
            .entry(id)
            .and_modify(|known| known.0 = Weak::new());
    }
}
