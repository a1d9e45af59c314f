//! Which bodies moved in a tick, and how.

use flank_core::Key;
use flank_world::{BodyId, Bounds, Pose, Ray};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{ENTITIES, Kernel};
use crate::Actor;

/// A body that goes faster, in metres a second, was teleported. It sweeps nothing on its way.
const TOP_SPEED: f32 = 100.0;
/// So was one that turned by more than 60 degrees in a tick. This is the cosine of half of that.
const SHARPEST_TURN: f32 = 0.866;
/// How many ticks a motion is continued, to the past or the future, before the body is taken to stand.
const LONGEST_GUESS: i64 = 256;

/// A body that was moved since the last tick.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Placement {
    pub body: Key,
    /// Where the last tick left it.
    pub from: Pose,
}

/// A body's travel in one tick.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub body: BodyId,
    pub before: Pose,
    pub after: Pose,
    /// Holds the body all through the tick in which it was seen to move.
    pub region: Bounds,
}

fn inverse(pose: &Pose) -> Pose {
    Pose {
        position: pose.to_local(Vec3::ZERO),
        rotation: pose.rotation.conjugate(),
    }
}

impl Motion {
    fn starting(body: BodyId, pose: Pose) -> Self {
        Self {
            body,
            before: pose,
            after: pose,
            region: Bounds::EMPTY,
        }
    }

    /// Where a point of the body ends the tick.
    pub fn forward(&self, point: Vec3) -> Vec3 {
        self.after.to_world(self.before.to_local(point))
    }

    /// Where a point of the body began the tick.
    pub fn back(&self, point: Vec3) -> Vec3 {
        self.before.to_world(self.after.to_local(point))
    }

    /// Of the point of the body that ends the tick at `point`.
    pub fn velocity(&self, point: Vec3, dt: f32) -> Vec3 {
        ((point - self.back(point)) / dt).clamp_length_max(TOP_SPEED)
    }

    /// The motion some ticks later or earlier, if the body keeps its speed and its rate of turn.
    pub fn continued(&self, ticks: i64) -> Self {
        if ticks == 0 {
            return *self;
        }
        let mut step = self.after.then(&inverse(&self.before));
        if ticks < 0 {
            step = inverse(&step);
        }
        let mut total = Pose::default();
        let mut count = ticks.clamp(-LONGEST_GUESS, LONGEST_GUESS).abs();
        while count > 0 {
            step.rotation = step.rotation.normalize();
            if count % 2 == 1 {
                total = total.then(&step);
            }
            step = step.then(&step);
            count /= 2;
        }
        Self {
            before: total.then(&self.before),
            after: total.then(&self.after),
            ..*self
        }
    }
}

impl Kernel {
    /// Moves a body, so that the next tick knows where it came from.
    #[doc(hidden)]
    pub fn place_body(&mut self, id: BodyId, pose: Pose) {
        self.note_placement(id, pose);
        self.level.place(id, pose);
    }

    fn note_placement(&mut self, id: BodyId, to: Pose) {
        let Some((key, body)) = self.level.key(id).zip(self.level.body(id)) else {
            return;
        };
        let placed = &mut self.riding.placed;
        if body.pose() != to
            && placed.len() < ENTITIES
            && let Err(at) = placed.binary_search_by(|row| row.body.cmp(key))
        {
            let placement = Placement {
                body: key.clone(),
                from: body.pose(),
            };
            placed.insert(at, placement);
        }
    }

    /// Brings bodies to their movers after a mover's path was moved, which counts as travel.
    pub(in crate::kernel) fn shift_movers(&mut self) {
        self.movers.update_poses();
        let shifted = self.level.mounted().filter_map(|(id, body)| {
            let pose = self.movers.carry(body.definition().mount.as_ref()?)?;
            (pose != body.pose()).then_some((id, pose))
        });
        for (id, pose) in shifted.collect::<Vec<_>>() {
            self.note_placement(id, pose);
        }
        self.place_movers();
    }

    pub(super) fn begin_motions(&mut self) {
        let mounted = self
            .level
            .mounted()
            .map(|(id, body)| Motion::starting(id, body.pose()));
        self.riding.motion_tick = self.tick;
        self.riding.motions.clear();
        self.riding.motions.extend(mounted);
    }

