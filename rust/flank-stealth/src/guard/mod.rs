//! A guard's duties. He decides what he wishes, and the simulation turns that into an intent like a player's.

mod fight;
pub(crate) mod step;

use flank_ai::{Awareness, Crossing, Goal, Paths, Perception, Walk, WalkFailure, Walker};
use flank_core::limits::{self, SECONDS};
use flank_core::{Invalid, Key, Random};
use flank_sim::{Component, register};
use flank_world::tuning::{Any, METRES, SHARE, Sound};
use flank_world::{Gait, check_point, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Task;
use crate::fixture::Places;
use crate::plugin::Surroundings;
use crate::routine::{Doing, Follower, Routine, spot_near};

/// How long he stops and turns before he goes to look.
const PAUSE_SECONDS: f32 = 0.8;
/// He gives up a walk to a noise after this long.
const ERRAND_SECONDS: f32 = 40.0;

flank_world::tuning! {
    /// How a guard behaves.
    GuardDefinition {
        /// Whether he decides for himself. If not, he only goes where he is sent.
        is_autonomous: bool = true, Any;
        /// His patrol.
        route: Option<Key> = None, Sound;
        /// His timeline, which comes before the route.
        schedule: Option<Key> = None, Sound;
        /// Whether he is meant to stand where he was placed.
        holds_post: bool = false, Any;
        /// His pace on his routine, as a share of walking speed.
        patrol_pace: f32 = 0.65, SHARE;
        /// How fast he turns.
        turn_degrees_per_second: f32 = 240.0, 1.0..=100_000.0;
        /// How long he looks around where he heard something.
        investigate_seconds: f32 = 4.0, SECONDS;
        /// How long he searches after the last sign of an enemy.
        search_seconds: f32 = 20.0, SECONDS;
        /// How far from the last known position he searches.
        search_radius: f32 = 6.0, METRES;
        /// The time that he needs to raise the alarm, in which he can be stopped.
        radio_seconds: f32 = 1.5, SECONDS;
        /// How far he goes for cover.
        cover_radius: f32 = 8.0, METRES;
        /// How far his aim wanders.
        aim_error_degrees: f32 = 3.0, 0.0..=90.0;
    }
}

/// What a guard is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Duty {
    /// His schedule, patrol or post.
    #[default]
    Routine,
    /// Going to look at something.
    Investigate,
    /// Combing the area of the last known position.
    Search,
    /// Raising the alarm.
    Alarm,
    /// Attacking.
    Fight,
    /// On the way back to his routine.
    Return,
    /// Going where the game sent him.
    Sent,
    /// Looking at, or walking to, what a specialist has fooled him with.
    Distracted,
}

/// A guard's state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Guard {
    duty: Duty,
    since: u64,
    /// Where he stood and faced when he first thought.
    post: Option<(Vec3, f32)>,
    /// What he investigates or searches around.
    focus: Vec3,
    /// Where he is going: a spot of his search, or where he was sent.
    spot: Option<Vec3>,
    /// When he stops looking around.
    until: Option<u64>,
    runs: bool,
    /// How long a distraction holds him, once he is there.
    lingers: f32,
    task: Task,
    walker: Walker,
    routine: Routine,
    /// What he made up his mind to when he last thought.
    wish: Wish,
}

impl Component for Guard {
    const NAME: &'static str = "guard";
    const IS_PASSIVE: bool = true;
    const OUTLIVES_TUNING: bool = true;

    type Tuning = GuardDefinition;
    type Visible = (Duty, Task);

    fn visible(&self) -> (Duty, Task) {
        (self.duty(), self.task())
    }

    fn mimic(&mut self, (duty, task): (Duty, Task)) {
        *self = Self {
            duty,
            task,
            ..Self::default()
        };
    }

    fn validate(&self) -> Result<(), Invalid> {
        check_guard(self)?;
        limits::range("pace", self.wish.pace, 0.0..=1.0)?;
        let places = [
            self.wish.toward,
            self.wish.crossing.map(|crossing| crossing.to),
        ];
        places
            .into_iter()
            .flatten()
            .try_for_each(|corner| check_point("a corner", corner))
    }
}

register!(component Guard);

/// What a guard knows when he thinks.
pub struct Situation<'a> {
    /// His tuning.
    pub definition: &'a GuardDefinition,
    /// His mind.
    pub perception: &'a Perception,
    /// Where he stands.
    pub feet: Vec3,
    /// Where he faces.
    pub yaw: f32,
    /// The chest of his target, while he has it in view.
    pub enemy: Option<Vec3>,
    /// Whether his team's alarm is on.
    pub is_alarmed: bool,
    /// Keys his random choices.
    pub seed: u64,
}

