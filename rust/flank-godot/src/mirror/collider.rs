//! Reads the three kinds of node that have collision.

use std::hash::{DefaultHasher, Hash, Hasher};

use flank::{Name, Part, Surface};
use godot::classes::{
    AnimatableBody3D, CsgShape3D, GridMap, PhysicsBody3D, PhysicsServer3D, Shape3D, StaticBody3D,
};
use godot::prelude::*;

use super::shapes;
use super::watcher::ShapeCache;
use crate::convert::ToSim;
use crate::report;
use crate::stage::tree::lineage;

const SURFACE: &str = "flank_surface";

#[derive(Clone)]
pub enum Collider {
    Body(Gd<PhysicsBody3D>),
    Csg(Gd<CsgShape3D>),
    Grid(Gd<GridMap>),
}

impl Collider {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        match_class! { node.clone(),
            body @ PhysicsBody3D => Some(Self::Body(body)),
            csg @ CsgShape3D => Some(Self::Csg(csg)),
            grid @ GridMap => Some(Self::Grid(grid)),
            _ => None,
        }
    }

    pub fn node(&self) -> Gd<Node3D> {
        match self {
            Self::Body(body) => body.clone().upcast(),
            Self::Csg(csg) => csg.clone().upcast(),
            Self::Grid(grid) => grid.clone().upcast(),
        }
    }

    /// Whether Godot's physics moves it, so that no mover carries it.
    pub fn is_free(&self) -> bool {
        matches!(self, Self::Body(body) if body.clone().try_cast::<StaticBody3D>().is_err())
    }

    /// Whether it is of a kind that is made to move.
    pub fn is_lively(&self) -> bool {
        self.is_free() || self.node().is_class("AnimatableBody3D")
    }

    /// An `AnimatableBody3D` that syncs to physics does not follow the node above it.
    pub fn follow_parent(&self) {
        if let Ok(mut body) = self.node().try_cast::<AnimatableBody3D>() {
            body.set_sync_to_physics(false);
        }
    }

    /// Its collision layers, which are none while it is switched off.
    pub fn layers(&self) -> u32 {
        match self {
            Self::Body(body)
                if crate::in_editor()
                    || PhysicsServer3D::singleton()
                        .body_get_space(body.get_rid())
                        .is_valid() =>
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

    /// A number that changes when its shapes do, and the cost of finding that out, where a plain body costs 1.
    pub fn fingerprint(&self) -> (u64, usize) {
        let (mut hasher, mut cost) = (DefaultHasher::new(), 0);
        match self {
            Self::Body(body) => each_shape(body, |shape, transform, _| {
                (
                    shape.instance_id_unchecked(),
                    transform.sim().to_cols_array().map(f32::to_bits),
                )
                    .hash(&mut hasher);
                cost += 1;
            }),
            // Godot makes a new mesh for each change.
            Self::Csg(csg) => csg
                .get_meshes()
                .iter_shared()
                .filter_map(|item| item.object_id())
                .for_each(|mesh| mesh.hash(&mut hasher)),
            Self::Grid(grid) => {
                let cells = grid
                    .get("data")
                    .try_to::<VarDictionary>()
                    .ok()
                    .and_then(|data| data.get("cells")?.try_to::<PackedInt32Array>().ok())
                    .unwrap_or_default();
                let layout = [
                    grid.map_to_local(Vector3i::ZERO),
                    grid.get_cell_size() * grid.get_cell_scale(),
                ]
                .map(|vector| vector.to_array().map(f32::to_bits));
                (
                    cells.as_slice(),
                    layout,
                    grid.get_mesh_library()
                        .map(|library| library_fingerprint(&library)),
                )
                    .hash(&mut hasher);
                cost = cells.len() / 16;
            }
        }
        (hasher.finish(), cost.max(1))
    }

    /// Godot rebuilds CSG at the end of a frame, which is too late for a tick that is asked for now.
    pub fn catch_up(&self) {
        if let Self::Csg(csg) = self
            && self.layers() != 0
            && csg.has_method("_update_shape")
        {
            csg.clone().call("_update_shape", &[]);
        }
    }

    /// Its shapes, under a transform. Each that cannot be mirrored gets a warning.
    pub fn parts(&self, inner: Transform3D, cache: &mut ShapeCache) -> Vec<Part> {
        let (node, mut parts) = (self.node(), Vec::new());
        let own_surface = surface_of(&node.clone().upcast());
        let mut add =
            |shape: &Gd<Shape3D>, transform: Transform3D, owner: Option<Gd<Node>>| match cache
                .get(shape)
            {
                Ok((shape, offset)) => {
                    let mut part = Part::new(shape, (inner * transform).sim() * offset);
                    part.surface =
                        owner.map_or_else(|| own_surface.clone(), |owner| surface_of(&owner));
                    parts.push(part);
                }
                Err(problem) => report::warn(
                    &owner.unwrap_or_else(|| node.clone().upcast()),
                    format!("Flank leaves this shape out of the level, because {problem}"),
                ),
            };
        match self {
            Self::Body(body) => each_shape(body, |shape, transform, owner| {
                add(
                    &shape,
                    transform,
                    body.shape_owner_get_owner(owner)
                        .and_then(|owner| owner.try_cast().ok()),
                )
            }),
            Self::Csg(csg) => {
                let faces = csg
                    .clone()
                    .bake_collision_shape()
                    .map(|shape| shape.get_faces())
                    .unwrap_or_default();
                parts.push(Part::new(shapes::mesh(&faces), inner.sim()));
                parts[0].surface = own_surface;
            }
            Self::Grid(grid) => {
                each_cell_shape(grid, |shape, transform| add(&shape, transform, None))
            }
        }
        parts
    }
}

fn library_fingerprint(library: &Gd<godot::classes::MeshLibrary>) -> Vec<u32> {
    library
        .get_item_list()
        .as_slice()
        .iter()
        .map(|item| library.get_item_shapes(*item).hash_u32())
        .collect()
}

fn each_shape(body: &Gd<PhysicsBody3D>, mut visit: impl FnMut(Gd<Shape3D>, Transform3D, u32)) {
    let owners = body.clone().get_shape_owners();
    for owner in owners
        .as_slice()
        .iter()
        .map(|owner| *owner as u32)
        .filter(|owner| !body.is_shape_owner_disabled(*owner))
    {
        let transform = body.shape_owner_get_transform(owner);
        let shapes = (0..body.shape_owner_get_shape_count(owner))
            .filter_map(|index| body.shape_owner_get_shape(owner, index));
        shapes.for_each(|shape| visit(shape, transform, owner));
    }
}

fn each_cell_shape(grid: &Gd<GridMap>, mut visit: impl FnMut(Gd<Shape3D>, Transform3D)) {
    let Some(library) = grid.get_mesh_library() else {
        return;
    };
    let (items, mut cells) = (
        library.get_item_list(),
        Vec::from_iter(grid.get_used_cells().iter_shared()),
    );
    // The order in which cells were painted must not decide anything.
    cells.sort_by_key(|cell| cell.to_tuple());
    for cell in cells
        .into_iter()
        .filter(|cell| items.as_slice().contains(&grid.get_cell_item(*cell)))
    {
        let placed = Transform3D::new(
            grid.get_cell_item_basis(cell) * grid.get_cell_scale(),
            grid.map_to_local(cell),
        );
        let list = Vec::from_iter(
            library
                .get_item_shapes(grid.get_cell_item(cell))
                .iter_shared(),
        );
        for [shape, transform] in list.as_chunks().0 {
            if let (Ok(shape), Ok(transform)) = (shape.try_to(), transform.try_to::<Transform3D>())
            {
                visit(shape, placed * transform);
            }
        }
    }
}

fn surface_of(node: &Gd<Node>) -> Name {
    let Some(holder) = lineage(node).find(|node| node.has_meta(SURFACE)) else {
        return Surface::DEFAULT_NAME;
    };
    let name = Name::from(holder.get_meta(SURFACE).to_string());
    match name.validate(SURFACE) {
        Ok(()) => name,
        Err(invalid) => {
            report::warn(&holder, invalid);
            Surface::DEFAULT_NAME
        }
    }
}
