//! What a player takes into a life, and what that costs.

use flank_combat::{Gadget, WeaponDefinition};
use flank_core::{Checked, EffectDefinition, Invalid, Name, Refusal, limits};
use flank_sim::Side;
use flank_world::tuning::{Any, METRES, Sound};
use serde::{Deserialize, Serialize};

use super::Ruleset;
use crate::refusal;

/// The weapons that one loadout can have.
const WEAPONS: usize = 2;

flank_world::tuning! {
    /// An advantage for a whole life.
    Perk {
        /// What menus call it.
        name: Name = Name::fixed("perk"), Sound;
        /// What it takes of the budget.
        cost: u32 = 1, 0..=1000;
        /// Applied at each spawn. An instant one lasts the life.
        effect: Option<Checked<EffectDefinition>> = None, Sound;
    }
}

flank_world::tuning! {
    /// Weapons, gadgets and perks. With a side it can be an operator.
    Loadout {
        /// What menus call it.
        name: Name = Name::fixed("loadout"), Sound;
        /// Who can take it.
        side: Side = Side::Any, Any;
        /// One or two, with their attachments.
        weapons: Vec<Checked<WeaponDefinition>> = vec![Checked::default()], Sound;
        /// Each of another name.
        gadgets: Vec<Checked<Gadget>> = Vec::new(), Sound;
        /// Each of another name.
        perks: Vec<Perk> = Vec::new(), Sound;
        /// How far its torch shines at night. With 0 it has none.
        torch_range: f32 = 0.0, METRES;
    }
}

/// A player's own loadout, by the names of things that the ruleset's loadouts have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Picks {
    /// The id of each weapon, with its attachments.
    pub weapons: Vec<(Name, Vec<Name>)>,
    /// Gadgets.
    pub gadgets: Vec<Name>,
    /// Perks.
    pub perks: Vec<Name>,
}

fn gather<'a, T: Clone + 'a>(
    wanted: &[Name],
    offered: impl Iterator<Item = &'a T> + Clone,
    name_of: impl Fn(&T) -> &Name,
) -> Result<Vec<T>, Refusal> {
    limits::list("picks", wanted)
        .and_then(|()| limits::distinct("picks", wanted.iter()))
        .map_err(|_| refusal::BAD_LOADOUT)?;
    let find = |name: &Name| {
        offered
            .clone()
            .find(|item| name_of(item) == name)
            .cloned()
            .ok_or(refusal::NOT_OFFERED)
    };
    wanted.iter().map(find).collect()
}

impl Ruleset {
    /// What a loadout takes of the budget.
    pub fn cost(&self, loadout: &Loadout) -> u64 {
        let weapons = loadout.weapons.iter().map(|weapon| {
            u64::from(self.weapon_cost)
                + u64::from(self.attachment_cost) * weapon.attachments.len() as u64
        });
        let rest = loadout
            .gadgets
            .iter()
            .map(|gadget| gadget.loadout_cost)
            .chain(loadout.perks.iter().map(|perk| perk.cost));
        weapons.chain(rest.map(u64::from)).sum()
    }

    pub(crate) fn check_loadout(&self, loadout: &Loadout) -> Result<(), Invalid> {
        limits::count("the number of weapons", loadout.weapons.len(), 1..=WEAPONS)?;
        limits::distinct("weapons", loadout.weapons.iter().map(|weapon| &weapon.id))?;
        limits::distinct("gadgets", loadout.gadgets.iter().map(|gadget| &gadget.name))?;
        limits::distinct("perks", loadout.perks.iter().map(|perk| &perk.name))?;
        limits::range("cost", self.cost(loadout), 0..=self.budget.into())
    }

    /// The loadout of a name.
    pub fn loadout(&self, name: &Name) -> Option<&Loadout> {
        self.loadouts.iter().find(|loadout| loadout.name == *name)
    }

    /// Makes a loadout, named `own`, of parts of those that are open to a side.
    #[doc(hidden)]
    pub fn assemble(&self, picks: &Picks, side: Side) -> Result<Loadout, Refusal> {
        if self.has_operators {
            return Err(refusal::NOT_OFFERED);
        }
        if !(1..=WEAPONS).contains(&picks.weapons.len()) {
            return Err(refusal::BAD_LOADOUT);
        }
        let open = self
            .loadouts
            .iter()
            .filter(|loadout| loadout.side.admits(side));
        let (guns, ids): (_, Vec<_>) = (
            open.clone().flat_map(|loadout| &loadout.weapons),
            picks.weapons.iter().map(|(id, _)| id.clone()).collect(),
        );
        let fit = |(weapon, (_, wanted)): (Checked<WeaponDefinition>, &(Name, Vec<Name>))| {
            let mut weapon = weapon.bare();
            gather(
                wanted,
                guns.clone().flat_map(|gun| &gun.attachments),
                |part| &part.name,
            )?
            .into_iter()
            .for_each(|part| weapon.fit(part));
            let has_all = weapon.attachments.len() == wanted.len();
            Checked::new(weapon)
                .ok()
                .filter(|_| has_all)
                .ok_or(refusal::BAD_LOADOUT)
        };
        let loadout = Loadout {
            name: Name::fixed("own"),
            side,
            weapons: gather(&ids, guns.clone(), |weapon| &weapon.id)?
                .into_iter()
                .zip(&picks.weapons)
                .map(fit)
                .collect::<Result<_, _>>()?,
            gadgets: gather(
                &picks.gadgets,
                open.clone().flat_map(|loadout| &loadout.gadgets),
                |gadget| &gadget.name,
            )?,
            perks: gather(
                &picks.perks,
                open.clone().flat_map(|loadout| &loadout.perks),
                |perk| &perk.name,
            )?,
            torch_range: open
                .clone()
                .map(|loadout| loadout.torch_range)
                .fold(0.0, f32::max),
        };
        if self.cost(&loadout) > self.budget.into() {
            Err(refusal::OVER_BUDGET)
        } else {
            Ok(loadout)
        }
    }
}
