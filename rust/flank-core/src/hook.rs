//! The moments at which a game's own code runs for an ability or an effect.

use serde::{Deserialize, Serialize};

use crate::Name;

/// The most calls that wait on one actor. It bounds effects that keep applying each other.
const WAITING: usize = 256;

/// A moment in the life of an ability or an effect that has hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Hook {
    /// An ability was asked for and meets its terms. Nothing is paid yet, and it can be vetoed.
    CanActivate,
    /// An ability was paid for.
    Activate,
    /// One tick of an ability's duration, the first included.
    AbilityTick,
    /// An ability's duration ran out, or was cut short.
    AbilityEnd,
    /// An effect was applied, other than to refresh or extend itself.
    EffectStart,
    /// A period of a periodic effect ended.
    EffectPeriod,
    /// A timed or periodic effect ran out, or was removed.
    EffectEnd,
}

/// Hooks that are due and have not run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Due(pub Vec<(Hook, Name)>);

impl Due {
    pub fn add(&mut self, has_hooks: bool, hook: Hook, name: &Name) {
        if has_hooks && self.0.len() < WAITING {
            self.0.push((hook, name.clone()));
        }
    }
}
