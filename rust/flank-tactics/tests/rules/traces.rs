//! The golden traces, offline and online.

use flank::kit::{Match, Scenario};
use flank::tactics::{Order, OrderKind};
use flank::*;
use flank_testing::random_controls::random_bits;
use flank_testing::samples::read;
use flank_testing::stealth::{ballroom, is_spy};
use flank_testing::trace::*;

fn order_at_random(scene: &mut Scenario, tick: u64) {
    let random_bits = random_bits(13, tick, 0);
    let pick = |shift: u32, is_own: bool| {
        let actors = scene.sim.actors();
        let keys = actors.filter(|(.., actor)| is_spy(actor) == is_own);
        let keys: Vec<_> = keys.map(|(_, key, _)| key.clone()).collect();
        keys[(random_bits >> shift) as usize % keys.len()].clone()
    };
    let (own, other) = (pick(8, true), pick(16, false));
    let place =
        [(random_bits >> 24) % 16, 8, (random_bits >> 32) % 16].map(|axis| axis as f32 - 8.0);
    let verbs = [
        "coin",
        "whistle",
        "perfume",
        "lasso",
        "mind_control",
        "stone",
        "decoy_boot",
        "body_decoy",
    ];
    let verb = verbs[(random_bits >> 40) as usize % verbs.len()];
    let order = match random_bits % 120 {
        0 => Order::new(own, OrderKind::Move).at(place),
        1 => Order::new(own, OrderKind::Takedown).on(other),
        2 => Order::new(own, OrderKind::Attack).on(other),
        3 => Order::new(own, OrderKind::Item).verb("drag").on(other),
        4 => Order::new(own, OrderKind::Item).verb("drop"),
        5 | 6 => Order::new(own, OrderKind::Distraction).verb(verb).on(other),
        7 => Order::new(own, OrderKind::Distraction).verb(verb).at(place),
        _ => return,
    };
    // One that is refused leaves no trace, and that is traced too.
    let _ = scene.sim.queue_order(order);
}

fn showdown() -> Scenario {
    let mut scene = Scenario::new();
    scene.sim.load(&read(1, "showdown.save")).unwrap();
    scene
}

#[test]
fn tactics_keeps_its_traces() {
    for (name, mut scene) in [("showdown", showdown()), ("orders", ballroom())] {
        let mut trace = Trace::default();
        trace.run(&mut scene, 1800, order_at_random);
        trace.assert_golden(name);
    }
    trace_online("showdown_online", showdown(), is_spy);
}

#[test]
fn a_breach_keeps_its_traces() {
    let started = || {
        let (mut scene, plan) = crate::breach::house();
        let code = plan.red.waypoints[1].code.clone();
        scene.apply(Command::from(breach::Directive::Start(plan)));
        scene.apply(Command::from(breach::Directive::Go(code)));
        scene
    };
    let mut trace = Trace::default();
    trace.run(&mut started(), 2700, |_, _| {});
    trace.assert_golden("breach");

    let (mut game, mut trace) = (Match::new(started()), Trace::default());
    game.connect(steady_link());
    trace.run_online(&mut game, 1800, 0);
    trace.assert_golden("breach_online");
}
