//! A walker watches the next few metres of his path, since the level may have changed after he planned it.

use flank_world::Passage;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Footing, Paths, Walker};

/// How far ahead he looks, in metres. A runner can stop within that.
const AHEAD: f32 = 2.5;
/// How often he plans again for what he sees, on the way to one goal. This keeps him from wavering for ever.
const DOUBTS: u8 = 40;
/// Two doubts are this many metres apart. In one place, new plans would hide from him that he gets nowhere.
const APART: f32 = 1.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Lookout {
    doubts: u8,
    /// Where he had the latest.
    place: Option<Vec3>,
    /// The corner of a fresh path to which the way only looks cut, as it can on rough ground.
    trusted: Option<Vec3>,
}

impl Walker {
    /// Says whether he should plan again.
    pub(super) fn look_ahead(&mut self, feet: Vec3, paths: &Paths) -> bool {
        // A crowd keeps to the mesh, so it falls into nothing.
        let has_doubts = !paths.is_crowd
            && paths.support == Footing::Ground
            && !self.recovery.is_near(feet, &paths.ways)
            && self.lookout.doubts < DOUBTS
            && (self.lookout.place).is_none_or(|place| place.distance(feet) > APART)
            && self.corners.last() != self.lookout.trusted.as_ref()
            && self.is_way_cut(feet, paths);
        if has_doubts {
            self.lookout.doubts += 1;
            self.lookout.place = Some(feet);
        }
        has_doubts
    }

    /// Call it when a doubt has led to a new path.
    pub(super) fn trust_path(&mut self, feet: Vec3, paths: &Paths) {
        let corner = self.corners.last().copied();
        self.lookout.trusted = corner.filter(|_| self.is_way_cut(feet, paths));
    }

    fn is_way_cut(&self, feet: Vec3, paths: &Paths) -> bool {
        let Some(&corner) = self.corners.last().filter(|_| self.passage(0).is_none()) else {
            return false;
        };
        let ahead = feet.move_towards(corner, AHEAD);
        let is_link_gone = ahead == corner
            && self.passage(1) == Some(Passage::Leap)
            && matches!(self.corners[..], [.., next, _] if !paths.ways.has_leap_to(next));
        is_link_gone || paths.ways.is_cut(feet, ahead)
    }
}
