//! A game's own systems, whose state is hashed and saved with the rest.

use std::any::Any;
use std::ops::Deref;

use flank_core::envelope::{FileError, decode, encode, hash};
use flank_core::{Invalid, Name, Random};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{ActorId, Command, CommandError, Event, Intent, Sim};

/// Where in a tick a [`System`] runs. Those of one stage run in the order of their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Before anything else. Intents that are set here act in this tick.
    Start,
    /// After effects, abilities, shots and their damage, and before anything moves.
    AfterShots,
    /// After movers and actors have moved.
    AfterMovement,
}

/// A rule of a game, together with its state. Add it with [`Sim::add_system`].
///
/// It is plain data: it names actors by [`Key`](crate::Key), and holds no collection whose order
/// can differ between runs, such as a `HashMap`.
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
        Err(FileError::Damaged(format!(
            "system {:?} cannot read its version {}",
            Self::NAME,
            stored.version
        )))
    }
}

/// The state of a system, as an older version saved it.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    /// The [`System::VERSION`] that saved it.
    pub version: u32,
    name: &'static str,
    bytes: &'a [u8],
}

impl Stored<'_> {
    /// Decodes it, as a type with the fields that it then had.
    pub fn read<T: Serialize + DeserializeOwned>(self) -> Result<T, FileError> {
        decode(self.name, self.bytes)
    }
}

/// The simulation, as a system has it during its step. It reads as a [`Sim`].
pub struct Context<'a> {
    pub(crate) sim: &'a mut Sim,
    pub(crate) name: &'static str,
    pub(crate) seen: usize,
}

impl Deref for Context<'_> {
    type Target = Sim;

    fn deref(&self) -> &Sim {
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
        Self::System(Name::fixed(T::NAME), encode(command))
    }
}

/// A system of any type.
pub(crate) trait AnySystem: Any + Send + Sync {
    fn step(&mut self, context: &mut Context);
    fn apply(&mut self, command: &[u8]) -> Result<(), Invalid>;
    fn copy(&self) -> Box<dyn AnySystem>;
    fn hash(&self) -> u64;
    fn save(&self) -> (u32, Vec<u8>);
    fn load(&self, version: u32, bytes: &[u8]) -> Result<Box<dyn AnySystem>, FileError>;
}

impl Clone for Box<dyn AnySystem> {
    fn clone(&self) -> Self {
        self.copy()
    }
}

impl<T: System> AnySystem for T {
    fn step(&mut self, context: &mut Context) {
        System::step(self, context);
    }

    fn apply(&mut self, command: &[u8]) -> Result<(), Invalid> {
        let command = decode(T::NAME, command).map_err(|error| {
            Invalid::new(
                "the command",
                format!("refused ({error})"),
                "one of the system's, with sound numbers",
            )
        })?;
        System::apply(self, command)
    }

    fn copy(&self) -> Box<dyn AnySystem> {
        Box::new(self.clone())
    }

    fn hash(&self) -> u64 {
        hash(self)
    }

    fn save(&self) -> (u32, Vec<u8>) {
        (T::VERSION, encode(self))
    }

    fn load(&self, version: u32, bytes: &[u8]) -> Result<Box<dyn AnySystem>, FileError> {
        let stored = Stored {
            version,
            name: T::NAME,
            bytes,
        };
        let system: T = match version.cmp(&T::VERSION) {
            std::cmp::Ordering::Less => T::migrate(stored)?,
            std::cmp::Ordering::Equal => stored.read()?,
            std::cmp::Ordering::Greater => {
                return Err(FileError::Newer {
                    found: version,
                    supported: T::VERSION,
                });
            }
        };
        system.validate().map_err(|error| error.within(T::NAME))?;
        Ok(Box::new(system))
    }
}
