//! What a replay costs, for a minute of a deathmatch of bots on the docks: `cargo run --release -p flank --example replay_cost`.

use std::error::Error;
use std::time::Instant;

use flank::modes::Directive;
use flank::replay::{Playback, Recorder};
use flank::{SaveLabel, Sim};

const TICKS: usize = 3600;

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let outcome = work();
    (start.elapsed().as_secs_f64() * 1e3, outcome)
}

fn print(what: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
    println!("  {what}: median {median:.3} ms, worst {worst:.3} ms");
}

fn measure(team_size: u32) -> Result<(), Box<dyn Error>> {
    let mut scene = flank_testing::modes::docks("team_deathmatch", 1, |rules| {
        rules.team_size = team_size;
        rules.score_limit = 0;
    });
    scene.apply(Directive::Begin.into());
    scene.run(5.0);
    let sim = &mut scene.sim;
    println!("{} bots", sim.actors().len());
    let key = sim.actors().next().ok_or("there is no bot")?.1.clone();
    let mut recorder = Recorder::start(sim, SaveLabel::default());
    let (mut recording, mut ghosts) = (Vec::new(), Vec::new());
    for tick in 1..=TICKS {
        sim.step().for_each(drop);
        recording.push(milliseconds(|| recorder.add(sim)).0);
        if tick % 97 == 0 {
            ghosts.push(milliseconds(|| recorder.ghost(&key, 2.0)).0);
        }
    }
    print("recording a tick", recording);
    print("a ghost of the last 2 s", ghosts);
    let mut replay = recorder.finish(sim);
    println!("  the file: {} kB", replay.save().len() / 1000);
    replay.simulation_version += 1;
    let mut sim = Sim::default();
    let mut playback = Playback::new(replay, &mut sim)?;
    let mut playing = Vec::new();
    while !playback.is_over() {
        let (time, outcome) = milliseconds(|| playback.step(&mut sim));
        outcome?;
        playing.push(time);
        sim.drain_events().for_each(drop);
    }
    print("playing a tick of the track", playing);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    [6, 32].into_iter().try_for_each(measure)
}
