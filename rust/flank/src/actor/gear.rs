//! An actor's share of the state of gadgets, revival and custody.

use flank_combat::{Custody, Damage, Gadget};
use flank_core::{Checked, Invalid, Key, Name, TickRate, Timer, limits};
use flank_stealth::Walker;
use flank_world::{Mount, Pose, check_point};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Actor, ActorId};
use crate::sim::Support;
use crate::{Event, attribute::HEALTH};

/// Where a gadget is put.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    /// Its Y is the surface's normal.
    pub pose: Pose,
    /// The body that it is on.
    pub host: Option<Key>,
    /// Only older saves have one. The next tick makes a `support` of it.
    pub mount: Option<Mount>,
    /// What ties it to `host`.
    #[serde(default)]
    pub support: Option<Support>,
    /// The height of the feet of whoever fixed it. A breach reaches down to there.
    pub sill: Option<f32>,
}

impl Spot {
    /// Puts it on another body.
    pub fn rest_on(&mut self, support: Option<Support>) {
        self.host = support.as_ref().map(|support| support.body.clone());
        self.support = support;
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        self.mount
            .iter()
            .try_for_each(|mount| mount.offset.validate())?;
        self.support.iter().try_for_each(Support::check_stored)?;
        self.pose.validate()
    }
}

/// Work that takes time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(
    clippy::large_enum_variant,
    reason = "each tick copies it, and a box would allocate"
)]
pub(crate) enum Labour {
    Place(Name, Spot),
    Revive(Key),
    Cuff(Key),
}

