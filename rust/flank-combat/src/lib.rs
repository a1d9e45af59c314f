//! Internal to Flank: the rules of aim, recoil, weapons, cover and gadgets, with no simulation around them. Games use the `flank` crate.

pub mod action;
mod aim;
mod cover;
mod damage;
mod gadget;
mod gear;

mod recoil;

mod spread;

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
pub use gear::GearDefinition;

pub use recoil::{Recoil, RecoilCurve, RecoilKey};

pub use spread::{SpreadDefinition, Steadiness, scatter};

pub use weapon::{
    Attachment, AttachmentSlot, Category, FireMode, FiringState, Hands, Inventory, Trigger, Weapon,
    WeaponDefinition, WeaponEvent, WeaponPhase,
};
