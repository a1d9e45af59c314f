//! A part of a body, in the form that queries read.

use std::sync::Arc;

use flank_core::Invalid;
use glam::{Affine3A, Mat3, Vec3};

use super::model::{Model, Models};
use super::shape::Basis;
use super::{Frame, Part, Shape};
use crate::solid::{Solid, Span, triangle_distance, triangle_normal};
use crate::{Bounds, Ray};

#[derive(Clone)]
pub(super) enum Piece {
    /// A box, a capsule or a half-space, in the body's space.
    Primitive(Solid),
    Placed(Placed),
}

/// Geometry that stays in the space of its shape. Queries are brought there.
#[derive(Clone)]
pub(super) struct Placed {
    /// `None` for a height field, which queries read as it is.
    model: Option<Arc<Model>>,
    /// From the body's space to the shape's.
    inverse: Affine3A,
    is_rigid: bool,
    is_identity: bool,
}

impl Piece {
    pub fn new(part: &Part, models: &mut Models) -> Result<Self, Invalid> {
        part.surface.validate("surface")?;
        let basis = Basis::of(&part.transform)?;
        if let Some(solid) = part.shape.primitive(&part.transform, &basis) {
            return part.shape.validate().map(|()| Self::Primitive(solid));
        }
        let model = match *part.shape {
            Shape::HeightField(_) => None,
            _ => Some(models.of(&part.shape)?),
        };
        Ok(Self::Placed(Placed {
            model,
            inverse: part.transform.inverse(),
            is_rigid: basis.is_rigid(),
            is_identity: part.transform == Affine3A::IDENTITY,
        }))
    }

    /// In the body's space.
    pub fn bounds(&self, part: &Part) -> Bounds {
        let own = match (self, &*part.shape) {
            (Self::Primitive(solid), _) => return solid.bounds(),
            (_, Shape::HeightField(field)) => field.bounds(),
            (Self::Placed(placed), _) => {
                (placed.model.as_ref()).map_or(Bounds::EMPTY, |model| model.bounds)
            }
        };
        own.transformed(&part.transform)
    }

    /// Visits where a ray in the body's space enters it within `reach`. Each triangle has its number.
    #[inline]
    pub fn along<'a>(
        &self,
        part: impl FnOnce() -> &'a Part,
        ray: &Ray,
        reach: &mut f32,
        mut visit: impl FnMut(u32, Span, &mut f32),
    ) {
        match self {
            Self::Primitive(solid) => {
                if let Some(span) = solid.span(ray).filter(|span| span.enter <= *reach) {
                    visit(0, span, reach);
                }
            }
            Self::Placed(placed) => placed.along(part(), &placed.localize(ray), reach, visit),
        }
    }

    /// Toward a ray in the body's space, where it enters. For a triangle, also whether that is its back.
    pub fn surface(
        &self,
        part: &Part,
        number: u32,
        ray: &Ray,
        distance: f32,
    ) -> (Vec3, Option<bool>) {
        let placed = match self {
            Self::Primitive(solid) => return (solid.normal(ray, distance), None),
            Self::Placed(placed) => placed,
        };
        let ray = placed.localize(ray);
        let of_triangle = |corners: &[Vec3; 3]| {
            let front = triangle_normal(corners);
            let is_back = front.dot(ray.direction) > 0.0;
            (if is_back { -front } else { front }, Some(is_back))
        };
        let hull = placed.model.as_ref().and_then(|model| model.hull.as_ref());
        let (normal, is_back) = match (&*part.shape, hull) {
            (Shape::HeightField(field), _) => of_triangle(&field.triangle(number)),
            (Shape::Mesh(triangles), _) => of_triangle(&triangles[number as usize]),
            (_, hull) => (
                hull.map_or(Vec3::Y, |hull| hull.normal(&ray, distance)),
                None,
            ),
        };
        let normal = Mat3::from(placed.inverse.matrix3).transpose() * normal;
        (normal.normalize_or(Vec3::Y), is_back)
    }

    /// Visits the solids that may overlap a region of the body's space. `frame` is the body's.
    #[inline]
    pub fn overlapping(
        &self,
        part: &Part,
        region: &Bounds,
        frame: &Frame,
        mut visit: impl FnMut(&Frame, &Solid),
    ) {
        let placed = match self {
            Self::Primitive(solid) => return visit(frame, solid),
            Self::Placed(placed) => placed,
        };
        let (frame, region) = if placed.is_identity {
            (*frame, *region)
        } else {
            (
                frame.then(&part.transform, placed.is_rigid),
                region.transformed(&placed.inverse),
            )
        };
        match (placed.model.as_deref(), &*part.shape) {
            (
                Some(Model {
                    hull: Some(hull), ..
                }),
                _,
            ) => visit(&frame, hull),
            (Some(model), _) => {
                let index = model.index();
                let triangles = model.triangles();
                index.tree.overlapping(&region, |at| {
                    visit(&frame, &Solid::Triangle(triangles[at], index.normals[at]))
                });
            }
            (None, Shape::HeightField(field)) => field.overlapping(&region, |corners| {
                visit(&frame, &Solid::Triangle(corners, triangle_normal(&corners)))
            }),
            (None, _) => {}
        }
    }
}

impl Placed {
    #[inline]
    fn localize(&self, ray: &Ray) -> Ray {
        if self.is_identity {
            *ray
        } else {
            ray.transformed(&self.inverse)
        }
    }

    fn along(
        &self,
        part: &Part,
        ray: &Ray,
        reach: &mut f32,
        mut visit: impl FnMut(u32, Span, &mut f32),
    ) {
        match (self.model.as_deref(), &*part.shape) {
            (
                Some(Model {
                    hull: Some(hull), ..
                }),
                _,
            ) => {
                if let Some(span) = hull.span(ray).filter(|span| span.enter <= *reach) {
                    visit(0, span, reach);
                }
            }
            (Some(model), _) => {
                let triangles = model.triangles();
                model.index().tree.along(ray, reach, |at, reach| {
                    if let Some(distance) = triangle_distance(ray, &triangles[at])
                        && distance <= *reach
                    {
                        visit(at as u32, Span::at(distance), reach);
                    }
                });
            }
            (None, Shape::HeightField(field)) => {
                field.along(ray, reach, |number, distance, reach| {
                    visit(number, Span::at(distance), reach)
                });
            }
            (None, _) => {}
        }
    }
}
