//! Where an actor can be hit.

use flank_core::{Invalid, Validate, limits};
use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::solid::Solid;
use crate::{Pose, Ray, turn, wrap_degrees, yaw_rotation};

/// The part of the body that a hitbox stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Zone {
    /// The head.
    Head,
    /// The trunk.
    #[default]
    Chest,
    /// An arm or a leg.
    Limb,
}

/// The form of a hitbox.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HitboxShape {
    /// A box of the whole size.
    #[default]
    Box,
    /// A sphere whose diameter is the size's x.
    Sphere,
    /// An upright capsule whose diameter is the size's x, and whose height is its y.
    Capsule,
}

/// A volume that takes hits for an actor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hitbox {
    /// Its form.
    pub shape: HitboxShape,
    /// Its full extent, in metres.
    pub size: Vec3,
    /// Its centre, in the actor's space.
    pub pose: Pose,
    /// What a hit on it counts as.
    pub zone: Zone,
}

impl Hitbox {
    /// A hitbox in the space of a standing actor.
    pub fn new(shape: HitboxShape, size: Vec3, pose: Pose, zone: Zone) -> Self {
        Self {
            shape,
            size,
            pose,
            zone,
        }
    }

    fn between(a: Vec3, b: Vec3, radius: f32, zone: Zone) -> Self {
        let rotation = (b - a).try_normalize().map_or(Quat::IDENTITY, |axis| {
            Quat::from_rotation_arc(Vec3::Y, axis)
        });
        let size = Vec3::new(0.0, a.distance(b), 0.0) + 2.0 * radius;
        Self::new(
            HitboxShape::Capsule,
            size,
            Pose {
                position: (a + b) * 0.5,
                rotation,
            },
            zone,
        )
    }

    fn solid(&self) -> Solid {
        let centre = self.pose.position;
        let half = self.size * 0.5;
        match self.shape {
            HitboxShape::Box => Solid::Cuboid {
                centre,
                half,
                axes: Mat3::from_quat(self.pose.rotation),
            },
            HitboxShape::Sphere => Solid::Rod {
                ends: [centre; 2],
                radius: half.x,
            },
            HitboxShape::Capsule => {
                let arm = self.pose.rotation * Vec3::Y * (half.y - half.x).max(0.0);
                Solid::Rod {
                    ends: [centre - arm, centre + arm],
                    radius: half.x,
                }
            }
        }
    }
}

impl Validate for Hitbox {
    fn validate(&self) -> Result<(), Invalid> {
        self.pose.validate()?;
        limits::range(
            "the distance of its position from the actor",
            self.pose.position.length(),
            0.0..=100.0,
        )?;
        self.size
            .to_array()
            .into_iter()
            .try_for_each(|side| limits::range("size", side, 0.001..=100.0))
    }
}

/// All that decides where an actor's eye and hitboxes are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figure {
    /// The position.
    pub feet: Vec3,
    /// Degrees to the left of -Z.
    pub yaw: f32,
    /// 0 standing, 1 crouched and 2 prone. It lies between them during a change.
    pub posture: f32,
    /// The height of the top of the head above the feet.
    pub height: f32,
    /// The height of the eye above the feet.
    pub eye_height: f32,
    /// How far leaning has moved the eye, in the world.
    pub lean: Vec3,
    /// Degrees by which it looks up.
    pub pitch: f32,
    /// From 0 at rest to 1 on the move.
    pub pace: f32,
}

impl Figure {
    /// The eye, in the world.
    #[inline]
    pub fn eye(&self) -> Vec3 {
        self.feet + self.lean + Vec3::Y * self.eye_height
    }

    /// The figure a share of the way to another.
    #[inline]
    pub fn lerp(&self, to: &Self, share: f32) -> Self {
        let mix = |a: f32, b: f32| a + (b - a) * share;
        Self {
            feet: self.feet + (to.feet - self.feet) * share,
            yaw: self.yaw + wrap_degrees(to.yaw - self.yaw) * share,
            pitch: mix(self.pitch, to.pitch),
            pace: mix(self.pace, to.pace),
            posture: mix(self.posture, to.posture),
            height: mix(self.height, to.height),
            eye_height: mix(self.eye_height, to.eye_height),
            lean: self.lean + (to.lean - self.lean) * share,
        }
    }

    /// The space that its hitboxes are in.
    pub fn pose(&self) -> Pose {
        Pose {
            position: self.feet,
            rotation: yaw_rotation(self.yaw),
        }
    }

    /// The share of the lean that moves a point at `height`. The feet stay put.
    #[inline]
    fn lean_share(&self, height: f32) -> f32 {
        (height / self.eye_height.max(0.1)).clamp(0.0, 1.0)
    }

    /// A game's own hitbox, lowered with the stance and moved with the lean.
    pub fn place(&self, hitbox: &Hitbox, standing_height: f32) -> Hitbox {
        let mut placed = *hitbox;
        let squash = self.height / standing_height;
        placed.pose.position.y *= squash;
        placed.pose.position +=
            turn(self.lean, -self.yaw) * self.lean_share(placed.pose.position.y);
        // A standing box or capsule shortens too, so that it never reaches above the head.
        placed.size.y *= if (hitbox.pose.rotation * Vec3::Y).y.abs() > 0.7 {
            squash
        } else {
            1.0
        };
        placed
    }
}

