//! The few kinds of solid that every shape is reduced to, and rays against them.

use glam::{Affine3A, Mat3, Vec3};

use crate::{Bounds, EXTENT, Pose};

/// A half-line.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub(crate) origin: Vec3,
    pub(crate) direction: Vec3,
    pub(crate) inverse: Vec3,
}

impl Ray {
    /// `direction` must have length 1.
    #[inline]
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        // Never infinite, so that a ray along a face gives no NaN.
        let invert = |value: f32| {
            if value.abs() < 1e-20 {
                1e20
            } else {
                1.0 / value
            }
        };
        Self {
            origin,
            direction,
            inverse: direction.map(invert),
        }
    }

    /// The point at a distance.
    #[inline]
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Which way it points.
    #[inline]
    pub fn direction(&self) -> Vec3 {
        self.direction
    }

    /// The same ray in another space. Distances along it keep their numbers, whatever the scale.
    #[inline]
    pub(crate) fn transformed(&self, transform: &Affine3A) -> Self {
        Self::new(
            transform.transform_point3(self.origin),
            transform.transform_vector3(self.direction),
        )
    }

    #[inline]
    pub(crate) fn seen_from(&self, pose: &Pose) -> Self {
        if pose.rotation == glam::Quat::IDENTITY {
            return Self {
                origin: self.origin - pose.position,
                ..*self
            };
        }
        Self::new(
            pose.to_local(self.origin),
            pose.rotation.conjugate() * self.direction,
        )
    }
}

/// The space where `normal · point <= offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    #[inline]
    pub fn height_of(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Hull {
    pub planes: Vec<Plane>,
    pub triangles: Vec<[Vec3; 3]>,
}

#[derive(Clone, Debug)]
pub(crate) enum Solid {
    /// A box along the body's axes.
    Aligned {
        centre: Vec3,
        half: Vec3,
    },
    Cuboid {
        centre: Vec3,
        half: Vec3,
        axes: Mat3,
    },
    /// A capsule, or a sphere when the ends coincide.
    Rod {
        ends: [Vec3; 2],
        radius: f32,
    },
    Hull(Box<Hull>),
    /// Solid from both sides. The normal follows the winding.
    Triangle([Vec3; 3], Vec3),
    HalfSpace(Plane),
}

/// The stretch of a ray that lies inside a solid. `enter` is negative if it starts inside.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub enter: f32,
    pub leave: f32,
}

impl Span {
    /// Where a ray crosses something that has no thickness.
    #[inline]
    pub fn at(distance: f32) -> Self {
        Self {
            enter: distance,
            leave: distance,
        }
    }
}

/// Boxes are this much larger than what is in them. That outweighs rounding, so that the shape of a
/// tree never decides a hit.
pub(crate) const MARGIN: f32 = 2e-3;

impl Solid {
    pub fn bounds(&self) -> Bounds {
        let exact = match self {
            Self::Aligned { centre, half } => Bounds::around(*centre, *half),
            Self::Cuboid { centre, half, axes } => Bounds::around(*centre, axes.abs() * *half),
            Self::Rod { ends, radius } => Bounds::of(*ends).grown(*radius),
            Self::Hull(hull) => Bounds::of(hull.triangles.iter().flatten().copied()),
            Self::Triangle(corners, _) => Bounds::of(*corners),
            Self::HalfSpace(_) => Bounds::around(Vec3::ZERO, Vec3::splat(4.0 * EXTENT)),
        };
        exact.grown(MARGIN)
    }

    /// The six sides of a box, and nothing for another solid.
    pub fn box_planes(&self) -> impl Iterator<Item = Plane> + Clone {
        let cuboid = match *self {
            Self::Aligned { centre, half } => Some((centre, half, Mat3::IDENTITY)),
            Self::Cuboid { centre, half, axes } => Some((centre, half, axes)),
            _ => None,
        };
        cuboid.into_iter().flat_map(|(centre, half, axes)| {
            (0..6).map(move |face| {
                let normal = axes.col(face % 3) * if face < 3 { 1.0 } else { -1.0 };
                Plane {
                    normal,
                    offset: normal.dot(centre) + half[face % 3],
                }
            })
        })
    }

    #[inline]
    pub fn span(&self, ray: &Ray) -> Option<Span> {
        let span = match self {
            Self::Aligned { centre, half } => box_span(ray.origin - *centre, ray.inverse, *half),
            Self::Cuboid { centre, half, axes } => {
                let back = axes.transpose();
                let local = Ray::new(back * (ray.origin - *centre), back * ray.direction);
                box_span(local.origin, local.inverse, *half)
            }
            Self::Rod { ends, radius } => rod_span(ray, *ends, *radius)?,
            Self::Hull(hull) => planes_span(ray, &hull.planes)?,
            Self::HalfSpace(plane) => planes_span(ray, &[*plane])?,
            Self::Triangle(corners, _) => return triangle_distance(ray, corners).map(Span::at),
        };
        (span.enter < span.leave && span.leave > 0.0).then_some(span)
    }

