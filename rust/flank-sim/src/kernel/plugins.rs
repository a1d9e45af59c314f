//! Holds the plug-ins, and calls them.

use std::any::{Any, TypeId};
use std::sync::Arc;

use flank_core::envelope::{self, FileError};
use flank_core::{Invalid, Name};

use super::Kernel;
use crate::{
    Authority, Callbacks, CommandError, CustomEvent, Event, Payload, Plugin, Rules, Stage, Stored,
};

/// The state of a plug-in of any type.
pub(super) trait AnyPlugin: Any + Send + Sync {
    fn copy(&self) -> Box<dyn AnyPlugin>;
    fn hash(&self) -> u64;

    fn encode(&self, is_compact: bool) -> Vec<u8>;
    fn decode(&self, stored: Stored) -> Result<Box<dyn AnyPlugin>, FileError>;
}

impl<P: Plugin> AnyPlugin for P {
    fn copy(&self) -> Box<dyn AnyPlugin> {
        Box::new(self.clone())
    }

    fn hash(&self) -> u64 {
        envelope::hash(self)
    }

    fn encode(&self, is_compact: bool) -> Vec<u8> {
        if is_compact {
            envelope::encode(self)
        } else {
            envelope::encode_named(self)
        }
    }

    fn decode(&self, stored: Stored) -> Result<Box<dyn AnyPlugin>, FileError> {
        let state = stored.upgrade(P::VERSION, P::migrate)?;
        state.validate().map_err(|error| error.within(P::NAME))?;
        Ok(Box::new(state))
    }
}

impl Clone for Box<dyn AnyPlugin> {
    fn clone(&self) -> Self {
        (**self).copy()
    }
}

/// What is known of a plug-in from its type.
pub(crate) struct PluginType {
    pub name: &'static str,
    pub version: u32,
    pub is_compact: bool,
    pub callbacks: Callbacks,
    apply: fn(&mut Kernel, Payload) -> Result<(), CommandError>,
    is_local: fn(&Payload) -> bool,
    predicted_actor: fn(&Payload) -> Option<&flank_core::Key>,
}

fn apply<P: Plugin>(sim: &mut Kernel, payload: Payload) -> Result<(), CommandError> {
    let command = payload.take(P::NAME).map_err(|error| {
        let expected = "one of the system's, with sound numbers";
        Invalid::new("the command", format!("refused ({error})"), expected)
    })?;
    P::apply(sim, command)
}

#[derive(Clone)]
pub(super) struct Row {
    id: TypeId,
    pub kind: &'static PluginType,
    pub state: Box<dyn AnyPlugin>,
    /// As it was added. A save that lacks it goes back to this.
    pub initial: Arc<dyn AnyPlugin>,
    /// Whether it is one of those that the kernel was made with.
    pub is_built_in: bool,
    initial_hash: u64,
    /// How many events of the backlog it has seen, if it reads that.
    pub seen: Option<usize>,
}

impl Row {
    fn of<P: Plugin>(state: P, is_built_in: bool) -> Self {
        Self {
            id: TypeId::of::<P>(),
            kind: &const {
                PluginType {
                    name: P::NAME,
                    version: P::VERSION,
                    is_compact: P::IS_COMPACT,
                    callbacks: P::CALLBACKS,
                    apply: apply::<P>,
                    is_local: |payload| payload.peek().is_some_and(P::is_local),
                    predicted_actor: |payload| P::predicted_actor(payload.peek()?),
                }
            },
            initial_hash: envelope::hash(&state),
            initial: Arc::new(state.clone()),
            state: Box::new(state),
            is_built_in,
            seen: None,
        }
    }

    /// One of Flank's own that is as it began is left out of hashes and saves. So those are the same in a build without it.
    pub fn hash_if_used(&self) -> Option<u64> {
        Some(self.state.hash()).filter(|hash| !self.is_built_in || *hash != self.initial_hash)
    }

    pub fn read(
        &self,
        version: u32,
        bytes: &[u8],
        is_compact: bool,
    ) -> Result<Box<dyn AnyPlugin>, FileError> {
        self.initial.decode(Stored {
            version,
            name: self.kind.name,
            bytes,
            is_compact,
        })
    }
}

/// The plug-ins of a simulation, in the order in which they are called.
#[derive(Clone, Default)]
pub struct Plugins {
    pub(super) rows: Vec<Row>,
}

const ABSENT: &str = "a plug-in's state is asked for only in a simulation that has it";

impl Plugins {
    #[inline]
    fn place<P: Plugin>(&self) -> Option<usize> {
        self.rows.iter().position(|row| row.id == TypeId::of::<P>())
    }

    #[inline]
    fn get<P: Plugin>(&self) -> Option<&P> {
        (&*self.rows[self.place::<P>()?].state as &dyn Any).downcast_ref()
    }

