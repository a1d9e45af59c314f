//! Playing a replay from its poses and events, recording on a client, and ghosts.

use flank::net::Conditions;
use flank::replay::*;
use flank_testing::tracks::edit_tracks;
use proptest::prelude::*;

use super::replays::{open, record};
use super::*;

fn under_later_rules(mut replay: Replay) -> Replay {
    replay.simulation_version += 1;
    replay
}

/// The events, with no ids.
fn words(sim: &mut Sim) -> Vec<String> {
    let text = |event: Event| {
        let text = format!("{event:?}");
        let parts = text
            .split("ActorId(")
            .map(|part| part.split_once(')').map_or(part, |(_, rest)| rest));
        parts.collect()
    };
    sim.drain_events().map(text).collect()
}

#[track_caller]
fn assert_looks_alike(shown: &Sim, real: &Sim) {
    let keys = |sim: &Sim| {
        sim.actors()
            .map(|(_, key, _)| key.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!((shown.tick(), keys(shown)), (real.tick(), keys(real)));
    for ((_, key, shown), (.., actor)) in shown.actors().zip(real.actors()) {
        let at = format!("{key:?} in tick {}", real.tick());
        assert!(shown.position().distance(actor.position()) < 0.005, "{at}");
        assert!(
            shown.figure().eye().distance(actor.figure().eye()) < 0.01,
            "{at}"
        );
        assert_eq!(
            (shown.is_alive(), shown.stance()),
            (actor.is_alive(), actor.stance()),
            "{at}"
        );
        assert_eq!(shown.health(), actor.health(), "{at}");
    }
}

#[test]
fn under_later_rules_it_shows_every_pose_every_event_and_the_score() {
    let (replay, hashes) = record(1000, |scene, tick| match tick {
        130 => scene.apply(Command::Spawn(
            "crate".into(),
            Default::default(),
            Pose::at([5.0, 0.0, 20.0]),
        )),
        200 | 500 | 800 => scene.change(scene.of(1), Change::Damage(Damage::new(500.0))),
        410 => scene.apply(Command::Despawn("crate".into())),
        _ => {}
    });
    let (mut inputs, mut real) = open(replay.clone());
    let (mut track, mut shown) = open(under_later_rules(replay));
    assert!(track.is_on_track() && !inputs.is_on_track());
    let mut deaths = 0;
    while !inputs.is_over() {
        inputs.step(&mut real).unwrap();
        assert_eq!(track.step(&mut shown), Ok(false));
        assert_looks_alike(&shown, &real);
        let scores = real
            .events()
            .iter()
            .any(|event| event.get::<MatchEvent>().is_some());
        let events = words(&mut real);
        assert_eq!(words(&mut shown), events, "tick {}", real.tick());
        deaths += events
            .iter()
            .filter(|event| event.starts_with("Died"))
            .count();
        if scores {
            assert_eq!(shown.contest(), real.contest());
        }
    }
    assert!(deaths > 2, "{deaths}");
    assert_eq!(
        (shown.state_hash(), track.parted_at()),
        (hashes[1000], None)
    );
}

#[test]
fn a_track_is_sought_in_blended_between_ticks_and_taken_over() {
    let (replay, _) = record(700, |_, _| {});
    let (mut inputs, mut real) = open(replay.clone());
    let (mut track, mut shown) = open(under_later_rules(replay));
    for tick in [650, 0, 300, 299, 20] {
        inputs.seek(&mut real, tick).unwrap();
        track.seek(&mut shown, tick).unwrap();
        assert_looks_alike(&shown, &real);
    }
    let mut scene = Scenario::from(shown);
    let runner = &scene[scene.of(1)];
    let stride = runner.figure_before(1.0).feet.distance(runner.position());
    assert!((stride * 60.0 - runner.velocity().length()).abs() < 0.6);
    assert!(stride > 0.02, "{stride}");
    track.take_over(&mut scene.sim);
    scene.run(6.0);
    assert!(scene.shots(scene.of(1)).count() > 0);
    assert!(scene.sim.actors().all(|(.., actor)| !actor.is_replica()));
}

#[test]
fn a_client_records_what_it_was_told_and_nothing_else() {
    let mut game = super::online::hosted("domination", Conditions::POOR);
    let mut recorder = Recorder::start(&mut game.players[0].scene.sim, SaveLabel::default());
    let view = |sim: &Sim| -> Vec<_> {
        let seen = sim
            .actors()
            .filter(|(.., actor)| actor.presence() == Presence::Here);
        seen.map(|(_, key, actor)| (key.clone(), actor.position()))
            .collect()
    };
    let mut seen = std::collections::BTreeMap::new();
    let (mut shots, mut fewest) = (0, usize::MAX);
    let is_shot = |event: &Event| matches!(event, Event::Fired(_));
    for _ in 0..1200 {
        game.players[0].scene.events.clear();
        game.step(1);
        let scene = &mut game.players[0].scene;
        recorder.add_with_events(&mut scene.sim, &scene.events);
        shots += scene.events.iter().filter(|event| is_shot(event)).count();
        fewest = fewest.min(view(&scene.sim).len());
        seen.entry(scene.sim.tick())
            .or_insert_with(|| view(&scene.sim));
    }
    let client = &mut game.players[0].scene.sim;
    let replay = Replay::load(&recorder.finish(client).save()).unwrap();
    assert!(
        !replay.has_inputs() && fewest < client.actors().len() && shots > 20,
        "{fewest} {shots}"
    );
    let (mut playback, mut sim) = open(replay);
    let mut compared = 0;
    while !playback.is_over() {
        assert_eq!(playback.step(&mut sim), Ok(false));
        shots -= sim.drain_events().filter(is_shot).count();
        let Some(expected) = seen.get(&sim.tick()).filter(|_| !playback.is_over()) else {
            continue;
        };
        let shown = view(&sim);
        assert_eq!(shown.len(), expected.len(), "tick {}", sim.tick());
        for ((key, place), (other, there)) in shown.iter().zip(expected) {
            assert!(
                key == other && place.distance(*there) < 0.005,
                "{key:?} {place} {there}"
            );
        }
        compared += 1;
    }
    assert!(shots == 0 && compared > 1000, "{shots} {compared}");
    assert_eq!(sim.contest(), client.contest());
}

#[test]
fn a_ghost_moves_fires_and_dies_as_its_actor_did() {
    let (replay, _) = record(1000, |scene, tick| {
        if tick == 500 {
            scene.change(scene.of(1), Change::Damage(Damage::new(500.0)))
        }
    });
    let (mut playback, sim) = open(replay.clone());
    let mut real = Scenario::from(sim);
    playback.seek(&mut real.sim, 1).unwrap();
    let key = real.key(real.of(1));
    let ghost = replay.ghost(&key).unwrap();
    let mut own = Scenario::new();
    let double = own.shooter([0.0; 3]);
    own.sim.drain_events().for_each(drop);
    let count = |sim: &mut Sim, id: ActorId| {
        let is_own = |event: &Event| matches!(event, Event::Fired(Shot { shooter: it, .. }) | Event::Died(it, _) if *it == id);
        sim.drain_events().filter(is_own).count()
    };
    let mut repeated = 0;
    for tick in 2..=1000 {
        playback.step(&mut real.sim).unwrap();
        let (id, seconds) = (real.of(1), tick as f32 / 60.0);
        ghost.show((tick - 1) as f32 / 60.0..seconds, &mut own.sim, double);
        let pose = ghost.pose_at(seconds + 1e-5).unwrap();
        assert!(
            pose.figure.feet.distance(real[id].position()) < 0.005,
            "{tick}"
        );
        assert_eq!(pose.is_alive, real[id].is_alive());
        assert_eq!(
            own[double].position(),
            ghost.pose_at(seconds).unwrap().figure.feet
        );
        let events = count(&mut real.sim, id);
        assert_eq!(count(&mut own.sim, double), events, "{tick}");
        repeated += events;
    }
    assert!(repeated > 10 && ghost.pose_at(0.0).is_none());
    assert!(replay.ghost(&"nobody".into()).unwrap().is_empty());
}

#[test]
fn the_latest_seconds_make_a_ghost_while_the_recording_goes_on() {
    let mut scene = Scenario::new();
    let runner = scene.shooter([0.0; 3]);
    scene.steer(runner, [0.0, -1.0]);
    let mut recorder = Recorder::start(&mut scene.sim, SaveLabel::default());
    let mut places = Vec::new();
    for _ in 0..660 {
        scene.step(1);
        recorder.add(&mut scene.sim);
        places.push(scene[runner].position());
    }
    let ghost = recorder.ghost(&scene.key(runner), 2.0).unwrap();
    assert_eq!(ghost.seconds(), 2.0);
    for (seconds, tick) in [(0.0, 539), (1.0, 599), (1.5, 629), (9.0, 659)] {
        let feet = ghost.pose_at(seconds).unwrap().figure.feet;
        assert!(feet.distance(places[tick]) < 0.005, "{seconds}");
    }
    assert_eq!(
        recorder.ghost(&scene.key(runner), 60.0).unwrap().seconds(),
        11.0
    );
}

static SOUND: std::sync::LazyLock<Replay> = std::sync::LazyLock::new(|| record(200, |_, _| {}).0);

proptest! {
    #![proptest_config(flank_testing::support::seeded(60))]

    #[test]
    fn a_damaged_track_is_refused_or_harmless(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6)) {
        let replay = edit_tracks(&SOUND, |track| {
            for (place, byte) in &changes {
                let place = place.index(track.len());
                track[place] = *byte;
            }
        });
        let mut sim = Sim::default();
        if let Ok(mut playback) = Playback::new(replay.clone(), &mut sim) {
            playback.seek(&mut sim, 199).unwrap();
            for (_, key, actor) in sim.actors() {
                prop_assert!(actor.position().is_finite() && actor.health().is_finite());
                let pose = replay.ghost(key).ok().and_then(|ghost| ghost.pose_at(2.0));
                prop_assert!(pose.is_none_or(|pose| pose.figure.feet.is_finite()));
            }
            playback.take_over(&mut sim);
            (0..8).for_each(|_| drop(sim.step()));
        }
    }
}
