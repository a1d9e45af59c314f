//! Finds the ledge ahead of an actor, and the way onto it or over it.

use glam::Vec3;

use super::{Probe, Stance};

/// The spacing of the rays that feel up a face, and of those that feel across a top, in metres.
const SPACING: f32 = 0.12;
/// How far the feet stay over the top.
const CLEARANCE: f32 = 0.03;
/// How far behind its face a top is felt for. A thinner wall has none.
const INSET: f32 = 0.015;
/// A face that leans back further than this is a slope, as the y of its normal.
const MOST_LEAN: f32 = 0.6;

/// What an actor can get onto or over.
#[derive(Clone, Copy, Debug)]
pub struct LedgeLimits {
    /// The highest top, as a height in the world.
    pub highest_top: f32,
    /// The lowest top, over the feet.
    pub least_height: f32,
    /// How far the face can be from the body.
    pub reach: f32,
    /// The widest angle between the heading and the way into the face.
    pub angle_degrees: f32,
    /// An obstacle that is no deeper is crossed, and not stood on.
    pub vault_depth: f32,
}

/// The way onto a ledge, or over an obstacle: straight up, and then straight across.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ledge {
    /// Where the feet are when they have risen.
    pub crest: Vec3,
    /// Where they are at the end.
    pub end: Vec3,
    /// Whether the end is beyond the obstacle, with nothing under it.
    pub is_crossed: bool,
    /// Whether there is room only for one who crouches.
    pub is_low: bool,
}

/// An upright surface.
struct Face {
    /// Level, and into the surface.
    inward: Vec3,
    /// From the actor's axis, along `inward`.
    distance: f32,
    /// Over the feet, where it was found.
    height: f32,
}

impl Probe<'_> {
    /// The ledge along a level heading, if the body has room all the way to its end.
    pub fn find_ledge(&mut self, feet: Vec3, heading: Vec3, limits: LedgeLimits) -> Option<Ledge> {
        let mut lowest = limits.least_height + CLEARANCE;
        // A face can have several tops, such as the sill of a window and the top of its wall.
        while let Some(face) = self.find_face(feet, heading, lowest, limits) {
            let (opening, distance) = self.find_opening(feet, &face, limits)?;
            let edge = feet + face.inward * distance;
            let above = edge + face.inward * INSET + Vec3::Y * opening;
            let top = self.floor_under(above, 2.0 * SPACING);
            let top = top.filter(|top| *top <= limits.highest_top + 1e-3);
            let ledge = top.and_then(|top| self.way_over(feet, edge.with_y(top), &face, limits));
            if ledge.is_some() {
                return ledge;
            }
            lowest = opening + SPACING;
        }
        None
    }

    /// The heights over the feet at which a face is felt, up to just over the highest top.
    fn heights(feet: Vec3, lowest: f32, limits: LedgeLimits) -> impl Iterator<Item = f32> {
        let highest = limits.highest_top - feet.y + SPACING + CLEARANCE;
        let heights = (0..=u8::MAX).map(move |step| lowest + f32::from(step) * SPACING);
        heights.take_while(move |height| *height <= highest)
    }

    fn find_face(
        &self,
        feet: Vec3,
        heading: Vec3,
        lowest: f32,
        limits: LedgeLimits,
    ) -> Option<Face> {
        let least_facing = libm::cosf(limits.angle_degrees.to_radians()) - 1e-4;
        let reach = self.motor.radius + limits.reach;
        Self::heights(feet, lowest, limits).find_map(|height| {
            let hit = self.cast(
                feet + Vec3::Y * height,
                heading,
                reach / least_facing.max(0.2),
            )?;
            let inward = -hit.normal.with_y(0.0).try_normalize()?;
            let facing = inward.dot(heading);
            let distance = hit.distance * facing;
            let is_face = !hit.from_inside && hit.normal.y < MOST_LEAN;
            (is_face && facing >= least_facing && distance <= reach).then_some(Face {
                inward,
                distance,
                height,
            })
        })
    }

    /// The first height over a face at which nothing is in the way, and how far away the face is just under that.
    fn find_opening(&self, feet: Vec3, face: &Face, limits: LedgeLimits) -> Option<(f32, f32)> {
        let mut distance = face.distance;
        for height in Self::heights(feet, face.height, limits) {
            match self.cast(feet + Vec3::Y * height, face.inward, distance + SPACING) {
                Some(hit) => distance = hit.distance,
                None => return Some((height, distance)),
            }
        }
        None
    }

    /// `edge` is the point of the top that is nearest to the actor.
    fn way_over(
        &mut self,
        feet: Vec3,
        edge: Vec3,
        face: &Face,
        limits: LedgeLimits,
    ) -> Option<Ledge> {
        let radius = self.motor.radius;
        let step = self.motor.step_height.max(SPACING);
        let floor_at =
            |depth: f32| self.floor_under(edge + face.inward * depth + Vec3::Y * step, 2.0 * step);
        let foothold = radius + CLEARANCE;
        let depths = (1..=u8::MAX).map(|count| f32::from(count) * SPACING);
        let far_side = depths
            .take_while(|depth| *depth <= limits.vault_depth.max(foothold) + SPACING)
            .find(|depth| floor_at(*depth).is_none());
        // On a top that slopes up, the body rests a little higher than the point under it.
        let landing = floor_at(foothold).map(|floor| floor + (floor - edge.y).max(0.0) * 0.5);
        let ends = [
            far_side.map(|depth| (depth + foothold, edge.y, true)),
            landing.map(|floor| (foothold, floor.max(edge.y), false)),
        ];
        ends.into_iter()
            .flatten()
            .find_map(|(depth, top, is_crossed)| {
                let crest = feet.with_y(top + CLEARANCE);
                let end = (edge + face.inward * depth).with_y(crest.y);
                let way = [feet + Vec3::Y * CLEARANCE, crest, end];
                let stance = [Stance::Standing, Stance::Crouched]
                    .into_iter()
                    .find(|stance| self.has_way(&way, *stance))?;
                Some(Ledge {
                    crest,
                    end,
                    is_crossed,
                    is_low: stance == Stance::Crouched,
                })
            })
    }
}