impl Labour {
    pub fn name(&self) -> Name {
        match self {
            Self::Place(gadget, _) => gadget.clone(),
            Self::Revive(_) => Name::fixed("revive"),
            Self::Cuff(_) => Name::fixed("cuff"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chore {
    pub labour: Labour,
    /// Where the actor stood at its start.
    pub feet: Vec3,
    /// Ties `feet` to the floor, which may move.
    #[serde(default)]
    pub support: Option<Support>,
    /// Its first and last tick.
    pub ticks: [u64; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wound {
    pub left: Timer,
    pub by: Option<Key>,
    pub is_tended: bool,
}

/// Only actors that have used some of it have one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gear {
    /// For each gadget that has been used: its name, the charges left, and when it is ready.
    pub used: Vec<(Name, u32, u64)>,
    /// How many it has used in all its lives. Their ids are made from this.
    pub count: u32,
    /// The gadget whose fuse burns in its hand, and when that ends.
    pub cooking: Option<(Name, u64)>,
    /// The id and the place of the gadget that it looks through.
    pub watching: Option<(u64, Vec3)>,
    pub chore: Option<Chore>,
    /// When it can kick or shout again.
    pub rested: u64,
    pub wound: Option<Wound>,
    pub downs: u32,
    pub custody: Custody,
    /// When one who gave up fights again.
    pub patient_until: u64,
    /// As a member of a squad: its walk, and the ticks for which it has faced a threat.
    pub walker: Walker,
    pub facing: u32,
}

/// What other players are told of it. The bleeding is in whole seconds.
pub(super) type Bearing = (Option<Chore>, Option<(u32, bool)>, Custody);

impl Gear {
    pub fn restock(&mut self, gadget: &Gadget, charges: u32, ready: u64) {
        self.used.retain(|row| row.0 != gadget.name);
        flank_stealth::add(&mut self.used, (gadget.name.clone(), charges, ready));
    }

    pub(super) fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the number of gadgets", self.used.len(), 0..=256)?;
        self.watching
            .iter()
            .try_for_each(|view| check_point("view", view.1))?;
        if let Some(Chore {
            labour: Labour::Place(_, spot),
            ..
        }) = &self.chore
        {
            spot.check_stored()?;
        }
        let support = self.chore.as_ref().and_then(|chore| chore.support.as_ref());
        support.into_iter().try_for_each(Support::check_stored)?;
        self.walker.check_stored()
    }
}

impl Actor {
    #[inline]
    pub(crate) fn gear(&self) -> Option<&Gear> {
        self.state.gear.as_deref()
    }

    pub(crate) fn gear_mut(&mut self) -> &mut Gear {
        self.state.gear.get_or_insert_default()
    }

    /// Its gadgets.
    pub fn gadgets(&self) -> &[Checked<Gadget>] {
        &self.definition.tools().gadgets
    }

    pub(crate) fn gadget(&self, name: &Name) -> Option<&Checked<Gadget>> {
        self.gadgets().iter().find(|gadget| gadget.name == *name)
    }

    /// The charges that a gadget has left, and when it is ready.
    pub(crate) fn stock(&self, gadget: &Gadget) -> (u32, u64) {
        let row = self
            .gear()
            .and_then(|gear| gear.used.iter().find(|row| row.0 == gadget.name));
        row.map_or((gadget.charges, 0), |row| (row.1, row.2))
    }

    /// The charges that are left of a gadget.
    pub fn charges(&self, gadget: impl Into<Name>) -> Option<u32> {
        Some(self.stock(self.gadget(&gadget.into())?).0)
    }

    /// The gadget whose fuse burns in its hand, and the tick at which it goes off.
    pub fn cooking(&self) -> Option<(&Name, u64)> {
        self.gear()?
            .cooking
            .as_ref()
            .map(|(name, due)| (name, *due))
    }

    /// What it is working at in a tick (`revive`, `cuff` or a gadget's name), and how far that has got, from 0 to 1.
    pub fn work(&self, tick: u64) -> Option<(Name, f32)> {
        let Chore {
            labour,
            ticks: [first, last],
            ..
        } = self.gear()?.chore.as_ref()?;
        Some((
            labour.name(),
            (tick.saturating_sub(*first) as f32 / last.saturating_sub(*first).max(1) as f32)
                .min(1.0),
        ))
    }

    /// The place of the gadget that it looks through.
    #[inline]
    pub fn remote_view(&self) -> Option<Vec3> {
        Some(self.gear()?.watching?.1)
    }

    /// Whether it is alive, and waits to be revived.
    #[inline]
    pub fn is_downed(&self) -> bool {
        self.gear().is_some_and(|gear| gear.wound.is_some()) && self.is_alive()
    }

    /// Whether it is downed, and somebody is at work on it.
    pub fn is_being_revived(&self) -> bool {
        self.is_downed()
            && self
                .gear()
                .and_then(|gear| gear.wound.as_ref())
                .is_some_and(|wound| wound.is_tended)
    }

    /// The seconds until it bleeds out, if it is downed.
    pub fn bleed_seconds(&self) -> Option<f32> {
        Some(
            self.gear()?
                .wound
                .as_ref()
                .filter(|_| self.is_alive())?
                .left
                .left(),
        )
    }

    /// What a squad has made of it.
    #[inline]
    pub fn custody(&self) -> Custody {
        self.gear().map_or(Custody::Free, |gear| gear.custody)
    }

    /// Whether it has given up or is cuffed.
    #[inline]
    pub fn is_captive(&self) -> bool {
        matches!(self.custody(), Custody::Surrendered | Custody::Cuffed)
    }

    /// Whether it is to be secured.
    pub fn is_hostage(&self) -> bool {
        self.definition
            .occupant
            .as_ref()
            .is_some_and(|occupant| occupant.is_hostage)
    }

    /// Goes down in place of dying, if it still can.
    pub(super) fn go_down(
        &mut self,
        id: ActorId,
        damage: &Damage,
        events: &mut Vec<Event>,
    ) -> bool {
        let downs = self.gear().map_or(0, |gear| gear.downs);
        let Some(revival) = self
            .definition
            .revival
            .clone()
            .filter(|revival| downs < revival.max_downs && !self.is_down())
        else {
            return false;
        };
        let gear = self.gear_mut();
        gear.wound = Some(Wound {
            left: Timer::new(revival.bleed_seconds),
            by: damage.source.clone(),
            is_tended: false,
        });
        gear.downs += 1;
        self.stats.end_effects();
        self.set_health(revival.downed_health);
        self.collapse(id, events);
        events.push(Event::Downed(id, damage.clone()));
        true
    }

    fn set_health(&mut self, health: f32) {
        self.stats.update(&HEALTH, |_| health);
        self.state.told_health = self.stats.base(&HEALTH).unwrap_or_default();
    }

    pub(super) fn bleed(
        &mut self,
        id: ActorId,
        rate: TickRate,
        events: &mut Vec<Event>,
    ) -> Option<()> {
        let wound = self
            .state
            .gear
            .as_mut()?
            .wound
            .as_mut()
            .filter(|wound| !wound.is_tended && !self.state.dead)?;
        wound.left.step(rate);
        let mut damage = (!wound.left.is_running()).then(|| Damage::new(0.0))?;
        (damage.source, damage.kind, damage.position) =
            (wound.by.clone(), Name::fixed("bleeding"), self.position());
        self.set_health(0.0);
        self.settle_health(id, || damage, events);
        Some(())
    }

    pub(crate) fn get_up(&mut self) {
        self.gear_mut().wound = None;
        self.set_health(
            self.definition
                .revival
                .clone()
                .unwrap_or_default()
                .revive_health,
        );
        self.set_lying(false);
    }

    /// Sets its reserve for the weapon in a slot, and draws that with a magazine.
    pub(crate) fn take_up(&mut self, slot: usize, ammo: u32, reserve: u32) -> Option<()> {
        let weapon = self.weapons().get(slot)?.clone();
        self.stats
            .update(weapon.reserve_attribute(), |_| reserve as f32);
        self.inventory.set_ammo(weapon.name(), ammo);
        self.inventory
            .mimic(slot, crate::WeaponPhase::Equipping, 0.0);
        Some(())
    }

    /// Has the weapon in hand go on from how it was when it was dropped, some seconds ago.
    pub(crate) fn resume_weapon(&mut self, state: flank_combat::FiringState, seconds: f32) {
        self.inventory.resume(state, seconds);
    }

    /// The place of the weapon in hand among its weapons.
    pub(crate) fn weapon_slot(&self) -> Option<usize> {
        self.weapon().map(|_| self.inventory.slot())
    }

    /// Adds to an attribute, up to a value. Says whether that changed it.
    pub(crate) fn top_up(&mut self, name: &Name, amount: f32, most: f32) -> bool {
        let before = self.stats.base(name);
        self.stats
            .update(name, |now| (now + amount).min(most).max(now));
        self.state.told_health = self.stats.base(&HEALTH).unwrap_or_default();
        self.stats.base(name) != before
    }

    pub(super) fn bearing(&self) -> Option<Bearing> {
        let gear = self.gear()?;
        let wound = gear
            .wound
            .as_ref()
            .map(|wound| (wound.left.left().ceil() as u32, wound.is_tended));
        Some((gear.chore.clone(), wound, gear.custody))
    }

    pub(super) fn mimic_bearing(&mut self, bearing: Option<Bearing>) -> Result<(), Invalid> {
        let gear = bearing.map(|(chore, wound, custody)| {
            let wound = wound.map(|(seconds, is_tended)| Wound {
                left: Timer::new(seconds as f32),
                by: None,
                is_tended,
            });
            Box::new(Gear {
                chore,
                wound,
                custody,
                ..Gear::default()
            })
        });
        gear.iter().try_for_each(|gear| gear.check_stored())?;
        self.state.gear = gear;
        Ok(())
    }
}
