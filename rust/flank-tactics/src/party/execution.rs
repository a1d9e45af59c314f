//! Orders run: their specialists get into position, aim and strike.

use flank_ai::AimSkill;
use flank_combat::WeaponPhase;
use flank_core::{Name, Refusal};
use flank_sim::{Act, Actor, ActorId, Authority, Event, Kernel};
use flank_stealth::Infiltrator;
use flank_world::Gait;
use glam::Vec3;

use super::jobs::{self, Job, Mark, lob, passes};
use super::{lures, plugin, steering};
use crate::party::resolve::resolve;
use crate::party::{Order, Party, Phase, QueuedOrder, Specialist, TacticsEvent};
use crate::refusal;

/// Nearer than this to their victim, a specialist who has the time walks, to make less noise.
const STALK: f32 = 8.0;
/// An order that has not struck after this long is given up.
const PATIENCE_SECONDS: f32 = 600.0;

/// The longest that a blow waits for slower ones.
const HOLD_SECONDS: f32 = 3.0;

/// Why an order failed. A hook can give a reason of its own.
struct Failure(Name);

impl From<Refusal> for Failure {
    fn from(reason: Refusal) -> Self {
        Self(Name::fixed(reason.as_str()))
    }
}

/// The order that is being stepped.
struct Turn {
    /// Its place in the queue.
    at: usize,
    actor: ActorId,
    order: Order,
    is_showdown: bool,
}

pub(super) fn step_orders(sim: &mut Kernel) {
    let waits =
        |queued: &QueuedOrder| queued.phase == Phase::Waiting && !queued.order.after.is_empty();
    if sim.state::<Party>().orders.iter().any(waits) {
        for (id, reason) in resolve(&sim.state::<Party>().orders, |_| None).blocked {
            if sim.state::<Party>().order(id).is_some_and(waits) {
                plugin::refuse_order(sim, id, reason);
            }
        }
    }
    let mut at = 0;
    while let Some(id) = sim.state::<Party>().orders.get(at).map(|queued| queued.id) {
        match step_order(sim, at) {
            Ok(false) => at += 1,
            outcome => {
                // Those that fail with it had not begun, and may stand before it.
                let before: Vec<_> = sim.state::<Party>().orders[..at]
                    .iter()
                    .map(|queued| queued.id)
                    .collect();
                plugin::end_order(sim, id, outcome.err().map(|failure| failure.0));
                at = before
                    .into_iter()
                    .filter(|id| sim.state::<Party>().order(*id).is_some())
                    .count();
            }
        }
    }
}

/// Returns whether the order is done.
fn step_order(sim: &mut Kernel, at: usize) -> Result<bool, Failure> {
    let queued = &sim.state::<Party>().orders[at];
    let is_first = sim.state::<Party>().orders[..at]
        .iter()
        .all(|other| other.order.actor != queued.order.actor);
    if queued.phase == Phase::Planned {
        return Ok(false);
    }
    let (id, actor) = sim
        .find_actor(&queued.order.actor)
        .ok_or(refusal::NO_ACTOR)?;
    if !is_first || !queued.order.after.is_empty() {
        return Ok(false);
    }
    let turn = Turn {
        at,
        actor: id,
        order: queued.order.clone(),
        is_showdown: queued.is_showdown,
    };
    let is_busy = !actor.can_act() && !actor.is_down();
    match queued.phase {
        Phase::Following(until) => {
            let is_over =
                sim.tick >= until && sim.clock().since(queued.since) + 1e-3 >= queued.order.seconds;
            return Ok(is_over && !is_busy);
        }
        Phase::Aiming(strike) => return aim(sim, &turn, strike),
        _ if is_busy => return Ok(false),
        Phase::Waiting => {
            jobs::check_queued(sim, &turn.order, Some(queued.id), turn.is_showdown)?;
            let queued = &mut sim.plugins.state_mut::<Party>().orders[at];
            (queued.phase, queued.since) = (Phase::Approaching, sim.tick);
            let id = queued.id;
            sim.raise(TacticsEvent::OrderStarted(id));
        }
        _ if sim.clock().since(queued.since) > PATIENCE_SECONDS => {
            return Err(refusal::NO_PATH.into());
        }
        _ => {}
    }
    approach(sim, &turn)?;
    Ok(false)
}

