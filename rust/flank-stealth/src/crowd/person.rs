//! One member of a crowd.

use flank_ai::{Eyes, Goal, Paths, Perception, Walk, Walker, check_perception};
use flank_core::limits::push_bounded;
use flank_core::{Invalid, Key, Random};
use flank_world::{check_point, turn, wrap_degrees};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{CrowdDefinition, Grid};
use crate::Task;
use crate::fixture::Places;
use crate::plugin::Surroundings;
use crate::routine::{Follower, Routine, spot_near, yaw_of};

/// In an area of up to this radius, nobody starts beyond a wall with no way round. In a wider one the searches would take too long.
const ROOM: f32 = 16.0;
/// How often one who has found no way out tries the exits again.
const RETRIES_PER_SECOND: f32 = 0.2;
const TURN_DEGREES_PER_SECOND: f32 = 420.0;

/// How much thought a person is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tier {
    /// Follows paths, and catches panic.
    #[default]
    Background,
    /// Also hears, with no regard for walls.
    Medium,
    /// Has all the senses.
    Hero,
}

/// What a person is seen to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Activity {
    /// Stands.
    #[default]
    Standing,
    /// Walks.
    Walking,
    /// Sits.
    Sitting,
    /// Talks.
    Talking,
    /// Acts out a game's own verb.
    Custom,
    /// Runs for an exit.
    Fleeing,
    /// In panic, with no exit to run to.
    Cowering,
    /// Put to sleep by gas.
    Asleep,
    /// Has left by an exit.
    Gone,
    /// Killed.
    Dead,
}

impl Activity {
    /// Each, in order.
    pub const ALL: [Self; 10] = [
        Self::Standing,
        Self::Walking,
        Self::Sitting,
        Self::Talking,
        Self::Custom,
        Self::Fleeing,
        Self::Cowering,
        Self::Asleep,
        Self::Gone,
        Self::Dead,
    ];
}

