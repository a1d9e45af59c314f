//! What players feel: prediction, recovery and lag compensation.

use std::time::Duration;

use super::*;

fn corrections(game: &Match, place: usize) -> u64 {
    let player = &game.players[place];
    player.client.stats(&player.scene.sim).corrections
}

#[test]
fn a_jump_and_a_stop_are_never_corrected_and_never_overshoot() {
    for (rate, round_trip) in [(60, 0.1), (30, 0.1), (128, 0.1), (60, 0.0)] {
        let (mut game, [id, _]) = duel(Scenario::at_rate(rate), steady(round_trip));
        let before = corrections(&game, 0);
        game.players[0].intent().set_movement([1.0, 0.0]).unwrap();
        game.players[0].intent().jump();
        game.step(2);
        assert!(
            game.players[0].actor().position().y > 0.0,
            "it answers at once"
        );
        game.run(1.5);
        game.players[0].intent().set_movement([0.0; 2]).unwrap();
        let mut furthest = 0.0_f32;
        for _ in 0..rate {
            game.step(1);
            furthest = furthest.max(game.players[0].actor().figure_on_screen(0.0).feet.x);
        }
        assert_eq!(
            (furthest, corrections(&game, 0)),
            (game.scene[id].position().x, before),
            "at {rate}"
        );
        assert!(furthest > 4.0);
        assert_eq!(
            count(&game.players[0].scene.events, |event| matches!(
                event,
                Event::Jumped(..)
            )),
            1
        );
        assert!(game.server.stats(2).unwrap().buffered_inputs <= 3);
    }
}

#[test]
fn a_freeze_and_a_blackout_are_over_within_a_second_with_no_burst() {
    for is_freeze in [true, false] {
        let (mut game, [id, other]) = duel(Scenario::new(), steady(0.1));
        game.players[0].intent().set_movement([1.0, 0.0]).unwrap();
        game.players[1].intent().set_movement([1.0, 0.0]).unwrap();
        game.players[1].intent().pull_trigger();
        game.run(0.5);
        let (until, player) = (game.now() + Duration::from_secs(3), &mut game.players[0]);
        player.is_frozen = is_freeze;
        if !is_freeze {
            player.up.black_out(until);
            player.down.black_out(until);
        }
        game.run(if is_freeze { 5.0 } else { 3.0 });
        assert!(
            game.scene[id].position().x < 5.0,
            "a silent player stands still"
        );
        game.players[0].is_frozen = false;
        for _ in 0..60 {
            game.players[0].scene.events.clear();
            game.step(1);
            assert!(
                count(&game.players[0].scene.events, |event| matches!(
                    event,
                    Event::Fired(_) | Event::Footstep(..)
                )) <= 3
            );
        }
        let (before, key) = (corrections(&game, 0), game.scene.key(other));
        assert!(
            game.players[0]
                .sees(&key)
                .position()
                .distance(game.scene[other].position())
                < 1.0
        );
        game.run(1.0);
        assert_eq!(corrections(&game, 0), before, "{is_freeze}");
        assert!(game.scene[id].velocity().x > 3.0);
    }
}

#[test]
fn latency_does_not_multiply_traffic() {
    let traffic = |round_trip| {
        let mut game = Match::new(Scenario::new());
        (0..12).for_each(|place| {
            _ = game.join(
                steady(round_trip),
                marksman(0),
                [place as f32 * 8.0, 0.0, 0.0],
            )
        });
        game.run(2.0);
        // Each datagram has 28 bytes of IP and UDP around it.
        let sizes = |game: &Match| {
            [&game.players[0].up, &game.players[0].down]
                .map(|link| (link.traffic().bytes + 28 * link.traffic().packets) as f32)
        };
        let before = sizes(&game);
        for tick in 0..600 {
            for (place, player) in game.players.iter_mut().enumerate() {
                player.intent().set_movement([0.0, -1.0]).unwrap();
                player
                    .intent()
                    .set_look([tick as f32 * 2.0, (tick % 40) as f32 + place as f32])
                    .unwrap();
                if (tick + place * 9) % 120 < 20 {
                    player.intent().pull_trigger()
                } else {
                    player.intent().release_trigger()
                }
            }
            game.step(1);
        }
        [0, 1].map(|side| sizes(&game)[side] - before[side])
    };
    let (near, far) = (traffic(0.0), traffic(0.2));
    assert!(
        far[0] < near[0] * 1.6 && far[1] < near[1] * 1.6,
        "{near:?} {far:?}"
    );
}

