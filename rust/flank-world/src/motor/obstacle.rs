//! An upright capsule against one piece of nearby geometry.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::solid::Plane;

/// Overlap that counts as touching, in metres.
pub(super) const TOUCH: f32 = 1e-4;

/// An upright capsule, by the centres of its two caps.
#[derive(Clone, Copy)]
pub(super) struct Capsule {
    pub low: Vec3,
    pub length: f32,
    pub radius: f32,
}

impl Capsule {
    #[inline]
    pub fn high(&self) -> Vec3 {
        self.low + Vec3::Y * self.length
    }
}

#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    /// An upright box. `across` is its X axis on the ground plane.
    Block {
        centre: Vec3,
        half: Vec3,
        across: Vec2,
    },
    /// `normal` follows the winding.
    Triangle {
        corners: [Vec3; 3],
        normal: Vec3,
    },
    Rod {
        ends: [Vec3; 2],
        radius: f32,
    },
    HalfSpace(Plane),
}

/// The shortest way out of an overlap.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    pub normal: Vec3,
    pub depth: f32,
}

/// Where a sphere comes to rest when it is lowered from above.
#[derive(Clone, Copy)]
pub(super) struct Rest {
    /// The height of the sphere's centre.
    pub centre: f32,
    /// The point that it touches.
    pub point: Vec3,
    /// From that point to the centre.
    pub normal: Vec3,
    /// The upward share of the normal of the face that is touched, also when touched on its edge.
    pub flatness: f32,
}

impl Obstacle {
    #[inline]
    pub fn overlap(&self, capsule: &Capsule) -> Option<Overlap> {
        let overlap = match *self {
            Self::Block {
                centre,
                half,
                across,
            } => block_overlap(capsule, centre, half, across)?,
            Self::Triangle {
                ref corners,
                normal,
            } => triangle_overlap(capsule, corners, normal)?,
            Self::Rod { ends, radius } => {
                let gap = gap_to_segment(capsule, ends);
                Overlap {
                    normal: gap.normalize_or(Vec3::X),
                    depth: capsule.radius + radius - gap.length(),
                }
            }
            Self::HalfSpace(plane) => {
                let height = plane
                    .height_of(capsule.low)
                    .min(plane.height_of(capsule.high()));
                Overlap {
                    normal: plane.normal,
                    depth: capsule.radius - height,
                }
            }
        };
        (overlap.depth > TOUCH).then_some(overlap)
    }

    /// Lowers a sphere whose centre is above `at`.
    #[inline]
    pub fn rest(&self, at: Vec2, radius: f32) -> Option<Rest> {
        match *self {
            Self::Block {
                centre,
                half,
                across,
            } => {
                let local = into_block(at - centre.xz(), across);
                let point = at - out_of_block(local - local.clamp(-half.xz(), half.xz()), across);
                rest_on_point(
                    at,
                    radius,
                    Vec3::new(point.x, centre.y + half.y, point.y),
                    1.0,
                )
            }
            Self::Triangle {
                ref corners,
                normal,
            } => {
                let up = if normal.y < 0.0 { -normal } else { normal };
                let on_face = rest_on_plane(
                    at,
                    radius,
                    Plane {
                        normal: up,
                        offset: up.dot(corners[0]),
                    },
                );
                on_face
                    .filter(|rest| contains(corners, normal, rest.point))
                    .or_else(|| {
                        let on_edges = edges(corners)
                            .into_iter()
                            .filter_map(|edge| rest_on_segment(at, radius, edge, up.y));
                        on_edges.max_by(|a, b| a.centre.total_cmp(&b.centre))
                    })
            }
            Self::Rod { ends, radius: own } => {
                rest_on_segment(at, radius + own, ends, 0.0).map(|rest| Rest {
                    point: rest.point + rest.normal * own,
                    flatness: rest.normal.y,
                    ..rest
                })
            }
            Self::HalfSpace(plane) => rest_on_plane(at, radius, plane),
        }
    }
}

#[inline]
fn into_block(vector: Vec2, across: Vec2) -> Vec2 {
    Vec2::new(vector.dot(across), vector.dot(across.perp()))
}

#[inline]
fn out_of_block(vector: Vec2, across: Vec2) -> Vec2 {
    across * vector.x + across.perp() * vector.y
}

