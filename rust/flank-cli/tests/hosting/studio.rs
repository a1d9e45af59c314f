//! A folder with a level in it, and the programs that run there.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use flank::kit::{checked, tuned};
use flank::modes::{Phase, Playlist, Ruleset};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::player::{self, Player};
use crate::yard;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Runs the players' frames until something holds.
#[track_caller]
pub fn until(players: &mut [Player], mut holds: impl FnMut(&mut [Player]) -> bool) {
    let start = Instant::now();
    while !holds(players) {
        let endings: Vec<_> = players.iter().map(|player| player.peer.ending()).collect();
        assert!(
            start.elapsed().as_secs() < 60,
            "it never happened: {endings:?}"
        );
        std::thread::sleep(Duration::from_millis(10));
        players
            .iter_mut()
            .for_each(|player| _ = player.run(START.elapsed()));
    }
}

/// Asks seldom enough for the matchmaker's limits.
#[track_caller]
pub fn poll<T>(players: &mut [Player], mut ask: impl FnMut() -> Option<T>) -> T {
    let (mut found, mut frames) = (None, 0..);
    until(players, |_| {
        found = frames
            .next()
            .filter(|frame| frame % 12 == 0)
            .and_then(|_| ask());
        found.is_some()
    });
    found.unwrap()
}

pub fn is_in(player: &Player, phase: Phase) -> bool {
    player.me().is_some() && player.sim.contest().is_some_and(|game| game.phase == phase)
}

#[track_caller]
pub fn until_all_in(players: &mut [Player], phase: Phase) {
    until(players, |players| {
        players.iter().all(|player| is_in(player, phase))
    });
}

/// The first player shoots until the match is over.
#[track_caller]
pub fn win(players: &mut [Player]) {
    let mut random_controls = DefaultHasher::new();
    until(players, |players| {
        0.hash(&mut random_controls);
        players[0].fight(random_controls.finish());
        is_in(&players[0], Phase::Over)
    });
}

/// It is killed when it is dropped.
pub struct Program {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Program {
    /// The rest of the next line that starts so.
    #[track_caller]
    fn says(&mut self, start: &str) -> String {
        let mut lines = (&mut self.output).lines().map(Result::unwrap);
        lines
            .find_map(|line| Some(line.strip_prefix(start)?.to_owned()))
            .expect("the program has ended")
    }

