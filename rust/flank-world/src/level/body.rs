//! One rigid piece of the level.

use std::sync::Arc;

use flank_core::{Invalid, Key, Name, limits};
use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::Shape;
use crate::solid::Solid;
use crate::tree::Tree;
use crate::{Bounds, Pose, Ray, Surface};

/// The most triangles and other solids in one body.
const SOLIDS: usize = 4_000_000;

/// A shape within a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// The geometry.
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

/// What queries read. Copies of a simulation share it.
pub(crate) struct Geometry {
    /// Each solid, with the index of its part.
    pub solids: Vec<(Solid, u32)>,
    /// Empty for a single solid.
    tree: Tree,
    bounds: Bounds,
    definition: BodyDefinition,
}

/// A body in the level.
#[derive(Clone)]
pub struct Body {
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) pose: Pose,
    pub(crate) bounds: Bounds,
    pub(crate) layers: u32,
    /// Of its key. Breaks ties, so that no result depends on the order of a tree.
    pub(crate) digest: u64,
    pub(super) has_moved: bool,
    /// No tree knows where it is, and queries find it in the level's loose list.
    pub(super) is_loose: bool,
}

impl Body {
    /// Whether it has been placed anew since it was added, or rides on a mover.
    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    pub(super) fn new(key: &Key, definition: BodyDefinition) -> Result<Self, Invalid> {
        key.validate()?;
        definition.pose.validate()?;
        definition
            .mount
            .iter()
            .try_for_each(|mount| mount.offset.validate())?;
        let weight = definition
            .parts
            .iter()
            .map(|part| part.shape.weight())
            .sum();
        limits::count("the number of triangles and shapes", weight, 0..=SOLIDS)?;
        let mut solids = Vec::new();
        for (index, part) in (0..).zip(&definition.parts) {
            part.surface.validate("surface")?;
            part.shape
                .reduce(&part.transform, |solid| solids.push((solid, index)))?;
        }
        let boxes = solids.iter().map(|(solid, _)| solid.bounds());
        let bounds = boxes
            .clone()
            .reduce(Bounds::union)
            .unwrap_or(Bounds::around(Vec3::ZERO, Vec3::ZERO));
        let tree = if solids.len() > 1 {
            Tree::new(boxes)
        } else {
            Tree::default()
        };
        let (pose, layers) = (definition.pose, definition.layers);
        Ok(Self {
            geometry: Arc::new(Geometry {
                solids,
                tree,
                bounds,
                definition,
            }),
            pose,
            bounds: bounds.posed(&pose),
            layers,
            digest: key.digest(),
            has_moved: false,
            is_loose: false,
        })
    }

    /// Where it is now.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// A box around it.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The box that would hold it at another pose.
    pub fn bounds_at(&self, pose: &Pose) -> Bounds {
        self.geometry.bounds.posed(pose)
    }

    /// Whether it is solid to a mask now.
    pub fn is_in(&self, mask: u32) -> bool {
        self.layers & mask != 0
    }

    /// What it was made from. Its pose there is the first one.
    pub fn definition(&self) -> &BodyDefinition {
        &self.geometry.definition
    }

    pub(super) fn place(&mut self, pose: Pose) {
        self.pose = pose;
        self.bounds = self.geometry.bounds.posed(&pose);
    }

    /// Visits the solids that a ray in the body's space may meet, as [`Tree::along`] does.
    #[inline]
    pub(super) fn along(
        &self,
        ray: &Ray,
        reach: &mut f32,
        mut visit: impl FnMut(usize, &Solid, &mut f32),
    ) {
        match &self.geometry.solids[..] {
            [(only, _)] => visit(0, only, reach),
            solids => self.geometry.tree.along(ray, reach, |index, reach| {
                visit(index, &solids[index].0, reach)
            }),
        }
    }

    /// Visits the solids that may overlap a region of the world, each with the index of its part.
    #[inline]
    pub(crate) fn overlapping(&self, region: &Bounds, mut visit: impl FnMut(&Solid, u32)) {
        match &self.geometry.solids[..] {
            [(only, part)] => visit(only, *part),
            solids => {
                let back = glam::Mat3::from_quat(self.pose.rotation.conjugate());
                let local = Bounds::around(
                    back * (region.centre() - self.pose.position),
                    back.abs() * region.half(),
                );
                self.geometry
                    .tree
                    .overlapping(&local, |index| visit(&solids[index].0, solids[index].1));
            }
        }
    }
}
