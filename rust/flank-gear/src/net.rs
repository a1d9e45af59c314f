//! What clients are told of gadgets, panels and pickups.

use flank_combat::{Delivery, GadgetEffectKind};
use flank_core::envelope::{self, FileError};
use flank_core::{Invalid, Key};
use flank_sim::net::{Fact, Item, Memory, Onlooker, Publisher, Target, Viewpoint};
use flank_sim::{Actor, Kernel};
use glam::Vec3;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::loose_pickups::{self, LoosePickup};
use crate::plugin::{self, Shared};
use crate::{
    Device, DeviceQueries, DroppedItem, DroppedWeapon, GearQueries, GearState, Ruin, devices,
    panels, prediction,
};

/// The kinds of fact, in the order in which a client takes them in.
const SHARED: u8 = 0;
/// A gadget in the level, by its id.
const DEVICE: u8 = 1;
/// What was done to a panel, by the digest of its key.
const RUIN: u8 = 2;
/// A weapon on the floor, by its id.
const DROPPED: u8 = 3;
/// A pickup that its floor has carried or dropped, by the digest of its key.
const PICKUP: u8 = 4;
/// Items on the floor, by their id.
const HEAP: u8 = 5;

/// No gadget but a barrier reaches further from its middle, and no weapon does.
const ITEM_RADIUS: f32 = 0.6;

/// A gadget in the air is heard to bounce from this far.
const CLATTER: f32 = 12.0;

/// The most bytes of panels that are sent in a second. Those that do not fit wait, longest waiting first.
const RUIN_BYTES_PER_SECOND: f32 = 8000.0;
/// What a fact costs beside its value.
const HEADER: usize = 12;

/// What clients have been told.
#[derive(Default)]
struct SentGear {
    devices: Vec<Device>,
    dropped: Vec<DroppedWeapon>,
    heaps: Vec<DroppedItem>,
    pickups: Vec<LoosePickup>,
    /// The one that was sent last is last.
    ruins: Vec<(Key, Ruin)>,
    shared: Shared,

    /// The bytes that are yet to be paid off.
    debt: f32,
}

/// Keeps one fact for each item of a list. `ride` brings a told item up to date in what clients work out themselves.
fn post_changes<'a, T: Clone + PartialEq + serde::Serialize + 'a>(
    sent: &mut Vec<T>,
    items: impl Iterator<Item = &'a T> + Clone,
    key: impl Fn(&T) -> u64,
    ride: impl Fn(&mut T, &T),
    mut post: impl FnMut(u64, Option<&[u8]>),
) {
    // Items keep their order, so each is mostly found at once.
    for (at, item) in items.clone().enumerate() {
        let mut places = (at..sent.len()).chain(0..at.min(sent.len()));
        if let Some(place) = places.find(|place| key(&sent[*place]) == key(item)) {
            ride(&mut sent[place], item);
        }
    }
    if !items.clone().eq(sent.iter()) {
        for gone in sent
            .iter()
            .filter(|old| items.clone().all(|item| key(item) != key(old)))
        {
            post(key(gone), None);
        }
        for item in items.clone().filter(|item| !sent.contains(item)) {
            post(key(item), Some(&envelope::encode(item)));
        }
        sent.clear();
        sent.extend(items.cloned());
    }
}

impl SentGear {
    fn publish(&mut self, sim: &Kernel, publisher: &mut Publisher) {
        let gear = sim.state::<GearState>();
        post_changes(
            &mut self.devices,
            gear.devices.iter(),
            |device| device.id,
            Device::ride_as,
            |id, bytes| publisher.set_item(DEVICE, id, bytes),
        );
        post_changes(
            &mut self.dropped,
            gear.dropped.iter(),
            |weapon| weapon.id,
            |sent, weapon| {
                if sent.support.is_some() && sent.support == weapon.support {
                    sent.position = weapon.position;
                }
            },
            |id, bytes| publisher.set_item(DROPPED, id, bytes),
        );
        post_changes(
            &mut self.heaps,
            gear.heaps.iter(),
            |heap| heap.id,
            |sent, heap| {
                if sent.support.is_some() && sent.support == heap.support {
                    sent.position = heap.position;
                }
            },
            |id, bytes| publisher.set(HEAP, id, bytes),
        );
        post_changes(
            &mut self.pickups,
            gear.pickups.iter().filter(|row| row.has_moved),
            |pickup| pickup.key.digest(),
            |sent, pickup| {
                if sent.support == pickup.support {
                    sent.floor = pickup.floor;
                }
            },
            |id, bytes| publisher.set(PICKUP, id, bytes),
        );
        if self.shared != gear.shared {
            publisher.write(SHARED, 0, &gear.shared);
            self.shared.clone_from(&gear.shared);
        }

        self.debt = (self.debt - RUIN_BYTES_PER_SECOND * sim.settings().tick_rate.dt()).max(0.0);
        while self.debt <= 0.0 {
            let untold = gear
                .ruins
                .iter()
                .map(|row| &row.0)
                .find(|key| self.ruins.iter().all(|row| row.0 != **key));
            let stale = || {
                self.ruins
                    .iter()
                    .find(|(key, sent)| gear.ruin(key) != sent)
                    .map(|row| &row.0)
            };
            let Some(key) = untold.or_else(stale).cloned() else {
                break;
            };
            let ruin = gear.ruin(&key).clone();
            let bytes = envelope::encode(gear.ruin(&key));
            publisher.set(RUIN, key.digest(), Some(&bytes));
            self.debt += (bytes.len() + HEADER) as f32;
            self.ruins.retain(|row| row.0 != key);
            self.ruins.push((key, ruin));
        }
    }
}

