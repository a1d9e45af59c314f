//! Finds what keeps a mission from being finished, without playing it.

use std::collections::BTreeMap;
use std::fmt;

use flank_combat_ai::Spawner;
use flank_core::{Key, Name};
use flank_gear::{ItemQueries, Pickup, PickupKind, Usable};
use flank_sim::{Command, Fixture, Kernel};
use flank_world::Agent;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::goals::fate_of;
use crate::layout::Layout;
use crate::objective::is_in_area;
use crate::players::Players;
use crate::{ActionKind, Condition, Director, Mission, Objective, ObjectiveKind as Kind, Trigger};

/// How near a player must get to a thing, to take or to use it, in metres.
const ARMS_REACH: f32 = 2.0;

/// Something that keeps an objective or a trigger from working. Each has the key of that first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Fault {
    /// A group has no part that it could wait for.
    NoParts(Key),
    /// An objective is part of something that is missing, is no group, or is nested in itself or too deeply.
    NoGroup(Key),
    /// It lacks this, such as `targets`.
    Lacks(Key, Name),
    /// This target is gone, or is not the kind of thing that it needs.
    NoTarget(Key, Key),
    /// Nothing starts an objective that waits to be started.
    NeverStarts(Key),
    /// No player can walk to this place of it.
    Unreachable(Key, Vec3),
    /// The players cannot get enough of this item for it.
    NoItem(Key, Name),
    /// The action of this index has failed, for this reason.
    Action(Key, u32, String),
    /// It waits for the last wave of this spawner, which nothing starts or which has no last wave.
    Endless(Key, Key),
}

impl Fault {
    /// The objective or the trigger that is at fault.
    pub fn key(&self) -> &Key {
        match self {
            Self::NoParts(key)
            | Self::NoGroup(key)
            | Self::Lacks(key, _)
            | Self::NoTarget(key, _)
            | Self::NeverStarts(key)
            | Self::Unreachable(key, _)
            | Self::NoItem(key, _)
            | Self::Endless(key, _)
            | Self::Action(key, ..) => key,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} ", self.key().as_str())?;
        match self {
            Self::NoParts(_) => write!(
                out,
                "has no parts to wait for: give it one that is not optional, and that can be done"
            ),
            Self::NoGroup(_) => write!(
                out,
                "is part of something that is no group, or is nested more than {} deep",
                crate::layout::DEPTH
            ),
            Self::Lacks(_, what) => write!(out, "needs its {what} to be set"),
            Self::NoTarget(_, target) => write!(
                out,
                "has lost its target {:?}, which was freed or is not the kind of thing that it needs",
                target.as_str()
            ),
            Self::NeverStarts(_) => {
                write!(out, "does not start by itself, and no trigger starts it")
            }
            Self::Unreachable(_, place) => write!(
                out,
                "cannot be reached: no walk leads to {place:.1}, with every key that the players can get"
            ),
            Self::NoItem(_, item) => write!(
                out,
                "needs more of the item {:?} than the players can get",
                item.as_str()
            ),
            Self::Endless(_, spawner) => write!(
                out,
                "waits for the last wave of {:?}, which no trigger starts or which has no last wave",
                spawner.as_str()
            ),
            Self::Action(_, index, reason) => {
                write!(out, "cannot do its action {}: {reason}", index + 1)
            }
        }
    }
}

pub(crate) fn item_of(pickup: &Pickup) -> Option<&Name> {
    pickup
        .item
        .as_ref()
        .filter(|_| pickup.kind == PickupKind::Item)
}

/// What an objective that is no group lacks for its kind.
pub(crate) fn fault_of_tuning(key: &Key, objective: &Objective) -> Option<Fault> {
    Some(Fault::Lacks(key.clone(), Name::fixed(objective.lacks()?)))
}

fn faults_of_objective(
    sim: &Kernel,
    layout: &Layout,
    (at, key): (usize, &Key),
    faults: &mut Vec<Fault>,
) {
    let objective = &layout.objectives[at];
    faults.extend(fault_of_tuning(key, objective));
    let has_goal = layout.parts[at]
        .iter()
        .any(|part| layout.objectives[*part].is_goal());
    faults.extend((objective.kind.is_group() && !has_goal).then(|| Fault::NoParts(key.clone())));
    faults.extend(
        (objective.parent.is_some() && layout.parents[at].is_none())
            .then(|| Fault::NoGroup(key.clone())),
    );
    let is_started = |key: &Key| {
        let mut actions = layout.triggers.iter().flat_map(|trigger| &trigger.actions);
        actions.any(|it| it.kind == ActionKind::Start && it.target.as_ref() == Some(key))
    };
    let is_endless = |key: &&Key| {
        let spawner = sim
            .fixtures
            .find::<Spawner>(key)
            .filter(|_| objective.kind == Kind::Eliminate);
        spawner.is_some_and(|it| it.waves == 0 || !(it.starts_by_itself || is_started(key)))
    };
    let endless = objective.targets.iter().filter(is_endless);
    faults.extend(endless.map(|spawner| Fault::Endless(key.clone(), spawner.clone())));
    let starts = objective.parent.is_some() || objective.starts_by_itself || is_started(key);
    faults.extend((!starts).then(|| Fault::NeverStarts(key.clone())));
    let is_missing = |target: &&Key| match objective.kind {
        Kind::Use => sim.fixtures.find::<Usable>(target).is_none(),
        Kind::Escort => sim.actor_id(target).is_none(),
        Kind::Eliminate | Kind::Protect => fate_of(sim, target).is_none(),
        _ => false,
    };
    faults.extend(
        objective
            .targets
            .iter()
            .filter(is_missing)
            .map(|target| Fault::NoTarget(key.clone(), target.clone())),
    );
}

