//! A point that travels for a tick, against bodies that may travel too.

use flank_combat::{CLEARANCE, Contact};
use flank_world::{BodyId, Bounds, Pose, Ray};
use glam::Vec3;

use super::Kernel;
use super::motion::Motion;
use super::support::bounded;

/// A point that moves less than this against a body, in metres, keeps its place on it.
const STILL: f32 = 1e-5;

/// The way of a point through one tick.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub from: Vec3,
    pub to: Vec3,
    /// If it is not the latest one, bodies are taken to keep their latest motion.
    pub tick: u64,
    pub mask: u32,
    pub ignored: Option<BodyId>,
}

/// What a point met.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct SweepHit {
    /// Where that part of the body is at the end of the tick.
    pub contact: Contact,
    /// The body's pose at the end of the tick.
    pub body_pose: Pose,
    /// Of the surface.
    pub velocity: Vec3,
    /// How much of the tick had passed, from 0 to 1. It is 0 for a start inside a solid.
    pub share: f32,
}

fn line(from: Vec3, to: Vec3) -> (Ray, f32) {
    (
        Ray::new(from, (to - from).normalize_or(Vec3::NEG_Y)),
        from.distance(to),
    )
}

impl Kernel {
    /// The first thing that a point meets. Each body that moved is swept in its own frame.
    pub(super) fn sweep_point(&self, sweep: &Sweep) -> Option<SweepHit> {
        let ticks = sweep.tick.wrapping_sub(self.riding.motion_tick) as i64;
        let region = Bounds {
            min: sweep.from.min(sweep.to),
            max: sweep.from.max(sweep.to),
        }
        .grown(CLEARANCE);
        let motions = self.riding.motions.iter();
        let moving = motions
            .filter(|motion| Some(motion.body) != sweep.ignored)
            .filter(|motion| ticks != 0 || motion.region.overlaps(&region))
            .filter_map(|motion| self.sweep_moving(sweep, &motion.continued(ticks)));
        // Ids differ after a load, so keys break ties.
        moving
            .chain(self.sweep_still(sweep))
            .min_by_key(|hit| (hit.share.to_bits(), self.level.key(hit.contact.body)))
    }

    fn sweep_still(&self, sweep: &Sweep) -> Option<SweepHit> {
        let (ray, length) = line(sweep.from, sweep.to);
        if length == 0.0 {
            return None;
        }
        let is_still = |body| Some(body) != sweep.ignored && self.motion(body).is_none();
        let hit = self.level.cast_among(&ray, length, sweep.mask, is_still)?;
        Some(SweepHit {
            contact: Contact {
                point: ray.at(hit.distance),
                normal: hit.normal,
                body: hit.body,
            },
            body_pose: bounded(self.level.body(hit.body)?.pose()),
            velocity: Vec3::ZERO,
            share: hit.distance.abs() / length,
        })
    }

    fn sweep_moving(&self, sweep: &Sweep, motion: &Motion) -> Option<SweepHit> {
        let body = self.level.body(motion.body)?;
        // The level has the body where it is now, so both ends are brought there.
        let now = body.pose();
        let from = now.to_world(motion.before.to_local(sweep.from));
        let to = now.to_world(motion.after.to_local(sweep.to));
        let region = Bounds {
            min: from.min(to),
            max: from.max(to),
        };
        if !body.bounds().grown(CLEARANCE).overlaps(&region) || from.distance(to) < STILL {
            return None;
        }
        let (ray, length) = line(from, to);
        let hit = self
            .level
            .cast_among(&ray, length, sweep.mask, |id| id == motion.body)?;
        let point = motion.after.to_world(now.to_local(ray.at(hit.distance)));
        let turn = motion.after.rotation * now.rotation.conjugate();
        Some(SweepHit {
            contact: Contact {
                point,
                normal: (turn * hit.normal).normalize_or(Vec3::Y),
                body: motion.body,
            },
            body_pose: bounded(motion.after),
            velocity: motion.velocity(point, self.settings.tick_rate.dt()),
            share: hit.distance.abs() / length,
        })
    }

    /// What a thrown thing meets between two points in a tick.
    #[doc(hidden)]
    pub fn sweep_throw(&self, from: Vec3, to: Vec3, tick: u64) -> Option<SweepHit> {
        let sweep = Sweep {
            from,
            to,
            tick,
            mask: self.settings.bullet_mask,
            ignored: None,
        };
        let first = self.sweep_point(&sweep)?;
        if self.riding.motions.is_empty() {
            return Some(first);
        }
        // It waits at the surface for the rest of the tick, and another body can pass that place meanwhile.
        let second = self.sweep_point(&Sweep {
            to: first.contact.point + first.contact.normal * CLEARANCE,
            ignored: Some(first.contact.body),
            ..sweep
        });
        let is_overtaken =
            |second: &SweepHit| second.share > 0.0 && second.velocity != first.velocity;
        second.filter(is_overtaken).or(Some(first))
    }

    /// The line that a round has to be traced along in this tick. Near a body that moved, that is the
    /// line as the body sees it, so that the body neither passes over the round nor hits it from behind.
    #[doc(hidden)]
    pub fn stretch_among_motions(&self, ray: Ray, length: f32) -> (Ray, f32) {
        if self.riding.motions.is_empty() {
            return (ray, length);
        }
        let sweep = Sweep {
            from: ray.at(0.0),
            to: ray.at(length),
            tick: self.tick,
            mask: self.settings.bullet_mask,
            ignored: None,
        };
        let seems_hit = || Some(self.level.cast(&ray, length, sweep.mask)?.body);
        let body = self.sweep_point(&sweep).map(|hit| hit.contact.body);
        let motion = body
            .and_then(|body| self.motion(body))
            .or_else(|| self.motion(seems_hit()?));
        motion.map_or((ray, length), |motion| {
            line(motion.forward(sweep.from), sweep.to)
        })
    }
}
