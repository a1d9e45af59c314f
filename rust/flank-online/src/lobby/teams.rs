//! Putting parties on teams: whole, in even numbers, and then of even skill.

use flank_core::teams::Load;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::plan::{Cards, Plan, Seat, card_of};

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
    let mut loads = vec![Load::default(); plan.teams.into()];
    for seat in fixed {
        let load = loads.get_mut(usize::from(seat.team))?;
        load.players += 1;
        load.skill += skill(seat);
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
            let skill = group.iter().map(|index| skill(&seats[*index])).sum();
            (
                Load {
                    players: group.len(),
                    skill,
                },
                group,
            )
        })
        .collect();
    groups.sort_by_key(|(load, _)| Reverse(*load));
    let weights: Vec<_> = groups.iter().map(|(load, _)| *load).collect();
    let chosen = flank_core::teams::deal(&weights, &mut loads, plan.team_size())?;
    for ((_, group), team) in groups.iter().zip(chosen) {
        group
            .iter()
            .for_each(|index| seats[*index].team = team as u8);
    }
    Some(seats)
}
