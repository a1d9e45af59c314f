//! Recording any [`Kernel`](crate::Kernel), and playing it again.
//!
//! A replay has a save every few seconds, and between those all that reached the simulation from outside.
//! It also has a track of what a spectator sees, from which it plays when those inputs no longer lead to the same.

mod ghost;
mod level_changes;
mod outline;
mod playback;
mod recorder;
mod track;

pub use ghost::{Ghost, GhostPose};
pub use playback::Playback;
pub use recorder::Recorder;

use flank_core::envelope::{FileError, Format, Reader, Writer, inflate};
use flank_core::{Key, TickRate, limits};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::SaveLabel;

/// Goes up with every release that changes what the same inputs lead to, or adds a kind of input.
pub const SIMULATION_VERSION: u32 = 3;

const FORMAT: Format = Format {
    title: "replay of a match",
    kind: *b"MTCH",
    migrations: &[],
};
/// The most ticks between two keyframes that a file may have.
const REEL_TICKS: u32 = 100_000;
/// The most that the tracks of a file may inflate to, for a ghost.
const TRACK_BYTES: usize = 2 << 30;

/// A keyframe, and the ticks from it to the next. The bytes are deflated.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Reel {
    /// A level file. The first has one, and so has one whose level does not follow from the one before.
    level: Option<ByteBuf>,
    /// The inputs that make the level of the keyframe before into this one's, if it differs and there is no file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    level_changes: Option<ByteBuf>,
    save: ByteBuf,
    hash: u64,
    /// Whether the ticks before do not lead to it, because a save was loaded.
    is_cut: bool,
    ticks: u32,
    /// They are postcard, and are read only under the same rules, or as those of the first release.
    inputs: ByteBuf,
    /// The first release has none.
    #[serde(default)]
    track: Option<ByteBuf>,
    /// Whether a client has recorded it. It then has no inputs.
    #[serde(default)]
    is_from_client: bool,
}

/// A recording.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// A game's own part, such as the name of the level.
    pub label: SaveLabel,
    /// The [`SIMULATION_VERSION`] that made it.
    pub simulation_version: u32,
    rate: TickRate,
    /// The last has no ticks.
    reels: Vec<Reel>,
    /// Those of the poses in the tracks.
    #[serde(default)]
    columns: track::Columns,
}

impl Replay {
    /// How many ticks it has.
    pub fn ticks(&self) -> u64 {
        self.reels.iter().map(|reel| u64::from(reel.ticks)).sum()
    }

    /// The rate at which they ran.
    pub fn tick_rate(&self) -> TickRate {
        self.rate
    }

    /// The hash of the state that it ends in.
    pub fn final_hash(&self) -> u64 {
        self.reels.last().map_or(0, |reel| reel.hash)
    }

    /// Whether it has the inputs of all its ticks, so that it can be verified. What a client has recorded lacks them.
    pub fn has_inputs(&self) -> bool {
        self.reels.iter().all(|reel| !reel.is_from_client)
    }

    /// The actor of this key, all through the recording. A replay of the first release has no track, so its ghosts are empty.
    pub fn ghost(&self, key: &Key) -> Result<Ghost, FileError> {
        self.ghost_in(&self.reels, key)
    }

    fn ghost_in(&self, reels: &[Reel], key: &Key) -> Result<Ghost, FileError> {
        let mut ghost = Ghost::new(self.rate);
        let mut bytes = 0;
        for track in reels.iter().filter_map(|reel| reel.track.as_ref()) {
            let track = inflate(track)?;
            bytes += track.len();
            limits::count("the size of the tracks", bytes, 0..=TRACK_BYTES)?;
            ghost.read(&track, &self.columns, key)?;
        }
        Ok(ghost)
    }

    /// The file.
    pub fn save(&self) -> Vec<u8> {
        Writer::default().section("replay", self).seal(FORMAT)
    }

    /// Reads a file.
    pub fn load(bytes: &[u8]) -> Result<Self, FileError> {
        let replay: Self = Reader::open(bytes, FORMAT)?.section("replay")?;
        replay.columns.check()?;
        replay.reels.iter().try_for_each(|reel| {
            limits::range("the ticks between keyframes", reel.ticks, 0..=REEL_TICKS)
        })?;
        match replay.reels.first().zip(replay.reels.last()) {
            Some((Reel { level: Some(_), .. }, Reel { ticks: 0, .. })) => Ok(replay),
            _ => Err(FileError::Damaged("it has no level or no end".into())),
        }
    }
}
