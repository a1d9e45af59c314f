//! Gadgets, panels, pickups and the mission, as facts.

use flank_combat::Ruin;
use flank_core::Key;
use flank_core::envelope::{self, FileError};
use flank_net::FactKey;
use flank_tactics::Mission;

use super::facts::{DEVICE, DROPPED, MISSION, PICKUP, RUIN, WORKS};
use crate::Sim;
use crate::gear::{Device, DroppedWeapon};
use crate::sim::{LoosePickup, Shared};

/// The most bytes of panels that are sent in a second. Those that do not fit wait, longest waiting first.
const RUIN_BYTES_PER_SECOND: f32 = 8000.0;
/// What a fact costs beside its value.
const HEADER: usize = 12;

/// What clients have been told.
#[derive(Default)]
pub(super) struct Ledger {
    devices: Vec<Device>,
    dropped: Vec<DroppedWeapon>,
    pickups: Vec<LoosePickup>,
    /// The one that was sent last is last.
    ruins: Vec<(Key, Ruin)>,
    shared: Shared,
    mission: Option<Mission>,
    /// The bytes that are yet to be paid off.
    debt: f32,
}

/// Keeps one fact for each item of a list. `ride` brings a told item up to date in what clients work out themselves.
fn post_changes<'a, T: Clone + PartialEq + serde::Serialize + 'a>(
    told: &mut Vec<T>,
    items: impl Iterator<Item = &'a T> + Clone,
    key: impl Fn(&T) -> FactKey,
    ride: impl Fn(&mut T, &T),
    post: &mut impl FnMut(FactKey, Option<&[u8]>),
) {
    // Items keep their order, so each is mostly found at once.
    for (at, item) in items.clone().enumerate() {
        let mut places = (at..told.len()).chain(0..at.min(told.len()));
        if let Some(place) = places.find(|place| key(&told[*place]) == key(item)) {
            ride(&mut told[place], item);
        }
    }
    if !items.clone().eq(told.iter()) {
        for gone in told
            .iter()
            .filter(|old| items.clone().all(|item| key(item) != key(old)))
        {
            post(key(gone), None);
        }
        for item in items.clone().filter(|item| !told.contains(item)) {
            post(key(item), Some(&envelope::encode(item)));
        }
        told.clear();
        told.extend(items.cloned());
    }
}

impl Ledger {
    pub fn publish(&mut self, sim: &Sim, mut post: impl FnMut(FactKey, Option<&[u8]>)) {
        let works = sim.works();
        post_changes(
            &mut self.devices,
            works.devices.iter(),
            |device| (DEVICE, device.id),
            Device::ride_as,
            &mut post,
        );
        post_changes(
            &mut self.dropped,
            works.dropped.iter(),
            |weapon| (DROPPED, weapon.id),
            |told, weapon| {
                if told.support.is_some() && told.support == weapon.support {
                    told.position = weapon.position;
                }
            },
            &mut post,
        );
        post_changes(
            &mut self.pickups,
            sim.riding().pickups.iter().filter(|row| row.has_moved),
            |pickup| (PICKUP, pickup.key.digest()),
            |told, pickup| {
                if told.support == pickup.support {
                    told.floor = pickup.floor;
                }
            },
            &mut post,
        );
        if self.shared != works.shared {
            post(WORKS, Some(&envelope::encode(&works.shared)));
            self.shared.clone_from(&works.shared);
        }
        if self.mission.as_ref() != sim.mission() {
            self.mission = sim.mission().cloned();
            post(MISSION, Some(&envelope::encode(&self.mission)));
        }
        self.debt = (self.debt - RUIN_BYTES_PER_SECOND * sim.settings().tick_rate.dt()).max(0.0);
        while self.debt <= 0.0 {
            let untold = works
                .ruins
                .iter()
                .map(|row| &row.0)
                .find(|key| self.ruins.iter().all(|row| row.0 != **key));
            let stale = || {
                self.ruins
                    .iter()
                    .find(|(key, told)| works.ruin(key) != told)
                    .map(|row| &row.0)
            };
            let Some(key) = untold.or_else(stale).cloned() else {
                break;
            };
            let (ruin, bytes) = (works.ruin(&key).clone(), envelope::encode(works.ruin(&key)));
            post((RUIN, key.digest()), Some(&bytes));
            self.debt += (bytes.len() + HEADER) as f32;
            self.ruins.retain(|row| row.0 != key);
            self.ruins.push((key, ruin));
        }
    }
}

pub(super) fn read(sim: &mut Sim, key: FactKey, bytes: &[u8]) -> Result<(), FileError> {
    match key {
        (DEVICE, id) => {
            let device: Device = envelope::decode("gadget", bytes)?;
            device.check_stored()?;
            sim.mimic_device(id, Some(device));
        }
        (RUIN, digest) => {
            let ruin: Ruin = envelope::decode("panel", bytes)?;
            ruin.check_stored()?;
            sim.mimic_ruin(digest, ruin);
        }
        (DROPPED, id) => {
            let weapon: DroppedWeapon = envelope::decode("dropped weapon", bytes)?;
            weapon.check_stored()?;
            sim.mimic_dropped(id, Some(DroppedWeapon { id, ..weapon }));
        }
        (PICKUP, digest) => {
            let pickup: LoosePickup = envelope::decode("pickup", bytes)?;
            pickup.check_stored()?;
            sim.mimic_pickup(digest, Some(pickup));
        }
        WORKS => {
            let shared: Shared = envelope::decode("works", bytes)?;
            shared.check_stored()?;
            sim.set_shared(shared);
        }
        MISSION => {
            let mission: Option<Mission> = envelope::decode("mission", bytes)?;
            mission.iter().try_for_each(Mission::check_stored)?;
            sim.set_mission(mission);
        }
        _ => {}
    }
    Ok(())
}