fn specialist<'a>(sim: &'a mut Kernel, turn: &Turn) -> Result<&'a mut Actor, Refusal> {
    sim.actors.get_mut(turn.actor).ok_or(refusal::NO_ACTOR)
}

fn enter(sim: &mut Kernel, turn: &Turn, phase: Phase) -> Result<(), Refusal> {
    sim.state_mut::<Party>().orders[turn.at].phase = phase;
    specialist(sim, turn).map(flank_ai::halt)
}

fn approach(sim: &mut Kernel, turn: &Turn) -> Result<(), Refusal> {
    let (actor, job, mark) = jobs::study(sim, &turn.order)?;
    let is_near = actor.position().distance(mark.feet) < STALK && !turn.is_showdown;
    let gait = if is_near { Gait::Walk } else { Gait::Run };
    match job {
        Job::Move(gait, stance) => {
            if actor.stance() != stance
                && actor.definition().motor.is_some()
                && sim.state::<Party>().orders[turn.at].since == sim.tick
            {
                specialist(sim, turn)?.intent.request_stance(stance);
            }
            let within = if turn.order.target.is_some() {
                1.0
            } else {
                0.1
            };
            if steering::walk(sim, turn.at, turn.actor, mark.feet, within, gait)? {
                enter(sim, turn, Phase::Following(sim.tick))?;
            }
            Ok(())
        }
        Job::Takedown(index) => lay_hands(sim, turn, Act::Takedown(index), mark, gait),
        Job::Chore(act) => lay_hands(sim, turn, act, mark, gait),
        _ => match jobs::check_reach(sim, actor, &job, mark, actor.position()) {
            Ok(()) => take_aim(sim, turn, &job),
            Err(reason)
                if turn.is_showdown
                    || steering::walk(sim, turn.at, turn.actor, mark.feet, 0.5, gait)? =>
            {
                Err(reason)
            }
            Err(_) => Ok(()),
        },
    }
}

/// Begins to aim, or else waits for a cooldown or a reload.
fn take_aim(sim: &mut Kernel, turn: &Turn, job: &Job) -> Result<(), Refusal> {
    let actor = sim.actors.get(turn.actor).ok_or(refusal::NO_ACTOR)?;
    // The tick before the strike is the one in which an ability is asked for.
    let strike = sim
        .clock()
        .after(
            actor
                .definition()
                .tuning_or_default::<Specialist>()
                .aim_seconds,
        )
        .max(sim.tick.saturating_add(2));
    let stock = jobs::check_stock(sim, actor, &turn.order, job, 0);
    let is_idle = actor.weapon_phase() == WeaponPhase::Idle;
    match stock {
        Ok(()) => enter(sim, turn, Phase::Aiming(strike)),
        Err(reason) if passes(reason) => {
            if reason == refusal::EMPTY_MAGAZINE && is_idle {
                specialist(sim, turn)?.intent.reload();
            }
            enter(sim, turn, Phase::Approaching)
        }
        Err(reason) => Err(reason),
    }
}

