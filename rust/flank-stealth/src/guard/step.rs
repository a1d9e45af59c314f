//! Guards think, and their wishes become intents.

use flank_ai::{
    AimSkill, Perception, PerceptionSettings, Walking, Watcher, begin_leap, feet_on_path,
    pace_toward, paths_for, steer_crossing, steer_leap,
};
use flank_core::{Clock, Key};
use flank_sim::{Actor, ActorId, Kernel, Pathfinding};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Outcome, Situation, Wish, fight};
use crate::plugin::Surroundings;
use crate::{Brain, Duty, Guard, InfiltratorQueries, StealthEvent, StealthState, watchers};

/// With more than this many degrees to turn he slows to a share of his pace, so that he turns before he walks.
const SHARP_TURN: f32 = 100.0;
const TURNING_PACE: f32 = 0.25;
/// He stands still within this many metres of a corner.
const AT_CORNER: f32 = 0.08;

pub(crate) fn step_guards(sim: &mut Kernel) {
    if !sim.state::<StealthState>().work.cast.has_guards {
        return;
    }
    sim.begin_decisions();
    let clock = sim.clock();
    let interval = clock.interval(
        sim.settings
            .custom::<PerceptionSettings>()
            .thoughts_per_second
            .clamp(10.0, 20.0),
    );
    for seat in 0..sim.actors.ids().len() {
        let (id, _, actor) = sim.actors.at_mut(seat);
        if !actor.definition().has::<Guard>() {
            continue;
        }
        if actor.is_senseless() {
            if std::mem::take(&mut actor.component_mut::<Guard>().wish) != Wish::default() {
                release(actor);
            }
            flank_combat_ai::stand_down(sim, id);
            continue;
        }
        if clock.is_turn(seat, interval) {
            think(sim, id);
        }
        let (.., actor) = sim.actors.at_mut(seat);
        if actor
            .guard()
            .is_some_and(|guard| guard.duty() == Duty::Fight)
        {
            fight::act(sim, id);
        } else {
            write_intent(actor, clock);
        }
    }
}

/// Sends a guard back to his routine.
pub(crate) fn stand_down(sim: &mut Kernel, key: &Key) -> Option<()> {
    let actor = sim
        .actors
        .get_mut(sim.actors.id(key)?)
        .filter(|actor| actor.guard().is_some())?;
    Brain(actor.component_mut::<Guard>())
        .stand_down(sim.tick)
        .then(|| sim.raise(StealthEvent::DutyChanged(key.clone(), Duty::Return)))
}

/// What a guard has made of his situation.
struct Decision {
    wish: Wish,
    outcome: Outcome,
    /// Whether he squeezes past someone.
    squeezes: bool,
    is_autonomous: bool,
    /// His team and where he knows an enemy to be, if he raises the alarm.
    alarm: Option<(i32, Vec3)>,
}

fn think(sim: &mut Kernel, id: ActorId) {
    let Some(actor) = sim.actors.get_mut(id) else {
        return;
    };
    // Both are taken out, so that they can change while the rest is read.
    let mut guard = std::mem::take(actor.component_mut::<Guard>());
    let mut pathfinding = std::mem::take(&mut sim.paths);
    let duty = guard.duty();
    let appointment = guard.appointment();
    let decision = decide(sim, id, &mut guard, &mut pathfinding);
    sim.paths = pathfinding;
    let Some(decision) = decision else {
        return;
    };
    if guard.task() == crate::Task::Sit {
        Walking::duck(sim, id);
    } else {
        flank_ai::duck_if_low(sim, id, decision.wish.toward);
    }
    if guard.duty() != duty {
        sim.raise(StealthEvent::DutyChanged(sim.key_of(id), guard.duty()));
    }
    if let Some(index) = guard.appointment().filter(|now| Some(*now) != appointment) {
        sim.raise(StealthEvent::AppointmentBegan(sim.key_of(id), index as u8));
    }
    let fights = guard.duty() == Duty::Fight;
    carry_out(sim, id, guard, &decision);
    if fights {
        fight::think(sim, id);
    } else {
        flank_combat_ai::stand_down(sim, id);
    }
    if let Some((goal, why)) = decision.outcome.failure {
        sim.raise(StealthEvent::WalkFailed(sim.key_of(id), goal, why));
    }
    if let Some(found_way) = decision.outcome.arrived {
        sim.raise(StealthEvent::Arrived(sim.key_of(id), found_way));
    }
    if let Some((team, place)) = decision.alarm {
        watchers::raise_alarm(sim, team, place);
    }
}

