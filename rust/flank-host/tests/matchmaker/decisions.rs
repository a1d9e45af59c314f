//! Bookings, results, ratings, parties and the database.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use flank_host::matchmaker::{Config, Matchmaker, Refusal};
use flank_host::protocol::Attendance::{self, *};
use flank_host::protocol::{Booking, Heartbeat, Mode, PlayerId, Report, Ticket};
use flank_host::signed::{self, Signer};
use serde_json::{Value, json};
use tempfile::TempDir;

const CODE: &str = include_str!("../../../../tests/formats/join_code_v1.txt");
const START: Duration = Duration::from_secs(1_800_000_000);

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/formats/v1")
        .join(name)
}

fn open(folder: &Path, now: Duration) -> anyhow::Result<Matchmaker> {
    fs::write(folder.join("m.toml"), "max_players = 30")?;
    Matchmaker::open(&Config::read(Some(&folder.join("m.toml")))?, now)
}

fn word<T: std::fmt::Debug>(outcome: Result<T, Refusal>) -> &'static str {
    outcome.unwrap_err().error
}

/// A matchmaker, and a server that has registered.
struct Scene {
    matchmaker: Matchmaker,
    folder: TempDir,
    now: Duration,
    server: Signer,
    beat: Heartbeat,
}

impl Scene {
    fn new(team_size: usize, players: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let beat = Heartbeat {
            run: 7,
            join_code: CODE.trim().into(),
            region: "east".into(),
            level: "docks".into(),
            modes: vec![Mode {
                name: "duel".into(),
                teams: 2,
                team_size,
                fills_with_bots: true,
            }],
            free: 4,
            ..Heartbeat::default()
        };
        let matchmaker = open(folder.path(), START).unwrap();
        let mut scene = Self {
            matchmaker,
            folder,
            now: START,
            server: Signer::new("server").unwrap(),
            beat,
        };
        (1..=players).for_each(|id| {
            assert_eq!(
                scene.matchmaker.register(&format!("P{id}")).unwrap()["id"],
                id
            )
        });
        scene.beat();
        scene
    }

    fn beat(&mut self) -> Vec<Booking> {
        self.matchmaker
            .heartbeat(self.server.sign(&self.beat).as_bytes(), self.now)
            .unwrap()
            .bookings
    }

    fn pass(&mut self, seconds: u64) {
        self.now += Duration::from_secs(seconds);
        self.matchmaker.tick(self.now).unwrap();
    }

    fn state(&mut self, player: PlayerId) -> Value {
        self.matchmaker.state(player, self.now)["state"].clone()
    }

    fn queue(&mut self, player: PlayerId) -> Result<Value, Refusal> {
        self.matchmaker.enqueue(player, "duel", "east", self.now)
    }

    /// Queues some players until the server has opened their match.
    fn book(&mut self, players: &[PlayerId]) -> Booking {
        players
            .iter()
            .for_each(|player| _ = self.queue(*player).unwrap());
        for _ in 0..60 {
            self.pass(1);
            players
                .iter()
                .for_each(|player| assert_eq!(self.state(*player), "waiting"));
            if let Some(booking) = self.beat().pop() {
                self.beat.matches.push(booking.id);
                assert_eq!(self.beat(), []);
                return booking;
            }
        }
        panic!("no match formed");
    }

    fn deliver(&mut self, report: &Report) -> Result<Value, Refusal> {
        self.matchmaker
            .report(self.server.sign(report).as_bytes(), self.now)
    }

    fn restart(&mut self) {
        // The old matchmaker has to let go of the database first.
        let elsewhere = tempfile::tempdir().unwrap();
        self.matchmaker = open(elsewhere.path(), self.now).unwrap();
        self.matchmaker = open(self.folder.path(), self.now).unwrap();
    }

    /// The rating, if there is one, and the trust.
    fn standing(&self, player: PlayerId) -> (Option<i64>, i64) {
        let profile = self.matchmaker.profile(player).unwrap();
        (
            profile["ratings"]["duel"]["rating"].as_i64(),
            profile["trust"].as_i64().unwrap(),
        )
    }
}

