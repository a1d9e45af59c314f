//! An upright capsule against one piece of nearby geometry.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::solid::Plane;

/// Overlap that counts as touching, in metres.
pub(super) const TOUCH: f32 = 1e-4;

/// An upright capsule, by the centres of its two caps.
#[derive(Clone, Copy)]
pub(crate) struct Capsule {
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
pub(crate) enum Obstacle {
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
pub(crate) struct Overlap {
    pub normal: Vec3,
    pub depth: f32,
}

/// Where a sphere comes to rest when it is lowered from above.
#[derive(Clone, Copy)]
pub(crate) struct Rest {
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
            } => triangle_rest(at, radius, corners, normal),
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
pub(crate) fn into_block(vector: Vec2, across: Vec2) -> Vec2 {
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

/// The edges that a point lies outside of, seen along the normal. When the best point of the plane
/// is outside the triangle, the best point of the triangle is on one of these.
#[inline]
fn edges_facing(corners: &[Vec3; 3], normal: Vec3, point: Vec3) -> [bool; 3] {
    let beyond = |from: Vec3, to: Vec3| (to - from).cross(normal).dot(point - from) > 0.0;
    let &[a, b, c] = corners;
    [beyond(a, b), beyond(b, c), beyond(c, a)]
}

#[inline]
fn edges(corners: &[Vec3; 3], chosen: [bool; 3]) -> impl Iterator<Item = [Vec3; 2]> {
    (0..3)
        .filter(move |at| chosen[*at])
        .map(|at| [corners[at], corners[(at + 1) % 3]])
}

#[inline]
fn triangle_rest(at: Vec2, radius: f32, corners: &[Vec3; 3], normal: Vec3) -> Option<Rest> {
    let up = if normal.y < 0.0 { -normal } else { normal };
    let on_face = rest_on_plane(
        at,
        radius,
        Plane {
            normal: up,
            offset: up.dot(corners[0]),
        },
    );
    let facing = on_face.map_or([true; 3], |rest| edges_facing(corners, normal, rest.point));
    if facing == [false; 3] {
        return on_face;
    }
    let mut highest: Option<Rest> = None;
    for edge in edges(corners, facing) {
        if let Some(rest) = rest_on_segment(at, radius, edge, up.y)
            && highest.is_none_or(|highest| rest.centre > highest.centre)
        {
            highest = Some(rest);
        }
    }
    highest
}

#[inline]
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
    let facing = edges_facing(corners, normal, tested);
    if facing == [false; 3] {
        return Some(Overlap {
            normal: outward,
            depth: capsule.radius - nearest,
        });
    }
    let mut gap = Vec3::splat(capsule.radius);
    for edge in edges(corners, facing) {
        let to_edge = gap_to_segment(capsule, edge);
        if to_edge.length_squared() < gap.length_squared() {
            gap = to_edge;
        }
    }
    (gap.length_squared() < capsule.radius * capsule.radius).then(|| Overlap {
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
    let run_squared = along.xz().length_squared();
    let across = offset.perp_dot(along.xz());
    if run_squared < 1e-10 {
        return rest_on_point(at, radius, if a.y > b.y { a } else { b }, flatness);
    }
    // The room that is left beside the line, times the run, squared.
    let room = radius * radius * run_squared - across * across;
    if room <= 0.0 {
        return None;
    }
    // On a rising segment the sphere touches uphill of its centre.
    let share =
        (offset.dot(along.xz()) + (room / along.length_squared()).sqrt() * along.y) / run_squared;
    rest_on_point(at, radius, a + along * share.clamp(0.0, 1.0), flatness)
}
