//! The same lobbies over real sockets, on loopback.

use std::net::UdpSocket;

use flank_online::Reason;
use flank_online::lobby::{Settings, State};
use flank_online::rooms::{Query, Visibility};

use crate::crowd::{Crowd, refused};
use crate::lobbies;

fn of_four() -> Settings {
    Settings {
        max_players: 4,
        ..Settings::default()
    }
}

#[test]
fn players_go_from_the_browser_to_a_match_and_back() {
    lobbies::from_browser_to_match(&mut Crowd::on_lan(25_100, 3, &of_four()));
}

#[test]
fn a_wrong_version_a_full_lobby_and_a_kick_each_say_why() {
    lobbies::refusals(&mut Crowd::on_lan(25_110, 6, &of_four()));
}

#[test]
fn a_party_and_two_others_meet_in_a_quick_match() {
    let mut crowd = Crowd::on_lan(25_120, 4, &of_four());
    crowd.gather(&[0, 1]);
    for player in [0, 2, 3] {
        crowd[player].quick_match().unwrap();
    }
    crowd.until(|crowd| (0..4).all(|player| crowd.is_connected(player)));
    assert_eq!(crowd[3].view().members.len(), 4);
}

#[test]
fn a_private_lobby_is_joined_by_its_code_and_ends_with_its_maker() {
    let mut crowd = Crowd::on_lan(
        25_130,
        3,
        &Settings {
            visibility: Visibility::Private,
            ..of_four()
        },
    );
    for _ in 0..10 {
        crowd.gather(&[0, 1]);
        crowd[0].leave();
        assert_eq!(
            (crowd.problem(1).reason, crowd[1].state()),
            (Reason::Gone, State::Idle)
        );
    }
    crowd.gather(&[0]);
    assert_eq!(crowd.browse(2, Query::default()), []);
    assert_eq!(refused(crowd[0].invite(None)), Reason::NotAllowed);
    assert_eq!(
        refused(crowd[2].join("109775241000000001")),
        Reason::Invalid
    );
}

#[test]
fn nothing_is_sent_before_a_search_and_rubbish_answers_are_ignored() {
    let listener = UdpSocket::bind("127.0.0.1:25140").unwrap();
    listener.set_nonblocking(true).unwrap();
    let (mut crowd, mut call) = (Crowd::on_lan(25_140, 2, &of_four()), [0; 2000]);
    crowd.gather(&[0]);
    crowd[0].set_data("long", &"v".repeat(5000)).unwrap();
    crowd[0].set_data("short", "v").unwrap();
    crowd.wait(1);
    assert!(listener.recv_from(&mut call).is_err());

    listener.set_nonblocking(false).unwrap();
    let answerer = std::thread::spawn(move || {
        let (length, caller) = listener.recv_from(&mut call).unwrap();
        for answer in [
            &b""[..],
            b"FLANK!1",
            b"FLANK!1\xff\xff\xff\xff\xff",
            &[0xff; 1400],
        ] {
            listener.send_to(answer, caller).unwrap();
        }
        length
    });
    let found = crowd.browse(1, Query::default());
    assert_eq!(answerer.join().unwrap(), 1200);
    assert_eq!(
        found
            .iter()
            .flat_map(|listing| listing.data.keys())
            .collect::<Vec<_>>(),
        ["short"]
    );
}