#[test]
fn the_edge_of_a_sprinting_head_is_hit_exactly_when_it_is_hit_on_screen() {
    for (rate, link) in [
        (60, steady(0.1)),
        (30, steady(0.1)),
        (128, steady(0.1)),
        (60, steady(0.0)),
        (60, Conditions::AVERAGE),
    ] {
        for (offset, hits) in [(0.137, 1), (-0.137, 1), (0.143, 0), (-0.143, 0)] {
            let mut game = Match::new(Scenario::at_rate(rate));
            game.join(link, marksman(0), [0.0; 3]);
            let runner = game.join(link, marksman(1), [-6.0, 0.0, -10.0]);
            game.run(2.0);
            let (key, intent) = (game.scene.key(runner), game.players[1].intent());
            intent.gait = Gait::Sprint;
            intent.set_look([-90.0, 0.0]).unwrap();
            intent.set_movement([0.0, -1.0]).unwrap();
            while game.players[0].sees(&key).position().x < -0.1 {
                game.step(1);
            }
            let head = game.players[0].sees(&key).figure().eye();
            shoot(&mut game, 0, head + Vec3::X * offset);
            game.run(0.6);
            let seen = [Verdict::Predicted, Verdict::Confirmed]
                .map(|verdict| wounds(&game.players[0].scene.events, verdict));
            assert_eq!(
                (wounds(&game.scene.events, Verdict::Final), seen),
                (hits, [hits; 2]),
                "{rate} {offset}"
            );
        }
    }
}

#[test]
fn a_blow_is_compensated_like_a_shot() {
    let mut brawler = marksman(0);
    let mut punch = AbilityDefinition::new("punch");
    punch.has_hooks = true;
    brawler.abilities.push(checked(punch));
    let mut knife = WeaponDefinition::clone(&brawler.weapons[0].1);
    knife.primary.max_range = 2.0;
    brawler.weapons[0].1 = checked(knife);
    let mut game = Match::new(Scenario::new());
    game.hooks = |sim, call| {
        if let Some((victim, _)) = sim
            .actor_in_sights(call.actor, 2.0)
            .filter(|_| call.hook == Hook::Activate)
        {
            let outcome = sim.apply(Command::Actor(
                sim.actor_key(victim).unwrap().clone(),
                Change::Damage(Damage::new(5.0)),
            ));
            assert_eq!(outcome.is_err(), sim.is_client());
        }
    };
    game.join(steady(0.2), brawler, [0.0; 3]);
    let runner = game.join(steady(0.0), marksman(1), [-6.0, 0.0, -1.5]);
    game.run(2.0);
    let key = game.scene.key(runner);
    game.players[1].intent().set_movement([1.0, 0.0]).unwrap();
    while game.players[0].sees(&key).position().x < 0.0 {
        game.step(1);
    }
    let chest = game.players[0].sees(&key).position() + Vec3::Y * 1.2;
    shoot(&mut game, 0, chest);
    game.players[0].intent().activate(0).unwrap();
    game.run(0.6);
    assert_eq!(game.scene[runner].health(), 100.0 - 35.0 - 5.0);
}

#[test]
fn a_shot_at_where_someone_was_misses_after_they_have_been_moved() {
    for change in [
        Change::Teleport(Vec3::new(0.1, 0.0, -10.0)),
        Change::Respawn(Vec3::new(0.1, 0.0, -10.0)),
    ] {
        let (mut game, [_, target]) = duel(Scenario::new(), steady(0.2));
        shoot(&mut game, 0, Vec3::new(0.0, 1.2, -10.0));
        game.step(2);
        game.scene.change(target, change);
        game.run(0.6);
        assert_eq!(
            (
                wounds(&game.players[0].scene.events, Verdict::Predicted),
                game.scene[target].health()
            ),
            (1, 100.0)
        );
    }
}

