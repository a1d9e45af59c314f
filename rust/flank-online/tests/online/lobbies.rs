//! Lobbies that players make and join themselves.

use flank_online::Reason;
use flank_online::lobby::{Event, Settings, State};
use flank_online::rooms::{Distance, Edit, Query, Request, Service, Visibility};
use flank_online::steam::Steam;

use crate::crowd::{Crowd, refused};

/// Runs a test under several orders of callbacks.
pub fn shuffled(count: usize, test: impl Fn(&mut Crowd)) {
    (0..12).for_each(|seed| {
        test(&mut Crowd::new(
            seed,
            count,
            &Settings {
                max_players: 4,
                ..Settings::default()
            },
        ))
    });
}

/// What holds on every service. It takes three players.
pub fn from_browser_to_match(crowd: &mut Crowd) {
    crowd[0].host().unwrap();
    crowd.until(|crowd| crowd[0].state() == State::InLobby);
    crowd[0].set_data("map", "yard").unwrap();
    crowd.wait(1);
    let found = crowd.browse(1, Query::default());
    assert_eq!(found.len(), 1);
    assert_eq!(
        (
            found[0].title.as_str(),
            found[0].players,
            found[0].data["map"].as_str()
        ),
        ("P0's lobby", 1, "yard")
    );

    crowd[1].set_member_data("kit", "medic").unwrap();
    crowd[1].join(&found[0].code).unwrap();
    crowd.until(|crowd| crowd.names(0) == ["P0", "P1"] && crowd.names(1) == ["P0", "P1"]);
    assert_eq!(crowd[0].view().members[1].data["kit"], "medic");
    assert_eq!(
        crowd[1]
            .view()
            .members
            .iter()
            .map(|member| member.team)
            .collect::<Vec<_>>(),
        [0, 1]
    );
    assert_eq!(refused(crowd[1].set_data("map", "mine")), Reason::NotOwner);
    assert_eq!(refused(crowd[1].start_match()), Reason::NotOwner);
    assert_eq!(refused(crowd[0].start_match()), Reason::NotReady);

    crowd[1].choose_team(0).unwrap();
    crowd[1].say("hello").unwrap();
    crowd.until(|crowd| {
        crowd[1].view().members[1].team == 0
            && (0..2).all(|player| crowd.chat(player) == ["P1: hello"])
    });

    crowd.play(&[0, 1]);
    let code = crowd.code(1);
    crowd[2].join(&code).unwrap();
    crowd.until(|crowd| crowd[2].view().listing.is_playing);
    assert_eq!(crowd[2].state(), State::InLobby);
    crowd[2].set_ready(true).unwrap();
    crowd.until(|crowd| crowd.is_connected(2));
    let ids: Vec<_> = (0..3)
        .map(|player| crowd[player].peer().unwrap().borrow().id())
        .collect();
    crowd.until(|crowd| {
        (0..3).all(|player| {
            crowd[player]
                .view()
                .members
                .iter()
                .map(|member| member.peer)
                .eq(ids.iter().copied())
        })
    });

    crowd[0].end_match();
    assert_eq!(crowd.problem(1).message, "the host ended the match");
    crowd.until(|crowd| {
        (0..3).all(|player| crowd[player].state() == State::InLobby && !crowd[player].is_ready())
    });
    crowd.wait(1);
    let heir = crowd[2].me();
    crowd[0].hand_over(heir).unwrap();
    crowd.until(|crowd| (0..3).all(|player| crowd[player].view().members[2].is_owner));
    assert_eq!(crowd[2].view().listing.data["map"], "yard");
    crowd.play(&[2, 0, 1]);
    assert_eq!(crowd[2].peer().unwrap().borrow().id(), 1);
}

#[test]
fn players_go_from_the_browser_to_a_match_and_back() {
    shuffled(3, from_browser_to_match);
}

