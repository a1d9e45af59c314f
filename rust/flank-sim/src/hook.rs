//! A call for a game's own code, in the middle of a tick.

use flank_core::{Hook, Key, Name, Random};

use crate::ActorId;

/// What tells a player from the others. Those of people are positive, and a match numbers the rest from -1 down.
pub type PlayerId = i64;

/// A hook that is due, for an ability, an effect, a weapon, a usable thing or a ruleset whose tuning says that it `has_hooks`.
///
/// The code that answers it reads the [`Kernel`](crate::Kernel) and applies commands. It keeps nothing of
/// its own, so that it does the same when a tick runs again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HookCall {
    /// Who has the ability or the effect.
    pub actor: ActorId,
    /// The moment.
    pub hook: Hook,
    /// The name of the ability, the effect or the weapon.
    pub name: Name,
    /// The effect's [`variant`](crate::EffectDefinition::variant).
    pub variant: u64,
    /// The key of the actor who applied the effect, or of the thing that is used.
    pub source: Option<Key>,
    /// For a ruleset: the player who spawned or died, and the killer.
    pub players: [Option<PlayerId>; 2],
    pub(crate) seed: u64,
    pub(crate) purpose: [u64; 2],
}

impl HookCall {
    /// Whether it is an effect's, and not an ability's.
    #[doc(hidden)]
    pub fn is_of_effect(&self) -> bool {
        matches!(
            self.hook,
            Hook::EffectStart | Hook::EffectPeriod | Hook::EffectEnd
        )
    }

    /// Whether it is a weapon's.
    #[doc(hidden)]
    pub fn is_of_weapon(&self) -> bool {
        matches!(
            self.hook,
            Hook::WeaponTick | Hook::WeaponFired | Hook::WeaponPutAway
        )
    }

    /// Whether it is a ruleset's. It then has no actor.
    #[doc(hidden)]
    pub fn is_of_ruleset(&self) -> bool {
        (Hook::RoundStart as u8..=Hook::StateEnd as u8).contains(&(self.hook as u8))
    }

    /// The random numbers of this call.
    pub fn random(&self) -> Random {
        Random::keyed(self.seed, &self.purpose)
    }
}

/// [Broadcast](crate::Kernel::broadcast) when a hook refuses an action, for the plug-in that has asked it.
pub struct Veto {
    /// Who wanted to act.
    pub actor: ActorId,
    /// The name of the action.
    pub action: Name,
    /// The game's own reason.
    pub reason: Name,
}
