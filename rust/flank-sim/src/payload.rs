//! A command for a plug-in, with its type hidden.

use std::any::Any;
use std::borrow::Cow;
use std::fmt::Debug;

use flank_core::Name;
use flank_core::envelope::{self, FileError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Command, Plugin};

impl Command {
    /// A command for a plug-in.
    pub fn for_plugin<P: Plugin<Command: Clone + Debug + Send + Sync>>(
        command: P::Command,
    ) -> Self {
        Self::System(
            Name::fixed(P::NAME),
            Payload(Content::Typed(Box::new(command))),
        )
    }
}

/// What a plug-in is asked to do. A replay has it as bytes.
pub struct Payload(Content);

enum Content {
    Typed(Box<dyn AnyCommand>),
    Encoded(Vec<u8>),
}

trait AnyCommand: Any + Debug + Send + Sync {
    fn copy(&self) -> Box<dyn AnyCommand>;
    fn encode(&self) -> Vec<u8>;
}

impl<T: Any + Clone + Debug + Send + Sync + Serialize> AnyCommand for T {
    fn copy(&self) -> Box<dyn AnyCommand> {
        Box::new(self.clone())
    }

    fn encode(&self) -> Vec<u8> {
        envelope::encode(self)
    }
}

impl Payload {
    fn bytes(&self) -> Cow<'_, [u8]> {
        match &self.0 {
            Content::Typed(command) => (**command).encode().into(),
            Content::Encoded(bytes) => bytes.into(),
        }
    }

    /// The command, if it was given as a value of this type.
    pub fn peek<T: Any>(&self) -> Option<&T> {
        match &self.0 {
            Content::Typed(command) => (&**command as &dyn Any).downcast_ref(),
            Content::Encoded(_) => None,
        }
    }

    pub(crate) fn take<T: Any + Serialize + DeserializeOwned>(
        self,
        plugin: &str,
    ) -> Result<T, FileError> {
        match self.0 {
            Content::Typed(command) => (command as Box<dyn Any>)
                .downcast()
                .map(|command| *command)
                .map_err(|_| FileError::WrongKind("command of this system")),
            Content::Encoded(bytes) => envelope::decode(plugin, &bytes),
        }
    }
}

impl From<Vec<u8>> for Payload {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Content::Encoded(bytes))
    }
}

impl Clone for Payload {
    fn clone(&self) -> Self {
        Self(match &self.0 {
            Content::Typed(command) => Content::Typed((**command).copy()),
            Content::Encoded(bytes) => Content::Encoded(bytes.clone()),
        })
    }
}

impl Debug for Payload {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.0 {
            Content::Typed(command) => command.fmt(formatter),
            Content::Encoded(bytes) => bytes.fmt(formatter),
        }
    }
}

impl PartialEq for Payload {
    fn eq(&self, other: &Self) -> bool {
        self.bytes() == other.bytes()
    }
}

impl Serialize for Payload {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(&self.bytes())
    }
}

impl<'de> Deserialize<'de> for Payload {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        serde_bytes::deserialize::<Vec<u8>, _>(from).map(Self::from)
    }
}
