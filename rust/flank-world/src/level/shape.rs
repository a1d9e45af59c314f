//! The shapes that a level is built from, and the solids that stand for them.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, TAU};

use flank_core::{Invalid, limits};
use glam::{Affine3A, Mat3, Vec3};
use rapier3d::parry::transformation::try_convex_hull;
use serde::{Deserialize, Serialize};

use super::HeightField;
use crate::solid::{Hull, Plane, Solid, triangle_normal};
use crate::{Bounds, EXTENT, check_point};

/// The sides of the prism that stands for a cylinder. It is within 0.5% of the radius.
const SIDES: usize = 32;
const HULL_POINTS: usize = 16_384;
const TRIANGLES: usize = 4_000_000;

/// A piece of collision geometry, centred on its own origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A box of this size.
    Box(Vec3),
    /// A sphere of this radius.
    Sphere(f32),
    /// An upright capsule.
    Capsule {
        /// In metres.
        radius: f32,
        /// From tip to tip.
        height: f32,
    },
    /// An upright cylinder.
    Cylinder {
        /// In metres.
        radius: f32,
        /// In metres.
        height: f32,
    },
    /// The convex hull of these points.
    Convex(Vec<Vec3>),
    /// Triangles, solid from both sides. Seen from outside, their corners run anticlockwise.
    Mesh(Vec<[Vec3; 3]>),
    /// Everything behind the plane through the origin that has this normal.
    HalfSpace(Vec3),
    /// Terrain.
    HeightField(HeightField),
}

impl Shape {
    pub(super) fn validate(&self) -> Result<(), Invalid> {
        let length = |field, value| limits::range(field, value, 0.0..=EXTENT);
        match self {
            Self::Box(size) => size
                .to_array()
                .into_iter()
                .try_for_each(|side| length("size", side)),
            Self::Sphere(radius) => length("radius", *radius),
            Self::Capsule { radius, height } | Self::Cylinder { radius, height } => {
                length("radius", *radius).and(length("height", *height))
            }
            Self::Convex(points) => {
                limits::count("the number of points", points.len(), 3..=HULL_POINTS)?;
                points
                    .iter()
                    .try_for_each(|point| check_point("a point", *point))
            }
            Self::Mesh(triangles) => {
                limits::count("the number of triangles", triangles.len(), 0..=TRIANGLES)?;
                triangles
                    .iter()
                    .flatten()
                    .try_for_each(|corner| check_point("a vertex", *corner))
            }
            // It cannot be made unsound.
            Self::HeightField(_) => Ok(()),
            Self::HalfSpace(normal) => {
                limits::range("the length of the normal", normal.length(), 1e-3..=1e3)
            }
        }
    }

    /// The one solid that stands for a simple shape under a transform. `None` when that takes a
    /// hull or triangles.
    pub(super) fn primitive(&self, transform: &Affine3A, basis: &Basis) -> Option<Solid> {
        let centre = Vec3::from(transform.translation);
        let rod = |radius: f32, reach: f32| Solid::Rod {
            ends: [-reach, reach].map(|y| transform.transform_point3(Vec3::Y * y)),
            radius: radius * basis.scale.x,
        };
        match *self {
            Self::Box(size) if basis.is_square => {
                // A box of no thickness would let rays through.
                let half = (size * basis.scale * 0.5).max(Vec3::splat(5e-4));
                // A mirrored box is the same box, and right-handed axes keep its faces outward.
                let axes = basis.axes * basis.axes.determinant().signum();
                Some(if axes.abs().abs_diff_eq(Mat3::IDENTITY, 1e-7) {
                    Solid::Aligned { centre, half }
                } else {
                    Solid::Cuboid { centre, half, axes }
                })
            }
            Self::Sphere(radius) if basis.is_uniform() => Some(rod(radius, 0.0)),
            Self::Capsule { radius, height } if basis.is_uniform() => {
                Some(rod(radius, (height * 0.5 - radius).max(0.0)))
            }
            Self::HalfSpace(normal) => {
                let linear = Mat3::from(transform.matrix3);
                let normal = (linear.inverse().transpose() * normal).normalize();
                Some(Solid::HalfSpace(Plane {
                    normal,
                    offset: normal.dot(centre),
                }))
            }
            _ => None,
        }
    }

    /// A convex shape as a hull, in its own space. `None` for the others.
    pub(super) fn hull(&self) -> Option<Result<Solid, Invalid>> {
        let corner =
            |bits: u32| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
        Some(hull_of(match *self {
            Self::Box(size) => (0..8).map(|bits| corner(bits) * size).collect(),
            Self::Sphere(radius) => rounded(radius, 0.0),
            Self::Capsule { radius, height } => rounded(radius, (height * 0.5 - radius).max(0.0)),
            Self::Cylinder { radius, height } => [-0.5, 0.5]
                .into_iter()
                .flat_map(|end| ring(radius, height * end, SIDES))
                .collect(),
            Self::Convex(ref points) => points.clone(),
            Self::Mesh(_) | Self::HalfSpace(_) | Self::HeightField(_) => return None,
        }))
    }
}

/// The scale and the directions of a transform's axes.
pub(super) struct Basis {
    scale: Vec3,
    axes: Mat3,
    /// Whether the axes are at right angles.
    is_square: bool,
}

