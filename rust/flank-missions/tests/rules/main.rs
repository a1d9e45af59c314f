//! Objectives, triggers, the check of a mission, the director and campaigns.

mod barks;
mod campaigns;
mod carry_over;
mod check;
mod difficulty;
mod director;
mod kinds;
mod state;
mod trees;
mod triggers;
mod weather;

use flank::gear::{Pickup, PickupKind, Usable};
use flank::kit::{Scenario, tuned};
use flank::missions::{ObjectiveKind as Kind, *};
use flank::prelude::*;
use flank::{Act, ActorDefinition, ActorId, Change, Command, Damage, Event, Fixture, Key, Vec3};
use flank_testing::gear::{enlist, press};
use flank_testing::missions::*;
use flank_testing::stealth::{close, place, until};
use flank_testing::support::*;

/// A level with an operation, and a player at the origin.
fn with_player() -> (Scenario, ActorId) {
    let mut scene = Scenario::new();
    let id = enlist(&mut scene, 0, &[], [0.0; 3]);
    place(&mut scene, "Operation", Fixture::new(Operation::default()));
    (scene, id)
}

fn status(scene: &Scenario, key: &str) -> Status {
    scene.sim.objective_status(&key.into())
}

fn direct(scene: &mut Scenario, directive: Directive) {
    scene.apply(directive.into());
}

fn news(scene: &Scenario) -> impl Iterator<Item = &MissionEvent> {
    scene.events.iter().filter_map(Event::get)
}

fn faults(scene: &Scenario) -> Vec<String> {
    news(scene)
        .filter_map(|it| {
            if let MissionEvent::Faulted(fault) = it {
                Some(fault.to_string())
            } else {
                None
            }
        })
        .collect()
}

fn go(scene: &mut Scenario, id: ActorId, to: impl Into<Vec3>) {
    scene.change(id, Change::Teleport(to.into()));
    scene.step(2);
}

fn kill(scene: &mut Scenario, id: ActorId, by: Option<ActorId>) {
    let mut damage = Damage::new(1e5);
    damage.source = by.map(|id| scene.key(id));
    scene.change(id, Change::Damage(damage));
    scene.step(2);
}

fn switch(scene: &mut Scenario, key: &str, at: [f32; 3], change: impl FnOnce(&mut Usable)) -> Key {
    let mut usable = tuned(|it: &mut Usable| it.position = at.into());
    change(&mut usable);
    place(scene, key, Fixture::new(usable))
}

fn keycard(scene: &mut Scenario, key: &str, at: [f32; 3]) {
    let card = tuned(|it: &mut Pickup| {
        (it.kind, it.item, it.position, it.respawn_seconds) =
            (PickupKind::Item, Some("keycard".into()), at.into(), 0.0)
    });
    place(scene, key, Fixture::new(card));
}
