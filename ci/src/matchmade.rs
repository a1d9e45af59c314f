//! Two Godot clients queue on `flank matchmaker`, and play on `flank serve`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

use crate::godot::{self, Godot};
use crate::{arena, extension, files};

/// It is ended when this is dropped.
struct Service(Child);

impl Drop for Service {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Starts a subcommand of `flank`, and returns where it listens.
fn start(folder: &Path, name: &str, settings: &str) -> Result<(Service, String)> {
    let path = folder.join(format!("{name}.toml"));
    fs::write(&path, settings)?;
    let mut command = Command::new(extension::program("flank")?);
    command
        .args([name, "--config"])
        .arg(path)
        .stdout(Stdio::piped());
    let mut service = Service(command.spawn()?);
    let output = BufReader::new(service.0.stdout.as_mut().context("it has no output")?);
    let address = output
        .lines()
        .map_while(Result::ok)
        .find_map(|line| Some(line.split_once(": listening on ")?.1.to_owned()));
    Ok((
        service,
        address.with_context(|| format!("`flank {name}` never listened"))?,
    ))
}

/// Plays one player's part, and returns the rating that their screen then shows.
fn play(godot: &Godot, folder: &Path, url: &str, name: &str) -> Result<u32> {
    let mut command = godot.headless(&files::root());
    let accounts = folder.join(format!("{name}.cfg"));
    command.args(["--max-fps", "120", "--", "--lobby"]);
    command.args([
        format!("--player={name}"),
        format!("--matchmaker={url}"),
        format!("--accounts={}", accounts.display()),
    ]);
    let log = arena::follow(name, command, godot::TIME_LIMIT, &mpsc::channel().0)?;
    let rating = log
        .lines
        .iter()
        .find_map(|line| line.strip_prefix("autoplay: rating ")?.parse().ok());
    log.check_reached("autoplay: done")?;
    rating.context("it has no rating")
}

pub fn run(godot: &Godot) -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let folder = temporary.path();
    fs::copy(
        files::root().join("scenes/arena/maps/docks.level"),
        folder.join("docks.level"),
    )?;
    let (_matchmaker, url) = start(folder, "matchmaker", "port = 0")?;
    let settings = format!(
        r#"
        port = 0
        level = "docks.level"
        rulesets = ["team_deathmatch"]
        overrides.team_deathmatch = {{ team_size = 1, score_limit = 1, warm_up_seconds = 1, fills_with_bots = false }}
        matchmaker = {{ url = "{url}", secret_file = "servers.secret" }}
        "#
    );
    let _server = start(folder, "serve", &settings)?;
    let [loser, winner] = thread::scope(|scope| {
        let url = &url;
        ["Ada", "Bo"]
            .map(|name| scope.spawn(move || play(godot, folder, url, name).context(name)))
            .map(|run| run.join().ok().context("a thread panicked")?)
    });
    let (loser, winner) = (loser?, winner?);
    ensure!(
        loser < 1500 && winner > 1500,
        "the ratings went from 1500 to {loser} for the loser and {winner} for the winner"
    );
    Ok(())
}
