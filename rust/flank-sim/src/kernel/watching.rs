//! How a replay's track reads a simulation, and writes to one that only shows it.

use flank_core::envelope::FileError;

use super::Kernel;
use super::plugins::PluginType;
use crate::Event;

impl Kernel {
    /// Each plug-in, with a function for the hash of its state and one for that state as a save has it.
    pub(crate) fn plugin_states(
        &self,
    ) -> impl Iterator<Item = (&'static PluginType, impl Fn() -> u64, impl Fn() -> Vec<u8>)> {
        self.plugins.rows.iter().map(|row| {
            let save = || row.state.encode(row.kind.is_compact);
            (row.kind, || row.state.hash(), save)
        })
    }

    /// Takes on such a state. After an error nothing has changed.
    pub(crate) fn load_plugin(
        &mut self,
        name: &str,
        version: u32,
        bytes: &[u8],
    ) -> Result<(), FileError> {
        let row = self
            .plugins
            .rows
            .iter_mut()
            .find(|row| row.kind.name == name);
        let row = row.ok_or_else(|| FileError::UnknownSystem(name.into()))?;
        let state = row.read(version, bytes, row.kind.is_compact)?;
        let before = std::mem::replace(&mut row.state, state);
        if let Some(loaded) = row.kind.callbacks.loaded {
            let fixtures = self.fixtures.clone();
            loaded(self, &*before, &fixtures);
        }
        self.note_change();
        Ok(())
    }

    /// Changes it as a client's netcode would. Its events are then those that `change` returns, and none that it made itself.
    pub(crate) fn as_spectator(&mut self, change: impl FnOnce(&mut Self) -> Vec<Event>) {
        let earlier = std::mem::take(&mut self.events);
        let was_client = std::mem::replace(&mut self.is_client, true);
        let was_sealed = std::mem::replace(&mut self.is_sealed, false);
        let events = change(self);
        self.is_client = was_client;
        self.is_sealed = was_sealed;
        self.events = earlier;
        self.events.extend(events);
    }
}
