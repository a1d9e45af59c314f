//! How enemies and companions fight, and the spawners that send them.

mod presets;
mod senses;
mod spawners;
mod state;
mod tactics;
mod trial;
mod ways;

use flank::combat_ai::*;
use flank::kit::{Scenario, checked, tuned};
use flank::prelude::*;
use flank::*;
use flank_testing::gear::operator;
use flank_testing::stealth::until;
use flank_testing::support::*;

/// One of team 0 who stands still, and cannot be killed.
fn dummy(scene: &mut Scenario, at: [f32; 3]) -> ActorId {
    let mut actor = operator(0, &["frag"]);
    actor.max_health = 1e6;
    scene.spawn(actor, at)
}

/// An enemy at the origin who faces -Z, and a dummy so far ahead.
fn facing(enemy: Enemy, distance: f32) -> (Scenario, ActorId, ActorId) {
    let mut scene = Scenario::new();
    let ids = (
        scene.spawn(enemy.definition(), [0.0; 3]),
        dummy(&mut scene, [0.0, 0.0, -distance]),
    );
    (scene, ids.0, ids.1)
}

fn restyle(scene: &mut Scenario, id: ActorId, change: impl FnOnce(&mut CombatStyle)) {
    scene.retune(id, |actor| {
        change(&mut actor.tuning_mut::<Combatant>().style)
    });
}

fn tactic(scene: &Scenario, id: ActorId) -> Tactic {
    scene[id]
        .combatant()
        .map_or(Tactic::Idle, Combatant::tactic)
}

/// Each tactic that an actor has taken up, with the reason.
fn tactics(scene: &Scenario, id: ActorId) -> Vec<(Tactic, Reason)> {
    let own = scene
        .events
        .iter()
        .filter(|event| matches!(event, Event::Component(other, _) if *other == id));
    own.filter_map(Event::get::<CombatEvent>)
        .map(|event| (event.now, event.reason))
        .collect()
}

fn has_tried(scene: &Scenario, id: ActorId, wanted: Tactic) -> bool {
    tactics(scene, id)
        .iter()
        .any(|(tactic, _)| *tactic == wanted)
}

fn lost_health(scene: &Scenario, id: ActorId) -> f32 {
    scene[id].definition().max_health - scene[id].health()
}

fn distance(scene: &Scenario, [a, b]: [ActorId; 2]) -> f32 {
    scene[a].position().distance(scene[b].position())
}

/// A wall 3 m wide around a place, which hides one who crouches.
fn low_wall(scene: &mut Scenario, [x, z]: [f32; 2]) {
    scene.wall(
        [x - 1.5, 0.0, z - 0.25],
        [x + 1.5, 1.25, z + 0.25],
        "concrete",
    );
}

fn wound(scene: &mut Scenario, id: ActorId, by: ActorId, amount: f32) {
    let mut damage = Damage::new(amount);
    damage.source = Some(scene.key(by));
    scene.change(id, Change::Damage(damage));
}
