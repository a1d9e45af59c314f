//! Dealing parties into teams.

use std::collections::HashSet;

/// The most steps of one search, which keeps awkward parties from holding up a round.
const STEPS: usize = 4000;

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
        let (size, mut gaps) = (self.groups[next].size, self.free.clone());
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
    let deal_out = |order: &[usize]| {
        let mut deal = vec![(0, Vec::new()); teams];
        for &group in order {
            let emptiest = deal.iter_mut().min_by_key(|team| team.0);
            if let Some(team) = emptiest.filter(|team| team.0 + groups[group].size <= team_size) {
                team.0 += groups[group].size;
                team.1.push(group);
            }
        }
        deal.into_iter().map(|team| team.1).collect::<Deal>()
    };
    let first = deal_out(&(0..groups.len()).collect::<Vec<_>>());
    // The largest first evens out the numbers, if the same groups still fit that way.
    let mut chosen = first.concat();
    chosen.sort_by_key(|group| std::cmp::Reverse(groups[*group].size));
    let second = deal_out(&chosen);
    if second.concat().len() == chosen.len() {
        second
    } else {
        first
    }
}

/// Swaps groups of one size between teams, for as long as that brings the teams' mean ratings closer.
pub fn even_out(groups: &[Group], deal: &mut Deal) {
    let sum = |team: &[usize], part: fn(&Group) -> f64| {
        team.iter().map(|group| part(&groups[*group])).sum::<f64>()
    };
    let sizes: Vec<_> = deal
        .iter()
        .map(|team| sum(team, |group| group.size as f64))
        .collect();
    let seats: Vec<_> = (0..deal.len())
        .flat_map(|team| (0..deal[team].len()).map(move |seat| (team, seat)))
        .collect();
    for _ in 0..seats.len() {
        let total = |team: &[usize]| sum(team, |group| group.rating * group.size as f64);
        let means: Vec<_> = deal
            .iter()
            .zip(&sizes)
            .map(|(team, size)| total(team) / size)
            .collect();
        let gain = |[(left, one), (right, other)]: [(usize, usize); 2]| {
            let (one, other) = (groups[deal[left][one]], groups[deal[right][other]]);
            let (gap, moved) = (
                means[left] - means[right],
                (other.rating - one.rating) * one.size as f64,
            );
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