fn decide(
    sim: &Kernel,
    id: ActorId,
    guard: &mut Guard,
    pathfinding: &mut Pathfinding,
) -> Option<Decision> {
    let (actor, key) = sim.actors.get(id).zip(sim.actors.key(id))?;
    let definition = actor.definition();
    let tuning = definition.tuning::<Guard>()?;
    let team = definition.team;
    let unaware = Perception::default();
    let perception = actor.component().unwrap_or(&unaware);
    let target = perception
        .target()
        .filter(|_| perception.has_contact())
        .and_then(|key| sim.find_actor(key));
    let mut paths = paths_for(pathfinding, actor, sim);
    let situation = Situation {
        definition: tuning,
        perception,
        feet: feet_on_path(actor, &guard.walker, &mut paths),
        yaw: actor.figure().yaw,
        enemy: target.map(|(_, enemy)| flank_ai::chest(enemy)),
        is_alarmed: sim.state::<StealthState>().alerts.alarm(team).is_some(),
        seed: sim.settings.seed as u64 ^ key.digest(),
    };
    let (mut wish, outcome) = Brain(guard).think(&situation, &Surroundings::of(sim), &mut paths);
    let squeezes = guard.duty() != Duty::Fight
        && flank_ai::give_way(sim, id, actor, &mut wish.toward, &mut paths);
    wish.toward = wish.crossing.map(|crossing| crossing.to).or(wish.toward);
    let known = perception.last_known_position().filter(|_| outcome.alarms);
    Some(Decision {
        wish,
        outcome,
        squeezes,
        is_autonomous: tuning.is_autonomous,
        alarm: known.map(|place| (team, place)),
    })
}

/// Starts a leap or a reload, and puts the guard's state back with his new wish.
fn carry_out(sim: &mut Kernel, id: ActorId, mut guard: Guard, decision: &Decision) {
    let wish = decision.wish;
    let last_wish = std::mem::replace(&mut guard.wish, wish);
    let leap = wish.leap.filter(|_| wish.leap != last_wish.leap);
    if let Some(to) = leap {
        sim.raise(StealthEvent::LeapBegan(sim.key_of(id), to));
    }
    let Some(actor) = sim.actors.get_mut(id) else {
        return;
    };
    if let Some(to) = leap {
        begin_leap(actor, to, &sim.level, sim.settings.movement_mask);
    }
    if decision.is_autonomous && guard.duty() != Duty::Fight && actor.check_arms().is_ok() {
        let mut intent = actor.intent;
        actor.keep_loaded(false, &mut intent);
        actor.intent = intent;
    }
    *actor.component_mut() = guard;
    Walking::set_squeezing(actor, decision.squeezes);
    if last_wish != Wish::default() && wish == Wish::default() {
        release(actor);
    }
}

fn release(actor: &mut Actor) {
    actor.intent.let_go();
    actor.intent.end_aim();
}

/// Turns a wish into this tick's intent. One who does not decide for himself is left alone unless he was sent.
fn write_intent(actor: &mut Actor, clock: Clock) {
    let Some((guard, tuning)) = actor.guard().zip(actor.definition().tuning::<Guard>()) else {
        return;
    };
    if !tuning.is_autonomous && !matches!(guard.duty(), Duty::Sent | Duty::Distracted) {
        return;
    }
    let wish = guard.wish;
    let skill = AimSkill {
        degrees_per_second: tuning.turn_degrees_per_second,
        easing: 1.0,
        recoil_control: 1.0,
    };
    walk_and_turn(actor, &wish, skill, clock.rate.dt());
}

fn walk_and_turn(actor: &mut Actor, wish: &Wish, skill: AimSkill, dt: f32) {
    if let Some(crossing) = wish.crossing {
        steer_crossing(actor, crossing);
    }
    if let Some(to) = wish.leap {
        steer_leap(actor, to, dt);
    }
    actor.intent.gait = wish.gait;
    let fastest = wish
        .toward
        .map_or(1.0, |corner| pace_toward(actor, corner, dt));
    let offset = wish
        .toward
        .map_or(Vec2::ZERO, |corner| (corner - actor.position()).xz());
    let heading = if offset.length() > AT_CORNER {
        offset.normalize()
    } else {
        Vec2::ZERO
    };
    let direction = wish
        .face
        .map_or(Vec3::new(heading.x, 0.0, heading.y), |point| {
            point - actor.figure().eye()
        });
    let gap = flank_ai::aim_along(actor, direction, Vec2::ZERO, skill, dt);
    let is_turning = wish.face.is_none() && gap.x.abs() > SHARP_TURN;
    let pace = if is_turning {
        TURNING_PACE * wish.pace
    } else {
        wish.pace
    };
    actor.intent.moves_in_world_space = true;
    // A heading and a pace are finite.
    let _ = actor.intent.set_movement(heading * pace.min(fastest));
}