/// One stretch of a person's motion, which is all that is needed to draw them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stride {
    /// The feet and the yaw at its start.
    pub from: (Vec3, f32),
    /// The same at its end.
    pub to: (Vec3, f32),
    /// Its first tick.
    pub since: u64,
    /// What they do meanwhile.
    pub activity: Activity,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Flight {
    exit: Option<Key>,
    /// By their order, the exits that there was no way to.
    blocked: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Person {
    pub stride: Stride,
    pub tier: Tier,
    /// What they have stopped to stare at, and until when.
    pub stare: (Vec3, u64),
    pub wakes: u64,
    pub flight: Option<Flight>,
    pub walker: Walker,
    pub routine: Routine,
    pub perception: Perception,
    /// The damage that they have taken.
    #[serde(default)]
    pub wounds: f32,
}

/// What a person's turn needs.
pub(crate) struct Turn<'a, 'b> {
    pub definition: &'a CrowdDefinition,
    pub scene: &'a Surroundings<'a>,
    pub paths: &'a mut Paths<'b>,
    pub grid: &'a Grid,
    pub departures: &'a mut Vec<(Key, u32)>,
    pub seed: u64,
    /// Between turns.
    pub seconds: f32,
}

/// A number from 0 to 1 that is a person's own. Neighbouring seats get distant ones.
fn trait_of(seat: usize, which: u32) -> f32 {
    ((seat as u32 + 1).wrapping_mul(0x9e37_79b9_u32.wrapping_pow(which)) >> 8) as f32
        / (1 << 24) as f32
}

impl Turn<'_, '_> {
    fn schedule(&self, seat: usize) -> Option<&Key> {
        self.definition
            .schedules
            .get(seat % self.definition.schedules.len().max(1))
    }

    fn ahead(&self, seat: usize) -> f32 {
        if self.definition.is_staggered {
            trait_of(seat, 1)
        } else {
            0.0
        }
    }
}

impl Person {
    /// Starts where their schedule has them now, or else in the crowd's own area.
    pub fn new(seat: usize, now: &mut Turn) -> Self {
        let scene = now.scene;
        let definition = now.definition;
        let schedule = scene.fixtures.schedule(now.schedule(seat));
        let entry = schedule.and_then(|schedule| {
            schedule
                .appointments
                .get(schedule.now(scene, scene.alerts, now.ahead(seat))?)
        });
        let (middle, radius) = entry
            .filter(|entry| entry.radius > 0.0)
            .map_or((definition.position, definition.radius), |entry| {
                (entry.position, entry.radius)
            });
        // The same choice as their first spot, so that they are already there.
        let mut random = Random::keyed(now.seed.wrapping_add(seat as u64), &[1]);
        let mut first = None;
        let feet = (0..8).find_map(|_| {
            let spot = spot_near(middle, radius, &mut random, now.paths)?;
            first.get_or_insert(spot);
            (radius > ROOM || now.paths.ways.connects(middle, spot)).then_some(spot)
        });
        let feet = feet
            .or(first)
            .or_else(|| now.paths.ways.nearest(middle, 4.0, 10.0));
        let place = (feet.unwrap_or(middle), trait_of(seat, 2) * 360.0 - 180.0);
        Self {
            stride: Stride {
                from: place,
                to: place,
                ..Stride::default()
            },
            ..Self::default()
        }
    }

    #[inline]
    pub fn feet(&self) -> Vec3 {
        self.stride.to.0
    }

    #[inline]
    pub fn is_awake(&self) -> bool {
        self.is_present() && self.stride.activity != Activity::Asleep
    }

    /// Whether they are alive, and have not left.
    #[inline]
    pub fn is_present(&self) -> bool {
        !matches!(self.stride.activity, Activity::Dead | Activity::Gone)
    }

    pub fn eyes(&self) -> Eyes {
        Eyes {
            position: self.feet() + Vec3::Y * 1.6,
            direction: turn(Vec3::NEG_Z, self.stride.to.1),
            keenness: 1.0,
        }
    }

    /// Chooses the next stride.
    pub fn decide(&mut self, seat: usize, now: &mut Turn) {
        let (feet, yaw) = self.stride.to;
        let clock = now.scene.clock;
        let definition = now.definition;
        let is_reached = |(origin, since): &(Vec3, u64)| {
            origin.distance(feet) <= clock.since(*since) * definition.panic_spread_speed
        };
        if self.flight.is_none() && now.scene.alerts.panics.iter().any(is_reached) {
            self.flight = Some(Flight::default());
        }
        let speed = if self.flight.is_some() {
            definition.panic_speed
        } else {
            definition.walk_speed
        } * (0.85 + 0.3 * trait_of(seat, 3));
        let length = speed * now.seconds;
        let (walk, face, activity) = if clock.tick < self.wakes {
            (Walk::Waiting, None, Activity::Asleep)
        } else if self.flight.is_some() {
            self.flee(length, now)
        } else if clock.tick < self.stare.1 {
            (
                Walk::Waiting,
                Some(yaw_of(self.stare.0 - feet)),
                Activity::Standing,
            )
        } else {
            self.keep_schedule(seat, length, now)
        };
        let wish = if let Walk::Toward(corner) = walk {
            (corner - feet).xz().clamp_length_max(length)
        } else {
            Vec2::ZERO
        };
        let gives_way = !matches!(
            activity,
            Activity::Sitting | Activity::Asleep | Activity::Gone
        );
        // One who is wedged in a jam squeezes through it.
        let gap = definition.person_radius
            * if self.walker.is_stuck() && wish != Vec2::ZERO {
                0.8
            } else {
                2.0
            };
        let step = if gives_way {
            now.grid.steer(feet, wish, gap, trait_of(seat, 2))
        } else {
            wish
        };
        let end = if step.length_squared() > 1e-4 {
            now.paths.ways.slide(feet, step)
        } else {
            feet
        };
        let face = if wish == Vec2::ZERO {
            face.unwrap_or(yaw)
        } else {
            yaw_of(Vec3::new(wish.x + step.x, 0.0, wish.y + step.y))
        };
        let most = TURN_DEGREES_PER_SECOND * now.seconds;
        let to = (
            end,
            wrap_degrees(yaw + wrap_degrees(face - yaw).clamp(-most, most)),
        );
        self.stride = Stride {
            from: self.stride.to,
            to,
            since: clock.tick,
            activity,
        };
    }

    fn keep_schedule(
        &mut self,
        seat: usize,
        stride: f32,
        now: &mut Turn,
    ) -> (Walk, Option<f32>, Activity) {
        let who = Follower {
            feet: self.feet(),
            walker: &mut self.walker,
            stride,
            seed: now.seed.wrapping_add(seat as u64),
            ahead: now.ahead(seat),
        };
        let schedule = now.scene.fixtures.schedule(now.schedule(seat));
        let Some(doing) =
            schedule.and_then(|schedule| self.routine.keep(schedule, who, now.scene, now.paths))
        else {
            return (Walk::Waiting, None, Activity::Standing);
        };
        let activity = match (doing.walk, doing.task) {
            (Walk::Toward(_), _) => Activity::Walking,
            (_, Task::Sit) => Activity::Sitting,
            (_, Task::Talk) => Activity::Talking,
            (_, Task::Custom) => Activity::Custom,
            _ => Activity::Standing,
        };
        (doing.walk, doing.yaw, activity)
    }

    /// Runs for the nearest exit that has room, and takes a place in it at once.
    fn flee(&mut self, stride: f32, now: &mut Turn) -> (Walk, Option<f32>, Activity) {
        let (feet, scene) = (self.feet(), now.scene);
        let flight = self.flight.get_or_insert_default();
        let exits = || scene.fixtures.exits().take(64).enumerate();
        let chosen = exits()
            .find(|(_, (key, _))| Some(*key) == flight.exit.as_ref())
            .or_else(|| {
                let taken = |key: &Key| {
                    now.departures
                        .iter()
                        .find(|row| row.0 == *key)
                        .map_or(0, |row| row.1)
                };
                let open = exits().filter(|(order, (key, exit))| {
                    flight.blocked >> order & 1 == 0 && taken(key) < exit.capacity
                });
                let nearest = open
                    .min_by_key(|(_, (_, exit))| exit.position.distance_squared(feet).to_bits())?;
                book(now.departures, nearest.1.0, 1);
                flight.exit = Some(nearest.1.0.clone());
                Some(nearest)
            });
        let Some((order, (key, exit))) = chosen else {
            // A door may have been unlocked since.
            let clock = scene.clock;
            if clock.tick % clock.interval(RETRIES_PER_SECOND)
                < clock.interval(super::STRIDES_PER_SECOND)
            {
                flight.blocked = 0;
            }
            if scene.alerts.panics.is_empty() {
                self.flight = None;
            }
            return (Walk::Waiting, None, Activity::Cowering);
        };
        match self.walker.head_for(
            Goal::at(exit.position, exit.radius),
            feet,
            stride,
            now.paths,
            scene.clock,
        ) {
            Walk::Arrived => (Walk::Arrived, None, Activity::Gone),
            Walk::NoWay => {
                book(now.departures, key, -1);
                *flight = Flight {
                    exit: None,
                    blocked: flight.blocked | 1 << order,
                };
                (Walk::Waiting, None, Activity::Cowering)
            }
            Walk::Waiting => (Walk::Waiting, None, Activity::Cowering),
            walk => (walk, None, Activity::Fleeing),
        }
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        [self.stride.from.0, self.stride.to.0, self.stare.0]
            .into_iter()
            .try_for_each(|place| check_point("a person's place", place))?;
        self.walker.check_stored()?;
        self.routine.check_stored()?;
        check_perception(&self.perception)
    }
}

fn book(departures: &mut Vec<(Key, u32)>, exit: &Key, people: i32) {
    match departures.iter_mut().find(|row| row.0 == *exit) {
        Some(row) => row.1 = row.1.saturating_add_signed(people),
        None => push_bounded(departures, (exit.clone(), people.max(0) as u32)),
    }
}
