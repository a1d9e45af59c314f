//! What a thing rests on, and how it comes to rest on something else.

use flank_combat::{CLEARANCE, FLOOR_NORMAL};
use flank_core::Key;
use flank_world::{BodyId, EXTENT, Mount, Pose, Ray};
use glam::Vec3;

use super::Kernel;
use super::sweep::Sweep;
use crate::Support;

/// The height at which a thing that lies feels what comes at it. A lower lip passes under it.
const BELLY: f32 = 0.02;
/// A floor is looked for from this far above a thing.
const ABOVE: f32 = 0.05;
/// A floor that is this far below a thing still holds it.
const BELOW: f32 = 0.1;
/// A thing that never had a floor takes one that is this near.
const NEAR: f32 = 0.4;
const LONGEST_FALL: f32 = 1000.0;

/// The same pose, within what a save accepts.
#[doc(hidden)]
pub fn bounded(pose: Pose) -> Pose {
    Pose {
        position: pose
            .position
            .clamp(Vec3::splat(-EXTENT), Vec3::splat(EXTENT)),
        rotation: pose.rotation.normalize(),
    }
}

impl Kernel {
    /// Ties a pose to a body as that is now.
    #[doc(hidden)]
    pub fn support_on(&self, body: BodyId, pose: Pose) -> Option<Support> {
        Some(Support {
            body: self.level.key(body)?.clone(),
            body_pose: bounded(self.level.body(body)?.pose()),
            pose: Pose {
                position: bounded(pose).position,
                ..pose
            },
        })
    }

    /// Where a thing is now, unless its body is gone.
    #[doc(hidden)]
    pub fn carried(&self, support: &Support) -> Option<Pose> {
        let now = bounded(self.level.body(self.level.id(&support.body)?)?.pose());
        Some(if now == support.body_pose {
            support.pose
        } else {
            bounded(now.then(&support.offset()))
        })
    }

    /// The same tie as a mount, if a mover carries the body.
    #[doc(hidden)]
    pub fn mount_of(&self, support: &Support) -> Option<Mount> {
        let body = self.level.body(self.level.id(&support.body)?)?;
        let mount = body.definition().mount.as_ref()?;
        Some(Mount {
            mover: mount.mover.clone(),
            offset: bounded(mount.offset.then(&support.offset())),
        })
    }

    /// The place on the first floor under a point. A solid that the point is in is no floor.
    #[doc(hidden)]
    pub fn floor_under(&self, point: Vec3, depth: f32) -> Option<Support> {
        let ray = Ray::new(point + Vec3::Y * ABOVE, Vec3::NEG_Y);
        let reach = ABOVE + depth;
        let mask = self.settings.movement_mask;
        let mut floor = self.level.cast(&ray, reach, mask)?;
        if floor.distance == 0.0 {
            let around = floor.body;
            floor = self
                .level
                .cast_among(&ray, reach, mask, |body| body != around)
                .filter(|floor| floor.distance > 0.0)?;
        }
        self.support_on(floor.body, Pose::at(ray.at(floor.distance)))
    }

    /// The floor that a thing falls to, if its own is gone, or that it lies on without knowing.
    pub(super) fn new_floor(&self, position: Vec3, support: Option<&Support>) -> Option<Support> {
        let Some(support) = support else {
            return self.floor_under(position, NEAR);
        };
        let host = self.level.id(&support.body);
        let ray = Ray::new(position + Vec3::Y * ABOVE, Vec3::NEG_Y);
        let mask = self.settings.movement_mask;
        let holds = self
            .level
            .cast_among(&ray, ABOVE + BELOW, mask, |body| Some(body) == host);
        match holds {
            Some(_) => None,
            None => self.floor_under(position, LONGEST_FALL),
        }
    }

    /// Where a thing that lies loose on `host` ends this tick, if another body got in its way. A floor
    /// that comes up under it takes it over, and a wall pushes it along its own.
    #[doc(hidden)]
    pub fn scrape(&self, position: Vec3, host: Option<&Key>) -> Option<Support> {
        if self.riding.motions.is_empty() {
            return None;
        }
        let host = self.level.id(host?)?;
        let start = self
            .motion(host)
            .map_or(position, |motion| motion.back(position));
        let sweep = Sweep {
            from: start + Vec3::Y * BELLY,
            to: position + Vec3::Y * BELLY,
            tick: self.tick,
            mask: self.settings.movement_mask,
            ignored: Some(host),
        };
        let contact = self
            .sweep_point(&sweep)
            .filter(|hit| hit.share > 0.0)?
            .contact;
        if contact.normal.y >= FLOOR_NORMAL {
            return self.support_on(contact.body, Pose::at(contact.point));
        }
        if contact.normal.y <= -FLOOR_NORMAL {
            return None;
        }
        let away = contact.normal.with_y(0.0).normalize_or_zero();
        let pushed = (contact.point + away * CLEARANCE).with_y(sweep.to.y);
        // With another wall behind it, it stays, and the first one passes over it.
        let ray = Ray::new(sweep.to, (pushed - sweep.to).normalize_or(away));
        let is_other = |body| body != contact.body && body != host;
        let behind = self
            .level
            .cast_among(&ray, sweep.to.distance(pushed), sweep.mask, is_other);
        match behind {
            Some(_) => None,
            None => self.support_on(host, Pose::at(pushed.with_y(position.y))),
        }
    }
}
