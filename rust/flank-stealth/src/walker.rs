//! Following a route through the navigation mesh.

use flank_core::{Invalid, limits};
use flank_world::{Ways, check_point};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::Clock;

/// A goal that has moved less than this is the same goal.
const SAME: f32 = 0.75;
/// One who is moved this far from where he arrived walks back.
const STRAYED: f32 = 1.5;
const RETRY_SECONDS: f32 = 2.0;
/// One who comes no nearer to his next corner for this long looks for a new route.
const STUCK_SECONDS: f32 = 1.5;

/// What walkers share in a tick.
pub struct Paths<'a> {
    /// The mesh.
    pub ways: Ways<'a>,
    /// The searches that are left. The others wait.
    pub searches: u32,
}

/// How a walk is going.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Walk {
    /// Toward this corner.
    Toward(Vec3),
    /// For a search or a door.
    Waiting,
    /// It is over.
    Arrived,
    /// The goal cannot be reached.
    NoWay,
}

/// A walk that is under way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Walker {
    goal: Option<Vec3>,
    /// The next corner is last.
    corners: Vec<Vec3>,
    has_no_way: bool,
    /// The least distance to the next corner so far, and when to search again unless it falls.
    progress: (f32, u64),
    /// The searches since he last passed a corner.
    setbacks: u8,
    /// Where he stood when he arrived.
    rest: Vec3,
}

impl Walker {
    /// Ends it.
    pub fn stop(&mut self) {
        self.goal = None;
        self.corners.clear();
    }

    /// What is left of it, the next corner last.
    pub fn corners(&self) -> &[Vec3] {
        &self.corners
    }

    /// Whether he has got nowhere for a while.
    pub fn is_stuck(&self) -> bool {
        self.setbacks > 0
    }

    /// Whether one new route after another has got him nowhere.
    pub fn is_hopeless(&self) -> bool {
        self.setbacks > 4
    }

    /// The next move toward a goal, which is reached from `within` metres. `stride` is the distance covered between calls.
    pub fn head_for(
        &mut self,
        goal: Vec3,
        within: f32,
        feet: Vec3,
        stride: f32,
        paths: &mut Paths,
        clock: Clock,
    ) -> Walk {
        let gap = |to: Vec3| to.xz().distance(feet.xz()) + ((to.y - feet.y).abs() - 1.0).max(0.0);
        let is_same = self
            .goal
            .is_some_and(|old| old.distance_squared(goal) < SAME * SAME);
        let is_done = is_same && self.corners.is_empty() && !self.has_no_way;
        if is_done && feet.distance_squared(self.rest) < STRAYED * STRAYED {
            return Walk::Arrived;
        }
        let is_same = is_same && !is_done;
        if !is_same || clock.tick >= self.progress.1 {
            if paths.searches == 0 {
                return Walk::Waiting;
            }
            paths.searches -= 1;
            self.setbacks = if is_same {
                self.setbacks.saturating_add(1)
            } else {
                0
            };
            self.goal = Some(goal);
            self.has_no_way = !paths.ways.find(feet, goal, &mut self.corners);
            self.corners.reverse();
            self.progress = (
                1e9,
                clock.after(if self.has_no_way {
                    RETRY_SECONDS
                } else {
                    STUCK_SECONDS
                }),
            );
        }
        while let Some(&corner) = self.corners.last() {
            let distance = gap(corner);
            let is_passed = match self.corners[..] {
                // Someone may be standing on the spot, so each setback makes further do.
                [_] => distance <= within.max(stride) + 0.5 * f32::from(self.setbacks.min(4)),
                [.., next, _] => {
                    distance <= stride.max(0.1)
                        || (distance < 1.0 && paths.ways.is_straight(feet, next))
                }
                [] => true,
            };
            if !is_passed {
                let heading = (corner - feet).with_y(0.0).normalize_or_zero();
                let must_wait = paths.ways.knock(feet, heading);
                if must_wait || distance < self.progress.0 - 0.2 {
                    self.progress = (distance, clock.after(STUCK_SECONDS));
                }
                return if must_wait {
                    Walk::Waiting
                } else {
                    Walk::Toward(corner)
                };
            }
            self.corners.pop();
            (self.progress, self.setbacks) = ((1e9, clock.after(STUCK_SECONDS)), 0);
        }
        self.rest = feet;
        if self.has_no_way {
            Walk::NoWay
        } else {
            Walk::Arrived
        }
    }

    /// Checks a walk that came from a file.
    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the number of corners", self.corners.len(), 0..=8192)?;
        self.corners
            .iter()
            .chain(&self.goal)
            .try_for_each(|corner| check_point("a corner", *corner))
    }
}
