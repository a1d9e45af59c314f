//! The enemies whom a spawner or a director has sent, from their coming until they are taken away.

use flank_combat::Damage;
use flank_core::{Checked, Invalid, Key, Name, limits};
use flank_gear::PeopleQueries;
use flank_sim::{ActorDefinition, Change, Command, ENTITIES, Kernel};
use flank_world::Pose;
use serde::{Deserialize, Serialize};

use crate::Combatant;

/// Those who have been sent and are still there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reinforcements {
    /// Each with the tick of their death.
    actors: Vec<(Key, Option<u64>)>,
    /// The number of the latest turn. Their keys are made from this.
    count: u32,
}

impl Reinforcements {
    /// Their keys.
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.actors.iter().map(|(key, _)| key)
    }

    /// Begins an attempt to send one, and returns its number.
    pub fn take_turn(&mut self) -> u32 {
        self.count = self.count.wrapping_add(1);
        self.count
    }

    /// Takes away the dead who have lain long enough. Returns how many still stand.
    pub fn count_standing(&mut self, sim: &mut Kernel, corpse_seconds: f32) -> u32 {
        let mut standing = 0;
        self.actors.retain_mut(|(key, died)| {
            lose_if_fallen(sim, key);
            let Some((_, actor)) = sim.find_actor(key) else {
                return false;
            };
            standing += u32::from(!actor.is_down() && !actor.is_captive());
            *died = (!actor.is_alive()).then(|| died.unwrap_or(sim.tick));
            let is_due = died.is_some_and(|tick| sim.clock().since(tick) >= corpse_seconds);
            !is_due || sim.enact(Command::Despawn(key.clone())).is_err()
        });
        standing
    }

    /// Spawns the one whose turn it is for a sender, with their feet at a pose. Returns their key.
    pub fn send(
        &mut self,
        sim: &mut Kernel,
        sender: &Key,
        enemy: Checked<ActorDefinition>,
        pose: Pose,
        hunts: bool,
    ) -> Option<Key> {
        let key = Key::from(format!("#{:x}.{}", sender.digest() as u32, self.count));
        let hunts = hunts && enemy.has::<Combatant>();
        sim.enact(Command::Spawn(key.clone(), enemy, pose)).ok()?;
        if hunts {
            sim.actors
                .get_mut(sim.actors.id(&key)?)?
                .component_mut::<Combatant>()
                .send_hunting();
        }
        self.actors.push((key.clone(), None));
        Some(key)
    }

    /// Takes all of them away.
    pub fn recall(&mut self, sim: &mut Kernel) {
        for (key, _) in self.actors.drain(..) {
            // A game may have removed it already.
            _ = sim.enact(Command::Despawn(key));
        }
    }

    /// Checks one that came from a file.
    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::count(
            "the number of enemies who were sent",
            self.actors.len(),
            0..=ENTITIES,
        )
    }
}

/// Kills an actor who has dropped below all of the level, and could otherwise never be beaten.
pub fn lose_if_fallen(sim: &mut Kernel, key: &Key) {
    /// How far below the level a fall ends.
    const ABYSS: f32 = 10.0;
    let is_lost = sim.find_actor(key).is_some_and(|(_, actor)| {
        let is_under = |lowest: f32| actor.position().y < lowest - ABYSS;
        actor.is_alive()
            && actor.velocity().y < -5.0
            && sim
                .level
                .iter()
                .all(|(.., body)| is_under(body.bounds().min.y))
    });
    if is_lost {
        let mut damage = Damage::new(1e6);
        damage.kind = Name::fixed("fall");
        _ = sim.enact(Command::Actor(key.clone(), Change::Damage(damage)));
    }
}
