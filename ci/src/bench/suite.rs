//! All the cases in one run, with their targets.

use anyhow::Result;
use serde_json::Value;

use super::{Bench, Case, chart};
use crate::files;

/// What the comparison runs: case, N, variant, and the least ratio that is aimed for.
const SUITE: [(&str, u32, &str, f64); 14] = [
    ("ray", 12, "", 3.0),
    ("ray", 12, "mesh", 3.0),
    ("movement", 100, "", 3.0),
    ("movement", 100, "mesh", 3.0),
    ("movement", 100, "resim", 4.0),
    ("movement", 100, "resim-mesh", 4.0),
    ("rewind", 100, "math", 8.0),
    ("perception", 2000, "100", 4.0),
    ("crowd", 2000, "", 3.0),
    ("rts", 10_000, "", 4.0),
    ("order", 200, "shared", 2.0),
    ("paths", 1000, "", 3.0),
    ("bandwidth", 12, "60", 5.0),
    ("bandwidth", 100, "60", 5.0),
];

/// The levels that are loaded with Flank and without. Flank may add half, or 30 ms, to the time, and half to the memory.
const LOADS: [(u32, &str); 4] = [
    (2048, "terrain"),
    (2000, "props"),
    (20_000, "bodies"),
    (100_000, "grid"),
];

/// The cases that have no stock side: case, N, key, and the most that the figure may be. Of timings, that is the 95th percentile.
pub const BUDGETS: [(&str, u32, &str, f64); 10] = [
    ("server", 12, "tick_ms", 0.25),
    ("server", 100, "tick_ms", 2.0),
    ("schedules", 400, "tick_ms", 0.06),
    ("mansion", 400, "frame_ms", 1.0),
    ("preview", 20, "preview_ms", 8.0),
    ("save", 400, "save_ms", 8.0),
    ("save", 400, "load_ms", 8.0),
    ("hitches", 1, "worst_frame_ms", 4.0),
    ("matches", 50, "tick_ms", 16.0),
    ("matchmaking", 10_000, "wait_p99_s", 35.0),
];

/// Prints the ratios and the budgets, and draws the ratios into `build/bench/speed.svg`.
pub fn compare(bench: &Bench, rounds: u32) -> Result<()> {
    let mut table = format!(
        "{:<24} {:<10} {:>10} {:>10} {:>7} {:>7}",
        "case", "key", "Godot", "Flank", "ratio", "target"
    );
    let mut bars = Vec::new();
    for (name, n, variant, target) in SUITE {
        let case = Case::new(name, n, variant)?;
        let mut stock = Vec::new();
        let mut flank = Vec::new();
        // A machine's speed drifts, so the sides take turns.
        for round in 0..rounds {
            let stock_line = bench.stock(&case)?;
            let flank_line = bench.flank(&case)?;
            if round == 0 {
                println!("Godot {stock_line}\nFlank {flank_line}");
            }
            stock.push(case.figure(&stock_line)?);
            flank.push(case.figure(&flank_line)?);
        }
        let stock = median(stock);
        let flank = median(flank);
        let title = format!("{name} {n} {variant}");
        let key = case.key;
        let ratio = stock / flank;
        table += &format!(
            "\n{title:<24} {key:<10} {stock:>10.4} {flank:>10.4} {ratio:>6.1}x {target:>6.0}x"
        );
        bars.push((title, ratio, target));
    }
    for (n, variant) in LOADS {
        let load = Case::new("load", n, variant)?;
        let lines = (0..rounds).map(|_| Ok([bench.stock(&load)?, bench.flank(&load)?]));
        let lines = lines.collect::<Result<Vec<_>>>()?;
        for key in ["load_ms", "peak_rss_mb"] {
            let figures = |side: usize| {
                lines
                    .iter()
                    .map(|pair| Case { key, ..load }.figure(&pair[side]))
                    .collect::<Result<_>>()
            };
            let title = format!("load {n} {variant}");
            let stock = median(figures(0)?);
            let flank = median(figures(1)?);
            table += &format!(
                "\n{title:<24} {key:<11}{stock:>10.1} {flank:>10.1} {:>6.2}x as much, of 1.5x",
                flank / stock
            );
        }
    }
    for (name, n, key, budget) in BUDGETS {
        let case = Case {
            key,
            ..Case::new(name, n, "")?
        };
        let lines = (0..rounds)
            .map(|_| bench.flank(&case))
            .collect::<Result<Vec<_>>>()?;
        println!("Flank {}", lines[0]);
        let figures = lines
            .iter()
            .map(|line| case.figure(line))
            .collect::<Result<_>>()?;
        table += &format!(
            "\n{:<24} {:<21} {:>10.4} {budget:>15}",
            format!("{name} {n}"),
            if key.ends_with("_ms") {
                format!("{key}, p95")
            } else {
                key.into()
            },
            median(figures)
        );
    }
    println!("\nMedians of {rounds} runs:\n{table}");
    files::write(
        &bench.workload.with_file_name("speed.svg"),
        &chart::draw(&bars),
    )
}

pub fn scale(bench: &Bench, rounds: u32) -> Result<()> {
    let compared = SUITE
        .iter()
        .map(|(name, n, variant, _)| (*name, *n, *variant));
    let mut cases: Vec<_> = compared
        .chain(BUDGETS.iter().map(|(name, n, ..)| (*name, *n, "")))
        .collect();
    cases.dedup();
    // These are tenfold sizes of other cases already.
    cases.retain(|(name, n, _)| !matches!((*name, n), ("server" | "bandwidth", 100)));
    // This has one size.
    cases.retain(|(name, ..)| *name != "hitches");
    println!(
        "{:<26} {:>10} {:>10} {:>7} {:>8} {:>8} {:>7}",
        "case", "usual", "tenfold", "growth", "MB", "MB", "growth"
    );
    for (name, n, variant) in cases {
        let measure = |n| -> Result<[f64; 2]> {
            let case = Case::new(name, n, variant)?;
            let mut figures = Vec::new();
            let mut memory = Vec::new();
            for _ in 0..rounds {
                let line = bench.flank(&case)?;
                figures.push(case.figure(&line)?);
                memory.push(
                    serde_json::from_str::<Value>(&line)?["peak_rss_mb"]
                        .as_f64()
                        .unwrap_or(f64::NAN),
                );
            }
            Ok([median(figures), median(memory)])
        };
        let (title, [time, size]) = (format!("{name} {n} {variant}"), measure(n)?);
        match measure(n * 10) {
            Ok([more_time, more_size]) => println!(
                "{title:<26} {time:>10.4} {more_time:>10.4} {:>6.1}x {size:>8.0} {more_size:>8.0} {:>6.1}x",
                more_time / time,
                more_size / size
            ),
            Err(error) => println!("{title:<26} {time:>10.4} and at {}: {error:#}", n * 10),
        }
    }
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        assert_eq!(median(vec![9.0, 1.0, 2.0]), 2.0);
        assert_eq!(median(vec![9.0, 1.0, 2.0, 4.0]), 3.0);
    }
}
