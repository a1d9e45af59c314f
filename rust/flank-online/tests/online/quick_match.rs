//! Quick match, over the fake Steam.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use flank_online::Reason;
use flank_online::lobby::{Event, Settings, State};

use crate::crowd::{Crowd, refused};

fn of_size(size: u32) -> Settings {
    Settings {
        max_players: size,
        min_players: size,
        allows_late_join: false,
        ..Settings::default()
    }
}

fn everyone_plays(crowd: &Crowd) -> bool {
    (0..crowd.lobbies.len()).all(|player| crowd.is_connected(player))
}

/// Checks that the hosts and their guests agree, and that each player is in one match. Gives its players by lobby.
fn matches(crowd: &mut Crowd, sizes: std::ops::RangeInclusive<usize>) -> BTreeMap<u64, Vec<usize>> {
    crowd.wait(3);
    let mut matches = BTreeMap::<_, Vec<_>>::new();
    for (player, lobby) in crowd.lobbies.iter().enumerate() {
        matches.entry(lobby.view().id).or_default().push(player);
        assert_eq!(
            crowd.events[player]
                .iter()
                .filter(|event| **event == Event::MatchStarted)
                .count(),
            1
        );
    }
    for players in matches.values() {
        assert!(
            sizes.contains(&players.len()),
            "a match of {}",
            players.len()
        );
        let (ids, view): (BTreeSet<_>, _) = (
            players.iter().map(|player| crowd[*player].me()).collect(),
            crowd[players[0]].view(),
        );
        assert_eq!(
            view.members
                .iter()
                .map(|member| member.id)
                .collect::<BTreeSet<_>>(),
            ids
        );
        assert!(
            players
                .iter()
                .all(|player| crowd[*player].view().members == view.members)
        );
        let hosts: Vec<_> = players
            .iter()
            .filter(|player| crowd[**player].peer().unwrap().borrow().id() == 1)
            .collect();
        assert_eq!(hosts.len(), 1);
        let guests = crowd[*hosts[0]]
            .peer()
            .unwrap()
            .borrow()
            .others()
            .map(|(_, id, _)| id)
            .collect::<Vec<_>>();
        assert_eq!(
            guests
                .into_iter()
                .chain([crowd[*hosts[0]].me()])
                .collect::<BTreeSet<_>>(),
            ids
        );
        let on_first = view
            .members
            .iter()
            .filter(|member| member.team == 0)
            .count();
        assert!(on_first.max(players.len() - on_first) <= sizes.end() / 2);
    }
    matches
}

fn search_at_once(seed: u64, failure_rate: f32) -> Duration {
    let mut crowd = Crowd::new(seed, 200, &of_size(8));
    crowd.accounts[0].conditions(|conditions| {
        (conditions.delay, conditions.failure_rate) = (Duration::from_millis(100), failure_rate)
    });
    for player in 0..200 {
        crowd.accounts[player].profile(|profile| profile.region = player as i32 % 4);
        crowd[player].settings.skill = 600 + (player as i32 * 37) % 800;
        crowd[player].quick_match().unwrap();
    }
    crowd.until(everyone_plays);
    let waited = crowd.now;
    assert_eq!(matches(&mut crowd, 8..=8).len(), 25);
    assert!(
        crowd
            .accounts
            .iter()
            .all(|account| account.rooms().len() == 1)
    );
    waited
}

#[test]
fn two_hundred_who_search_at_once_each_end_in_one_full_match() {
    search_at_once(1, 0.0);
}

#[test]
fn they_do_when_one_call_in_ten_fails() {
    search_at_once(2, 0.1);
}

#[test]
#[ignore = "a soak: it prints the longest wait of each run"]
fn they_do_under_many_seeds() {
    for failure_rate in [0.0, 0.1] {
        let mut waits: Vec<_> = (0..25)
            .map(|seed| search_at_once(seed, failure_rate).as_secs())
            .collect();
        waits.sort();
        println!("failure rate {failure_rate}: {waits:?}");
    }
}

#[test]
fn two_who_search_at_the_same_moment_meet() {
    for seed in 0..40 {
        let mut crowd = Crowd::new(seed, 2, &of_size(2));
        (0..2).for_each(|player| crowd[player].quick_match().unwrap());
        crowd.until(everyone_plays);
        assert_eq!(matches(&mut crowd, 2..=2).len(), 1);
    }
}

#[test]
fn the_losers_of_a_race_for_the_last_seat_search_on() {
    for seed in 0..20 {
        let mut crowd = Crowd::new(seed, 4, &of_size(2));
        crowd[0].quick_match().unwrap();
        crowd.wait(2);
        (1..4).for_each(|player| crowd[player].quick_match().unwrap());
        crowd.until(everyone_plays);
        assert_eq!(matches(&mut crowd, 2..=2).len(), 2);
        assert!(
            !crowd
                .events
                .iter()
                .flatten()
                .any(|event| matches!(event, Event::Failed(_) | Event::Left(_)))
        );
    }
}

#[test]
fn the_closest_skill_and_region_come_first_and_the_search_widens() {
    let mut crowd = Crowd::new(5, 6, &of_size(2));
    for (player, (skill, region)) in [
        (900, 0),
        (1050, 0),
        (1020, 3),
        (3000, 0),
        (1020, 0),
        (1500, 0),
    ]
    .into_iter()
    .enumerate()
    {
        crowd[player].settings.skill = skill;
        crowd.accounts[player].profile(|profile| profile.region = region);
    }
    crowd[4].settings.skill_range = 500;
    (0..4).for_each(|player| crowd[player].quick_match().unwrap());
    crowd.wait(1);
    crowd[4].quick_match().unwrap();
    crowd.until(|crowd| crowd.is_connected(4));
    assert_eq!(crowd.names(4), ["P1", "P4"]);
    crowd.until(|crowd| crowd.is_connected(0));
    assert_eq!(crowd[0].view().id, crowd[2].view().id);
    assert!(crowd.now > Duration::from_secs(12));
    crowd[5].quick_match().unwrap();
    crowd.wait(20);
    assert_eq!([crowd[3].state(), crowd[5].state()], [State::Searching; 2]);
    crowd.until(everyone_plays);
}

