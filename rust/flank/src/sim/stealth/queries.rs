//! What a game can ask about stealth. None of it changes state.

use flank_core::{Key, Name};
use flank_stealth::{Alarm, Bystander, Cloud, Fixture, Sighting, Subject, Task};
use flank_world::check_point;
use flank_world::{Agent, PathLink};
use glam::Vec3;

use super::Sim;
use crate::ActorId;
use crate::sim::paths::agent_of;
use crate::stealth::Concern;

impl Sim {
    /// Every lamp, zone, container, route, schedule, exit, crowd, panel and pickup.
    pub fn fixtures(&self) -> impl ExactSizeIterator<Item = (&Key, &Fixture)> {
        self.stealth.fixtures.iter()
    }

    /// One of them.
    pub fn fixture(&self, key: &Key) -> Option<&Fixture> {
        self.stealth.fixtures.get(key)
    }

    /// Whether a lamp shines.
    pub fn is_light_on(&self, key: &Key) -> Option<bool> {
        let rows = self.stealth.fixtures.rows();
        match rows.get(rows.id(key)?)? {
            (Fixture::Light(light), lamp) => Some(lamp.is_on(light, self.clock())),
            _ => None,
        }
    }

    /// The light on someone of a height who stood there, from 0 to 1.
    pub fn light_at(&self, feet: Vec3, height: f32) -> f32 {
        let is_sound = check_point("feet", feet).is_ok() && (0.0..=100.0).contains(&height);
        if is_sound {
            self.night_light(feet, height)
                .unwrap_or_else(|| self.scene().light_at(feet, height))
        } else {
            0.0
        }
    }

    /// The light on an actor.
    pub fn light_on(&self, id: ActorId) -> Option<f32> {
        let figure = self.actor(id)?.figure();
        Some(self.light_at(figure.feet, figure.height))
    }

    /// What a watcher has of an actor in view now, whatever their team or clothes.
    pub fn sighting(&self, watcher: ActorId, target: ActorId) -> Option<Sighting> {
        let (actor, key) = (
            self.actor(target)
                .filter(|actor| actor.hidden_in().is_none())?,
            self.actor_key(target)?,
        );
        let was_seen = self
            .actor(watcher)?
            .perception()
            .is_some_and(|mind| mind.has_contact() && mind.target() == Some(key));
        self.look_at(watcher, &self.subject(key, actor), was_seen)
            .filter(|_| watcher != target)
    }

    /// What a watcher would have in view of someone of a height who stood there.
    pub fn sighting_at(&self, watcher: ActorId, feet: Vec3, height: f32) -> Option<Sighting> {
        check_point("feet", feet)
            .ok()
            .filter(|()| (0.0..=100.0).contains(&height))?;
        let nobody = Subject {
            key: self.actor_key(watcher)?.clone(),
            team: 0,
            feet,
            height,
            is_down: false,
            detection: 1.0,
            disguise: None,
            light: Default::default(),
        };
        self.look_at(watcher, &nobody, false)
    }

    fn look_at(&self, watcher: ActorId, subject: &Subject, was_seen: bool) -> Option<Sighting> {
        let watcher = self
            .actor(watcher)
            .filter(|actor| !actor.is_down() && !actor.is_helpless() && actor.master().is_none())?;
        self.scene().look(
            watcher.definition().perception.as_ref()?,
            watcher.senses(),
            subject,
            was_seen,
        )
    }

    /// The far edge of a watcher's cone on the ground at height `floor`, from left to right, as walls and smoke cut it.
    /// A standing person inside it is seen, if there is light.
    pub fn cone_outline(&self, watcher: ActorId, floor: f32, rays: usize) -> Vec<Vec3> {
        let (scene, watcher) = (
            self.scene(),
            self.actor(watcher).filter(|actor| {
                !actor.is_down() && !actor.is_helpless() && floor.abs() <= flank_world::EXTENT
            }),
        );
        let edge = watcher.and_then(|actor| {
            Some(scene.outline(
                actor.definition().perception.as_ref()?,
                actor.senses(),
                floor + 1.8 * 0.92,
                rays.clamp(2, 1024),
            ))
        });
        edge.into_iter()
            .flatten()
            .map(|point| point.with_y(floor))
            .collect()
    }

    /// How fast suspicion of an actor grows for their clothes and conduct. It is 1 without a disguise.
    pub fn suspicion_scale(&self, id: ActorId) -> f32 {
        self.actor(id)
            .and_then(|actor| Some(actor.disguise()?.suspicion_scale(self.conduct(actor)?)))
            .unwrap_or(1.0)
    }

