//! Flank's side of the benchmarks that need no engine. `cargo xtask bench` runs it as
//! `bench CASE N VARIANT|- FILE`, where the file is the level and the load that `tests/bench` dumps.

mod enemies;
mod missions;
mod rts;
mod server;
mod stealth;
mod tactics;

use flank_testing::bot;
use std::collections::VecDeque;
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use flank::kit::{Scenario, tuned};
use flank::*;
use serde::Deserialize;
use serde_json::{Value, json};

const WARM_UP: usize = 60;
const TICKS: usize = 600;
const REPLAY: usize = 8;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Workload {
    /// A centre and a size each.
    boxes: Vec<[f32; 6]>,
    /// Nine numbers a triangle, wound clockwise.
    faces: Vec<f32>,
    starts: Vec<Vec3>,
    ends: Vec<Vec3>,
    wishes: Vec<Vec3>,
    /// A shooter, a victim and a delay each, and how far the aim is off.
    shots: Vec<Vec3>,
    errors: Vec<Vec3>,
    /// The level's side, as a multiple of the usual one.
    scale: f32,
    /// The RTS grid, row by row.
    solid: Vec<u8>,
}

impl Workload {
    fn level(&self) -> Scenario {
        let mut scene = Scenario::from(Sim::default());
        for (number, &[x, y, z, width, height, depth]) in self.boxes.iter().enumerate() {
            let body = BodyDefinition::new(
                Shape::Box(Vec3::new(width, height, depth)),
                Pose::at([x, y, z]),
            );
            scene.apply(Command::SetBody(format!("Box{number}").into(), Some(body)));
        }
        if !self.faces.is_empty() {
            let anticlockwise = |face: &[f32]| [0, 6, 3].map(|at| Vec3::from_slice(&face[at..]));
            let mesh = Shape::Mesh(self.faces.chunks_exact(9).map(anticlockwise).collect());
            scene.body(BodyDefinition::new(mesh, Pose::default()));
        }
        scene.sim.settle_level();
        scene
    }
}

/// The median and the 95th percentile of the last [`TICKS`] timings, which leaves out the warm-up.
fn summary(seconds: &[f64], scale: f64) -> Value {
    spread(seconds[seconds.len() - TICKS..].to_vec(), scale)
}

fn spread(mut seconds: Vec<f64>, scale: f64) -> Value {
    seconds.sort_by(f64::total_cmp);
    let at = |percent: usize| rounded(seconds[seconds.len() * percent / 100] * scale, 6);
    json!({"median": at(50), "p95": at(95)})
}

fn rounded(value: f64, digits: i32) -> f64 {
    (value * 10_f64.powi(digits)).round() / 10_f64.powi(digits)
}

fn timed(seconds: &mut Vec<f64>, work: impl FnOnce()) {
    let start = Instant::now();
    work();
    seconds.push(start.elapsed().as_secs_f64());
}

fn rays(load: &Workload) -> Value {
    let sim = load.level().sim;
    let (mut batches, mut hits) = (Vec::new(), 0);
    for _ in 0..WARM_UP + TICKS {
        timed(&mut batches, || {
            let lines = black_box(&load.starts).iter().zip(&load.ends);
            hits = black_box(
                lines
                    .filter(|(from, to)| !sim.is_line_clear(**from, **to))
                    .count(),
            );
        });
    }
    json!({"ray_ns": summary(&batches, 1e9 / load.starts.len() as f64), "hits_of_1000": hits})
}

/// Turns as `tests/bench/movement.gd` does, with other random numbers.
fn steer(
    scene: &mut Scenario,
    scale: f32,
    id: ActorId,
    seat: usize,
    tick: usize,
) -> Result<(), Invalid> {
    let position = scene[id].position();
    let intent = scene.intent(id);
    if position.length() > 90.0 * scale {
        intent.look_along(-position.with_y(0.0))?;
    } else if (tick + 90 - WARM_UP + seat * 7).is_multiple_of(90) {
        let draw = xxhash_rust::xxh3::xxh3_64_with_seed(&tick.to_le_bytes(), seat as u64);
        let radians = f32::from(draw as i16) / 16_384.0;
        intent.set_look([intent.look().x + radians.to_degrees(), 0.0])?;
    }
    Ok(())
}