/// What a guard wants until his next thought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wish {
    /// The corner that he walks to.
    pub toward: Option<Vec3>,
    /// His gait.
    pub gait: Gait,
    /// The share of its speed.
    pub pace: f32,
    /// The point that he faces. With `None` he faces where he walks.
    pub face: Option<Vec3>,
    /// Where he must land, while he leaps.
    #[serde(default)]
    pub leap: Option<Vec3>,
    /// What he climbs, vaults or swims.
    #[serde(default)]
    pub crossing: Option<Crossing>,
}

/// What a thought leads to, beyond the wish.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    /// He raises or renews the alarm.
    pub alarms: bool,
    /// He was sent somewhere, and got there or found no way.
    pub arrived: Option<bool>,
    /// He has given up on a place, for this reason.
    pub failure: Option<(Vec3, WalkFailure)>,
}

impl Guard {
    /// What he is doing.
    pub fn duty(&self) -> Duty {
        self.duty
    }

    /// The task of his routine.
    pub fn task(&self) -> Task {
        self.task
    }

    /// The index of his schedule's present entry.
    pub fn appointment(&self) -> Option<usize> {
        self.routine.appointment()
    }

    /// The corners that he has yet to pass.
    pub fn path(&self) -> impl Iterator<Item = Vec3> {
        self.walker.corners().iter().rev().copied()
    }
}

/// The steps of a guard's thought. They are apart from `Guard`, which games can read.
pub struct Brain<'a>(pub &'a mut Guard);

impl Brain<'_> {
    /// Sends him to a place, or with `None` lets him go.
    pub fn send(&mut self, to: Option<Vec3>, runs: bool, tick: u64) {
        // A behaviour tree repeats its order at every thought, and the walk goes on.
        if to.is_some() && self.0.duty == Duty::Sent {
            (self.0.spot, self.0.runs) = (to, runs);
        } else if to.is_some() || self.0.duty == Duty::Sent {
            self.0.take_up(
                if to.is_some() {
                    Duty::Sent
                } else {
                    Duty::Return
                },
                tick,
            );
            (self.0.spot, self.0.runs) = (to, runs);
        }
    }

    /// Has him drop whatever has taken him from his routine.
    pub fn stand_down(&mut self, tick: u64) -> bool {
        let is_away = !matches!(self.0.duty, Duty::Routine | Duty::Return | Duty::Sent);
        if is_away {
            self.0.take_up(Duty::Return, tick);
        }
        is_away
    }

    /// Has him look at a place for some seconds, from where he is or after walking there. One who is on his guard is not fooled.
    pub fn distract(&mut self, place: Vec3, walks: bool, seconds: f32, tick: u64) -> bool {
        let is_idle = matches!(
            self.0.duty,
            Duty::Routine | Duty::Return | Duty::Investigate | Duty::Distracted
        );
        if is_idle {
            self.0.take_up(Duty::Distracted, tick);
            (self.0.focus, self.0.spot, self.0.lingers) = (place, walks.then_some(place), seconds);
        }
        is_idle
    }

    /// Chooses a duty, and the wish that serves it.
    pub fn think(
        &mut self,
        now: &Situation,
        scene: &Surroundings,
        paths: &mut Paths,
    ) -> (Wish, Outcome) {
        let guard = &mut *self.0;
        let mut outcome = Outcome::default();
        guard.post.get_or_insert((now.feet, now.yaw));
        if now.definition.is_autonomous {
            guard.choose_duty(now, scene, &mut outcome);
        } else if !matches!(guard.duty, Duty::Sent | Duty::Distracted) {
            guard.duty = Duty::Routine;
            return (Wish::default(), outcome);
        }
        let mut wish = match guard.duty {
            Duty::Routine | Duty::Return => guard.keep_routine(now, scene, paths),
            Duty::Investigate | Duty::Search => guard.look_about(now, scene, paths),
            Duty::Alarm => Wish {
                face: Some(now.enemy.unwrap_or(guard.focus + Vec3::Y)),
                ..Wish::default()
            },
            // The code that all fighters share moves him.
            Duty::Fight => Wish::default(),
            Duty::Distracted => guard.gape(now, scene, paths),
            Duty::Sent => {
                let (walk, wish) = guard.go(
                    guard.spot.unwrap_or(now.feet),
                    0.3,
                    guard.runs,
                    now,
                    scene,
                    paths,
                );
                if matches!(walk, Walk::Arrived | Walk::NoWay) {
                    outcome.failure = guard.walker.take_report();
                    outcome.arrived = Some(walk == Walk::Arrived);
                    guard.take_up(
                        if now.definition.is_autonomous {
                            Duty::Return
                        } else {
                            Duty::Routine
                        },
                        scene.clock.tick,
                    );
                }
                wish
            }
        };
        outcome.failure = outcome.failure.or(guard.walker.take_report());
        wish.leap = guard.walker.leap();
        wish.crossing = guard.walker.crossing();
        if wish.crossing.is_some() {
            (wish.face, wish.pace) = (None, 1.0);
        }
        if guard.walker.is_hurried() {
            (wish.gait, wish.pace) = (Gait::Run, 1.0);
        } else if wish.gait != Gait::Walk
            && (guard.walker.is_arriving(now.feet)
                || guard.walker.must_brake(now.feet, &paths.ways))
        {
            wish.gait = Gait::Walk;
        }
        (wish, outcome)
    }
}

