//! Who waits, and which of them play together. It has no I/O and no clock.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use super::teams::{self, Group};
use crate::protocol::{Mode, PlayerId};

/// The most players who wait.
pub const ROOM: usize = 50_000;
/// How far another's rating may be from an entry's at first, and what the square of the seconds adds.
/// So the search stays narrow while a close match is still likely.
const RATING_REACH: [f64; 2] = [100.0, 1.0];
/// Likewise for trust.
const TRUST_REACH: [f64; 2] = [30.0, 0.1];
/// Likewise between the mean ratings of two teams that have several seats.
const TEAM_REACH: [f64; 2] = [25.0, 0.25];
/// After this, neither rating nor trust keeps anyone apart.
const OPEN_TO_ALL: Duration = Duration::from_secs(28);
/// The most neighbours in rating that are looked at for one entry.
const NEIGHBOURS: usize = 2048;

/// How long an entry waits before it settles for less.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// For bots in the empty seats.
    pub bots: Duration,
    /// For a server in another region.
    pub regions: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self {
            bots: Duration::from_secs(30),
            regions: Duration::from_secs(20),
        }
    }
}

/// A party or a lone player, who waits.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// At least one.
    pub members: Vec<PlayerId>,
    /// What they want to play.
    pub mode: String,
    /// Where.
    pub region: String,
    /// The mean of theirs.
    pub rating: f64,
    /// The lowest of theirs.
    pub trust: f64,
    /// When they began to wait.
    pub since: Duration,
}

/// A server that has room.
#[derive(Clone, Copy, Debug)]
pub struct Venue<'a> {
    /// Where it is.
    pub region: &'a str,
    /// What it hosts.
    pub modes: &'a [Mode],
    /// How many more matches it can take.
    pub free: usize,
}

/// A match that was formed.
#[derive(Debug)]
pub struct Lineup {
    /// Its server's place in the list of venues.
    pub venue: usize,
    /// What that server makes of the mode.
    pub mode: Mode,
    /// The entries of each team. Bots take the seats that they leave.
    pub teams: Vec<Vec<Entry>>,
}

/// Everyone who waits, for any mode.
#[derive(Default)]
pub struct Queue {
    /// By their first members, each with the time that it last asked how it stands.
    entries: BTreeMap<PlayerId, (Entry, Duration)>,
    first_members: HashMap<PlayerId, PlayerId>,
}

impl Queue {
    /// Whether so many more players can wait.
    pub fn has_room(&self, players: usize) -> bool {
        self.first_members.len() + players <= ROOM
    }

    /// Adds an entry, in place of any that its members were in.
    pub fn add(&mut self, entry: Entry, now: Duration) {
        let Some(&first) = entry.members.first() else {
            return;
        };
        for member in &entry.members {
            self.remove(*member);
            self.first_members.insert(*member, first);
        }
        self.entries.insert(first, (entry, now));
    }

    /// Takes out a player's whole entry.
    pub fn remove(&mut self, player: PlayerId) -> Option<Entry> {
        let (entry, _) = self.entries.remove(self.first_members.get(&player)?)?;
        entry
            .members
            .iter()
            .for_each(|member| _ = self.first_members.remove(member));
        Some(entry)
    }

    /// A player's entry, which is thereby heard from.
    pub fn ask(&mut self, player: PlayerId, now: Duration) -> Option<&Entry> {
        let (entry, heard) = self.entries.get_mut(self.first_members.get(&player)?)?;
        *heard = now;
        Some(entry)
    }

    /// Takes out the entries that were last heard from before a time.
    pub fn drop_silent(&mut self, before: Duration) {
        let silent = self
            .entries
            .iter()
            .filter(|(_, (_, heard))| *heard < before);
        for first in silent.map(|(first, _)| *first).collect::<Vec<_>>() {
            self.remove(first);
        }
    }

    /// Forms what matches it can, for those first who have waited longest. Their entries leave the queue.
    pub fn form(&mut self, venues: &mut [Venue], patience: Patience, now: Duration) -> Vec<Lineup> {
        let mut pools = BTreeMap::<&str, Pool>::new();
        for (entry, _) in self.entries.values() {
            pools.entry(&entry.mode).or_default().entries.push(entry);
        }
        for (place, venue) in venues
            .iter()
            .enumerate()
            .filter(|(_, venue)| venue.free > 0)
        {
            for mode in venue.modes {
                if let Some(pool) = pools.get_mut(mode.name.as_str()) {
                    pool.hosts
                        .entry(venue.region)
                        .or_default()
                        .push((place, mode));
                }
            }
        }
        let mut anchors = Vec::new();
        for (mode, pool) in pools.iter_mut().filter(|(_, pool)| !pool.hosts.is_empty()) {
            pool.entries.sort_by(|a, b| a.rating.total_cmp(&b.rating));
            pool.is_taken = vec![false; pool.entries.len()];
            anchors.extend(
                pool.entries
                    .iter()
                    .enumerate()
                    .map(|(place, entry)| (entry.since, *mode, place)),
            );
        }
        anchors.sort_unstable();
        let lineups: Vec<_> = anchors
            .into_iter()
            .filter_map(|(_, mode, anchor)| {
                pools
                    .get_mut(mode)?
                    .form_around(anchor, venues, patience, now)
            })
            .collect();
        for entry in lineups
            .iter()
            .flat_map(|lineup| lineup.teams.iter().flatten())
        {
            self.remove(entry.members[0]);
        }
        lineups
    }
}

