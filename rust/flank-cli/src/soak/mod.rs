//! `flank soak`: plays seeded random matches on simulated links, and checks invariants at every tick.

mod battle;
mod director;
mod invariant;
mod mission;
#[cfg(test)]
mod planted;
mod random_player;
mod replays;
mod rng;
mod session;
mod walkers;
mod watch;
mod yard;

use std::io::Write;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::thread;

use clap::ValueEnum;

use self::invariant::{Invariant, Verdict};
use self::rng::Rng;

#[derive(clap::Args)]
pub struct Task {
    /// How much game time to play
    #[arg(long, default_value = "1", value_parser = hours)]
    hours: f64,
    /// Play this many matches instead
    #[arg(long, conflicts_with = "hours", value_parser = clap::value_parser!(u64).range(1..))]
    matches: Option<u64>,
    /// The seed of the first match. Each further match has the next
    #[arg(long, default_value = "0")]
    seed: u64,
    /// Play only this [default: each in turn]
    #[arg(long)]
    genre: Option<Genre>,
    /// How many matches to play at once [default: one for each core]
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
}

fn hours(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|hours| *hours > 0.0 && *hours <= 1e6)
        .ok_or("it must be a number above 0, up to a million")
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Genre {
    /// A built-in ruleset, with bots
    Shooter,
    /// Two squads clear a house, while players use gadgets
    Breach,
    /// Guards, lights and a crowd
    Stealth,
    /// A party with orders and Showdowns
    Tactics,
    /// A battle in lockstep
    Rts,
}

impl Genre {
    fn name(self) -> String {
        let value = self.to_possible_value().unwrap_or_default();
        value.get_name().into()
    }
}

/// One match. All that happens in it follows from these.
#[derive(Clone, Copy)]
struct Trial {
    genre: Genre,
    seed: u64,
    /// How long things are stirred. A calm follows, in which all must come to agree.
    seconds: u32,
}

impl Trial {
    fn new(genre: Option<Genre>, seed: u64) -> Self {
        let all = Genre::value_variants();
        let genre = genre.unwrap_or(all[(seed % all.len() as u64) as usize]);
        let longest = if genre == Genre::Rts { 600 } else { 240 };
        Self {
            genre,
            seed,
            seconds: 30 + Rng::new(seed, 0).below(longest) as u32,
        }
    }

    fn play(self) -> Verdict {
        guarded(|| match self.genre {
            Genre::Rts => battle::play(self, |_, _| {}),
            _ => session::play(self, |_, _| {}),
        })
    }
}

/// Makes a panic the failure of one match.
fn guarded(play: impl FnOnce() -> Verdict) -> Verdict {
    catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        Invariant::NoPanic.broken(text.unwrap_or("it gave no message"))
    })
}

/// The matches that have been begun.
#[derive(Default)]
struct Ledger {
    matches: u64,
    seconds: u64,
    failures: u64,
    /// The seconds that failed matches were to last.
    lost_seconds: u64,
}

impl Task {
    /// Prints each failure as it is found. Returns the total, and whether nothing failed.
    pub fn run(&self) -> (Vec<String>, bool) {
        let ledger = Mutex::new(Ledger::default());
        let jobs = self.jobs.or(thread::available_parallelism().ok());
        thread::scope(|scope| {
            for _ in 0..jobs.map_or(1, NonZeroUsize::get).min(256) {
                scope.spawn(|| self.work(&ledger));
            }
        });
        let Ledger {
            matches,
            seconds,
            failures,
            lost_seconds,
        } = ledger.into_inner().unwrap_or_default();
        let hours = (seconds - lost_seconds) as f64 / 3600.0;
        let total = format!("matches: {matches}, failed: {failures}, hours passed: {hours:.2}");
        (vec![total], failures == 0)
    }

    fn work(&self, ledger: &Mutex<Ledger>) {
        while let Some(trial) = ledger
            .lock()
            .ok()
            .and_then(|mut ledger| self.next(&mut ledger))
        {
            if let Err(failure) = trial.play()
                && let Ok(mut ledger) = ledger.lock()
            {
                ledger.failures += 1;
                ledger.lost_seconds += u64::from(trial.seconds);
                let seed = trial.seed;
                let genre = trial.genre.name();
                _ = writeln!(
                    std::io::stdout(),
                    "seed {seed}: {failure}\n  flank soak --genre {genre} --seed {seed} --matches 1"
                );
            }
        }
    }

    fn next(&self, ledger: &mut Ledger) -> Option<Trial> {
        let has_more = match self.matches {
            Some(matches) => ledger.matches < matches,
            None => (ledger.seconds as f64) < self.hours * 3600.0,
        };
        has_more.then(|| {
            let trial = Trial::new(self.genre, self.seed.wrapping_add(ledger.matches));
            ledger.matches += 1;
            ledger.seconds += u64::from(trial.seconds);
            trial
        })
    }
}
