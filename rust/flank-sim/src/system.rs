//! The short form of a plug-in: a rule with one step, whose state every client has.

use std::ops::Deref;

use flank_core::envelope::{FileError, encode};
use flank_core::{Invalid, Name, Random};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    ActorId, Callbacks, Command, CommandError, CustomEvent, Event, Intent, Kernel, Plugin, Stage,
    Stored, TickStep,
};

/// A rule of a game, together with its state. Add it with [`Kernel::add_system`].
///
/// It is plain data: it names actors by [`Key`](flank_core::Key), and holds no collection whose order
/// can differ between runs, such as a `HashMap`. For more than one step, for prediction, or to tell clients
/// less than all, write a [`Plugin`].
pub trait System: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// What saves call it.
    const NAME: &'static str;
    /// When it runs.
    const STAGE: Stage;
    /// Raise this when its fields change, and read the older ones in [`System::migrate`].
    const VERSION: u32 = 1;

    /// What can be asked of it from outside, through [`Command::for_system`].
    type Command: Serialize + DeserializeOwned;

    /// Advances one tick.
    fn step(&mut self, context: &mut Context);

    /// Carries out a command. After an error nothing may have changed.
    fn apply(&mut self, command: Self::Command) -> Result<(), Invalid>;

    /// Checks a state that was read from a file. Numbers that are NaN or absurd are already refused.
    fn validate(&self) -> Result<(), Invalid> {
        Ok(())
    }

    /// Reads the state of an older [`System::VERSION`].
    fn migrate(stored: Stored) -> Result<Self, FileError> {
        Err(stored.unreadable())
    }
}

/// The simulation, as a system has it during its step. It reads as a [`Kernel`].
pub struct Context<'a> {
    sim: &'a mut Kernel,
    name: &'static str,
    seen: usize,
}

impl Deref for Context<'_> {
    type Target = Kernel;

    fn deref(&self) -> &Kernel {
        self.sim
    }
}

impl Context<'_> {
    /// Carries out a command at once.
    pub fn apply(&mut self, command: Command) -> Result<(), CommandError> {
        self.sim.apply(command)
    }

    /// The controls of an actor.
    pub fn intent_mut(&mut self, id: ActorId) -> Option<&mut Intent> {
        self.sim.intent_mut(id)
    }

    /// Reports an event of the game's own.
    pub fn raise(&mut self, event: impl CustomEvent) {
        self.sim.raise(event);
    }

    /// What has happened since this system's last step began, in ticks and between them. It sees each event once.
    pub fn events(&self) -> &[Event] {
        self.sim.backlog_from(self.seen)
    }

    /// Random numbers that depend only on the seed, the system, the tick and `purpose`.
    pub fn random(&self, purpose: u64) -> Random {
        Random::keyed(
            self.settings().seed as u64,
            &[Name::fixed(self.name).digest(), self.tick(), purpose],
        )
    }
}

impl Command {
    /// A command for a game's own system.
    pub fn for_system<T: System>(command: &T::Command) -> Self {
        Self::System(Name::fixed(T::NAME), encode(command).into())
    }
}

/// A system as a plug-in. It is empty while the system runs.
#[derive(Clone)]
struct Holder<T>(Option<T>);

impl<T: System> Serialize for Holder<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Some(system) => system.serialize(to),
            None => to.serialize_unit(),
        }
    }
}

impl<'de, T: System> Deserialize<'de> for Holder<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::deserialize(from).map(|system| Self(Some(system)))
    }
}

fn step<T: System>(sim: &mut Kernel) {
    let Some(mut system) = sim.state_mut::<Holder<T>>().0.take() else {
        return;
    };
    let name = T::NAME;
    let seen = sim.catch_up_on_events(T::NAME);
    system.step(&mut Context { sim, name, seen });
    sim.state_mut::<Holder<T>>().0 = Some(system);
}

impl<T: System> Plugin for Holder<T> {
    const NAME: &'static str = T::NAME;
    const VERSION: u32 = T::VERSION;
    const CALLBACKS: Callbacks = Callbacks {
        steps: &[TickStep::on_server(T::STAGE, step::<T>)],
        is_shared: true,
        ..Callbacks::NONE
    };
    const IS_COMPACT: bool = true;

    type Command = T::Command;

    fn apply(sim: &mut Kernel, command: T::Command) -> Result<(), CommandError> {
        let system = sim.state_mut::<Self>().0.as_mut();
        let system = system.ok_or_else(|| CommandError::unknown("system", T::NAME))?;
        Ok(system.apply(command)?)
    }

    fn validate(&self) -> Result<(), Invalid> {
        self.0.iter().try_for_each(T::validate)
    }

    fn migrate(stored: Stored) -> Result<Self, FileError> {
        T::migrate(stored).map(|system| Self(Some(system)))
    }
}

impl Kernel {
    /// Adds a game's own system. Do so before loading a save that has it.
    pub fn add_system<T: System>(&mut self, system: T) -> Result<(), CommandError> {
        self.add_plugin(Holder(Some(system)))?;
        self.catch_up_on_events(T::NAME);
        Ok(())
    }

    /// Takes a system out.
    pub fn remove_system<T: System>(&mut self) -> Option<T> {
        self.system::<T>()?;
        self.remove_plugin::<Holder<T>>()?.0
    }

    /// The state of a system. While it runs, it has itself.
    pub fn system<T: System>(&self) -> Option<&T> {
        self.plugin::<Holder<T>>()?.0.as_ref()
    }
}
