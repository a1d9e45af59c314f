//! Clients that send what they should not.

use flank::net::{Farewell, Notice, Suspicion};
use proptest::prelude::*;

use super::*;

/// Runs a tick in which the second player's datagrams pass through `tamper`.
fn step_with(game: &mut Match, mut tamper: impl FnMut(Vec<u8>) -> Vec<Vec<u8>>) {
    game.step(1);
    let (now, player) = (game.now(), &mut game.players[1]);
    while let Some((_, bytes)) = player.up.receive(std::time::Duration::MAX) {
        tamper(bytes)
            .iter()
            .for_each(|bytes| game.server.receive(player.peer, now, bytes));
    }
}

/// The first player runs and shoots while the second's packets are tampered with. Returns the game, and all that the first has lived through.
fn bystander(mut tamper: impl FnMut(Vec<u8>) -> Vec<Vec<u8>>) -> (Match, Vec<Vec<u8>>) {
    let mut game = Match::new(Scenario::new());
    game.join(steady(0.1), marksman(0), [0.0; 3]);
    game.join(steady(0.0), marksman(1), [300.0, 0.0, 300.0]);
    game.run(1.0);
    game.players[0].intent().set_movement([1.0, 0.0]).unwrap();
    game.players[0].intent().pull_trigger();
    let states = (0..90).map(|_| {
        step_with(&mut game, &mut tamper);
        state_of(game.players[0].actor())
    });
    let states = states.collect();
    (game, states)
}

#[test]
fn truncated_oversized_replayed_and_flooding_input_disturbs_nobody_else() {
    let (mut sent, calm) = (Vec::new(), bystander(|bytes| vec![bytes]).1);
    type Tamper<'a> = Box<dyn FnMut(Vec<u8>) -> Vec<Vec<u8>> + 'a>;
    let cases: [(Tamper, Option<&str>); 5] = [
        (Box::new(|bytes| vec![bytes[..3].to_vec()]), Some("rubbish")),
        (
            Box::new(|bytes| vec![[bytes, vec![0; 100_000]].concat()]),
            Some("rubbish"),
        ),
        (Box::new(|_| vec![Vec::new()]), Some("rubbish")),
        (Box::new(|bytes| vec![bytes; 200]), Some("flood")),
        (
            Box::new(|bytes| {
                sent.push(bytes.clone());
                vec![bytes, sent[sent.len() / 2].clone()]
            }),
            None,
        ),
    ];
    for (tamper, expected) in cases {
        let (game, states) = bystander(tamper);
        let dropped = game.notices.iter().find_map(|notice| match notice {
            Notice::Left(3, reason) => Some(reason.code()),
            _ => None,
        });
        assert_eq!(dropped, expected);
        assert!(states == calm && game.players[0].client.is_joined());
    }
}

#[test]
fn a_client_whose_clock_races_moves_and_fires_no_faster() {
    let outcome = |speed: u32| {
        let (mut game, [_, id]) = duel(Scenario::new(), steady(0.0));
        let start = game.now();
        game.players[1].is_frozen = true;
        game.players[1].intent().set_movement([1.0, 0.0]).unwrap();
        for frame in 1..=120 * speed {
            let player = &mut game.players[1];
            player.intent().release_trigger();
            player.intent().pull_trigger();
            player.client.run(
                &mut player.scene.sim,
                start + std::time::Duration::from_secs(frame.into()) / 60,
                |_, _| {},
            );
            player
                .client
                .drain_packets()
                .for_each(|(_, bytes)| game.server.receive(3, start, &bytes));
            game.step(u32::from(frame % speed == 0));
        }
        (
            game.scene[id].position().x,
            game.scene.shots(id).count(),
            game.server.stats(3).unwrap().refused_inputs,
        )
    };
    let (honest, racing) = (outcome(1), outcome(3));
    assert!(
        racing.0 <= honest.0 + 0.2 && racing.1 <= 22 && honest.1 >= 19,
        "{honest:?} {racing:?}"
    );
    assert!(honest.2 == 0 && racing.2 > 0);
}

