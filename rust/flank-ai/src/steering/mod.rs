//! Walks and turns an actor, through its intent.

pub(crate) mod passages;
pub(crate) mod swimming;

use crate::aim::{AimSkill, face};
use flank_core::Refusal;
use flank_sim::{Actor, ActorId, Component, Kernel, Status, refusal, register};
use flank_traversal::{TraversalMode, TraversalQueries};
use flank_world::Gait;
use flank_world::MotorDefinition;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::{
    Crossing, Goal, Paths, Walk, Walker, begin_leap, feet_on_path, is_hostile_to, pace_toward,
    paths_for, steer_crossing, steer_leap,
};

/// How an actor whom the computer steers is getting past what is in its way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Walking {
    /// It is passing through an ally.
    squeezes: bool,
    /// It has crouched to pass under something, and will stand up again.
    ducks: bool,
}

impl Walking {
    /// Lets an actor pass through others, or ends that.
    pub fn set_squeezing(actor: &mut Actor, squeezes: bool) {
        if Self::is_squeezing(actor) != squeezes {
            actor.component_mut::<Self>().squeezes = squeezes;
        }
    }

    /// Has an actor crouch until [`duck_if_low`](crate::duck_if_low) next finds room to stand.
    pub fn duck(sim: &mut Kernel, id: ActorId) {
        let actor = sim.actors.get_mut(id);
        if let Some(actor) = actor.filter(|actor| actor.stance() == flank_world::Stance::Standing) {
            actor.component_mut::<Self>().ducks = true;
            actor.intent.request_stance(flank_world::Stance::Crouched);
        }
    }

    fn is_squeezing(actor: &Actor) -> bool {
        actor
            .component::<Self>()
            .is_some_and(|walking| walking.squeezes)
    }
}

impl Component for Walking {
    const NAME: &'static str = "walking";

    type Tuning = ();
    type Visible = ();

    fn status(&self, (): &()) -> Status {
        if self.squeezes {
            Status::PASSABLE
        } else {
            Status::empty()
        }
    }

    fn visible(&self) {}

    fn mimic(&mut self, (): ()) {}
}

register!(component Walking);

/// Lets go of an actor's stick.
pub fn halt(actor: &mut Actor) {
    // Zero is a sound movement.
    let _ = actor.intent.set_movement(Vec2::ZERO);
    Walking::set_squeezing(actor, false);
}

/// Sets the stick toward a corner. Returns the heading.
fn move_toward(actor: &mut Actor, corner: Vec3, gait: Gait, dt: f32) -> Vec3 {
    let heading = (corner - actor.position()).with_y(0.0).normalize_or_zero();
    actor.intent.moves_in_world_space = true;
    actor.intent.gait = gait;
    let pace = pace_toward(actor, corner, dt);
    // A heading and a pace are finite.
    let _ = actor.intent.set_movement(heading.xz() * pace);
    heading
}

/// Sets the stick and the look toward the next corner of a path.
pub fn head_toward(actor: &mut Actor, corner: Vec3, gait: Gait, dt: f32) {
    let heading = move_toward(actor, corner, gait, dt);
    face(actor, heading, AimSkill::BRISK, dt);
}

/// An ally is near within the root of this, in multiples of the distance at which the two touch.
const NEAR_SQUARED: f32 = 5.3;

/// Bears right around an ally who is in the way. Says whether there is no room, so that he must squeeze through.
pub fn give_way(
    sim: &Kernel,
    id: ActorId,
    actor: &Actor,
    toward: &mut Option<Vec3>,
    paths: &mut Paths,
) -> bool {
    let feet = actor.position();
    let was_squeezing = Walking::is_squeezing(actor);
    if (toward.is_none() && !was_squeezing) || !actor.definition().body().blocks_actors {
        return false;
    }
    let heading = toward.map_or(Vec3::ZERO, |corner| {
        (corner - feet).with_y(0.0).normalize_or_zero()
    });
    let right = heading.cross(Vec3::Y);
    // Distances are in multiples of the one at which the two touch.
    let touching =
        |ally: &Actor| actor.definition().body().radius + ally.definition().body().radius;
    let is_within = |ally: &Actor, unit: f32| {
        ally.position().distance_squared(feet) < NEAR_SQUARED * unit * unit
    };
    // Most are too far for any size of body, which spares reading their tuning.
    let widest = actor.definition().body().radius + MotorDefinition::LARGEST_RADIUS;
    let near = sim
        .actors
        .iter()
        .filter(|(.., ally)| is_within(ally, widest));
    let allies = near.filter(|(other, _, ally)| {
        is_within(ally, touching(ally))
            && *other != id
            && !ally.is_down()
            && ally.definition().body().blocks_actors
            && !sim
                .settings
                .is_hostile(ally.definition().team, actor.definition().team)
    });
    let offsets =
        allies.map(|(.., ally)| ((ally.position() - feet) / touching(ally), touching(ally)));
    if was_squeezing && offsets.clone().any(|(offset, _)| offset.length() < 1.03) {
        return true;
    }
    let Some((ahead, unit)) = offsets
        .filter(|(offset, _)| offset.dot(heading) > 0.0 && offset.dot(right).abs() < 1.0)
        .min_by_key(|(offset, _)| offset.length().to_bits())
    else {
        return false;
    };
    let sides = if ahead.dot(right) > 0.2 {
        [-1.2, 1.2]
    } else {
        [1.2, -1.2]
    };
    let is_goal = toward.is_some_and(|corner| corner.distance(feet + ahead * unit) < unit);
    let around = sides
        .into_iter()
        .map(|side| feet + (ahead + right * side) * unit)
        .find(|beside| !is_goal && paths.ways.is_straight(feet, *beside));
    *toward = around.or(*toward);
    !is_goal && ahead.length() < 1.3 && (around.is_none() || actor.velocity().length() < 0.3)
}

