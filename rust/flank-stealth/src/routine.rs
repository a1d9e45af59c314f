//! What someone does when nothing is wrong: a schedule, or a patrol.

use std::f32::consts::TAU;

use flank_ai::{Goal, Paths, Walk, Walker};
use flank_core::{Invalid, Random};
use flank_world::check_point;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::fixture::Places;
use crate::plugin::Surroundings;
use crate::{Appointment, Route, Schedule, Task};

/// A stroll goes no further than this from where it starts.
const STROLL: f32 = 40.0;

/// The yaw that faces along a direction.
#[inline]
pub(crate) fn yaw_of(direction: Vec3) -> f32 {
    libm::atan2f(-direction.x, -direction.z).to_degrees()
}

/// A random place to stand within a radius of a point, on its storey.
pub(crate) fn spot_near(
    middle: Vec3,
    radius: f32,
    random: &mut Random,
    paths: &mut Paths,
) -> Option<Vec3> {
    (0..6).find_map(|_| {
        let ((sin, cos), distance) = (
            libm::sincosf(random.unit() * TAU),
            radius * random.unit().sqrt(),
        );
        paths
            .ways
            .nearest(middle + Vec3::new(cos, 0.0, sin) * distance, 0.5, 0.6)
            .filter(|spot| spot.y < middle.y + 0.4)
    })
}

/// Someone's place in their routine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Routine {
    /// The entry of the schedule, and their own spot for it.
    appointment: Option<(u8, Vec3)>,
    /// Counts the waypoints passed. `None` until a route is joined.
    waypoint: Option<u32>,
    /// When the wait at a waypoint ends.
    leaves: Option<u64>,
    /// Counts the random spots taken.
    spots: u32,
}

/// Someone who follows a routine.
pub(crate) struct Follower<'a> {
    pub walker: &'a mut Walker,
    pub feet: Vec3,
    pub stride: f32,
    /// Keys their random choices.
    pub seed: u64,
    /// The share of the schedule by which they are ahead.
    pub ahead: f32,
}

/// What a routine asks for now.
pub(crate) struct Doing {
    pub walk: Walk,
    /// Where to face when not walking.
    pub yaw: Option<f32>,
    pub task: Task,
}

impl Routine {
    pub fn appointment(&self) -> Option<usize> {
        self.appointment.map(|(index, _)| index.into())
    }

    pub fn keep(
        &mut self,
        schedule: &Schedule,
        who: Follower,
        scene: &Surroundings,
        paths: &mut Paths,
    ) -> Option<Doing> {
        let Some(index) = schedule.now(scene, scene.alerts, who.ahead) else {
            self.appointment = None;
            return None;
        };
        let entry = &schedule.appointments[index];
        if self.appointment() != Some(index) {
            (self.waypoint, self.leaves) = (None, None);
            self.appointment = Some((index as u8, self.choose_spot(entry, &who, paths)));
        }
        if let Some(route) = (entry.task == Task::Patrol)
            .then(|| scene.fixtures.route(entry.route.as_ref()))
            .flatten()
        {
            return Some(self.patrol(route, who, scene, paths));
        }
        let spot = self
            .appointment
            .map(|(_, spot)| spot)
            .filter(|_| entry.radius > 0.0)
            .unwrap_or(entry.position);
        let walk = who.walker.head_for(
            Goal::at(spot, 0.2),
            who.feet,
            who.stride,
            paths,
            scene.clock,
        );
        let strolls_on = walk == Walk::Arrived && entry.task == Task::Walk;
        if (strolls_on || walk == Walk::NoWay)
            && entry.radius > 0.0
            && self.leaves.is_none_or(|leaves| scene.clock.tick >= leaves)
        {
            self.leaves = Some(scene.clock.after(1.0));
            self.appointment = Some((index as u8, self.choose_spot(entry, &who, paths)));
        }
        let faces_middle = entry.task == Task::Talk && spot != entry.position;
        let yaw = (walk == Walk::Arrived && !strolls_on).then(|| {
            if faces_middle {
                yaw_of(entry.position - spot)
            } else {
                entry.yaw_degrees
            }
        });
        Some(Doing {
            walk,
            yaw,
            task: if yaw.is_some() {
                entry.task
            } else {
                Task::Walk
            },
        })
    }

    fn choose_spot(&mut self, entry: &Appointment, who: &Follower, paths: &mut Paths) -> Vec3 {
        if entry.radius <= 0.0 {
            return entry.position;
        }
        self.spots = self.spots.wrapping_add(1);
        let mut random = Random::keyed(who.seed, &[self.spots.into()]);
        let is_inside = |place: &Vec3| place.distance(entry.position) <= entry.radius;
        let nearby = (entry.radius > STROLL && is_inside(&who.feet))
            .then(|| {
                (0..8)
                    .find_map(|_| spot_near(who.feet, STROLL, &mut random, paths).filter(is_inside))
            })
            .flatten();
        nearby
            .or_else(|| spot_near(entry.position, entry.radius, &mut random, paths))
            .unwrap_or(entry.position)
    }

    /// A route is joined at its nearest waypoint. One that cannot be reached is passed over.
    pub fn patrol(
        &mut self,
        route: &Route,
        who: Follower,
        scene: &Surroundings,
        paths: &mut Paths,
    ) -> Doing {
        let count = route.waypoints.len() as u32;
        let distance = |at: &u32| {
            route.waypoints[*at as usize]
                .position
                .distance_squared(who.feet)
                .to_bits()
        };
        let lap = if route.is_loop {
            count
        } else {
            (2 * count - 2).max(1)
        };
        let passed = self
            .waypoint
            .unwrap_or_else(|| (0..count).min_by_key(distance).unwrap_or_default())
            % lap;
        let waypoint =
            &route.waypoints[if passed < count { passed } else { lap - passed } as usize];
        let within = if waypoint.wait_seconds > 0.0 {
            0.2
        } else {
            0.5
        };
        let walk = who.walker.head_for(
            Goal::at(waypoint.position, within),
            who.feet,
            who.stride,
            paths,
            scene.clock,
        );
        self.waypoint = Some(passed);
        if matches!(walk, Walk::Arrived | Walk::NoWay) {
            let wait = if walk == Walk::NoWay {
                1.0
            } else {
                waypoint.wait_seconds
            };
            if scene.clock.tick >= *self.leaves.get_or_insert(scene.clock.after(wait)) {
                (self.waypoint, self.leaves) = (Some(passed + 1), None);
            }
        }
        let waits = walk == Walk::Arrived && (waypoint.wait_seconds > 0.0 || count == 1);
        Doing {
            walk,
            yaw: waits.then_some(waypoint.yaw_degrees),
            task: Task::Patrol,
        }
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        self.appointment
            .iter()
            .try_for_each(|(_, spot)| check_point("a spot", *spot))
    }
}
