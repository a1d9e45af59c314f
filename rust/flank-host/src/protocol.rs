//! What servers and the matchmaker say to each other.
//!
//! A server sends a [`Heartbeat`] twice a second, and the [`Answer`] may have a [`Booking`]. Once a later heartbeat
//! lists that match, its players get [`Ticket`]s. When it is over the server sends a [`Report`].

use serde::{Deserialize, Serialize};

use crate::signed::Message;

/// A player's number at the matchmaker, and in the match.
pub type PlayerId = i64;
/// Random, and below 2^53.
pub type MatchId = u64;

/// The most matches of one server.
pub const MOST_MATCHES: u32 = 1000;
/// The most modes of one server.
pub const MOST_MODES: usize = 64;

/// Whether some text can name a mode or a region.
pub fn is_word(text: &str) -> bool {
    (1..=128).contains(&text.len())
        && text
            .chars()
            .all(|letter| letter.is_alphanumeric() || "_-.".contains(letter))
}

/// A ruleset, as far as forming teams goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mode {
    /// The ruleset's.
    pub name: String,
    /// How many teams people can be in.
    pub teams: usize,
    /// The seats of each.
    pub team_size: usize,
    /// Whether it can be played short-handed.
    pub fills_with_bots: bool,
}

/// What a server offers, and how it is doing. The first one registers it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Heartbeat {
    /// Random, and new each time that the server starts.
    pub run: u64,
    /// Where players reach it.
    pub join_code: String,
    /// Where it is.
    pub region: String,
    /// The stem of its level file.
    pub level: String,
    /// What it hosts.
    pub modes: Vec<Mode>,
    /// How many more matches it can take.
    pub free: usize,
    /// Those that it has.
    pub matches: Vec<MatchId>,
    /// Whether it takes no more, and will stop.
    pub is_draining: bool,
}

impl Message for Heartbeat {
    const KIND: &str = "heartbeat";
}

/// A player's place in a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Whose it is.
    pub player: PlayerId,
    /// What others see.
    pub name: String,
    /// From 0.
    pub team: usize,
}

/// A match that a server is asked to open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Booking {
    /// What tickets and the report call it.
    pub id: MatchId,
    /// The name of the ruleset.
    pub mode: String,
    /// Who is to come.
    pub places: Vec<Place>,
}

/// The answer to a heartbeat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    /// The public key that signs tickets.
    pub ticket_key: String,
    /// The matchmaker's time, in microseconds since 1970. Tickets expire by it, so the two clocks need not agree.
    pub now: u64,
    /// Each is repeated until a heartbeat lists it.
    pub bookings: Vec<Booking>,
}

/// What lets one player into one match, once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    /// The [`Heartbeat::run`] of the server.
    pub run: u64,
    /// The match.
    pub match_id: MatchId,
    /// Whose [`Place`] it is for.
    pub player: PlayerId,
    /// On the matchmaker's clock, and later for each ticket. Using one spends all that the player got before it.
    pub issued: u64,
    /// On the matchmaker's clock.
    pub expires: u64,
}

impl Message for Ticket {
    const KIND: &str = "ticket";
}

/// What a player made of their place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attendance {
    /// They were there at the end.
    Stayed,
    /// They came, and were gone at the end.
    Left,
    /// They did not come in time.
    Absent,
    /// It was over before they had to be there, they gave up waiting for someone who never came, or an outage of the server dropped them.
    Excused,
}

/// How a match ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The match.
    pub match_id: MatchId,
    /// For each team, how many did better. `None` when the match was cancelled.
    pub ranks: Option<Vec<usize>>,
    /// Everyone who had a place.
    pub players: Vec<(PlayerId, Attendance)>,
}

impl Message for Report {
    const KIND: &str = "report";
}
