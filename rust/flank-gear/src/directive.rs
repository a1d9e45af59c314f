//! What can be asked of gear from outside.

use flank_combat::{Gadget, WeaponDefinition};
use flank_core::{Checked, Key, Name};
use flank_sim::Command;
use flank_world::Pose;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::GearState;

/// A change to gadgets, pickups or panels from outside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Directive {
    /// Sets the charges that are left of an actor's gadget.
    SetCharges(Key, Name, u32),
    /// Puts a gadget of a team in place, with its Y along the surface's normal.
    Place(Checked<Gadget>, i32, Pose),
    /// Starts the setup phase for some seconds, or with 0 ends it.
    SetSetup(f32),
    /// Breaks the cells of a panel within a radius of a point, whatever it is made of.
    Cut(Key, Vec3, f32),
    /// Makes a panel as it was built.
    Mend(Key),
    /// Revives an actor who is downed, at once.
    Revive(Key),
    /// Takes away all gadgets, clouds, rounds in flight and dropped weapons, ends setup, mends all panels and brings back all pickups.
    /// Items and usable things are as they began.
    Reset,
    /// Adds a loaded weapon to an actor's, and has the actor draw it.
    GiveWeapon(Key, Checked<WeaponDefinition>),
    /// Takes away an actor's weapon of this id.
    TakeWeapon(Key, Name),
    /// Gives an actor so many of an item, or with less than 0 takes them. One who has too few keeps all.
    GiveItem(Key, Name, i64),
    /// Enables or disables a usable thing.
    EnableUsable(Key, bool),
}

impl From<Directive> for Command {
    fn from(directive: Directive) -> Self {
        Self::for_plugin::<GearState>(directive)
    }
}
