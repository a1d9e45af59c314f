//! The golden traces of each genre, offline and online.

use flank::kit::{Match, Scenario, checked, tuned};
use flank::replay::{Playback, Replay};
use flank::stealth::{Container, Disguise};
use flank::tactics::{Order, OrderKind};
use flank::*;

use crate::samples::read;
use crate::trace::*;
use crate::whims::whim;

#[test]
fn gunplay_keeps_its_traces() {
    trace_offline("gunplay", first_sample("skirmish"), |_| true);
    trace_online("gunplay_online", first_sample("skirmish"), |actor| {
        actor.definition().motor.is_some()
    });
}

#[test]
fn gear_keeps_its_traces() {
    trace_offline("gear", first_sample("gear"), |_| true);
    trace_online("gear_online", first_sample("gear"), |_| true);
}

/// The party of the sample, with sturdy spies among guards in uniform.
fn ballroom() -> Scenario {
    let mut scene = first_sample("party");
    for seat in 0..6_u8 {
        let x = f32::from(seat) * 2.0 - 5.0;
        let mut guard = ActorDefinition::sentry();
        guard.disguise = Some(checked(Disguise::default()));
        scene.spawn(guard, [x, 0.0, 3.0]);
        let chest = tuned(|chest: &mut Container| chest.position = Vec3::new(x, 0.0, 2.0));
        let key = format!("chest{seat}").into();
        scene.apply(Command::SetFixture(key, Some(Fixture::Container(chest))));
        let mut spy = ActorDefinition::spy()
            .with_gadgets(gear::Gadget::PRESETS)
            .unwrap();
        spy.max_health = 3000.0;
        spy.infiltrator.as_mut().unwrap().starting_marks = 2;
        scene.spawn(spy, [x, 0.0, 4.2]);
    }
    scene
}

fn is_spy(actor: &Actor) -> bool {
    actor.definition().team == 0
}

#[test]
fn stealth_keeps_its_traces() {
    trace_offline("stealth_left_alone", first_sample("party"), |_| false);
    trace_offline("stealth", ballroom(), is_spy);
    trace_online("stealth_online", ballroom(), is_spy);
}

fn order_at_random(scene: &mut Scenario, tick: u64) {
    let whim = whim(13, tick, 0);
    let pick = |shift: u32, is_own: bool| {
        let actors = scene.sim.actors();
        let keys = actors.filter(|(.., actor)| is_spy(actor) == is_own);
        let keys: Vec<_> = keys.map(|(_, key, _)| key.clone()).collect();
        keys[(whim >> shift) as usize % keys.len()].clone()
    };
    let (own, other) = (pick(8, true), pick(16, false));
    let place = [(whim >> 24) % 16, 8, (whim >> 32) % 16].map(|axis| axis as f32 - 8.0);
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
    let verb = verbs[(whim >> 40) as usize % verbs.len()];
    let order = match whim % 120 {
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
        scene.apply(Command::Breach(breach::Directive::Start(plan)));
        scene.apply(Command::Breach(breach::Directive::Go(code)));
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

fn docks(name: &str) -> Scenario {
    let level = read(1, "docks.level");
    let playlist = modes::Playlist::read(&level).unwrap();
    let mut rulesets = playlist.rulesets.iter();
    let rules = rulesets.find(|rules| rules.name.as_str() == name).unwrap();
    let mut rules = modes::Ruleset::clone(rules);
    rules.warm_up_seconds = 1.0;
    rules.setup_seconds = rules.setup_seconds.min(8.0);
    let mut scene = Scenario::from(Sim::from_level(&level).unwrap());
    scene.apply(modes::Directive::Start(checked(rules), playlist.fighter).into());
    scene
}

#[test]
fn matches_keep_their_traces() {
    let playlist = modes::Playlist::read(&read(1, "docks.level")).unwrap();
    for name in playlist.rulesets.iter().map(|rules| rules.name.as_str()) {
        let (mut scene, mut trace) = (docks(name), Trace::default());
        scene.apply(modes::Directive::Begin.into());
        trace.run(&mut scene, 2400, |_, _| {});
        trace.assert_golden(&format!("match_{name}"));
    }
}

#[test]
fn a_match_online_keeps_its_trace() {
    let (mut game, mut trace) = (Match::new(docks("domination")), Trace::default());
    for id in 1..=2 {
        let place = game.connect(steady_link());
        let peer = Some(game.players[place].peer);
        let join = modes::Directive::Join(id, "Guest".into(), peer, modes::Seat::Any);
        game.scene.apply(join.into());
    }
    trace.run_online(&mut game, 2400, 14);
    trace.assert_golden("match_online");
}

#[test]
fn the_first_releases_replay_keeps_its_trace() {
    let replay = Replay::load(&read(1, "match.replay")).unwrap();
    let mut scene = Scenario::from(Sim::default());
    let mut playback = Playback::new(replay, &mut scene.sim).unwrap();
    let mut trace = Trace::default();
    while !playback.is_over() {
        playback.step(&mut scene.sim).unwrap();
        scene.events.extend(scene.sim.drain_events());
        trace.add(&mut scene);
    }
    trace.assert_golden("replay");
}
