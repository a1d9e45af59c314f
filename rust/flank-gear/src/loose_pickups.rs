//! Pickups that lie on a floor, and go where that goes.

use flank_core::{Invalid, Key, limits};
use flank_sim::{ENTITIES, Fixture, Kernel, LyingVisitor, Support, bounded};
use flank_world::{Pose, check_point};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{DeviceQueries, GearState, Pickup};

/// A pickup that is set higher over the floor floats, and stays where it is.
const HIGHEST_HOVER: f32 = 1.0;

/// A pickup that goes where its floor goes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct LoosePickup {
    pub key: Key,
    /// Where it was set. A new round puts it back there.
    pub(crate) home: Vec3,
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

impl GearState {
    fn pickup_at(&self, key: &Key) -> Result<usize, usize> {
        self.pickups.binary_search_by(|row| row.key.cmp(key))
    }

    pub(crate) fn pickup(&self, key: &Key) -> Option<&LoosePickup> {
        self.pickups.get(self.pickup_at(key).ok()?)
    }
}

pub(crate) fn place_loose_pickup(sim: &mut Kernel, row: &LoosePickup) {
    if row.has_moved {
        sim.fixtures
            .place(&row.key, bounded(Pose::at(row.floor + Vec3::Y * row.hover)));
    }
}

/// Looks under the pickups that were set since the last tick, when the level around them is complete.
pub(crate) fn find_pickup_floors(sim: &mut Kernel) {
    let mut pickups = std::mem::take(&mut sim.state_mut::<GearState>().pickups);
    pickups.retain_mut(|row| {
        if row.support.is_none()
            && let Some(floor) = sim.floor_under(row.home, HIGHEST_HOVER)
        {
            row.floor = floor.pose.position;
            row.hover = row.home.y - row.floor.y;
            row.support = Some(floor);
        }
        row.support.is_some()
    });
    sim.state_mut::<GearState>().pickups = pickups;
}

/// Puts back the pickups that fell, and whose place has ground again, as when a streamed chunk returns.
pub(crate) fn raise_fallen_pickups(sim: &mut Kernel) {
    if !sim.checks_floors() {
        return;
    }
    for at in 0..sim.state::<GearState>().pickups.len() {
        let row = &sim.state::<GearState>().pickups[at];
        let drop = row.home - Vec3::Y * row.hover - row.floor;
        let has_fallen = row.has_moved && drop.y > 0.0 && drop.with_y(0.0).length() < 0.01;
        if has_fallen
            && let Some(ground) = sim.floor_under(row.home, HIGHEST_HOVER)
            && ground.pose.position.y > row.floor.y + HIGHEST_HOVER
            && is_fixed_ground(sim, &ground.body)
        {
            return_pickup(sim, at);
        }
    }
}

/// A hatch that shuts or a wall that is mended does not bring back what fell through it.
fn is_fixed_ground(sim: &Kernel, key: &Key) -> bool {
    let body = sim.level.id(key).and_then(|id| sim.level.body(id));
    !sim.is_made_in_play(key) && body.is_some_and(|body| body.definition().mount.is_none())
}

/// Puts every pickup that its floor has carried or dropped back where it was set.
pub(crate) fn return_pickups(sim: &mut Kernel) {
    (0..sim.state::<GearState>().pickups.len()).for_each(|at| return_pickup(sim, at));
    refit_pickups(sim);
}

fn return_pickup(sim: &mut Kernel, at: usize) {
    let row = &mut sim.state_mut::<GearState>().pickups[at];
    let (key, home) = (row.key.clone(), row.home);
    *row = LoosePickup::new(key.clone(), home);
    sim.fixtures.place(&key, Pose::at(home));
}