    /// As [`Kernel::state`], while other parts of the kernel are changed.
    #[inline]
    pub fn state<P: Plugin>(&self) -> &P {
        self.get().expect(ABSENT)
    }

    /// As [`Kernel::state_mut`], while other parts of the kernel are borrowed.
    #[inline]
    pub fn state_mut<P: Plugin>(&mut self) -> &mut P {
        let place = self.place::<P>().expect(ABSENT);
        (&mut *self.rows[place].state as &mut dyn Any)
            .downcast_mut()
            .expect(ABSENT)
    }

    /// The states of two plug-ins at once.
    #[inline]
    pub fn both_mut<P: Plugin, Q: Plugin>(&mut self) -> (&mut P, &mut Q) {
        let places = [self.place::<P>(), self.place::<Q>()].map(|place| place.expect(ABSENT));
        let rows = self.rows.get_disjoint_mut(places).expect("the two differ");
        let [first, second] = rows.map(|row| &mut *row.state as &mut dyn Any);
        first
            .downcast_mut()
            .zip(second.downcast_mut())
            .expect(ABSENT)
    }

    pub(super) fn named(&self, name: &str) -> Option<&Row> {
        self.rows.iter().find(|row| row.kind.name == name)
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = &'static PluginType> {
        self.rows.iter().map(|row| row.kind)
    }

    /// Each plug-in's function for one purpose, if it has one.
    #[inline]
    pub(crate) fn each<F>(
        &self,
        pick: impl Fn(&Callbacks) -> Option<F>,
    ) -> impl Iterator<Item = F> {
        self.kinds().filter_map(move |kind| pick(&kind.callbacks))
    }

    /// The same plug-ins, as they were added.
    pub(super) fn restarted(&self) -> Self {
        let restart = |row: &Row| Row {
            state: row.initial.copy(),
            initial: row.initial.clone(),
            ..*row
        };
        Self {
            rows: self.rows.iter().map(restart).collect(),
        }
    }

    pub(super) fn hash(&self) -> u64 {
        let used = self
            .rows
            .iter()
            .filter_map(|row| Some((row.kind.name, row.hash_if_used()?)));
        used.fold(0, |all, own| envelope::hash(&(all, own)))
    }
}

impl Kernel {
    /// Adds one of Flank's own plug-ins, after those that it has.
    #[doc(hidden)]
    #[must_use]
    pub fn with_built_in<P: Plugin + Default>(mut self) -> Self {
        self.plugins.rows.push(Row::of(P::default(), true));
        self
    }

    /// Adds a game's own plug-in. Do so on every machine, and before loading a save that has it.
    pub fn add_plugin<P: Plugin>(&mut self, state: P) -> Result<(), CommandError> {
        Name::fixed(P::NAME).validate("the name of the system")?;
        if self.plugins.named(P::NAME).is_some() {
            return Err(CommandError::SystemExists(P::NAME));
        }
        self.note_cut();
        let rows = &mut self.plugins.rows;
        let place = rows.partition_point(|row| row.is_built_in || row.kind.name < P::NAME);
        rows.insert(place, Row::of(state, false));
        Ok(())
    }

    /// Takes out a plug-in that the game has added.
    pub fn remove_plugin<P: Plugin>(&mut self) -> Option<P> {
        let place = self.plugins.place::<P>();
        let place = place.filter(|place| !self.plugins.rows[*place].is_built_in)?;
        self.note_cut();
        let state: Box<dyn Any> = self.plugins.rows.remove(place).state;
        state.downcast().ok().map(|state| *state)
    }

    /// The state of a plug-in, if it was added.
    #[inline]
    pub fn plugin<P: Plugin>(&self) -> Option<&P> {
        self.plugins.get()
    }

    /// The state of a plug-in, for its own functions.
    ///
    /// # Panics
    /// If it was not added.
    #[inline]
    pub fn state<P: Plugin>(&self) -> &P {
        self.plugins.state()
    }

    /// The same, to change it. A change from outside its functions must be a command, or a replay would miss it.
    ///
    /// # Panics
    /// If it was not added.
    #[inline]
    pub fn state_mut<P: Plugin>(&mut self) -> &mut P {
        self.plugins.state_mut()
    }

    /// Reports an event of a plug-in's own, as an [`Event::Plugin`].
    #[inline]
    pub fn raise(&mut self, event: impl CustomEvent) {
        self.events.push(Event::Plugin(event.into()));
    }

    /// Has every plug-in [handle](Callbacks::handle) a message at once. A crate uses this to reach those that build on it.
    pub fn broadcast(&mut self, message: &dyn Any) {
        self.call_each(|it| it.handle, |sim, handle| handle(sim, message));
    }

