//! What someone wears, and what a watcher makes of it.

use flank_core::Name;
use flank_world::tuning::{Any, METRES, SHARE, Sound};

flank_world::tuning! {
    /// A class of clothes.
    Disguise {
        /// What the game calls it.
        name: Name = Name::fixed("uniform"), Sound;
        /// The zones in which it belongs.
        allowed_zones: Vec<Name> = Vec::new(), Sound;
        /// Tags that do not fit the part.
        suspicious_tags: Vec<Name> = ["state.sprinting", "state.stance.crouched", "state.stance.prone", "state.aiming", "state.dragging", "state.takedown"].map(Name::fixed).into(), Sound;
        /// The kinds of watcher who see through it.
        enforcers: Vec<Name> = Vec::new(), Sound;
        /// How near an enforcer must be.
        enforcer_range: f32 = 6.0, METRES;
        /// How convincing it is.
        stealthiness: f32 = 0.85, SHARE;
        /// Whether a drawn weapon fits the part.
        allows_weapons: bool = false, Any;
    }
}

/// What a watcher can hold against a disguise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conduct {
    /// In a zone that the disguise does not list.
    pub is_trespassing: bool,
    /// Has one of its suspicious tags.
    pub is_suspicious: bool,
    /// Holds a weapon.
    pub is_armed: bool,
}

impl Disguise {
    /// How much faster or slower suspicion of its wearer grows.
    pub fn suspicion_scale(&self, conduct: Conduct) -> f32 {
        let place = if conduct.is_trespassing {
            1.75
        } else {
            0.3 * (1.0 - 0.5 * self.stealthiness)
        };
        let action = if conduct.is_suspicious { 2.0 } else { 1.0 };
        place
            * action
            * if conduct.is_armed && !self.allows_weapons {
                1.5
            } else {
                1.0
            }
    }
}