#[test]
fn input_for_anothers_actor_is_refused_and_flagged() {
    let (mut game, [_, id]) = duel(Scenario::new(), steady(0.0));
    game.players[1]
        .down
        .black_out(std::time::Duration::from_secs(99));
    game.server.set_controller(id, Some(1)).unwrap();
    game.step(2);
    game.players[1].intent().set_movement([1.0, 0.0]).unwrap();
    game.run(3.5);
    assert_eq!(
        (game.scene[id].position().x, game.notices.last()),
        (0.0, Some(&Notice::Flagged(3, Suspicion::ForeignActor)))
    );
}

#[test]
fn a_snap_and_a_far_camera_are_flagged_and_ordinary_aim_is_not() {
    let (mut game, _) = duel(Scenario::new(), steady(0.1));
    game.notices.clear();
    for (x, z, camera) in [(5.0, -10.0, 3.0), (-5.0, 10.0, 3.0), (-5.0, 10.0, 20.0)] {
        game.players[0]
            .intent()
            .set_view_offset([0.0, 0.0, camera])
            .unwrap();
        shoot(&mut game, 0, Vec3::new(x, 1.6, z));
        game.run(1.0);
    }
    assert!(
        matches!(
            game.notices[..],
            [
                Notice::Flagged(2, Suspicion::Aim(170.0..)),
                Notice::Flagged(2, Suspicion::Origin(20.0))
            ]
        ),
        "{:?}",
        game.notices
    );
}

/// Flips bits of some of the packets, or cuts them short.
fn mangle(mut bytes: Vec<u8>, random_bits: u64, rarity: u64) -> Vec<u8> {
    let place = (random_bits >> 16) as usize % bytes.len().max(1);
    match random_bits % rarity {
        0 if random_bits >> 60 == 0 => bytes.truncate(place),
        0 => bytes[place] ^= 1 << (random_bits >> 8 & 7),
        _ => {}
    }
    bytes
}

proptest! {
    #![proptest_config(flank_testing::support::seeded(96))]

    #[test]
    fn mangled_input_disturbs_nobody_else(seed: u64) {
        static CALM: std::sync::OnceLock<Vec<Vec<u8>>> = std::sync::OnceLock::new();
        let mut count = 0..;
        let (game, states) = bystander(|bytes| vec![mangle(bytes, flank_testing::skirmish::random_bits(seed, count.next().unwrap(), 0), 8)]);
        prop_assert!(states == *CALM.get_or_init(|| bystander(|bytes| vec![bytes]).1));
        prop_assert_eq!(game.scene.sim.clone().load(&game.scene.sim.save()), Ok(()));
    }

    #[test]
    fn a_client_plays_on_or_says_why_not_when_the_servers_packets_are_mangled(seed: u64) {
        let mut game = Match::new(flank_testing::skirmish::started());
        game.join(steady(0.0), flank_testing::skirmish::soldier(), [0.0, 0.0, -4.0]);
        for tick in 0..120 {
            game.step_server();
            let (now, player) = (game.now(), &mut game.players[0]);
            for (place, (_, bytes)) in std::iter::from_fn(|| player.down.receive(now)).enumerate() {
                player.client.receive(now, &mangle(bytes, flank_testing::skirmish::random_bits(seed, tick, place), 12));
            }
            game.step_clients();
        }
        let player = &game.players[0];
        prop_assert!(player.scene.sim.actors().all(|(.., actor)| actor.figure().eye().is_finite()));
        prop_assert!(player.client.is_joined() || player.notices.iter().any(|notice| matches!(notice, flank::net::ClientNotice::Ended(Farewell::Rubbish(_)))) || !player.scene.sim.is_client());
    }
}

#[test]
fn leaving_and_joining_without_end_is_slowed_to_once_a_second() {
    let mut game = Match::new(Scenario::new());
    let content = flank::net::content_of(&game.scene.sim);
    let mut client = flank::net::Client::new(&game.scene.sim, content, "Ada", game.now());
    let (_, hello) = client.drain_packets().next().unwrap();
    for _ in 0..179 {
        for _ in 0..50 {
            game.server.receive(9, game.now(), &hello);
            game.server.receive(9, game.now(), &[0xf9]);
        }
        game.step(1);
    }
    assert_eq!(game.notices.len(), 2 * (4 + 3));
}
