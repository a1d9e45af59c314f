//! Why something failed or ended.

use serde::{Deserialize, Serialize};

/// A reason for programs, and a sentence for players.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    /// The kind.
    pub reason: Reason,
    /// In lower case, with no full stop.
    pub message: String,
}

macro_rules! reasons {
    ($($name:ident $word:literal $usual:literal,)*) => {
        /// A kind of [`Problem`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Reason {
            $(#[doc = $usual] $name,)*
        }

        impl Reason {
            /// What scripts know it by.
            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$name => $word,)*
                }
            }
        }

        impl From<Reason> for Problem {
            fn from(reason: Reason) -> Self {
                reason.because(match reason {
                    $(Reason::$name => $usual,)*
                })
            }
        }
    };
}

// These travel by their place in the list, so it only grows at the end.
reasons! {
    Left "left" "you left",
    Closed "closed" "the other side closed the connection",
    Unreachable "unreachable" "nobody answered",
    TimedOut "timed-out" "the other side stopped answering",
    Full "full" "there is no free seat",
    Version "version" "the other side runs another version of the game",
    Kicked "kicked" "the host sent you away",
    Ticket "ticket" "Steam did not accept the player's ticket",
    Certificate "certificate" "the server's certificate is not the one in the join code",
    Gone "gone" "the lobby no longer exists",
    NotAllowed "not-allowed" "it is not open to you",
    Rubbish "rubbish" "the other side sent what no game sends",
    Invalid "invalid" "a value is not allowed",
    Busy "busy" "that cannot be done right now",
    NoLobby "no-lobby" "you are in no lobby",
    NotOwner "not-owner" "only the lobby's owner can do that",
    NotReady "not-ready" "not everyone is ready",
    TooFew "too-few" "there are too few players",
    Offline "offline" "neither Steam nor the LAN is open",
    Network "network" "the network cannot be used",
    Steam "steam" "Steam refused the request",
}

impl Reason {
    /// With a message other than its usual one.
    pub fn because(self, message: impl Into<String>) -> Problem {
        Problem {
            reason: self,
            message: message.into(),
        }
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Reason::Network.because(format!("the network cannot be used ({error})"))
    }
}

/// Fails unless something holds.
pub(crate) fn ensure(holds: bool, otherwise: impl Into<Problem>) -> Result<(), Problem> {
    holds.then_some(()).ok_or_else(|| otherwise.into())
}
