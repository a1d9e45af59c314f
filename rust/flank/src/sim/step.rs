//! The tick: every system, in the order in which it runs.

use flank_core::Key;

use super::Sim;
use crate::actor::Turn;
use crate::{Actor, ActorId, Event};

impl Sim {
    /// Runs one tick. Returns its events, after those of the commands since the last one.
    pub fn step(&mut self) -> std::vec::Drain<'_, Event> {
        self.level.settle();
        // Shots come before movement, so that they meet actors where the shooter last saw them.
        self.take_turns(None, act);
        self.resolve_shots(true);
        self.step_movers();
        self.move_actors(None);
        self.tick = self.tick.wrapping_add(1);
        self.events.drain(..)
    }

    /// Runs one tick of one actor, against the level and the others as they stand. Its shots
    /// report hits and hurt nobody. This is what a client re-simulates.
    pub fn step_actor(&mut self, id: ActorId) -> std::vec::Drain<'_, Event> {
        self.take_turns(Some(id), act);
        self.resolve_shots(false);
        self.move_actors(Some(id));
        self.events.drain(..)
    }

    /// Puts an actor back as it was when `snapshot` was cloned from it. Returns whether it exists.
    pub fn restore_actor(&mut self, id: ActorId, snapshot: &Actor) -> bool {
        let Some((seat, actor)) = self.actors.place(id).zip(self.actors.get_mut(id)) else {
            return false;
        };
        actor.clone_from(snapshot);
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
        self.take_turns(only, |_, actor, turn| actor.step_locomotion(turn));
    }

    /// Gives a turn to one actor, or to each in key order.
    #[inline]
    fn take_turns(
        &mut self,
        only: Option<ActorId>,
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
            events: &mut self.events,
        };
        let seats = match only {
            Some(id) => self.actors.place(id).map_or(0..0, |seat| seat..seat + 1),
            None => 0..self.actors.ids().len(),
        };
        for seat in seats {
            let (id, key, actor) = self.actors.at_mut(seat);
            (turn.id, turn.seat) = (id, seat);
            run(key, actor, &mut turn);
        }
    }
}

#[inline]
fn act(key: &Key, actor: &mut Actor, turn: &mut Turn) {
    actor.step_vitals(turn);
    actor.step_arms(key, turn);
}
