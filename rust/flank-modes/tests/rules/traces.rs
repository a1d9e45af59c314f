//! The golden traces, offline and online.

use flank::kit::{Match, Scenario, checked};
use flank::replay::{Playback, Replay};
use flank::*;
use flank_testing::samples::read;
use flank_testing::trace::*;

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
