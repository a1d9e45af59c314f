//! Gadgets, projectiles and holes over the simulated link.

use flank::kit::{Match, Player};
use flank::net::Conditions;

use super::*;

fn aim(player: &mut Player, point: [f32; 3]) {
    let eye = player.actor().figure().eye();
    player.intent().look_along(Vec3::from(point) - eye).unwrap();
}

fn duel(link: Conditions, first: ActorDefinition) -> (Match, [ActorId; 2]) {
    let mut game = Match::new(Scenario::new());
    let ids = [
        game.join(link, first, [0.0; 3]),
        game.join(link, operator(1, &[]), [0.0, 0.0, -25.0]),
    ];
    game.run(3.0);
    (game, ids)
}

#[test]
fn a_player_breaches_and_shoots_through_a_guard_sees_and_walks_through_and_a_late_joiner_has_the_hole()
 {
    let mut scene = Scenario::new();
    let key = weak_wall(&mut scene, "brick");
    let (target, mut game) = (scene.target([0.0, 0.0, -14.0]), Match::new(scene));
    let mut tough = operator(0, &["hard_breach"]);
    tough.max_health = 1e5;
    let id = game.join(Conditions::AVERAGE, tough, [0.0, 0.0, 1.2]);
    game.run(3.0);
    aim(&mut game.players[0], [0.0, 1.1, 0.0]);
    game.players[0].intent().act(Act::Gadget(0));
    game.run(6.5);
    aim(&mut game.players[0], [0.0, 1.2, -14.0]);
    game.players[0].intent().pull_trigger_as_seen();
    game.players[0].intent().release_trigger();
    game.run(1.0);
    let verdicts: Vec<_> = game.players[0]
        .scene
        .hits(game.players[0].id())
        .map(|hit| (matches!(hit.struck, Struck::Actor(..)), hit.verdict))
        .collect();
    assert_eq!(
        (verdicts, game.scene[target].health()),
        (
            vec![(true, Verdict::Predicted), (true, Verdict::Confirmed)],
            65.0
        )
    );

    let guard = sentry(&mut game.scene, [0.3, 0.0, -5.0], |_| {});
    face(&mut game.scene, guard, 180.0);
    game.run(3.0);
    assert_eq!(mind(&game.scene, guard).target(), Some(&game.scene.key(id)));
    game.players[0].intent().set_movement([1.0, 0.0]).unwrap();
    let mut crossing = None;
    for _ in 0..900 {
        game.step(1);
        crossing = crossing.or(Some(game.scene[guard].position()).filter(|feet| feet.z > 0.0));
    }
    assert!(
        crossing.is_some_and(|feet| feet.x.abs() < 0.8),
        "{crossing:?}"
    );

    game.connect(Conditions::AVERAGE);
    game.run(2.0);
    let late = &game.players[1].scene.sim;
    assert!(
        late.panel(&key) == game.scene.sim.panel(&key)
            && late.is_line_clear(Vec3::new(0.0, 1.0, 1.0), Vec3::new(0.0, 1.0, -1.0))
    );
}

/// Two storeys of 20 x 16 m, with 200 panels, go in one tick while five fight five.
#[test]
fn destroying_a_whole_house_stays_within_the_byte_ceiling() {
    let mut scene = Scenario::new();
    let keys: Vec<_> = (0..200_u8)
        .map(|at| {
            let rotation = if at % 5 < 2 {
                Quat::from_rotation_x(-90_f32.to_radians())
            } else {
                Quat::IDENTITY
            };
            let position = Vec3::new(
                f32::from(at / 5 % 5) * 4.0 - 10.0,
                f32::from(at / 100) * 3.0 + 0.5,
                f32::from(at / 25 % 4) * 4.0 + f32::from(at % 5) + 30.0,
            );
            place(
                &mut scene,
                &format!("House/Panel{at}"),
                Fixture::new(tuned(|panel: &mut Panel| {
                    (panel.pose, panel.width) = (Pose { position, rotation }, 4.0)
                })),
            )
        })
        .collect();
    let mut game = Match::new(scene);
    for seat in 0..10 {
        let mut soldier = operator(seat % 2, &[]);
        soldier.max_health = 1e5;
        game.join(
            Conditions::AVERAGE,
            soldier,
            [
                (seat / 2) as f32 * 4.0,
                0.0,
                if seat % 2 == 0 { 12.0 } else { -12.0 },
            ],
        );
    }
    game.run(4.0);
    let mut totals = Vec::new();
    for tick in 0..480 {
        for (seat, player) in game.players.iter_mut().enumerate() {
            flank_testing::bot::play(
                player,
                Vec3::ZERO,
                flank_testing::skirmish::random_bits(1, tick, seat),
            );
        }
        if tick == 120 {
            keys.iter().for_each(|key| {
                game.scene.apply(Command::from(Directive::Cut(
                    key.clone(),
                    Vec3::ZERO,
                    1000.0,
                )))
            });
        }
        game.step(1);
        totals.push(
            game.players
                .iter()
                .map(|player| player.down.traffic().bytes)
                .collect::<Vec<_>>(),
        );
    }
    let peak = totals
        .windows(61)
        .flat_map(|second| (0..10).map(|seat| second[60][seat] - second[0][seat]))
        .max()
        .unwrap();
    println!("{peak} bytes in the busiest second");
    assert!(peak < 32_000, "{peak}");
    for player in &game.players {
        assert!(
            keys.iter()
                .all(|key| player.scene.sim.panel(key).unwrap().1.lost_cells() == 192)
        );
    }
}

