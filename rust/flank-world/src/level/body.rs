//! One rigid piece of the level.

use std::sync::Arc;

use flank_core::{Invalid, Key, limits};
use glam::{Mat3, Vec3};

use super::model::Models;
use super::piece::Piece;
use super::{BodyDefinition, BodyEdit, Frame, Shape};
use crate::solid::{Solid, Span};
use crate::tree::Tree;
use crate::{Bounds, Pose, Ray};

/// The most parts in one body.
const PARTS: usize = 4_000_000;

/// What queries read. Copies of a simulation share it.
#[derive(Clone)]
struct Geometry {
    /// One for each part.
    pieces: Vec<Piece>,
    /// Of the parts. It is empty while there is only one.
    tree: Tree,
    bounds: Bounds,
    definition: BodyDefinition,
}

/// A solid of a body, or one of its triangles.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Face {
    pub part: u32,
    number: u32,
}

/// A body in the level.
#[derive(Clone)]
pub struct Body {
    geometry: Arc<Geometry>,
    pub(crate) pose: Pose,
    pub(crate) bounds: Bounds,
    pub(crate) layers: u32,
    /// Of its key. Breaks ties, so that no result depends on the order of a tree.
    pub(crate) digest: u64,
    pub(super) key: Key,
    pub(super) has_moved: bool,
    /// Its box in the level's tree. With `None`, queries find it in the level's list of new bodies.
    pub(super) in_tree: Option<Bounds>,
}

impl Geometry {
    fn bounds_of(&self, part: usize) -> Bounds {
        self.pieces[part].bounds(&self.definition.parts[part])
    }

    fn build_tree(&mut self) {
        let boxes = (0..self.pieces.len()).map(|part| (part as u32, self.bounds_of(part)));
        self.tree = Tree::new(boxes);
    }

    fn measure(&mut self) {
        self.bounds = match self.pieces.len() {
            0 => Bounds::around(Vec3::ZERO, Vec3::ZERO),
            1 => self.bounds_of(0),
            _ => self.tree.bounds(),
        };
    }

    /// Returns what it touched, in the body's space.
    fn edit(&mut self, edit: BodyEdit, models: &mut Models) -> Result<Bounds, Invalid> {
        let count = self.pieces.len();
        let existing = |part: u32| {
            let known = (part as usize) < count;
            let refusal = || Invalid::new("the part", part, format!("below {count}"));
            known.then_some(part as usize).ok_or_else(refusal)
        };
        if self.tree.len() != count {
            self.build_tree();
        }
        match edit {
            BodyEdit::AddPart(part) => {
                limits::count("the number of parts", count + 1, 0..=PARTS)?;
                self.pieces.push(Piece::new(&part, models)?);
                self.definition.parts.push(part);
                self.tree.insert(count as u32, self.bounds_of(count));
                Ok(self.bounds_of(count))
            }
            BodyEdit::RemovePart(part) => {
                let (at, last) = (existing(part)?, count - 1);
                let gone = self.bounds_of(at);
                let moved = self.bounds_of(last);
                self.tree.remove(part, &gone);
                if at != last {
                    self.tree.remove(last as u32, &moved);
                    self.tree.insert(part, moved);
                }
                self.pieces.swap_remove(at);
                self.definition.parts.swap_remove(at);
                Ok(gone)
            }
            BodyEdit::Heights { part, first, patch } => {
                let at = existing(part)?;
                let before = self.bounds_of(at);
                let own = &mut self.definition.parts[at];
                if !matches!(*own.shape, Shape::HeightField(_)) {
                    return Err(Invalid::new("the part", part, "a height field"));
                }
                let mut touched = Bounds::EMPTY;
                if let Shape::HeightField(field) = Arc::make_mut(&mut own.shape) {
                    touched = field
                        .paste(first.into(), &patch)?
                        .transformed(&own.transform);
                }
                let after = self.bounds_of(at);
                self.tree.remove(part, &before);
                self.tree.insert(part, after);
                let whole = before.union(after);
                Ok(Bounds {
                    min: touched.min.max(whole.min),
                    max: touched.max.min(whole.max),
                })
            }
        }
    }
}

