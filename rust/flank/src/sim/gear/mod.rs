//! Gadgets, projectiles, pickups, panels and custody: their state, and their part of a tick.

mod aid;
mod blasts;
mod detours;
mod devices;
mod directives;
mod effects;
mod foresight;
mod hands;
mod harm;
mod panels;
mod pickups;
mod projectiles;
mod resting;

pub use devices::Device;
pub use pickups::DroppedWeapon;

use std::collections::BTreeMap;

use flank_combat::{Occurrence, Ruin};
use flank_core::{Invalid, Key, Refusal, limits};
use flank_stealth::Act;
use serde::{Deserialize, Serialize};

use super::Sim;
use super::stealth::Object;
use crate::{Actor, ActorId, Event, refusal};

/// The most gadgets in a level, and the most of each other list. The oldest makes room.
const ROOM: usize = 256;

/// What clients are told as one fact.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shared {
    /// The pickups that are away, and when each is back.
    taken: Vec<(Key, u64)>,
    /// Who is shown to which team, and until when.
    revealed: Vec<(Key, i32, u64)>,
    setup_until: u64,
    /// How many things have been made that belong to no actor.
    count: u64,
}

impl Shared {
    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the length of a list", self.revealed.len(), 0..=ROOM)?;
        limits::count(
            "the number of pickups",
            self.taken.len(),
            0..=super::commands::ENTITIES,
        )
    }
}

/// The state that belongs to no actor.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Works {
    pub devices: Vec<Device>,
    projectiles: Vec<projectiles::Projectile>,
    /// The panels that are not as they were built, in key order.
    pub ruins: Vec<(Key, Ruin)>,
    pub dropped: Vec<DroppedWeapon>,
    pub shared: Shared,
    /// On a client, what the server said of each panel, by the digest of its key. The panel may come later.
    #[serde(skip)]
    pub told: BTreeMap<u64, Ruin>,
}

impl Works {
    pub fn ruin(&self, key: &Key) -> &Ruin {
        static NONE: Ruin = Ruin::NONE;
        self.ruins
            .iter()
            .find(|row| row.0 == *key)
            .map_or(&NONE, |row| &row.1)
    }

    pub fn set_ruin(&mut self, key: &Key, ruin: Ruin) {
        self.ruins.retain(|row| row.0 != *key);
        if ruin != Ruin::NONE {
            self.ruins.insert(
                self.ruins.partition_point(|row| row.0 < *key),
                (key.clone(), ruin),
            );
        }
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the number of gadgets", self.devices.len(), 0..=ROOM)?;
        limits::count(
            "the number of projectiles",
            self.projectiles.len(),
            0..=projectiles::ROOM,
        )?;
        limits::count(
            "the number of panels",
            self.ruins.len(),
            0..=super::commands::ENTITIES,
        )?;
        self.devices.iter().try_for_each(Device::check_stored)?;
        self.projectiles
            .iter()
            .try_for_each(projectiles::Projectile::check_stored)?;
        self.ruins.iter().try_for_each(|row| row.1.check_stored())?;
        limits::count(
            "the number of dropped weapons",
            self.dropped.len(),
            0..=ROOM,
        )?;
        self.dropped
            .iter()
            .try_for_each(DroppedWeapon::check_stored)?;
        self.shared.check_stored()
    }
}

impl Sim {
    pub(crate) fn works(&self) -> &Works {
        &self.works
    }

    pub(crate) fn set_shared(&mut self, shared: Shared) {
        self.works.shared = shared;
    }

    /// Takes in what the server says of a dropped weapon.
    pub(crate) fn mimic_dropped(&mut self, id: u64, told: Option<DroppedWeapon>) {
        self.works.dropped.retain(|weapon| weapon.id != id);
        told.into_iter()
            .for_each(|weapon| flank_stealth::add(&mut self.works.dropped, weapon));
        // They come in the order in which the player sees them.
        self.works.dropped.sort_by_key(|weapon| weapon.id);
    }

    /// Makes the state fit a fixture that was just set or removed. `grid` is what it had as a panel before.
    pub(super) fn refit_gear(&mut self, key: &Key, grid: Option<glam::UVec2>) {
        if self.fixture(key).is_none() && !self.is_client {
            self.works.shared.taken.retain(|row| row.0 != *key);
        }
        let now = self.panel(key).map(|(panel, _)| panel.grid());
        if now != grid {
            let told = self
                .works
                .told
                .get(&key.digest())
                .filter(|_| self.is_client && now.is_some());
            if let Some(ruin) = told.cloned().or(grid.map(|_| Ruin::NONE)) {
                self.works.set_ruin(key, ruin);
            }
        }
        if now.or(grid).is_some() {
            self.match_panel(key);
        }
    }

