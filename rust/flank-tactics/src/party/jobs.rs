//! What an order asks of its specialist, and whether that can be done.

use flank_ai::{ConditionQueries, head_of, is_machine};
use flank_combat::{GRAVITY, Gadget};
use flank_core::{Checked, Name, Refusal};
use flank_gear::{GearAccess, GearQueries};
use flank_sim::{Act, Actor, Kernel};
use flank_stealth::Infiltrator;
use flank_world::{Gait, Stance};
use glam::Vec3;

use crate::party::{
    Lure, Order, OrderId, OrderKind, Party, Phase, QueuedOrder, Specialist, Verb, VerbEffect,
};
use crate::refusal;

/// An order, with its verb looked up.
pub(super) enum Job {
    Move(Gait, Stance),
    Attack,
    Verb(Checked<Verb>),
    Gadget(u8, Checked<Gadget>),
    Takedown(u8),
    /// Something done to a body, a container or a door.
    Chore(Act),
}

/// What an order is aimed at.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    /// Where to walk.
    pub feet: Vec3,
    /// Where to look, shoot or throw.
    pub point: Vec3,
}

impl Job {
    pub fn of(actor: &Actor, order: &Order) -> Result<Self, Refusal> {
        let kit = actor.definition().tuning_or_default::<Infiltrator>();
        let verbs = &actor.definition().tuning_or_default::<Specialist>().verbs;
        // One who is controlled knows only the verbs that he was given.
        let verbs = if actor.master().is_some() && !actor.definition().has::<Specialist>() {
            &[]
        } else {
            &verbs[..]
        };
        let wanted = order.verb.as_ref().map(Name::as_str);
        let verb = || {
            verbs
                .iter()
                .find(|verb| Some(verb.name.as_str()) == wanted)
                .cloned()
                .map(Self::Verb)
        };
        let job = match (order.kind, wanted) {
            (OrderKind::Move, None | Some("run")) => Some(Self::Move(Gait::Run, Stance::Standing)),
            (OrderKind::Move, Some("walk")) => Some(Self::Move(Gait::Walk, Stance::Standing)),
            (OrderKind::Move, Some("sneak")) => Some(Self::Move(Gait::Walk, Stance::Crouched)),
            (OrderKind::Move, _) => None,
            (OrderKind::Attack, None) => Some(Self::Attack),
            (OrderKind::Takedown, _) => {
                let named = (0..).zip(&kit.takedowns).filter(|(_, takedown)| {
                    wanted.is_none_or(|name| takedown.name.as_str() == name)
                });
                named
                    .min_by_key(|(_, takedown)| takedown.seconds.to_bits())
                    .map(|(index, _)| Self::Takedown(index))
                    .or_else(verb)
            }
            (OrderKind::Item, Some("drag")) => Some(Self::Chore(Act::Drag)),
            (OrderKind::Item, Some("drop")) => Some(Self::Chore(Act::Drop)),
            (OrderKind::Item, Some("hide")) => Some(Self::Chore(Act::Hide)),
            (OrderKind::Item, Some("disguise")) => Some(Self::Chore(Act::TakeDisguise)),
            (OrderKind::Item, Some("door")) => Some(Self::Chore(Act::UseDoor)),
            (OrderKind::Custom(kind), None) => verbs
                .iter()
                .find(|verb| verb.custom_kind == kind && (kind > 0 || verb.ability.is_some()))
                .cloned()
                .map(Self::Verb),
            _ => verb().or_else(|| {
                let (index, gadget) = (0..)
                    .zip(actor.gadgets())
                    .find(|(_, gadget)| Some(gadget.name.as_str()) == wanted)?;
                Some(Self::Gadget(index, gadget.clone()))
            }),
        };
        job.ok_or(refusal::UNKNOWN_VERB)
    }

    /// Whether it is done where its specialist stands, whatever it is aimed at.
    pub fn is_on_the_spot(&self) -> bool {
        match self {
            Self::Verb(verb) => verb.range == 0.0,
            Self::Gadget(_, gadget) => !gadget.is_thrown(),
            Self::Chore(act) => *act == Act::Drop,
            _ => false,
        }
    }

