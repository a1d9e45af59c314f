//! What a host and a guest tell each other.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Desync, Difference, Input, Status, Wish};
use crate::Content;

/// Goes up with every change to what a message means. It is part of the content that is compared.
pub(super) const PROTOCOL: (&str, u32) = ("the lockstep protocol", 1);

/// The first two of each keep their form in every version.
#[derive(Serialize, Deserialize)]
pub(super) enum ToHost {
    Hello(Content, String, Wish),
    Leave,
    /// With the tick that the player was seeing.
    Input(u32, ByteBuf),
    Hashes(u32, Vec<u64>),
    Pause(bool),
    /// It has loaded a state and caught up. With its tick, its hashes, and how its old state differed.
    Ready(u32, Vec<u64>, Difference),
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToGuest {
    Farewell(String),
    Welcome(Option<u8>, u64),
    Bundle(Vec<Input>),
    /// The next part of a state.
    Chunk(ByteBuf),
    /// The state is whole, and is of the first tick. Bundles up to the second follow.
    Load(u32, u32),
    /// With the input delay, and whether the match is flagged.
    Status(Status, u32, bool),
    Roster(Vec<(u8, String)>),
    Joined(Option<u8>, String),
    Left(Option<u8>, String, String),
    Desync(Desync),
}

/// Someone else's text, cut short and without control characters.
pub(super) fn plain_text(text: &str, most: usize) -> String {
    text.chars()
        .filter(|letter| !letter.is_control())
        .take(most)
        .collect()
}

pub(super) fn plain(name: &str) -> String {
    plain_text(name, 32)
}
