//! Which orders can run, and in what order.

use flank_core::Refusal;

use crate::party::state::ORDERS;
use crate::party::{OrderId, QueuedOrder};
use crate::refusal;

/// What becomes of some orders.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Resolution {
    /// Those that run. Each comes after all that it waits for, and otherwise as they were queued.
    pub ordered: Vec<OrderId>,
    /// Those that do not, as they were queued, with the reason.
    pub blocked: Vec<(OrderId, Refusal)>,
}

/// A set of orders, by their place in the queue.
type Set = u64;

fn members(set: Set) -> impl Iterator<Item = usize> {
    (0..ORDERS).filter(move |at| set >> at & 1 == 1)
}

/// Everything that each order leads to, in one or more steps.
fn closure(mut sets: Vec<Set>) -> Vec<Set> {
    for via in 0..sets.len() {
        let beyond = sets[via];
        sets.iter_mut()
            .filter(|set| **set >> via & 1 == 1)
            .for_each(|set| *set |= beyond);
    }
    sets
}

/// Resolves queued orders. `fault` says why one cannot be done by itself.
///
/// An order also comes after the earlier ones of its specialist, but does not fail with them.
pub fn resolve(
    orders: &[QueuedOrder],
    fault: impl Fn(&QueuedOrder) -> Option<Refusal>,
) -> Resolution {
    let orders = &orders[..orders.len().min(ORDERS)];
    let place = |id: &OrderId| orders.iter().position(|other| other.id == *id);
    let set =
        |places: &mut dyn Iterator<Item = usize>| places.fold(0, |set: Set, at| set | 1 << at);
    let needs: Vec<Set> = orders
        .iter()
        .map(|queued| set(&mut queued.order.after.iter().filter_map(place)))
        .collect();
    let follows: Vec<Set> = (0..orders.len())
        .map(|at| {
            needs[at]
                | set(&mut (0..at)
                    .filter(|earlier| orders[*earlier].order.actor == orders[at].order.actor))
        })
        .collect();
    let all_needs = closure(needs);
    let all_before = closure(follows.clone());
    let own: Vec<Option<Refusal>> = orders
        .iter()
        .enumerate()
        .map(|(at, queued)| {
            let is_missing = queued.order.after.iter().any(|id| place(id).is_none());
            fault(queued)
                .or(is_missing.then_some(refusal::MISSING_DEPENDENCY))
                .or((all_before[at] >> at & 1 == 1).then_some(refusal::CYCLE))
        })
        .collect();

    let mut resolution = Resolution::default();
    let mut left = 0;
    for (at, queued) in orders.iter().enumerate() {
        let is_downstream = members(all_needs[at]).any(|other| own[other].is_some());
        match own[at].or(is_downstream.then_some(refusal::BLOCKED_DEPENDENCY)) {
            Some(reason) => resolution.blocked.push((queued.id, reason)),
            None => left |= 1 << at,
        }
    }
    while left != 0 {
        let wave = set(&mut members(left).filter(|at| follows[*at] & left == 0));
        resolution
            .ordered
            .extend(members(wave).map(|at| orders[at].id));
        left &= !wave;
    }
    resolution
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::party::{Order, OrderKind, Party, Phase};

    /// A specialist, whether it is invalid, and the places of the orders that it waits for.
    type Row = (u8, bool, Vec<usize>);

    fn waits_for(rows: &[Row], at: usize, other: usize) -> bool {
        rows[at].2.contains(&other) || (other < at && rows[other].0 == rows[at].0)
    }

    /// Tries every path that visits no order twice.
    fn leads_to(
        from: usize,
        to: usize,
        seen: &mut Vec<usize>,
        count: usize,
        edge: &dyn Fn(usize, usize) -> bool,
    ) -> bool {
        seen.push(from);
        (0..count).any(|next| {
            edge(from, next)
                && (next == to || (!seen.contains(&next) && leads_to(next, to, seen, count, edge)))
        })
    }

    fn own_fault(rows: &[Row], at: usize) -> Option<Refusal> {
        if rows[at].1 {
            Some(refusal::OUT_OF_RANGE)
        } else if rows[at].2.iter().any(|other| *other >= rows.len()) {
            Some(refusal::MISSING_DEPENDENCY)
        } else {
            leads_to(at, at, &mut Vec::new(), rows.len(), &|a, b| {
                waits_for(rows, a, b)
            })
            .then_some(refusal::CYCLE)
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

        #[test]
        fn it_agrees_with_a_search_of_every_path(
            rows in prop::collection::vec((0..6_u8, prop::bool::weighted(0.1), prop::collection::vec(0..10_usize, 0..2)), 0..11),
        ) {
            let mut party = Party::default();
            let id = |at: usize| OrderId(at as u64 + 1);
            for (actor, _, after) in &rows {
                let order = Order::new(actor.to_string().into(), OrderKind::Move);
                party.push(after.iter().map(|at| id(*at)).fold(order, Order::after), Phase::Planned);
            }
            let found = resolve(&party.orders, |queued| rows[queued.id.0 as usize - 1].1.then_some(refusal::OUT_OF_RANGE));

            let needs = |at, other| leads_to(at, other, &mut Vec::new(), rows.len(), &|a, b| rows[a].2.contains(&b));
            let reason = |at| {
                let is_downstream = (0..rows.len()).any(|other| needs(at, other) && own_fault(&rows, other).is_some());
                own_fault(&rows, at).or(is_downstream.then_some(refusal::BLOCKED_DEPENDENCY))
            };
            let blocked: Vec<_> = (0..rows.len()).filter_map(|at| Some((id(at), reason(at)?))).collect();
            prop_assert_eq!(&found.blocked, &blocked);
            let mut ordered: Vec<_> = found.ordered.iter().map(|id| id.0 as usize - 1).collect();
            for (turn, at) in ordered.iter().enumerate() {
                prop_assert!(ordered[turn..].iter().all(|later| !waits_for(&rows, *at, *later)));
            }
            ordered.sort_unstable();
            prop_assert_eq!(ordered, (0..rows.len()).filter(|at| reason(*at).is_none()).collect::<Vec<_>>());
        }
    }
}