/// Takes in what the server says of the pickup whose key has this digest. With `None` it is where it was set.
pub(crate) fn mimic_pickup(sim: &mut Kernel, digest: u64, received: Option<LoosePickup>) {
    let pickups = &sim.state::<GearState>().pickups;
    let known = pickups.iter().position(|row| row.key.digest() == digest);
    match (known, received) {
        (Some(at), Some(received)) if pickups[at].key == received.key => {
            let home = pickups[at].home;
            sim.state_mut::<GearState>().pickups[at] = LoosePickup { home, ..received };
        }
        (Some(at), _) => return_pickup(sim, at),
        // The pickup itself may come later.
        (None, Some(received)) => {
            if let Err(at) = sim.state::<GearState>().pickup_at(&received.key)
                && pickups.len() < ENTITIES
            {
                sim.state_mut::<GearState>().pickups.insert(at, received);
            }
        }
        (None, None) => {}
    }
}

pub(crate) fn check_pickups(pickups: &[LoosePickup]) -> Result<(), Invalid> {
    limits::count(
        "the number of things that ride",
        pickups.len(),
        0..=ENTITIES,
    )?;
    if !pickups.is_sorted_by(|a, b| a.key < b.key) {
        return Err(Invalid::new(
            "the keys of things that ride",
            "out of order",
            "in order",
        ));
    }
    pickups.iter().try_for_each(LoosePickup::check_stored)
}

/// Makes the list fit a fixture that was just set, removed, mounted or freed.
pub(crate) fn refit_pickup(sim: &mut Kernel, key: &Key) {
    let pickup = sim.fixtures.find::<Pickup>(key);
    let home = pickup
        .map(|pickup| pickup.position)
        .filter(|_| sim.fixture_mount(key).is_none());
    let state = sim.plugins.state_mut::<GearState>();
    let place = state.pickup_at(key);
    let pickups = &mut state.pickups;
    match (place, home) {
        // It was only retuned, or the server has said where it is.
        (Ok(place), Some(home)) if pickups[place].home == home || sim.is_client => {
            pickups[place].home = home;
            let row = pickups[place].clone();
            place_loose_pickup(sim, &row);
        }
        (Ok(place), Some(home)) => pickups[place] = LoosePickup::new(key.clone(), home),
        (Ok(place), None) => drop(pickups.remove(place)),
        (Err(place), Some(home)) => pickups.insert(place, LoosePickup::new(key.clone(), home)),
        (Err(_), None) => {}
    }
}

pub(crate) fn refit_pickups(sim: &mut Kernel) {
    let keys: Vec<Key> = sim.fixtures().map(|(key, _)| key.clone()).collect();
    keys.iter().for_each(|key| refit_pickup(sim, key));
}

/// A level file has each pickup where it was set.
pub(crate) fn as_placed(sim: &Kernel, key: &Key, fixture: &mut Fixture) {
    if let Some((pickup, home)) = fixture.get_mut::<Pickup>().zip(sim.pickup_home(key)) {
        pickup.position = home;
    }
}

/// Visits the dropped weapons and items, and the pickups that have found their floor.
pub(crate) fn visit_lying(sim: &mut Kernel, visit: LyingVisitor) {
    let state = sim.state_mut::<GearState>();
    let mut weapons = std::mem::take(&mut state.dropped);
    let mut pickups = std::mem::take(&mut state.pickups);
    let mut heaps = std::mem::take(&mut state.heaps);
    for heap in &mut heaps {
        visit(sim, &mut heap.position, &mut heap.support);
    }
    for weapon in &mut weapons {
        visit(sim, &mut weapon.position, &mut weapon.support);
    }
    for pickup in pickups.iter_mut().filter(|row| row.support.is_some()) {
        let before = pickup.floor;
        visit(sim, &mut pickup.floor, &mut pickup.support);
        pickup.has_moved |= pickup.floor != before;
        place_loose_pickup(sim, pickup);
    }
    let state = sim.state_mut::<GearState>();
    state.dropped = weapons;
    state.heaps = heaps;
    state.pickups = pickups;
}
