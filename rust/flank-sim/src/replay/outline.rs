//! What a viewer would notice of a state, to compare two that were made under different rules.

use flank_core::Key;
use glam::Vec3;

use crate::Kernel;

/// How far an actor may be from its recorded place, in metres.
const DISTANCE: f32 = 0.5;
/// How much its health may differ.
const HEALTH: f32 = 0.5;

struct Entry {
    key: Key,
    position: Vec3,
    health: f32,
}

/// The actors, in the order of their keys.
pub(super) struct Outline(Vec<Entry>);

impl Outline {
    pub fn of(sim: &Kernel) -> Self {
        let entries = sim.actors().map(|(_, key, actor)| Entry {
            key: key.clone(),
            position: actor.position(),
            health: actor.health(),
        });
        Self(entries.collect())
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self.0.iter().zip(&other.0).all(|(ours, theirs)| {
                ours.key == theirs.key
                    && ours.position.distance(theirs.position) <= DISTANCE
                    && (ours.health - theirs.health).abs() <= HEALTH
            })
    }
}
