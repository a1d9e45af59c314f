//! Tells navigation of doors, lifts, links and areas.

use flank_world::{Carried, Doorway, Lift, LiftState, MoverMode, Pose};

use crate::{Fixture, Kernel};

/// A lift that is this near to its end, in metres, can be stepped on and off.
const DOCKED: f32 = 0.15;
/// A lift that waits less than this many seconds leaves no time to step on or off.
const SHORTEST_STOP: f32 = 0.2;

impl Kernel {
    /// A door that can be opened is baked open, and a manual mover at the end that it is sent to.
    /// What goes to and fro is ridden, and what spins is left out.
    #[doc(hidden)]
    pub fn refresh_ways(&mut self) {
        self.level.settle();
        let super::Pathfinding {
            navigation,
            features,
            ..
        } = &mut self.paths;
        features.clear();
        features.mask = self.settings.movement_mask;
        navigation.doorways.clear();
        navigation.lifts.clear();
        let mask = features.mask;
        for (id, body) in self.level.mounted().filter(|(_, body)| body.is_in(mask)) {
            let mount = body.definition().mount.as_ref();
            let Some((mount, mover)) =
                mount.and_then(|mount| Some((mount, self.movers.find(&mount.mover)?)))
            else {
                continue;
            };
            let definition = &*mover.definition;
            let now = mover.now;
            let parent = definition
                .parent
                .as_ref()
                .and_then(|key| self.movers.find(key));
            let base = parent.map_or(Pose::default(), |parent| parent.pose());
            let pose_at = |outward| {
                base.then(&now.at_end(outward).pose(definition))
                    .then(&mount.offset)
            };
            let opens = definition.mode == MoverMode::Door && !now.is_locked(definition);
            if matches!(definition.mode, MoverMode::Door | MoverMode::Manual) {
                let pose = pose_at(opens || now.is_outward());
                features.carried.push(Carried {
                    body: id,
                    pose,
                    bounds: body.bounds_at(&pose),
                });
            } else if definition.mode == MoverMode::PingPong
                && parent.is_none()
                && definition.wait_seconds >= SHORTEST_STOP
                && definition.travel != glam::Vec3::ZERO
            {
                let round_seconds = 2.0 * (definition.travel_seconds + definition.wait_seconds);
                features.lifts.push(Lift {
                    mover: mount.mover.digest(),
                    body: id,
                    ends: [false, true].map(pose_at),
                    seconds: definition.travel_seconds + round_seconds * 0.5,
                });
                let left = (f32::from(now.is_outward()) - now.progress()).abs()
                    * definition.travel.length();
                navigation.lifts.push(LiftState {
                    mover: mount.mover.digest(),
                    progress: now.progress(),
                    stop: (left <= DOCKED).then_some(now.is_outward()),
                    round_seconds,
                });
            }
            let place = || self.movers.0.place(self.movers.0.id(&mount.mover)?);
            if opens && let Some(mover) = place() {
                navigation.doorways.push(Doorway {
                    bounds: body.bounds_at(&pose_at(false)),
                    mover,
                    is_open: now.progress() > 0.85,
                    is_wanted: false,
                });
            }
        }
        for fixture in self.fixtures.path_features() {
            match fixture {
                Fixture::PathArea(area) => features.areas.push(area.clone()),
                other => other.add_links(&mut features.links),
            }
        }
        navigation.follow(&mut self.level);
        navigation.set_features(features);
    }

    /// Refreshes the ways once for all who walk in the [stage of decisions](crate::Stage::Decisions) and the one after it.
    /// The doors that they want then open when both are over.
    #[doc(hidden)]
    pub fn begin_decisions(&mut self) {
        if !std::mem::replace(&mut self.paths.is_deciding, true) {
            self.refresh_ways();
        }
    }

    pub(in crate::kernel) fn end_decisions(&mut self) {
        if std::mem::take(&mut self.paths.is_deciding) {
            self.open_doors();
        }
    }

    /// Opens the doors that walkers have come up to.
    #[doc(hidden)]
    pub fn open_doors(&mut self) {
        let doorways = self.paths.navigation.doorways.iter();
        for doorway in doorways.filter(|doorway| doorway.is_wanted) {
            let (.., mover) = self.movers.0.at_mut(doorway.mover);
            mover.now.hold_open(&mover.definition);
        }
    }
}