/// Player 1's team has won. Everyone has stayed, but for the exceptions.
fn won(booking: &Booking, exceptions: &[(PlayerId, Attendance)]) -> Report {
    let winner = booking
        .places
        .iter()
        .find(|place| place.player == 1)
        .unwrap()
        .team;
    let attendance = |player| {
        *exceptions
            .iter()
            .find(|one| one.0 == player)
            .unwrap_or(&(player, Stayed))
    };
    Report {
        match_id: booking.id,
        ranks: Some((0..2).map(|team| usize::from(team != winner)).collect()),
        players: booking
            .places
            .iter()
            .map(|place| attendance(place.player))
            .collect(),
    }
}

#[test]
fn a_win_moves_both_ratings_and_frees_the_players() {
    let mut scene = Scene::new(1, 2);
    let booking = scene.book(&[1, 2]);
    scene.deliver(&won(&booking, &[])).unwrap();
    // Bradley-Terry in Weng and Lin: the variance over c, times the surprise of one half.
    let step =
        (500.0_f64.powi(2) / (2.0 * 500.0_f64.powi(2) + 2.0 * 250.0_f64.powi(2)).sqrt() / 2.0)
            .round() as i64;
    assert_eq!(
        [scene.standing(1), scene.standing(2)],
        [(Some(1500 + step), 72), (Some(1500 - step), 72)]
    );
    assert_eq!(scene.state(1), "idle");
    let leaders = json!([{"name": "P1", "rating": 1500 + step, "matches": 1}, {"name": "P2", "rating": 1500 - step, "matches": 1}]);
    assert_eq!(
        scene.matchmaker.leaderboard("duel").unwrap()["players"],
        leaders
    );
}

#[test]
fn forged_expired_and_reused_results_are_refused() {
    let mut scene = Scene::new(1, 4);
    let report = won(&scene.book(&[1, 2]), &[]);
    let signed = scene.server.sign(&report);
    let other = scene.server.sign(&Report {
        ranks: None,
        ..report.clone()
    });
    let spliced = format!(
        "{}.{}",
        other.rsplit_once('.').unwrap().0,
        signed.rsplit_once('.').unwrap().1
    );
    for forgery in [
        Signer::new("another").unwrap().sign(&report),
        spliced,
        scene.server.sign(&scene.beat),
        String::new(),
    ] {
        assert_eq!(
            word(scene.matchmaker.report(forgery.as_bytes(), scene.now)),
            "forged"
        );
    }
    assert_eq!(
        word(scene.deliver(&Report {
            match_id: u64::MAX,
            ..report.clone()
        })),
        "no-match"
    );
    assert_eq!(
        word(scene.deliver(&Report {
            ranks: Some(vec![0]),
            ..report.clone()
        })),
        "invalid"
    );
    assert_eq!(
        word(scene.deliver(&Report {
            players: Vec::new(),
            ..report.clone()
        })),
        "invalid"
    );
    assert_eq!(
        word(
            scene
                .matchmaker
                .report(signed.as_bytes(), scene.now + Duration::from_secs(86_401))
        ),
        "expired"
    );
    assert_eq!(scene.standing(1), (None, 70));
    scene.deliver(&report).unwrap();
    let standing = scene.standing(1);
    scene.restart();
    assert_eq!(word(scene.deliver(&report)), "reused");
    assert_eq!(scene.standing(1), standing);
}

#[test]
fn a_leaver_loses_trust_and_rating_though_their_team_wins() {
    let mut scene = Scene::new(2, 4);
    let booking = scene.book(&[1, 2, 3, 4]);
    scene.deliver(&won(&booking, &[(1, Left)])).unwrap();
    assert!(matches!(scene.standing(1), (Some(..1500), 55)));
    assert_eq!(
        (2..=4)
            .filter(|player| scene.standing(*player).0 > Some(1500))
            .count(),
        1
    );
}

#[test]
fn a_cancelled_match_costs_only_the_absent_and_only_trust() {
    let mut scene = Scene::new(1, 2);
    let report = won(&scene.book(&[1, 2]), &[(2, Absent)]);
    scene
        .deliver(&Report {
            ranks: None,
            ..report
        })
        .unwrap();
    assert_eq!(
        [scene.standing(1), scene.standing(2)],
        [(None, 70), (None, 55)]
    );
}

