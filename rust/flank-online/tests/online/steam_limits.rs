//! Lobbies keep Steam's limits on writes and on joins.

use flank_online::Reason;
use flank_online::lobby::{Settings, State};
use flank_online::rooms::{Edit, Request, Service, Visibility};
use flank_online::steam::Steam;

use crate::crowd::{Crowd, refused};
use crate::lobbies::shuffled;

fn value(crowd: &Crowd, player: usize, key: &str) -> Option<String> {
    crowd[player].view().listing.data.get(key).cloned()
}

/// The most that the owner can store under a key.
fn fill(crowd: &mut Crowd, key: &str) -> String {
    let values = (1..8192).rev().map(|length| "v".repeat(length));
    values
        .into_iter()
        .find(|value| crowd[0].set_data(key, value).is_ok())
        .unwrap()
}

#[test]
fn what_the_owner_wrote_just_before_a_handover_reaches_the_heir() {
    shuffled(3, |crowd| {
        crowd.gather(&[0, 1, 2]);
        let (heir, kicked) = (crowd[1].me(), crowd[2].me());
        crowd[0].set_data("map", "yard").unwrap();
        crowd[0].kick(kicked).unwrap();
        crowd[0].hand_over(heir).unwrap();
        crowd.wait(3);
        assert!(crowd[1].view().members[1].is_owner);
        assert_eq!(value(crowd, 1, "map").as_deref(), Some("yard"));
        assert_eq!(crowd.names(1), ["P0", "P1"]);
    });
}

#[test]
fn an_owner_who_leaves_right_after_a_handover_leaves_it_to_the_heir() {
    shuffled(3, |crowd| {
        crowd.gather(&[0, 1, 2]);
        let heir = crowd[2].me();
        crowd[0].hand_over(heir).unwrap();
        crowd[0].leave();
        crowd.wait(2);
        assert!(crowd[1].view().member(heir).unwrap().is_owner);
    });
}

#[test]
fn a_lobby_is_not_handed_to_a_frozen_game() {
    let mut crowd = Crowd::new(1, 2, &Settings::default());
    crowd.gather(&[0, 1]);
    let frozen = crowd.lobbies.pop().unwrap();
    crowd[0].hand_over(frozen.me()).unwrap();
    assert_eq!(crowd.problem(0).reason, Reason::Unreachable);
    assert_eq!(crowd[0].set_data("map", "yard"), Ok(()));
}

#[test]
fn a_game_that_writes_in_every_frame_is_still_heard() {
    shuffled(2, |crowd| {
        crowd.gather(&[0, 1]);
        crowd[1].set_ready(true).unwrap();
        for frame in 0..80 {
            crowd[0].set_data("clock", &frame.to_string()).unwrap();
            crowd[1]
                .set_member_data("ping", &frame.to_string())
                .unwrap();
            crowd.step();
        }
        assert!(value(crowd, 1, "clock").is_some() && crowd[0].view().members[1].is_ready);
        crowd.wait(1);
        assert_eq!(value(crowd, 1, "clock").as_deref(), Some("79"));
    });
}

#[test]
fn data_is_refused_before_it_can_crowd_out_the_seats() {
    let settings = Settings {
        max_players: 32,
        version: "9".repeat(100),
        mode: "m".repeat(64),
        game: "g".repeat(64),
        title: "t".repeat(64),
        ..Settings::default()
    };
    let mut crowd = Crowd::new(1, 32, &settings);
    crowd.gather(&[0]);
    let long = fill(&mut crowd, "z");
    assert_eq!(refused(crowd[0].set_data("more", "v")), Reason::Invalid);
    let code = crowd.code(0);
    (1..32).for_each(|player| crowd[player].join(&code).unwrap());
    crowd.wait(3);
    assert_eq!(crowd.names(31).len(), 32);
    crowd.play(&Vec::from_iter(0..32));
    assert_eq!(value(&crowd, 31, "z"), Some(long.clone()));

    // The bytes move from one key to another, which comes earlier in the alphabet.
    crowd[0].set_data("z", "v").unwrap();
    let moved = fill(&mut crowd, "a");
    crowd.wait(1);
    assert_eq!(value(&crowd, 31, "a"), Some(moved));
    assert!(long.len() > 5000, "{}", long.len());
}

#[test]
fn a_follower_who_cannot_get_in_gives_up_and_says_why() {
    let mut crowd = Crowd::new(1, 2, &Settings::default());
    crowd.gather(&[0, 1]);
    crowd[1].settings.version = "changed meanwhile".into();
    crowd[0].quick_match().unwrap();
    crowd.wait(120);
    let joins = crowd.accounts[1].join_count();
    assert!(joins < 10, "{joins} joins");
    assert_eq!(crowd.problem(1).reason, Reason::Version);
    crowd.wait(600);
    assert_eq!(crowd.accounts[1].join_count(), joins);
}

/// Public lobbies that have a seat, and turn out to be of no use.
fn broken_lobbies(count: usize) -> (Crowd, Vec<impl Service>) {
    let mut crowd = Crowd::new(1, 2, &Settings::default());
    let open = |number| {
        let account = crowd.accounts[0].add_player("Owner");
        let mut owner = Steam::new(account.clone()).unwrap().rooms().unwrap();
        let door = flank_online::rooms::Door {
            visibility: Visibility::Public,
            limit: 8,
            is_shut: false,
        };
        owner.ask(Request::Create(number as u32, door)).unwrap();
        (account, owner)
    };
    let mut owners: Vec<_> = (0..count).map(open).collect();
    crowd.gather(&[1]);
    let model = crowd.accounts[1].rooms()[0];
    let mut reader = Steam::new(crowd.accounts[1].clone())
        .unwrap()
        .rooms()
        .unwrap();
    crowd.wait(1);
    let mut data = reader.read(model).unwrap().data;
    data.insert("flank.plan".into(), "not a plan".into());
    crowd[1].leave();
    for (account, owner) in &mut owners {
        for (key, value) in data.clone() {
            let edit = Edit::Data(key, value);
            owner.ask(Request::Edit(account.rooms()[0], edit)).unwrap();
        }
    }
    crowd.wait(1);
    (crowd, owners.into_iter().map(|(_, owner)| owner).collect())
}

#[test]
fn quick_match_stops_trying_a_lobby_that_always_turns_it_away() {
    let (mut crowd, _owners) = broken_lobbies(1);
    crowd[0].quick_match().unwrap();
    crowd.wait(600);
    let joins = crowd.accounts[0].join_count();
    assert!((1..=5).contains(&joins), "{joins} joins");
    assert_eq!(crowd[0].state(), State::Searching);
}

#[test]
fn quick_match_leaves_the_player_enough_joins_for_an_invitation() {
    let (mut crowd, _owners) = broken_lobbies(40);
    crowd[0].quick_match().unwrap();
    crowd.wait(40);
    assert_eq!(crowd[0].state(), State::Searching);
    crowd[0].leave();
    crowd.gather(&[1, 0]);
}
