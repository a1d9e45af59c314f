//! What can be asked of fighters and spawners from outside.

use flank_core::Key;
use flank_sim::{ActorDefinition, Command, CommandError, Kernel};
use flank_world::check_point;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{CombatAiState, Combatant, Contact, spawner};

/// A change to fighters or spawners from outside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Directive {
    /// Has a fighter fight this enemy until they are down, wherever they go. `None` ends that.
    Attack(Key, Option<Key>),
    /// Tells a fighter that an enemy is at a place.
    Alert(Key, Vec3),
    /// Gives a fighter another post. It goes there when it knows of no enemy. A companion stays there, until it is told to follow.
    SetPost(Key, Vec3),
    /// Has a spawner begin with its first wave, unless it is running.
    StartSpawner(Key),
    /// Has a spawner send nobody more. With `true`, those whom it has sent are taken away too.
    StopSpawner(Key, bool),
    /// Has a companion leave its post and the enemy that it was given, and keep up with its leader again.
    Follow(Key),
    /// With `true`, has a fighter fight only whom it is told to, or who attacks it.
    HoldFire(Key, bool),
}

impl From<Directive> for Command {
    fn from(directive: Directive) -> Self {
        Self::for_plugin::<CombatAiState>(directive)
    }
}

fn fighter<'a>(sim: &'a mut Kernel, key: &Key) -> Result<&'a mut Combatant, CommandError> {
    Ok(sim
        .directed(key, ActorDefinition::has::<Combatant>)?
        .1
        .component_mut())
}

pub(crate) fn direct(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
    match directive {
        Directive::Attack(key, enemy) => {
            if let Some(enemy) = enemy
                .as_ref()
                .filter(|enemy| sim.actor_id(enemy).is_none() || **enemy == key)
            {
                return Err(CommandError::unknown("other actor", enemy));
            }
            fighter(sim, &key)?.ordered_enemy = enemy;
        }
        Directive::Alert(key, place) => {
            check_point("position", place)?;
            let contact = Contact::unseen(None, place, sim.tick);
            let state = fighter(sim, &key)?;
            if !state.sees_enemy() {
                state.contact = Some(contact);
            }
        }
        Directive::SetPost(key, place) => {
            check_point("position", place)?;
            let (_, actor) = sim.directed(&key, ActorDefinition::has::<Combatant>)?;
            let yaw = actor.intent().look().x;
            let state = actor.component_mut::<Combatant>();
            (state.post, state.is_sent) = (Some((place, yaw)), true);
            state.holds = true;
        }
        Directive::Follow(key) => {
            let state = fighter(sim, &key)?;
            (state.holds, state.is_sent, state.ordered_enemy) = (false, false, None);
        }
        Directive::HoldFire(key, holds) => fighter(sim, &key)?.holds_fire = holds,
        Directive::StartSpawner(key) => spawner::start(sim, &key)?,
        Directive::StopSpawner(key, clears) => spawner::stop(sim, &key, clears)?,
    }
    Ok(())
}