#[test]
fn beating_only_bots_earns_no_rating() {
    let mut scene = Scene::new(2, 1);
    let booking = scene.book(&[1]);
    scene.deliver(&won(&booking, &[])).unwrap();
    assert_eq!(scene.standing(1), (None, 72));
}

#[test]
fn a_match_outlasts_a_restart_for_those_who_have_not_given_it_up() {
    let mut scene = Scene::new(1, 2);
    let booking = scene.book(&[1, 2]);
    assert_eq!(
        scene.matchmaker.dequeue(2, scene.now).unwrap(),
        json!({"state": "idle"})
    );
    scene.restart();
    assert_eq!([scene.state(1), scene.state(2)], ["matched", "idle"]);
    assert_ne!(
        scene.matchmaker.state(1, scene.now)["ticket"],
        scene.matchmaker.state(1, scene.now)["ticket"]
    );
    scene.deliver(&won(&booking, &[(2, Left)])).unwrap();
    assert!(matches!(scene.standing(2), (Some(..1500), 55)));
}

#[test]
fn a_silent_server_frees_its_players_and_its_late_result_still_counts() {
    let mut scene = Scene::new(1, 2);
    let booking = scene.book(&[1, 2]);
    scene.pass(16);
    assert_eq!(
        (scene.state(1), scene.matchmaker.modes()),
        (json!("idle"), json!({"modes": []}))
    );
    scene.beat.matches.clear();
    scene.beat();
    scene.book(&[1, 2]);
    scene.deliver(&won(&booking, &[])).unwrap();
    assert!(scene.standing(1).0 > Some(1500));
    assert_eq!(scene.state(1), "matched");
}

#[test]
fn players_keep_their_turn_when_a_server_never_opens_their_match() {
    let mut scene = Scene::new(1, 2);
    (1..=2).for_each(|player| _ = scene.queue(player).unwrap());
    scene.pass(0);
    scene.beat.is_draining = true;
    assert_eq!(scene.beat().len(), 1);
    scene.pass(6);
    assert_eq!(scene.beat(), []);
    assert_eq!(
        scene.matchmaker.state(1, scene.now),
        json!({"state": "waiting", "seconds": 6})
    );
}

#[test]
fn a_player_who_stops_asking_leaves_the_queue() {
    let mut scene = Scene::new(1, 1);
    scene.queue(1).unwrap();
    scene.pass(16);
    assert_eq!(scene.state(1), "idle");
}

#[test]
fn a_party_queues_by_its_leader_and_plays_in_one_team() {
    let mut scene = Scene::new(2, 4);
    let code = scene.matchmaker.found_party(1, START).unwrap()["code"]
        .as_str()
        .unwrap()
        .to_lowercase();
    assert_eq!(
        scene.matchmaker.join_party(3, &code, START).unwrap()["members"],
        json!(["P1", "P3"])
    );
    assert_eq!(word(scene.queue(3)), "not-leader");
    scene.queue(1).unwrap();
    assert_eq!(scene.state(3), "waiting");
    scene.matchmaker.join_party(4, &code, START).unwrap();
    assert_eq!(scene.state(3), "idle");
    assert_eq!(word(scene.queue(1)), "party-too-large");
    assert_eq!(
        scene.matchmaker.leave_party(4, START).unwrap(),
        json!({"code": null, "members": []})
    );
    let places = scene.book(&[1, 2, 4]).places;
    let team = |player| {
        places
            .iter()
            .find(|place| place.player == player)
            .unwrap()
            .team
    };
    assert!(team(1) == team(3) && team(2) == team(4) && team(1) != team(2));
    scene.matchmaker.dequeue(1, scene.now).unwrap();
    assert_eq!(word(scene.queue(1)), "in-match");
}

