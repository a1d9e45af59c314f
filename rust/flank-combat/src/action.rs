//! The built-in actions of gunplay, and the reasons that they are refused for.

use flank_core::{Action, Name};

/// The genre of gunplay. Every actor has it unless it is given other genres.
pub const TACTICAL: Name = Name::fixed("tactical");

const fn tactical(name: &'static str) -> Action {
    Action {
        name: Name::fixed(name),
        genre: Some(TACTICAL),
    }
}

/// One shot.
pub static FIRE: Action = tactical("fire");
/// Reloading the equipped weapon.
pub static RELOAD: Action = tactical("reload");
/// Equipping another weapon.
pub static SWITCH: Action = tactical("switch");
/// Raising the sights.
pub static AIM: Action = tactical("aim");
/// Entering cover.
pub static COVER: Action = tactical("cover");
/// Leaning to one side.
pub static LEAN: Action = tactical("lean");

/// Reasons that gunplay is refused for.
pub mod refusal {
    use flank_core::Refusal;

    /// The actor has no weapon, or not that one.
    pub const NO_WEAPON: Refusal = Refusal::new("no-weapon");
    /// The weapon has no secondary fire mode.
    pub const NO_FIRE_MODE: Refusal = Refusal::new("no-fire-mode");
    /// The magazine is empty.
    pub const NO_AMMO: Refusal = Refusal::new("no-ammo");
    /// The reserve is empty.
    pub const RELOAD_EMPTY: Refusal = Refusal::new("reload-empty");
    /// There is nothing to reload.
    pub const MAGAZINE_FULL: Refusal = Refusal::new("magazine-full");
    /// A reload is under way.
    pub const RELOADING: Refusal = Refusal::new("reloading");
    /// The weapon is still being drawn.
    pub const EQUIPPING: Refusal = Refusal::new("equipping");
    /// No anchor is within reach.
    pub const NO_COVER: Refusal = Refusal::new("no-cover");
    /// The actor is not in cover, the anchor forbids that side, or a wall is in the way.
    pub const LEAN_BLOCKED: Refusal = Refusal::new("lean-blocked");
}