    /// Whether an actor is in a zone that their clothes do not allow.
    pub fn is_trespassing(&self, id: ActorId) -> bool {
        self.actor(id).is_some_and(|actor| {
            self.conduct(actor).map_or_else(
                || self.zones_at(actor.position()).next().is_some(),
                |conduct| conduct.is_trespassing,
            )
        })
    }

    /// The names of the zones at a place.
    pub fn zones_at(&self, feet: Vec3) -> impl Iterator<Item = &Name> {
        self.stealth.fixtures.areas_at(feet).map(|area| &area.name)
    }

    /// A team's alarm, if it is on.
    pub fn alarm(&self, team: i32) -> Option<&Alarm> {
        self.stealth.affairs.alarm(team)
    }

    /// The smoke and the gas.
    pub fn clouds(&self) -> &[Cloud] {
        &self.stealth.affairs.clouds
    }

    /// How many people have left by an exit, or are running to it.
    pub fn departures(&self, exit: &Key) -> u32 {
        self.stealth
            .affairs
            .departures
            .iter()
            .find(|row| row.0 == *exit)
            .map_or(0, |row| row.1)
    }

    /// The members of a crowd, as they were up to a tick ago. They appear in its first tick.
    pub fn people(
        &self,
        crowd: &Key,
        ticks_before: f32,
    ) -> impl Iterator<Item = Bystander> + use<'_> {
        let throng = self
            .stealth
            .throngs
            .id(crowd)
            .and_then(|id| self.stealth.throngs.get(id));
        throng
            .into_iter()
            .flat_map(move |throng| throng.people(self.clock(), ticks_before))
    }

    /// Finds what is set up in a way that cannot work. It searches for paths, so it is not for every tick.
    pub fn review(&mut self) -> Vec<Concern> {
        self.refresh_ways();
        let (fixtures, mut concerns) = (&self.stealth.fixtures, Vec::new());
        let (navigation, level) = (&mut self.paths.navigation, &self.level);
        // A route is judged for the first guard who walks it, and a crowd's people only walk.
        let walker_of = |route: &Key| {
            let mut actors = self.actors.iter().map(|(.., actor)| actor);
            let walks_it = |actor: &&crate::Actor| {
                actor
                    .definition()
                    .guard
                    .as_ref()
                    .is_some_and(|guard| guard.route.as_ref() == Some(route))
            };
            actors.find(walks_it).map(agent_of).unwrap_or_default()
        };
        let person = Agent::default().only_walking();
        let has_walkers = (fixtures.iter())
            .any(|(_, fixture)| matches!(fixture, Fixture::Spawn(_)))
            || self.actors.iter().any(|(.., actor)| {
                actor.definition().guard.is_some() || actor.definition().specialist.is_some()
            });
        let mut note = |key: &Key, entry, problem| {
            concerns.push(Concern {
                key: key.clone(),
                entry,
                problem,
            })
        };
        for (_, key, actor) in self.actors.iter() {
            let definition = actor.definition();
            if definition.perception.is_none()
                && definition
                    .guard
                    .as_ref()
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
                .guard
                .as_ref()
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
                            .within(level, agent_of(actor))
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
            match fixture {
                Fixture::Route(route) => {
                    let (stops, mut ways) =
                        (&route.waypoints, navigation.within(level, walker_of(key)));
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
                }
                Fixture::Schedule(schedule) => {
                    let entries = &schedule.appointments;
                    let is_all_branches =
                        !entries.is_empty() && entries.iter().all(|entry| entry.branch.is_some());
                    if schedule.seconds() < self.settings.tick_rate.dt() && !is_all_branches {
                        note(
                            key,
                            None,
                            "The schedule loops in no time, so it stays at its first entry. Give its entries some seconds.",
                        );
                    }
                    for (at, entry) in schedule.appointments.iter().enumerate() {
                        if entry.task == Task::Patrol
                            && fixtures.route(entry.route.as_ref()).is_none()
                        {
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
                }
                Fixture::PathLink(link) if has_walkers => {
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
                }
                Fixture::Crowd(crowd)
                    if !fixtures.exits().any(|(_, exit)| {
                        exit.capacity > 0
                            && navigation
                                .within(level, person)
                                .connects(crowd.position, exit.position)
                    }) =>
                {
                    note(
                        key,
                        None,
                        "The crowd has no exit that it can reach, so in a panic it cowers. Add an exit.",
                    );
                }
                _ => {}
            }
        }
        concerns
    }
}