#[inline]
fn block_overlap(capsule: &Capsule, centre: Vec3, half: Vec3, across: Vec2) -> Option<Overlap> {
    // Stretching the block by the capsule's axis leaves a point against a box.
    let half = half + Vec3::Y * (capsule.length * 0.5);
    let flat = into_block(capsule.low.xz() - centre.xz(), across);
    let local = Vec3::new(
        flat.x,
        capsule.low.y + capsule.length * 0.5 - centre.y,
        flat.y,
    );
    let gap = local - local.clamp(-half, half);
    let distance_squared = gap.length_squared();
    if distance_squared >= capsule.radius * capsule.radius {
        return None;
    }
    let (normal, distance) = if distance_squared > 1e-12 {
        let distance = distance_squared.sqrt();
        (gap / distance, distance)
    } else {
        let inside = local.abs() - half;
        // Upward wins unless it is much further, so that an actor placed in a floor comes out on top.
        let up = local.y - half.y;
        match inside.max_position() {
            axis if inside[axis] > up + 1.0 || (axis != 1 && inside[axis] > up) => {
                (Vec3::AXES[axis] * local[axis].signum(), inside[axis])
            }
            _ => (Vec3::Y, up),
        }
    };
    let flat = out_of_block(normal.xz(), across);
    Some(Overlap {
        normal: Vec3::new(flat.x, normal.y, flat.y),
        depth: capsule.radius - distance,
    })
}

#[inline]
fn edges(&[a, b, c]: &[Vec3; 3]) -> [[Vec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Whether a point lies over the triangle, along its normal.
#[inline]
fn contains(corners: &[Vec3; 3], normal: Vec3, point: Vec3) -> bool {
    edges(corners)
        .into_iter()
        .all(|[from, to]| (to - from).cross(normal).dot(point - from) <= 0.0)
}

fn triangle_overlap(capsule: &Capsule, corners: &[Vec3; 3], normal: Vec3) -> Option<Overlap> {
    let low = normal.dot(capsule.low - corners[0]);
    let high = low + normal.y * capsule.length;
    if low.min(high) >= capsule.radius - TOUCH || low.max(high) <= TOUCH - capsule.radius {
        return None;
    }
    // The side that most of the capsule is on.
    let side = (low + high).signum();
    let outward = normal * side;
    let (nearest, end) = if low * side <= high * side {
        (low * side, capsule.low)
    } else {
        (high * side, capsule.high())
    };
    let tested = if nearest < 0.0 {
        capsule.low + Vec3::Y * (capsule.length * low / (low - high))
    } else {
        end
    };
    if contains(corners, normal, tested) {
        return Some(Overlap {
            normal: outward,
            depth: capsule.radius - nearest,
        });
    }
    let to_edges = edges(corners).map(|edge| gap_to_segment(capsule, edge));
    let to_face = [(capsule.low, low), (capsule.high(), high)]
        .into_iter()
        .filter(|(end, _)| contains(corners, normal, *end))
        .map(|(_, height)| normal * height);
    let gap = to_edges
        .into_iter()
        .chain(to_face)
        .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    Some(Overlap {
        normal: gap.normalize_or(outward),
        depth: capsule.radius - gap.length(),
    })
}

/// The shortest vector from a segment to the capsule's axis.
#[inline]
pub(super) fn gap_to_segment(capsule: &Capsule, [a, b]: [Vec3; 2]) -> Vec3 {
    let (along, offset) = (b - a, capsule.low - a);
    // The nearest point to the endless axis, then to the axis itself, then back to the segment.
    let share =
        (offset.xz().dot(along.xz()) / along.xz().length_squared().max(1e-12)).clamp(0.0, 1.0);
    let on_axis = offset + Vec3::Y * (along.y * share - offset.y).clamp(0.0, capsule.length);
    on_axis - along * (on_axis.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

#[inline]
fn rest_on_point(at: Vec2, radius: f32, point: Vec3, flatness: f32) -> Option<Rest> {
    let aside = at - point.xz();
    let room = radius * radius - aside.length_squared();
    (room > 0.0).then(|| {
        let rise = room.sqrt();
        Rest {
            centre: point.y + rise,
            point,
            normal: Vec3::new(aside.x, rise, aside.y) / radius,
            flatness,
        }
    })
}

#[inline]
fn rest_on_plane(at: Vec2, radius: f32, Plane { normal, offset }: Plane) -> Option<Rest> {
    (normal.y > 0.02).then(|| {
        let centre = (offset + radius - normal.xz().dot(at)) / normal.y;
        Rest {
            centre,
            point: Vec3::new(at.x, centre, at.y) - normal * radius,
            normal,
            flatness: normal.y,
        }
    })
}

fn rest_on_segment(at: Vec2, radius: f32, [a, b]: [Vec3; 2], flatness: f32) -> Option<Rest> {
    let (along, offset) = (b - a, at - a.xz());
    let run = along.xz().length();
    if run < 1e-5 {
        return rest_on_point(at, radius, if a.y > b.y { a } else { b }, flatness);
    }
    let aside = offset.perp_dot(along.xz()) / run;
    let room = radius * radius - aside * aside;
    if room <= 0.0 {
        return None;
    }
    // On a rising segment the sphere touches uphill of its centre.
    let share = (offset.dot(along.xz()) / run + room.sqrt() * along.y / along.length()) / run;
    rest_on_point(at, radius, a + along * share.clamp(0.0, 1.0), flatness)
}
