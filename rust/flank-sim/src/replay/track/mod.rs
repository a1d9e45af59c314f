//! What a spectator sees of a recording: poses, events, and the changes that they tell of. It plays under any rules.
//!
//! A reel's track is a list of frames. The first has no ticks, and numbers and poses the actors of the keyframe.

mod player;
mod poses;
mod writer;

pub(super) use player::TrackPlayer;
pub(super) use poses::{Columns, PoseReader, Posed};
pub(super) use writer::TrackWriter;

use flank_combat::WeaponDefinition;
use flank_core::envelope::{self, FileError};
use flank_core::{Checked, Key, Name};
use flank_world::Mover;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use slotmap::{Key as _, KeyData};

use crate::actor::NamedDetails;
use crate::{ActorDefinition, ActorId, Event};

/// It is postcard, so it never changes. What is new becomes an [`Entry`] or a column of the poses.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Frame {
    /// The ticks since the frame before. A client can run several at once.
    pub ticks: u32,
    /// For each actor whose pose has changed: its number, a bit for each changed column, and the differences.
    pub poses: Vec<(u32, u64, Vec<i32>)>,
    /// Each is encoded by itself and with names, so that one can be skipped.
    entries: Vec<ByteBuf>,
}

/// A change. An actor goes by its number, which counts from 0 in each reel.
#[derive(Serialize, Deserialize)]
pub(super) enum Entry {
    /// An actor is there. It has its tuning if the keyframe lacks that.
    Actor(u32, Key, Option<Checked<ActorDefinition>>),
    Left(u32),
    Details(u32, NamedDetails),
    Components(u32, ByteBuf),
    /// A mover did not go on as it was going.
    Mover(Key, Mover),
    PropHealth(Key, f32),
    /// A plug-in's name, version and state.
    Plugin(String, u32, ByteBuf),
    Event(Event),
    /// The weapons that these actors have at the keyframe. A ghost does not read the keyframe.
    Weapons(Vec<u32>, Weapons),
}

/// As in an actor's tuning.
pub(super) type Weapons = Vec<(Name, Checked<WeaponDefinition>)>;

impl Frame {
    pub fn read_all(bytes: &[u8]) -> Result<Vec<Self>, FileError> {
        envelope::decode_all("track", bytes)
    }

    fn add(&mut self, entry: &Entry) {
        self.entries.push(envelope::encode_named(entry).into());
    }

    /// Those that this build can read. The others are of a later release, or of a plug-in that it lacks.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let read = |bytes: &ByteBuf| envelope::decode_named("track", bytes).ok();
        self.entries.iter().filter_map(read)
    }
}

/// In a stored event, the id of an actor is its number.
fn stored_id(number: u32) -> ActorId {
    KeyData::from_ffi(number.into()).into()
}

pub(super) fn number_of(stored: ActorId) -> u32 {
    stored.data().as_ffi() as u32
}