    /// The normal at a point where `ray` enters.
    pub fn normal(&self, ray: &Ray, distance: f32) -> Vec3 {
        let point = ray.at(distance);
        let of_box = |local: Vec3, half: Vec3| {
            let axis = (local.abs() - half).max_position();
            Vec3::AXES[axis] * local[axis].signum()
        };
        match self {
            Self::Aligned { centre, half } => of_box(point - *centre, *half),
            Self::Cuboid { centre, half, axes } => {
                *axes * of_box(axes.transpose() * (point - *centre), *half)
            }
            Self::Rod { ends, .. } => {
                (point - nearest_on_segment(*ends, point)).normalize_or(-ray.direction)
            }
            Self::Hull(hull) => {
                let outermost = hull
                    .planes
                    .iter()
                    .max_by(|a, b| a.height_of(point).total_cmp(&b.height_of(point)));
                outermost.map_or(-ray.direction, |plane| plane.normal)
            }
            Self::HalfSpace(plane) => plane.normal,
            Self::Triangle(_, normal) if normal.dot(ray.direction) > 0.0 => -*normal,
            Self::Triangle(_, normal) => *normal,
        }
    }
}

#[inline]
pub(crate) fn triangle_normal([a, b, c]: &[Vec3; 3]) -> Vec3 {
    (*b - *a).cross(*c - *a).normalize_or(Vec3::Y)
}

/// The twelve triangles of a box, wound to face outward when `axes` is right-handed.
pub(crate) fn box_triangles(
    centre: Vec3,
    half: Vec3,
    axes: Mat3,
) -> impl Iterator<Item = [Vec3; 3]> {
    (0..6).flat_map(move |face| {
        let sign = if face < 3 { 1.0 } else { -1.0 };
        let arm = |step: usize| axes.col((face + step) % 3) * half[(face + step) % 3];
        let middle = centre + arm(0) * sign;
        let u = arm(1) * sign;
        let v = arm(2);
        [
            [middle - u - v, middle + u - v, middle + u + v],
            [middle - u - v, middle + u + v, middle - u + v],
        ]
    })
}

#[inline]
pub(crate) fn nearest_on_segment([a, b]: [Vec3; 2], point: Vec3) -> Vec3 {
    let along = b - a;
    a + along * ((point - a).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

#[inline]
fn box_span(origin: Vec3, inverse: Vec3, half: Vec3) -> Span {
    let low = (-half - origin) * inverse;
    let high = (half - origin) * inverse;
    Span {
        enter: low.min(high).max_element(),
        leave: low.max(high).min_element(),
    }
}

fn planes_span(ray: &Ray, planes: &[Plane]) -> Option<Span> {
    let mut span = Span {
        enter: f32::MIN,
        leave: f32::MAX,
    };
    for plane in planes {
        let height = plane.height_of(ray.origin);
        let rate = plane.normal.dot(ray.direction);
        if rate < -1e-12 {
            span.enter = span.enter.max(-height / rate);
        } else if rate > 1e-12 {
            span.leave = span.leave.min(-height / rate);
        } else if height >= 0.0 {
            return None;
        }
    }
    Some(span)
}

/// Where `origin + direction * t` is within `radius` of zero. Working from the point of closest
/// approach keeps a head at 1 km as exact as one at 1 m.
fn ball_span(origin: Vec3, direction: Vec3, radius: f32) -> Option<Span> {
    let pace = direction.length_squared();
    if pace < 1e-12 {
        return (origin.length() < radius).then_some(Span {
            enter: f32::MIN,
            leave: f32::MAX,
        });
    }
    let closest = -origin.dot(direction) / pace;
    let room = radius * radius - (origin + direction * closest).length_squared();
    let half = (room.max(0.0) / pace).sqrt();
    (room > 0.0).then_some(Span {
        enter: closest - half,
        leave: closest + half,
    })
}

fn rod_span(ray: &Ray, [a, b]: [Vec3; 2], radius: f32) -> Option<Span> {
    let Some(axis) = (b - a).try_normalize() else {
        return ball_span(ray.origin - a, ray.direction, radius);
    };
    let across = |vector: Vec3| vector - axis * vector.dot(axis);
    let tube = ball_span(across(ray.origin - a), across(ray.direction), radius)?;
    let caps = [
        Plane {
            normal: -axis,
            offset: -axis.dot(a),
        },
        Plane {
            normal: axis,
            offset: axis.dot(b),
        },
    ];
    let shaft = planes_span(ray, &caps)
        .map(|slab| Span {
            enter: slab.enter.max(tube.enter),
            leave: slab.leave.min(tube.leave),
        })
        .filter(|span| span.enter < span.leave);
    let [first, second] = [a, b].map(|end| ball_span(ray.origin - end, ray.direction, radius));
    let pieces = [shaft, first, second].into_iter().flatten();
    pieces.reduce(|a, b| Span {
        enter: a.enter.min(b.enter),
        leave: a.leave.max(b.leave),
    })
}

#[inline]
pub(crate) fn triangle_distance(ray: &Ray, [a, b, c]: &[Vec3; 3]) -> Option<f32> {
    /// Neighbours overlap by this share, so that no ray slips through their common edge.
    const OVERLAP: f32 = 2e-5;
    let first = *b - *a;
    let second = *c - *a;
    let offset = ray.origin - *a;
    let p = ray.direction.cross(second);
    let q = offset.cross(first);
    let scale = 1.0 / first.dot(p);
    let u = offset.dot(p) * scale;
    let v = ray.direction.dot(q) * scale;
    let distance = second.dot(q) * scale;
    // A ray along the plane gives NaN or infinity, which fails these.
    (u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance >= 0.0)
        .then_some(distance)
}