    #[cfg(unix)]
    pub fn terminate(&self) {
        self.signal("TERM");
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    #[cfg(unix)]
    #[track_caller]
    pub fn exit_code(&mut self, players: &mut [Player]) -> Option<i32> {
        poll(players, || self.child.try_wait().unwrap()).code()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The status and the body.
pub fn request(
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: &str,
) -> Option<(u16, String)> {
    let agent = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .proxy(None)
        .build()
        .new_agent();
    let request = ureq::http::Request::builder().method(method).uri(url);
    let request = headers.iter().fold(request, |request, (name, value)| {
        request.header(*name, *value)
    });
    let mut answer = agent.run(request.body(body).unwrap()).ok()?;
    Some((
        answer.status().as_u16(),
        answer.body_mut().read_to_string().ok()?,
    ))
}

pub struct Server {
    #[cfg_attr(not(unix), expect(dead_code, reason = "only signals are sent to it"))]
    pub program: Program,
    pub code: String,
    metrics: String,
}

impl Server {
    /// Waits for a line of its metrics.
    #[track_caller]
    pub fn until_metric(&self, players: &mut [Player], wanted: &str) {
        poll(players, || {
            request("GET", &self.metrics, &[], "")?
                .1
                .lines()
                .any(|line| line == wanted)
                .then_some(())
        });
    }
}

pub struct Matchmaker {
    _program: Program,
    pub url: String,
}

impl Matchmaker {
    #[track_caller]
    pub fn call(&self, route: &str, token: &str, body: &str) -> (u16, Value) {
        let (method, path) = route.split_once(' ').unwrap();
        let headers = [("Authorization", &*format!("Bearer {token}"))];
        let (status, text) =
            request(method, &format!("{}{path}", self.url), &headers, body).unwrap();
        (status, serde_json::from_str(&text).unwrap())
    }

    /// A new player's token.
    pub fn register(&self, name: &str) -> String {
        self.call("POST /v1/players", "", &json!({"name": name}).to_string())
            .1["token"]
            .as_str()
            .unwrap()
            .into()
    }
}

pub struct Studio(TempDir);

impl Studio {
    /// Its level offers a duel to the first kill, and a ruleset with hooks.
    pub fn new() -> Self {
        let duel = tuned(|rules: &mut Ruleset| {
            (rules.name, rules.team_size, rules.score_limit) = ("duel".into(), 1, 1);
            (rules.fills_with_bots, rules.warm_up_seconds) = (false, 0.0);
        });
        let scripted =
            tuned(|rules: &mut Ruleset| (rules.name, rules.has_hooks) = ("scripted".into(), true));
        let playlist = tuned(|playlist: &mut Playlist| {
            playlist.rulesets = vec![checked(duel), checked(scripted)];
            playlist.content = vec![("the game".into(), "1.2".into())];
        });
        let studio = Self(tempfile::tempdir().unwrap());
        fs::write(studio.path("yard.level"), yard::level(5.0, 0, &playlist)).unwrap();
        studio
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn files(&self, folder: &str) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        paths
            .filter(|path| path.extension().is_some_and(|kind| kind != "tmp"))
            .collect()
    }

    pub fn command(&self, task: &str, settings: &str) -> Command {
        let (file, mut command) = (
            self.path(&format!("{task}.toml")),
            Command::new(env!("CARGO_BIN_EXE_flank")),
        );
        fs::write(&file, settings).unwrap();
        command.args([task, "--config"]).arg(file);
        command
    }

    fn start(&self, task: &str, settings: &str) -> Program {
        let log = fs::File::create(self.path(&format!("{task}.log"))).unwrap();
        let mut child = self
            .command(task, settings)
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn()
            .unwrap();
        Program {
            output: BufReader::new(child.stdout.take().unwrap()),
            child,
        }
    }

    pub fn serve(&self, settings: &str) -> Server {
        let mut program = self.start(
            "serve",
            &format!("port = 0\nmetrics = '127.0.0.1:0'\nlevel = 'yard.level'\n{settings}"),
        );
        Server {
            metrics: program.says("serve: metrics on "),
            code: program.says("serve: join code "),
            program,
        }
    }

    /// On a free port, or where an earlier one was.
    pub fn matchmaker(&self, url: Option<&str>, settings: &str) -> Matchmaker {
        let port = url.map_or("0", |url| url.rsplit(':').next().unwrap());
        let mut program = self.start("matchmaker", &format!("port = {port}\n{settings}"));
        Matchmaker {
            url: program.says("matchmaker: listening on "),
            _program: program,
        }
    }

    pub fn dial(&self, code: &str, ticket: &str) -> Player {
        let level = player::load(&fs::read(self.path("yard.level")).unwrap()).unwrap();
        Player::dial(code.parse().unwrap(), ticket, level).unwrap()
    }
}

/// The logs are shown with a test that fails.
impl Drop for Studio {
    fn drop(&mut self) {
        for log in ["serve.log", "matchmaker.log"] {
            println!("{}", fs::read_to_string(self.path(log)).unwrap_or_default());
        }
    }
}

/// Why a player is turned away, while the others play on.
#[track_caller]
pub fn refusal(others: &mut [Player], mut player: Player) -> flank_online::Problem {
    until(others, |_| {
        player.run(START.elapsed());
        assert!(player.me().is_none(), "the player was let in");
        player.peer.ending().is_some()
    });
    player.peer.ending().unwrap().clone()
}
