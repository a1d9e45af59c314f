//! Following a path through the navigation mesh.

mod lookout;
mod passages;
mod recovery;
mod shortcuts;
mod surroundings;

pub use passages::Crossing;
pub use shortcuts::Climber;
pub use surroundings::floors_around;

use flank_core::{Clock, Invalid, limits};
use flank_sim::SearchBudget;
use flank_world::{Passage, Path, Reach, Ways, check_point};
use glam::{Vec3, Vec3Swizzles};
use lookout::Lookout;
use recovery::{Recovery, Setback};
use serde::{Deserialize, Serialize};

/// A goal that has moved less than this is the same goal.
const SAME: f32 = 0.75;
/// One who is moved this far from where he arrived walks back.
const STRAYED: f32 = 1.5;
const RETRY_SECONDS: f32 = 2.0;
/// One who comes no nearer to his next corner for this long has had a setback.
const STUCK_SECONDS: f32 = 1.5;
/// Coming this many metres nearer is headway.
const HEADWAY: f32 = 0.2;
/// One who is this much overdue was not asked to walk meanwhile, and so was not held up.
const PAUSE_SECONDS: f32 = 0.5;
/// How long he waits for a door, or to land.
const PATIENCE_SECONDS: f32 = 15.0;
/// How far ahead he looks for walls before he cuts a corner, in metres.
const LOOKAHEAD: f32 = 24.0;
/// This many metres before a corner at a brink, he slows to a walk.
const BRAKING: f32 = 1.8;
/// A path with more corners is cut short, and counts as partial.
const CORNERS: usize = 65_536;

/// What a walker stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Footing {
    /// Anything but a lift.
    Ground,
    /// Nothing.
    Air,
    /// The lift whose key has this digest.
    Lift(u64),
}

/// What a walker needs in a tick.
pub struct Paths<'a> {
    /// The mesh for his body.
    pub ways: Ways<'a>,
    /// What is left of the tick's work.
    pub budget: &'a mut SearchBudget,
    /// What he stands on.
    pub support: Footing,
    /// The people of a crowd queue for as long as it takes, and never give up.
    pub is_crowd: bool,
    /// Set for one who vaults or mantles.
    pub climber: Option<Climber<'a>>,
}

/// Where a walker wants to be.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The place.
    pub position: Vec3,
    /// How near he must come.
    pub within: f32,
    /// Whether he goes as near as he can when there is no way.
    pub reach: Reach,
}

impl Goal {
    /// One that he does not set out for when there is no way.
    pub fn at(position: Vec3, within: f32) -> Self {
        Self {
            position,
            within,
            reach: Reach::Goal,
        }
    }

    /// One that he goes as near to as he can.
    pub fn toward(position: Vec3, within: f32) -> Self {
        Self {
            reach: Reach::Nearest,
            ..Self::at(position, within)
        }
    }
}

/// How a walk is going.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Walk {
    /// Toward this corner.
    Toward(Vec3),
    /// For a search, a door or a lift.
    Waiting,
    /// It is over.
    Arrived,
    /// The goal cannot be reached. [`Walker::take_report`] says why.
    NoWay,
}

/// Why a walker has not got to his goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WalkFailure {
    /// No path leads there.
    NoPath,
    /// A path does, but something kept him from following it, and he found no way round.
    Blocked,
}

/// A walk that is under way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Walker {
    goal: Option<Vec3>,
    /// The next corner is last.
    corners: Vec<Vec3>,
    /// By the index of their corners, in the same order.
    passages: Vec<(u32, Passage)>,
    /// Whether the corners end short of the goal.
    has_no_way: bool,
    failure: Option<WalkFailure>,
    is_reported: bool,
    /// The least distance to the next corner so far, and when it is a setback unless that falls.
    progress: (f32, u64),
    needs_path: bool,
    /// Since he last passed a corner.
    setbacks: u8,
    recovery: Recovery,
    /// When he stops waiting.
    patience: Option<u64>,
    /// Whether he has set out on the leap or the crossing to the next corner.
    is_leaping: bool,
    lookout: Lookout,
    /// Where he stood when he last planned or arrived.
    rest: Vec3,
}

