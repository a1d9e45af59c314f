//! The level's objectives and triggers, packed, with their keys turned into places.

use flank_core::Key;
use flank_sim::Kernel;

use crate::carry_over::is_lost;
use crate::{Mission, Objective, ObjectiveKind, Operation, Trigger};

/// How deeply groups can be nested.
pub(crate) const DEPTH: usize = 32;

pub(crate) struct Layout {
    pub objectives: Vec<Objective>,
    /// For each objective. One whose group is missing, or is nested in itself or too deeply, has no parent and is no root.
    pub parents: Vec<Option<usize>>,
    pub parts: Vec<Vec<usize>>,
    pub roots: Vec<usize>,
    pub escorts: Vec<usize>,
    /// Those that have things used.
    pub users: Vec<usize>,
    /// Those that are only about companions who have died in earlier missions.
    pub moot: Vec<usize>,
    pub triggers: Vec<Trigger>,
    pub operation: Operation,
    pub has_operation: bool,
}

/// Keeps the state of each key that is still there, and gives the others the default.
fn keep_states<'a, S: Default>(states: &mut Vec<(Key, S)>, keys: impl Iterator<Item = &'a Key>) {
    let mut old: std::collections::BTreeMap<_, _> = std::mem::take(states).into_iter().collect();
    states.extend(keys.map(|key| (key.clone(), old.remove(key).unwrap_or_default())));
}

impl Layout {
    pub fn is_empty(sim: &Kernel) -> bool {
        let fixtures = &sim.fixtures;
        fixtures.all::<Objective>().next().is_none()
            && fixtures.all::<Trigger>().next().is_none()
            && fixtures.all::<Operation>().next().is_none()
    }

    /// This also gives the mission one state for each objective and each trigger.
    pub fn of(sim: &Kernel, mission: &mut Mission) -> Self {
        keep_states(
            &mut mission.objectives,
            sim.fixtures.all::<Objective>().map(|(key, _)| key),
        );
        keep_states(
            &mut mission.triggers,
            sim.fixtures.all::<Trigger>().map(|(key, _)| key),
        );
        let mut objectives: Vec<_> = sim
            .fixtures
            .all::<Objective>()
            .map(|(_, it)| Objective {
                team: mission.real_team(it.team),
                ..it.clone()
            })
            .collect();
        let mut moot = Vec::new();
        for (at, objective) in objectives.iter_mut().enumerate() {
            let had_targets = !objective.targets.is_empty();
            objective.targets.retain(|key| !is_lost(sim, key));
            moot.extend((had_targets && objective.targets.is_empty()).then_some(at));
        }
        let named = |at: &usize| {
            mission
                .place_of(objectives[*at].parent.as_ref()?)
                .filter(|parent| objectives[*parent].kind.is_group())
        };
        let is_rooted = |at: &usize| {
            let mut lineage = std::iter::successors(Some(*at), named).take(DEPTH);
            lineage.any(|at| objectives[at].parent.is_none())
        };
        let places = 0..objectives.len();
        let parents: Vec<_> = places
            .clone()
            .map(|at| named(&at).filter(|_| is_rooted(&at)))
            .collect();
        let mut in_order: Vec<_> = places.clone().collect();
        in_order.sort_by_key(|at| objectives[*at].order);
        let mut parts = vec![Vec::new(); objectives.len()];
        for (at, parent) in in_order.iter().filter_map(|at| Some((*at, parents[*at]?))) {
            parts[parent].push(at);
        }
        let operation = sim
            .fixtures
            .all::<Operation>()
            .next()
            .map(|(_, it)| it.clone());
        let has_operation = operation.is_some();
        let mut operation = operation.unwrap_or_default();
        operation.team = mission.real_team(operation.team);
        Self {
            roots: in_order
                .into_iter()
                .filter(|at| objectives[*at].parent.is_none())
                .collect(),
            users: places
                .clone()
                .filter(|at| objectives[*at].kind == ObjectiveKind::Use)
                .collect(),
            escorts: places
                .filter(|at| objectives[*at].kind == ObjectiveKind::Escort)
                .collect(),
            triggers: sim
                .fixtures
                .all::<Trigger>()
                .map(|(_, it)| Trigger {
                    team: mission.real_team(it.team),
                    ..it.clone()
                })
                .collect(),
            has_operation,
            operation,
            moot,
            objectives,
            parents,
            parts,
        }
    }
}
