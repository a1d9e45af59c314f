//! What is worked out from a mesh or a convex shape once, and shared by all of its copies.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};

use flank_core::Invalid;
use glam::Vec3;

use super::Shape;
use super::shape::has_area;
use crate::Bounds;
use crate::solid::{MARGIN, Solid, triangle_normal};
use crate::tree::Tree;

/// The tree of a mesh with fewer triangles takes less time to build than a thread takes to start.
const LARGE: usize = 256;

/// A hull or a mesh, in the space of its shape.
pub(crate) struct Model {
    shape: Arc<Shape>,
    pub bounds: Bounds,
    pub hull: Option<Solid>,
    /// Made by whichever thread needs it first.
    index: OnceLock<MeshIndex>,
}

pub(super) struct MeshIndex {
    pub tree: Tree,
    pub normals: Vec<Vec3>,
}

impl Model {
    fn new(shape: &Arc<Shape>) -> Result<Self, Invalid> {
        shape.validate()?;
        let mut model = Self {
            shape: shape.clone(),
            bounds: Bounds::around(Vec3::ZERO, Vec3::ZERO),
            hull: shape.hull().transpose()?,
            index: OnceLock::new(),
        };
        if let Some(hull) = &model.hull {
            model.bounds = hull.bounds();
        } else if !model.triangles().is_empty() {
            model.bounds =
                Bounds::of(model.triangles().as_flattened().iter().copied()).grown(MARGIN);
        }
        Ok(model)
    }

    #[inline]
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        match &*self.shape {
            Shape::Mesh(triangles) => triangles,
            _ => &[],
        }
    }

    #[inline]
    pub(super) fn index(&self) -> &MeshIndex {
        self.index.get_or_init(|| {
            let numbered = (0..).zip(self.triangles());
            let sound = numbered.filter(|(_, corners)| has_area(corners));
            let boxes = sound.map(|(number, corners)| (number, Bounds::of(*corners).grown(MARGIN)));
            MeshIndex {
                tree: Tree::new(boxes),
                normals: self.triangles().iter().map(triangle_normal).collect(),
            }
        })
    }

    /// Does now what the first query would do.
    pub fn prepare(&self) {
        self.index();
    }
}

/// The models of a level, by the address of their shapes. A model keeps its shape alive, so the address is its own.
#[derive(Clone, Default)]
pub(super) struct Models {
    known: HashMap<usize, Weak<Model>>,
    /// The large meshes that are new since this was last taken.
    fresh: Vec<Weak<Model>>,
}

impl Models {
    pub fn of(&mut self, shape: &Arc<Shape>) -> Result<Arc<Model>, Invalid> {
        let address = Arc::as_ptr(shape).addr();
        if let Some(model) = self.known.get(&address).and_then(Weak::upgrade) {
            return Ok(model);
        }
        let model = Arc::new(Model::new(shape)?);
        if self.known.len() == self.known.capacity() {
            self.known.retain(|_, model| model.strong_count() > 0);
            self.known.reserve(self.known.len());
            self.fresh.retain(|model| model.strong_count() > 0);
        }
        self.known.insert(address, Arc::downgrade(&model));
        if model.triangles().len() >= LARGE {
            self.fresh.push(Arc::downgrade(&model));
        }
        Ok(model)
    }

    pub fn has_fresh(&self) -> bool {
        !self.fresh.is_empty()
    }

    /// The new meshes that no query has needed yet.
    pub fn take_unprepared(&mut self) -> Vec<Arc<Model>> {
        let alive = self.fresh.drain(..).filter_map(|model| model.upgrade());
        alive.filter(|model| model.index.get().is_none()).collect()
    }
}