#[test]
fn the_host_enters_its_own_lobby_once_and_never_dials_itself() {
    shuffled(2, |crowd| {
        crowd.gather(&[0, 1]);
        crowd.play(&[0, 1]);
        crowd.wait(3);
        let guest = crowd[0].view().members[1].clone();
        assert!(
            matches!(
                crowd.events[0][..],
                [Event::Entered, Event::MemberJoined(_), Event::MatchStarted]
            ),
            "{:?}",
            crowd.events[0]
        );
        assert_eq!(
            crowd[0]
                .peer()
                .unwrap()
                .borrow()
                .others()
                .collect::<Vec<_>>(),
            [(guest.peer, guest.id, None)]
        );
    });
}

#[test]
fn a_player_hosts_leaves_and_hosts_again() {
    shuffled(2, |crowd| {
        for _ in 0..3 {
            crowd.gather(&[0, 1]);
            crowd.play(&[0, 1]);
            crowd[0].leave();
            crowd[1].leave();
        }
        crowd.wait(1);
        assert!(
            crowd
                .accounts
                .iter()
                .all(|account| account.rooms().is_empty())
        );
    });
}

#[test]
fn leaving_before_the_answer_leaves_no_lobby_behind() {
    shuffled(2, |crowd| {
        crowd.gather(&[1]);
        let code = crowd.code(1);
        crowd[0].host().unwrap();
        crowd[0].leave();
        crowd.wait(1);
        crowd[0].join(&code).unwrap();
        crowd[0].leave();
        crowd.wait(1);
        assert_eq!(
            (
                crowd.accounts[0].rooms(),
                crowd[0].state(),
                &crowd.events[0]
            ),
            (vec![], State::Idle, &vec![])
        );
        crowd[0].join(&code).unwrap();
        crowd[0].leave();
        crowd[0].join(&code).unwrap();
        crowd.wait(2);
        assert_eq!(crowd.names(0), ["P1", "P0"]);
    });
}

#[test]
fn the_lobby_outlives_an_owner_who_quits_or_crashes() {
    shuffled(4, |crowd| {
        crowd.gather(&[0, 1, 2, 3]);
        crowd[0].leave();
        crowd.until(|crowd| (1..4).all(|player| crowd.names(player) == ["P1", "P2", "P3"]));
        assert!(
            crowd.events[3]
                .iter()
                .any(|event| matches!(event, Event::OwnerChanged(heir) if heir.name == "P1"))
        );
        crowd.play(&[1, 2, 3]);
        crowd.accounts[1].set_cut_off(true);
        assert_eq!(crowd.problem(3).reason, Reason::TimedOut);
        crowd.until(|crowd| {
            crowd[1].view().id == 0
                && crowd.names(3) == ["P2", "P3"]
                && !crowd[3].view().listing.is_playing
        });
        crowd.play(&[2, 3]);
    });
}

/// It takes six players, and lobbies of four.
pub fn refusals(crowd: &mut Crowd) {
    crowd.gather(&[0, 1, 2]);
    let code = crowd.code(0);
    crowd[5].settings.version = "2.0".into();
    assert!(!crowd.browse(5, Query::default())[0].is_compatible);
    crowd[5].join(&code).unwrap();
    assert_eq!(
        crowd.problem(5).message,
        r#"the lobby has version "", and you have "2.0""#
    );
    crowd.wait(1);

    crowd[3].join(&code).unwrap();
    crowd[4].join(&code).unwrap();
    crowd.until(|crowd| (3..5).all(|player| crowd[player].state() != State::Joining));
    let (winner, loser) = if crowd[3].state() == State::InLobby {
        (3, 4)
    } else {
        (4, 3)
    };
    assert_eq!(crowd.problem(loser).reason, Reason::Full);
    assert_eq!(crowd.browse(loser, Query::default()), []);
    assert_eq!(refused(crowd[winner].choose_team(0)), Reason::Full);

    let id = crowd[winner].me();
    crowd[0].kick(id).unwrap();
    assert_eq!(crowd.problem(winner).reason, Reason::Kicked);
    crowd[winner].join(&code).unwrap();
    assert_eq!(crowd.problem(winner).reason, Reason::Kicked);
    assert_eq!(crowd.names(1), ["P0", "P1", "P2"]);
}

