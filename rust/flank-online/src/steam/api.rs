//! Everything that Flank asks of Steam, as plain messages. They also cross from the main extension to the second.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::rate_limit::RateLimit;
use crate::rooms::{Request, Room, RoomEvent, RoomId};
use crate::{PlayerId, Problem, Reason, text};

/// Changes whenever a message here does. The two addons must have the same.
pub const PROTOCOL: i64 = 2;
/// Steam's limit on one message over a connection, and on those that wait to be sent.
pub const SEND_BYTES: usize = 512 * 1024;
/// Steam's limit on a player's rich presence keys.
pub const PRESENCE_KEYS: usize = 30;
/// Steam's limit on all the keys and values of a lobby, by [`crate::rooms::entry_bytes`].
pub const LOBBY_DATA_BYTES: usize = 8192;
/// The key of rich presence that names the text in the friends list.
pub const DISPLAY_KEY: &str = "steam_display";
/// The key of rich presence that has a game's own text.
pub const STATUS_KEY: &str = "status";
/// The token of `addons/flank_steam/rich_presence.vdf`, which stands for the value of [`STATUS_KEY`].
pub const STATUS_TOKEN: &str = "#Status";
/// The most rows of a leaderboard in one request.
pub const MOST_ROWS: u32 = 100;

/// Steam takes 10 scores from a player in 10 minutes.
pub(super) type UploadLimit = RateLimit<10, 600>;

/// Steam's handle of a connection.
pub type Connection = u32;

/// Which rows of a leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rows {
    /// The best.
    Top,
    /// Those on either side of the player's.
    Around,
    /// The player's and their friends'.
    Friends,
}

/// A friend, or the player.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// Their Steam id.
    pub id: PlayerId,
    /// As Steam has it. It is empty for a stranger, until [`Call::Name`] has fetched it.
    pub name: String,
    /// Whether they are signed in.
    pub is_online: bool,
    /// Their lobby, if they are in one of this game.
    pub room: Option<RoomId>,
}

/// A row of a leaderboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Whose it is.
    pub person: Person,
    /// From 1.
    pub rank: i32,
    /// Their best.
    pub score: i32,
}

/// A request to the Steam client.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Call {
    /// Gives [`Reply::People`] with the player.
    Me,
    /// Gives [`Reply::People`].
    Friends,
    /// Gives [`Reply::Text`] if the client knows a player's name. Otherwise it gives [`Reply::No`], and [`Notice::Named`] should follow.
    Name(PlayerId),
    /// Gives [`Reply::Text`]: the arguments of a `steam://run` link.
    LaunchArguments,
    /// Anything about lobbies.
    Lobby(Request),
    /// Gives [`Reply::Room`].
    Read(RoomId),
    /// Listens on a virtual port, for as long as Steam runs.
    Listen(u16),
    /// Gives [`Reply::Handle`].
    Connect(PlayerId, u16),
    /// Answers a [`Notice::Ringing`].
    Accept(Connection),
    /// Sends reliably or not. It gives [`Reply::No`] while too much is waiting.
    Send(Connection, bool, #[serde(with = "serde_bytes")] Vec<u8>),
    /// Closes a connection once its reliable messages have arrived. One that has ended needs it too.
    Close(Connection),
    /// Gives [`Reply::Ticket`], good for one host only. [`Notice::TicketReady`] follows.
    Ticket(PlayerId),
    /// Withdraws a ticket.
    CancelTicket(u32),
    /// Starts to check a player's ticket. [`Notice::Verdict`] follows.
    BeginCheck(PlayerId, Vec<u8>),
    /// Ends that, so that the player can be checked again.
    EndCheck(PlayerId),
    /// Sets a key of rich presence, or with an empty value removes it.
    Presence(String, String),
    /// Unlocks an achievement, or locks it again.
    Achieve(String, bool),
    /// Gives [`Reply::Done`] or [`Reply::No`].
    HasAchieved(String),
    /// Sends a score to a leaderboard, which is made if it is missing: with `true`, as one where less is better.
    Score(String, i32, bool),
    /// Asks for so many rows of a leaderboard.
    Leaderboard(String, Rows, u32),
}

impl Call {
    /// Whether it keeps Steam's limits, and has no text that C cannot take.
    pub fn check(&self) -> Result<(), Problem> {
        match self {
            Self::Lobby(Request::Edit(_, edit)) => edit.check(),
            Self::Lobby(Request::Create(_, door)) => crate::rooms::Edit::Door(*door).check(),
            Self::Lobby(Request::Search(_, query)) => query.check(),
            Self::Send(_, _, bytes) if bytes.len() > SEND_BYTES => Err(Reason::Invalid.into()),
            Self::Presence(key, value)
                if key == DISPLAY_KEY && !value.is_empty() && !value.starts_with('#') =>
            {
                Err(Reason::Invalid.because(format!(
                    "{DISPLAY_KEY} must be a token such as {STATUS_TOKEN}, so put plain text under the key {STATUS_KEY}"
                )))
            }
            Self::Presence(key, value) => {
                text::exact("key", key, 1, 63).and(text::exact("value", value, 0, 255))
            }
            Self::Leaderboard(_, _, count) if !(1..=MOST_ROWS).contains(count) => {
                Err(Reason::Invalid.because(format!("count must be from 1 to {MOST_ROWS}")))
            }
            Self::Achieve(name, _)
            | Self::HasAchieved(name)
            | Self::Score(name, ..)
            | Self::Leaderboard(name, ..) => text::exact("the name", name, 1, 127),
            _ => Ok(()),
        }
    }
}

/// What a [`Call`] gives at once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    /// It was done, or it is so.
    Done,
    /// Not now, or it is not so.
    No,
    /// Some text.
    Text(String),
    /// Some people.
    People(Vec<Person>),
    /// A lobby that the player is in.
    Room(Room),
    /// A new connection.
    Handle(Connection),
    /// A ticket's handle and bytes.
    Ticket(u32, Vec<u8>),
}

/// A callback from the Steam client.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Notice {
    /// Anything about lobbies.
    Lobby(RoomEvent),
    /// The player has accepted an invitation, or chosen to join a friend.
    Invited(RoomId),
    /// Someone wants to connect to a virtual port.
    Ringing(Connection, PlayerId, u16),
    /// A connection is open.
    Connected(Connection),
    /// A message.
    Received(Connection, #[serde(with = "serde_bytes")] Vec<u8>),
    /// A connection has ended, and all its messages came before.
    Disconnected(Connection, Problem),
    /// Steam's servers know a ticket now, or never will.
    TicketReady(u32, bool),
    /// A player's ticket is good, or is not, or is no longer.
    Verdict(PlayerId, Result<(), Problem>),
    /// The client has learnt something about a player, which may be their name.
    Named(PlayerId),
    /// The answer to [`Call::Score`], with the player's rank.
    Scored(String, Result<i32, Problem>),
    /// The answer to [`Call::Leaderboard`].
    Rows(String, Result<Vec<Row>, Problem>),
}

/// A Steam client, real or not.
pub trait Api {
    /// Makes a call that has passed [`Call::check`].
    fn call(&mut self, call: Call) -> Result<Reply, Problem>;

    /// The callbacks since the last time.
    fn notices(&mut self, now: Duration) -> Vec<Notice>;
}

/// The lobby in arguments such as `+connect_lobby 109775241000000001`, which an invitation starts a game with.
pub fn invitation<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Option<RoomId> {
    let mut words = arguments
        .into_iter()
        .flat_map(str::split_whitespace)
        .skip_while(|word| *word != "+connect_lobby");
    words.nth(1)?.parse().ok().filter(|room| *room != 0)
}
