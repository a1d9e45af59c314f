//! Putting parties on teams: whole, in even numbers, and then of even skill.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::plan::{Cards, Plan, Seat, card_of};

/// The most placings that are tried before a party is said not to fit.
const EFFORT: u32 = 2000;

/// Players and their skill in sum.
type Load = (usize, i64);

/// The seats with a party added. Once quick match has filled the lobby, nobody else is moved for it.
pub fn add(plan: &Plan, party: Vec<Seat>, cards: &Cards) -> Option<Vec<Seat>> {
    if plan.is_gathering {
        deal(plan, [plan.seats.clone(), party].concat(), cards)
    } else {
        Some([plan.seats.clone(), place(plan, &plan.seats, party, cards)?].concat())
    }
}

/// The same seats, with every team chosen afresh.
pub fn deal(plan: &Plan, seats: Vec<Seat>, cards: &Cards) -> Option<Vec<Seat>> {
    place(plan, &[], seats, cards)
}

fn place(plan: &Plan, fixed: &[Seat], mut seats: Vec<Seat>, cards: &Cards) -> Option<Vec<Seat>> {
    let skill = |seat: &Seat| card_of(cards, seat.leader).map_or(0, |card| i64::from(card.skill));
    let mut loads = vec![(0, 0); plan.teams.into()];
    for seat in fixed {
        let load = loads.get_mut(usize::from(seat.team))?;
        *load = (load.0 + 1, load.1 + skill(seat));
    }
    let mut parties = BTreeMap::<_, Vec<usize>>::new();
    seats
        .iter()
        .enumerate()
        .for_each(|(index, seat)| parties.entry(seat.leader).or_default().push(index));
    // Only a party that is larger than a team is split.
    let groups = parties
        .values()
        .flat_map(|party| party.chunks(plan.team_size()));
    let mut groups: Vec<(Load, &[usize])> = groups
        .map(|group| {
            (
                (
                    group.len(),
                    group.iter().map(|index| skill(&seats[*index])).sum(),
                ),
                group,
            )
        })
        .collect();
    groups.sort_by_key(|(load, _)| Reverse(*load));
    let weights: Vec<_> = groups.iter().map(|(load, _)| *load).collect();
    let chosen = pack(&weights, &mut loads, plan.team_size(), &mut { EFFORT })?;
    for ((_, group), team) in groups.iter().zip(chosen.into_iter().rev()) {
        group.iter().for_each(|index| seats[*index].team = team);
    }
    Some(seats)
}

/// A team for each group, the last group's first. The lightest team is tried first.
fn pack(groups: &[Load], teams: &mut [Load], size: usize, effort: &mut u32) -> Option<Vec<u8>> {
    let Some((group, rest)) = groups.split_first() else {
        return Some(Vec::new());
    };
    let mut choices: Vec<_> = (0..teams.len())
        .filter(|team| teams[*team].0 + group.0 <= size)
        .collect();
    choices.sort_by_key(|team| teams[*team]);
    choices.dedup_by_key(|team| teams[*team].0);
    for team in choices {
        *effort = effort.checked_sub(1)?;
        let before = teams[team];
        teams[team] = (before.0 + group.0, before.1 + group.1);
        if let Some(mut chosen) = pack(rest, teams, size, effort) {
            chosen.push(team as u8);
            return Some(chosen);
        }
        teams[team] = before;
    }
    None
}
