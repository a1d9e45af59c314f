//! Places to take cover at, and the choice among them.

use flank_core::{Invalid, Key, Keyed, Validate, check_fields, limits};
use flank_world::{Level, MotorDefinition, Ray, check_point, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Lean;

slotmap::new_key_type! {
    /// An anchor in one simulation. Files and packets use its key instead.
    pub struct AnchorId;
}

/// Every anchor of a level.
pub type Anchors = Keyed<AnchorId, Anchor>;

/// Low enough to meet any cover, and high enough to pass over a step.
pub(super) const KNEE: f32 = 0.5;

/// How much of an actor a piece of cover hides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CoverHeight {
    /// A crouched actor, who stands up to aim.
    Low,
    /// A standing actor.
    #[default]
    High,
}

/// A stretch of wall to take cover at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Anchor {
    /// Its middle, on the floor.
    pub position: Vec3,
    /// With 0 its normal, from the wall to the actor, is +Z.
    pub yaw_degrees: f32,
    /// How far an actor can slide along it, in metres.
    pub width: f32,
    /// How much it hides.
    pub height: CoverHeight,
    /// Whether an actor who faces the wall can lean to the left.
    pub peek_left: bool,
    /// Whether an actor who faces the wall can lean to the right.
    pub peek_right: bool,
    /// Anchors to scoot to. A link works in both directions.
    pub links: Vec<Key>,
}

impl Default for Anchor {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            yaw_degrees: 0.0,
            width: 2.4,
            height: CoverHeight::High,
            peek_left: true,
            peek_right: true,
            links: Vec::new(),
        }
    }
}

impl Validate for Anchor {
    fn validate(&self) -> Result<(), Invalid> {
        check_point("position", self.position)?;
        check_fields!(self, -360.0..=360.0 => yaw_degrees);
        check_fields!(self, 0.0..=10_000.0 => width);
        limits::list("links", &self.links)
    }
}

impl Anchor {
    /// From the wall to the actor.
    pub fn normal(&self) -> Vec3 {
        turn(Vec3::Z, self.yaw_degrees)
    }

    /// To the right of an actor who faces the wall.
    pub fn right(&self) -> Vec3 {
        turn(Vec3::X, self.yaw_degrees)
    }

    /// The point of the anchor that is nearest to `point`.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let right = self.right();
        let half = self.width * 0.5;
        self.position + right * (point - self.position).dot(right).clamp(-half, half)
    }

    pub(super) fn allows(&self, side: Lean) -> bool {
        match side {
            Lean::Left => self.peek_left,
            Lean::Right => self.peek_right,
            Lean::None => true,
        }
    }

    /// How far from the anchor an actor of this radius stands. It is 0 if the wall leaves room.
    pub(super) fn standoff(&self, radius: f32, level: &Level, mask: u32) -> f32 {
        let normal = self.normal();
        let room = radius + 0.02;
        let ray = Ray::new(self.position + Vec3::Y * KNEE + normal * room, -normal);
        level
            .cast(&ray, 2.0 * room, mask)
            .filter(|hit| hit.distance > 0.0)
            .map_or(0.0, |hit| 2.0 * room - hit.distance)
    }
}

/// A place in cover.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CoverSpot {
    /// The anchor.
    pub anchor: Key,
    /// Where to stand.
    pub position: Vec3,
}

/// The nearest place within `radius` of `from` that hides an actor from an eye at `threat`.
/// Cover that can be fired from counts as 3 m nearer. `mask` has the layers that stop bullets.
pub fn best_cover(
    anchors: &Anchors,
    level: &Level,
    mask: u32,
    [from, threat]: [Vec3; 2],
    radius: f32,
    is_taken: impl Fn(Vec3) -> bool,
) -> Option<CoverSpot> {
    let body = MotorDefinition::HUMAN;
    let spots = anchors
        .iter()
        .filter(|(.., anchor)| anchor.nearest(from).distance(from) <= radius)
        .filter_map(|(_, key, anchor)| {
            let out = anchor.normal() * anchor.standoff(body.radius, level, mask);
            let eye = Vec3::Y
                * body.eye_height(if anchor.height == CoverHeight::Low {
                    1.0
                } else {
                    0.0
                });
            // At the very end of a wall, half of the body would show.
            let inner = Anchor {
                width: (anchor.width - 2.0 * body.radius).max(0.0),
                links: Vec::new(),
                ..*anchor
            };
            let ends =
                [-1.0, 1.0].map(|side| inner.position + inner.right() * (side * inner.width * 0.5));
            let places =
                [inner.nearest(from), inner.position, ends[0], ends[1]].map(|place| place + out);
            let position = places.into_iter().find(|place| {
                let faces_threat = (threat - *place).dot(anchor.normal()) < 0.0;
                faces_threat
                    && !is_taken(*place)
                    && !level.is_line_clear(threat, *place + eye * 0.85, mask)
            })?;
            let can_fire =
                anchor.height == CoverHeight::Low || anchor.peek_left || anchor.peek_right;
            Some((
                position.distance(from) - if can_fire { 3.0 } else { 0.0 },
                CoverSpot {
                    anchor: key.clone(),
                    position,
                },
            ))
        });
    spots
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, spot)| spot)
}