/// Walks up to someone or something, and tries an act on it from within reach.
fn lay_hands(
    sim: &mut Kernel,
    turn: &Turn,
    act: Act,
    mark: Mark,
    gait: Gait,
) -> Result<(), Refusal> {
    let target = turn
        .order
        .target
        .as_ref()
        .and_then(|key| sim.find_actor(key));
    let actor = sim.actors.get(turn.actor).ok_or(refusal::NO_ACTOR)?;
    let kit = actor.definition().tuning_or_default::<Infiltrator>();
    let feet = actor.position();
    let dt = sim.settings.tick_rate.dt();
    let takedown = if let Act::Takedown(index) = act {
        kit.takedowns.get(usize::from(index))
    } else {
        None
    };
    let detour = takedown
        .zip(target)
        .and_then(|(takedown, (_, victim))| steering::way_round(feet, victim, takedown));
    let reach = takedown.map_or(kit.reach * 0.7, |takedown| takedown.reach);
    let target = target.map(|(id, _)| id);
    let is_open = |to: &Vec3| {
        sim.level.is_line_clear(
            feet + Vec3::Y * 0.5,
            *to + Vec3::Y * 0.5,
            sim.settings.movement_mask,
        )
    };
    if let Some(corner) = detour {
        is_open(&corner).then_some(()).ok_or(refusal::WRONG_ANGLE)?;
        sim.state_mut::<Party>().orders[turn.at].walker.stop();
        flank_ai::head_toward(specialist(sim, turn)?, corner, gait, dt);
        return Ok(());
    }
    let is_in_reach = feet.distance(mark.feet) <= reach;
    let is_last_try = !is_in_reach || !is_open(&mark.feet);
    if is_last_try && !steering::walk(sim, turn.at, turn.actor, mark.feet, 0.3, gait)? {
        return Ok(());
    }
    flank_ai::face(
        specialist(sim, turn)?,
        (mark.feet - feet).with_y(0.0),
        AimSkill::INSTANT,
        dt,
    );
    sim.act_on_order(turn.actor, act, target)?;
    enter(sim, turn, Phase::Following(sim.tick))
}

fn aim(sim: &mut Kernel, turn: &Turn, strike: u64) -> Result<bool, Failure> {
    if holds_back(sim, turn, strike) {
        return Ok(enter(sim, turn, Phase::Aiming(strike.saturating_add(1))).map(|()| false)?);
    }
    let dt = sim.settings.tick_rate.dt();
    let is_due = sim.tick >= strike;
    let asked = sim
        .actors
        .get(turn.actor)
        .and_then(|actor| match Job::of(actor, &turn.order) {
            Ok(Job::Verb(verb)) if is_due => verb.ability.clone().zip(Some(verb)),
            _ => None,
        });
    if let Some((ability, verb)) = asked {
        answer_to(sim, turn.actor, &ability)?;
        // The ability may have felled its own target.
        let target = turn
            .order
            .target
            .as_ref()
            .and_then(|key| sim.find_actor(key));
        let place = jobs::study(sim, &turn.order).map_or(
            target.map_or(turn.order.position, |(_, target)| target.position()),
            |(.., mark)| mark.point,
        );
        let lands = lures::throw(sim, turn.actor, &turn.order, verb, place);
        enter(sim, turn, Phase::Following(lands))?;
        return Ok(false);
    }
    let (actor, job, mark) = jobs::study(sim, &turn.order)?;
    let eye = actor.figure().eye();
    let direction = match &job {
        _ if job.is_on_the_spot() => Vec3::ZERO,
        Job::Gadget(_, gadget) => lob(eye, mark.point, gadget.throw_speed).unwrap_or_default(),
        _ => mark.point - eye,
    };
    if sim.tick.saturating_add(1) >= strike {
        let stock = jobs::check_stock(sim, actor, &turn.order, &job, 0);
        match stock
            .and(jobs::check_reach(sim, actor, &job, mark, actor.position()))
            .and(actor.able())
        {
            Err(reason) if turn.is_showdown && !passes(reason) => return Err(reason.into()),
            Err(_) => return Ok(enter(sim, turn, Phase::Approaching).map(|()| false)?),
            Ok(()) => {}
        }
    }
    let is_next = sim.tick.saturating_add(1) == strike;
    let actor = specialist(sim, turn)?;
    let skill = if is_due {
        AimSkill::INSTANT
    } else {
        AimSkill::BRISK
    };
    flank_ai::face(actor, direction, skill, dt);
    match job {
        Job::Attack if is_due => return Ok(shoot(sim, turn, mark.point).map(|()| false)?),
        Job::Attack => actor.component_mut::<Infiltrator>().holstered = Some(false),
        Job::Gadget(index, _) if is_due => {
            sim.act_on_order(turn.actor, Act::Gadget(index), None)?;
            enter(sim, turn, Phase::Following(sim.tick))?;
        }
        Job::Verb(verb) if is_due => {
            let lands = lures::throw(sim, turn.actor, &turn.order, verb, mark.point);
            enter(sim, turn, Phase::Following(lands))?;
        }
        Job::Verb(verb) if is_next => {
            if let Some(ability) = &verb.ability {
                let index = actor.check_ability(ability)?;
                actor
                    .intent
                    .activate(index)
                    .map_err(|_| refusal::UNKNOWN_ABILITY)?;
            }
        }
        _ => {}
    }
    Ok(false)
}

