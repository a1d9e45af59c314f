//! The contract of a plug-in: a part of the simulation that has state of its own.

use std::cmp::Ordering;
use std::ops::{Deref, DerefMut};

use flank_core::Invalid;
use flank_core::envelope::{self, FileError};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Callbacks, CommandError, Kernel};

/// State, with the functions that the kernel calls to work on it. Add it with [`Kernel::add_plugin`].
///
/// The kernel clones, hashes and saves the state. It stays in the kernel while those functions run, and
/// they reach it with [`Kernel::state`] and [`Kernel::state_mut`]. For a rule that needs only one step, a
/// [`System`](crate::System) is shorter to write.
///
/// It is plain data: it names actors by [`Key`](flank_core::Key), and holds no collection whose order can
/// differ between runs. A save has its fields by name, so with `#[serde(default)]` a new field needs no migration.
pub trait Plugin: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// What saves and packets call it.
    const NAME: &'static str;
    /// Raise this when a field changes its meaning, and read the older versions in [`Plugin::migrate`].
    const VERSION: u32 = 1;
    /// Its steps, and what else it takes part in.
    const CALLBACKS: Callbacks;
    /// Whether saves have its fields without their names, as they do for a [`System`](crate::System).
    #[doc(hidden)]
    const IS_COMPACT: bool = false;

    /// What can be asked of it, through [`Command::for_plugin`](crate::Command::for_plugin).
    type Command: Serialize + DeserializeOwned;

    /// Carries out a command. After an error nothing may have changed.
    fn apply(sim: &mut Kernel, command: Self::Command) -> Result<(), CommandError>;

    /// Whether a command changes only what each machine has for itself, so that a client may give it.
    fn is_local(_command: &Self::Command) -> bool {
        false
    }

    /// The one actor that a command changes, if it changes nothing else. A client's hook may then give it for an actor that it predicts.
    fn predicted_actor(_command: &Self::Command) -> Option<&flank_core::Key> {
        None
    }

    /// Checks a state from a file or a packet. Numbers that are NaN or absurd are already refused.
    fn validate(&self) -> Result<(), Invalid> {
        Ok(())
    }

    /// Reads the state of an older [`Plugin::VERSION`].
    fn migrate(stored: Stored) -> Result<Self, FileError> {
        Err(stored.unreadable())
    }
}

/// State or tuning, as an older version saved it.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    /// The version that saved it.
    pub version: u32,
    pub(crate) name: &'static str,
    pub(crate) bytes: &'a [u8],
    pub(crate) is_compact: bool,
}

impl Stored<'_> {
    /// Decodes it, as a type with the fields that it then had.
    pub fn read<T: Serialize + DeserializeOwned>(self) -> Result<T, FileError> {
        if self.is_compact {
            envelope::decode(self.name, self.bytes)
        } else {
            envelope::decode_named(self.name, self.bytes)
        }
    }

    pub(crate) fn unreadable(self) -> FileError {
        let Self { name, version, .. } = self;
        FileError::Damaged(format!("system {name:?} cannot read its version {version}"))
    }

    /// Decodes it if it has the newest version, and else gives it to `migrate`.
    pub(crate) fn upgrade<T: Serialize + DeserializeOwned>(
        self,
        newest: u32,
        migrate: fn(Stored) -> Result<T, FileError>,
    ) -> Result<T, FileError> {
        match self.version.cmp(&newest) {
            Ordering::Less => migrate(self),
            Ordering::Equal => self.read(),
            Ordering::Greater => Err(FileError::Newer {
                found: self.version,
                supported: newest,
            }),
        }
    }
}

/// Working memory or a cache, which is no part of the state. A clone starts without it.
///
/// Mark such a field `#[serde(skip)]`.
#[derive(Debug, Default)]
pub struct Scratch<T>(T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> Deref for Scratch<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
