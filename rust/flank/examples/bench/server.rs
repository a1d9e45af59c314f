//! A server's tick, with clients who fight on the average link.

use std::error::Error;
use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use flank::kit::{Match, Scenario, checked, tuned};
use flank::net::{Conditions, PeerId, ServerOptions};
use flank::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{TICKS, Workload, bot, summary, timed};

/// More players than this are split into several fights, spread over 3 by 3 km.
const FIGHT: usize = 12;
/// Long enough for the fights to begin.
const WARM_UP: usize = 420;
const JOINING: usize = 120;

/// The middle of a fight, which has a copy of the level around it.
fn middle(fight: usize) -> Vec3 {
    let step = |place: usize| [0.0, -1200.0, 1200.0][place % 3];
    Vec3::new(
        step(fight),
        0.0,
        step(fight / 3) + (fight / 9) as f32 * 210.0,
    )
}

/// All that reached the server before one tick.
#[derive(Default, Serialize, Deserialize)]
struct Arrivals {
    now: Duration,
    packets: Vec<(PeerId, Vec<u8>)>,
    commands: Vec<Command>,
}

fn start(place: usize) -> Vec3 {
    middle(place / FIGHT) + Quat::from_rotation_y(place as f32 * 2.4) * Vec3::new(10.0, 4.0, 0.0)
}

/// A match that has the players' actors, and no client yet.
fn prepare(load: &Workload, players: usize) -> Result<(Match, Vec<ActorId>), Invalid> {
    let mut scene = Scenario::from(Sim::default());
    for fight in 0..players.div_ceil(FIGHT) {
        for (number, &[x, y, z, width, height, depth]) in load.boxes.iter().enumerate() {
            let body = BodyDefinition::new(
                Shape::Box(Vec3::new(width, height, depth)),
                Pose::at(middle(fight) + Vec3::new(x, y, z)),
            );
            scene.apply(Command::SetBody(
                format!("Box{fight}.{number}").into(),
                Some(body),
            ));
        }
    }
    scene.sim.settle_level();
    let (mut game, mut soldier, mut ids) =
        (Match::new(scene), ActorDefinition::soldier(), Vec::new());
    game.server
        .set_options(checked(tuned(|options: &mut ServerOptions| {
            options.max_clients = 1000
        })));
    for place in 0..players {
        soldier.team = place as i32 % 2;
        ids.push(game.scene.spawn(soldier.clone(), start(place)));
        game.server
            .set_controller(ids[place], Some(place as PeerId + 2))?;
    }
    Ok((game, ids))
}

/// Runs the server alone, on what a fight has recorded and sent to the standard input.
pub fn replay(load: &Workload, players: usize) -> Result<Value, Box<dyn Error>> {
    let (
        Match {
            mut scene,
            mut server,
            ..
        },
        _,
    ) = prepare(load, players)?;
    let mut ticks = Vec::new();
    for line in std::io::stdin().lines() {
        let Arrivals {
            now,
            packets,
            commands,
        } = serde_json::from_str(&line?)?;
        timed(&mut ticks, || {
            packets
                .iter()
                .for_each(|(peer, bytes)| server.receive(*peer, now, bytes));
            commands
                .into_iter()
                .for_each(|command| _ = scene.sim.apply(command));
            server.step(&mut scene.sim, now, |_, _| {});
            server
                .drain_packets()
                .for_each(|packet| _ = std::hint::black_box(packet));
        });
    }
    Ok(json!({"tick_ms": summary(&ticks, 1e3), "hash": scene.sim.state_hash()}))
}

/// Plays the fight, and has another process replay it, whose time and memory are the server's alone.
pub fn serve(load: &Workload, players: usize, file: &str) -> Result<Value, Box<dyn Error>> {
    let (mut game, ids) = prepare(load, players)?;
    (0..players).for_each(|_| _ = game.connect(Conditions::AVERAGE));
    let (mut ticks, mut seconds, mut counts, mut record) =
        (Vec::new(), Vec::new(), [0; 3], String::new());
    for tick in 0..WARM_UP + TICKS {
        let mut arrivals = Arrivals {
            now: Duration::from_secs_f64((tick + 1) as f64 / 60.0),
            ..Arrivals::default()
        };
        for (place, player) in game.players.iter_mut().enumerate() {
            arrivals.packets.extend(
                std::iter::from_fn(|| player.up.receive(arrivals.now))
                    .map(|(_, bytes)| (player.peer, bytes)),
            );
            let random_bits =
                xxhash_rust::xxh3::xxh3_64_with_seed(&tick.to_le_bytes(), place as u64);
            if tick >= JOINING {
                bot::play(player, middle(place / FIGHT), random_bits);
            }
            player.scene.events.clear();
            if (tick + place * 5).is_multiple_of(60) && !game.scene[ids[place]].is_alive() {
                arrivals.commands.push(Command::Actor(
                    game.scene.key(ids[place]),
                    Change::Respawn(start(place)),
                ));
            }
        }
        game.scene.events.clear();
        timed(&mut ticks, || {
            arrivals
                .packets
                .iter()
                .for_each(|(peer, bytes)| game.server.receive(*peer, arrivals.now, bytes));
            arrivals
                .commands
                .iter()
                .for_each(|command| game.scene.apply(command.clone()));
            game.step_server();
        });
        record += &(serde_json::to_string(&arrivals)? + "\n");
        game.step_clients();
        for event in game.scene.events.iter().filter(|_| tick >= WARM_UP) {
            counts[0] += u32::from(matches!(event, Event::Fired(_)));
            counts[1] += u32::from(matches!(event, Event::Damaged(..)));
            counts[2] += u32::from(matches!(event, Event::Died(..)));
        }
        if tick + 1 >= WARM_UP && (tick + 1).is_multiple_of(60) {
            seconds.push(
                game.players
                    .iter()
                    .map(|player| player.down.traffic().bytes)
                    .collect::<Vec<_>>(),
            );
        }
    }
    let rates: Vec<u64> = seconds
        .windows(2)
        .flat_map(|pair| {
            pair[1]
                .iter()
                .zip(&pair[0])
                .map(|(now, before)| now - before)
        })
        .collect();
    let mut command = std::process::Command::new(std::env::current_exe()?);
    let mut child = command
        .args(["replay", &players.to_string(), "-", file])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    child
        .stdin
        .take()
        .ok_or("the replay has no input")?
        .write_all(record.as_bytes())?;
    let alone: Value = serde_json::from_slice(&child.wait_with_output()?.stdout)?;
    if alone["hash"] != game.scene.sim.state_hash() {
        return Err("the replay ended in another state than the fight".into());
    }
    Ok(json!({
        "tick_ms": alone["tick_ms"],
        "peak_rss_mb": alone["peak_rss_mb"],
        "tick_beside_clients_ms": summary(&ticks, 1e3),
        "shots": counts[0],
        "wounds": counts[1],
        "kills": counts[2],
        "bytes_per_s": rates.iter().sum::<u64>() / rates.len().max(1) as u64,
        "peak_bytes_per_s": rates.iter().max(),
    }))
}
