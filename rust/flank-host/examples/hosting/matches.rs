//! One tick of many matches, whose clients fight over QUIC on loopback.
//!
//! The clients are another process, so that the time and the memory are the server's alone. Hundreds of them
//! cannot predict in real time on one machine, so the two processes take turns on a virtual clock.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use flank::Event;
use flank::modes::Playlist;
use flank_host::serve::{Config, Host};
use flank_online::quic::JoinCode;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::player::{self, Player};
use crate::{rounded, spread, yard};

const SEATS: usize = 12;
/// From when the last client has an actor, for the fights to begin.
const WARM_UP: usize = 180;
const TICKS: usize = 600;
/// The most ticks that joining may take, beside one for each match.
const JOINING: usize = 1200;

/// What the clients did in one frame.
#[derive(Default, Serialize, Deserialize)]
struct Frame {
    playing: usize,
    shots: usize,
    deaths: usize,
}

/// The clients' process. It runs a frame for each time that it reads, in microseconds.
pub fn play(count: usize, code: JoinCode, level: &Path) -> Result<()> {
    let (level, mut players) = (player::load(&std::fs::read(level)?)?, Vec::new());
    let mut random = Pcg64::seed_from_u64(1);
    for line in std::io::stdin().lines() {
        let (now, mut frame) = (Duration::from_micros(line?.parse()?), Frame::default());
        for _ in 0..SEATS.min(count - players.len()) {
            players.push(Player::dial(code, "", level.clone())?);
        }
        for player in &mut players {
            player.fight(random.next_u64());
            let events = player.run(now);
            if let Some(ending) = player.peer.ending() {
                return Err(ending.clone()).context("a client lost its connection");
            }
            let own = player
                .client
                .as_ref()
                .and_then(|client| client.own_actors().next());
            frame.playing += usize::from(own.is_some() && player.me().is_some());
            for event in events {
                frame.shots +=
                    usize::from(matches!(&event, Event::Fired(shot) if Some(shot.shooter) == own));
                frame.deaths +=
                    usize::from(matches!(event, Event::Died(id, ..) if Some(id) == own));
            }
        }
        println!("{}", json!(frame));
    }
    Ok(())
}

/// Of all this process's threads, in milliseconds. `None` outside Linux.
fn processor_time() -> Option<f64> {
    let threads = std::fs::read_dir("/proc/self/task").ok()?.flatten();
    let time = |thread: std::fs::DirEntry| {
        let line = std::fs::read_to_string(thread.path().join("schedstat")).ok()?;
        Some(line.split(' ').next()?.parse::<f64>().ok()? / 1e6)
    };
    threads.map(time).sum()
}

pub fn serve(matches: usize, level: Option<&Path>) -> Result<Value> {
    let folder = tempfile::tempdir()?;
    let (own_level, settings) = (
        folder.path().join("yard.level"),
        folder.path().join("serve.toml"),
    );
    std::fs::write(&own_level, yard::level(30.0, 80, &Playlist::default()))?;
    let rules = format!(
        "team_size = {}\nfills_with_bots = false\nwarm_up_seconds = 1\nscore_limit = 0",
        SEATS / 2
    );
    let text = format!(
        "port = 0\nmax_matches = {matches}\nrulesets = ['team_deathmatch']\n[overrides.team_deathmatch]\n{rules}"
    );
    std::fs::write(&settings, text)?;
    let level = level.unwrap_or(&own_level);
    let mut host = Host::open(Config::read(Some(level), Some(&settings))?)?;
    let mut clients = Command::new(std::env::current_exe()?)
        .args([
            "clients",
            &(matches * SEATS).to_string(),
            &host.join_code().to_string(),
        ])
        .arg(level)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (mut cues, frames) = clients
        .stdin
        .take()
        .zip(clients.stdout.take())
        .context("the clients have no pipes")?;
    let (mut frames, mut now) = (BufReader::new(frames).lines(), Duration::ZERO);
    let mut turn = || {
        let start = Instant::now();
        now += host.tick_length();
        host.tick(now);
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        // Time for the packets to arrive. A few clients would otherwise outrun the real clock, which QUIC keeps.
        std::thread::sleep(host.tick_length() / 2);
        writeln!(cues, "{}", now.as_micros())?;
        let frame: Frame =
            serde_json::from_str(&frames.next().context("the clients have stopped")??)?;
        std::thread::sleep(host.tick_length() / 2);
        anyhow::Ok((milliseconds, frame))
    };
    let mut waited = 0;
    while turn()?.1.playing < matches * SEATS {
        waited += 1;
        ensure!(waited < JOINING + matches, "not every client got an actor");
    }
    (0..WARM_UP).try_for_each(|_| turn().map(drop))?;
    let before = processor_time();
    let (mut ticks, frames): (Vec<_>, Vec<_>) =
        (0..TICKS).map(|_| turn()).collect::<Result<_>>()?;
    let used = processor_time()
        .zip(before)
        .map(|(after, before)| rounded((after - before) / TICKS as f64));
    ensure!(
        host.census() == (matches, matches * SEATS),
        "matches or clients were lost"
    );
    drop(cues);
    clients.wait()?;
    Ok(json!({
        "tick_ms": spread(&mut ticks),
        "processor_ms_per_tick": used,
        "clients": matches * SEATS,
        "shots": frames.iter().map(|frame| frame.shots).sum::<usize>(),
        "kills": frames.iter().map(|frame| frame.deaths).sum::<usize>(),
    }))
}
