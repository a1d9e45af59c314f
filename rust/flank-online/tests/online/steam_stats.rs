//! Leaderboards and rich presence, over the fake Steam.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use flank_online::Reason;
use flank_online::steam::fake::FakeSteam;
use flank_online::steam::{Call, Notice, PRESENCE_KEYS, Row, Rows, STATUS_TOKEN, Steam};

use crate::crowd::refused;

const FRAME: Duration = Duration::from_millis(25);

struct Session {
    account: FakeSteam,
    steam: Steam,
    now: Duration,
}

impl Session {
    fn new() -> Self {
        let account = FakeSteam::new(1, "Me");
        Self {
            steam: Steam::new(account.clone()).unwrap(),
            account,
            now: Duration::ZERO,
        }
    }

    fn wait(&mut self, seconds: u64) -> Vec<Notice> {
        let (end, mut notices) = (self.now + Duration::from_secs(seconds), Vec::new());
        while self.now < end {
            self.now += FRAME;
            notices.extend(self.steam.notices(self.now));
        }
        notices
    }

    fn upload(&self, board: &str, score: i32, is_less_better: bool) {
        let call = Call::Score(board.into(), score, is_less_better);
        self.steam.call(call).unwrap();
    }

    fn add_stranger(&mut self, name: &str, score: i32) {
        let account = self.account.add_player(name);
        account.profile(|profile| profile.is_stranger = true);
        let steam = Steam::new(account).unwrap();
        steam
            .call(Call::Score("laps".into(), score, false))
            .unwrap();
        self.wait(1);
    }

    fn fetch(&mut self, board: &str, rows: Rows) -> Vec<(String, i32)> {
        self.steam
            .call(Call::Leaderboard(board.into(), rows, 10))
            .unwrap();
        rows_in(self.wait(10))
    }

    fn set_presence(&self, key: &str, value: &str) {
        self.steam
            .call(Call::Presence(key.into(), value.into()))
            .unwrap();
    }
}

fn rows_in(notices: Vec<Notice>) -> Vec<(String, i32)> {
    let [Notice::Rows(_, Ok(rows))] = &notices[..] else {
        panic!("{notices:?}");
    };
    let pair = |row: &Row| (row.person.name.clone(), row.score);
    rows.iter().map(pair).collect()
}

fn successes(notices: &[Notice]) -> usize {
    let is_success = |notice: &&Notice| matches!(notice, Notice::Scored(_, Ok(1)));
    notices.iter().filter(is_success).count()
}

#[test]
fn a_leaderboard_has_the_names_of_strangers() {
    let mut session = Session::new();
    session.add_stranger("Ada", 30);
    session.add_stranger("Bo", 20);
    assert_eq!(
        session.fetch("laps", Rows::Top),
        [("Ada".into(), 30), ("Bo".into(), 20)]
    );
    assert_eq!(session.fetch("laps", Rows::Friends), []);
}

#[test]
fn a_leaderboard_arrives_even_if_a_name_never_does() {
    let mut session = Session::new();
    session.add_stranger("Ada", 30);
    let call = Call::Leaderboard("laps".into(), Rows::Top, 10);
    session.steam.call(call).unwrap();
    session.account.set_offline(true);
    assert_eq!(rows_in(session.wait(10)), [(String::new(), 30)]);
}

#[test]
fn scores_for_several_leaderboards_in_one_frame_all_arrive() {
    let mut session = Session::new();
    let boards = ["laps", "kills", "gold"];
    boards
        .iter()
        .for_each(|board| session.upload(board, 7, false));
    assert_eq!(successes(&session.wait(5)), 3);
    for board in boards {
        assert_eq!(session.fetch(board, Rows::Top), [("Me".into(), 7)]);
    }
}

#[test]
fn the_best_of_more_scores_than_steam_takes_arrives_and_each_is_answered() {
    for (is_less_better, sign) in [(false, 1), (true, -1)] {
        let (mut session, mut notices) = (Session::new(), Vec::new());
        for round in 0..30 {
            session.upload(
                "laps",
                sign * if round == 20 { 99 } else { round },
                is_less_better,
            );
            notices.extend(session.wait(5));
        }
        assert_eq!(successes(&notices), 10);
        notices.extend(session.wait(600));
        assert_eq!(successes(&notices), 30);
        assert_eq!(session.fetch("laps", Rows::Top), [("Me".into(), sign * 99)]);
    }
}

#[test]
fn a_score_that_fails_is_reported_and_holds_up_no_other() {
    let mut session = Session::new();
    session
        .account
        .conditions(|conditions| conditions.failure_rate = 1.0);
    session.upload("laps", 1, false);
    assert!(matches!(session.wait(1)[..], [Notice::Scored(_, Err(_))]));
    session
        .account
        .conditions(|conditions| conditions.failure_rate = 0.0);
    session.upload("laps", 2, false);
    assert_eq!(successes(&session.wait(1)), 1);
}

#[test]
fn scores_that_wait_together_keep_the_best_by_the_leaderboards_own_order() {
    let mut session = Session::new();
    session.upload("laps", 50, true);
    session.wait(1);
    [40, 30, 20, 35]
        .into_iter()
        .for_each(|score| session.upload("laps", score, false));
    session.wait(5);
    assert_eq!(session.fetch("laps", Rows::Top), [("Me".into(), 20)]);
}

#[test]
fn a_score_that_waits_when_the_game_quits_arrives_in_the_next_run() {
    let (mut session, file) = (Session::new(), Rc::new(RefCell::new(Vec::new())));
    let disk = file.clone();
    session
        .steam
        .keep_scores(&[], move |bytes| *disk.borrow_mut() = bytes.into());
    for score in 1..=11 {
        session.upload("laps", score, false);
        session.wait(1);
    }
    assert_eq!(session.steam.waiting_scores(), 1);
    session.steam = Steam::new(session.account.clone()).unwrap();
    session.steam.keep_scores(&file.take(), |_| {});
    // Steam still counts the uploads of the last run, so the first try fails.
    assert_eq!(session.fetch("laps", Rows::Top), [("Me".into(), 10)]);
    assert!(session.wait(600).is_empty());
    assert_eq!(session.fetch("laps", Rows::Top), [("Me".into(), 11)]);
}

#[test]
fn the_friends_list_shows_the_status_unless_the_game_names_its_own_token() {
    let session = Session::new();
    for (key, value, shown) in [
        ("status", "In the yard", "In the yard"),
        ("steam_display", "#Boss", "#Boss"),
        ("status", "At the docks", "#Boss"),
        ("steam_display", "", "At the docks"),
        ("status", "", ""),
    ] {
        session.set_presence(key, value);
        assert_eq!(session.account.friends_list_text(), shown);
    }
    assert_eq!(session.account.presence("steam_display"), "");
    let tokens = include_str!("../../../../addons/flank_steam/rich_presence.vdf");
    assert!(tokens.contains(&format!("\"{STATUS_TOKEN}\" \"%status%\"")));
}

#[test]
fn plain_text_is_refused_where_steam_needs_a_token() {
    let call = Call::Presence("steam_display".into(), "In the yard".into());
    assert_eq!(refused(Session::new().steam.call(call)), Reason::Invalid);
}

#[test]
fn a_game_can_use_every_key_of_rich_presence() {
    let session = Session::new();
    session.set_presence("status", "In the yard");
    (1..PRESENCE_KEYS).for_each(|key| session.set_presence(&key.to_string(), "set"));
    session.set_presence("1", "");
    assert_eq!(session.account.friends_list_text(), "In the yard");
}