impl Basis {
    pub fn of(transform: &Affine3A) -> Result<Self, Invalid> {
        let linear = Mat3::from(transform.matrix3);
        check_point("position", transform.translation.into())?;
        let scale = Vec3::from([0, 1, 2].map(|axis| linear.col(axis).length()));
        scale
            .to_array()
            .into_iter()
            .try_for_each(|factor| limits::range("scale", factor, 1e-4..=1e4))?;
        let axes = linear * Mat3::from_diagonal(scale.recip());
        let volume = axes.determinant().abs();
        limits::range("the volume of the basis", volume, 1e-3..=2.0)?;
        Ok(Self {
            scale,
            axes,
            is_square: (axes.transpose() * axes).abs_diff_eq(Mat3::IDENTITY, 1e-4),
        })
    }

    fn is_uniform(&self) -> bool {
        self.is_square && self.scale.max_element() < self.scale.min_element() * 1.001
    }

    /// Whether it only turns.
    pub fn is_rigid(&self) -> bool {
        self.is_square && self.scale.abs_diff_eq(Vec3::ONE, 1e-5) && self.axes.determinant() > 0.0
    }
}

/// Whether a triangle is more than a line. Its size does not count, since a transform can scale it up.
pub(super) fn has_area([a, b, c]: &[Vec3; 3]) -> bool {
    let (first, second) = (*b - *a, *c - *a);
    let least = 1e-12 * first.length_squared() * second.length_squared();
    first.cross(second).length_squared() > least.max(1e-24)
}

fn ring(radius: f32, y: f32, sides: usize) -> impl Iterator<Item = Vec3> {
    (0..sides).map(move |side| {
        let (sin, cos) = libm::sincosf(side as f32 * TAU / sides as f32);
        Vec3::new(cos * radius, y, sin * radius)
    })
}

/// Points on a capsule whose caps are centred `reach` above and below the origin.
fn rounded(radius: f32, reach: f32) -> Vec<Vec3> {
    let rings = (0..=5).flat_map(|band| {
        let (sin, cos) = libm::sincosf(band as f32 * FRAC_PI_2 / 5.0);
        ring(
            radius * cos,
            reach + radius * sin,
            if band == 5 { 1 } else { 20 },
        )
    });
    rings
        .flat_map(|point| [point, point * Vec3::new(1.0, -1.0, 1.0)])
        .collect()
}

fn hull_of(mut points: Vec<Vec3>) -> Result<Solid, Invalid> {
    let refused = || {
        Invalid::new(
            "a convex shape",
            "a point or a line",
            "a volume or a flat polygon",
        )
    };
    let farthest = |measure: &dyn Fn(Vec3) -> f32| {
        points
            .iter()
            .copied()
            .max_by(|a, b| measure(*a).total_cmp(&measure(*b)))
            .unwrap_or_default()
    };
    let a = points[0];
    let b = farthest(&|point| point.distance(a));
    let c = farthest(&|point| (b - a).cross(point - a).length());
    if !has_area(&[a, b, c]) {
        return Err(refused());
    }
    // A flat polygon gets a thickness, so that it has an inside.
    let across = triangle_normal(&[a, b, c]);
    if points
        .iter()
        .all(|point| across.dot(*point - a).abs() < 1e-3)
    {
        points = points
            .iter()
            .flat_map(|point| [*point + across * 2e-3, *point - across * 2e-3])
            .collect();
    }
    // Parry takes a thin slab for a polygon, so it gets the points stretched to fill a cube.
    let along = (b - a).normalize();
    let frame = Mat3::from_cols(along, across.cross(along), across).transpose();
    let extent = Bounds::of(points.iter().map(|point| frame * (*point - a))).half();
    let stretch = |point: &Vec3| frame * (*point - a) / extent;
    let bits = |point: Vec3| point.to_array().map(f32::to_bits);
    let originals: BTreeMap<_, _> = points
        .iter()
        .map(|point| (bits(stretch(point)), *point))
        .collect();
    let stretched: Vec<Vec3> = originals.values().map(stretch).collect();
    let (vertices, faces) = try_convex_hull(&stretched).map_err(|_| refused())?;
    let vertices = vertices
        .iter()
        .map(|vertex| originals.get(&bits(*vertex)).copied());
    let vertices: Vec<Vec3> = vertices.collect::<Option<_>>().ok_or_else(refused)?;
    let middle = vertices.iter().sum::<Vec3>() / vertices.len() as f32;
    let mut hull = Hull {
        planes: Vec::new(),
        triangles: Vec::new(),
    };
    for mut corners in faces
        .iter()
        .map(|face| face.map(|index| vertices[index as usize]))
        .filter(has_area)
    {
        if triangle_normal(&corners).dot(corners[0] - middle) < 0.0 {
            corners.swap(1, 2);
        }
        let normal = triangle_normal(&corners);
        if !hull
            .planes
            .iter()
            .any(|plane| plane.normal.abs_diff_eq(normal, 1e-5))
        {
            // Through the outermost vertex, so that the poor normal of a sliver cuts nothing off.
            let offset = vertices
                .iter()
                .map(|vertex| normal.dot(*vertex))
                .fold(f32::MIN, f32::max);
            hull.planes.push(Plane { normal, offset });
        }
        hull.triangles.push(corners);
    }
    if hull.planes.len() < 4 {
        Err(refused())
    } else {
        Ok(Solid::Hull(Box::new(hull)))
    }
}