    pub(super) fn end_motions(&mut self) {
        let motions = &mut self.riding.motions;
        let mounted = motions.len();
        if !self.riding.placed.is_empty() {
            motions.sort_unstable_by_key(|motion| motion.body);
            self.level.settle();
        }
        for Placement { body, from } in self.riding.placed.drain(..) {
            let Some(body) = self.level.id(&body) else {
                continue;
            };
            match motions[..mounted].binary_search_by_key(&body, |motion| motion.body) {
                Ok(at) => motions[at].before = from,
                Err(_) => motions.push(Motion::starting(body, from)),
            }
        }
        let longest = TOP_SPEED * self.settings.tick_rate.dt();
        motions.retain_mut(|motion| {
            let before = motion.before;
            let body = self.level.body(motion.body);
            let Some(body) = body.filter(|body| body.pose() != before) else {
                return false;
            };
            let after = body.pose();
            motion.after = after;
            motion.region = body.bounds().union(body.bounds_at(&before));
            after.position.distance(before.position) <= longest
                && after.rotation.dot(before.rotation).abs() >= SHARPEST_TURN
        });
        motions.sort_unstable_by_key(|motion| motion.body);
    }

    /// How a body moved in the latest tick, if it did.
    pub(super) fn motion(&self, body: BodyId) -> Option<&Motion> {
        let motions = &self.riding.motions;
        let at = motions.binary_search_by_key(&body, |motion| motion.body);
        motions.get(at.ok()?)
    }

    /// The velocity of a point of a body in the latest tick.
    #[doc(hidden)]
    pub fn velocity_on(&self, body: Option<&Key>, point: Vec3) -> Vec3 {
        body.and_then(|key| self.motion(self.level.id(key)?))
            .map_or(Vec3::ZERO, |motion| {
                motion.velocity(point, self.settings.tick_rate.dt())
            })
    }

    /// The velocity of the floor that an actor stands on, or has jumped from.
    #[doc(hidden)]
    pub fn floor_velocity(&self, actor: &Actor) -> Vec3 {
        const KNEE: f32 = 0.3;
        if self.riding.motions.is_empty() {
            return Vec3::ZERO;
        }
        let depth = if actor.is_on_floor() { 0.4 } else { 2.0 };
        let ray = Ray::new(actor.position() + Vec3::Y * KNEE, Vec3::NEG_Y);
        let floor = self
            .level
            .cast(&ray, KNEE + depth, self.settings.movement_mask);
        self.velocity_on(
            floor.and_then(|floor| self.level.key(floor.body)),
            actor.position(),
        )
    }

    /// Where the floor has taken a point that lay on it when this tick began.
    #[doc(hidden)]
    pub fn ride_floor(&self, point: Vec3) -> Vec3 {
        const MARGIN: f32 = 0.15;
        let under = |motion: &&Motion| {
            let ray = Ray::new(motion.forward(point) + Vec3::Y * MARGIN, Vec3::NEG_Y);
            let mask = self.settings.movement_mask;
            self.level
                .cast(&ray, 2.0 * MARGIN, mask)
                .is_some_and(|floor| floor.body == motion.body)
        };
        let floors = self.riding.motions.iter().filter(under);
        floors
            .min_by_key(|motion| self.level.key(motion.body))
            .map_or(point, |motion| motion.forward(point))
    }

    /// Where something at a pose on a body was from 0 to 1 tick ago.
    #[doc(hidden)]
    pub fn pose_before(&self, pose: Pose, body: Option<&Key>, ticks: f32) -> Pose {
        let body = body.filter(|_| ticks > 0.0);
        let Some(motion) = body.and_then(|key| self.motion(self.level.id(key)?)) else {
            return pose;
        };
        let before = motion.before.then(&inverse(&motion.after).then(&pose));
        Pose {
            position: pose.position.lerp(before.position, ticks.min(1.0)),
            rotation: pose.rotation.lerp(before.rotation, ticks.min(1.0)),
        }
    }
}
