//! Who is an enemy, and what is left to do before a place is clear. Objectives and breach missions both go by these rules.

use flank_ai::Perception;
use flank_combat_ai::Combatant;
use flank_gear::{Captive, Custody, PeopleQueries};
use flank_sim::{Actor, Kernel};

/// Whether an actor would fight a team, if it were up.
pub(crate) fn is_enemy(sim: &Kernel, team: i32, actor: &Actor) -> bool {
    let definition = actor.definition();
    let can_fight = definition.has::<Combatant>()
        || definition.has::<Captive>()
        || actor.weapon().is_some()
        || (definition.has::<Perception>() && definition.motor.is_some());
    can_fight && !actor.is_hostage() && sim.settings.is_hostile(team, definition.team)
}

/// Whether an actor is out of the fight.
pub(crate) fn is_out(actor: &Actor) -> bool {
    actor.is_down() || actor.is_captive()
}

/// Whether an actor can still fight a team.
pub fn is_threat(sim: &Kernel, team: i32, actor: &Actor) -> bool {
    is_enemy(sim, team, actor) && !is_out(actor) && flank_ai::is_hostile_to(sim, team, actor)
}

/// Whether an actor is a hostage who has yet to be secured.
pub fn awaits_rescue(actor: &Actor) -> bool {
    actor.is_hostage() && !actor.is_down() && actor.custody() == Custody::Free
}

/// Whether an actor has given up, and has yet to be cuffed.
pub fn awaits_cuffs(actor: &Actor) -> bool {
    actor.custody() == Custody::Surrendered && !actor.is_down()
}

/// How far a team has got with clearing a level.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clearing {
    /// Its enemies and the hostages.
    pub people: u32,
    /// Those of them who have yet to be dealt with.
    pub pending: u32,
    /// Whether a hostage is dead.
    pub has_failed: bool,
}

impl Clearing {
    /// As things are now.
    pub fn of(sim: &Kernel, team: i32) -> Self {
        let mut clearing = Self::default();
        for (.., actor) in sim.actors() {
            let is_pending =
                is_threat(sim, team, actor) || awaits_rescue(actor) || awaits_cuffs(actor);
            clearing.people +=
                u32::from(is_pending || actor.is_hostage() || is_enemy(sim, team, actor));
            clearing.pending += u32::from(is_pending);
            clearing.has_failed |= actor.is_hostage() && !actor.is_alive();
        }
        clearing
    }
}
