//! Stealth saves, restores, hashes and replicates.

use flank::kit::Match;
use flank::net::Conditions;

use super::*;
use flank_testing::samples::GoldenRun;

fn party() -> Scenario {
    let mut scene = Scenario::new();
    partition(&mut scene);
    door(&mut scene);
    lamp(&mut scene, "lamp", [0.0, 3.0, 6.0]);
    place(
        &mut scene,
        "exit",
        Fixture::new(tuned(|exit: &mut Exit| exit.position = Vec3::NEG_Z * 20.0)),
    );
    let day = schedule(
        &mut scene,
        "day",
        vec![
            appointment(Task::Walk, [0.0, 0.0, 6.0], 5.0, 4.0),
            appointment(Task::Talk, [0.0, 0.0, -6.0], 3.0, 6.0),
        ],
    );
    crowd(&mut scene, |crowd| {
        (crowd.count, crowd.schedules) = (40, vec![day])
    });
    route(&mut scene, "route", &[[3.0, 0.0, 7.0], [3.0, 0.0, -7.0]]);
    scene
}

fn thief() -> ActorDefinition {
    ActorDefinition::spy()
        .with_gadgets(&["smoke", "emp"])
        .unwrap()
}

#[test]
fn a_save_at_any_tick_goes_on_as_the_original_does() {
    let mut scene = party();
    for x in [2.0, 4.0] {
        sentry(&mut scene, [x, 0.0, 7.0], |guard| {
            guard.route = Some("route".into())
        });
    }
    let id = scene.spawn(thief(), [2.5, 0.0, 8.0]);
    let level = scene.sim.save_level();
    for round in 0..30 {
        scene.intent(id).act(
            [
                Act::Gadget(0),
                Act::Takedown(2),
                Act::Drag,
                Act::Gadget(1),
                Act::UseDoor,
            ][round % 5],
        );
        let mut copy = Scenario::from(Sim::from_level(&level).unwrap());
        copy.sim.load(&scene.sim.save()).unwrap();
        scene.step(37);
        copy.step(37);
        assert_eq!(
            copy.sim.state_hash(),
            scene.sim.state_hash(),
            "in round {round}"
        );
    }
    assert!(incidents(&scene).any(|incident| matches!(incident, StealthEvent::AlarmRaised(..))));
}

/// The party, with a body in tow, smoke in the air and the alarm on.
fn mishap() -> Scenario {
    let mut scene = party();
    sentry(&mut scene, [20.0, 0.0, 8.0], |_| {});
    sentry(&mut scene, [2.0, 0.0, 7.0], |guard| {
        guard.route = Some("route".into())
    });
    let id = scene.spawn(thief(), [20.0, 0.0, 9.3]);
    for (act, seconds) in [
        (Act::Takedown(0), 2.5),
        (Act::Gadget(0), 1.5),
        (Act::Drag, 0.1),
    ] {
        scene.intent(id).act(act);
        scene.run(seconds);
    }
    direct(&mut scene, Directive::RaiseAlarm(1, Vec3::X * 20.0));
    scene.run(1.0);
    scene
}

const PARTY: GoldenRun = GoldenRun {
    name: "party",
    since: 1,
    has_level: true,
    stretches: 10,
    play: |scene| scene.run(1.0),
};

#[test]
#[ignore = "writes into the repository"]
fn rewrite_the_samples() {
    let sim = mishap().sim;
    PARTY.rewrite(&sim, &sim.save());
}

#[test]
fn the_samples_open_and_play_on_to_the_golden_hashes() {
    PARTY.assert_plays_on(|scene| {
        assert!(
            scene
                .sim
                .actors()
                .any(|(.., actor)| actor.dragging().is_some())
        );
        assert_eq!(
            (scene.sim.clouds().len(), scene.sim.alarm(1).is_some()),
            (1, true)
        );
    });
}

