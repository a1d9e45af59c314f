//! What a body is made from, and the edits that change a little of one.

use std::sync::Arc;

use flank_core::{Key, Name};
use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::{HeightField, Shape};
use crate::{Pose, Surface};

/// A shape within a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// The geometry. Parts that share one `Arc` also share the memory and the work of preparing it.
    pub shape: Arc<Shape>,
    /// From the shape's space to the body's. It can scale and shear.
    pub transform: Affine3A,
    /// The name of its [`Surface`].
    pub surface: Name,
}

impl Part {
    /// A concrete part.
    pub fn new(shape: impl Into<Arc<Shape>>, transform: Affine3A) -> Self {
        Self {
            shape: shape.into(),
            transform,
            surface: Surface::DEFAULT_NAME,
        }
    }
}

/// Fixes something to a mover.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mount {
    /// The mover's key.
    pub mover: Key,
    /// The pose in the mover's space.
    pub offset: Pose,
}

/// Level geometry that moves as one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BodyDefinition {
    /// Its shapes.
    pub parts: Vec<Part>,
    /// Where it is.
    pub pose: Pose,
    /// Its collision layers, which the world's masks select from.
    pub layers: u32,
    /// The mover that carries it. While that exists, it decides the pose.
    pub mount: Option<Mount>,
}

impl BodyDefinition {
    /// One concrete shape on layer 1.
    pub fn new(shape: Shape, pose: Pose) -> Self {
        Self::of_parts(vec![Part::new(shape, Affine3A::IDENTITY)], pose)
    }

    /// Several shapes on layer 1.
    pub fn of_parts(parts: Vec<Part>, pose: Pose) -> Self {
        Self {
            parts,
            pose,
            layers: 1,
            mount: None,
        }
    }

    /// A concrete box between two opposite corners.
    pub fn block(from: impl Into<Vec3>, to: impl Into<Vec3>) -> Self {
        let (from, to) = (from.into(), to.into());
        Self::new(Shape::Box((to - from).abs()), Pose::at((from + to) * 0.5))
    }

    /// The same, with every part made of `surface`.
    pub fn made_of(mut self, surface: impl Into<Name>) -> Self {
        let surface = surface.into();
        self.parts
            .iter_mut()
            .for_each(|part| part.surface = surface.clone());
        self
    }
}

/// A change to a body that costs in proportion to what it touches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyEdit {
    /// Adds a part after the others.
    AddPart(Part),
    /// Removes the part of this index. The last part takes its place.
    RemovePart(u32),
    /// Writes heights over some of those of a height field.
    Heights {
        /// The index of the part.
        part: u32,
        /// The first column and row that are replaced.
        first: [u32; 2],
        /// The new heights.
        patch: HeightField,
    },
}
