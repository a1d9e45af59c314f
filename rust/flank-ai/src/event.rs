//! What conditions and lamps report.

use flank_core::Key;
use flank_sim::{Audience, CustomEvent, Kernel, register};
use serde::{Deserialize, Serialize};

/// Something that has happened to an actor's consciousness, or to a lamp.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AiEvent {
    /// An actor lost consciousness, at someone's hands.
    KnockedOut(Key, Option<Key>),
    /// An actor came round.
    Woke(Key),
    /// A lamp was shot out.
    LightBroken(Key),
}

impl CustomEvent for AiEvent {
    const NAME: &'static str = "ai";

    fn audience(&self, _: &Kernel) -> Audience<'_> {
        match self {
            Self::KnockedOut(key, _) | Self::Woke(key) => Audience::Watchers(key, None),
            Self::LightBroken(_) => Audience::Usual,
        }
    }
}

register!(event AiEvent);

/// What is [broadcast](flank_sim::Kernel::broadcast) when a team finds out that something is wrong.
#[derive(Clone, Copy)]
pub enum Discovery {
    /// Its alarm has gone on.
    Alarm(i32),
    /// It has found a body.
    Body,
}
