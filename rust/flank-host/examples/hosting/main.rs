//! The benchmarks of `flank serve` and `flank matchmaker`. `cargo xtask bench` runs it as `hosting CASE N`.
//! `hosting matches N LEVEL` plays on a level file.

mod matches;
mod matchmaking;
mod player;
mod yard;

use anyhow::{Result, bail};
use serde_json::{Value, json};

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

fn percentile(values: &mut [f64], percent: usize) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values
        .get(values.len() * percent / 100)
        .copied()
        .map(rounded)
}

fn spread(values: &mut [f64]) -> Value {
    json!({"median": percentile(values, 50), "p95": percentile(values, 95)})
}

/// `None` outside Linux.
fn peak_rss_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some((line.split_whitespace().next()?.parse::<f64>().ok()? / 102.4).round() / 10.0)
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (case, n, mut result) = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["clients", n, code, level] => {
            return matches::play(n.parse()?, code.parse()?, level.as_ref());
        }
        [case @ "matches", n] => (case, n, matches::serve(n.parse()?, None)?),
        [case @ "matches", n, level] => {
            (case, n, matches::serve(n.parse()?, Some(level.as_ref()))?)
        }
        [case @ "matchmaking", n] => (case, n, matchmaking::simulate(n.parse()?)),
        _ => bail!("use `matches N [LEVEL]` or `matchmaking N`"),
    };
    result["case"] = json!(case);
    result["n"] = json!(n.parse::<u32>()?);
    result["build"] = json!(if cfg!(debug_assertions) {
        "debug"
    } else {
        "release"
    });
    result["peak_rss_mb"] = json!(peak_rss_mb());
    println!("{result}");
    Ok(())
}
