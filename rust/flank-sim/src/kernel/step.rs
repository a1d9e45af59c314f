//! The tick: every system, in the order in which it runs.

use std::collections::VecDeque;
use std::vec::Drain;

use flank_core::{Hook, Key, Name};

use super::Kernel;
use crate::actor::ActorTurn;
use crate::{Actor, ActorId, Authority, Event, HookCall, PlayerId, Stage};

/// How far a tick has come. It stops between its parts for as long as hooks are due.
#[derive(Clone, Default)]
pub(super) struct Progress {
    next: Part,
    /// Where this tick's events start.
    pub first_event: usize,
    /// Where this part's events start.
    unheard: usize,
    calls: VecDeque<HookCall>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Effects,
    Abilities,
    Actions,
    Aftermath,
    End,
}

impl Kernel {
    /// Runs one tick. Returns its events, after those of the commands since the last one. Hooks are skipped.
    pub fn step(&mut self) -> Drain<'_, Event> {
        self.step_with(None, |_, _| {})
    }

    /// Runs one tick of one actor, against the level and the others as they stand. Its shots report
    /// hits and hurt nobody, and no plug-in steps. This is what a client re-simulates.
    pub fn step_actor(&mut self, id: ActorId) -> Drain<'_, Event> {
        self.step_with(Some(id), |_, _| {})
    }

    /// Runs one tick of everything or of `only` one actor, and calls `hooks` for each hook that is due.
    pub fn step_with(
        &mut self,
        only: Option<ActorId>,
        mut hooks: impl FnMut(&mut Self, &HookCall),
    ) -> Drain<'_, Event> {
        while let Some(call) = self.advance(only) {
            hooks(self, &call);
        }
        self.hand_out_events()
    }

    /// Runs a tick up to the next hook, for a caller who cannot hold a borrow while a hook runs.
    /// `None` means that the tick is over, and [`Kernel::drain_events`] has its events.
    pub fn advance(&mut self, only: Option<ActorId>) -> Option<HookCall> {
        if only.is_some() {
            self.note_cut();
        } else {
            self.note_advance();
        }
        loop {
            if let Some(call) = self.progress.calls.pop_front() {
                // An earlier hook may have killed or removed the actor.
                let is_due = |actor: &Actor| {
                    actor.is_alive() || !matches!(call.hook, Hook::AbilityTick | Hook::WeaponTick)
                };
                if call.is_of_ruleset() || self.actor(call.actor).is_some_and(is_due) {
                    return Some(call);
                }
                continue;
            }
            let part = self.progress.next;
            self.progress.unheard = self.events.len();
            self.scratch.is_at_work = true;
            let next = self.run_part(part, only);
            if only.is_none() {
                self.tell_plugins(self.progress.unheard);
            }
            self.scratch.is_at_work = false;
            self.progress.next = next;
            if part == Part::End {
                if only.is_none() {
                    self.trim_backlog();
                    self.tick = self.tick.wrapping_add(1);
                    self.record_history();
                }
                return None;
            }
        }
    }

    /// The order of a tick. Returns the part that comes next, after the hooks that this one has made due.
    fn run_part(&mut self, part: Part, only: Option<ActorId>) -> Part {
        let authority = only.map_or(self.authority(), |_| Authority::Predicted);
        let stage = |sim: &mut Self, stage| {
            if only.is_none() {
                sim.run_stage(stage);
            }
        };
        match part {
            Part::Effects => {
                self.progress.first_event = self.events.len();
                self.level.settle();
                self.paths.begin_tick(&mut self.level, authority);
                stage(self, Stage::Start);
                self.take_turns(only, |key, actor, turn| actor.step_effects(key, turn));
                Part::Abilities
            }
            Part::Abilities => {
                self.take_turns(only, |key, actor, turn| actor.step_abilities(key, turn));
                Part::Actions
            }
            Part::Actions => {
                // Shots come before movement, so that they meet actors where the shooter last saw them.
                self.take_turns(only, |key, actor, turn| actor.step_arms(key, turn));
                self.resolve_shots(authority);
                stage(self, Stage::AfterShots);
                if only.is_none() {
                    self.step_moving_level();
                }
                stage(self, Stage::AfterMovers);
                self.move_actors(only);
                stage(self, Stage::AfterMovement);
                Part::Aftermath
            }
            Part::Aftermath => {
                self.carry_out_acts(authority);
                stage(self, Stage::Items);
                stage(self, Stage::Senses);
                stage(self, Stage::Decisions);
                stage(self, Stage::AfterDecisions);
                self.end_decisions();
                stage(self, Stage::Rules);
                Part::End
            }
            Part::End => {
                if authority == Authority::Server {
                    self.respawn_the_dead();
                }
                stage(self, Stage::End);
                Part::Effects
            }
        }
    }

    /// The index of the first event of this part of the tick. Plug-ins listen to those when the part is over.
    #[doc(hidden)]
    pub fn first_unheard(&self) -> usize {
        self.progress.unheard
    }

    /// Has a ruleset's hook called when this part of the tick is over.
    #[doc(hidden)]
    pub fn call_ruleset_hook(&mut self, hook: Hook, name: Name, players: [Option<PlayerId>; 2]) {
        self.progress.calls.push_back(HookCall {
            actor: ActorId::default(),
            hook,
            name,
            variant: 0,
            source: None,
            players,
            seed: self.settings.seed as u64,
            purpose: [self.tick, self.progress.calls.len() as u64],
        });
    }

    /// For a plug-in: has a hook of one of its things called for an actor, when this part of the tick is over.
    #[doc(hidden)]
    pub fn call_hook(&mut self, id: ActorId, hook: Hook, name: Name, thing: Key) {
        self.progress.calls.push_back(HookCall {
            actor: id,
            hook,
            name,
            variant: 0,
            purpose: [thing.digest(), self.tick],
            source: Some(thing),
            players: [None; 2],
            seed: self.settings.seed as u64,
        });
    }

    /// Takes the hooks that commands have made due for an actor, to run them before the next tick.
    /// In the middle of a tick there are none to take.
    #[doc(hidden)]
    pub fn take_hooks(&mut self, id: ActorId) -> Vec<HookCall> {
        if self.is_mid_tick() || self.is_sealed {
            return Vec::new();
        }
        self.note_hooks_taken(id);
        self.take_turns(Some(id), |key, actor, turn| {
            actor.hand_over_hooks(key, turn)
        });
        self.progress.calls.drain(..).collect()
    }

    #[doc(hidden)]
    pub fn events_of_tick(&self) -> &[Event] {
        self.events
            .get(self.progress.first_event..)
            .unwrap_or_default()
    }

    /// Whether a tick has stopped for a hook. Its state is then not one to save.
    #[doc(hidden)]
    pub fn is_mid_tick(&self) -> bool {
        self.progress.next != Part::Effects
    }

    /// Puts an actor back as it was when `snapshot` was cloned from it. Returns whether it exists.
    #[doc(hidden)]
    pub fn restore_actor(&mut self, id: ActorId, snapshot: &Actor) -> bool {
        self.note_cut();
        let Some((seat, actor)) = self.actors.place(id).zip(self.actors.get_mut(id)) else {
            return false;
        };
        actor.clone_from(snapshot);
        self.revision = self.revision.wrapping_add(1);
        if actor.lacks_rig() {
            actor.link_rig(&self.rigs);
        }
        if self.scratch.crowd_is_current {
            self.scratch.crowd.set(seat, actor.pillar());
        }
        true
    }

    fn move_actors(&mut self, only: Option<ActorId>) {
        if only.is_none() || !self.scratch.crowd_is_current {
            self.scratch
                .crowd
                .fill(self.actors.iter().map(|(.., actor)| actor.pillar()));
            self.scratch.crowd_is_current = true;
        }
        if self.is_client {
            self.visit(only, Actor::is_replica, |_, actor, turn| actor.ride(turn));
        }
        self.take_turns(only, |key, actor, turn| {
            actor.step_locomotion(turn);
            actor.hand_over_hooks(key, turn);
        });
    }

    /// Gives a turn to one actor, or to each that is simulated here, in key order.
    #[inline]
    fn take_turns(
        &mut self,
        only: Option<ActorId>,
        run: impl FnMut(&Key, &mut Actor, &mut ActorTurn),
    ) {
        self.visit(only, |actor| !actor.is_replica(), run);
    }

    #[inline]
    fn visit(
        &mut self,
        only: Option<ActorId>,
        takes_part: impl Fn(&Actor) -> bool,
        mut run: impl FnMut(&Key, &mut Actor, &mut ActorTurn),
    ) {
        let scratch = &mut *self.scratch;
        let mut turn = ActorTurn {
            id: ActorId::default(),
            tick: self.tick,
            seat: 0,
            settings: &self.settings,
            level: &self.level,
            anchors: &self.anchors,
            movers: &self.movers,
            fixtures: &self.fixtures,
            crowd: &mut scratch.crowd,
            contacts: &mut scratch.contacts,
            rounds: &mut scratch.rounds,
            acts: &mut scratch.acts,
            events: &mut self.events,
            calls: &mut self.progress.calls,
        };
        let seats = match only {
            Some(id) => self.actors.place(id).map_or(0..0, |seat| seat..seat + 1),
            None => 0..self.actors.ids().len(),
        };
        for seat in seats {
            let (id, key, actor) = self.actors.at_mut(seat);
            if takes_part(actor) {
                (turn.id, turn.seat) = (id, seat);
                run(key, actor, &mut turn);
            }
        }
    }
}