/// Checks a guard that came from a file or a packet.
fn check_guard(guard: &Guard) -> Result<(), Invalid> {
    guard.walker.check_stored()?;
    guard.routine.check_stored()?;
    flank_core::limits::range("lingers", guard.lingers, SECONDS)?;
    [Some(guard.focus), guard.spot, guard.post.map(|post| post.0)]
        .into_iter()
        .flatten()
        .try_for_each(|place| check_point("a guard's goal", place))
}

impl Guard {
    fn take_up(&mut self, duty: Duty, tick: u64) {
        (self.duty, self.since, self.spot, self.until) = (duty, tick, None, None);
        self.task = Task::Stand;
        self.walker.stop();
    }

    fn choose_duty(&mut self, now: &Situation, scene: &Surroundings, outcome: &mut Outcome) {
        let perception = now.perception;
        let clock = scene.clock;
        let definition = now.definition;
        let known = perception.last_known_position().unwrap_or(now.feet);
        let spent = clock.since(self.since);
        let is_new = known.distance(self.focus) > 1.5;
        let is_fresh =
            is_new || perception.has_contact() || perception.has_noticed_since(self.since);
        let keeps_station = perception.is_secondhand() && has_station(now, scene);
        let next = match (self.duty, perception.awareness()) {
            (Duty::Alarm, _) if !now.is_alarmed && spent < definition.radio_seconds => Duty::Alarm,
            (Duty::Alarm, _) => {
                outcome.alarms = true;
                Duty::Fight
            }
            (Duty::Fight, Awareness::Hostile) => Duty::Fight,
            (_, Awareness::Hostile) if now.is_alarmed => Duty::Fight,
            (_, Awareness::Hostile) => Duty::Alarm,
            (Duty::Sent, _) => Duty::Sent,
            (Duty::Routine | Duty::Return, _) if keeps_station => self.duty,
            (Duty::Fight, _) | (_, Awareness::Alert) => Duty::Search,
            (Duty::Search, _) if spent > definition.search_seconds => Duty::Return,
            (Duty::Investigate, _) if spent > ERRAND_SECONDS => Duty::Return,
            (Duty::Routine | Duty::Return, Awareness::Curious) if is_fresh || spent > 8.0 => {
                Duty::Investigate
            }
            (duty, _) => duty,
        };
        outcome.alarms |= next == Duty::Fight && now.enemy.is_some();
        if next != self.duty {
            self.take_up(next, clock.tick);
            self.focus = if next == Duty::Return {
                self.focus
            } else {
                known
            };
        } else if is_new
            && perception.suspicion() > 0.0
            && matches!(next, Duty::Investigate | Duty::Search)
        {
            (self.focus, self.spot, self.until) = (known, None, None);
            self.since = if next == Duty::Search {
                clock.tick
            } else {
                self.since
            };
        }
    }

    fn go(
        &mut self,
        goal: Vec3,
        within: f32,
        runs: bool,
        now: &Situation,
        scene: &Surroundings,
        paths: &mut Paths,
    ) -> (Walk, Wish) {
        let walk = self.walker.head_for(
            Goal::toward(goal, within),
            now.feet,
            0.25,
            paths,
            scene.clock,
        );
        (
            walk,
            Wish::walking(walk, if runs { Gait::Run } else { Gait::Walk }, 1.0),
        )
    }

