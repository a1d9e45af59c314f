//! Trees of objectives, against an oracle that works each answer out from the leaves alone.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;

#[derive(Clone, Debug)]
struct Tree {
    kind: Kind,
    is_optional: bool,
    parts: Vec<Tree>,
}

/// The first part of each group is needed, so that it has something to wait for.
fn trees() -> impl Strategy<Value = Tree> {
    let is_optional = || prop::bool::weighted(0.25);
    let leaf = is_optional().prop_map(|is_optional| Tree {
        kind: Kind::Custom,
        is_optional,
        parts: vec![],
    });
    leaf.prop_recursive(4, 24, 4, move |part| {
        let kind = prop::sample::select(vec![Kind::All, Kind::Any, Kind::InOrder]);
        (kind, is_optional(), prop::collection::vec(part, 1..5)).prop_map(
            |(kind, is_optional, mut parts)| {
                parts[0].is_optional = false;
                Tree {
                    kind,
                    is_optional,
                    parts,
                }
            },
        )
    })
}

type Results = BTreeMap<String, bool>;

impl Tree {
    fn keyed(&self, key: &str) -> impl Iterator<Item = (String, &Tree)> {
        self.parts
            .iter()
            .enumerate()
            .map(move |(index, part)| (format!("{key}/{index}"), part))
    }

    fn add(&self, scene: &mut Scenario, key: &str) {
        objective(scene, key, self.kind, |it| {
            it.is_optional = self.is_optional
        });
        self.keyed(key)
            .for_each(|(key, part)| part.add(scene, &key));
    }

    fn outcome(&self, key: &str, results: &Results) -> Option<bool> {
        let needed = self.keyed(key).filter(|(_, part)| !part.is_optional);
        let outcomes: Vec<_> = needed
            .map(|(key, part)| part.outcome(&key, results))
            .collect();
        let decisive = self.kind == Kind::Any;
        match self.kind {
            Kind::Custom => results.get(key).copied(),
            _ if outcomes.contains(&Some(decisive)) => Some(decisive),
            _ => (!outcomes.contains(&None)).then_some(!decisive),
        }
    }

    /// Notes the status of each objective. One that is undecided has the status that its group gives it.
    fn expect(
        &self,
        key: &str,
        undecided: Status,
        results: &Results,
        all: &mut Vec<(String, Kind, Status)>,
    ) {
        let status = self.outcome(key, results).map_or(undecided, |won| {
            if won { Status::Done } else { Status::Failed }
        });
        all.push((key.into(), self.kind, status));
        let mut next = if status.is_over() {
            Status::Skipped
        } else {
            status
        };
        for (key, part) in self.keyed(key) {
            part.expect(&key, next, results, all);
            if self.kind == Kind::InOrder
                && next == Status::Active
                && !part.is_optional
                && part.outcome(&key, results).is_none()
            {
                next = Status::Waiting;
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_status_is_the_oracles_whatever_is_done_or_failed(mut tree in trees(), moves in prop::collection::vec((any::<prop::sample::Index>(), prop::bool::weighted(0.8)), 30)) {
        let (mut scene, mut results) = (Scenario::new(), Results::new());
        tree.is_optional = false;
        tree.add(&mut scene, "Root");
        for (choice, won) in moves {
            scene.step(1);
            let mut all = Vec::new();
            tree.expect("Root", Status::Active, &results, &mut all);
            for (key, _, expected) in &all {
                prop_assert_eq!(status(&scene, key), *expected, "{}", key);
            }
            prop_assert_eq!(scene.sim.operation().status(), all[0].2);
            all.retain(|(_, kind, status)| *kind == Kind::Custom && *status == Status::Active);
            if all.is_empty() {
                break;
            }
            let key = choice.get(&all).0.clone();
            direct(&mut scene, Directive::Finish(key.as_str().into(), won));
            results.insert(key, won);
        }
    }
}

#[test]
fn groups_that_are_parts_of_each_other_are_an_error() {
    let mut scene = Scenario::new();
    for (key, parent) in [("A", "B"), ("B", "A")] {
        objective(&mut scene, key, Kind::All, |it| {
            it.parent = Some(parent.into())
        });
    }
    scene.step(2);
    assert_eq!(
        faults(&scene)
            .iter()
            .filter(|it| it.contains("is part of something that is no group"))
            .count(),
        2
    );
}