    /// Takes on another state, and makes the level match.
    pub(super) fn take_works(&mut self, works: Works) {
        let old = std::mem::replace(&mut self.works, works);
        old.devices
            .iter()
            .for_each(|device| _ = self.level.remove(&device.key()));
        (0..self.works.devices.len()).for_each(|at| self.match_barrier(at));
        if old.ruins != self.works.ruins {
            self.panel_keys()
                .iter()
                .for_each(|key| self.match_panel(key));
        }
    }

    /// Whether a body follows from the state: it is a panel or a barrier.
    #[doc(hidden)]
    pub fn is_made_in_play(&self, key: &Key) -> bool {
        self.panel(key).is_some() || key.as_str().starts_with(devices::PREFIX)
    }

    /// The seconds of setup that are left.
    pub fn setup_seconds(&self) -> f32 {
        self.clock().until(self.works.shared.setup_until)
    }

    /// Whether a gadget or a radar shows an actor to a team.
    pub fn is_revealed(&self, key: &Key, team: i32) -> bool {
        self.works
            .shared
            .revealed
            .iter()
            .any(|row| row.0 == *key && row.1 == team && self.tick < row.2)
            || self.is_on_radar(key, team)
    }

    pub(in crate::sim) fn occur(&mut self, occurrence: Occurrence) {
        self.events.push(Event::Gear(occurrence));
    }

    /// A client only flies what is in the air, and burns the fuses in its own hands.
    pub(super) fn step_gear(&mut self, decides: bool) {
        self.has_stealth();
        for at in 0..self.scratch.stealth.geared.len() {
            let id = self.scratch.stealth.geared[at];
            self.step_cooking(id);
            if decides {
                self.step_chore(id);
                self.step_view(id);
                self.step_custody(id);
                self.touch_pickups(id);
            }
        }
        self.step_projectiles(decides);
        if !decides {
            return self.foresee_devices();
        }
        self.step_devices();
        let (shared, tick) = (&mut self.works.shared, self.tick);
        shared.taken.retain(|row| tick < row.1);
        self.works.dropped.retain(|weapon| tick < weapon.until);
        shared.revealed.retain(|row| tick < row.2);
    }

    pub(super) fn plan_gear(
        &self,
        id: ActorId,
        actor: &Actor,
        act: Act,
        only: Option<ActorId>,
    ) -> Result<Object, Refusal> {
        match act {
            Act::Gadget(index) | Act::Cook(index) => {
                self.plan_gadget(actor, index, act != Act::Gadget(index))
            }
            Act::Watch => self.plan_watch(actor),
            Act::Kick => self.plan_kick(actor),
            Act::PickUp | Act::DropWeapon
                if actor.gear().is_some_and(|gear| self.tick < gear.rested) =>
            {
                Err(refusal::COOLDOWN)
            }
            Act::PickUp => self.plan_pickup(actor),
            Act::DropWeapon => actor
                .weapon()
                .map(|_| Object::Nothing)
                .ok_or(refusal::NO_WEAPON),
            Act::Suppress => self.plan_shout(id, actor, only),
            Act::Cancel => actor
                .work(self.tick)
                .map(|_| Object::Nothing)
                .ok_or(refusal::IDLE),
            _ => self.plan_aid(id, actor, act, only),
        }
    }

    pub(super) fn carry_out_gear(&mut self, id: ActorId, act: Act, object: Object) -> Option<()> {
        match (act, object) {
            (Act::Gadget(index), object) => self.use_gadget(id, index, object),
            (Act::Cook(index), _) => self.cook(id, index),
            (Act::Watch, Object::Item(device)) => self.watch(id, Some(device)),
            (Act::Watch, _) => self.watch(id, None),
            (Act::Kick, Object::Thing(key)) => self.kick(id, key),
            (Act::PickUp, object) => self.pick_up(id, object),
            (Act::DropWeapon, _) => self.exchange_weapon(id, None),
            (Act::Suppress, Object::Actor(other)) => self.shout(id, other),
            (_, Object::Actor(other)) => self.begin_aid(id, act, other),
            _ => self.break_off(id),
        }
    }
}
