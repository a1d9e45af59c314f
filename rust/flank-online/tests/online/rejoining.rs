//! A short loss of Steam's servers, in which a match's connections stay up.

use flank_online::Reason;
use flank_online::lobby::{Event, Settings, State};

use crate::crowd::Crowd;

/// Three players in a match that is full and takes no latecomers, and a fourth outside.
fn in_a_match(test: impl Fn(&mut Crowd)) {
    let settings = Settings {
        max_players: 3,
        allows_late_join: false,
        ..Settings::default()
    };
    for seed in 0..12 {
        let mut crowd = Crowd::new(seed, 4, &settings);
        crowd.gather(&[0, 1, 2]);
        crowd.play(&[0, 1, 2]);
        crowd.wait(2);
        crowd.events.iter_mut().for_each(Vec::clear);
        test(&mut crowd);
    }
}

fn lose_steam(crowd: &mut Crowd, players: &[usize], seconds: u64) {
    players
        .iter()
        .for_each(|player| crowd.accounts[*player].set_offline(true));
    crowd.wait(seconds);
    players
        .iter()
        .for_each(|player| crowd.accounts[*player].set_offline(false));
    crowd.wait(20);
}

/// The match has gone on, and all three can play another in the same lobby.
#[track_caller]
fn assert_unharmed(crowd: &mut Crowd) {
    for player in 0..3 {
        assert!(crowd.is_connected(player), "{:?}", crowd.events[player]);
        assert_eq!(crowd.accounts[player].rooms(), [crowd[0].view().id]);
        assert_eq!(crowd.names(player), ["P0", "P1", "P2"]);
        let view = crowd[player].view();
        assert!(view.listing.is_playing && view.members[0].is_owner);
        let is_harmless = |event: &Event| matches!(event, Event::OwnerChanged(_));
        assert!(
            crowd.events[player].iter().all(is_harmless),
            "{:?}",
            crowd.events[player]
        );
    }
    crowd[0].end_match();
    crowd.until(|crowd| (0..3).all(|player| crowd[player].state() == State::InLobby));
    crowd.play(&[0, 1, 2]);
}

#[test]
fn a_guest_gets_their_seat_back() {
    in_a_match(|crowd| {
        lose_steam(crowd, &[1], 10);
        assert_unharmed(crowd);
    });
}

#[test]
fn the_host_gets_their_lobby_back() {
    in_a_match(|crowd| {
        lose_steam(crowd, &[0], 10);
        assert_unharmed(crowd);
    });
}

#[test]
fn the_host_and_a_guest_who_lose_steam_together_both_come_back() {
    in_a_match(|crowd| {
        lose_steam(crowd, &[0, 1], 10);
        assert_unharmed(crowd);
    });
}

#[test]
fn a_stranger_cannot_take_a_seat_that_is_held() {
    in_a_match(|crowd| {
        crowd.accounts[1].set_offline(true);
        crowd.wait(2);
        let code = crowd.code(0);
        crowd[3].join(&code).unwrap();
        assert_eq!(crowd.problem(3).reason, Reason::Full);
        lose_steam(crowd, &[1], 2);
        assert_unharmed(crowd);
    });
}

#[test]
fn the_seat_of_a_guest_who_has_left_the_match_too_is_freed() {
    in_a_match(|crowd| {
        crowd[1].leave();
        crowd.accounts[2].set_cut_off(true);
        crowd.wait(3);
        assert_eq!(crowd.names(0), ["P0"]);
    });
}

#[test]
fn after_a_long_loss_the_player_is_told_and_plays_on() {
    in_a_match(|crowd| {
        lose_steam(crowd, &[1], 90);
        assert!(matches!(&crowd.events[1][..], [Event::Left(why)] if why.reason == Reason::Gone));
        assert!(crowd.is_connected(1));
    });
}

#[test]
fn a_member_of_a_waiting_lobby_comes_back_with_their_data() {
    crate::lobbies::shuffled(2, |crowd| {
        crowd[1].set_member_data("kit", "medic").unwrap();
        crowd.gather(&[0, 1]);
        lose_steam(crowd, &[1], 10);
        assert_eq!(crowd.names(0), ["P0", "P1"]);
        assert_eq!(crowd[0].view().members[1].data["kit"], "medic");
        crowd.play(&[0, 1]);
    });
}

#[test]
fn a_party_is_still_together_after_one_of_it_has_lost_steam_in_a_match() {
    for lost in 0..2 {
        let settings = Settings {
            max_players: 4,
            min_players: 4,
            allows_late_join: false,
            ..Settings::default()
        };
        let mut crowd = Crowd::new(1, 4, &settings);
        crowd.gather(&[0, 1]);
        let home = crowd[0].view().id;
        [0, 2, 3]
            .into_iter()
            .for_each(|player| crowd[player].quick_match().unwrap());
        crowd.until(|crowd| (0..4).all(|player| crowd.is_connected(player)));
        crowd.wait(2);
        lose_steam(&mut crowd, &[lost], 10);
        assert!((0..4).all(|player| crowd.is_connected(player) && crowd.names(player).len() == 4));
        (0..2).for_each(|player| crowd[player].leave());
        crowd.wait(3);
        for player in 0..2 {
            assert_eq!(
                (crowd[player].view().id, crowd.names(player).len()),
                (home, 2)
            );
        }
    }
}
