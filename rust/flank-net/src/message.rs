//! The kinds of packet, and the messages of joining and leaving.

use flank_core::envelope;
use serde::{Deserialize, Serialize};

use crate::bits::{Malformed, ensure};

/// Goes up with every change to what any packet means.
pub(crate) const PROTOCOL: u16 = 3;

/// The first byte of each packet. A hello and a farewell keep their form in every version, so that
/// any two builds can say why they do not match.
pub(crate) const HELLO: u8 = 0xf8;
pub(crate) const FAREWELL: u8 = 0xf9;
pub(crate) const WELCOME: u8 = 0xfa;
pub(crate) const FACTS: u8 = 0xfb;
pub(crate) const BATCH: u8 = 0xfc;
/// From a client. Only a server sends batches, so the two can share a byte.
pub(crate) const REQUEST: u8 = BATCH;
pub(crate) const SNAPSHOT: u8 = 0xfd;
pub(crate) const INPUT: u8 = 0xfe;
pub(crate) const LOCKSTEP: u8 = 0xff;

/// A secret that a client shows each time that it joins, so that the server knows the player again.
pub type Token = [u8; 16];

/// The longest name of a player.
pub const PLAYER_NAME_BYTES: usize = 64;
const HELLO_BYTES: usize = 16 << 10;
const TEXT_CHARACTERS: usize = 400;

/// Whether a packet is for Flank. A game's own packets can start with any byte below 248.
pub fn is_flank_packet(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(|first| *first >= HELLO)
}

impl crate::Channel {
    /// The channel that one of Flank's packets was sent on.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes.first() {
            Some(&(SNAPSHOT | INPUT)) if bytes.len() <= crate::DATAGRAM_BYTES => Self::Unreliable,
            _ => Self::Reliable,
        }
    }
}

/// What a server and its clients must agree on: named parts, each with a short text such as a hash.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Content(Vec<(String, String)>);

impl Content {
    /// Adds a part, or replaces the one of this name.
    #[must_use]
    pub fn with(mut self, part: &str, value: impl ToString) -> Self {
        self.0.retain(|(name, _)| name != part);
        self.0.push((part.into(), value.to_string()));
        self
    }

    fn get(&self, part: &str) -> Option<&str> {
        let found = self.0.iter().find(|(name, _)| name == part);
        found.map(|(_, value)| value.as_str())
    }

    /// Says how a client's content differs from this, a server's.
    pub(crate) fn difference(&self, client: &Self) -> Option<String> {
        let only_there = client.0.iter().filter(|(part, _)| self.get(part).is_none());
        let differing = self.0.iter().chain(only_there).filter_map(|(part, _)| {
            let [ours, theirs] = [self, client].map(|side| side.get(part));
            let show =
                |value: Option<&str>| value.map_or("missing".into(), |value| format!("{value:?}"));
            (ours != theirs).then(|| {
                format!(
                    "{part} is {} on the server and {} on the client",
                    show(ours),
                    show(theirs)
                )
            })
        });
        Some(plain(&differing.take(4).collect::<Vec<_>>().join("; ")))
            .filter(|text| !text.is_empty())
    }
}

/// Text from the other side, made fit for one line of a log.
fn plain(text: &str) -> String {
    text.chars()
        .filter(|c| !c.is_control())
        .take(TEXT_CHARACTERS)
        .collect()
}

/// Why a connection ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Farewell {
    /// The two sides have another protocol or other content. The text says what differs.
    #[error("the games differ: {0}")]
    Mismatch(String),
    /// The server has no free place.
    #[error("the server is full")]
    Full,
    /// The other side left, or its transport closed.
    #[error("the connection was closed")]
    Closed,
    /// Nothing came for too long.
    #[error("the connection timed out")]
    TimedOut,
    /// A packet made no sense.
    #[error("a packet was malformed: {0}")]
    Rubbish(String),
    /// The client sent far more packets than a game needs.
    #[error("too many packets were sent")]
    Flood,
    /// The game sent the client away, for this reason.
    #[error("{0}")]
    Kicked(String),
}

impl Farewell {
    /// A word for the kind of reason, such as `timed-out`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Mismatch(_) => "mismatch",
            Self::Full => "full",
            Self::Closed => "closed",
            Self::TimedOut => "timed-out",
            Self::Rubbish(_) => "rubbish",
            Self::Flood => "flood",
            Self::Kicked(_) => "kicked",
        }
    }

    pub(crate) fn read(body: &[u8]) -> Self {
        let mut farewell = read(body).unwrap_or(Self::Closed);
        if let Self::Mismatch(text) | Self::Rubbish(text) | Self::Kicked(text) = &mut farewell {
            *text = plain(text);
        }
        farewell
    }
}

impl From<Malformed> for Farewell {
    fn from(problem: Malformed) -> Self {
        Self::Rubbish(problem.0.into())
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    pub content: Content,
    pub name: String,
    pub token: Option<Token>,
}

impl Hello {
    pub fn write(&self) -> Vec<u8> {
        write(HELLO, &(PROTOCOL.to_le_bytes(), self))
    }

    pub fn read(body: &[u8]) -> Result<Self, Farewell> {
        ensure(body.len() <= HELLO_BYTES, "a hello is too long")?;
        let (version, rest) = body
            .split_first_chunk()
            .ok_or(Malformed("a hello is cut short"))?;
        let version = u16::from_le_bytes(*version);
        if version != PROTOCOL {
            return Err(Farewell::Mismatch(format!(
                "Flank's protocol is version {PROTOCOL} on the server and version {version} on the client"
            )));
        }
        let mut hello: Self = read(rest)?;
        hello.name = plain(&hello.name);
        hello
            .name
            .truncate(hello.name.floor_char_boundary(PLAYER_NAME_BYTES));
        Ok(hello)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Welcome {
    /// Tells this connection's datagrams from those of an earlier one.
    pub session: u8,
    pub tick: u32,
}

pub(crate) fn write(kind: u8, body: &impl Serialize) -> Vec<u8> {
    envelope::encode(&(kind, body))
}

pub(crate) fn read<T: Serialize + serde::de::DeserializeOwned>(
    body: &[u8],
) -> Result<T, Malformed> {
    envelope::decode("message", body).map_err(|_| Malformed("a message cannot be read"))
}