#[test]
fn a_throw_shows_at_once_needs_no_correction_and_goes_off_once_on_every_screen() {
    let (mut game, _) = duel(
        tuned(|link: &mut Conditions| link.round_trip = 0.15),
        operator(0, &["frag"]),
    );
    let corrections = |game: &Match| {
        game.players[0]
            .client
            .stats(&game.players[0].scene.sim)
            .corrections
    };
    let before = corrections(&game);
    game.players[0].intent().act(Act::Cook(0));
    game.run(0.5);
    game.players[0].intent().act(Act::Gadget(0));
    game.step(2);
    assert_eq!(
        [&game.players[0].scene, &game.scene].map(|scene| scene.sim.devices().count()),
        [1, 0]
    );
    let (mut path, mut first) = (std::collections::BTreeMap::new(), None);
    for _ in 0..200 {
        game.step(1);
        for scene in [&game.players[0].scene, &game.players[1].scene, &game.scene]
            .into_iter()
            .filter(|scene| scene.sim.devices().count() > 0)
        {
            assert_eq!(
                (
                    scene.sim.devices().count(),
                    *path
                        .entry(scene.sim.tick())
                        .or_insert(device_place(scene, 0))
                ),
                (1, device_place(scene, 0))
            );
        }
        let bangs = [&game.players[0].scene, &game.scene]
            .map(|scene| occurred(&scene.events, GearEventKind::WentOff).len());
        first = first.or(Some(bangs).filter(|bangs| *bangs != [0, 0]));
    }
    assert_eq!((first, corrections(&game)), (Some([1, 0]), before));
    for player in &game.players {
        assert_eq!(
            [GearEventKind::Used, GearEventKind::WentOff].map(|kind| occurred(
                &player.scene.events,
                kind
            )
            .len()),
            [1, 1]
        );
    }
}

#[test]
fn a_rocket_is_predicted_for_its_shooter_seen_by_its_victim_and_explodes_once() {
    let mut gunner = operator(0, &[]);
    gunner.weapons[0].1 = WeaponDefinition::preset("launcher").unwrap();
    let (mut game, [_, victim]) = duel(Conditions::AVERAGE, gunner);
    aim(&mut game.players[0], [0.0, 1.9, -25.0]);
    game.players[0].intent().pull_trigger_as_seen();
    let in_flight = |game: &Match| {
        [&game.players[0].scene, &game.scene, &game.players[1].scene]
            .map(|scene| scene.sim.projectiles(0.0).count())
    };
    game.step(2);
    assert_eq!(in_flight(&game), [1, 0, 0]);
    game.run(0.5);
    assert_eq!(in_flight(&game), [1; 3]);
    game.run(1.5);
    assert_eq!(
        (in_flight(&game), game.scene[victim].is_alive()),
        ([0; 3], false)
    );
    for (player, verdicts) in game.players.iter().zip([
        vec![Verdict::Predicted, Verdict::Confirmed],
        vec![Verdict::Final],
    ]) {
        let hits = player.scene.events.iter().filter_map(|event| {
            if let Event::Hit(hit) = event {
                Some(hit.verdict)
            } else {
                None
            }
        });
        assert_eq!(
            (
                hits.collect::<Vec<_>>(),
                occurred(&player.scene.events, GearEventKind::Exploded).len()
            ),
            (verdicts, 1)
        );
        assert_eq!(
            count(&player.scene, |event| matches!(event, Event::Fired(_))),
            1
        );
    }
}

#[test]
fn a_player_goes_down_on_every_screen_and_is_revived_by_another() {
    let mut game = Match::new(Scenario::new());
    let mut soldier = operator(0, &[]);
    soldier.set::<Revivable>(Some(Revival::default()));
    let ids = [0.0, 1.2].map(|z| game.join(Conditions::AVERAGE, soldier.clone(), [0.0, 0.0, z]));
    game.run(3.0);
    game.scene
        .change(ids[0], Change::Damage(Damage::new(500.0)));
    let seen = |game: &mut Match, seconds| {
        game.run(seconds);
        [0, 1]
            .map(|seat| game.players[seat].sees(&game.scene.key(ids[0])))
            .map(|actor| (actor.is_downed(), actor.health()))
    };
    assert_eq!(seen(&mut game, 1.0), [(true, 40.0); 2]);
    game.players[1].intent().act(Act::Revive);
    assert_eq!(seen(&mut game, 5.0), [(false, 25.0); 2]);
}
