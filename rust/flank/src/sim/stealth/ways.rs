//! Keeps the navigation mesh in step with the level and its doors.

use flank_world::{Carried, Doorway, MoverMode, Pose, check_point};
use glam::Vec3;

use super::Sim;
use crate::Invalid;

impl Sim {
    /// A door that can be opened is baked open, and any other mover at the end that it is sent to.
    /// What never stops is left out.
    pub(in crate::sim) fn refresh_ways(&mut self) {
        self.level.settle();
        let (carried, navigation, mask) = (
            &mut self.scratch.stealth.carried,
            &mut self.stealth.navigation,
            self.settings.movement_mask,
        );
        carried.clear();
        navigation.doorways.clear();
        for (id, body) in self.level.mounted().filter(|(_, body)| body.is_in(mask)) {
            let Some((mount, mover_id)) = body
                .definition()
                .mount
                .as_ref()
                .and_then(|mount| Some((mount, self.movers.0.id(&mount.mover)?)))
            else {
                continue;
            };
            let Some(mover) = self.movers.0.get(mover_id) else {
                continue;
            };
            let (definition, now) = (&*mover.definition, mover.now);
            let parent = definition
                .parent
                .as_ref()
                .and_then(|key| self.movers.find(key))
                .map_or(Pose::default(), |parent| parent.pose());
            let pose_at = |outward| {
                parent
                    .then(&now.at_end(outward).pose(definition))
                    .then(&mount.offset)
            };
            let opens = definition.mode == MoverMode::Door && !now.is_locked(definition);
            if matches!(definition.mode, MoverMode::Door | MoverMode::Manual) {
                let pose = pose_at(opens || now.is_outward());
                carried.push(Carried {
                    body: id,
                    pose,
                    bounds: body.bounds_at(&pose),
                });
            }
            if opens && let Some(mover) = self.movers.0.place(mover_id) {
                navigation.doorways.push(Doorway {
                    bounds: body.bounds_at(&pose_at(false)),
                    mover,
                    is_open: now.progress() > 0.85,
                    is_wanted: false,
                });
            }
        }
        navigation.refresh(&mut self.level, mask, carried);
    }

    pub(in crate::sim) fn open_doors(&mut self) {
        for doorway in self
            .stealth
            .navigation
            .doorways
            .iter()
            .filter(|doorway| doorway.is_wanted)
        {
            let (.., mover) = self.movers.0.at_mut(doorway.mover);
            mover.now.hold_open(&mover.definition);
        }
    }

    /// The corners of a walk, up to the closest place to `to`. `None` when there is no way.
    ///
    /// It bakes the part of the navigation mesh that it needs, which is no change of state.
    pub fn find_path(&mut self, from: Vec3, to: Vec3) -> Result<Option<Vec<Vec3>>, Invalid> {
        check_point("from", from).and(check_point("to", to))?;
        self.refresh_ways();
        let mut corners = Vec::new();
        Ok(self
            .stealth
            .navigation
            .within(&self.level)
            .find(from, to, &mut corners)
            .then_some(corners))
    }

    /// The closest place to stand, within 2 m to the side and 3 m below.
    pub fn nearest_floor(&mut self, point: Vec3) -> Option<Vec3> {
        check_point("point", point).ok()?;
        self.refresh_ways();
        self.stealth
            .navigation
            .within(&self.level)
            .nearest(point, 2.0, 3.0)
    }

    /// The rectangles of the navigation mesh within about 20 m of a point, for drawing.
    pub fn navigation_outlines(&mut self, around: Vec3, visit: impl FnMut([Vec3; 4])) {
        if check_point("around", around).is_ok() {
            self.refresh_ways();
            self.stealth
                .navigation
                .within(&self.level)
                .outlines(around, visit);
        }
    }
}
