//! All that reaches a simulation from outside, in order, for a replay.

use flank_core::Key;
use serde::{Deserialize, Serialize};

use super::Kernel;
use crate::{ActorId, Command, Event, Intent};

/// One thing that was done to a simulation. What hooks do is among it, so a replay needs none of a game's scripts.
#[derive(Clone, Serialize, Deserialize)]
#[doc(hidden)]
pub enum Input {
    /// It ran up to the next hook, or to the end of the tick.
    Advance,
    Intent(Key, Intent),
    Command(Box<Command>),
    HooksTaken(Key),
}

impl Input {
    /// Whether it changes what a save leaves out.
    pub(crate) fn alters_level(&self) -> bool {
        matches!(self, Self::Command(command) if matches!(**command, Command::SetBody(..) | Command::EditBody(..) | Command::PlaceBody(..) | Command::SetRig(..)))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Journal {
    pub inputs: Vec<Input>,
    /// Whether the state was replaced, so that the inputs do not lead to it.
    pub is_cut: bool,
    /// What has happened, for the track.
    pub events: Vec<Event>,
    /// How many of the simulation's own list of events it has taken.
    events_taken: usize,
    /// The controls that were handed out, as they were then.
    touched: Vec<(ActorId, Intent)>,
}

impl Kernel {
    /// The journal, unless the simulation is at its own work, which a replay repeats by itself.
    #[inline]
    fn open_journal(&mut self) -> Option<&mut Journal> {
        self.journal
            .as_deref_mut()
            .filter(|_| !self.scratch.is_at_work)
    }

    #[inline]
    pub(super) fn note_touch(&mut self, id: ActorId) {
        if self.journal.is_some()
            && let Some((intent, journal)) = self
                .actor(id)
                .map(|actor| actor.intent)
                .zip(self.open_journal())
            && journal.touched.iter().all(|(other, _)| *other != id)
        {
            journal.touched.push((id, intent));
        }
    }

    /// Writes down the controls that have changed. Says whether there is a journal to go on writing in.
    #[inline]
    fn note_intents(&mut self) -> bool {
        let Some(journal) = self
            .journal
            .as_deref_mut()
            .filter(|_| !self.scratch.is_at_work)
        else {
            return false;
        };
        for (id, before) in journal.touched.drain(..) {
            let changed = self
                .actors
                .key(id)
                .zip(self.actors.get(id))
                .filter(|(_, actor)| actor.intent != before);
            journal
                .inputs
                .extend(changed.map(|(key, actor)| Input::Intent(key.clone(), actor.intent)));
        }
        true
    }

    pub(super) fn note_input(&mut self, input: Option<Input>) {
        self.open_journal()
            .into_iter()
            .zip(input)
            .for_each(|(journal, input)| journal.inputs.push(input));
    }

    pub(super) fn copy_for_journal(&mut self, command: &Command) -> Option<Input> {
        self.note_intents()
            .then(|| Input::Command(Box::new(command.clone())))
    }

    #[inline]
    pub(super) fn note_advance(&mut self) {
        if self.note_intents() {
            self.note_input(Some(Input::Advance));
        }
    }

    pub(super) fn note_hooks_taken(&mut self, id: ActorId) {
        let input = self
            .note_intents()
            .then(|| Input::HooksTaken(self.key_of(id)));
        self.note_input(input);
    }

    /// Takes the events that it has not seen, as their list is about to be emptied. A client's are only predictions.
    #[inline]
    pub(super) fn note_events(&mut self) {
        if let Some(journal) = self.journal.as_deref_mut().filter(|_| !self.is_client) {
            let untaken = self.events.get(std::mem::take(&mut journal.events_taken)..);
            journal
                .events
                .extend_from_slice(untaken.unwrap_or_default());
        }
    }

    pub(super) fn note_cut(&mut self) {
        self.journal
            .iter_mut()
            .for_each(|journal| journal.is_cut = true);
    }

    /// Returns the journal so far, and begins another or with `false` none.
    pub(crate) fn turn_journal(&mut self, goes_on: bool) -> Option<Box<Journal>> {
        self.note_intents();
        self.note_events();
        let next = goes_on.then(|| {
            Box::new(Journal {
                events_taken: self.events.len(),
                ..Journal::default()
            })
        });
        std::mem::replace(&mut self.journal, next)
    }

    /// Whether a [`Playback`](crate::replay::Playback) runs it. Commands then do nothing, and it has no controls.
    pub fn is_replaying(&self) -> bool {
        self.is_sealed
    }

    pub(crate) fn seal(&mut self, is_sealed: bool) {
        self.is_sealed = is_sealed;
    }

    /// Does an input again. Says whether that has ended a tick.
    pub(crate) fn redo(&mut self, input: &Input) -> bool {
        match input {
            Input::Advance => return self.advance(None).is_none(),
            Input::Intent(key, intent) => self
                .actor_id(key)
                .filter(|_| intent.check_stored().is_ok())
                .and_then(|id| self.intent_mut(id))
                .into_iter()
                .for_each(|held| *held = *intent),
            // One that fails now shows in the next hash.
            Input::Command(command) => _ = self.apply(Command::clone(command)),
            Input::HooksTaken(key) => _ = self.actor_id(key).map(|id| self.take_hooks(id)),
        }
        false
    }
}