#[test]
fn parties_stay_together_on_one_team_and_come_back_together() {
    for seed in 0..10 {
        let mut crowd = Crowd::new(
            seed,
            25,
            &Settings {
                min_players: 2,
                fill_seconds: 30.0,
                ..of_size(6)
            },
        );
        let latecomer = crowd.lobbies.pop();
        let parties = [
            vec![0, 1, 2],
            vec![3, 4, 5],
            vec![6, 7],
            vec![8, 9],
            vec![10, 11],
        ];
        parties.iter().for_each(|party| crowd.gather(party));
        assert_eq!(refused(crowd[1].quick_match()), Reason::NotOwner);
        crowd.accounts[0].conditions(|conditions| conditions.failure_rate = 0.05);
        [0, 3, 6, 8, 10]
            .into_iter()
            .chain(12..24)
            .for_each(|player| crowd[player].quick_match().unwrap());
        crowd.wait(60);
        // Matches can start short-handed in a way that leaves one party with nobody to play against.
        if !everyone_plays(&crowd) {
            let waiting = (0..24).filter(|player| !crowd.is_connected(*player));
            let party_of = |player| parties.iter().find(|party| party.contains(&player));
            let leaders = waiting.map(|player| party_of(player).map_or(player, |party| party[0]));
            assert_eq!(leaders.collect::<BTreeSet<_>>().len(), 1);
            crowd.lobbies.extend(latecomer);
            crowd[24].quick_match().unwrap();
        }
        crowd.until(everyone_plays);
        matches(&mut crowd, 2..=6);
        for party in &parties {
            let view = crowd[party[0]].view();
            let teams: BTreeSet<_> = party
                .iter()
                .map(|player| {
                    view.member(crowd[*player].me())
                        .expect("a party was split")
                        .team
                })
                .collect();
            assert_eq!(teams.len(), 1);
        }
        crowd[1].leave();
        crowd[0].leave();
        crowd.wait(2);
        if crowd.is_connected(2) {
            assert_eq!(refused(crowd[0].quick_match()), Reason::Busy);
        }
        crowd[2].end_match();
        crowd.until(|crowd| {
            (0..3).all(|player| {
                crowd[player].state() == State::InLobby && crowd.names(player) == ["P0", "P1", "P2"]
            })
        });
        crowd.wait(1);
        crowd[0].quick_match().unwrap();
    }
}

#[test]
fn a_leader_who_stops_searching_brings_the_party_home() {
    let mut crowd = Crowd::new(7, 3, &of_size(6));
    crowd.gather(&[0, 1, 2]);
    let home = crowd[0].view().id;
    crowd[0].quick_match().unwrap();
    crowd.until(|crowd| crowd[2].view().id != home && crowd[2].view().members.len() == 3);
    assert_eq!(crowd[1].state(), State::Searching);
    crowd[2].leave();
    crowd.until(|crowd| crowd[0].view().listing.players == 2);
    crowd[0].leave();
    crowd.wait(2);
    assert_eq!(
        [0, 1, 2].map(|player| crowd.accounts[player].rooms()),
        [vec![home], vec![home], vec![]]
    );
    assert_eq!(crowd[1].state(), State::InLobby);
}

#[test]
fn a_match_starts_short_handed_after_a_wait_and_fills_later() {
    let mut crowd = Crowd::new(8, 4, &Settings::default());
    (0..3).for_each(|player| crowd[player].quick_match().unwrap());
    crowd.wait(9);
    assert_eq!(
        (crowd[0].state(), crowd[0].view().members.len()),
        (State::Searching, 3)
    );
    crowd.until(|crowd| (0..3).all(|player| crowd.is_connected(player)));
    crowd[3].quick_match().unwrap();
    crowd.until(everyone_plays);
    assert_eq!(matches(&mut crowd, 4..=8).len(), 1);
}

#[test]
fn a_lone_player_is_matched_into_a_lobby_that_someone_hosts() {
    let mut crowd = Crowd::new(9, 2, &Settings::default());
    crowd[1].quick_match().unwrap();
    crowd.wait(3);
    crowd[0].host().unwrap();
    crowd.until(|crowd| crowd[1].state() == State::InLobby);
    assert_eq!(crowd.names(1), ["P0", "P1"]);
    crowd.play(&[0, 1]);
}

#[test]
fn a_player_whose_game_has_frozen_is_replaced() {
    let mut crowd = Crowd::new(10, 5, &of_size(4));
    crowd[0].quick_match().unwrap();
    crowd.wait(2);
    crowd[4].quick_match().unwrap();
    crowd.until(|crowd| crowd[0].view().members.len() == 2);
    let frozen = crowd.lobbies.pop();
    (1..3).for_each(|player| crowd[player].quick_match().unwrap());
    crowd.wait(20);
    assert_eq!(
        (crowd[0].state(), crowd[0].view().members.len()),
        (State::Searching, 3)
    );
    drop(frozen);
    crowd[3].quick_match().unwrap();
    crowd.until(everyone_plays);
    matches(&mut crowd, 4..=4);
}
