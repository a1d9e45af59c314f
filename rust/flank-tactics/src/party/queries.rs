//! What a game can ask of the party.

use easy_ext::ext;
use flank_ai::ConditionQueries;
use flank_core::Validate;
use flank_sim::{ActorId, Command, CommandError, Kernel};

use super::{Directive, jobs, plugin};
use crate::party::{Order, OrderId, OrderKind, Party, Preview, Resolution};
use crate::refusal;

/// The party, its orders and its plan.
#[ext(PartyQueries)]
pub impl Kernel {
    /// Why an order would be refused now, as one to run at once or as part of a Showdown.
    ///
    /// It bakes the part of the navigation mesh that it needs, which is no change of state.
    fn check_order(&mut self, order: &Order, is_planned: bool) -> Result<(), CommandError> {
        order.validate()?;
        let (id, actor) = self.find_actor(&order.actor).ok_or(refusal::NO_ACTOR)?;
        self.state::<Party>()
            .check_command(actor.master().unwrap_or(&order.actor))?;
        self.state::<Party>().check_room(&order.actor, is_planned)?;
        jobs::check_queued(self, order, None, is_planned)?;
        let start = jobs::start_of(self, actor, order, None, is_planned);
        if order.kind == OrderKind::Move
            && order.target.is_none()
            && !self.has_way(id, start, order.position)?
        {
            return Err(refusal::NO_PATH.into());
        }
        Ok(())
    }

    /// The party, its orders and their lures.
    fn party(&self) -> &Party {
        self.state::<Party>()
    }

    /// Applies [`Directive::Queue`], and returns the order's id.
    fn queue_order(&mut self, order: Order) -> Result<OrderId, CommandError> {
        let id = self.state::<Party>().next_id();
        self.apply(Command::from(Directive::Queue(order)))
            .map(|()| id)
    }

    /// Applies [`Directive::Plan`], and returns the order's id.
    fn plan_order(&mut self, order: Order) -> Result<OrderId, CommandError> {
        let id = self.state::<Party>().next_id();
        self.apply(Command::from(Directive::Plan(order)))
            .map(|()| id)
    }

    /// What the trigger would make of the planned orders now.
    fn resolve_plan(&self) -> Resolution {
        plugin::resolve_plan(self)
    }

    /// The order that an actor is carrying out.
    fn running_order(&self, id: ActorId) -> Option<&Order> {
        let queued = self
            .state::<Party>()
            .orders_of(self.actors.key(id)?)
            .find(|queued| queued.is_running())?;
        Some(&queued.order)
    }

    /// A preview of the planned orders. Nothing is played yet, and this simulation never changes.
    fn preview(&self) -> Preview {
        Preview::of(self)
    }
}