    /// Has every plug-in [answer](Callbacks::answer) a question, and returns it as they have left it.
    pub fn ask<Q: Any>(&self, mut question: Q) -> Q {
        for answer in self.plugins.each(|it| it.answer) {
            answer(self, &mut question);
        }
        question
    }

    /// The terms of play now.
    pub fn rules(&self) -> Rules {
        let mut rules = Rules {
            friendly_fire: self.settings.friendly_fire,
            is_truce: false,
            defending_team: self.settings.defending_team,
            supply_scale: 1.0,
            wave_scale: 1.0,
            has_endless_waves: false,
            handicap: crate::Handicap::NONE,
        };
        for change in self.plugins.each(|it| it.rules) {
            change(self, &mut rules);
        }
        rules
    }

    /// Calls each plug-in's function for one purpose.
    #[inline]
    pub(crate) fn call_each<F>(
        &mut self,
        pick: impl Fn(&Callbacks) -> Option<F>,
        mut call: impl FnMut(&mut Self, F),
    ) {
        let mut place = 0;
        while let Some(row) = self.plugins.rows.get(place) {
            place += 1;
            if let Some(function) = pick(&row.kind.callbacks) {
                call(self, function);
            }
        }
    }

    #[inline]
    pub(super) fn run_stage(&mut self, stage: Stage) {
        let is_server = self.authority() == Authority::Server;
        self.call_each(
            |it| Some(it.steps),
            |sim, steps| {
                for step in steps {
                    if step.stage == stage && (is_server || step.is_predicted) {
                        (step.run)(sim);
                    }
                }
            },
        );
    }

    /// Has the plug-ins listen to the events from an index on, and to those that they cause meanwhile.
    pub(super) fn tell_plugins(&mut self, mut first: usize) {
        while first < self.events.len() && !self.is_client {
            let unheard = first..self.events.len();
            first = unheard.end;
            self.call_each(|it| it.listen, |sim, listen| listen(sim, unheard.clone()));
        }
    }

    pub(super) fn command_plugin(
        &mut self,
        name: &Name,
        payload: Payload,
    ) -> Result<(), CommandError> {
        let row = self.plugins.named(name.as_str());
        let row = row.ok_or_else(|| CommandError::unknown("system", name))?;
        (row.kind.apply)(self, payload)
    }

    pub(super) fn is_local_command(&self, name: &Name, payload: &Payload) -> bool {
        let row = self.plugins.named(name.as_str());
        row.is_some_and(|row| (row.kind.is_local)(payload))
    }

    pub(super) fn predicted_actor<'a>(
        &self,
        name: &Name,
        payload: &'a Payload,
    ) -> Option<&'a flank_core::Key> {
        (self.plugins.named(name.as_str())?.kind.predicted_actor)(payload)
    }

    /// Gives the plug-ins other states, after the rest has been replaced.
    pub(super) fn take_plugins(&mut self, plugins: Plugins, old_fixtures: &crate::Fixtures) {
        let old = std::mem::replace(&mut self.plugins, plugins);
        self.note_change();
        for place in 0..self.plugins.rows.len() {
            let row = &self.plugins.rows[place];
            let loaded = row.kind.callbacks.loaded;
            let initial = row.initial.clone();
            let before = old
                .named(row.kind.name)
                .map_or(&*initial, |row| &*row.state);
            if let Some(loaded) = loaded {
                loaded(self, before, old_fixtures);
            }
        }
    }

    /// The whole state of each plug-in that shares it with clients.
    pub(crate) fn shared_states(&self) -> impl Iterator<Item = (&'static PluginType, Vec<u8>)> {
        let rows = self.plugins.rows.iter();
        rows.filter(|row| row.kind.callbacks.is_shared)
            .map(|row| (row.kind, row.state.encode(true)))
    }

    /// On a client, takes on such a state.
    pub(crate) fn take_shared_state(
        &mut self,
        name: &str,
        version: u32,
        bytes: &[u8],
    ) -> Result<(), FileError> {
        let mut rows = self.plugins.rows.iter_mut();
        let row = rows.find(|row| row.kind.name == name && row.kind.callbacks.is_shared);
        let row = row.ok_or_else(|| FileError::UnknownSystem(name.into()))?;
        row.state = row.read(version, bytes, true)?;
        Ok(())
    }

    /// On a client, puts the shared plug-ins that `is_meant` picks by name back as they were added.
    pub(crate) fn restart_shared(&mut self, is_meant: impl Fn(&'static str) -> bool) {
        for row in &mut self.plugins.rows {
            if row.kind.callbacks.is_shared && is_meant(row.kind.name) {
                row.state = row.initial.copy();
            }
        }
    }
}