/// A capsule of the human: its radius, its zone, and its two ends when standing, crouched and prone.
type Limb = (f32, Zone, [[[f32; 3]; 2]; 3]);

const HUMAN_HEIGHTS: [f32; 3] = [1.8, 1.2, 0.7];
#[rustfmt::skip]
const HUMAN: [Limb; 4] = [
    (0.14, Zone::Head, [[[0.0, 1.65, 0.0]; 2], [[0.0, 1.05, -0.05]; 2], [[0.0, 0.42, -0.1]; 2]]),
    (0.2, Zone::Chest, [[[0.0, 1.05, 0.0], [0.0, 1.32, 0.0]], [[0.0, 0.5, 0.12], [0.0, 0.74, 0.02]], [[0.0, 0.2, 0.5], [0.0, 0.24, 0.2]]]),
    (0.07, Zone::Limb, [[[0.28, 0.9, 0.0], [0.26, 1.4, 0.0]], [[0.28, 0.5, -0.15], [0.26, 0.82, 0.0]], [[0.26, 0.08, -0.2], [0.26, 0.24, 0.15]]]),
    (0.11, Zone::Limb, [[[0.11, 0.11, 0.0], [0.1, 0.85, 0.0]], [[0.13, 0.11, 0.0], [0.13, 0.42, -0.12]], [[0.16, 0.11, 1.4], [0.1, 0.13, 0.7]]]),
];

/// The ends, the radius and the zone of each capsule of a human, in the actor's space.
#[inline]
fn human_limbs(figure: &Figure) -> [([Vec3; 2], f32, Zone); 6] {
    let from = usize::from(figure.posture > 1.0);
    let share = (figure.posture - from as f32).clamp(0.0, 1.0);
    let scale = figure.height
        / (HUMAN_HEIGHTS[from] + (HUMAN_HEIGHTS[from + 1] - HUMAN_HEIGHTS[from]) * share);
    let lean = if figure.lean == Vec3::ZERO {
        Vec3::ZERO
    } else {
        turn(figure.lean, -figure.yaw)
    };
    [(0, 1.0), (1, 1.0), (2, 1.0), (2, -1.0), (3, 1.0), (3, -1.0)].map(
        |(limb, side): (usize, f32)| {
            let (radius, zone, ends) = &HUMAN[limb];
            let ends = [0, 1].map(|end| {
                let point = Vec3::from(ends[from][end]).lerp(ends[from + 1][end].into(), share);
                let point = point * Vec3::new(side, 1.0, 1.0) * scale;
                point + lean * figure.lean_share(point.y)
            });
            (ends, radius * scale, *zone)
        },
    )
}

/// The head, trunk, arms and legs of a human, in the actor's space.
pub fn human_hitboxes(figure: &Figure) -> [Hitbox; 6] {
    human_limbs(figure).map(|([a, b], radius, zone)| Hitbox::between(a, b, radius, zone))
}

/// As [`cast_hitboxes`] with [`human_hitboxes`], and several times as fast.
pub fn cast_human(ray: &Ray, reach: f32, figure: &Figure) -> Option<(f32, Vec3, Zone)> {
    let pose = figure.pose();
    let local = ray.seen_from(&pose);
    let is_near = |([a, b], radius, _): &([Vec3; 2], f32, Zone)| {
        // The gap between the two lines, times the length of their cross product.
        let across = (*b - *a).cross(local.direction());
        let gap = (*a - local.at(0.0)).dot(across);
        gap * gap <= (radius + 1e-3) * (radius + 1e-3) * across.length_squared()
    };
    let near = human_limbs(figure).into_iter().filter(is_near);
    first_hit(
        &local,
        reach,
        &pose,
        near.map(|(ends, radius, zone)| (Solid::Rod { ends, radius }, zone)),
    )
}

#[inline]
fn first_hit(
    local: &Ray,
    reach: f32,
    pose: &Pose,
    solids: impl Iterator<Item = (Solid, Zone)>,
) -> Option<(f32, Vec3, Zone)> {
    let hits =
        solids.filter_map(|(solid, zone)| Some((solid.span(local)?.enter.max(0.0), solid, zone)));
    let (distance, solid, zone) = hits
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|hit| hit.0 <= reach)?;
    Some((
        distance,
        pose.rotation * solid.normal(local, distance),
        zone,
    ))
}

/// The distance, normal and zone of the first hitbox that a ray meets within `reach`.
pub fn cast_hitboxes(
    ray: &Ray,
    reach: f32,
    figure: &Figure,
    hitboxes: impl Iterator<Item = Hitbox>,
) -> Option<(f32, Vec3, Zone)> {
    let pose = figure.pose();
    first_hit(
        &ray.seen_from(&pose),
        reach,
        &pose,
        hitboxes.map(|hitbox| (hitbox.solid(), hitbox.zone)),
    )
}
