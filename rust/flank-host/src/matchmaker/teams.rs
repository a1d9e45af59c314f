//! Dealing parties into teams.

use flank_core::teams::{Load, deal};
use std::collections::HashSet;

/// The most steps of one search, which keeps awkward parties from holding up a round.
const STEPS: usize = 4000;

/// With up to so many groups in two teams, every split is tried.
const FEW: usize = 12;

/// A party, or a lone player.
#[derive(Clone, Copy)]
pub struct Group {
    pub size: usize,
    /// The mean of its members'.
    pub rating: f64,
}

/// For each team, the places of its groups in the list that they came from.
pub type Deal = Vec<Vec<usize>>;

struct Search<'a> {
    groups: &'a [Group],
    free: Vec<usize>,
    deal: Deal,
    /// Teams differ only in their free seats, so these are sorted.
    dead_ends: HashSet<(usize, Vec<usize>)>,
}

impl Search<'_> {
    /// `people` is how many there are in the groups from `next` on.
    fn fill(&mut self, next: usize, people: usize) -> bool {
        let needed: usize = self.free.iter().sum();
        if needed == 0 || people < needed {
            return needed == 0;
        }
        let size = self.groups[next].size;
        let mut gaps = self.free.clone();
        gaps.sort_unstable();
        if self.dead_ends.len() >= STEPS || !self.dead_ends.insert((next, gaps.clone())) {
            return false;
        }
        gaps.dedup();
        // The tightest gap first leaves the wide ones to parties.
        for gap in gaps.into_iter().filter(|gap| *gap >= size) {
            let team = self.free.iter().position(|free| *free == gap).unwrap_or(0);
            self.free[team] -= size;
            self.deal[team].push(next);
            if self.fill(next + 1, people - size) {
                return true;
            }
            self.free[team] += size;
            self.deal[team].pop();
        }
        next > 0 && self.fill(next + 1, people - size)
    }
}

/// Fills every seat, with the first group and otherwise the earliest that fit.
pub fn fill(groups: &[Group], teams: usize, team_size: usize) -> Option<Deal> {
    let mut search = Search {
        groups,
        free: vec![team_size; teams],
        deal: vec![Vec::new(); teams],
        dead_ends: HashSet::new(),
    };
    let people = groups.iter().map(|group| group.size).sum();
    search.fill(0, people).then_some(search.deal)
}

/// Spreads the earliest groups that fit over the teams, and leaves the other seats to bots.
pub fn spread(groups: &[Group], teams: usize, team_size: usize) -> Deal {
    let load = |group: usize| Load {
        players: groups[group].size,
        skill: 0,
    };
    let mut loads = vec![Load::default(); teams];
    let place = |group| Some((group, deal(&[load(group)], &mut loads, team_size)?[0]));
    let mut placed: Vec<(usize, usize)> = (0..groups.len()).filter_map(place).collect();
    // Dealing the same groups again, the largest first, evens out the numbers.
    let mut chosen: Vec<_> = placed.iter().map(|(group, _)| *group).collect();
    chosen.sort_by_key(|group| std::cmp::Reverse(groups[*group].size));
    let sizes: Vec<_> = chosen.iter().copied().map(load).collect();
    if let Some(again) = deal(&sizes, &mut vec![Load::default(); teams], team_size) {
        placed = chosen.into_iter().zip(again).collect();
    }
    let mut members = vec![Vec::new(); teams];
    placed
        .into_iter()
        .for_each(|(group, team)| members[team].push(group));
    members
}

/// Makes the teams' mean ratings as even as it can, with the same number of people in each.
/// Returns the difference between the best team and the worst.
pub fn even_out(groups: &[Group], deal: &mut Deal) -> f64 {
    match &mut deal[..] {
        [one, other] if one.len() + other.len() <= FEW => split_anew(groups, one, other),
        _ => swap_until_even(groups, deal),
    }
    let means = deal
        .iter()
        .filter(|team| !team.is_empty())
        .map(|team| mean(groups, team));
    means.clone().fold(f64::MIN, f64::max) - means.fold(f64::MAX, f64::min)
}

/// The people in some groups, and the sum of their ratings.
fn weigh<'a>(groups: &[Group], team: impl IntoIterator<Item = &'a usize>) -> (usize, f64) {
    let members = team.into_iter().map(|group| groups[*group]);
    members.fold((0, 0.0), |(size, sum), group| {
        (size + group.size, sum + group.rating * group.size as f64)
    })
}

fn mean(groups: &[Group], team: &[usize]) -> f64 {
    let (size, sum) = weigh(groups, team);
    sum / size as f64
}

/// Tries every way to make two teams, so a party can also change places with several lone players.
fn split_anew(groups: &[Group], one: &mut Vec<usize>, other: &mut Vec<usize>) {
    let all = [&one[..], other].concat();
    let size = weigh(groups, &*one).0;
    let fair = mean(groups, &all);
    let chosen = |mask: u32| {
        all.iter()
            .enumerate()
            .filter(move |(bit, _)| mask >> bit & 1 == 1)
            .map(|(_, group)| group)
    };
    let splits = (0..1 << all.len()).filter_map(|mask| {
        let (people, sum) = weigh(groups, chosen(mask));
        (people == size).then_some(((sum - fair * size as f64).abs(), mask))
    });
    if let Some((_, mask)) = splits.min_by(|a, b| a.0.total_cmp(&b.0)) {
        (*one, *other) = (
            chosen(mask).copied().collect(),
            chosen(!mask).copied().collect(),
        );
    }
}

/// Swaps groups of one size between teams, for as long as that brings the teams' mean ratings closer.
fn swap_until_even(groups: &[Group], deal: &mut Deal) {
    let sizes: Vec<_> = deal
        .iter()
        .map(|team| weigh(groups, team).0 as f64)
        .collect();
    let seats: Vec<_> = (0..deal.len())
        .flat_map(|team| (0..deal[team].len()).map(move |seat| (team, seat)))
        .collect();
    for _ in 0..seats.len() {
        let means: Vec<_> = deal.iter().map(|team| mean(groups, team)).collect();
        let gain = |[(left, one), (right, other)]: [(usize, usize); 2]| {
            let one = groups[deal[left][one]];
            let other = groups[deal[right][other]];
            let gap = means[left] - means[right];
            let moved = (other.rating - one.rating) * one.size as f64;
            let gain = gap.abs() - (gap + moved / sizes[left] + moved / sizes[right]).abs();
            (left < right && one.size == other.size && gain > 0.01).then_some(gain)
        };
        let swaps = seats
            .iter()
            .flat_map(|one| seats.iter().map(|other| [*one, *other]));
        let best = swaps
            .filter_map(|swap| Some((gain(swap)?, swap)))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, [(left, one), (right, other)])) = best else {
            return;
        };
        (deal[left][one], deal[right][other]) = (deal[right][other], deal[left][one]);
    }
}
