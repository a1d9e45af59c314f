//! The tags that follow from an actor's state, and the gate that reads them.

use super::component_types::REGISTRY;
use flank_combat::{Lean, WeaponPhase};
use flank_core::{DerivedTags, Gate, Name, Stats};
use flank_world::{Gait, Stance};

use super::{Actor, ActorDefinition};

macro_rules! derived_tags {
    ($actor:ident: $($tag:literal => $holds:expr,)+) => {
        pub(super) static OWN_TAGS: &[Name] = &[$(Name::fixed($tag)),+];

        fn derived_tags($actor: &Actor) -> DerivedTags {
            let own = [$($holds),+].into_iter().rev().fold(0, |bits, holds| bits << 1 | u128::from(holds));
            DerivedTags { table: &REGISTRY.tags, bits: own | $actor.component_tags() }
        }
    };
}

derived_tags! { actor:
    "state.dead" => !actor.is_alive(),
    "state.unconscious" => actor.is_unconscious(),
    "state.downed" => actor.is_downed(),
    "state.frozen" => actor.is_frozen(),
    "state.held" => actor.is_helpless(),
    "state.moving" => actor.is_moving(),
    "state.airborne" => actor.definition.motor.is_some() && !actor.is_on_floor(),
    "state.sprinting" => actor.gait() == Gait::Sprint,
    "state.stance.standing" => actor.stance() == Stance::Standing,
    "state.stance.crouched" => actor.stance() == Stance::Crouched,
    "state.stance.prone" => actor.stance() == Stance::Prone,
    "state.aiming" => actor.state.aim.is_raised(),
    "state.cover" => actor.anchor().is_some(),
    "state.leaning.left" => actor.state.cover.side() == Lean::Left,
    "state.leaning.right" => actor.state.cover.side() == Lean::Right,
    "state.weapon.firing" => actor.weapon_phase() == WeaponPhase::Firing,
    "state.weapon.reloading" => actor.weapon_phase() == WeaponPhase::Reloading,
    "state.weapon.equipping" => actor.weapon_phase() == WeaponPhase::Equipping,
}

impl Actor {
    /// Every tag that can follow from an actor's state.
    #[doc(hidden)]
    pub fn built_in_tags() -> &'static [Name] {
        &REGISTRY.tags
    }

    /// Its tags: those that follow from its state, then those that it was given.
    pub fn tags(&self) -> impl Iterator<Item = &Name> {
        derived_tags(self)
            .tags()
            .map(|tag| -> &Name { tag })
            .chain(self.stats.tags())
    }

    /// Whether it has this tag, or one under it.
    pub fn has_tag(&self, query: impl Into<Name>) -> bool {
        let query = query.into();
        self.tags().any(|tag| tag.matches(&query))
    }

    /// Only abilities read derived tags, so an actor with none skips working them out.
    #[inline]
    pub(super) fn gate_tags(&self) -> DerivedTags {
        if self.definition.abilities.is_empty() {
            DerivedTags {
                table: &[],
                bits: 0,
            }
        } else {
            derived_tags(self)
        }
    }

    #[inline]
    pub(super) fn gate(&mut self) -> Gate<'_> {
        let status = self.gate_tags();
        gate(&mut self.stats, &self.definition, status)
    }
}

/// A gate that leaves the rest of the actor free to change.
#[inline]
pub(super) fn gate<'a>(
    stats: &'a mut Stats,
    definition: &'a ActorDefinition,
    status: DerivedTags,
) -> Gate<'a> {
    Gate {
        stats,
        repertoire: definition.repertoire(),
        status,
    }
}