#[test]
fn a_wrong_version_a_full_lobby_and_a_kick_each_say_why() {
    shuffled(6, refusals);
}

#[test]
fn a_rejected_ticket_keeps_a_member_out_of_the_match() {
    shuffled(3, |crowd| {
        crowd.gather(&[0, 1]);
        crowd.play(&[0, 1]);
        crowd.accounts[2].profile(|profile| profile.is_banned = true);
        let code = crowd.code(0);
        crowd[2].join(&code).unwrap();
        crowd.until(|crowd| crowd[2].state() == State::InLobby);
        crowd[2].set_ready(true).unwrap();
        assert_eq!(crowd.problem(2).reason, Reason::Ticket);
        assert_eq!(crowd[0].peer().unwrap().borrow().others().count(), 1);
    });
}

#[test]
fn only_members_get_into_the_match_and_a_kick_removes_them_from_it() {
    shuffled(2, |crowd| {
        crowd.gather(&[0, 1]);
        crowd.play(&[0, 1]);
        let mut stranger = Steam::new(crowd.accounts[0].add_player("Stranger"))
            .unwrap()
            .rooms()
            .unwrap()
            .dial(0, crowd[0].me(), &[])
            .unwrap();
        while stranger.ending().is_none() {
            crowd.step();
            assert_eq!(stranger.poll(crowd.now), []);
        }
        assert_eq!(stranger.ending().unwrap().reason, Reason::NotAllowed);
        let id = crowd[1].me();
        crowd[0].kick(id).unwrap();
        assert_eq!(
            [crowd.problem(1).reason, crowd.problem(1).reason],
            [Reason::Kicked; 2]
        );
        assert_eq!(crowd[0].peer().unwrap().borrow().others().count(), 0);
    });
}

#[test]
fn a_match_without_late_join_is_shut() {
    let mut crowd = Crowd::new(
        1,
        3,
        &Settings {
            allows_late_join: false,
            ..Settings::default()
        },
    );
    crowd.gather(&[0, 1]);
    crowd.play(&[0, 1]);
    let code = crowd.code(0);
    assert_eq!(crowd.browse(2, Query::default()), []);
    crowd[2].join(&code).unwrap();
    assert_eq!(crowd.problem(2).reason, Reason::NotAllowed);
}

#[test]
fn a_search_filters_by_data_mode_distance_and_visibility() {
    let mut crowd = Crowd::new(
        2,
        7,
        &Settings {
            mode: "duel".into(),
            ..Settings::default()
        },
    );
    crowd[3].settings.mode = "race".into();
    crowd[4].settings.visibility = Visibility::Friends;
    crowd[5].settings.game = "another".into();
    crowd.accounts[2].profile(|profile| profile.region = 3);
    for player in 0..6 {
        crowd.gather(&[player]);
        crowd[player]
            .set_data("level", &(player * 10).to_string())
            .unwrap();
    }
    crowd.wait(1);
    let titles = |crowd: &mut Crowd, filters| {
        let mut titles: Vec<_> = crowd
            .browse(6, filters)
            .into_iter()
            .map(|listing| listing.title[..2].to_string())
            .collect();
        titles.sort();
        titles
    };
    assert_eq!(titles(&mut crowd, Query::default()), ["P0", "P1", "P2"]);
    assert_eq!(
        titles(
            &mut crowd,
            Query {
                equal: vec![("level".into(), "10".into())],
                ..Query::default()
            }
        ),
        ["P1"]
    );
    assert_eq!(
        titles(
            &mut crowd,
            Query {
                between: vec![("level".into(), 5, 99)],
                ..Query::default()
            }
        ),
        ["P1", "P2"]
    );
    crowd[6].settings.max_distance = Distance::Near;
    crowd[4].present(Visibility::Public, "Up to you").unwrap();
    crowd.wait(1);
    assert_eq!(titles(&mut crowd, Query::default()), ["P0", "P1", "Up"]);
}

