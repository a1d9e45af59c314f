//! What a game decides about its lobbies.

use super::keys;
use crate::problem::ensure;
use crate::rooms::{Distance, MOST_MEMBERS, Query, Room, Visibility};
use crate::{Problem, Reason, text};

/// Changes when plans or cards do.
const PROTOCOL: u32 = 2;

/// Those about a lobby's shape count when this player makes one. A guest takes the owner's.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Only lobbies of the same game are found.
    pub game: String,
    /// Only lobbies of the same version can be joined.
    pub version: String,
    /// Unless it is empty, only lobbies of the same mode are found.
    pub mode: String,
    /// Where the service has no name for the player.
    pub player_name: String,
    /// The name of a lobby that this player makes. When it is empty, the lobby is named after them.
    pub title: String,
    /// Who finds that lobby.
    pub visibility: Visibility,
    /// Its seats.
    pub max_players: u32,
    /// The fewest that its match starts with.
    pub min_players: u32,
    /// Its teams, which are all of one size.
    pub team_count: u32,
    /// Whether it can be joined during a match.
    pub allows_late_join: bool,
    /// The player's rating.
    pub skill: i32,
    /// How far from that a lobby's may be, at the start of a quick match.
    pub skill_range: u32,
    /// How much further with each second.
    pub skill_range_per_second: u32,
    /// The furthest that a search looks.
    pub max_distance: Distance,
    /// How long quick match looks at each distance before the next.
    pub widen_seconds: f32,
    /// How long a quick match with enough players waits for one more.
    pub fill_seconds: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            game: "game".into(),
            version: String::new(),
            mode: String::new(),
            player_name: "Player".into(),
            title: String::new(),
            visibility: Visibility::Public,
            max_players: 8,
            min_players: 2,
            team_count: 2,
            allows_late_join: true,
            skill: 1000,
            skill_range: 100,
            skill_range_per_second: 25,
            max_distance: Distance::Far,
            widen_seconds: 6.0,
            fill_seconds: 10.0,
        }
    }
}

impl Settings {
    /// Each value that has limits: its name, itself, and the least and the most that it may be.
    pub fn limits(&self) -> [(&'static str, f64, f64, f64); 7] {
        [
            (
                "max_players",
                self.max_players.into(),
                1.0,
                MOST_MEMBERS as f64,
            ),
            (
                "min_players",
                self.min_players.into(),
                1.0,
                MOST_MEMBERS as f64,
            ),
            ("team_count", self.team_count.into(), 1.0, 64.0),
            ("widen_seconds", self.widen_seconds.into(), 0.0, 3600.0),
            ("fill_seconds", self.fill_seconds.into(), 0.0, 3600.0),
            (
                "the length of game_version",
                self.version.len() as f64,
                0.0,
                100.0,
            ),
            (
                "the length of mode",
                self.mode.len() as f64,
                0.0,
                text::NAME_BYTES as f64,
            ),
        ]
    }

    pub(super) fn game_key(&self) -> String {
        text::name(&self.game)
    }

    pub(super) fn version_key(&self) -> String {
        format!("{PROTOCOL}/{}", self.version)
    }

    /// A search for this game's lobbies in this mode.
    pub(super) fn query(&self) -> Query {
        let mut equal = vec![(keys::GAME.into(), self.game_key())];
        equal.extend((!self.mode.is_empty()).then(|| (keys::MODE.into(), self.mode.clone())));
        Query {
            equal,
            distance: self.max_distance,
            ..Query::default()
        }
    }

    /// Whether this player can play in a room.
    pub(super) fn suit(&self, room: &Room) -> Result<(), Problem> {
        ensure(
            room.get(keys::GAME) == self.game_key(),
            Reason::Version.because("that lobby is of another game"),
        )?;
        let theirs = room.get(keys::VERSION);
        let ours = self.version_key();
        if theirs == ours {
            return Ok(());
        }
        Err(
            Reason::Version.because(match theirs.strip_prefix(&format!("{PROTOCOL}/")) {
                Some(theirs) => format!(
                    "the lobby has version {:?}, and you have {:?}",
                    text::line(theirs, 100),
                    self.version
                ),
                None => "the lobby runs another version of Flank".into(),
            }),
        )
    }
}
