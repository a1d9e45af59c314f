//! Panels and pickups that are fixed to movers, and pickups that lie on a floor.

use flank_core::{Invalid, Key, limits};
use flank_stealth::Fixture;
use flank_world::{Mount, Pose, check_point};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::support::bounded;
use super::{ENTITIES, Riding, Sim, Support};
use crate::CommandError;

/// A pickup that is set higher over the floor floats, and stays where it is.
const HIGHEST_HOVER: f32 = 1.0;

/// A panel or a pickup that a mover carries.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MountedFixture {
    pub key: Key,
    pub mount: Mount,
}

/// A pickup that goes where its floor goes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct LoosePickup {
    pub key: Key,
    /// Where it was set. A new round puts it back there.
    home: Vec3,
    /// The point of the floor under it.
    pub floor: Vec3,
    /// How far it is over that point.
    hover: f32,
    /// `None` until a tick has looked for its floor.
    pub support: Option<Support>,
    pub has_moved: bool,
}

impl LoosePickup {
    fn new(key: Key, home: Vec3) -> Self {
        Self {
            key,
            home,
            floor: home,
            hover: 0.0,
            support: None,
            has_moved: false,
        }
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        self.key.validate()?;
        limits::range("hover", self.hover, -2.0..=2.0)?;
        self.support.iter().try_for_each(Support::check_stored)?;
        check_point("position", self.home).and(check_point("position", self.floor))
    }
}

impl Riding {
    fn mount_at(&self, key: &Key) -> Result<usize, usize> {
        self.mounts.binary_search_by(|row| row.key.cmp(key))
    }

    fn pickup_at(&self, key: &Key) -> Result<usize, usize> {
        self.pickups.binary_search_by(|row| row.key.cmp(key))
    }

    fn pickup(&self, key: &Key) -> Option<&LoosePickup> {
        self.pickups.get(self.pickup_at(key).ok()?)
    }
}

impl Sim {
    /// What fixes a panel or a pickup to a mover. See [`Command::MountFixture`](crate::Command::MountFixture).
    pub fn fixture_mount(&self, key: &Key) -> Option<&Mount> {
        Some(&self.riding.mounts[self.riding.mount_at(key).ok()?].mount)
    }

    /// Where a pickup was set, if its floor has since carried or dropped it.
    pub fn pickup_home(&self, key: &Key) -> Option<Vec3> {
        let row = self.riding.pickup(key)?;
        row.has_moved.then_some(row.home)
    }

    /// Where a pickup that lies on a floor was from 0 to 1 tick ago, whether or not it is there to be taken.
    pub fn pickup_position(&self, key: &Key, ticks_before: f32) -> Option<Vec3> {
        let Fixture::Pickup(pickup) = self.fixture(key)? else {
            return None;
        };
        let support = self.riding.pickup(key).and_then(|row| row.support.as_ref());
        let host = support.map(|support| &support.body);
        let pose = self.pose_before(Pose::at(pickup.position), host, ticks_before);
        Some(pose.position)
    }

    pub(in crate::sim) fn mount_fixture(
        &mut self,
        key: Key,
        mount: Option<Mount>,
    ) -> Result<(), CommandError> {
        if !matches!(
            self.fixture(&key),
            Some(Fixture::Panel(_) | Fixture::Pickup(_))
        ) {
            return Err(CommandError::unknown("panel or pickup", &key));
        }
        if let Some(mount) = &mount {
            mount.mover.validate().and(mount.offset.validate())?;
        }
        let (at, mounts) = (self.riding.mount_at(&key), &mut self.riding.mounts);
        match (at, mount) {
            (Ok(at), Some(mount)) => mounts[at].mount = mount,
            (Ok(at), None) => drop(mounts.remove(at)),
            (Err(at), Some(mount)) => {
                let key = key.clone();
                mounts.insert(at, MountedFixture { key, mount });
            }
            (Err(_), None) => return Ok(()),
        }
        self.refit_rider(&key);
        if self.panel(&key).is_some() {
            self.match_panel(&key);
        }
        Ok(())
    }

    /// Makes the state fit a fixture that was just set, removed, mounted or freed.
    pub(in crate::sim) fn refit_rider(&mut self, key: &Key) {
        let (can_ride, set_at) = match self.fixture(key) {
            Some(Fixture::Pickup(pickup)) => (true, Some(pickup.position)),
            other => (matches!(other, Some(Fixture::Panel(_))), None),
        };
        let mounted = self.riding.mount_at(key).ok();
        match mounted {
            Some(at) if can_ride => self.place_mounted_fixture(at),
            Some(at) => drop(self.riding.mounts.remove(at)),
            None => {}
        }
        let home = set_at.filter(|_| mounted.is_none());
        let (at, pickups) = (self.riding.pickup_at(key), &mut self.riding.pickups);
        match (at, home) {
            // It was only retuned, or the server has said where it is.
            (Ok(at), Some(home)) if pickups[at].home == home || self.is_client => {
                pickups[at].home = home;
                let row = pickups[at].clone();
                self.place_loose_pickup(&row);
            }
            (Ok(at), Some(home)) => pickups[at] = LoosePickup::new(key.clone(), home),
            (Ok(at), None) => drop(pickups.remove(at)),
            (Err(at), Some(home)) => pickups.insert(at, LoosePickup::new(key.clone(), home)),
            (Err(_), None) => {}
        }
    }

    /// Takes a panel that differs from the one with its key only in its pose. Says whether it was one.
    /// Its body then travels, and is not made anew.
    pub(in crate::sim) fn slide_panel(&mut self, key: &Key, fixture: Option<&Fixture>) -> bool {
        let (Some(Fixture::Panel(new)), Some((old, _)), Some(body)) =
            (fixture, self.panel(key), self.level.id(key))
        else {
            return false;
        };
        let mut moved = old.clone();
        moved.pose = new.pose;
        let slides = moved == *new && self.fixture_mount(key).is_none();
        if slides {
            self.move_fixture(key, new.pose);
            self.place_body(body, new.pose);
        }
        slides
    }

