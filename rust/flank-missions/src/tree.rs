//! How objectives start, and how the end of one bears on its group.

use flank_core::Key;

use crate::mission::Run;
use crate::{Fault, MissionEvent, ObjectiveKind, Status, check};

impl Run<'_> {
    #[inline]
    pub fn status(&self, at: usize) -> Status {
        self.mission.objectives[at].1.status
    }

    pub fn key(&self, at: usize) -> &Key {
        &self.mission.objectives[at].0
    }

    fn set_status(&mut self, at: usize, status: Status) {
        self.mission.objectives[at].1.status = status;
        self.has_changed = true;
        self.sim
            .raise(MissionEvent::ObjectiveChanged(self.key(at).clone(), status));
        self.gate_usables(at);
    }

    /// What an objective has the players use cannot be used too early, or again afterwards.
    pub fn gate_usables(&mut self, at: usize) {
        let objective = &self.layout.objectives[at];
        for key in objective
            .targets
            .iter()
            .filter(|_| objective.kind == ObjectiveKind::Use)
        {
            let is_open = self.layout.users.iter().any(|&user| {
                self.status(user) == Status::Active
                    && self.layout.objectives[user].targets.contains(key)
                    && !self.mission.has_used(user, key)
            });
            // One that is missing is a fault of the objective's, and is reported as that.
            _ = self
                .sim
                .enact(flank_gear::Directive::EnableUsable(key.clone(), is_open).into());
        }
    }

    /// Starts what is due, after the mission has begun or its objectives have changed.
    pub fn take_in_layout(&mut self) {
        if self.mission.status != Status::Active {
            return;
        }
        let layout = self.layout;
        for (at, objective) in layout.objectives.iter().enumerate() {
            match self.status(at) {
                Status::Waiting if objective.parent.is_some() && layout.parents[at].is_none() => {
                    self.set_status(at, Status::Failed);
                    self.sim
                        .raise(MissionEvent::Faulted(Fault::NoGroup(self.key(at).clone())));
                }
                Status::Waiting => self.gate_usables(at),
                _ => {}
            }
        }
        for (at, objective) in layout.objectives.iter().enumerate() {
            if objective.parent.is_none()
                && objective.starts_by_itself
                && !self.mission.is_endurance
            {
                self.start(at);
            }
            if objective.kind.is_group() {
                self.settle(at);
            }
        }
    }

    /// Starts one that is waiting.
    pub fn start(&mut self, at: usize) {
        if self.status(at) != Status::Waiting {
            return;
        }
        let objective = &self.layout.objectives[at];
        let uses = objective
            .targets
            .iter()
            .filter_map(|key| Some((key.clone(), *self.mission.uses.get(key)?)));
        self.mission.objectives[at].1.earlier_uses = uses.collect();
        self.mission.objectives[at].1.since = self.now();
        self.mission.objectives[at].1.earlier_kills = self
            .mission
            .report
            .kills
            .saturating_add(self.mission.report.accidents);
        self.set_status(at, Status::Active);
        if objective.kind.is_group() {
            self.settle(at);
        } else if self.layout.moot.contains(&at) {
            // It must not make the mission impossible.
            self.finish(at, !objective.is_optional);
        } else if let Some(fault) = check::fault_of_tuning(self.key(at), objective) {
            self.fail_for(at, fault);
        }
    }

    pub fn fail_for(&mut self, at: usize, fault: Fault) {
        self.sim.raise(MissionEvent::Faulted(fault));
        self.finish(at, false);
    }

    /// Ends one that is not over.
    pub fn finish(&mut self, at: usize, has_succeeded: bool) {
        if self.status(at).is_over() {
            return;
        }
        self.set_status(
            at,
            if has_succeeded {
                Status::Done
            } else {
                Status::Failed
            },
        );
        self.close_parts(&self.layout.parts[at], has_succeeded);
        if let Some(parent) = self.layout.parents[at] {
            self.settle(parent);
        }
    }

    /// Ends what is left of a group. A condition that has held to a success is done.
    pub fn close_parts(&mut self, parts: &[usize], has_succeeded: bool) {
        for &at in parts {
            if !self.status(at).is_over() {
                let has_held = has_succeeded
                    && self.status(at) == Status::Active
                    && self.layout.objectives[at].is_condition();
                self.set_status(
                    at,
                    if has_held {
                        Status::Done
                    } else {
                        Status::Skipped
                    },
                );
                self.close_parts(&self.layout.parts[at], false);
            }
        }
    }

    fn goals(&self, parts: &[usize]) -> impl Iterator<Item = Status> + Clone {
        let goals = parts
            .iter()
            .filter(|at| self.layout.objectives[**at].is_goal());
        goals.map(|at| self.status(*at))
    }

    /// Whether parts that are all needed have succeeded, once that is settled.
    pub fn outcome_of_all(&self, parts: &[usize]) -> Option<bool> {
        let has_failed = |at: &usize| {
            !self.layout.objectives[*at].is_optional && self.status(*at) == Status::Failed
        };
        let mut goals = self.goals(parts).peekable();
        if parts.iter().any(has_failed) {
            return Some(false);
        }
        (goals.peek().is_some() && goals.all(|status| status == Status::Done)).then_some(true)
    }

    fn outcome_of_any(&self, parts: &[usize]) -> Option<bool> {
        let is_broken = |at: &usize| {
            let part = &self.layout.objectives[*at];
            part.is_condition() && !part.is_optional && self.status(*at) == Status::Failed
        };
        if parts.iter().any(is_broken) || self.goals(parts).all(|status| status == Status::Failed) {
            return Some(false);
        }
        self.goals(parts)
            .any(|status| status == Status::Done)
            .then_some(true)
    }

    /// Ends an active group whose parts have decided it, and otherwise starts those that are due.
    fn settle(&mut self, at: usize) {
        if self.status(at) != Status::Active {
            return;
        }
        let (kind, parts) = (self.layout.objectives[at].kind, &self.layout.parts[at]);
        let goals = self.goals(parts).count() as u32;
        if goals == 0 {
            return self.fail_for(at, Fault::NoParts(self.key(at).clone()));
        }
        let done = self
            .goals(parts)
            .filter(|status| *status == Status::Done)
            .count() as u32;
        let state = &mut self.mission.objectives[at].1;
        (state.count, state.needed) = (done, if kind == ObjectiveKind::Any { 1 } else { goals });
        let outcome = if kind == ObjectiveKind::Any {
            self.outcome_of_any(parts)
        } else {
            self.outcome_of_all(parts)
        };
        if let Some(has_succeeded) = outcome {
            return self.finish(at, has_succeeded);
        }
        // A part that ends as it starts leads back here. That must not go on to start the next, or a long list could overflow the stack.
        if self.starting.contains(&at) {
            return;
        }
        self.starting.push(at);
        // A condition that comes after every step would cover none of them, so it covers all.
        let objectives = &self.layout.objectives;
        let last = parts
            .iter()
            .rev()
            .take_while(|part| !objectives[**part].is_goal());
        last.filter(|part| objectives[**part].is_condition())
            .for_each(|part| self.start(*part));
        for &part in parts {
            self.start(part);
            if kind == ObjectiveKind::InOrder
                && self.layout.objectives[part].is_goal()
                && self.status(part) != Status::Done
            {
                break;
            }
        }
        self.starting.pop();
    }
}
