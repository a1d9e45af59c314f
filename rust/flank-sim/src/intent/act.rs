//! Presses of the controls for the hands. Plug-ins decide what they do.

use flank_core::Name;
use serde::{Deserialize, Serialize};

/// A press of a control for the hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Act {
    /// The takedown of this index, on the nearest enemy in front.
    Takedown(u8),
    /// Uses the gadget of this index, throws the one that is cooking, or ends a remote view.
    Gadget(u8),
    /// Takes hold of the nearest body.
    Drag,
    /// Lets go of it.
    Drop,
    /// Puts it in the nearest container.
    Hide,
    /// Takes the clothes of the nearest body.
    TakeDisguise,
    /// Marks or unmarks the enemy nearest to the middle of the view.
    Mark,
    /// Fires at each marked enemy in sight.
    Execute,
    /// Puts the weapon away.
    Holster,
    /// Takes it out. So does aiming or firing.
    Draw,
    /// Opens or shuts the nearest door.
    UseDoor,
    /// Starts the fuse of the gadget of this index, and keeps it in hand.
    Cook(u8),
    /// Looks through the team's next camera or drone.
    Watch,
    /// Kicks the nearest door open, or a barrier.
    Kick,
    /// Takes the nearest weapon or attachment.
    PickUp,
    /// Puts the weapon in hand on the floor.
    DropWeapon,
    /// Revives the nearest ally who is downed.
    Revive,
    /// Shouts at the hostile in the middle of the view to give up.
    Suppress,
    /// Cuffs the nearest one who gave up.
    Cuff,
    /// Secures the nearest hostage.
    Secure,
    /// Breaks off placing, using, reviving or cuffing.
    Cancel,
    /// Strikes at whoever is in an arc ahead.
    Strike,
    /// Uses the usable thing in reach that is nearest to the middle of the view.
    Use,
    /// Puts one of the item of this index on the floor.
    DropItem(u8),
}

impl Act {
    /// Its name in a refusal.
    pub(crate) fn name(self) -> Name {
        Name::fixed(match self {
            Act::Takedown(_) => "takedown",
            Act::Gadget(_) | Act::Cook(_) => "gadget",
            Act::Watch => "watch",
            Act::Kick => "kick",
            Act::PickUp => "pick-up",
            Act::DropWeapon => "drop-weapon",
            Act::Revive => "revive",
            Act::Suppress => "suppress",
            Act::Cuff => "cuff",
            Act::Secure => "secure",
            Act::Cancel => "cancel",
            Act::Strike => "strike",
            Act::Use => "use",
            Act::DropItem(_) => "drop-item",
            Act::Drag => "drag",
            Act::Drop => "drop",
            Act::Hide => "hide",
            Act::TakeDisguise => "take-disguise",
            Act::Mark => "mark",
            Act::Execute => "execute",
            Act::Holster => "holster",
            Act::UseDoor => "door",
            Act::Draw => "draw",
        })
    }
}
