//! The party's part of a tick. It runs after the guards have thought.

mod directives;
mod errands;
mod jobs;
mod lures;
pub(super) mod steering;

pub(super) use jobs::lob;

use flank_core::{Key, Name, Refusal};
use flank_tactics::{Errand, Order, OrderId, Party, Phase, Report, Resolution, resolve};

use super::Sim;
use crate::tactics::Directive;
use crate::{ActorId, Command, CommandError, Event, refusal};

impl Sim {
    /// The party, its orders and their lures.
    pub fn party(&self) -> &Party {
        &self.party
    }

    /// Applies [`Directive::Queue`], and returns the order's id.
    pub fn queue_order(&mut self, order: Order) -> Result<OrderId, CommandError> {
        let id = self.party.next_id();
        self.apply(Command::Tactics(Directive::Queue(order)))
            .map(|()| id)
    }

    /// Applies [`Directive::Plan`], and returns the order's id.
    pub fn plan_order(&mut self, order: Order) -> Result<OrderId, CommandError> {
        let id = self.party.next_id();
        self.apply(Command::Tactics(Directive::Plan(order)))
            .map(|()| id)
    }

    /// What the trigger would make of the planned orders now.
    pub fn resolve_plan(&self) -> Resolution {
        let is_planned = |id: &OrderId| {
            self.party
                .errand(*id)
                .is_some_and(|errand| errand.phase == Phase::Planned)
        };
        let fault = |errand: &Errand| {
            is_planned(&errand.id).then(|| {
                self.check_queued(&errand.order, Some(errand.id), true)
                    .err()
            })?
        };
        let mut resolution = resolve(&self.party.errands, fault);
        resolution.ordered.retain(is_planned);
        resolution.blocked.retain(|(id, _)| is_planned(id));
        resolution
    }

    /// The order that an actor is carrying out.
    pub fn running_order(&self, id: ActorId) -> Option<&Order> {
        let errand = self
            .party
            .errands_of(self.actors.key(id)?)
            .find(|errand| errand.is_running())?;
        Some(&errand.order)
    }

    /// Whether a body has been moved by a command, or an actor with no motor is moving or may want to.
    pub(crate) fn has_outside_motion(&self) -> bool {
        let is_led = |key, actor: &crate::Actor| {
            actor.velocity() != glam::Vec3::ZERO
                || actor.definition().guard.is_some()
                || self.party.errands_of(key).next().is_some()
        };
        self.level
            .iter()
            .any(|(.., body)| body.has_moved() && body.definition().mount.is_none())
            || self.actors.iter().any(|(_, key, actor)| {
                actor.definition().motor.is_none() && actor.mount().is_none() && is_led(key, actor)
            })
    }

    pub(super) fn has_tactics(&self) -> bool {
        !self.party.errands.is_empty() || !self.party.lures.is_empty()
    }

    fn tell(&mut self, report: Report) {
        self.events.push(Event::Tactics(report));
    }

    /// Fails the mission when a member is lost, and closes a Showdown that has lost one of its own.
    pub(super) fn watch_party(&mut self) {
        let is_lost = |key: &&Key| {
            self.find_actor(key)
                .is_none_or(|(_, actor)| !actor.is_alive())
        };
        let mut members = self.party.members.iter().map(|member| &member.key);
        let lost = members
            .find(is_lost)
            .filter(|_| self.party.lost.is_none())
            .cloned();
        let planned = self
            .party
            .errands
            .iter()
            .filter(|errand| errand.phase == Phase::Planned);
        if lost.is_some()
            || planned
                .map(|errand| &errand.order.actor)
                .any(|key| is_lost(&key))
        {
            self.discard_plan();
        }
        if let Some(key) = lost {
            self.party.lost = Some(key.clone());
            self.tell(Report::MissionFailed(key));
        }
    }

    pub(super) fn step_tactics(&mut self) {
        if self.has_tactics() {
            self.step_errands();
            self.step_lures();
        }
    }

    fn discard_plan(&mut self) {
        self.party.is_planning = false;
        while let Some(errand) = self
            .party
            .errands
            .iter()
            .find(|errand| errand.phase == Phase::Planned)
        {
            self.refuse_order(errand.id, refusal::CANCELLED);
        }
    }

    fn refuse_order(&mut self, id: OrderId, reason: Refusal) {
        self.end_order(id, Some(Name::fixed(reason.as_str())));
    }

    /// With a reason it has failed, and so do the orders under way that wait for it.
    fn end_order(&mut self, id: OrderId, reason: Option<Name>) -> Option<()> {
        let at = self
            .party
            .errands
            .iter()
            .position(|errand| errand.id == id)?;
        let errand = self.party.errands.remove(at);
        if let Some(actor) = self
            .actors
            .id(&errand.order.actor)
            .and_then(|id| self.actors.get_mut(id))
            .filter(|_| errand.is_running())
        {
            steering::halt(actor);
        }
        let has_failed = reason.is_some();
        self.tell(Report::OrderEnded(id, reason));
        if has_failed {
            while let Some(next) = self
                .party
                .errands
                .iter()
                .find(|next| next.phase == Phase::Waiting && next.order.after.contains(&id))
            {
                self.refuse_order(next.id, refusal::BLOCKED_DEPENDENCY);
            }
        } else {
            self.party
                .errands
                .iter_mut()
                .for_each(|next| next.order.after.retain(|other| *other != id));
        }
        self.notice_finish();
        Some(())
    }

    fn notice_finish(&mut self) {
        let is_fired = |errand: &Errand| errand.is_showdown && errand.phase != Phase::Planned;
        if self.party.is_firing && !self.party.errands.iter().any(is_fired) {
            self.party.is_firing = false;
            self.tell(Report::ShowdownFinished);
        }
    }
}