    /// Whether its specialist ends up at what it is aimed at.
    pub fn walks_up(&self) -> bool {
        matches!(self, Self::Move(..) | Self::Takedown(_) | Self::Chore(_))
            && !self.is_on_the_spot()
    }
}

/// The direction of the flatter throw that reaches a point.
pub(crate) fn lob(from: Vec3, to: Vec3, speed: f32) -> Option<Vec3> {
    let flat = (to - from).with_y(0.0);
    let rise = to.y - from.y;
    let square = speed * speed;
    let room = square * square - GRAVITY * (GRAVITY * flat.length_squared() + 2.0 * rise * square);
    (room >= 0.0)
        .then(|| (flat * GRAVITY + Vec3::Y * (square - room.sqrt())).normalize_or(Vec3::NEG_Y))
}

fn require(holds: bool, reason: Refusal) -> Result<(), Refusal> {
    holds.then_some(()).ok_or(reason)
}

/// The job of an order, if its specialist is up and its target is one that it can be done to.
pub(super) fn study<'a>(sim: &'a Kernel, order: &Order) -> Result<(&'a Actor, Job, Mark), Refusal> {
    let (_, actor) = sim.find_actor(&order.actor).ok_or(refusal::NO_ACTOR)?;
    require(actor.is_alive(), refusal::DEAD)?;
    require(!actor.is_unconscious(), refusal::UNCONSCIOUS)?;
    require(
        sim.state::<Party>().members.is_empty()
            || sim
                .state::<Party>()
                .member(actor.master().unwrap_or(&order.actor))
                .is_some(),
        refusal::NOT_MEMBER,
    )?;
    let job = Job::of(actor, order)?;
    let needs_person =
        matches!(&job, Job::Takedown(_)) || matches!(&job, Job::Verb(verb) if verb.needs_target);
    let Some(key) = order.target.as_ref().filter(|_| !job.is_on_the_spot()) else {
        require(!needs_person, refusal::NO_TARGET)?;
        let feet = if job.is_on_the_spot() {
            actor.position()
        } else {
            order.position
        };
        return Ok((actor, job, Mark { feet, point: feet }));
    };
    let (_, target) = sim
        .find_actor(key)
        .filter(|_| *key != order.actor)
        .ok_or(refusal::NO_TARGET)?;
    let is_attack = matches!(job, Job::Attack);
    // A stone stuns a camera as it does a guard.
    let is_stone = matches!(&job, Job::Verb(verb) if verb.effect == VerbEffect::Stone);
    require(
        !(needs_person && (target.is_down() || (is_machine(target) && !is_stone))),
        refusal::NO_TARGET,
    )?;
    require(!is_attack || target.is_alive(), refusal::NO_TARGET)?;
    let point = if is_attack || needs_person {
        head_of(target)
    } else {
        target.position()
    };
    Ok((
        actor,
        job,
        Mark {
            feet: target.position(),
            point,
        },
    ))
}

/// Whether the specialist has the rounds or the charges, beyond the `promised` ones.
pub(super) fn check_stock(
    sim: &Kernel,
    actor: &Actor,
    order: &Order,
    job: &Job,
    promised: u32,
) -> Result<(), Refusal> {
    let (left, ready) = match job {
        Job::Attack => {
            let weapon = actor.weapon().ok_or(refusal::NO_WEAPON)?;
            require(weapon.ammo() + actor.reserve(weapon) > 0, refusal::NO_AMMO)?;
            return require(weapon.ammo() > 0, refusal::EMPTY_MAGAZINE);
        }
        Job::Verb(verb) => sim.state::<Party>().stock(&order.actor, verb),
        Job::Gadget(_, gadget) => {
            let (left, ready) = actor.stock(gadget);
            (Some(left), ready)
        }
        _ => return Ok(()),
    };
    require(left.is_none_or(|left| left > promised), refusal::NO_CHARGES)?;
    let cools = matches!(job, Job::Verb(verb) if verb.cooldown_seconds > 0.0)
        || matches!(job, Job::Gadget(_, gadget) if gadget.cooldown_seconds > 0.0);
    require(
        sim.tick >= ready && !(cools && promised > 0),
        refusal::COOLDOWN,
    )?;
    match job {
        Job::Verb(verb) => verb
            .ability
            .iter()
            .try_for_each(|ability| actor.check_ability(ability).map(drop)),
        _ => Ok(()),
    }
}