fn faults_of_trigger(sim: &Kernel, key: &Key, trigger: &Trigger, faults: &mut Vec<Fault>) {
    let lacks = |what| Fault::Lacks(key.clone(), Name::fixed(what));
    let is = |target: &Key, test: fn(&Fixture) -> bool| sim.fixture(target).is_some_and(test);
    let mut check_target = |target: Option<&Key>, what, fits: &dyn Fn(&Key) -> bool| match target {
        None => faults.push(lacks(what)),
        Some(target) if !fits(target) => faults.push(Fault::NoTarget(key.clone(), target.clone())),
        Some(_) => {}
    };
    if trigger.condition.needs_target() {
        check_target(
            trigger.target.as_ref(),
            "target",
            &|target| match trigger.condition {
                Condition::Death => fate_of(sim, target).is_some(),
                Condition::Used => is(target, Fixture::is::<Usable>),
                _ => is(target, Fixture::is::<Objective>),
            },
        );
    }
    for action in trigger
        .actions
        .iter()
        .filter(|action| action.kind.needs_target())
    {
        check_target(
            action.target.as_ref(),
            "action's target",
            &|target| match action.kind {
                ActionKind::Open | ActionKind::Close => sim.mover(target).is_some(),
                ActionKind::Complete | ActionKind::Fail => is(target, Fixture::is::<Objective>),
                _ if is(target, Fixture::is::<Objective>) => action.kind == ActionKind::Start,
                _ => is(target, |it| {
                    it.is::<Spawner>() || it.is::<Director>() || it.is::<Usable>()
                }),
            },
        );
    }
    faults.extend(
        (trigger.condition == Condition::Flag && trigger.flag.is_none()).then(|| lacks("flag")),
    );
    faults.extend(
        trigger
            .actions
            .iter()
            .any(|it| it.kind.needs_flag() && it.flag.is_none())
            .then(|| lacks("action's flag")),
    );
}

/// A copy of the level, in which the players have taken and opened all that they can get to.
struct Explored {
    sim: Kernel,
    start: Vec3,
    agent: Agent,
    items: BTreeMap<Name, u32>,
    visited: std::collections::BTreeSet<Key>,
}

impl Explored {
    fn of(sim: &Kernel, layout: &Layout) -> Option<Self> {
        let mut players = Players::default();
        players.refresh(sim, layout, true);
        let player = players
            .of(layout.operation.team)
            .filter_map(|it| sim.actor(it.id))
            .max_by_key(|it| it.definition().motor.is_some());
        let point = sim.fixtures().find_map(|(_, it)| {
            if let Fixture::Spawn(point) = it {
                Some(point.pose.position)
            } else {
                None
            }
        });
        let mut explored = Self {
            sim: sim.clone(),
            start: player.map(|it| it.position()).or(point)?,
            agent: player.map(|it| it.agent()).unwrap_or_default(),
            items: player.iter().flat_map(|it| it.items()).cloned().collect(),
            visited: Default::default(),
        };
        // What an enemy carries can be had from him.
        for (item, count) in sim
            .actors()
            .filter(|(.., it)| it.definition().team != layout.operation.team)
            .flat_map(|(.., it)| it.items())
        {
            explored.gain(item, *count);
        }
        while explored.open_more(sim, layout) {}
        Some(explored)
    }

    fn gain(&mut self, item: &Name, count: u32) {
        let held = self.items.entry(item.clone()).or_default();
        *held = held.saturating_add(count);
    }

    fn has(&self, item: &Name, count: u32) -> bool {
        self.items.get(item).is_some_and(|held| *held >= count)
    }

    /// Where a walk toward a place ends, if that is in its area.
    fn approach(&mut self, place: Vec3, radius: f32) -> Option<Vec3> {
        let path = self.sim.plan_path(self.start, place, self.agent).ok()?;
        Some(path.corners.last().copied().unwrap_or(self.start))
            .filter(|end| is_in_area(place, radius, *end))
    }