pub(crate) fn publish(sim: &Kernel, memory: &mut Memory, publisher: &mut Publisher) {
    memory.get::<SentGear>().publish(sim, publisher);
}

/// The value of a fact, unless it was withdrawn.
fn read<T: Serialize + DeserializeOwned>(
    what: &str,
    fact: Fact,
    check: fn(&T) -> Result<(), Invalid>,
) -> Result<Option<T>, FileError> {
    let value = fact
        .bytes
        .map(|bytes| envelope::decode(what, bytes))
        .transpose()?;
    value.iter().try_for_each(check)?;
    Ok(value)
}

pub(crate) fn receive(sim: &mut Kernel, fact: Fact) -> Result<(), FileError> {
    let id = fact.id;
    match fact.kind {
        SHARED => {
            sim.state_mut::<GearState>().shared =
                read("gear", fact, Shared::check_stored)?.unwrap_or_default()
        }
        DEVICE => prediction::mimic_device(sim, id, read("gadget", fact, Device::check_stored)?),
        RUIN => panels::mimic_ruin(
            sim,
            id,
            read("panel", fact, Ruin::check_stored)?.unwrap_or(Ruin::NONE),
        ),
        DROPPED => {
            let weapon = read("dropped weapon", fact, DroppedWeapon::check_stored)?;
            plugin::mimic_dropped(sim, id, weapon.map(|weapon| DroppedWeapon { id, ..weapon }));
        }
        HEAP => plugin::mimic_heap(
            sim,
            id,
            read("dropped item", fact, DroppedItem::check_stored)?,
        ),
        PICKUP => {
            loose_pickups::mimic_pickup(sim, id, read("pickup", fact, LoosePickup::check_stored)?)
        }
        other => {
            return Err(FileError::Damaged(format!(
                "gear has no fact of kind {other}"
            )));
        }
    }
    Ok(())
}

fn target_of(device: &Device, sim: &Kernel) -> Target {
    let mut target = Target::ball(devices::heart(sim, device), ITEM_RADIUS);
    if let Some(flight) = device.flight {
        // A client flies it ahead of the server, so it is followed for twice as long as an actor is.
        target.velocity =
            2.0 * flight.velocity_at(flight.age(sim.tick(), sim.settings().tick_rate));
    } else if let Some(wall) = device.gadget().effect(GadgetEffectKind::Barrier) {
        target.middle.y += wall.height * 0.5;
        (target.radius, target.half_height) = (wall.width * 0.5, wall.height * 0.5);
    }
    target
}

/// An enemy is told of a gadget or a dropped weapon only while they could see or hear it.
pub(crate) fn items(sim: &Kernel, items: &mut Vec<Item>) {
    for device in sim.devices() {
        let mut item = Item::new(DEVICE, device.id(), target_of(device, sim));
        item.team = Some(device.team());
        item.carrier = device
            .owner()
            .filter(|_| device.gadget().delivery == Delivery::Carried)
            .cloned();
        item.is_new = device
            .flight
            .is_some_and(|flight| flight.since + 1 >= sim.tick());
        item.earshot = device.is_flying().then_some(CLATTER);
        items.push(item);
    }
    for weapon in sim.dropped_weapons() {
        let target = Target::ball(weapon.position + Vec3::Y * 0.1, ITEM_RADIUS);
        items.push(Item::new(DROPPED, weapon.id, target));
    }
}

/// A player also sees from the gadget that they look through.
pub(crate) fn viewpoint(sim: &Kernel, viewpoint: &mut Viewpoint) {
    let own = viewpoint.own.iter().filter_map(|id| sim.actor(*id));
    viewpoint.cameras.extend(own.filter_map(Actor::remote_view));
}

pub(crate) fn revealed(sim: &Kernel, onlooker: Onlooker, visit: &mut dyn FnMut(&Key)) {
    for revealed in &sim.state::<GearState>().shared.revealed {
        if Some(revealed.team) == onlooker.team && sim.tick < revealed.until {
            visit(&revealed.actor);
        }
    }
}