impl Walker {
    /// Ends it.
    pub fn stop(&mut self) {
        self.drop_path();
        (self.goal, self.failure, self.is_reported) = (None, None, false);
    }

    fn drop_path(&mut self) {
        self.corners.clear();
        self.passages.clear();
        (self.patience, self.is_leaping) = (None, false);
    }

    /// What is left of it, the next corner last.
    pub fn corners(&self) -> &[Vec3] {
        &self.corners
    }

    /// Whether he has got nowhere for a while.
    pub fn is_stuck(&self) -> bool {
        self.setbacks > 0
    }

    /// Whether he must stop running, so as not to be carried past his next corner and over a brink.
    pub fn must_brake(&self, feet: Vec3, ways: &Ways) -> bool {
        self.corners.last().is_some_and(|corner| {
            let heading = (*corner - feet).with_y(0.0).try_normalize();
            corner.distance_squared(feet) < BRAKING * BRAKING
                && self.passage(0).or(self.passage(1)).is_none()
                && heading.is_some_and(|heading| ways.is_brink(*corner, heading))
        })
    }

    /// Whether he is so near the end that he would run past it.
    pub fn is_arriving(&self, feet: Vec3) -> bool {
        let legs = self.corners.windows(2).map(|leg| leg[0].distance(leg[1]));
        matches!(self.corners[..], [.., next] if self.corners.len() <= 4
            && self.passages.is_empty()
            && feet.distance(next) + legs.sum::<f32>() < BRAKING * 0.75)
    }

    /// The goal that he has given up on, and why. Each goal is reported once, though he tries it again now and then.
    pub fn take_report(&mut self) -> Option<(Vec3, WalkFailure)> {
        let report = self.goal.zip(self.failure)?;
        (!std::mem::replace(&mut self.is_reported, true)).then_some(report)
    }

    /// The next move toward a goal. `stride` is the distance covered between calls.
    pub fn head_for(
        &mut self,
        goal: Goal,
        feet: Vec3,
        stride: f32,
        paths: &mut Paths,
        clock: Clock,
    ) -> Walk {
        let is_same =
            (self.goal).is_some_and(|old| old.distance_squared(goal.position) < SAME * SAME);
        let is_done = is_same && self.corners.is_empty() && !self.has_no_way && !self.needs_path;
        if is_done && feet.distance_squared(self.rest) < STRAYED * STRAYED {
            return Walk::Arrived;
        }
        let is_in_flight = self.is_leaping && paths.support == Footing::Air;
        if clock.tick >= self.progress.1 && !self.needs_path {
            self.time_out(feet, paths, clock);
        }
        if (!is_same || is_done) && !is_in_flight {
            // A goal that moves must not keep one who is held up from noticing that.
            if self.corners.is_empty() {
                (self.setbacks, self.recovery) = (0, Recovery::default());
            }
            (self.goal, self.needs_path) = (Some(goal.position), true);
            (self.failure, self.is_reported, self.lookout) = (None, false, Lookout::default());
        }
        let has_doubts = !self.needs_path && self.look_ahead(feet, paths);
        self.needs_path |= has_doubts;
        if self.is_stuck()
            && let Some(beside) = self.recovery.sidestep(feet, stride, clock)
            && !self.is_near_enough(goal, feet, stride, paths)
        {
            return Walk::Toward(beside);
        }
        if self.needs_path && !self.plan(goal, feet, paths, clock) {
            return self.failure.map_or(Walk::Waiting, |_| Walk::NoWay);
        }
        let walk = self.follow(goal, feet, stride, paths, clock);
        if has_doubts {
            self.trust_path(feet, paths);
        }
        walk
    }

