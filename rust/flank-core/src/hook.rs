//! The moments at which a game's own code runs for an ability or an effect.

use serde::{Deserialize, Serialize};

use crate::{AbilityDefinition, EffectDefinition, Key, Name};

/// The most calls that wait on one actor. It bounds effects that keep applying each other.
const WAITING: usize = 256;

/// A moment in the life of an ability, an effect or a ruleset that has hooks.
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
    /// A ruleset's round has begun. The hooks of its spawns follow.
    RoundStart,
    /// One tick of a round's play.
    RoundTick,
    /// A player began a life.
    PlayerSpawn,
    /// A player died in play.
    PlayerDeath,
    /// A round's clock has run out, and it is about to be judged.
    TimeUp,
    /// A state of a ruleset's own has ended. The call has its name.
    StateEnd,
    /// One tick of the weapon in hand, before its trigger is read. The call has the weapon's name.
    WeaponTick,
    /// A weapon has fired a round.
    WeaponFired,
    /// A weapon was put away for another.
    WeaponPutAway,
    /// An actor has begun to use something, and meets its terms. It can be vetoed. The call's source is that thing.
    CanUse,
    /// An actor has used something, which is the call's source.
    Used,
}

/// A hook that is due and has not run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DueHook {
    /// The moment.
    pub hook: Hook,
    /// The name of the ability or the effect.
    pub name: Name,
    /// The effect's variant.
    pub variant: u64,
    /// Who applied the effect.
    pub source: Option<Key>,
}

impl DueHook {
    /// A hook of the ability of this name.
    pub fn of_ability(hook: Hook, name: Name) -> Self {
        Self {
            hook,
            name,
            variant: 0,
            source: None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Due(pub Vec<DueHook>);

impl Due {
    pub fn of_ability(&mut self, hook: Hook, ability: &AbilityDefinition) {
        if ability.has_hooks && self.0.len() < WAITING {
            self.0.push(DueHook::of_ability(hook, ability.name.clone()));
        }
    }

    pub fn of_effect(&mut self, hook: Hook, effect: &EffectDefinition, source: Option<&Key>) {
        if effect.has_hooks && self.0.len() < WAITING {
            self.0.push(DueHook {
                hook,
                name: effect.name.clone(),
                variant: effect.variant,
                source: source.cloned(),
            });
        }
    }
}