#[test]
fn calls_that_fail_are_reported_and_writes_that_fail_are_repeated() {
    shuffled(2, |crowd| {
        let fail = |crowd: &Crowd, rate| {
            crowd.accounts[0].conditions(|conditions| conditions.failure_rate = rate)
        };
        fail(crowd, 1.0);
        crowd[0].host().unwrap();
        assert_eq!(
            (crowd.problem(0).reason, crowd[0].state()),
            (Reason::Steam, State::Idle)
        );
        crowd[0].quick_match().unwrap();
        assert_eq!(
            (crowd.problem(0).reason, crowd[0].state()),
            (Reason::Steam, State::Idle)
        );
        fail(crowd, 0.0);
        crowd.gather(&[0, 1]);
        fail(crowd, 0.5);
        crowd[0].set_data("map", "pass").unwrap();
        crowd.play(&[0, 1]);
        assert_eq!(crowd[1].view().listing.data["map"], "pass");
    });
}

#[test]
fn hostile_names_data_and_chat_are_harmless() {
    shuffled(2, |crowd| {
        crowd.accounts[1]
            .profile(|profile| profile.name = format!("[b]a\0b\n\u{202e}{}", "é".repeat(500)));
        crowd[0].settings.title = format!("x\0{}", "y".repeat(9000));
        crowd.gather(&[0, 1]);
        assert_eq!(crowd.names(0)[1], format!("[b]ab{}", "é".repeat(29)));
        assert_eq!(
            crowd[1].view().listing.title,
            format!("x{}", "y".repeat(63))
        );
        for (key, value) in [
            ("a\0", "b"),
            ("a", "b\0"),
            ("", "b"),
            (&"k".repeat(255), "b"),
            ("a", &"v".repeat(8192)),
            ("flank.plan", "b"),
            ("Map", "b"),
        ] {
            assert_eq!(refused(crowd[0].set_data(key, value)), Reason::Invalid);
            assert_eq!(
                refused(crowd[0].set_member_data(key, value)),
                Reason::Invalid
            );
        }
        crowd[0]
            .set_data(&"k".repeat(254), &"v".repeat(6000))
            .unwrap();
        crowd[1]
            .say(&format!("\0hi\r\n{}", "!".repeat(9000)))
            .unwrap();
        crowd.wait(1);
        assert!(crowd.chat(0)[0].ends_with(&format!(": hi{}", "!".repeat(510))));
        assert_eq!(
            crowd[1]
                .view()
                .listing
                .data
                .values()
                .map(String::len)
                .sum::<usize>(),
            6000
        );
        assert_eq!((0..20).filter(|_| crowd[1].say("again").is_ok()).count(), 5);
    });
}

#[test]
fn someone_who_runs_no_lobby_gets_no_seat_and_is_not_heard() {
    let mut crowd = Crowd::new(3, 2, &Settings::default());
    crowd.gather(&[0, 1]);
    let mut intruder = Steam::new(crowd.accounts[0].add_player("Intruder"))
        .unwrap()
        .rooms()
        .unwrap();
    let room = intruder.room_of(&crowd.code(0)).unwrap();
    intruder.ask(Request::Join(room)).unwrap();
    crowd.wait(1);
    intruder
        .ask(Request::Edit(room, Edit::Card("//// not a card".into())))
        .unwrap();
    intruder
        .ask(Request::Edit(room, Edit::Say("buy gold".into())))
        .unwrap();
    crowd.play(&[0, 1]);
    assert_eq!((crowd.names(1), crowd.chat(1)), (vec!["P0", "P1"], vec![]));
}

#[test]
fn a_guest_who_is_ready_at_once_waits_for_the_next_match() {
    shuffled(2, |crowd| {
        crowd.gather(&[0, 1]);
        crowd.play(&[0, 1]);
        crowd[0].end_match();
        crowd.until(|crowd| crowd[1].peer().is_none());
        crowd.events[1].clear();
        crowd[1].set_ready(true).unwrap();
        crowd.wait(5);
        assert!(
            crowd[1].is_ready() && crowd.events[1].is_empty(),
            "{:?}",
            crowd.events[1]
        );
        assert_eq!(crowd[0].start_match(), Ok(()));
    });
}
