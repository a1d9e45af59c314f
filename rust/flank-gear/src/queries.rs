//! What a game can ask about gadgets, panels and pickups. None of it changes state.

use easy_ext::ext;
use flank_combat::{Gadget, WeaponDefinition};
use flank_core::{Checked, Key};
use flank_sim::{ActorId, Kernel};
use flank_world::Pose;
use glam::Vec3;

use crate::{
    Device, DroppedItem, DroppedWeapon, GearState, Panel, Pickup, Ruin, Usable, devices, plugin,
    prediction, projectiles, usable,
};

/// The gadgets, panels and pickups in a level.
#[ext(DeviceQueries)]
pub impl Kernel {
    /// The gadgets in the level, oldest first.
    fn devices(&self) -> impl Iterator<Item = &Device> {
        self.state::<GearState>()
            .devices
            .iter()
            .filter(|device| !device.prediction.is_spent)
    }

    /// Where a gadget was from 0 to 1 tick ago. Its Y is the normal of what it rests on.
    fn device_pose(&self, device: &Device, ticks_before: f32) -> Pose {
        devices::device_pose(self, device, ticks_before)
    }

    /// Where the gadget of this index would be, 0.1 s apart, if an actor threw it in the next tick.
    fn throw_preview(&self, id: ActorId, index: usize) -> Option<[Vec3; 16]> {
        devices::throw_preview(self, id, index)
    }

    /// Where a pickup was set, if its floor has since carried or dropped it.
    #[doc(hidden)]
    fn pickup_home(&self, key: &Key) -> Option<Vec3> {
        let row = self.state::<GearState>().pickup(key)?;
        row.has_moved.then_some(row.home)
    }

    /// Where a pickup that lies on a floor was from 0 to 1 tick ago, whether or not it is there to be taken.
    fn pickup_position(&self, key: &Key, ticks_before: f32) -> Option<Vec3> {
        let pickup = self.fixtures.find::<Pickup>(key)?;
        let support = self
            .state::<GearState>()
            .pickup(key)
            .and_then(|row| row.support.as_ref());
        let host = support.map(|support| &support.body);
        let pose = self.pose_before(Pose::at(pickup.position), host, ticks_before);
        Some(pose.position)
    }

    /// A panel, and what has been done to it.
    fn panel(&self, key: &Key) -> Option<(&Panel, &Ruin)> {
        Some((
            self.fixtures.find(key)?,
            self.state::<GearState>().ruin(key),
        ))
    }

    /// The weapons on the floor.
    fn dropped_weapons(&self) -> &[DroppedWeapon] {
        &self.state::<GearState>().dropped
    }

    /// Where a dropped weapon was from 0 to 1 tick ago. It turns with the floor that it lies on.
    #[doc(hidden)]
    fn dropped_weapon_pose(&self, weapon: &DroppedWeapon, ticks_before: f32) -> Pose {
        let support = weapon.support.as_ref();
        let pose = support.and_then(|support| self.carried(support));
        self.pose_before(
            pose.unwrap_or(Pose::at(weapon.position)),
            support.map(|support| &support.body),
            ticks_before,
        )
    }

    /// A pickup, while it is there to be taken.
    fn pickup(&self, key: &Key) -> Option<&Pickup> {
        self.fixtures
            .find(key)
            .filter(|_| !plugin::is_away(self, key))
    }

    /// The items on the floor.
    fn dropped_items(&self) -> impl Iterator<Item = &DroppedItem> {
        let heaps = self.state::<GearState>().heaps.iter();
        heaps.filter(|heap| !prediction::is_guessed_away(self, heap.id))
    }

    /// Whether a client's player has taken a dropped weapon that the server has yet to take away.
    #[doc(hidden)]
    fn is_being_taken(&self, weapon: &DroppedWeapon) -> bool {
        prediction::is_guessed_away(self, weapon.id)
    }

    /// Whether a usable thing is enabled.
    fn is_usable(&self, key: &Key) -> bool {
        let found = self.fixtures.find(key);
        found.is_some_and(|found| usable::is_enabled(self, key, found))
    }

    /// What an actor would use now, whether or not its terms are met.
    fn usable_in_reach(&self, id: ActorId) -> Option<(&Key, &Usable)> {
        usable::nearest(self, self.actor(id)?)
    }

    /// Where a gadget that is thrown from a point comes to rest, or is when its fuse ends.
    #[doc(hidden)]
    fn landing_of(&self, gadget: &Checked<Gadget>, from: Vec3, velocity: Vec3) -> Vec3 {
        devices::landing(self, gadget, from, velocity)
    }

    /// The seconds of setup that are left.
    fn setup_seconds(&self) -> f32 {
        self.clock()
            .until(self.state::<GearState>().shared.setup_until)
    }

    /// Each round in the air as it was from 0 to 1 tick ago: an id, its weapon, its place and its velocity.
    fn projectiles(
        &self,
        ticks_before: f32,
    ) -> impl Iterator<Item = (u64, &Checked<WeaponDefinition>, Vec3, Vec3)> {
        projectiles::in_flight(self, ticks_before)
    }
}
