//! Peers over the fake Steam, whose datagrams are lost and overtaken.

use std::time::Duration;

use flank_online::Reason;
use flank_online::peer::{Change, Mode, PACKET_BYTES, Packet, Peer};
use flank_online::steam::fake::FakeSteam;
use flank_online::steam::{Api, Call, Notice, Reply, Steam};
use proptest::prelude::*;

use crate::crowd::refused;

struct Pair {
    accounts: [FakeSteam; 2],
    steams: [Steam; 2],
    peers: [Peer; 2],
    heard: [Vec<Packet>; 2],
    changes: [Vec<Change>; 2],
    now: Duration,
}

impl Pair {
    fn new(seed: u64) -> Self {
        let host = FakeSteam::new(seed, "Host");
        let accounts = [host.clone(), host.add_player("Guest")];
        let steams = accounts.clone().map(|account| Steam::new(account).unwrap());
        let peers = [
            steams[0].listen(0, 4).unwrap(),
            steams[1].dial(host.id(), 0).unwrap(),
        ];
        let mut pair = Self {
            accounts,
            steams,
            peers,
            heard: Default::default(),
            changes: Default::default(),
            now: Duration::ZERO,
        };
        pair.run(100);
        assert!(pair.peers[1].is_connected());
        pair
    }

    fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.now += Duration::from_millis(10);
            for side in 0..2 {
                self.steams[side].notices(self.now);
                self.changes[side].extend(self.peers[side].poll(self.now));
                self.heard[side].extend(self.peers[side].inbox().drain(..));
            }
        }
    }

    fn numbers(&self, mode: Mode) -> Vec<u8> {
        self.heard[0]
            .iter()
            .filter(|packet| packet.mode == mode)
            .map(|packet| packet.bytes[0])
            .collect()
    }
}

#[test]
fn each_mode_keeps_its_promise_on_a_bad_link() {
    let mut pair = Pair::new(1);
    pair.accounts[0].conditions(|conditions| conditions.failure_rate = 0.2);
    for number in 0..200 {
        for mode in [Mode::Reliable, Mode::Ordered, Mode::Unreliable] {
            pair.peers[1].send(1, 3, mode, &[number]).unwrap();
        }
        pair.run(1);
    }
    pair.run(20);
    let (ordered, unreliable) = (pair.numbers(Mode::Ordered), pair.numbers(Mode::Unreliable));
    assert!(pair.numbers(Mode::Reliable).into_iter().eq(0..200));
    assert!(ordered.is_sorted() && ordered.len() > 50);
    assert!(!unreliable.is_sorted() && (ordered.len()..200).contains(&unreliable.len()));
}

#[test]
fn more_than_steam_holds_at_once_arrives_whole_even_after_closing() {
    let mut pair = Pair::new(2);
    let long: Vec<u8> = (0..3_000_000u32).map(|place| (place % 251) as u8).collect();
    assert_eq!(
        refused(pair.peers[1].send(1, 0, Mode::Reliable, &vec![0; PACKET_BYTES + 1])),
        Reason::Invalid
    );
    pair.peers[1].send(1, 0, Mode::Reliable, &long).unwrap();
    pair.peers[1].close();
    pair.run(200);
    assert!(pair.heard[0].len() == 1 && pair.heard[0][0].bytes == long);
    let id = pair.peers[1].id();
    assert_eq!(
        pair.changes[0],
        [Change::Connected(id), Change::Disconnected(id)]
    );
}

#[test]
fn a_player_who_connects_again_replaces_their_old_link() {
    for seed in 0..20 {
        let mut pair = Pair::new(seed);
        let again = pair.steams[1].dial(pair.accounts[0].id(), 0).unwrap();
        let (new, old) = (again.id(), std::mem::replace(&mut pair.peers[1], again));
        pair.run(100);
        assert_eq!(
            pair.changes[0],
            [
                Change::Connected(old.id()),
                Change::Disconnected(old.id()),
                Change::Connected(new)
            ]
        );
        assert_eq!(refused(pair.steams[0].listen(0, 1)), Reason::Busy);
        assert_eq!(
            refused(pair.steams[0].dial(pair.accounts[0].id(), 0)),
            Reason::Invalid
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_stranger_without_a_ticket_is_never_heard_and_is_hung_up_on(frames in prop::collection::vec(prop::collection::vec(0..6u8, 0..10), 0..6)) {
        let mut pair = Pair::new(3);
        let mut stranger = pair.accounts[0].add_player("Stranger");
        let Ok(Reply::Handle(connection)) = stranger.call(Call::Connect(pair.accounts[0].id(), 0)) else { panic!("no connection") };
        pair.run(20);
        for frame in frames {
            stranger.call(Call::Send(connection, true, frame)).unwrap();
        }
        pair.run(6100);
        prop_assert!(stranger.notices(pair.now).iter().any(|notice| matches!(notice, Notice::Disconnected(..))));
        prop_assert!(pair.heard[0].is_empty() && pair.changes[0].len() == 1 && pair.peers[1].is_connected());
    }
}
