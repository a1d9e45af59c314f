//! The arena and the RTS in several processes at once.

use std::process::Command;
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::{Context, Result, ensure};

use crate::godot::{self, Godot};
use crate::{files, play, process};

const LISTENING: &str = ": listening on 127.0.0.1 port ";
const WINDOW: [u32; 2] = [800, 450];

/// Runs a game to its end, shows its lines, and passes them to `lines`.
pub fn follow(
    title: &str,
    game: Command,
    limit: std::time::Duration,
    lines: &Sender<String>,
) -> Result<crate::log::Log> {
    process::record(game, limit, |line| {
        if !line.is_empty() && !line.starts_with("Godot Engine") {
            println!("{title:>8} | {line}");
        }
        // Nobody listens any more once every process has started.
        let _ = lines.send(line.into());
    })
}

fn port_in(lines: &mpsc::Receiver<String>) -> Result<String> {
    let port = lines
        .iter()
        .find_map(|line| Some(format!("--port={}", line.split_once(LISTENING)?.1)));
    port.context("the server never listened")
}

/// Opens a host and clients side by side, and waits until every window is closed.
pub fn open(clients: u32, link: &str) -> Result<()> {
    ensure!(
        play::has_display(),
        "the windows need a display, and neither DISPLAY nor WAYLAND_DISPLAY is set"
    );
    let godot = Godot::with_showcase()?;
    let window = |place: u32| {
        let (mut game, [width, height]) = (godot.windowed(&files::root()), WINDOW);
        let corner = format!(
            "{},{}",
            place % 2 * (width + 10),
            40 + place / 2 % 2 * (height + 40) + place / 4 * 30
        );
        game.args([
            "--resolution",
            &format!("{width}x{height}"),
            "--position",
            &corner,
            "--",
        ]);
        game
    };
    let (limit, (sender, lines)) = (std::time::Duration::from_secs(86_400), mpsc::channel());
    thread::scope(|scope| {
        let mut host = window(0);
        host.args(["--host", "--port=0", "--name=Host"]);
        scope.spawn(move || follow("host", host, limit, &sender));
        let port = port_in(&lines)?;
        for place in 1..=clients {
            let mut client = window(place);
            let title = format!("Client {place}");
            client.args([
                "--join",
                &port,
                &format!("--name={title}"),
                &format!("--link={link}"),
            ]);
            scope.spawn(move || follow(&title, client, limit, &mpsc::channel().0));
        }
        Ok(())
    })
}

/// Lets a dedicated server and two clients play a scripted match, in real time.
/// `server` is an exported one. Without it, the game is told to serve.
pub fn autoplay(server: Option<Command>, game: impl Fn() -> Command) -> Result<()> {
    thread::scope(|scope| {
        let start = |title: &'static str, mut game: Command, arguments: &[&str]| {
            let (sender, lines) = mpsc::channel();
            game.args([
                "--headless",
                "--max-fps",
                "120",
                "--",
                "--autoplay",
                "--no-bots",
                &format!("--name={title}"),
            ])
            .args(arguments);
            let run = move || {
                follow(title, game, godot::TIME_LIMIT, &sender)?
                    .check_reached("autoplay: done")
                    .context(title)
            };
            (scope.spawn(run), lines)
        };
        let (server, lines) = match server {
            Some(server) => start("Server", server, &["--port=0"]),
            None => start("Server", game(), &["--server", "--port=0"]),
        };
        let port = port_in(&lines)?;
        let (early, lines) = start("Early", game(), &["--join", &port, "--link=average"]);
        lines
            .iter()
            .find(|line| line == "autoplay: it moves")
            .context("the first client never moved")?;
        let (late, _) = start("Late", game(), &["--join", &port]);
        [late, early, server]
            .into_iter()
            .try_for_each(|run| run.join().ok().context("a thread panicked")?)
    })
}

/// Lets a host and a guest play a short RTS match, in real time, and end in the same state.
pub fn battle(game: impl Fn() -> Command) -> Result<()> {
    const RESULT: &str = "autoplay: team 0 won, and 2 players trained a unit";
    thread::scope(|scope| {
        let start = |title: &'static str, port: &str| {
            let (mut game, (sender, lines)) = (game(), mpsc::channel());
            game.args(["--headless", "--max-fps", "120", "--", "--battle", port]);
            let run = move || {
                let log = follow(title, game, godot::TIME_LIMIT, &sender)?;
                let result = log
                    .lines
                    .iter()
                    .find(|line| line.starts_with(RESULT))
                    .cloned();
                log.check_reached("autoplay: done")
                    .and(result.context("the match ended otherwise"))
                    .context(title)
            };
            (scope.spawn(run), lines)
        };
        let (host, lines) = start("Host", "--port=0");
        let (guest, _) = start("Guest", &port_in(&lines)?);
        let [host, guest] =
            [host, guest].map(|run| run.join().ok().context("a thread panicked")?);
        ensure!(host? == guest?, "the two ended in different states");
        Ok(())
    })
}
