//! Internal to Flank: aim, recoil, weapons, cover, gadgets and destruction. Games use the `flank` crate.

pub mod action;
mod aim;
mod cover;
mod damage;
mod gadget;
mod gear;
mod panel;
mod pickup;
mod recoil;
mod site;
mod spread;
mod support;
pub mod table;
mod weapon;

pub use aim::{Aim, AimDefinition, AimPhase, ZOOM};
pub use cover::{
    Anchor, AnchorId, Anchors, Cover, CoverDefinition, CoverHeight, CoverScene, CoverSpot, Lean,
    best_cover, generate_anchors,
};
pub use damage::Damage;
pub use gadget::{
    Activation, CLEARANCE, Contact, Delivery, FLOOR_NORMAL, Flight, GRAVITY, Gadget, GadgetEffect,
    GadgetEffectKind,
};
pub use gear::{Custody, GearDefinition, Occupant, Occurrence, OccurrenceKind, Revival};
pub use panel::{Panel, Ruin};
pub use pickup::{Pickup, PickupKind};
pub use recoil::{Recoil, RecoilCurve, RecoilKey};
pub use site::{GoalKind, Side, Site, SpawnPoint};
pub use spread::{SpreadDefinition, Steadiness, scatter};
pub use support::Support;
pub use weapon::{
    Attachment, AttachmentSlot, Category, FireMode, FiringState, Hands, Inventory, Trigger, Weapon,
    WeaponDefinition, WeaponEvent, WeaponPhase,
};