/// Whether a job is in range and in sight for a specialist who stands at `feet`.
pub(super) fn check_reach(
    sim: &Kernel,
    actor: &Actor,
    job: &Job,
    mark: Mark,
    feet: Vec3,
) -> Result<(), Refusal> {
    let skills = actor.definition().tuning_or_default::<Specialist>();
    let eye = actor.figure().eye() - actor.position() + feet;
    let within = |range: f32| require(feet.distance(mark.feet) <= range, refusal::OUT_OF_RANGE);
    // A point on the floor is itself behind the floor.
    let point = mark.point.with_y(mark.point.y.max(mark.feet.y + 0.2));
    let is_open = |from, to| {
        sim.level
            .is_line_clear(from, to, sim.settings.movement_mask)
    };
    let is_clear = match job {
        _ if job.is_on_the_spot() => true,
        Job::Move(..) => true,
        Job::Takedown(_) | Job::Chore(_) => {
            within(skills.rush_range)?;
            matches!(job, Job::Chore(_)) || is_open(eye, point)
        }
        Job::Attack => {
            within(
                actor
                    .weapon()
                    .map_or(0.0, |weapon| weapon.definition().primary.max_range)
                    .min(skills.attack_range),
            )?;
            flank_ai::scene(sim).clarity(eye, point) > 0.0
        }
        Job::Gadget(_, gadget) => {
            lob(eye, mark.point, gadget.throw_speed).ok_or(refusal::OUT_OF_RANGE)?;
            is_open(eye, point)
        }
        Job::Verb(verb) => {
            within(verb.range)?;
            let apex = Lure::apex(eye, point);
            is_open(eye, point)
                || (!verb.needs_target
                    && verb.throw_speed > 0.0
                    && is_open(eye, apex)
                    && is_open(apex, point))
        }
    };
    require(is_clear, refusal::NO_LINE_OF_SIGHT)
}

/// The orders of the same specialist that come before one that is queued as `id`, or is about to be queued.
fn earlier<'a>(
    sim: &'a Kernel,
    order: &'a Order,
    id: Option<OrderId>,
    is_planned: bool,
) -> impl Iterator<Item = &'a QueuedOrder> {
    sim.state::<Party>()
        .orders_of(&order.actor)
        .take_while(move |queued| {
            Some(queued.id) != id && (is_planned || queued.phase != Phase::Planned)
        })
}

/// Where the earlier orders leave a specialist.
pub(super) fn start_of(
    sim: &Kernel,
    actor: &Actor,
    order: &Order,
    id: Option<OrderId>,
    is_planned: bool,
) -> Vec3 {
    let jobs = earlier(sim, order, id, is_planned).flat_map(|queued| study(sim, &queued.order));
    jobs.filter(|(_, job, _)| job.walks_up())
        .last()
        .map_or(actor.position(), |(.., mark)| mark.feet)
}

/// Checks an order that has yet to begin. One that is not planned can wait, reload, and walk into range.
pub(super) fn check_queued(
    sim: &Kernel,
    order: &Order,
    id: Option<OrderId>,
    is_planned: bool,
) -> Result<(), Refusal> {
    let (actor, job, mark) = study(sim, order)?;
    let is_same = |other: &Order| {
        other.verb == order.verb && (order.verb.is_some() || other.kind == order.kind)
    };
    let promised = earlier(sim, order, id, is_planned)
        .filter(|queued| is_same(&queued.order) && !matches!(queued.phase, Phase::Following(_)));
    match check_stock(sim, actor, order, &job, promised.count() as u32) {
        // An earlier order may be what keeps them busy.
        Err(reason) if passes(reason) && (!is_planned || reason == refusal::BUSY) => {}
        stock => stock?,
    }
    if is_planned {
        check_reach(
            sim,
            actor,
            &job,
            mark,
            start_of(sim, actor, order, id, true),
        )?;
    }
    Ok(())
}

/// Whether waiting cures a lack.
pub(super) fn passes(reason: Refusal) -> bool {
    [refusal::COOLDOWN, refusal::EMPTY_MAGAZINE, refusal::BUSY].contains(&reason)
}
