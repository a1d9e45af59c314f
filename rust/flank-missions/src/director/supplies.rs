//! The pickups that a director puts out by need.

use flank_core::Key;
use flank_gear::{DeviceQueries, GearQueries, Pickup, PickupKind, offer_pickup};
use flank_sim::{Actor, Kernel};

use super::{Director, DirectorEvent};
use crate::players::Players;

/// A player needs health under this share of the most.
const HURT: f32 = 0.6;

pub(super) fn keep_back(sim: &mut Kernel, director: &Director) {
    for key in &director.supplies {
        offer_pickup(sim, key, false);
    }
}

fn needs(player: &Actor, kind: PickupKind) -> bool {
    match kind {
        PickupKind::Health | PickupKind::Armor => {
            player.health() < player.definition().max_health * HURT
        }
        PickupKind::Ammo | PickupKind::Weapon => player
            .weapons()
            .iter()
            .any(|it| player.reserve(it) * 2 < it.definition().starting_reserve),
        PickupKind::Charges => player
            .gadgets()
            .iter()
            .any(|it| player.charges(it.name.clone()) == Some(0)),
        _ => false,
    }
}

/// Each player gets the nearest of each kind that they need, unless one is out for them already.
pub(super) fn put_out(sim: &mut Kernel, key: &Key, director: &Director, players: &Players) {
    let mut chosen: Vec<&Key> = Vec::new();
    for player in players
        .standing(director.team)
        .filter_map(|player| sim.actor(player.id))
    {
        let supplies = director
            .supplies
            .iter()
            .filter_map(|key| Some((key, sim.fixtures.find::<Pickup>(key)?)));
        let mut needed: Vec<_> = supplies
            .filter(|(key, it)| needs(player, it.kind) && !chosen.contains(key))
            .collect();
        needed.sort_by_key(|(_, it)| {
            (
                it.kind as u8,
                it.position.distance(player.position()).to_bits(),
            )
        });
        needed.dedup_by_key(|(_, it)| it.kind);
        chosen.extend(needed.into_iter().map(|(key, _)| key));
    }
    for pickup in chosen {
        if sim.pickup(pickup).is_none() {
            offer_pickup(sim, pickup, true);
            sim.raise(DirectorEvent::Supplied(key.clone(), pickup.clone()));
        }
    }
}