    fn keep_routine(&mut self, now: &Situation, scene: &Surroundings, paths: &mut Paths) -> Wish {
        let (definition, (post, yaw)) = (now.definition, self.post.unwrap_or_default());
        let schedule = scene.fixtures.schedule(definition.schedule.as_ref());
        let doing = schedule.and_then(|schedule| {
            self.routine
                .keep(schedule, follower(&mut self.walker, now), scene, paths)
        });
        let doing = doing.or_else(|| {
            let route = scene.fixtures.route(definition.route.as_ref())?;
            Some(
                self.routine
                    .patrol(route, follower(&mut self.walker, now), scene, paths),
            )
        });
        let doing = doing.unwrap_or_else(|| {
            let walk =
                self.walker
                    .head_for(Goal::toward(post, 0.2), now.feet, 0.25, paths, scene.clock);
            Doing {
                walk,
                yaw: Some(yaw),
                task: Task::Stand,
            }
        });
        if self.duty == Duty::Return && matches!(doing.walk, Walk::Arrived | Walk::NoWay) {
            self.duty = Duty::Routine;
        }
        self.task = doing.task;
        let gait = if has_station(now, scene) {
            Gait::Run
        } else {
            Gait::Walk
        };
        let mut wish = Wish::walking(
            doing.walk,
            gait,
            if gait == Gait::Run {
                1.0
            } else {
                definition.patrol_pace
            },
        );
        wish.face = doing
            .yaw
            .filter(|_| wish.toward.is_none())
            .map(|yaw| facing(now.feet, yaw));
        wish
    }

    /// Walks to the focus, or to one spot after another around it, and looks left and right there.
    fn look_about(&mut self, now: &Situation, scene: &Surroundings, paths: &mut Paths) -> Wish {
        let clock = scene.clock;
        let searches = self.duty == Duty::Search;
        if !searches && clock.since(self.since) < PAUSE_SECONDS {
            return Wish {
                face: Some(self.focus + Vec3::Y * 1.2),
                ..Wish::default()
            };
        }
        let runs = searches && self.spot.is_none() && now.feet.distance(self.focus) > 4.0;
        let (walk, mut wish) = self.go(
            self.spot.unwrap_or(self.focus),
            1.2,
            runs,
            now,
            scene,
            paths,
        );
        if matches!(walk, Walk::Arrived | Walk::NoWay) {
            let until = *self.until.get_or_insert(clock.after(if searches {
                2.0
            } else {
                now.definition.investigate_seconds
            }));
            let ahead = crate::routine::yaw_of(self.focus - now.feet)
                + if self.spot.is_some() { 180.0 } else { 0.0 };
            wish.face = Some(facing(
                now.feet,
                ahead + 70.0 * libm::sinf(clock.until(until) * 1.6),
            ));
            if clock.tick >= until && searches {
                let mut random = Random::keyed(now.seed, &[clock.tick]);
                (self.spot, self.until) = (
                    spot_near(self.focus, now.definition.search_radius, &mut random, paths),
                    None,
                );
            } else if clock.tick >= until && !now.perception.has_contact() {
                self.take_up(Duty::Return, clock.tick);
            }
        }
        wish.face = now.enemy.or(wish.face);
        wish
    }

    fn gape(&mut self, now: &Situation, scene: &Surroundings, paths: &mut Paths) -> Wish {
        let walk = self
            .spot
            .map(|spot| self.go(spot, 1.2, false, now, scene, paths));
        if let Some((Walk::Toward(_) | Walk::Waiting, wish)) =
            walk.filter(|_| scene.clock.since(self.since) < ERRAND_SECONDS)
        {
            return wish;
        }
        if scene.clock.tick >= *self.until.get_or_insert(scene.clock.after(self.lingers)) {
            self.take_up(Duty::Return, scene.clock.tick);
        }
        Wish {
            face: Some(self.focus + Vec3::Y),
            ..Wish::default()
        }
    }
}

/// Whether his schedule says where he belongs in the present alarm.
fn has_station(now: &Situation, scene: &Surroundings) -> bool {
    let schedule = scene
        .fixtures
        .schedule(now.definition.schedule.as_ref())
        .filter(|_| now.is_alarmed);
    let entry = schedule.and_then(|schedule| {
        schedule
            .appointments
            .get(schedule.now(scene, scene.alerts, 0.0)?)
    });
    entry.is_some_and(|entry| entry.branch == Some(crate::ALARM))
}

fn follower<'a>(walker: &'a mut Walker, now: &Situation) -> Follower<'a> {
    Follower {
        walker,
        feet: now.feet,
        stride: 0.25,
        seed: now.seed,
        ahead: 0.0,
    }
}

/// A point far off at eye level.
fn facing(feet: Vec3, yaw: f32) -> Vec3 {
    feet + Vec3::Y * 1.65 + turn(Vec3::NEG_Z * 500.0, yaw)
}

impl Wish {
    fn walking(walk: Walk, gait: Gait, pace: f32) -> Self {
        let toward = if let Walk::Toward(corner) = walk {
            Some(corner)
        } else {
            None
        };
        Self {
            toward,
            gait,
            pace,
            ..Self::default()
        }
    }
}
