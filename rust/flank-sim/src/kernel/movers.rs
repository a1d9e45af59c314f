//! Steps the movers, and keeps them from crushing anyone.

use flank_core::{Checked, Key, Keyed};
use flank_world::{Mount, Mover, MoverDefinition, Pose};
use serde::{Deserialize, Serialize};

use super::Kernel;
use crate::Event;
use crate::actor::Ground;

/// How many movers can ride on each other. It also ends a cycle.
const DEPTH: usize = 16;

slotmap::new_key_type! {
    #[doc(hidden)]
    pub struct MoverId;
}

/// A lift, a door or a platform.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MoverState {
    #[doc(hidden)]
    pub definition: Checked<MoverDefinition>,
    #[doc(hidden)]
    pub now: Mover,
    /// The tick before, which drawing blends from and a blocked mover returns to.
    before: Mover,
    #[serde(skip)]
    pose: Pose,
    #[serde(skip)]
    arrived: bool,
    #[serde(skip)]
    blocked: bool,
    /// On a client, how far from its place it is drawn while a correction fades. Its position and its rotation count apart.
    #[serde(skip)]
    pub(crate) smoothing: Pose,
}

impl MoverState {
    pub(super) fn new(definition: Checked<MoverDefinition>) -> Self {
        Self {
            definition,
            now: Mover::default(),
            before: Mover::default(),
            pose: Pose::default(),
            arrived: false,
            blocked: false,
            smoothing: Pose::default(),
        }
    }

    /// Where it is in the world.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Where it was from 0 to 1 tick ago, in the space of its origin.
    #[doc(hidden)]
    pub fn local_pose_before(&self, ticks: f32) -> Pose {
        let now = self.now.pose(&self.definition);
        let before = self.before.pose(&self.definition);
        let share = ticks.clamp(0.0, 1.0);
        Pose {
            position: now.position + (before.position - now.position) * share,
            rotation: now.rotation.lerp(before.rotation, share),
        }
    }

    /// [`MoverState::local_pose_before`], for drawing. On a client this hides the jump of a correction.
    #[doc(hidden)]
    pub fn local_pose_on_screen(&self, ticks: f32) -> Pose {
        let pose = self.local_pose_before(ticks);
        if self.smoothing == Pose::default() {
            return pose;
        }
        Pose {
            position: pose.position + self.smoothing.position,
            rotation: self.smoothing.rotation * pose.rotation,
        }
    }

    /// Whether it moved in the latest tick.
    pub(crate) fn is_moving(&self) -> bool {
        self.now.progress() != self.before.progress()
    }

    /// From 0 at the near end to 1 at the far end. For a spinning mover, the share of a full turn.
    pub fn progress(&self) -> f32 {
        self.now.progress()
    }

    /// Whether it is a door that only the game can open.
    pub fn is_locked(&self) -> bool {
        self.now.is_locked(&self.definition)
    }
}

#[derive(Clone, Default)]
#[doc(hidden)]
pub struct Movers(pub Keyed<MoverId, MoverState>);

impl Movers {
    pub fn find(&self, key: &Key) -> Option<&MoverState> {
        self.0.get(self.0.id(key)?)
    }

    /// Where something that is fixed to a mover is.
    pub fn carry(&self, mount: &Mount) -> Option<Pose> {
        Some(self.find(&mount.mover)?.pose.then(&mount.offset))
    }

    fn parent(&self, id: MoverId) -> Option<MoverId> {
        self.0.id(self.0.get(id)?.definition.parent.as_ref()?)
    }

    pub(super) fn update_poses(&mut self) {
        for place in 0..self.0.ids().len() {
            let chain =
                std::iter::successors(Some(self.0.ids()[place]), |id| self.parent(*id)).take(DEPTH);
            let poses = chain
                .filter_map(|id| self.0.get(id))
                .map(|mover| mover.now.pose(&mover.definition));
            self.0.at_mut(place).2.pose = poses
                .reduce(|inner, outer| outer.then(&inner))
                .unwrap_or_default();
        }
    }

    /// Marks a mover and those that carry it.
    fn block(&mut self, key: &Key) {
        let mut next = self.0.id(key);
        while let Some(id) = next {
            let is_new = self
                .0
                .get_mut(id)
                .is_some_and(|mover| !std::mem::replace(&mut mover.blocked, true));
            next = self.parent(id).filter(|_| is_new);
        }
    }
}

impl Kernel {
    /// Puts a mover as far along its own path as `snapshot` was along its.
    #[doc(hidden)]
    pub fn restore_mover(&mut self, key: &Key, snapshot: &MoverState) {
        if let Some(mover) = self
            .movers
            .0
            .id(key)
            .and_then(|id| self.movers.0.get_mut(id))
        {
            (mover.now, mover.before) = (snapshot.now, snapshot.before);
            self.place_movers();
        }
    }

    /// Brings the bodies and fixtures that movers carry to where the movers are.
    #[doc(hidden)]
    pub fn place_movers(&mut self) {
        self.movers.update_poses();
        self.level
            .place_mounted(|key| self.movers.find(key).map(MoverState::pose));
        self.place_mounted_fixtures();
    }

    pub(super) fn step_movers(&mut self) {
        if self.movers.0.ids().is_empty() {
            return;
        }
        let rate = self.settings.tick_rate;
        self.movers.0.for_each(|_, _, mover| {
            mover.before = mover.now;
            mover.arrived = mover.now.step(&mover.definition, rate);
        });
        self.place_movers();
        self.level.settle();

        let ground = Ground {
            level: &self.level,
            anchors: &self.anchors,
            mask: self.settings.movement_mask,
        };
        for body in self
            .level
            .mounted()
            .map(|(_, body)| body)
            .filter(|body| body.definition().layers & ground.mask != 0)
        {
            // A client has the others where they were some ticks ago, which can be inside a lift's deck.
            let mut actors = self.actors.iter().filter(|(.., actor)| !actor.is_replica());
            if let Some(mount) = &body.definition().mount
                && actors.any(|(.., actor)| {
                    actor.is_squeezed(&body.bounds(), rate, ground, &mut self.scratch.contacts)
                })
            {
                self.movers.block(&mount.mover);
            }
        }
        let mut any_blocked = false;
        self.movers.0.for_each(|_, key, mover| {
            if std::mem::take(&mut mover.blocked) && mover.now.progress() != mover.before.progress()
            {
                mover.now = mover.before;
                mover.now.yield_way(&mover.definition);
                any_blocked = true;
            } else if mover.arrived {
                self.events.push(Event::MoverArrived(key.clone()));
            }
        });
        if any_blocked {
            self.place_movers();
            self.level.settle();
        }
    }
}
