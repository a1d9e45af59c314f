//! Hitboxes that were fitted to a skeleton and baked, so that tracing them needs no skeleton.

use flank_core::{Invalid, Validate, limits};
use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::{Figure, Hitbox, Pose, turn};

/// The hitboxes of a character in a few poses. Any figure is a blend of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HitboxRig {
    /// The shapes. Their own poses do not count.
    pub hitboxes: Vec<Hitbox>,
    /// For each of [`HitboxRig::samples`] in turn, the pose of each hitbox in the actor's space.
    pub poses: Vec<Pose>,
}

/// How far the baked poses lean, in metres, and look up and down, in degrees.
const LEAN: f32 = 0.5;
const PITCH: f32 = 60.0;
/// Per stance: at rest, moving, leaning along +X, -X, +Z and -Z, looking up and looking down.
const VARIANTS: usize = 8;

impl HitboxRig {
    /// A rig from its shapes and their poses.
    pub fn new(hitboxes: Vec<Hitbox>, poses: Vec<Pose>) -> Self {
        Self { hitboxes, poses }
    }

    /// A name that only a rig with the same content has.
    pub fn name(&self) -> flank_core::Name {
        format!("rig.{:016x}", flank_core::envelope::hash(self)).into()
    }

    /// The figures to pose a character in, in order. Only their posture, pace, lean and pitch are set.
    pub fn samples() -> impl Iterator<Item = Figure> {
        (0..3 * VARIANTS).map(|index| {
            let mut figure = Figure {
                posture: (index / VARIANTS) as f32,
                ..Figure::default()
            };
            match index % VARIANTS {
                0 => {}
                1 => figure.pace = 1.0,
                side @ 2..6 => {
                    figure.lean = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z][side - 2] * LEAN
                }
                up => figure.pitch = if up == 6 { PITCH } else { -PITCH },
            }
            figure
        })
    }

    /// Its hitboxes in the space of a figure: the pose at rest, and a share of how each other pose differs from it.
    pub fn place(&self, figure: &Figure) -> impl Iterator<Item = Hitbox> {
        let lean = turn(figure.lean, -figure.yaw) / LEAN;
        let pitch = figure.pitch / PITCH;
        let mut shares = [
            0.0,
            figure.pace,
            lean.x,
            -lean.x,
            lean.z,
            -lean.z,
            pitch,
            -pitch,
        ]
        .map(|share| share.max(0.0));
        shares[0] = 1.0 - shares.iter().sum::<f32>();
        let stances =
            [0.0, 1.0, 2.0].map(|posture: f32| (1.0 - (figure.posture - posture).abs()).max(0.0));
        let weights: [f32; 3 * VARIANTS] =
            std::array::from_fn(|index| stances[index / VARIANTS] * shares[index % VARIANTS]);
        let nearest = figure.posture.round().clamp(0.0, 2.0) as usize * VARIANTS;
        self.hitboxes.iter().enumerate().map(move |(part, hitbox)| {
            let pose = |sample: usize| self.poses[sample * self.hitboxes.len() + part];
            let mut position = Vec3::ZERO;
            let mut rotation = Vec4::ZERO;
            let reference = Vec4::from(pose(nearest).rotation);
            for (sample, weight) in weights
                .into_iter()
                .enumerate()
                .filter(|(_, weight)| *weight != 0.0)
            {
                let turned = Vec4::from(pose(sample).rotation);
                position += pose(sample).position * weight;
                rotation += turned * weight * turned.dot(reference).signum();
            }
            Hitbox {
                pose: Pose {
                    position,
                    rotation: Quat::from_vec4(rotation.normalize_or(reference)),
                },
                ..*hitbox
            }
        })
    }

    /// No hitbox reaches further from the feet in any baked pose.
    pub fn extent(&self) -> f32 {
        let sizes = self
            .hitboxes
            .iter()
            .map(|hitbox| hitbox.size.length())
            .cycle();
        self.poses
            .iter()
            .zip(sizes)
            .map(|(pose, size)| pose.position.length() + size)
            .fold(0.0, f32::max)
    }
}

impl Validate for HitboxRig {
    fn validate(&self) -> Result<(), Invalid> {
        limits::count(
            "the number of hitboxes",
            self.hitboxes.len(),
            1..=limits::LIST,
        )?;
        let count = self.hitboxes.len() * 3 * VARIANTS;
        limits::count("the number of poses", self.poses.len(), count..=count)?;
        self.poses
            .iter()
            .zip(self.hitboxes.iter().cycle())
            .try_for_each(|(pose, hitbox)| {
                Hitbox {
                    pose: *pose,
                    ..*hitbox
                }
                .validate()
            })
    }
}
