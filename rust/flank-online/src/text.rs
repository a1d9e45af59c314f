//! Text from players, and values packed into text.

use data_encoding::BASE64_NOPAD;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Problem, Reason};

/// The most bytes in the name of a player or a lobby.
pub const NAME_BYTES: usize = 64;
/// The most bytes in a line of chat.
pub const CHAT_BYTES: usize = 512;

/// One line of at most `most` bytes, without the characters that end strings or lines, or turn their direction.
pub fn line(text: &str, most: usize) -> String {
    let is_shown = |letter: &char| {
        !letter.is_control()
            && !matches!(letter, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    let mut kept: String = text.trim().chars().filter(is_shown).take(most).collect();
    kept.truncate(kept.floor_char_boundary(most));
    kept.trim().into()
}

/// A name that can be shown, and is never empty.
pub fn name(text: &str) -> String {
    Some(line(text, NAME_BYTES))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| "Player".into())
}

/// Checks a value that has to arrive as it is, and so cannot be tidied.
pub fn exact(field: &str, text: &str, least: usize, most: usize) -> Result<(), Problem> {
    let length = text.len();
    match () {
        () if text.contains('\0') => {
            Err(Reason::Invalid.because(format!("{field} must not have a NUL in it")))
        }
        () if !(least..=most).contains(&length) => Err(Reason::Invalid.because(format!(
            "{field} has {length} bytes, and must have from {least} to {most}"
        ))),
        () => Ok(()),
    }
}

/// The bytes of a message.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    // Plain data cannot fail to be written into memory.
    postcard::to_stdvec(value).unwrap_or_default()
}

/// The message in some bytes, if they are one.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

pub(crate) fn pack(value: &impl Serialize) -> String {
    BASE64_NOPAD.encode(&encode(value))
}

pub(crate) fn unpack<T: DeserializeOwned>(text: &str) -> Option<T> {
    decode(&BASE64_NOPAD.decode(text.as_bytes()).ok()?)
}
