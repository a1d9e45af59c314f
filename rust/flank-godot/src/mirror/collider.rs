//! Reads the three kinds of node that have collision.

use std::hash::{Hash, Hasher};

use flank::{Name, Part};
use godot::classes::{
    AnimatableBody3D, CsgShape3D, GridMap, PhysicsBody3D, PhysicsServer3D, RigidBody3D, Shape3D,
    StaticBody3D,
};
use godot::prelude::*;
use rustc_hash::FxHasher;

use super::ancestry::Ancestry;
use super::shapes::{self, ShapeCache};
use super::{grid, leave_out};
use crate::convert::ToSim;

#[derive(Clone)]
pub enum Collider {
    Body(Gd<PhysicsBody3D>, Rid),
    Csg(Gd<CsgShape3D>),
    Grid(Gd<GridMap>),
}

/// One shape of a body.
pub struct Attached {
    /// `None` for one that was added through `PhysicsServer3D`.
    resource: Option<(Gd<Shape3D>, u32)>,
    rid: Rid,
    transform: Transform3D,
}

impl Collider {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        match_class! { node.clone(),
            body @ PhysicsBody3D => Some(Self::Body(body.clone(), body.get_rid())),
            csg @ CsgShape3D => Some(Self::Csg(csg)),
            grid @ GridMap => Some(Self::Grid(grid)),
            _ => None,
        }
    }

    pub fn node(&self) -> Gd<Node3D> {
        match self {
            Self::Body(body, _) => body.clone().upcast(),
            Self::Csg(csg) => csg.clone().upcast(),
            Self::Grid(grid) => grid.clone().upcast(),
        }
    }

    fn body<T: Inherits<PhysicsBody3D>>(&self) -> Option<Gd<T>> {
        match self {
            Self::Body(body, _) => body.clone().try_cast().ok(),
            _ => None,
        }
    }

    pub fn rigid(&self) -> Option<Gd<RigidBody3D>> {
        self.body()
    }

    /// Whether Godot's physics moves it, so that no mover carries it.
    pub fn is_free(&self) -> bool {
        matches!(self, Self::Body(..)) && self.body::<StaticBody3D>().is_none()
    }

    /// Whether it is of a kind that is made to move.
    pub fn is_made_to_move(&self) -> bool {
        self.is_free() || self.body::<AnimatableBody3D>().is_some()
    }

    /// An `AnimatableBody3D` that syncs to physics does not follow the node above it.
    pub fn follow_parent(&self) {
        if let Some(mut body) = self
            .body::<AnimatableBody3D>()
            .filter(|_| !crate::in_editor())
        {
            body.set_sync_to_physics(false);
        }
    }

    /// Its collision layers, which are none while it is switched off.
    pub fn layers(&self, server: &PhysicsServer3D) -> u32 {
        match self {
            Self::Body(body, rid)
                if server.body_get_space(*rid).is_valid() || crate::in_editor() =>
            {
                body.get_collision_layer()
            }
            Self::Csg(csg) if csg.is_root_shape() && csg.is_using_collision() => {
                csg.get_collision_layer()
            }
            Self::Grid(grid) => grid.get_collision_layer(),
            _ => 0,
        }
    }

    /// A number that changes when its shapes do, a grid's cells aside. A body's shapes are also put in `attached`.
    pub fn fingerprint(&self, server: &PhysicsServer3D, attached: &mut Vec<Attached>) -> u64 {
        let mut hasher = FxHasher::default();
        match self {
            Self::Body(body, rid) => {
                list_shapes(body, *rid, server, attached);
                for shape in &*attached {
                    let resource = shape
                        .resource
                        .as_ref()
                        .map(|(shape, _)| shape.instance_id_unchecked());
                    (
                        resource,
                        shape.rid.to_u64(),
                        shape.transform.sim().to_cols_array().map(f32::to_bits),
                    )
                        .hash(&mut hasher);
                }
            }
            // Godot makes a new mesh for each change.
            Self::Csg(csg) => csg
                .get_meshes()
                .iter_shared()
                .filter_map(|item| item.object_id())
                .for_each(|mesh| mesh.hash(&mut hasher)),
            Self::Grid(grid) => grid::layout(grid).hash(&mut hasher),
        }
        hasher.finish()
    }

    /// Godot rebuilds CSG at the end of a frame, which is too late for a tick that is asked for now.
    pub fn catch_up(&self, server: &PhysicsServer3D) {
        if let Self::Csg(csg) = self
            && self.layers(server) != 0
            && csg.has_method("_update_shape")
        {
            csg.clone().call("_update_shape", &[]);
        }
    }
}