fn movement(load: &Workload) -> Result<Value, Invalid> {
    let mut scene = load.level();
    let runner = tuned(|runner: &mut ActorDefinition| {
        runner.motor = Some(tuned(|motor: &mut MotorDefinition| {
            (motor.radius, motor.run_speed) = (0.4, 6.0)
        }));
    });
    let mut ids = Vec::new();
    for (start, wish) in load.starts.iter().zip(&load.wishes) {
        let id = scene.spawn(runner.clone(), *start);
        scene.intent(id).look_along(*wish)?;
        scene.steer(id, [0.0, -1.0]);
        ids.push(id);
    }
    let (mut steps, mut replays, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    let (mut metres, mut on_wall, mut on_floor) = (0.0, 0_u32, 0_u32);
    // Every actor as it was before each of the last ticks, with that tick's intent.
    let mut history: VecDeque<Vec<Actor>> = VecDeque::new();
    for tick in 0..WARM_UP + TICKS {
        for (seat, id) in ids.iter().enumerate() {
            steer(&mut scene, load.scale, *id, seat, tick)?;
        }
        let before: Vec<Actor> = ids.iter().map(|id| scene[*id].clone()).collect();
        if tick >= WARM_UP {
            let seat = tick % ids.len();
            let (id, sim) = (ids[seat], &mut scene.sim);
            timed(&mut replays, || {
                sim.restore_actor(id, &history[0][seat]);
                for past in &history {
                    if let Some(intent) = sim.intent_mut(id) {
                        *intent = *past[seat].intent();
                    }
                    black_box(sim.step_actor(id));
                }
            });
            errors.push(scene[id].position().distance(before[seat].position()));
            scene.sim.restore_actor(id, &before[seat]);
        }
        timed(&mut steps, || drop(black_box(scene.sim.step())));
        for (id, was) in ids.iter().zip(&before).filter(|_| tick >= WARM_UP) {
            metres += f64::from(scene[*id].position().distance(was.position()));
            on_wall += u32::from(scene[*id].is_on_wall());
            on_floor += u32::from(scene[*id].is_on_floor());
        }
        history.drain(..history.len() / REPLAY);
        history.push_back(before);
    }
    let samples = (ids.len() * TICKS) as f64;
    Ok(json!({
        "resim8_ms": summary(&replays, 1e3),
        "move_ms": summary(&steps, 1e3),
        "mean_speed": rounded(metres * 60.0 / samples, 2),
        "on_wall_share": rounded(f64::from(on_wall) / samples, 3),
        "on_floor_share": rounded(f64::from(on_floor) / samples, 3),
        // A replay meets the other runners where they are now, so one that touches another differs.
        "max_replay_error_m": rounded(errors.iter().copied().fold(0.0, f32::max).into(), 6),
        "exact_replays": errors.iter().filter(|error| **error == 0.0).count(),
    }))
}

/// The players and the shots of `tests/bench/rewind_stock.gd`, with Flank's human hitboxes.
fn rewind(load: &Workload) -> Value {
    let mut scene = load.level();
    scene.apply(Command::Configure(kit::checked(tuned(
        |settings: &mut Settings| settings.rewind_seconds = 0.3,
    ))));
    let ids: Vec<_> = load.starts.iter().map(|home| scene.target(*home)).collect();
    let pose = |player: f32, tick: f32| {
        let rotation = Quat::from_rotation_y(tick / 30.0 + player);
        Pose {
            position: load.starts[player as usize] + rotation * Vec3::X * 2.0,
            rotation,
        }
    };
    let (mut batches, mut hits, each) = (Vec::new(), 0, load.shots.len() / TICKS);
    for tick in -(WARM_UP as i32)..TICKS as i32 {
        for (player, id) in ids.iter().enumerate() {
            scene.change(*id, Change::Follow(pose(player as f32, tick as f32)));
        }
        scene.sim.step();
        let Ok(batch) = usize::try_from(tick) else {
            continue;
        };
        let lines: Vec<_> = (batch * each..(batch + 1) * each)
            .map(|shot| {
                let [shooter, victim, delay] = load.shots[shot].to_array();
                let from = pose(shooter, tick as f32).position + Vec3::Y * 1.6;
                let seen = pose(victim, (tick as f32 - delay).round()).position
                    + Vec3::Y * 0.9
                    + load.errors[shot];
                (
                    ids[shooter as usize],
                    from,
                    from + (seen - from).normalize_or_zero() * 100.0,
                    delay,
                )
            })
            .collect();
        timed(&mut batches, || {
            hits += black_box(&lines)
                .iter()
                .filter_map(|(id, from, to, delay)| {
                    scene.sim.actor_in_line(*id, *from, *to, *delay)
                })
                .count();
        });
    }
    json!({"shots100_ms": summary(&batches, 1e3), "shots": load.shots.len(), "hits": hits})
}

/// `None` outside Linux.
fn peak_rss_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(rounded(
        line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0,
        1,
    ))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [case, n, variant, file] = &arguments[..] else {
        return Err(
            "usage: bench ray|movement|rewind|server|perception|schedules|enemies|objectives|preview|rts|order N VARIANT|- FILE"
                .into(),
        );
    };
    let bytes = std::fs::read(file).map_err(|error| format!("{file}: {error}"))?;
    let load: Workload = serde_json::from_slice(&bytes)?;
    let mut result = match case.as_str() {
        "ray" if !load.ends.is_empty() => rays(&load),
        "rewind" if !load.shots.is_empty() => rewind(&load),
        "server" if !load.boxes.is_empty() => server::serve(&load, n.parse()?, file)?,
        "perception" if !load.ends.is_empty() => stealth::perception(&load)?,
        "schedules" if !load.boxes.is_empty() => stealth::schedules(&load, n.parse()?),
        "enemies" if !load.boxes.is_empty() => enemies::fight(&load, n.parse()?),
        "objectives" => missions::watch(n.parse()?),
        "preview" if !load.boxes.is_empty() => tactics::preview(&load, n.parse()?)?,
        "rts" if variant == "seek" && !load.solid.is_empty() => rts::seek(&load, n.parse()?)?,
        "rts" if !load.solid.is_empty() => rts::armies(&load, n.parse()?)?,
        "order" if !load.solid.is_empty() => rts::orders(&load, n.parse()?)?,
        "replay" => server::replay(&load, n.parse()?)?,
        "movement" if !load.wishes.is_empty() && !load.starts.is_empty() => movement(&load)?,
        _ => return Err(format!("{file} has no load for the case {case}").into()),
    };
    result["case"] = json!(case);
    result["n"] = json!(n.parse::<u32>()?);
    result["variant"] = json!(variant.trim_start_matches('-'));
    if result["ticks"].is_null() {
        result["ticks"] = json!(TICKS);
    }
    result["build"] = json!(if cfg!(debug_assertions) {
        "debug"
    } else {
        "release"
    });
    if result["peak_rss_mb"].is_null() {
        result["peak_rss_mb"] = json!(peak_rss_mb());
    }
    println!("{result}");
    Ok(())
}