#[test]
fn every_part_of_stealth_is_in_the_hash() {
    let mut scene = party();
    let id = sentry(&mut scene, [2.0, 0.0, 7.0], |_| {});
    let key = scene.key(id);
    let noise = Stimulus::new(Sense::Hearing, "noise", Vec3::ZERO, 0.1);
    for directive in [
        Directive::SwitchLight("lamp".into(), false),
        Directive::MakeSmoke(Vec3::ZERO, 1.0, 1.0),
        Directive::Announce("toast".into()),
        Directive::StartPanic(Vec3::ZERO),
        Directive::Stimulate(key.clone(), noise),
        Directive::RaiseAlarm(1, Vec3::ZERO),
        Directive::Send(key.clone(), Some(Vec3::X), false),
        Directive::KnockOut(key, 1.0),
    ] {
        let before = scene.sim.state_hash();
        direct(&mut scene, directive.clone());
        assert_ne!(scene.sim.state_hash(), before, "{directive:?}");
    }
}

#[test]
fn bad_values_are_refused_and_change_nothing() {
    let mut scene = party();
    let id = watcher(&mut scene, [0.0; 3]);
    let (key, before) = (scene.key(id), scene.sim.state_hash());
    for (command, says) in [
        (
            Command::from(Directive::MakeSmoke(Vec3::NAN, 1.0, 1.0)),
            "position",
        ),
        (
            Command::from(Directive::KnockOut(key.clone(), -1.0)),
            "seconds is -1",
        ),
        (
            Command::from(Directive::SwitchLight("exit".into(), true)),
            "no light",
        ),
        (
            Command::from(Directive::Send(key.clone(), None, false)),
            "no-component",
        ),
        (
            Command::from(Directive::Stimulate(
                key,
                Stimulus::new(Sense::Touch, "a", Vec3::ZERO, f32::NAN),
            )),
            "strength",
        ),
        (
            Command::SetFixture(
                "lamp".into(),
                Some(Fixture::new(tuned(|light: &mut Light| {
                    light.range = f32::INFINITY
                }))),
            ),
            "range is inf",
        ),
    ] {
        let error = scene.sim.apply(command).unwrap_err().to_string();
        assert!(error.contains(says), "{error}");
    }
    assert_eq!(scene.sim.state_hash(), before);
}

#[test]
fn in_co_op_the_server_decides_and_every_client_sees_it() {
    let mut game = Match::new(party());
    let guard = sentry(&mut game.scene, [20.0, 0.0, 8.0], |_| {});
    let (key, first) = (
        game.scene.key(guard),
        game.join(Conditions::AVERAGE, thief(), [20.0, 0.0, 9.3]),
    );
    game.run(2.0);
    game.players[0].intent().act(Act::Takedown(0));
    game.run(3.0);
    game.players[0].intent().act(Act::Drag);
    game.run(1.0);
    assert_eq!(game.scene[first].dragging(), Some(&key));
    assert_eq!(
        incidents(&game.players[0].scene)
            .filter(|incident| matches!(incident, StealthEvent::TakedownBegan(..)))
            .count(),
        1
    );

    let corrections = |game: &Match| {
        game.players[0]
            .client
            .stats(&game.players[0].scene.sim)
            .corrections
    };
    let before = corrections(&game);
    game.players[0].intent().set_movement([1.0, 0.0]).unwrap();
    direct(
        &mut game.scene,
        Directive::SwitchLight("lamp".into(), false),
    );
    direct(
        &mut game.scene,
        Directive::MakeSmoke(Vec3::X * 40.0, 2.0, 60.0),
    );
    game.join(Conditions::AVERAGE, thief(), [30.0, 0.0, 20.0]);
    game.run(3.0);
    // Only the door, which the crowd holds open, is news to the client.
    assert!(corrections(&game) - before <= 2, "dragging is predicted");

    let truth: Vec<_> = game.scene.sim.people(&"crowd".into(), 0.0).collect();
    for player in &mut game.players {
        assert!(player.sees(&key).is_unconscious() && player.sees(&key).position().x > 24.0);
        let sim = &mut player.scene.sim;
        assert_eq!(
            (sim.is_light_on(&"lamp".into()), sim.clouds().len()),
            (Some(false), 1)
        );
        let gaps: Vec<_> = sim
            .people(&"crowd".into(), 0.0)
            .zip(&truth)
            .map(|(shown, real)| shown.position.distance(real.position))
            .collect();
        assert!(
            gaps.len() == 40 && gaps.iter().all(|gap| *gap < 1.0),
            "{gaps:?}"
        );
        assert_eq!(
            sim.apply(Command::from(Directive::EndAlarm(1))),
            Err(refusal::NOT_AUTHORITY.into())
        );
    }
}
