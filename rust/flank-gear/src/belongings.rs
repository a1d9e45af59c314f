//! All that an actor carries, as plain data that another actor can be given.

use flank_combat::WeaponDefinition;
use flank_core::{Checked, Invalid, Key, Name, limits};
use flank_sim::{Actor, CommandError, Kernel};
use serde::{Deserialize, Serialize};

use crate::items::{self, MOST_ITEMS};
use crate::{Directive, GearQueries, ItemQueries, pickups};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Rounds {
    weapon: Name,
    /// The id of its tuning. Another level can have another weapon of the same name.
    id: Name,
    magazine: u32,
    reserve: u32,
}

/// An actor's weapons, rounds, charges and items.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Belongings {
    /// `None` while they are those that it began with, whose tuning then comes from the level.
    weapons: Option<Vec<(Name, Checked<WeaponDefinition>)>>,
    rounds: Vec<Rounds>,
    /// The name and the id of a weapon.
    in_hand: Option<(Name, Name)>,
    charges: Vec<(Name, u32)>,
    items: Vec<(Name, u32)>,
}

impl Belongings {
    /// What an actor has now.
    pub fn of(actor: &Actor) -> Self {
        let definition = actor.definition();
        let rounds = actor.weapons().iter().map(|weapon| Rounds {
            weapon: weapon.name().clone(),
            id: weapon.definition().id.clone(),
            magazine: weapon.ammo(),
            reserve: actor.reserve(weapon),
        });
        let charges = actor
            .gadgets()
            .iter()
            .filter_map(|gadget| Some((gadget.name.clone(), actor.charges(gadget.name.clone())?)));
        Self {
            weapons: definition.is_rearmed.then(|| definition.weapons.clone()),
            rounds: rounds.collect(),
            in_hand: actor
                .weapon()
                .map(|weapon| (weapon.name().clone(), weapon.definition().id.clone())),
            charges: charges.collect(),
            items: actor.items().to_vec(),
        }
    }

    /// Adds what some earlier ones say of weapons and gadgets that these lack, as when one level gives a player others.
    pub fn remember(&mut self, earlier: &Self) {
        let rounds = earlier
            .rounds
            .iter()
            .filter(|old| self.rounds.iter().all(|it| it.id != old.id));
        // They come first, so that the newer count of a pouch that two weapons share is the one that stays.
        self.rounds = rounds.chain(&self.rounds).cloned().collect();
        let charges = earlier
            .charges
            .iter()
            .filter(|old| self.charges.iter().all(|it| it.0 != old.0));
        self.charges = charges.chain(&self.charges).cloned().collect();
        self.rounds
            .drain(..self.rounds.len().saturating_sub(limits::LIST));
        self.charges
            .drain(..self.charges.len().saturating_sub(limits::LIST));
    }

    /// The ids of the weapons whose tuning they carry along.
    pub fn weapon_ids(&self) -> impl Iterator<Item = &Name> {
        self.weapons.iter().flatten().map(|(_, weapon)| &weapon.id)
    }

    /// Each item with its count.
    pub fn items(&self) -> &[(Name, u32)] {
        &self.items
    }

    /// Leaves none of an item, also if the actor whom they are given to begins with some.
    pub fn give_up(&mut self, item: &Name) {
        self.items
            .iter_mut()
            .filter(|it| it.0 == *item)
            .for_each(|it| it.1 = 0);
    }

    /// Gives them to an actor, in place of its own. It keeps any weapon, gadget or item of which they say nothing.
    pub fn give_to(&self, sim: &mut Kernel, key: &Key) -> Result<(), CommandError> {
        let (id, actor) = sim.directed(key, |_| true)?;
        if let Some(weapons) = &self.weapons {
            let definition = pickups::rearmed(actor, |own| own.clone_from(weapons))?;
            actor.retune(definition);
        }
        let mut drawn = actor.weapon_slot();
        for rounds in &self.rounds {
            if let Some(slot) = actor
                .weapons()
                .iter()
                .position(|it| *it.name() == rounds.weapon && it.definition().id == rounds.id)
            {
                actor.take_up(slot, rounds.magazine, rounds.reserve);
                drawn = Some(slot)
                    .filter(|_| self.in_hand == Some((rounds.weapon.clone(), rounds.id.clone())))
                    .or(drawn);
            }
        }
        if let Some((slot, weapon)) =
            drawn.and_then(|slot| Some((slot, actor.weapons().get(slot)?)))
        {
            actor.take_up(slot, weapon.ammo(), actor.reserve(weapon));
        }
        let changes: Vec<_> = (self.items.iter())
            .map(|(item, count)| {
                (
                    item,
                    i64::from(*count) - i64::from(actor.item_count(item.clone())),
                )
            })
            .collect();
        for (item, by) in changes.into_iter().filter(|(_, by)| *by != 0) {
            items::give(sim, id, item, by)?;
        }
        for (gadget, charges) in &self.charges {
            // This level may give it no such gadget.
            _ = sim.enact(Directive::SetCharges(key.clone(), gadget.clone(), *charges).into());
        }
        if self.weapons.is_some() {
            pickups::report_weapons(
                sim,
                key,
                &self
                    .in_hand
                    .clone()
                    .map_or(Name::fixed("none"), |(_, id)| id),
            );
        }
        Ok(())
    }

    /// Checks some that came from a file.
    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::list("weapons", self.weapons.as_deref().unwrap_or_default())?;
        limits::list("rounds", &self.rounds)?;
        limits::list("charges", &self.charges)?;
        limits::list("items", &self.items)?;
        self.items.iter().try_for_each(|(item, count)| {
            item.validate("item")?;
            limits::range(item.as_str(), *count, 0..=MOST_ITEMS)
        })
    }
}
