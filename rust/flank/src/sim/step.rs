//! The tick: every system, in the order in which it runs.

use std::collections::VecDeque;
use std::vec::Drain;

use flank_core::Key;

use super::Sim;
use crate::actor::Turn;
use crate::{Actor, ActorId, Event, HookCall, Stage};

/// How far a tick has come. It stops between its parts for as long as hooks are due.
#[derive(Clone, Default)]
pub(super) struct Progress {
    next: Part,
    /// Where this tick's events start.
    pub first_event: usize,
    pub calls: VecDeque<HookCall>,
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

impl Sim {
    /// Runs one tick. Returns its events, after those of the commands since the last one. Hooks are skipped.
    pub fn step(&mut self) -> Drain<'_, Event> {
        self.step_with(None, |_, _| {})
    }

    /// Runs one tick of one actor, against the level and the others as they stand. Its shots report
    /// hits and hurt nobody, and no [`System`](crate::System) runs. This is what a client re-simulates.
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
    /// `None` means that the tick is over, and [`Sim::drain_events`] has its events.
    pub fn advance(&mut self, only: Option<ActorId>) -> Option<HookCall> {
        let decides = only.is_none() && !self.is_client;
        if only.is_some() {
            self.note_cut();
        } else {
            self.note_advance();
        }
        loop {
            if let Some(call) = self.progress.calls.pop_front() {
                // An earlier hook may have killed or removed the actor.
                if call.is_of_ruleset()
                    || self.actor(call.actor).is_some_and(|actor| {
                        actor.is_alive() || call.hook != crate::Hook::AbilityTick
                    })
                {
                    return Some(call);
                }
                continue;
            }
            let unheard = self.events.len();
            self.scratch.stealth.is_in_part = true;
            self.progress.next = match self.progress.next {
                Part::Effects => {
                    self.progress.first_event = self.events.len();
                    self.level.settle();
                    self.paths.navigation.follow(&mut self.level);
                    if decides {
                        self.paths.budget.renew();
                    }
                    self.run_systems(Stage::Start, decides);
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
                    self.resolve_shots(decides);
                    self.run_systems(Stage::AfterShots, decides);
                    if only.is_none() {
                        self.step_moving_level();
                    }
                    self.move_actors(only);
                    self.run_systems(Stage::AfterMovement, decides);
                    Part::Aftermath
                }
                Part::Aftermath => {
                    self.carry_out_acts(decides);
                    if only.is_none() {
                        self.step_gear(decides);
                    }
                    if decides {
                        self.step_stealth();
                        self.step_mission();
                        self.play_match(unheard);
                    }
                    self.scratch.stealth.is_in_part = false;
                    if decides {
                        self.listen(unheard);
                    }
                    self.progress.next = Part::End;
                    continue;
                }
                Part::End => {
                    if decides {
                        self.judge_match();
                    }
                    self.end_part(unheard, decides);
                    if only.is_none() {
                        self.trim_backlog();
                        self.tick = self.tick.wrapping_add(1);
                        self.record_history();
                    }
                    self.progress.next = Part::Effects;
                    return None;
                }
            };
            self.end_part(unheard, decides);
        }
    }

    fn end_part(&mut self, unheard: usize, decides: bool) {
        self.scratch.stealth.is_in_part = false;
        if decides {
            self.listen(unheard);
            self.follow_match(unheard);
        }
    }

    /// Takes the hooks that commands have made due for an actor, to run them before the next tick.
    /// In the middle of a tick there are none to take.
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

    pub(super) fn events_of_tick(&self) -> &[Event] {
        self.events
            .get(self.progress.first_event..)
            .unwrap_or_default()
    }

    /// Whether a tick has stopped for a hook. Its state is then not one to save.
    pub fn is_mid_tick(&self) -> bool {
        self.progress.next != Part::Effects
    }

    /// Puts an actor back as it was when `snapshot` was cloned from it. Returns whether it exists.
    pub fn restore_actor(&mut self, id: ActorId, snapshot: &Actor) -> bool {
        self.note_cut();
        let Some((seat, actor)) = self.actors.place(id).zip(self.actors.get_mut(id)) else {
            return false;
        };
        actor.clone_from(snapshot);
        self.scratch.stealth.is_needed = None;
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
    fn take_turns(&mut self, only: Option<ActorId>, run: impl FnMut(&Key, &mut Actor, &mut Turn)) {
        self.visit(only, |actor| !actor.is_replica(), run);
    }

    #[inline]
    fn visit(
        &mut self,
        only: Option<ActorId>,
        takes_part: impl Fn(&Actor) -> bool,
        mut run: impl FnMut(&Key, &mut Actor, &mut Turn),
    ) {
        let mut turn = Turn {
            id: ActorId::default(),
            seat: 0,
            settings: &self.settings,
            level: &self.level,
            anchors: &self.anchors,
            movers: &self.movers,
            crowd: &mut self.scratch.crowd,
            contacts: &mut self.scratch.contacts,
            rounds: &mut self.scratch.rounds,
            acts: &mut self.scratch.stealth.acts,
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