    fn reaches(&mut self, place: Vec3, radius: f32) -> bool {
        self.approach(place, radius).is_some()
    }

    /// Whether a player can get a hand on something of a size, and not through a wall.
    fn touches(&mut self, place: Vec3, size: f32) -> bool {
        let eye = self
            .approach(place, ARMS_REACH + size)
            .map(|feet| feet + Vec3::Y * 1.5);
        eye.is_some_and(|eye| self.sim.is_line_clear(eye, place.move_towards(eye, size)))
    }

    /// Whether it gets to something for the first time.
    fn visits(&mut self, key: &Key, gets_there: impl FnOnce(&mut Self) -> bool) -> bool {
        !self.visited.contains(key) && gets_there(self) && self.visited.insert(key.clone())
    }

    fn unlock(&mut self, mover: &Key) {
        // One that is missing is reported as that.
        _ = self.sim.enact(Command::LockMover(mover.clone(), false));
    }

    /// Takes each item and unlocks each door that is within reach. Says whether there was any.
    fn open_more(&mut self, level: &Kernel, layout: &Layout) -> bool {
        let before = self.visited.len();
        for (key, pickup) in level.fixtures.all::<Pickup>() {
            if let Some(item) =
                item_of(pickup).filter(|_| self.visits(key, |it| it.touches(pickup.position, 0.3)))
            {
                self.gain(
                    item,
                    if pickup.respawn_seconds > 0.0 {
                        u32::MAX
                    } else {
                        pickup.item_count.max(1)
                    },
                );
            }
        }
        for (key, usable) in level.fixtures.all::<Usable>() {
            let has_item = usable
                .required_item
                .as_ref()
                .is_none_or(|item| self.has(item, usable.required_count));
            if has_item && self.visits(key, |it| it.touches(usable.position, usable.radius)) {
                usable.mover.iter().for_each(|mover| self.unlock(mover));
            }
        }
        for ((key, _), trigger) in level.fixtures.all::<Trigger>().zip(&layout.triggers) {
            let area = (trigger.condition == Condition::Area)
                .then_some((trigger.position, trigger.radius));
            let is_possible = trigger.condition != Condition::Used
                || trigger
                    .target
                    .as_ref()
                    .is_some_and(|it| self.visited.contains(it));
            let doors = trigger
                .actions
                .iter()
                .filter(|it| it.kind == ActionKind::Open)
                .filter_map(|it| it.target.as_ref());
            if doors.clone().next().is_some()
                && is_possible
                && self.visits(key, |it| {
                    area.is_none_or(|(place, radius)| it.reaches(place, radius))
                })
            {
                doors.for_each(|mover| self.unlock(mover));
            }
        }
        self.visited.len() > before
    }

    fn faults_of(
        &mut self,
        level: &Kernel,
        key: &Key,
        objective: &Objective,
        faults: &mut Vec<Fault>,
    ) {
        let wards = objective
            .targets
            .iter()
            .filter(|_| objective.kind == Kind::Escort)
            .filter_map(|it| level.find_actor(it));
        let places = wards.map(|(_, ward)| (ward.position(), ARMS_REACH)).chain(
            objective
                .kind
                .has_area()
                .then_some((objective.position, objective.radius)),
        );
        for (place, radius) in places {
            faults.extend(
                (!self.reaches(place, radius)).then(|| Fault::Unreachable(key.clone(), place)),
            );
        }
        if let Some(item) = objective.item.as_ref().filter(|item| {
            objective.kind == Kind::Collect && !self.has(item, objective.count.max(1))
        }) {
            faults.push(Fault::NoItem(key.clone(), item.clone()));
        }
        let unused = objective
            .targets
            .iter()
            .filter(|it| objective.kind == Kind::Use && !self.visited.contains(it));
        faults.extend(
            unused
                .filter_map(|it| level.fixtures.find::<Usable>(it))
                .map(|usable| {
                    match usable
                        .required_item
                        .as_ref()
                        .filter(|item| !self.has(item, usable.required_count))
                    {
                        Some(item) => Fault::NoItem(key.clone(), item.clone()),
                        None => Fault::Unreachable(key.clone(), usable.position),
                    }
                }),
        );
    }
}

pub(crate) fn check(sim: &Kernel) -> Vec<Fault> {
    let layout = Layout::of(sim, &mut Mission::default());
    let mut explored = Explored::of(sim, &layout);
    let mut faults = Vec::new();
    for (at, (key, objective)) in sim.fixtures.all::<Objective>().enumerate() {
        faults_of_objective(sim, &layout, (at, key), &mut faults);
        if let Some(explored) = &mut explored {
            explored.faults_of(sim, key, objective, &mut faults);
        }
    }
    for (key, trigger) in sim.fixtures.all::<Trigger>() {
        faults_of_trigger(sim, key, trigger, &mut faults);
    }
    faults
}
