//! Internal to Flank: aim, recoil, weapons and cover. Games use the `flank` crate.

pub mod action;
mod aim;
mod cover;
mod damage;
mod recoil;
mod spread;
mod weapon;

pub use aim::{Aim, AimDefinition, AimPhase, ZOOM};
pub use cover::{
    Anchor, AnchorId, Anchors, Cover, CoverDefinition, CoverHeight, CoverScene, CoverSpot, Lean,
    best_cover, generate_anchors,
};
pub use damage::Damage;
pub use recoil::{Recoil, RecoilCurve, RecoilKey};
pub use spread::{SpreadDefinition, Steadiness, scatter};
pub use weapon::{
    FireMode, Hands, Inventory, Trigger, Weapon, WeaponDefinition, WeaponEvent, WeaponPhase,
};