    /// The time for headway, or until the next try, is over.
    fn time_out(&mut self, feet: Vec3, paths: &Paths, clock: Clock) {
        self.needs_path = true;
        let was_walking = clock.since(self.progress.1) <= PAUSE_SECONDS;
        let Some(&corner) = self.corners.last().filter(|_| was_walking) else {
            return self.drop_path();
        };
        self.setbacks = self.setbacks.saturating_add(1);
        let legs = self.corners.windows(2).map(|leg| leg[0].distance(leg[1]));
        let setback = Setback {
            feet,
            heading: (corner - feet).with_y(0.0).normalize_or(Vec3::X),
            left: feet.distance(corner) + legs.sum::<f32>(),
            link: self.link_end(),
        };
        (self.patience, self.is_leaping) = (None, false);
        if !paths.is_crowd && !self.recovery.answer(setback, &paths.ways, clock) {
            self.drop_path();
            (self.has_no_way, self.failure, self.needs_path) =
                (true, Some(WalkFailure::Blocked), false);
            (self.recovery, self.progress.1) = (Recovery::default(), clock.after(RETRY_SECONDS));
        }
    }

    /// Looks for a path. Says whether that was possible now.
    fn plan(&mut self, goal: Goal, feet: Vec3, paths: &mut Paths, clock: Clock) -> bool {
        if !paths.budget.has_room(paths.is_crowd) {
            return false;
        }
        let Some((from, landing)) = passages::start_of_path(feet, paths) else {
            return false;
        };
        let was_walking = !self.corners.is_empty() && clock.tick < self.progress.1;
        let mut path = Path::default();
        path.corners = std::mem::take(&mut self.corners);
        self.search(from, goal, paths, &mut path);
        if !self.is_stuck() {
            shortcuts::shorten(from, goal, paths, &mut path);
        }
        if path.corners.is_empty()
            && paths.support == Footing::Air
            && self.wait(PATIENCE_SECONDS, clock)
        {
            return false;
        }
        self.drop_path();
        self.has_no_way = path.is_partial || path.corners.len() >= CORNERS;
        path.corners.truncate(CORNERS - 1);
        let count = path.corners.len() as u32;
        let passages = path.passages.iter().rev().filter(|(at, _)| *at < count);
        self.passages
            .extend(passages.map(|(at, passage)| (count - 1 - at, *passage)));
        self.corners = path.corners;
        self.corners.reverse();
        if let Some(passage) = landing.filter(|_| count > 0) {
            self.passages.push((count, passage));
            self.corners.push(from);
        }
        let (distance, deadline) = match self.corners.last() {
            Some(corner) if was_walking && feet.distance(self.rest) < HEADWAY => {
                (gap(feet, *corner, paths), self.progress.1)
            }
            Some(corner) => (gap(feet, *corner, paths), clock.after(STUCK_SECONDS)),
            None => (0.0, clock.after(RETRY_SECONDS)),
        };
        (self.progress, self.rest, self.needs_path) = ((distance, deadline), feet, false);
        true
    }

    /// Finds a path that keeps off the spots where he was held up, if that gets him as far.
    fn search(&mut self, from: Vec3, goal: Goal, paths: &mut Paths, path: &mut Path) {
        let mut find = |reach, avoided: &[Vec3]| {
            let work = paths.ways.find(from, goal.position, reach, avoided, path);
            paths.budget.spend(work);
            !path.is_partial
        };
        let avoided = &mut self.recovery.avoided;
        if !avoided.is_empty() && find(Reach::Goal, avoided) {
            return;
        }
        if find(goal.reach, &[]) {
            // With no way round, he tries the spot again: whoever stands there may move.
            avoided.clear();
        } else if !avoided.is_empty() && goal.reach == Reach::Nearest {
            find(Reach::Nearest, avoided);
        }
    }

    /// Whether the last corner is next, and counts as reached. Someone may be standing on it, so each setback makes further do.
    fn is_near_enough(&self, goal: Goal, feet: Vec3, stride: f32, paths: &Paths) -> bool {
        let [end] = self.corners[..] else {
            return false;
        };
        let distance = gap(feet, end, paths);
        let within = goal.within.max(stride);
        let slack = 0.5 * f32::from(self.setbacks.min(4));
        let is_near = distance <= within
            || (feet.distance(end) <= within + slack && paths.ways.is_straight(feet, end));
        is_near && paths.support != Footing::Air
    }