/// How an actor walks until its path is next looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stride {
    /// The corner that it heads for.
    pub toward: Option<Vec3>,
    /// Its pace.
    pub gait: Gait,
    /// Where it must land, while it leaps.
    pub leap: Option<Vec3>,
    /// What it climbs, vaults or swims.
    pub crossing: Option<Crossing>,
}

impl Stride {
    /// Works the controls for one tick, all but the look. Returns the heading, which is zero at rest.
    pub fn steer(&self, actor: &mut Actor, dt: f32) -> Vec3 {
        if let Some(to) = self.leap {
            steer_leap(actor, to, dt);
        }
        if let Some(crossing) = self.crossing {
            steer_crossing(actor, crossing);
        }
        let Some(corner) = self.toward else {
            // Zero is a sound movement.
            let _ = actor.intent.set_movement(Vec2::ZERO);
            return Vec3::ZERO;
        };
        move_toward(actor, corner, self.gait, dt)
    }

    /// Checks one that came from a file.
    pub fn check_stored(&self) -> Result<(), flank_core::Invalid> {
        let places = [
            self.toward,
            self.leap,
            self.crossing.map(|crossing| crossing.to),
        ];
        places
            .into_iter()
            .flatten()
            .try_for_each(|place| flank_world::check_point("a corner", place))
    }
}

/// Looks at an actor's path, and starts a leap that is due. `seconds` is the time until the next look.
pub fn plan_stride(
    sim: &mut Kernel,
    walker: &mut Walker,
    id: ActorId,
    (goal, gait): (Goal, Gait),
    seconds: f32,
) -> Option<(Walk, Stride)> {
    let clock = sim.clock();
    let mut pathfinding = std::mem::take(&mut sim.paths);
    let Some(actor) = sim.actors.get(id) else {
        sim.paths = pathfinding;
        return None;
    };
    let mut paths = paths_for(&mut pathfinding, actor, sim);
    let is_adrift = swimming::is_swimming(actor) && walker.crossing().is_none();
    let exit = is_adrift
        .then(|| swimming::way_out(sim, actor, goal.position, &paths))
        .flatten();
    // Once it has hold of a ladder there, it climbs to the top.
    let is_climbing =
        actor.traversal_mode() == TraversalMode::Climbing && walker.crossing().is_none();
    let rungs = || swimming::up_the_ladder(sim, actor);
    if let Some(exit) = exit.or_else(|| is_climbing.then(rungs)?) {
        sim.paths = pathfinding;
        walker.stop();
        let stride = Stride {
            toward: Some(exit),
            gait: Gait::Run,
            ..Stride::default()
        };
        return Some((Walk::Toward(exit), stride));
    }
    let earlier_leap = walker.leap();
    let stride = (actor.velocity().length() * seconds).max(0.1);
    let feet = feet_on_path(actor, walker, &mut paths);
    let walk = walker.head_for(goal, feet, stride, &mut paths, clock);
    let mut toward = if let Walk::Toward(corner) = walk {
        Some(corner)
    } else {
        None
    };
    // An ally may be standing on a corner of the route, with no way round.
    let is_barred = walker.is_stuck()
        && walker.corners().len() > 1
        && sim.actors.iter().any(|(other, _, ally)| {
            other != id
                && ally.position().distance(actor.position())
                    < 1.3 * (actor.definition().body().radius + ally.definition().body().radius)
                && !is_hostile_to(sim, actor.definition().team, ally)
        });
    let squeezes = give_way(sim, id, actor, &mut toward, &mut paths) || is_barred;
    let must_brake = gait != Gait::Walk && walker.must_brake(actor.position(), &paths.ways);
    sim.paths = pathfinding;
    passages::duck_if_low(sim, id, toward);
    let actor = sim.actors.get_mut(id)?;
    Walking::set_squeezing(actor, squeezes);
    let leap = walker.leap();
    if let Some(to) = leap.filter(|_| leap != earlier_leap) {
        begin_leap(actor, to, &sim.level, sim.settings.movement_mask);
    }
    let gait = if walker.is_hurried() && gait == Gait::Walk {
        Gait::Run
    } else if must_brake {
        Gait::Walk
    } else {
        gait
    };
    let crossing = walker.crossing();
    let stride = Stride {
        toward: crossing.map(|crossing| crossing.to).or(toward),
        gait,
        leap,
        crossing,
    };
    Some((walk, stride))
}

/// One tick of a walk. Returns whether it is over.
pub fn walk_with(
    sim: &mut Kernel,
    walker: &mut Walker,
    id: ActorId,
    goal: Goal,
    gait: Gait,
) -> Result<bool, Refusal> {
    let dt = sim.clock().rate.dt();
    let (walk, stride) =
        plan_stride(sim, walker, id, (goal, gait), dt * 3.0).ok_or(refusal::NO_ACTOR)?;
    let actor = sim.actors.get_mut(id).ok_or(refusal::NO_ACTOR)?;
    let heading = stride.steer(actor, dt);
    face(actor, heading, AimSkill::BRISK, dt);
    if walk == Walk::NoWay {
        Err(refusal::NO_PATH)
    } else {
        Ok(walk == Walk::Arrived)
    }
}
