//! Puts the feet on ground that is not level.

use flank::{Kernel, Pose, Quat, Vec3};

use super::body::{Bent, Body};
use super::limbs::Limb;

pub const LEGS: [[&str; 3]; 2] = [
    ["LeftUpperLeg", "LeftLowerLeg", "LeftFoot"],
    ["RightUpperLeg", "RightLowerLeg", "RightFoot"],
];
/// Ground is looked for this far above and below the actor's origin, in metres.
const RANGE: f32 = 0.45;
/// Baked hitboxes do not sink with the hips, so those sink no further than this, in metres.
const MOST_SINK: f32 = 0.08;
/// A foot that rests over ground this much lower is drawn in under the body, where the ground is higher. In metres.
const DRAW_IN: std::ops::Range<f32> = 0.04..0.16;
const MOST_DRAWN_IN: f32 = 0.8;
/// How quickly a foot follows a step in the ground, in metres a second, and how quickly it tilts, per second.
const SPEED: f32 = 3.0;
const TILT_RATE: f32 = 20.0;
/// The upward part of the normal of the steepest face that a sole lies on.
const STEEPEST: f32 = 0.6;

/// The level around an actor.
pub struct Ground<'a> {
    pub sim: &'a Kernel,
    pub actor: Pose,
}

impl Ground<'_> {
    /// The height and the normal of the ground under a point, all in the actor's space.
    fn under(&self, point: Vec3) -> Option<(f32, Vec3)> {
        let [from, to] = [RANGE, -RANGE].map(|height| self.actor.to_world(point.with_y(height)));
        let hit = (self.sim).cast_ray(from, to, self.sim.settings().movement_mask)?;
        let normal = self.actor.rotation.conjugate() * hit.normal;
        let height = self.actor.to_local(hit.position).y;
        // A ray that starts inside a wall hits it at once.
        (normal.y > STEEPEST && height < RANGE - 1e-3).then_some((height, normal))
    }

    /// `stillness` is 1 at rest and 0 on the move, when a stride must keep its length.
    fn foothold(&self, ankle: Vec3, stillness: f32) -> Option<Foothold> {
        let (height, normal) = self.under(ankle)?;
        let depth = (-height - DRAW_IN.start) / (DRAW_IN.end - DRAW_IN.start);
        let share = depth.clamp(0.0, 1.0) * MOST_DRAWN_IN * stillness;
        // The feet keep a part of the gap between them.
        let inward = ankle * Vec3::new(-0.5, 0.0, -1.0) * share;
        let (height, normal) = match share > 0.0 {
            true => self.under(ankle + inward)?,
            false => (height, normal),
        };
        Some(Foothold {
            offset: inward.with_y(height),
            tilt: Quat::from_rotation_arc(Vec3::Y, normal),
        })
    }
}

/// How a foot differs from where its clip puts it on level ground.
#[derive(Clone, Copy, Default)]
struct Foothold {
    offset: Vec3,
    tilt: Quat,
}

impl Foothold {
    fn is_level(&self) -> bool {
        // The motor hovers a few millimetres over any floor.
        self.offset.length() < 0.012 && self.tilt.w > 0.9999
    }
}

#[derive(Clone, Copy, Default)]
pub struct Feet([Foothold; 2]);

impl Feet {
    /// With no ground to stand on, the feet go back to their clip.
    pub fn plant(
        &mut self,
        body: &mut Body,
        ground: Option<&Ground>,
        stillness: f32,
        seconds: f32,
        bent: &mut Bent,
    ) {
        for (foot, [.., name]) in self.0.iter_mut().zip(LEGS) {
            let wanted = ground
                .and_then(|ground| ground.foothold(body.place(name)?, stillness))
                .unwrap_or_default();
            foot.offset = foot.offset.move_towards(wanted.offset, SPEED * seconds);
            foot.tilt = (foot.tilt).slerp(wanted.tilt, (TILT_RATE * seconds).min(1.0));
        }
        if self.0.iter().all(Foothold::is_level) {
            return;
        }
        let [Some(left), Some(right)] = LEGS.map(|names| Limb::of(body, names)) else {
            return;
        };
        let legs = [(left, self.0[0]), (right, self.0[1])].map(|(leg, foot)| {
            let target = Pose {
                position: leg.end().position + foot.offset,
                rotation: foot.tilt * leg.end().rotation,
            };
            (leg, target)
        });
        let gaps = legs.iter().map(|(leg, target)| leg.pull(target.position).y);
        let sink = Vec3::NEG_Y * gaps.fold(0.0, f32::max).min(MOST_SINK);
        body.shift_hips(sink, bent);
        for (mut leg, target) in legs {
            leg.shift(sink);
            leg.place(body, target, bent);
        }
    }
}
