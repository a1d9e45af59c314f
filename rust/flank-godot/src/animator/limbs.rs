//! Inverse kinematics for an arm or a leg.

use flank::{Pose, Quat, Vec3};

use super::body::{Bent, Body};

/// A limb is never quite straight, so that its middle joint knows which way it bends.
const STRETCH: f32 = 0.995;

/// Three bones, from the shoulder to the hand or from the hip to the foot, as they are posed in the actor's space.
pub struct Limb {
    bones: [i32; 3],
    poses: [Pose; 3],
}

impl Limb {
    pub fn of(body: &Body, names: [&str; 3]) -> Option<Self> {
        let [top, middle, end] = names.map(|name| body.find(name));
        let bones = [top?, middle?, end?];
        Some(Self {
            bones,
            poses: bones.map(|bone| body.pose(bone)),
        })
    }

    /// The shoulder or the hip.
    pub fn top(&self) -> Vec3 {
        self.poses[0].position
    }

    /// The hand or the foot.
    pub fn end(&self) -> Pose {
        self.poses[2]
    }

    fn lengths(&self) -> [f32; 2] {
        let [top, middle, end] = self.poses.map(|pose| pose.position);
        [top.distance(middle), middle.distance(end)]
    }

    pub fn reach(&self) -> f32 {
        self.lengths().iter().sum::<f32>() * STRETCH
    }

    /// The shortest move that brings a point within its reach.
    pub fn pull(&self, point: Vec3) -> Vec3 {
        let offset = point - self.top();
        offset.clamp_length_max(self.reach()) - offset
    }

    /// Notes that the bone which it hangs from has moved.
    pub fn shift(&mut self, offset: Vec3) {
        for pose in &mut self.poses {
            pose.position += offset;
        }
    }

    /// Gives its end the target's rotation, and brings it as near to the target's position as it can.
    pub fn place(&self, body: &mut Body, target: Pose, bent: &mut Bent) {
        let Some([upper, lower]) = self.swings(target.position) else {
            return;
        };
        let end = target.rotation * self.end().rotation.conjugate();
        let turns = [upper, upper.conjugate() * lower, lower.conjugate() * end];
        for ((bone, pose), turn) in self.bones.into_iter().zip(self.poses).zip(turns) {
            body.turn_locally(bone, pose.rotation.conjugate() * turn * pose.rotation, bent);
        }
    }

    /// How its upper and its lower half turn in the actor's space. The middle joint stays on the side that the clip gave it.
    fn swings(&self, target: Vec3) -> Option<[Quat; 2]> {
        let [top, middle, end] = self.poses.map(|pose| pose.position);
        let [upper, lower] = self.lengths();
        let line = (target - top).try_normalize()?;
        let span = (top.distance(target).min(self.reach())).max((upper - lower).abs() + 1e-3);
        let swing = Quat::from_rotation_arc((end - top).try_normalize()?, line);
        let swung = swing * (middle - top);
        let side = swung
            .reject_from_normalized(line)
            .normalize_or(line.any_orthonormal_vector());
        let along = (span * span + upper * upper - lower * lower) / (2.0 * span);
        let joint = line * along + side * (upper * upper - along * along).max(0.0).sqrt();
        let first = arc(swung, joint)? * swing;
        let second = arc(first * (end - middle), line * span - joint)? * first;
        Some([first, second])
    }
}

fn arc(from: Vec3, to: Vec3) -> Option<Quat> {
    Some(Quat::from_rotation_arc(
        from.try_normalize()?,
        to.try_normalize()?,
    ))
}
