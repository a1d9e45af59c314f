//! All the cases in one run.

use anyhow::Result;

use super::cases::{CASES, Case, Interface, LOAD_ALLOWANCE_MS, Target};
use super::{Bench, chart};
use crate::files;

/// The medians of a side's runs.
#[derive(Clone, Copy)]
struct Measured {
    figure: f64,
    megabytes: f64,
}

impl Measured {
    const NOTHING: Self = Self {
        figure: f64::NAN,
        megabytes: f64::NAN,
    };

    fn of(case: &Case, lines: &[String]) -> Result<Self> {
        let figures = lines.iter().map(|line| case.figure(line));
        let memory = Case {
            key: "peak_rss_mb",
            ..*case
        };
        // Only Linux tells.
        let sizes = lines
            .iter()
            .map(|line| memory.figure(line).unwrap_or(f64::NAN));
        Ok(Self {
            figure: median(figures.collect::<Result<_>>()?),
            megabytes: median(sizes.collect()),
        })
    }
}

/// Flank's side, and plain Godot's if there is one. A machine's speed drifts, so they take turns.
fn measure(bench: &Bench, case: &Case, rounds: u32) -> Result<(Measured, Option<Measured>)> {
    let mut stock = Vec::new();
    let mut flank = Vec::new();
    for _ in 0..rounds {
        if case.has_stock_side() {
            stock.push(bench.stock(case)?);
        }
        flank.push(bench.flank(case)?);
    }
    stock.iter().for_each(|line| eprintln!("Godot {line}"));
    flank.iter().for_each(|line| eprintln!("Flank {line}"));
    let stock = case.has_stock_side().then(|| Measured::of(case, &stock));
    Ok((Measured::of(case, &flank)?, stock.transpose()?))
}

/// What was reached, what was aimed for, and whether that is met.
fn verdict(target: Target, flank: Measured, stock: Measured) -> String {
    let memory = flank.megabytes / stock.megabytes;
    let (flank, stock) = (flank.figure, stock.figure);
    let (text, is_met) = match target {
        Target::Faster(least) => {
            let ratio = stock / flank;
            (format!("{ratio:.1}x as good, of {least}x"), ratio >= least)
        }
        Target::AtMost(most) => {
            let ratio = flank / stock;
            (format!("{ratio:.2}x the time, of {most}x"), ratio <= most)
        }
        Target::Load(most) => {
            let ratio = flank / stock;
            let is_quick = ratio <= most || flank - stock <= LOAD_ALLOWANCE_MS;
            let text = format!("{ratio:.2}x the time and {memory:.2}x the memory, of {most}x");
            (text, is_quick && memory <= most)
        }
        Target::Budget(most) => (format!("of {most}"), flank <= most),
    };
    text + if is_met { "" } else { ": MISSED" }
}

/// Prints the ratios and the budgets, and draws the ratios into `build/bench/speed.svg`.
pub fn compare(bench: &Bench, rounds: u32) -> Result<()> {
    println!(
        "Medians of {rounds} runs:\n{:<24} {:<8} {:<21} {:>10} {:>10} {:>9}",
        "case", "through", "key", "Godot", "Flank", "MB"
    );
    let mut bars = Vec::new();
    for case in CASES {
        let (flank, stock) = measure(bench, case, rounds)?;
        let through = match case.interface {
            Interface::Game => "GDScript",
            Interface::Rust | Interface::RustOnLevel | Interface::Hosting => "Rust",
        };
        let theirs = stock.unwrap_or(Measured::NOTHING);
        let [stock_text, stock_memory] = stock.map_or_else(Default::default, |stock| {
            [
                format!("{:.4}", stock.figure),
                format!("{:.0}", stock.megabytes),
            ]
        });
        println!(
            "{:<24} {through:<8} {:<21} {stock_text:>10} {:>10.4} {stock_memory:>4} {:>4.0}  {}",
            case.title(),
            case.key,
            flank.figure,
            flank.megabytes,
            verdict(case.target, flank, theirs),
        );
        if let Target::Faster(least) = case.target {
            let title = format!("{} ({through})", case.title());
            bars.push((title, theirs.figure / flank.figure, least));
        }
    }
    files::write(
        &bench.workload.with_file_name("speed.svg"),
        &chart::draw(&bars),
    )
}

/// Prints how each side's figure and memory grow at ten times the size.
pub fn scale(bench: &Bench, rounds: u32) -> Result<()> {
    // These have one size, have a larger one in the list already, or are as large as the engine, a ruleset or two cores allow.
    let is_left_out = |case: &Case| {
        [
            "hitches",
            "load",
            "arena",
            "server",
            "bandwidth",
            "rts",
            "matches",
        ]
        .contains(&case.name)
    };
    println!(
        "{:<26} {:<6} {:>10} {:>10} {:>7} {:>7}",
        "case", "side", "usual", "tenfold", "growth", "memory"
    );
    for case in CASES.iter().filter(|case| !is_left_out(case)) {
        let usual = measure(bench, case, rounds)?;
        let larger = Case {
            n: case.n * 10,
            ..*case
        };
        let print = |side: &str, usual: Measured, tenfold: Measured| {
            println!(
                "{:<26} {side:<6} {:>10.4} {:>10.4} {:>6.1}x {:>6.1}x",
                larger.title(),
                usual.figure,
                tenfold.figure,
                tenfold.figure / usual.figure,
                tenfold.megabytes / usual.megabytes
            );
        };
        match measure(bench, &larger, rounds) {
            Ok(tenfold) => {
                print("Flank", usual.0, tenfold.0);
                if let Some((usual, tenfold)) = usual.1.zip(tenfold.1) {
                    print("Godot", usual, tenfold);
                }
            }
            Err(error) => println!("{:<26} {error:#}", larger.title()),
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

    #[test]
    fn a_missed_target_is_marked() {
        let judge = |target, flank, stock| {
            let side = |figure| Measured {
                figure,
                ..Measured::NOTHING
            };
            verdict(target, side(flank), side(stock))
        };
        assert_eq!(
            judge(Target::Faster(10.0), 2.0, 20.0),
            "10.0x as good, of 10x"
        );
        assert!(judge(Target::Faster(10.0), 2.1, 20.0).ends_with("MISSED"));
        assert!(judge(Target::AtMost(1.5), 16.0, 10.0).ends_with("MISSED"));
        assert_eq!(judge(Target::Budget(4.0), 3.0, f64::NAN), "of 4");
    }

    #[test]
    fn a_short_load_has_an_allowance_of_time_and_none_of_memory() {
        let side = |figure, megabytes| Measured { figure, megabytes };
        let is_missed =
            |flank| verdict(Target::Load(1.5), flank, side(20.0, 100.0)).ends_with("MISSED");
        assert!(!is_missed(side(50.0, 150.0)));
        assert!(is_missed(side(51.0, 150.0)));
        assert!(is_missed(side(20.0, 151.0)));
    }
}
