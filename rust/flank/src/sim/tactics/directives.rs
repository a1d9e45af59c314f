//! Changes to the party from outside.

use flank_core::{Key, Refusal, Validate, limits};
use flank_tactics::{Order, OrderKind, Phase, Report};

use super::Sim;
use crate::tactics::Directive;
use crate::{CommandError, refusal};

impl Sim {
    pub(in crate::sim) fn direct_party(
        &mut self,
        directive: Directive,
    ) -> Result<(), CommandError> {
        match directive {
            Directive::SetRules(rules) => {
                rules.validate()?;
                self.party.rules = rules;
            }
            Directive::Join(key, player) => {
                let (_, actor) = self.find_actor(&key).ok_or(refusal::NO_ACTOR)?;
                actor.is_alive().then_some(()).ok_or(refusal::DEAD)?;
                self.party.join(key.clone(), player)?;
                self.set_focus(self.party.focus.clone().or(Some(key)));
            }
            Directive::Leave(key) => self.dismiss(&key)?,
            Directive::Focus(key) => {
                self.party.member(&key).ok_or(refusal::NOT_MEMBER)?;
                self.party.check_command(&key)?;
                self.set_focus(Some(key));
            }
            Directive::PassTurn => self.set_focus(self.party.next_in_turn().cloned()),
            Directive::Queue(order) => self.accept(order, Phase::Waiting)?,
            Directive::Plan(order) => self.accept(order, Phase::Planned)?,
            Directive::SetDependencies(id, after) => {
                limits::list("dependencies", &after)?;
                let errand = self
                    .party
                    .errands
                    .iter_mut()
                    .find(|errand| errand.id == id)
                    .ok_or(refusal::NOT_QUEUED)?;
                if errand.is_running() {
                    return Err(refusal::BUSY.into());
                }
                errand.order.after = after;
            }
            Directive::Cancel(id) => {
                self.party.errand(id).ok_or(refusal::NOT_QUEUED)?;
                self.refuse_order(id, refusal::CANCELLED);
            }
            Directive::SetPlanning(true) if self.party.lost.is_some() => {
                return Err(refusal::MISSION_FAILED.into());
            }
            Directive::SetPlanning(true) => self.party.is_planning = true,
            Directive::SetPlanning(false) => self.discard_plan(),
            Directive::Trigger => self.trigger(),
        }
        Ok(())
    }

    fn set_focus(&mut self, focus: Option<Key>) {
        if std::mem::replace(&mut self.party.focus, focus.clone()) != focus {
            self.tell(Report::FocusChanged(focus));
        }
    }

    fn dismiss(&mut self, key: &Key) -> Result<(), Refusal> {
        let player = self.party.member(key).ok_or(refusal::NOT_MEMBER)?.player;
        self.party.members.retain(|member| member.key != *key);
        self.party.lost.take_if(|lost| lost == key);
        if self.party.focus.as_ref() == Some(key) {
            let next = self
                .party
                .members
                .iter()
                .min_by_key(|member| member.player != player);
            self.set_focus(next.map(|member| member.key.clone()));
        }
        let orders: Vec<_> = self.party.errands_of(key).map(|errand| errand.id).collect();
        orders
            .into_iter()
            .for_each(|id| self.refuse_order(id, refusal::CANCELLED));
        Ok(())
    }

    /// Why an order would be refused now, as one to run at once or as part of a Showdown.
    ///
    /// It bakes the part of the navigation mesh that it needs, which is no change of state.
    pub fn check_order(&mut self, order: &Order, is_planned: bool) -> Result<(), CommandError> {
        order.validate()?;
        let (id, actor) = self.find_actor(&order.actor).ok_or(refusal::NO_ACTOR)?;
        self.party
            .check_command(actor.master().unwrap_or(&order.actor))?;
        self.party.check_room(&order.actor, is_planned)?;
        self.check_queued(order, None, is_planned)?;
        let start = self.start_of(actor, order, None, is_planned);
        if order.kind == OrderKind::Move
            && order.target.is_none()
            && !self.has_way(id, start, order.position)?
        {
            return Err(refusal::NO_PATH.into());
        }
        Ok(())
    }

    fn accept(&mut self, order: Order, phase: Phase) -> Result<(), CommandError> {
        self.check_order(&order, phase == Phase::Planned)?;
        self.party.push(order, phase);
        Ok(())
    }

    fn trigger(&mut self) {
        let resolution = self.resolve_plan();
        let has_plan = !(resolution.ordered.is_empty() && resolution.blocked.is_empty());
        for (id, reason) in resolution.blocked {
            self.refuse_order(id, reason);
        }
        for errand in self
            .party
            .errands
            .iter_mut()
            .filter(|errand| errand.phase == Phase::Planned)
        {
            errand.phase = Phase::Waiting;
        }
        (self.party.is_planning, self.party.is_firing) = (false, self.party.is_firing || has_plan);
        self.notice_finish();
    }
}