/// Whether a blow of a Showdown waits for slower ones, to land with them. A throw at someone waits until every victim
/// of a takedown is seized, and a shot waits for such throws to land too.
fn holds_back(sim: &Kernel, turn: &Turn, strike: u64) -> bool {
    let job = |queued: &QueuedOrder| {
        Job::of(sim.find_actor(&queued.order.actor)?.1, &queued.order)
            .ok()
            .filter(|_| queued.is_showdown && queued.is_running())
    };
    let queued = &sim.state::<Party>().orders[turn.at];
    let is_shot = match job(queued) {
        Some(Job::Attack) if sim.tick >= strike => true,
        Some(Job::Verb(verb)) if verb.needs_target && sim.tick.saturating_add(1) == strike => false,
        _ => return false,
    };
    sim.clock().since(queued.since) < HOLD_SECONDS
        && sim
            .state::<Party>()
            .orders
            .iter()
            .any(|other| match (job(other), other.phase) {
                (Some(Job::Takedown(_)), phase) => phase == Phase::Approaching,
                (Some(Job::Verb(verb)), phase) => {
                    is_shot
                        && verb.needs_target
                        && !matches!(phase, Phase::Following(lands) if lands <= sim.tick)
                }
                _ => false,
            })
}

/// What became of the request for an ability in this tick.
fn answer_to(sim: &Kernel, actor: ActorId, ability: &Name) -> Result<(), Failure> {
    sim.events_of_tick()
        .iter()
        .try_for_each(|event| match event {
            Event::Refused(id, name, reason) if (*id, name) == (actor, ability) => {
                Err((*reason).into())
            }
            Event::Vetoed(id, name, reason) if (*id, name) == (actor, ability) => {
                Err(Failure(reason.clone()))
            }
            _ => Ok(()),
        })
}

/// Fires one round. A target who took it and lives gets another.
fn shoot(sim: &mut Kernel, turn: &Turn, point: Vec3) -> Result<(), Refusal> {
    let health = |sim: &Kernel| Some(sim.find_actor(turn.order.target.as_ref()?)?.1.health());
    let (before, clock) = (health(sim), sim.clock());
    let actor = sim.actors.get(turn.actor).ok_or(refusal::NO_ACTOR)?;
    let scale = actor
        .definition()
        .tuning_or_default::<Specialist>()
        .damage_scale;
    let interval = actor
        .weapon()
        .map_or(0.0, |weapon| weapon.definition().primary.interval());
    if !sim.fire_at(turn.actor, point, scale) {
        return Err(refusal::EMPTY_MAGAZINE);
    }
    sim.resolve_shots(Authority::Server);
    match health(sim).filter(|health| *health > 0.0) {
        None => enter(sim, turn, Phase::Following(sim.tick)),
        now if now == before => Err(refusal::NO_EFFECT),
        _ => enter(sim, turn, Phase::Aiming(clock.after(interval))),
    }
}
