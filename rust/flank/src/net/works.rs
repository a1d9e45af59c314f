//! Gadgets, panels, pickups and the mission, as facts.

use flank_combat::Ruin;
use flank_core::Key;
use flank_core::envelope::{self, FileError};
use flank_net::FactKey;
use flank_tactics::Mission;

use super::facts::{DEVICE, DROPPED, MISSION, RUIN, WORKS};
use crate::Sim;
use crate::gear::{Device, DroppedWeapon};
use crate::sim::Shared;

/// The most bytes of panels that are sent in a second. Those that do not fit wait, longest waiting first.
const RUIN_BYTES_PER_SECOND: f32 = 8000.0;
/// What a fact costs beside its value.
const HEADER: usize = 12;

/// What clients have been told.
#[derive(Default)]
pub(super) struct Ledger {
    devices: Vec<Device>,
    dropped: Vec<DroppedWeapon>,
    /// The one that was sent last is last.
    ruins: Vec<(Key, Ruin)>,
    shared: Shared,
    mission: Option<Mission>,
    /// The bytes that are yet to be paid off.
    debt: f32,
}

/// Keeps one fact for each item of a list.
fn post_changes<T: Clone + PartialEq + serde::Serialize>(
    told: &mut Vec<T>,
    items: &[T],
    key: impl Fn(&T) -> FactKey,
    post: &mut impl FnMut(FactKey, Option<&[u8]>),
) {
    if told != items {
        for gone in told
            .iter()
            .filter(|old| items.iter().all(|item| key(item) != key(old)))
        {
            post(key(gone), None);
        }
        for item in items.iter().filter(|item| !told.contains(item)) {
            post(key(item), Some(&envelope::encode(item)));
        }
        items.clone_into(told);
    }
}

impl Ledger {
    pub fn publish(&mut self, sim: &Sim, mut post: impl FnMut(FactKey, Option<&[u8]>)) {
        let works = sim.works();
        post_changes(
            &mut self.devices,
            &works.devices,
            |device| (DEVICE, device.id),
            &mut post,
        );
        post_changes(
            &mut self.dropped,
            &works.dropped,
            |weapon| (DROPPED, weapon.id),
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
            flank_world::check_point("position", weapon.position)?;
            sim.mimic_dropped(id, Some(DroppedWeapon { id, ..weapon }));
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
