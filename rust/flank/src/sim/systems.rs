//! Holds and runs a game's own systems.

use std::any::Any;
use std::sync::Arc;

use flank_core::Name;
use flank_core::envelope::FileError;

use super::Sim;
use crate::system::AnySystem;
use crate::{CommandError, Context, Stage, System};

#[derive(Clone)]
pub(super) struct Registered {
    pub name: &'static str,
    stage: Stage,
    /// How many events of the backlog it has seen.
    pub seen: usize,
    /// Taken out while it runs.
    state: Option<Box<dyn AnySystem>>,
    /// As it was added. A save that lacks it goes back to this.
    initial: Arc<dyn AnySystem>,
}

/// The name, the version and the bytes of each system.
pub(crate) type SavedSystems = Vec<(String, u32, Vec<u8>)>;

impl Sim {
    /// Adds a game's own system. Do so before loading a save that has it.
    pub fn add_system<T: System>(&mut self, system: T) -> Result<(), CommandError> {
        Name::fixed(T::NAME).validate("the name of the system")?;
        let place = self
            .systems
            .binary_search_by_key(&T::NAME, |other| other.name)
            .err()
            .ok_or(CommandError::SystemExists(T::NAME))?;
        self.note_cut();
        let seen = self.fill_backlog();
        self.systems.insert(
            place,
            Registered {
                name: T::NAME,
                stage: T::STAGE,
                seen,
                initial: Arc::new(system.clone()),
                state: Some(Box::new(system)),
            },
        );
        Ok(())
    }

    /// Takes a system out.
    pub fn remove_system<T: System>(&mut self) -> Option<T> {
        let system = self.system::<T>()?.clone();
        self.systems.retain(|other| other.name != T::NAME);
        self.note_cut();
        Some(system)
    }

    /// The state of a system. While it runs, it has itself.
    pub fn system<T: System>(&self) -> Option<&T> {
        let state: &dyn Any = self
            .systems
            .iter()
            .find(|system| system.name == T::NAME)?
            .state
            .as_deref()?;
        state.downcast_ref()
    }

    #[inline]
    pub(super) fn run_systems(&mut self, stage: Stage, decides: bool) {
        if !decides {
            return;
        }
        for place in 0..self.systems.len() {
            let system = &mut self.systems[place];
            let Some(mut state) = system.state.take_if(|_| system.stage == stage) else {
                continue;
            };
            let (name, count) = (system.name, self.fill_backlog());
            let seen = std::mem::replace(&mut self.systems[place].seen, count);
            state.step(&mut Context {
                name,
                seen,
                sim: self,
            });
            self.systems[place].state = Some(state);
        }
    }

    pub(super) fn command_system(
        &mut self,
        name: &Name,
        command: &[u8],
    ) -> Result<(), CommandError> {
        let system = self
            .systems
            .iter_mut()
            .find(|system| system.name == name.as_str());
        Ok(system
            .and_then(|system| system.state.as_mut())
            .ok_or_else(|| CommandError::unknown("system", name))?
            .apply(command)?)
    }

    fn states(&self) -> impl Iterator<Item = (&'static str, &dyn AnySystem)> {
        self.systems
            .iter()
            .filter_map(|system| Some((system.name, system.state.as_deref()?)))
    }

    pub(super) fn hash_systems(&self) -> u64 {
        self.states().fold(0, |all, (name, state)| {
            flank_core::envelope::hash(&(all, name, state.hash()))
        })
    }

    pub(crate) fn save_systems(&self) -> SavedSystems {
        self.states()
            .map(|(name, state)| (name, state.save()))
            .map(|(name, (version, bytes))| (name.into(), version, bytes))
            .collect()
    }

    /// The systems as a save has them.
    pub(super) fn read_systems(&self, saved: &SavedSystems) -> Result<Vec<Registered>, FileError> {
        if let Some((name, ..)) = saved
            .iter()
            .find(|(name, ..)| self.systems.iter().all(|system| system.name != name))
        {
            return Err(FileError::UnknownSystem(name.clone()));
        }
        let read = |system: &Registered| {
            let state = match saved.iter().find(|(name, ..)| name == system.name) {
                Some((_, version, bytes)) => system.initial.load(*version, bytes)?,
                None => system.initial.copy(),
            };
            Ok(Registered {
                state: Some(state),
                initial: system.initial.clone(),
                ..*system
            })
        };
        self.systems.iter().map(read).collect()
    }
}