#[test]
fn a_change_on_the_server_arrives_though_its_packet_is_lost_and_fades_in_on_screen() {
    let (mut game, [id, _]) = duel(Scenario::new(), steady(0.1));
    let until = game.now() + Duration::from_millis(60);
    game.players[0].down.black_out(until);
    game.scene
        .change(id, Change::SetAttribute(attribute::HEALTH, 42.0));
    game.scene
        .change(id, Change::Impulse(Vec3::new(6.0, 0.0, 0.0)));
    let (mut drawn, mut real, mut jumps) = (0.0, 0.0, [0.0_f32; 2]);
    for _ in 0..90 {
        game.step(1);
        let actor = game.players[0].actor();
        jumps[0] = jumps[0].max(
            actor.figure_on_screen(0.0).feet.x
                - std::mem::replace(&mut drawn, actor.figure_on_screen(0.0).feet.x),
        );
        jumps[1] =
            jumps[1].max(actor.position().x - std::mem::replace(&mut real, actor.position().x));
    }
    assert_eq!(state_of(game.players[0].actor()), state_of(&game.scene[id]));
    assert!(
        game.players[0].actor().health() == 42.0 && drawn == real && jumps[0] < jumps[1] * 0.4,
        "{jumps:?}"
    );
}

#[test]
fn a_press_whose_packets_are_lost_is_played_late_and_once() {
    let (mut game, [id, _]) = duel(Scenario::new(), steady(0.1));
    let until = game.now() + Duration::from_millis(150);
    game.players[0].up.black_out(until);
    shoot(&mut game, 0, Vec3::new(0.0, 1.2, -10.0));
    game.run(1.0);
    let player = &game.players[0];
    assert_eq!(
        (
            game.scene.shots(id).count(),
            player.scene.shots(player.id()).count()
        ),
        (1, 1)
    );
    assert_eq!(
        (
            player.actor().weapon().unwrap().ammo(),
            wounds(&player.scene.events, Verdict::Confirmed)
        ),
        (29, 1)
    );
}

#[test]
fn others_move_evenly_through_jitter_and_loss() {
    for link in [Conditions::GOOD, Conditions::AVERAGE, Conditions::POOR] {
        let mut game = Match::new(Scenario::new());
        let runner = game.scene.shooter([0.0; 3]);
        game.connect(link);
        game.scene.steer(runner, [1.0, 0.0]);
        game.run(3.0);
        let (key, pace) = (
            game.scene.key(runner),
            game.scene[runner].velocity().x / 60.0,
        );
        let uneven = (0..3000).filter(|_| {
            let before = game.players[0].sees(&key).position().x;
            game.step(1);
            ((game.players[0].sees(&key).position().x - before) / pace - 1.0).abs() > 0.2
        });
        let uneven = uneven.count();
        assert!(uneven < 30, "{uneven} frames on {link:?}");
    }
}

#[test]
fn a_client_settles_within_a_second_of_a_servers_stall_or_a_change_of_route() {
    for (stall, before, after) in [
        (0.15, 0.1, 0.1),
        (0.6, 0.1, 0.1),
        (5.0, 0.1, 0.1),
        (0.0, 0.0, 0.2),
        (0.0, 0.2, 0.0),
    ] {
        let (mut game, [id, _]) = duel(Scenario::new(), steady(before));
        game.is_frozen = true;
        game.run(stall);
        game.is_frozen = false;
        game.players[0].set_conditions(steady(after));
        game.run(1.0);
        let settled = corrections(&game, 0);
        for tick in 0..120 {
            game.players[0]
                .intent()
                .set_movement([1.0, (tick % 7) as f32 / 7.0])
                .unwrap();
            game.step(1);
        }
        let (player, case) = (&game.players[0], (stall, before, after));
        assert_eq!(
            (corrections(&game, 0), game.server.peers().len()),
            (settled, 2),
            "{case:?}"
        );
        assert!(game.scene[id].position().x > 4.0, "{case:?}");
        assert!(
            player.client.stats(&player.scene.sim).rewind < (after + 0.17).min(0.3),
            "{case:?} {:?}",
            player.client.stats(&player.scene.sim)
        );
    }
}

#[test]
fn a_client_at_twelve_frames_a_second_is_not_corrected() {
    let (mut game, [id, _]) = duel(Scenario::new(), steady(0.05));
    let mut settled = 0;
    for tick in 0..600 {
        game.players[0].is_frozen = tick % 5 != 0;
        game.players[0]
            .intent()
            .set_movement([1.0, (tick % 7) as f32 / 7.0])
            .unwrap();
        game.step(1);
        settled = if tick < 240 {
            corrections(&game, 0)
        } else {
            settled
        };
    }
    assert!(corrections(&game, 0) == settled && game.scene[id].position().x > 20.0);
}