fn reach([start, growth]: [f64; 2], waited: Duration) -> f64 {
    match waited < OPEN_TO_ALL {
        true => start + growth * waited.as_secs_f64().powi(2),
        false => f64::INFINITY,
    }
}

/// One mode, during one round.
#[derive(Default)]
struct Pool<'a> {
    /// In the order of their ratings.
    entries: Vec<&'a Entry>,
    is_taken: Vec<bool>,
    /// By region, the venues that host it.
    hosts: BTreeMap<&'a str, Vec<(usize, &'a Mode)>>,
}

impl Pool<'_> {
    /// The anchor and those within its reach who pass a test, the closest in rating first.
    fn gather(
        &self,
        anchor: usize,
        waited: Duration,
        most: usize,
        suits: impl Fn(&Entry) -> bool,
    ) -> Vec<usize> {
        let own = self.entries[anchor];
        let gap = |other: &usize| (self.entries[*other].rating - own.rating).abs();
        let mut below = (0..anchor).rev().peekable();
        let mut above = (anchor + 1..self.entries.len()).peekable();
        let outward = std::iter::from_fn(|| match (below.peek(), above.peek()) {
            (Some(low), Some(high)) if gap(low) <= gap(high) => below.next(),
            _ => above.next().or_else(|| below.next()),
        });
        let others = outward
            .take_while(|other| gap(other) <= reach(RATING_REACH, waited))
            .take(NEIGHBOURS)
            .filter(|other| {
                let entry = self.entries[*other];
                !self.is_taken[*other]
                    && (entry.trust - own.trust).abs() <= reach(TRUST_REACH, waited)
                    && suits(entry)
            });
        std::iter::once(anchor).chain(others).take(most).collect()
    }

    fn form_around(
        &mut self,
        anchor: usize,
        venues: &mut [Venue],
        patience: Patience,
        now: Duration,
    ) -> Option<Lineup> {
        let own = Some(self.entries[anchor]).filter(|_| !self.is_taken[anchor])?;
        let waited = |entry: &Entry| now.saturating_sub(entry.since);
        let travels = |entry: &Entry| waited(entry) >= patience.regions;
        let home = self.hosts.get_key_value(own.region.as_str());
        let abroad = self
            .hosts
            .iter()
            .take_while(|_| travels(own))
            .filter(|(region, _)| **region != own.region);
        let options = home
            .into_iter()
            .chain(abroad)
            .filter_map(|(region, hosts)| {
                let open = hosts.iter().filter(|(venue, mode)| {
                    venues[*venue].free > 0 && mode.team_size >= own.members.len()
                });
                let (venue, mode) = *open.max_by_key(|(venue, _)| venues[*venue].free)?;
                let chosen = self.gather(
                    anchor,
                    waited(own),
                    4 * mode.teams * mode.team_size,
                    |entry| {
                        entry.members.len() <= mode.team_size
                            && (entry.region == *region || travels(entry))
                    },
                );
                let group = |place: &usize| Group {
                    size: self.entries[*place].members.len(),
                    rating: self.entries[*place].rating,
                };
                Some((
                    venue,
                    mode,
                    chosen.iter().map(group).collect::<Vec<_>>(),
                    chosen,
                ))
            });
        // People in any region come before bots at home.
        let (mut full, mut short) = (None, None);
        for option @ (_, mode, ..) in options {
            let groups = &option.2;
            if let Some(mut deal) = teams::fill(groups, mode.teams, mode.team_size) {
                let gap = teams::even_out(groups, &mut deal);
                if mode.team_size == 1 || gap <= reach(TEAM_REACH, waited(own)) {
                    full = Some((deal, option));
                    break;
                }
            } else if short.is_none() && mode.fills_with_bots && waited(own) >= patience.bots {
                let mut deal = teams::spread(groups, mode.teams, mode.team_size);
                teams::even_out(groups, &mut deal);
                short = Some((deal, option));
            }
        }
        let (deal, (venue, mode, _, chosen)) = full.or(short)?;
        venues[venue].free -= 1;
        deal.iter()
            .flatten()
            .for_each(|group| self.is_taken[chosen[*group]] = true);
        let entries = |team: &Vec<usize>| {
            team.iter()
                .map(|group| self.entries[chosen[*group]].clone())
                .collect()
        };
        Some(Lineup {
            venue,
            mode: mode.clone(),
            teams: deal.iter().map(entries).collect(),
        })
    }
}