#[test]
fn parties_players_and_heartbeats_have_limits() {
    let mut scene = Scene::new(1, 30);
    assert_eq!(word(scene.matchmaker.register("One more")), "full");
    let code = scene.matchmaker.found_party(1, START).unwrap()["code"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(
        (2..=30)
            .filter(|player| scene.matchmaker.join_party(*player, &code, START).is_ok())
            .count(),
        15
    );
    assert_eq!(
        word(scene.matchmaker.join_party(30, "NOPE", START)),
        "no-party"
    );
    scene.beat.modes[0].team_size = usize::MAX;
    assert_eq!(
        word(
            scene
                .matchmaker
                .heartbeat(scene.server.sign(&scene.beat).as_bytes(), START)
        ),
        "invalid"
    );
}

#[test]
fn a_database_that_is_newer_or_not_ours_is_refused_and_left_alone() {
    for (change, complaint) in [
        ("PRAGMA user_version = 99", "schema version 99"),
        ("PRAGMA application_id = 1", "another program's"),
    ] {
        let Scene { folder, .. } = Scene::new(1, 1);
        let base = rusqlite::Connection::open(folder.path().join("matchmaker.sqlite")).unwrap();
        base.execute_batch(change).unwrap();
        assert!(format!("{:#}", open(folder.path(), START).err().unwrap()).contains(complaint));
        assert_eq!(
            base.query_row("SELECT name FROM players", [], |row| row.get(0)),
            Ok("P1".to_owned())
        );
    }
}

#[test]
fn a_database_in_use_is_refused_to_a_second_matchmaker_but_can_be_backed_up() {
    let scene = Scene::new(1, 1);
    let (folder, other) = (scene.folder.path(), tempfile::tempdir().unwrap());
    let complaint = |folder| format!("{:#}", open(folder, START).err().expect("it started"));
    assert!(complaint(folder).contains("another matchmaker is using it"));
    #[cfg(unix)]
    {
        let name = "matchmaker.sqlite";
        std::os::unix::fs::symlink(folder.join(name), other.path().join(name)).unwrap();
        assert!(complaint(other.path()).contains("another matchmaker is using it"));
    }
    let reader = rusqlite::Connection::open(folder.join("matchmaker.sqlite")).unwrap();
    let copy = other.path().join("copy.sqlite");
    reader.execute("VACUUM INTO ?", [copy.to_str()]).unwrap();
    drop(scene.matchmaker);
    assert_eq!(
        open(folder, START).unwrap().profile(1).unwrap()["name"],
        "P1"
    );
}

#[test]
fn the_stored_database_ticket_and_result_of_version_1_still_work() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(
        sample("matchmaker.sqlite"),
        folder.path().join("matchmaker.sqlite"),
    )
    .unwrap();
    let mut matchmaker = open(folder.path(), START).unwrap();
    assert_eq!(
        matchmaker.profile(1).unwrap(),
        json!({"id": 1, "name": "P1", "trust": 72, "ratings": {"duel": {"rating": 1658, "matches": 1}}})
    );
    assert_eq!(matchmaker.state(2, START)["level"], "docks");
    matchmaker
        .report(&fs::read(sample("duel.result")).unwrap(), START)
        .unwrap();
    assert_eq!(
        matchmaker.profile(2).unwrap()["ratings"]["duel"]["matches"],
        2
    );
    let (_, ticket) = signed::open::<Ticket>(&fs::read(sample("duel.ticket")).unwrap()).unwrap();
    assert_eq!(
        (ticket.run, ticket.player, ticket.expires - ticket.issued),
        (7, 1, 60_000_000)
    );
}

#[test]
#[ignore = "it writes the samples, which is done once for each version"]
fn write_the_samples() {
    let mut scene = Scene::new(1, 2);
    let first = scene.book(&[1, 2]);
    scene.deliver(&won(&first, &[])).unwrap();
    let second = won(&scene.book(&[1, 2]), &[]);
    fs::write(sample("duel.result"), scene.server.sign(&second)).unwrap();
    fs::write(
        sample("duel.ticket"),
        scene.matchmaker.state(1, scene.now)["ticket"]
            .as_str()
            .unwrap(),
    )
    .unwrap();
    drop(scene.matchmaker);
    fs::copy(
        scene.folder.path().join("matchmaker.sqlite"),
        sample("matchmaker.sqlite"),
    )
    .unwrap();
}
