//! The rules of squad tactics.

#[macro_use]
extern crate flank_testing;

mod attributes;
mod breach;
mod orders;
mod showdown;
mod state;
mod traces;
mod verbs;

use flank::kit::{Scenario, checked, tuned};
use flank::prelude::*;
use flank::stealth::{Awareness, Duty, StealthEvent};
use flank::tactics::OrderKind::*;
use flank::tactics::*;
use flank::{Fixture, *};
use flank_testing::stealth::{close, incidents, mind, place, sentry, until};

/// A spy with a silent rifle.
fn specialist(scene: &mut Scenario, at: [f32; 3]) -> ActorId {
    let mut spy = ActorDefinition::spy();
    spy.weapons[0].1 = checked(tuned(|rifle: &mut WeaponDefinition| {
        rifle.primary.noise_radius = 0.0
    }));
    scene.spawn(spy, at)
}

/// He faces -Z.
fn guard(scene: &mut Scenario, at: [f32; 3]) -> ActorId {
    sentry(scene, at, |_| {})
}

fn order(scene: &Scenario, id: ActorId, kind: OrderKind) -> Order {
    Order::new(scene.key(id), kind)
}

fn against(scene: &Scenario, id: ActorId, kind: OrderKind, target: ActorId) -> Order {
    order(scene, id, kind).on(scene.key(target))
}

fn direct(scene: &mut Scenario, directive: Directive) {
    scene.apply(Command::from(directive));
}

fn refusal_of(scene: &mut Scenario, directive: Directive) -> &'static str {
    let before = scene.sim.state_hash();
    match scene.sim.apply(Command::from(directive)) {
        Err(CommandError::Refused(reason)) => {
            assert_eq!(scene.sim.state_hash(), before);
            reason.as_str()
        }
        other => other.map(|()| "").unwrap(),
    }
}

fn reports(scene: &Scenario) -> impl Iterator<Item = &TacticsEvent> {
    scene.events.iter().filter_map(Event::get::<TacticsEvent>)
}

/// Why an order ended, which is empty when it is done.
fn ending(scene: &Scenario, order: OrderId) -> Option<&str> {
    reports(scene).find_map(|report| match report {
        TacticsEvent::OrderEnded(id, reason) if *id == order => {
            Some(reason.as_ref().map_or("", Name::as_str))
        }
        _ => None,
    })
}

/// Runs an order to its end, and returns why it ended.
#[track_caller]
fn attempt(scene: &mut Scenario, order: Order) -> String {
    let id = scene.sim.queue_order(order).unwrap();
    until(scene, 40.0, |scene| ending(scene, id).is_some());
    ending(scene, id).unwrap().into()
}

#[track_caller]
fn carry_out(scene: &mut Scenario, order: Order) {
    assert_eq!(attempt(scene, order), "");
}
