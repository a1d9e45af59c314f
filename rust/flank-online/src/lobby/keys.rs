//! The keys of a room's data that are ours. All but the plan are there for searches.

/// What each of them starts with, and no key of a game may.
pub const PREFIX: &str = "flank.";
/// The game's name. Many games share Steam's test app, and any can share a LAN.
pub const GAME: &str = "flank.game";
/// Ours and the game's.
pub const VERSION: &str = "flank.version";
/// What is played.
pub const MODE: &str = "flank.mode";
/// The lobby's name.
pub const TITLE: &str = "flank.title";
/// Its players' mean.
pub const SKILL: &str = "flank.skill";
/// The seats that are taken or promised.
pub const TAKEN: &str = "flank.taken";
/// All its seats.
pub const SEATS: &str = "flank.seats";
/// Set while quick match fills it.
pub const GATHERING: &str = "flank.gathering";
/// Set if a party can come in without leaving its own lobby.
pub const UNLISTED: &str = "flank.unlisted";
/// Set during a match.
pub const PLAYING: &str = "flank.playing";
/// The owner's whole plan, in one value so that it changes at one stroke.
pub const PLAN: &str = "flank.plan";

/// No fewer than all of these keys and their longest values take, without the value of the plan.
pub const MOST_BYTES: usize = 512;