    pub(in crate::sim) fn place_mounted_fixtures(&mut self) {
        (0..self.riding.mounts.len()).for_each(|at| self.place_mounted_fixture(at));
    }

    fn place_mounted_fixture(&mut self, at: usize) {
        let MountedFixture { key, mount } = &self.riding.mounts[at];
        if let Some(pose) = self.movers.carry(mount) {
            self.move_fixture(&key.clone(), bounded(pose));
        }
    }

    pub(super) fn place_loose_pickup(&mut self, row: &LoosePickup) {
        if row.has_moved {
            self.move_fixture(&row.key, bounded(Pose::at(row.floor + Vec3::Y * row.hover)));
        }
    }

    /// Changes nothing but where a panel or a pickup is.
    fn move_fixture(&mut self, key: &Key, pose: Pose) {
        let moved = match self.fixture(key) {
            Some(Fixture::Panel(panel)) if panel.pose != pose => {
                let mut panel = panel.clone();
                panel.pose = pose;
                Fixture::Panel(panel)
            }
            Some(Fixture::Pickup(pickup)) if pickup.position != pose.position => {
                let mut pickup = pickup.clone();
                pickup.position = pose.position;
                Fixture::Pickup(pickup)
            }
            _ => return,
        };
        self.stealth.fixtures.set(key.clone(), Some(moved));
    }

    /// Looks under the pickups that were set since the last tick, when the level around them is complete.
    pub(super) fn find_pickup_floors(&mut self) {
        let mut pickups = std::mem::take(&mut self.riding.pickups);
        pickups.retain_mut(|row| {
            if row.support.is_none()
                && let Some(floor) = self.floor_under(row.home, HIGHEST_HOVER)
            {
                row.floor = floor.pose.position;
                row.hover = row.home.y - row.floor.y;
                row.support = Some(floor);
            }
            row.support.is_some()
        });
        self.riding.pickups = pickups;
    }

    /// Puts back the pickups that fell, and whose place has ground again, as when a streamed chunk returns.
    pub(super) fn raise_fallen_pickups(&mut self) {
        for at in 0..self.riding.pickups.len() {
            let row = &self.riding.pickups[at];
            let drop = row.home - Vec3::Y * row.hover - row.floor;
            let has_fallen = row.has_moved && drop.y > 0.0 && drop.with_y(0.0).length() < 0.01;
            if has_fallen
                && let Some(ground) = self.floor_under(row.home, HIGHEST_HOVER)
                && ground.pose.position.y > row.floor.y + HIGHEST_HOVER
                && self.is_fixed_ground(&ground.body)
            {
                self.return_pickup(at);
            }
        }
    }

    /// A hatch that shuts or a wall that is mended does not bring back what fell through it.
    fn is_fixed_ground(&self, key: &Key) -> bool {
        let body = self.level.id(key).and_then(|id| self.level.body(id));
        !self.is_made_in_play(key) && body.is_some_and(|body| body.definition().mount.is_none())
    }

    /// Puts every pickup that its floor has carried or dropped back where it was set.
    pub(in crate::sim) fn return_pickups(&mut self) {
        (0..self.riding.pickups.len()).for_each(|at| self.return_pickup(at));
        self.refit_riders();
    }

    fn refit_riders(&mut self) {
        let keys: Vec<Key> = self.fixtures().map(|(key, _)| key.clone()).collect();
        keys.iter().for_each(|key| self.refit_rider(key));
    }

    fn return_pickup(&mut self, at: usize) {
        let row = &mut self.riding.pickups[at];
        let (key, home) = (row.key.clone(), row.home);
        *row = LoosePickup::new(key.clone(), home);
        self.move_fixture(&key, Pose::at(home));
    }

    /// Takes in what the server says of the pickup whose key has this digest. With `None` it is where it was set.
    pub(crate) fn mimic_pickup(&mut self, digest: u64, told: Option<LoosePickup>) {
        let pickups = &self.riding.pickups;
        let known = pickups.iter().position(|row| row.key.digest() == digest);
        match (known, told) {
            (Some(at), Some(told)) if pickups[at].key == told.key => {
                let home = pickups[at].home;
                self.riding.pickups[at] = LoosePickup { home, ..told };
            }
            (Some(at), _) => self.return_pickup(at),
            // The pickup itself may come later.
            (None, Some(told)) => {
                if let Err(at) = self.riding.pickup_at(&told.key)
                    && pickups.len() < ENTITIES
                {
                    self.riding.pickups.insert(at, told);
                }
            }
            (None, None) => {}
        }
    }

    /// Every fixture as a level file has it, with each pickup where it was set.
    pub(in crate::sim) fn fixtures_as_set(&self) -> Vec<(&Key, Fixture)> {
        let as_set = self.fixtures().map(|(key, fixture)| {
            let mut fixture = fixture.clone();
            if let (Fixture::Pickup(pickup), Some(home)) = (&mut fixture, self.pickup_home(key)) {
                pickup.position = home;
            }
            (key, fixture)
        });
        as_set.collect()
    }

    /// Takes on a saved state, after its fixtures. A save that has none keeps the level's mounts.
    pub(in crate::sim) fn take_riding(&mut self, saved: Option<Riding>) {
        if let Some(saved) = saved {
            self.riding = saved;
            return;
        }
        let mut mounts = std::mem::take(&mut self.riding).mounts;
        mounts.retain(|row| self.fixture(&row.key).is_some());
        self.riding.mounts = mounts;
        self.refit_riders();
    }
}
