//! A population that queues, plays, rests and queues again, on a virtual clock.
//!
//! No mode fills with bots here, since those would put a ceiling on every wait.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use flank_host::matchmaker::ROUND;
use flank_host::matchmaker::queue::{Entry, Patience, Queue, Venue};
use flank_host::protocol::Mode;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use crate::{percentile, rounded, spread};

/// Each with its share in 100.
const MODES: [((&str, usize, usize), u32); 5] = [
    (("team_deathmatch", 2, 6), 35),
    (("domination", 2, 6), 20),
    (("siege_ranked", 2, 5), 25),
    (("free_for_all", 8, 1), 10),
    (("spies_and_mercs", 2, 2), 10),
];
const REGIONS: [(&str, u32); 5] = [
    ("europe", 38),
    ("north-america", 32),
    ("asia", 20),
    ("south-america", 6),
    ("oceania", 4),
];
const PARTIES: [(usize, u32); 5] = [(1, 72), (2, 16), (3, 6), (4, 4), (5, 2)];
const TRUST: [(f64, u32); 4] = [(100.0, 55), (70.0, 33), (40.0, 8), (5.0, 4)];
/// People arrive over the first of these, and waits that end between the two are counted.
const SPAN: [Duration; 2] = [Duration::from_secs(720), Duration::from_secs(720 + 3600)];
/// What a wait has beside the queue: a heartbeat until the server opens the match, and a poll until the player hears.
const HANDOVER_SECONDS: f64 = 1.5;

struct Rng(Pcg64);

impl Rng {
    fn unit(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / 2_f64.powi(32)
    }

    fn normal(&mut self) -> f64 {
        (0..12).map(|_| self.unit()).sum::<f64>() - 6.0
    }

    fn pick<T: Copy>(&mut self, shares: &[(T, u32)]) -> T {
        let (draw, mut sum) = (self.0.next_u32() % 100, 0);
        let found = shares.iter().find(|(_, share)| {
            sum += share;
            draw < sum
        });
        found.unwrap_or(&shares[0]).0
    }
}

fn population(players: usize, rng: &mut Rng) -> BTreeMap<i64, Entry> {
    let (mut parties, mut count) = (BTreeMap::new(), 0);
    while count < players {
        let size = rng.pick(&PARTIES).min(players - count);
        let entry = Entry {
            members: (count..count + size).map(|id| id as i64).collect(),
            mode: String::new(),
            region: rng.pick(&REGIONS).into(),
            rating: 1500.0 + 300.0 * rng.normal(),
            trust: rng.pick(&TRUST),
            since: Duration::ZERO,
        };
        parties.insert(count as i64, entry);
        count += size;
    }
    parties
}

fn width(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
}

fn mean_rating(team: &[Entry]) -> f64 {
    let ratings: Vec<_> = team
        .iter()
        .flat_map(|entry| entry.members.iter().map(|_| entry.rating))
        .collect();
    ratings.iter().sum::<f64>() / ratings.len() as f64
}

pub fn simulate(players: usize) -> Value {
    let mut rng = Rng(Pcg64::seed_from_u64(1));
    let modes = MODES.map(|((name, teams, team_size), _)| Mode {
        name: name.into(),
        teams,
        team_size,
        fills_with_bots: false,
    });
    let (parties, mut queue, mut now) = (
        population(players, &mut rng),
        Queue::default(),
        Duration::ZERO,
    );
    let mut due: BTreeSet<_> = parties
        .keys()
        .map(|first| (SPAN[0].mul_f64(rng.unit()), *first))
        .collect();
    let [mut waits, mut gaps, mut ranges, mut rounds] = [const { Vec::new() }; 4];
    let mut abroad = 0;
    while now < SPAN[1] {
        now += ROUND;
        while let Some(&(since, first)) = due.first().filter(|(since, _)| *since <= now) {
            due.pop_first();
            let mode = loop {
                let (name, _, team_size) = rng.pick(&MODES);
                if team_size >= parties[&first].members.len() {
                    break name.into();
                }
            };
            queue.add(
                Entry {
                    mode,
                    since,
                    ..parties[&first].clone()
                },
                now,
            );
        }
        let mut venues = REGIONS.map(|(region, _)| Venue {
            region,
            modes: &modes,
            free: players,
        });
        let start = Instant::now();
        let lineups = queue.form(&mut venues, Patience::default(), now);
        rounds.push(start.elapsed().as_secs_f64() * 1e3);
        for lineup in lineups {
            let (entries, length) = (lineup.teams.iter().flatten(), 420.0 + 300.0 * rng.unit());
            for entry in entries.clone() {
                due.insert((
                    now + Duration::from_secs_f64(length + 90.0 * rng.unit()),
                    entry.members[0],
                ));
            }
            if now < SPAN[0] {
                continue;
            }
            for entry in entries.clone() {
                waits.extend(
                    entry
                        .members
                        .iter()
                        .map(|_| (now - entry.since).as_secs_f64() + HANDOVER_SECONDS),
                );
                abroad +=
                    entry.members.len() * usize::from(entry.region != venues[lineup.venue].region);
            }
            gaps.extend(
                (lineup.teams.len() == 2)
                    .then(|| width(lineup.teams.iter().map(|team| mean_rating(team)))),
            );
            ranges.push(width(entries.map(|entry| entry.rating)));
        }
    }
    let matched = waits.len();
    // Those who still wait count with what they have waited, so that nobody can be left out to improve the figure.
    waits.extend(
        (0..players as i64).filter_map(|id| {
            Some((now - queue.ask(id, now)?.since).as_secs_f64() + HANDOVER_SECONDS)
        }),
    );
    json!({
        "wait_p99_s": percentile(&mut waits, 99),
        "wait_median_s": percentile(&mut waits, 50),
        "wait_longest_s": waits.last().copied().map(rounded),
        "rating_gap": spread(&mut gaps),
        "rating_range": spread(&mut ranges),
        "share_abroad": rounded(abroad as f64 / matched.max(1) as f64),
        "matches": ranges.len(),
        "round_ms": spread(&mut rounds),
    })
}
