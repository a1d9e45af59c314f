//! The tags that follow from an actor's state, and the gate that reads them.

use flank_combat::{Lean, WeaponPhase};
use flank_core::{Gate, Name, Stats, Status};
use flank_world::{Gait, Stance};

use super::{Actor, ActorDefinition};

macro_rules! derived_tags {
    ($actor:ident: $($tag:literal => $holds:expr,)+) => {
        static TABLE: &[Name] = &[$(Name::fixed($tag)),+];

        fn status($actor: &Actor) -> Status {
            let bits = [$($holds),+].into_iter().rev().fold(0, |bits, holds| bits << 1 | u32::from(holds));
            Status { table: TABLE, bits }
        }
    };
}

derived_tags! { actor:
    "state.dead" => !actor.is_alive(),
    "state.unconscious" => actor.is_unconscious(),
    "state.downed" => actor.is_downed(),
    "state.working" => actor.gear().is_some_and(|gear| gear.chore.is_some()),
    "state.surrendered" => actor.custody() == flank_combat::Custody::Surrendered,
    "state.cuffed" => actor.custody() == flank_combat::Custody::Cuffed,
    "state.dragging" => actor.dragging().is_some(),
    "state.takedown" => actor.covert().is_some_and(|covert| covert.kit.deed.is_some()),
    "state.frozen" => actor.is_frozen(),
    "state.held" => actor.is_helpless(),
    "state.dazzled" => actor.is_dazzled(),
    "state.controlled" => actor.master().is_some(),
    "state.holstered" => actor.is_holstered(),
    "state.remote_view" => actor.remote_view().is_some(),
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
    /// Its tags: those that follow from its state, then those that it was given.
    pub fn tags(&self) -> impl Iterator<Item = &Name> {
        status(self)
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
    pub(super) fn status(&self) -> Status {
        if self.definition.abilities.is_empty() {
            Status {
                table: TABLE,
                bits: 0,
            }
        } else {
            status(self)
        }
    }

    #[inline]
    pub(super) fn gate(&mut self) -> Gate<'_> {
        let status = self.status();
        gate(&mut self.stats, &self.definition, status)
    }
}

/// A gate that leaves the rest of the actor free to change.
#[inline]
pub(super) fn gate<'a>(
    stats: &'a mut Stats,
    definition: &'a ActorDefinition,
    status: Status,
) -> Gate<'a> {
    Gate {
        stats,
        repertoire: definition.repertoire(),
        status,
    }
}