fn list_shapes(
    body: &Gd<PhysicsBody3D>,
    rid: Rid,
    server: &PhysicsServer3D,
    attached: &mut Vec<Attached>,
) {
    let owners = body.clone().get_shape_owners();
    let mut owned = 0;
    for owner in owners.as_slice().iter().map(|owner| *owner as u32) {
        let count = body.shape_owner_get_shape_count(owner);
        owned += count;
        if !body.is_shape_owner_disabled(owner) {
            let transform = body.shape_owner_get_transform(owner);
            attached.extend((0..count).filter_map(|index| {
                Some(Attached {
                    resource: Some((body.shape_owner_get_shape(owner, index)?, owner)),
                    rid: Rid::Invalid,
                    transform,
                })
            }));
        }
    }
    attached.extend(
        (owned..server.body_get_shape_count(rid)).map(|index| Attached {
            resource: None,
            rid: server.body_get_shape(rid, index),
            transform: server.body_get_shape_transform(rid, index),
        }),
    );
}

/// The parts of a body's shapes, each with the resource that it is from. Each that cannot be mirrored gets a warning.
pub fn body_parts(
    body: &Gd<PhysicsBody3D>,
    attached: &[Attached],
    inner: Transform3D,
    surface: &Name,
    ancestry: &mut Ancestry,
    cache: &mut ShapeCache,
) -> Vec<(Part, Option<InstanceId>)> {
    let mut read = rustc_hash::FxHashMap::default();
    let node = body.clone().upcast::<Node>();
    let part = |shape: &Attached| {
        let owner = shape
            .resource
            .as_ref()
            .and_then(|(_, owner)| body.shape_owner_get_owner(*owner));
        let owner = owner.and_then(|owner| owner.try_cast::<Node>().ok());
        let converted = match &shape.resource {
            Some((resource, _)) => cache.get(resource),
            None => {
                let server = PhysicsServer3D::singleton();
                let convert = || {
                    shapes::convert_data(
                        server.shape_get_type(shape.rid),
                        &server.shape_get_data(shape.rid),
                    )
                };
                read.entry(shape.rid.to_u64())
                    .or_insert_with(convert)
                    .clone()
            }
        };
        let blamed = owner.as_ref().unwrap_or(&node);
        let (converted, offset) = converted
            .inspect_err(|problem| leave_out(blamed, "shape", problem))
            .ok()?;
        let mut part = Part::new(converted, (inner * shape.transform).sim() * offset);
        part.surface = match &owner {
            Some(owner) if owner.get_parent().as_ref() == Some(&node) => {
                ancestry.surface(owner, surface)
            }
            Some(owner) if owner.is_inside_tree() => ancestry.surface_of(owner),
            _ => surface.clone(),
        };
        Some((
            part,
            shape
                .resource
                .as_ref()
                .map(|(resource, _)| resource.instance_id_unchecked()),
        ))
    };
    attached.iter().filter_map(part).collect()
}

impl Attached {
    pub fn source(&self) -> Option<InstanceId> {
        self.resource
            .as_ref()
            .map(|(resource, _)| resource.instance_id_unchecked())
    }
}

pub fn csg_part(csg: &Gd<CsgShape3D>, inner: Transform3D, surface: Name) -> Part {
    let faces = csg
        .clone()
        .bake_collision_shape()
        .map(|shape| shape.get_faces());
    let mut part = Part::new(shapes::mesh(&faces.unwrap_or_default()), inner.sim());
    part.surface = surface;
    part
}