impl Body {
    /// Whether it has been placed anew since it was added, or rides on a mover.
    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    pub(super) fn new(
        key: Key,
        definition: BodyDefinition,
        models: &mut Models,
    ) -> Result<Self, Invalid> {
        key.validate()?;
        definition.pose.validate()?;
        definition
            .mount
            .iter()
            .try_for_each(|mount| mount.offset.validate())?;
        limits::count("the number of parts", definition.parts.len(), 0..=PARTS)?;
        let mut pieces = Vec::with_capacity(definition.parts.len());
        for part in &definition.parts {
            pieces.push(Piece::new(part, models)?);
        }
        let pose = definition.pose;
        let layers = definition.layers;
        let has_moved = definition.mount.is_some();
        let mut geometry = Geometry {
            pieces,
            tree: Tree::default(),
            bounds: Bounds::EMPTY,
            definition,
        };
        if geometry.pieces.len() > 1 {
            geometry.build_tree();
        }
        geometry.measure();
        Ok(Self {
            bounds: geometry.bounds.posed(&pose),
            geometry: Arc::new(geometry),
            pose,
            layers,
            digest: key.digest(),
            key,
            has_moved,
            in_tree: None,
        })
    }

    /// Returns what it touched, in the world.
    pub(super) fn edit(&mut self, edit: BodyEdit, models: &mut Models) -> Result<Bounds, Invalid> {
        let geometry = Arc::make_mut(&mut self.geometry);
        let touched = geometry.edit(edit, models)?;
        geometry.measure();
        self.place(self.pose);
        Ok(touched.posed(&self.pose))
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

    /// What it is made from. Its pose there is the first one.
    pub fn definition(&self) -> &BodyDefinition {
        &self.geometry.definition
    }

    pub(super) fn place(&mut self, pose: Pose) {
        self.pose = pose;
        self.bounds = self.geometry.bounds.posed(&pose);
    }

    /// Visits where a ray in the body's space enters it within `reach`, as [`Tree::along`] does.
    #[inline]
    pub(super) fn along(
        &self,
        ray: &Ray,
        reach: &mut f32,
        mut visit: impl FnMut(Face, Span, &mut f32),
    ) {
        if self.geometry.pieces.len() == 1 {
            self.along_part(0, ray, reach, &mut visit);
        } else {
            self.geometry.tree.along(ray, reach, |part, reach| {
                self.along_part(part as u32, ray, reach, &mut visit)
            });
        }
    }

    #[inline]
    pub(super) fn along_part(
        &self,
        part: u32,
        ray: &Ray,
        reach: &mut f32,
        visit: &mut impl FnMut(Face, Span, &mut f32),
    ) {
        let own = || &self.definition().parts[part as usize];
        self.geometry.pieces[part as usize].along(own, ray, reach, |number, span, reach| {
            visit(Face { part, number }, span, reach)
        });
    }

    fn surface(&self, face: Face, ray: &Ray, distance: f32) -> (Vec3, Option<bool>) {
        let part = face.part as usize;
        self.geometry.pieces[part].surface(
            &self.definition().parts[part],
            face.number,
            ray,
            distance,
        )
    }

    /// Toward a ray in the body's space, where it enters a face.
    pub(super) fn normal(&self, face: Face, ray: &Ray, distance: f32) -> Vec3 {
        self.surface(face, ray, distance).0
    }

    /// Whether a ray in the body's space meets the back of a triangle. `None` for any other solid.
    pub(super) fn is_back(&self, face: Face, ray: &Ray) -> Option<bool> {
        match *self.definition().parts[face.part as usize].shape {
            Shape::Mesh(_) | Shape::HeightField(_) => self.surface(face, ray, 0.0).1,
            _ => None,
        }
    }

    /// Visits the solids that may overlap a region of the world while the body is at `pose`. Each comes
    /// with the frame that puts it relative to `origin`, and the index of its part. `parts` is working memory.
    #[inline]
    pub(crate) fn overlapping(
        &self,
        pose: &Pose,
        region: &Bounds,
        origin: Vec3,
        parts: &mut Vec<u32>,
        mut visit: impl FnMut(&Frame, &Solid, u32),
    ) {
        let frame = Frame::new(pose, origin);
        let geometry = &*self.geometry;
        if let [Piece::Primitive(only)] = &geometry.pieces[..] {
            return visit(&frame, only, 0);
        }
        let back: Mat3 = frame.axes.transpose();
        let local = Bounds::around(
            back * (region.centre() - pose.position),
            back.abs() * region.half(),
        );
        parts.clear();
        if geometry.pieces.len() == 1 {
            parts.push(0);
        } else {
            geometry
                .tree
                .overlapping(&local, |part| parts.push(part as u32));
            // The order of the tree depends on the edits that it has had.
            parts.sort_unstable();
        }
        for &part in &*parts {
            let own = &geometry.definition.parts[part as usize];
            geometry.pieces[part as usize].overlapping(own, &local, &frame, |frame, solid| {
                visit(frame, solid, part)
            });
        }
    }
}
