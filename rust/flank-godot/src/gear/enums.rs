//! The numbers that scripts have for the enums of this folder.

use flank::gear::{Activation, Custody, Delivery, GadgetEffectKind, PickupKind};

enums! {
    Activation: Fuse Delay Proximity Lasting;
    Custody: Free Surrendered Cuffed Secured;
    Delivery: Throw Stick Floor Surface Carried UnderDoor;
    GadgetEffectKind: Blast SoftBreach HardBreach Blind Smoke Gas Shock Disable Reveal View Barrier Reinforce Apply;
    PickupKind: Health Armor Ammo Charges Weapon Attachment;
}
