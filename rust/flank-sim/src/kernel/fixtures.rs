//! Sets fixtures, and keeps those that are fixed to movers in place.

use flank_core::{Key, Validate};
use flank_world::Mount;
use serde::{Deserialize, Serialize};

use super::commands::check_room;
use super::{Kernel, bounded};
use crate::{CommandError, Fixture};

/// A fixture that a mover carries.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MountedFixture {
    pub key: Key,
    pub mount: Mount,
}

impl Kernel {
    /// Every fixture, in key order.
    pub fn fixtures(&self) -> impl ExactSizeIterator<Item = (&Key, &Fixture)> {
        self.fixtures.iter()
    }

    /// A fixture.
    pub fn fixture(&self, key: &Key) -> Option<&Fixture> {
        self.fixtures.get(key)
    }

    /// What fixes a fixture to a mover. See [`Command::MountFixture`](crate::Command::MountFixture).
    #[doc(hidden)]
    pub fn fixture_mount(&self, key: &Key) -> Option<&Mount> {
        Some(&self.riding.mounts[self.mount_place(key).ok()?].mount)
    }

    /// Whether a body follows from a plug-in's state, as a wall that can be broken does.
    #[doc(hidden)]
    pub fn is_made_in_play(&self, key: &Key) -> bool {
        let mut owners = self.plugins.each(|it| it.owns_body);
        owners.any(|owns| owns(self, key))
    }

    fn mount_place(&self, key: &Key) -> Result<usize, usize> {
        self.riding.mounts.binary_search_by(|row| row.key.cmp(key))
    }

    pub(super) fn set_fixture(
        &mut self,
        key: &Key,
        fixture: Option<Fixture>,
    ) -> Result<(), CommandError> {
        match &fixture {
            Some(fixture) => {
                check_room("the number of fixtures", key, self.fixtures().len())?;
                fixture.validate()?;
            }
            None if self.fixture(key).is_none() => {
                return Err(CommandError::unknown("fixture", key));
            }
            None => {}
        }
        let can_move = fixture.as_ref().is_some_and(Fixture::can_move);
        let old = self.fixtures.set(key, fixture);
        if !can_move && let Ok(place) = self.mount_place(key) {
            self.riding.mounts.remove(place);
        }
        self.refit_fixture(key, old.as_ref());
        Ok(())
    }

    pub(super) fn mount_fixture(
        &mut self,
        key: Key,
        mount: Option<Mount>,
    ) -> Result<(), CommandError> {
        let fixture = self.fixture(&key).filter(|fixture| fixture.can_move());
        let fixture = fixture.cloned();
        if fixture.is_none() {
            return Err(CommandError::unknown("panel or pickup", &key));
        }
        if let Some(mount) = &mount {
            mount.mover.validate().and(mount.offset.validate())?;
        }
        let place = self.mount_place(&key);
        let mounts = &mut self.riding.mounts;
        match (place, mount) {
            (Ok(place), Some(mount)) => mounts[place].mount = mount,
            (Ok(place), None) => drop(mounts.remove(place)),
            (Err(place), Some(mount)) => {
                let key = key.clone();
                mounts.insert(place, MountedFixture { key, mount });
            }
            (Err(_), None) => return Ok(()),
        }
        self.refit_fixture(&key, fixture.as_ref());
        Ok(())
    }

    fn refit_fixture(&mut self, key: &Key, old: Option<&Fixture>) {
        if let Ok(place) = self.mount_place(key) {
            self.place_mounted_fixture(place);
        }
        self.call_each(
            |it| it.fixture_changed,
            |sim, changed| changed(sim, key, old),
        );
    }

    pub(super) fn place_mounted_fixtures(&mut self) {
        (0..self.riding.mounts.len()).for_each(|place| self.place_mounted_fixture(place));
    }

    fn place_mounted_fixture(&mut self, place: usize) {
        let MountedFixture { key, mount } = &self.riding.mounts[place];
        if let Some(pose) = self.movers.carry(mount) {
            self.fixtures.place(key, bounded(pose));
        }
    }

    /// Every fixture as a level file has it.
    pub(super) fn fixtures_as_placed(&self) -> Vec<(&Key, Fixture)> {
        let as_placed = self.fixtures().map(|(key, fixture)| {
            let mut fixture = fixture.clone();
            for put_back in self.plugins.each(|it| it.fixture_as_placed) {
                put_back(self, key, &mut fixture);
            }
            (key, fixture)
        });
        as_placed.collect()
    }
}
