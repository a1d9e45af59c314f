//! How the party joins the kernel, and how its orders end.

use std::any::Any;

use flank_combat_ai::Unclaimed;
use flank_core::{Invalid, Key, Name, Refusal};
use flank_sim::net::Viewpoint;
use flank_sim::{Actor, Callbacks, CommandError, Kernel, Plugin, Stage, TickStep};
use flank_stealth::Guard;
use flank_world::Agent;
use glam::Vec3;

use super::{Directive, directives, execution, jobs, lures};
use crate::party::resolve::resolve;
use crate::party::{OrderId, Party, Phase, QueuedOrder, Resolution, Specialist, TacticsEvent};
use crate::refusal;

impl Plugin for Party {
    const NAME: &'static str = "party";
    const CALLBACKS: Callbacks = Callbacks {
        steps: &[
            TickStep::on_server(Stage::Items, watch_party),
            TickStep::on_server(Stage::Decisions, step_tactics),
        ],
        answer: Some(answer),
        walkers: Some(walkers),
        viewpoint: Some(viewpoint),
        ..Callbacks::NONE
    };

    type Command = Directive;

    fn apply(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
        directives::direct_party(sim, directive)
    }

    fn validate(&self) -> Result<(), Invalid> {
        self.check_stored()
    }
}

/// A specialist does as they are told, and starts no fight.
fn answer(sim: &Kernel, question: &mut dyn Any) {
    let members = sim.state::<Party>().members.iter();
    Unclaimed::claim(sim, question, members.map(|member| &member.key));
}

fn walkers(sim: &Kernel, walkers: &mut Vec<(Agent, Vec3)>) {
    let specialists = sim
        .actors()
        .filter(|(.., actor)| actor.definition().has::<Specialist>());
    walkers.extend(specialists.map(|(.., actor)| (actor.agent(), actor.position())));
}

/// Whoever commands a specialist looks down from above.
fn viewpoint(sim: &Kernel, viewpoint: &mut Viewpoint) {
    let mut own = viewpoint.own.iter().filter_map(|id| sim.actor(*id));
    viewpoint.sees_all |= own.any(|actor| actor.definition().has::<Specialist>());
}

pub(crate) fn resolve_plan(sim: &Kernel) -> Resolution {
    let is_planned = |id: &OrderId| {
        sim.state::<Party>()
            .order(*id)
            .is_some_and(|queued| queued.phase == Phase::Planned)
    };
    let fault = |queued: &QueuedOrder| {
        is_planned(&queued.id)
            .then(|| jobs::check_queued(sim, &queued.order, Some(queued.id), true).err())?
    };
    let mut resolution = resolve(&sim.state::<Party>().orders, fault);
    resolution.ordered.retain(is_planned);
    resolution.blocked.retain(|(id, _)| is_planned(id));
    resolution
}

/// Whether a body has been moved by a command, or an actor with no motor is moving or may want to.
pub(crate) fn has_outside_motion(sim: &Kernel) -> bool {
    let is_led = |key, actor: &Actor| {
        actor.velocity() != glam::Vec3::ZERO
            || actor.definition().has::<Guard>()
            || sim.state::<Party>().orders_of(key).next().is_some()
    };
    sim.level
        .iter()
        .any(|(.., body)| body.has_moved() && body.definition().mount.is_none())
        || sim.actors.iter().any(|(_, key, actor)| {
            actor.definition().motor.is_none() && actor.mount().is_none() && is_led(key, actor)
        })
}

pub(super) fn has_tactics(sim: &Kernel) -> bool {
    !sim.state::<Party>().orders.is_empty() || !sim.state::<Party>().lures.is_empty()
}

/// Fails the mission when a member is lost, and closes a Showdown that has lost one of its own.
pub(super) fn watch_party(sim: &mut Kernel) {
    let is_lost = |key: &&Key| {
        sim.find_actor(key)
            .is_none_or(|(_, actor)| !actor.is_alive())
    };
    let mut members = sim
        .state::<Party>()
        .members
        .iter()
        .map(|member| &member.key);
    let lost = members
        .find(is_lost)
        .filter(|_| sim.state::<Party>().lost.is_none())
        .cloned();
    let planned = sim
        .state::<Party>()
        .orders
        .iter()
        .filter(|queued| queued.phase == Phase::Planned);
    if lost.is_some()
        || planned
            .map(|queued| &queued.order.actor)
            .any(|key| is_lost(&key))
    {
        discard_plan(sim);
    }
    if let Some(key) = lost {
        sim.state_mut::<Party>().lost = Some(key.clone());
        sim.raise(TacticsEvent::MissionFailed(key));
    }
}

pub(super) fn step_tactics(sim: &mut Kernel) {
    if has_tactics(sim) {
        sim.begin_decisions();
        execution::step_orders(sim);
        lures::step_lures(sim);
    }
}

pub(crate) fn discard_plan(sim: &mut Kernel) {
    sim.state_mut::<Party>().is_planning = false;
    while let Some(queued) = sim
        .state::<Party>()
        .orders
        .iter()
        .find(|queued| queued.phase == Phase::Planned)
    {
        refuse_order(sim, queued.id, refusal::CANCELLED);
    }
}

pub(crate) fn refuse_order(sim: &mut Kernel, id: OrderId, reason: Refusal) {
    end_order(sim, id, Some(Name::fixed(reason.as_str())));
}

/// With a reason it has failed, and so do the orders under way that wait for it.
pub(crate) fn end_order(sim: &mut Kernel, id: OrderId, reason: Option<Name>) -> Option<()> {
    let at = sim
        .state::<Party>()
        .orders
        .iter()
        .position(|queued| queued.id == id)?;
    let queued = sim.state_mut::<Party>().orders.remove(at);
    if let Some(actor) = sim
        .actors
        .id(&queued.order.actor)
        .and_then(|id| sim.actors.get_mut(id))
        .filter(|_| queued.is_running())
    {
        flank_ai::halt(actor);
    }
    let has_failed = reason.is_some();
    sim.raise(TacticsEvent::OrderEnded(id, reason));
    if has_failed {
        while let Some(next) = sim
            .state::<Party>()
            .orders
            .iter()
            .find(|next| next.phase == Phase::Waiting && next.order.after.contains(&id))
        {
            refuse_order(sim, next.id, refusal::BLOCKED_DEPENDENCY);
        }
    } else {
        sim.state_mut::<Party>()
            .orders
            .iter_mut()
            .for_each(|next| next.order.after.retain(|other| *other != id));
    }
    notice_finish(sim);
    Some(())
}

pub(crate) fn notice_finish(sim: &mut Kernel) {
    let is_fired = |queued: &QueuedOrder| queued.is_showdown && queued.phase != Phase::Planned;
    if sim.state::<Party>().is_firing && !sim.state::<Party>().orders.iter().any(is_fired) {
        sim.state_mut::<Party>().is_firing = false;
        sim.raise(TacticsEvent::ShowdownFinished);
    }
}
