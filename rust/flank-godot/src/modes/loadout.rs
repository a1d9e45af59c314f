//! Loadouts, perks and rewards.

use crate::convert::Property;
use crate::enums::Choice;
use crate::report::Report;
use flank::modes::RewardKind;
use flank::modes::Side;
use flank::modes::{Loadout, Perk, Picks, Reward};
use flank::{Checked, Invalid, Name, WeaponDefinition};
use godot::prelude::*;

use crate::gear::FlankGadget;
use crate::lists::Resources;
use crate::resources::{
    FlankAttachment, FlankEffect, FlankWeaponDefinition, Slots, Usage, build_all,
};

flank_class! {
    /// An advantage for a whole life, for [member FlankLoadout.perks].
    class FlankPerk: Resource {
        rules: Perk,
        applied: Option<Gd<FlankEffect>>,
        usage: Usage,
    }
    tuning {
        /// What menus call it.
        #[export]
        perk_name: StringName => rules.name;
        /// What it takes of the budget.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        cost: i64 => rules.cost;
        /// Applied at each spawn. An instant one lasts the life. If it has hooks, list it in [member FlankWorld.effects] too.
        #[export]
        effect: Option<Gd<FlankEffect>> => applied;
    }
}

impl FlankPerk {
    fn build(&self) -> Result<Perk, Invalid> {
        let mut perk = self.rules.clone();
        perk.effect = self
            .applied
            .as_ref()
            .map(|effect| effect.bind().build())
            .transpose()?;
        Ok(perk)
    }
}

flank_class! {
    /// What a player takes into a life, for [member FlankRuleset.loadouts]. With a side it can be an operator.
    class FlankLoadout: Resource {
        rules: Loadout,
        first: Option<Gd<FlankWeaponDefinition>>,
        first_parts: Slots<FlankAttachment>,
        second: Option<Gd<FlankWeaponDefinition>>,
        second_parts: Slots<FlankAttachment>,
        gadget_slots: Slots<FlankGadget>,
        perk_slots: Slots<FlankPerk>,
        usage: Usage,
    }
    tuning {
        /// What menus call it.
        #[export]
        loadout_name: StringName => rules.name;
        /// Who can take it. Waves take those for defence.
        #[export]
        side: Choice<Side> => rules.side;
        /// The weapon in hand at first. When empty it is the default rifle.
        #[export]
        primary: Option<Gd<FlankWeaponDefinition>> => first;
        /// What is fitted to it.
        #[export]
        primary_attachments: Resources<FlankAttachment> => first_parts;
        /// Another weapon, or none.
        #[export]
        secondary: Option<Gd<FlankWeaponDefinition>> => second;
        /// What is fitted to that.
        #[export]
        secondary_attachments: Resources<FlankAttachment> => second_parts;
        /// Each of another name. The player scene needs a [FlankGear] for them.
        #[export]
        gadgets: Resources<FlankGadget> => gadget_slots;
        /// Each of another name.
        #[export]
        perks: Resources<FlankPerk> => perk_slots;
        /// How far its torch shines under [member FlankRuleset.is_night]. With 0 it has none.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        torch_range: f32 => rules.torch_range;
    }
    enums {
        Side {
            /// Either side.
            FOR_ANY = 0 => Any;
            /// Those who plant, rescue, secure or hack, and the players against waves. Team 0 attacks first.
            FOR_ATTACK = 1 => Attack;
            /// Those who stop them, and the waves.
            FOR_DEFENCE = 2 => Defence;
        }
    }
}

fn fitted(
    weapon: Option<&Gd<FlankWeaponDefinition>>,
    parts: &Slots<FlankAttachment>,
) -> Result<Checked<WeaponDefinition>, Invalid> {
    let mut weapon = weapon
        .map_or_else(|| Ok(Checked::default()), |weapon| weapon.bind().build())?
        .bare();
    parts
        .iter_shared()
        .flatten()
        .for_each(|part| weapon.fit(part.bind().build()));
    Checked::new(weapon)
}

#[flank_api(secondary)]
impl FlankLoadout {
    /// Whether a player who has this part can take it, such as [constant FOR_ATTACK].
    #[func]
    fn is_open_to(&self, side: i64) -> bool {
        let side = Side::read("side", side).or_report(&self.to_gd());
        side.is_some_and(|side| self.rules.side.admits(side))
    }
}

impl FlankLoadout {
    pub fn build(&self) -> Result<Loadout, Invalid> {
        let mut loadout = self.rules.clone();
        let second = self
            .second
            .iter()
            .map(|weapon| fitted(Some(weapon), &self.second_parts));
        loadout.weapons = std::iter::once(fitted(self.first.as_ref(), &self.first_parts))
            .chain(second)
            .collect::<Result<_, _>>()?;
        loadout.gadgets = build_all(&self.gadget_slots, FlankGadget::build)?;
        loadout.perks = build_all(&self.perk_slots, FlankPerk::build)?;
        Ok(loadout)
    }

    /// Its parts by name, which is all that a server takes from a player.
    pub fn picks(&self) -> Result<Picks, Invalid> {
        let loadout = self.build()?;
        let mut picks = Picks::default();
        let parts = |weapon: &WeaponDefinition| {
            weapon
                .attachments
                .iter()
                .map(|part| part.name.clone())
                .collect::<Vec<Name>>()
        };
        picks.weapons = loadout
            .weapons
            .iter()
            .map(|weapon| (weapon.id.clone(), parts(weapon)))
            .collect();
        picks.gadgets = loadout
            .gadgets
            .iter()
            .map(|gadget| gadget.name.clone())
            .collect();
        picks.perks = loadout.perks.into_iter().map(|perk| perk.name).collect();
        Ok(picks)
    }
}

flank_class! {
    /// What some kills in one life earn, for [member FlankRuleset.rewards].
    class FlankReward: Resource {
        rules: Reward,
        shell: Option<Gd<FlankGadget>>,
        usage: Usage,
    }
    tuning {
        /// What it does.
        #[export]
        kind: Choice<RewardKind> => rules.kind;
        /// The kills.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        kills: i64 => rules.kills;
        /// How long the radar works, or the crate stays.
        #[export(range = (0.0, 600.0, 0.1, or_greater, suffix = "s"))]
        seconds: f32 => rules.seconds;
        /// What a strike drops. When empty it is a shell that goes off after 3 s, and has no looks.
        #[export]
        gadget: Option<Gd<FlankGadget>> => shell;
    }
    enums {
        RewardKind {
            /// Shows the team all its enemies.
            KIND_RADAR = 0 => Radar;
            /// Drops a crate of health, rounds and charges where the player looks, for whoever gets there first.
            KIND_SUPPLY_DROP = 1 => SupplyDrop;
            /// Drops five of a gadget in a row across where the player looks. A roof is shelter.
            KIND_AIR_STRIKE = 2 => AirStrike;
        }
    }
}

impl FlankReward {
    pub fn build(&self) -> Result<Reward, Invalid> {
        let mut reward = self.rules.clone();
        reward.gadget = self
            .shell
            .as_ref()
            .map(|gadget| gadget.bind().build())
            .transpose()?;
        Ok(reward)
    }
}

tuned_resource!(FlankPerk, FlankLoadout, FlankReward);