    fn is_passed(&self, goal: Goal, feet: Vec3, stride: f32, paths: &Paths) -> bool {
        let [.., next, corner] = self.corners[..] else {
            return self.is_near_enough(goal, feet, stride, paths);
        };
        let distance = gap(feet, corner, paths);
        let can_cut = || {
            let ahead = feet.move_towards(next, LOOKAHEAD);
            if ahead == next {
                paths.ways.is_straight(feet, next)
            } else {
                paths.ways.walk_straight(feet, ahead).is_some()
            }
        };
        distance <= stride.max(0.1) || (distance < 1.0 && self.passage(1).is_none() && can_cut())
    }

    fn follow(
        &mut self,
        goal: Goal,
        feet: Vec3,
        stride: f32,
        paths: &mut Paths,
        clock: Clock,
    ) -> Walk {
        while let Some(&corner) = self.corners.last() {
            let is_passed = self.is_passed(goal, feet, stride, paths);
            if let Some(walk) = self.take_passage(corner, is_passed, feet, paths, clock) {
                return walk;
            }
            if !is_passed
                && self
                    .passage(0)
                    .is_none_or(|passage| !matches!(passage, Passage::Board { .. }))
            {
                let heading = (corner - feet).with_y(0.0).normalize_or_zero();
                if paths.ways.knock(feet, heading) {
                    self.wait(
                        if self.is_stuck() {
                            0.0
                        } else {
                            PATIENCE_SECONDS
                        },
                        clock,
                    );
                    return Walk::Waiting;
                }
                return self.approach(corner, feet, paths, clock);
            }
            self.corners.pop();
            self.passages
                .pop_if(|(at, _)| *at as usize >= self.corners.len());
            (self.progress, self.setbacks) = match self.corners.last() {
                None => ((1e9, clock.after(RETRY_SECONDS)), 0),
                // A new path can start with a corner where he already stands, which is no headway.
                Some(next) if feet.distance(self.rest) < HEADWAY => {
                    ((gap(feet, *next, paths), self.progress.1), self.setbacks)
                }
                Some(_) => ((1e9, clock.after(STUCK_SECONDS)), 0),
            };
            (self.patience, self.is_leaping) = (None, false);
        }
        self.rest = feet;
        if self.has_no_way {
            self.failure.get_or_insert(WalkFailure::NoPath);
            Walk::NoWay
        } else {
            (self.failure, self.is_reported) = (None, false);
            Walk::Arrived
        }
    }

    fn approach(&mut self, corner: Vec3, feet: Vec3, paths: &Paths, clock: Clock) -> Walk {
        let distance = gap(feet, corner, paths);
        if distance < self.progress.0 - HEADWAY {
            (self.progress, self.patience) = ((distance, clock.after(STUCK_SECONDS)), None);
        }
        Walk::Toward(corner)
    }

    /// Keeps a wait from counting as a setback, for some time. Says whether that time is still running.
    fn wait(&mut self, seconds: f32, clock: Clock) -> bool {
        let is_patient = clock.tick < *self.patience.get_or_insert(clock.after(seconds));
        if is_patient {
            self.progress.1 = clock.after(STUCK_SECONDS);
        }
        is_patient
    }

    /// Checks a walk that came from a file.
    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the number of corners", self.corners.len(), 0..=CORNERS)?;
        limits::count(
            "the number of passages",
            self.passages.len(),
            0..=self.corners.len(),
        )?;
        self.recovery.check_stored()?;
        let decks = self.passages.iter().flat_map(|(_, passage)| match passage {
            Passage::Alight { decks, .. } => &decks[..],
            _ => &[],
        });
        let places = self.corners.iter().chain(&self.goal).chain(decks);
        places
            .into_iter()
            .try_for_each(|corner| check_point("a corner", *corner))
    }
}

/// The distance to a corner. A difference in height counts only as far as it says that this is another storey.
fn gap(feet: Vec3, corner: Vec3, paths: &Paths) -> f32 {
    let storey = paths.ways.agent().height() * 0.55;
    corner.xz().distance(feet.xz()) + ((corner.y - feet.y).abs() - storey).max(0.0)
}
