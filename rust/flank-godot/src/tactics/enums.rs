//! The numbers that scripts have for the enums of this folder.

use flank::breach::{HazardKind, Mark, RoomPhase, Squad, Status, WaypointKind};
use flank::tactics::VerbEffect;

enums! {
    HazardKind: Crossfire FriendlyFire;
    Mark: Unknown Friendly Hostile Hostage;
    RoomPhase: Breach Assess Secure Cuff Cleared;
    Squad: Red Gold;
    Status: Running Cleared Failed;
    VerbEffect: None Lasso Coin Perfume MindControl Whistle Stone DecoyBoot BodyDecoy;
    WaypointKind: Move Stack Breach WaitSeconds WaitSound WaitHostage GoCode;
}
