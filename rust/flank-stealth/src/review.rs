//! Finds what is set up in a way that cannot work.

use flank_ai::Perception;
use flank_core::Key;
use flank_sim::{Actor, Fixture, Kernel};
use flank_world::{Agent, PathLink};

use crate::fixture::Places;
use crate::{CrowdDefinition, Guard, Route, Schedule, Task};

/// Something that is set up in a way that cannot work.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Concern {
    /// The actor or fixture.
    pub key: Key,
    /// The index of the waypoint or appointment, if it is about one.
    pub entry: Option<usize>,
    /// What is wrong, and the fix.
    pub problem: &'static str,
}

pub(crate) fn review(sim: &mut Kernel) -> Vec<Concern> {
    sim.refresh_ways();
    let has_walkers = !sim.walkers().is_empty();
    let fixtures = &sim.fixtures;
    let mut concerns = Vec::new();
    let navigation = &mut sim.paths.navigation;
    let level = &sim.level;
    // A route is judged for the first guard who walks it, and a crowd's people only walk.
    let walker_of = |route: &Key| {
        let mut actors = sim.actors.iter().map(|(.., actor)| actor);
        let walks_it = |actor: &&Actor| {
            actor
                .definition()
                .tuning::<Guard>()
                .is_some_and(|guard| guard.route.as_ref() == Some(route))
        };
        actors.find(walks_it).map(Actor::agent).unwrap_or_default()
    };
    let person = Agent::default().only_walking();

    let mut note = |key: &Key, entry, problem| {
        concerns.push(Concern {
            key: key.clone(),
            entry,
            problem,
        })
    };
    for (_, key, actor) in sim.actors.iter() {
        let definition = actor.definition();
        if !definition.has::<Perception>()
            && definition
                .tuning::<Guard>()
                .is_some_and(|guard| guard.is_autonomous)
        {
            note(
                key,
                None,
                "The guard has no perception, so he notices nothing. Give him one.",
            );
        }
        let Some(guard) = actor
            .definition()
            .tuning::<Guard>()
            .filter(|guard| guard.is_autonomous && !guard.holds_post)
        else {
            continue;
        };
        match (
            fixtures.schedule(guard.schedule.as_ref()),
            fixtures.route(guard.route.as_ref()),
        ) {
            (None, None) => note(
                key,
                None,
                "The guard has no route, so he stands still. Give him a route with waypoints or a schedule, or have him hold his post.",
            ),
            (None, Some(route))
                if !route.waypoints.iter().any(|stop| {
                    navigation
                        .within(level, actor.agent())
                        .connects(actor.position(), stop.position)
                }) =>
            {
                note(
                    key,
                    None,
                    "The guard has no way to his route. Move him, or open a way.",
                );
            }
            _ => {}
        }
    }
    for (key, fixture) in fixtures.iter() {
        if let Some(route) = fixture.get::<Route>() {
            let stops = &route.waypoints;
            let mut ways = navigation.within(level, walker_of(key));
            // They are measured against the first stop that leads to another.
            let mut joins =
                |a: usize, b: usize| ways.connects(stops[a].position, stops[b].position);
            let hub = (0..stops.len())
                .find(|a| (0..stops.len()).any(|b| *a != b && joins(*a, b)))
                .unwrap_or(0);
            for at in (0..stops.len()).filter(|at| !joins(hub, *at)) {
                note(
                    key,
                    Some(at),
                    "The waypoint cannot be reached, so it is passed over. Move it onto the floor, or open a way.",
                );
            }
        } else if let Some(schedule) = fixture.get::<Schedule>() {
            let entries = &schedule.appointments;
            let is_all_branches =
                !entries.is_empty() && entries.iter().all(|entry| entry.branch.is_some());
            if schedule.seconds() < sim.settings.tick_rate.dt() && !is_all_branches {
                note(
                    key,
                    None,
                    "The schedule loops in no time, so it stays at its first entry. Give its entries some seconds.",
                );
            }
            for (at, entry) in schedule.appointments.iter().enumerate() {
                if entry.task == Task::Patrol && fixtures.route(entry.route.as_ref()).is_none() {
                    note(
                        key,
                        Some(at),
                        "The patrol has no route. Give it one with waypoints.",
                    );
                } else if entry.task != Task::Patrol
                    && navigation
                        .within(level, person)
                        .nearest(entry.position, entry.radius.clamp(2.0, 8.0), 3.0)
                        .is_none()
                {
                    note(
                        key,
                        Some(at),
                        "There is no floor to stand on here. Move it onto the floor.",
                    );
                }
            }
        } else if let Fixture::PathLink(link) = fixture
            && has_walkers
        {
            let ways = navigation.within(level, Agent::default());
            let has_floor = |end| ways.nearest(end, 2.0, 3.0).is_some();
            if (link.to - link.from).with_y(0.0).length() > PathLink::LONGEST {
                note(
                    key,
                    None,
                    "The link is longer than 35 m, so Flank's walkers do not take it. Shorten it.",
                );
            } else if !has_floor(link.from) || !has_floor(link.to) {
                note(
                    key,
                    None,
                    "An end of the link has no floor within 2 m, so Flank's walkers do not take it. Move it onto the floor.",
                );
            }
        } else if let Some(crowd) = fixture.get::<CrowdDefinition>()
            && !fixtures.exits().any(|(_, exit)| {
                exit.capacity > 0
                    && navigation
                        .within(level, person)
                        .connects(crowd.position, exit.position)
            })
        {
            note(
                key,
                None,
                "The crowd has no exit that it can reach, so in a panic it cowers. Add an exit.",
            );
        }
    }
    concerns
}
